"""Events that were received, and events that are expected."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import SetupError
from .masks import CONTRACT_BITS, LOSS, ONDIR, RENAME, mask_names

# Starts a reported path that is not on the volume, so that no virtual path can equal it.
OUTSIDE = "outside:"
# Starts an expected path that is a pattern.
GLOB = "glob:"
ANY_PATH = f"{GLOB}**"

# Virtual paths: none, a name, or old and new. One side of a rename can be missing: "".
Paths = tuple[str, ...]


class Target(NamedTuple):
    """What an event is about."""

    ondir: int
    paths: Paths


class Event(NamedTuple):
    """One line of a watcher's output."""

    mask: int
    paths: Paths
    line: bytes = b""


class Expected(NamedTuple):
    """An event that the kernel gives. An optional one may be left out."""

    mask: int
    paths: Paths
    optional: bool = False
    process: str = ""  # The helper that causes it. Only the events of one process merge.


AnyEvent = Event | Expected


def target_of(event: AnyEvent) -> Target:
    """Return what the event is about."""
    return Target(event.mask & ONDIR, event.paths)


def admits_loss(events: Sequence[Event]) -> bool:
    """Return whether there is a loss line, which tells its reader to rescan."""
    return any(event.mask & LOSS for event in events)


def may_start_exchange(events: Sequence[AnyEvent], position: int) -> bool:
    """Return whether a rename's inverse follows it. A round trip looks just the same."""
    if not 0 <= position < len(events) - 1:
        return False
    first, second = events[position : position + 2]
    return bool(first.mask & second.mask & RENAME) and first.paths == second.paths[::-1]


def clean_path(virtual: str) -> str:
    """Return a virtual path as a watcher would spell it."""
    return posixpath.normpath("/" + virtual.lstrip("/"))


def is_utf8(text: str) -> bool:
    """Return whether a name's bytes are UTF-8. The spelling of any other is free."""
    return text.isascii() or not re.search("[\udc80-\udcff]", text)


def is_below(path: str, directory: str) -> bool:
    """Return whether a path is inside a directory, at any depth."""
    return path.startswith(f"{directory}/")


def moved(path: str, old: str, new: str) -> str:
    """Return the path after ``old`` was renamed to ``new``. Only what is inside it changes."""
    return new + path[len(old) :] if is_below(path, old) else path


def expectation(mask: int, paths: Paths, *, optional: bool = False, process: str = "") -> Expected:
    """Build an expectation from a case's words, refusing one that nothing could meet."""
    if mask & RENAME and mask & CONTRACT_BITS != RENAME:
        raise SetupError("RENAME is an event of its own: it shares a mask only with ONDIR.")
    if len(paths) != (2 if mask & RENAME else 1):
        needs = "two paths, old and new" if mask & RENAME else "one path, its name"
        raise SetupError(f"{mask_names(mask)} takes {needs}.")
    cleaned = (path if path.startswith(GLOB) else clean_path(path) for path in paths)
    return Expected(int(mask), tuple(cleaned), optional, process)


def parent_of(path: str) -> str:
    """Return the directory's path, which for the root is empty."""
    return path.rpartition("/")[0]


def lineage(path: str) -> Iterator[str]:
    """Yield the path and each directory above it, but for the root."""
    while path:
        yield path
        path = parent_of(path)
