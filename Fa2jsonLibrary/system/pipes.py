"""All waiting happens here, with no threads, so no pipe ever stays full."""

import os
import select
import time
from collections.abc import Callable

_READ_SIZE = 1 << 16

# Gets what was read, and b"" at the end.
Reader = Callable[[bytes], None]


class Pipes:
    """The pipes that the run reads, each with its reader."""

    def __init__(self) -> None:
        self._poll = select.poll()
        self._readers: dict[int, Reader] = {}

    def open(self, reader: Reader) -> tuple[int, int]:
        """Make a pipe whose data goes to ``reader`` during any wait. Return both its ends."""
        ours, theirs = os.pipe()
        self.adopt(ours, reader)
        return ours, theirs

    def adopt(self, pipe: int, reader: Reader) -> None:
        """Read a descriptor during any wait, and close it at its end."""
        self._readers[pipe] = reader
        self._poll.register(pipe, select.POLLIN)

    def set_reading(self, pipe: int, *, reading: bool) -> None:
        """Read a pipe, or leave it to fill."""
        self._poll.modify(pipe, select.POLLIN if reading else 0)

    def close(self, pipe: int) -> None:
        """Close our end of a pipe."""
        del self._readers[pipe]
        self._poll.unregister(pipe)
        os.close(pipe)

    def close_all(self) -> None:
        """Close our end of every pipe."""
        for pipe in list(self._readers):
            self.close(pipe)

    def wait_until(self, done: Callable[[], object], seconds: float, recheck: float = 0.1) -> bool:
        """Read pipes until ``done()`` is true, and return False if time runs out first.

        ``done`` is asked after each read, and every ``recheck`` seconds.
        """
        deadline = time.monotonic() + seconds
        while not done():
            left = deadline - time.monotonic()
            self.read_pending(max(min(left, recheck), 0))
            if left <= 0:  # That was a last look: it may be we who were kept waiting.
                return bool(done())
        return True

    def read_pending(self, wait: float = 0) -> None:
        """Read once from each pipe that has something."""
        for pipe, _ in self._poll.poll(wait * 1000):
            data = os.read(pipe, _READ_SIZE)
            self._readers[pipe](data)
            if not data:
                self.close(pipe)
