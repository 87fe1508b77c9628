"""Every faulty watcher fails the case meant for it, and every legal one passes the whole run."""

import os
import shutil
import subprocess

import pytest
from harness import NO_PAGES, PLAN, ROOT, SUITES, build, filtered
from robot import api
from watchers.causes import causes_of
from watchers.filter import VARIANTS

FAULTS = [name for name, variant in VARIANTS.items() if variant.case]
# Their one case is told another cause than the one that they ought to be told.
MISNAMED = ("one-in-a-thousand-lost", "other-users-ignored", "lock-files-ignored", "debounced")
DIALECTS = [name for name, variant in VARIANTS.items() if not variant.case and "lacks" not in name]
# These would undo some of the others.
OTHER_WAYS = ["modify-on-every-line", "merged-bits", "unescaped-text"]


def test_case_names_are_unique_and_every_tag_is_described(cases):
    assert len(cases) == api.TestSuiteBuilder().build(SUITES).test_count
    lines = (ROOT / "resources/tags.args").read_text().splitlines()
    described = {line.split()[1].split(":")[0] for line in lines if line.startswith("--tagdoc")}
    used = {tag for case in cases.values() for tag in case.tags if "formerly:" not in tag}
    assert used == described - {"known-failure", "not-run"}


def test_dialects_together_pass_the_whole_run(robot):
    names = [name for name in DIALECTS if name not in (*OTHER_WAYS, "slow-start")]
    robot(SUITES, FA2JSON=filtered("+".join(names))).assert_passed()
    robot(PLAN, SUITES / "races/start.robot", FA2JSON=filtered("slow-start")).assert_passed(15)


def test_other_dialects_pass_the_whole_run_in_a_wrapper_and_with_the_rust_coreutils(robot):
    """The watcher is a background job in another session, and its output goes through a pipe."""
    watcher = filtered("+".join(OTHER_WAYS))
    wrapper = robot.script(
        f'mkfifo -m 600 "$0.$$"; cat "$0.$$" &\nsetsid --wait {watcher} "$@" >"$0.$$"'
    )
    tools = robot.folder / "tools"
    tools.mkdir()
    for name in "cat chmod cp ln ls mkdir mkfifo mv rm rmdir touch true truncate".split():  # noqa: SIM905
        (tools / name).symlink_to(shutil.which("coreutils"))
    assert b"GNU" not in subprocess.check_output([tools / "touch", "--version"])
    path = robot.script(f'PATH={os.defpath} exec {wrapper} "$@"', "with-gnu-tools")
    robot(SUITES, FA2JSON=path, env={"PATH": f"{tools}:{os.environ['PATH']}"}).assert_passed()


@pytest.mark.long
@pytest.mark.parametrize("name", DIALECTS)
def test_dialect_passes_the_whole_run(robot, name):
    robot(SUITES, FA2JSON=filtered(name)).assert_passed()


@pytest.mark.parametrize("name", FAULTS)
def test_fault_fails_its_case(robot, cases, name):
    _, _, case, message = VARIANTS[name]
    # A small leak takes long to be sure of.
    options = {"FA2JSON": filtered(name), "TIMEOUT": "30s" if "Resources" in case else "1s"}
    result = robot(*NO_PAGES, "--test", case, cases[case].source, **options)
    assert message in result.failures.get(case, "it passed")
    assert "setup failed" not in result.message.lower()
    assert "over the limit" not in result.message
    is_right = set(result.causes) <= causes_of(name)
    if name in MISNAMED and not is_right:
        pytest.xfail(f"It is told {list(result.causes)}.")
    assert is_right, result.console


def test_watcher_in_the_style_of_the_manual_page_keeps_up(robot, compiled):
    selection = ("-i", "plan", "-i", "events", "-i", "lockstep", "-i", "signals", "-i", "arguments")
    robot(*selection, "-e", "replaced", SUITES, FA2JSON=compiled("polling.c")).assert_passed()


@pytest.mark.parametrize("fault", ["deleted-suffix-on-every-removal", "hangs-on-delete"])
def test_fault_in_removal_fails_only_cases_that_remove(robot, fault):
    selection = "-i", "plan", "-i", "silence", "-i", "write", SUITES
    result = robot(*selection, FA2JSON=filtered(fault), TIMEOUT="1s")
    assert all(name.startswith("Removing") for name in result.failures)
    assert len(result.failures) == 4


def test_what_a_watcher_says_of_the_markers_directory_fails_no_silent_case(robot):
    fault = filtered("parent-attrib-with-every-create")
    robot("--include", "silence", SUITES, FA2JSON=fault).assert_passed(12)


def test_case_whose_premise_does_not_hold_is_skipped(robot):
    selection = "--test", "Directory That Reuses An Inode*", SUITES
    robot(*selection).assert_passed(1)
    [case] = robot(*selection, FILESYSTEM="tmpfs").tests.values()
    assert (case.status, case.message) == ("SKIP", "The filesystem did not reuse the inode number.")


def test_known_limits_can_be_skipped(robot, plain):
    result = robot("--skiponfailure", "lag", "-t", "File Keeps The Path*", SUITES, FA2JSON=plain)
    assert result.status == 0
    assert any(test.skipped for test in result.tests.values())


def test_c_watcher_that_asks_for_every_further_bit_keeps_up(robot):
    program = build(robot.folder / "further", change=("FAN_ATTRIB |", "0xcf3 | FAN_ATTRIB |"))
    selection = ("--include", "plan", "--include", "events", "--include", "lockstep")
    robot(*selection, SUITES, FA2JSON=program).assert_passed()


def test_one_fault_fails_only_its_own_cases(robot):
    suites = SUITES / "events/file_types.robot", SUITES / "robustness/signals.robot"
    crashing = robot(*suites, FA2JSON=filtered("crashes-on-dangling-links"))
    assert list(crashing.failures) == ["Dangling Symlink"]
    stubborn = robot(*suites, FA2JSON=filtered("ignores-sigterm"), TIMEOUT="1s")
    assert list(stubborn.failures) == [
        "Watcher Ends On SIGTERM",
        "Watcher Ends On SIGTERM While Its Reader Stalls",
    ]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('exec timeout -s KILL 1 {} "$@"', "exits-after-a-time"),
        ('{} "$@" | (timeout 1 cat; exec sleep 600)', "hangs-after-a-time"),
    ],
)
def test_watcher_that_gives_up_after_a_time(robot, plain, body, cause):
    options = {"FA2JSON": robot.script(body.format(plain)), "ENDURANCE": "1.1s", "TIMEOUT": "0.5s"}
    assert list(robot("-t", "*After An Idle Time", SUITES, **options).causes) == [cause]
