"""What the benchmarks share."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SUITES = ROOT / "suites"
BASELINES = ROOT / "benchmarks/baselines"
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


def robot(*arguments: object, **variables: object) -> list[object]:
    """Return a robot command. Each keyword argument is a variable."""
    options = [f"--variable={name}:{value}" for name, value in variables.items()]
    return [Path(sys.executable).with_name("robot"), *options, *arguments]


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print(f"| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


@contextlib.contextmanager
def busy_cores(count: int) -> Iterator[None]:
    """Keep that many cores busy."""
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            loop = ["setpriv", "--pdeathsig", "KILL", "sh", "-c", "while :; do :; done"]
            stack.callback(stack.enter_context(subprocess.Popen(loop)).kill)
        yield
