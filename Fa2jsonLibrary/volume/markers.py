"""The files that the suite makes for itself, to learn how far a watcher has got."""

import contextlib
import itertools
import os
import re

from ..contract.events import clean_path

# No case uses such a number, so a marker is known even in a path that a watcher has mangled.
_FIRST_NUMBER = 700_000_000
_IN_ANY_PATH = re.compile(r"\.marker_7\d{8}")
_RESERVED = re.compile(r"/\.marker_\d+")


def marker_in(path: str) -> str:
    """Return the name of the marker that a reported path holds, or an empty string."""
    found = _IN_ANY_PATH.search(path)
    return found[0] if found else ""


def is_reserved(virtual: str) -> bool:
    """Return whether cases are barred from the path."""
    return ".marker_" in virtual and bool(_RESERVED.fullmatch(clean_path(virtual)))


class Markers:
    """The markers in the watched directory. They stay, so that no case needs DELETE to pass."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._numbers = itertools.count(_FIRST_NUMBER)
        self._paths: list[str] = []

    def __len__(self) -> int:
        return len(self._paths)

    def make(self, padding: int = 0) -> str:
        """Make a marker, and return its name. ``padding`` makes its line longer."""
        name = f".marker_{next(self._numbers)}{'x' * padding}"
        os.mknod(path := f"{self.folder}/{name}")  # One event, where touch would give three.
        self._paths.append(path)
        return name

    def remove_all(self) -> None:
        """Remove those that are still there."""
        while self._paths:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(self._paths.pop())
