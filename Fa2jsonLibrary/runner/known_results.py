"""Hold a run's results against a file of known failures, and bring that up to date."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from robot.api import TestSuiteBuilder

from ..diagnosis.causes import Fault, cause_name, sentences
from ..diagnosis.naming import can_be_named
from ..diagnosis.symptoms import Symptom
from . import known_failures
from .known_failures import BY_CHANCE, SIGTERM_CASE, Entry, KnownFailures, case_key
from .packaged import packaged_suites
from .results import UNSTEADY, Outcome

_FORMER_NAME = "formerly:"
_NEVER_KNOWN = frozenset(map(cause_name, (Fault.SET_UP, Fault.NOW_PASSES)))


def load(
    path: Path, names: dict[str, str], sources: Iterable[Path] = ()
) -> tuple[KnownFailures, dict[str, str]]:
    """Read the file, with each case under its present name. Also return the names that exist."""
    known = known_failures.read(path)
    for source in (*sources, packaged_suites()):
        if known.unknown_cases(names):
            names = names_of(TestSuiteBuilder().build(source).all_tests) | names
    return known.with_names(names), names


def names_of(cases: Iterable[Any]) -> dict[str, str]:
    """Map the key of each case's name, and of any in a ``formerly:`` tag, to its name."""
    names: dict[str, str] = {}
    for case in cases:
        former = [
            tag[len(_FORMER_NAME) :] for tag in case.tags if tag.lower().startswith(_FORMER_NAME)
        ]
        names |= dict.fromkeys(map(case_key, [*former, case.name]), case.name)
    return names


def excuse_for(listed: list[Entry], symptom: Symptom | None) -> Entry | None:
    """Return the entry of a case that foresees this failure. With no symptom, it was not ours."""

    def fits(entry: Entry) -> bool:
        return can_be_named(symptom, entry.cause) if symptom else entry.cause == "other"

    is_lenient = (e.sometimes or e.is_of_format_1 or e.cause not in sentences() for e in listed)
    return next(filter(fits, listed), None) or next(
        (entry for entry, lenient in zip(listed, is_lenient, strict=True) if lenient), None
    )


def entries(results: list[Outcome], known: KnownFailures | None) -> Iterator[Entry]:
    """Yield what a file of known failures must hold for these results to be no news."""
    judged = _by_name(results)
    has_failures = False
    for name, runs in judged.items():
        for cause in {run.cause for run in runs} - {"", *_NEVER_KNOWN}:
            failed, has_failures = [run for run in runs if run.cause == cause], True
            where = sorted({run.filesystem for run in failed}) if len(failed) < len(runs) else []
            if failed[0].failed_in_teardown:
                yield Entry(cause, SIGTERM_CASE, sometimes=SIGTERM_CASE in judged)
            else:
                yield Entry(cause, name, tuple(where), any(UNSTEADY in run.tags for run in failed))
    # Where a watcher gets events wrong, that may show in any case that leaves something to chance.
    is_first = not (known and known.entries)  # Later, the user may have deleted such lines.
    errs = has_failures and is_first and any(run.is_about_events for run in results)
    for name, runs in judged.items() if errs else ():
        if any(UNSTEADY in run.tags and not run.cause for run in runs):
            yield Entry(BY_CHANCE, name, sometimes=True)
    for entry in known.entries if known else ():
        runs = [run for run in judged.get(entry.case, ()) if entry.holds_on(run.filesystem)]
        if not runs or not any(run.cause for run in runs):  # This run says nothing against it.
            yield entry


def prune(known: KnownFailures, results: list[Outcome]) -> list[Entry]:
    """Take the lines of cases that now pass out of the file, and return their entries."""
    judged, mended = _by_name(results), cause_name(Fault.NOW_PASSES)
    lines: list[str | None] = list(known.path.read_bytes().decode().split("\n"))
    gone = []
    for entry in known.entries:
        passes = {run.filesystem for run in judged.get(entry.case, ()) if run.cause == mended}
        if passes := set(filter(entry.must_fail_on, passes)):
            left = tuple(each for each in entry.filesystems or entry.made_on if each not in passes)
            lines[entry.line - 1] = str(replace(entry, filesystems=left)) if left else None
            gone.append(entry)
    known.path.write_bytes("\n".join(line for line in lines if line is not None).encode())
    return gone


def _by_name(results: list[Outcome]) -> dict[str, list[Outcome]]:
    judged: defaultdict[str, list[Outcome]] = defaultdict(list)
    for result in results:
        if result.was_judged:
            judged[result.name].append(result)
    return judged
