"""A verdict as a failure message: what was done, what was expected, and what was received."""

from functools import singledispatch

from ..contract import problems
from ..contract.events import admits_loss
from ..contract.masks import LOSS, mask_names
from ..contract.problems import Curve, Gap, Problem
from ..session.verdict import Progress, Verdict
from ..text import decoded, ending, last_lines, latest, printable, quoted
from ..watcher import output
from .listing import received, show_event, show_paths, side_by_side

_MOST_STEPS = 7
_MOST_FINDINGS = 10
_STDERR_LINES = 6


def message(verdict: Verdict) -> str:
    """Return the whole message."""
    steps = latest(verdict.steps, _MOST_STEPS, "operations")
    problem = verdict.problem
    parts = [_headline(verdict.progress)] if verdict.progress else []
    parts += ["After: " + "\n       ".join(steps)] if steps else []
    parts.append(explain(problem))
    if isinstance(problem, problems.Mismatch) and problem.missing and verdict.may_overflow:
        parts += [] if admits_loss(problem.events) else ["No line with mask 0x4000 admits a loss."]
    if (stderr := verdict.stderr.strip()) and not isinstance(problem, problems.Report):
        parts.append(f"Its stderr ends with:\n{last_lines(stderr, _STDERR_LINES)}")
    return "\n".join(parts)


def _headline(progress: Progress) -> str:
    workload = f"The {progress.workload} workload with SEED:{progress.seed}"
    return f"{workload} failed at operation {progress.operation:,}."


def describe_curve(curve: Curve) -> str:
    """Return how a resource's use changed."""
    first, last, unit = curve.readings[0], curve.readings[-1], curve.resource.value
    return f"from {first:,} to {last:,} {unit} over {curve.cycles:,} cycles"


@singledispatch
def explain(problem: Problem) -> str:
    """Return what was wrong."""
    raise TypeError(f"There is no text for {problem!r}")


@explain.register
def _(problem: problems.Mismatch) -> str:
    text, lost = side_by_side(problem), len(problem.missing)
    return (
        f"{text}\n{lost} of {len(problem.expected)} events were not reported." if lost > 1 else text
    )


@explain.register
def _(problem: problems.Unwanted) -> str:
    mask, paths, *_ = problem.unwanted
    listing = received(problem.events, dict.fromkeys(problem.found, "not expected"))
    where = show_paths(paths) if paths else "with any path"
    return f"Expected: no {mask_names(mask)}  {where}\n{listing}"


@explain.register
def _(problem: problems.NotDistinct) -> str:
    wanted = f"{problem.count} events of {mask_names(problem.mask)} that can be told apart"
    return f"Expected: {wanted}\n{received(problem.events)}"


@explain.register
def _(problem: problems.Unexplained) -> str:
    lines = [
        f"{show_event(event) if gap is Gap.IMPOSSIBLE else quoted(event.paths[0])} {gap.value}"
        for gap, event in problem.findings[:_MOST_FINDINGS]
    ]
    if more := len(problem.findings) - len(lines):
        lines.append(f"... {more} more")
    listing = "".join(f"\n    {line}" for line in lines)
    return f"The events do not explain the tree:{listing}\n{received(problem.events)}"


@explain.register
def _(problem: problems.FalseLoss) -> str:
    notes = {at: "not expected" for at, event in enumerate(problem.events) if event.mask & LOSS}
    return (
        "A line with mask 0x4000 says that events were dropped, but none can have been.\n"
        + received(problem.events, notes)
    )


@explain.register
def _(problem: problems.HeldBack) -> str:
    return (
        f"Expected: {show_event(problem.expected)}, with no further traffic\n"
        f"Received: nothing for {problem.seconds:.2g} s. It came only after the next event, so it "
        "was held in a buffer."
    )


@explain.register
def _(problem: problems.BadLine) -> str:
    shown = printable(decoded(problem.line)) if problem.line.strip() else "(an empty line)"
    flaw = problem.flaw.value.format(problem.detail)
    return f"The watcher printed a line that {flaw}:\n    {shown}"


