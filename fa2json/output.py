"""Standard output that never blocks, so that the kernel's queue is read however slow the reader."""

import os
import select
import stat
import time
from collections import deque

from fa2json.lines import loss_line

STDOUT = 1
_FILE_WRITE_SIZE = 1 << 30
_MOST_WAITING = 256 << 20  # Bytes. Past this, lines are dropped until the reader has caught up.


class Output:
    """Lines that wait to be written."""

    def __init__(self) -> None:
        self._waiting: deque[bytes] = deque()
        self._written = 0  # Of the first.
        self._size, self._is_dropping = 0, False
        # O_NONBLOCK would also hit whoever shares the pipe. But a writable pipe takes PIPE_BUF.
        is_file = stat.S_ISREG(os.fstat(STDOUT).st_mode)
        self._write_size = _FILE_WRITE_SIZE if is_file else select.PIPE_BUF
        self._writable = select.poll()
        self._writable.register(STDOUT, select.POLLOUT)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, lines: bytes) -> None:
        """Queue whole lines, or else drop them. A loss line follows the last that is dropped."""
        if self._size > _MOST_WAITING or self._is_dropping:
            self._is_dropping = True
        elif lines:
            self._waiting.append(lines)
            self._size += len(lines)

    def write(self, wait: float = 0) -> None:
        """Write what the reader has room for, after waiting that many seconds for some."""
        while self._waiting and self._writable.poll(wait * 1000):
            data, start, wait = self._waiting[0], self._written, 0
            # Whole lines, so that a reader that we give up on is not left with half of one.
            end = data.rfind(b"\n", start, start + self._write_size) + 1 or start + self._write_size
            self._written += os.write(STDOUT, data[start:end])
            if self._written == len(data):
                self._size -= len(self._waiting.popleft())
                self._written = 0
            if self._is_dropping and not self._waiting:
                self._is_dropping = False
                self.add(loss_line(time.time()).encode())
