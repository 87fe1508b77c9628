"""What the kernel may do to events that wait in its queue.

An event merges into an unread one of the same process with the same directory, name and ONDIR.
It then shows at that event's position and under that event's path, or not at all if it adds no
bit. A directory's own events have the directory itself and the name ".".
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..contract.events import Event, Expected, Paths, Target, is_below, may_start_exchange, moved
from ..contract.masks import ATTRIB, CLOSE_NOWRITE, DELETE, ONDIR, OPEN, RENAME, FurtherBit, bits_of

# By merge key, spelt with the paths of the moment: the events that are queued, each as its
# process and its target.
_Queued = frozenset[tuple[str, Target]]
_Queue = dict[Target, _Queued]

MOVED_FROM, MOVED_TO, _MOVE_SELF = (
    bit.value for bit in (FurtherBit.MOVED_FROM, FurtherBit.MOVED_TO, FurtherBit.MOVE_SELF)
)


class Fact(NamedTuple):
    """One bit of an expected event, and the targets of the events that it may merge into."""

    position: int
    bit: int
    target: Target
    earlier: frozenset[Target]
    optional: bool
    hidden: bool = False  # The watcher may have had the event, and shown only what merged into it.
    aliases: frozenset[Target] = frozenset()  # What else a line of its own may be about.

    @property
    def targets(self) -> tuple[Target, ...]:
        """All that a line with its bit may be about."""
        return self.target, *self.earlier

    def with_targets(self, change: Callable[[Target], Target]) -> "Fact":
        """Return it with each of those changed."""
        earlier, aliases = (frozenset(map(change, each)) for each in (self.earlier, self.aliases))
        return self._replace(target=change(self.target), earlier=earlier, aliases=aliases)


Comparison = tuple[list[Fact], list[Event]]


def unmerged(expected: Sequence[Expected]) -> list[Expected]:
    """Give each event a process of its own, so that none may vanish into another."""
    return [event._replace(process=str(at)) for at, event in enumerate(expected)]


def facts_of(expected: Sequence[Expected]) -> list[Fact]:
    """Split expected events into facts, in order.

    A bit may join another process's event of its path, as the contract lets a watcher do, but it
    may not vanish into one that has it already.
    """
    facts = []
    seen: set[tuple[int, Target]] = set()
    nothing: _Queued = frozenset()
    queued: _Queue = {}
    for position, event in enumerate(expected):
        ondir, process = event.mask & ONDIR, event.process
        for bit, paths, optional in _bits(event):
            target = key = Target(ondir, paths)
            if ondir and bit in (ATTRIB, OPEN, CLOSE_NOWRITE, _MOVE_SELF):
                key = Target(ondir, (f"{paths[0]}/.",))
            waiting, joinable = queued.get(key, nothing), None if (bit, target) in seen else target
            earlier = frozenset(each for by, each in waiting if by == process or each == joinable)
            queued[key] = waiting | {(process, target)}
            seen.add((bit, target))
            facts.append(Fact(position, bit, target, earlier, optional))
            if ondir and bit == DELETE:
                _take_below(queued, paths[0])
            elif ondir and bit == RENAME:
                halves = (may_start_exchange(expected, at) for at in (position - 1, position))
                _follow_rename(queued, paths, exchange=any(halves))
    return facts


def _bits(event: Expected) -> Iterator[tuple[int, Paths, bool]]:
    mask, paths, optional, _ = event
    yield from ((bit, paths, optional) for bit in bits_of(mask))
    # A watcher that asks for the rest has more events for later ones to merge into.
    yield from ((bit, paths, True) for bit in (OPEN, CLOSE_NOWRITE) if mask & bit)
    if mask & RENAME:
        yield MOVED_FROM, paths[:1], True
        yield MOVED_TO, paths[1:], True
        if mask & ONDIR:
            yield _MOVE_SELF, paths[1:], True


def _follow_rename(queued: _Queue, paths: Paths, *, exchange: bool) -> None:
    old, new = paths
    taken = _take_below(queued, old)
    if exchange:  # It looks just like a round trip, so both readings are kept.
        queued.update(taken)
    else:
        # The ATTRIB of a replaced directory is still to come, and may merge into its own events.
        own, replaced = Target(ONDIR, (f"{new}/.",)), _take_below(queued, new)
        queued |= {own: replaced[own]} if own in replaced else {}
    for (ondir, keys), targets in taken.items():
        renamed = Target(ondir, tuple(moved(key, old, new) for key in keys))
        queued[renamed] = queued.get(renamed, targets) | targets


def _take_below(queued: _Queue, directory: str) -> _Queue:
    below = [key for key in queued if any(is_below(path, directory) for path in key.paths)]
    return {key: queued.pop(key) for key in below}