@explain.register
def _(problem: problems.Flood) -> str:
    if problem.one_line:
        return f"The watcher printed a line longer than {output.LONGEST_LINE >> 20} MiB."
    return (
        f"The watcher floods: it printed more than {output.MOST_LINES:,} lines or "
        f"{output.MOST_BYTES >> 20} MiB in one batch."
    )


@explain.register
def _(problem: problems.Exited) -> str:
    how = "closed its standard output" if problem.status is None else ending(problem.status)
    return f"The watcher {how}."


@explain.register
def _(problem: problems.Unanswered) -> str:
    lines = [
        f"The watcher did not report CREATE {problem.marker!r} within {problem.seconds:.3g} s."
    ]
    if problem.cut_short:
        lines.append("The wait was cut short, as steps like these have outlasted a whole TIMEOUT.")
    if problem.came_when_pushed:
        lines.append(
            "The line came once more events followed it: the watcher buffers its output, "
            "and must flush it whenever it has nothing more to read."
        )
    elif problem.partial_line:
        lines.append(f"Its last line has no newline: {printable(decoded(problem.partial_line))}")
    elif not problem.events and not problem.cut_short:
        lines.append("It printed nothing. If it is only slow, raise --variable TIMEOUT.")
    if problem.command_exited:
        lines.append("The command has exited with status 0, but its output is still open.")
    return "\n".join([*lines, received(problem.events)])


@explain.register
def _(problem: problems.StillRunning) -> str:
    cause = problem.signal.name if problem.signal else "its output was closed and events followed"
    return f"The watcher was still running {problem.seconds:.3g} s after {cause}, and was killed."


@explain.register
def _(problem: problems.Crashed) -> str:
    return f"The watcher crashed on {problem.signal.name}: it {ending(problem.status)}."


@explain.register
def _(problem: problems.NotRefused) -> str:
    if problem.status is None:
        outcome = f"was still running after {problem.seconds:g} s"
    else:
        outcome = ending(problem.status) + " and printed nothing" * bool(problem.status)
    wanted = "events, or " * problem.could_watch + "a message and a non-zero exit status"
    return f"Expected: {wanted}\nReceived: it {outcome}"


@explain.register
def _(problem: problems.Deaf) -> str:
    outcome = f"it ran on for {problem.seconds:.3g} s, and reported nothing there"
    if problem.status is not None:
        outcome = f"it {ending(problem.status)}, with no message"
    wanted = "events from the new directory, a line with mask 0x4000, or an exit with a message"
    return f"Expected: {wanted}\nReceived: {outcome}"


@explain.register
def _(problem: problems.HoldsDeleted) -> str:
    paths = ", ".join(map(quoted, problem.paths[:_MOST_FINDINGS]))
    return f"The watcher holds deleted files open, so their space is not freed: {paths}"


@explain.register
def _(problem: problems.Starved) -> str:
    return (
        f"Expected: {show_event(problem.expected)}, while other events go on\n"
        f"Received: nothing for {problem.seconds:.2g} s. It came only once they had stopped."
    )


@explain.register
def _(problem: problems.Busy) -> str:
    return (
        f"The watcher uses {problem.share:.0%} of a CPU while nothing happens; "
        f"the limit is {problem.limit:.0%}."
    )


@explain.register
def _(problem: problems.Chatter) -> str:
    return f"The watcher keeps printing while nothing happens.\n{received(problem.events)}"


@explain.register
def _(problem: problems.Leak) -> str:
    end = "which is its limit" if problem.at_limit else "and is still growing"
    return f"The watcher leaks: it went {describe_curve(problem.curve)}, {end}."


@explain.register
def _(problem: problems.Report) -> str:
    return "\n    ".join(map(printable, (problem.headline, *problem.frames)))


@explain.register
def _(problem: problems.Meddled) -> str:
    paths = ", ".join(map(quoted, problem.paths[:_MOST_FINDINGS]))
    return f"The watcher has itself made, changed or removed: {paths}"
