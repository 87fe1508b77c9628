"""The run's side of a keeper: start programs through it, and hear how they end."""

import contextlib
import marshal
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import SetupError
from ..text import quoted
from . import keeper, linux, processes
from .pipes import Pipes

TAIL_SIZE = 128 << 10
_KEEPER_DEADLINE = 30


@dataclass
class Process:
    """A program that a keeper started, in a session of its own."""

    pid: int = 0
    status: int | None = None
    tail: bytearray = field(default_factory=bytearray)  # The end of its stderr.
    written: int = 0  # To its stderr, in all.

    def keep(self, data: bytes) -> None:
        """Add output to the tail."""
        self.written += len(data)
        self.tail += data
        del self.tail[:-TAIL_SIZE]

    def written_since(self, count: int) -> bytes:
        """Return the end of what it wrote after its first ``count`` bytes."""
        return bytes(self.tail[max(len(self.tail) - (self.written - count), 0) :])


class Spawner:
    """Starts programs through a keeper, which adopts their orphans and outlives the run."""

    def __init__(self, pipes: Pipes, folder: str) -> None:
        self._pipes = pipes
        self._running: dict[int, Process] = {}
        self._statuses: list[int] = []
        self._reply: tuple[int, int] | None = None
        self._starting = Process()
        self._channel, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._keeper = subprocess.Popen(
                [sys.executable, "-ESB", "-m", "system.keeper", folder],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=Path(__file__).parent.parent,
                start_new_session=True,
            )
        pipes.adopt(os.dup(self._channel.fileno()), self._hear_keeper)

    def spawn(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        folder: str,
        *,
        stdin: int | None = None,
        stdout: int | None = None,
    ) -> Process:
        """Start a program. By default it reads /dev/null, and its stdout joins its stderr."""
        process = self._starting = Process()
        self._statuses.clear()
        with contextlib.ExitStack() as sent:
            errors = self._pipes.open(process.keep)[1]
            sent.callback(os.close, errors)
            if stdin is None:
                stdin = sent.enter_context(open(os.devnull, "rb")).fileno()
            # A message on the socket could not hold a long command.
            request = sent.enter_context(open(linux.memory_file(), "wb", buffering=0))
            marshal.dump((list(command), dict(environment), folder), request)
            kind, number = self._ask([request.fileno(), stdin, stdout or errors, errors])
        if kind == keeper.REFUSED:
            raise SetupError(f"Cannot run {quoted(command[0])}: {os.strerror(number)}.")
        return process

    def finish(self, process: Process, seconds: float) -> bool:
        """Wait for a program's end and its last output. Kill it and return False if it is late."""
        try:
            return self._pipes.wait_until(lambda: process.status is not None, seconds)
        finally:
            if process.status is None:
                processes.send_signal([-process.pid], signal.SIGKILL)
            self._pipes.read_pending()

    def family(self) -> list[int]:
        """Return all that it started, with their descendants, parents first."""
        return processes.descendants(self._keeper.pid)

    def statuses(self) -> list[int]:
        """Return how each program and each orphan has ended since the last `spawn`."""
        self._ask([])  # Its answer comes after all that it had to tell.
        return list(self._statuses)

    def kill_all(self) -> None:
        """Send SIGKILL to the whole family, until nothing is left of it."""

        def all_dead() -> bool:
            processes.send_signal(pids := self.family(), signal.SIGKILL)
            return not pids

        self._pipes.wait_until(all_dead, _KEEPER_DEADLINE)

    def dismiss(self) -> None:
        """Tell the keeper to clean up and end."""
        self._channel.shutdown(socket.SHUT_RDWR)
        self._channel.close()

    def wait_for_keeper(self) -> None:
        """Wait for the keeper's end, once it is dismissed."""
        self._keeper.wait(_KEEPER_DEADLINE)

    def _ask(self, descriptors: list[int]) -> tuple[int, int]:
        self._reply = None
        with contextlib.suppress(BrokenPipeError):  # The wait says why.
            socket.send_fds(self._channel, [b"?"], descriptors)
        self._pipes.wait_until(lambda: self._reply, _KEEPER_DEADLINE)
        if self._reply is None:
            raise SetupError("The keeper process does not answer.")
        return self._reply

    def _hear_keeper(self, message: bytes) -> None:
        if not message:
            raise SetupError("The keeper process, which cleans up after the run, was killed.")
        kind, pid, number = marshal.loads(message)
        if kind == keeper.EXITED:
            self._statuses.append(number)
            self._running.pop(pid, Process()).status = number
            return
        self._reply = kind, number
        if kind == keeper.STARTED:
            self._starting.pid = pid
            self._running[pid] = self._starting
