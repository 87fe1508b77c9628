"""A watcher's standard output, parsed as it arrives."""

from ..contract.events import Event
from ..contract.lines import parse_line
from ..contract.masks import CREATE
from ..contract.problems import BreachError, Flood, Problem
from ..volume.markers import marker_in

LONGEST_LINE = 1 << 20
MOST_LINES = 250_000
MOST_BYTES = 128 << 20


class Output:
    """Collects events, and notes where in them the awaited marker arrived."""

    def __init__(self, mountpoint: str) -> None:
        self._mountpoint = mountpoint
        self.events: list[Event] = []
        self.partial_line = b""
        self.ended = False
        self.ignored = False
        self.problem: Problem | None = None  # Nothing after it is parsed.
        self.awaited: set[str] = set()
        self.marker_at: int | None = None
        self._lines = self._bytes = 0

    def feed(self, data: bytes) -> None:
        """Take what was read from the pipe; nothing means its end."""
        self.ended = not data
        if not self.problem and not self.ignored:
            try:
                self._parse(data)
            except BreachError as breach:
                self.problem = breach.problem

    def take_batch(self) -> list[Event]:
        """Remove and return the events before the marker."""
        batch = self.events[: self.marker_at]
        del self.events[: self.marker_at]
        self.awaited.clear()
        self.marker_at = None
        self._lines = self._bytes = 0
        return batch

    def _parse(self, data: bytes) -> None:
        *lines, self.partial_line = pieces = (self.partial_line + data).split(b"\n")
        self._lines += len(lines)
        self._bytes += len(data)
        if len(pieces[0]) > LONGEST_LINE:  # The others fit in one read.
            raise BreachError(Flood(one_line=True))
        if self._lines > MOST_LINES or self._bytes > MOST_BYTES:
            raise BreachError(Flood(one_line=False))
        for line in lines:
            event = parse_line(line, self._mountpoint)
            marker = marker_in(event.paths[0]) if len(event.paths) == 1 else ""
            if not marker:
                self.events.append(event)
            elif event.mask & CREATE and marker in self.awaited and self.marker_at is None:
                self.marker_at = len(self.events)
