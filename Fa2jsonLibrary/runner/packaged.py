"""Where the suites and their resources are."""

import re
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def packaged_suites() -> Path:
    """Return their folder. A wheel has it inside the package, and a checkout beside it."""
    inside = _PACKAGE / "suites"
    return inside if inside.is_dir() else _PACKAGE.parent / "suites"


def tag_descriptions(argument_file: Path | None = None) -> list[tuple[str, str]]:
    """Return the tag and the text of each ``--tagdoc`` line, by default of the suites' own file."""
    text = (argument_file or packaged_suites().parent / "resources/tags.args").read_text("utf-8")
    return re.findall(r"^--tagdoc ([^:]*):(.*)", text, re.MULTILINE)
