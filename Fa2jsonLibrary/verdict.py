"""A watcher's failure as data: what was wrong, and after which steps."""

import enum
from dataclasses import dataclass
from pathlib import Path

from .contract.problems import Problem
from .volume.steps import Step
from .watcher.process import Launch


class Ending(enum.Enum):
    """Why shrinking ended."""

    FINISHED = enum.auto()
    OUT_OF_TIME = enum.auto()
    NO_RESTART = enum.auto()


@dataclass(frozen=True)
class WorkloadFailure:
    """Where a generated workload failed, and what shrinking made of it."""

    workload: str
    seed: int
    operation: int
    ending: Ending = Ending.FINISHED
    shrunk: tuple[Step, ...] = ()  # Empty if the failure did not repeat.
    saved_as: Path | None = None


@dataclass(frozen=True)
class Verdict:
    """A problem, with all that is needed to explain it and to find its cause."""

    problem: Problem
    steps: tuple[Step, ...] = ()  # Those of its batch.
    history: tuple[Step, ...] = ()  # All since the volume was empty; of very many, the last.
    stderr: bytes = b""  # What the watcher wrote there during the batch.
    launch: Launch | None = None
    may_overflow: bool = False
    at_start: bool = False  # It came before the watcher had answered, on an empty volume.
    after_other_cases: bool = False  # Its watcher had already served them.
    workload: WorkloadFailure | None = None


class WatcherError(AssertionError):
    """The watcher broke the contract."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict)
        self.verdict = verdict
