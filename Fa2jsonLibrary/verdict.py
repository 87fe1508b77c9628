"""A watcher's failure as data: what was wrong, and after which steps."""

import contextlib
import enum
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .contract.problems import Exited, Problem
from .errors import UnsupportedError
from .text import last_lines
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
    on_odd_mount: bool = False  # The case chose the mountpoint's name or the options.
    workload: WorkloadFailure | None = None

    @property
    def is_refusal(self) -> bool:
        """Whether the watcher failed, and said why."""
        problem = self.problem
        return (
            isinstance(problem, Exited) and (problem.status or 0) > 0 and bool(self.stderr.strip())
        )


class WatcherError(AssertionError):
    """The watcher broke the contract."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict)
        self.verdict = verdict


@contextlib.contextmanager
def skipping_a_refusal(what: str) -> Iterator[None]:
    """Skip the case if a watcher that the enclosed code starts says that it will not."""
    try:
        yield
    except WatcherError as error:
        if not error.verdict.is_refusal:
            raise
        said = last_lines(error.verdict.stderr)
        raise UnsupportedError(f"The watcher refuses {what}, as it may:\n{said}") from None
