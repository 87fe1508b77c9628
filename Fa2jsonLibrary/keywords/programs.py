"""Keywords that run real programs, and check what they did to the tree."""

from datetime import timedelta
from typing import cast

from robot.api import logger
from robotlibcore import keyword

from ..text import last_lines
from ..volume import operations
from .context import Context


class ProgramKeywords:
    """Real programs."""

    def __init__(self, context: Context) -> None:
        self._take = context.take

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
        step = operations.RUN_TOOL().with_values(program, *arguments)
        step = step.with_options(fails=fails, timeout=timeout and timeout.total_seconds())
        if output := cast(bytes, self._take(step)):
            logger.info(f"The tool's output ends with:\n{last_lines(output)}")

    @keyword
    def remember_tree(self) -> None:
        """Note every name, mode, owner and content, for `Events Should Explain The Tree`.

        | Remember Tree
        """
        self._take(operations.REMEMBER_TREE())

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
        self._take(operations.EXPLAIN_TREE())
