"""Hold each case's result against the file of known failures."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from robot import result, running
from robot.api import TestSuiteBuilder

from ..reporting.causes import Fault, cause_name
from ..text import printable
from . import known_failures, results
from .known_failures import KnownFailures, case_key
from .packaged import packaged_suites

_FORMER_NAME = "formerly:"


def load(path: Path, top: running.TestSuite, selected: dict[str, str]) -> KnownFailures:
    """Read the file. It may name cases that were not selected, but none that does not exist."""
    known, names = known_failures.read(path), dict(selected)
    for source in _sources(top):
        if known.unknown_cases(names):
            names = names_of(TestSuiteBuilder().build(source).all_tests) | names
    return known.with_names(names)


def names_of(cases: Iterable[running.TestCase]) -> dict[str, str]:
    """Map the key of each case's name, and of any in a ``formerly:`` tag, to its name."""
    names: dict[str, str] = {}
    for case in cases:
        former = [
            tag[len(_FORMER_NAME) :] for tag in case.tags if tag.lower().startswith(_FORMER_NAME)
        ]
        names |= dict.fromkeys(map(case_key, [*former, case.name]), case.name)
    return names


def expects_a_hang(known: KnownFailures, case: str, filesystem: str, *, any_loss: bool) -> bool:
    """Return whether the case is listed as one that ends at a deadline, as any loss may."""
    slow = (cause_name(Fault.HANGS), cause_name(Fault.BUFFERED))
    return any(any_loss or entry.cause.startswith(slow) for entry in known.of(case, filesystem))


def excuse_failure(
    known: KnownFailures, case: result.TestCase, filesystem: str, cause: str
) -> None:
    """Skip a failed case if the file foresees that. Else say how the file differs."""
    listed = known.of(case.name, filesystem)
    foreseen = any(entry.cause == cause for entry in listed) or (
        _may_differ(known, case, filesystem) and known.has_cause(cause)
    )
    if not results.can_be_known(cause, case.tags):
        return
    if foreseen:
        case.status = "SKIP"
        case.message = f"Known failure: {cause}.\n{case.message}"
        case.tags.add(results.KNOWN)
    elif listed:
        case.message += (
            f"\nIt fails for {cause}, but line {listed[0].line} of {printable(str(known.path))} "
            f"has it under {listed[0].cause}."
        )


def challenge_pass(known: KnownFailures, case: result.TestCase, filesystem: str) -> None:
    """Fail a case that passes though it is listed, so that it is guarded from now on."""
    listed = [entry for entry in known.of(case.name, filesystem) if not entry.sometimes]
    if listed and not _may_differ(known, case, filesystem):
        case.status = "FAIL"
        case.message = (
            f"It passes now. Remove line {listed[0].line} of {printable(str(known.path))}."
        )
        results.note_cause(case, cause_name(Fault.NOW_PASSES), [])


def _may_differ(known: KnownFailures, case: result.TestCase, filesystem: str) -> bool:
    """Return whether the same watcher may have had another result when the file was written."""
    return results.UNSTEADY in case.tags or not known.is_sure_of(filesystem)


def _sources(top: running.TestSuite) -> Iterator[Path]:
    yield from [top.source] if top.source else [each.source for each in top.suites if each.source]
    yield packaged_suites()
