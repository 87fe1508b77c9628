"""Cut a failing history down to a short one with the same symptom.

Hypothesis is no help here. It edits the random choices behind a history, so dropping one step
changes what all later ones mean, and it makes up for that with thousands of tries. Here each try
costs a mount and a start of the watcher.
"""

import time
from collections.abc import Callable, Iterable

from ..model.script import valid
from ..model.tree import History
from . import cuts
from .replay import Sighting
from .symptoms import Symptom

# Plays a valid history with the model's checks, and returns any sighting of the symptom.
Trial = Callable[[History, Symptom], Sighting | None]


class _OutOfTimeError(Exception):
    pass


class Shrinker:
    """Holds the smallest history that is known to show a symptom."""

    def __init__(self, first: Sighting, trial: Trial, deadline: float) -> None:
        self.history, self.sighting = valid(first.steps), first
        self._trial, self._deadline = trial, deadline

    def shrink(self) -> bool:
        """Shrink until nothing more can go, and return False if time ran out first."""
        smallest = None
        try:
            while smallest != self.history:
                smallest = self.history
                # Those that can change the cause's name come first, in case time runs out.
                self._try_each(cuts.concerning(self.history, self._paths))
                self._exhaust(cuts.with_less_chance)
                self._try_each([next(cuts.with_plainer_names(self.history))])
                self._exhaust(cuts.with_fewer_files, cuts.without_an_operation)
                self._remove_stretches()
                self._exhaust(cuts.endings, cuts.with_plainer_operations, cuts.with_plainer_names)
        except _OutOfTimeError:
            return False
        return True

    @property
    def _paths(self) -> tuple[str, ...]:
        expected = self.sighting.symptom.expected
        return expected.paths if expected else ()

    def _exhaust(self, *ways: cuts.Cut) -> None:
        for cut in ways:
            while self._try_each(cut(self.history)):
                pass

    def _remove_stretches(self) -> None:
        for stretch in cuts.stretches(len(self.history)):
            if stretch.start < len(self.history):
                kept = {*range(len(self.history))} - {*stretch}
                self._try_each([cuts.keeping(self.history, kept)])

    def _try_each(self, candidates: Iterable[History]) -> bool:
        size = cuts.size(self.history)
        for candidate in map(valid, candidates):
            if time.monotonic() > self._deadline:
                raise _OutOfTimeError
            is_smaller = candidate and cuts.size(candidate) < size
            if is_smaller and (sighting := self._trial(candidate, self.sighting.symptom)):
                self.history, self.sighting = valid(sighting.steps), sighting
                return True
        return False
