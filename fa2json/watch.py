"""The main loop: wait, read a round, print it."""

import gc
import os
import select
import signal
import time

from fa2json import kernel
from fa2json.backlog import Backlog
from fa2json.disk import Disk
from fa2json.lines import Formatter
from fa2json.mounts import Mounts
from fa2json.output import STDOUT, Output
from fa2json.tree import Tree, escape

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
_LAST_WRITES = 1  # Seconds that the reader gets at the end.


class EndedError(Exception):
    """Watching ended otherwise than was asked."""


class Watch:
    """A marked filesystem, whose events are queued from construction on."""

    def __init__(self, path: bytes) -> None:
        self._output = Output()
        self._stop_request = _catch_stop_signals()
        self._mounts = mounts = Mounts(path)
        disk, watched = Disk(mounts), escape(path).removesuffix("/") + "/"
        self._backlog = Backlog(disk.descriptor())
        self._tree = Tree(disk, self._backlog, (mounts.top_handle, mounts.top), watched)
        self._formatter = Formatter(watched, self._tree, self._backlog, disk)
        disk.release()
        os.chdir("/")  # The working directory would keep its mount busy.

    def run(self) -> None:
        """Print events until a stop signal arrives, the reader leaves or the mount goes."""
        gc.disable()  # Nothing here forms cycles, and a backlog is millions of tuples.
        waiting = select.poll()
        waiting.register(self._backlog.group, select.POLLIN)
        waiting.register(self._stop_request, select.POLLIN)
        waiting.register(self._mounts.changes, select.POLLPRI)
        while True:
            waiting.register(STDOUT, select.POLLOUT if self._output else 0)
            ready = dict(waiting.poll())
            if ready.get(STDOUT, 0) & ~select.POLLOUT:
                return
            unmounted = self._mounts.changes in ready and not self._is_mounted()
            self._print_round()
            if unmounted or self._stop_request in ready:
                break
        deadline = time.monotonic() + _LAST_WRITES
        while self._output and (left := deadline - time.monotonic()) > 0:
            self._output.write(wait=left)
        if unmounted or self._output:
            raise EndedError("its mount has gone" if unmounted else "the last lines were not read")

    def _is_mounted(self) -> bool:
        # The same filesystem may be back under the same id, but then without the mark.
        return self._mounts.is_still_there() and kernel.has_mark(self._backlog.group)

    def _print_round(self) -> None:
        self._backlog.fill()
        for drain in self._backlog.drains:  # Look-ups add to them meanwhile.
            for lines in self._formatter.format(drain):
                self._output.add(lines)
                self._output.write()
        self._tree.end_round()
        self._output.write()


def _catch_stop_signals() -> int:
    """Return a descriptor that the first stop signal makes readable. A second one kills."""

    def restore_defaults(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)

    readable, writable = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(writable)
    for number in _STOP_SIGNALS:
        signal.signal(number, restore_defaults)
    return readable
