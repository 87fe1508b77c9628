"""Share the cases out among several runs of Robot, with pabot, and merge their results."""

import contextlib
import importlib.util
import math
import os
import sys
from collections import defaultdict
from pathlib import Path

from robot import result, running
from robot.api import logger
from robot.result import Result

from ..errors import SetupError
from ..system.sandbox import Sandbox
from ..text import last_lines
from . import merge, private, results
from .packaged import packaged_suites
from .run import checks_sigterm

# Roughly, in milliseconds: what a case with such a tag takes, and what any other, and a suite.
_COSTS = {"leaks": 450, "generated": 400, "overflow": 400, "stalled-reader": 1000, "replaced": 300}
_COSTS |= {"burst": 150, "races": 80, "start-up": 60, "mounts": 50, "arguments": 50}
_COST_OF_A_CASE, _COST_OF_A_SUITE = 12, 40
_WORTH_A_JOB = 300


def run(jobs: int, arguments: list[str]) -> int:
    """Run the packaged suites with Robot's options, and return an exit status."""
    if not importlib.util.find_spec("pabot"):
        raise SetupError("--jobs needs pabot: pip install robotframework-pabot")
    options = private.parse_options(arguments, packaged_suites())
    cases = list(options.suite.all_tests)
    shares = _shares(cases, jobs)
    logger.console(f"Running {len(cases)} cases in {len(shares)} jobs.")
    own = ["--variable", "SIGTERM_HAS_A_CASE:yes"] * any(map(checks_sigterm, cases))
    with contextlib.closing(Sandbox()) as sandbox:  # The jobs end even if this run is killed.
        sandbox.make_folder()
        merged = _run_pabot(sandbox, shares, [*own, *arguments])
    if len(list(merged.suite.all_tests)) != len(cases):
        raise SetupError("A job ended before it had run all its cases.")
    for subject in results.facts(merged.suite, results.SUBJECT):
        logger.console(f"Judged {subject}")
    return merge.summarise(merged, options.folder, **options.files)


def _shares(cases: list[running.TestCase], jobs: int) -> list[list[running.TestCase]]:
    """Deal the cases out, dearest first. The quick ones of a suite stay together."""
    units: defaultdict[object, list[running.TestCase]] = defaultdict(list)
    for case in cases:
        units[case.full_name if _cost([case]) > _WORTH_A_JOB else case.source].append(case)
    shares: list[list[running.TestCase]] = [[] for _ in range(min(jobs, len(units)))]
    for unit in sorted(units.values(), key=_cost, reverse=True):
        min(shares, key=_cost).extend(unit)
    return shares


def _cost(cases: list[running.TestCase]) -> int:
    own = (max(_COSTS.get(tag, _COST_OF_A_CASE) for tag in ("", *case.tags)) for case in cases)
    return sum(own) + _COST_OF_A_SUITE * len({case.source for case in cases})


def _run_pabot(
    sandbox: Sandbox, shares: list[list[running.TestCase]], arguments: list[str]
) -> Result:
    folder = Path(sandbox.folder)
    groups = ("{\n" + "".join(f"--test {c.full_name}\n" for c in share) + "}\n" for share in shares)
    (folder / "order").write_text("".join(groups), "utf-8")
    # pabot keeps a file in the folder that it runs in, but the jobs must run in the user's.
    robot = ["env", f"--chdir={Path.cwd()}", sys.executable, "-m", "robot"]
    pabot = [sys.executable, "-m", "pabot.pabot", "--command", *robot, "--end-command"]
    pabot += ["--no-pabotlib", "--no-rebot", "--testlevelsplit", "--ordering", "order"]
    pabot += ["--processes", str(len(shares)), *arguments, "--outputdir", str(folder)]
    pabot += ["--output", "output.xml", str(packaged_suites())]
    process = sandbox.tools.spawn(pabot, {**os.environ, "TMPDIR": sandbox.folder}, sandbox.folder)
    sandbox.tools.finish(process, math.inf)
    outputs = sorted(map(str, folder.glob("pabot_results/**/output.xml")))
    if len(outputs) != len(shares):
        raise SetupError(f"pabot did not finish its jobs:\n{last_lines(bytes(process.tail))}")
    merged, *others = (merge.read([Path(output)]) for output in outputs)
    for other in others:
        _graft(other.suite, merged.suite)
        merged.errors.add(other.errors)
    return merged


def _graft(suite: result.TestSuite, onto: result.TestSuite) -> None:
    """Join the folders of two runs. A file that both have run keeps both its set-ups."""
    onto.metadata.update(suite.metadata)
    onto.config(elapsed_time=max(onto.elapsed_time, suite.elapsed_time), end_time=None)
    for child in list(suite.suites):
        if same := [each for each in onto.suites if each.source == child.source and each.suites]:
            _graft(child, same[0])
        else:
            onto.suites.append(child)
    onto.suites = sorted(onto.suites, key=lambda each: str(each.source))
