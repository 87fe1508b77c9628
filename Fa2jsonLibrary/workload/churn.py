"""Make and remove entries again and again, each time under a new name."""

import enum
import itertools
import os

from ..session import Session
from ..volume import calls

_CYCLES_A_BATCH = 50
_DEEP = "/".join(["", *["d" * 250] * 8])
_NAME_LENGTH = 240


class Churn(enum.Enum):
    """What is made and removed."""

    directories = enum.auto()
    files = enum.auto()
    links = enum.auto()  # One of a file's two names is replaced by a rename.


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
        for _ in range(cycles // _CYCLES_A_BATCH):
            paths = [
                f"{self._folder}/{f'cycle_{number}_'.ljust(self._name_length, 'x')}"
                for number in itertools.islice(self._numbers, _CYCLES_A_BATCH)
            ]
            for phase in (
                self._make,
                *[self._replace] * (self._churn is Churn.links),
                self._remove,
            ):
                for path in paths:
                    phase(path)
                self._barrier.cross(events_due=3 * _CYCLES_A_BATCH)
            self._barrier.sweep()

    def _make(self, path: str) -> None:
        if self._churn is Churn.files:
            calls.make_file(path, "")
            calls.change_mode(path, "700")
        elif self._churn is Churn.links:
            os.mknod(path)
            os.mknod(f"{path}.new")
            os.link(path, f"{path}.link")
        else:
            os.mkdir(path)
            os.mknod(f"{path}/entry")

    def _replace(self, path: str) -> None:
        os.rename(f"{path}.new", f"{path}.link")

    def _remove(self, path: str) -> None:
        if self._churn is Churn.directories:
            os.unlink(f"{path}/entry")
        elif self._churn is Churn.links:
            os.unlink(f"{path}.link")
        os.rename(path, f"{path}.old")
        (os.rmdir if self._churn is Churn.directories else os.unlink)(f"{path}.old")
