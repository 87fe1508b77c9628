"""A batch as HTML for log.html."""

from collections.abc import Sequence
from html import escape

from ..contract.events import Event
from ..contract.masks import mask_names
from ..text import decoded, last_lines, printable
from .listing import show_paths

_MOST_EVENTS = 30
_LONGEST_PATH = 300
_LONGEST_LINE = 5000
_CELL = '<td style="border:1px solid #aaa;padding:0 .6em">'


def batch_table(events: Sequence[Event], stderr: bytes) -> str:
    """Return a table of decoded events, with the raw lines and stderr folded below it."""
    shown = events[:_MOST_EVENTS]
    heading = {0: "No events", 1: "1 event"}.get(len(events), f"{len(events)} events")
    if len(events) > len(shown):
        heading += f": the first {len(shown)} are shown, {len(events) - len(shown)} are cut"
    parts = [heading]
    if shown:
        rows = "".join(
            f"<tr>{_CELL}{mask_names(mask)}</td>"
            f"{_CELL}{escape(show_paths(paths, _LONGEST_PATH))}</td></tr>"
            for mask, paths, *_ in shown
        )
        lines = "\n".join(printable(decoded(event.line), _LONGEST_LINE) for event in shown)
        parts.append(f'<table style="border-collapse:collapse">{rows}</table>')
        parts.append(_folded("Raw lines", lines))
    if stderr:
        parts.append(_folded("The end of the watcher's stderr", last_lines(stderr, 20)))
    return "".join(parts)


def whole_stderr(stderr: bytes) -> str:
    """Return all that is kept of a watcher's stderr, folded."""
    lines = (printable(line, _LONGEST_LINE) for line in decoded(stderr).splitlines())
    return _folded("The watcher's stderr", "\n".join(lines))


def _folded(title: str, text: str) -> str:
    return f"<details><summary>{title}</summary>{escape(text)}</details>"
