"""Ways to make a history smaller and keep it valid."""

import re
import string
from collections.abc import Container, Iterator

from ..contract.events import parent_of
from ..volume.operations import BATCH_CLOSERS, BATCH_OPENERS, RESTART
from ..volume.steps import Effect
from .model import History, Model

_SHORT = 30  # Up to this length, every ending is tried.


def keeping(history: History, kept: Container[int]) -> History:
    """Return the steps at those positions, each aimed at where its files are without the rest."""
    whole, part = Model(), Model()
    counterparts = {whole.entries[""]: part.entries[""]}

    def paths_of(path: str) -> list[str]:
        counterpart = counterparts.get(whole.entries[path]) if path in whole.entries else None
        return [other for other, inode in part.entries.items() if inode is counterpart]

    def redirected(path: str, spare_name: int) -> str:
        parent = next(iter(paths_of(parent_of(path))), "")
        same_name = f"{parent}/{path.rpartition('/')[2]}"
        if links := paths_of(path):
            return same_name if same_name in links else links[0]
        return f"{parent}/{spare_name}" if same_name in part.entries else same_name

    result = []
    opened_as: dict[tuple[str, str], tuple[str, ...]] = {}
    for index, step in enumerate(history):
        if index not in kept:
            whole.apply(step)
            continue
        moved = step._replace(paths=tuple(redirected(path, index) for path in step.paths))
        if step.operation.effect is Effect.OPENS:
            opened_as[whole.held.key(step)] = moved.paths
        elif step.operation.effect is Effect.CLOSES:
            moved = step._replace(paths=opened_as.get(whole.held.key(step), step.paths))
        creates = step.operation.effect is Effect.CREATES
        whole.apply(step)
        if part.apply(moved) is not None:
            result.append(moved)
            if creates:
                counterparts[whole.entries[step.paths[0]]] = part.entries[moved.paths[0]]
    return result


def endings(history: History) -> Iterator[History]:
    """Yield ever longer endings of the history, each on its tree made directly."""
    last_batch = _last_batch(history)
    model, starts, next_length = Model(), [], len(history)
    for index, step in enumerate(history):
        length = len(history) - index
        # A long history is cut between batches, at lengths that halve.
        due = index == last_batch or (not model.opener and length <= next_length)
        if index and (due or len(history) <= _SHORT):
            starts.append((index, model.construction(), [model.opener] if model.opener else []))
            next_length = length // 2
        model.apply(step)
    for index, construction, opener in reversed(starts):
        yield [*construction, *opener, *history[index:]]
        if RESTART() in history[:index]:
            yield [*construction, RESTART(), *opener, *history[index:]]


def only_what_concerns_the_failure(history: History) -> Iterator[History]:
    """Yield only the steps that concern the files of the last batch."""
    model, concerned = Model(), []
    for step in history:
        before = {model.entries.get(path) for path in step.paths}
        model.apply(step)
        concerned.append((before | {model.entries.get(path) for path in step.paths}) - {None})
    suspects = set().union(*concerned[_last_batch(history) :])
    yield keeping(
        history, {at for at, inodes in enumerate(concerned) if inodes & suspects or not inodes}
    )


def without_an_operation(history: History) -> Iterator[History]:
    """Yield the history with no use of one operation before its last batch."""
    last_batch = _last_batch(history)
    for operation in dict.fromkeys(step.operation for step in history if step.paths):
        unwanted = {at for at in range(last_batch) if history[at].operation is operation}
        yield keeping(history, set(range(len(history))) - unwanted)


def in_one_process(history: History) -> Iterator[History]:
    """Yield the history with every step taken by the suite itself."""
    yield [step._replace(process="") for step in history]


def with_a_plainer_name(history: History) -> Iterator[History]:
    """Yield the history with one name replaced by a letter."""
    names = {name for step in history for path in step.paths for name in path.split("/")[1:]}
    for letter in sorted(set(string.ascii_lowercase) - names)[:1]:
        for name in sorted(names):
            pattern = re.compile(f"/{re.escape(name)}(?=/|\\Z)")
            yield [
                step._replace(paths=tuple(pattern.sub(f"/{letter}", path) for path in step.paths))
                for step in history
            ]


def _last_batch(history: History) -> int:
    if history[-1].operation not in BATCH_CLOSERS:
        return len(history) - 1
    return max(index for index, step in enumerate(history) if step.operation in BATCH_OPENERS)
