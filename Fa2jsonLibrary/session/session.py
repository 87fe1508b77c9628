"""Give each step its batch of events, and make a verdict of what is wrong with one."""

import contextlib
import errno
from collections.abc import Iterator, Sequence
from types import TracebackType

from ..checks.batch import Batch
from ..checks.checker import Check
from ..checks.eventual import checker_for, excused_by
from ..contract.capabilities import Lacks
from ..contract.events import Event, Expected, admits_loss
from ..contract.problems import BreachError, Exited, FalseLoss, Problem, Unanswered
from ..errors import SetupError, UnsupportedError
from ..volume import operations
from ..volume.changes import Changes
from ..volume.snapshot import Snapshot
from ..volume.steps import Step
from ..volume.volume import Volume
from ..watcher.process import Launch, Watcher
from .history import History
from .late_lines import LateLines
from .rig import Rig
from .settings import Settings, Surroundings
from .state import State
from .verdict import Verdict, WatcherError


class Case:
    """What lasts until the volume is emptied."""

    def __init__(self) -> None:
        self.process = ""  # The helper that takes the steps. With none, the suite itself.
        self.has_old_tree = False  # Some directories may be older than the watcher.
        self.remembered: tuple[Snapshot, list[Batch]] | None = None  # With the batches since.
        self.unasked: list[Lacks] = []  # For each check, the words that left nothing of it.


