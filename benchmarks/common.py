"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from robot.api import ExecutionResult

ROOT = Path(__file__).resolve().parent.parent
SUITES = ROOT / "suites"
BASELINES = ROOT / "benchmarks/baselines"
MAKE = ["make", "--silent", "--directory", str(ROOT)]
JUDGE = "env", f"PYTHONPATH={ROOT}", sys.executable, "-m", "Fa2jsonLibrary"
IN_TWO_JOBS = *JUDGE, "--jobs", "2"
PLAIN = "plain_watcher"
PLAIN_UNLIMITED = "plain_watcher_unlimited"
_PRINT_PEAK = """import resource, subprocess, sys
subprocess.check_call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


class Timed(NamedTuple):
    """A finished process."""

    seconds: float
    status: int


def build_plain_watcher(folder: Path) -> None:
    """Compile the C baseline, as it is and with a queue that holds any backlog."""
    for name, flags in ((PLAIN, "0"), (PLAIN_UNLIMITED, "FAN_UNLIMITED_QUEUE")):
        options = ["-O2", f"-DEXTRA_FLAGS={flags}", "-o", str(folder / name)]
        subprocess.run(["cc", *options, BASELINES / "plain_watcher.c"], check=True)


def timed(command: Sequence[object], folder: Path, *, check: bool = True) -> Timed:
    """Run a command quietly in a folder."""
    started = time.perf_counter()
    words = list(map(str, command))
    status = subprocess.run(words, cwd=folder, stdout=subprocess.DEVNULL, check=False).returncode
    if check and status:
        sys.exit(f"Failed: {command}")
    return Timed(time.perf_counter() - started, status)


def peak_mib(command: Sequence[object], folder: Path) -> float:
    """Run a command, and return its peak memory."""
    # A child inherits its parent's peak, so a small process must be the parent.
    words = [sys.executable, "-S", "-c", _PRINT_PEAK, *map(str, command)]
    return int(subprocess.check_output(words, cwd=folder).split()[-1]) / 1024


def failed_cases(command: Sequence[object], folder: Path) -> int:
    """Run Robot, show why any case failed, and return how many did."""
    failed = timed(command, folder, check=False).status
    for case in ExecutionResult(folder / "output.xml").suite.all_tests if failed else ():
        if case.failed:
            print(f"{case.name}: {case.message}", file=sys.stderr)
    return failed


def robot(*arguments: object, **variables: object) -> list[object]:
    """Return a robot command. Each keyword argument is a variable."""
    options = [f"--variable={name}:{value}" for name, value in variables.items()]
    return [Path(sys.executable).with_name("robot"), *options, *arguments]


def judge(tool: str, folder: Path, *more: str) -> list[object]:
    """Return the command that judges a real tool, with its results in that folder."""
    return [*MAKE, "judge", f"TOOL={tool}", f"ARGS=--outputdir {folder}", *more]


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print(f"| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def alone_and_crowded(
    run: Callable[[int, Path], int], count: int, folder: Path
) -> Iterator[tuple[int, int, int]]:
    """Make that many runs one at a time, and as many with two for each core at once.

    Each gets its number and a folder. Yield how many ran at once, the count, and their sum.
    """

    def in_own_folder(number: int) -> int:
        with tempfile.TemporaryDirectory(dir=folder) as own:
            return run(number, Path(own))

    for first, at_once in ((0, 1), (count, 2 * (os.cpu_count() or 1))):
        with ThreadPoolExecutor(at_once) as pool:
            yield at_once, count, sum(pool.map(in_own_folder, range(first, first + count)))
