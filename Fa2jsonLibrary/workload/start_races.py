"""Change the tree after each look that a starting watcher takes at it."""

from dataclasses import replace

from ..contract.events import Expected, is_below
from ..errors import UnsupportedError
from ..session import Session
from ..system import processes
from ..verdict import WatcherError
from ..volume import operations
from ..volume.calls import FileType
from ..volume.operations import PAUSE, RELEASE, RESTART, RESUME
from .model import History, Model
from .races import model_after

_MOST_LOOKS = 40
_MARKS = frozenset(("fanotify_mark", "inotify_add_watch"))
_LISTING = "getdents64"
_LOOKS = _MARKS | {
    *(_LISTING, "open", "openat", "stat", "lstat", "newfstatat", "statx"),
    *("readlink", "readlinkat", "name_to_handle_at", "open_by_handle_at"),
}
_MOST_OTHER_CALLS = 200  # In a row. One that polls never waits.


def check_every_start(session: Session, change: History) -> int:
    """Start the watcher once for each look, on the case's tree. Return the count."""
    tree = model_after(session.history).construction()
    after = model_after([*tree, *change])
    # Whatever goes wrong with the change made after the start, or before it, is no race.
    for steps, name in (((RESTART(), PAUSE(), *change, RESUME()), "late"), ((RESTART(),), "early")):
        for step in steps:
            session.take(step)
        _probe(session, after, name)
    for looks in range(1, _MOST_LOOKS + 1):
        _rebuild(session, tree)
        session.start_held()
        if not _let_it_look(session, looks):
            session.take(RELEASE())
            return looks - 1
        start = session.batch.steps
        try:
            for step in (*change, RELEASE()):
                session.take(step)
            _probe(session, after, "probe")
        except WatcherError as error:
            later = [step for step in error.verdict.steps if step not in start]
            raise WatcherError(replace(error.verdict, steps=(*start, *later))) from None
    return _MOST_LOOKS


def _rebuild(session: Session, tree: History) -> None:
    session.kill_watcher()
    session.volume.clear(lambda: None)
    for step in tree:
        step.perform(session.volume)


def _let_it_look(session: Session, looks: int) -> bool:
    """Return whether it takes that many looks before it waits."""
    watcher, mountpoint = session.watcher, session.volume.mountpoint

    def is_first_look(call: str) -> bool:
        if call != _LISTING:
            return call in _MARKS
        paths = (path for pid in watcher.family() for path in processes.open_paths(pid))
        return any(is_below(f"{path}/", mountpoint) for path in paths)

    if not (last := watcher.stepper.advance_to(is_first_look)):
        session.take(RELEASE())
        raise UnsupportedError("The watcher was not seen to mark or to list the volume.")
    taken, others = 1, 0
    while taken < looks:
        if not (made := watcher.stepper.advance(1)) or others > _MOST_OTHER_CALLS:
            return False
        last = made[-1]
        taken, others = (taken + 1, 0) if last in _LOOKS else (taken, others + 1)
    session.note(operations.LOOK().with_values(looks, last))
    return True


def _probe(session: Session, model: Model, name: str) -> None:
    """Check that every directory is watched, under its present path."""
    make = operations.MAKE_ENTRY[FileType.regular_file]
    steps = [make(f"{path}/{name}") for path, inode in model.entries.items() if inode.ondir]
    with session.one_batch():
        for step in steps:
            session.take(step)
    session.expect([Expected(make.reports, step.paths) for step in steps])
