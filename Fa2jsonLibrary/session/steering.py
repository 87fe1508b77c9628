"""Take the plain steps: those that change the tree, and those that steer the watcher."""

import contextlib
from collections.abc import Iterator

from ..errors import SetupError
from ..volume import operations
from ..volume.steps import Step
from ..volume.volume import Mount
from ..watcher.process import Launch
from .session import Case, Session
from .state import OPENED_BY, State


def take(session: Session, step: Step) -> object:
    """Take a step, and return any result."""
    operation = step.operation
    if operation.call:
        return _perform(session, step)
    if operation in operations.BATCH_CLOSERS:
        return _close_batch(session, step)
    if operation is operations.ADVANCE:
        return _advance(session, int(step.values[0]))
    if operation is operations.RESTART:
        restart(session, step)
    else:
        _open_batch(session, step)
    return None


def restart(session: Session, step: Step, argument: str = "", folder: str = "") -> None:
    """Replace the watcher with a new one, and wait until it answers."""
    mountpoint = session.volume.mountpoint
    session.start_watcher(Launch(mountpoint, argument or mountpoint, folder or None))
    session.history.add(step)
    session.collect()


def remount(session: Session, mount: Mount) -> None:
    """Start again with an empty volume that is mounted so, and a new watcher."""
    session.state = State.SPENT
    session.rig.mount(mount)
    session.case = Case()
    session.history.steps.clear()
    restart(session, operations.REMOUNT().with_values(*mount))


@contextlib.contextmanager
def unwatched(session: Session) -> Iterator[None]:
    """Run the enclosed code with no watcher, and then start one."""
    session.rig.stop()
    with session.judging:
        yield
    restart(session, operations.RESTART())
    session.case.has_old_tree = True


@contextlib.contextmanager
def one_batch(session: Session) -> Iterator[None]:
    """Make the enclosed steps add up to one batch, unless one is open already."""
    if session.state.batch_is_open:
        yield
        return
    _open_batch(session, operations.BEGIN_BATCH())
    try:
        yield
    finally:
        _close_batch(session, operations.END_BATCH())


def _perform(session: Session, step: Step) -> object:
    if session.case.process and not step.process:
        step = step._replace(process=session.case.process)
    with session.doing(step):
        try:
            if not step.process:
                return step.perform(session.volume)
            helper = session.rig.helpers[step.process]
            helper.begin([step])
            return helper.finish(session.settings.timeout)
        except OSError:  # It changed nothing, and would stop a replay.
            session.history.drop_last(step)
            raise


def _advance(session: Session, calls: int) -> list[str]:
    if session.state is not State.HELD:
        raise SetupError("`Let Watcher Run` works between `Hold Watcher` and `Release Watcher`.")
    made = session.watcher.stepper.advance(calls)
    last = f", the last being {made[-1]}" if made else ""
    session.batch.steps.append(operations.ADVANCE().with_values(len(made), last))
    session.history.add(operations.ADVANCE().with_values(calls))
    return made


def _open_batch(session: Session, step: Step) -> None:
    if session.state.batch_is_open:
        raise SetupError("A batch is already open.")
    session.begin_batch(*([] if step.operation is operations.BEGIN_BATCH else [step]))
    session.history.add(step)
    state = session.state = OPENED_BY[step.operation]
    if state is State.NOT_READING:
        session.watcher.set_reading(reading=False)
    elif state is State.HELD:
        session.watcher.stepper.hold()
    elif state is State.PAUSED and not session.watcher.pause():
        raise SetupError(f"The watcher did not stop within {session.settings.timeout:g} s.")


def _close_batch(session: Session, step: Step) -> bool:
    """End the open batch. Return False if it was meant to fill the pipe, and did not."""
    state, closer = session.state, step.operation
    if not state.batch_is_open:
        raise SetupError("No batch is open.")
    if state is not State.BATCH_OPEN and closer.keyword != state.value:
        raise SetupError(f"This batch ends with `{state.value}`, not with `{closer.keyword}`.")
    watcher = session.watcher
    as_meant = state is not State.NOT_READING or watcher.wait_for_full_pipe()
    watcher.set_reading(reading=True)
    watcher.stepper.release()
    if state is State.PAUSED:
        watcher.resume()
    session.state = State.IN_USE
    session.history.add(step)
    session.collect()
    return as_meant
