"""The outline of a history: what matters of it when names and arranging steps are left out."""

import enum
import functools
import operator
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..contract.events import lineage, parent_of
from ..contract.masks import CONTRACT_BITS, CREATE, ONDIR, RENAME
from ..model.tree import Model
from ..volume import operations
from ..volume.calls import FileType
from ..volume.operations import BATCH_CLOSERS, BATCH_OPENERS
from ..volume.steps import Effect, Step
from .translation import plain_steps

_MANY_STEPS, _STEPS_OF_A_BURST = 50, 500
_LONG_NAME = 32
_ORDINARY = (None, FileType.regular_file, FileType.directory)
_SETTERS = (operations.CHANGE_MODE, operations.CHANGE_OWNER, operations.SET_DATE, operations.RESIZE)
_PACING = (*BATCH_OPENERS, *BATCH_CLOSERS, operations.ADVANCE, operations.WAIT, *operations.CHECKS)


class Trait(enum.Enum):
    """Something about a history that a fault may need."""

    RACED_START = enum.auto()
    AT_START = enum.auto()  # Its last step starts the watcher.
    OLD_TREE = enum.auto()  # An earlier one does.
    ODD_MOUNT = enum.auto()
    ODD_ARGUMENT = enum.auto()
    SUBDIRECTORY = enum.auto()
    PROGRAM = enum.auto()
    TIME = enum.auto()
    LARGE_TREE = enum.auto()
    OVERFLOW = enum.auto()
    BURST = enum.auto()
    MANY_STEPS = enum.auto()
    RACE = enum.auto()  # The watcher runs while its last batch is under way.
    PAUSE = enum.auto()
    SPECIAL_FILE = enum.auto()
    METADATA = enum.auto()
    LONG_NAME = enum.auto()
    ROOT = enum.auto()
    DEPTH = enum.auto()


_BY_OPERATION = {
    operations.EVERY_START: Trait.RACED_START,
    operations.RESTART: Trait.OLD_TREE,
    operations.REMOUNT: Trait.ODD_MOUNT,
    operations.BIND_MOUNT: Trait.ODD_MOUNT,
    operations.WATCH_DIRECTORY: Trait.SUBDIRECTORY,
    operations.RUN_TOOL: Trait.PROGRAM,
    operations.LET_TIME_PASS: Trait.TIME,
    operations.FILL_OLD_DIRECTORIES: Trait.LARGE_TREE,
    operations.OVERFLOW: Trait.OVERFLOW,
    operations.MAKE_MANY_FILES: Trait.BURST,
    operations.MAKE_FILES_CONCURRENTLY: Trait.BURST,
    operations.CHANGE_MANY_FILES: Trait.BURST,
    operations.WORK_FREELY: Trait.BURST,
    **dict.fromkeys(operations.LEVEL_OFF.values(), Trait.BURST),
    operations.VISIT: Trait.BURST,
    operations.TRAFFIC: Trait.BURST,
}
# Where the watcher may fall behind by chance, it may also be caught half way.
_IMPLIED = {
    Trait.BURST: {Trait.MANY_STEPS, Trait.PAUSE, Trait.RACE},
    Trait.OVERFLOW: {Trait.MANY_STEPS, Trait.BURST},
    Trait.LARGE_TREE: {Trait.MANY_STEPS, Trait.BURST, Trait.OLD_TREE},
    Trait.PROGRAM: {Trait.PAUSE, Trait.RACE},
    Trait.RACE: {Trait.PAUSE},
    Trait.RACED_START: {Trait.AT_START},
}


class Act(NamedTuple):
    """A step, with the bits of its events."""

    step: Step
    mask: int

    def is_like(self, other: "Act") -> bool:
        """Return whether a step of another history does what this one does, and perhaps more."""
        if not self.mask & CONTRACT_BITS:
            same = self.step.operation is other.step.operation
            return same and (bool(self.step.paths) or self.step.values == other.step.values)
        return bool(self.mask & other.mask & CONTRACT_BITS) and self.mask & ONDIR <= other.mask


class Outline(NamedTuple):
    """``earlier`` and ``last`` are the acts before the last batch and in it."""

    traits: frozenset[Trait]
    oddities: frozenset[str]  # The kinds of unusual character in its names.
    earlier: list[Act]
    last: list[Act]

    def has_directory(self, bit: int, *, before_the_end: bool = False) -> bool:
        """Return whether a directory is renamed or removed."""
        acts = [*self.earlier, *self.last][: -1 if before_the_end else None]
        return any(act.mask & bit and act.mask & ONDIR for act in acts)

    def is_in(self, other: "Outline") -> bool:
        """Return whether another history has all that this one has, in the same order."""
        if not (self.traits <= other.traits and self.oddities <= other.oddities):
            return False
        if self.is_about_numbers:
            return True
        before, in_the_last = iter([*other.earlier, *other.last[:-1]]), iter(other.last)
        return all(any(map(act.is_like, before)) for act in self.earlier) and all(
            any(map(act.is_like, in_the_last)) for act in self.last
        )

    def is_roughly_in(self, other: "Outline") -> bool:
        """Return whether another history has what this one's cause is named for."""
        return (
            self.traits - {Trait.DEPTH} <= other.traits
            and bool(self.oddities - {"word"}) <= bool(other.oddities - {"word"})
            and self.has_directory(RENAME) <= other.has_directory(RENAME)
        )

    @property
    def is_about_numbers(self) -> bool:
        """Whether it is how many steps it has that matters, and not which."""
        return bool(self.traits & {Trait.MANY_STEPS, Trait.BURST})


