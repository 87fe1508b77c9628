"""``python -m benchmarks [NAME...]``, as root."""

import argparse
import tempfile
from pathlib import Path

from . import endurance, failing, mutants, suite, tools, watcher
from .common import build_plain_watcher

_QUICK = {"suite": suite.plan_and_whole_run, "watcher": watcher.measure, "workload": suite.lockstep}
_LONG = {
    "scorecard": tools.scorecard,
    "findings": tools.findings,
    "steadiness": endurance.steadiness,
    "causes": failing.causes,
    "new-faults": failing.new_faults,
    "known": endurance.known_failures,
    "leaks": failing.leaks,
    "mutants": mutants.measure,
    "million": endurance.million,
}

parser = argparse.ArgumentParser(prog="make bench BENCH=")
parser.add_argument("names", nargs="*", help=f"any of {', '.join(_QUICK | _LONG)}")
names = parser.parse_args().names or list(_QUICK)
if unknown := set(names) - set(_QUICK | _LONG):
    parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
with tempfile.TemporaryDirectory() as folder:
    build_plain_watcher(Path(folder))
    for name in names:
        print(f"\n## {name}\n", flush=True)
        (_QUICK | _LONG)[name](Path(folder))
