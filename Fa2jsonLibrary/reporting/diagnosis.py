"""From a verdict to its cause.

The watcher is tried on the plainest history that gives the same kind of event. If that is right and
the symptom has many causes, it is tried with one of the case's circumstances at a time.
The first trial that fails alike names the cause. Each trial is made once in a run.
"""

import contextlib
from typing import NamedTuple

from ..checks.exact import joined
from ..contract.problems import Gap, Mismatch, Unexplained
from ..errors import SetupError, UnsupportedError
from ..session import LONGEST_HISTORY, Session
from ..verdict import Verdict, WatcherError
from ..volume import operations
from ..volume.operations import ADVANCE
from ..workload.model import predict
from .causes import INVENTED, NEED_A_CIRCUMSTANCE, Circumstance, Fault, cause_name
from .symptoms import Symptom, symptom_of
from .trials import (
    EVERY_KIND,
    PATH_FAULTS,
    VAGUE,
    Trial,
    common_trials,
    further_trials,
    lookalike_trials,
    plain_trials,
    suspects_of,
)
from .wrong_paths import has_odd_launch

_UNCLEAR = (*NEED_A_CIRCUMSTANCE, *VAGUE)
# What a race gives. Any other symptom says more by itself, even if it took a race to show it.
_OF_A_RACE = (*NEED_A_CIRCUMSTANCE, *PATH_FAULTS, Fault.NO_PATH, Fault.NO_PATH_ONCE_GONE)
_SAY_LITTLE = (Fault.EXITS, Fault.HANGS, Fault.TREE_UNEXPLAINED)
_MANY_STEPS = 100
_MANY_LOST = 100  # Fewer are more likely lost to the burst than to the size of the tree.


class Diagnosis(NamedTuple):
    """A cause, the verdict that shows it best, and whether the case fails on a new watcher too."""

    cause: str
    evidence: Verdict
    steady: bool = True


class Doctor:
    """Finds causes, and remembers its trials."""

    def __init__(self) -> None:
        self._results: dict[Trial, Verdict | None] = {}

    def diagnose(self, verdict: Verdict, session: Session | None) -> Diagnosis:
        """Name the cause. Given a session, it may replace its volume and watcher for trials."""
        symptom = symptom_of(verdict)
        if not session or verdict.at_start:
            return Diagnosis(_cause_without_trials(symptom, verdict), verdict)
        if operations.START_HELD() in verdict.steps:  # The same start has passed with no race.
            fault = Fault.RACE_AT_START if symptom.fault in _OF_A_RACE else symptom.fault
            return Diagnosis(cause_name(fault), verdict)
        if found := self._by_plain_trials(symptom, verdict, session):
            return found
        found = self._by_further_trials(symptom, verdict, session)
        if found.evidence is verdict:
            if self._needs_the_race(symptom, verdict, session):
                found = Diagnosis(cause_name(Fault.RACE), verdict)
            if found.cause == cause_name(Fault.RACE) or symptom.fault in _SAY_LITTLE:
                found = self._by_common_trials(verdict, session) or found
        if not verdict.after_other_cases or _repeats(verdict, session):
            return found
        if found.evidence is verdict and symptom.fault in NEED_A_CIRCUMSTANCE:
            found = Diagnosis(cause_name(symptom.fault, Circumstance.AFTER_EARLIER_EVENTS), verdict)
        return found._replace(steady=False)

    def _needs_the_race(self, symptom: Symptom, verdict: Verdict, session: Session) -> bool:
        """Return whether the watcher ran in mid-batch, and is right if it merely lags instead."""
        done = {step.operation for step in verdict.steps}
        # Of writers at full speed, only a wrong path points to a race rather than to the load.
        freely = operations.WORK_FREELY in done and symptom.fault in PATH_FAULTS
        if not (freely or (ADVANCE in done and symptom.fault in _OF_A_RACE)):
            return False
        paused = {
            operations.BEGIN_BATCH(): operations.PAUSE(),
            operations.END_BATCH(): operations.RESUME(),
        }
        lagging = tuple(paused.get(s, s) for s in verdict.history if s.operation is not ADVANCE)
        return not self._try(lagging, session)

    def _by_plain_trials(
        self, symptom: Symptom, verdict: Verdict, session: Session
    ) -> Diagnosis | None:
        """Whatever is wrong with the plainest such event is more basic than what the case saw."""
        if symptom.fault in _UNCLEAR or isinstance(verdict.problem, Mismatch):
            for circumstance, trial in plain_trials(suspects_of(symptom, verdict)):
                result = self._try(trial, session)
                if result and _ends_the_watcher(result) == _ends_the_watcher(verdict):
                    return Diagnosis(_cause_of(symptom_of(result), circumstance), result)
        return None

    def _by_further_trials(self, symptom: Symptom, verdict: Verdict, session: Session) -> Diagnosis:
        for fault, trial in lookalike_trials(symptom, verdict):
            result = self._try(trial, session)
            shown = Fault.LOST if symptom.fault is Fault.LOST else fault
            if result and symptom_of(result).fault is shown:
                return Diagnosis(cause_name(fault), result)
        for circumstance, trial in (
            further_trials(symptom, verdict) if symptom.fault in _UNCLEAR else ()
        ):
            if result := self._try(trial, session):
                found = symptom_of(result)
                if found.key == symptom.key or symptom.fault in VAGUE:
                    return Diagnosis(_cause_of(found, circumstance), result)
        if symptom.fault in (Fault.REPEATED, Fault.OUT_OF_ORDER):  # An invented event can look so.
            for _, trial in plain_trials(EVERY_KIND):
                result = self._try(trial, session)
                if result and (fault := symptom_of(result).fault) in INVENTED:
                    return Diagnosis(cause_name(fault), result)
        if symptom.fault is Fault.NAME_ALTERED:  # Its trial has shown that the name is not why.
            return Diagnosis(cause_name(Fault.WRONG_PATH), verdict)
        return Diagnosis(_cause_without_trials(symptom, verdict), verdict)

    def _by_common_trials(self, verdict: Verdict, session: Session) -> Diagnosis | None:
        """What no other trial explains is put down to a common fault, if the watcher has one."""
        for circumstance, trial in common_trials(verdict):
            result = self._try(trial, session)
            if result and _ends_the_watcher(result) == _ends_the_watcher(verdict):
                return Diagnosis(_cause_of(symptom_of(result), circumstance), result)
        return None

    def _try(self, trial: Trial, session: Session) -> Verdict | None:
        """Return the verdict on the trial, or None if it is right or cannot be made."""
        if trial not in self._results:
            self._results[trial] = None
            with contextlib.suppress(WatcherError, SetupError, UnsupportedError):
                result = _verdict_on(trial, session)
                # An earlier trial may have misled that watcher. This time it is a new one.
                again = result and result.after_other_cases
                self._results[trial] = _verdict_on(trial, session) if again else result
        return self._results[trial]


