"""Real tools are judged through their adapters, and the manual has what was found in them."""

import re
import subprocess

import pytest
from harness import ROOT, make

MANUAL = (ROOT / "docs/other-tools.md").read_text()
TOOLS = sorted(path.stem for path in (ROOT / "examples/known").iterdir())
# Their leaks take long to be sure of.
SELECTION = "--exclude leaks"


@pytest.mark.parametrize(
    ("tool", "version", "cause"),
    [
        ("inotifywait", "3.22.6", "silent-overflow"),
        pytest.param("watchman", "4.9.0", "exits-at-start", marks=pytest.mark.long),
    ],
)
def test_whole_run_of_a_tool_fails_just_what_its_file_says(robot, tool, version, cause):
    option = "--version" if tool == "watchman" else "--help"
    if (
        version
        not in subprocess.run([tool, option], capture_output=True, text=True, check=False).stdout
    ):
        pytest.skip(f"Its known failures are those of version {version}.")
    result = make(robot, "judge", f"TOOL={tool}", robot_options=SELECTION)
    result.assert_passed()
    assert cause in result.causes
    assert sum(test.passed for test in result.tests.values()) > 200


def test_finding_is_confirmed_with_the_tool_alone():
    shown = subprocess.check_output([ROOT / "examples/confirm.sh", "reused_name"], text=True)
    assert shown.splitlines()[2:] == ["| `reused_name` | inotifywait | confirmed |"]


def test_unknown_tool_is_refused(robot):
    result = make(robot, "judge", "TOOL=watchmen")
    assert result.status != 0
    assert "Give TOOL=NAME, with one of: inotifywait" in result.console


def test_manual_has_each_finding_for_the_tools_that_it_is_confirmed_in():
    script = (ROOT / "examples/findings.sh").read_text()
    rows = re.findall(r"^finding (\w+) (.*)", script, re.MULTILINE)
    confirmed = {(name, tool) for name, tools in rows for tool in tools.split()}
    documented = set()
    for name, cell in re.findall(r"^\| `(\w+)` \| ([A-Za-z ,]+) \|", MANUAL, re.MULTILINE):
        named = {tool for tool in TOOLS if re.search(rf"\b{tool}\b", cell)}
        tools = set(TOOLS) - named if cell.startswith("All") else named
        documented |= {(name, tool) for tool in tools}
    assert documented == confirmed
