"""Turn records into JSON lines."""

import functools
import time
from collections import defaultdict
from collections.abc import Iterator

from fa2json import kernel
from fa2json.backlog import Backlog, Drain
from fa2json.disk import Disk
from fa2json.kernel import (
    FAN_ATTRIB,
    FAN_CREATE,
    FAN_DELETE,
    FAN_ONDIR,
    FAN_Q_OVERFLOW,
    FAN_RENAME,
    Handle,
)
from fa2json.records import ENTRY, HEAD, NAME, NEW_NAME, NEW_PARENT, PARENT, Head, Place, Record
from fa2json.tree import UNKNOWN, Tree, escape

_FLAGS = ("CREATE", "ATTRIB", "CLOSE_WRITE", "DELETE", "RENAME", "Q_OVERFLOW", "ONDIR")
_SPECIAL = FAN_ONDIR | FAN_Q_OVERFLOW
_RECORDS_AT_A_TIME = 1000
_WAIT_FOR_LINK = 0.02

# A mask, and the text of its line before and after the paths.
_Frame = tuple[int, str, str]


class Formatter:
    """Formats the events at or under one path, and keeps the tree in step with them."""

    def __init__(self, watched: str, tree: Tree, backlog: Backlog, disk: Disk) -> None:
        """``watched`` is an escaped path, with a slash at the end."""
        self._inside, self._tree, self._backlog, self._disk = watched, tree, backlog, disk
        # The kernel drops a rename that repeats an unread one. So whatever is back at a place that
        # it has left in this drain may have left again.
        self._files_that_left: set[tuple[Handle, Handle, bytes]] = set()
        self._left_by_directory: defaultdict[Handle, set[Place]] = defaultdict(set)
        self._loss_line = ""  # Until the drain has had its one.

    def format(self, drain: Drain) -> Iterator[bytes]:
        """Yield the lines for the next drain of the round, some at a time."""
        self._loss_line = loss_line(drain.time)
        frames = {head: _frame(self._backlog.heads[head], drain.time) for head in drain.heads}
        for at in range(0, len(drain.records), _RECORDS_AT_A_TIME):
            yield "".join(self._lines(drain.records[at : at + _RECORDS_AT_A_TIME], frames)).encode()
        self._files_that_left.clear()
        self._left_by_directory.clear()
        self._tree.end_drain()

    def _lines(self, records: list[Record], frames: dict[bytes, _Frame]) -> list[str]:
        tree, inside, linked, lines = self._tree, self._inside, self._backlog.linked, []
        # No name holds a slash, so one call escapes them all.
        names = escape(b"/".join([record[NAME] for record in records])).split("/")
        new_names = escape(b"/".join([record[NEW_NAME] for record in records])).split("/")
        for record, name, new_name in zip(records, names, new_names, strict=True):
            mask, start, end = frames[record[HEAD]]
            if not name and record[ENTRY] in linked and mask == FAN_ATTRIB:
                continue  # A change of link count, which repeats a CREATE or a DELETE.
            # Nearly every event is of a file in a known directory. `_follow` would give the same.
            if not mask & _SPECIAL and (parent := tree[record[PARENT]]).startswith(inside):
                if not new_name:
                    lines.append(f'{start},"name":"{parent}{name}"{end}')
                    continue
                if (new := tree[record[NEW_PARENT]]).startswith(inside):
                    lines.append(f'{start},"old":"{parent}{name}","new":"{new}{new_name}"{end}')
                    if self._file_is_back(record):
                        lines.append(self._admit_loss())
                    continue
            fields, lost = self._follow(record, mask, name, new_name)
            if fields or mask & FAN_Q_OVERFLOW:
                lines.append(start + fields + end)
            if lost or tree.in_doubt:
                lines.append(self._admit_loss())
        return lines

    def _follow(self, record: Record, mask: int, name: str, new_name: str) -> tuple[str, bool]:
        """Apply an event to the tree. Return its path fields, and whether others may be missing."""
        tree, entry = self._tree, record[ENTRY]
        old, new = (record[PARENT], record[NAME]), (record[NEW_PARENT], record[NEW_NAME])
        if mask & FAN_Q_OVERFLOW:
            tree.overflow()
            return "", False
        if not name and mask == FAN_ATTRIB and self._is_link_count(entry):
            return "", False
        path = tree[old[0]][:-1] if name == "." else tree[old[0]] + name
        if not mask & FAN_RENAME:
            if mask & FAN_ONDIR and mask & FAN_CREATE:
                tree.create(entry, old)
            if mask & FAN_ONDIR and mask & FAN_DELETE:
                self._backlog.pass_departure(entry)
            return self._field("name", path), False
        fields = self._field("old", path) + self._field("new", tree[new[0]] + new_name)
        if not mask & FAN_ONDIR:
            return fields, self._file_is_back(record) and bool(fields)
        left = self._left_by_directory[entry]
        left.add(old)
        return fields, tree.move(entry, old, new, left if new in left else None)

    def _file_is_back(self, rename: Record) -> bool:
        _, parent, name, new_parent, new_name, file = rename
        self._files_that_left.add((file, parent, name))
        return (file, new_parent, new_name) in self._files_that_left

    def _admit_loss(self) -> str:
        line, self._loss_line, self._tree.in_doubt = self._loss_line, "", False
        return line

    def _is_link_count(self, file: Handle) -> bool:
        """Tell a change of link count from a change of a file that was opened by its handle."""
        if not self._disk.has_name(file):
            return True
        until = time.monotonic() + _WAIT_FOR_LINK
        while file not in self._backlog.linked:
            if not self._backlog.wait_for_more(until):
                return False
        return True

    def _field(self, key: str, path: str) -> str:
        if path.startswith(self._inside) or path == self._inside[:-1]:
            return f',"{key}":"{path or "/"}"'
        if path.startswith(UNKNOWN[0]):
            return f',"{key}_tail":"{path[len(UNKNOWN) :]}"'
        return ""


def loss_line(time: float) -> str:
    """Return the line that tells its reader to rescan."""
    return "".join(_frame(Head(FAN_Q_OVERFLOW, 0), time)[1:])


def _frame(head: Head, read_at: float) -> _Frame:
    mask, pid = head
    end = f',"flags":[{_flag_names(mask)}],"pid":{pid},"time":{read_at:.6f}}}\n'
    return mask, f'{{"mask":{mask}', end


@functools.cache
def _flag_names(mask: int) -> str:
    return ",".join(f'"{name}"' for name in _FLAGS if mask & getattr(kernel, f"FAN_{name}"))
