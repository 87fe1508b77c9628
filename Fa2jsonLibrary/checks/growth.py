"""Tell a leak from a heap or a cache that is settling, by the whole curve."""

import itertools
from statistics import median

from ..contract.problems import Curve, Resource

SEGMENTS = 8
# For each cycle: growth that counts as none, and growth that no settling explains.
_NONE = {Resource.DESCRIPTORS: 0, Resource.MEMORY: 8}
_PLAIN_LEAK = {Resource.DESCRIPTORS: 0.01, Resource.MEMORY: 1000}
_SETTLED = 0.5  # Of the pace of the whole curve.


def has_levelled_off(curve: Curve) -> bool:
    """Return whether the peak has stood for as long as it took to reach."""
    half = len(curve.readings) // 2
    rise = max(curve.readings[half:]) - max(curve.readings[: half + 1])
    return rise <= _NONE[curve.resource] * curve.cycles / 2


def late_growth(curve: Curve) -> float:
    """Return how much each cycle adds in the curve's second half.

    Each segment counts by its lowest reading, which leaves out garbage. The median leaves out a
    single step, such as a heap that doubles.
    """
    size = len(curve.readings) // SEGMENTS
    late = curve.readings[-size * (SEGMENTS // 2 + 1) :]
    floors = [min(late[at : at + size]) for at in range(0, len(late), size)]
    steps = [after - before for before, after in itertools.pairwise(floors)]
    return median(steps) / (size * curve.cycles / (len(curve.readings) - 1))


def is_leak(curve: Curve) -> bool:
    """Judge a curve that has not levelled off: its growth must be small, and slowing down."""
    late = late_growth(curve)
    overall = (max(curve.readings) - curve.readings[0]) / curve.cycles
    if late <= _NONE[curve.resource]:
        return False
    return late >= _PLAIN_LEAK[curve.resource] or late > overall * _SETTLED
