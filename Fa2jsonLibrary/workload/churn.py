"""Make and remove entries again and again, each time under a new name."""

import enum
import itertools
import os
from collections.abc import Callable

from ..session import Session
from ..volume import calls

_CYCLES_A_BATCH = 50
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


class Churner:
    """Does cycles. The watcher sees each entry before it goes, so that it can take note of it."""

    def __init__(self, session: Session, churn: Churn, *, long_paths: bool) -> None:
        self._barrier, self._churn = session.barrier, churn
        self._numbers = itertools.count()
        self._folder = session.volume.root
        for name in _DEEP.split("/")[1:] if long_paths else ():
            self._folder += f"/{name}"
            os.makedirs(self._folder, exist_ok=True)
            self._barrier.cross()
        self._name_length = _NAME_LENGTH if long_paths else 0

    def __call__(self, cycles: int) -> None:
        """Do that many cycles."""
        for batch in range(cycles // _CYCLES_A_BATCH):
            paths = [
                f"{self._folder}/{f'cycle_{number}_'.ljust(self._name_length, 'x')}"
                for number in itertools.islice(self._numbers, _CYCLES_A_BATCH)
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
        self._barrier.cross(events_due=3 * _CYCLES_A_BATCH)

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
