"""Standard output that never blocks, so that the kernel's queue is read however slow the reader."""

import os
import select
import stat
from collections import deque

STDOUT = 1
_FILE_WRITE_SIZE = 1 << 30


class Output:
    """Lines that wait to be written."""

    def __init__(self) -> None:
        self._waiting: deque[bytes] = deque()
        self._written = 0  # Of the first.
        # O_NONBLOCK would also hit whoever shares the pipe. But a writable pipe takes PIPE_BUF.
        is_file = stat.S_ISREG(os.fstat(STDOUT).st_mode)
        self._write_size = _FILE_WRITE_SIZE if is_file else select.PIPE_BUF
        self._writable = select.poll()
        self._writable.register(STDOUT, select.POLLOUT)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, lines: bytes) -> None:
        """Queue whole lines."""
        if lines:
            self._waiting.append(lines)

    def write(self, wait: float = 0) -> None:
        """Write what the reader has room for, after waiting that many seconds for some."""
        while self._waiting and self._writable.poll(wait * 1000):
            data, start, wait = self._waiting[0], self._written, 0
            # Whole lines, so that a reader that we give up on is not left with half of one.
            end = data.rfind(b"\n", start, start + self._write_size) + 1 or start + self._write_size
            self._written += os.write(STDOUT, data[start:end])
            if self._written == len(data):
                self._waiting.popleft()
                self._written = 0
