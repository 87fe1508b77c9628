"""From a verdict to its cause.

Some symptoms have many causes. For those, the watcher is tried on the plainest history that gives
the same kind of event, and then with one of the case's circumstances at a time. The first trial
that fails alike names the cause. Each trial is made once in a run.
"""

import contextlib
import dataclasses
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from ..checks.exact import joined
from ..contract.events import Expected, Paths
from ..contract.masks import (
    ATTRIB,
    CLOSE_WRITE,
    CREATE,
    EVENT_BITS,
    ONDIR,
    RENAME,
    bits_of,
    mask_names,
)
from ..contract.problems import Mismatch
from ..errors import SetupError, UnsupportedError
from ..session import LONGEST_HISTORY, Session, State
from ..verdict import Verdict, WatcherError
from ..volume import operations
from ..volume.calls import FileType, Times
from ..volume.operations import BATCH_CLOSERS, BATCH_OPENERS, MAKE_DIRECTORY, MAKE_ENTRY
from ..volume.steps import Operation, Step
from ..workload.model import parent_of, predict
from .causes import NEED_A_CIRCUMSTANCE, Circumstance, Fault, cause_name
from .symptoms import Symptom, fault_key, symptom_of
from .wrong_paths import has_odd_launch, is_long

_MOST_SUSPECTS = 20
_REGULAR = MAKE_ENTRY[FileType.regular_file]
# A check that knows too little to name a fault. Any fault of a plain event may be behind it.
_VAGUE = (Fault.TREE_UNEXPLAINED, Fault.INVALID_UTF8_CONFUSED)
_Trial = tuple[Step, ...]


class Diagnosis(NamedTuple):
    """A cause, the verdict that shows it best, and whether the case fails on a new watcher too."""

    cause: str
    evidence: Verdict
    steady: bool = True


class Doctor:
    """Finds causes, and remembers its trials."""

    def __init__(self) -> None:
        self._results: dict[_Trial, Verdict | None] = {}

    def diagnose(self, verdict: Verdict, session: Session | None) -> Diagnosis:
        """Name the cause. Given a session, it may replace its volume and watcher for trials."""
        symptom = symptom_of(verdict)
        if session and not verdict.at_start and symptom.fault in (*NEED_A_CIRCUMSTANCE, *_VAGUE):
            for circumstance, trial in _trials(symptom, verdict):
                result = self._try(trial, session)
                if result and (found := _cause_if_alike(result, circumstance, symptom)):
                    return Diagnosis(found, result)
        steady = not (session and verdict.after_other_cases) or _repeats(verdict, session)
        return Diagnosis(_cause_without_trials(symptom, verdict), verdict, steady)

    def _try(self, trial: _Trial, session: Session) -> Verdict | None:
        """Return the verdict on the trial's last batch, or None if it is right."""
        if trial not in self._results:
            self._results[trial] = None
            *preparation, (last, expected) = predict(trial)
            with contextlib.suppress(WatcherError, SetupError, UnsupportedError):
                session.begin_case()
                for step, _ in preparation:
                    session.take(step)
                self._results[trial] = _verdict_on(last, expected or [], session)
                session.abandon_case() if self._results[trial] else session.end_case()
        return self._results[trial]


def _verdict_on(step: Step, expected: list[Expected], session: Session) -> Verdict | None:
    try:
        session.take(step)
        session.judge(session.batch.check_exact(expected))
    except WatcherError as error:
        return dataclasses.replace(error.verdict, after_other_cases=False)
    return None


def _cause_if_alike(result: Verdict, circumstance: Circumstance, symptom: Symptom) -> str:
    fault = symptom_of(result).fault
    if fault is not symptom.fault and symptom.fault not in _VAGUE:
        return ""
    return cause_name(fault, circumstance) if fault in NEED_A_CIRCUMSTANCE else cause_name(fault)


def _cause_without_trials(symptom: Symptom, verdict: Verdict) -> str:
    if symptom.fault not in NEED_A_CIRCUMSTANCE:
        return cause_name(symptom.fault)
    done = {step.operation for step in verdict.steps}
    if done & set(operations.BULK):
        return cause_name(symptom.fault, Circumstance.IN_BURST)
    if symptom.received and len(verdict.steps) > 1:
        return cause_name(Fault.MERGED_BITS_LOST)
    late = operations.PAUSE in done
    return cause_name(
        symptom.fault, Circumstance.IN_BACKLOG if late else Circumstance.AFTER_EARLIER_EVENTS
    )


