"""Real tools: their results, and the findings shown with each tool alone."""

import subprocess
import time
from collections import Counter
from pathlib import Path

from robot.api import ExecutionResult

from .common import MAKE, ROOT, failed_cases, judge, table

_TOOLS = sorted(path.stem for path in (ROOT / "examples/known").iterdir())
_JOBS = 8


def scorecard(folder: Path) -> None:
    """Judge each tool on what it declares, and against its known failures."""
    _install()

    def row(name: str) -> tuple[object, ...]:
        started = time.perf_counter()
        failed = failed_cases(judge(name, folder, f"JOBS={_JOBS}"), folder)
        seconds = time.perf_counter() - started
        return name, *tally(folder / "output.xml"), f"{seconds:.0f} s", "no" if failed else "yes"

    table(["Watcher", "Passed", "Failed", "Skipped", "Causes", "Time", "Green"], map(row, _TOOLS))


def tally(output: Path) -> tuple[int, int, int, int]:
    """Count the cases that passed, failed as known or not, and were skipped; and the causes."""
    statuses, causes = Counter[str](), set[str]()
    for case in ExecutionResult(output).suite.all_tests:
        own = {tag for tag in case.tags if tag.startswith("cause:")} - {"cause:now-passes"}
        statuses["FAIL" if own else "SKIP" if case.skipped else "PASS"] += 1
        causes |= own
    return statuses["PASS"], statuses["FAIL"], statuses["SKIP"], len(causes)


def findings(_: Path) -> None:
    """Confirm each finding of docs/other-tools.md."""
    _install()
    subprocess.run([ROOT / "examples/confirm.sh"], check=True)


def _install() -> None:
    subprocess.run([*MAKE, *(f"install-{tool}" for tool in _TOOLS)], check=True)
