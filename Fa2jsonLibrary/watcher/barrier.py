"""The marker barrier: once a marker is reported, so is all that happened before it."""

import contextlib
import time

from ..contract.events import Event, admits_loss
from ..contract.problems import BreachError, Unanswered
from ..volume.markers import Markers
from .deadline import Awaited, Deadline
from .process import Watcher

_PROGRESS = 100  # So many events of a large batch earn a new deadline.
_MOST_LINES_AN_EVENT = 8
_LINES_OF_A_QUICK_BATCH = 8
_MOST_MARKERS = 200
_MARKERS_TO_FILL_A_BUFFER, _PADDING = 500, 230
_FLUSH_WAIT = 0.3
# Further markers come ever more rarely, so a long wait makes few and a short one loses little.
_FIRST_GAP, _GAP_TO_WAIT = 0.001, 1 / 8
_ROOT = ("/",)


class Barrier:
    """Cuts one watcher's output into batches, and keeps the suite's own traffic out of them."""

    def __init__(self, watcher: Watcher, markers: Markers) -> None:
        self._watcher, self._output, self._markers = watcher, watcher.output, markers
        self.is_open = False
        self._echo: list[Event] = []  # What it says of the root whenever a marker is made there.

    def open(self) -> list[Event]:
        """Wait until the watcher answers, and return what it printed as it started."""
        events = self._cross(Awaited.START, lossy=True)
        # Markers push each other out of a buffer, which a lone one cannot.
        events += self._cross(Awaited.START)
        quiet = self._cross(Awaited.START)
        self.is_open = True
        self._echo = [event for event in quiet if event.paths == _ROOT]
        return self._without_echo(events + quiet, len(events) + 1)

    def cross(self, *, events_due: int = 0, lossy: bool = False) -> list[Event]:
        """Make a marker, wait for it, and return the events that came before it.

        ``events_due`` is their number, if it is large. ``lossy`` says that the kernel's queue may
        be full, and drop markers.
        """
        return self._cross(Awaited.ANSWER, events_due, lossy=lossy)

    def sweep(self) -> None:
        """Between batches, remove the markers if they are many."""
        if len(self._markers) > _MOST_MARKERS:
            self._markers.remove_all()
            late = [event for event in self.cross() if event.paths not in ((), _ROOT)]
            # They are the watcher's own, so the next batch has them.
            self._output.events[:0] = late

    def _cross(self, awaited: Awaited, events_due: int = 0, *, lossy: bool = False) -> list[Event]:
        output, started = self._output, time.monotonic()
        marker = self._place()
        deadline, counted = self._watcher.deadline(awaited, events_due), 0
        while True:
            gap = _FIRST_GAP + (time.monotonic() - started) * _GAP_TO_WAIT
            if self._watcher.wait_until(self._arrived, min(gap, deadline.next_look)):
                break
            if counted + _PROGRESS <= min(len(output.events), events_due * _MOST_LINES_AN_EVENT):
                counted = len(output.events)
                deadline.renew()
            elif deadline.has_passed():
                raise BreachError(self._unanswered(marker, deadline))
            if (lossy or admits_loss(output.events)) and len(output.awaited) < _MOST_MARKERS:
                marker = self._place()
        placed, events = len(output.awaited), output.take_batch()
        timing = self._watcher.timing
        if awaited is Awaited.START:
            timing.slowest_start = max(timing.slowest_start, deadline.waited)
        elif not events_due and len(events) <= _LINES_OF_A_QUICK_BATCH:
            timing.slowest_answer = max(timing.slowest_answer, deadline.waited)
        return self._without_echo(events, placed)

    def _arrived(self) -> bool:
        return self._output.marker_at is not None

    def _place(self) -> str:
        name = self._markers.make()
        self._output.awaited.add(name)
        return name

    def _without_echo(self, events: list[Event], markers: int) -> list[Event]:
        for echo in self._echo * markers:
            if same := [at for at, event in enumerate(events) if event[:2] == echo[:2]]:
                del events[same[0]]
        return events

    def _unanswered(self, marker: str, deadline: Deadline) -> Unanswered:
        watcher, seconds = self._watcher, deadline.waited
        events, partial_line = list(self._output.events), self._output.partial_line
        with contextlib.suppress(OSError):  # The volume may be full.
            for _ in range(_MARKERS_TO_FILL_A_BUFFER):
                self._markers.make(_PADDING)
        if cut_short := deadline.was_cut_short:
            deadline.renew()
            came = watcher.wait_within(deadline, self._arrived)
        else:
            came = watcher.wait_until(self._arrived, _FLUSH_WAIT)
        exited = watcher.process.status is not None
        return Unanswered(f"/{marker}", seconds, cut_short, events, partial_line, came, exited)
