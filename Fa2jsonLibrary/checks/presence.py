"""Checks of single events, which ignore the rest of the batch."""

from collections.abc import Sequence

from ..contract.events import Event, Expected, Paths
from ..contract.masks import CONTRACT_BITS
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
    names = [event.paths for event in events if reported_bits(Expected(mask, ()), event)]
    distinct = {paths for paths in names if all(path.startswith("/") for path in paths)}
    return None if len(names) == len(distinct) == count else NotDistinct(int(mask), count, events)
