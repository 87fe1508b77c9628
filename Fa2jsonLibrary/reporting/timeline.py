"""A reproducer as a picture: time runs down, with the expected and the received side by side."""

from collections.abc import Iterator, Sequence
from html import escape

from ..contract.events import AnyEvent, Expected, target_of
from ..contract.masks import CONTRACT_BITS, LOSS, ONDIR, mask_names
from ..contract.problems import Curve, Leak, Mismatch, Problem
from ..diagnosis.nearest import near_misses
from ..diagnosis.outline import last_batch
from ..model.tree import Model
from ..session.verdict import Verdict
from ..text import common_length, printable
from ..volume import operations
from ..volume.operations import BATCH_CLOSERS, BATCH_OPENERS, BEGIN_BATCH, END_BATCH
from ..volume.steps import Step
from .listing import show_paths
from .message import explain

_MOST_STEPS, _MOST_FURTHER_ROWS, _LONGEST_PATH = 16, 6, 60
_HOLDS = {*BATCH_OPENERS, operations.START_HELD} - {BEGIN_BATCH}
_CALLS = (operations.ADVANCE, operations.LOOK)
_UNSEEN = (*operations.CHECKS, operations.REMEMBER_TREE, BEGIN_BATCH, END_BATCH)
_WIDTH, _HEIGHT = 240, 60


def timeline(reproducer: Sequence[Step], verdict: Verdict, right: str) -> str:
    """Return a table. ``right`` says what a right watcher does, where no event can show that."""
    problem, model, at = verdict.problem, Model(), last_batch(reproducer)
    earlier, last = reproducer[:at], reproducer[at:]
    if any(step.operation in _CALLS for step in verdict.steps):  # These name the system calls.
        last = [*verdict.steps, *(step for step in last if step.operation is operations.RELEASE)]
    lines = _Lines(problem if isinstance(problem, Mismatch) else Mismatch([], []))
    rows, is_held = [], False
    is_judged = operations.START_HELD() not in last  # A change that races the start is not.
    for number, step in enumerate((*earlier, *last)):
        events = [event for event in model.apply(step) or () if not event.optional]
        is_held |= step.operation in _HOLDS
        kinds = ["held"] * is_held + ["calls"] * (step.operation in _CALLS)
        if step.operation not in _UNSEEN:
            cells = lines.beside(events) if number >= at and events and is_judged else [("", "")]
            kinds += ["arranging"] * (number < at)
            for text, pair in zip([str(step), *[""] * len(cells)], cells, strict=False):
                rows.append(_row(escape(printable(text)), *pair, kinds))
        is_held &= step.operation not in BATCH_CLOSERS
    if (more := len(rows) - _MOST_STEPS) > 0:
        rows[1 : more + 2] = [_row(f"... {more + 1:,} more steps", "", "", ["arranging"])]
    if isinstance(problem, Mismatch):
        rows += (_row("", *pair, []) for pair in lines.left_over())
    else:
        rows.append(_outcome(problem, right))
    head = "<tr><th>Step</th><th>Expected</th><th>Received</th></tr>"
    return f'<table class="timeline">{head}{"".join(rows)}</table>'


