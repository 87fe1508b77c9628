"""Checks of the watcher's CPU time, descriptors and memory, summed over all its processes."""

import time
from collections.abc import Callable
from typing import NamedTuple

from ..contract.problems import Busy, Chatter, Curve, Leak, Resource
from ..system import processes
from ..watcher.process import Watcher
from . import growth

_IDLE_WINDOW = 0.2
_MOST_IDLE_CPU = 0.05
_DEADLINES_TO_LEVEL_OFF = 3  # For a watcher too slow to do the most cycles.


class _Gauge(NamedTuple):
    measure: Callable[[int], int]
    cycles_a_reading: int
    least_cycles: int
    most_cycles: int


_GAUGES = {
    Resource.DESCRIPTORS: _Gauge(processes.open_descriptors, 100, 1000, 16_000),
    Resource.MEMORY: _Gauge(processes.private_memory, 200, 3200, 24_000),
}


def check_idle(watcher: Watcher) -> Busy | Chatter | None:
    """Before the deadline, a whole window must pass with no output and little CPU."""
    deadline = time.monotonic() + watcher.timeout
    while True:
        family, events = watcher.family(), watcher.output.events
        lines, cpu, start = len(events), sum(map(processes.cpu_seconds, family)), time.monotonic()
        # The window is the measurement. The first may catch the end of earlier work.
        watcher.wait_until(lambda: False, _IDLE_WINDOW)
        share = (sum(map(processes.cpu_seconds, family)) - cpu) / (time.monotonic() - start)
        if share <= _MOST_IDLE_CPU and len(events) == lines:
            return None
        if time.monotonic() > deadline:
            return Chatter(events[lines:]) if len(events) > lines else Busy(share, _MOST_IDLE_CPU)


def measure_growth(watcher: Watcher, resource: Resource, churn: Callable[[int], None]) -> Curve:
    """Have ``churn`` do cycles until the resource levels off, or the cycles or the time run out."""
    gauge = _GAUGES[resource]
    deadline = time.monotonic() + watcher.timeout * _DEADLINES_TO_LEVEL_OFF
    readings: list[int] = []
    while True:
        readings.append(sum(map(gauge.measure, watcher.family())))
        curve = Curve(resource, readings, (len(readings) - 1) * gauge.cycles_a_reading)
        enough = curve.cycles >= gauge.most_cycles or time.monotonic() > deadline
        if curve.cycles >= gauge.least_cycles and (enough or growth.has_levelled_off(curve)):
            return curve
        churn(gauge.cycles_a_reading)


def check_growth(watcher: Watcher, curve: Curve) -> Leak | None:
    """Judge the curve. Descriptors that level off only at the process's limit are a leak too."""
    descriptors = curve.resource is Resource.DESCRIPTORS
    if descriptors and any(map(processes.out_of_descriptors, watcher.family())):
        return Leak(curve, at_limit=True)
    return Leak(curve) if not growth.has_levelled_off(curve) and growth.is_leak(curve) else None
