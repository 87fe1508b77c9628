"""A running watcher, with any children that it has."""

import array
import contextlib
import fcntl
import os
import signal
import termios
from collections.abc import Callable
from typing import NamedTuple

from ..contract.problems import BreachError, Crashed, Exited, Problem, Report, StillRunning
from ..contract.reports import report_in
from ..system import processes
from ..system.sandbox import Sandbox
from .deadline import Awaited, Deadline, Timing
from .output import Output
from .stepping import Stepper
from .subject import Subject

# The kernel announces no change of a process's state to those who are not its parent.
_STATE_RECHECK = 0.001
_AT_REST = frozenset("TtZXD")  # A thread in D stops before it returns to its own code.
_CRASHES = tuple(
    signal.Signals[f"SIG{name}"] for name in ("SEGV", "ABRT", "BUS", "ILL", "FPE", "TRAP", "SYS")
)
_GATE = ("/bin/sh", "-c", 'read _ && exec "$@"', "gate")
_SHELLS_OFFSET = 128  # A shell exits with this and the number of the signal that killed its child.


class Launch(NamedTuple):
    """How a watcher is started: the volume, how its argument spells that, and from which folder."""

    mountpoint: str
    argument: str
    folder: str | None = None
    gated: bool = False  # It does nothing until `hold_at_the_gate`.


