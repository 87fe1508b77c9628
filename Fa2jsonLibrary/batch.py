"""The unit that checks look at: some steps, and the events that they caused."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .checks import doubt, patterns
from .checks.bulk import check_writers
from .checks.exact import check_exact
from .checks.presence import reported_bits
from .contract.events import Event, Expected, admits_loss
from .contract.masks import CONTRACT_BITS
from .contract.problems import FalseLoss, Mismatch
from .volume.steps import Step

_MOST_EVENTS_A_FILE = 4  # CREATE, OPEN, ATTRIB and CLOSE_WRITE, if none of them merge.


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
    _waited_for: dict[int, int] = field(default_factory=dict)  # Bits, by the line's position.

    @property
    def events_due(self) -> int:
        """How many events its bulk operations cause."""
        return sum(map(len, self.predicted))

    @property
    def may_overflow(self) -> bool:
        """Whether it is large enough to fill the kernel's default queue."""
        size = max(self.events_due, len(self.events), len(self.steps))
        return size > 1 and size * _MOST_EVENTS_A_FILE >= queue_limit()

    def check_loss_line(self) -> FalseLoss | None:
        """A loss line is true only after an overflow, or where the queue leaves a doubt."""
        if not admits_loss(self.events) or self.may_overflow:
            return None
        possible = doubt.may_arise(self.events, self.steps, old_tree=self.has_old_tree)
        return None if possible else FalseLoss(self.events)

    def check_exact(self, expected: Sequence[Expected], *, merging: bool = True) -> Mismatch | None:
        """Its events must be exactly those expected."""
        expected = patterns.resolved(expected, self.events)
        in_doubt: set[int] = set()
        if admits_loss(self.events):
            in_doubt = doubt.positions_in_doubt(expected, self.steps, old_tree=self.has_old_tree)
        return check_exact(expected, self.events, merging=merging, in_doubt=in_doubt)

    def check_predicted(self) -> Mismatch | None:
        """Its events must be exactly those of its bulk operations, unless a loss line is true."""
        excused = self.may_overflow and admits_loss(self.events)
        return check_writers(self.predicted, self.events, loss_excused=excused)

    def unclaimed(self, arrived: Sequence[Event]) -> list[Event]:
        """Return the lines of an open batch, without the bits that earlier waits have claimed."""
        left = (self._without_claimed(at, event) for at, event in enumerate(arrived))
        return [event for event in left if event.mask & CONTRACT_BITS]

    def claim(self, expected: Expected, arrived: Sequence[Event]) -> None:
        """Keep the first lines that have this event from satisfying a later wait."""
        for at, event in enumerate(arrived):
            if bits := reported_bits(expected, self._without_claimed(at, event)):
                self._waited_for[at] = self._waited_for.get(at, 0) | bits
                expected = expected._replace(mask=expected.mask & ~bits, paths=event.paths)

    def _without_claimed(self, position: int, event: Event) -> Event:
        return event._replace(mask=event.mask & ~self._waited_for.get(position, 0))