def _verdict_on(trial: Trial, session: Session) -> Verdict | None:
    """Judge the trial's last batch. What goes wrong before that is raised."""
    *preparation, (last, expected) = predict(trial)
    session.begin_case()
    for step, _ in preparation:
        session.take(step)
    try:
        session.take(last)
        session.expect(expected or [])
    except WatcherError as error:
        session.abandon_case()
        return error.verdict
    session.end_case()
    return None


def _ends_the_watcher(verdict: Verdict) -> bool:
    return symptom_of(verdict).fault in (Fault.EXITS, Fault.HANGS)


def _cause_of(found: Symptom, circumstance: Circumstance) -> str:
    if found.fault is Fault.LOST and found.received and circumstance is Circumstance.IN_BACKLOG:
        return cause_name(Fault.MERGED_BITS_LOST)
    if found.fault in NEED_A_CIRCUMSTANCE:
        return cause_name(found.fault, circumstance)
    return cause_name(found.fault)


def _cause_without_trials(symptom: Symptom, verdict: Verdict) -> str:
    if isinstance(verdict.problem, Unexplained) and symptom.fault in VAGUE:
        gaps = {gap for gap, _ in verdict.problem.findings}
        if not gaps & {Gap.IMPOSSIBLE, Gap.NOT_NEW}:
            return cause_name(Fault.LOST, Circumstance.AFTER_EARLIER_EVENTS)
    if symptom.fault not in NEED_A_CIRCUMSTANCE:
        return cause_name(symptom.fault)
    return cause_name(symptom.fault, _likeliest_circumstance(verdict))


def _likeliest_circumstance(verdict: Verdict) -> Circumstance:
    done, problem = {step.operation for step in verdict.steps}, verdict.problem
    few_lost = isinstance(problem, Mismatch) and len(problem.missing) < _MANY_LOST
    tests = (
        (verdict.on_odd_mount, Circumstance.ON_UNUSUAL_MOUNTS),
        (operations.START in done, Circumstance.AT_START),
        (operations.FILL_OLD_DIRECTORIES in done and not few_lost, Circumstance.IN_A_LARGE_TREE),
        (done & {*operations.BULK}, Circumstance.IN_BURST),
        # After so many events, a pause is the lesser circumstance.
        (len(verdict.history) >= _MANY_STEPS, Circumstance.AFTER_EARLIER_EVENTS),
        (done & {operations.PAUSE, operations.HOLD}, Circumstance.IN_BACKLOG),
    )
    return next((each for applies, each in tests if applies), Circumstance.AFTER_EARLIER_EVENTS)


def _repeats(verdict: Verdict, session: Session) -> bool:
    """Return whether a new watcher does the same. What cannot be tried is taken to."""
    if not _can_be_replayed(verdict):
        return True
    try:
        session.renew()
        for step in verdict.history:
            session.take(step)
    except WatcherError as error:
        return symptom_of(error.verdict).key == symptom_of(verdict).key
    except (SetupError, UnsupportedError):
        return True
    if isinstance(verdict.problem, Mismatch) and not session.state.batch_is_open:
        if session.batch.leeway.is_unordered:
            return bool(session.batch.check_exact(verdict.problem.expected))
        return joined(verdict.problem.events) == joined(session.batch.events)
    return not _ends_the_watcher(verdict)


def _can_be_replayed(verdict: Verdict) -> bool:
    whole = 0 < len(verdict.history) < LONGEST_HISTORY and not has_odd_launch(verdict)
    return whole and all(
        s.operation.call or s.operation in operations.STEERING for s in verdict.history
    )
