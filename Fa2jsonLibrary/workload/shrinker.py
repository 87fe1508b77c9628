"""Cut a failing history down to a short one that shows the same fault."""

import itertools
import string
import time
from collections.abc import Callable, Iterable, Iterator

from ..verdict import Ending, Verdict, WatcherError
from ..volume.steps import Step
from . import cuts
from .model import History, predict

# Plays a history from scratch, yielding each step before it is taken.
Player = Callable[[Iterable[Step]], Iterator[Step]]


class _StopError(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class Shrinker:
    """Holds the smallest history that is known to show a fault, and its verdict."""

    def __init__(
        self, history: History, verdict: Verdict, play: Player, fault: Callable[[Verdict], object]
    ) -> None:
        """``fault`` tells faults apart. A history that shows another is no use."""
        self.history, self.verdict = _valid(history), verdict
        self.repeated = False
        self._play, self._fault = play, fault
        self._deadline = 0.0
        self._useless: set[int] = set()

    def shrink(self, seconds: float) -> Ending:
        """Shrink until nothing more can go, or time is up."""
        self._deadline = time.monotonic() + seconds
        try:
            # A small part usually fails too, which saves playing a long history again.
            relevant = cuts.only_what_concerns_the_failure
            quick = itertools.chain(relevant(self.history), cuts.endings(self.history))
            smallest = None if self._try_each(quick) or self._fails(self.history) else self.history
            while smallest != self.history:
                smallest = self.history
                self._exhaust(relevant, cuts.without_an_operation)
                self._remove_stretches()
                self._exhaust(cuts.endings, cuts.in_one_process, cuts.with_a_plainer_name)
        except _StopError as stop:
            return stop.ending
        return Ending.FINISHED

    def _exhaust(self, *ways: Callable[[History], Iterator[History]]) -> None:
        for cut in ways:
            while self._try_each(cut(self.history)):
                pass

    def _remove_stretches(self) -> None:
        length = len(self.history)
        while length := length // 2:
            for start in reversed(range(0, len(self.history), length)):
                kept = {*range(start), *range(start + length, len(self.history))}
                self._try_each([cuts.keeping(self.history, kept)])

    def _try_each(self, candidates: Iterable[History]) -> bool:
        for candidate in map(_valid, candidates):
            self._check_time()
            if _size(candidate) < _size(self.history) and self._fails(candidate):
                return True
        return False

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise _StopError(Ending.OUT_OF_TIME)

    def _fails(self, history: History) -> bool:
        key = hash(tuple(history))
        if key in self._useless or not history:
            return False
        played = []
        try:
            for step in self._play(history):
                self._check_time()
                played.append(step)
        except WatcherError as error:
            if error.verdict.at_start:  # That says nothing of this history.
                raise _StopError(Ending.NO_RESTART) from None
            if self._fault(error.verdict) == self._fault(self.verdict):
                self.history, self.verdict, self.repeated = _valid(played), error.verdict, True
                return True
        self._useless.add(key)
        return False


def _valid(history: History) -> History:
    return [step for step, _ in predict(history)]


def _size(history: History) -> tuple[int, ...]:
    paths = "".join(path for step in history for path in step.paths)
    odd_characters = sum(each not in string.ascii_lowercase for each in paths)
    return len(history), len(paths), odd_characters, sum(bool(step.process) for step in history)
