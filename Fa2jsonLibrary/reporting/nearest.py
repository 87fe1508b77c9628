"""Find the received event that was meant to be a missing one."""

import itertools
import os
from typing import NamedTuple

from ..contract.events import Event, Expected, target_of
from ..contract.masks import EVENT_BITS, ONDIR
from ..contract.problems import Mismatch


class NearMiss(NamedTuple):
    """An event, with the bits of all the lines that it is split over."""

    event: Event
    lines: range


def near_misses(mismatch: Mismatch, most: int) -> dict[int, NearMiss]:
    """Map the first missing events, by position, to the nearest received one, if there is any."""
    expected_targets = {target_of(event) for event in mismatch.expected}
    found: dict[int, NearMiss] = {}
    for position, bits in itertools.islice(mismatch.missing.items(), most):
        wanted, taken = mismatch.expected[position], {at for m in found.values() for at in m.lines}
        candidates = [
            (*_distance(wanted, bits, event), at)
            for at, event in enumerate(mismatch.events)
            if at not in taken
            and (
                event.paths == wanted.paths
                or (event.mask & bits and target_of(event) not in expected_targets)
            )
        ]
        if candidates:
            found[position] = _with_following_lines(mismatch, min(candidates)[-1])
    return found


def _distance(wanted: Expected, bits: int, event: Event) -> tuple[int, bool, int]:
    differences = (event.paths != wanted.paths) + bool((event.mask ^ wanted.mask) & ONDIR)
    alike = len(os.path.commonprefix([str(event.paths)[::-1], str(wanted.paths)[::-1]]))
    # A line without a path could be any event, so it beats one with another name altogether.
    same_name = not event.paths or _last_name(event) == _last_name(wanted)
    return differences + (not same_name), not event.mask & bits, -alike


def _last_name(event: Event | Expected) -> str:
    return os.path.basename(event.paths[-1]) if event.paths else ""


def _with_following_lines(mismatch: Mismatch, first: int) -> NearMiss:
    miss, last = mismatch.events[first], first
    for following in mismatch.events[first + 1 : first + len(EVENT_BITS)]:
        if not miss.paths or target_of(following) != target_of(miss):
            break
        miss, last = miss._replace(mask=miss.mask | following.mask), last + 1
    return NearMiss(miss, range(first, last + 1))
