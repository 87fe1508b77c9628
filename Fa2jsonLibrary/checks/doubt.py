"""Where two histories leave the same queue, so that a watcher may admit that it cannot tell.

The kernel drops a rename that repeats an unread one. So once an entry is back at a place that it
has left in the same batch, it may have left again without a trace. Until it moves on to a new
place, the path of whatever happens in it is in doubt.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..contract.events import AnyEvent, Paths, may_start_exchange
from ..contract.masks import ATTRIB, DELETE, ONDIR, RENAME
from ..volume.steps import Effect, Step


@dataclass(eq=False)
class _Entry:
    children: dict[str, "_Entry"] = field(default_factory=dict)
    places_left: set[tuple["_Entry", str]] = field(default_factory=set)
    has_returned: bool = False


def has_round_trip(events: Sequence[AnyEvent], steps: Sequence[Step]) -> bool:
    """Return whether the kernel may have dropped a rename among these events."""
    return any(returned for _, returned in _follow(events, steps))


def positions_in_doubt(events: Sequence[AnyEvent], steps: Sequence[Step]) -> set[int]:
    """Return the positions of the events whose paths the queue does not settle."""
    return {at for at, (in_doubt, _) in enumerate(_follow(events, steps)) if in_doubt}


def _follow(events: Sequence[AnyEvent], steps: Sequence[Step]) -> Iterator[tuple[bool, bool]]:
    """Yield for each event whether its path is in doubt, and whether it ends a round trip."""
    # Only the steps tell an exchange from a round trip.
    moves: defaultdict[Paths, deque[Effect]] = defaultdict(deque)
    for step in steps:
        if step.operation.effect in (Effect.RENAMES, Effect.EXCHANGES):
            moves[step.paths].append(step.operation.effect)
    root, displaced = _Entry(), None
    for at, (mask, paths, _) in enumerate(events):
        if not paths or not all(paths):
            yield False, False
            continue
        trails = [_trail(root, path) for path in paths]
        # A directory's own event comes with its handle. Any other comes with its parent's.
        own = mask & ONDIR and mask & ATTRIB
        in_doubt = any(
            each.has_returned for trail in trails for each in trail[: None if own else -1]
        )
        returned = False
        if mask & RENAME and all(len(trail) > 1 for trail in trails):
            if displaced:
                returned, displaced = _move(displaced, trails, paths, vacate=False), None
            else:
                effect = moves[paths].popleft() if moves[paths] else None
                if effect is Effect.EXCHANGES and may_start_exchange(events, at):
                    displaced = trails[1][-1]
                returned = _move(trails[0][-1], trails, paths, vacate=True)
        elif mask & DELETE and len(trails[0]) > 1:
            del trails[0][-2].children[_name(paths[0])]
        yield in_doubt, returned


def _trail(root: _Entry, path: str) -> list[_Entry]:
    """Return the entries from the root to the path."""
    trail = [root]
    for name in filter(None, path.split("/")):
        trail.append(trail[-1].children.setdefault(name, _Entry()))
    return trail


def _move(entry: _Entry, trails: list[list[_Entry]], paths: Paths, *, vacate: bool) -> bool:
    old, new = ((trail[-2], _name(path)) for trail, path in zip(trails, paths, strict=True))
    if vacate:
        del old[0].children[old[1]]
    new[0].children[new[1]] = entry
    entry.places_left.add(old)
    entry.has_returned = new in entry.places_left
    return entry.has_returned


def _name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]
