"""What a verdict shows by itself, with no replay."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from ..checks import doubt
from ..contract import problems
from ..contract.events import AnyEvent, Event, Expected, is_below, target_of
from ..contract.masks import CONTRACT_BITS, CREATE, DELETE, ONDIR, RENAME, bits_of, mask_names
from ..contract.problems import Flaw, Gap, Mismatch, Problem
from ..session.verdict import Verdict
from ..volume import operations
from ..volume.steps import MOVES
from . import paths
from .causes import Fault
from .nearest import near_misses

_E = TypeVar("_E", Event, Expected)


class Symptom(NamedTuple):
    """What is wrong, with the one expected event and the one received event that show it.

    A history is shrunk only to one of the same ``kind`` and ``bit``. ``look`` is the fault that
    it resembles, which may change on the way: a stale path can be a later one by chance.
    """

    kind: Fault
    look: Fault
    bit: int = 0  # Of the event that is lost, or that is too many.
    expected: Expected | None = None
    received: AnyEvent | None = None
    may_be: frozenset[Fault] = frozenset()  # If its check knew too little to tell.

    def admits(self, other: "Symptom") -> bool:
        """Return whether the other is the same symptom, or a clearer sight of it."""
        return (self.kind, self.bit) == (other.kind, other.bit) or other.kind in self.may_be


_PLAIN: dict[type[Problem], Fault] = {
    problems.Flood: Fault.FLOODS,
    problems.FalseLoss: Fault.FALSE_LOSS,
    problems.HeldBack: Fault.BUFFERED,
    problems.Starved: Fault.WAITS_FOR_QUIET,
    problems.Deaf: Fault.DEAF_ONCE_REPLACED,
    problems.HoldsDeleted: Fault.HOLDS_DELETED_FILES,
    problems.Exited: Fault.EXITS,
    problems.Crashed: Fault.CRASHES_ON_SIGNAL,
    problems.NotRefused: Fault.ACCEPTS_BAD_ARGUMENT,
    problems.Meddled: Fault.CHANGES_THE_VOLUME,
    problems.Busy: Fault.BUSY_WHEN_IDLE,
    problems.Chatter: Fault.PRINTS_WHEN_IDLE,
}
_ONDIR_FAULTS = frozenset((Fault.ONDIR_MISSING, Fault.ONDIR_ON_FILE))
_MISPLACED = frozenset(
    (Fault.WRONG_PATH, Fault.WRONG_PREFIX, Fault.DELETED_SUFFIX, Fault.RENAME_SWAPPED)
)
_TOO_FEW = _ONDIR_FAULTS | _MISPLACED | {Fault.LOST, Fault.NO_PATH, Fault.RENAME_SPLIT}
_TOO_MANY = _ONDIR_FAULTS | _MISPLACED | {Fault.REPEATED, Fault.RENAME_SPLIT}


def symptom_of(verdict: Verdict) -> Symptom:
    """Return the first thing that is wrong."""
    problem = verdict.problem
    if isinstance(problem, Mismatch):
        return _of_missing(problem, verdict) if problem.missing else _of_surplus(problem, verdict)
    if isinstance(problem, problems.Unwanted):
        return _of_unwanted(problem, verdict)
    if isinstance(problem, problems.Unexplained):
        return _of_tree(problem)
    if isinstance(problem, problems.NotDistinct):
        return _of_count(problem)
    kind = _kind_of(problem)
    if verdict.at_start and kind in (Fault.EXITS, Fault.HANGS):
        kind = Fault.DOES_NOT_START
    return Symptom(kind, kind)


def _kind_of(problem: Problem) -> Fault:
    if isinstance(problem, problems.BadLine):
        own = {Flaw.NOT_UTF8: Fault.UNESCAPED_INVALID_UTF8, Flaw.RELATIVE_PATH: Fault.WRONG_PREFIX}
        return own.get(problem.flaw, Fault.BAD_LINE)
    if isinstance(problem, problems.Report):
        return Fault[problem.defect.name]
    if isinstance(problem, problems.Leak):
        return Fault[f"LEAKS_{problem.curve.resource.name}"]
    if isinstance(problem, problems.StillRunning):
        return Fault.IGNORES_SIGNAL if problem.signal else Fault.OUTLIVES_READER
    if isinstance(problem, problems.Unanswered):
        return Fault.BUFFERED if problem.came_when_pushed else Fault.HANGS
    return _PLAIN[type(problem)]


def _plain(kind: Fault, wanted: Expected | None, got: AnyEvent | None) -> Symptom:
    return Symptom(kind, kind, 0, wanted, got)


def _lost(wanted: Expected, bits: int, got: Event | None = None) -> Symptom:
    bit = bits_of(bits)[0]
    return Symptom(
        Fault.LOST, Fault.LOST, bit, Expected(bit | wanted.mask & ONDIR, wanted.paths), got
    )


def _too_many(got: Event, bits: int, *, is_doubled: bool = False) -> Symptom:
    bit = bits_of(got.mask & bits)[0]
    look = Fault.REPEATED if is_doubled else Fault[f"INVENTED_{mask_names(bit)}"]
    return Symptom(Fault.REPEATED, look, bit, None, got)


def _misplaced(mismatch: Mismatch, at: int, got: Event, verdict: Verdict) -> Symptom:
    """Say how the paths of an event differ from those of the expected one at that position."""
    wanted, expected = mismatch.expected[at], mismatch.expected
    if (kind := paths.kind_of_difference(wanted, got)) is not Fault.WRONG_PATH:
        return _plain(kind, wanted, got)
    old_tree = operations.RESTART() in verdict.history
    # A check of presence knows nothing else that was due, but the watcher's own word helps.
    later = expected[at + 1 :] if len(expected) > 1 else mismatch.events
    look = Fault.WRONG_PATH
    if at in doubt.positions_in_doubt(expected, verdict.steps, old_tree=old_tree):
        look = Fault.GUESSED_PATH
    elif got.paths in paths.later_spellings(wanted, later):
        look = Fault.PATH_OF_THE_READING
    return Symptom(kind, look, 0, wanted, got)


def _of_missing(mismatch: Mismatch, verdict: Verdict) -> Symptom:
    at, bits = next(iter(mismatch.missing.items()))
    wanted, events = mismatch.expected[at], mismatch.events
    # Of a whole list, only lines that nothing explains count: a file may have had the same name.
    is_whole = len(mismatch.expected) > 1
    suspects = [events[n] for n in (*mismatch.invented, *mismatch.repeated)] if is_whole else events
    suspects = [event for event in suspects if event.mask & bits]
    spellings = paths.later_spellings(wanted, mismatch.expected[at + 1 :] if is_whole else events)
    for event in suspects:
        if event.paths == wanted.paths and (event.mask ^ wanted.mask) & ONDIR:
            kind = Fault.ONDIR_MISSING if wanted.mask & ONDIR else Fault.ONDIR_ON_FILE
            return _plain(kind, wanted, event)
        if event.paths in spellings:
            return _misplaced(mismatch, at, event, verdict)
    if half := _half_of_a_rename(wanted, events):
        return _plain(Fault.RENAME_SPLIT, wanted, half)
    near = near_misses(mismatch, 1).get(at)
    if near and near.event.paths != wanted.paths:
        return _misplaced(mismatch, at, near.event, verdict)
    return _lost(wanted, bits, near and near.event)


def _of_surplus(mismatch: Mismatch, verdict: Verdict) -> Symptom:
    expected, events = mismatch.expected, mismatch.events
    for position, bits in (*mismatch.invented.items(), *mismatch.repeated.items()):
        got = events[position]
        if position not in mismatch.invented:
            # Unless the line has a double, the bit was added to an event that did not have it.
            return _too_many(got, bits, is_doubled=[e[:2] for e in events].count(got[:2]) > 1)
        # It may be one that need not come, or has merged, and that has a wrong path.
        reported = {event.paths for event in events}
        for at, wanted in enumerate(expected):
            if wanted.mask & bits and wanted.paths not in reported and _is_named_alike(wanted, got):
                return _misplaced(mismatch, at, got, verdict)
        return _too_many(got, bits)
    wanted = expected[mismatch.misplaced or 0]
    for bit in bits_of(wanted.mask):
        processes = {each.process for each in _alike(expected, wanted, bit)}
        if len(_alike(events, wanted, bit)) < len(processes):  # Those cannot have merged.
            return _lost(wanted, bit)
    return _plain(Fault.OUT_OF_ORDER, wanted, None)


def _alike(events: Sequence[_E], wanted: Expected, bit: int) -> list[_E]:
    return [each for each in events if each.mask & bit and target_of(each) == target_of(wanted)]


def _is_named_alike(wanted: Expected, got: Event) -> bool:
    names = [[*map(posixpath.basename, event.paths)] for event in (got, wanted)]
    is_own = wanted.optional and wanted.mask & ONDIR and got.mask & ONDIR
    return len(got.paths) == len(wanted.paths) and bool(is_own or all(map(str.startswith, *names)))


def _half_of_a_rename(wanted: Expected, events: Sequence[Event]) -> Event | None:
    if not wanted.mask & RENAME:
        return None
    old, new = wanted.paths
    for first, second, first_bit, second_bit in (
        ((old, ""), ("", new), RENAME, RENAME),
        ((old,), (new,), DELETE, CREATE),
    ):
        firsts = [event for event in events if event.paths == first and event.mask & first_bit]
        if firsts and any(event.paths == second and event.mask & second_bit for event in events):
            return firsts[0]
    return None


def _of_unwanted(problem: problems.Unwanted, verdict: Verdict) -> Symptom:
    got = problem.events[problem.found[0]]
    done = [Expected(step.operation.reports, step.paths) for step in verdict.steps]
    for at, wanted in enumerate(done):
        if got.paths in paths.later_spellings(wanted, done[at + 1 :]):
            return Symptom(Fault.WRONG_PATH, Fault.PATH_OF_THE_READING, 0, wanted, got)
    moves = (step.paths for step in verdict.history if step.operation.effect in MOVES)
    has_left = any(is_below(f"{got.paths[0]}/", path) for ends in moves for path in ends)
    if has_left and any(step.operation is operations.WATCH_DIRECTORY for step in verdict.history):
        return _plain(Fault.STALE_PATH, None, got)
    return _too_many(got, problem.unwanted.mask)._replace(may_be=_MISPLACED | _ONDIR_FAULTS)


def _of_tree(problem: problems.Unexplained) -> Symptom:
    gap, event = problem.findings[0]
    if gap is Gap.WRONG_ONDIR:
        return _plain(
            Fault.ONDIR_MISSING if event.mask & ONDIR else Fault.ONDIR_ON_FILE, event, None
        )
    if gap in (Gap.IMPOSSIBLE, Gap.NOT_NEW):
        may_be = _TOO_FEW | _TOO_MANY | {Fault.OUT_OF_ORDER}
        return _plain(Fault.TREE_UNEXPLAINED, None, event)._replace(may_be=may_be)
    may_be = _TOO_FEW | {Fault.REPEATED, Fault.OUT_OF_ORDER}  # A false DELETE leaves such a gap.
    return _plain(Fault.TREE_UNEXPLAINED, event, None)._replace(may_be=may_be)


def _of_count(problem: problems.NotDistinct) -> Symptom:
    wanted, bits = Expected(problem.mask, ()), problem.mask & CONTRACT_BITS
    lines = [e for e in problem.events if e.mask & bits and not (e.mask ^ problem.mask) & ONDIR]
    placed = [event for event in lines if event.paths and all(event.paths)]
    if len(placed) > problem.count:
        is_doubled = len({target_of(event) for event in placed}) <= problem.count
        return _too_many(placed[-1], bits, is_doubled=is_doubled)._replace(may_be=_TOO_MANY)
    if len(placed) == problem.count:
        symptom = _plain(Fault.INVALID_UTF8_CONFUSED, wanted, placed[-1] if placed else None)
        return symptom._replace(may_be=_MISPLACED)
    symptom = _plain(Fault.NO_PATH, wanted, None) if lines != placed else _lost(wanted, bits)
    return symptom._replace(may_be=_TOO_FEW)
