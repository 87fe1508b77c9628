"""Every faulty watcher fails the case meant for it, and every legal one passes the whole run."""

import os
import shutil
import subprocess

import pytest
from harness import BUNDLED, PLAIN_SOURCE, ROOT, SUITES, filtered
from robot import api
from watchers.causes import causes_of
from watchers.filter import VARIANTS

FAULTS = [name for name, variant in VARIANTS.items() if variant.case]
MISNAMED = (
    *("invalid-names-skipped", "one-in-a-thousand-lost", "same-name-rename-dropped"),
    *("one-parent-for-both-sides", "one-name-length-dropped", "doubt-not-admitted"),
    *("guesses-which-rename-replaced", "repeats-in-a-read-dropped", "exchange-as-one-rename"),
    *("other-users-ignored", "lock-files-ignored"),
)
DIALECTS = [name for name, variant in VARIANTS.items() if not variant.case and "lacks" not in name]


@pytest.fixture(scope="session")
def cases():
    return {test.name: test for test in api.TestSuiteBuilder().build(SUITES).all_tests}


def test_case_names_are_unique_and_every_tag_is_described(cases):
    assert len(cases) == api.TestSuiteBuilder().build(SUITES).test_count
    lines = (ROOT / "resources/tags.args").read_text().splitlines()
    described = {line.split()[1].split(":")[0] for line in lines if line.startswith("--tagdoc")}
    assert {tag for case in cases.values() for tag in case.tags} == described - {
        "known-failure",
        "not-run",
    }


@pytest.mark.parametrize("name", DIALECTS)
def test_dialect_passes_the_whole_run(robot, name):
    robot(SUITES, FA2JSON=filtered(name)).assert_passed()


@pytest.mark.parametrize("name", FAULTS)
def test_fault_fails_its_case(robot, cases, name):
    _, _, case, message = VARIANTS[name]
    timeout = (
        "30s" if case.startswith("Resources") else "2s"
    )  # A small leak takes long to be sure of.
    options = {"FA2JSON": filtered(name), "TIMEOUT": timeout, "SHRINK_TIME": "10s"}
    result = robot("--test", case, cases[case].source, **options)
    assert message in result.failures.get(case, "it passed")
    assert "setup failed" not in result.message.lower()
    assert "over the limit" not in result.message
    is_right = set(result.causes) <= causes_of(name)
    if name in MISNAMED and not is_right:
        pytest.xfail(f"It is told {list(result.causes)}.")
    assert is_right


def test_watcher_in_the_style_of_the_manual_page_keeps_up(robot, compiled):
    selection = ("-i", "plan", "-i", "events", "-i", "lockstep", "-i", "signals", "-i", "arguments")
    robot(*selection, "-e", "replaced", SUITES, FA2JSON=compiled("polling.c")).assert_passed()


@pytest.mark.parametrize("fault", ["deleted-suffix-on-every-removal", "hangs-on-delete"])
def test_fault_in_removal_fails_only_cases_that_remove(robot, fault):
    selection = "-i", "plan", "-i", "silence", "-i", "write", SUITES
    result = robot(*selection, FA2JSON=filtered(fault), TIMEOUT="2s")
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


def test_right_watcher_passes_with_the_rust_coreutils(robot):
    tools = robot.folder / "tools"
    tools.mkdir()
    for name in "cat chmod cp ln ls mkdir mkfifo mv rm rmdir touch true truncate".split():  # noqa: SIM905
        (tools / name).symlink_to(shutil.which("coreutils"))
    assert b"GNU" not in subprocess.check_output([tools / "touch", "--version"])
    if shutil.which("gnutouch"):
        pytest.skip("The library prefers the GNU copies that this machine has.")
    robot(SUITES, env={"PATH": f"{tools}:{os.environ['PATH']}"}).assert_passed()


def test_wrapper_with_children_passes_the_whole_run(robot):
    """Its watcher is a background job in another session, and its output goes through a pipe."""
    wrapper = robot.script(
        f'mkfifo -m 600 "$0.$$"; cat "$0.$$" &\nsetsid --wait {BUNDLED} "$@" >"$0.$$"'
    )
    robot(SUITES, FA2JSON=wrapper).assert_passed()


def test_plain_watcher_fails_only_where_it_is_wrong(robot, plain):
    result = robot(SUITES, FA2JSON=plain)
    limits = {"lag", "removed-directories", "invalid-utf8", "long-paths", "races", "replaced"}
    limits |= {"backlog", "processes", "free-running"}
    failed = [test for test in result.tests.values() if test.failed]
    assert all(limits & set(test.tags) for test in failed)
    assert {tag for test in failed for tag in test.tags} >= limits
    assert not any({"plan", "events"} & set(test.tags) for test in failed)
    assert not any("over the limit" in test.message for test in failed)


def test_known_limits_can_be_skipped(robot, plain):
    result = robot("--skiponfailure", "lag", SUITES / "robustness/lag.robot", FA2JSON=plain)
    assert result.status == 0
    assert any(test.skipped for test in result.tests.values())


def test_c_watcher_that_asks_for_every_further_bit_keeps_up(robot):
    source = PLAIN_SOURCE.read_text().replace("FAN_ATTRIB |", "0xcf3 | FAN_ATTRIB |")
    program = robot.folder / "further"
    subprocess.run(["cc", "-x", "c", "-o", program, "-"], input=source.encode(), check=True)
    selection = ("--include", "plan", "--include", "events", "--include", "lockstep")
    robot(*selection, SUITES, FA2JSON=program).assert_passed()


def test_one_fault_fails_only_its_own_cases(robot):
    suites = SUITES / "events/file_types.robot", SUITES / "robustness/signals.robot"
    crashing = robot(*suites, FA2JSON=filtered("crashes-on-dangling-links"))
    assert list(crashing.failures) == ["Dangling Symlink"]
    stubborn = robot(*suites, FA2JSON=filtered("ignores-sigterm"), TIMEOUT="2s")
    assert list(stubborn.failures) == [
        "Watcher Ends On SIGTERM",
        "Watcher Ends On SIGTERM While Its Reader Stalls",
    ]
