"""Writers at full speed, against a watcher that nothing holds back."""

import functools
import itertools
import math
import random
from dataclasses import replace

from ..batch import Batch
from ..contract.events import Expected, is_below
from ..contract.problems import Problem
from ..session import Session
from ..verdict import WatcherError
from ..volume import operations
from ..volume.operations import BEGIN_BATCH, END_BATCH, MAKE_DIRECTORY, RESTART
from ..volume.snapshot import snapshot
from .drawing import UniquelyNamedSteps
from .model import History, Model

_WRITERS = 4
_MOST_A_WRITER = 500  # So that all together stay well inside the kernel's queue.
_TO_GROW_A_TREE = 150


class _Writer:
    """A directory with a tree in it, and the work to do there."""

    def __init__(self, name: str, seed: int, count: int) -> None:
        self.name, self.home = name, f"/writer_{name}"
        model = Model()
        steps = (
            step._replace(paths=tuple(self.home + path for path in step.paths))
            for step in UniquelyNamedSteps(seed)
        )
        for step in (MAKE_DIRECTORY(self.home), *itertools.islice(steps, _TO_GROW_A_TREE)):
            model.apply(step)
        self.tree: History = model.construction()
        self.work: History = list(itertools.islice(steps, count))
        self.expected = [event for step in self.work for event in model.apply(step) or ()]


def run(session: Session, seed: int, count: int) -> None:
    """Do that many operations in all, and check them."""
    chance = random.Random(seed)
    for left in range(math.ceil(count / _WRITERS), 0, -_MOST_A_WRITER):
        each = min(left, _MOST_A_WRITER)
        _round(session, [_Writer(str(n), chance.getrandbits(32), each) for n in range(_WRITERS)])


def _round(session: Session, writers: list[_Writer]) -> None:
    session.renew()
    with session.unwatched():
        for step in (step for writer in writers for step in writer.tree):
            step.perform(session.volume)
    before = snapshot(session.volume.root)
    with session.doing(operations.WORK_FREELY().with_values(len(writers))):
        for writer in writers:
            session.batch.predict(writer.expected, new_writer=True)
        work = {writer.name: writer.work for writer in writers}
        session.helpers.all_at_once(work, session.settings.timeout)
    for writer in writers:
        others = [other.home for other in writers if other is not writer]
        try:
            session.verify(functools.partial(_check_one, writer.expected, others))
        except WatcherError as error:
            # With this history the diagnosis can tell a race from mere lag.
            history = (*writer.tree, RESTART(), BEGIN_BATCH(), *writer.work, END_BATCH())
            raise WatcherError(replace(error.verdict, history=history)) from None
    after = snapshot(session.volume.root)
    session.verify(lambda batch: batch.check_tree(before, after))


def _check_one(expected: list[Expected], other_homes: list[str], batch: Batch) -> Problem | None:
    own = [
        event
        for event in batch.events
        if not any(is_below(path, home) for path in event.paths for home in other_homes)
    ]
    return batch.with_events(own).check_exact(expected)
