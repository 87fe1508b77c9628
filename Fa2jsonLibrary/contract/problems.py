"""Each way to break the contract, as data. reporting/ makes the text."""

import enum
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .events import Event, Expected


class Problem:
    """What a watcher did wrong."""


class BreachError(Exception):
    """A problem that ends a wait. The session makes a verdict of it."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


@dataclass(frozen=True)
class Mismatch(Problem):
    """The events are not those expected. Wrong bits are held by position in their list."""

    expected: Sequence[Expected]
    events: Sequence[Event]
    missing: Mapping[int, int] = field(default_factory=dict)
    invented: Mapping[int, int] = field(default_factory=dict)
    repeated: Mapping[int, int] = field(default_factory=dict)
    # The first expected event that was reported, but not where or as often as it happened.
    misplaced: int | None = None


@dataclass(frozen=True)
class Unwanted(Problem):
    """An event that a case ruled out is at these positions."""

    unwanted: Expected
    events: Sequence[Event]
    found: Sequence[int]


@dataclass(frozen=True)
class NotDistinct(Problem):
    """There are not that many events of a mask, each with a name of its own."""

    mask: int
    count: int
    events: Sequence[Event]


class Gap(enum.Enum):
    """How events can fail to explain a tree."""

    IMPOSSIBLE = "names what was not there"
    GONE = "is gone, but no DELETE or RENAME was reported"
    APPEARED = "exists, but no CREATE or RENAME brought it there"
    NOT_NEW = "was there all along, but CREATE was reported"
    WRONG_ONDIR = "was reported with the wrong ONDIR"
    FILLED = "is new and has content, but no CLOSE_WRITE was reported"
    REPLACED = "was replaced, but no CREATE was reported"
    REWRITTEN = "has new content, but no CLOSE_WRITE was reported"
    UNNAMED = "is new or has changed, but no line says so"
    CHANGED = "has a new mode or owner, but no ATTRIB was reported"


class Finding(NamedTuple):
    """A gap, with the event that would close it or that cannot be true."""

    gap: Gap
    event: Expected


@dataclass(frozen=True)
class Unexplained(Problem):
    """The events, replayed over the tree as it was, do not give the tree as it is."""

    findings: Sequence[Finding]
    events: Sequence[Event]


@dataclass(frozen=True)
class FalseLoss(Problem):
    """There is a loss line, though nothing can have been lost."""

    events: Sequence[Event]


@dataclass(frozen=True)
class HeldBack(Problem):
    """An event came only once another had followed it."""

    expected: Expected
    seconds: float


@dataclass(frozen=True)
class Starved(Problem):
    """An event came only once others had stopped."""

    expected: Expected
    seconds: float


class Flaw(enum.Enum):
    """What can be wrong with a line. The braces stand for a detail."""

    NOT_UTF8 = "is not valid UTF-8 (byte {} must be escaped)"
    NOT_JSON = "is not JSON ({})"
    NOT_AN_OBJECT = "is not a JSON object"
    NO_MASK = "has no 'mask'"
    BAD_MASK = "has a 'mask' that is not an unsigned integer"
    PATH_NOT_TEXT = "has a field '{}' that is not a string"
    RELATIVE_PATH = "has a field '{}' that is not an absolute path"


@dataclass(frozen=True)
class BadLine(Problem):
    """A line is not an event."""

    line: bytes
    flaw: Flaw
    detail: str


@dataclass(frozen=True)
class Flood(Problem):
    """The output passed the limit of a batch, or of one line."""

    one_line: bool


@dataclass(frozen=True)
class Exited(Problem):
    """It ended when it should have been running. With no status, it closed its output."""

    status: int | None


@dataclass(frozen=True)
class Unanswered(Problem):
    """A marker was not reported in time."""

    marker: str
    seconds: float
    cut_short: bool
    events: Sequence[Event]
    partial_line: bytes
    came_when_pushed: bool
    command_exited: bool


@dataclass(frozen=True)
class StillRunning(Problem):
    """It went on after a signal. With no signal, it went on after its reader had left."""

    signal: signal.Signals | None
    seconds: float


@dataclass(frozen=True)
class Crashed(Problem):
    """A signal that asks it to end made it crash."""

    signal: signal.Signals
    status: int


@dataclass(frozen=True)
class NotRefused(Problem):
    """A bad argument did not get a message and a failure. With no status, it ran on."""

    status: int | None
    seconds: float
    could_watch: bool = False  # Events would have done as well.


@dataclass(frozen=True)
class Deaf(Problem):
    """What it watched was replaced, and it gave no sign of that. With a status, it ended."""

    status: int | None
    seconds: float


@dataclass(frozen=True)
class HoldsDeleted(Problem):
    """It keeps these deleted files open or mapped, so their space is not freed."""

    paths: Sequence[str]


@dataclass(frozen=True)
class Busy(Problem):
    """It uses this share of a CPU while nothing happens."""

    share: float
    limit: float


@dataclass(frozen=True)
class Chatter(Problem):
    """It prints while nothing happens."""

    events: Sequence[Event]


class Defect(enum.Enum):
    """What a sanitizer or valgrind can find."""

    MEMORY_ERROR = enum.auto()
    UNDEFINED_BEHAVIOUR = enum.auto()
    DATA_RACE = enum.auto()
    LEAKS_AT_EXIT = enum.auto()


@dataclass(frozen=True)
class Report(Problem):
    """A sanitizer or valgrind has reported a defect on stderr."""

    defect: Defect
    headline: str
    frames: Sequence[str]  # The top of the first stack.


@dataclass(frozen=True)
class Meddled(Problem):
    """It has made, changed or removed these entries itself."""

    paths: Sequence[str]


class Resource(enum.Enum):
    """What can leak."""

    DESCRIPTORS = "descriptors"
    THREADS = "threads and processes"
    MEMORY = "bytes of memory"


class Curve(NamedTuple):
    """Readings of a resource, taken at even steps over that many cycles."""

    resource: Resource
    readings: Sequence[int]
    cycles: int


@dataclass(frozen=True)
class Leak(Problem):
    """Its use of a resource keeps growing, or has reached the process's limit."""

    curve: Curve
    at_limit: bool = False
