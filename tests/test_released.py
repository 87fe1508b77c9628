"""What users kept of a release goes on working."""

import shutil
import subprocess

import pytest
from harness import ROOT, SUITES

STORED = ROOT / "tests/stored"


@pytest.mark.parametrize(
    ("release", "tags", "count"),
    [
        ("5c4ecfe", "planORworkloadORarguments", 39),
        pytest.param("fa49259", "*", 290, marks=pytest.mark.long),
        pytest.param("5c4ecfe", "*", 365, marks=pytest.mark.long),
    ],
)
def test_suites_and_resources_of_a_release_pass(robot, release, tags, count):
    command = ["git", "-c", "safe.directory=*", "archive", release, "suites", "resources"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip(f"This copy lacks commit {release}.")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=robot.folder, check=True)
    robot("--pythonpath", ROOT, "-i", tags, "suites", OPERATIONS=200).assert_passed(count)


def test_shrunk_file_of_version_1(robot, plain):
    text = (STORED / "shrunk-1.robot.txt").read_text().replace("/checkout", str(ROOT))
    (robot.folder / "shrunk.robot").write_text(text)
    robot("shrunk.robot").assert_passed(1)
    assert "old is missing" in robot("shrunk.robot", FA2JSON=plain).message


def test_known_failures_of_format_1(robot, plain):
    """It lists every case, so one that is renamed needs a ``formerly:`` tag."""
    known = shutil.copy(STORED / "every-case-1.txt", robot.folder)
    result = robot(
        "--include", "plan", "--include", "lag", SUITES, FA2JSON=plain, KNOWN_FAILURES=known
    )
    assert result.status == 0
    assert "failed as known" in result.console
