"""What a verdict shows by itself, with no further trial of the watcher."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..checks import doubt
from ..checks.exact import joined
from ..contract import problems
from ..contract.events import AnyEvent, Event, Expected, admits_loss, target_of
from ..contract.masks import CONTRACT_BITS, CREATE, DELETE, ONDIR, RENAME, bits_of, mask_names
from ..contract.problems import Flaw, Gap, Mismatch, Problem
from ..verdict import Verdict
from ..volume.operations import BULK, FILL_OLD_DIRECTORIES, START
from . import wrong_paths
from .causes import Fault
from .nearest import near_misses


class Symptom(NamedTuple):
    """A fault, with the one expected event and the one received event that show it."""

    fault: Fault
    expected: Expected | None = None
    received: AnyEvent | None = None

    @property
    def key(self) -> tuple[Fault, int]:
        """What two symptoms of one fault share."""
        if self.fault is Fault.NAME_ALTERED:  # Only a trial tells these two apart for sure.
            return Fault.WRONG_PATH, 0
        lost = self.expected if self.fault is Fault.LOST else None
        return self.fault, lost.mask & CONTRACT_BITS if lost else 0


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
    problems.Busy: Fault.BUSY_WHEN_IDLE,
    problems.Chatter: Fault.PRINTS_WHEN_IDLE,
}


def symptom_of(verdict: Verdict) -> Symptom:
    """Return the first thing that is wrong."""
    problem = verdict.problem
    if isinstance(problem, Mismatch):
        return _of_mismatch(problem, verdict)
    if isinstance(problem, problems.Unwanted):
        return _of_unwanted(problem, verdict)
    if isinstance(problem, problems.Unexplained):
        return _of_tree(problem)
    if isinstance(problem, problems.NotDistinct):
        return _of_count(problem, verdict)
    fault = _fault_of(problem, verdict)
    hidden = verdict.at_start and fault in (Fault.EXITS, Fault.HANGS)
    return Symptom(Fault.DOES_NOT_START if hidden else fault)


def _fault_of(problem: Problem, verdict: Verdict) -> Fault:
    if isinstance(problem, problems.BadLine):
        return _fault_of_line(problem, verdict)
    if isinstance(problem, problems.Leak):
        return Fault[f"LEAKS_{problem.curve.resource.name}"]
    if isinstance(problem, problems.StillRunning):
        return Fault.IGNORES_SIGNAL if problem.signal else Fault.OUTLIVES_READER
    if isinstance(problem, problems.Unanswered) and problem.came_when_pushed:
        return Fault.BUFFERED
    fault = _PLAIN.get(type(problem), Fault.HANGS)
    at_the_start = any(step.operation is START for step in verdict.steps)
    at_an_odd_start = at_the_start and wrong_paths.has_odd_argument(verdict)
    return Fault.WRONG_PREFIX if at_an_odd_start and fault in (Fault.HANGS, Fault.EXITS) else fault


def _fault_of_line(problem: problems.BadLine, verdict: Verdict) -> Fault:
    if problem.flaw is Flaw.NOT_UTF8:
        return Fault.UNESCAPED_INVALID_UTF8
    if problem.flaw is Flaw.RELATIVE_PATH:
        return Fault.WRONG_PREFIX
    names = "".join(path for step in verdict.steps for path in step.paths)
    names += verdict.launch.mountpoint if verdict.launch else ""
    in_bulk = any(step.operation in BULK for step in verdict.steps)
    if in_bulk and problem.flaw is Flaw.NOT_JSON and not re.search(rb"[\0-\x1f]", problem.line):
        return Fault.TORN_LINES
    return Fault.UNESCAPED_CHARACTER if re.search(r'["\\\0-\x1f]', names) else Fault.BAD_LINE


def _invented(event: AnyEvent, bits: int) -> Symptom:
    return Symptom(Fault[f"INVENTED_{mask_names(bits_of(event.mask & bits)[0])}"], None, event)


def _of_unwanted(problem: problems.Unwanted, verdict: Verdict) -> Symptom:
    got = problem.events[problem.found[0]]
    for at, step in enumerate(verdict.steps):
        done = Expected(step.operation.reports, step.paths)
        later = [Expected(each.operation.reports, each.paths) for each in verdict.steps[at + 1 :]]
        if got.paths in wrong_paths.later_spellings(done, later):
            return Symptom(Fault.PATH_OF_THE_READING, done, got)
    return _invented(got, problem.unwanted.mask)


def _lost(event: Expected, bits: int) -> Symptom:
    return Symptom(Fault.LOST, Expected(bits_of(bits)[0] | event.mask & ONDIR, event.paths))


def _of_mismatch(mismatch: Mismatch, verdict: Verdict) -> Symptom:
    if mismatch.missing:
        return _of_missing(mismatch, verdict)
    for at, bits in mismatch.invented.items():
        got = mismatch.events[at]
        for wanted in mismatch.expected:  # It may be an optional one, with a wrong path.
            if wanted.optional and wanted.mask & bits and _same_name(wanted, got):
                fault = wrong_paths.fault_of_paths(wanted, got, mismatch.expected, verdict)
                return Symptom(fault, wanted, got)
        in_doubt = [
            mismatch.expected[n] for n in doubt.positions_in_doubt(mismatch.expected, verdict.steps)
        ]
        if guessed := [each for each in in_doubt if each.mask & bits and _same_name(each, got)]:
            return Symptom(Fault.GUESSED_PATH, guessed[0], got)
        return _invented(got, bits)
    for at, bits in mismatch.repeated.items():
        got = mismatch.events[at]
        # Unless the line has a double, the bit was added to an event that did not have it.
        doubled = sum(event[:2] == got[:2] for event in mismatch.events) > 1
        return Symptom(Fault.REPEATED, None, got) if doubled else _invented(got, bits)
    wanted = mismatch.expected[mismatch.misplaced or 0]
    return Symptom(Fault.OUT_OF_ORDER, wanted)


def _same_name(wanted: Expected, got: Event) -> bool:
    """Return whether the two have other paths, but names that start alike."""
    names = [[*map(posixpath.basename, event.paths)] for event in (wanted, got)]
    return wanted.paths != got.paths and all(map(str.startswith, names[1], names[0]))


def _of_missing(mismatch: Mismatch, verdict: Verdict) -> Symptom:
    at, bits = next(iter(mismatch.missing.items()))
    wanted, events = mismatch.expected[at], mismatch.events
    # A check of presence knows nothing else that was due, but the watcher's own word helps.
    around = mismatch.expected if len(mismatch.expected) > 1 else events
    later = around[at + 1 :] if around is mismatch.expected else around
    in_doubt = at in doubt.positions_in_doubt(mismatch.expected, verdict.steps)
    spellings = set(wrong_paths.later_spellings(wanted, later))
    for event in (events[position] for position in mismatch.invented or range(len(events))):
        if event.paths in spellings and event.mask & bits:
            return Symptom(
                Fault.GUESSED_PATH if in_doubt else Fault.PATH_OF_THE_READING, wanted, event
            )
    if half := _half_of_a_rename(wanted, events):
        return Symptom(Fault.RENAME_SPLIT, wanted, half)
    if not (near := near_misses(mismatch, 1).get(at)):
        # One event in each of many directories is a test of the tree's size, not of the queue's.
        of_the_tree = any(step.operation is FILL_OLD_DIRECTORIES for step in verdict.steps)
        may_overflow = verdict.may_overflow and not of_the_tree
        silent = may_overflow and not admits_loss(events) and at > len(around) / 8
        return Symptom(Fault.SILENT_OVERFLOW, wanted) if silent else _lost(wanted, bits)
    got = near.event
    if got.paths != wanted.paths:
        fault = wrong_paths.fault_of_paths(wanted, got, around, verdict)
        guessed = fault is Fault.STALE_PATH and in_doubt
        return Symptom(Fault.GUESSED_PATH if guessed else fault, wanted, got)
    # Of a whole list, only lines that nothing explains count: a file may have had the same name.
    suspects = [events[n] for n in mismatch.invented] if len(mismatch.expected) > 1 else events
    flipped = [e for e in suspects if e.paths == got.paths and (e.mask ^ wanted.mask) & ONDIR]
    if other := next((event for event in flipped if event.mask & bits), None):
        fault = Fault.ONDIR_MISSING if wanted.mask & ONDIR else Fault.ONDIR_ON_FILE
        return Symptom(fault, wanted, other)
    return _lost(wanted, bits)._replace(received=near.event)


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


def _pathless(events: Sequence[Event]) -> Symptom | None:
    """Name the fault if events lack their paths in a batch that removes directories."""
    for event in events:
        if event.mask & CONTRACT_BITS and not (event.paths and all(event.paths)):
            gone = wrong_paths.directory_goes((), events)
            return Symptom(Fault.NO_PATH_ONCE_GONE, None, event) if gone else None
    return None


def _of_tree(problem: problems.Unexplained) -> Symptom:
    gap, event = problem.findings[0]
    if symptom := _pathless(problem.events):
        return symptom
    if gap is Gap.WRONG_ONDIR:
        return Symptom(Fault.ONDIR_MISSING if event.mask & ONDIR else Fault.ONDIR_ON_FILE, event)
    if gap in (Gap.IMPOSSIBLE, Gap.NOT_NEW):
        return Symptom(Fault.TREE_UNEXPLAINED, None, event)
    return Symptom(Fault.TREE_UNEXPLAINED, event)


def _of_count(problem: problems.NotDistinct, verdict: Verdict) -> Symptom:
    wanted = Expected(problem.mask, ())
    fitting = [e for e in problem.events if e.mask & problem.mask & CONTRACT_BITS]
    if symptom := _pathless(problem.events):
        return symptom
    words = "".join(word for step in verdict.steps for word in (*step.paths, *step.values))
    if re.search("[\udc80-\udcff]", words):
        return Symptom(Fault.INVALID_UTF8_CONFUSED, wanted, fitting[-1] if fitting else None)
    repeated = len(fitting) > len({target_of(event) for event in joined(fitting)})
    return Symptom(Fault.REPEATED if repeated else Fault.TREE_UNEXPLAINED, wanted)