class Watcher:
    """The subject's processes, from their start to their end."""

    def __init__(
        self, sandbox: Sandbox, subject: Subject, launch: Launch, timeout: float, timing: Timing
    ) -> None:
        self._pipes, self._spawner = sandbox.pipes, sandbox.watchers
        self.launch, self.timeout, self.timing = launch, timeout, timing
        self.stepper = Stepper(self._pipes, self.family, timeout)
        self.output = Output(launch.mountpoint)
        self._scanned = 0  # Bytes of its stderr.
        command = [*_GATE * launch.gated, *subject.command_in(launch.folder), launch.argument]
        self._pipe, stdout = self._pipes.open(self.output.feed)
        # Open and silent, as from Node.js's spawn. Many watchers end once stdin is readable.
        stdin, self._silent_end = os.pipe()
        self._held = contextlib.ExitStack()
        self._held.callback(os.close, self._silent_end)
        try:
            self.process = self._spawner.spawn(
                command,
                subject.environment(),
                launch.folder or os.getcwd(),
                stdin=stdin,
                stdout=stdout,
            )
        finally:
            os.close(stdin)
            os.close(stdout)

    def hold_at_the_gate(self) -> None:
        """Hold a gated watcher before its command has begun. If that fails, it runs freely."""
        try:
            self.stepper.hold()
        finally:
            os.write(self._silent_end, b"\n")

    def family(self) -> list[int]:
        """Return the ids of all its processes, parents first."""
        return self._spawner.family()

    def new_report(self) -> Report | None:
        """Return any report of a sanitizer that has come since the last call."""
        if self._scanned == self.process.written:
            return None
        self._pipes.read_pending()
        text = self.process.written_since(self._scanned)
        report = report_in(text)
        # A line that is not whole yet is scanned again.
        self._scanned = self.process.written - (0 if report else len(text.rpartition(b"\n")[2]))
        return report

    def deadline(self, awaited: Awaited = Awaited.ANSWER, events_due: int = 0) -> Deadline:
        """Begin a wait."""
        return Deadline(self.timeout, awaited, self.timing, self.family, events_due)

    def wait_until(self, done: Callable[[], object], seconds: float) -> bool:
        """Wait for a condition. Fail at once if the watcher dies or prints a bad line."""
        output, process = self.output, self.process
        self._pipes.wait_until(
            lambda: output.problem or done() or output.ended or process.status, seconds
        )
        if output.problem:
            raise BreachError(output.problem)
        if done():
            return True
        # Status 0 with the pipe still open is a wrapper that left its child running.
        if output.ended or process.status:
            self._pipes.wait_until(lambda: process.status is not None, min(self.timeout, 1))
            raise BreachError(Exited(process.status))
        return False

    def wait_within(self, deadline: Deadline, done: Callable[[], object]) -> bool:
        """Like `wait_until`, with a deadline."""
        while not self.wait_until(done, deadline.next_look):
            if deadline.has_passed():
                return False
        return True

    def pause(self) -> bool:
        """Stop all its processes, and return whether they are stopped in time."""
        stopped: list[int] = []
        self.stepper.settle()  # Where it waits for events is where a signal can leave it deaf.

        def at_rest() -> bool:
            # One may fork as it is being stopped, so look again once the known ones are still.
            still = processes.thread_states(stopped) <= _AT_REST
            new = [pid for pid in self.family() if pid not in stopped]
            stopped.extend(new)
            processes.send_signal(new if still else stopped, signal.SIGSTOP)
            return still and not new

        return self._pipes.wait_until(at_rest, self.timeout, _STATE_RECHECK)

    def resume(self) -> None:
        """Let all its processes run, children first, lest a wrapper find its child stopped."""
        processes.send_signal(self.family()[::-1], signal.SIGCONT)

    def set_reading(self, *, reading: bool) -> None:
        """Read its output, or leave the pipe to fill."""
        if not self.output.ended:
            self._pipes.set_reading(self._pipe, reading=reading)

    def wait_for_full_pipe(self) -> bool:
        """Wait until unread output has made it stall, and return whether that came about."""
        family, deadline = self.family(), self.deadline(Awaited.FULL_PIPE)

        def stalled() -> bool:
            unread = array.array("i", [0])
            fcntl.ioctl(self._pipe, termios.FIONREAD, unread)
            # Writes that do not divide a page leave up to half of the pipe unused.
            full = unread[0] * 2 >= fcntl.fcntl(self._pipe, fcntl.F_GETPIPE_SZ)
            return full and processes.all_asleep(family)

        while not self.output.ended and not deadline.has_passed():
            if stalled():
                return True
            self._pipes.read_pending(_STATE_RECHECK)
        return False

    def close_output(self) -> None:
        """Close the reading end of its standard output."""
        if not self.output.ended:
            self.output.ended = True
            self._pipes.close(self._pipe)

    def wait_for_exit(self, seconds: float, *, children_too: bool = True) -> bool:
        """Return whether it ends in time."""
        return self._pipes.wait_until(
            lambda: self.process.status is not None and not (children_too and self.family()),
            seconds,
        )

    def end_with(self, number: signal.Signals, awaited: Awaited = Awaited.ANSWER) -> Problem | None:
        """Signal all its processes, wait for their end, and return what is wrong with it.

        On SIGINT only the command itself must end, as a shell makes background jobs ignore that.
        """
        self.stepper.release()
        earlier = len(self._spawner.statuses())
        family = self.family()
        # Else a child could see its wrapper go, and end before it has had the signal.
        processes.send_signal(family[1:], signal.SIGSTOP)
        # SIGCONT would cancel the stop that LeakSanitizer waits for in one that is already ending.
        is_stopped = "T" in processes.thread_states(family[:1])
        processes.send_signal(family, number)
        processes.send_signal(family[0 if is_stopped else 1 :][::-1], signal.SIGCONT)
        deadline = self.deadline(awaited)
        while not self.wait_for_exit(deadline.next_look, children_too=number != signal.SIGINT):
            if deadline.has_passed():
                return StillRunning(number, deadline.waited)
        for status in self._spawner.statuses()[earlier:]:
            killed_by = -status if status < 0 else status - _SHELLS_OFFSET
            if killed_by in _CRASHES and killed_by != number:
                return Crashed(number, status)
        return None

    def stop(self) -> Problem | None:
        """End it with SIGTERM, and with SIGKILL if need be. Return what was wrong with its end."""
        self.output.ignored = True
        self.set_reading(reading=True)
        try:
            problem = self.end_with(signal.SIGTERM, Awaited.STOP)
            return self.new_report() or problem
        finally:
            self.kill()

    def kill(self) -> None:
        """End it with SIGKILL."""
        self.output.ignored = True
        self.set_reading(reading=True)
        with self._held:
            processes.send_signal(self.family(), signal.SIGKILL)
            self.stepper.release()  # Its keeper learns of its end only once we have.
            self._spawner.kill_all()
