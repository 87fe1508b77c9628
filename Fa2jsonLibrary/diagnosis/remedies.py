"""Why watchers have each cause and how to mend it, from the tables of remedies.md."""

import functools
import re
from pathlib import Path
from typing import NamedTuple


class Remedy(NamedTuple):
    """Advice, with code between backticks."""

    why: str
    mend: str


def remedy_for(cause: str) -> Remedy | None:
    """Return the advice for a cause. One from a user's own file may have none."""
    rows, (symptom, _, circumstance) = _rows(), cause.partition("-")
    if cause in rows:
        return Remedy(*rows[cause])
    if symptom in rows and circumstance in rows:
        why, mend = rows[symptom]
        return Remedy(why, f"{rows[circumstance][0]} {mend}")
    return None


@functools.cache
def _rows() -> dict[str, list[str]]:
    text = Path(__file__).with_suffix(".md").read_text("utf-8")
    table = (row.split(" | ") for row in re.findall(r"^\| (`.*) \|$", text, re.MULTILINE))
    return {name.strip("`"): cells for names, *cells in table for name in names.split(", ")}
