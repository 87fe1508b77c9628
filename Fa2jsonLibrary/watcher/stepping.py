"""Hold a watcher, and let it work one system call at a time.

Only one thread runs at a time, and they take turns in a fixed order. So the same steps give the
same calls on every run, however many threads it has and however busy the machine is.
"""

import os
import time
from collections.abc import Callable

from ..errors import SetupError, UnsupportedError
from ..system import processes
from ..system.pipes import Pipes
from ..system.ptrace import Tracer, call_names

_MOST_CPU = 0.02  # Seconds. One that works for longer without a call or a rest is spinning.
_LOOKS = 10  # Asking /proc costs more than a step, so a running thread is asked once in so many.


class Stepper:
    """All the threads of a watcher's processes, from `hold` to `release`."""

    def __init__(self, pipes: Pipes, family: Callable[[], list[int]], timeout: float) -> None:
        self._pipes, self._family, self._timeout = pipes, family, timeout
        self._tracer, self._names = Tracer(), call_names()
        self._settling_cpu = _MOST_CPU

    def settle(self) -> None:
        """Wait until it has finished with earlier events, and waits for the next."""
        family, last = self._family(), -1.0
        limit = processes.cpu_seconds_of(family) + self._settling_cpu

        def is_still() -> bool:
            nonlocal last
            # Between two looks, one thread may have woken another and gone to sleep itself.
            before, last = last, processes.cpu_seconds_of(family)
            return last > limit or (last == before and processes.all_asleep(family))

        self._spin_until(is_still, self._timeout)
        # One that never sleeps must not cost the whole wait for each of thousands of holds.
        self._settling_cpu = self._settling_cpu / 2 if last > limit else _MOST_CPU

    def hold(self) -> None:
        """Stop it where it waits for events."""
        self.settle()
        try:
            while self._tracer.seize(self._family()):  # One may start another meanwhile.
                self._tracer.interrupt()
                self._wait_for(self._tracer.is_held)
        except OSError:
            self.release()
            raise UnsupportedError(
                "Cannot step the watcher: ptrace is refused here, or it is already being traced."
            ) from None

    def advance(self, calls: int) -> list[str]:
        """Let it finish that many calls, or fewer if it waits or spins. Return their names."""
        finished: list[str] = []
        family = self._family()
        self._come_to_rest(family)  # A step of the case may have woken a thread.
        while len(finished) < calls and (made := self._step(family)) is not None:
            finished += made
        return finished

    def advance_to(self, is_awaited: Callable[[str], bool]) -> str | None:
        """Let it run until it has finished such a call, and return that, or None."""
        found, family = list[str](), self._family()

        def done() -> bool:
            if (made := self._step(family)) is None:
                self._come_to_rest(family)  # It may sleep as it starts.
            found.extend(filter(is_awaited, made or ()))
            return bool(found) or self._tracer.is_empty

        self._spin_until(done, self._timeout)
        return found[0] if found else None

    def release(self) -> None:
        """Let it run freely. Safe to repeat."""
        self._tracer.interrupt()
        self._wait_for(self._tracer.detach)

    def _step(self, family: list[int]) -> list[str] | None:
        """Give the next thread its turn. Return None if all of them wait, or if one spins."""
        if not self._tracer.can_resume:
            return None
        if (call := self._tracer.take_turn()) is not None:
            return [self._names.get(call, f"system call {call}")]
        self._come_to_rest(family)
        return []

    def _come_to_rest(self, family: list[int]) -> None:
        tracer, looks, limit = self._tracer, 0, 0.0

        def is_at_rest() -> bool:
            nonlocal looks, limit
            tracer.collect()
            looks += 1
            if tracer.is_in_turn and looks % _LOOKS:
                return False
            if tracer.is_at_rest():
                return True
            cpu = processes.cpu_seconds_of(family)
            limit = limit or cpu + _MOST_CPU
            return cpu > limit

        self._spin_until(is_at_rest, self._timeout)

    def _wait_for(self, done: Callable[[], bool]) -> None:
        def collected() -> bool:
            self._tracer.collect()
            return done()

        if not self._spin_until(collected, self._timeout):
            raise SetupError(f"The watcher could not be held within {self._timeout:g} s.")

    def _spin_until(self, done: Callable[[], bool], seconds: float) -> bool:
        """A stop comes within microseconds, and no descriptor announces it."""
        deadline = time.monotonic() + seconds
        while not done():
            if time.monotonic() > deadline:
                return False
            self._pipes.read_pending()
            os.sched_yield()
        return True
