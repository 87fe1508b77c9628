"""Draw valid steps from a seed, one after another."""

import random
from collections.abc import Iterator

from ..model.tree import Model
from ..volume import operations
from ..volume.calls import FileType
from ..volume.open_files import Access
from ..volume.steps import Effect, Step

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
_MIXED_WEIGHTS = WEIGHTS | {
    operations.OPEN_FILE[Access.write]: 12,
    operations.OPEN_FILE[Access.read]: 2,
    operations.CLOSE_FILE: 3,
    operations.MAKE_ENTRY[FileType.fifo]: 1,
    operations.RESIZE: 3,
    operations.SET_DATE: 2,
}
_ODD_VALUES = {
    operations.CHANGE_MODE: ("000", "111", "1777"),
    operations.RESIZE: (0, 1, 5 << 30),
    operations.SET_DATE: (0, -1, 4_000_000_000),
    operations.MAKE_SYMLINK: ("nowhere", ".", "a"),
}
_PROCESSES = ("", "1", "2")
_MOST_HELD = 6
_RECENT = 4
_CHANCE_OF_RECENT_PATH = 0.5
_CHANCE_OF_EXISTING_TARGET = 0.3


class Steps(Iterator[Step]):
    """Endless steps of one process."""

    _weights = WEIGHTS

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self._choices = [each for each, weight in self._weights.items() for _ in range(weight)]
        self._model = Model(MOST_ENTRIES, _LONGEST_PATH)
        self._recent: list[str] = []

    def __next__(self) -> Step:
        while True:
            step = self._propose()
            if self._model.apply(step) is not None:
                self._recent = [*self._recent, *step.paths][-_RECENT:]
                return step

    def _propose(self) -> Step:
        operation = self.random.choice(self._choices)
        effect = operation.effect
        if effect is Effect.CREATES:
            return operation(self._new_path())
        if effect in (Effect.LINKS, Effect.RENAMES, Effect.EXCHANGES):
            exists = effect is Effect.EXCHANGES or self._takes_an_existing_target()
            return operation(self._path(), self._path() if exists else self._new_path())
        return operation(self._path())

    def _takes_an_existing_target(self) -> bool:
        return self.random.random() < _CHANCE_OF_EXISTING_TARGET

    def _path(self) -> str:
        """Choose a path. Going back to recent ones makes deep trees, round trips and merges."""
        if self._recent and self.random.random() < _CHANCE_OF_RECENT_PATH:
            return self.random.choice(self._recent)
        return self.random.choice(list(self._model.entries))

    def _new_path(self) -> str:
        names = self.random.choice((_PLAIN_NAMES, _PLAIN_NAMES, _AWKWARD_NAMES))
        return f"{self._path()}/{self.random.choice(names)}"


class MixedSteps(Steps):
    """Those of several processes, which keep files open and give entries odd metadata."""

    _weights = _MIXED_WEIGHTS

    def _propose(self) -> Step:
        step, held = super()._propose(), list(self._model.held)
        if held and (step.operation is operations.CLOSE_FILE or len(held) > _MOST_HELD):
            process, path = self.random.choice(held)
            return operations.CLOSE_FILE(path)._replace(process=process)
        if values := _ODD_VALUES.get(step.operation):
            step = step.with_values(self.random.choice(values))
        return step._replace(process=self.random.choice(_PROCESSES))


class UniquelyNamedSteps(Steps):
    """Steps that use no name twice, so that the queue leaves no path in doubt."""

    _weights = WEIGHTS | {operations.EXCHANGE: 0}

    def _takes_an_existing_target(self) -> bool:
        return False

    def _new_path(self) -> str:
        return f"{self._path()}/{self.random.getrandbits(48):x}"
