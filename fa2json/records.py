"""Read and decode the kernel's event records."""

import os
import re
import struct
from typing import Final, NamedTuple

from fa2json import kernel
from fa2json.kernel import Handle

# A directory entry: the parent's handle and a name.
Place = tuple[Handle, bytes]
# An event's head, its place, a rename's new place, and the handle of the entry itself. What it
# lacks is empty. A plain tuple, because building a named one would double the cost of an event.
Record = tuple[bytes, Handle, bytes, Handle, bytes, Handle]
HEAD: Final = 0
PARENT: Final = 1
NAME: Final = 2
NEW_PARENT: Final = 3
NEW_NAME: Final = 4
ENTRY: Final = 5

NO_HANDLE: Handle = b""

_READ_SIZE = 1 << 16
_MASK_AND_PID = struct.Struct("=Q4xi")


class Head(NamedTuple):
    """What a record's head says."""

    mask: int
    pid: int


class Heads(dict[bytes, Head]):
    """Decodes each head once. A backlog has few that differ."""

    def __missing__(self, head: bytes) -> Head:
        self[head] = Head(*_MASK_AND_PID.unpack(head))
        return self[head]


def _info(*kinds: int) -> bytes:
    """Match a fanotify_event_info_fid of one of these types, and capture its handle."""
    sizes = range(0, kernel.MAX_HANDLE_SZ + 1, 4)
    handles = (re.escape(struct.pack("=I", size)) + b".{%d}" % (size + 4) for size in sizes)
    return b"[%s]\0.{10}(%s)" % (re.escape(bytes(kinds)), b"|".join(handles))


_PADDED_NAME = rb"([^\0]+)\0{1,4}"
_END = rb"(?=.{4}\x03\0|\Z)"  # The next event's length and version, or nothing.
# fanotify_event_metadata, and its infos. One call decodes a whole read, far faster than a loop.
_EVENT = re.compile(
    rb".{8}(.{16})(?:%s%s)?(?:%s%s)?(?:%s)?%s|.+"
    % (
        _info(kernel.FAN_EVENT_INFO_TYPE_DFID_NAME, kernel.FAN_EVENT_INFO_TYPE_OLD_DFID_NAME),
        _PADDED_NAME,
        _info(kernel.FAN_EVENT_INFO_TYPE_NEW_DFID_NAME),
        _PADDED_NAME,
        _info(kernel.FAN_EVENT_INFO_TYPE_FID),
        _END,
    ),
    re.DOTALL,
)


def decode(data: bytes) -> list[Record]:
    """Decode whole events. What is not one gets an empty head, which `Heads` refuses."""
    return _EVENT.findall(data)


def read_all(group: int) -> list[Record]:
    """Empty the group's queue."""
    reads = []
    try:
        while True:
            reads.append(os.read(group, _READ_SIZE))
    except BlockingIOError:
        return [record for data in reads for record in decode(data)]
