"""The bundled watcher's record decoder."""

import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fa2json.records import Heads, decode

ATTRIB, RENAME, ONDIR, OVERFLOW = 0x4, 1 << 28, 1 << 30, 0x4000
FID, NAME, OLD, NEW = 1, 2, 10, 12

handles = st.integers(1, 32).flatmap(
    lambda words: st.binary(min_size=words * 4 + 4, max_size=words * 4 + 4).map(
        lambda rest: struct.pack("=I", words * 4) + rest
    )
)
names = st.binary(min_size=1, max_size=255).map(lambda name: name.replace(b"\0", b"0"))
places = st.tuples(handles, names)
pids = st.integers(0, 1 << 22)


def info(kind, handle, name=None):
    body = b"fsidfsid" + handle + (b"" if name is None else name + b"\0")
    body += bytes(-len(body) % 4)
    return struct.pack("=BxH", kind, 4 + len(body)) + body


def event(mask, pid, *infos):
    body = b"".join(infos)
    return struct.pack("=IBxHQii", 24 + len(body), 3, 24, mask, -1, pid) + body


@st.composite
def encoded(draw):
    """Draw an event as <linux/fanotify.h> lays it out, and the records that it means."""
    pid, place, subject, ondir = (
        draw(pids),
        draw(places),
        draw(handles),
        draw(st.booleans()) * ONDIR,
    )
    kind = draw(st.sampled_from(["entry", "rename", "overflow", "link count", "own"]))
    if kind == "overflow":
        return event(OVERFLOW, pid), [(OVERFLOW, pid, b"", b"", b"", b"", b"")]
    if kind == "link count":
        return event(ATTRIB, pid, info(FID, subject)), [(ATTRIB, pid, b"", b"", b"", b"", subject)]
    mask, infos, new = draw(st.integers(1, 0x30C)) & 0x30C | ondir, [info(NAME, *place)], (b"", b"")
    if kind == "rename":
        new = draw(places)
        mask, infos = RENAME | ondir, [info(OLD, *place), info(NEW, *new)]
    if kind == "own":
        own = place[0], b"."
        return event(ATTRIB | ONDIR, pid, info(NAME, *own)), [
            (ATTRIB | ONDIR, pid, *own, *new, b"")
        ]
    return event(mask, pid, *infos, info(FID, subject)), [(mask, pid, *place, *new, subject)]


def decoded(data):
    return [(*Heads()[head], *rest) for head, *rest in decode(data)]


@given(st.lists(encoded(), max_size=8))
def test_any_sequence_of_events_decodes(events):
    data = b"".join(raw for raw, _ in events)
    assert decoded(data) == [record for _, records in events for record in records]


def test_padding_does_not_swallow_the_next_events_length():
    handle = struct.pack("=II", 8, 1) + b"12345678"
    for size in range(1, 256):
        data = event(ATTRIB | ONDIR, 1, info(NAME, handle, b"."))
        data += event(ATTRIB, 1, info(NAME, handle, b"x" * size), info(FID, handle))
        assert [record[3] for record in decoded(data)] == [b".", b"x" * size]


def test_record_of_an_unknown_type_is_not_skipped_in_silence():
    with pytest.raises(struct.error):
        decoded(event(ATTRIB, 1, struct.pack("=BxHi", 4, 8, -1)))
