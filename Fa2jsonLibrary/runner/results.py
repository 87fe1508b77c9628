"""What is noted on a run's results, and read back from them, in this run or from output.xml."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from robot.result import Message, TestCase, TestSuite

from ..diagnosis.causes import ABOUT_THE_PROCESS, Fault, cause_name
from ..reporting.explanation import Explanation
from ..reporting.robot_file import REPRODUCES

# Tags of a case.
KNOWN, UNSTEADY, NOT_RUN, CAUSE = "known-failure", "unsteady", "not-run", "cause:"
# Metadata of a suite.
SUBJECT, FILESYSTEM, LACKS, KNOWN_FAILURES = "Subject", "Filesystem", "Lacks", "Known Failures"
TEARDOWN, EXCUSED_TEARDOWN = "Cause", "Known Cause"
_EXPLANATION = re.compile(r'<details data-explanation="([^"]*)">')


class Outcome(NamedTuple):
    """How one case ended."""

    name: str
    id: str
    status: str
    tags: frozenset[str]
    filesystem: str  # Empty if no session was opened, as in a dry run.
    cause: str
    message: str

    @property
    def is_known(self) -> bool:
        """Whether it failed as the file of known failures says."""
        return KNOWN in self.tags and self.status == "SKIP"

    @property
    def was_judged(self) -> bool:
        """Whether its result says something of the watcher."""
        has_result = bool(self.filesystem and (self.status == "PASS" or self.cause))
        return has_result and NOT_RUN not in self.tags

    @property
    def is_about_events(self) -> bool:
        """Whether it failed for what the watcher printed, or did not."""
        return self.was_judged and self.cause not in ("", *map(cause_name, ABOUT_THE_PROCESS))

    @property
    def failed_in_teardown(self) -> bool:
        """Whether it passed, and its suite's teardown then failed."""
        return bool(self.cause) and CAUSE + self.cause not in self.tags


def outcomes(suite: TestSuite) -> list[Outcome]:
    """Return the outcome of each case. Of one that was run again, the last counts."""
    return list(dict(_outcomes(suite, "", "")).values())


def _outcomes(suite: TestSuite, filesystem: str, teardown: str) -> Iterator[tuple[object, Outcome]]:
    filesystem = suite.metadata.get(FILESYSTEM, filesystem).strip("`")
    teardown = suite.metadata.get(TEARDOWN, teardown)
    for case in suite.tests:
        tags = frozenset(tag.lower() for tag in case.tags)
        causes = [tag.removeprefix(CAUSE) for tag in tags if tag.startswith(CAUSE)]
        if case.failed and NOT_RUN not in tags:
            causes.append(teardown or cause_name(Fault.OTHER))
        cause = "".join(causes[:1])
        outcome = Outcome(case.name, case.id, case.status, tags, filesystem, cause, case.message)
        yield (suite.source, case.name, case.lineno, filesystem), outcome
    for child in suite.suites:
        yield from _outcomes(child, filesystem, teardown)


def facts(suite: TestSuite, name: str) -> list[str]:
    """Return the values of some metadata, in this run or in any that it merges."""
    found = [suite.metadata[name].strip("`")] if name in suite.metadata else []
    return list(dict.fromkeys([*found, *(each for s in suite.suites for each in facts(s, name))]))


def reproduced_by(tags: Iterable[str]) -> str:
    """Return the cause that a case with these tags is the reproducer of, if it is one."""
    return "".join(tag.removeprefix(REPRODUCES) for tag in tags if tag.startswith(REPRODUCES))


def as_a_message(explanation: Explanation) -> str:
    """Return HTML for the log, from which `explanations` reads it back."""
    data = html.escape(json.dumps(explanation))
    text = html.escape("\n".join([*explanation.notes, *explanation.essentials]))
    return (
        f'<details data-explanation="{data}"><summary>{explanation.cause}</summary>{text}</details>'
    )


def explanations(suite: TestSuite) -> Iterator[Explanation]:
    """Yield those that the teardowns in an output.xml have logged."""
    owners: list[TestCase | TestSuite] = [*suite.tests, suite]
    for owner in owners:
        for message in _messages(owner.teardown.body if owner.has_teardown else ()):
            if message.html and (found := _EXPLANATION.match(message.message or "")):
                yield Explanation(*json.loads(html.unescape(found[1])))
    for child in suite.suites:
        yield from explanations(child)


def _messages(body: Iterable[object]) -> Iterator[Message]:
    for item in body:
        yield from [item] if isinstance(item, Message) else _messages(getattr(item, "body", ()))
