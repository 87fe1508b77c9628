"""Stepping a watcher finds its races, on any kind of subject, and leaves nothing held."""

import os
import re
import signal
import subprocess

import pytest
from harness import BUNDLED, ROOT, SUITES, eventually, filtered

from Fa2jsonLibrary.system.ptrace import call_names

RACY = filtered("trusts-the-disk-without-reading-again")
ONE_CASE = "--test", "Creation Of A File In An Old Tree Is Raced", SUITES / "races"


def test_race_fails_alike_each_time_beside_a_busy_core(robot):
    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as busy:
        try:
            results = [robot(*ONE_CASE, FA2JSON=RACY, SHRINK_TIME="1ms").message for _ in range(3)]
        finally:
            busy.kill()
    assert len(set(results)) == 1
    assert re.search(r"make \d+ system calls, the last being \w+\n +Rename", results[0])


def test_right_watcher_behind_node_js_passes(robot):
    script = robot.script(f'{BUNDLED} "$@" | node {ROOT}/tests/watchers/relay.mjs nothing')
    robot("--test", "Generated Races*", *ONE_CASE, FA2JSON=script).assert_passed(2)


def test_children_that_start_by_vfork_while_it_is_held_are_followed(robot):
    script = robot.script(f'{BUNDLED} "$@" | while read -r line; do /bin/echo "$line"; done')
    race = "Check Every Interleaving    Make File    /d/f    AGAINST    Rename    /d    /e"
    suite = robot.suite(Case=["Make Directory    /d", race], Next=["Make File And Check    /a"])
    robot(suite, FA2JSON=script).assert_passed(2)


@pytest.mark.long
def test_generated_race_is_shrunk_to_a_file_that_fails(robot):
    options = {"FA2JSON": RACY, "OPERATIONS": 40_000, "SHRINK_TIME": "20s"}
    assert list(robot("--test", "Generated Races*", SUITES, **options).causes) == ["race"]
    assert "Let Watcher Run" in (robot.folder / "reproducers/race.robot").read_text()
    robot("reproducers/race.robot", FA2JSON=BUNDLED).assert_passed(1)


def test_watcher_that_is_traced_already_is_skipped(robot, plain):
    result = robot("--test", "Start Is*", *ONE_CASE, FA2JSON=f"strace -f -o /dev/null {plain}")
    outcomes = [(case.status, "being traced" in case.message) for case in result.tests.values()]
    assert outcomes == [("SKIP", True)] * 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_signal_while_it_is_held(robot, number):
    lines = ["Hold Watcher", "Make File    /f", "Let Watcher Run    2"]
    run = robot.start(robot.suite(Case=[*lines, "Run Tool    sleep    601    timeout=1h"]))
    assert eventually(lambda: any(b"\x00601" in line for line in robot.processes().values()))
    os.killpg(run.pid, number)
    assert robot.finish(run, killed=number == signal.SIGKILL).status != 0


def test_misuse(robot):
    cases = {
        "Check Every Interleaving    Touch File    /a": "is not an operation that can be raced",
        "Check Every Interleaving    Rename    /a": "Rename takes 2 paths",
        "Check Every Interleaving    Delete File    /a": "A race needs steps that succeed",
        "Let Watcher Run    1": "works between `Hold Watcher` and `Release Watcher`",
    }
    suite = robot.suite(**{f"Case {at}": [line] for at, line in enumerate(cases)})
    for message, words in zip(robot(suite).failures.values(), cases.values(), strict=True):
        assert words in message


def test_names_of_system_calls_are_those_of_the_header():
    checks = "".join(
        f'_Static_assert(SYS_{name} == {n}, "");\n' for n, name in call_names().items()
    )
    source = f"#include <sys/syscall.h>\n{checks}"
    subprocess.run(["cc", "-fsyntax-only", "-x", "c", "-"], input=source.encode(), check=True)
    assert checks
