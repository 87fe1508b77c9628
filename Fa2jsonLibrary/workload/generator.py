"""Make valid histories from a seed. Each function yields ``count`` operations."""

import itertools
from collections.abc import Callable, Container, Iterator, Sequence

from ..volume.operations import ADVANCE, HOLD, PAUSE, RELEASE, RESTART, RESUME
from ..volume.steps import Step
from .drawing import MixedSteps, Steps

_RUN_LENGTHS = (2, 3, 5, 8, 13, 21, 34, 55)
_BEFORE_RESTART = 60
_RACE_LENGTHS = (2, 2, 3, 5)
_MOST_CALLS_BETWEEN = 20
_BETWEEN_RESTARTS = 200


def lockstep(seed: int, count: int) -> Iterator[Step]:
    """Yield operations that are each a batch."""
    return itertools.islice(Steps(seed), count)


def backlog(seed: int, count: int) -> Iterator[Step]:
    """Yield runs with the watcher paused. One early restart makes some directories old."""
    return _in_runs(Steps(seed), _paused, _RUN_LENGTHS, count, [_BEFORE_RESTART])


def processes(seed: int, count: int) -> Iterator[Step]:
    """Yield paused runs of several processes, whose files stay open across runs and restarts."""
    return _in_runs(MixedSteps(seed), _paused, _RUN_LENGTHS, count, _now_and_then(count))


def races(seed: int, count: int) -> Iterator[Step]:
    """Yield short runs, between whose operations a held watcher makes some calls."""
    return _in_runs(Steps(seed), _held, _RACE_LENGTHS, count, _now_and_then(count))


def _paused(steps: Steps, length: int) -> Iterator[Step]:
    yield PAUSE()
    yield from itertools.islice(steps, length)
    yield RESUME()


def _held(steps: Steps, length: int) -> Iterator[Step]:
    yield HOLD()
    yield next(steps)
    for _ in range(length - 1):
        yield ADVANCE().with_values(steps.random.randint(1, _MOST_CALLS_BETWEEN))
        yield next(steps)
    yield RELEASE()


def _now_and_then(count: int) -> range:
    """Return when to restart a watcher, which looks up only directories that it has not met."""
    return range(_BETWEEN_RESTARTS, count, _BETWEEN_RESTARTS)


def _in_runs(
    steps: Steps,
    run: Callable[[Steps, int], Iterator[Step]],
    lengths: Sequence[int],
    count: int,
    restarts: Container[int],
) -> Iterator[Step]:
    """Yield runs that add up to the count, and a restart after each that passes such a point."""
    done = 0
    while done < count:
        length = min(steps.random.choice(lengths), count - done)
        yield from run(steps, length)
        if done + length < count and any(done + n + 1 in restarts for n in range(length)):
            yield RESTART()
        done += length
