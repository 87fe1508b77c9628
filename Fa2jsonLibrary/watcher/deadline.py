"""How long a watcher is waited for.

Every wait gets the whole of TIMEOUT, until the watcher has let one run out. It is then known to
be faulty, and later waits for the same thing end as soon as it has plainly stopped working on it.
"""

import enum
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ..system import processes

_LOOK_INTERVAL = 0.004
_LEAST_STALL, _LEAST_STALL_WITH_TIMERS = 0.02, 0.1
_STALL_TO_SLOWEST_ANSWER = 4
_EVENTS_A_STALL = 200  # So many events that are due earn as much time again.
_IDLE_SHARE = 0.1
_SPINNING_DISCOUNT = 4  # One that uses the CPU may well be working.


class Awaited(enum.Enum):
    """What a wait is for."""

    START = enum.auto()
    LINE = enum.auto()  # That of a marker.
    EVENT = enum.auto()  # One that is lost is no sign that markers will be.
    CHANGE = enum.auto()  # A late line of any step. Giving up on it fails nothing.
    EXIT_ON_SIGTERM = enum.auto()
    EXIT_ON_OTHER_SIGNAL = enum.auto()
    EXIT_ON_CLOSED_PIPE = enum.auto()
    EXIT_WHILE_STALLED = enum.auto()
    FULL_PIPE = enum.auto()


@dataclass
class Patience:
    """What a run has learnt of how long its watcher takes."""

    slowest_answer: float = 0
    overdue: set[Awaited] = field(default_factory=set)
    # False if known failures foresee no hang in this case: a hasty one would turn the run red.
    may_hurry: bool = True
    holds_lines_back: bool = False  # It has declared so, and may sleep before it prints.


class Deadline:
    """The end of one wait."""

    def __init__(
        self,
        seconds: float,
        awaited: Awaited,
        patience: Patience,
        family: Callable[[], list[int]],
        events_due: int = 0,
    ) -> None:
        self._seconds, self._awaited, self._patience = seconds, awaited, patience
        # Nothing tells how long a start should take, so that wait is never cut short.
        for_output = awaited in (Awaited.LINE, Awaited.EVENT)
        may_hurry = patience.may_hurry if for_output else awaited is not Awaited.START
        self.hurried = may_hurry and awaited in patience.overdue
        self._family = family() if self.hurried else []
        least = _LEAST_STALL_WITH_TIMERS if patience.holds_lines_back else _LEAST_STALL
        stall = max(least, _STALL_TO_SLOWEST_ANSWER * patience.slowest_answer)
        self._longest_stall = stall * (1 + events_due / _EVENTS_A_STALL)
        self.renew()

    def renew(self) -> None:
        """Start the wait again."""
        self._started = self._looked = time.monotonic()
        self._cpu, self._stalled = processes.cpu_seconds_of(self._family), 0.0

    @property
    def waited(self) -> float:
        """The seconds since the wait began."""
        return time.monotonic() - self._started

    @property
    def next_look(self) -> float:
        """The seconds until `has_passed` should be asked again."""
        return _LOOK_INTERVAL if self.hurried else self._seconds - self.waited

    def has_passed(self) -> bool:
        """Return whether to give up."""
        if self.waited >= self._seconds:
            self._patience.overdue.add(self._awaited)
            if self._awaited is Awaited.CHANGE:
                self._patience.overdue.add(Awaited.EVENT)
            return True
        return self.hurried and self._stall() > self._longest_stall

    def _stall(self) -> float:
        """Add up the time that it slept or spun. Time spent waiting for a CPU does not count."""
        now, cpu = time.monotonic(), processes.cpu_seconds_of(self._family)
        elapsed, used = min(now - self._looked, 2 * _LOOK_INTERVAL), max(cpu - self._cpu, 0)
        asleep = used < elapsed * _IDLE_SHARE and processes.all_asleep(self._family)
        self._stalled += elapsed if asleep else used / _SPINNING_DISCOUNT
        self._looked, self._cpu = now, cpu
        return self._stalled