class _Lines:
    """Hands out the expected and the received events of a mismatch, each of them once."""

    def __init__(self, mismatch: Mismatch) -> None:
        self._mismatch, self._near = mismatch, near_misses(mismatch, _MOST_FURTHER_ROWS)
        self._expected = dict(enumerate(mismatch.expected))
        self._events = dict(enumerate(mismatch.events))
        self._surplus = {*mismatch.invented, *mismatch.repeated}

    def beside(self, of_a_step: list[Expected]) -> list[tuple[str, str]]:
        """Return a pair of cells for each event of a step."""
        pairs = []
        for event in of_a_step:
            same = (at for at, each in self._expected.items() if each.paths == event.paths)
            at = next(same, None)
            pairs.append((_shown(event), "") if at is None else self._pair(at))
        return pairs

    def left_over(self) -> Iterator[tuple[str, str]]:
        """Yield the wrong events that no step has taken, and any loss line."""
        wrong = [*self._mismatch.missing, self._mismatch.misplaced]
        for at in [at for at in wrong if at in self._expected][:_MOST_FURTHER_ROWS]:
            yield self._pair(at or 0)
        shown = LOSS | CONTRACT_BITS * (self._mismatch.misplaced is not None)
        further = [n for n, e in self._events.items() if n in self._surplus or e.mask & shown]
        for number in further[:_MOST_FURTHER_ROWS]:
            yield "", self._line(number, None)

    def _pair(self, at: int) -> tuple[str, str]:
        wanted, mismatch = self._expected.pop(at), self._mismatch
        numbers = [n for n in self._near[at].lines if n in self._events] if at in self._near else []
        bits = wanted.mask & CONTRACT_BITS * (not numbers)
        for number, event in self._events.items():
            if event.mask & bits and target_of(event) == target_of(wanted):
                numbers.append(number)
                bits &= ~event.mask
        got = [self._line(number, wanted) for number in numbers]
        if at == mismatch.misplaced:
            got.append("<mark>not at this point</mark>")
        elif at in mismatch.missing and not got:
            got.append("<mark>nothing</mark>")
        near = self._near[at].event if at in self._near else None
        return _shown(wanted, near), "<br>".join(got or ["merged into an earlier line"])

    def _line(self, number: int, wanted: Expected | None) -> str:
        event = self._events.pop(number)
        if not wanted:
            return f"<small>line {number + 1}</small> <mark>{_shown(event)}</mark>"
        # Only bits that no fact accounts for are wrong in themselves.
        right = event.mask & CONTRACT_BITS * (number not in self._mismatch.invented)
        like = wanted._replace(mask=wanted.mask | right | event.mask & ~(CONTRACT_BITS | ONDIR))
        return f"<small>line {number + 1}</small> {_shown(event, like)}"


def _shown(event: AnyEvent, other: AnyEvent | None = None) -> str:
    """Return an event, with what the other one does not have marked."""
    other = other or event
    theirs = mask_names(other.mask).split("|")
    bits = (n if n in theirs else f"<mark>{n}</mark>" for n in mask_names(event.mask).split("|"))
    text, same = (show_paths(each.paths, _LONGEST_PATH) for each in (event, other))
    start = common_length(text, same)
    end = len(text) - common_length(text[start:][::-1], same[start:][::-1])
    middle = f"<mark>{escape(text[start:end])}</mark>" * (end > start)
    return f"{'|<wbr>'.join(bits)} {escape(text[:start])}{middle}{escape(text[end:])}"


def _row(step: str, expected: str, received: str, kinds: list[str]) -> str:
    cells = "".join(f"<td>{cell}</td>" for cell in (step, expected, received))
    return f'<tr class="{" ".join(kinds)}">{cells}</tr>'


def _outcome(problem: Problem, right: str) -> str:
    """Return a row for what is wrong, where that is not one of the events."""
    first, *rest = map(escape, explain(problem).splitlines())
    lines = [*[f"Expected: {escape(right)}"] * bool(right), f"<mark>{first}</mark>", *rest]
    curve = _curve(problem.curve) if isinstance(problem, Leak) else ""
    return f'<tr><td colspan="3">{"<br>".join(lines)}{curve}</td></tr>'


def _curve(curve: Curve) -> str:
    low, high, last = min(curve.readings), max(curve.readings), len(curve.readings) - 1
    points = " ".join(
        f"{at * _WIDTH / max(last, 1):.0f},{(high - each) * _HEIGHT / max(high - low, 1):.0f}"
        for at, each in enumerate(curve.readings)
    )
    box = f"-2 -2 {_WIDTH + 4} {_HEIGHT + 4}"
    return f'<svg viewBox="{box}"><polyline points="{points}"/></svg>'
