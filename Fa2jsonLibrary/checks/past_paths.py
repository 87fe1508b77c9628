"""The paths that an event can have if its watcher looks them up only when it reads it."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from posixpath import basename

from ..contract.events import (
    AnyEvent,
    Event,
    Expected,
    Paths,
    Target,
    admits_loss,
    is_below,
    lineage,
    may_start_exchange,
    moved,
    parent_of,
)
from ..contract.masks import ATTRIB, CLOSE_WRITE, CREATE, DELETE, MODIFY, ONDIR, RENAME, bits_of
from ..volume.changes import Changes
from .merging import MOVED_FROM, Comparison, Fact

_GONE = ""


def later_spellings(mask: int, paths: Paths, later: Sequence[AnyEvent]) -> set[Paths]:
    """Return an event's paths as they are at any time during the later ones.

    A path is empty once its directory is gone.
    """
    sides = [_later_paths(path, later) for path in paths]
    if paths and not mask & (DELETE | RENAME | MOVED_FROM):  # The entry itself may move on.
        own = {path.removesuffix("/.") for path in _later_paths(f"{paths[0]}/.", later)}
        sides[0] |= own if mask & ONDIR and mask & ATTRIB else own - {_GONE}
    return set(itertools.product(*sides))


def allow_later_paths(facts: list[Fact], events: list[Event], changes: Changes) -> Comparison:
    """Let each fact show under any later path, or on a line with none if its directory has gone."""
    if not facts:
        arrivals = {new for _, new in changes.moves}
        return facts, [
            event._replace(mask=0) if any(arrivals & {*lineage(p)} for p in event.paths) else event
            for event in events
        ]
    spellings = _spellings(facts, changes)
    so_far: defaultdict[Target, set[Target]] = defaultdict(set)
    respelt = []
    for fact, own in zip(facts, spellings, strict=True):
        aliases = frozenset(Target(fact.target.ondir, paths) for paths in own if all(paths))
        so_far[fact.target] |= aliases
        earlier = fact.earlier.union(
            aliases - {fact.target}, *map(so_far.__getitem__, fact.earlier)
        )
        respelt.append(fact._replace(earlier=earlier, aliases=aliases))
    return _without_paths(respelt, spellings, events)


def _spellings(facts: list[Fact], changes: Changes) -> list[set[Paths]]:
    is_whole = facts[-1].position > 0  # A check of one event knows nothing of the others.
    moves = [f for f in facts if f.bit == RENAME or (f.bit == DELETE and f.target.ondir)]
    has_directories = any(fact.target.ondir for fact in moves)
    last_moves = {basename(fact.target.paths[0]): fact.position for fact in moves}
    found = []
    for position, bit, (ondir, paths), *_ in facts:
        # Thousands of files may be renamed, and that matters only to one that moves on.
        moves_on = last_moves.get(basename(paths[0]), 0) > position
        later = [
            Expected(fact.bit, fact.target.paths)
            for fact in (moves if moves_on or has_directories else ())
            if fact.position > position
        ]
        later = later if is_whole else [Expected(RENAME, ends) for ends in changes.moves]
        own = later_spellings(bit | ondir, paths, later)
        # A case may list a removal early, where the kernel has merged it.
        above = [path if ondir and bit == ATTRIB else parent_of(path) for path in paths]
        gone = [bool(changes.removed.intersection(lineage(path))) for path in above]
        sides = (zip(gone, each, strict=True) for each in own)
        found.append(own | {tuple(_GONE if g else path for g, path in each) for each in sides})
    return found


def _without_paths(
    facts: list[Fact], spellings: list[set[Paths]], events: list[Event]
) -> Comparison:
    """Excuse each fact whose directory has gone, if a line that lacks the path is left for it."""
    possible = {paths for own in spellings for paths in own if not all(paths)}
    if admits_loss(events):  # One side of a rename may then be in doubt.
        renames = (paths for own in spellings for paths in own if len(paths) > 1)
        possible |= {half for old, new in renames for half in ((old, _GONE), (_GONE, new))}
    reported, spare = set[tuple[int, Paths]](), Counter[tuple[int, Paths]]()
    for mask, paths, _ in events:
        spare[MODIFY, (_GONE,)] += bool(mask & MODIFY and not paths)
        reported.update((bit, paths) for bit in bits_of(mask))
        spare.update((bit, paths or (_GONE,) * (1 + (bit == RENAME))) for bit in bits_of(mask))
    seen, served = set(+spare), set[tuple[int, Paths]]()
    for at, (fact, own) in enumerate(zip(facts, spellings, strict=True)):
        if not (lines := [line for line in _lines_with_no_path(fact.bit, own) if line in seen]):
            continue
        keys = {(fact.bit, target.paths) for target in fact.targets}
        needs_none = fact.optional or keys & reported or keys & served  # It may have merged.
        if not needs_none and lines[0][0] == fact.bit:
            if not (line := next(filter(spare.__getitem__, lines), None)):
                continue
            spare[line] -= 1
        served |= keys
        facts[at] = fact._replace(optional=True, hidden=True)
    return facts, [e._replace(paths=()) if e.paths in possible else e for e in events]


def _lines_with_no_path(bit: int, spellings: set[Paths]) -> list[tuple[int, Paths]]:
    partial = sorted(paths for paths in spellings if not all(paths))
    # Where other words are lacking too, a line that stands in for it may have none.
    stand_ins = [CREATE if paths[0] else DELETE for paths in partial if bit == RENAME]
    stand_ins += [MODIFY for _ in partial if bit == CLOSE_WRITE]
    return [*((bit, paths) for paths in partial), *((each, (_GONE,)) for each in stand_ins)]


def _later_paths(start: str, later: Sequence[AnyEvent]) -> set[str]:
    found, now, after_a_swap = {start}, {start}, set[str]()
    for at, (mask, paths, *_) in enumerate(later):
        following, after_a_swap = after_a_swap, set()
        for path in now if paths and all(paths) else ():
            if mask & RENAME and may_start_exchange(later, at):  # Or it is a round trip.
                after_a_swap.add(moved(path, *(paths if is_below(path, paths[0]) else paths[::-1])))
            if mask & (DELETE | RENAME) and is_below(path, paths[-1]):
                found.add(_GONE)
            else:
                following.add(moved(path, *paths) if mask & RENAME else path)
        now = following if paths and all(paths) else now | following
        found |= now | after_a_swap
    return found
