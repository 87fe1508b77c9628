"""Find the programs that the suite runs."""

import os
import shutil

from ..errors import SetupError
from ..text import quoted

_COREUTILS = "cat chmod cp ln ls mkdir mkfifo mv rm rmdir touch truncate"
_PACKAGES = {
    "btrfs": "btrfs-progs",
    "mkfs.btrfs": "btrfs-progs",
    "mkfs.ext4": "e2fsprogs",
    "mkfs.xfs": "xfsprogs",
    "umount": "mount",
    "setpriv": "util-linux",
    **{name: name for name in ("git", "mount", "sed", "tar")},
    **dict.fromkeys(_COREUTILS.split(), "coreutils"),
}


def search_path() -> str:
    """Return PATH, with the folders that a normal user's lacks."""
    return os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/sbin"])


def find_tool(name: str) -> str:
    """Return a program's absolute path, or fail naming its package."""
    # A user's case may count on the system calls of GNU's, which Ubuntu keeps under a prefix.
    for candidate in (f"gnu{name}", name) if _PACKAGES.get(name) == "coreutils" else (name,):
        if path := shutil.which(candidate, path=search_path()):
            return os.path.abspath(path)
    advice = f" Install the package {_PACKAGES[name]}." if name in _PACKAGES else ""
    raise SetupError(f"The tool {quoted(name)} was not found.{advice}")
