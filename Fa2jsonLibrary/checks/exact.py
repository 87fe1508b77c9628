"""Hold the events received against the whole list of those expected."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from ..contract.events import Event, Expected, Target, target_of
from ..contract.masks import CONTRACT_BITS, bits_of
from ..contract.problems import Mismatch
from .merging import Comparison, Fact, facts_of

# By bit and target: the first of the joined lines that has it.
_FirstLines = dict[tuple[int, Target], int]


def check_exact(
    expected: Sequence[Expected],
    events: Sequence[Event],
    normalise: Callable[[list[Fact], list[Event]], Comparison] = lambda *both: both,
    in_doubt: Collection[int] = (),
) -> Mismatch | None:
    """Return what is wrong, or None if a right watcher could have printed these events.

    The expected events at the positions ``in_doubt`` need not have a path.
    """
    if [event[:2] for event in events] == [event[:2] for event in expected]:
        return None
    facts = _excused(facts_of(expected), in_doubt)
    placed = _without_halves(events, [expected[at] for at in in_doubt])
    facts, placed = normalise(facts, placed)
    lines = joined(placed)
    first: _FirstLines = {}
    for index, line in enumerate(lines):
        for bit in bits_of(line.mask):
            first.setdefault((bit, target_of(line)), index)

    missing: dict[int, int] = {}
    for position, bit, target, earlier, optional, *_ in facts:
        if not optional and not any((bit, other) in first for other in (target, *earlier)):
            missing[position] = missing.get(position, 0) | bit
    invented, repeated = _surplus(facts, placed)
    if missing or invented or repeated:
        return Mismatch(expected, events, missing, invented, repeated)
    misplaced = _first_misplaced(facts, lines, first)
    return None if misplaced is None else Mismatch(expected, events, misplaced=misplaced)


def joined(events: Sequence[Event]) -> list[Event]:
    """Join neighbouring lines of one target, since a watcher may merge or split them."""
    lines: list[Event] = []
    for event in events:
        if not event.paths:
            continue
        mask, target = event.mask, target_of(event)
        if lines and target_of(lines[-1]) != target and not lines[-1].mask & CONTRACT_BITS:
            lines.pop()
        if lines and target_of(lines[-1]) == target:
            mask |= lines.pop().mask
        lines.append(Event(mask, event.paths))
    return [line for line in lines if line.mask & CONTRACT_BITS]


def _excused(facts: list[Fact], in_doubt: Collection[int]) -> list[Fact]:
    """Make optional what is in doubt, and whatever may have merged into that."""
    unplaced: set[Target] = set()
    for at, fact in enumerate(facts if in_doubt else ()):
        if fact.position in in_doubt:
            unplaced.add(fact.target)
        if fact.position in in_doubt or unplaced & fact.earlier:
            facts[at] = fact._replace(optional=True)
    return facts


def _without_halves(events: Sequence[Event], in_doubt: Sequence[Expected]) -> list[Event]:
    """Take the paths from each rename that gives only the side that is not in doubt."""
    renames = [event.paths for event in in_doubt if len(event.paths) > 1]
    halves = {half for old, new in renames for half in ((old, ""), ("", new))}
    return [event._replace(paths=()) if event.paths in halves else event for event in events]


def _surplus(facts: list[Fact], events: Sequence[Event]) -> tuple[dict[int, int], dict[int, int]]:
    """Return the bits that are invented, and those that are repeated."""
    allowed = Counter((fact.bit, fact.target) for fact in facts)
    for fact in facts:
        for other in fact.earlier:
            allowed[fact.bit, other] += other != fact.target
    invented: dict[int, int] = {}
    repeated: dict[int, int] = {}
    for position, event in enumerate(events):
        for bit in bits_of(event.mask) if event.paths else ():
            key = bit, target_of(event)
            if allowed[key]:
                allowed[key] -= 1
            else:
                kind = repeated if key in allowed else invented
                kind[position] = kind.get(position, 0) | bit
    return invented, repeated


def _first_misplaced(facts: list[Fact], lines: list[Event], first: _FirstLines) -> int | None:
    """Walk the facts, tracking every line that the output could have reached by then.

    Each fact starts the next line, joins the current one, or merged into an earlier one.
    """
    targets = [target_of(line) for line in lines]
    reached = {-1}
    for position, bit, target, earlier, optional, hidden, aliases in facts:
        merged_by = min((first.get((bit, other), len(lines)) for other in earlier), default=None)
        following = set()
        for at in reached:
            if optional or (merged_by is not None and merged_by <= at):
                following.add(at)
            for index in (at, at + 1):
                is_of_it = 0 <= index < len(lines) and targets[index] in (target, *aliases)
                if is_of_it and (hidden or lines[index].mask & bit):
                    following.add(index)
        if not following:
            return position
        reached = following
    if len(lines) - 1 in reached:
        return None
    stranded = targets[max(reached) + 1]
    return next(
        fact.position for fact in reversed(facts) if stranded in (fact.target, *fact.earlier)
    )