def _trials(symptom: Symptom, verdict: Verdict) -> Iterator[tuple[Circumstance, _Trial]]:
    """Yield ever less plain histories, each with the circumstance that it adds."""
    suspects = _suspects(symptom, verdict)
    bits = [bit for bit in EVENT_BITS if any(mask & bit for mask, *_ in suspects)]
    for bit in bits:
        yield Circumstance[f"ON_{mask_names(bit)}"], _history(bit, _REGULAR, _plain_paths(bit))
    for bit in bits:
        if bit != CLOSE_WRITE and any(mask & bit and mask & ONDIR for mask, *_ in suspects):
            yield Circumstance.ON_DIRECTORIES, _history(bit, MAKE_DIRECTORY, _plain_paths(bit))
    if symptom.fault is not Fault.LOST and operations.PAUSE() in verdict.steps:
        yield Circumstance.ON_PAUSE, (operations.PAUSE(), operations.RESUME())
    placed = [event for event in suspects if event.paths and all(p[:1] == "/" for p in event.paths)]
    for mask, paths, _ in placed[:_MOST_SUSPECTS]:
        yield from _trials_of_an_event(bits_of(mask)[0], mask & ONDIR, paths, verdict)


def _trials_of_an_event(
    bit: int, ondir: int, paths: Paths, verdict: Verdict
) -> Iterator[tuple[Circumstance, _Trial]]:
    if paths == ("/",):
        yield Circumstance.ON_ROOT, (operations.CHANGE_MODE("/"),)
        return
    maker = MAKE_DIRECTORY if ondir and bit != CLOSE_WRITE else _REGULAR
    for step in verdict.history:
        ordinary = step.operation.makes in (None, FileType.regular_file, FileType.directory)
        if not ordinary and step.paths[0] in paths and bit != CLOSE_WRITE:
            yield Circumstance.ON_SPECIAL_FILES, _history(bit, step.operation, _plain_paths(bit))
    depths = [path.count("/") - 1 for path in paths]
    as_deep = ("/d" * depth + name for depth, name in zip(depths, _plain_paths(bit), strict=False))
    yield Circumstance.ON_DEEP_PATHS, _history(bit, maker, tuple(as_deep))
    long = any(map(is_long, paths))
    names = Circumstance.ON_LONG_PATHS if long else Circumstance.ON_UNUSUAL_NAMES
    if len(list(predict(same := _history(bit, maker, paths)))) == len(same):
        yield names, same


def _suspects(symptom: Symptom, verdict: Verdict) -> list[Expected]:
    """Return the events that may have set the fault off. Of some, only the kind is known."""
    if symptom.fault is Fault.LOST and symptom.expected:
        return [symptom.expected]
    suspects = [symptom.expected] if symptom.expected else []
    for operation, paths, _, _ in verdict.steps:
        if operation in (operations.RUN_TOOL, operations.CHURN) or symptom.fault in _VAGUE:
            suspects += (Expected(bit | ONDIR, ()) for bit in EVENT_BITS)
            continue
        reports = operation.reports | (CREATE if operation in operations.TOUCH.values() else 0)
        known = () if operation in operations.BULK else paths
        for bit in bits_of(reports):
            suspects.append(Expected(bit | reports & ONDIR, known if bit == RENAME else known[-1:]))
            if bit in (ATTRIB, RENAME):  # The step does not say whether it is of a directory.
                suspects.append(Expected(bit | ONDIR, ()))
    return suspects


def _plain_paths(bit: int) -> Paths:
    return ("/a", "/b") if bit == RENAME else ("/a",)


def _history(bit: int, maker: Operation, paths: Paths) -> _Trial:
    """Return the shortest history whose last step gives that event."""
    parents = set()
    for path in paths:
        while path := parent_of(path):
            parents.add(path)
    deletion = operations.DELETE_DIRECTORY if maker.reports & ONDIR else operations.DELETE_FILE
    others = {ATTRIB: operations.SET_TIMES[Times.both], CLOSE_WRITE: operations.WRITE}
    last = (others | {RENAME: operations.RENAME}).get(bit, deletion)
    steps = [*map(MAKE_DIRECTORY, sorted(parents)), maker(paths[0])]
    return (*steps, *([] if bit == CREATE else [last(*paths)]))


def _repeats(verdict: Verdict, session: Session | None) -> bool:
    """Return whether a new watcher prints the same. What cannot be tried is taken to."""
    steering = (*BATCH_OPENERS, *BATCH_CLOSERS, operations.RESTART)
    history, problem = verdict.history, verdict.problem
    playable = all(step.operation.call or step.operation in steering for step in history)
    if (
        not session
        or not playable
        or has_odd_launch(verdict)
        or not 0 < len(history) < LONGEST_HISTORY
    ):
        return True
    try:
        session.renew()
        for step in history:
            session.take(step)
    except WatcherError as error:
        return fault_key(error.verdict) == fault_key(verdict)
    except (SetupError, UnsupportedError):
        return True
    if not isinstance(problem, Mismatch) or session.state is not State.IN_USE:
        return (
            session.state is not State.IN_USE
            or symptom_of(verdict).fault not in NEED_A_CIRCUMSTANCE
        )
    pairs = itertools.zip_longest(joined(problem.events), joined(session.batch.events))
    return all(before == again for before, again in pairs)
