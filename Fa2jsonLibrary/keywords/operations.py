"""Keywords that change the tree, each with one system call or little more."""

import os

from robotlibcore import keyword

from ..contract.events import clean_path
from ..errors import UnsupportedError
from ..session import steering
from ..system import linux
from ..volume import operations
from ..volume.calls import FileType, Times
from .context import Context

_DEVICES = (FileType.character_device, FileType.block_device)


class OperationKeywords:
    """Each of these ends with a marker, and its events become the current batch."""

    def __init__(self, context: Context) -> None:
        self._context, self._take = context, context.take

    @keyword
    def make_directory(self, path: str, *, parents: bool = False) -> None:
        """Create a directory, and if asked its missing parents. Each gives ``CREATE|ONDIR``.

        | Make Directory    /docs
        | Make Directory    /a/b/c    parents=True
        """
        if not parents:
            self._take(operations.MAKE_DIRECTORY(path))
            return
        session, names = self._context.session, clean_path(path).split("/")
        with steering.one_batch(session):
            for depth in range(2, len(names) + 1):
                if not os.path.isdir(session.volume.real(each := "/".join(names[:depth]))):
                    steering.take(session, operations.MAKE_DIRECTORY(each))
        self._context.log_batch()

    @keyword
    def make_file(self, path: str, text: str = "") -> None:
        """Create a file with that text, and close it. The kernel reports ``CREATE|CLOSE_WRITE``.

        | Make File    /notes    first draft
        """
        self._take(operations.MAKE_FILE(path).with_values(text))

    @keyword
    def make_entry(self, path: str, kind: FileType) -> None:
        """Create an entry of any type without opening it. The kernel reports ``CREATE``.

        A device needs real root; in a user namespace the case is skipped.

        | Make Entry    /pipe    fifo
        """
        if kind in _DEVICES and linux.in_user_namespace():
            raise UnsupportedError("Needs real root: making a device node.")
        self._take(operations.MAKE_ENTRY[kind](path))

    @keyword
    def make_symlink(self, path: str, target: str = "nowhere") -> None:
        """Create a symlink at ``path``. A ``target`` that starts with ``/`` is on the volume.

        | Make Symlink    /latest    /releases/2
        """
        self._take(operations.MAKE_SYMLINK(path).with_values(target))

    @keyword
    def make_hard_link(self, existing: str, path: str) -> None:
        """Give a file another name. The kernel reports ``CREATE`` for the new one.

        | Make File         /file
        | Make Hard Link    /file    /link
        """
        self._take(operations.MAKE_HARD_LINK(existing, path))

    @keyword
    def write_to_file(self, path: str, text: str = "text") -> None:
        """Append to a file that exists, and close it. The kernel reports ``CLOSE_WRITE``.

        | Make File        /log
        | Write To File    /log    one more line
        """
        self._take(operations.WRITE(path).with_values(text))

    @keyword
    def touch_file(self, path: str, times: Times = Times.both) -> None:
        """Open a file for writing, set its times and close it, with the calls of GNU's ``touch``.

        The kernel reports ``CLOSE_WRITE``, with ``CREATE`` if the file is new and ``ATTRIB`` if
        both times are set.

        | Touch File    /stamp
        | Touch File    /stamp    modification
        """
        self._take(operations.TOUCH[times](path))

    @keyword
    def resize_file(self, path: str, size: int) -> None:
        """Open a file for writing, set its size and close it. The kernel reports ``CLOSE_WRITE``.

        | Make File      /sparse
        | Resize File    /sparse    1000000
        """
        self._take(operations.RESIZE(path).with_values(size))

    @keyword
    def truncate_by_path(self, path: str) -> None:
        """Empty a file with truncate(2), which never opens it. The kernel reports nothing.

        | Make File           /log    text
        | Truncate By Path    /log
        """
        self._take(operations.TRUNCATE_BY_PATH(path))

    @keyword
    def change_mode(self, path: str, mode: str = "700") -> None:
        """Set the permissions, given in octal. The kernel reports ``ATTRIB``.

        | Make File      /secret
        | Change Mode    /secret    600
        """
        self._take(operations.CHANGE_MODE(path).with_values(mode))

    @keyword
    def change_owner(self, path: str, user: int) -> None:
        """Set the owner's id, of a symlink itself too. The kernel reports ``ATTRIB``.

        | Make File       /file
        | Change Owner    /file    65534
        """
        self._take(operations.CHANGE_OWNER(path).with_values(user))

    @keyword
    def set_times(self, path: str, times: Times = Times.both) -> None:
        """Set times to now, of a symlink itself too. The kernel reports ``ATTRIB`` if both are set.

        | Make File    /file
        | Set Times    /file
        """
        self._take(operations.SET_TIMES[times](path))

    @keyword
    def set_date(self, path: str, seconds: int) -> None:
        """Set both times to that many seconds after 1970. The kernel reports ``ATTRIB``.

        | Make File    /file
        | Set Date     /file    0
        """
        self._take(operations.SET_DATE(path).with_values(seconds))

    @keyword
    def set_extended_attribute(self, path: str, name: str) -> None:
        """Set an attribute. The kernel reports ``ATTRIB``.

        | Make File                 /file
        | Set Extended Attribute    /file    user.colour
        """
        self._take(operations.SET_ATTRIBUTE(path).with_values(name))

    @keyword
    def remove_extended_attribute(self, path: str, name: str) -> None:
        """Remove an attribute. The kernel reports ``ATTRIB``.

        | Make File                    /file
        | Set Extended Attribute       /file    user.colour
        | Remove Extended Attribute    /file    user.colour
        """
        self._take(operations.REMOVE_ATTRIBUTE(path).with_values(name))

    @keyword
    def rename(self, old: str, new: str) -> None:
        """Rename, replacing whatever is at ``new``. The kernel reports ``RENAME``.

        | Make File    /draft
        | Rename       /draft    /final
        """
        self._take(operations.RENAME(old, new))

    @keyword
    def exchange(self, first: str, second: str) -> None:
        """Swap two entries atomically. The kernel reports a ``RENAME`` of each, in that order.

        | Make Directory    /live
        | Make Directory    /staged
        | Exchange          /live    /staged
        """
        self._take(operations.EXCHANGE(first, second))

    @keyword
    def delete_file(self, path: str) -> None:
        """Unlink anything but a directory. The kernel reports ``DELETE``.

        | Make File      /file
        | Delete File    /file
        """
        self._take(operations.DELETE_FILE(path))

    @keyword
    def delete_directory(self, path: str) -> None:
        """Remove an empty directory. The kernel reports ``DELETE|ONDIR``.

        | Make Directory      /empty
        | Delete Directory    /empty
        """
        self._take(operations.DELETE_DIRECTORY(path))

    @keyword
    def delete_tree(self, path: str) -> None:
        """Remove an entry and all that is in it, children first and in the order of their names.

        | Make Directory    /a/b/c    parents=True
        | Delete Tree       /a
        """
        session = self._context.session
        with steering.one_batch(session):
            for each, is_directory in session.volume.children_first(path):
                steering.take(session, operations.deletion(each, is_directory=is_directory))
        self._context.log_batch()

    @keyword
    def switch_process(self, name: str | None = None) -> None:
        """Have the case's later operations done by another process, whose events never merge.

        With no name it is a new one. A name stands for the same process until the case ends, and
        ``suite`` for Robot's own. Each process has its own open files.

        | Make File         /a
        | Switch Process
        | Rename            /a    /b
        | Switch Process    suite
        """
        session = self._context.session
        if name is None:
            name = str(len(session.rig.helpers) + 1)
        session.case.process = "" if name == "suite" else name

    @keyword
    def get_inode_number(self, path: str) -> int:
        """Return the inode number of an entry. This is not an operation, and has no batch.

        | ${root}    Get Inode Number    /
        """
        with self._context.session.judging:
            return os.lstat(self._context.session.volume.real(path)).st_ino

    @keyword
    def operate_through_bind_mount(self, *, read_only: bool = False) -> None:
        """Make the rest of the case reach the volume through a second mount of it.

        With ``read_only=True``, the mountpoint that the watcher is given becomes read-only.

        | Operate Through Bind Mount
        | Make File    /file
        """
        self._take(operations.BIND_MOUNT().with_options(read_only=read_only))
