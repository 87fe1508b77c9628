"""Wait for one event in an open batch, where no marker can push its line out."""

from collections.abc import Sequence

from ..batch import Batch
from ..checks.presence import reported_bits
from ..contract.events import Event, Expected
from ..contract.masks import CLOSE_WRITE, MODIFY, ONDIR
from ..contract.problems import BreachError, HeldBack, Problem
from ..errors import SetupError
from ..session import Session
from ..state import State
from ..watcher.deadline import Awaited

_EVERY_BIT = ~0


def wait_for(session: Session, expected: Expected) -> None:
    """Wait for an event that no earlier wait has claimed."""
    if session.state is not State.BATCH_OPEN:
        raise SetupError("`Wait For Event` works between `Begin Batch` and `End Batch`.")
    watcher, batch = session.watcher, session.batch
    deadline = watcher.deadline(Awaited.EVENT)

    def absence(events: list[Event]) -> Problem | None:
        left = [event for event in _unclaimed(batch, events) if event.mask & ~ONDIR]
        return batch.with_events(left).check_presence(expected)

    with session.judging():
        if not watcher.wait_within(deadline, lambda: not absence(watcher.output.events)):
            held_back = HeldBack(expected, deadline.waited)
            raise BreachError(absence(session.barrier.cross()) or held_back)
    session.note_excuses(lambda each: each.check_presence(expected))
    _claim(batch, expected, watcher.output.events)


def _unclaimed(batch: Batch, events: Sequence[Event]) -> list[Event]:
    return [e._replace(mask=e.mask & ~batch.claimed.get(at, 0)) for at, e in enumerate(events)]


def _claim(batch: Batch, expected: Expected, events: Sequence[Event]) -> None:
    """Use up the first lines that have the event, and all that may stand in for it."""
    paths, is_write = set(expected.paths), bool(expected.mask & CLOSE_WRITE)
    stand_ins = _EVERY_BIT if batch.leeway.is_unordered else MODIFY * is_write
    for at, event in enumerate(_unclaimed(batch, events)):
        if bits := reported_bits(expected, event):
            expected = expected._replace(mask=expected.mask & ~bits, paths=event.paths)
        bits |= stand_ins if paths.intersection(event.paths) else 0
        batch.claimed[at] = batch.claimed.get(at, 0) | bits
    batch.leeway.changes.settle(paths if stand_ins else ())
