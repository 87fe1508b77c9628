"""Ask the filesystem where a directory is now."""

import contextlib
import errno
import os
from collections.abc import Iterator
from typing import NamedTuple

from fa2json import kernel
from fa2json.kernel import Handle
from fa2json.mounts import Mounts, opened
from fa2json.records import Place

# Stand-ins for a place: the root of the mount, and anywhere that the mount does not show.
TOP: Place = (b"", b"top")
OUT_OF_VIEW: Place = (b"", b"out of view")

_IMPOSSIBLE_SIBLING = b"../" + b"x" * 256
_DELETED = b" (deleted)"


class _View(NamedTuple):
    """An open mount, and the handle of its root."""

    descriptor: int
    root: Handle
    mount_id: int


class _CoveredError(Exception):
    """Another mount covers a directory's parent, so ``..`` leads into that."""


class Disk:
    """The watched filesystem. It is open only from a question until `release`."""

    def __init__(self, mounts: Mounts) -> None:
        self._mounts = mounts
        self._held = contextlib.ExitStack()
        self._view: _View | None = None

    def descriptor(self) -> int:
        """Return the filesystem, open."""
        return self._open().descriptor

    def release(self) -> None:
        """Hold nothing, so that the filesystem can be unmounted."""
        if self._view:
            self._view = None
            self._held.close()

    def find(self, handle: Handle) -> Place | None:
        """Return the directory's place, or None if it is gone or cannot be reached.

        By the time this returns, the rename that led to that place is in the event queue.
        """
        try:
            try:
                return _find(self._open(), handle)
            except _CoveredError:
                bare = self._held.enter_context(_bare_mount(self._open().descriptor))
                self._view = _View(bare, *kernel.identify(bare))
                return _find(self._view, handle)
        except OSError:
            return None

    def has_name(self, file: Handle) -> bool:
        """Return whether a file still has one."""
        try:
            descriptor = kernel.open_handle(self.descriptor(), file, os.O_PATH)
        except OSError:
            return False
        try:
            return bool(os.fstat(descriptor).st_nlink)
        finally:
            os.close(descriptor)

    def _open(self) -> _View:
        if not self._view:
            descriptor = self._mounts.open_widest()
            self._held.callback(os.close, descriptor)
            self._view = _View(descriptor, *kernel.identify(descriptor))
        return self._view


def _find(view: _View, handle: Handle) -> Place | None:
    if handle == view.root:
        return TOP
    directory = kernel.open_handle(view.descriptor, handle, os.O_PATH | os.O_DIRECTORY)
    try:
        parent, mount_id = kernel.identify(directory, b"..")
        if mount_id != view.mount_id:
            raise _CoveredError
        name = _name_of(directory, handle)
        # A rename shows on disk just before its event is queued, all under the parent's lock.
        # A lookup that cannot be cached waits for that lock.
        os.access(_IMPOSSIBLE_SIBLING, os.F_OK, dir_fd=directory)
        if name.endswith(_DELETED) and not os.fstat(directory).st_nlink:
            name = name.removesuffix(_DELETED)
    except FileNotFoundError:
        return OUT_OF_VIEW if os.fstat(directory).st_nlink else None
    except OSError as error:
        if error.errno != errno.EOPNOTSUPP:
            raise
        raise _CoveredError from None  # By a filesystem that has no handles.
    finally:
        os.close(directory)
    return parent, name


def _name_of(directory: int, handle: Handle) -> bytes:
    try:
        return _last_name(directory)
    except OSError as error:
        if error.errno != errno.ENAMETOOLONG:
            raise
    # Seen through a mount of its parent, its path is short.
    with opened(b"..", directory) as parent, _bare_mount(parent) as near:
        again = kernel.open_handle(near, handle, os.O_PATH | os.O_DIRECTORY)
        try:
            return _last_name(again)
        finally:
            os.close(again)


def _last_name(directory: int) -> bytes:
    return os.readlink(b"/proc/self/fd/%d" % directory).rpartition(b"/")[2]


@contextlib.contextmanager
def _bare_mount(directory: int) -> Iterator[int]:
    """Open a directory through a mount that only we can see, and that has no mounts in it."""
    mount = kernel.clone_mount(directory)
    try:
        with opened(b".", mount) as root:
            yield root
    finally:
        os.close(mount)
