"""A listener that shows progress in a few lines, in place of Robot's console."""

from robot import result, running
from robot.api import logger

from .results import KNOWN

_WIDTH = 100
_MARKS = {"PASS": ".", "FAIL": "F", "SKIP": "s"}


class Progress:
    """Prints one character for each case."""

    ROBOT_LISTENER_API_VERSION = 3
    ROBOT_LISTENER_PRIORITY = -1  # After the library's, which turns a known failure into a skip.
    has_judged = False  # Whether any case has passed, or has failed as known.

    def __init__(self) -> None:
        self._column = 0

    def end_test(self, _: running.TestCase, case: result.TestCase) -> None:
        """Print the case's mark."""
        Progress.has_judged |= case.passed or KNOWN in case.tags
        self._column = self._column % _WIDTH + 1
        logger.console(_MARKS.get(case.status, "?"), newline=self._column == _WIDTH)
