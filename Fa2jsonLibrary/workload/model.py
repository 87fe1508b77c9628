"""A model of the tree, which says whether a step is valid and what the kernel reports for it."""

import math
from collections.abc import Iterable, Iterator

from ..contract.events import Expected, is_below, moved, parent_of
from ..contract.masks import ATTRIB, CLOSE_NOWRITE, ONDIR, OPEN
from ..volume import operations
from ..volume.calls import FileType
from ..volume.open_files import Access
from ..volume.operations import BATCH_CLOSERS, BATCH_OPENERS, RESTART
from ..volume.steps import MOVES, Effect, Operation, Step
from .held import Held, HeldFiles

History = list[Step]

_REMOVALS = (*MOVES, Effect.DELETES)
_OPENED_BY = {
    operations.OPEN_FILE[Access.write]: FileType.regular_file,
    operations.OPEN_FILE[Access.read]: FileType.directory,
}


class Inode:
    """A file, symlink or directory. Hard links share one."""

    def __init__(self, made_by: Operation) -> None:
        self.made_by = made_by
        self.ondir = made_by.reports & ONDIR  # That bit of its events.


class Model:
    """The tree, and the files and the batch that are open."""

    def __init__(self, most_entries: float = math.inf, longest_path: float = math.inf) -> None:
        self._most_entries, self._longest_path = most_entries, longest_path
        self.entries = {"": Inode(operations.MAKE_DIRECTORY)}
        self.held = HeldFiles()
        self.opener: Step | None = None  # The step that began the open batch.

    @property
    def closer(self) -> Step | None:
        """The step that ends the open batch."""
        return self.opener and BATCH_CLOSERS[BATCH_OPENERS.index(self.opener.operation)]()

    def apply(self, step: Step) -> list[Expected] | None:
        """Take the step and return its events, or return None and change nothing."""
        if not step.paths:
            return self._steer(step)
        events = self._take(step)
        if events and step.process:
            return [event._replace(process=step.process) for event in events]
        return events

    def construction(self) -> History:
        """Return the shortest history that makes this tree."""
        history, first_names = [], dict[Inode, str]()
        for path, inode in sorted(self.entries.items())[1:]:
            first = first_names.setdefault(inode, path)
            linked = operations.MAKE_HARD_LINK(first, path)
            history.append(inode.made_by(path) if first == path else linked)
        return history

    def _take(self, step: Step) -> list[Expected] | None:
        effect = step.operation.effect
        if effect is Effect.OPENS:
            return self._open(step)
        if effect is Effect.CLOSES:
            return self._close(step)
        if step.paths == ("/",) and effect is Effect.CHANGES:
            return [Expected(step.operation.reports | ONDIR, step.paths)]
        if not all(map(self._can_hold, step.paths)):
            return None
        if self.held and effect in _REMOVALS and any(map(self.held.pins, step.paths)):
            return None
        return self._move(step) if effect in MOVES else self._change(step)

    def _open(self, step: Step) -> list[Expected] | None:
        inode = self.entries.get(path := step.paths[0])
        kind = _OPENED_BY.get(step.operation)
        if not (path and inode and inode.made_by.makes is kind) or self.held.key(step) in self.held:
            return None
        self.held[self.held.key(step)] = Held(path, is_written=not inode.ondir)
        return [Expected(OPEN | inode.ondir, (path,), optional=True)]

    def _close(self, step: Step) -> list[Expected] | None:
        if not (held := self.held.pop(self.held.key(step), None)):
            return None
        if held.is_written:
            return [Expected(step.operation.reports, (held.path,))]
        return [Expected(CLOSE_NOWRITE | ONDIR, (held.path,), optional=True)] * held.has_name

    def _steer(self, step: Step) -> list[Expected] | None:
        if step.operation is operations.ADVANCE:
            return [] if self.opener == operations.HOLD() else None
        if not (
            step == self.closer if self.opener else step.operation in (*BATCH_OPENERS, RESTART)
        ):
            return None
        self.opener = step if step.operation in BATCH_OPENERS else None
        return []

    def _can_hold(self, path: str) -> bool:
        parent = self.entries.get(parent_of(path))
        return bool(path and parent and parent.ondir) and self._is_short(path)

    def _is_short(self, path: str) -> bool:
        return len(path.encode(errors="surrogateescape")) <= self._longest_path

    def _below(self, directory: str) -> list[str]:
        prefix = f"{directory}/"
        return [path for path in self.entries if path.startswith(prefix)]

    def _is_leaf(self, path: str) -> bool:
        return not (self.entries[path].ondir and self._below(path))

    def _change(self, step: Step) -> list[Expected] | None:
        operation, path = step.operation, step.paths[-1]
        inode = self.entries.get(path)
        if not operation.reports or not (
            self._alter(operation, path) if inode else self._add(step)
        ):
            return None
        return [Expected(operation.reports | (inode.ondir if inode else 0), (path,))]

    def _add(self, step: Step) -> bool:
        effect, source = step.operation.effect, self.entries.get(step.paths[0])
        if len(self.entries) > self._most_entries:
            return False
        if effect is Effect.CREATES:
            self.entries[step.paths[0]] = Inode(step.operation)
        elif effect is Effect.LINKS and source and not source.ondir:
            self.entries[step.paths[1]] = source
        return step.paths[-1] in self.entries

    def _alter(self, operation: Operation, path: str) -> bool:
        inode = self.entries[path]
        if operation.effect is Effect.WRITES:
            return inode.made_by.makes is FileType.regular_file
        if operation.effect is Effect.CHANGES:  # A change of mode would follow a symlink.
            return (
                operation is not operations.CHANGE_MODE or inode.made_by.makes != FileType.symlink
            )
        fits = operation.effect is Effect.DELETES and operation.reports & ONDIR == inode.ondir
        if not (fits and self._is_leaf(path)):
            return False
        del self.entries[path]
        self.held.unlink(path)
        return True

    def _move(self, step: Step) -> list[Expected] | None:
        (old, new), mask = step.paths, step.operation.reports
        source, target = self.entries.get(old), self.entries.get(new)
        if source is None or is_below(old, new) or is_below(new, old):
            return None
        if source is target:
            return []  # The same name, or two links to one file: the kernel does nothing.
        events = [Expected(mask | source.ondir, (old, new))]
        exchange = step.operation.effect is Effect.EXCHANGES
        if exchange:
            if target is None:
                return None
            events.append(Expected(mask | target.ondir, (new, old)))
        elif target and not (source.ondir == target.ondir and self._is_leaf(new)):
            return None
        if not self._relocate(events):
            return None
        if not exchange and target and target.ondir:
            # Its handle is already stale, so a watcher need not have a path for it.
            events.append(Expected(ATTRIB | ONDIR, (new,), optional=True))
        return events

    def _relocate(self, renames: list[Expected]) -> bool:
        moves = {}
        for mask, (old, new), *_ in renames:
            moves[old] = new
            if mask & ONDIR:
                moves |= {path: moved(path, old, new) for path in self._below(old)}
        if not all(map(self._is_short, moves.values())):
            return False
        for replaced in {*moves.values()} - moves.keys():
            self.held.unlink(replaced)
        self.held.follow(moves)
        self.entries |= {new: self.entries.pop(old) for old, new in moves.items()}
        return True


def predict(history: Iterable[Step]) -> Iterator[tuple[Step, list[Expected] | None]]:
    """Yield each valid step with the batch that ends at it, or None where no batch does."""
    model, batch = Model(), []
    for step in history:
        if (events := model.apply(step)) is not None:
            batch += events
            if model.opener or step.operation is RESTART:
                yield step, None
            else:
                yield step, batch
                batch = []
    if model.closer:
        yield model.closer, batch
