"""Ways to make a history smaller and keep it valid."""

import itertools
import os
import re
import string
from collections.abc import Callable, Container, Iterator

from ..contract.events import Paths, lineage, parent_of
from ..model.tree import History, Inode, Model
from ..volume import operations
from ..volume.calls import FileType, Times
from ..volume.operations import ADVANCE, BATCH_CLOSERS, BATCH_OPENERS, PAUSE, RESTART, RESUME, WAIT
from ..volume.steps import Effect, Operation, Step
from .outline import last_batch

Cut = Callable[[History], Iterator[History]]

_SHORT = 30  # Up to this length, single steps are tried.
_SHORT_NAME = 12
_FEWEST_STRETCHES = 4
_MAKE_FILE, _SET_TIMES = operations.MAKE_FILE, operations.SET_TIMES[Times.both]
_FILL_OLD = operations.FILL_OLD_DIRECTORIES
_TOUCHES = frozenset(operations.TOUCH.values())
_PLAINEST = frozenset((_MAKE_FILE, operations.DELETE_FILE, operations.RENAME))
# How much a batch leaves to chance.
_CHANCE = {PAUSE: 1, operations.STOP_READING: 2, operations.HOLD: 2, operations.BEGIN_BATCH: 3}


def size(history: History) -> tuple[int, ...]:
    """Return what a cut must lessen, the most important first."""
    used = [step.operation for step in history]
    paths = "".join(path for step in history for path in step.paths)
    return (
        sum((operation in operations.BULK) + (operation is _FILL_OLD) for operation in used),
        sum(_count_of(step) for step in history),
        sum(_CHANCE.get(operation, 0) for operation in used),
        sum(operation in _TOUCHES for operation in used),
        len(history),
        sum(operation not in _PLAINEST for operation in used),
        len(os.fsencode(paths)),
        sum(each not in string.ascii_lowercase for each in paths),
        sum(bool(step.process) + (step != _with_defaults(step)) for step in history),
    )


def keeping(history: History, kept: Container[int]) -> History:
    """Return the steps at those positions, each aimed at where its files are without the rest."""
    whole, part = Model(), Model()
    counterparts = {whole.entries[""]: part.entries[""]}
    opened_as: dict[tuple[str, str], Paths] = {}
    result = []
    for index, step in enumerate(history):
        if index not in kept:
            whole.apply(step)
            continue
        paths = tuple(
            _redirected(path, str(index), whole, part, counterparts) for path in step.paths
        )
        if step.operation.effect is Effect.OPENS:
            opened_as[whole.held.key(step)] = paths
        elif step.operation.effect in (Effect.USES, Effect.CLOSES):
            paths = opened_as.get(whole.held.key(step), step.paths)
        whole.apply(step)
        if part.apply(moved := step._replace(paths=paths)) is not None or step.operation is WAIT:
            result.append(moved)
            if paths and step.paths[0] in whole.entries and paths[0] in part.entries:
                counterparts.setdefault(whole.entries[step.paths[0]], part.entries[paths[0]])
    return result


def _redirected(
    path: str, spare_name: str, whole: Model, part: Model, counterparts: dict[Inode, Inode]
) -> str:
    """An entry whose directory is left out goes to the nearest above it that is kept."""

    def paths_of(path: str) -> list[str]:
        inode = whole.entries.get(path)
        counterpart = inode and counterparts.get(inode)
        return [p for p, each in part.entries.items() if each is counterpart] if counterpart else []

    parent = next((found[0] for each in lineage(parent_of(path)) if (found := paths_of(each))), "")
    same_name = f"{parent}/{path.rpartition('/')[2]}"
    if links := paths_of(path):
        return same_name if same_name in links else links[0]
    return f"{parent}/{spare_name}" if same_name in part.entries else same_name


def concerning(history: History, paths: Paths) -> Iterator[History]:
    """Yield the steps that concern the entries at and above these paths in the last batch.

    With no paths, all those of that batch count.
    """
    start, model = last_batch(history), Model()
    concerned: list[set[Inode]] = []
    suspects: set[Inode] = set()
    for at, step in enumerate(history):
        above = [each for path in step.paths for each in lineage(path)] * (at >= start)
        inodes = [model.entries.get(path) for path in (*step.paths, *above)]
        model.apply(step)
        inodes += (model.entries.get(path) for path in step.paths)
        own = inodes[: len(step.paths)] + inodes[len(step.paths) + len(above) :]
        concerned.append({inode for inode in own if inode})
        if at >= start and (not paths or {*paths} & {*step.paths}):
            suspects |= {inode for inode in inodes if inode}
    surroundings = {at for at, step in enumerate(history) if step.operation.call is None}
    batches = {at for at in range(start) if history[at].operation in (*_CHANCE, ADVANCE)}
    kept = {at for at, inodes in enumerate(concerned) if inodes & suspects} | surroundings
    yield keeping(history, kept - batches)
    yield keeping(history, kept)


def endings(history: History) -> Iterator[History]:
    """Yield ever longer endings of the history, each on its tree made directly."""
    last = last_batch(history)
    model, starts, next_length = Model(), [], len(history)
    for index, step in enumerate(history):
        length = len(history) - index
        # A long history is cut between batches, at lengths that halve.
        due = index == last or (not model.opener and length <= next_length)
        if index and (due or len(history) <= _SHORT):
            starts.append((index, model.construction(), [model.opener] if model.opener else []))
            next_length = length // 2
        model.apply(step)
    for index, construction, opener in reversed(starts):
        yield [*construction, *opener, *history[index:]]
        if RESTART() in history[:index]:
            yield [*construction, RESTART(), *opener, *history[index:]]


