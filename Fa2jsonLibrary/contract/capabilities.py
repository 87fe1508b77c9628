"""The parts of the contract that a watcher may declare that it does not promise."""

import enum

from ..errors import UnsupportedError


class Capability(enum.Enum):
    """One word of LACKS."""

    close_write = "close-write"
    attrib = "attrib"
    ondir = "ondir"
    rename = "rename"
    order = "order"
    past_paths = "past-paths"


Lacks = frozenset[Capability]


def words_of(lacks: Lacks) -> str:
    """Return ``close-write, ondir``."""
    return ", ".join(each.value for each in Capability if each in lacks)


def not_promised(lacks: Lacks) -> UnsupportedError:
    """Return the error that skips a case."""
    return UnsupportedError(f"It is only about what the watcher lacks: {words_of(lacks)}.")
