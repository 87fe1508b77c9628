"""The mounts of the watched filesystem. None is held open, so none is kept busy."""

import contextlib
import os
from collections.abc import Iterator
from typing import NamedTuple

from fa2json import kernel


class Mount(NamedTuple):
    """A mount: its device, its root within the filesystem, and where it is."""

    device: bytes
    root: bytes
    point: bytes


class Mounts:
    """The mount that a path is on, and the others of its filesystem.

    ``top`` is the highest directory of that mount that can be reached, which is its mountpoint
    except in a chroot. ``top_handle`` is its handle. ``changes`` has POLLPRI when a mount changes.
    """

    def __init__(self, path: bytes) -> None:
        self.changes = os.open("/proc/self/mountinfo", os.O_RDONLY)
        self.top, (self.top_handle, self._id) = path, _identify(path)
        while (parent := os.path.dirname(self.top)) != self.top and _mount_of(parent) == self._id:
            self.top, self.top_handle = parent, _identify(parent)[0]
        self._table = _read_table()
        self._ours = self._table.get(self._id)

    def is_still_there(self) -> bool:
        """Look at the mounts again, and return whether the path's is where it was."""
        self._table = _read_table()
        return self._table.get(self._id) == self._ours

    def open_widest(self) -> int:
        """Open the root of the widest mount, which can follow a directory out of a bind mount."""
        device = self._ours.device if self._ours else None
        widest_first = sorted(
            (len(mount.root), number != self._id, number, mount.point)
            for number, mount in self._table.items()
            if mount.device == device
        )
        for _, _, number, point in [*widest_first, (0, False, self._id, self.top)]:
            with contextlib.suppress(OSError), opened(point) as directory:
                if kernel.identify(directory)[1] == number:  # Else another mount hides it.
                    return os.dup(directory)
        raise FileNotFoundError


@contextlib.contextmanager
def opened(path: bytes, start: int | None = None) -> Iterator[int]:
    """Open a directory for a while."""
    directory = os.open(path, os.O_RDONLY | os.O_DIRECTORY, dir_fd=start)
    try:
        yield directory
    finally:
        os.close(directory)


def _identify(path: bytes) -> tuple[kernel.Handle, int]:
    with opened(path) as directory:
        return kernel.identify(directory)


def _mount_of(path: bytes) -> int | None:
    with contextlib.suppress(OSError):  # It is on another filesystem, which has no handles.
        return _identify(path)[1]
    return None


def _read_table() -> dict[int, Mount]:
    with open("/proc/self/mountinfo", "rb") as table:
        rows = [line.split(b" ") for line in table]
    return {  # The table writes spaces and backslashes as octal escapes.
        int(number): Mount(device, root, point.decode("unicode_escape").encode("latin-1"))
        for number, _, device, root, point, *_ in rows
    }
