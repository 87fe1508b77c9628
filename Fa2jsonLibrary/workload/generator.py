"""Make valid histories from a seed."""

import itertools
import random
from collections.abc import Iterator

from ..volume import operations
from ..volume.operations import ADVANCE, HOLD, PAUSE, RELEASE, RESTART, RESUME
from ..volume.steps import Effect, Step
from .model import Model

MOST_ENTRIES = 64
_LONGEST_PATH = 3000  # Bytes. With the mountpoint, a path stays under PATH_MAX.

# Few, so that they are reused; some are prefixes of others.
_PLAIN_NAMES = ("a", "ab", "a.b", "b", "c", "d")
_AWKWARD_NAMES = (
    *(" a", "a ", "a b", "A", ".a", "...", "a.", "-a", "a~", "#1", "a (deleted)", "null", "0"),
    *('"', "'", "\\", "a\\n", "\\u0041", '","new":"', "%s%n", "${a}", "{0}", "*", "<b>", "a=b"),
    *("\n", "a\r", "\t", "\x01", "\x1b[0m", "\x7f", "\x85", "\u2028", "\ufeffa", "\uffff"),
    *("\u00e9", "e\u0301", "\u65e5\u672c", "\U0001f600", "x" * 255, "\u20ac" * 85),
)
WEIGHTS = {
    operations.MAKE_FILE: 4,
    operations.WRITE: 6,
    operations.CHANGE_MODE: 2,
    operations.MAKE_HARD_LINK: 5,
    operations.MAKE_SYMLINK: 1,
    operations.DELETE_FILE: 10,
    operations.MAKE_DIRECTORY: 5,
    operations.DELETE_DIRECTORY: 14,
    operations.RENAME: 12,
    operations.EXCHANGE: 3,
}
_CHOICES = [operation for operation, weight in WEIGHTS.items() for _ in range(weight)]
_RUN_LENGTHS = (2, 3, 5, 8, 13, 21, 34, 55)
_BEFORE_RESTART = 60
_RACE_LENGTHS = (2, 2, 3, 5)
_MOST_CALLS_BETWEEN = 20
_BETWEEN_RESTARTS = 200

_RECENT = 4
_CHANCE_OF_RECENT_PATH = 0.5
_CHANCE_OF_EXISTING_TARGET = 0.3


def lockstep(seed: int, count: int) -> Iterator[Step]:
    """Yield that many operations."""
    return itertools.islice(_Generator(seed), count)


def backlog(seed: int, count: int) -> Iterator[Step]:
    """Yield that many operations, in runs with the watcher paused.

    The watcher is restarted once, early on, so that some directories are older than it is.
    """
    generator = _Generator(seed)
    done = 0
    while done < count:
        length = min(generator.random.choice(_RUN_LENGTHS), count - done)
        yield generator.take(PAUSE())
        yield from itertools.islice(generator, length)
        yield generator.take(RESUME())
        if done < _BEFORE_RESTART <= done + length < count:
            yield generator.take(RESTART())
        done += length


def races(seed: int, count: int) -> Iterator[Step]:
    """Yield that many operations, in short runs between which a held watcher makes some calls.

    The watcher is restarted now and then, since it looks up only directories that it has not met.
    """
    generator = _Generator(seed)
    done = 0
    while done < count:
        length = min(generator.random.choice(_RACE_LENGTHS), count - done)
        yield generator.take(HOLD())
        for left in reversed(range(length)):
            yield next(generator)
            if left:
                yield ADVANCE().with_values(generator.random.randint(1, _MOST_CALLS_BETWEEN))
        yield generator.take(RELEASE())
        if (
            done // _BETWEEN_RESTARTS < (done + length) // _BETWEEN_RESTARTS
            and done + length < count
        ):
            yield generator.take(RESTART())
        done += length


class _Generator(Iterator[Step]):
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self._model = Model(MOST_ENTRIES, _LONGEST_PATH)
        self._recent: list[str] = []

    def __next__(self) -> Step:
        while True:
            step = self._propose()
            if self._model.apply(step) is not None:
                self._recent = [*self._recent, *step.paths][-_RECENT:]
                return step

    def take(self, step: Step) -> Step:
        self._model.apply(step)
        return step

    def _propose(self) -> Step:
        operation = self.random.choice(_CHOICES)
        effect = operation.effect
        if effect is Effect.CREATES:
            return operation(self._new_path())
        if effect in (Effect.LINKS, Effect.RENAMES, Effect.EXCHANGES):
            exists = effect is Effect.EXCHANGES or self.random.random() < _CHANCE_OF_EXISTING_TARGET
            return operation(self._path(), self._path() if exists else self._new_path())
        return operation(self._path())

    def _path(self) -> str:
        """Choose a path. Going back to recent ones makes deep trees, round trips and merges."""
        if self._recent and self.random.random() < _CHANCE_OF_RECENT_PATH:
            return self.random.choice(self._recent)
        return self.random.choice(list(self._model.entries))

    def _new_path(self) -> str:
        names = self.random.choice((_PLAIN_NAMES, _PLAIN_NAMES, _AWKWARD_NAMES))
        return f"{self._path()}/{self.random.choice(names)}"
