"""Operations too large to spell out. Each adds the events that it causes to the batch."""

from collections.abc import Iterable

from ..batch import queue_limit
from ..contract.events import Expected, clean_path
from ..errors import UnsupportedError
from ..session import Session
from ..volume import calls, operations
from ..volume.calls import FileType, Times

_FILES_BETWEEN_READS = 64
_LONGEST_QUEUE_TO_FILL = 70_000
_PAST_THE_LIMIT = 100
_FILES_A_DEADLINE = 1000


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
            work[session.helpers[f"writer {writer}"]] = [touch(f"{directory}/{n}") for n in names]
            _predict(session, step.operation.reports, directory, names, new_writer=True)
        for helper, steps in work.items():
            helper.begin(steps)
        for helper in work:
            helper.finish(session.settings.timeout * (1 + count / _FILES_A_DEADLINE))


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
    """Add to what is due. The first list is that of the suite's own process."""
    predicted, prefix = session.batch.predicted, clean_path(directory).rstrip("/")
    events = [Expected(mask, (f"{prefix}/{name}",)) for name in names]
    if not predicted:
        predicted.append([])
    if new_writer:
        predicted.append(events)
    else:
        predicted[0] += events
