"""Long runs: results by tag for three watchers, shuffled runs, and a million operations."""

import os
import sys
from pathlib import Path

from robot.api import ExecutionResult

from .common import PLAIN, ROOT, SUITES, busy_cores, robot, table, timed

_SHUFFLES = 25
_SEEDS, _OPERATIONS = 20, 25_000  # Each seed runs both workloads.


def scorecard(folder: Path) -> None:
    """Print how many cases of each tag each watcher passes."""
    subjects = {
        "Bundled": [],
        "plain_watcher.c": [f"--variable=FA2JSON:{folder / PLAIN}"],
        "inotifywait": [f"--variable=FA2JSON:{ROOT}/examples/inotifywait_adapter.py"],
    }
    rows: dict[str, list[str]] = {}
    for options in subjects.values():
        timed(robot(*options, SUITES), folder, check=False)
        for tag in ExecutionResult(folder / "output.xml").statistics.tags:
            if ran := tag.passed + tag.failed:
                rows.setdefault(tag.name, [f"`{tag.name}`", str(ran)]).append(str(tag.passed))
    table(["Tag", "Cases", *subjects], rows.values())


def steadiness(folder: Path) -> None:
    """Count failures in shuffled runs, on a quiet machine and on a busy one."""
    rows = []
    for load, busy in enumerate((0, os.cpu_count() or 1)):
        seeds = range(load * _SHUFFLES, (load + 1) * _SHUFFLES)
        with busy_cores(busy):
            failed = sum(_failures(robot(f"--randomize=all:{n}", SUITES), folder) for n in seeds)
        rows.append((busy, _SHUFFLES, failed))
    table(["Busy loops", "Shuffled runs", "Failed cases"], rows)


def million(folder: Path) -> None:
    """Count failures of the bundled watcher over many seeds on each filesystem."""

    def row(filesystem: str) -> tuple[object, ...]:
        suite = SUITES / "workload/generated.robot"
        failed = sum(
            _failures(robot(suite, FILESYSTEM=filesystem, SEED=n, OPERATIONS=_OPERATIONS), folder)
            for n in range(_SEEDS)
        )
        return filesystem, _SEEDS, f"{_SEEDS * _OPERATIONS * 2:,}", failed

    rows = map(row, ("ext4", "xfs", "btrfs", "tmpfs"))
    table(["Filesystem", "Seeds", "Operations", "Failed cases"], rows)


def _failures(command: list[object], folder: Path) -> int:
    failed = timed(command, folder, check=False).status
    for case in ExecutionResult(folder / "output.xml").suite.all_tests if failed else ():
        if case.failed:
            print(f"{case.name}: {case.message}", file=sys.stderr)
    return failed
