"""Wait for one event in an open batch, where no marker can push its line out."""

from collections.abc import Sequence

from ..checks.batch import Batch
from ..checks.presence import reported_bits
from ..contract.events import Event, Expected
from ..contract.masks import CLOSE_WRITE, MODIFY, ONDIR
from ..contract.problems import BreachError, HeldBack, Problem
from ..errors import SetupError
from ..session.session import Session
from ..session.state import State
from ..volume.steps import Step


def wait_for(session: Session, step: Step) -> None:
    """Wait for an event that no earlier wait has claimed."""
    if session.state is not State.BATCH_OPEN:
        raise SetupError("`Wait For Event` works between `Begin Batch` and `End Batch`.")
    watcher, batch, [expected] = session.watcher, session.batch, step.expected
    deadline = watcher.deadline()
    session.history.add(step)

    def absence(events: list[Event]) -> Problem | None:
        left = [event for event in _unclaimed(batch, events) if event.mask & ~ONDIR]
        return session.checker.present(batch.with_events(left), expected)

    with session.judging:
        if not watcher.wait_within(deadline, lambda: not absence(watcher.output.events)):
            held_back = HeldBack(expected, deadline.waited)
            raise BreachError(absence(session.rig.barrier.cross()) or held_back)
    session.note_unasked(lambda checker, each: checker.present(each, expected))
    stand_ins = MODIFY * bool(expected.mask & CLOSE_WRITE)
    _claim(batch, expected, watcher.output.events, stand_ins if session.checker.keeps_order else ~0)


def _unclaimed(batch: Batch, events: Sequence[Event]) -> list[Event]:
    return [e._replace(mask=e.mask & ~batch.claimed.get(at, 0)) for at, e in enumerate(events)]


def _claim(batch: Batch, expected: Expected, events: Sequence[Event], stand_ins: int) -> None:
    """Use up the first lines that have the event, and all that may stand in for it."""
    paths = set(expected.paths)
    for at, event in enumerate(_unclaimed(batch, events)):
        if bits := reported_bits(expected, event):
            expected = expected._replace(mask=expected.mask & ~bits, paths=event.paths)
        bits |= stand_ins if paths.intersection(event.paths) else 0
        batch.claimed[at] = batch.claimed.get(at, 0) | bits
    batch.changes.settle(paths if stand_ins else ())
