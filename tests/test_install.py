"""An installed copy, the Makefile's targets, and the examples in the docs."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from harness import ROOT, as_a_robot_file, filtered, make

from Fa2jsonLibrary import __version__
from Fa2jsonLibrary.volume.operations import MAKE_FILE

DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def documented_suites(folder):
    blocks = re.findall(
        r"```robotframework\n(.*?)```", "".join(doc.read_text() for doc in DOCS), re.DOTALL
    )
    assert blocks
    folder.mkdir()
    for number, block in enumerate(blocks):
        (folder / f"example_{number}.robot").write_text(block)
    return folder


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the working tree."""
    copy = tmp_path_factory.mktemp("source") / "project"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "results", "__pycache__"))
    identity = "-c", "user.name=test", "-c", "user.email=test@example.com"
    clean = {"PATH": os.environ["PATH"]}  # A git hook's GIT_DIR would point at the real one.
    for arguments in (["init"], ["add", "."], [*identity, "commit", "--message=copy"]):
        run("git", *arguments, cwd=copy, env=clean)
    return copy


@pytest.mark.parametrize("way", ["wheel", pytest.param("git", marks=pytest.mark.long)])
def test_installed_copy(robot, source, way):
    venv, package = robot.folder / "venv", f"git+file://{source}"
    if way == "wheel":
        run(sys.executable, "-m", "build", "--outdir", robot.folder, source)
        [package] = robot.folder.glob("*.whl")
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", package)
    assert {path.name for path in venv.glob("bin/fa2json*")} == {
        "fa2json-test",
        "fa2json-reference",
    }
    assert not list(venv.glob("lib/*/site-packages/suites"))

    judge = [venv / "bin/fa2json-test"]
    assert len(robot("--dryrun", command=judge).tests) > 250
    failing = robot("-i", "plan", command=judge, FA2JSON=filtered("no-ondir-on-rename"))
    assert "To mend it: Print the mask" in failing.console
    assert (robot.folder / "reproducers/ondir-missing.sh").exists()
    result = robot("-i", "plan", command=judge)
    result.assert_passed(14)
    assert f"Judging {venv}/bin/python" in result.console
    assert len(result.console.splitlines()) <= 15
    assert "KNOWN_FAILURES" in run(venv / "bin/fa2json-test", "--help")
    assert run(venv / "bin/fa2json-test", "--version").startswith(f"fa2json-test {__version__} ")
    (robot.folder / "shrunk.robot").write_text(as_a_robot_file([MAKE_FILE("/a")]))
    robot("shrunk.robot", command=[venv / "bin/robot"]).assert_passed(1)
    reference = venv / "bin/fa2json-reference"
    robot("-i", "plan", command=[venv / "bin/fa2json-test"], FA2JSON=reference).assert_passed(14)
    robot(documented_suites(robot.folder / "own"), command=[venv / "bin/robot"]).assert_passed()


def test_make_test_passes_on_a_subject_with_awkward_characters(robot, plain):
    subject = shutil.copy(plain, robot.folder / "it's a $watcher #1")
    result = make(robot, "test", f"FA2JSON={subject}", "FILESYSTEM=xfs")
    result.assert_passed(14)
    assert "$watcher #1' (named by FA2JSON), on xfs" in result.console
    assert make(robot, "test", "FA2JSON=/missing").status != 0
    assert "FA2JSON is empty" in make(robot, "test", "FA2JSON=").console


@pytest.mark.parametrize(
    ("arguments", "env", "words", "passes"),
    [
        ([], {"FILESYSTEM": "xfs"}, "on xfs (FILESYSTEM=xfs from the environment)", True),
        (["filesystem=xfs"], {}, "on xfs", True),
        (["FILESYSTEM=tmpfs", "CC=clang"], {"FILESYSTEM": "xfs"}, "on tmpfs", True),
        (["TIMEOUT=5s"], {"TIMEOUT": "30000"}, "on ext4", True),
        ([], {"FA2JSON": ""}, "FA2JSON is empty in the environment", False),
        (["FILESYSTEM="], {}, "FILESYSTEM is empty", False),
        (["FILESYTEM=xfs"], {}, "Write --variable FILESYSTEM:VALUE", False),
        (["FA2JSON:/bin/false"], {}, "Write FA2JSON=/bin/false", False),
    ],
)
def test_make_does_what_was_meant_or_stops(robot, arguments, env, words, passes):
    result = make(robot, "test", *arguments, env=env)
    assert words in result.console
    assert (result.status == 0) == passes


def test_make_test_is_brief_and_says_whom_it_judged(robot):
    passing = make(robot, "test")
    assert len(passing.console.splitlines()) <= 8
    assert "PASSED, by the bundled watcher" in passing.console
    verbose = make(robot, "test", robot_options="--include plan --console verbose")
    assert verbose.console.count("| PASS |") > 14


def test_jobs_give_one_log_one_summary_and_one_file_of_failures(robot):
    watcher = f"FA2JSON={filtered('no-ondir-on-rename')}"
    result = make(robot, "test", "JOBS=2", watcher, robot_options="-i plan -i rename")
    assert "in 2 jobs" in result.console
    assert result.console.count("1. ondir-missing") == 1
    listed = (robot.folder / "failures.txt").read_text()
    assert len(result.failures) > 1
    assert all(name in listed for name in result.failures)
    assert (robot.folder / "reproducers/ondir-missing.robot").exists()
    assert "whole number" in make(robot, "test", "JOBS=two").console


def test_make_soak_explores(robot):
    quick = "-t Generated* -t *Time -t Making*A*Directory*"
    result = make(robot, "soak", "OPERATIONS=20", "ENDURANCE=50ms", robot_options=quick)
    result.assert_passed(6)
    assert result.console.count("PASSED") == 3
    assert result.suite.metadata["Seed"] != "``1``"


def test_make_names_missing_packages(robot):
    hidden = 'mount --bind /dev/null "$(realpath "$(command -v git)")" && exec "$@"'
    result = make(robot, "test", prefix=("unshare", "--mount", "sh", "-c", hidden, "sh"))
    assert "Install these packages first: git" in result.console
    assert result.status != 0


@pytest.mark.parametrize(
    "tags",
    ["planORfile-typesORmetadataORattributesORcreate", pytest.param("*", marks=pytest.mark.long)],
)
def test_rootless_skips_only_what_needs_real_root(robot, tags):
    result = make(robot, "test-rootless", robot_options=f"--include '{tags}' --exclude subvolumes")
    if "Cannot run without root" in result.console:
        pytest.skip(result.console)
    result.assert_passed()
    reasons = [test.message for test in result.tests.values() if test.skipped]
    needs = [reason for reason in reasons if reason.startswith("Needs real root: ")]
    assert len(needs) == (6 if tags == "*" else 5)
    assert all("inode number" in each or "ext4" in each for each in {*reasons} - {*needs})


def test_rootless_says_why_it_cannot(robot):
    result = make(robot, "test-rootless", prefix=("setarch", "--uname-2.6"))
    assert "only Linux 6.16 and later" in result.console
    assert result.status != 0


def test_help_lists_every_target_that_the_docs_name():
    listed = {line.split()[0] for line in run("make", "-s", "help", cwd=ROOT).splitlines()}
    named = {
        name
        for doc in DOCS
        for name in re.findall(r"(?:`|^)make ([a-z-]+)", doc.read_text(), re.MULTILINE)
    }
    assert {"test", "check"} <= named <= listed
