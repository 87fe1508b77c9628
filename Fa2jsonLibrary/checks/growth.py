"""Tell a leak from a heap or a cache that is settling, by the whole curve.

A curve passes once its second half raises the peak by at most `no_growth` a cycle. After
`cycles_to_fail` cycles, or when time is up, it also passes if its growth is small and has slowed
to half the pace of the whole. Otherwise it fails, but memory only once it has grown by
`most_settling` or for `longest_settling` cycles, since a heap that fragments looks the same so far.
"""

import itertools
from statistics import median
from typing import NamedTuple

from ..contract.problems import Curve, Resource

_SEGMENTS = 8
_SLOWING = 0.5  # Late growth, as a share of the pace of the whole curve.


class Scale(NamedTuple):
    """One way to measure a resource, and what its growth means. Growth is for each cycle."""

    resource: Resource
    cycles_to_pass: int
    no_growth: float
    plain_leak: float  # No settling goes on at this pace.
    # Settling can look like a small leak, but not past this amount or this many cycles.
    most_settling: int = 0
    longest_settling: int = 0
    cycles_if_flat: int = 1000  # Enough for a curve that has not risen since its first cycles.
    cycles_to_fail: int = 16_000


CYCLES_A_READING = 100
DESCRIPTORS = Scale(Resource.DESCRIPTORS, 1000, 0, 0.01)
THREADS = DESCRIPTORS._replace(resource=Resource.THREADS)
# Short paths show a small leak, as they hardly fragment a heap. With long ones a kept event
# costs kilobytes, which shows even through the warm-up of a garbage collector.
MEMORY = Scale(Resource.MEMORY, 3200, 8, 1000, 8 << 20, 80_000, cycles_if_flat=3200)
MEMORY_WITH_LONG_PATHS = MEMORY._replace(no_growth=400, cycles_if_flat=800)


def is_leak(curve: Curve, scale: Scale, *, out_of_time: bool = False) -> bool | None:
    """Return the verdict, or None if it takes more cycles."""
    if len(curve.readings) <= _SEGMENTS:
        return None
    if _has_levelled_off(curve, scale):
        return False
    if curve.cycles < (scale.cycles_to_pass if out_of_time else scale.cycles_to_fail):
        return None
    late, grown = _late_growth(curve), max(curve.readings) - curve.readings[0]
    slowing = late < scale.plain_leak and late <= grown / curve.cycles * _SLOWING
    if late <= scale.no_growth or slowing:
        return False
    if grown > scale.most_settling or curve.cycles >= scale.longest_settling:
        return True
    return None


def _has_levelled_off(curve: Curve, scale: Scale) -> bool:
    """Return whether the peak has stood for as long as it took to reach, or from the start."""
    if curve.cycles < scale.cycles_if_flat:
        return False
    since = len(curve.readings) // 2 if curve.cycles >= scale.cycles_to_pass else 1
    rise = max(curve.readings[since:]) - max(curve.readings[: since + 1])
    return rise <= scale.no_growth * curve.cycles / 2


def _late_growth(curve: Curve) -> float:
    """Return how much each cycle adds in the curve's second half.

    Each segment counts by its lowest reading, which leaves out garbage. The median leaves out a
    single step, such as a heap that doubles.
    """
    size = len(curve.readings) // _SEGMENTS
    late = curve.readings[-size * (_SEGMENTS // 2 + 1) :]
    floors = [min(late[at : at + size]) for at in range(0, len(late), size)]
    steps = [after - before for before, after in itertools.pairwise(floors)]
    return median(steps) / (size * curve.cycles / (len(curve.readings) - 1))
