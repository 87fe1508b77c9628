"""How long a watcher is waited for.

A wait gets the whole of TIMEOUT, unless it is known how it will end or its end can fail no case.
It then stops as soon as the watcher has plainly stopped working: once it has slept or spun for
four times its slowest answer. Time that it spends waiting for a CPU does not count.
"""

import enum
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from ..system import processes

_LOOK_INTERVAL = 0.004
LEAST_STALL, LEAST_STALL_WITH_TIMERS = 0.02, 0.1
_STALL_TO_SLOWEST_ANSWER = 4
_EVENTS_A_STALL = 200  # So many events that are due earn as much time again.
_IDLE_SHARE = 0.1
_SPINNING_DISCOUNT = 4  # One that uses the CPU may well be working.


class Awaited(enum.Enum):
    """What a wait is for."""

    START = enum.auto()
    ANSWER = enum.auto()  # A line, an exit, or anything else that a case asks for.
    # Giving up on one of these fails nothing.
    LATE_LINE = enum.auto()
    STOP = enum.auto()  # The end of a watcher that is being replaced.
    FULL_PIPE = enum.auto()


class Miss(enum.Enum):
    """How a wait that can fail a case ran out."""

    WHOLE = enum.auto()
    CUT_SHORT = enum.auto()


@dataclass
class Timing:
    """What a run has learnt of how long its watcher takes."""

    slowest_answer: float = 0
    slowest_start: float = 0
    least_stall: float = LEAST_STALL
    missed: set[Awaited] = field(default_factory=set)
    last_miss: Miss | None = None  # In the current batch.
    # Whether the steps so far hold some that have made it miss a whole TIMEOUT on a replay.
    foresees_a_miss: Callable[[], bool] = lambda: False
    is_shrinking: bool = False  # Then no wait decides anything.


class Deadline:
    """The end of one wait."""

    def __init__(
        self,
        seconds: float,
        awaited: Awaited,
        timing: Timing,
        family: Callable[[], list[int]],
        events_due: int = 0,
    ) -> None:
        self._seconds, self._awaited, self._timing = seconds, awaited, timing
        self._family, self._events_due = family, events_due
        never_fills = timing.is_shrinking and awaited is Awaited.FULL_PIPE
        self._may_be_cut = never_fills or awaited in timing.missed
        self.was_cut_short = False
        self.renew()

    def renew(self) -> None:
        """Start the wait again."""
        self._started = self._looked = time.monotonic()
        self._cpu: float | None = None
        self._stalled = 0.0

    @property
    def waited(self) -> float:
        """The seconds since the wait began, up to its limit."""
        return min(time.monotonic() - self._started, self._seconds)

    @property
    def next_look(self) -> float:
        """The seconds until `has_passed` should be asked again."""
        return _LOOK_INTERVAL if self._may_be_cut else self._seconds - self.waited

    def has_passed(self) -> bool:
        """Return whether to give up."""
        timing = self._timing
        if self.waited >= self._seconds:
            timing.missed.add(self._awaited)
        elif self._may_be_cut and self._stall() > self._longest_stall:
            self.was_cut_short = self._may_be_cut = (
                timing.is_shrinking or not self._can_fail_a_case or timing.foresees_a_miss()
            )
            if not self.was_cut_short:
                return False
        else:
            return False
        if self._can_fail_a_case:
            timing.last_miss = Miss.CUT_SHORT if self.was_cut_short else Miss.WHOLE
        return True

    @property
    def _can_fail_a_case(self) -> bool:
        return self._awaited in (Awaited.START, Awaited.ANSWER)

    @cached_property
    def _longest_stall(self) -> float:
        timing = self._timing
        slowest = timing.slowest_start if self._awaited is Awaited.START else timing.slowest_answer
        stall = max(timing.least_stall, _STALL_TO_SLOWEST_ANSWER * slowest)
        return stall * (1 + self._events_due / _EVENTS_A_STALL)

    def _stall(self) -> float:
        """Add up the time that it has slept or spun."""
        family = self._family()
        now, cpu = time.monotonic(), processes.cpu_seconds_of(family)
        elapsed = min(now - self._looked, 4 * _LOOK_INTERVAL)
        used = 0 if self._cpu is None else max(cpu - self._cpu, 0)
        asleep = used < elapsed * _IDLE_SHARE and processes.all_asleep(family)
        self._stalled += elapsed if asleep else used / _SPINNING_DISCOUNT
        self._looked, self._cpu = now, cpu
        return self._stalled
