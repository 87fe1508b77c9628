"""Expected paths that are patterns, such as ``glob:/dst/.a.??????``."""

import re
from collections.abc import Sequence

from ..contract.events import GLOB, Event, Expected, Paths
from ..contract.masks import ONDIR, bits_of

_WILDCARDS = {"**": ".*", "*": "[^/]*", "?": "[^/]"}


def is_about(event: Event, expected: Expected) -> bool:
    """Return whether the event has the expected ONDIR and paths. With no paths, any will do."""
    if not event.paths or (event.mask ^ expected.mask) & ONDIR:
        return False
    if not expected.paths:
        return True
    return len(event.paths) == len(expected.paths) and all(map(fits, event.paths, expected.paths))


def resolved(expected: Sequence[Expected], events: Sequence[Event]) -> list[Expected]:
    """Give each expectation that has a pattern the paths of the first free event that fits it."""
    taken = {claim for each in expected for claim in _claims(each.mask, each.paths)}
    result = list(expected)
    for at, each in enumerate(expected):
        if not any(path.startswith(GLOB) for path in each.paths):
            continue
        fitting = [e.paths for e in events if e.mask & each.mask & ~ONDIR and is_about(e, each)]
        free = [paths for paths in fitting if not taken & _claims(each.mask, paths)]
        if fitting:
            result[at] = each._replace(paths=(free or fitting)[0])
            taken |= _claims(each.mask, result[at].paths)
    return result


def _claims(mask: int, paths: Paths) -> set[tuple[int, Paths]]:
    return {(bit, paths) for bit in bits_of(mask)}


def fits(path: str, wanted: str) -> bool:
    """Return whether a path is the wanted one, or fits it as a pattern."""
    if not wanted.startswith(GLOB):
        return path == wanted
    pieces = re.split(r"(\*\*|\*|\?)", wanted.removeprefix(GLOB))
    pattern = "".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces)
    return bool(re.fullmatch(pattern, path, re.DOTALL))
