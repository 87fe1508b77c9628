"""Keywords that run real programs, and check what they did to the tree."""

from datetime import timedelta

from robot.api import logger
from robotlibcore import keyword

from ..batch import Batch
from ..errors import SetupError
from ..text import last_lines
from ..volume import operations
from ..volume.snapshot import Snapshot, snapshot
from ..workload.programs import run_tool
from .context import Context


class ProgramKeywords:
    """Real programs."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._before: Snapshot = {}
        self._batches_since: list[Batch] = []

    @keyword
    def run_tool(
        self, program: str, *arguments: str, fails: bool = False, timeout: timedelta | None = None
    ) -> None:
        """Run a program, with no shell, in the volume's root.

        An argument of the form ``/a``, ``--option=/a`` or ``-o/a`` is mapped into the volume, and
        one that leads out of it is refused. Write ``real:`` before a path of the machine's own.
        None of your environment but PATH is passed on; run ``env`` to add to it.

        The program must succeed, or with ``fails=True`` it must not. It is killed after
        ``timeout``, by default ``${TIMEOUT}``.

        | Run Tool    cp       real:${SUITE SOURCE}    /copy.robot
        | Run Tool    rmdir    /missing    fails=True
        """
        session = self._context.session
        seconds = timeout.total_seconds() if timeout else session.settings.timeout
        step = operations.RUN_TOOL().with_values(program, *arguments)
        if output := run_tool(session, step, seconds, fails=fails):
            logger.info(f"The tool's output ends with:\n{last_lines(output)}")
        self._context.log_batch()

    @keyword
    def remember_tree(self) -> None:
        """Note every name, mode, owner and content, for `Events Should Explain The Tree`.

        | Remember Tree
        """
        session = self._context.session
        if session.state.batch_is_open:
            raise SetupError("Use `Remember Tree` before a batch is opened or the watcher paused.")
        self._before, self._batches_since = snapshot(session.volume.root), session.record_batches()

    @keyword
    def events_should_explain_the_tree(self) -> None:
        """Replay all events since `Remember Tree` over the tree as it was, and compare.

        Every name that came or went must have its CREATE, DELETE or RENAME, every file with new
        content its CLOSE_WRITE, and every new mode or owner its ATTRIB. No event may name what
        was not there. This judges a program whose exact events you do not know.

        | Remember Tree
        | Run Tool    git    init    /project
        | Events Should Explain The Tree
        """
        session, _ = self._context.session, self._context.batch
        if not (self._batches_since and session.is_recording(self._batches_since)):
            raise SetupError("Use `Remember Tree` first, and then at least one operation.")
        earlier, after = self._batches_since[:-1], snapshot(session.volume.root)
        session.verify(lambda batch: batch.check_tree(self._before, after, earlier))
