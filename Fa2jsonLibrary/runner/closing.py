"""What a run ends with: its summary, and the file of its failures."""

import html
import textwrap
from pathlib import Path

from robot.api import logger
from robot.result import TestSuite

from ..text import printable
from . import known_failures, private, results
from .known_failures import KnownFailures
from .ownership import write_result
from .summary import HEADING, summary

_EXAMPLES_ON_THE_CONSOLE = 5
_wrap = textwrap.TextWrapper(85, subsequent_indent="   ", break_on_hyphens=False).wrap


def document_summary(suite: TestSuite) -> None:
    """Add the summary to the suite's documentation, which report.html begins with."""
    lines = summary(suite)
    # Sentences are wrapped to the report's box. Commands must stay whole.
    rows = [row for line in lines for row in ([line] if line[:1] == " " else _wrap(line))]
    suite.doc = results.with_block(suite.doc, HEADING, rows)


def put_summary_in_log(suite: TestSuite, log: Path) -> None:
    """Begin a log.html that is already written with the summary."""
    text = html.escape("\n".join(summary(suite)))
    block = f'<h2>Summary</h2><pre style="white-space:pre-wrap">{text}</pre>'
    log.write_text(private.put_above_the_statistics(log.read_text("utf-8"), block), "utf-8")


def close(
    suite: TestSuite, folder: Path, log: Path | None, known: KnownFailures | None
) -> list[Path]:
    """Print the summary, write any failures to a file in the folder, and return that file."""
    outcomes = list(results.outcomes(suite))
    lines, written = summary(suite, _EXAMPLES_ON_THE_CONSOLE), []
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
