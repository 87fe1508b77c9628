"""The file of known failures keeps a run green until a result changes."""

import os
import shutil

import pytest
from harness import BIN, JUDGE, PLAN, SUITES, filtered
from hypothesis import given
from hypothesis import strategies as st

from Fa2jsonLibrary.runner import known_failures
from Fa2jsonLibrary.runner.known_failures import Entry

MOVING = "Moving A Directory Reports Both Paths"
ONDIR = filtered("no-ondir-on-rename")


def run_with(robot, text, *selection, **options):
    (robot.folder / "known.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return robot(*(selection or [PLAN]), KNOWN_FAILURES="known.txt", **options)


def test_own_file_is_green_with_any_selection_filesystem_or_runner(robot, plain):
    failed = robot(SUITES, FA2JSON=plain).failures
    known = shutil.copy(robot.folder / "failures.txt", robot.folder / "known.txt")
    options = {"FA2JSON": plain, "KNOWN_FAILURES": known}
    result = robot("--randomize", "all:3", SUITES, **options)
    assert result.status == 0
    assert {name for name, test in result.tests.items() if "known-failure" in test.tags} >= {
        name for name in failed if "unsteady" not in result.tests[name].tags
    }
    assert robot(SUITES / "robustness/lag.robot", **options).status == 0
    assert robot("-i", "robustness", SUITES, FILESYSTEM="tmpfs", **options).status == 0
    env = {"PATH": f"{BIN}:{os.environ['PATH']}"}
    pabot = BIN / "pabot", "--no-pabotlib", "--processes", "2"
    assert robot("-i", "lag", "-i", "plan", SUITES, command=pabot, env=env, **options).status == 0
    assert "failed as known" in robot("--summarise", command=JUDGE).console


@pytest.mark.parametrize(
    "text",
    [
        f"[ondir-missing]\n{MOVING}\n",
        f"\ufeff# Ours\r\n\r\nformat: 1\r\n[ondir-missing]  # A\r\n  {MOVING.lower()} \t# B\r\n",
        f"[cause:ondir-missing]\n{MOVING}  (on xfs, ext4)",
        f"[a-cause-of-a-later-version]\nLatin-1 Text\n[ondir-missing]\n{MOVING} (sometimes)\n",
    ],
)
def test_file_as_people_save_it(robot, text):
    result = run_with(robot, text, FA2JSON=ONDIR)
    result.assert_passed(13)
    assert "13 of 14 passed, 1 failed as known" in result.console
    assert result.tests[MOVING].message.startswith("Known failure: ondir-missing.\nAfter: mv")


@pytest.mark.parametrize(
    ("text", "watcher", "words"),
    [
        ("", ONDIR, "ONDIR is missing"),
        (f"[ondir-missing]\n{MOVING} (on xfs)", ONDIR, "ONDIR is missing"),
        (f"[repeated]\n{MOVING}", ONDIR, "but line 2 of known.txt has it under repeated"),
        (f"[repeated]\n\n{MOVING}", filtered("unchanged"), "Remove line 3 of known.txt."),
    ],
)
def test_change_of_result_fails_that_case(robot, text, watcher, words):
    result = run_with(robot, text, FA2JSON=watcher)
    assert list(result.failures) == [MOVING]
    assert words in result.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"[repeated]\n{MOVING[:-1]}", f"line 2: no case is named '{MOVING[:-1]}'. Did you mean"),
        (MOVING, "comes before any [cause]"),
        ("format: 2", "format 2 needs a later fa2json-test"),
        (f"[repeated]\n{MOVING} (on zfs)", "'zfs' is not one of our filesystems"),
        (MOVING.encode("utf-16"), "it is not UTF-8 text"),
        ("#" * (1 << 21), "larger than 1 MiB"),
    ],
    ids=range(6),
)
def test_bad_file(robot, text, words):
    assert words in run_with(robot, text).message


def test_watcher_that_does_not_start_is_never_excused(robot):
    result = run_with(robot, f"[does-not-start]\n{MOVING}", "--test", MOVING, PLAN, FA2JSON="false")
    assert list(result.failures) == [MOVING]


def test_file_in_use_is_not_overwritten_and_the_new_one_keeps_what_did_not_run(robot):
    text = "[name-altered]\nNewline\n"
    (robot.folder / "failures.txt").write_text(text)
    assert robot(PLAN, FA2JSON=ONDIR, KNOWN_FAILURES="failures.txt").status == 1
    assert (robot.folder / "failures.txt").read_text() == text
    entries = known_failures.read(robot.folder / "failures.new.txt").entries
    assert {entry.case for entry in entries} == {"", "Newline", MOVING}


def test_renamed_case_is_found_by_its_former_name(robot):
    lines = [
        "[Tags]    formerly:Old Name",
        "Make Directory    /a",
        "Rename And Check    /a    /b    RENAME|ONDIR",
    ]
    result = run_with(robot, "[ondir-missing]\nOld Name", robot.suite(New=lines), FA2JSON=ONDIR)
    assert (result.status, result.tests["New"].status) == (0, "SKIP")


@pytest.mark.parametrize("fault", ["hangs-on-rename", "ignores-sigterm"])
def test_failures_that_cost_a_deadline_can_be_known(robot, fault):
    options = {"FA2JSON": filtered(fault), "TIMEOUT": "2s"}
    assert robot(PLAN, **options).status
    assert run_with(robot, (robot.folder / "failures.txt").read_text(), **options).status == 0


def test_case_that_is_not_listed_gets_the_whole_wait_after_a_hang(robot, plain):
    stalls = "case $line in *hang*) sleep 600;; *slow*) sleep 0.5;; esac; printf '%s\\n' \"$line\""
    script = robot.script(f'{plain} "$@" | while read -r line; do {stalls}; done')
    suite = robot.suite(Hang=["Make Directory    /hang"], Slow=["Make Directory    /slow"])
    run_with(
        robot, "[hangs-on-unusual-names]\nHang", suite, FA2JSON=script, TIMEOUT="2s"
    ).assert_passed(1)


def test_merged_file_says_on_which_filesystems_a_case_fails(robot):
    robot("-o", "a.xml", PLAN, FA2JSON=ONDIR, FILESYSTEM="tmpfs")
    robot("-o", "b.xml", PLAN)
    result = robot("--summarise", "a.xml", "b.xml", command=JUDGE)
    assert (result.status, result.console.count("Test plan:    27 of 28 passed")) == (1, 1)
    assert f"{MOVING}  (on tmpfs)\n" in (robot.folder / "failures.txt").read_text()


names = st.from_regex(r"[A-Z0-9][A-Za-z0-9 ,'_-]{0,20}[a-z]", fullmatch=True)
filesystems = st.sampled_from([(), ("xfs",), ("btrfs", "ext4")])


@given(
    st.sets(
        st.builds(
            Entry,
            st.sampled_from(["repeated", "new"]),
            names,
            filesystems,
            st.booleans(),
            st.just(0),
        )
    )
)
def test_what_is_written_reads_back(tmp_path_factory, entries):
    path = tmp_path_factory.getbasetemp() / f"known-{os.getpid()}.txt"
    path.write_text(known_failures.text_of(entries, ["ext4"]))
    read = known_failures.read(path).entries
    assert {(e.cause, e.case, e.filesystems, e.sometimes) for e in read if e.case} == {
        (e.cause, e.case, e.filesystems, e.sometimes) for e in entries
    }
