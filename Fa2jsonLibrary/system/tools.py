"""Find the programs that the suite runs."""

import os
import shutil

from ..errors import SetupError
from ..text import quoted

_COREUTILS = "cat chmod cp ln ls mkdir mkfifo mv rm rmdir touch truncate"
_PACKAGES = {
    "btrfs": "btrfs-progs",
    "mkfs.btrfs": "btrfs-progs",
    "mkfs.ext4": "e2fsprogs",
    "mkfs.xfs": "xfsprogs",
    "umount": "mount",
    **{name: name for name in ("git", "mount", "sed", "tar")},
    **dict.fromkeys(_COREUTILS.split(), "coreutils"),
}


def search_path() -> str:
    """Return PATH, with the folders that a normal user's lacks."""
    return os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/sbin"])


def find_tool(name: str) -> str:
    """Return a program's absolute path, or fail naming its package."""
    # A user's case may count on the system calls of GNU's, which Ubuntu keeps under a prefix.
    package = _PACKAGES.get(name)
    candidates = (f"gnu{name}", name) if package == "coreutils" else (name,)
    paths = [path for each in candidates if (path := shutil.which(each, path=search_path()))]
    advice = f" Install the package {package}." if package else ""
    if not paths:
        raise SetupError(f"The tool {quoted(name)} was not found.{advice}")
    if package in ("mount", "e2fsprogs") and os.path.realpath(paths[0]).endswith("/busybox"):
        raise SetupError(f"The tool {quoted(name)} is BusyBox's, which lacks options.{advice}")
    return os.path.abspath(paths[0])
