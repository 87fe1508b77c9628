"""Failing runs: their causes, their time, and how steady their verdicts are."""

import os
import random
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import median

from robot.api import ExecutionResult

from .common import PLAIN, ROOT, SUITES, busy_cores, robot, table, timed

_WATCHERS = ROOT / "tests/watchers"
_FILTER = [sys.executable, "-S", str(_WATCHERS / "filter.py")]
_RUNS_BETWEEN_CONTROLS = 20
_MIXES, _KNOWN_RUNS, _LEAK_RUNS = 20, 25, 20


def causes(folder: Path) -> None:
    """Run the whole suite on each faulty watcher, with a passing run now and then to compare."""
    rows, ratios, counts, passing = [], [], Counter[int](), 0.0
    for number, fault in enumerate(_faults()):
        if number % _RUNS_BETWEEN_CONTROLS == 0:
            passing, _ = _whole_run("unchanged", folder)
        seconds, found = _whole_run(fault, folder)
        ratios.append(seconds / passing)
        counts[len(found)] += 1
        rows.append((fault, f"{ratios[-1]:.1f}x", _listed(found)))
        print(*rows[-1], file=sys.stderr)
    table(["Causes", "Faulty watchers"], sorted(counts.items()))
    table(
        ["Failing / passing", "Median", "Worst"],
        [("", f"{median(ratios):.1f}x", f"{max(ratios):.1f}x")],
    )


def mixes(folder: Path) -> None:
    """Count the causes of watchers that each have three faults, drawn at random."""
    chance, faults = random.Random(int(os.environ.get("SEED", "1"))), _faults()
    names = ["+".join(chance.sample(faults, 3)) for _ in range(_MIXES)]
    found = ((name, _whole_run(name, folder)[1]) for name in names)
    table(["Faults", "Causes", ""], ((name, len(each), _listed(each)) for name, each in found))


def known_failures(folder: Path) -> None:
    """Count the green runs of plain_watcher.c with its own file of known failures."""
    timed(robot(SUITES, FA2JSON=folder / PLAIN), folder, check=False)
    known = shutil.copy(folder / "failures.txt", folder / "known.txt")
    command, rows = robot(SUITES, FA2JSON=folder / PLAIN, KNOWN_FAILURES=known), []
    for busy in (0, os.cpu_count() or 1):
        with busy_cores(busy):
            green = sum(not timed(command, folder, check=False).status for _ in range(_KNOWN_RUNS))
        rows.append((busy, _KNOWN_RUNS, green))
    table(["Busy loops", "Runs", "Green"], rows)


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
        cases = [f"Memory Levels Off Over Many {kind}" for kind in ("Files", "Directories")]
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


def _whole_run(variants: str, folder: Path) -> tuple[float, Counter[str]]:
    run = timed(robot(SUITES, FA2JSON=shlex.join([*_FILTER, variants])), folder, check=False)
    tags = (
        tag for case in ExecutionResult(folder / "output.xml").suite.all_tests for tag in case.tags
    )
    return run.seconds, Counter(tag[len("cause:") :] for tag in tags if tag.startswith("cause:"))


def _listed(found: Counter[str]) -> str:
    return ", ".join(f"{cause} ({count})" for cause, count in found.most_common())
