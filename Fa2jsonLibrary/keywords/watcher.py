"""Keywords that control the watcher's process."""

from robotlibcore import keyword

from ..text import decoded
from ..volume import operations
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
        self._take(operations.RESTART().with_options(argument=argument, folder=folder))

    @keyword
    def remount_volume(self, folder_name: str = "mnt", options: str = "", mkfs: str = "") -> None:
        """Start again with an empty volume, whose mountpoint has that last component.

        ``options`` are those of ``mount -o``, and ``mkfs`` has further ones for making the image.

        | Remount Volume    my disk
        | Remount Volume    options=noatime,noexec
        """
        self._take(operations.REMOUNT().with_values(folder_name, options, mkfs))

    @keyword
    def get_watcher_stderr(self) -> str:
        """Return the last 128 KiB that the running watcher has written to stderr.

        | ${stderr}    Get Watcher Stderr
        | Should Not Contain    ${stderr}    warning
        """
        session = self._context.session
        session.rig.sandbox.pipes.read_pending()
        return decoded(bytes(session.watcher.process.tail))

    @keyword
    def get_mountpoint(self) -> str:
        """Return the real path of the volume. Only this run's processes can see the mount.

        | ${mountpoint}    Get Mountpoint
        | Restart Watcher    ${mountpoint}/
        """
        return self._context.session.volume.mountpoint
