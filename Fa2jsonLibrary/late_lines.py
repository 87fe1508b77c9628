"""Wait for the lines of a watcher that keeps no order, whose marker proves nothing of them."""

import re

from .batch import Batch, Check
from .contract.events import Event, admits_loss, is_below
from .contract.problems import Problem
from .watcher.deadline import Awaited, Deadline
from .watcher.process import Watcher

_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # The spelling of such a name is free.


def wait_for_changes(batch: Batch, watcher: Watcher, unheard: set[str]) -> set[str]:
    """Add lines to the batch until each changed path is named, and return those that never are.

    Else the next step could undo a change, and the watcher rightly report neither. Nothing is
    waited for below a path that has gone unheard before.
    """
    leeway = batch.leeway
    due = {
        path: outcome
        for path, outcome in leeway.due().items()
        if not (_NOT_UTF8.search(path) or any(is_below(path, each) for each in unheard))
    }
    deadline, lines = watcher.deadline(Awaited.CHANGE, batch.events_due), batch.events
    while (left := leeway.unnamed(due, lines)) and not admits_loss(lines):
        if len(left) < len(due):
            deadline.renew()
        due = left
        if not (lines := _take_more(batch, watcher, deadline)):
            return set(left)
    return set()


def wait_for_a_pass(batch: Batch, watcher: Watcher, check: Check) -> Problem | None:
    """Add lines to the batch until it passes the check, or time runs out. Return its problem."""
    deadline = watcher.deadline(Awaited.EVENT)
    problem = check(batch)
    while problem and _take_more(batch, watcher, deadline):
        problem = check(batch)
    return problem


def _take_more(batch: Batch, watcher: Watcher, deadline: Deadline) -> list[Event]:
    if deadline.has_passed() or not watcher.wait_within(deadline, lambda: watcher.output.events):
        return []
    lines = watcher.output.take_batch()
    batch.events += lines
    return lines
