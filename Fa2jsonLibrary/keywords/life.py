"""Keywords for the life of the watcher's process: what it refuses, and how it ends."""

import os
import signal
from collections.abc import Callable
from dataclasses import replace

from robotlibcore import keyword

from ..checks import life
from ..contract.problems import Exited, NotRefused, Problem, Unanswered
from ..errors import SetupError, UnsupportedError
from ..state import State
from ..text import quoted
from ..verdict import WatcherError, skipping_a_refusal
from ..volume import operations
from ..volume.steps import Step
from .context import Context


class LifeKeywords:
    """Each of these covers a wrapper script's children too."""

    def __init__(self, context: Context) -> None:
        self._context = context

    @keyword
    def watcher_should_exit_on_signal(self, name: str) -> None:
        """Signal the watcher's processes, and check that they end and that none crashes.

        For ``INT`` only the command itself must end, since a shell makes background jobs ignore it.
        After `Stop Reading`, the signal is sent once the full pipe has stalled the watcher.

        | Watcher Should Exit On Signal    TERM
        """
        short = name.strip().upper().removeprefix("SIG")
        if not (number := signal.Signals.__members__.get(f"SIG{short}")):
            raise SetupError(f"{quoted(name)} is not the name of a signal, such as TERM or INT.")
        session = self._context.session
        stalled = session.state is State.NOT_READING
        if stalled and not session.watcher.wait_for_full_pipe():
            session.kill_watcher()
            raise UnsupportedError("The watcher did not fill its pipe.")
        session.note(operations.SIGNAL().with_values(short))
        self._judge_its_end(session.watcher.end_with(number, stalled=stalled))

    @keyword
    def watcher_should_exit_when_its_reader_leaves(self) -> None:
        """Close the watcher's output, keep causing events, and check that all its processes end.

        | Watcher Should Exit When Its Reader Leaves
        """
        session = self._context.session
        session.note(operations.CLOSE_OUTPUT())
        self._judge_its_end(life.check_exit_without_reader(session.watcher, session.volume.markers))

    @keyword
    def watcher_should_refuse(self, *arguments: str) -> None:
        """Run the watcher's command with these arguments, and check that it fails and says why.

        The arguments are mapped as for `Run Tool`.

        | Watcher Should Refuse    /missing
        """
        session = self._context.session
        subject, timeout = session.settings.subject, session.settings.timeout
        mapped = [session.volume.tool_argument(argument) for argument in arguments]
        session.note(operations.START(*arguments).with_values(*subject.command, *mapped))
        process = life.run_with(session.sandbox.tools, subject, mapped, timeout)
        session.judge(life.check_refusal(process, timeout))

    @keyword
    def watch_directory(self, path: str) -> None:
        """Restart the watcher with a directory of the volume as its argument.

        The case is skipped if it refuses that, with a message and a non-zero exit status.

        | Make Directory     /inbox
        | Watch Directory    /inbox
        """
        with skipping_a_refusal("a directory that is no mountpoint"):
            self._watch(path)

    @keyword
    def watcher_should_refuse_or_watch(self, path: str) -> None:
        """Like `Watch Directory`, but a refusal passes.

        | Make Directory    /inbox
        | Watcher Should Refuse Or Watch    /inbox
        """
        try:
            self._watch(path)
        except WatcherError as error:
            if not error.verdict.is_refusal:
                raise

    @keyword
    def watcher_should_notice_a_new_directory(self) -> None:
        """Remove the empty directory of `Watch Directory`, and make it again.

        The watcher must report events in the new one, print a loss line, or end with a message.

        | Make Directory     /inbox
        | Watch Directory    /inbox
        | Watcher Should Notice A New Directory
        """
        markers = self._context.session.volume.markers

        def make_again() -> None:
            markers.remove_all()
            os.rmdir(markers.folder)
            os.mkdir(markers.folder)

        self._check_notice(operations.REPLACE_DIRECTORY(), make_again)

    @keyword
    def watcher_should_notice_a_new_mount(self) -> None:
        """Detach the volume, as ``umount -l`` does, and mount an empty one in its place.

        The watcher must report events on the new one, print a loss line, or end with a message.

        | Watcher Should Notice A New Mount
        """
        self._check_notice(operations.REPLACE_MOUNT(), self._context.session.volume.mount_anew)

    def _watch(self, path: str) -> None:
        session = self._context.session
        if not os.path.isdir(real := os.path.normpath(session.volume.real(path))):
            raise SetupError(f"{quoted(path)} is not a directory.")
        session.volume.markers.folder = real
        try:
            session.restart(real)
        except WatcherError as error:
            problem = error.verdict.problem
            if isinstance(problem, Unanswered | Exited) and not error.verdict.is_refusal:
                status = problem.status if isinstance(problem, Exited) else None
                silence = NotRefused(status, session.settings.timeout, could_watch=True)
                raise WatcherError(replace(error.verdict, problem=silence)) from None
            raise

    def _check_notice(self, step: Step, put_another: Callable[[], None]) -> None:
        session = self._context.session
        session.note(step)
        with session.judging():
            put_another()
            since = session.batch.stderr_before
            self._judge_its_end(life.check_notice(session.watcher, session.volume.markers, since))

    def _judge_its_end(self, problem: Problem | None) -> None:
        try:
            self._context.session.judge(problem)
        finally:
            self._context.session.kill_watcher()
