"""The filesystem under watch, and the virtual paths that cases use on it."""

import contextlib
import os
import re
import stat
import tempfile
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..contract.events import clean_path, is_below
from ..errors import SetupError
from ..system import linux
from ..text import quoted
from .filesystems import Filesystem, set_options
from .markers import Markers, is_reserved
from .open_files import OpenFiles

_PATH_MAX = 4096
_MOST_TO_CLEAR = 500  # A new volume and watcher cost about as much.
_PATH_ARGUMENT = re.compile(r"([\w-]+=|-\w)?(/.*)", re.DOTALL)
_REAL_PATH_ARGUMENT = re.compile(r"([\w-]+=|-\w)?real:(/.*)", re.DOTALL)


class Mount(NamedTuple):
    """How a volume is mounted: the last name of its mountpoint, and options of mount and mkfs."""

    name: str = "mnt"
    options: str = ""
    mkfs_options: str = ""


class Volume:
    """A mounted, empty filesystem. ``/a`` is the virtual path of ``MOUNTPOINT/a``."""

    def __init__(self, scratch: str, filesystem: Filesystem, files: int, mount: Mount) -> None:
        self.mount = mount
        self.mountpoint = self.root = os.path.join(scratch, mount.name)
        self._scratch, self._filesystem, self._files = scratch, filesystem, files
        self.open_files = OpenFiles(self.real)
        self.markers = Markers(self.mountpoint)
        self._watched = ""
        self._descriptors = contextlib.ExitStack()
        self._mounts = contextlib.ExitStack()
        os.mkdir(self.mountpoint)
        try:
            self.mount_anew()
        except SetupError:
            self.release()
            raise

    def mount_anew(self) -> None:
        """Detach all that is mounted, and put an empty filesystem in its place."""
        self._mounts.close()
        self._filesystem.mount(self.mountpoint, self._files, self.mount.mkfs_options.split())
        self._mounts.callback(linux.detach, self.mountpoint)
        if self.mount.options:
            set_options(self.mountpoint, self.mount.options)

    def release(self) -> None:
        """Unmount, which also frees the loop device and the image. Safe to repeat."""
        self.close_files()
        self._mounts.close()
        with contextlib.suppress(FileNotFoundError):
            os.rmdir(self.mountpoint)

    def enter_through_bind_mount(self, *, read_only: bool) -> None:
        """Reach the volume through a second mount from now on, so the first can be read-only."""
        self.root = tempfile.mkdtemp(dir=self._scratch)
        linux.bind_mount(self.mountpoint, self.root)
        self._mounts.callback(linux.detach, self.root)
        if read_only:
            self.markers.remove_all()
            self.watch_only(self._watched)
            set_options(self.mountpoint, "bind,ro")

    def watch_only(self, virtual: str) -> str:
        """Make markers in that directory from now on, and return its real path."""
        self.markers.folder = os.path.normpath(self.real(virtual))
        self._watched = clean_path(virtual).rstrip("/")
        return self.markers.folder

    def is_watched(self, virtual: str) -> bool:
        """Return whether a path is in the directory that the watcher is given."""
        return is_below(f"{virtual}/", self._watched)

    def real(self, virtual: str) -> str:
        """Return a path that system calls accept, refusing one that leaves the volume."""
        path = f"{self.root}/{virtual.lstrip('/')}"
        if is_reserved(virtual):
            raise SetupError(f"The name {quoted(virtual)} is reserved for markers.")
        self._refuse_outside(path, virtual)
        return path if len(os.fsencode(path)) < _PATH_MAX else self._shortened(virtual)

    def tool_argument(self, argument: str) -> str:
        """Map ``/a``, ``--option=/a`` or ``-o/a`` into the volume, and check any other word.

        ``real:/a`` stands for the machine's own ``/a``, in each of those forms.
        """
        if match := _REAL_PATH_ARGUMENT.fullmatch(argument):
            return (match[1] or "") + match[2]
        if match := _PATH_ARGUMENT.fullmatch(argument):
            return (match[1] or "") + self.real(match[2])
        for word in {argument, argument.partition("=")[2], re.sub(r"^-\w", "", argument)}:
            self._refuse_outside(f"{self.root}/{word}", argument)
        return argument

    def children_first(self, virtual: str) -> Iterator[tuple[str, bool]]:
        """Yield all at and below a path, each with whether it is a directory."""
        status = os.lstat(self.real(virtual))
        if stat.S_ISDIR(status.st_mode) and os.path.ismount(self.real(virtual)):
            raise SetupError(f"{quoted(virtual)} is a mountpoint or a subvolume.")
        if stat.S_ISDIR(status.st_mode):
            for name in sorted(os.listdir(self.real(virtual))):
                yield from self.children_first(f"{clean_path(virtual)}/{name}")
        yield virtual, stat.S_ISDIR(status.st_mode)

    def clear(self, let_watcher_catch_up: Callable[[], object]) -> list[tuple[str, bool]] | None:
        """Empty the volume, and return what was removed, as `children_first` does.

        Return None if a new volume is the quicker or the safer way.
        """
        self.close_files()
        self.markers.remove_all()
        device, entries = os.stat(self.root).st_dev, 0
        for _, folders, files, directory in os.fwalk(self.root):
            entries += len(folders) + len(files)
            # Never delete through a mount that a case made: it may show anything.
            if entries > _MOST_TO_CLEAR or os.fstat(directory).st_dev != device:
                return None
        removed = []
        for path, folders, files, directory in os.fwalk(self.root, topdown=False):
            for name in files + folders:
                virtual = f"{path[len(self.root) :]}/{name}"
                try:
                    os.unlink(name, dir_fd=directory)
                    removed.append((virtual, False))
                except IsADirectoryError:
                    let_watcher_catch_up()
                    os.rmdir(name, dir_fd=directory)
                    removed.append((virtual, True))
        return removed if self.root == self.mountpoint else None

    def close_files(self) -> None:
        """Close all that this process has open on the volume."""
        self.open_files.close_all()
        self._descriptors.close()

    def _refuse_outside(self, path: str, shown: str) -> None:
        # realpath makes a system call for each name, and only these two can lead out.
        if "/../" not in f"{path}/" and linux.is_free_of_symlinks(os.fsencode(path)):
            return
        if not f"{os.path.realpath(path)}/".startswith(f"{self.root}/"):
            raise SetupError(f"The path {quoted(shown)} leads out of the volume.")

    def _shortened(self, virtual: str) -> str:
        """Reach a path past PATH_MAX through its parent's descriptor, as tools also can."""
        *parents, name = clean_path(virtual).split("/")[1:]
        directory = os.open(self.root, os.O_PATH)
        for parent in parents:
            try:
                below = os.open(parent, os.O_PATH | os.O_NOFOLLOW, dir_fd=directory)
            finally:
                os.close(directory)
            directory = below
        self._descriptors.callback(os.close, directory)
        path = f"/proc/{os.getpid()}/fd/{directory}/{name}"
        if os.path.islink(path):
            raise SetupError(f"Cannot check where the symlink {quoted(virtual)} leads.")
        return path
