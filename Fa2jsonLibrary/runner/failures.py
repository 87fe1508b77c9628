"""Tie the message that a case failed with to the verdict that it was made from."""

from dataclasses import dataclass

from robot import result

from ..reporting.causes import Fault, cause_name
from ..reporting.diagnosis import Diagnosis, Doctor
from ..reporting.shell import reproducer
from ..session import Session
from ..verdict import Verdict
from . import results

_TELLING_LENGTH = 150  # Robot cuts the middle of a long message.


@dataclass
class _Failure:
    text: str
    verdict: Verdict | None  # None: the set-up failed.
    prevents_cases: bool
    diagnosis: Diagnosis | None = None


class Failures:
    """The failures that keywords have raised. A case may have caught some and carried on."""

    def __init__(self) -> None:
        self.doctor = Doctor()
        self.causes_seen: set[str] = set()
        self._raised: list[_Failure] = []
        self._explained_in: dict[str, str] = {}  # By a text that prevents cases: the first one.

    def note(
        self,
        text: str,
        verdict: Verdict | None,
        *,
        prevents_cases: bool,
        diagnosis: Diagnosis | None = None,
    ) -> None:
        """Remember a failure that a keyword is about to raise."""
        self._raised.append(_Failure(text, verdict, prevents_cases, diagnosis))

    def diagnose(self, message: str, session: Session | None) -> Diagnosis | None:
        """Find the cause behind a message, once. Trials use the session, if it can be spared."""
        failure = self._behind(message)
        if failure and failure.verdict and not failure.diagnosis:
            failure.diagnosis = self.doctor.diagnose(failure.verdict, session)
        return failure.diagnosis if failure else None

    def label(self, case: result.TestCase) -> str:
        """Note a failed case's cause on it, and return that."""
        failure, diagnosis = self._behind(case.message), self.diagnose(case.message, None)
        if diagnosis:
            cause = diagnosis.cause
            results.note_cause(case, cause, reproducer(diagnosis.evidence), steady=diagnosis.steady)
        else:
            cause = cause_name(Fault.SET_UP if failure else Fault.OTHER)
            results.note_cause(case, cause, [])
        if failure and failure.prevents_cases:
            case.tags.add(results.NOT_RUN)
            if failure.text in self._explained_in:
                case.message = self._reference(failure)
            self._explained_in.setdefault(failure.text, case.name)
        self.causes_seen.add(cause)
        return cause

    def label_suite(self, suite: result.TestSuite) -> None:
        """Shorten the message of a set-up that is explained already, or note a teardown's cause."""
        failure = self._behind(suite.message)
        if failure and failure.text in self._explained_in:
            suite.message = self._reference(failure)
        elif diagnosis := self.diagnose(suite.message, None):
            results.note_teardown(suite, diagnosis.cause)
        self._raised.clear()

    def forget_case(self) -> None:
        """Drop what concerned the last case alone."""
        self._raised = [failure for failure in self._raised if failure.prevents_cases][-1:]

    def _behind(self, message: str) -> _Failure | None:
        found = [each for each in self._raised if each.text[:_TELLING_LENGTH] in message]
        return min(found, key=lambda each: message.index(each.text[:_TELLING_LENGTH]), default=None)

    def _reference(self, failure: _Failure) -> str:
        what = "The watcher did not start" if failure.verdict else "The set-up failed"
        return f"{what}, as in '{self._explained_in[failure.text]}'."
