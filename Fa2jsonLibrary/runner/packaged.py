"""Where the suites and their resources are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def packaged_suites() -> Path:
    """Return their folder. A wheel has it inside the package, and a checkout beside it."""
    inside = _PACKAGE / "suites"
    return inside if inside.is_dir() else _PACKAGE.parent / "suites"
