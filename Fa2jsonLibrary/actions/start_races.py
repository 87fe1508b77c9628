"""Change the tree after each look that a starting watcher takes at it.

A shell waits in the command's place until it is held. A start costs far more than an event, so
only the calls that look at the volume count as points.
"""

from dataclasses import replace

from ..contract.events import Expected, is_below
from ..errors import UnsupportedError
from ..model.tree import History, Model
from ..session import steering
from ..session.session import Session
from ..session.state import State
from ..session.steering import take
from ..session.verdict import WatcherError
from ..system import processes
from ..system.ptrace import call_names
from ..volume import operations
from ..volume.calls import FileType
from ..volume.operations import PAUSE, RELEASE, RESTART, RESUME
from ..volume.steps import Step
from ..watcher.process import Launch
from . import checks
from .interleavings import model_after

_MOST_LOOKS = 40
MARKS = frozenset(("fanotify_mark", "inotify_add_watch"))
LISTING = "getdents64"
LOOKS = MARKS | {
    *(LISTING, "open", "openat", "stat", "lstat", "newfstatat", "statx"),
    *("readlink", "readlinkat", "name_to_handle_at", "open_by_handle_at"),
}
_MOST_OTHER_CALLS = 200  # In a row. One that polls never waits.


def check_every_start(session: Session, step: Step) -> int:
    """Start the watcher once for each look, on the case's tree. Return the count."""
    arranged, change = list(session.history.steps), step.parts
    tree = model_after(arranged).construction()
    after = model_after([*tree, *change])
    _require_known_calls(session)
    # Whatever goes wrong with the change made after the start, or before it, is no race.
    for steps, name in (((RESTART(), PAUSE(), *change, RESUME()), "late"), ((RESTART(),), "early")):
        for each in steps:
            take(session, each)
        _probe(session, after, name)
    # From here on the step fails as a whole, and a replay of it does all the above again.
    session.history.steps.clear()
    session.history.steps += arranged
    with session.history.as_one(step):
        for looks in range(1, _MOST_LOOKS + 1):
            _start_held(session, tree)
            if not _let_it_look(session, looks):
                take(session, RELEASE())
                return looks - 1
            _race(session, change, after)
    return _MOST_LOOKS


def probes(model: Model, name: str) -> History:
    """Return steps that make a file in every directory."""
    make = operations.MAKE_ENTRY[FileType.regular_file]
    return [make(f"{path}/{name}") for path, inode in model.entries.items() if inode.ondir]


def _require_known_calls(session: Session) -> None:
    watcher = session.watcher
    if not call_names() or any(map(processes.is_32_bit, watcher.family())):
        raise UnsupportedError("The suite cannot name the system calls of this architecture.")
    watcher.stepper.hold()  # This skips a watcher that has a tracer of its own.
    watcher.stepper.release()


def _race(session: Session, change: tuple[Step, ...], after: Model) -> None:
    start = session.batch.steps
    try:
        for each in (*change, RELEASE()):
            take(session, each)
        _probe(session, after, "probe")
    except WatcherError as error:
        later = [each for each in error.verdict.steps if each not in start]
        raise WatcherError(replace(error.verdict, steps=(*start, *later))) from None


def _start_held(session: Session, tree: History) -> None:
    session.kill_watcher()
    volume = session.volume
    volume.clear(lambda: None)
    for step in tree:
        step.perform(volume)
    session.start_watcher(Launch(volume.mountpoint, volume.mountpoint, gated=True))
    session.watcher.hold_at_the_gate()
    session.state, session.batch.steps = State.HELD, [operations.START_HELD()]


def _let_it_look(session: Session, looks: int) -> bool:
    """Return whether it takes that many looks before it waits."""
    watcher, mountpoint = session.watcher, session.volume.mountpoint

    def is_first_look(call: str) -> bool:
        if call != LISTING:
            return call in MARKS
        paths = (path for pid in watcher.family() for path in processes.open_paths(pid))
        return any(is_below(f"{path}/", mountpoint) for path in paths)

    if not (last := watcher.stepper.advance_to(is_first_look)):
        take(session, RELEASE())
        raise UnsupportedError("The watcher was not seen to mark or to list the volume.")
    taken, others = 1, 0
    while taken < looks:
        if not (made := watcher.stepper.advance(1)) or others > _MOST_OTHER_CALLS:
            return False
        last = made[-1]
        taken, others = (taken + 1, 0) if last in LOOKS else (taken, others + 1)
    session.note(operations.LOOK().with_values(looks, last))
    return True


def _probe(session: Session, model: Model, name: str) -> None:
    """Check that every directory is watched, under its present path."""
    steps = probes(model, name)
    with steering.one_batch(session):
        for step in steps:
            take(session, step)
    expected = (Expected(step.operation.reports, step.paths) for step in steps)
    checks.exactly(session, operations.EXACTLY().expecting(*expected))
