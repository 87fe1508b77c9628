"""Processes that take steps for the suite. The kernel never merges the events of two processes."""

import contextlib
import os
import pickle
import signal
from collections.abc import Iterable, Mapping, Sequence
from multiprocessing.connection import Connection
from typing import NoReturn

from ..errors import SetupError
from ..system import linux
from ..system.pipes import Pipes
from .steps import Step
from .volume import Volume


class Helper:
    """A forked copy of this process, with open files of its own."""

    def __init__(self, pipes: Pipes, volume: Volume) -> None:
        self._pipes = pipes
        self._reply = b""
        replies = pipes.open(self._hear)[1]
        requests, ours = os.pipe()
        self._pid = os.fork()
        if not self._pid:
            _serve(requests, replies, volume)
        os.close(requests)
        os.close(replies)
        self._requests = Connection(ours, readable=False)

    def begin(self, steps: Sequence[Step]) -> None:
        """Have it take these steps, at full speed."""
        self._reply = b""
        self._requests.send(steps)

    def finish(self, seconds: float) -> object:
        """Wait until it has taken them. Return the last one's result, or raise its error."""
        if not self._pipes.wait_until(lambda: self._reply, seconds):
            raise SetupError(f"A helper process did not finish within {seconds:g} s.")
        result = pickle.loads(self._reply)
        if isinstance(result, Exception):
            raise result
        return result

    def end(self) -> None:
        """End it, which closes its files."""
        self._requests.close()
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)

    def _hear(self, data: bytes) -> None:
        self._reply += data


class Helpers(dict[str, Helper]):
    """The helpers on one volume, by name. Each starts when it is first asked for."""

    def __init__(self, pipes: Pipes, volume: Volume) -> None:
        self._pipes, self._volume = pipes, volume

    def __missing__(self, name: str) -> Helper:
        self[name] = Helper(self._pipes, self._volume)
        return self[name]

    def all_at_once(self, work: Mapping[str, Sequence[Step]], seconds: float) -> None:
        """Have each of the named helpers take its steps, and wait for them all."""
        helpers = {self[name]: steps for name, steps in work.items()}
        for helper, steps in helpers.items():
            helper.begin(steps)
        for helper in helpers:
            helper.finish(seconds)

    def end_all(self) -> None:
        """End each of them."""
        while self:
            self.popitem()[1].end()


def _serve(requests: int, replies: int, volume: Volume) -> NoReturn:
    try:
        linux.die_with_parent()
        # Holding the suite's files would delay their CLOSE_WRITE, and the keepers' clean-up.
        volume.close_files()
        for descriptor in {*map(int, os.listdir("/proc/self/fd"))} - {requests, replies}:
            with contextlib.suppress(OSError):
                os.close(descriptor)
        connection = Connection(requests, writable=False)
        while True:
            os.write(replies, pickle.dumps(_take(connection.recv(), volume)))
    finally:
        os._exit(0)


def _take(steps: Iterable[Step], volume: Volume) -> object:
    result = None
    try:
        for step in steps:
            result = step.perform(volume)
    except (OSError, ValueError, SetupError) as error:
        return error
    return result
