"""All that is said of one cause, as text that can travel in output.xml."""

from typing import NamedTuple

from ..contract.problems import Mismatch
from ..diagnosis.causes import Fault, sentences
from ..diagnosis.search import Finding
from ..session.settings import Settings
from ..text import counted, printable
from ..volume import operations
from . import shell
from .listing import show_event
from .message import explain
from .robot_file import robot_file
from .timeline import timeline

_LONGEST_EVENT, _LONGEST_COMMAND = 60, 200
_MOST_EXPECTED = 20
_EXPECTED = {
    operations.EVERY_FILE: "the events of every file that the last steps touch, once and in order",
    operations.EXPLAIN_TREE: "an event for each change that the last steps make, and no others",
    operations.EVERY_START: "it starts, and reports a CREATE of 'probe' in every directory",
    operations.IDLE: "no output, and next to no use of the CPU",
    operations.LEAVE_ALONE: "it changes nothing",
    operations.RELEASED: "it holds no deleted file",
    operations.TRAFFIC: "the line for '/awaited' comes while the other events go on",
    operations.REFUSE: "a message, and an exit status above zero",
    operations.REFUSE_OR_WATCH: "events, or else a message and an exit status above zero",
    operations.SIGNAL: "it ends, and does not crash",
    operations.CLOSE_OUTPUT: "it ends",
    **dict.fromkeys(
        (operations.REPLACE_DIRECTORY, operations.REPLACE_MOUNT),
        "it reports new files, prints a line with mask 0x4000, or ends with a message",
    ),
    **dict.fromkeys(
        (*operations.LEVEL_OFF.values(), operations.VISIT), "what it holds stops growing"
    ),
}


class Explanation(NamedTuple):
    """A cause with its reproducers. Of several for one cause, that of least ``rank`` is shown."""

    cause: str
    rank: list[int]
    notes: list[str]
    essentials: list[str]
    robot: str = ""
    shell: str = ""
    timeline: str = ""  # HTML.


def explanation_of(finding: Finding, settings: Settings, files: int) -> Explanation:
    """Write a finding out."""
    steps, cause, verdict = finding.reproducer, finding.cause, finding.verdict
    if not steps:
        again = f"It did not fail again in {counted(finding.replays, 'replay')} on a new watcher"
        notes = [f"{again}, so there is no reproducer. It may depend on timing."]
        return Explanation(cause, [2], notes * bool(finding.replays), [])
    sentence, commands = sentences()[cause], shell.commands(steps, verdict)
    comment = [f"{cause}: {sentence}", f"Usage: sudo bash {cause}.sh WATCHER [ARGUMENT...]"]
    shown = shell.essentials(commands) or [
        str(step) for step in steps if step.operation not in operations.CHECKS
    ]
    return Explanation(
        cause,
        [finding.failures < finding.replays, not finding.is_minimal, len("".join(shown))],
        _notes(finding),
        [*(printable(line, _LONGEST_COMMAND) for line in shown), *_outcome(finding)],
        robot_file(steps, (cause, sentence), settings, files, verdict.mountpoint),
        shell.script(commands, comment, _expected(finding), settings) if commands else "",
        timeline(steps, verdict, _EXPECTED.get(steps[-1].operation, "")),
    )


def _notes(finding: Finding) -> list[str]:
    tries = f"{finding.failures} of {finding.replays} tries"
    notes = {
        f"It depends on timing: these steps failed in {tries}.": finding.failures < finding.replays,
        "It is a race: with a rest after each step, these pass.": finding.needs_speed,
        "Some of these steps may not be needed.": len(finding.reproducer) > 1
        and not finding.is_minimal,
    }
    if word := finding.allowed_by:
        notes[f"If your watcher does not promise this, LACKS={word.value} allows it."] = True
    return [note for note, applies in notes.items() if applies]


def _outcome(finding: Finding) -> list[str]:
    """Return comments on what was expected and what came."""
    problem, symptom = finding.verdict.problem, finding.symptom
    if not isinstance(problem, Mismatch):
        return [f"# {line.strip()}" for line in explain(problem).splitlines()[:5]]
    wanted, got = (
        show_event(event, _LONGEST_EVENT) if event else "no such line"
        for event in (symptom.expected, symptom.received)
    )
    if symptom.look is Fault.REPEATED:
        wanted, got = f"{got} once", f"{got} twice"
    elif symptom.kind is Fault.OUT_OF_ORDER:
        got = "that line at another point"
    return [f"# expected: {wanted}", f"# received: {got}"]


def _expected(finding: Finding) -> list[str]:
    """Return what a right watcher does at the end of the reproducer."""
    steps = finding.reproducer
    last = next(step for step in reversed(steps) if step.operation is not operations.END_BATCH)
    if last.operation is operations.DISTINCT:
        return ["lines that are valid UTF-8, with a path of its own for each name"]
    events = [show_event(each) + " (optional)" * each.optional for each in last.expected]
    if last.operation is operations.ABSENT:
        return [f"no {events[0]}"]
    otherwise = "no lines" if last.operation is operations.EXACTLY else "it goes on reporting"
    return events[:_MOST_EXPECTED] or [_EXPECTED.get(last.operation, otherwise)]
