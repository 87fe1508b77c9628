"""What a batch has really done to each path, for a watcher that need not report every event."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..contract.events import Event, Expected, Paths, clean_path, lineage, parent_of
from ..contract.masks import CLOSE_WRITE, CREATE, DELETE, MODIFY, ONDIR, RENAME
from . import operations
from .open_files import Access
from .past import ANY_CHANGE, Past
from .snapshot import Entry, Snapshot, entry_at, snapshot
from .steps import MOVES, Effect, Step
from .volume import Volume

_UNNAMED = operations.OPEN_FILE[Access.unnamed]


class Outcome(NamedTuple):
    """How a path has ended up. For one that is gone, ONDIR is that of what was there."""

    exists: bool
    ondir: int


class _Occupant(NamedTuple):
    """What is at a path. One directory is as good as another, and differs only by its entries."""

    ondir: int
    file: object = None


@dataclass
class Changes:
    """The changes of one batch, and what must be remembered of its watcher's earlier ones."""

    past: Past = field(default_factory=Past)
    _open_writes: set[str] = field(default_factory=set)  # Not reported yet, and not yet due.
    written: set[str] = field(default_factory=set)  # Data was written, and the file is closed.
    moves: list[Paths] = field(default_factory=list)
    removed: set[str] = field(default_factory=set)  # Directories, or they were replaced.
    by_a_program: bool = False  # Then it may have renamed anything.
    _altered: set[str] = field(default_factory=set)  # In mode or owner.
    _first: dict[str, _Occupant | None] = field(default_factory=dict)
    _last: dict[str, _Occupant | None] = field(default_factory=dict)

    def of_the_next_batch(self) -> "Changes":
        """Return what the same watcher's next batch starts with."""
        return Changes(self.past, self._open_writes)

    def outcomes(self, *, attributes: bool) -> dict[str, Outcome]:
        """Return each path whose state differs from before, but for those below one that moved."""
        moved = {path for paths in self.moves for path in paths}
        changed = self.written | self._altered if attributes else self.written
        return {
            path: Outcome(last is not None, either.ondir)
            for path, last in self._last.items()
            if (either := last or self._first[path])
            and (last != self._first[path] or path in changed)
            and not (moved and moved.intersection(lineage(parent_of(path))))
        }

    def directories(self) -> set[str]:
        """Return the paths that held a directory at the start, or at the end."""
        both = (*self._first.items(), *self._last.items())
        return {path for path, occupant in both if occupant and occupant.ondir}

    def settle(self, paths: Iterable[str]) -> None:
        """Forget what has happened at these paths so far."""
        for path in paths:
            self._first[path] = self._last.get(path)
            self.written.discard(path)
            self._altered.discard(path)

    @contextlib.contextmanager
    def observing(self, step: Step, volume: Volume) -> Iterator[None]:
        """Compare the step's paths before and after the enclosed code, which takes it."""
        operation = step.operation
        if operation is operations.RUN_TOOL:
            before = snapshot(volume.root, digests=False)
            yield
            after = snapshot(volume.root, digests=False)
            self._note_a_program(before, after)
            self._note(step, before, after, volume)
            return
        self.past.is_empty = False
        self.past.is_complete &= operation not in (_UNNAMED, *operations.SELF_JUDGING)
        places = _places(step, volume) if operation.call else {}
        before = _look(places)
        yield
        if operation.effect in MOVES:
            self._note_move(tuple(_virtual(path, volume) for path in step.paths))
            self.moves += [self.moves[-1][::-1]] * (operation.effect is Effect.EXCHANGES)
        self._note(step, before, _look(places), volume)
        for path in places.keys() - before.keys():  # An open file may have lost its name.
            self.past.note(path, operation.reports)
        if operation.effect is Effect.CLOSES:
            self.written |= self._open_writes & places.keys()
            self._open_writes -= places.keys()

    def note_reported(self, events: Iterable[Event]) -> None:
        """A write that is reported while its file is open need not be again at the close."""
        if self._open_writes:
            self._open_writes -= {path for e in events if e.mask & MODIFY for path in e.paths}

    def predict(self, events: Iterable[Expected]) -> None:
        """Note the changes of a bulk operation, which uses no name twice."""
        for mask, paths, *_ in events:
            occupant = _Occupant(mask & ONDIR)
            bits = (DELETE, CREATE) if mask & RENAME else (mask,)
            for path, bit in zip(paths, bits, strict=True):
                self._first.setdefault(path, None if bit & CREATE else occupant)
                self._last[path] = None if bit & DELETE else occupant
                self.past.note(path, bit)
            if mask == CLOSE_WRITE:
                self.written.add(paths[0])
            elif mask & RENAME:
                self._note_move(paths)
            elif mask == DELETE | ONDIR:
                self.removed.add(paths[0])

    def _note_move(self, paths: Paths) -> None:
        self.moves.append(paths)
        self.past.note_move(paths)

    def _note_a_program(self, before: Snapshot, after: Snapshot) -> None:
        self.past.is_empty &= _without_times(before) == _without_times(after)
        self.past.is_complete, self.by_a_program = False, True
        directories = {entry.inode: path for path, entry in before.items() if entry.ondir}
        for path, entry in after.items():
            if entry.ondir and (old := directories.get(entry.inode, path)) != path:
                self._note_move((old, path))

    def _note(self, step: Step, before: Snapshot, after: Snapshot, volume: Volume) -> None:
        effect, device = step.operation.effect, os.stat(volume.root).st_dev
        writes = self._open_writes if effect is Effect.USES else self.written
        may_write = effect not in (*MOVES, Effect.LINKS)
        paths = before.keys() | after.keys()
        bits = ANY_CHANGE & (step.operation.reports if effect and may_write else ANY_CHANGE)
        # A rename across the edge of what is watched need not be reported.
        crosses = effect in MOVES and not all(map(volume.is_watched, paths))
        for path in paths:
            was, now = before.get(path), after.get(path)
            is_other = (was and was.inode) != (now and now.inode)
            came, went = bool(now and is_other), bool(was and is_other)
            self.past.note(path, bits | CREATE * came | DELETE * went)
            on_another_mount = any(each and each.inode[0] != device for each in (was, now))
            if crosses or on_another_mount or not volume.is_watched(path):
                continue
            self._first.setdefault(path, _occupant(was))
            self._last[path] = _occupant(now)
            if was and was.ondir and went and path not in (old for old, _ in self.moves[-2:]):
                self.removed.add(path)
            if may_write and now and now.size != (was.size if was else 0):
                writes.add(path)
            if was and now and not is_other and was.attributes != now.attributes:
                self._altered.add(path)


def _without_times(tree: Snapshot) -> Snapshot:
    return {path: entry._replace(changed=0) for path, entry in tree.items()}


def _occupant(entry: Entry | None) -> _Occupant | None:
    return entry and _Occupant(entry.ondir, None if entry.ondir else entry.inode)


def _virtual(path: str, volume: Volume) -> str:
    """Spell a path as events do, with no symlink above it."""
    parent, name = os.path.split(clean_path(path))
    return clean_path(f"{os.path.realpath(volume.root + parent)[len(volume.root) :]}/{name}")


def _places(step: Step, volume: Volume) -> dict[str, Path]:
    """Map the step's paths, and those of any files that they lead to, to real ones."""
    places = {}
    for path in step.paths:
        real = Path(volume.real(path))
        places[_virtual(path, volume)] = real
        if os.path.islink(real) and os.path.exists(real):
            places[str(real.resolve())[len(volume.root) :] or "/"] = real.resolve()
    return places


def _look(places: dict[str, Path]) -> Snapshot:
    return {
        path: entry_at(real, digest=False) for path, real in places.items() if os.path.lexists(real)
    }
