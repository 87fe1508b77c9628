"""The system calls that the standard library lacks."""

import ctypes
import errno
import os
import signal

_CLONE_NEWNS = 0x20000
_MS_BIND = 0x1000
_MS_REC = 0x4000
_MS_SLAVE = 0x80000
_MNT_DETACH = 0x2
_UMOUNT_NOFOLLOW = 0x8
_AT_FDCWD = -100
_AT_SYMLINK_NOFOLLOW = 0x100
_RENAME_EXCHANGE = 0x2
_UTIME_NOW = (1 << 30) - 1
_UTIME_OMIT = (1 << 30) - 2
_SYS_OPENAT2 = 437  # The same on every architecture.
_RESOLVE_NO_SYMLINKS = 0x4
_MFD_CLOEXEC = 0x1
_PR_SET_PDEATHSIG = 1
_PR_SET_NAME = 15
_PR_SET_CHILD_SUBREAPER = 36
_PR_SET_THP_DISABLE = 41

_libc = ctypes.CDLL(None, use_errno=True)
# No directory opens for writing, so this walks a path and never opens anything.
_ONLY_WALK = bytes((ctypes.c_uint64 * 3)(os.O_WRONLY | os.O_DIRECTORY, 0, _RESOLVE_NO_SYMLINKS))


def _check(result: int) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result


def _mount(source: str, target: str, kind: bytes | None, flags: int, options: str = "") -> None:
    paths = os.fsencode(source), os.fsencode(target)
    _check(_libc.mount(*paths, kind, ctypes.c_ulong(flags), options.encode()))


def _prctl(option: int, value: object) -> None:
    _check(_libc.prctl(option, value, *[ctypes.c_ulong(0)] * 3))


def make_mounts_private() -> None:
    """Move this thread to a mount namespace whose mounts the rest of the machine never sees."""
    _check(_libc.unshare(_CLONE_NEWNS))
    # Slave, not private: what the machine unmounts must not stay busy in here.
    _mount("none", "/", None, _MS_REC | _MS_SLAVE)


def mount_tmpfs(folder: str, options: str) -> None:
    """Mount a new tmpfs."""
    _mount("fa2json-test", folder, b"tmpfs", 0, options)


def bind_mount(source: str, folder: str) -> None:
    """Show a directory at a second place."""
    _mount(source, folder, None, _MS_BIND)


def detach(folder: str) -> None:
    """Unmount a folder and every mount below it, busy or not."""
    _check(_libc.umount2(os.fsencode(folder), _MNT_DETACH | _UMOUNT_NOFOLLOW))


def exchange(first: str, second: str) -> None:
    """Swap two paths atomically."""
    if not hasattr(_libc, "renameat2"):
        raise OSError(errno.EOPNOTSUPP, "this C library has no renameat2")
    one, other = os.fsencode(first), os.fsencode(second)
    _check(_libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _RENAME_EXCHANGE))


def is_free_of_symlinks(path: bytes) -> bool:
    """Return whether the kernel can walk a path, as far as it exists, and meets no symlink."""
    _libc.syscall(_SYS_OPENAT2, _AT_FDCWD, path, _ONLY_WALK, len(_ONLY_WALK))
    return ctypes.get_errno() in (errno.ENOENT, errno.ENOTDIR, errno.EISDIR)


def set_one_time(file: int | str, *, access: bool) -> None:
    """Set only the access time, or only the modification time, to now. os.utime sets both."""
    now, omit = (0, _UTIME_NOW), (0, _UTIME_OMIT)
    times = (ctypes.c_long * 4)(*(now + omit if access else omit + now))
    if isinstance(file, int):
        _check(_libc.futimens(file, times))
    else:
        _check(_libc.utimensat(_AT_FDCWD, os.fsencode(file), times, _AT_SYMLINK_NOFOLLOW))


def memory_file() -> int:
    """Return the descriptor of a file with no name. Some builds of Python lack os.memfd_create."""
    return _check(_libc.memfd_create(b"fa2json-test", _MFD_CLOEXEC))


def die_with_parent() -> None:
    """Have the kernel kill this process when its parent ends."""
    _prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


def adopt_orphans() -> None:
    """Become the parent of every descendant whose own parent exits."""
    _prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))


def disable_huge_pages() -> None:
    """Make the memory of this process and its descendants grow a small page at a time."""
    _prctl(_PR_SET_THP_DISABLE, ctypes.c_ulong(1))


def set_process_name(name: bytes) -> None:
    """Set the name that ps shows and that killall matches."""
    _prctl(_PR_SET_NAME, name)


def in_user_namespace() -> bool:
    """Return whether root here is only the root of a user namespace."""
    with open("/proc/self/uid_map") as ranges:
        return ranges.read().split() != ["0", "0", "4294967295"]
