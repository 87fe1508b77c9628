"""Hand what a run under sudo wrote to the user who called sudo."""

import contextlib
import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path


def write_result(path: Path, text: str) -> None:
    """Write a file among the results. Root must not write through a link."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)


def hand_back(written: Iterable[Path]) -> None:
    """Change the owner of these files, of our bytecode, and of folders that hold nothing else."""
    if os.geteuid() != 0 or "SUDO_UID" not in os.environ:
        return
    owner = int(os.environ["SUDO_UID"]), int(os.environ.get("SUDO_GID", "-1"))
    files = {path.parent.resolve() / path.name for path in (*written, *_bytecode(owner[0]))}
    ours = {*files, *(folder for path in files for folder in path.parents)}
    for path in files:
        with contextlib.suppress(OSError):
            _hand_back_file(path, owner)
            for folder in _folders_made_for(path, ours, owner[0]):
                os.lchown(folder, *owner)


def _hand_back_file(path: Path, owner: tuple[int, int]) -> None:
    # Checked and changed through one descriptor: the user can swap what the name points to.
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        status = os.fstat(descriptor)
        if stat.S_ISREG(status.st_mode) and status.st_uid == 0 and status.st_nlink == 1:
            os.fchown(descriptor, *owner)
    finally:
        os.close(descriptor)


def _folders_made_for(path: Path, ours: set[Path], user: int) -> list[Path]:
    """Return root's folders above a file that hold only ours, if the user could have made them."""
    folders: list[Path] = []
    for folder in path.parents:
        status = folder.lstat()
        if status.st_uid == user or status.st_mode & stat.S_IWOTH:
            return folders
        if status.st_uid != 0 or folder.is_mount() or not set(folder.iterdir()) <= ours:
            break
        folders.append(folder)
    return []


def _bytecode(user: int) -> list[Path]:
    """Return the cached bytecode of the loaded modules whose sources are in the user's folders."""
    found = []
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        with contextlib.suppress(OSError):
            if spec and spec.cached and Path(spec.origin).parent.stat().st_uid == user:
                found.append(Path(spec.cached))
    return found
