"""The file of known failures keeps a run green until a result changes."""

import os

import pytest
from harness import JUDGE, PLAN, SUITES, filtered, make
from hypothesis import given
from hypothesis import strategies as st

from Fa2jsonLibrary.runner import known_failures
from Fa2jsonLibrary.runner.known_failures import Entry

MOVING = "Moving A Directory Reports Both Paths"
ONDIR = filtered("no-ondir-on-rename")


def run_with(robot, text, *selection, **options):
    (robot.folder / "known.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return robot(*(selection or [PLAN]), KNOWN_FAILURES="known.txt", **options)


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
        ("[ondir-missing]\nNewline (sometimes)", ONDIR, "ONDIR is missing"),
        ("format: 1\nmade on: xfs\n[ondir-missing]\n", ONDIR, "ONDIR is missing"),
        (f"[repeated]\n{MOVING}", ONDIR, "line 2 of the known failures has it under"),
        (f"[repeated]\n\n{MOVING}", filtered("unchanged"), "Remove line 3 of the known failures"),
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
        ("format: 3", "format 3 needs a later fa2json-test"),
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
    assert {entry.case for entry in entries} == {"Newline", MOVING}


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
    options = {"FA2JSON": filtered(fault), "TIMEOUT": "1s"}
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


def test_joined_files_each_keep_their_filesystem(robot):
    text = f"made on: ext4\n[ondir-missing]\n{MOVING}\nmade on: xfs\n[name-altered]\nNewline\n"
    assert list(run_with(robot, text).failures) == [MOVING]


def test_exitonfailure_passes_a_known_case_and_writes_none_that_did_not_run(robot):
    failing = ["Make Directory    /a", "Rename And Check    /a    /b    RENAME|ONDIR"]
    suite = robot.suite(Known=failing, New=failing, Last=["No Operation"])
    result = run_with(robot, "[ondir-missing]\nKnown", "-X", suite, FA2JSON=ONDIR)
    assert (list(result.failures), result.status) == (["New"], 1)
    assert "1 failed, 1 failed as known, 1 not run" in result.console
    entries = known_failures.read(robot.folder / "failures.txt").entries
    assert [entry.case for entry in entries] == ["Known", "New"]


def test_prune_removes_what_passes_and_accepts_nothing_new(robot):
    mended = "Removing A File Reports DELETE"
    kept = "# Ours\n[name-altered]\nNewline\n[repeated]\n"
    assert len(run_with(robot, f"{kept}{mended}\n", FA2JSON=ONDIR).failures) == 2
    result = make(robot, "prune", f"ARGS={robot.folder}/output.xml", robot_options=None)
    assert "Removed 1 line" in result.console
    assert (robot.folder / "known.txt").read_text() == kept


def test_summarise_keeps_the_lines_of_a_partial_run_and_counts_a_rerun_once(robot):
    run_with(robot, "[name-altered]\nNewline\n", "-o", "first.xml", PLAN, FA2JSON=ONDIR)
    robot("-o", "again.xml", "--rerunfailed", "first.xml", PLAN, FA2JSON=ONDIR)
    assert (
        "13 of 14 passed" in robot("--summarise", "first.xml", "again.xml", command=JUDGE).console
    )
    entries = known_failures.read(robot.folder / "failures.txt").entries
    assert {entry.case for entry in entries} == {"Newline", MOVING}


def test_run_that_judged_nothing_has_not_passed(robot):
    skipped = robot("-i", "subvolumes", command=JUDGE)
    assert "Skipped 4:    Needs --variable FILESYSTEM:btrfs.\nNOTHING JUDGED" in skipped.console
    robot("--dryrun", PLAN)
    dry = robot("--summarise", command=JUDGE)
    assert (skipped.status, dry.status, "PASSED" in skipped.console + dry.console) == (1, 1, False)


@pytest.mark.parametrize("spoil", ["mount -o remount,ro out", "cat /dev/zero >out/full"])
def test_summarise_into_a_folder_that_cannot_be_written(robot, spoil):
    robot(PLAN)
    script = f"mkdir out; mount -t tmpfs -o size=256k none out; cp output.xml out/a.xml; {spoil}"
    prefix = "unshare", "--mount", "sh", "-c", f'{script}; exec "$@"', "sh"
    result = robot("--summarise", "out/a.xml", command=(*prefix, *JUDGE))
    assert ("Cannot write the results into out" in result.console, result.status) == (True, 1)


@pytest.mark.parametrize(
    ("fault", "stored", "selection"),
    [
        ("leaks-descriptors", "leaks", ("-t", "Resources Level Off Over Many Files")),
        ("neighbour-rewritten", "neighbour", ("-i", "rename")),
    ],
)
def test_cases_of_format_1_stay_excused_though_renamed(robot, fault, stored, selection):
    text = (SUITES.parent / f"tests/stored/{stored}-1.txt").read_text()
    result = run_with(robot, text, *selection, SUITES, FA2JSON=filtered(fault))
    assert (result.status, "failed as known" in result.console) == (0, True)


names = st.text(min_size=1) | st.sampled_from(["Issue #12 is fixed", "[a]", "a (sometimes)", '"a"'])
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
