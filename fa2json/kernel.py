"""The system calls and constants that the standard library lacks."""

import ctypes
import os

FAN_ATTRIB = 0x4
FAN_CLOSE_WRITE = 0x8
FAN_CREATE = 0x100
FAN_DELETE = 0x200
FAN_DELETE_SELF = 0x400
FAN_Q_OVERFLOW = 0x4000
FAN_RENAME = 0x10000000
FAN_ONDIR = 0x40000000

FAN_CLOEXEC = 0x1
FAN_NONBLOCK = 0x2
FAN_UNLIMITED_QUEUE = 0x10
FAN_REPORT_DFID_NAME_TARGET = 0x1E00

FAN_MARK_ADD = 0x1
FAN_MARK_FILESYSTEM = 0x100
FAN_MARK_IGNORE_SURV = 0x440

FAN_EVENT_INFO_TYPE_FID = 1
FAN_EVENT_INFO_TYPE_DFID_NAME = 2
FAN_EVENT_INFO_TYPE_OLD_DFID_NAME = 10
FAN_EVENT_INFO_TYPE_NEW_DFID_NAME = 12

AT_EMPTY_PATH = 0x1000
OPEN_TREE_CLONE = 0x1
_SYS_OPEN_TREE = 428  # glibc has a function for it only from 2.36 on.
MAX_HANDLE_SZ = 128
HANDLE_HEADER_SIZE = 8

# A whole ``struct file_handle``. It names one inode for good, wherever that moves.
Handle = bytes

_libc = ctypes.CDLL(None, use_errno=True)
_HandleBuffer = ctypes.c_uint32 * ((HANDLE_HEADER_SIZE + MAX_HANDLE_SZ) // 4)


def _checked(result: int) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result


def new_group() -> int:
    """Open a non-blocking fanotify group whose events name parent, entry and subject."""
    flags = FAN_CLOEXEC | FAN_NONBLOCK | FAN_REPORT_DFID_NAME_TARGET
    try:
        return _checked(_libc.fanotify_init(flags | FAN_UNLIMITED_QUEUE, os.O_RDONLY))
    except PermissionError:
        # Root of a user namespace may mark its own tmpfs, but only with a bounded queue.
        return _checked(_libc.fanotify_init(flags, os.O_RDONLY))


def mark_filesystem(group: int, directory: int, mask: int, flags: int = 0) -> None:
    """Subscribe the group to the whole filesystem of an open directory."""
    flags |= FAN_MARK_ADD | FAN_MARK_FILESYSTEM
    _checked(_libc.fanotify_mark(group, flags, ctypes.c_uint64(mask), directory, None))


def identify(directory: int, path: bytes = b"") -> tuple[Handle, int]:
    """Return the handle and the mount id of an open directory, or of a path from it."""
    buffer = _HandleBuffer(MAX_HANDLE_SZ)
    mount_id = ctypes.c_int()
    _checked(
        _libc.name_to_handle_at(directory, path, buffer, ctypes.byref(mount_id), AT_EMPTY_PATH)
    )
    return bytes(buffer)[: HANDLE_HEADER_SIZE + buffer[0]], mount_id.value


def open_handle(mount: int, handle: Handle, flags: int) -> int:
    """Open a file or a directory by its handle, as seen through the given mount."""
    return _checked(_libc.open_by_handle_at(mount, handle, flags))


def clone_mount(directory: int) -> int:
    """Return a detached bind mount of an open directory, which ends when it is closed."""
    flags = OPEN_TREE_CLONE | AT_EMPTY_PATH
    return _checked(_libc.syscall(_SYS_OPEN_TREE, directory, b"", flags))


def has_mark(group: int) -> bool:
    """Return whether the group's mark is still there. It goes with the filesystem's last mount."""
    with open(f"/proc/self/fdinfo/{group}", "rb") as info:
        return b"fanotify sdev:" in info.read()
