"""Keywords that control the watcher's process."""

import os

from robotlibcore import keyword

from ..contract.problems import Exited
from ..errors import SetupError, UnsupportedError
from ..reporting.message import message
from ..text import quoted
from ..verdict import WatcherError
from ..volume import operations
from ..volume.volume import Mount
from .context import Context


class WatcherKeywords:
    """Pause and restart the watcher. Each covers a wrapper script's children too."""

    def __init__(self, context: Context) -> None:
        self._context, self._take = context, context.take

    @keyword
    def begin_batch(self) -> None:
        """Make operations add up to one batch, with no markers between them, until `End Batch`.

        | Begin Batch
        | Make File    /a
        | Make File    /b
        | End Batch
        """
        self._take(operations.BEGIN_BATCH())

    @keyword
    def end_batch(self) -> None:
        """End the batch of `Begin Batch` with a marker, and wait for it.

        | Begin Batch
        | Make File    /a
        | End Batch
        """
        self._take(operations.END_BATCH())

    @keyword
    def pause_watcher(self) -> None:
        """Stop the watcher with SIGSTOP. Operations add up to one batch until `Resume Watcher`.

        | Pause Watcher
        | Make File    /a
        | Resume Watcher
        """
        self._take(operations.PAUSE())

    @keyword
    def resume_watcher(self) -> None:
        """Continue the watcher, and collect all that it reports of the pause as one batch.

        | Pause Watcher
        | Make Directory    /a
        | Resume Watcher
        | Events Should Be    CREATE|ONDIR    /a
        """
        self._take(operations.RESUME())

    @keyword
    def stop_reading(self) -> None:
        """Leave the watcher's output unread. Operations add up until `Resume Reading`.

        | Stop Reading
        | Make Many Files    /    500    name_length=255
        | Resume Reading
        """
        self._take(operations.STOP_READING())

    @keyword
    def resume_reading(self) -> bool:
        """Wait until a full pipe has stalled the watcher, then read the batch.

        If the pipe does not fill, the reading starts after ``${TIMEOUT}``. It returns whether the
        pipe filled.

        | Stop Reading
        | Make Many Files    /    500    name_length=255
        | ${filled}    Resume Reading
        """
        return bool(self._take(operations.RESUME_READING()))

    @keyword
    def restart_watcher(self, argument: str | None = None, folder: str | None = None) -> None:
        """Replace the watcher with a new one, to which all that is on the volume is old.

        ``argument`` spells the mountpoint another way, and ``folder`` is where the watcher
        starts. Both are real paths; see `Get Mountpoint`. The case is skipped if the command
        does not run from that folder at all, as when it names a module of the current one.

        | Make Directory    /old
        | Restart Watcher
        """
        session = self._context.session
        mountpoint = session.volume.mountpoint
        if os.path.realpath(os.path.join(folder or "", argument or mountpoint)) != mountpoint:
            raise SetupError(f"The argument {quoted(argument or '')} is not the mountpoint.")
        try:
            session.restart(argument, folder)
        except WatcherError as error:
            if folder and isinstance(error.verdict.problem, Exited):
                self._skip_unless_it_starts_in(folder)
            raise

    @keyword
    def remount_volume(self, folder_name: str = "mnt", options: str = "") -> None:
        """Start again with an empty volume, whose mountpoint has that last component.

        ``options`` are those of ``mount -o``.

        | Remount Volume    my disk
        | Remount Volume    options=noatime,noexec
        """
        if "/" in folder_name or folder_name in ("", ".", ".."):
            raise SetupError(f"{quoted(folder_name)} is not the name of a folder.")
        self._context.session.remount(Mount(folder_name, options))

    @keyword
    def get_mountpoint(self) -> str:
        """Return the real path of the volume. Only this run's processes can see the mount.

        | ${mountpoint}    Get Mountpoint
        | Restart Watcher    ${mountpoint}/
        """
        return self._context.session.volume.mountpoint

    def _skip_unless_it_starts_in(self, folder: str) -> None:
        try:
            self._context.session.restart(folder=folder)
        except WatcherError as error:
            if isinstance(error.verdict.problem, Exited):
                reason = f"The command runs only from its own folder.\n{message(error.verdict)}"
                raise UnsupportedError(reason) from None
