"""Name the fault behind a path that is not the expected one."""

import os
import re
from collections.abc import Iterator, Sequence

from ..contract.events import (
    OUTSIDE,
    AnyEvent,
    Event,
    Expected,
    Paths,
    is_below,
    may_start_exchange,
    moved,
)
from ..contract.masks import ATTRIB, DELETE, ONDIR, RENAME
from ..verdict import Verdict
from ..volume.operations import RUN_TOOL
from ..volume.steps import MOVES
from .causes import Fault

_LONG_NAME, _LONG_PATH = 200, 1000
_DELETED = " (deleted)"


def is_long(path: str) -> bool:
    """Return whether a path, or a name in it, is long enough to meet a limit."""
    data = os.fsencode(path)
    return len(data) >= _LONG_PATH or max(map(len, data.split(b"/"))) >= _LONG_NAME


def has_odd_argument(verdict: Verdict) -> bool:
    """Return whether the case gave the watcher anything but the mountpoint's plain path."""
    return bool(verdict.launch and verdict.launch.argument != verdict.launch.mountpoint)


def has_odd_launch(verdict: Verdict) -> bool:
    """Return whether the case chose the argument or the mount."""
    return verdict.on_odd_mount or has_odd_argument(verdict)


def later_spellings(wanted: Expected, later: Sequence[AnyEvent]) -> Iterator[Paths]:
    """Yield an event's paths as they are after each later rename of a directory above them."""
    own = "/." if wanted.mask & ONDIR and wanted.mask & ATTRIB else ""
    # An exchange looks like a round trip, so both readings are followed.
    for exchanges in (False, True):
        paths = tuple(path + own for path in wanted.paths)
        for old, new, swaps in _moves(later, exchanges=exchanges):
            paths = tuple(
                moved(path, new, old) if swaps and is_below(path, new) else moved(path, old, new)
                for path in paths
            )
            if (spelling := tuple(path.removesuffix(own) for path in paths)) != wanted.paths:
                yield spelling


def _moves(events: Sequence[AnyEvent], *, exchanges: bool) -> Iterator[tuple[str, str, bool]]:
    """Yield the paths of each rename, and whether it is taken for an exchange with the next."""
    swaps = False
    for at, (mask, paths, *_) in enumerate(events):
        if swaps:
            swaps = False
        elif mask & RENAME and paths and all(paths):
            swaps = exchanges and may_start_exchange(events, at)
            yield paths[0], paths[1], swaps


def directory_goes(paths: Paths, events: Sequence[AnyEvent]) -> bool:
    """Return whether the events remove any directory, or replace one above these paths."""
    of_directories = [event for event in events if event.mask & ONDIR]
    return any(
        mask & DELETE or (mask & RENAME and ends and _holds(ends[-1], paths))
        for mask, ends, *_ in of_directories
    )


def fault_of_paths(
    wanted: Expected, got: Event, around: Sequence[AnyEvent], verdict: Verdict
) -> Fault:
    """Name the fault. ``around`` is what else happened in the batch."""
    if len(wanted.paths) > 1 and got.paths == wanted.paths[::-1]:
        return Fault.RENAME_SWAPPED
    pairs = zip(wanted.paths, got.paths or ("", ""), strict=False)
    want, have = next(((a, b) for a, b in pairs if a != b), (wanted.paths[0], ""))
    if not have:
        if is_long(want):
            return Fault.LONG_PATH_CUT
        return Fault.NO_PATH_ONCE_GONE if directory_goes(wanted.paths, around) else Fault.NO_PATH
    if fault := _fault_of_spelling(want, have, got, verdict):
        return fault
    same_name = os.path.basename(want) == os.path.basename(have) or wanted.mask & ATTRIB
    return Fault.STALE_PATH if same_name and _has_renames(verdict) else Fault.WRONG_PATH


def _holds(directory: str, paths: Paths) -> bool:
    return any(is_below(f"{path}/.", directory) for path in paths)


def _fault_of_spelling(want: str, have: str, got: Event, verdict: Verdict) -> Fault | None:
    changed = [(a, b) for a, b in zip(want.split("/"), have.split("/"), strict=False) if a != b]
    name, spelling = changed[0] if changed else ("", "")
    as_it_is = os.fsencode(f'{want}"') in got.line
    tests = (
        (have.startswith(OUTSIDE), Fault.WRONG_PREFIX),
        (
            has_odd_launch(verdict) and have.endswith(want) and len(got.paths) == 1,
            Fault.WRONG_PREFIX,
        ),
        (have.replace(_DELETED, "") == want.replace(_DELETED, ""), Fault.DELETED_SUFFIX),
        (is_long(want) and _is_cut(want, have), Fault.LONG_PATH_CUT),
        (re.search(r"\\.", want) and as_it_is, Fault.UNESCAPED_CHARACTER),
        (_is_respelt(name, spelling, verdict), Fault.NAME_ALTERED),
    )
    return next((fault for applies, fault in tests if applies), None)


def _is_cut(want: str, have: str) -> bool:
    names = zip(want.split("/"), have.split("/"), strict=False)
    return len(have) < len(want) and all(whole.startswith(part) for whole, part in names)


def _is_respelt(name: str, spelling: str, verdict: Verdict) -> bool:
    """Return whether an unusual name came out changed, and not as the name of something else."""
    if not re.search(r"[^a-z0-9_.]|^\.|\.$", name):
        return False
    used = {each for step in verdict.history for path in step.paths for each in path.split("/")}
    used |= {value for step in verdict.history for value in step.values}
    return spelling.casefold() in name.casefold() or spelling not in used


def _has_renames(verdict: Verdict) -> bool:
    return any(
        step.operation.effect in MOVES or step.operation is RUN_TOOL for step in verdict.history
    )
