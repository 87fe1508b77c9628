"""The causes that a run has found. A failure that contains one of them needs no new search."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..session.session import Session
from ..session.verdict import Verdict
from ..volume.steps import Step
from ..watcher.deadline import Miss
from . import outline
from .causes import WORDS
from .naming import DEPEND_ON_THE_HISTORY, name_cause
from .outline import Outline
from .replay import Replayer
from .search import Finding, Search
from .symptoms import Symptom, symptom_of

_COMMON = 3


class Diagnosis(NamedTuple):
    """A failure's cause, and whether its case would fail again by itself."""

    finding: Finding
    is_steady: bool = True


class Findings(list[Finding]):
    """Those whose reproducers have failed."""

    def diagnose(self, verdict: Verdict, session: Session | None) -> Diagnosis:
        """Find the cause. Given a session, it may replace its volume and watcher for replays."""
        symptom = symptom_of(verdict)
        past = (*verdict.earlier, *verdict.history)
        if known := self._contained_in(verdict.history, symptom, verdict):
            return Diagnosis(known, known.failures == known.replays)
        if verdict.miss is not Miss.WHOLE and (known := self._common_in(past, symptom)):
            return Diagnosis(known, is_steady=not known.needs_earlier_cases)
        if not session or verdict.at_start:
            return Diagnosis(Finding(name_cause(symptom, None), symptom, verdict))
        search = Search(session, verdict, symptom)
        found = search.within(verdict.history)
        is_steady = bool(found and found.failures == found.replays)
        if not found and verdict.earlier:  # What its watcher saw in earlier cases may matter.
            found = self._contained_in(past, symptom, verdict) or search.within(past)
            if found and found not in self:
                found.needs_earlier_cases = True
        if found and found not in self:
            word = WORDS.get(found.cause)
            if word and Replayer(session, frozenset([word])).passes(found.reproducer):
                found.allowed_by = word
            self.append(found)
        return Diagnosis(found or search.unrepeated(), is_steady)

    def foresee_a_miss(self, history: Sequence[Step]) -> bool:
        """Return whether the history holds one that has outlasted a whole wait on a new watcher."""
        slow = [each.outline for each in self if each.outline and each.verdict.miss is Miss.WHOLE]
        whole = outline.of_a_whole(list(history)) if slow and history else None
        return bool(whole and any(each.is_in(whole) for each in slow))

    def _contained_in(
        self, history: Sequence[Step], symptom: Symptom, verdict: Verdict
    ) -> Finding | None:
        whole = functools.cache(lambda: outline.of_a_whole(history))
        for finding, shape in self._alike(symptom):
            # A search could only give the same name, but it would also make later waits short.
            is_named = symptom.look is finding.symptom.look and not symptom.may_be
            is_named &= symptom.kind not in DEPEND_ON_THE_HISTORY and verdict.miss is not Miss.WHOLE
            if is_named or shape.is_in(whole()):
                return finding
        return None

    def _common_in(self, history: Sequence[Step], symptom: Symptom) -> Finding | None:
        """A fault that searches keep finding in new shapes is not worth a search for each."""
        whole = functools.cache(lambda: outline.of_a_whole(history))
        counts = Counter(each.cause for each in self if each.symptom.kind is symptom.kind)
        for finding, shape in self._alike(symptom):
            if counts[finding.cause] >= _COMMON and shape.is_roughly_in(whole()):
                return finding
        return None

    def _alike(self, symptom: Symptom) -> Iterator[tuple[Finding, Outline]]:
        for finding in self:
            theirs, shape = finding.symptom, finding.outline
            by_number = shape and shape.is_about_numbers and symptom.kind is theirs.kind
            has_its_look = symptom.may_be or symptom.look in finding.looks
            if shape and has_its_look and (by_number or symptom.admits(theirs)):
                yield finding, shape
