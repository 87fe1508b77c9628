"""Each way to type a variable does what was meant, or stops with a message."""

import os
import shutil

import pytest
from harness import PLAN, ROBOT

ONE_CASE = "--test", "Making A Directory*", PLAN


@pytest.mark.parametrize(
    ("option", "meant"),
    [
        ("FA2JSON=/bin/false", "FA2JSON"),
        ("FA2JSON=env A=b:c watcher", "FA2JSON"),
        ("FA2JSON /bin/false", "FA2JSON"),
        ("FA2JOSN:/bin/false", "FA2JSON"),
        ("WATCHER:/bin/false", "FA2JSON"),
        ("filesystem = xfs", "FILESYSTEM"),
        ("FILESYSTEM xfs", "FILESYSTEM"),
        ("FS:xfs", "FILESYSTEM"),
        ("TIMEOUT=9", "TIMEOUT"),
        ("SEED=2", "SEED"),
        ("OPERATION:5", "OPERATIONS"),
        ("SHRINK-TIME:5", "SHRINK_TIME"),
        ("KNOWN_FAILURE:x.txt", "KNOWN_FAILURES"),
    ],
)
def test_option_that_would_go_unheard_stops_the_run(robot, option, meant):
    assert f"Write --variable {meant}:VALUE" in robot("-v", option, *ONE_CASE).message


@pytest.mark.parametrize("option", ["filesystem:tmpfs", "File System: tmpfs", "FILESYSTEM:TMPFS"])
def test_spelling_that_robot_understands_is_taken(robot, option):
    assert ", on tmpfs" in robot("-v", option, "-v", "BROWSER:x", *ONE_CASE).console


def test_variable_of_a_users_own_suite_may_look_like_ours(robot):
    suite = robot.suite(Case=["Make File    /${OPERATION}"])
    robot(suite, OPERATION="copy").assert_passed(1)


def test_environment_is_taken_and_announced(robot):
    result = robot(*ONE_CASE, env={"filesystem": "tmpfs", "TIMEOUT": "30", "SEED": "7"})
    result.assert_passed(1)
    assert "on tmpfs (FILESYSTEM=tmpfs, TIMEOUT=30, SEED=7 from the environment)" in result.console


@pytest.mark.parametrize("value", ["30000", "1", "true"])
def test_timeout_that_is_another_programs_is_never_used(robot, value):
    assert "If it is there for another program" in robot(*ONE_CASE, env={"TIMEOUT": value}).message
    robot(*ONE_CASE, env={"TIMEOUT": value}, TIMEOUT="5s").assert_passed(1)


def test_choice_that_sudo_dropped_stops_the_run(robot):
    if not shutil.which("sudo"):
        pytest.skip("There is no sudo.")
    sudo = ("sudo", "-n", "env", f"TMPDIR={robot.scratch}", "PYTHONDONTWRITEBYTECODE=1", ROBOT)
    result = robot(*ONE_CASE, command=sudo, env={"FA2JSON": "/bin/false", "PATH": os.defpath})
    assert "FA2JSON was in the environment, and sudo dropped it" in result.message
