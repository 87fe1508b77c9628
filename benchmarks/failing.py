"""Failing runs: their causes, their time, and how steady their verdicts are."""

import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

from robot.api import ExecutionResult

from . import regressions, reproducers
from .common import PLAIN, ROOT, SUITES, robot, table, timed

_WATCHERS = ROOT / "tests/watchers"
_FILTER = [sys.executable, "-S", str(_WATCHERS / "filter.py")]
_RUNS_BETWEEN_CONTROLS, _PAIRS, _LEAK_RUNS = 25, 6, 20


class _Faulty(NamedTuple):
    """A watcher, and what its maintainer ought to be told. A control has no causes."""

    name: str
    command: str
    causes: frozenset[str] = frozenset()


class _Run(NamedTuple):
    watcher: _Faulty
    seconds: float
    causes: Counter[str]
    bad_reproducers: list[str]


def causes(folder: Path) -> None:
    """Run the whole suite on each faulty watcher of the tests."""
    pinned = json.loads(subprocess.check_output(_FILTER))
    watchers = [_Faulty(n, shlex.join([*_FILTER, n]), frozenset(pinned[n])) for n in pinned]
    _measure(watchers, _Faulty("unchanged", shlex.join([*_FILTER, "unchanged"])), folder)


def new_faults(folder: Path) -> None:
    """Judge the plain C watcher against its known failures, with one new fault and with two."""
    control = _Faulty(PLAIN, str(folder / PLAIN))
    timed(robot(SUITES, FA2JSON=control.command), folder, check=False)
    known = shutil.copy(folder / "failures.txt", folder / "known.txt")
    singles = [[each] for each in regressions.FAULTS]
    drawn = random.Random(1).sample(regressions.FAULTS, 2 * _PAIRS)
    for groups in (singles, [drawn[at : at + 2] for at in range(0, len(drawn), 2)]):
        watchers = [
            _Faulty(
                "+".join(fault.name for fault in group),
                str(regressions.build(group, folder)),
                frozenset(fault.cause for fault in group),
            )
            for group in groups
        ]
        _measure(watchers, control, folder, KNOWN_FAILURES=known)


def _measure(
    watchers: Sequence[_Faulty], control: _Faulty, folder: Path, **variables: object
) -> None:
    """Every core runs the suite on one watcher, with a passing run now and then to compare."""
    queue = list(watchers)
    for at in reversed(range(0, len(queue), _RUNS_BETWEEN_CONTROLS)):
        queue.insert(at, control)

    def run(watcher: _Faulty) -> _Run:
        with tempfile.TemporaryDirectory(dir=folder) as name:
            command, own = robot(SUITES, FA2JSON=watcher.command, **variables), Path(name)
            seconds = timed(command, own, check=False).seconds
            bad = reproducers.faults_of(own / "reproducers", watcher.command, control.command)
            return _Run(watcher, seconds, _causes_in(own / "output.xml"), list(bad))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = list(_with_ratios(pool.map(run, queue)))
    exact = sum(set(each.causes) == each.watcher.causes for each, _ in runs)
    ratios = [ratio for _, ratio in runs]
    rows = {
        "Faulty watchers": len(runs),
        "Caught": sum(bool(each.causes) for each, _ in runs),
        "Told exactly their causes": f"{exact} ({exact / len(runs):.0%})",
        "With a reproducer that is missing or wrong": sum(bool(r.bad_reproducers) for r, _ in runs),
        "Failing run / passing run, median": f"{median(ratios):.1f}x",
        "The same, at worst": f"{max(ratios):.1f}x",
    }
    table(["", ""], rows.items())


def _with_ratios(runs: Iterable[_Run]) -> Iterator[tuple[_Run, float]]:
    passing = 0.0
    for run in runs:
        passing = passing if run.watcher.causes else run.seconds
        mark = "ok" if set(run.causes) == run.watcher.causes else "WRONG"
        times = f"{run.seconds:.0f} s {run.seconds / passing:.1f}x"
        print(
            mark, run.watcher.name, times, dict(run.causes), *run.bad_reproducers, file=sys.stderr
        )
        if run.watcher.causes:
            yield run, run.seconds / passing


def _causes_in(output: Path) -> Counter[str]:
    failed = (case for case in ExecutionResult(output).suite.all_tests if case.failed)
    tags = (tag for case in failed for tag in case.tags if tag.startswith("cause:"))
    return Counter(tag.removeprefix("cause:") for tag in tags)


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
