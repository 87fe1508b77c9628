"""A model of the tree, which says whether a step is valid and what the kernel reports for it."""

import math

from ..contract.events import Expected, is_below, moved, parent_of
from ..contract.masks import ATTRIB, CLOSE_NOWRITE, CREATE, ONDIR, OPEN
from ..volume import operations
from ..volume.calls import FileType
from ..volume.open_files import Access
from ..volume.operations import BATCH_CLOSERS, BATCH_OPENERS
from ..volume.steps import MOVES, Effect, Operation, Step
from .held import Held, HeldFiles

History = list[Step]

_REMOVALS = (*MOVES, Effect.DELETES)
_OPENED_BY = {
    operations.OPEN_FILE[Access.write]: FileType.regular_file,
    operations.OPEN_FILE[Access.read_write]: FileType.regular_file,
    operations.OPEN_FILE[Access.create_for_writing]: FileType.regular_file,
    operations.OPEN_FILE[Access.read]: FileType.directory,
}
# The model knows no events of these, and they leave the entries that it knows as they are.
_WHEN_NO_BATCH_IS_OPEN = (operations.RESTART, operations.BIND_MOUNT, *operations.SELF_JUDGING)
_SIGNAL_WHILE_STALLED = (operations.SIGNAL, operations.STOP_READING)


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
        """Take the step and return its events.

        Return None, and change nothing, if the step would fail or the model cannot follow it.
        """
        if not step.operation.call:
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
        if effect in (Effect.OPENS, Effect.USES, Effect.CLOSES):
            by_effect = {Effect.OPENS: self._open, Effect.USES: self._use}
            return by_effect.get(effect, self._close)(step)
        if step.paths == ("/",) and effect is Effect.CHANGES:
            return _events(step.operation.reports, ONDIR, "/")
        if not all(map(self._can_hold, step.paths)):
            return None
        if self.held and effect in _REMOVALS and any(map(self.held.pins, step.paths)):
            return None
        return self._move(step) if effect in MOVES else self._change(step)

    def _open(self, step: Step) -> list[Expected] | None:
        path, kind = step.paths[0], _OPENED_BY.get(step.operation)
        if not (kind and self._can_hold(path)) or self.held.key(step) in self.held:
            return None
        created = step.operation.reports if path not in self.entries else 0
        if created:
            self.entries[path] = Inode(operations.MAKE_FILE)
        if not (inode := self.entries.get(path)) or inode.made_by.makes is not kind:
            return None
        self.held[self.held.key(step)] = Held(path, is_written=not inode.ondir)
        return [*_events(created, 0, path), Expected(OPEN | inode.ondir, (path,), optional=True)]

    def _use(self, step: Step) -> list[Expected] | None:
        held = self.held.get(self.held.key(step))
        if not (held and held.is_written and step.operation in operations.USE_OPEN_FILE.values()):
            return None
        return _events(step.operation.reports, 0, held.path) if held.has_name else None

    def _close(self, step: Step) -> list[Expected] | None:
        if not (held := self.held.pop(self.held.key(step), None)):
            return None
        if held.is_written:
            return [Expected(step.operation.reports, (held.path,))]
        return [Expected(CLOSE_NOWRITE | ONDIR, (held.path,), optional=True)] * held.has_name

    def _steer(self, step: Step) -> list[Expected] | None:
        operation, opener = step.operation, self.opener and self.opener.operation
        if operation in BATCH_OPENERS and not opener:
            self.opener = step
        elif step == self.closer or (operation, opener) == _SIGNAL_WHILE_STALLED:
            self.opener = None
        elif operation is operations.REMOUNT and not opener:
            self.entries, self.held = {"": self.entries[""]}, HeldFiles()
        elif not (
            (operation is operations.ADVANCE and opener is operations.HOLD)
            or (operation in _WHEN_NO_BATCH_IS_OPEN and not opener)
            or operation in operations.BULK
        ):
            return None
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
        if inode := self.entries.get(path):
            is_valid = self._alter(operation, path)
            return _events(operation.reports, inode.ondir, path) if is_valid else None
        return [Expected(operation.reports | CREATE, (path,))] if self._add(step) else None

    def _add(self, step: Step) -> bool:
        effect, source = step.operation.effect, self.entries.get(step.paths[0])
        if len(self.entries) > self._most_entries:
            return False
        if step.operation.makes:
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


def _events(mask: int, ondir: int, path: str) -> list[Expected]:
    return [Expected(mask | ondir, (path,))] if mask else []
