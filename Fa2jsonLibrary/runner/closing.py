"""What a run ends with: its summary, and the file of its failures."""

from pathlib import Path

from robot.api import logger
from robot.result import TestSuite

from ..text import printable
from . import known_failures, results
from .known_failures import KnownFailures
from .ownership import write_result
from .summary import HEADING, summary

_EXAMPLES_ON_THE_CONSOLE = 5


def put_summary_on_top(suite: TestSuite) -> None:
    """Add the summary to the suite's documentation, which log.html and report.html begin with."""
    suite.doc = results.with_block(suite.doc, HEADING, summary(list(results.outcomes(suite))))


def close(
    suite: TestSuite, folder: Path, log: Path | None, known: KnownFailures | None
) -> list[Path]:
    """Print the summary, write any failures to a file in the folder, and return that file."""
    outcomes = list(results.outcomes(suite))
    lines, written = summary(outcomes, _EXAMPLES_ON_THE_CONSOLE), []
    if log:
        lines.append(f"Log:      {printable(str(log))}")
    if any(each.status == "FAIL" and results.NOT_RUN not in each.tags for each in outcomes):
        path = folder / "failures.txt"
        if known and path.exists() and path.samefile(known.path):
            path = folder / "failures.new.txt"  # Else the next run would excuse what is new.
        made_on = {outcome.filesystem for outcome in outcomes}
        write_result(path, known_failures.text_of(results.entries(outcomes, known), made_on))
        written.append(path)
        lines.append(f"Failures: {printable(str(path))}")
    logger.console("\n".join(["", *lines]))
    return written
