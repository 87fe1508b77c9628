"""On a machine that is unlike ours, the suite works or names what is missing."""

import shutil
import sys

import pytest
from harness import JUDGE, PLAN, ROBOT, SUITES

ONE_CASE = "--test", "Making A Directory*", PLAN


def test_python_without_memfd_create(robot):
    code = "import os, robot, sys; del os.memfd_create; robot.run_cli(sys.argv[1:])"
    robot(PLAN, command=(sys.executable, "-c", code)).assert_passed(14)


def test_busybox_is_named_and_its_setpriv_is_not_used(robot):
    tools = robot.folder / "tools"
    tools.mkdir()
    robot.script("exit 1", "tools/busybox")
    for name in ("setpriv", "mount"):
        (tools / name).symlink_to("busybox")
    env = {"PATH": f"{tools}:/usr/bin:/bin"}
    assert "'mount' is BusyBox's" in robot(*ONE_CASE, env=env).message
    robot(*ONE_CASE, env=env, FILESYSTEM="tmpfs").assert_passed(1)


def test_kernel_too_old_to_mark_tmpfs(robot):
    result = robot(*ONE_CASE, command=("setarch", "--uname-2.6", ROBOT), FILESYSTEM="tmpfs")
    assert "A tmpfs can be watched from Linux 5.13 on" in result.message


def test_architecture_whose_calls_have_no_names_skips_the_start_race(robot):
    result = robot(SUITES / "races/start.robot", command=("setarch", "linux32", ROBOT))
    assert "cannot name the system calls" in result.console
    assert "NOTHING JUDGED" in result.console


def test_script_without_an_interpreter_line_runs(robot, plain):
    script = robot.script("")
    script.write_text(f'exec {plain} "$@"\n')
    robot(*ONE_CASE, FA2JSON=script).assert_passed(1)


def test_watcher_on_the_path_that_sudo_dropped_stops_the_run(robot):
    if not shutil.which("sudo"):
        pytest.skip("There is no sudo.")
    robot.script("exit 1", "fa2json")
    sudo = "sudo", "-n", "env", "PATH=/usr/bin:/bin", f"TMPDIR={robot.scratch}", *JUDGE
    result = robot("-i", "plan", command=sudo, env={"PATH": f"{robot.folder}:/usr/bin:/bin"})
    assert "fa2json is on your PATH, but sudo dropped that" in result.message
