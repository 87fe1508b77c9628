"""Long runs: results by tag for three watchers, shuffled runs, and a million operations."""

import itertools
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from robot.api import ExecutionResult

from .common import PLAIN, ROOT, SUITES, alone_and_crowded, failed_cases, robot, table, timed

_SHUFFLES = 25
_SEEDS, _OPERATIONS = 4, 20_000
_SHARES = 3.75  # Of OPERATIONS, over the five workloads.


def scorecard(folder: Path) -> None:
    """Print how many cases of each tag each watcher passes."""
    subjects = {
        "Bundled": [],
        "plain_watcher.c": [f"--variable=FA2JSON:{folder / PLAIN}"],
        "inotifywait": [f"--variable=FA2JSON:{ROOT}/examples/inotifywait_adapter.py"],
    }
    passed: list[Counter[str]] = []
    for options in subjects.values():
        timed(robot(*options, SUITES), folder, check=False)
        cases = ExecutionResult(folder / "output.xml").suite.all_tests
        passed.append(Counter(tag for case in cases if case.passed for tag in case.tags))
    rows = ((f"`{tag}`", *(each[tag] for each in passed)) for tag in sorted(passed[0]))
    table(["Tag", *subjects], rows)


def steadiness(folder: Path) -> None:
    """Count failures in shuffled runs, on a quiet machine and on a busy one."""

    def run(seed: int, own: Path) -> int:
        return failed_cases(robot(f"--randomize=all:{seed}", SUITES), own)

    table(["At once", "Shuffled runs", "Failed cases"], alone_and_crowded(run, _SHUFFLES, folder))


def million(folder: Path) -> None:
    """Count failures of the bundled watcher in every generated workload, on each filesystem."""

    def row(at: int, filesystem: str) -> tuple[object, ...]:
        (own := folder / filesystem).mkdir()
        options = {"FILESYSTEM": filesystem, "OPERATIONS": _OPERATIONS}
        commands = (
            robot("--include", "generated", SUITES, SEED=seed, **options)
            for seed in range(at * _SEEDS, (at + 1) * _SEEDS)
        )
        failed = sum(failed_cases(command, own) for command in commands)
        return filesystem, _SEEDS, f"{_SEEDS * _OPERATIONS * _SHARES:,.0f}", failed

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = pool.map(row, itertools.count(), ("ext4", "xfs", "btrfs", "tmpfs"))
        table(["Filesystem", "Seeds", "Operations", "Failed cases"], rows)
