"""From a verdict to its cause.

Some symptoms have many causes. For those, the watcher is tried on the plainest history that gives
the same kind of event, and then with one of the case's circumstances at a time. The first trial
that fails alike names the cause. Each trial is made once in a run.
"""

import contextlib
from typing import NamedTuple

from ..checks.exact import joined
from ..contract.events import Expected
from ..contract.problems import Mismatch
from ..errors import SetupError, UnsupportedError
from ..session import LONGEST_HISTORY, Session
from ..verdict import Verdict, WatcherError
from ..volume import operations
from ..volume.operations import BATCH_CLOSERS, BATCH_OPENERS
from ..volume.steps import Step
from ..workload.model import predict
from .causes import NEED_A_CIRCUMSTANCE, Circumstance, Fault, cause_name
from .symptoms import Symptom, symptom_of
from .trials import VAGUE, Trial, trials
from .wrong_paths import has_odd_launch

_MANY_STEPS = 100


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
        if session and not verdict.at_start and symptom.fault in (*NEED_A_CIRCUMSTANCE, *VAGUE):
            for circumstance, trial in trials(symptom, verdict):
                result = self._try(trial, session)
                if result and (found := _cause_if_alike(result, circumstance, symptom)):
                    return Diagnosis(found, result)
        steady = _repeats(verdict, session) if session and verdict.after_other_cases else True
        return Diagnosis(_cause_without_trials(symptom, verdict), verdict, steady)

    def _try(self, trial: Trial, session: Session) -> Verdict | None:
        """Return the verdict on the trial's last batch, or None if it is right."""
        if trial not in self._results:
            self._results[trial] = None
            *preparation, (last, expected) = predict(trial)
            with contextlib.suppress(WatcherError, SetupError, UnsupportedError):
                session.begin_case()
                for step, _ in preparation:
                    session.take(step)
                self._results[trial] = _verdict_on(last, expected or [], session)
                if self._results[trial]:
                    session.abandon_case()
                session.end_case()
        return self._results[trial]


def _verdict_on(step: Step, expected: list[Expected], session: Session) -> Verdict | None:
    try:
        session.take(step)
        session.judge(session.batch.check_exact(expected))
    except WatcherError as error:
        return error.verdict
    return None


def _cause_if_alike(result: Verdict, circumstance: Circumstance, symptom: Symptom) -> str:
    found = symptom_of(result)
    fault = found.fault
    if found.key != symptom.key and symptom.fault not in VAGUE:
        return ""
    if fault is Fault.LOST and found.received and circumstance is Circumstance.IN_BACKLOG:
        return cause_name(Fault.MERGED_BITS_LOST)
    return cause_name(fault, circumstance) if fault in NEED_A_CIRCUMSTANCE else cause_name(fault)


def _cause_without_trials(symptom: Symptom, verdict: Verdict) -> str:
    if symptom.fault not in NEED_A_CIRCUMSTANCE:
        return cause_name(symptom.fault)
    done = {step.operation for step in verdict.steps}
    if done & set(operations.BULK):
        return cause_name(symptom.fault, Circumstance.IN_BURST)
    # After so many events, a pause is the lesser circumstance.
    if len(verdict.history) >= _MANY_STEPS:
        return cause_name(symptom.fault, Circumstance.AFTER_EARLIER_EVENTS)
    late = operations.PAUSE in done
    return cause_name(
        symptom.fault, Circumstance.IN_BACKLOG if late else Circumstance.AFTER_EARLIER_EVENTS
    )


def _repeats(verdict: Verdict, session: Session) -> bool:
    """Return whether a new watcher does the same. What cannot be tried is taken to."""
    if not _can_be_replayed(verdict):
        return True
    symptom = symptom_of(verdict)
    try:
        session.renew()
        for step in verdict.history:
            session.take(step)
    except WatcherError as error:
        return symptom_of(error.verdict).key == symptom.key
    except (SetupError, UnsupportedError):
        return True
    if isinstance(verdict.problem, Mismatch) and not session.state.batch_is_open:
        return joined(verdict.problem.events) == joined(session.batch.events)
    return symptom.fault not in (Fault.EXITS, Fault.HANGS)


def _can_be_replayed(verdict: Verdict) -> bool:
    steering = (*BATCH_OPENERS, *BATCH_CLOSERS, operations.RESTART)
    whole = 0 < len(verdict.history) < LONGEST_HISTORY and not has_odd_launch(verdict)
    return whole and all(s.operation.call or s.operation in steering for s in verdict.history)
