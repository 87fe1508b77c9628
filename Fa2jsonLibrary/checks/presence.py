"""Checks of single events, which ignore the rest of the batch."""

from collections.abc import Sequence

from ..contract.events import Event, Expected, Paths
from ..contract.masks import CONTRACT_BITS, ONDIR
from ..contract.problems import Mismatch, NotDistinct, Unwanted
from .patterns import is_about


def reported_bits(expected: Expected, event: Event) -> int:
    """Return which of the expected bits a line has, with the same ONDIR and paths."""
    return event.mask & expected.mask & CONTRACT_BITS if is_about(event, expected) else 0


def check_presence(expected: Expected, events: Sequence[Event]) -> Mismatch | None:
    """Find every expected bit, on any lines. A pattern must fit one path that has them all."""
    wanted = expected.mask & CONTRACT_BITS
    missing: dict[Paths, int] = {}
    for event in events:
        if bits := reported_bits(expected, event):
            missing[event.paths] = missing.get(event.paths, wanted) & ~bits
    fewest = min(missing.values(), key=int.bit_count, default=wanted)
    return Mismatch([expected], events, {0: fewest}) if fewest else None


def check_absence(unwanted: Expected, events: Sequence[Event]) -> Unwanted | None:
    """Find none of its bits with the same ONDIR and paths."""
    found = [at for at, event in enumerate(events) if reported_bits(unwanted, event)]
    return Unwanted(unwanted, events, found) if found else None


def check_distinct(mask: int, count: int, events: Sequence[Event]) -> NotDistinct | None:
    """Find exactly that many events of the mask, each with a name of its own on the volume."""
    lines = sum(bool(reported_bits(Expected(mask, ()), event)) for event in events)
    is_right = lines == count_distinct(mask, events) == count
    return None if is_right else NotDistinct(int(mask), count, events)


def count_distinct(mask: int, events: Sequence[Event]) -> int:
    """Count the names on the volume that are reported with a bit of the mask, and its ONDIR."""
    wanted = Expected(mask, ())
    names = {e.paths for e in events if e.mask & mask & ~ONDIR and is_about(e, wanted)}
    return sum(all(path.startswith("/") for path in paths) for paths in names)
