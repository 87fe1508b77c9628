"""One whole run on the plain C watcher, and all that its maintainer does with the results."""

import os
import re
import shutil

import pytest
from harness import BUNDLED, JUDGE, QUICK, ROOT, SUITES, Robot, make

from benchmarks import reproducers

pytestmark = pytest.mark.xdist_group("plain")
CAUSES = [
    *("path-of-the-reading", "no-path-once-gone", "deleted-suffix"),
    *("unescaped-invalid-utf8", "long-path-cut", "deaf-once-replaced"),
]


@pytest.fixture(scope="module")
def run(tmp_path_factory, plain):
    robot = Robot(tmp_path_factory.mktemp("plain"))
    return make(robot, "test", f"FA2JSON={plain}", "TIMEOUT=2s", robot_options="")


def test_whole_run_fails_only_where_it_is_wrong(run):
    limits = {"lag", "removed-directories", "invalid-utf8", "long-paths", "races", "replaced"}
    limits |= {"backlog", "processes", "free-running"}
    failed = [test for test in run.tests.values() if test.failed]
    assert all(limits & set(test.tags) for test in failed)
    assert {tag for test in failed for tag in test.tags} >= limits
    assert not any({"plan", "events"} & set(test.tags) for test in failed)
    assert not any("over the limit" in test.message for test in failed)


def test_summary_is_brief_and_has_its_causes_most_basic_first(run):
    assert re.findall(r"^\d+\. (\S+)", run.console, re.MULTILINE) == CAUSES
    assert "Test plan:    14 of 14 passed" in run.console
    assert run.console.count("To mend it: ") == 1
    assert run.console.count("LACKS=past-paths allows it") == 2
    assert len(run.console.splitlines()) <= 75


def test_each_reproducer_tells_it_from_a_right_watcher(run, plain, monkeypatch):
    monkeypatch.setenv("TIMEOUT", "1")
    folder = run.folder / "reproducers"
    assert sorted(path.stem for path in folder.glob("*.sh")) == sorted(CAUSES)
    assert list(reproducers.faults_of(folder, str(plain), BUNDLED)) == []


def test_again_says_what_is_mended_and_keeps_the_files(run, robot):
    def files():
        return {path: path.read_bytes() for path in run.folder.rglob("*.*") if path.is_file()}

    before, where = files(), f"-d {run.folder}"
    still = make(robot, "again", "CAUSE=deleted-suffix", robot_options=where)
    assert (still.status != 0, "deleted-suffix: still there" in still.console) == (True, True)
    mended = robot("--again", "-d", run.folder, command=JUDGE, FA2JSON=BUNDLED)
    assert (mended.status, mended.console.count(": MENDED")) == (0, len(CAUSES))
    assert before.items() <= files().items()
    assert "It has: deaf-once" in robot("--again", "x", "-d", run.folder, command=JUDGE).console


def test_own_file_is_green_in_any_order_selection_filesystem_and_number_of_jobs(run, robot, plain):
    known = shutil.copy(run.folder / "failures.txt", robot.folder / "known.txt")
    options = {"FA2JSON": plain, "KNOWN_FAILURES": known, "TIMEOUT": "2s"}
    result = robot("--jobs", "2", "--randomize", "all:3", command=JUDGE, **options)
    assert (result.status, result.failures) == (0, {})
    assert len(result.tests) == len(run.tests)
    assert {name for name, test in result.tests.items() if "known-failure" in test.tags} >= {
        name for name in run.failures if "unsteady" not in run.tests[name].tags
    }
    assert robot("-X", "-i", "lag", *QUICK, FILESYSTEM="tmpfs", **options).status == 0


def test_file_that_the_last_release_wrote_still_excuses_it(robot, plain):
    known = ROOT / "tests/stored/plain-1.txt"
    result = robot(
        "-e", "events", "-e", "leaks", SUITES, FA2JSON=plain, KNOWN_FAILURES=known, TIMEOUT="2s"
    )
    assert (result.status, result.failures) == (0, {})


def test_past_paths_leaves_only_its_other_faults(robot, plain):
    left_out = [
        f"--exclude={tag}" for tag in ("leaks", "burst", "names", "replaced", "free-running")
    ]
    result = robot(*left_out, SUITES, FA2JSON=plain, LACKS="past-paths")
    assert sorted(result.causes) == sorted(CAUSES[2:5]), os.linesep.join(result.failures.values())
