"""Make valid histories from a seed. Each function yields ``count`` operations."""

import itertools
from collections.abc import Container, Iterator, Sequence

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
    steps = Steps(seed)
    for length in _runs(steps, _RUN_LENGTHS, count, [_BEFORE_RESTART]):
        yield from (PAUSE(), *itertools.islice(steps, length), RESUME()) if length else [RESTART()]


def processes(seed: int, count: int) -> Iterator[Step]:
    """Yield paused runs of several processes, whose files stay open across runs and restarts."""
    steps = MixedSteps(seed)
    for length in _runs(steps, _RUN_LENGTHS, count, _now_and_then(count)):
        yield from (PAUSE(), *itertools.islice(steps, length), RESUME()) if length else [RESTART()]


def races(seed: int, count: int) -> Iterator[Step]:
    """Yield short runs, between whose operations a held watcher makes some calls."""
    steps = Steps(seed)
    for length in _runs(steps, _RACE_LENGTHS, count, _now_and_then(count)):
        yield HOLD() if length else RESTART()
        for left in reversed(range(length)):
            yield next(steps)
            yield (
                ADVANCE().with_values(steps.random.randint(1, _MOST_CALLS_BETWEEN))
                if left
                else RELEASE()
            )


def _now_and_then(count: int) -> range:
    """Return when to restart a watcher, which looks up only directories that it has not met."""
    return range(_BETWEEN_RESTARTS, count, _BETWEEN_RESTARTS)


def _runs(
    steps: Steps, lengths: Sequence[int], count: int, restarts: Container[int]
) -> Iterator[int]:
    """Yield lengths that add up to the count, and a 0 after each run that passes a restart."""
    done = 0
    while done < count:
        length = min(steps.random.choice(lengths), count - done)
        yield length
        if done + length < count and any(done + n + 1 in restarts for n in range(length)):
            yield 0
        done += length
