"""What is noted on a case's result, and read back from it, in this run or from output.xml."""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from robot.result import TestCase, TestSuite

from ..reporting.causes import Fault, cause_name
from .known_failures import Entry, KnownFailures

KNOWN = "known-failure"
UNSTEADY = "unsteady"
NOT_RUN = "not-run"
CAUSE = "cause:"
LACKS = "Lacks"
_REPRODUCER = "To reproduce:"
_CAUSE_OF_TEARDOWN = "Cause"
_NEVER_KNOWN = frozenset(map(cause_name, (Fault.SET_UP, Fault.NOW_PASSES)))


class Outcome(NamedTuple):
    """How one case ended."""

    name: str
    status: str
    tags: frozenset[str]
    filesystem: str
    cause: str
    reproducer: list[str]
    message: str

    @property
    def is_known(self) -> bool:
        """Whether it failed as the file of known failures says."""
        return KNOWN in self.tags and self.status == "SKIP"


def can_be_known(cause: str, tags: Container[str]) -> bool:
    """Return whether a file of known failures may excuse a case. It must have been judged."""
    return cause not in _NEVER_KNOWN and NOT_RUN not in tags


def note_cause(case: TestCase, cause: str, reproducer: list[str], *, steady: bool = True) -> None:
    """Tag a failed case, and add its reproducer to its documentation."""
    case.tags.add([CAUSE + cause, *([] if steady else [UNSTEADY])])
    if reproducer:
        case.doc = with_block(case.doc, _REPRODUCER, reproducer)


def note_teardown(suite: TestSuite, cause: str) -> None:
    """Note why a suite's teardown failed. Its cases are already written, and cannot be tagged."""
    suite.metadata[_CAUSE_OF_TEARDOWN] = cause


def with_block(doc: str, heading: str, lines: list[str]) -> str:
    """Return documentation that ends with these lines, preformatted, in place of any it had."""
    block = "\n".join(f"| {line}".rstrip() for line in lines)
    return f"{doc.partition(heading)[0].rstrip()}\n\n{heading}\n{block}".lstrip()


def outcomes(suite: TestSuite, filesystem: str = "", teardown: str = "") -> Iterator[Outcome]:
    """Yield the outcome of each case."""
    filesystem = suite.metadata.get("Filesystem", filesystem).strip("`")
    teardown = suite.metadata.get(_CAUSE_OF_TEARDOWN, teardown)
    for case in suite.tests:
        tags = frozenset(tag.lower() for tag in case.tags)
        causes = [tag.removeprefix(CAUSE) for tag in tags if tag.startswith(CAUSE)]
        if case.failed and not causes:
            causes = [teardown or cause_name(Fault.OTHER)]
        block = [line[2:] for line in case.doc.partition(f"{_REPRODUCER}\n")[2].splitlines()]
        yield Outcome(
            case.name, case.status, tags, filesystem, "".join(causes[:1]), block, case.message
        )
    for child in suite.suites:
        yield from outcomes(child, filesystem, teardown)


def declared(suite: TestSuite) -> str:
    """Return what the watcher was declared to lack, in this run or in any that it merges."""
    found = {suite.metadata.get(LACKS, "").strip("`"), *map(declared, suite.suites)}
    return "; ".join(sorted(found - {"", "nothing"}))


def entries(results: list[Outcome], known: KnownFailures | None) -> Iterator[Entry]:
    """Yield what a file of known failures must hold for these results to be no news."""
    judged: defaultdict[str, list[Outcome]] = defaultdict(list)
    for result in results:
        if (result.status == "PASS" or result.cause) and NOT_RUN not in result.tags:
            judged[result.name].append(result)
    for name, runs in judged.items():
        for cause in {run.cause for run in runs if run.cause and can_be_known(run.cause, run.tags)}:
            failed = [run for run in runs if run.cause == cause]
            where = sorted({run.filesystem for run in failed}) if len(failed) < len(runs) else []
            case = name if CAUSE + cause in failed[0].tags else ""
            yield Entry(cause, case, tuple(where), any(UNSTEADY in run.tags for run in failed))
    for entry in known.entries if known else ():
        runs = [run for run in judged[entry.case] if entry.holds_on(run.filesystem)]
        if entry.case and (not runs or (entry.sometimes and not any(run.cause for run in runs))):
            yield entry  # This run says nothing against it.
