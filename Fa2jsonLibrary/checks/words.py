"""One function for each word of LACKS but ``order``, which has a checker of its own.

Each makes optional the facts that are not promised or that other lines stand in for, and takes
from the lines what the word allows. Both lists keep their positions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable

from ..contract.capabilities import Capability
from ..contract.events import GLOB, Event, Paths, Target, lineage
from ..contract.masks import ATTRIB, CLOSE_WRITE, CREATE, DELETE, MODIFY, ONDIR, RENAME
from ..volume.changes import Changes
from .merging import MOVED_FROM, MOVED_TO, Comparison, Fact
from .past_paths import allow_later_paths
from .patterns import fits


def _allow_no_ondir(facts: list[Fact], events: list[Event], changes: Changes) -> Comparison:
    """Erase ONDIR on both sides, but leave it where it is false."""
    if not facts:  # What is ruled out is a directory's event, or else a file's.
        real = changes.directories()
        return [], [e._replace(mask=e.mask | ONDIR) if real & {*e.paths} else e for e in events]
    directories = {paths for fact in facts for ondir, paths in fact.targets if ondir}
    return (
        [fact.with_targets(lambda target: Target(0, target.paths)) for fact in facts],
        [e._replace(mask=e.mask & ~ONDIR) if e.paths in directories else e for e in events],
    )


def _allow_modify(facts: list[Fact], events: list[Event], changes: Changes) -> Comparison:
    lines = _Lines(events)

    def is_excused(fact: Fact) -> bool:
        no_data = fact.target.paths[0] not in changes.written
        return no_data or any(lines.have(MODIFY, *target) for target in fact.targets)

    return excusing(facts, lambda fact: fact.bit == CLOSE_WRITE and is_excused(fact)), events


def _allow_no_attrib(facts: list[Fact], events: list[Event], _: Changes) -> Comparison:
    return excusing(facts, lambda fact: fact.bit == ATTRIB), events


def _allow_halves(facts: list[Fact], events: list[Event], changes: Changes) -> Comparison:
    """A rename may show as a DELETE at and below its old path, and a CREATE at its new one."""
    lines, left, entered = _Lines(events), set[str](), set[str]()
    for old, new in changes.moves:
        left.add(old)
        entered.add(new)
    for fact in facts:
        if fact.bit in (MOVED_FROM, MOVED_TO):
            (left if fact.bit == MOVED_FROM else entered).update(t.paths[0] for t in fact.targets)

    def halves_at(paths: Paths) -> int:
        above = set(lineage(paths[0])) if left and len(paths) == 1 else set()
        return DELETE * bool(above & left) | CREATE * bool(above & entered)

    def stands_in(bit: int, ondir: int, paths: Paths) -> bool:
        if bit == RENAME:
            return lines.have(DELETE, ondir, paths[:1]) and lines.have(CREATE, ondir, paths[1:])
        # Where a rename accounts for such lines, their number and their places say nothing.
        is_half = bit in (MOVED_FROM, MOVED_TO)
        return is_half or (bool(bit & halves_at(paths)) and lines.have(bit, ondir, paths))

    # Nothing tells what a program has renamed on its way.
    anywhere = (CREATE | DELETE) * (changes.by_a_program and not facts)
    return (
        excusing(facts, lambda fact: any(stands_in(fact.bit, *each) for each in fact.targets)),
        [event._replace(mask=event.mask & ~halves_at(event.paths) & ~anywhere) for event in events],
    )


# In the order in which they apply.
NORMALISERS: dict[Capability, Callable[[list[Fact], list[Event], Changes], Comparison]] = {
    Capability.past_paths: allow_later_paths,
    Capability.ondir: _allow_no_ondir,
    Capability.close_write: _allow_modify,
    Capability.attrib: _allow_no_attrib,
    Capability.rename: _allow_halves,
}


def excusing(facts: list[Fact], is_excused: Callable[[Fact], bool]) -> list[Fact]:
    """Return the facts, with no line asked for those that are excused."""
    return [f._replace(optional=True, hidden=True) if is_excused(f) else f for f in facts]


class _Lines:
    """The bits that have been reported for each name."""

    def __init__(self, events: Iterable[Event]) -> None:
        self._bits: defaultdict[tuple[int, str], int] = defaultdict(int)
        for mask, paths, _ in events:
            if len(paths) == 1:
                self._bits[mask & ONDIR, paths[0]] |= mask

    def have(self, bit: int, ondir: int, paths: Paths) -> bool:
        names = list(paths)
        if paths[0].startswith(GLOB):
            names = [name for _, name in self._bits if fits(name, paths[0])]
        return any(self._bits.get((ondir, name), 0) & bit for name in names)
