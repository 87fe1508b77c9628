"""Hold a watcher, and let it work one system call at a time."""

import itertools
import os
import time
from collections.abc import Callable

from ..errors import SetupError, UnsupportedError
from ..system import processes
from ..system.pipes import Pipes
from ..system.ptrace import Tracer, call_names

_SETTLING_TIME = 0.05
_MOST_CPU = 0.02  # Seconds.
_LOOKS = 10  # Asking /proc costs more than a step, so it is done once in so many.


class Stepper:
    """All the threads of a watcher's processes, from `hold` to `release`."""

    def __init__(self, pipes: Pipes, family: Callable[[], list[int]], timeout: float) -> None:
        self._pipes, self._family, self._timeout = pipes, family, timeout
        self._tracer, self._names = Tracer(), call_names()
        self._settling_time = _SETTLING_TIME

    def hold(self) -> None:
        """Stop it where it waits for events, so that the same calls follow each time."""
        family = self._family()
        settled = self._spin_until(lambda: processes.all_asleep(family), self._settling_time)
        # One that never sleeps must not cost the whole wait for each of thousands of holds.
        self._settling_time = _SETTLING_TIME if settled else self._settling_time / 2
        try:
            while self._tracer.seize(family):  # One may start another as it is being stopped.
                self._stop_all()
                family = self._family()
        except PermissionError:
            self.release()
            raise UnsupportedError(
                "Cannot step the watcher: ptrace is refused here, or it is already being traced."
            ) from None

    def advance(self, calls: int) -> list[str]:
        """Let it finish that many calls, or fewer if it waits or spins. Return their names."""
        tracer, finished, looks = self._tracer, list[str](), itertools.count(1)
        family = self._family()
        cpu_limit = processes.cpu_seconds_of(family) + _MOST_CPU

        def done() -> bool:
            if len(finished) < calls:
                finished.extend(self._step())
            if len(finished) >= calls or next(looks) % _LOOKS:
                return len(finished) >= calls
            return tracer.all_asleep or processes.cpu_seconds_of(family) > cpu_limit

        self._spin_until(done, self._timeout)
        # Other threads get no further than their next call, as nothing resumes them.
        return finished

    def advance_to(self, is_awaited: Callable[[str], bool]) -> str | None:
        """Let it run until it has finished such a call, and return that, or None."""
        found: list[str] = []

        def done() -> bool:
            found.extend(filter(is_awaited, self._step()))
            return bool(found) or self._tracer.is_empty

        self._spin_until(done, self._timeout)
        return found[0] if found else None

    def release(self) -> None:
        """Let it run freely. Safe to repeat."""
        tracer = self._tracer
        while not tracer.is_empty:
            self._stop_all()
            tracer.detach()

    def _step(self) -> list[str]:
        self._tracer.resume()
        calls = self._tracer.finished_calls()
        return [self._names.get(call, f"system call {call}") for call in calls]

    def _stop_all(self) -> None:
        tracer = self._tracer
        tracer.interrupt()

        def stopped() -> bool:
            list(tracer.finished_calls())
            return tracer.all_stopped

        if not self._spin_until(stopped, self._timeout):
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
