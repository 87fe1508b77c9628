"""Choosing the subject, and running the plan in every way that users do."""

import os
import shutil
import sys

import pytest
from harness import BUNDLED, PLAN, ROOT, SUITES


def judged(result):
    result.assert_passed(14)
    subject = result.suite.metadata["Subject"].strip("`")
    assert f"Judging {subject}" in result.console
    return subject


def test_bundled_watcher_is_the_default_from_any_folder(robot):
    (robot.folder / "fa2json").mkdir()  # The user's own project must not shadow it.
    (robot.folder / "fa2json/__init__.py").write_text("raise SystemExit(9)")
    result = robot(PLAN)
    assert "the bundled watcher" in judged(result)
    assert all(list(test.tags) == ["plan"] for test in result.tests.values())
    assert (robot.folder / "log.html").stat().st_size


def test_variable_beats_environment_which_beats_path(robot, plain):
    for name in ("fa2json", "from-environment", "from-variable"):
        shutil.copy(plain, robot.folder / name)
    env = {"PATH": f"{robot.folder}:{os.environ['PATH']}"}
    assert judged(robot(PLAN, env=env)) == f"{robot.folder}/fa2json (found on PATH)"
    env["FA2JSON"] = "from-environment"
    assert "from-environment" in judged(robot(PLAN, env=env))
    assert "from-variable" in judged(robot(PLAN, env=env, FA2JSON="from-variable"))


@pytest.mark.parametrize(
    "command",
    [
        "./my dir/the watcher",
        "my dir/the watcher",
        "'my dir/the watcher'",
        '  "./my dir/the watcher"\r',
        r"my\ dir/the\ watcher",
        "~/my dir/the watcher",
        "nice -n 1 './my dir/the watcher'",
        "A=b './my dir/the watcher'",
        "./my dir/wrapper --flag 'two words'",
        "here",
    ],
)
def test_command_is_taken_as_people_type_it(robot, plain, command):
    (robot.folder / "my dir").mkdir()
    shutil.copy(plain, robot.folder / "my dir/the watcher")
    shutil.copy(plain, robot.folder / "here")
    robot.script(f'test "$1,$2" = "--flag,two words" && exec {plain} "$3"', "my dir/wrapper")
    assert "named by FA2JSON" in judged(robot(PLAN, FA2JSON=command, env={"HOME": robot.folder}))


def test_relative_script_argument_survives_a_change_of_folder(robot, plain):
    robot.script(f'exec {plain} "$@"')
    robot(SUITES / "robustness/arguments.robot", FA2JSON="sh watcher").assert_passed(8)


def test_command_that_needs_its_own_folder_skips_only_the_case_that_leaves_it(robot):
    arguments = "--outputdir", robot.folder, SUITES / "robustness/arguments.robot"
    result = robot(*arguments, FA2JSON=f"{sys.executable} -m fa2json", cwd=ROOT)
    result.assert_passed(7)
    assert "only from its own folder" in result.tests["Dot Means The Current Directory"].message


def test_plan_uses_one_watcher_in_any_order(robot, plain):
    script = robot.script(f'exec {plain} "$@"')
    robot("--randomize", "all:7", PLAN, FA2JSON=script).assert_passed(14)
    assert robot.starts() == 1


def test_failed_cases_pass_when_rerun(robot, plain):
    script = robot.script(f"{plain} \"$@\" | sed -u 's/dir_b_moved/stale/'")
    failed = robot("--output", "first.xml", PLAN, FA2JSON=script).status
    assert failed == 3
    robot("--rerunfailed", "first.xml", PLAN, FA2JSON=plain).assert_passed(failed)


def test_wrapper_that_exits_and_leaves_its_child_running_passes(robot):
    script = robot.script(f'setsid {BUNDLED} "$@" &')
    robot(PLAN, SUITES / "robustness/order.robot", FA2JSON=script).assert_passed()


def test_late_starter_misses_nothing(robot, plain):
    robot(PLAN, FA2JSON=robot.script(f'sleep 2; exec {plain} "$@"')).assert_passed(14)


def test_dry_run_needs_no_volume_and_catches_a_misspelt_flag(robot):
    robot("--dryrun", SUITES, FA2JSON="/missing").assert_passed()
    suite = robot.suite(
        A=["Event Should Be Reported    CRAETE    name=/a"],
        B=["Events Should Be    CREATE    /a    DELEET    /b"],
    )
    failures = robot("--dryrun", suite).failures
    assert "'CRAETE' is not a flag" in failures["A"]
    assert "'DELEET' is not a flag" in failures["B"]
