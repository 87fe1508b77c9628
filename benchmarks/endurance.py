"""Long runs: shuffled ones, ones with known failures, and a million operations."""

import itertools
import os
import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .common import (
    IN_TWO_JOBS,
    PLAIN,
    ROOT,
    SUITES,
    alone_and_crowded,
    failed_cases,
    judge,
    robot,
    table,
    timed,
)

_SHUFFLES, _KNOWN_RUNS = 25, 20
_JOBS = {"watchman": 6}  # It mostly waits.
_FAULT = "delete-lost-after-chmod"
_SEEDS, _OPERATIONS = 4, 20_000
_SHARES = 3.75  # Of OPERATIONS, over the five workloads.


def steadiness(folder: Path) -> None:
    """Count failures in shuffled runs, on a quiet machine and on a busy one."""

    def run(seed: int, own: Path) -> int:
        return failed_cases(robot(f"--randomize=all:{seed}", SUITES), own)

    table(["At once", "Shuffled runs", "Failed cases"], alone_and_crowded(run, _SHUFFLES, folder))


def known_failures(folder: Path) -> None:
    """Count the green runs of unchanged watchers. All run at once, so no core is idle."""
    faulty = shlex.join([sys.executable, "-S", str(ROOT / "tests/watchers/filter.py"), _FAULT])
    watchers = {"plain_watcher.c": str(folder / PLAIN), _FAULT: faulty}

    def row(name: str) -> tuple[object, ...]:
        (own := folder / f"known-{name}").mkdir()
        command = judge(name, own, f"JOBS={_JOBS.get(name, 2)}")
        if name in watchers:
            command = [*IN_TWO_JOBS, f"--variable=FA2JSON:{watchers[name]}"]
            timed(command, own, check=False)
            known = shutil.copy(own / "failures.txt", own / "known.txt")
            command.append(f"--variable=KNOWN_FAILURES:{known}")
        return name, _KNOWN_RUNS, sum(not failed_cases(command, own) for _ in range(_KNOWN_RUNS))

    names = [*watchers, "inotifywait", "watchman"]
    with ThreadPoolExecutor(len(names)) as pool:
        table(["Watcher", "Runs", "Green"], pool.map(row, names))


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
