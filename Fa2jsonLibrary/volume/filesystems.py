"""Make and mount each kind of filesystem."""

import math
import mmap
import os
import re
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..errors import SetupError
from ..system import linux
from ..system.tools import find_tool
from ..text import last_lines, quoted

_MIB = 1 << 20
_BYTES_A_FILE = 5 * 1024
_TOOL_DEADLINE = 60
_OLDEST_KERNEL, _OLDEST_TO_MARK_TMPFS = (5, 10), (5, 13)


@dataclass(frozen=True)
class Filesystem:
    """A kind of filesystem: its name, its smallest size in MiB and the options of its mkfs.

    The options depend on which mkfs is installed, and on the number of inodes.
    """

    name: str
    smallest: int
    mkfs_options: Callable[[str, int], list[str]] | None

    def mount(self, folder: str, files: int, more_options: Sequence[str] = ()) -> None:
        """Mount an empty filesystem with room for that many small files."""
        size = max(self.smallest, math.ceil(files * _BYTES_A_FILE / _MIB)) * _MIB
        inodes = files * 5 // 4
        if self.mkfs_options is None:
            _mount_tmpfs(folder, max(size, files * mmap.PAGESIZE), inodes)
            return
        if linux.in_user_namespace():
            raise SetupError(
                f"Mounting {self.name} needs real root, and this is a user namespace. "
                "Use --variable FILESYSTEM:tmpfs."
            )
        mkfs, mount = find_tool(f"mkfs.{self.name}"), find_tool("mount")
        scratch = os.path.dirname(folder)
        image = f"{scratch}/{os.path.basename(scratch)}.img"  # So that losetup shows whose it is.
        with open(image, "xb") as file:
            file.truncate(size)
        try:
            made = _run([mkfs, "-q", *self.mkfs_options(mkfs, inodes), *more_options, image])
            if made.returncode:
                raise SetupError(f"mkfs.{self.name} failed:\n{last_lines(made.stdout)}")
            # This sets autoclear: the kernel frees the device with the mount, and we never do.
            mounted = _run([mount, "--no-mtab", "-t", self.name, "-o", "loop", image, folder])
            if mounted.returncode:
                raise SetupError(self._why_not_mounted(mounted.stdout))
        finally:
            os.unlink(image)
        if self.name == "ext4":
            os.rmdir(f"{folder}/lost+found")

    def _why_not_mounted(self, complaint: bytes) -> str:
        if b"bad superblock" in complaint:
            cause = f"This kernel refuses the image that mkfs.{self.name} made; dmesg says why"
        elif b"unknown filesystem type" in complaint:
            cause = f"This kernel has no {self.name} driver"
        else:
            cause = f"Cannot mount {self.name} on a loop device. It takes a free /dev/loopN"
        return f"{cause}. --variable FILESYSTEM:tmpfs needs no image:\n{last_lines(complaint)}"


def _mount_tmpfs(folder: str, size: int, inodes: int) -> None:
    release = os.uname().release
    if tuple(map(int, re.findall(r"\d+", release)[:2])) < _OLDEST_TO_MARK_TMPFS:
        raise SetupError(f"A tmpfs can be watched from Linux 5.13 on, and this is {release}.")
    linux.mount_tmpfs(folder, f"size={size},nr_inodes={inodes},mode=755")


def _ext4_options(_: str, inodes: int) -> list[str]:
    return ["-N", str(inodes)]


def _xfs_options(mkfs: str, _: int) -> list[str]:
    """Turn off what Linux 5.10 cannot mount, as far as this mkfs knows of it."""
    usage = _run([mkfs]).stdout.decode()
    too_new = {"nrext64": "-i", "exchange": "-i", "parent": "-n", "metadir": "-m"}
    known = [feature for feature in too_new if f"{feature}=" in usage]
    return [word for feature in known for word in (too_new[feature], f"{feature}=0")]


def _btrfs_options(mkfs: str, _: int) -> list[str]:
    """Turn off each default that Linux 5.10 cannot mount. This mkfs lists what each needs."""
    features = _run([mkfs, "-O", "list-all"]).stdout.decode()
    defaults = re.findall(r"^(\S+) .*compat=(\d+)\.(\d+).*default=", features, re.MULTILINE)
    return [f"-O^{name}" for name, *needs in defaults if tuple(map(int, needs)) > _OLDEST_KERNEL]


FILESYSTEMS = {
    "ext4": Filesystem("ext4", 10, _ext4_options),
    "xfs": Filesystem("xfs", 300, _xfs_options),
    "btrfs": Filesystem("btrfs", 256, _btrfs_options),
    "tmpfs": Filesystem("tmpfs", 10, None),
}


def set_options(folder: str, options: str) -> None:
    """Give a mount these options, as mount(8) spells them."""
    done = _run([find_tool("mount"), "--no-mtab", "-o", f"remount,{options}", folder])
    if done.returncode:
        raise SetupError(f"Cannot mount with {quoted(options)}:\n{last_lines(done.stdout)}")


def filesystem_named(name: str) -> Filesystem:
    """Look a filesystem up by its name, in any case."""
    if found := FILESYSTEMS.get(name.strip().lower()):
        return found
    raise SetupError(f"{quoted(name)} is not one of the filesystems: {', '.join(FILESYSTEMS)}.")


def _run(command: list[str]) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        command,
        env=os.environ | {"LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=_TOOL_DEADLINE,
        check=False,
    )
