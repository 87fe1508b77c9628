"""The table of variants, and helpers to describe one.

``change(batch, filter)`` gets the events of one read, with virtual paths, and returns those to
print. ``set_up(filter)`` runs before the watcher starts.
"""

import os
from collections import namedtuple

ATTRIB, CLOSE_WRITE, CREATE, DELETE = 0x4, 0x8, 0x100, 0x200
MODIFY, OVERFLOW, RENAME, ONDIR = 0x2, 0x4000, 0x10000000, 0x40000000

Variant = namedtuple("Variant", "change set_up case message")
VARIANTS = {}


def add(name, change=None, set_up=None, case=None, message=None):
    """Add a variant. A fault names the case that must catch it, and words of the message."""
    assert name not in VARIANTS
    VARIANTS[name] = Variant(
        change or (lambda batch, _: batch), set_up or (lambda _: None), case, message
    )


def fault(name, case, message, change=None, set_up=None):
    add(name, change, set_up, case, message)


def defines(name, case, message):
    """Add the decorated function as a fault that replaces each event by a list."""
    return lambda replace: fault(name, case, message, each(replace))


def status_of(event, filter_, follow=False):
    try:
        return os.stat(filter_.root + event["name"], follow_symlinks=follow)
    except (OSError, KeyError):
        return None


def is_marker(event):
    return event.get("name", "").removeprefix("/.marker_").rstrip("x").isdigit()


def lacks_a_path(event):
    return any(key.endswith("_tail") for key in event) or ("old" in event) != ("new" in event)


def each(replace):
    """Replace each event but the markers and those without a whole path by a list of events."""
    return lambda batch, filter_: [
        result
        for event in batch
        for result in (
            [event] if is_marker(event) or lacks_a_path(event) else replace(event, filter_)
        )
    ]


def every(replace):
    """Replace each event, markers too, by a list of events."""
    return lambda batch, filter_: [
        result
        for event in batch
        for result in ([event] if lacks_a_path(event) else replace(event, filter_))
    ]


def drop(unwanted):
    return each(lambda event, _: [] if unwanted(event) else [event])


def masks(change):
    return each(lambda event, _: [event | {"mask": change(event["mask"])}])


def with_paths(event, change, keys=("name", "old", "new")):
    return event | {key: change(event[key]) for key in keys if key in event}


def paths(change, keys=("name", "old", "new")):
    return each(lambda event, _: [with_paths(event, change, keys)])


def setting(**attributes):
    return lambda filter_: vars(filter_).update(attributes)


def count(filter_, key="count"):
    filter_.memory[key] = filter_.memory.get(key, 0) + 1
    return filter_.memory[key]
