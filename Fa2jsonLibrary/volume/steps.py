"""What an operation is, and a step: an operation with its paths."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ..contract.events import Expected
from ..text import command_line, quoted
from .calls import FileType
from .volume import Volume


class Effect(enum.Enum):
    """What an operation does to the tree, or to the files that are open."""

    CREATES = enum.auto()
    LINKS = enum.auto()
    WRITES = enum.auto()
    CHANGES = enum.auto()
    DELETES = enum.auto()
    RENAMES = enum.auto()
    EXCHANGES = enum.auto()
    OPENS = enum.auto()
    USES = enum.auto()
    CLOSES = enum.auto()


MOVES = (Effect.RENAMES, Effect.EXCHANGES)


@dataclass(frozen=True, eq=False)
class Operation:
    """All that is known of one operation.

    In ``shell`` and ``python``, {0}, {1} and so on stand for a step's paths and then its values,
    {fd} for the descriptor that its path is open on, and {new_fd} for the one that it opens.
    """

    keyword: str
    call: Callable[..., object] | None = None  # None if it takes more than a volume.
    effect: Effect | None = None
    reports: int = 0  # The kernel's mask. ONDIR is set as well if the entry is a directory.
    shell: str = ""
    python: str = ""  # For what no command does, and for steps that must share a process.
    makes: FileType | None = None
    variant: str = ""  # The keyword's last argument, if it stands for several operations.
    defaults: tuple[str, ...] = ()  # The values of a step that gives none.
    caption: str = ""  # How messages show it, if not as its keyword.

    def __call__(self, *paths: str) -> "Step":
        """Return the step that does this to these virtual paths."""
        return Step(self, paths, self.defaults)


class Step(NamedTuple):
    """An operation, its virtual paths, its other values, and who performs it."""

    operation: Operation
    paths: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    process: str = ""  # The name of a helper process. With none, the suite itself.
    options: tuple[tuple[str, str], ...] = ()  # The keyword's named arguments.
    expected: tuple[Expected, ...] = ()  # Of a check or a wait.
    parts: tuple["Step", ...] = ()  # The plain steps that it stands for, where they are known.

    def __str__(self) -> str:
        operation, paths = self.operation, " ".join(map(quoted, self.paths))
        if operation.caption:
            command = command_line(self.values)
            fields = dict(self.options, paths=paths, command=command)
            return operation.caption.format(*self.values, "", **fields)
        variant = f"({operation.variant})" if operation.variant else ""
        process = f"in process {self.process}" if self.process else ""
        return " ".join(filter(None, [operation.keyword, variant, paths, process]))

    def with_values(self, *values: object) -> "Step":
        """Return the same step with other values."""
        return self._replace(values=tuple(map(str, values)))

    def with_options(self, **options: object) -> "Step":
        """Return the same step with those of these named arguments that have a value."""
        return self._replace(options=tuple((k, str(v)) for k, v in options.items() if v))

    def option(self, name: str) -> str:
        """Return a named argument, which is empty if it was not given."""
        return dict(self.options).get(name, "")

    def expecting(self, *events: Expected) -> "Step":
        """Return the same check for these events."""
        return self._replace(expected=events)

    def perform(self, volume: Volume) -> object:
        """Make the step's system calls in this process, and return any result."""
        call = self.operation.call
        assert call, "This step takes more than a volume."
        if self.operation.effect in (Effect.OPENS, Effect.USES, Effect.CLOSES):
            return call(volume.open_files, *self.paths)
        values = list(self.values)
        if self.operation.makes is FileType.symlink and values and values[0].startswith("/"):
            values[0] = volume.real(values[0])
        return call(*map(volume.real, self.paths), *values)