class Session:
    """The current batch on a rig, and the history that led to it."""

    _changes: Changes
    late: LateLines

    def __init__(self, rig: Rig, settings: Settings, *, is_replay: bool = False) -> None:
        self.rig, self.settings, self.is_replay = rig, settings, is_replay
        self.state, self.history, self.case, self.batch = State.SPENT, History(), Case(), Batch()
        self.checker, self.judging = checker_for(settings.lacks), _Judging(self)

    @property
    def volume(self) -> Volume:
        """The mounted volume."""
        return self.rig.volume

    @property
    def watcher(self) -> Watcher:
        """The running watcher."""
        return self.rig.watcher

    def start_watcher(self, launch: Launch) -> None:
        """Replace the watcher. Its start is the current batch, which has yet to be collected."""
        self.rig.start(launch, self.history)
        self.state, self._changes = State.IN_USE, Changes()
        self.late = LateLines(self.watcher, self.checker)
        self.new_batch(
            operations.START().with_values(*self.settings.subject.command, launch.argument)
        )
        self.case.has_old_tree = bool(self.history.steps)
        self.history.earlier.clear()

    def kill_watcher(self) -> None:
        """End a watcher that has failed or been judged."""
        self.state = State.SPENT
        self.rig.kill()

    def note(self, step: Step) -> None:
        """Begin a batch with a step, or add the step to the open one."""
        if self.state.batch_is_open:
            self.batch.steps.append(step)
        else:
            self.begin_batch(step)
        self.history.add(step)

    @contextlib.contextmanager
    def doing(self, step: Step) -> Iterator[None]:
        """Make the events of the enclosed code the current batch, or add them to the open one."""
        self.note(step)
        with self.judging, self._observing(step):
            yield
        if not self.state.batch_is_open:
            self.collect()

    def predict(self, events: list[Expected], *, new_writer: bool = False) -> None:
        """Add the events of a bulk operation to what is due. The suite's own come first."""
        predicted = self.batch.predicted = self.batch.predicted or [[]]
        predicted += [[] for _ in range(new_writer)]
        predicted[-1 if new_writer else 0] += events
        if self.settings.lacks:
            self._changes.predict(events)

    def _observing(self, step: Step) -> contextlib.AbstractContextManager[None]:
        """Note what the enclosed step changes, if the checks will need to know."""
        if not self.settings.lacks:
            return contextlib.nullcontext()
        return self._changes.observing(step, self.volume)

    def begin_batch(self, *steps: Step) -> None:
        """Get ready for the steps of a case, and make them the current batch."""
        launch = self.watcher.launch  # Refuses a step that nothing would watch.
        if self.settings.surroundings is Surroundings.OLD_TREE and self.history.steps:
            self.start_watcher(launch)
            self.history.add(operations.RESTART())
            self.collect()
        if self.state is State.READY:
            self.state = State.IN_USE
        with self.judging:
            self.rig.barrier.sweep()
        self.new_batch(*steps)

    def new_batch(self, *steps: Step) -> None:
        """Replace the current batch."""
        self._changes = self._changes.of_the_next_batch()
        self.watcher.timing.last_miss = None
        self.batch = Batch(
            list(steps),
            stderr_before=self.watcher.process.written,
            has_old_tree=self.case.has_old_tree,
            changes=self._changes,
        )

    def collect(self) -> None:
        """Cross the barrier, and give the batch its events."""
        batch, barrier = self.batch, self.rig.barrier
        with self.judging:
            if not barrier.is_open:  # What it prints as it starts is not judged here.
                batch.events = barrier.open()
                self.judge(None)
                return
            due = max(batch.events_due, len(batch.steps) - 1)
            batch.events = barrier.cross(events_due=due, lossy=batch.may_overflow)
            if not self.checker.keeps_order:
                self.late.wait_for_changes(batch)
        self._changes.note_reported(batch.events)
        if self.case.remembered:
            self.case.remembered[1].append(batch)
        is_false = admits_loss(batch.events) and not (self.late.may_have_lost or batch.may_lose)
        self.judge(FalseLoss(batch.events) if is_false else None)

    def finished_batch(self) -> Batch:
        """Return the current batch, so that no check passes for want of one."""
        if self.state.batch_is_open:
            raise SetupError("The batch is still open. End it, or resume the watcher, first.")
        if not self.batch.steps:
            raise SetupError("There is no batch to check: no operation has been made.")
        return self.batch

    def verify(self, step: Step, check: Check, wrong: Sequence[Event] = ()) -> None:
        """Fail unless the finished batch passes the check that a step asks for.

        ``wrong`` is lines that ought to fail the check, if silence would not.
        """
        problem = check(self.checker, self.finished_batch())
        if problem and not self.checker.keeps_order:
            with self.judging:
                problem = self.late.wait_for_a_pass(self.batch, check)
        if problem:
            self.history.add(step)
            self.judge(problem)
        self.note_unasked(check, wrong)

    def note_unasked(self, check: Check, wrong: Sequence[Event] = ()) -> None:
        """Note whether a check that has passed asked anything of the watcher."""
        if lacks := self.settings.lacks:
            self.case.unasked.append(excused_by(check, self.batch.with_events([*wrong]), lacks))

    def judge(self, problem: Problem | None) -> None:
        """Fail with the verdict on a problem of the current batch, if there is one.

        A sanitizer's report is a problem too, and says more than the exit or the hang after it.
        """
        rig, batch = self.rig, self.batch
        if problem:
            rig.sandbox.pipes.read_pending()
        if not (problem := (rig.is_watching and rig.watcher.new_report()) or problem):
            return
        rig.experience.has_failed = True
        # Why it ended is in its last words, whenever they came.
        since = 0 if isinstance(problem, Exited) else batch.stderr_before
        verdict = Verdict(
            problem,
            tuple(batch.steps),
            tuple(self.history.steps),
            tuple(self.history.earlier),
            rig.watcher.process.written_since(since) if rig.is_watching else b"",
            rig.volume.mountpoint,
            rig.experience.timing.last_miss,
            may_overflow=batch.may_overflow,
            whole_stderr=bytes(rig.watcher.process.tail) if rig.is_watching else b"",
        )
        raise WatcherError(verdict) from None


class _Judging:
    """Makes a verdict of a breach in the enclosed code, and names the step in any other error."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        session = self._session
        if isinstance(error, BreachError):
            try:
                session.judge(error.problem)
            finally:
                session.state = State.SPENT
                if isinstance(error.problem, Unanswered | Exited):
                    session.kill_watcher()
        elif isinstance(error, OSError):
            cause = error.strerror or str(error)
            if error.errno == errno.ENOSPC:
                cause = "the volume is full. `Open Session` takes a larger number of files"
            kind = UnsupportedError if error.errno == errno.EOPNOTSUPP else SetupError
            step = session.batch.steps[-1] if session.batch.steps else "the batch"
            raise kind(f"Could not complete {step}: {cause}.") from None
