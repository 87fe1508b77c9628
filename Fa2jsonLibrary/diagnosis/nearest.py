"""Find the received event that was meant to be a missing one."""

import itertools
import os
from typing import NamedTuple

from ..contract.events import Event, Expected, admits_loss, target_of
from ..contract.masks import EVENT_BITS, ONDIR
from ..contract.problems import Mismatch
from ..text import common_length

_FEW_LINES = 8


class NearMiss(NamedTuple):
    """An event, with the bits of all the lines that it is split over."""

    event: Event
    lines: range


def near_misses(mismatch: Mismatch, most: int) -> dict[int, NearMiss]:
    """Map the first missing events, by position, to the nearest received one, if there is any."""
    found: dict[int, NearMiss] = {}
    for position, bits in itertools.islice(mismatch.missing.items(), most):
        wanted, taken = mismatch.expected[position], {at for m in found.values() for at in m.lines}
        candidates = [
            (*_distance(wanted, bits, event), at)
            for at, event in enumerate(mismatch.events)
            if at not in taken and _may_stand_for(wanted, bits, at, mismatch)
        ]
        if candidates:
            found[position] = _with_following_lines(mismatch, min(candidates)[-1])
    return found


def _may_stand_for(wanted: Expected, bits: int, at: int, mismatch: Mismatch) -> bool:
    event = mismatch.events[at]
    if event.paths == wanted.paths or not event.mask & bits:
        return event.paths == wanted.paths
    if not event.paths:  # After a loss line, it is more likely one that the watcher is excused.
        return not admits_loss(mismatch.events)
    if _last_name(event) != _last_name(wanted) and (
        (event.mask ^ wanted.mask) & ONDIR or _is_named_like_another(event, mismatch)
    ):
        return False
    if at in mismatch.invented or at in mismatch.repeated:
        return True
    # A check of presence does not know which lines are right, but among many most will be.
    few = len(mismatch.events) <= _FEW_LINES
    return len(mismatch.expected) == 1 and (few or _last_name(event) == _last_name(wanted))


def _is_named_like_another(event: Event, mismatch: Mismatch) -> bool:
    missing = itertools.islice(mismatch.missing, _FEW_LINES)
    return any(_last_name(mismatch.expected[at]) == _last_name(event) for at in missing)


def _distance(wanted: Expected, bits: int, event: Event) -> tuple[bool, int, int]:
    # A line without a path could be any event, so it beats one with another name altogether.
    other_name = _last_name(event) not in ("", _last_name(wanted))
    differences = (
        (event.paths != wanted.paths) + other_name + bool((event.mask ^ wanted.mask) & ONDIR)
    )
    texts = ["\0".join(sorted(each.paths)) for each in (event, wanted)]
    alike = common_length(*texts) + common_length(*(text[::-1] for text in texts))
    return not event.mask & bits, differences, -alike


def _last_name(event: Event | Expected) -> str:
    return os.path.basename(event.paths[-1]) if event.paths else ""


def _with_following_lines(mismatch: Mismatch, first: int) -> NearMiss:
    miss, last = mismatch.events[first], first
    for following in mismatch.events[first + 1 : first + len(EVENT_BITS)]:
        if not miss.paths or target_of(following) != target_of(miss):
            break
        miss, last = miss._replace(mask=miss.mask | following.mask), last + 1
    return NearMiss(miss, range(first, last + 1))
