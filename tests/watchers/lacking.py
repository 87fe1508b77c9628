"""One right watcher for each word of LACKS. Each takes all the freedom that the word gives."""

import os
import random
import threading
import time

from variant import (
    ATTRIB,
    CLOSE_WRITE,
    CREATE,
    DELETE,
    MODIFY,
    ONDIR,
    OVERFLOW,
    RENAME,
    add,
    count,
    is_marker,
    lacks_a_path,
    setting,
    with_paths,
)


def _with_masks(change):
    def changed(batch, filter_):
        events = (event | {"mask": change(event["mask"], filter_)} for event in batch)
        return [event for event in events if event["mask"] & ~ONDIR]

    return changed


def _attrib_as_modify_or_nothing(mask, filter_):
    return mask & ~ATTRIB | MODIFY * (count(filter_) % 2) if mask & ATTRIB else mask


def _halves(event, filter_):
    """Now and then it gives the entries below too, as far as it can still find them."""
    ondir, below = event["mask"] & ONDIR, []
    if ondir and "old" in event and "new" in event and count(filter_) % 2:
        top = filter_.root + event["new"]
        for folder, names, files in os.walk(top) if not os.path.islink(top) else ():
            for path in (f"{folder}/{name}" for name in names + files):
                is_directory = os.path.isdir(path) and not os.path.islink(path)
                below.append((path[len(top) :], ONDIR * is_directory))
    return [
        {"mask": bit | kind} | ({"name": event[key] + rest} if key in event else {})
        for bit, key in ((DELETE, "old"), (CREATE, "new"))
        for rest, kind in [("", ondir), *below]
    ]


def _renames_in_halves(batch, filter_):
    return [line for e in batch for line in (_halves(e, filter_) if e["mask"] & RENAME else [e])]


def _as_it_is_now(path, later):
    """Follow a path as far as these events make sure of it. Return None if its directory goes."""
    for event, following in zip(later, [*later[1:], {}], strict=False):
        old, new = event.get("old"), event.get("new")
        if lacks_a_path(event) or event["mask"] & OVERFLOW:
            break
        if old and (old, new) == (following.get("new"), following.get("old")):
            break
        if event["mask"] == DELETE | ONDIR and os.path.dirname(path) == event["name"]:
            return None
        if path.startswith(f"{new}/"):
            break
        if old and path.startswith(f"{old}/"):
            path = new + path[len(old) :]
    return path


def _looked_up_late(batch, _):
    changes = [(at, e) for at, e in enumerate(batch) if e["mask"] & (ONDIR | OVERFLOW | RENAME)]
    merged_removal = any(e["mask"] & CREATE and e["mask"] & DELETE for _, e in changes)
    if merged_removal or not any(event["mask"] & ONDIR for _, event in changes):
        return batch
    for at, event in enumerate(list(batch)):
        later = [each for position, each in changes if position > at]
        now = with_paths(event, lambda path, later=later: _as_it_is_now(path, later))
        batch[at] = {key: value for key, value in now.items() if value is not None}
    return batch


def _held_back(batch, filter_):
    """Markers pass at once. The rest follows later: joined by name, and shuffled."""
    with filter_.more:
        for event in batch:
            key = event.get("name", id(event)), event["mask"] & ONDIR
            if not is_marker(event):
                filter_.held.setdefault(key, event)["mask"] |= event["mask"]
                filter_.more.notify()
    return list(filter(is_marker, batch))


def _print_in_the_background(filter_, delay=0.001):
    filter_.held, filter_.more, chance = {}, threading.Condition(), random.Random(1)
    write, one_writer = filter_.write, threading.Lock()

    def write_alone(data):
        with one_writer:
            write(data)

    def release():
        while True:
            with filter_.more:
                filter_.more.wait_for(lambda: filter_.held)
            time.sleep(delay)
            with filter_.more:
                events, filter_.held = list(filter_.held.values()), {}
            chance.shuffle(events)
            filter_.print(events)

    filter_.write = write_alone
    threading.Thread(target=release, daemon=True).start()


add(
    "lacks-close-write",
    _with_masks(lambda mask, _: mask & ~CLOSE_WRITE),
    setting(patch="fa2json.backlog._REPORTED |= 0x2"),
)
add("lacks-attrib", _with_masks(_attrib_as_modify_or_nothing))
add("lacks-ondir", _with_masks(lambda mask, _: mask & ~ONDIR))
add("lacks-past-paths", _looked_up_late)
add("lacks-rename", _renames_in_halves)
add("lacks-order", _held_back, _print_in_the_background)
add("lacks-order-slowly", _held_back, lambda filter_: _print_in_the_background(filter_, 0.3))
