"""Events that have been read and not yet printed, and what they tell about directories.

Work goes in rounds: read until the kernel's queue is empty, then print it all. While an event
is being printed, the rest of the round is its future, and says where a directory was until it
moved or went.
"""

import contextlib
import select
import time
from collections import defaultdict, deque
from typing import NamedTuple

from fa2json import kernel
from fa2json.kernel import (
    FAN_ATTRIB,
    FAN_CLOSE_WRITE,
    FAN_CREATE,
    FAN_DELETE,
    FAN_DELETE_SELF,
    FAN_ONDIR,
    FAN_Q_OVERFLOW,
    FAN_RENAME,
    Handle,
)
from fa2json.records import ENTRY, HEAD, NAME, PARENT, Heads, Place, Record, read_all

_REPORTED = FAN_ATTRIB | FAN_CLOSE_WRITE | FAN_CREATE | FAN_DELETE | FAN_RENAME | FAN_ONDIR
_DEPARTS = FAN_RENAME | FAN_DELETE
# A change shows on disk an instant before its event is queued. A round waits this long in all.
_GRACE = 0.25


class Drain(NamedTuple):
    """All that the queue held until it was empty. The kernel merges only within that."""

    time: float
    records: list[Record]
    heads: set[bytes]


class Backlog:
    """The current round of one filesystem's events."""

    def __init__(self, mount: int) -> None:
        self.group = kernel.new_group()
        # Nothing says which directory a rename replaced, except that it dies afterwards.
        # Deaths get a queue of their own, where they cannot merge into an earlier ATTRIB.
        self._death_group = kernel.new_group()
        deaths = FAN_RENAME | FAN_DELETE_SELF
        kernel.mark_filesystem(self._death_group, mount, deaths | FAN_ONDIR)
        with contextlib.suppress(OSError):  # Leaving files out saves time, from Linux 6.0 on.
            kernel.mark_filesystem(self._death_group, mount, deaths, kernel.FAN_MARK_IGNORE_SURV)
        kernel.mark_filesystem(self.group, mount, _REPORTED)
        self._queues = select.poll()
        for group in (self.group, self._death_group):
            self._queues.register(group, select.POLLIN)
        self.heads = Heads()
        self.drains: list[Drain] = []
        self.renames_and_deaths: list[Record] = []
        self.last_of_earlier_round: list[Record] = []
        self.linked: set[Handle] = set()  # What the round creates or deletes.
        # Where each directory is renamed or removed from. An overflow starts a new table.
        self._departures: deque[defaultdict[Handle, deque[Place]]] = deque([defaultdict(deque)])
        self._grace = _GRACE

    def fill(self, wait: float = 0) -> None:
        """Add all that the kernel holds to the round, waiting that many seconds for some."""
        if not self._queues.poll(wait * 1000):
            return
        # Deaths first, so that a dead directory's last event is in the same round.
        self.renames_and_deaths += read_all(self._death_group)
        if records := read_all(self.group):
            self.drains.append(Drain(time.time(), records, {record[HEAD] for record in records}))
            self._look_ahead(self.drains[-1])

    def wait_for_more(self, until: float) -> bool:
        """Wait for the event of a change that is on disk. Return False if it is not coming."""
        started = time.monotonic()
        if (wait := min(until - started, self._grace)) <= 0:
            return False
        self.fill(wait)
        self._grace -= time.monotonic() - started
        return True

    @property
    def overflow_ahead(self) -> bool:
        """Whether the kernel dropped events later in this round."""
        return len(self._departures) > 1

    def next_departure(self, directory: Handle) -> Place | None:
        """Where the directory is when it is next renamed or removed, if it is."""
        places = self._departures[0].get(directory)
        return places[0] if places else None

    def pass_departure(self, directory: Handle) -> None:
        """Note that the directory's next rename or removal is now in the past."""
        self._departures[0][directory].popleft()

    def pass_overflow(self) -> None:
        """Note that the next overflow is now in the past."""
        self._departures.popleft()

    def end_round(self) -> list[Handle]:
        """Forget the round, and return the directories that can have no more events."""
        dead = [record[PARENT] for record in self.renames_and_deaths if record[NAME] == b"."]
        if self.drains:
            self.last_of_earlier_round = self.drains[-1].records[-1:]
        for table in (self.drains, self.renames_and_deaths, self.linked, self.heads):
            table.clear()
        self._departures[0].clear()
        self._grace = _GRACE
        return dead

    def _look_ahead(self, drain: Drain) -> None:
        masks = {head: self.heads[head].mask for head in drain.heads}
        if links := {head for head, mask in masks.items() if mask & (FAN_CREATE | FAN_DELETE)}:
            self.linked.update([record[ENTRY] for record in drain.records if record[HEAD] in links])
        special = {head for head, mask in masks.items() if mask & (FAN_ONDIR | FAN_Q_OVERFLOW)}
        for head, parent, name, _, _, entry in [r for r in drain.records if r[HEAD] in special]:
            if masks[head] & FAN_Q_OVERFLOW:
                self._departures.append(defaultdict(deque))
            elif masks[head] & _DEPARTS:
                self._departures[-1][entry].append((parent, name))
