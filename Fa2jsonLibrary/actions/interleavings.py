"""Do one step, let the watcher make k system calls, and do another; for every k.

Each k gets a copy of the tree, so that one start of the watcher serves them all.
"""

import math
from collections.abc import Iterable, Iterator, Sequence

from ..contract.capabilities import Capability, not_promised
from ..contract.events import Expected, is_below, parent_of
from ..errors import SetupError
from ..model.tree import History, Model
from ..session import steering
from ..session.session import Session
from ..session.steering import take
from ..volume import operations
from ..volume.calls import FileType
from ..volume.operations import ADVANCE, HOLD, RELEASE, RESTART
from ..volume.steps import Step
from . import checks

MOST_CALLS = 200
_CALLS_AFTER_THE_LINE = 10
_MOST_SCHEDULES = 300  # Unless the run is thorough.
_SPARE = "/spare"
# These see neither the tree nor the queue, so a change just before one is like a change just after.
_BLIND = frozenset(("close", "dup", "fcntl", "lseek", "write", "writev"))


def check_every_interleaving(
    session: Session, first: Step, seconds: Sequence[History], one_in: int = 1
) -> int:
    """Race ``first`` against each of ``seconds``, on copies of the case's tree. Return the count.

    With no ``seconds``, they are all the ways to move or remove its entry or a directory above.
    At each point, only one in so many of them is tried, in turn.
    """
    # Without order, all that is below a moved or removed entry is excused.
    if not seconds and not session.checker.keeps_order:
        raise not_promised(frozenset([Capability.order]))
    history = session.history.steps
    tree, is_old = model_after(history).construction(), RESTART() in history
    seconds = seconds or list(_disturbances(model_after([*tree, first]), first.paths[-1]))
    for second in seconds:
        model_after([*tree, first, *second])
    calls = _trace_calls(session, first, model_after(tree).apply(first) or [])
    # With k = 0 the watcher merely lags, so that comes first.
    points = [k for k, next_call in enumerate([*calls, ""]) if not k or next_call not in _BLIND]
    if not session.settings.is_thorough:
        one_in = max(one_in, math.ceil(len(points) * len(seconds) / _MOST_SCHEDULES))
    schedules = [
        (k, second)
        for turn, k in enumerate(points)
        for second in seconds[turn % min(one_in, len(seconds)) :: one_in]
    ]
    for step in tree:
        with steering.one_batch(session):
            for copy in range(len(schedules)):
                take(session, _in_copy(step, copy))
    if is_old:
        take(session, RESTART())
    for copy, (k, second) in enumerate(schedules):
        model = model_after(_in_copy(step, copy) for step in tree)
        steps = [HOLD(), first, *[ADVANCE().with_values(k)] * bool(k), *second, RELEASE()]
        expected: list[Expected] = []
        for step in (_in_copy(each, copy) for each in steps):
            expected += model.apply(step) or ()
            take(session, step)
        checks.exactly(session, operations.EXACTLY().expecting(*expected))
    return len(schedules)


def _trace_calls(session: Session, step: Step, expected: list[Expected]) -> list[str]:
    """Take the step in the case's own tree, and return the calls that it costs the watcher."""
    take(session, HOLD())
    take(session, step)
    watcher, calls, last = session.watcher, list[str](), MOST_CALLS
    while len(calls) < last and (made := watcher.stepper.advance(1)):
        calls += made
        with session.judging:
            if watcher.wait_until(lambda: watcher.output.events, 0):
                last = min(last, len(calls) + _CALLS_AFTER_THE_LINE)  # It may never wait.
    take(session, RELEASE())
    checks.exactly(session, operations.EXACTLY().expecting(*expected))
    return calls


def model_after(history: Iterable[Step]) -> Model:
    """Return the tree that a case's steps leave, refusing any that the model cannot follow."""
    model = Model()
    for step in history:
        if model.apply(step) is None and step.operation not in operations.CHECKS:
            raise SetupError(
                f"A race needs steps that succeed and whose events are certain: {step}"
            )
    return model


def _in_copy(step: Step, copy: int) -> Step:
    """Return the step for another tree, as deep as the first, whose top names have a number."""
    split = (path[1:].partition("/") for path in step.paths)
    return step._replace(paths=tuple(f"/{top}.{copy}{slash}{rest}" for top, slash, rest in split))


def _disturbances(model: Model, path: str) -> Iterator[History]:
    """Yield steps that rename, exchange, replace or remove the entry, and each directory above."""
    while path:
        if inode := model.entries.get(path):
            maker = operations.MAKE_ENTRY[
                FileType.directory if inode.ondir else FileType.regular_file
            ]
            below = sorted((each for each in model.entries if is_below(each, path)), reverse=True)
            emptying = [_deletion(model, each) for each in below]
            yield [operations.RENAME(path, "/moved")]
            yield [maker(_SPARE), operations.EXCHANGE(path, _SPARE)]
            yield [maker(_SPARE), *emptying, operations.RENAME(_SPARE, path)]
            yield [*emptying, _deletion(model, path)]
        path = parent_of(path)


def _deletion(model: Model, path: str) -> Step:
    return operations.deletion(path, is_directory=bool(model.entries[path].ondir))
