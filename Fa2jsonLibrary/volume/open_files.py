"""Files that a case holds open across operations."""

import enum
import mmap
import os
from collections.abc import Callable

from ..errors import SetupError
from ..text import quoted


class Access(enum.Enum):
    """How a file is opened. ``unnamed`` is O_TMPFILE, and takes a directory's path."""

    read = os.O_RDONLY
    write = os.O_WRONLY
    read_write = os.O_RDWR
    create_for_reading = os.O_RDONLY | os.O_CREAT
    create_for_writing = os.O_WRONLY | os.O_CREAT
    unnamed = os.O_WRONLY | os.O_TMPFILE


class Use(enum.Enum):
    """A system call on a descriptor."""

    write = enum.auto()
    ftruncate = enum.auto()
    fallocate = enum.auto()
    fsync = enum.auto()
    fchmod = enum.auto()


# Each call's function in the os module, and its arguments after the descriptor.
CALLS: dict[Use, tuple[str, tuple[object, ...]]] = {
    Use.write: ("write", (b"text",)),
    Use.ftruncate: ("ftruncate", (1,)),
    Use.fallocate: ("posix_fallocate", (0, 4096)),
    Use.fsync: ("fsync", ()),
    Use.fchmod: ("fchmod", (0o700,)),
}


class OpenFiles:
    """Descriptors and mappings, by the virtual path that each was opened with, latest first."""

    def __init__(self, real: Callable[[str], str]) -> None:
        self._real = real
        self._held: dict[str, list[int | mmap.mmap]] = {}

    def open(self, path: str, access: Access) -> None:
        """Open a file or a directory, and keep it until it is closed."""
        self._add(path, os.open(self._real(path), access.value | os.O_NONBLOCK, 0o644))

    def use(self, path: str, call: Use) -> None:
        """Make a system call on the descriptor."""
        function, arguments = CALLS[call]
        getattr(os, function)(self._descriptor(path), *arguments)

    def duplicate(self, path: str) -> None:
        """Duplicate the descriptor."""
        self._add(path, os.dup(self._descriptor(path)))

    def write_through_mapping(self, path: str) -> None:
        """Replace the descriptor by a mapping, and write to that."""
        mapping = mmap.mmap(self._descriptor(path), 0)
        self.close(path)
        self._add(path, mapping)
        mapping.write(b"x")

    def link(self, path: str, new: str) -> int:
        """Give the open file a name, and return its inode number."""
        descriptor = self._descriptor(path)
        # Given a directory descriptor, Python calls linkat, which can follow the link.
        os.link(f"/proc/self/fd/{descriptor}", self._real(new), src_dir_fd=descriptor)
        return os.fstat(descriptor).st_ino

    def close(self, path: str) -> None:
        """Close the descriptor or mapping."""
        held = self._stack(path).pop()
        if isinstance(held, int):
            os.close(held)
        else:
            held.close()

    def paths(self) -> list[str]:
        """Return the path of each open file, as often as it is open."""
        return [path for path, stack in self._held.items() for _ in stack]

    def close_all(self) -> None:
        """Close whatever a case left open."""
        for path in self.paths():
            self.close(path)

    def _add(self, path: str, held: int | mmap.mmap) -> None:
        self._held.setdefault(path, []).append(held)

    def _descriptor(self, path: str) -> int:
        held = self._stack(path)[-1]
        if not isinstance(held, int):
            raise SetupError(f"{quoted(path)} is mapped, not open.")
        return held

    def _stack(self, path: str) -> list[int | mmap.mmap]:
        if not self._held.get(path):
            raise SetupError(f"{quoted(path)} is not open.")
        return self._held[path]
