"""Failing runs: their causes, their time, and how steady their verdicts are."""

import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from robot.api import ExecutionResult

from .common import PLAIN, ROOT, SUITES, alone_and_crowded, failed_cases, robot, table, timed

_WATCHERS = ROOT / "tests/watchers"
_FILTER = [sys.executable, "-S", str(_WATCHERS / "filter.py")]
_CONTROL, _RUNS_BETWEEN_CONTROLS = "unchanged", 25
_MIXES, _KNOWN_RUNS, _LEAK_RUNS = 6, 25, 20


def causes(folder: Path) -> None:
    """Run the whole suite on each faulty watcher, with a passing run now and then to compare."""
    names = _faults()
    for at in reversed(range(0, len(names), _RUNS_BETWEEN_CONTROLS)):
        names.insert(at, _CONTROL)
    ratios, counts, passing = [], Counter[int](), 0.0
    for name, seconds, found in _whole_runs(names, folder):
        if name == _CONTROL:
            passing = seconds
        else:
            ratios.append(seconds / passing)
            counts[len(found)] += 1
        print(name, f"{seconds:.1f} s {seconds / passing:.1f}x", _listed(found), file=sys.stderr)
    table(["Causes", "Faulty watchers"], sorted(counts.items()))
    row = "Failing run / passing run", f"{median(ratios):.1f}x", f"{max(ratios):.1f}x"
    table(["", "Median", "Worst"], [row])


def mixes(folder: Path) -> None:
    """Count the causes of watchers that each have three faults, drawn at random."""
    chance, faults = random.Random(1), _faults()
    names = ["+".join(chance.sample(faults, 3)) for _ in range(_MIXES)]
    rows = ((name, len(found), _listed(found)) for name, _, found in _whole_runs(names, folder))
    table(["Faults", "Causes", ""], rows)


def known_failures(folder: Path) -> None:
    """Count the green runs of plain_watcher.c with its own file of known failures."""
    timed(robot(SUITES, FA2JSON=folder / PLAIN), folder, check=False)
    known = shutil.copy(folder / "failures.txt", folder / "known.txt")
    command = robot(SUITES, FA2JSON=folder / PLAIN, KNOWN_FAILURES=known)
    rows = alone_and_crowded(lambda _, own: not failed_cases(command, own), _KNOWN_RUNS, folder)
    table(["At once", "Runs", "Green"], rows)


def leaks(folder: Path) -> None:
    """Count the verdicts on relays of plain_watcher.c's output that do and do not keep events."""
    subprocess.run(["cc", "-O2", "-o", folder / "relay", _WATCHERS / "relay.c"], check=True)
    relays = {
        "C": ([str(folder / "relay")], ("nothing", "event", "record")),
        "Python": ([sys.executable, str(_WATCHERS / "relay.py")], ("nothing", "event", "record")),
        "Node.js": (["node", str(_WATCHERS / "relay.mjs")], ("nothing", "event")),
    }

    def row(language: str, relay: list[str], keeps: str) -> tuple[object, ...]:
        pipeline = f'{shlex.quote(str(folder / PLAIN))} "$1" | {shlex.join([*relay, keeps])}'
        subject = shlex.join(["sh", "-c", pipeline, "sh"])
        # Each run takes the other case, so that both kinds of churn get their turn.
        cases = [f"Resources Level Off Over Many {kind}" for kind in ("Files", "Directories")]
        runs = [
            timed(robot("-t", cases[n % 2], SUITES, FA2JSON=subject), folder, check=False)
            for n in range(_LEAK_RUNS)
        ]
        failed = sum(bool(run.status) for run in runs)
        return language, keeps, _LEAK_RUNS, failed, f"{median(run.seconds for run in runs):.1f} s"

    rows = (row(name, relay, keeps) for name, (relay, kinds) in relays.items() for keeps in kinds)
    table(["Relay", "Keeps", "Runs", "Failed", "Median"], rows)


def _faults() -> list[str]:
    return subprocess.check_output(_FILTER, text=True).split()


def _whole_runs(names: list[str], folder: Path) -> Iterator[tuple[str, float, Counter[str]]]:
    """Yield each watcher's time and causes. Every core runs the suite on one."""

    def run(name: str) -> tuple[str, float, Counter[str]]:
        with tempfile.TemporaryDirectory(dir=folder) as own:
            command = robot(SUITES, FA2JSON=shlex.join([*_FILTER, name]))
            seconds = timed(command, Path(own), check=False).seconds
            cases = ExecutionResult(Path(own, "output.xml")).suite.all_tests
        tags = (tag for case in cases for tag in case.tags if tag.startswith("cause:"))
        return name, seconds, Counter(tag.removeprefix("cause:") for tag in tags)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from pool.map(run, names)


def _listed(found: Counter[str]) -> str:
    return ", ".join(f"{cause} ({count})" for cause, count in found.most_common())
