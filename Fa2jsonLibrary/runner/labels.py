"""Give each case that has ended its cause, and hold its result against the known failures."""

from collections.abc import Sequence

from robot import result

from ..diagnosis.causes import Fault, cause_name, sentences
from ..diagnosis.findings import Diagnosis, Findings
from ..diagnosis.naming import can_be_named, name_cause
from ..diagnosis.search import Finding
from ..diagnosis.symptoms import symptom_of
from ..reporting.explanation import Explanation, explanation_of
from ..session.session import Session
from ..session.verdict import Verdict
from ..text import printable
from ..watcher.deadline import Miss
from . import private, results
from .failures import Failure, first_failed
from .known_failures import Entry
from .known_results import excuse_for

_WAITS_THAT_A_SEARCH_COSTS = 5


class Labeller:
    """Finds causes, and notes them on results."""

    def __init__(self) -> None:
        self.findings = Findings()
        self.explanations: list[Explanation] = []
        self._explained: set[Finding] = set()
        self._last: tuple[Verdict, Diagnosis] | None = None
        self._first_cases: dict[str, str] = {}  # By the text of a failure that prevents cases.

    def diagnosis_of(self, verdict: Verdict, session: Session | None) -> Diagnosis:
        """Find a verdict's cause, unless it was the last to be asked for."""
        if not self._last or self._last[0] is not verdict:
            self._last = verdict, self.findings.diagnose(verdict, session)
        return self._last[1]

    def explain_once(self, finding: Finding, session: Session) -> Explanation | None:
        """Return a finding's explanation, if it is new."""
        if finding in self._explained:
            return None
        self._explained.add(finding)
        self.explanations.append(explanation_of(finding, session.settings, session.rig.files))
        return self.explanations[-1]

    def label(self, case: result.TestCase, failure: Failure | None, listed: list[Entry]) -> None:
        """Tag a failed case with its cause, and skip it if the file foresees that."""
        symptom = symptom_of(failure.verdict) if failure and failure.verdict else None
        was_judged = not failure or (symptom and not failure.prevents_cases)
        excuse = excuse_for(listed, symptom) if was_judged else None
        given = excuse.cause if excuse else results.reproduced_by(case.tags)
        if symptom and given:
            cause = given if can_be_named(symptom, given) else name_cause(symptom, None)
        elif failure and failure.verdict:
            finding, is_steady = self.diagnosis_of(failure.verdict, None)
            cause = finding.cause
            case.tags.add([] if is_steady else [results.UNSTEADY])
        else:
            cause = cause_name(Fault.SET_UP if failure else Fault.OTHER)
        tag_with_cause(case, cause)
        if case.skipped:  # Robot has done that, since the case is listed.
            case.status, case.message = "FAIL", first_failed(case).message
        if failure and failure.prevents_cases:
            case.tags.add(results.NOT_RUN)
            case.message = self.reference_to(failure) or case.message
            self._first_cases.setdefault(failure.text, case.name)
        elif excuse:
            case.status, case.message = "SKIP", f"Known failure: {cause}.\n{case.message}"
            case.tags.add([results.KNOWN, *[results.UNSTEADY] * excuse.sometimes])
        elif listed and was_judged:
            where = f"line {listed[0].line} of the known failures"
            case.message += f"\nIt fails for {cause}, but {where} has it under {listed[0].cause}."

    def reference_to(self, failure: Failure) -> str:
        """Return a short message for a failure that an earlier case has in full, if one has."""
        if failure.text not in self._first_cases:
            return ""
        what = "The watcher did not start" if failure.verdict else "The set-up failed"
        return f"{what}, as in '{printable(self._first_cases[failure.text])}'."


def needs_a_search(
    case: result.TestCase, verdict: Verdict, listed: list[Entry], known: Sequence[Entry]
) -> bool:
    """One whose cause is given needs none, unless that would spare many cases a whole wait."""
    if excuse := excuse_for(listed, symptom_of(verdict)):
        alike = sum(entry.cause == excuse.cause for entry in known)
        return verdict.miss is Miss.WHOLE and alike >= _WAITS_THAT_A_SEARCH_COSTS
    return not results.reproduced_by(case.tags)


def tag_with_cause(case: result.TestCase, cause: str) -> None:
    """Add the tag, and its description."""
    case.tags.add(results.CAUSE + cause)
    private.describe_tag(results.CAUSE + cause, sentences().get(cause, ""))
