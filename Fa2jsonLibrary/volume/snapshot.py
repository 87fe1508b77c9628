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
    size: int = 0  # Likewise zero.
    changed: int = 0  # Its ctime.


Snapshot = dict[str, Entry]


def entry_at(path: Path, *, digest: bool) -> Entry:
    """Describe one entry. Without a digest, it is not opened."""
    status = path.lstat()
    size = status.st_size if stat.S_ISREG(status.st_mode) else 0
    return Entry(
        (status.st_dev, status.st_ino),
        ONDIR if stat.S_ISDIR(status.st_mode) else 0,
        (status.st_mode, status.st_uid, status.st_gid),
        hashlib.sha256(path.read_bytes()).digest() if size and digest else b"",
        size,
        status.st_ctime_ns,
    )


def snapshot(root: str, *, digests: bool = True) -> Snapshot:
    """Describe all but the markers, by virtual path, parents first."""
    entries, paths = {}, [Path(root)]
    for path in paths:
        entry = entries[str(path)[len(root) :] or "/"] = entry_at(path, digest=digests)
        if entry.ondir:
            paths += (path / name for name in sorted(os.listdir(path)) if not marker_in(name))
    return entries
