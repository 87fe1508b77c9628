"""Wait for the lines of a watcher that keeps no order, whose marker proves nothing of them."""

from ..checks.batch import Batch
from ..checks.checker import Check, Checker
from ..contract.events import Event, admits_loss, is_utf8, lineage, parent_of
from ..contract.problems import Mismatch, Problem, Unwanted
from ..watcher.deadline import Awaited, Deadline
from ..watcher.process import Watcher


class LateLines:
    """Adds one watcher's late lines to its batches."""

    def __init__(self, watcher: Watcher, checker: Checker) -> None:
        self._watcher, self._checker = watcher, checker
        self._unheard: set[str] = set()  # Changed paths that were waited for in vain.
        self.may_have_lost = False  # In any batch so far, as the loss line may be late too.

    def wait_for_changes(self, batch: Batch) -> None:
        """Wait until each changed path is named.

        Else the next step could undo a change, and the watcher rightly report neither.
        """
        checker = self._checker
        due = {path: each for path, each in checker.due(batch).items() if self._may_come(path)}
        deadline, lines = self._watcher.deadline(Awaited.LATE_LINE, batch.events_due), batch.events
        while (left := checker.unnamed(due, lines)) and not admits_loss(lines):
            if len(left) < len(due):
                deadline.renew()
            due = left
            if not (lines := self._take_more(batch, deadline)):
                self._unheard.update(left)
                break
        self.may_have_lost |= batch.may_lose

    def wait_for_a_pass(self, batch: Batch, check: Check) -> Problem | None:
        """Wait until the batch passes the check, or else return its problem."""
        deadline = self._watcher.deadline(Awaited.ANSWER)
        problem = check(self._checker, batch)
        while _lacks_a_line(problem) and self._take_more(batch, deadline):
            problem = check(self._checker, batch)
        return problem

    def _may_come(self, path: str) -> bool:
        return is_utf8(path) and self._unheard.isdisjoint(lineage(parent_of(path)))

    def _take_more(self, batch: Batch, deadline: Deadline) -> list[Event]:
        output = self._watcher.output
        if deadline.has_passed() or not self._watcher.wait_within(deadline, lambda: output.events):
            return []
        lines = output.take_batch()
        batch.events += lines
        return lines


def _lacks_a_line(problem: Problem | None) -> bool:
    if isinstance(problem, Mismatch):
        return bool(problem.missing)
    return bool(problem) and not isinstance(problem, Unwanted)
