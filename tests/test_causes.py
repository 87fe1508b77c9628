"""Failures are grouped by cause, and each cause has a reproducer that works."""

import os
import re
import subprocess

import pytest
from harness import BUNDLED, PLAN, ROOT, SUITES, build, filtered
from hypothesis import given, settings
from hypothesis import strategies as st
from watchers.causes import causes_of
from watchers.filter import VARIANTS

from benchmarks import reproducers
from Fa2jsonLibrary.diagnosis.causes import sentences
from Fa2jsonLibrary.diagnosis.remedies import remedy_for
from Fa2jsonLibrary.reporting.quoting import bash_word, python_string

HARNESS = (ROOT / "Fa2jsonLibrary/reporting/harness.sh").read_text()
REPEAT = re.search(r"^repeat\(\).*?^}", HARNESS, re.MULTILINE | re.DOTALL)[0]
# One for each way that a shell reproducer works.
FAULTS = [
    *("no-ondir-on-rename", "hangs-on-rename", "escaped-twice", "merged-delete-dropped"),
    *("trusts-the-disk-without-reading-again", "dies-as-the-tree-changes", "ignores-sigint"),
]
MORE_FAULTS = [
    *("paths-cut-at-8192", "leaks-descriptors", "keeps-old-directories-open", "spins"),
    *("renames-not-flushed", "lines-torn", "outlives-its-reader", "fails-with-status-0"),
    *("holds-written-files", "waits-for-quiet", "leaves-a-lock-file", "needs-a-temporary-file"),
    *("trusts-the-type-in-a-listing", "kept-after-leaving", "relative-argument-leaks"),
]


@pytest.mark.parametrize(
    "fault", [*FAULTS, *(pytest.param(name, marks=pytest.mark.long) for name in MORE_FAULTS)]
)
def test_reproducers_tell_the_fault_from_a_right_watcher(robot, cases, fault, monkeypatch):
    case = VARIANTS[fault].case
    result = robot("-t", case, cases[case].source, FA2JSON=filtered(fault), TIMEOUT="1s")
    [cause] = result.causes
    assert cause in causes_of(fault)
    folder = robot.folder / "reproducers"
    assert {path.name for path in folder.iterdir()} == {f"{cause}.robot", f"{cause}.sh"}
    monkeypatch.setenv("TIMEOUT", "1")
    assert list(reproducers.faults_of(folder, filtered(fault), BUNDLED)) == []


def test_shell_reproducer_serves_a_watcher_that_polls_stdin(robot, compiled):
    robot("-t", "File Keeps The Path From*", SUITES, FA2JSON=compiled("polling.c"))
    script = robot.folder / "reproducers/path-of-the-reading.sh"
    printed = reproducers.run_script(script, str(compiled("polling.c")))
    assert re.search(r"Expected:\n.*'/d/f'.*Received:\n.*/e/f", printed, re.DOTALL)


def test_new_run_replaces_only_the_files_that_it_wrote(robot):
    folder = robot.folder / "reproducers"
    robot(PLAN, FA2JSON=filtered("no-ondir-on-rename"))
    (folder / "mine.robot").write_text("mine")
    with (folder / "ondir-missing.sh").open("a") as edited:
        edited.write("# mine now\n")
    robot(PLAN).assert_passed(14)
    assert {path.name for path in folder.iterdir()} == {"mine.robot", "ondir-missing.sh"}


def test_three_faults_give_their_three_causes_most_basic_first(robot):
    selection = "-i", "plan", "-i", "attributes", "-t", "*", "-i", "signals", "-e", "stalled-reader"
    faulty = filtered("sides-swapped+ignores-sigint+no-directory-attrib")
    result = robot(*selection, SUITES, FA2JSON=faulty, TIMEOUT="1s")
    found = re.findall(r"^\d+\. (\S+)", result.console, re.MULTILINE)
    assert found == ["lost-on-directories", "rename-swapped", "ignores-signal"]


def test_cause_does_not_depend_on_the_selection_or_the_cases_name(robot):
    lines = [
        "Make Directory    /a",
        "Make File    /a/.b",
        "Events Should Be    CREATE|CLOSE_WRITE    /a/.b",
    ]
    suite = robot.suite(Anything=lines, Own=["Fail    mine"], Misuse=["Close File    /a"])
    for fault, cause in [
        ("hidden-files-ignored", "lost-on-unusual-names"),
        ("modify-for-close-write", "lost-on-close-write"),
    ]:
        causes = robot(suite, FA2JSON=filtered(fault)).causes
        assert causes == {cause: ["Anything"], "other": ["Own"], "set-up": ["Misuse"]}


def test_reproducer_has_what_an_earlier_case_did(robot):
    suite = robot.suite(
        First=["Make Directory    /d", "Delete Directory    /d"],
        Second=["Make Directory    /d", "Make File And Check    /d/f"],
    )
    result = robot(suite, FA2JSON=filtered("recreated-directory-ignored"))
    assert result.causes == {"lost-after-earlier-events": ["Second"]}
    assert re.search(r"mkdir (\w)\n +rmdir \1\n +mkdir \1\n", result.console)


def test_wait_is_cut_short_only_where_a_confirmed_hang_is_in_the_history(robot):
    script = robot.script(
        f'{filtered("hangs-on-rename")} "$@" | while read -r line; do\n'
        """case $line in *slow*) sleep 0.5;; esac; printf '%s\\n' "$line"; done"""
    )
    hang = ["Make File    /a", "Rename    /a    /b"]
    suite = robot.suite(A=hang, B=hang, Slow=["Make Directory    /slow"])
    failures = robot(suite, FA2JSON=script, TIMEOUT="2s").failures
    assert list(failures) == ["A", "B"]
    assert "within 2 s" in failures["A"]
    assert "The wait was cut short" in failures["B"]


def test_long_name_is_shrunk_to_the_guilty_length(robot):
    change = (
        "\tif (fd < 0)",
        "\tif (strlen((char *)handle->f_handle + handle->handle_bytes) > 250) abort();\n"
        "\tif (fd < 0)",
    )
    watcher = build(robot.folder / "aborts", change=change)
    result = robot(
        "-t", "255 Bytes", "-t", "Backlog Larger*", "-t", "Name Of Every*", SUITES, FA2JSON=watcher
    )
    assert (list(result.causes), len(result.failures)) == (["exits-on-long-paths"], 3)
    assert "repeat 251 x" in result.console


def test_every_cause_has_a_remedy():
    assert [cause for cause in sentences() if not remedy_for(cause)] == []


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.binary(min_size=1, max_size=3), st.integers(1, 30)), min_size=1, max_size=3
    )
)
def test_any_name_survives_quoting(runs):
    name = (
        b"".join(piece * times for piece, times in runs).replace(b"\0", b"/").replace(b"\n", b"\n.")
    )
    text = os.fsdecode(name)
    assert subprocess.check_output(["bash", "-c", f"{REPEAT}; printf %s {bash_word(text)}"]) == name
    assert eval(python_string(text)) == text
