"""Long runs: shuffled ones, and a million operations."""

import itertools
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .common import SUITES, alone_and_crowded, failed_cases, robot, table

_SHUFFLES = 25
_SEEDS, _OPERATIONS = 4, 20_000
_SHARES = 3.75  # Of OPERATIONS, over the five workloads.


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
