"""Where a directory was when a rename replaced it. No event says so outright.

The rename came from a process that also changed the directory's link count, which shows as an
ATTRIB. It came after the directory was last filled or emptied, and before it died. And it replaced
nothing else. If several renames fit all that, the queue cannot tell which it was.
"""

from collections import defaultdict

from fa2json.backlog import Backlog
from fa2json.kernel import (
    FAN_ATTRIB,
    FAN_CREATE,
    FAN_DELETE,
    FAN_ONDIR,
    FAN_Q_OVERFLOW,
    FAN_RENAME,
    Handle,
)
from fa2json.records import HEAD, NEW_NAME, NEW_PARENT, Place, Record


def possible_places(backlog: Backlog) -> dict[Handle, set[Place]]:
    """Map each directory that the round may have replaced to the places where it may have been."""
    evidence = _Evidence(backlog)
    suspects, renames = evidence.suspects, evidence.renames
    found: dict[Handle, list[Record]] = {}
    so_far = {each: renames[each] for each in backlog.last_of_earlier_round if each in renames}
    for record in backlog.renames_and_deaths:
        head, directory, name, *_ = record
        if backlog.heads[head].mask & FAN_Q_OVERFLOW:
            break
        if record in renames:
            so_far[record] = renames[record]
        elif name == b"." and directory in suspects:
            found[directory] = fitting = evidence.fitting(directory, so_far)
            if len(fitting) == 1:
                del so_far[fitting[0]]
    # One that is still held open has not died yet.
    found |= {each: evidence.fitting(each, renames) for each in suspects.keys() - found.keys()}
    return {
        each: {(rename[NEW_PARENT], rename[NEW_NAME]) for rename in fits}
        for each, fits in found.items()
    }


class _Evidence:
    """What the round's events say."""

    def __init__(self, backlog: Backlog) -> None:
        self._heads = backlog.heads
        self.renames: dict[Record, int] = {}  # Those of directories, with their positions.
        # Directories that had an ATTRIB and no DELETE, with the processes that gave it.
        self.suspects: defaultdict[Handle, set[int]] = defaultdict(set)
        self._last_entry_change: dict[Handle, int] = {}
        deleted: set[Handle] = set()
        records = [record for drain in backlog.drains for record in drain.records]
        for position, record in enumerate(backlog.last_of_earlier_round + records):
            head, parent, _, new_parent, _, entry = record
            mask, pid = self._heads[head]
            if mask & (FAN_CREATE | FAN_DELETE | FAN_RENAME):
                self._last_entry_change[parent] = self._last_entry_change[new_parent] = position
            if mask == FAN_RENAME | FAN_ONDIR:
                self.renames[record] = position
            elif mask & FAN_ATTRIB and mask & FAN_ONDIR:
                self.suspects[parent].add(pid)
            elif mask & FAN_DELETE:
                deleted.add(entry)
        for directory in deleted & self.suspects.keys():
            del self.suspects[directory]

    def fitting(self, directory: Handle, renames: dict[Record, int]) -> list[Record]:
        """Return those of the renames that can have replaced the directory."""
        pids, after = self.suspects[directory], self._last_entry_change.get(directory, -1)
        return [
            each
            for each, at in renames.items()
            if at > after and self._heads[each[HEAD]].pid in pids
        ]
