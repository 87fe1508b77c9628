"""One watcher for each freedom that the contract grants. Each must pass the whole run."""

import json
import os
import select
import threading
import time

from variant import (
    ATTRIB,
    CLOSE_WRITE,
    CREATE,
    DELETE,
    MODIFY,
    ONDIR,
    RENAME,
    add,
    count,
    setting,
    with_paths,
)

# Real further events, which also give later ones more to merge into.
_FURTHER_BITS = "fa2json.backlog._REPORTED |= 0x1 | 0x2 | 0x10 | 0x20 | 0x40 | 0x80"


def _more_fields(batch, filter_):
    extra = {"time": time.time(), "process": {"name": "x", "ids": [1, None]}, "path": 7}
    return [event | extra | {"serial": count(filter_)} for event in batch]


def _split_bits(batch, _):
    bits = (DELETE, CLOSE_WRITE, ATTRIB, CREATE, RENAME)
    return [
        event | {"mask": mask}
        for event in batch
        for mask in [bit | event["mask"] & ~sum(bits) for bit in bits if event["mask"] & bit]
        or [event["mask"]]
    ]


def _merge_bits(batch, _):
    merged = []
    for event in batch:
        last = merged[-1] if merged else {"mask": 0}
        same_kind = not (last["mask"] ^ event["mask"]) & ONDIR
        if same_kind and "name" in event and event["name"] == last.get("name"):
            last["mask"] |= event["mask"]
        else:
            merged.append(event)
    return merged


def _dots(batch, _):
    return [
        with_paths(event, lambda path: path + "/.") if event["mask"] & ONDIR else event
        for event in batch
    ]


def _unescaped(event):
    return json.dumps(event, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _in_pieces(data):
    size = max(7, len(data) // 20)
    for at in range(0, len(data), size):
        piece = data[at : at + size]
        while piece:
            piece = piece[os.write(1, piece) :]
        os.sched_yield()


def _chatter(batch, filter_):
    size = 200_000 if count(filter_) % 500 == 1 else 20  # More than a pipe holds, now and then.
    os.write(2, b"<b>\xff\x00 *WARN* not JSON\n" * (size // 20))
    return batch


def _end_when_stdin_is_readable(_):
    def watch():
        select.select([0], [], [])
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


add("unchanged")
add("ends-when-stdin-is-readable", set_up=_end_when_stdin_is_readable)
add("more-fields", _more_fields)
add(
    "other-key-order-and-spacing",
    set_up=setting(
        encode=lambda event: (
            b" %s\r\n"
            % json.dumps(dict(reversed(event.items())), separators=(" ,\t", " : ")).encode()
        )
    ),
)
add("further-bits", set_up=setting(patch=_FURTHER_BITS))
add("modify-on-every-line", lambda batch, _: [e | {"mask": e["mask"] | MODIFY} for e in batch])
add("split-bits", _split_bits)
add("merged-bits", _merge_bits)
add("directories-with-dots", _dots)
add("unescaped-text", set_up=setting(encode=_unescaped))
add("lines-in-pieces", set_up=setting(write=_in_pieces))
add("slow-start", set_up=lambda _: time.sleep(0.15))
add("much-stderr", _chatter)
