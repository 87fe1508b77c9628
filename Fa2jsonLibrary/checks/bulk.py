"""Check the events of operations too large to spell out."""

from collections.abc import Sequence

from ..contract.events import Event, Expected
from ..contract.problems import Mismatch
from .exact import check_exact
from .leeway import Leeway
from .merging import unmerged


def check_writers(
    writers: Sequence[Sequence[Expected]],
    events: Sequence[Event],
    leeway: Leeway,
    *,
    loss_excused: bool,
) -> Mismatch | None:
    """Find each writer's events once each, in that writer's order, and no others."""
    if loss_excused:
        writers = [[event._replace(optional=True) for event in writer] for writer in writers]
    if len(writers) == 1 and not loss_excused:
        return check_exact(unmerged(writers[0]), events, leeway)
    everything = [event for writer in writers for event in writer]
    if mismatch := check_exact(unmerged(everything), events, leeway, any_order=True):
        return mismatch
    for writer in writers:
        own_paths = {event.paths for event in writer}
        own = [event for event in events if event.paths in own_paths]
        if mismatch := check_exact(unmerged(_those_reported(writer, own)), own, leeway):
            return mismatch
    return None


def _those_reported(expected: Sequence[Expected], events: Sequence[Event]) -> list[Expected]:
    reported = {event.paths for event in events}
    return [event for event in expected if event.paths in reported]
