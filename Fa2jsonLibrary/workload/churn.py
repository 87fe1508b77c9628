"""Make and remove entries again and again, each time under a new name."""

import enum
import itertools
import os
import timeit
from collections.abc import Callable

from ..contract.events import lineage
from ..session.session import Session
from ..volume import calls, operations
from ..volume.steps import Step

_CYCLES_A_BATCH = 50
# A watcher that prints only every so often gets batches as large as the volume has room for.
_SLOW_ANSWER, _MOST_CYCLES_A_BATCH, _FILES_A_CYCLE = 0.01, 800, 2.5
_DEEP = "/".join(["", *["d" * 250] * 8])
_NAME_LENGTH = 240


class Churn(enum.Enum):
    """What is made and removed."""

    directories = enum.auto()
    unmoved_directories = enum.auto()  # No rename makes a watcher empty its cache of paths.
    files = enum.auto()
    links = enum.auto()  # Files, and now and then a rename replaces one of a file's two names.

    @property
    def is_of_directories(self) -> bool:
        """Whether each entry is a directory, with a file in it."""
        return self in (Churn.directories, Churn.unmoved_directories)


def one_cycle(churn: Churn) -> tuple[Step, ...]:
    """Return the plain steps that a churn is like: a cycle with a short path, and with a long."""
    steps: list[Step] = []
    for folder, path in (("", "/cycle"), (_DEEP, f"{_DEEP}/{'x' * _NAME_LENGTH}")):
        steps += map(operations.MAKE_DIRECTORY, sorted(lineage(folder)))
        if churn.is_of_directories:
            entry = f"{path}/entry"
            steps += operations.MAKE_DIRECTORY(path), operations.MAKE_FILE(entry)
            steps += [operations.DELETE_FILE(entry)]
        else:
            steps += operations.MAKE_FILE(path), operations.CHANGE_MODE(path)
        steps += [operations.RENAME(path, f"{path}.old")]
        steps += [operations.deletion(f"{path}.old", is_directory=churn.is_of_directories)]
    return tuple(steps)


class Churner:
    """Does cycles. The watcher sees each entry before it goes, so that it can take note of it."""

    def __init__(self, session: Session, churn: Churn, *, long_paths: bool) -> None:
        self._barrier, self._churn = session.rig.barrier, churn
        self._numbers = itertools.count()
        self._folder = session.volume.root
        for name in _DEEP.split("/")[1:] if long_paths else ():
            self._folder += f"/{name}"
            os.makedirs(self._folder, exist_ok=True)
            self._barrier.cross()
        self._name_length = _NAME_LENGTH if long_paths else 0
        self.cycles_a_batch = _CYCLES_A_BATCH
        if all(timeit.timeit(self._barrier.cross, number=1) > _SLOW_ANSWER for _ in range(4)):
            self.cycles_a_batch = min(_MOST_CYCLES_A_BATCH, int(session.rig.files / _FILES_A_CYCLE))

    def __call__(self, cycles: int) -> None:
        """Do that many cycles."""
        for batch in range(cycles // self.cycles_a_batch):
            paths = [
                f"{self._folder}/{f'cycle_{number}_'.ljust(self._name_length, 'x')}"
                for number in itertools.islice(self._numbers, self.cycles_a_batch)
            ]
            self._each(self._make, paths)
            if self._churn is Churn.links and not batch:
                os.link(paths[0], link := f"{paths[0]}.link")
                self._barrier.cross()
                os.rename(paths[1], link)
                self._barrier.cross()
                os.rename(link, paths[1])
            self._each(self._remove, paths)
            self._barrier.sweep()

    def _each(self, act: Callable[[str], None], paths: list[str]) -> None:
        for path in paths:
            act(path)
        self._barrier.cross(events_due=3 * len(paths))

    def _make(self, path: str) -> None:
        if self._churn.is_of_directories:
            os.mkdir(path)
            os.mknod(f"{path}/entry")
        else:
            calls.make_file(path, "")
            calls.change_mode(path, "700")

    def _remove(self, path: str) -> None:
        if self._churn.is_of_directories:
            os.unlink(f"{path}/entry")
        if self._churn is not Churn.unmoved_directories:
            os.rename(path, path := f"{path}.old")
        (os.rmdir if self._churn.is_of_directories else os.unlink)(path)
