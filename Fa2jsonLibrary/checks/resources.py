"""Checks of the watcher's CPU time and of what it holds, summed over all its processes."""

import time
from collections.abc import Callable, Sequence

from ..contract.events import is_below
from ..contract.problems import Busy, Chatter, Curve, HoldsDeleted, Leak, Resource
from ..errors import UnsupportedError
from ..system import processes
from ..watcher.process import Watcher
from .growth import CYCLES_A_READING, Scale, is_leak

_IDLE_WINDOW = 0.2
_MOST_IDLE_CPU = 0.05
_DEADLINES_TO_LEVEL_OFF = 3  # For a watcher too slow to do the most cycles.
_DELETED = " (deleted)"
_RECHECK = 0.01
_GAUGES: dict[Resource, Callable[[int], int]] = {
    Resource.DESCRIPTORS: processes.open_descriptors,
    Resource.THREADS: lambda pid: len(processes.threads([pid])),
    Resource.MEMORY: processes.private_memory,
}


def check_idle(watcher: Watcher) -> Busy | Chatter | None:
    """Before the deadline, a whole window must pass with no output and little CPU."""
    deadline = watcher.deadline()
    while True:
        family, events = watcher.family(), watcher.output.events
        lines, cpu, start = len(events), processes.cpu_seconds_of(family), time.monotonic()
        # The window is the measurement. The first may catch the end of earlier work.
        watcher.wait_until(lambda: False, _IDLE_WINDOW)
        share = (processes.cpu_seconds_of(family) - cpu) / (time.monotonic() - start)
        if share <= _MOST_IDLE_CPU and len(events) == lines:
            return None
        if deadline.has_passed():
            return Chatter(events[lines:]) if len(events) > lines else Busy(share, _MOST_IDLE_CPU)


def check_deleted_files(watcher: Watcher) -> HoldsDeleted | None:
    """Before the deadline, it must have let go of every deleted file of the volume."""
    mountpoint = watcher.launch.mountpoint

    def held() -> list[str]:
        paths = {path for pid in watcher.family() for path in processes.open_paths(pid)}
        gone = (path for path in paths if is_below(path, mountpoint) and path.endswith(_DELETED))
        return sorted(path[len(mountpoint) : -len(_DELETED)] for path in gone)

    deadline = watcher.deadline()
    while (paths := held()) and not deadline.has_passed():
        watcher.wait_until(lambda: False, _RECHECK)
    return HoldsDeleted(paths) if paths else None


def check_growth(
    watcher: Watcher,
    scales: Sequence[Scale],
    churn: Callable[[int], None],
    cycles_a_reading: int = CYCLES_A_READING,
) -> Leak | list[Curve]:
    """Have ``churn`` do cycles until each curve can be judged. Return them if all are sound."""
    started, seconds = time.monotonic(), watcher.timeout * _DEADLINES_TO_LEVEL_OFF
    undecided: dict[Scale, list[int]] = {scale: [] for scale in scales}
    sound = []
    while True:
        family, spent = watcher.family(), time.monotonic() - started
        for scale, readings in list(undecided.items()):
            readings.append(sum(map(_GAUGES[scale.resource], family)))
            curve = Curve(scale.resource, readings, (len(readings) - 1) * cycles_a_reading)
            if scale.resource is Resource.DESCRIPTORS and any(
                map(processes.out_of_descriptors, family)
            ):
                return Leak(curve, at_limit=True)
            if leaks := is_leak(curve, scale, out_of_time=spent > seconds):
                return Leak(curve)
            if leaks is not None:
                sound.append(curve)
                del undecided[scale]
            elif spent > 2 * seconds and curve.cycles >= scale.cycles_to_fail:
                raise UnsupportedError(
                    f"It still grows a little after {curve.cycles:,} cycles, and is too slow to "
                    "tell a leak from a heap that settles. Raise --variable TIMEOUT."
                )
        if not undecided:
            return sound
        churn(cycles_a_reading)
