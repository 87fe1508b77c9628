"""A listener that shows progress in a few lines, in place of Robot's console."""

from robot import result, running
from robot.api import logger

_WIDTH = 100
_MARKS = {"PASS": ".", "FAIL": "F", "SKIP": "s"}


class Progress:
    """Prints one character for each case."""

    ROBOT_LISTENER_API_VERSION = 3
    ROBOT_LISTENER_PRIORITY = -1  # After the library's, which turns a known failure into a skip.

    def __init__(self) -> None:
        self._column = 0

    def end_test(self, _: running.TestCase, case: result.TestCase) -> None:
        """Print the case's mark."""
        self._column = self._column % _WIDTH + 1
        logger.console(_MARKS.get(case.status, "?"), newline=self._column == _WIDTH)
