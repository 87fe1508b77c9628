"""The unit that checks look at: some steps, and the events that they caused."""

import functools
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..contract.events import Event, Expected
from ..volume.changes import Changes
from ..volume.steps import Step
from . import doubt

_MOST_EVENTS_A_FILE = 4  # CREATE, OPEN, ATTRIB and CLOSE_WRITE, if none of them merge.


@functools.cache
def queue_limit() -> int:
    """Return how many events the kernel queues for a watcher that keeps the default."""
    return int(Path("/proc/sys/fs/fanotify/max_queued_events").read_text())


@dataclass
class Batch:
    """Steps, and their events."""

    steps: list[Step] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    # What bulk operations must cause: a list for each writer, whose own order is certain.
    predicted: list[list[Expected]] = field(default_factory=list)
    stderr_before: int = 0  # How much the watcher had written there when the batch began.
    has_old_tree: bool = False  # Some directories may be older than the watcher.
    changes: Changes = field(default_factory=Changes)  # Noted only if the watcher lacks something.
    # The bits that waits in an open batch have used up, by the line's position.
    claimed: dict[int, int] = field(default_factory=dict)

    @property
    def events_due(self) -> int:
        """How many events its bulk operations cause."""
        return sum(map(len, self.predicted))

    @property
    def may_overflow(self) -> bool:
        """Whether it is large enough to fill the kernel's default queue."""
        size = max(self.events_due, len(self.events), len(self.steps))
        return size > 1 and size * _MOST_EVENTS_A_FILE >= queue_limit()

    @property
    def may_lose(self) -> bool:
        """Whether a loss line can be true: after an overflow, or where the queue leaves a doubt."""
        return self.may_overflow or doubt.may_arise(
            self.events, self.steps, old_tree=self.has_old_tree
        )

    def with_events(self, events: list[Event]) -> "Batch":
        """Return the same batch with other events."""
        return replace(self, events=events)
