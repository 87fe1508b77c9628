"""Each directory's path as it was at the event that is being printed.

A directory's place is known by the first of these that applies:

1. The last event that put it somewhere.
2. The next event that takes it away.
3. The disk, if the queue has no such event even after the disk was asked.
4. The one rename that can have replaced it.

Otherwise it is unknown, and so is the place of one that may have been renamed without a trace.
"""

import time
from _json import encode_basestring_ascii  # The json package would slow the start by a third.

from fa2json.backlog import Backlog
from fa2json.disk import OUT_OF_VIEW, TOP, Disk
from fa2json.kernel import Handle
from fa2json.records import NO_HANDLE, Place
from fa2json.replacement import possible_places

# A path that cannot be known starts with the first, and one off the watched mount with the second.
UNKNOWN = "?/"
ELSEWHERE = "-/"

# How long a directory that is gone waits for its DELETE: if nothing else explains it, and if
# a rename may have replaced it.
_WAIT_FOR_DELETE, _SHORT_WAIT_FOR_DELETE = 0.25, 0.002


def escape(text: bytes) -> str:
    r"""Return the inside of a JSON string. A byte that is not UTF-8 becomes ``\udcXX``."""
    return encode_basestring_ascii(text.decode("utf-8", "surrogateescape"))[1:-1]


class Tree(dict[Handle, str]):
    """Maps a directory's handle to its escaped path, with a slash at the end.

    The mapping is a cache, which any move empties. The truth is each directory's place, so a
    rename changes one entry however much lies below it.
    """

    def __init__(
        self, disk: Disk, backlog: Backlog, top: tuple[Handle, bytes], watched: str
    ) -> None:
        """``top`` is the handle and the path of the mount, and ``watched`` ends with a slash."""
        self._disk, self._backlog, self._watched = disk, backlog, watched
        self._roots = {top[0]: escape(top[1]).removesuffix("/") + "/", NO_HANDLE: UNKNOWN}
        self._places: dict[Handle, Place] = {}
        self.in_doubt = False  # Set when a path is withheld because two histories fit the queue.
        # These hold for a drain, and those after them for a round.
        self._wanderers: dict[Handle, set[Place]] = {}
        self._unplaced: dict[Handle, set[Place]] = {}
        self._out_of_view: set[Handle] = set()
        self._replaced: tuple[int, dict[Handle, set[Place]]] = -1, {}

    def __missing__(self, directory: Handle) -> str:
        names: dict[Handle, bytes] = {}
        at = directory
        while not (start := self.get(at) or self._roots.get(at)):
            places = self._possible_places(at) if at not in names else set()  # A cycle: none.
            if len(places) != 1 or places & {TOP, OUT_OF_VIEW}:
                start = self._start_of_unplaced(at, places)
                break
            names[at], at = next(iter(places))[::-1]
        self[directory] = start + "".join(f"{escape(name)}/" for name in reversed(names.values()))
        return self[directory]

    def concerns(self, path: str) -> bool:
        """Return whether the watched directory may be at, above or below a directory's path."""
        return path.startswith((self._watched, UNKNOWN)) or self._watched.startswith(path)

    def create(self, directory: Handle, place: Place) -> None:
        """Apply a directory's CREATE. It keeps its place until it dies, as a file may stay open."""
        self._places[directory] = place

    def move(self, directory: Handle, old: Place, new: Place, left: set[Place] | None) -> bool:
        """Apply a directory's rename. Return whether events about it may be missing.

        If it is back at a place that it has left, ``left`` has all those of this drain. The kernel
        may have dropped further renames among them.
        """
        self._backlog.pass_departure(directory)
        self._places[directory] = new
        for table in (self._wanderers, self._unplaced):
            table.pop(directory, None)
        self.clear()
        if left:
            self._wanderers[directory] = left
            return self[directory] == UNKNOWN
        # Directories that were taken to be out of view may have been in one that has now left it.
        suspects = self._out_of_view - {new[0]}
        return bool(suspects) and self[new[0]] == ELSEWHERE != self[old[0]]

    def overflow(self) -> None:
        """Apply an overflow, after which any directory may be anywhere."""
        self._backlog.pass_overflow()
        for table in (self, self._places, self._unplaced):
            table.clear()

    def end_drain(self) -> None:
        """Let wanderers be looked up afresh: their renames are read, so no repeat is dropped."""
        while self._wanderers:
            self._places.pop(self._wanderers.popitem()[0], None)
            self.clear()

    def end_round(self) -> None:
        """Forget dead directories, and whatever held for this round only."""
        for directory in self._backlog.end_round():
            self._places.pop(directory, None)
        for table in (self, self._unplaced, self._out_of_view):
            table.clear()
        self._replaced = -1, {}
        self._disk.release()

    def _possible_places(self, directory: Handle) -> set[Place]:
        if directory in self._wanderers:
            return self._wanderers[directory]
        if directory in self._places:
            return {self._places[directory]}
        if directory not in self._unplaced:
            places = self._look_up(directory)
            if len(places) == 1 and OUT_OF_VIEW not in places:
                [self._places[directory]] = places
                return places
            self._unplaced[directory] = places
            self.in_doubt |= len(places) > 1
        return self._unplaced[directory]

    def _start_of_unplaced(self, directory: Handle, places: set[Place]) -> str:
        if places == {OUT_OF_VIEW}:
            self._out_of_view.add(directory)
        if places & {TOP, OUT_OF_VIEW}:
            return ELSEWHERE
        self[directory] = UNKNOWN  # Meanwhile, in case one of those places is inside it.
        paths = (f"{self[parent]}{escape(name)}/" for parent, name in places)
        if places and not any(map(self.concerns, paths)):
            self[directory] = ELSEWHERE
        return self[directory]

    def _look_up(self, directory: Handle) -> set[Place]:
        backlog = self._backlog
        if place := backlog.next_departure(directory):
            return {place}
        on_disk = self._disk.find(directory)
        backlog.fill()  # It may have moved since the last read.
        started = time.monotonic()
        while not (place := backlog.next_departure(directory)):
            if backlog.overflow_ahead:
                return set()
            if on_disk:
                return {on_disk}
            replaced = self._replaced_at(directory)
            wait = _SHORT_WAIT_FOR_DELETE if replaced else _WAIT_FOR_DELETE
            if not backlog.wait_for_more(until=started + wait):
                return replaced
        return {place}

    def _replaced_at(self, directory: Handle) -> set[Place]:
        size = len(self._backlog.drains) + len(self._backlog.renames_and_deaths)
        if self._replaced[0] != size:
            self._replaced = size, possible_places(self._backlog)
        return self._replaced[1].get(directory, set())
