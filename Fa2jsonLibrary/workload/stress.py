"""Writers at full speed, against a watcher that nothing holds back."""

import functools
import itertools
import math
import random

from ..checks.batch import Batch
from ..checks.checker import Checker
from ..contract.events import Expected, is_below
from ..contract.problems import Problem
from ..model.tree import History, Model
from ..session import cases, steering
from ..session.session import Session
from ..volume.operations import BEGIN_BATCH, END_BATCH, MAKE_DIRECTORY, RESTART
from ..volume.snapshot import snapshot
from ..volume.steps import Step
from .drawing import UniquelyNamedSteps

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


def run(session: Session, step: Step) -> None:
    """Do that many operations in all, and check them."""
    chance, count = random.Random(int(step.values[0])), int(step.values[1])
    for left in range(math.ceil(count / _WRITERS), 0, -_MOST_A_WRITER):
        each = min(left, _MOST_A_WRITER)
        writers = [_Writer(str(n), chance.getrandbits(32), each) for n in range(_WRITERS)]
        trees = [part for writer in writers for part in writer.tree]
        work = [part for writer in writers for part in writer.work]
        cases.renew(session)
        whole = step._replace(parts=(*trees, RESTART(), BEGIN_BATCH(), *work, END_BATCH()))
        with session.history.as_one(whole):
            with steering.unwatched(session):
                for part in trees:
                    part.perform(session.volume)
            _work(session, step, writers)


def _work(session: Session, step: Step, writers: list[_Writer]) -> None:
    before = snapshot(session.volume.root)
    with session.doing(step):
        for writer in writers:
            session.predict(writer.expected, new_writer=True)
        work = {writer.name: writer.work for writer in writers}
        session.rig.helpers.all_at_once(work, session.settings.timeout)
    for writer in writers:
        others = [other.home for other in writers if other is not writer]
        session.verify(step, functools.partial(_check_one, writer.expected, others))
    after = snapshot(session.volume.root)
    session.verify(step, lambda checker, batch: checker.tree([batch], before, after))


def _check_one(
    expected: list[Expected], other_homes: list[str], checker: Checker, batch: Batch
) -> Problem | None:
    own = [
        event
        for event in batch.events
        if not any(is_below(path, home) for path in event.paths for home in other_homes)
    ]
    return checker.exact(batch.with_events(own), expected)
