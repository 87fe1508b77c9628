"""The search for one failure's cause: confirm it, shrink it, try the result, and name it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..contract.capabilities import Capability
from ..model.script import script, valid
from ..model.tree import History
from ..session.session import Session
from ..session.verdict import Verdict
from ..volume import operations
from ..volume.steps import Step
from ..watcher.deadline import Miss
from . import cuts, outline
from .causes import Fault
from .naming import DEPEND_ON_THE_HISTORY, name_cause
from .outline import Outline, Trait
from .replay import Replayer, Sighting
from .shrinker import Shrinker
from .symptoms import Symptom
from .translation import translations

_TRIES = 3  # Of what depends on timing.
_SHORT = 10  # So few steps are worth as many tries, as the kernel's merging is a matter of timing.
_REPEATS_FOR = 1  # Seconds.
_REST, _MOST_RESTS = 0.15, 6
_LEFT_TO_CHANCE = frozenset(
    (*operations.BULK, operations.BEGIN_BATCH, operations.ADVANCE, operations.RUN_TOOL)
) | {operations.WORK_FREELY, operations.EVERY_START}


@dataclass(eq=False)
class Finding:
    """A cause, and what has been seen of it."""

    cause: str
    symptom: Symptom
    verdict: Verdict
    # A script that has failed on a new watcher, with whole waits. It is empty if none did.
    reproducer: Sequence[Step] = ()
    outline: Outline | None = None
    replays: int = 0  # Of that script, or else of the case's history.
    failures: int = 0
    is_minimal: bool = True  # Shrinking did not run out of time.
    needs_speed: bool = False
    looks: set[Fault] = field(default_factory=set)  # What its failures have resembled.
    needs_earlier_cases: bool = False
    allowed_by: Capability | None = None  # With this in LACKS, the reproducer passes.


class Search:
    """Replays for one symptom."""

    def __init__(self, session: Session, verdict: Verdict, symptom: Symptom) -> None:
        self._replayer, self._verdict, self._symptom = Replayer(session), verdict, symptom
        self._seconds = session.settings.shrink_time
        self._passed: set[tuple[Step, ...]] = set()
        self._replays = 0

    def within(self, history: Sequence[Step]) -> Finding | None:
        """Return the cause of the failure, or None if this history does not show it."""
        deadline = time.monotonic() + self._seconds
        if first := self._in_the_model(history):
            shrinker = Shrinker(first, self._trial, deadline)
            is_minimal = shrinker.shrink()
            smallest = _with_only_the_last_check(shrinker.history)
            found = self._tried(smallest, shrinker.sighting, is_minimal=is_minimal)
            # A short wait can mislead the shrinker, if the watcher now and then takes its time.
            whole = _with_only_the_last_check(valid(first.steps))
            return (
                found or (whole != smallest and self._tried(whole, first, is_minimal=False)) or None
            )
        # The model cannot follow what makes it fail, so only the case's own check can tell.
        steps = [s for s in history[:-1] if s.operation not in operations.CHECKS] + [*history[-1:]]
        for _ in range(_TRIES if len(steps) <= _SHORT or _is_left_to_chance(steps) else 1):
            if sighting := self._play(steps):
                return self._as_it_is(steps, sighting)
        return None

    def unrepeated(self) -> Finding:
        """Return the little that can be said if no replay has failed."""
        cause = name_cause(self._symptom, None)
        return Finding(cause, self._symptom, self._verdict, replays=self._replays)

    def _in_the_model(self, history: Sequence[Step]) -> Sighting | None:
        paths = self._symptom.expected.paths if self._symptom.expected else ()
        for translation in translations(history):
            for candidate in (*_quick_cuts(translation, paths), translation):
                if sighting := self._trial(candidate, self._symptom):
                    return sighting
        return None

    def _as_it_is(self, steps: History, sighting: Sighting) -> Finding | None:
        # That replay has shown what its programs did, which may not have been known.
        observed = sighting.verdict.history
        if any(step.parts for step in observed) and self._in_the_model(observed):
            return self.within(observed)
        return self._tried(steps, sighting, is_minimal=False)

    def _trial(self, history: History, symptom: Symptom) -> Sighting | None:
        """One that is left to chance must fail twice, lest it shrink to what rarely does."""
        if not history or tuple(history) in self._passed:
            return None
        sighting = self._play(list(script(history)), symptom)
        if sighting and _is_left_to_chance(history):
            sighting = self._play(list(script(history)), symptom)
        if not sighting:
            self._passed.add(tuple(history))
        return sighting

    def _play(self, steps: History, symptom: Symptom | None = None) -> Sighting | None:
        if not self._replayer.can_start:
            return None
        self._replays += 1
        return self._replayer.play(steps, symptom or self._symptom, whole_waits=False)

    def _tried(self, steps: History, last: Sighting, *, is_minimal: bool) -> Finding | None:
        """Play a script as it will be offered, and name the cause if it fails."""
        results: list[Sighting | None] = []
        if last.verdict.miss is not Miss.CUT_SHORT and _acts(last.steps) == _acts(steps):
            results.append(last)
        is_dear = any(step.operation in operations.SELF_JUDGING for step in steps)
        until = time.monotonic() + _REPEATS_FOR * (not is_dear)
        while len(results) < _TRIES and (not any(results) or time.monotonic() < until):
            results.append(self._replayer.play(steps, last.symptom, whole_waits=True))
        if not (failed := [each for each in results if each]):
            return None
        _, verdict, symptom = failed[-1]
        shape = outline.of_a_minimal(steps, is_shrunk=valid(steps) == _acts(steps))
        needs_speed = all(results) and self._needs_speed(steps, symptom, shape)
        return Finding(
            name_cause(symptom, shape, needs_speed=needs_speed),
            *(symptom, verdict, steps, shape, len(results), len(failed), is_minimal, needs_speed),
            {symptom.look, self._symptom.look},
        )

    def _needs_speed(self, steps: History, symptom: Symptom, shape: Outline) -> bool:
        """Return whether it passes if the watcher may rest between its steps."""
        is_worth_a_try = (
            symptom.kind in DEPEND_ON_THE_HISTORY and 1 < len(_acts(steps)) <= _MOST_RESTS
        )
        if not is_worth_a_try or shape.traits - {Trait.DEPTH, Trait.OLD_TREE}:
            return False
        return not self._replayer.play(steps, symptom, whole_waits=False, rest=_REST)


def _quick_cuts(history: History, paths: tuple[str, ...]) -> Iterator[History]:
    """A small part usually fails too, which saves playing a long history again."""
    if history:
        yield valid(next(cuts.concerning(history, paths)))


def _acts(steps: Sequence[Step]) -> History:
    return [step for step in steps if step.operation not in operations.CHECKS]


def _with_only_the_last_check(history: History) -> History:
    whole = list(script(history))
    last = max(at for at, step in enumerate(whole) if step.operation not in operations.CHECKS)
    return [*_acts(whole[:last]), *whole[last:]]


def _is_left_to_chance(steps: Sequence[Step]) -> bool:
    return any(step.operation in _LEFT_TO_CHANCE for step in steps)
