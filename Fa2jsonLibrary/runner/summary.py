"""The summary of a run: the result of each part, and then the causes, most basic first."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from robot.result import TestSuite

from ..diagnosis.causes import Fault, cause_name, sentences
from ..diagnosis.remedies import remedy_for
from ..reporting.explanation import Explanation
from ..text import counted, printable
from . import results
from .results import NOT_RUN, Outcome

_PARTS = {
    "plan": "Test plan",
    "events": "Exact events",
    "robustness": "Robustness",
    "races": "Races",
    "workload": "Workloads",
}
_LONGEST_EXAMPLE = 14
_MOST_EXAMPLES, _MOST_REASONS = 5, 4
_wrap = textwrap.TextWrapper(100, initial_indent="   ", subsequent_indent="   ").wrap


class Cause(NamedTuple):
    """A cause, its cases, and the best that was found to say of it."""

    name: str
    cases: list[Outcome]
    explanation: Explanation

    @property
    def headline(self) -> str:
        """Its name, how many cases have it, and its sentence."""
        return f"{self.name} ({counted(len(self.cases), 'case')}): {sentences().get(self.name, '')}"

    @property
    def example(self) -> list[str]:
        """The essential lines of its reproducer, or else a message."""
        first = self.cases[0]
        if self.name == cause_name(Fault.NOW_PASSES):
            return _cut([case.name for case in self.cases])
        message = first.message.removeprefix("Parent suite setup failed:\n")
        lines = self.explanation.essentials or [f"In '{first.name}':", *message.splitlines()]
        return [*_cut(lines), *self.explanation.notes]


class Summary:
    """What a run, or several merged ones, came to."""

    def __init__(self, suite: TestSuite, explanations: Iterable[Explanation]) -> None:
        self.suite, self.outcomes = suite, results.outcomes(suite)
        by_cause: defaultdict[str, list[Outcome]] = defaultdict(list)
        for outcome in self.outcomes:
            if outcome.status == "FAIL" and outcome.cause:
                by_cause[outcome.cause].append(outcome)
        best = {
            each.cause: each for each in sorted(explanations, key=lambda e: e.rank, reverse=True)
        }
        order = [
            *filter(by_cause.__contains__, sentences()),
            *sorted(by_cause.keys() - sentences()),
        ]
        self.causes = [
            Cause(name, by_cause[name], best.get(name, Explanation(name, [], [], [])))
            for name in order
        ]

    @property
    def has_passed(self) -> bool:
        """Whether something was judged, and all that was selected went well."""
        return self.verdict.startswith("PASSED")

    @property
    def verdict(self) -> str:
        """The last word."""
        if self.causes:
            failed = counted(sum(len(cause.cases) for cause in self.causes), "case")
            return f"FAILED: {failed}, for {counted(len(self.causes), 'cause')}."
        if left := sum(NOT_RUN in outcome.tags for outcome in self.outcomes):
            return f"STOPPED: {counted(left, 'case')} did not run."
        if not any(outcome.was_judged for outcome in self.outcomes):
            return "NOTHING JUDGED: every case was skipped, or this was a dry run."
        is_bundled = any(
            "(the bundled watcher" in s for s in results.facts(self.suite, results.SUBJECT)
        )
        return "PASSED" + ", by the bundled watcher. FA2JSON names your own." * is_bundled

    def facts(self) -> Iterator[tuple[str, str]]:
        """Yield the result of each part, and all that was excused or skipped."""
        for tag, title in _PARTS.items():
            if part := [outcome for outcome in self.outcomes if tag in outcome.tags]:
                yield title, _tally(part)
        if rest := [outcome for outcome in self.outcomes if not outcome.tags & _PARTS.keys()]:
            yield "Other cases" if len(rest) < len(self.outcomes) else "Cases", _tally(rest)
        if lacks := [
            each for each in results.facts(self.suite, results.LACKS) if each != "nothing"
        ]:
            yield "Not promised", "; ".join(lacks)
        for cause in results.facts(self.suite, results.EXCUSED_TEARDOWN):
            yield "Also known", f"{cause}, whenever the watcher is stopped"
        reasons = Counter(
            printable(outcome.message.partition("\n")[0])
            for outcome in self.outcomes
            if outcome.status == "SKIP" and not (outcome.is_known or NOT_RUN in outcome.tags)
        )
        for reason, count in reasons.most_common(_MOST_REASONS):
            yield f"Skipped {count}", reason
        if others := sum(count for _, count in reasons.most_common()[_MOST_REASONS:]):
            yield f"Skipped {others}", "For other reasons, which the log has."

    def lines(self) -> list[str]:
        """Return it as text for the console."""
        lines = [*(f"{title + ':':14}{text}" for title, text in self.facts()), self.verdict]
        for number, cause in enumerate(self.causes, 1):
            lines.append(f"{number}. {cause.headline}")
            if number <= _MOST_EXAMPLES:
                lines += (f"     {line}" for line in cause.example)
            if number == 1 and (remedy := remedy_for(cause.name)):
                lines += [*_wrap(f"Why: {remedy.why}"), *_wrap(f"To mend it: {remedy.mend}")]
        return lines


def _tally(outcomes: list[Outcome]) -> str:
    def kind(outcome: Outcome) -> str:
        if outcome.is_known:
            return "failed as known"
        if (NOT_RUN in outcome.tags and not outcome.cause) or (
            outcome.status == "PASS" and not outcome.was_judged
        ):
            return "not run"
        return {"PASS": "passed", "FAIL": "failed"}.get(outcome.status, "skipped")

    counts = Counter(map(kind, outcomes))
    others = ("failed", "failed as known", "skipped", "not run")
    tallies = [f"{counts[word]} {word}" for word in others if counts[word]]
    return ", ".join([f"{counts['passed']} of {len(outcomes)} passed", *tallies])


def _cut(lines: list[str]) -> list[str]:
    """Keep the end, which has the failure."""
    more = len(lines) - _LONGEST_EXAMPLE
    return [*lines[:3], f"... {more + 1} more lines", *lines[more + 4 :]] if more > 0 else lines
