"""What a watcher's declaration lets it leave out or say otherwise.

Every check passes through here. A fact that is not promised, or that other lines stand in for,
becomes optional. Any other is left for the check to miss.
"""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..contract.capabilities import Capability, Lacks
from ..contract.events import GLOB, Event, Paths, lineage
from ..contract.masks import (
    ATTRIB,
    CLOSE_WRITE,
    CONTRACT_BITS,
    CREATE,
    DELETE,
    MODIFY,
    ONDIR,
    RENAME,
)
from ..volume.changes import Changes, Outcome
from .merging import MOVED_FROM, MOVED_TO, Fact
from .patterns import fits

_SIGNS_OF_LIFE = CREATE | ATTRIB | CLOSE_WRITE | MODIFY


@dataclass(frozen=True)
class Leeway:
    """A declaration, with the changes that say how much it excuses."""

    lacks: Lacks = frozenset()
    changes: Changes = field(default_factory=Changes)

    @property
    def is_unordered(self) -> bool:
        """Whether lines may come late, in any order, and joined."""
        return Capability.order in self.lacks

    def relax(self, facts: list[Fact], events: Sequence[Event]) -> tuple[list[Fact], list[Event]]:
        """Return the facts and the events as they are to be compared, in the same positions."""
        if not self.lacks:
            return facts, list(events)
        lines = _Lines(events, may_omit_ondir=Capability.ondir in self.lacks)
        halves = self._halves(facts)
        unnamed = self.unnamed(self.due(), events) if self.is_unordered else None

        def is_excused(fact: Fact) -> bool:
            if unnamed is not None and not unnamed.keys() & fact.target[1]:
                return True
            return self._is_excused(fact, lines, halves)

        facts = [f._replace(optional=True, hidden=True) if is_excused(f) else f for f in facts]
        events = halves.taken_from(events)
        if Capability.ondir in self.lacks:
            return _without_ondir(facts, events)
        return facts, events

    def accountable(self, events: Sequence[Event]) -> list[Event]:
        """Return the events, each without the bits that prove nothing against the watcher."""
        if self.is_unordered and not self.changes.is_untouched:
            return [event._replace(mask=0) for event in events]
        if Capability.rename in self.lacks and self.changes.by_a_program:
            events = [event._replace(mask=event.mask & ~(CREATE | DELETE)) for event in events]
        unsure = self.changes.directories() if Capability.ondir in self.lacks else set()
        return [
            event._replace(mask=event.mask | ONDIR) if unsure.intersection(event.paths) else event
            for event in self._halves([]).taken_from(events)
        ]

    def due(self) -> dict[str, Outcome]:
        """Return the paths that must be named, whatever else is lacking."""
        return self.changes.outcomes(attributes=Capability.attrib not in self.lacks)

    def unnamed(self, due: dict[str, Outcome], events: Iterable[Event]) -> dict[str, Outcome]:
        """Return those that no line names as they have ended up."""
        left = dict(due)
        for path, mask in sides_of(events):
            if outcome := left.get(path):
                may_omit = Capability.ondir in self.lacks and not mask & ONDIR
                is_its_type = may_omit or mask & ONDIR == outcome.ondir
                if is_its_type and mask & (_SIGNS_OF_LIFE if outcome.exists else DELETE):
                    del left[path]
        return left

    def _is_excused(self, fact: Fact, lines: "_Lines", halves: "_Halves") -> bool:
        bit, spellings = fact.bit, [paths for _, paths in (fact.target, *fact.earlier)]
        has = functools.partial(lines.have, fact.target[0])
        if bit == CLOSE_WRITE and Capability.close_write in self.lacks:
            no_data = spellings[0][0] not in self.changes.written
            return no_data or any(has(MODIFY, path) for (path,) in spellings)
        if bit == RENAME and Capability.rename in self.lacks:
            return any(has(DELETE, old) and has(CREATE, new) for old, new in spellings)
        if bit in (MOVED_FROM, MOVED_TO):
            return Capability.rename in self.lacks
        if bit == ATTRIB:
            return Capability.attrib in self.lacks
        # Where a rename accounts for such lines, their number and their places say nothing.
        return any(bit & halves.at(paths) and has(bit, paths[0]) for paths in spellings)

    def _halves(self, facts: list[Fact]) -> "_Halves":
        halves = _Halves(set(), set())
        if Capability.rename in self.lacks:
            halves.old.update(old for old, _ in self.changes.moves)
            halves.new.update(new for _, new in self.changes.moves)
            for _, bit, target, earlier, *_ in facts:
                if bit in (MOVED_FROM, MOVED_TO):
                    side = halves.old if bit == MOVED_FROM else halves.new
                    side.update(paths[0] for _, paths in (target, *earlier))
        return halves


class _Halves(NamedTuple):
    """The paths at and below which a rename may show as a DELETE, and as a CREATE."""

    old: set[str]
    new: set[str]

    def at(self, paths: Paths) -> int:
        above = set(lineage(paths[0])) if self.old and len(paths) == 1 else set()
        return DELETE * bool(above & self.old) | CREATE * bool(above & self.new)

    def taken_from(self, events: Sequence[Event]) -> list[Event]:
        return [event._replace(mask=event.mask & ~self.at(event.paths)) for event in events]


def sides_of(events: Iterable[Event]) -> Iterator[tuple[str, int]]:
    """Yield each path that a change is reported for, with a rename as a DELETE and a CREATE."""
    for mask, paths, _ in events:
        if mask & RENAME:
            yield from zip(paths, (DELETE | mask & ONDIR, CREATE | mask & ONDIR), strict=False)
        elif paths and mask & (CONTRACT_BITS | MODIFY):
            yield paths[0], mask


class _Lines:
    """The bits that have been reported for each name."""

    def __init__(self, events: Iterable[Event], *, may_omit_ondir: bool) -> None:
        self._bits: defaultdict[tuple[int, str], int] = defaultdict(int)
        for mask, paths, _ in events:
            if len(paths) == 1:
                self._bits[mask & ONDIR, paths[0]] |= mask
                self._bits[ONDIR, paths[0]] |= mask * may_omit_ondir

    def have(self, ondir: int, bit: int, path: str) -> bool:
        names = [path]
        if path.startswith(GLOB):
            names = [name for _, name in self._bits if fits(name, path)]
        return any(self._bits.get((ondir, name), 0) & bit for name in names)


def _without_ondir(facts: list[Fact], events: list[Event]) -> tuple[list[Fact], list[Event]]:
    """Erase ONDIR on both sides, but leave it where it is false."""

    def plain(fact: Fact) -> Fact:
        earlier = frozenset((0, paths) for _, paths in fact.earlier)
        return fact._replace(target=(0, fact.target[1]), earlier=earlier)

    directories = {paths for f in facts for ondir, paths in (f.target, *f.earlier) if ondir}
    events = [e._replace(mask=e.mask & ~ONDIR) if e.paths in directories else e for e in events]
    return list(map(plain, facts)), events
