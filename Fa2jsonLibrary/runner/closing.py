"""What a run ends with: its summary, its reproducers and the file of its failures."""

import textwrap
from pathlib import Path
from typing import NamedTuple

from robot.api import logger

from ..text import printable
from . import known_failures, known_results, private, reproducers, results
from .known_failures import KnownFailures
from .ownership import write_result
from .page import Page
from .summary import Summary


class ResultFiles(NamedTuple):
    """Where a run's results are."""

    folder: Path
    log: Path | None
    report: Path | None


def close(summary: Summary, files: ResultFiles, known: KnownFailures | None) -> list[Path]:
    """Write what goes beside the log, print the summary, and return the files."""
    if summary.outcomes and all(results.reproduced_by(each.tags) for each in summary.outcomes):
        logger.console("\n".join(["", *map(_outcome_of_a_reproducer, summary.outcomes)]))
        return []
    lines, folder, by_cause = summary.lines(), files.folder, {}
    if any(outcome.was_judged for outcome in summary.outcomes):
        explanations = (cause.explanation for cause in summary.causes)
        by_cause = reproducers.replace_all(folder / reproducers.FOLDER, explanations)
    written = [path for paths in by_cause.values() for path in paths]
    for path in (files.log, files.report):
        if path and path.is_file():
            html = Page(path, files.log, by_cause).html(summary)
            path.write_text(
                private.put_above_the_statistics(path.read_text("utf-8"), html), "utf-8"
            )
    if files.log:
        lines.append(f"Log:          {printable(str(files.log))}")
    if written:
        lines.append(f"Reproducers:  {printable(str(folder / reproducers.FOLDER))}")
    if any(case.was_judged for cause in summary.causes for case in cause.cases):
        written.append(_write_failures(summary, folder / "failures.txt", known))
        lines.append(f"Failures:     {printable(str(written[-1]))}")
    logger.console("\n".join(["", *lines]))
    return written


def _write_failures(summary: Summary, path: Path, known: KnownFailures | None) -> Path:
    if known and path.exists() and path.samefile(known.path):
        path = path.with_suffix(".new.txt")  # Else the next run would excuse what is new.
    made_on = {outcome.filesystem for outcome in summary.outcomes} - {""}
    entries = known_results.entries(summary.outcomes, known)
    write_result(path, known_failures.text_of(entries, made_on))
    return path


def _outcome_of_a_reproducer(outcome: results.Outcome) -> str:
    cause = results.reproduced_by(outcome.tags)
    if outcome.status == "PASS":
        return f"{cause}: MENDED" if outcome.was_judged else f"{cause}: not run"
    word = "still there" if outcome.cause == cause else f"fails otherwise, for {outcome.cause}"
    lines = textwrap.indent(outcome.message, "     ")
    return f"{cause}: {word if outcome.status == 'FAIL' else 'skipped'}\n{lines}"
