"""The folder of reproducers beside log.html. Only files that are as we wrote them are replaced."""

import hashlib
import itertools
import re
from collections.abc import Iterable
from pathlib import Path

from ..reporting.explanation import Explanation
from .ownership import write_result

FOLDER = "reproducers"
_STAMP = "# Written by fa2json-test, whose next run replaces this file unless you change it. {}\n"
_STAMPED = re.compile(re.escape(_STAMP).replace(r"\{\}", r"(\w+)").encode() + b"(.*)", re.DOTALL)


def replace_all(folder: Path, explanations: Iterable[Explanation]) -> dict[str, list[Path]]:
    """Write the files of each cause, in the place of any earlier run's. Return their paths."""
    if folder.is_symlink():  # Root must not write through a link.
        return {}
    for path in list(folder.glob("*")):
        if path.suffix in (".robot", ".sh") and _is_ours(path):
            path.unlink()
    written: dict[str, list[Path]] = {}
    for each in explanations:
        for suffix, text in ((".robot", each.robot), (".sh", each.shell)):
            if text:
                names = (
                    f"{each.cause}{f'.{n}' if n > 1 else ''}{suffix}" for n in itertools.count(1)
                )
                path = next(p for name in names if not _is_taken(p := folder / name))
                write_result(path, _STAMP.format(_checksum(text.encode())) + text)
                written.setdefault(each.cause, []).append(path)
    return written


def _is_taken(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def _is_ours(path: Path) -> bool:
    found = path.is_file() and not path.is_symlink() and _STAMPED.fullmatch(path.read_bytes())
    return bool(found and found[1].decode() == _checksum(found[2]))


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
