"""The summary of a run: the result of each part, and then the causes, most basic first."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from robot.result import TestSuite

from ..reporting.causes import Fault, cause_name, sentences
from ..text import counted
from .results import UNSTEADY, Outcome, declared, outcomes

HEADING = "*Summary*"
_PARTS = {
    "plan": "Test plan",
    "events": "Exact events",
    "robustness": "Robustness",
    "races": "Races",
    "workload": "Workloads",
}
_LONGEST_EXAMPLE = 14
_HOW_TO_TYPE = "Type the commands into bash one at a time, as root, in the root of an empty volume."


def summary(suite: TestSuite, most_examples: int | None = None) -> list[str]:
    """Return the summary's lines. Only the first ``most_examples`` causes get an example."""
    results, lacks = list(outcomes(suite)), declared(suite)
    lines = [f"{title + ':':14}{_tally(part)}" for title, part in _parts(results)]
    lines += [f"{'Not promised:':14}{lacks}"] if lacks else []
    by_cause: defaultdict[str, list[Outcome]] = defaultdict(list)
    for result in results:
        if result.status == "FAIL":
            by_cause[result.cause].append(result)
    if not by_cause:
        return [*lines, "PASSED"]
    described = sentences()
    failed = sum(map(len, by_cause.values()))
    lines.append(f"FAILED: {counted(failed, 'case')}, for {counted(len(by_cause), 'cause')}.")
    if any(case.reproducer for cases in by_cause.values() for case in cases):
        lines.append(_HOW_TO_TYPE)
    order = [
        *(each for each in described if each in by_cause),
        *sorted(by_cause.keys() - described),
    ]
    for number, cause in enumerate(order, 1):
        cases = by_cause[cause]
        lines.append(
            f"{number}. {cause} ({counted(len(cases), 'case')}): {described.get(cause, '')}"
        )
        if most_examples is None or number <= most_examples:
            lines += (f"     {line}" for line in _example(cause, cases))
    return lines


def _parts(results: list[Outcome]) -> Iterator[tuple[str, list[Outcome]]]:
    for tag, title in _PARTS.items():
        if part := [result for result in results if tag in result.tags]:
            yield title, part
    if rest := [result for result in results if not result.tags & _PARTS.keys()]:
        yield "Other cases" if len(rest) < len(results) else "Cases", rest


def _tally(results: list[Outcome]) -> str:
    counts = Counter("KNOWN" if result.is_known else result.status for result in results)
    others = {"FAIL": "failed", "KNOWN": "failed as known", "SKIP": "skipped"}
    tallies = [f"{counts[status]} {word}" for status, word in others.items() if counts[status]]
    return ", ".join([f"{counts['PASS']} of {len(results)} passed", *tallies])


def _example(cause: str, cases: list[Outcome]) -> list[str]:
    """Return the smallest reproducer that works alone, or else a message."""
    if cause == cause_name(Fault.NOW_PASSES):
        return _cut([f"{case.name}: {case.message}" for case in cases])
    usable = [case for case in cases if 0 < len(case.reproducer) <= _LONGEST_EXAMPLE]
    if usable:
        return min(
            usable, key=lambda c: (UNSTEADY in c.tags, len("\n".join(c.reproducer)))
        ).reproducer
    message = cases[0].message.removeprefix("Parent suite setup failed:\n")
    return _cut([f"In '{cases[0].name}':", *message.splitlines()])


def _cut(lines: list[str]) -> list[str]:
    more = len(lines) - _LONGEST_EXAMPLE
    return [*lines[:_LONGEST_EXAMPLE], f"... {more} more in log.html"] if more > 0 else lines
