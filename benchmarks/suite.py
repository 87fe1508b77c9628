"""The speed of the suite, against the Node.js runner on the same C watcher."""

import compileall
import os
import subprocess
from pathlib import Path
from statistics import median

from robot.api import ExecutionResult

from .common import (
    BASELINES,
    IN_TWO_JOBS,
    JUDGE,
    PLAIN,
    ROOT,
    SUITES,
    peak_mib,
    robot,
    table,
    timed,
)

_RUNNER = ["node", BASELINES / "plan_runner.mjs"]
_PLAN_OPERATIONS = 14
_LAST_RELEASE = "5c4ecfe"


def plan_and_whole_run(folder: Path) -> None:
    """Time the plan beyond an empty Robot run, and the whole default run."""
    plain = folder / PLAIN
    (folder / "empty.robot").write_text("*** Test Cases ***\nEmpty\n    No Operation\n")
    commands = {
        "Empty Robot run": robot("empty.robot"),
        "suites/plan.robot": robot(SUITES / "plan.robot", FA2JSON=plain),
        "plan_runner.mjs": [*_RUNNER, plain],
    }
    rounds = [[timed(each, folder).seconds for each in commands.values()] for _ in range(21)]
    empty, plan, runner = times = [median(column) for column in zip(*rounds, strict=True)]
    rows = [(name, f"{seconds:.3f} s") for name, seconds in zip(commands, times, strict=True)]
    rows.append(("(plan - empty) / runner", f"{(plan - empty) / runner:.2f}x"))
    table(["Whole process", "Median"], [*rows, *_whole_runs(folder)])


def _whole_runs(folder: Path) -> list[tuple[str, str]]:
    command = ["git", "-c", "safe.directory=*", "archive", "--prefix=last/", _LAST_RELEASE]
    archive = subprocess.check_output(command, cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    compileall.compile_dir(folder / "last", quiet=1)
    one_core = "taskset", "--cpu-list", min(os.sched_getaffinity(0))
    commands = {
        "The default run on one core": [*one_core, *robot(SUITES)],
        f"The same at commit {_LAST_RELEASE}": [*one_core, *robot(folder / "last/suites")],
        "The default run on all cores": JUDGE,
        "The same with JOBS=2": IN_TWO_JOBS,
    }
    now, last, alone, shared = times = [timed(each, folder).seconds for each in commands.values()]
    return [
        *((name, f"{seconds:.1f} s") for name, seconds in zip(commands, times, strict=True)),
        ("Now / then", f"{now / last:.2f}x"),
        ("Two jobs / one", f"{shared / alone:.2f}x"),
    ]


def lockstep(folder: Path) -> None:
    """Compare checked operations a second, and see that nothing grows with their number."""
    plain, rounds = folder / PLAIN, 50
    extra = median(
        timed([*_RUNNER, plain, "--rounds", rounds + 1], folder).seconds
        - timed([*_RUNNER, plain], folder).seconds
        for _ in range(3)
    )
    runner = rounds * _PLAN_OPERATIONS / extra
    rows = [("plan_runner.mjs --rounds", f"{runner:,.0f}", "1x", "", "")]
    for count in (10_000, 100_000):
        command = robot("-i", "lockstep", SUITES / "workload", FA2JSON=plain, OPERATIONS=count)
        rates, memory = [], 0.0
        for _ in range(3):
            memory = peak_mib(command, folder)
            [case] = ExecutionResult(folder / "output.xml").suite.all_tests
            rates.append(count / case.elapsed_time.total_seconds())
        rate, size = median(rates), (folder / "output.xml").stat().st_size
        cells = f"{rate:,.0f}", f"{rate / runner:.0f}x", f"{memory:.1f} MiB", f"{size:,} B"
        rows.append((f"lockstep, {count:,}", *cells))
    table(["", "Operations a second", "Ratio", "Peak memory", "output.xml"], rows)
