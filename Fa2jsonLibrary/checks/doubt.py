"""Where two histories leave the same queue, so that a watcher may admit that it cannot tell.

The kernel drops a rename that repeats an unread one. So once an entry is back at a place that it
has left in the same batch, it may have left again without a trace. Until it moves on to a new
place, the path of whatever happens in it is in doubt.

And no event says which directory a rename has replaced. If that directory is older than the
watcher and the batch renames several, it may have been at the new path of any of them.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..contract.events import AnyEvent, Event, Paths, may_start_exchange
from ..contract.masks import ATTRIB, CONTRACT_BITS, CREATE, DELETE, ONDIR, RENAME
from ..volume.steps import MOVES, Effect, Step


def may_arise(events: Sequence[Event], steps: Sequence[Step], *, old_tree: bool) -> bool:
    """Return whether a watcher that printed these events can have had cause for doubt."""
    moves = [
        paths
        for operation, ends, *_ in steps
        if operation.effect in MOVES
        for paths in ([ends, ends[::-1]] if operation.effect is Effect.EXCHANGES else [ends])
    ]
    # The steps count too, lest a watcher that garbles renames be blamed for its loss line as well.
    placed = [event for event in events if event.paths]  # A loss line may part an exchange.
    for renames in (placed, [Event(RENAME, paths) for paths in moves]):
        if _Follower(renames, steps).has_round_trip:
            return True
    unplaced = any(
        mask & CONTRACT_BITS and not (paths and all(paths)) for mask, paths, *_ in events
    )
    return old_tree and unplaced and (len(moves) > 1 or _renames_several_directories(events))


def positions_in_doubt(
    events: Sequence[AnyEvent], steps: Sequence[Step], *, old_tree: bool = False
) -> set[int]:
    """Return the positions of the events whose paths the queue does not settle."""
    follower = _Follower(events, steps)
    if old_tree and _renames_several_directories(events):
        return follower.after_a_return | follower.in_a_replaced_directory
    return follower.after_a_return


def _renames_several_directories(events: Sequence[AnyEvent]) -> bool:
    return sum(bool(event.mask & RENAME and event.mask & ONDIR) for event in events) > 1


@dataclass(eq=False)
class _Entry:
    children: dict[str, "_Entry"] = field(default_factory=dict)
    places_left: set[tuple["_Entry", str]] = field(default_factory=set)
    has_returned: bool = False
    is_known: bool = False  # An event has told where it is.
    concerns: list[int] = field(default_factory=list)  # The events whose paths depend on its own.


class _Follower:
    """Follows entries through a batch, from its events alone."""

    def __init__(self, events: Sequence[AnyEvent], steps: Sequence[Step]) -> None:
        self.has_round_trip = False
        self.after_a_return: set[int] = set()
        self.in_a_replaced_directory: set[int] = set()
        self._events, self._root = events, _Entry()
        self._any_file = _Entry()  # Events do not tell one file from another, or from its links.
        # Only the steps tell an exchange from a round trip.
        self._effects: defaultdict[Paths, deque[Effect]] = defaultdict(deque)
        for step in steps:
            if step.operation.effect in MOVES:
                self._effects[step.paths].append(step.operation.effect)
        self._second_half = -1
        for at, (mask, paths, *_) in enumerate(events):
            if paths and all(paths):
                self._follow(at, mask, paths)

    def _follow(self, at: int, mask: int, paths: Paths) -> None:
        trails = [self._trail(path) for path in paths]
        # A directory's own event comes with its handle. Any other comes with its parent's.
        own = mask & ONDIR and mask & ATTRIB
        for entry in (each for trail in trails for each in (trail if own else trail[:-1])):
            entry.concerns.append(at)
            if entry.has_returned:
                self.after_a_return.add(at)
        if "/" in paths or at == self._second_half:
            return
        if mask & RENAME:
            self._rename(at, paths, trails)
        elif mask & DELETE and not mask & CREATE:
            del trails[0][-2].children[_name(paths[0])]
        trails[0][-1].is_known |= bool(mask & (CREATE | RENAME))

    def _rename(self, at: int, paths: Paths, trails: list[list[_Entry]]) -> None:
        old, new = ((trail[-2], _name(path)) for trail, path in zip(trails, paths, strict=True))
        source, target = trails[0][-1], trails[1][-1]
        moves = [(self._events[at].mask, source, old, new)]
        effect = self._effects[paths].popleft() if self._effects[paths] else None
        if effect is Effect.EXCHANGES and may_start_exchange(self._events, at):
            self._second_half = at + 1
            moves.append((self._events[at + 1].mask, target, new, old))
        elif self._replaces_a_directory(at) and not target.is_known:
            self.in_a_replaced_directory |= {*target.concerns, at + 1}
        del old[0].children[old[1]]
        movers = [entry if mask & ONDIR else self._any_file for mask, entry, _, _ in moves]
        for mover, (_, entry, _, to) in zip(movers, moves, strict=True):
            to[0].children[to[1]] = entry
            mover.has_returned = to in mover.places_left
            self.has_round_trip |= mover.has_returned
        for mover, (_, _, left, _) in zip(movers, moves, strict=True):
            mover.places_left.add(left)

    def _replaces_a_directory(self, at: int) -> bool:
        link_count = (ATTRIB | ONDIR, self._events[at].paths[1:])
        return any(event[:2] == link_count for event in self._events[at + 1 : at + 2])

    def _trail(self, path: str) -> list[_Entry]:
        """Return the entries from the root to the path."""
        trail = [self._root]
        for name in filter(None, path.split("/")):
            trail.append(trail[-1].children.setdefault(name, _Entry()))
        return trail


def _name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]
