"""A description of all that is in a tree."""

import hashlib
import os
import stat
from pathlib import Path
from typing import NamedTuple

from ..contract.masks import ONDIR
from .markers import marker_in


class Entry(NamedTuple):
    """What matters of a file or directory."""

    inode: tuple[int, int]
    ondir: int
    attributes: tuple[int, int, int]
    digest: bytes  # Empty for an empty file, and for all that is not a regular file.


Snapshot = dict[str, Entry]


def snapshot(root: str) -> Snapshot:
    """Describe all but the markers, by virtual path, parents first."""
    entries, paths = {}, [Path(root)]
    for path in paths:
        status = path.lstat()
        ondir = ONDIR if stat.S_ISDIR(status.st_mode) else 0
        has_content = stat.S_ISREG(status.st_mode) and status.st_size
        entries[str(path)[len(root) :] or "/"] = Entry(
            (status.st_dev, status.st_ino),
            ondir,
            (status.st_mode, status.st_uid, status.st_gid),
            hashlib.sha256(path.read_bytes()).digest() if has_content else b"",
        )
        if ondir:
            paths += (path / name for name in sorted(os.listdir(path)) if not marker_in(name))
    return entries
