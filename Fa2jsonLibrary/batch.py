"""The unit that checks look at: some steps, and the events that they caused."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from .checks import doubt, patterns, presence, tree
from .checks.bulk import check_writers
from .checks.exact import check_exact
from .checks.leeway import Leeway, sides_of
from .contract.capabilities import Capability, Lacks
from .contract.events import Event, Expected, admits_loss
from .contract.lines import path_fields
from .contract.masks import ONDIR
from .contract.problems import Mismatch, NotDistinct, Problem, Unexplained, Unwanted
from .volume.snapshot import Snapshot
from .volume.steps import Step

Check = Callable[["Batch"], Problem | None]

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
    leeway: Leeway = field(default_factory=Leeway)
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

    def predict(self, events: list[Expected], *, new_writer: bool = False) -> None:
        """Add to what is due. The first list is that of the suite's own process."""
        self.predicted = self.predicted or [[]]
        if new_writer:
            self.predicted.append([])
        self.predicted[-1 if new_writer else 0] += events
        if self.leeway.lacks:
            self.leeway.changes.predict(events)

    def with_events(self, events: list[Event]) -> "Batch":
        """Return the same batch with other events."""
        return replace(self, events=events)

    def check_exact(self, expected: Sequence[Expected]) -> Mismatch | None:
        """Its events must be exactly those expected."""
        candidates = self.events
        if Capability.ondir in self.leeway.lacks:
            candidates = [*candidates, *(e._replace(mask=e.mask | ONDIR) for e in candidates)]
        expected = patterns.resolved(expected, candidates)
        in_doubt: set[int] = set()
        if admits_loss(self.events):
            in_doubt = doubt.positions_in_doubt(expected, self.steps, old_tree=self.has_old_tree)
        return check_exact(expected, self.events, self.leeway, in_doubt=in_doubt)

    def check_predicted(self) -> Mismatch | None:
        """Its events must be exactly those of its bulk operations, unless a loss line is true."""
        excused = self.may_overflow and admits_loss(self.events)
        return check_writers(self.predicted, self.events, self.leeway, loss_excused=excused)

    def check_presence(self, expected: Expected) -> Mismatch | None:
        """Its events must include this one."""
        problem = presence.check_presence(expected, self.events)
        if not (problem and self.leeway.lacks):
            return problem
        relaxed = self.check_exact([expected])
        return replace(problem, missing=relaxed.missing) if relaxed and relaxed.missing else None

    def check_absence(self, unwanted: Expected) -> Unwanted | None:
        """Its events must not include this one."""
        problem = presence.check_absence(unwanted, self.leeway.accountable(self.events))
        return problem and replace(problem, events=self.events)

    def check_distinct(self, mask: int, count: int) -> NotDistinct | None:
        """It must have that many such events, each with a name of its own."""
        if not self.leeway.lacks:
            return presence.check_distinct(mask, count, self.events)
        names = {path for path, _ in sides_of(self.events) if path.startswith("/")} - {"/"}
        wanted = min(count * len(path_fields(mask)), len(self.leeway.due()))
        return NotDistinct(int(mask), count, self.events) if len(names) < wanted else None

    def check_tree(
        self, before: Snapshot, after: Snapshot, earlier: Sequence["Batch"] = ()
    ) -> Unexplained | None:
        """Its events, after those of the earlier batches, must explain the tree."""
        events = [event for batch in (*earlier, self) for event in batch.events]
        if self.leeway.lacks & {Capability.rename, Capability.order}:  # They cannot be replayed.
            due = {p: each for b in (*earlier, self) for p, each in b.leeway.due().items()}
            return tree.check_named(self.leeway.unnamed(due, events), events)
        return tree.check_tree(before, events, after, self.leeway.lacks)

    def excused_by(self, check: Check) -> Lacks:
        """Return the words that leave nothing of a check, so that even silence would pass it."""
        lacks, changes = self.leeway.lacks, self.leeway.changes

        def asks(declared: Lacks) -> bool:
            return bool(check(replace(self, events=[], leeway=Leeway(declared, changes))))

        if asks(lacks):
            return frozenset()
        if not asks(frozenset()):  # It only rules events out, which late ones make impossible.
            return frozenset() if changes.is_untouched else lacks & {Capability.order}
        return frozenset(word for word in lacks if not asks(frozenset([word]))) or lacks
