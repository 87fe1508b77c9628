"""A watcher's failure as data: what was wrong, and after which steps."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..contract.problems import Exited, Problem
from ..errors import UnsupportedError
from ..text import last_lines
from ..volume.steps import Step
from ..watcher.deadline import Miss


class Progress(NamedTuple):
    """How far a generated workload got."""

    workload: str
    seed: int
    operation: int


@dataclass(frozen=True)
class Verdict:
    """A problem, with all that is needed to explain it and to replay it."""

    problem: Problem
    steps: tuple[Step, ...] = ()  # Those of its batch.
    history: tuple[Step, ...] = ()  # All since the volume was empty, with the check that failed.
    earlier: tuple[Step, ...] = ()  # What the same watcher had seen in earlier cases.
    stderr: bytes = b""  # What the watcher wrote there during the batch.
    mountpoint: str = ""
    miss: Miss | None = None  # How a wait of the batch ran out, if one did.
    may_overflow: bool = False
    whole_stderr: bytes = b""
    at_start: bool = False  # It came before the watcher had answered, on an empty volume.
    progress: Progress | None = None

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
