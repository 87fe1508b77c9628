"""One volume, one watcher, and the batch of events from the last step."""

import contextlib
import dataclasses
import errno
from collections import deque
from collections.abc import Iterator, Sequence

from .batch import Batch, Check
from .checks.leeway import Leeway
from .contract.capabilities import Capability, Lacks, not_promised
from .contract.events import Expected, admits_loss
from .contract.problems import BreachError, Exited, FalseLoss, Problem, Unanswered
from .errors import SetupError, UnsupportedError
from .late_lines import LateLines
from .settings import Record, Settings, Surroundings
from .state import OPENED_BY, State
from .system.sandbox import Sandbox
from .verdict import Verdict, WatcherError
from .volume import operations
from .volume.changes import Changes
from .volume.helpers import Helpers
from .volume.steps import Step
from .volume.volume import Mount, Volume
from .watcher.barrier import Barrier
from .watcher.process import Launch, Watcher

LONGEST_HISTORY = 1000


class Session:
    """Takes steps on a volume, and gives each its batch."""

    volume: Volume
    barrier: Barrier
    helpers: Helpers
    _changes: Changes
    _late: LateLines

    def __init__(self, sandbox: Sandbox, settings: Settings, record: Record, files: int) -> None:
        self.sandbox, self.settings, self._record, self._files = sandbox, settings, record, files
        self._state = State.NO_WATCHER
        self._watcher: Watcher | None = None
        self._cases_served = 0
        self._mounted = contextlib.ExitStack()
        record.patience.holds_lines_back = Capability.order in settings.lacks
        self._forget_case()

    @property
    def state(self) -> State:
        """Where the session stands."""
        return self._state

    @property
    def watcher(self) -> Watcher:
        """The running watcher."""
        if self._watcher is None:
            raise SetupError("No watcher is running. `Begin Case` or `Restart Watcher` starts one.")
        return self._watcher

    @property
    def batch(self) -> Batch:
        """The batch of the last step, which may still be open."""
        return self._batch

    @property
    def history(self) -> list[Step]:
        """The steps since the volume was empty; of very many, the last."""
        return list(self._history)

    @property
    def _is_on_odd_mount(self) -> bool:
        return self.volume.mount != self.settings.surroundings.mount

    # The volume and the watcher

    def open(self) -> None:
        """Make the scratch folder, the volume and the watcher."""
        self.sandbox.make_folder()
        self.renew()

    def close(self) -> None:
        """Stop the watcher and release everything. Safe to repeat."""
        try:
            with self._mounted:
                self._stop_watcher()
        finally:
            self.sandbox.empty()

    def renew(self) -> None:
        """Start again with a new volume and a new watcher."""
        record = self._record
        # A subject that cannot start must cost one deadline, not one for each case.
        if self._state is State.READY and not self._cases_served:  # Both are new.
            self._forget_case()
            return
        if len(record.start_failures) >= (2 if record.has_started else 1):
            raise WatcherError(record.start_failures[-1])
        try:
            self.remount(self.settings.surroundings.mount)
        except WatcherError as error:
            record.start_failures.append(dataclasses.replace(error.verdict, at_start=True))
            raise WatcherError(record.start_failures[-1]) from None
        record.start_failures.clear()
        record.has_started = True
        self._forget_case()
        self._state = State.READY

    def remount(self, mount: Mount) -> None:
        """Start again with an empty volume that is mounted so, and a new watcher."""
        self._stop_watcher()
        self._mounted.close()
        self._forget_case()
        self.volume = Volume(self.sandbox.folder, self.settings.filesystem, self._files, mount)
        self._mounted.callback(self.volume.release)
        self.helpers = Helpers(self.sandbox.pipes, self.volume)
        self._mounted.callback(self.helpers.end_all)
        self.restart()

    def restart(self, argument: str | None = None, folder: str | None = None) -> None:
        """Replace the watcher with a new one, and wait until it answers."""
        mountpoint = self.volume.mountpoint
        self._start(Launch(mountpoint, argument or mountpoint, folder))
        self._collect()

    def start_held(self) -> None:
        """Replace the watcher with one that is held before its start, and open a batch."""
        self._start(Launch(self.volume.mountpoint, self.volume.mountpoint, gated=True))
        self.watcher.hold_at_the_gate()
        self._state, self._batch.steps = State.HELD, [operations.START_HELD()]

    @contextlib.contextmanager
    def unwatched(self) -> Iterator[None]:
        """Run the enclosed code with no watcher, and then start one."""
        self._stop_watcher()
        self._history.append(operations.UNWATCHED())
        with self.judging():
            yield
        self.restart()

    def _start(self, launch: Launch) -> None:
        self._stop_watcher()
        subject = self.settings.subject
        self._watcher = Watcher(
            self.sandbox, subject, launch, self.settings.timeout, self._record.patience
        )
        self.barrier, self._cases_served = Barrier(self._watcher, self.volume.markers), 0
        self._state = State.IN_USE
        self._changes, self._late = Changes(), LateLines(self._watcher)
        self._new_batch(operations.START().with_values(*subject.command, launch.argument))
        self._has_old_tree = bool(self._history)
        self._history.append(operations.RESTART())

    def kill_watcher(self) -> None:
        """End a watcher that has failed or been judged, without spending another deadline on it."""
        watcher, self._watcher, self._state = self._watcher, None, State.NO_WATCHER
        if watcher:
            watcher.kill()

    def _stop_watcher(self) -> None:
        if self._watcher:
            self._record.bad_end = self._watcher.stop() or self._record.bad_end
        self._watcher, self._state = None, State.NO_WATCHER

    # Cases

    def begin_case(self) -> None:
        """Make sure that the volume is empty and the watcher sound."""
        if self._state is not State.READY:
            self.renew()

    def end_case(self) -> None:
        """Check that the watcher survived the case, then empty the volume for the next one."""
        if self._state is not State.IN_USE:
            return
        self._new_batch(operations.END_CASE())
        with self.judging():
            self.barrier.cross()
        usual = self.watcher.launch == Launch(self.volume.mountpoint, self.volume.mountpoint)
        if self._is_on_odd_mount or not usual or not self._record.survives_clearing:
            return
        self.helpers.end_all()
        try:
            if self._clear():
                self._forget_case()
                self._state, self._cases_served = State.READY, self._cases_served + 1
        except (BreachError, OSError) as error:
            self.kill_watcher()  # Clearing is no part of the case. The next one starts anew.
            self._record.survives_clearing = isinstance(error, OSError)

    def _clear(self) -> bool:
        """Empty the volume, and return whether the watcher has caught up with that."""
        batch = self._batch
        with self._observing(operations.END_CASE()):
            if not self.volume.clear(lambda: batch.events.extend(self.barrier.cross())):
                return False
        batch.events += self.barrier.cross()
        if batch.leeway.is_unordered:
            self._late.wait_for_changes(batch)
        return not self._late.unheard

    def require(self, capability: Capability) -> None:
        """Skip the case if the watcher does not promise this."""
        if capability in self.settings.lacks:
            raise not_promised(frozenset([capability]))

    def abandon_case(self) -> None:
        """Leave the volume and the watcher to be replaced."""
        if self._watcher:
            self._state = State.FAILED

    def _forget_case(self) -> None:
        self._batch = Batch()
        self._history: deque[Step] = deque(maxlen=LONGEST_HISTORY)
        self._recording: list[Batch] | None = None
        self._excuses: list[Lacks] = []  # For each check, the words that left nothing of it.
        self._process, self._has_old_tree = "", False

    # Steps

    def take(self, step: Step) -> object:
        """Take a step of any kind that has a call or steers the watcher, and return any result."""
        if step.operation in operations.BATCH_OPENERS:
            self._open_batch(step)
        elif step.operation is operations.RESTART:
            self.restart()
        elif step.operation in operations.BATCH_CLOSERS:
            return self._close_batch(step)
        elif step.operation is operations.ADVANCE:
            return self._advance(int(step.values[0]))
        else:
            return self._perform(step)
        return None

    def _advance(self, calls: int) -> list[str]:
        if self._state is not State.HELD:
            raise SetupError(
                "`Let Watcher Run` works between `Hold Watcher` and `Release Watcher`."
            )
        made = self.watcher.stepper.advance(calls)
        last = f", the last being {made[-1]}" if made else ""
        self.note(operations.ADVANCE().with_values(len(made), last))
        return made

    def _perform(self, step: Step) -> object:
        step = step._replace(process=step.process or self._process)
        with self.doing(step):
            if not step.process:
                return step.perform(self.volume)
            self.helpers[step.process].begin([step])
            return self.helpers[step.process].finish(self.settings.timeout)

    def note(self, step: Step) -> None:
        """Begin a batch with a step, or add the step to the open one."""
        if self._state.batch_is_open:
            self._batch.steps.append(step)
        else:
            self._begin_batch(step)
        self._history.append(step)

    @contextlib.contextmanager
    def doing(self, step: Step) -> Iterator[None]:
        """Make the events of the enclosed code the current batch, or add them to the open one."""
        self.note(step)
        with self.judging(), self._observing(step):
            yield
        if not self._state.batch_is_open:
            self._collect()

    def _observing(self, step: Step) -> contextlib.AbstractContextManager[None]:
        if not self.settings.lacks:
            return contextlib.nullcontext()
        return self._changes.observing(step, self.volume)

    @contextlib.contextmanager
    def one_batch(self) -> Iterator[None]:
        """Make the enclosed steps add up to one batch, unless one is open already."""
        if self._state.batch_is_open:
            yield
            return
        self._open_batch(operations.BEGIN_BATCH())
        try:
            yield
        finally:
            self._close_batch(operations.END_BATCH())

    def switch_process(self, name: str | None) -> None:
        """Have later steps taken by that helper; by a new one if None, or by the suite if empty."""
        self._process = str(len(self.helpers) + 1) if name is None else name

    def record_batches(self) -> list[Batch]:
        """Return a list that grows by every batch, until the case ends."""
        self._recording = []
        return self._recording

    def is_recording(self, batches: list[Batch]) -> bool:
        """Return whether such a list is still growing."""
        return batches is self._recording

    def _begin_batch(self, *steps: Step) -> None:
        watcher = self.watcher  # Refuses a step that nothing would watch.
        if self.settings.surroundings is Surroundings.OLD_TREE and self._history:
            self.restart(watcher.launch.argument, watcher.launch.folder)
        if self._state is State.READY:
            self._state = State.IN_USE
        with self.judging():
            self.barrier.sweep()
        self._new_batch(*steps)

    def _new_batch(self, *steps: Step) -> None:
        self._changes = self._changes.of_the_next_batch()
        self._batch = Batch(
            list(steps),
            stderr_before=self.watcher.process.written,
            has_old_tree=self._has_old_tree,
            leeway=Leeway(self.settings.lacks, self._changes),
        )

    def _open_batch(self, step: Step) -> None:
        if self._state.batch_is_open:
            raise SetupError("A batch is already open.")
        self._begin_batch(*([] if step.operation is operations.BEGIN_BATCH else [step]))
        self._history.append(step)
        self._state = OPENED_BY[step.operation]
        if self._state is State.NOT_READING:
            self.watcher.set_reading(reading=False)
        elif self._state is State.HELD:
            self.watcher.stepper.hold()
        elif self._state is State.PAUSED and not self.watcher.pause():
            raise SetupError(f"The watcher did not stop within {self.settings.timeout:g} s.")

    def _close_batch(self, step: Step) -> bool:
        """End the open batch. Return False if it was meant to fill the pipe, and did not."""
        state, closer = self._state, step.operation
        if not state.batch_is_open:
            raise SetupError("No batch is open.")
        if state is not State.BATCH_OPEN and closer.keyword != state.value:
            raise SetupError(f"This batch ends with `{state.value}`, not with `{closer.keyword}`.")
        as_meant = state is not State.NOT_READING or self.watcher.wait_for_full_pipe()
        self.watcher.set_reading(reading=True)
        self.watcher.stepper.release()
        if state is State.PAUSED:
            self.watcher.resume()
        self._state = State.IN_USE
        self._history.append(step)
        self._collect()
        return as_meant

    def _collect(self) -> None:
        batch = self._batch
        with self.judging():
            if not self.barrier.is_open:  # What it prints as it starts is not judged here.
                batch.events = self.barrier.open()
                return
            due = max(batch.events_due, len(batch.steps) - 1)
            batch.events = self.barrier.cross(events_due=due, lossy=batch.may_overflow)
            if batch.leeway.is_unordered:
                self._late.wait_for_changes(batch)
        self._changes.note_reported(batch.events)
        if self._recording is not None:
            self._recording.append(batch)
        if admits_loss(batch.events) and not (self._late.may_have_lost or batch.may_lose):
            self.judge(FalseLoss(batch.events))

    # Verdicts

    def verify(self, check: Check) -> None:
        """Fail unless the current batch passes the check, with any lines that may come late."""
        batch = self._batch
        if (problem := check(batch)) and batch.leeway.is_unordered:
            with self.judging():
                problem = self._late.wait_for_a_pass(batch, check)
        self.judge(problem)
        self.note_excuses(check)

    def expect(self, expected: Sequence[Expected]) -> None:
        """Fail unless the current batch is exactly these events."""
        self.verify(lambda batch: batch.check_exact(expected))

    @property
    def excuses(self) -> Lacks:
        """The words of the declaration that have left nothing of the case's checks, if so."""
        return frozenset().union(*self._excuses) if all(self._excuses) else frozenset()

    def note_excuses(self, check: Check) -> None:
        """Note whether a check that has passed asked anything of the watcher."""
        if self.settings.lacks and all(self._excuses):
            self._excuses.append(self._batch.excused_by(check))

    def judge(self, problem: Problem | None) -> None:
        """Fail with the verdict on a problem of the current batch, if there is one."""
        if problem:
            raise WatcherError(self._verdict(problem)) from None

    @contextlib.contextmanager
    def judging(self) -> Iterator[None]:
        """Make a verdict of a breach in the enclosed code, and name the step in any other error."""
        try:
            yield
        except BreachError as breach:
            verdict = self._verdict(breach.problem)
            if isinstance(breach.problem, Unanswered | Exited):
                self.kill_watcher()
            self.abandon_case()
            raise WatcherError(verdict) from None
        except OSError as error:
            cause = error.strerror or str(error)
            if error.errno == errno.ENOSPC:
                cause = "the volume is full. `Open Session` takes a larger number of files"
            kind = UnsupportedError if error.errno == errno.EOPNOTSUPP else SetupError
            step = self._batch.steps[-1] if self._batch.steps else "the batch"
            raise kind(f"Could not complete {step}: {cause}.") from None

    def _verdict(self, problem: Problem) -> Verdict:
        self.sandbox.pipes.read_pending()
        batch, watcher = self._batch, self._watcher
        # Why it ended is in its last words, whenever they came.
        since = 0 if isinstance(problem, Exited) else batch.stderr_before
        return Verdict(
            problem,
            tuple(batch.steps),
            tuple(self._history),
            watcher.process.written_since(since) if watcher else b"",
            watcher.launch if watcher else None,
            may_overflow=batch.may_overflow,
            after_other_cases=self._cases_served > 0,
            on_odd_mount=self._is_on_odd_mount,
        )
