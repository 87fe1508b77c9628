"""Nothing is left, however a run ends. `Robot.finish` looks for what this run made."""

import os
import random
import signal
import time

import pytest
from harness import BIN, JUDGE, PLAN, SUITES, eventually

# Its watcher is in another session, beside a process that only SIGKILL ends.
FORKING_WRAPPER = "(trap '' TERM HUP INT; setsid sleep 600 >/dev/null &)\nsetsid --wait {} \"$@\""
SIGNALS = {
    "ctrl-c": [signal.SIGINT],
    "ctrl-c-twice": [signal.SIGINT, signal.SIGINT],
    "sigterm": [signal.SIGTERM],
    "sighup": [signal.SIGHUP],
    "sigkill": [signal.SIGKILL],
}


def start_waiting(robot, *options, paused=False, **variables):
    """Start a run, and return it once its case is waiting on a tool."""
    pause = ["Pause Watcher"] * paused
    suite = robot.suite(Case=[*pause, "Run Tool    sleep    601    timeout=1h"])
    run = robot.start(*options, suite, **variables)
    assert eventually(lambda: any(b"\x00601" in line for line in robot.processes().values()))
    assert len(robot.leftovers(run.pid)) >= 5  # The check sees a folder, a device and processes.
    return run


@pytest.mark.parametrize("paused", [False, True], ids=["running", "paused"])
@pytest.mark.parametrize("name", SIGNALS)
def test_signal_with_a_forking_wrapper(robot, plain, name, paused):
    wrapper = robot.script(FORKING_WRAPPER.format(plain))
    run = start_waiting(robot, paused=paused, FA2JSON=wrapper, TIMEOUT="1s")
    for number in SIGNALS[name]:
        os.killpg(run.pid, number)
        if len(SIGNALS[name]) > 1:  # Two pending signals would count as one.
            eventually(lambda: b"601" not in b"".join(robot.processes().values()))
    assert robot.finish(run, killed=name in ("sighup", "sigkill")).status != 0


def test_skipteardownonexit(robot):
    run = start_waiting(robot, "--skipteardownonexit")
    os.killpg(run.pid, signal.SIGINT)
    assert not robot.finish(run).suite.has_teardown


def test_ctrl_c_during_teardown(robot, plain):
    stubborn = f"trap 'touch {robot.folder}/terminated' TERM; {plain} \"$@\"; sleep 600"
    run = robot.start(PLAN, FA2JSON=robot.script(stubborn), TIMEOUT="1 hour")
    assert eventually((robot.folder / "terminated").exists)
    os.killpg(run.pid, signal.SIGINT)
    assert robot.finish(run).status != 0


def test_robots_own_timeout_spares_the_next_case(robot):
    suite = robot.suite(
        Slow=["[Timeout]    0.5s", "Pause Watcher", "Run Tool    sleep    600    timeout=1h"],
        Next=["Make File And Check    /a"],
    )
    assert robot(suite).failures == {"Slow": "Test timeout 500 milliseconds exceeded."}


def test_daemon_that_a_tool_left_on_the_volume(robot):
    suite = robot.suite(Case=["Run Tool    sh    -c    sleep 600 & setsid sleep 600 &"])
    robot(suite).assert_passed(1)


def test_sigkill_with_helper_processes(robot):
    lines = [
        "Switch Process",
        "Open File    /f    create for writing",
        "Run Tool    sleep    601    timeout=1h",
    ]
    run = robot.start(robot.suite(Case=lines))
    assert eventually(lambda: any(b"\x00601" in line for line in robot.processes().values()))
    os.kill(run.pid, signal.SIGKILL)
    robot.finish(run, killed=True)


def test_sigkill_at_any_moment(robot, plain):
    wrapper = robot.script(f'{plain} "$@" & wait')
    moments = random.Random(1)
    for _ in range(25):
        run = robot.start(SUITES / "events/mounts.robot", FA2JSON=wrapper)
        eventually(lambda run=run: set(robot.processes()) - {run.pid})
        time.sleep(moments.random() ** 3 * 0.3)  # Mostly during set-up.
        os.killpg(run.pid, signal.SIGKILL)
        robot.finish(run, killed=True)


def test_keeper_killed(robot, plain):
    run = robot.start(SUITES / "workload/generated.robot", FA2JSON=plain, OPERATIONS=10**7)
    assert eventually(
        lambda: any(os.fsencode(plain) + b"\0/" in line for line in robot.processes().values())
    )
    keeper = min(pid for pid, line in robot.processes().items() if b"system.keeper" in line)
    os.kill(keeper, signal.SIGKILL)
    assert "The keeper process" in "".join(robot.finish(run).failures.values())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_signal_to_a_run_in_jobs(robot, plain, number):
    run = robot.start("--jobs", "2", "-i", "plan", "-i", "rename", command=JUDGE, FA2JSON=plain)
    watching = os.fsencode(plain) + b"\0" + os.fsencode(robot.scratch)
    assert eventually(lambda: any(watching in line for line in robot.processes().values()))
    os.killpg(run.pid, number)
    assert robot.finish(run, killed=True).status != 0


def test_runs_side_by_side(robot):
    runs = [robot.start("--outputdir", number, PLAN) for number in range(6)]
    assert [run.wait() for run in runs] == [0] * 6
    for run in runs:
        robot.finish(run)


@pytest.mark.parametrize(
    "split",
    [[], pytest.param(["--testlevelsplit"], marks=pytest.mark.long)],
    ids=["by-file", "by-case"],
)
def test_pabot(robot, split):
    """Split by case, this also runs each case of the plan alone."""
    env = {"PATH": f"{BIN}:{os.environ['PATH']}"}
    selection = "--include", "plan", "--include", "signals", "--xunit", "xunit.xml", SUITES
    command = BIN / "pabot", "--no-pabotlib", "--processes", "3", *split
    robot(*selection, command=command, env=env).assert_passed(18)
    summary = robot("--summarise", "output.xml", command=JUDGE)
    assert "Test plan:    14 of 14 passed\nRobustness:   4 of 4 passed\nPASSED" in summary.console
    assert (robot.folder / "log.html").read_text().count("<th>Test plan</th>") == 1
    assert 'tests="18"' in (robot.folder / "xunit.xml").read_text()
