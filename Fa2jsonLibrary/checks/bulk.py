"""Check the events of operations too large to spell out."""

from collections.abc import Callable, Sequence

from ..contract.events import Event, Expected
from ..contract.problems import Mismatch
from .merging import unmerged


def check_writers(
    writers: Sequence[Sequence[Expected]],
    events: Sequence[Event],
    compare: Callable[[Sequence[Expected], Sequence[Event]], Mismatch | None],
    *,
    loss_excused: bool,
) -> Mismatch | None:
    """Find each writer's events once each, in that writer's order, and no others."""
    if loss_excused:
        reported = {event.paths for event in events}
        writers = [[event for event in writer if event.paths in reported] for writer in writers]
    mismatch = compare(unmerged([event for writer in writers for event in writer]), events)
    if not mismatch or mismatch.misplaced is None or len(writers) == 1:
        return mismatch
    for writer in writers:
        own_paths = {event.paths for event in writer}
        if mismatch := compare(unmerged(writer), [e for e in events if e.paths in own_paths]):
            return mismatch
    return None