def with_less_chance(history: History) -> Iterator[History]:
    """Yield it with a marker after every step, and then with a pause in the place of a race."""
    calm = [step for step in history if step.operation not in (ADVANCE, WAIT)]
    yield [step for step in calm if step.operation not in (*BATCH_OPENERS, *BATCH_CLOSERS)]
    paused = dict.fromkeys(BATCH_OPENERS, PAUSE()) | dict.fromkeys(BATCH_CLOSERS, RESUME())
    yield [paused.get(step.operation, step) for step in calm]


def without_an_operation(history: History) -> Iterator[History]:
    """Yield it with no use of one operation but in its last step."""
    for operation in dict.fromkeys(step.operation for step in history[:-1]):
        if operation not in BATCH_CLOSERS:
            used = {at for at, step in enumerate(history[:-1]) if step.operation is operation}
            yield keeping(history, set(range(len(history))) - used)


def stretches(length: int) -> Iterator[range]:
    """Yield ever shorter stretches to leave out of that many steps. Of many, only long ones."""
    size = length
    while (size := (size + 1) // 2) and (length <= _SHORT or size * _FEWEST_STRETCHES**2 > length):
        yield from (range(start, start + size) for start in reversed(range(0, length, size)))
        if size == 1:
            return


def with_fewer_files(history: History) -> Iterator[History]:
    """Yield it with new files for old directories, and with all its counts lessened alike."""
    many = operations.MAKE_MANY_FILES("/")
    yield [
        many.with_values(step.values[0], 0) if step.operation is _FILL_OLD else step
        for step in history
    ]
    for share in (1 / 16, 1 / 2):
        yield [_with_count(step, max(int(_count_of(step) * share), 1)) for step in history]


def with_plainer_operations(history: History) -> Iterator[History]:
    """Yield it with one process, or with one step or one type of entry made plainer."""
    yield [step._replace(process="") for step in history]
    yield [_with_defaults(step) for step in history]
    for at, step in enumerate(history if len(history) <= _SHORT else ()):
        for plainer in _plainer(step):
            rest = history[at + 1 :]
            if step.operation.makes is FileType.directory:
                removal = operations.DELETE_DIRECTORY
                rest = [
                    _as(operations.DELETE_FILE, s) if s.operation is removal else s for s in rest
                ]
            yield [*history[:at], *plainer, *rest]


def with_plainer_names(history: History) -> Iterator[History]:
    """Yield it with letters for all its names, or with one name made shorter or less unusual."""
    names = list(
        dict.fromkeys(n for s in history for path in s.paths for n in path.split("/") if n)
    )
    letters = map("".join, itertools.chain(*(_words(length) for length in (1, 2, 3))))
    yield _renamed(history, dict(zip(names, letters, strict=False)))
    unused = [letter for letter in string.ascii_lowercase if letter not in names][:1]
    for name in sorted(names, key=len, reverse=True) if len(names) <= _SHORT else ():
        # Where it is the path that is too long, the mountpoint counts, and a margin must stay.
        is_repeated = any(f"/{name}/{name}/" in path for step in history for path in step.paths)
        for plainer in (*unused, *([] if is_repeated and name[_SHORT:] else _plainer_names(name))):
            if plainer not in ("", ".", "..", *names):
                yield _renamed(history, {name: plainer})


def _plainer(step: Step) -> Iterator[History]:
    operation = step.operation
    if operation in _TOUCHES:
        for each in (_MAKE_FILE, operations.WRITE, _SET_TIMES):
            yield [_as(each, step)]
        yield [_as(_MAKE_FILE, step), _as(_SET_TIMES, step)]
    elif operation.effect is Effect.CREATES:
        yield [_as(_MAKE_FILE, step)]
    elif operation.effect is Effect.EXCHANGES:
        yield [_as(operations.RENAME, step)]
    elif operation.effect is Effect.CHANGES and step.values:
        yield [_as(_SET_TIMES, step)]
    elif operation is operations.RESIZE:
        yield [_as(operations.WRITE, step)]
    yield [_with_defaults(step)]


def _plainer_names(name: str) -> Iterator[str]:
    """Yield it in one letter, and then with less of it: down to the length or the character."""
    if len(name) > _SHORT_NAME:
        yield "x" * len(os.fsencode(name))
    if len({*name}) == 1:
        yield from (name[: -(len(name) >> bits)] for bits in range(1, len(name).bit_length()))
        return
    for stretch in stretches(len(name)):
        yield name[: stretch.start] + name[stretch.stop :]


def _words(length: int) -> Iterator[tuple[str, ...]]:
    return itertools.product(string.ascii_lowercase, repeat=length)


def _renamed(history: History, names: dict[str, str]) -> History:
    def path_of(path: str) -> str:
        return re.sub("[^/]+", lambda name: names.get(name[0], name[0]), path)

    return [step._replace(paths=tuple(map(path_of, step.paths))) for step in history]


def _as(operation: Operation, step: Step) -> Step:
    return operation(*step.paths)._replace(process=step.process)


def _with_defaults(step: Step) -> Step:
    if step.operation is RESTART:
        return RESTART()
    if step.operation is operations.MAKE_MANY_FILES:
        return step.with_values(step.values[0], 0)
    return step._replace(values=step.operation.defaults or step.values)


def _count_of(step: Step) -> int:
    if step.operation not in operations.BULK or step.operation is operations.OVERFLOW:
        return 0
    return int(step.option("count") or step.values[0])


def _with_count(step: Step, count: int) -> Step:
    if step.option("count"):
        return step.with_options(count=count)
    return step.with_values(count, *step.values[1:]) if _count_of(step) else step
