"""Wait for the lines of a watcher that keeps no order, whose marker proves nothing of them."""

import re

from .batch import Batch, Check
from .contract.events import Event, admits_loss, lineage, parent_of
from .contract.problems import Problem
from .watcher.deadline import Awaited, Deadline
from .watcher.process import Watcher

_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # The spelling of such a name is free.


class LateLines:
    """Adds one watcher's late lines to its batches."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self.unheard: set[str] = set()  # Changed paths that were waited for in vain.
        self.may_have_lost = False  # In any batch so far, as the loss line may be late too.

    def wait_for_changes(self, batch: Batch) -> None:
        """Wait until each changed path is named.

        Else the next step could undo a change, and the watcher rightly report neither.
        """
        leeway = batch.leeway
        due = {path: each for path, each in leeway.due().items() if self._may_come(path)}
        deadline, lines = self._watcher.deadline(Awaited.CHANGE, batch.events_due), batch.events
        while (left := leeway.unnamed(due, lines)) and not admits_loss(lines):
            if len(left) < len(due):
                deadline.renew()
            due = left
            if not (lines := self._take_more(batch, deadline)):
                self.unheard.update(left)
                break
        self.may_have_lost |= batch.may_lose

    def wait_for_a_pass(self, batch: Batch, check: Check) -> Problem | None:
        """Wait until the batch passes the check, or else return its problem."""
        deadline = self._watcher.deadline(Awaited.EVENT)
        problem = check(batch)
        while problem and self._take_more(batch, deadline):
            problem = check(batch)
        return problem

    def _may_come(self, path: str) -> bool:
        return not _NOT_UTF8.search(path) and self.unheard.isdisjoint(lineage(parent_of(path)))

    def _take_more(self, batch: Batch, deadline: Deadline) -> list[Event]:
        output = self._watcher.output
        if deadline.has_passed() or not self._watcher.wait_within(deadline, lambda: output.events):
            return []
        lines = output.take_batch()
        batch.events += lines
        return lines
