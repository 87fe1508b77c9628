"""Keywords for the watcher's process: what it refuses, and how it ends."""

from robotlibcore import keyword

from ..volume import operations
from .context import Context


class ProcessKeywords:
    """Each of these covers a wrapper script's children too."""

    def __init__(self, context: Context) -> None:
        self._take = context.take

    @keyword
    def watcher_should_exit_on_signal(self, name: str) -> None:
        """Signal the watcher's processes, and check that they end and that none crashes.

        For ``INT`` only the command itself must end, since a shell makes background jobs ignore it.
        After `Stop Reading`, the signal is sent once the full pipe has stalled the watcher.

        | Watcher Should Exit On Signal    TERM
        """
        self._take(operations.SIGNAL().with_values(name.strip().upper().removeprefix("SIG")))

    @keyword
    def watcher_should_exit_when_its_reader_leaves(self) -> None:
        """Close the watcher's output, keep causing events, and check that all its processes end.

        | Watcher Should Exit When Its Reader Leaves
        """
        self._take(operations.CLOSE_OUTPUT())

    @keyword
    def watcher_should_refuse(self, *arguments: str) -> None:
        """Run the watcher's command with these arguments, and check that it fails and says why.

        The arguments are mapped as for `Run Tool`.

        | Watcher Should Refuse    /missing
        """
        self._take(operations.REFUSE().with_values(*arguments))

    @keyword
    def watcher_should_leave_the_volume_alone(self) -> None:
        """Start and stop a watcher on a small tree, and check that it has changed nothing there.

        | Watcher Should Leave The Volume Alone
        """
        self._take(operations.LEAVE_ALONE())

    @keyword
    def watch_directory(self, path: str) -> None:
        """Restart the watcher with a directory of the volume as its argument.

        The case is skipped if it refuses that, with a message and a non-zero exit status.

        | Make Directory     /inbox
        | Watch Directory    /inbox
        """
        self._take(operations.WATCH_DIRECTORY(path))

    @keyword
    def watcher_should_refuse_or_watch(self, path: str) -> None:
        """Like `Watch Directory`, but a refusal passes.

        | Make Directory    /inbox
        | Watcher Should Refuse Or Watch    /inbox
        """
        self._take(operations.REFUSE_OR_WATCH(path))

    @keyword
    def watcher_should_notice_a_new_directory(self) -> None:
        """Remove the empty directory of `Watch Directory`, and make it again.

        The watcher must report events in the new one, print a loss line, or end with a message.

        | Make Directory     /inbox
        | Watch Directory    /inbox
        | Watcher Should Notice A New Directory
        """
        self._take(operations.REPLACE_DIRECTORY())

    @keyword
    def watcher_should_notice_a_new_mount(self) -> None:
        """Detach the volume, as ``umount -l`` does, and mount an empty one in its place.

        The watcher must report events on the new one, print a loss line, or end with a message.

        | Watcher Should Notice A New Mount
        """
        self._take(operations.REPLACE_MOUNT())
