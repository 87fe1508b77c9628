"""Backlogs for a stopped watcher to drain. Each works in the current directory."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

_FILES_A_DIRECTORY = 35
_DEPTH = 200
WIDE = 100_000


class Backlog(NamedTuple):
    """What is done before the watcher starts, and while it is stopped.

    Given a count, ``work`` must get ``item_0`` and so on up to that count reported.
    """

    prepare: Callable[[int], None]
    work: Callable[[int], None]


def _paths(count: int) -> list[str]:
    return [f"tree/dir_{number // _FILES_A_DIRECTORY}/item_{number}" for number in range(count)]


def _make_directories(count: int) -> None:
    for path in _paths(count)[::_FILES_A_DIRECTORY]:
        os.makedirs(os.path.dirname(path))


def _make_files(count: int) -> None:
    for path in _paths(count):
        Path(path).write_bytes(b"")


def _make_tree(count: int) -> None:
    _make_directories(count)
    _make_files(count)


def _rename_files(count: int) -> None:
    for path in _paths(count):
        os.rename(path, f"{path}.old")


def _rewrite_files(count: int) -> None:
    for path in _paths(count):
        Path(path).write_bytes(b"text")


def _make_wide_tree(_: int) -> None:
    for number in range(WIDE):
        os.makedirs(f"tree/dir_{number % 1000}/{number}")


def _make_deep(_: int) -> None:
    os.makedirs("d/" * _DEPTH)


def _make_deep_files(count: int) -> None:
    for number in range(count):
        Path("d/" * (1 + number % _DEPTH), f"item_{number}").write_bytes(b"")


def _make_many_directories(count: int) -> None:
    for path in _paths(count):
        os.mkdir(path)


def _rename_a_big_directory(count: int) -> None:
    """Each rename is followed by an event deep inside, whose path it has just changed."""
    name = "tree"
    for number in range(count):
        os.rename(name, name := f"item_{number}")
        os.mknod(f"{name}/dir_{number // _FILES_A_DIRECTORY}/node_{number}")


NEW_FILES = Backlog(_make_directories, _make_files)
IN_A_WIDE_TREE = Backlog(_make_wide_tree, _make_files)
OTHERS = {
    "File renames": Backlog(_make_tree, _rename_files),
    "Rewrites": Backlog(_make_tree, _rewrite_files),
    "`rm -rf` of an old tree": Backlog(_make_tree, lambda _: shutil.rmtree("tree")),
    f"New files up to {_DEPTH} levels deep": Backlog(_make_deep, _make_deep_files),
    "New directories": Backlog(_make_directories, _make_many_directories),
    "Renames of a big directory, each with an event in it": Backlog(
        _make_tree, _rename_a_big_directory
    ),
}
