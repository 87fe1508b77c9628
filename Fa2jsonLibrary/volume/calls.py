"""The system calls of operations, on real paths."""

import contextlib
import enum
import os
import socket
import stat
from collections.abc import Iterator

from ..system import linux


class FileType(enum.Enum):
    """A kind of directory entry."""

    regular_file = stat.S_IFREG
    directory = stat.S_IFDIR
    symlink = stat.S_IFLNK
    fifo = stat.S_IFIFO
    socket = stat.S_IFSOCK
    character_device = stat.S_IFCHR
    block_device = stat.S_IFBLK


class Times(enum.Enum):
    """Which of a file's times are set."""

    both = enum.auto()
    access = enum.auto()
    modification = enum.auto()


# Major 60 is set aside for local use, so a watcher that opens the node reaches no hardware.
_NO_DEVICE = os.makedev(60, 0)


def make_file(path: str, text: str) -> None:
    """Create a file, write to it and close it."""
    _write(path, os.O_CREAT | os.O_EXCL, text)


def write_to_file(path: str, text: str) -> None:
    """Append to a file that exists."""
    _write(path, os.O_APPEND, text)


def change_mode(path: str, mode: str) -> None:
    """Set the permissions, given in octal."""
    os.chmod(path, int(mode, 8))


def change_owner(path: str, user: str) -> None:
    """Set the owner's id, of a symlink itself too."""
    os.lchown(path, int(user), -1)


def set_times(file: int | str, times: Times) -> None:
    """Set times to now, by a descriptor or a path, and of a symlink itself too."""
    if times is Times.both:
        os.utime(file, follow_symlinks=isinstance(file, int))
    else:
        linux.set_one_time(file, access=times is Times.access)


def set_date(path: str, seconds: str) -> None:
    """Set both times to that many seconds after 1970, of a symlink itself too."""
    os.utime(path, (int(seconds),) * 2, follow_symlinks=False)


def touch(path: str, times: Times) -> None:
    """Open a file for writing, making it if need be, and set its times, as GNU's touch does."""
    with _opened(path, os.O_CREAT) as descriptor:
        set_times(descriptor, times)


def resize(path: str, size: str) -> None:
    """Open a file for writing, and set its size."""
    with _opened(path, 0) as descriptor:
        os.ftruncate(descriptor, int(size))


def set_attribute(path: str, name: str) -> None:
    """Set an extended attribute."""
    os.setxattr(path, name, b"value")


def make_hard_link(existing: str, path: str) -> None:
    """Give a file, or a symlink itself, another name."""
    os.link(existing, path, follow_symlinks=False)


def make_symlink(path: str, target: str) -> None:
    """Create a symlink."""
    os.symlink(target, path)


def make_entry(path: str, kind: FileType) -> None:
    """Create an entry of any type without opening it."""
    if kind is FileType.directory:
        os.mkdir(path)
    elif kind is FileType.symlink:
        make_symlink(path, "nowhere")
    elif kind is FileType.socket:
        _bind(path)
    else:
        os.mknod(path, kind.value | 0o600, _NO_DEVICE)


@contextlib.contextmanager
def _opened(path: str, flags: int) -> Iterator[int]:
    # With O_NONBLOCK a FIFO is an error, not a hang.
    descriptor = os.open(path, os.O_WRONLY | os.O_NONBLOCK | flags, 0o644)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _write(path: str, flags: int, text: str) -> None:
    with _opened(path, flags) as descriptor:
        data = os.fsencode(text)
        while data:
            data = data[os.write(descriptor, data) :]


def _bind(path: str) -> None:
    # A socket's address holds 108 bytes, which the mountpoint alone may exceed.
    parent = os.open(os.path.dirname(path), os.O_PATH)
    try:
        with socket.socket(socket.AF_UNIX) as server:
            server.bind(f"/proc/self/fd/{parent}/{os.path.basename(path)}")
    finally:
        os.close(parent)
