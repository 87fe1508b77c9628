"""How a reported path differs from the expected one."""

from collections.abc import Sequence

from ..checks import past_paths
from ..contract.events import OUTSIDE, AnyEvent, Event, Expected, Paths
from ..contract.masks import RENAME
from .causes import Fault

_DELETED = " (deleted)"


def first_difference(wanted: AnyEvent, got: AnyEvent) -> tuple[str, str]:
    """Return the first path that is wrong, after the one that it should be."""
    pairs = zip(wanted.paths, (*got.paths, "", ""), strict=False)
    return next(((want, have) for want, have in pairs if want != have), ("", ""))


def kind_of_difference(wanted: Expected, got: Event) -> Fault:
    """Return the symptom of an event whose paths are not the expected ones."""
    want, have = first_difference(wanted, got)
    tests = (
        (len(wanted.paths) > 1 and got.paths == wanted.paths[::-1], Fault.RENAME_SWAPPED),
        (not have, Fault.NO_PATH),
        (have.startswith(OUTSIDE), Fault.WRONG_PREFIX),
        (have.replace(_DELETED, "") == want.replace(_DELETED, ""), Fault.DELETED_SUFFIX),
    )
    return next((fault for applies, fault in tests if applies), Fault.WRONG_PATH)


def later_spellings(wanted: Expected, later: Sequence[AnyEvent]) -> set[Paths]:
    """Return the other whole paths that an event has after later renames."""
    renames = [event for event in later if event.mask & RENAME]
    spellings = past_paths.later_spellings(wanted.mask, wanted.paths, renames)
    return set(filter(all, spellings)) - {wanted.paths}
