"""Lists of events as text, with a note on each that is wrong."""

import os
from collections.abc import Mapping, Sequence

from ..contract.events import ANY_PATH, OUTSIDE, AnyEvent, Event, Expected, Paths
from ..contract.lines import path_fields
from ..contract.masks import CONTRACT_BITS, LOSS, ONDIR, mask_names
from ..contract.problems import Mismatch
from ..diagnosis.nearest import near_misses
from ..text import LONGEST_NAME, common_length, quoted

_MOST_ROWS = 8
# Robot cuts the middle out of a message of over 40 lines, and counts a long row as several.
_MOST_LINES, _LINE_LENGTH = 12, 78
_MOST_EXPLAINED = 5
_ROWS_BEFORE = 2
_INDENT = " " * len("Expected: ")


def show_paths(paths: Paths, longest: int = LONGEST_NAME) -> str:
    """Return ``'/a'``, or ``'/a' -> '/b'`` for a rename."""
    special = {"": "(none)", ANY_PATH: "(any path)"}
    shown = [special.get(path) or quoted(path.removeprefix(OUTSIDE), longest) for path in paths]
    outside = " (outside the volume)" if any(path.startswith(OUTSIDE) for path in paths) else ""
    return " -> ".join(shown) + outside or "(no path)"


def show_event(event: AnyEvent, longest: int = LONGEST_NAME) -> str:
    """Return an event on one line."""
    return f"{mask_names(event.mask)} {show_paths(event.paths, longest)}"


def received(events: Sequence[Event], notes: Mapping[int, str] | None = None) -> str:
    """Return the received events alone."""
    return _rows("Received: ", events, notes or {}, _mask_width(events))


def side_by_side(mismatch: Mismatch) -> str:
    """Return the expected and the received events."""
    expected, events = mismatch.expected, mismatch.events
    got = {at: f"{_part(bits, events[at])}not expected" for at, bits in mismatch.invented.items()}
    got |= {at: f"{_part(bits, events[at])}repeated" for at, bits in mismatch.repeated.items()}
    for at, (miss, lines) in near_misses(mismatch, _MOST_EXPLAINED).items():
        note = "; ".join(_differences(expected[at], mismatch.missing[at], miss))
        got |= dict.fromkeys(lines, "likewise") | {lines[0]: note}
    wanted = {
        at: f"{_part(bits, expected[at])}not reported" if len(expected) > 1 else ""
        for at, bits in mismatch.missing.items()
    }
    if mismatch.misplaced is not None:
        wanted[mismatch.misplaced] = "out of order, or lost: not reported at this point"
    if wanted and not got:
        first = min(wanted)
        got = _same_stretch(expected[first], expected[max(first - 1, 0)], events)
    width = max(_mask_width(expected), _mask_width(events))
    return (
        f"{_rows('Expected: ', expected, wanted, width)}\n{_rows('Received: ', events, got, width)}"
    )


def _mask_width(events: Sequence[AnyEvent]) -> int:
    return max((len(mask_names(mask)) for mask in {event.mask for event in events}), default=0)


def _part(bits: int, event: AnyEvent) -> str:
    return "" if bits == event.mask & CONTRACT_BITS else f"{mask_names(bits)} is "


def _same_stretch(wrong: Expected, previous: Expected, events: Sequence[Event]) -> dict[int, str]:
    """Point at where a long batch went wrong, when no line is wrong in itself."""
    for paths in (wrong.paths, previous.paths):
        for at, event in enumerate(events):
            if event.paths == paths:
                return {at: ""}
    return {}


def _rows(label: str, events: Sequence[AnyEvent], notes: Mapping[int, str], width: int) -> str:
    for most in range(_MOST_ROWS, _ROWS_BEFORE, -1):
        rows = _rows_at(_worth_showing(events, notes, most), events, notes, width)
        if sum(1 + len(_INDENT + row) // _LINE_LENGTH for row in rows) <= _MOST_LINES:
            break
    return label + f"\n{_INDENT}".join(rows or ["nothing"])


def _rows_at(
    positions: list[int], events: Sequence[AnyEvent], notes: Mapping[int, str], width: int
) -> list[str]:
    rows: list[str] = []
    last = -1
    for at in positions:
        event = events[at]
        if at > last + 1:
            rows.append(f"... {at - last - 1} {'more' if rows else 'earlier'}")
        note = notes.get(at) or "optional" * (isinstance(event, Expected) and event.optional)
        row = f"{mask_names(event.mask):{width}}  {show_paths(event.paths)}"
        rows.append(f"{row}   ({note})" if note else row)
        last = at
    if later := len(events) - last - 1:
        rows.append(f"... {later} more")
    return rows


def _worth_showing(events: Sequence[AnyEvent], notes: Mapping[int, str], most: int) -> list[int]:
    """Choose the wrong events first, then those near the first, and lines of further bits last."""
    wrong = sorted(notes)[: most - _ROWS_BEFORE]
    focus = wrong[0] if wrong else 0

    def rank(at: int) -> tuple[bool, bool, int]:
        allowed_anywhere = not events[at].mask & (CONTRACT_BITS | LOSS)
        return at not in wrong, allowed_anywhere, abs(at - focus)

    return sorted(sorted(range(len(events)), key=rank)[:most])


def _differences(wanted: Expected, bits: int, event: Event) -> list[str]:
    differences = []
    if missing := (bits | wanted.mask & ONDIR) & ~event.mask:
        differences.append(f"{mask_names(missing)} is missing")
    if event.mask & ~wanted.mask & ONDIR:
        differences.append("ONDIR is set, but this is not a directory")
    keys = path_fields(wanted.mask)
    if len(event.paths) != len(keys):
        return [*differences, f"has no {' or '.join(keys)}: was its directory gone, or too deep?"]
    if len(keys) > 1 and event.paths == wanted.paths[::-1]:
        return [*differences, "old and new are swapped"]
    return differences + [
        f"{key} {_path_difference(want, got)}"
        for key, want, got in zip(keys, wanted.paths, event.paths, strict=True)
        if want not in (got, ANY_PATH)
    ]


def _path_difference(want: str, got: str) -> str:
    at = common_length(want, got)
    directory = quoted(os.path.dirname(want))
    explanations = (
        (not got, "is missing"),
        (got.startswith(OUTSIDE), "is not under the mountpoint"),
        (not want.startswith("/"), "does not fit the pattern"),
        (got.startswith(want), f"has {quoted(got[len(want) :])} added"),
        (want.startswith(got), f"is cut short by {len(want) - len(got)} characters"),
        (
            os.path.basename(want) == os.path.basename(got),
            f"has the wrong directory: it was {directory} at the time",
        ),
        (True, f"differs from character {at + 1}: {got[at : at + 8]!a} for {want[at : at + 8]!a}"),
    )
    return next(text for applies, text in explanations if applies)
