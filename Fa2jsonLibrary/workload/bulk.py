"""Operations too large to spell out. Each adds the events that it causes to the batch."""

import enum
import math
import os
from collections.abc import Callable, Iterable, Iterator
from typing import cast

from ..checks.batch import queue_limit
from ..contract.events import Expected, clean_path
from ..errors import UnsupportedError
from ..session import steering
from ..session.session import Session
from ..session.verdict import skipping_a_refusal
from ..volume import calls, operations
from ..volume.calls import FileType, Times
from ..volume.steps import Step

_FILES_BETWEEN_READS = 64
_LONGEST_QUEUE_TO_FILL = 70_000
_PAST_THE_LIMIT = 100
_FILES_A_DEADLINE = 1000
_LONGEST_NEW_NAME = 211
_DIRECTORIES_A_FOLDER = 100
_TOUCH, _MAKE_NODE = operations.TOUCH[Times.both], operations.MAKE_ENTRY[FileType.regular_file]


class Change(enum.Enum):
    """What is done to each of many files."""

    rename = operations.RENAME
    write = operations.WRITE
    change_mode = operations.CHANGE_MODE
    delete = operations.DELETE_FILE


def files_to_overflow() -> int:
    """Return how many files `overflow_queue` makes at most."""
    return min(queue_limit(), _LONGEST_QUEUE_TO_FILL) + _PAST_THE_LIMIT


def make_files(session: Session, step: Step) -> None:
    """Create files as fast as this process can."""
    names = _names(step, int(step.values[0]))
    with session.doing(step):
        real = session.volume.real(step.paths[0])
        for name in _reading_meanwhile(session, names):
            calls.make_file(f"{real}/{name}", "")
        session.predict(_events(step, step.paths[0], names))


def make_files_concurrently(session: Session, step: Step) -> None:
    """Create files with one process for each directory, all at once."""
    count, work = int(step.option("count")), {}
    with session.doing(step):
        for writer, directory in enumerate(step.paths):
            names = [f"writer_{writer}_{number}" for number in range(count)]
            work[f"writer {writer}"] = [_TOUCH(f"{directory}/{name}") for name in names]
            session.predict(_events(step, directory, names), new_writer=True)
        seconds = session.settings.timeout * (1 + count / _FILES_A_DEADLINE)
        session.rig.helpers.all_at_once(work, seconds)


def change_files(session: Session, step: Step) -> None:
    """Do the same to each file of `make_files`."""
    operation, prefix = Change[step.values[1]].value, _prefix(step.paths[0])
    with session.doing(step):
        real, events = session.volume.real(step.paths[0]), []
        for number in range(int(step.values[0])):
            names = _changed_names(step, number)
            cast(Callable[..., object], operation.call)(
                *(f"{real}/{name}" for name in names), *operation.defaults
            )
            events.append(Expected(operation.reports, tuple(f"{prefix}/{n}" for n in names)))
        session.predict(events)


def fill_old_directories(session: Session, step: Step) -> None:
    """Make directories behind the watcher's back, start it, and put an entry in each."""
    root, count = session.volume.root, int(step.values[0])
    folders = [f"many_{n}" for n in range(math.ceil(count / _DIRECTORIES_A_FOLDER))]
    names = [f"{folders[n // _DIRECTORIES_A_FOLDER]}/{n}" for n in range(count)]
    with session.history.as_one(step):
        with skipping_a_refusal(f"{count:,} directories"), steering.unwatched(session):
            for name in (*folders, *names):
                os.mkdir(f"{root}/{name}")
        with session.doing(step):
            for name in _reading_meanwhile(session, names):
                os.mknod(f"{root}/{name}/entry")
            session.predict(_events(step, "/", (f"{name}/entry" for name in names)))


def overflow_queue(session: Session, step: Step) -> None:
    """Create more names than the kernel queues by default."""
    if (limit := queue_limit()) > _LONGEST_QUEUE_TO_FILL:
        raise UnsupportedError(
            f"fs.fanotify.max_queued_events is {limit:,}, and the suite fills a queue of at most "
            f"{_LONGEST_QUEUE_TO_FILL:,}."
        )
    names = [f"node_{number}" for number in range(files_to_overflow())]
    with session.doing(step):
        real = session.volume.real(step.paths[0])
        for name in names:
            os.mknod(f"{real}/{name}")
        session.predict(_events(step, step.paths[0], names))


def first_parts(step: Step, count: int) -> list[Step]:
    """Return the plain steps that a bulk operation is like, for that many files."""
    operation, numbers = step.operation, range(count)
    prefixes = list(map(_prefix, step.paths))
    if operation is operations.MAKE_MANY_FILES:
        return [operations.MAKE_FILE(f"{prefixes[0]}/{name}") for name in _names(step, count)]
    if operation is operations.CHANGE_MANY_FILES:
        change = Change[step.values[1]].value
        return [change(*(f"{prefixes[0]}/{n}" for n in _changed_names(step, i))) for i in numbers]
    if operation is operations.MAKE_FILES_CONCURRENTLY:
        return [_TOUCH(f"{prefixes[n % len(prefixes)]}/writer_{n}") for n in numbers]
    if operation is operations.OVERFLOW:
        return [_MAKE_NODE(f"{prefixes[0]}/node_{number}") for number in numbers]
    folders = map(operations.MAKE_DIRECTORY, ("/many", "/many/0"))
    return [*folders, operations.RESTART(), _MAKE_NODE("/many/0/entry")]


def _names(step: Step, count: int) -> list[str]:
    return [f"file_{number}".ljust(int(step.values[1]), "x") for number in range(count)]


def _changed_names(step: Step, number: int) -> list[str]:
    # The length of a new name varies, so that reads end anywhere.
    new = f"renamed_{number}_".ljust(number % _LONGEST_NEW_NAME, "x")
    return [f"file_{number}", *[new] * (step.values[1] == Change.rename.name)]


def _reading_meanwhile(session: Session, names: list[str]) -> Iterator[str]:
    for number, name in enumerate(names):
        yield name
        if number % _FILES_BETWEEN_READS == 0:
            session.rig.sandbox.pipes.read_pending()


def _prefix(directory: str) -> str:
    return clean_path(directory).rstrip("/")


def _events(step: Step, directory: str, names: Iterable[str]) -> list[Expected]:
    prefix, mask = _prefix(directory), step.operation.reports
    return [Expected(mask, (f"{prefix}/{name}",)) for name in names]
