"""Operations too large to spell out. Each adds the events that it causes to the batch."""

import enum
import math
import os
from collections.abc import Callable, Iterable
from typing import cast

from ..batch import queue_limit
from ..contract.events import Expected, clean_path
from ..errors import UnsupportedError
from ..session import Session
from ..verdict import skipping_a_refusal
from ..volume import calls, operations
from ..volume.calls import FileType, Times

_FILES_BETWEEN_READS = 64
_LONGEST_QUEUE_TO_FILL = 70_000
_PAST_THE_LIMIT = 100
_FILES_A_DEADLINE = 1000
_LONGEST_NEW_NAME = 211
_DIRECTORIES_A_FOLDER = 100


class Change(enum.Enum):
    """What is done to each of many files."""

    rename = operations.RENAME
    write = operations.WRITE
    change_mode = operations.CHANGE_MODE
    delete = operations.DELETE_FILE


def files_to_overflow() -> int:
    """Return how many files `overflow_queue` makes at most."""
    return min(queue_limit(), _LONGEST_QUEUE_TO_FILL) + _PAST_THE_LIMIT


def make_files(session: Session, directory: str, count: int, name_length: int) -> None:
    """Create files as fast as this process can."""
    names = [f"file_{number}".ljust(name_length, "x") for number in range(count)]
    with session.doing(operations.MAKE_MANY_FILES(directory).with_values(count, name_length)):
        real = session.volume.real(directory)
        for number, name in enumerate(names):
            calls.make_file(f"{real}/{name}", "")
            if number % _FILES_BETWEEN_READS == 0:
                session.sandbox.pipes.read_pending()
        _predict(session, operations.MAKE_MANY_FILES.reports, directory, names)


def make_files_concurrently(session: Session, directories: tuple[str, ...], count: int) -> None:
    """Create files with one process for each directory, all at once."""
    step = operations.MAKE_FILES_CONCURRENTLY(*directories).with_values(count)
    touch, work = operations.TOUCH[Times.both], {}
    with session.doing(step):
        for writer, directory in enumerate(directories):
            names = [f"writer_{writer}_{number}" for number in range(count)]
            work[f"writer {writer}"] = [touch(f"{directory}/{n}") for n in names]
            _predict(session, step.operation.reports, directory, names, new_writer=True)
        seconds = session.settings.timeout * (1 + count / _FILES_A_DEADLINE)
        session.helpers.all_at_once(work, seconds)


def change_files(session: Session, directory: str, count: int, change: Change) -> None:
    """Do the same to each file of `make_files`."""
    operation, prefix = change.value, clean_path(directory).rstrip("/")
    with session.doing(operations.CHANGE_MANY_FILES(directory).with_values(count, change.name)):
        real, events = session.volume.real(directory), []
        for number in range(count):
            names = [f"file_{number}"]
            if change is Change.rename:  # Its length varies, so that reads end anywhere.
                names.append(f"renamed_{number}_".ljust(number % _LONGEST_NEW_NAME, "x"))
            cast(Callable[..., object], operation.call)(
                *(f"{real}/{name}" for name in names), *operation.defaults
            )
            events.append(Expected(operation.reports, tuple(f"{prefix}/{n}" for n in names)))
        session.batch.predict(events)


def fill_old_directories(session: Session, count: int) -> None:
    """Make directories behind the watcher's back, start it, and put an entry in each."""
    root, folders = session.volume.root, range(math.ceil(count / _DIRECTORIES_A_FOLDER))
    names = [f"many_{n // _DIRECTORIES_A_FOLDER}/{n}" for n in range(count)]
    with skipping_a_refusal(f"{count:,} directories"), session.unwatched():
        for name in (*(f"many_{folder}" for folder in folders), *names):
            os.mkdir(f"{root}/{name}")
    with session.doing(operations.FILL_OLD_DIRECTORIES().with_values(f"{count:,}")):
        for number, name in enumerate(names):
            os.mknod(f"{root}/{name}/entry")
            if number % _FILES_BETWEEN_READS == 0:
                session.sandbox.pipes.read_pending()
        reports = operations.FILL_OLD_DIRECTORIES.reports
        _predict(session, reports, "/", (f"{name}/entry" for name in names))


def overflow_queue(session: Session, directory: str) -> None:
    """Create more names than the kernel queues by default."""
    if (limit := queue_limit()) > _LONGEST_QUEUE_TO_FILL:
        raise UnsupportedError(
            f"fs.fanotify.max_queued_events is {limit:,}, and the suite fills a queue of at most "
            f"{_LONGEST_QUEUE_TO_FILL:,}."
        )
    names = [f"node_{number}" for number in range(files_to_overflow())]
    with session.doing(operations.OVERFLOW(directory).with_values(len(names))):
        real = session.volume.real(directory)
        for name in names:
            calls.make_entry(f"{real}/{name}", FileType.regular_file)
        _predict(session, operations.OVERFLOW.reports, directory, names)


def _predict(
    session: Session, mask: int, directory: str, names: Iterable[str], *, new_writer: bool = False
) -> None:
    prefix = clean_path(directory).rstrip("/")
    events = [Expected(mask, (f"{prefix}/{name}",)) for name in names]
    session.batch.predict(events, new_writer=new_writer)
