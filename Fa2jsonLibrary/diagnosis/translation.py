"""Put plain steps in the place of programs and bulk operations, so that a history can shrink."""

from collections.abc import Iterator, Sequence

from ..contract.events import clean_path
from ..model.script import valid
from ..model.tree import History
from ..volume import operations
from ..volume.operations import BATCH_CLOSERS, BATCH_OPENERS, PAUSE, RESTART, RESUME, SELF_JUDGING
from ..volume.steps import Step
from ..workload import bulk

_FEW_FILES = 3


def plain_steps(history: Sequence[Step], *, keep_bulk: bool = False, lag: bool = False) -> History:
    """Replace each step by those that it stands for. With ``lag``, the watcher waits for them."""
    result: History = []
    is_open = False
    for step in history:
        operation = step.operation
        is_open = operation in BATCH_OPENERS or (is_open and operation not in BATCH_CLOSERS)
        is_kept = operation is operations.EVERY_START or (keep_bulk and operation in SELF_JUDGING)
        parts = [] if is_kept else list(step.parts)
        if operation in operations.BULK and not keep_bulk:
            parts = bulk.first_parts(step, _FEW_FILES)
        if not parts:
            result.append(step._replace(paths=tuple(map(clean_path, step.paths))))
        elif lag and not is_open and operation not in SELF_JUDGING and RESTART() not in parts:
            result += [PAUSE(), *parts, RESUME()]
        else:
            result += parts
    return result


def translations(history: Sequence[Step]) -> Iterator[History]:
    """Yield histories that the model can follow and that may fail as this does, plainest first."""
    yield valid(plain_steps(history))
    yield valid(plain_steps(history, lag=True))
    yield valid(plain_steps(history, keep_bulk=True))