def of_a_minimal(history: Sequence[Step], *, is_shrunk: bool = True) -> Outline:
    """Outline a history from which nothing can go, without steps that only arrange the last."""
    earlier, last = _acts(history)
    needed = {each for act in last for path in act.step.paths for each in lineage(path)}
    earlier = [act for act in earlier if not _only_arranges(act.step, needed)]
    is_plain = not (_oddities(history, words=False) or any(_traits(history)))
    if is_plain and len(last) == 1 and last[0].mask & CONTRACT_BITS & ~CREATE:
        last = [last[0]._replace(mask=last[0].mask & ~CREATE)]  # Each marker is a bare CREATE.
    traits = {*_traits(history), *[Trait.MANY_STEPS] * (len(earlier) + len(last) >= _MANY_STEPS)}
    if not is_shrunk:  # Then an earlier batch may well be no part of it.
        traits -= {Trait.RACE, Trait.PAUSE} - {*_traits(history[last_batch(history) :])}
    if len(last) == 1 and _is_deep(last[0].step):
        traits.add(Trait.DEPTH)
    if Trait.AT_START in traits:
        traits.discard(Trait.OLD_TREE)
    return Outline(frozenset(traits), _oddities(history, words=not earlier), earlier, last)


def of_a_whole(history: Sequence[Step]) -> Outline:
    """Outline a history as it happened, with all that its programs and bursts stand for."""
    at = last_batch(history)
    before, during = plain_steps(history[:at]), plain_steps(history[at:])
    steps = [*before, *during]
    earlier, last = _acts(steps, len(before))
    traits = {*_traits(history), *_traits(steps), *[Trait.MANY_STEPS] * (len(steps) >= _MANY_STEPS)}
    traits |= {implied for trait in traits for implied in _IMPLIED.get(trait, ())}
    traits |= {*[Trait.BURST] * (len(steps) >= _STEPS_OF_A_BURST)}
    traits |= {Trait.DEPTH for act in last for path in act.step.paths if parent_of(path)}
    return Outline(frozenset(traits), _oddities(steps, words=True), earlier, last)


def last_batch(history: Sequence[Step]) -> int:
    """Return the position at which the last batch begins."""
    start, is_open = 0, False
    for at, step in enumerate(history):
        if not is_open and step.operation not in operations.CHECKS:
            start = at
        is_open = step.operation in BATCH_OPENERS or (
            is_open and step.operation not in BATCH_CLOSERS
        )
    return start


def _acts(history: Sequence[Step], start: int | None = None) -> tuple[list[Act], list[Act]]:
    is_whole = start is not None  # Then even an event that a watcher may leave out can matter.
    model, start = Model(), last_batch(history) if start is None else start
    acts: tuple[list[Act], list[Act]] = [], []
    for at, step in enumerate(history):
        masks = [e.mask for e in model.apply(step) or () if is_whole or not e.optional]
        if step.operation not in _PACING:
            mask = functools.reduce(operator.or_, masks, 0) or step.operation.reports
            acts[at >= start].append(Act(step, mask))
    return acts


def _only_arranges(step: Step, needed: set[str]) -> bool:
    operation = step.operation
    if operation in _BY_OPERATION or _has_odd_value(step):
        return True  # It counts as a trait.
    makes = operation.makes or operation.effect is Effect.LINKS
    return bool(makes) and step.paths[-1] in needed


def _has_odd_value(step: Step) -> bool:
    return step.operation in _SETTERS and step.values != step.operation.defaults


def _is_deep(step: Step) -> bool:
    parents = {*map(parent_of, step.paths)}
    return len(parents) == 1 and "" not in parents


def _traits(history: Sequence[Step]) -> Iterator[Trait]:
    last = [step.operation for step in history[last_batch(history) :]]
    done = {step.operation for step in history}
    yield from (trait for operation, trait in _BY_OPERATION.items() if operation in done)
    free = operations.BEGIN_BATCH in done and operations.WAIT not in done
    tests = {
        Trait.AT_START: last[:1] in ([operations.RESTART], [operations.REMOUNT]),
        Trait.ODD_ARGUMENT: any(s.operation is operations.RESTART and s.options for s in history),
        Trait.RACE: free or operations.ADVANCE in done,
        Trait.PAUSE: done & {operations.PAUSE, operations.HOLD, operations.STOP_READING},
        Trait.SPECIAL_FILE: any(operation.makes not in _ORDINARY for operation in done),
        Trait.METADATA: any(map(_has_odd_value, history)),
        Trait.LONG_NAME: any(len(os.fsencode(name)) > _LONG_NAME for name in _names(history)),
        Trait.ROOT: any(step.paths == ("/",) and step.operation.call for step in history),
    }
    yield from (trait for trait, applies in tests.items() if applies)


def _names(history: Sequence[Step]) -> set[str]:
    return {
        name for path in {p for step in history for p in step.paths} for name in path.split("/")
    }


def _oddities(history: Sequence[Step], *, words: bool) -> frozenset[str]:
    """With ``words``, any name longer than a letter is unusual too, as "null" may be."""
    names = _names(history)
    kinds = {"control": "[\0-\x1f]", "wide": "[\x7f-\ud7ff\ue000-\U0010ffff]", "capital": "[A-Z]"}
    kinds["not UTF-8"] = "[\udc80-\udcff]"
    text = "".join(names)
    found = {kind for kind, pattern in kinds.items() if re.search(pattern, text)}
    found |= {*re.findall(r"[ -@\[-`{-~]", re.sub(r"\d", "", text))}
    return frozenset(found | {"word" for name in names if words and 1 < len(name) <= _LONG_NAME})
