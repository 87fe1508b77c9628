"""LACKS excuses what it names, and nothing else."""

import pytest
from harness import PLAN, SUITES, filtered
from watchers.causes import causes_of
from watchers.filter import VARIANTS

WORDS = ("close-write", "attrib", "ondir", "rename", "order")
ALL = ",".join(WORDS)
LACKS_ALL = "+".join(f"lacks-{word}" for word in WORDS)
# The faults that the five words allow, by the reason.
EXCUSED = {
    "ondir": "no-ondir no-ondir-on-rename sixth-rename-of-a-directory",
    "close-write": "modify-for-close-write",
    "attrib": "merged-attrib-dropped no-directory-attrib root-ignored",
    "rename": "rename-as-delete-and-create rename-in-two-halves rename-split-across-reads",
    "reordered": """each-read-reversed sorted-by-name renames-last write-hoisted-over-a-rename
        start-of-a-long-read-reversed""",
    "joined": "repeats-in-a-read-dropped merged-delete-dropped vanished-files-skipped",
    "a further line for what has changed": """attrib-with-every-write create-implies-close-write
        renames-twice one-in-a-thousand-twice delete-with-rename parent-attrib-invented
        parent-attrib-with-every-create modify-as-close-write link-count-as-attrib
        deleted-suffix-added""",
    "below a directory that moves in the same batch": """path-of-the-reading looks-ahead-one-read
        old-directories-as-they-are-now trusts-the-disk-without-reading-again doubt-not-admitted
        guesses-after-a-round-trip guesses-which-rename-replaced replaced-directory-unknown""",
}
STILL_FAULTS = [
    name
    for name, variant in VARIANTS.items()
    if variant.case and name not in " ".join(EXCUSED.values()).split()
]
# Where the fault's own case asks too little of such a watcher.
CAUGHT_BY = {
    "reads-as-writes": "Reading A File Older Than The Watcher Is Silent",
    "copied-content-unreported": "Appending Reports CLOSE_WRITE Alone",
}
# With fewer promises, less of a fault can be seen.
TOLD_OTHERWISE = {}
NEAR_CASES = {
    "no-directory-attrib": "Changing The Mode Of A Directory Reports ATTRIB And ONDIR",
    "delete-with-rename": "Renaming A File Reports RENAME Alone",
}


def assert_caught(robot, cases, fault, lacks, case=None):
    case = case or CAUGHT_BY.get(fault, VARIANTS[fault].case)
    options = {"FA2JSON": filtered(fault), "TIMEOUT": "30s" if "Resources" in case else "1s"}
    result = robot("--test", case, cases[case].source, LACKS=lacks, **options)
    assert list(result.failures) == [case]
    [cause] = result.causes
    assert cause in {*causes_of(fault), *TOLD_OTHERWISE.get(fault, ())}, result.console


@pytest.mark.long
@pytest.mark.parametrize("word", [*WORDS, "past-paths"])
def test_word_passes_the_whole_run(robot, word):
    robot(SUITES, FA2JSON=filtered(f"lacks-{word}"), LACKS=word).assert_passed()


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("close-write", "lost-on-close-write"),
        ("attrib", "lost-on-attrib"),
        ("ondir", "ondir-missing"),
        ("rename", "rename-split"),
    ],
)
def test_word_that_is_not_declared_fails_and_the_summary_offers_it(robot, word, cause):
    # Order is left out of the others, as it would excuse them all.
    others = ",".join({*WORDS, "past-paths"} - {word, "order"})
    result = robot("--exitonfailure", PLAN, FA2JSON=filtered(f"lacks-{word}"), LACKS=others)
    assert list(result.causes) == [cause]
    assert f"LACKS={word} allows it" in result.console


def test_words_of_the_exact_checker_pass_the_whole_run_together(robot):
    watcher = filtered("lacks-past-paths+" + LACKS_ALL.removesuffix("+lacks-order"))
    lacks = ALL.replace("order", "past-paths")
    robot("-e", "leaks", "-e", "start-up", SUITES, FA2JSON=watcher, LACKS=lacks).assert_passed()


@pytest.mark.parametrize(
    ("selection", "least"),
    [
        pytest.param((SUITES,), 250, marks=pytest.mark.long),
        (("-i", "plan", "-i", "rename", "-i", "write", "-i", "workload", SUITES), 40),
    ],
)
def test_all_five_pass_together(robot, selection, least):
    result = robot(*selection, FA2JSON=filtered(LACKS_ALL), LACKS=ALL, OPERATIONS=400)
    result.assert_passed()
    assert "Not promised: close-write, attrib, ondir, rename, order\n" in result.console
    assert result.suite.metadata["Lacks"] == "``close-write, attrib, ondir, rename, order``"
    assert sum(test.passed for test in result.tests.values()) > least


@pytest.mark.parametrize("tags", ["planORgenerated", pytest.param("*", marks=pytest.mark.long)])
def test_watcher_may_do_more_than_it_promises(robot, tags):
    robot("-i", tags, SUITES, LACKS=f"{ALL},past-paths", OPERATIONS=400).assert_passed()


def test_case_that_is_only_about_a_word_is_skipped_for_that_word(robot):
    result = robot("-i", "plan", "-i", "order", SUITES, LACKS="attrib,order")
    skipped = {name: test.message for name, test in result.tests.items() if test.skipped}
    only = "It is only about what the watcher lacks: "
    assert skipped["Changing The Mode Of A File Reports ATTRIB"] == f"{only}attrib."
    assert skipped["Names Are Not Sorted"] == f"{only}order."
    assert result.tests["Removing A File Reports DELETE"].passed


@pytest.mark.parametrize(
    "typed", ["ondir,close-write", " CLOSE_WRITE | ONDIR ", "ondir close write,"]
)
def test_words_are_read_as_people_type_them(robot, typed):
    result = robot("--test", "Removing A File Reports DELETE", PLAN, LACKS=typed)
    assert "Not promised: close-write, ondir\n" in result.console


@pytest.mark.parametrize("typed", ["ondir,renames", ","])
def test_unknown_word_is_an_error(robot, typed):
    wrong = typed.removeprefix("ondir,")
    words = "close-write, attrib, ondir, rename, order, past-paths"
    assert (
        f"LACKS must be one or more of {words}, not '{wrong}'." in robot(PLAN, LACKS=typed).message
    )


@pytest.mark.parametrize(
    ("lacks", "fault"),
    [
        ("close-write", "copied-content-unreported"),
        ("close-write", "create-implies-close-write"),
        ("attrib", "attrib-with-every-write"),
        ("attrib", "invalid-bytes-replaced"),
        ("ondir", "ondir-on-every-delete"),
        ("rename", "sides-swapped"),
        ("rename", "no-ondir-on-rename"),
        ("rename", "delete-with-rename"),
        ("order", "no-ondir"),
        ("order", "no-directory-attrib"),
        ("past-paths", "descendants-stale"),
        ("past-paths", "vanished-files-skipped"),
    ],
)
def test_word_does_not_excuse_a_fault_that_is_close_to_it(robot, cases, lacks, fault):
    assert_caught(robot, cases, fault, lacks, NEAR_CASES.get(fault))


@pytest.mark.parametrize(
    ("added", "cause"),
    [
        ('{"mask":256,"name":"%s/never"}', "invented-create"),
        ('{"mask":512,"name":"%s/a"}', "invented-delete"),
        ('{"mask":264,"name":"%s/b/a"}', "invented-create"),
    ],
)
def test_late_line_must_be_true(robot, plain, added, cause):
    script = robot.script(
        f"""{plain} "$@" | while read -r line; do printf '%s\\n' "$line"
        case $line in */a\\"*) printf '{added}\\n' "$1";; esac; done"""
    )
    suite = robot.suite(Case=["Make Directory    /b", "Make File And Check    /a"])
    assert robot(suite, FA2JSON=script, LACKS="order").causes == {cause: ["Case"]}


@pytest.mark.parametrize(
    ("lacks", "check", "status"),
    [
        ("order", "Event Should Be Reported    DELETE    /a", "FAIL"),
        ("order", "Event Should Be Reported    ATTRIB    /a", "FAIL"),
        ("order", "Event Should Be Reported    DELETE    /never", "SKIP"),
        ("order", "Event Should Not Be Reported    CREATE    /a", "SKIP"),
        ("order", "Event Should Not Be Reported    DELETE    /a", "PASS"),
        ("order", "Events Should Have Distinct Names    DELETE|ONDIR    5", "SKIP"),
        ("attrib", "Events Should Have Distinct Names    DELETE|ONDIR    5", "FAIL"),
        ("attrib", "Event Should Be Reported    ATTRIB    /a", "SKIP"),
    ],
)
def test_check_is_answered_or_skipped(robot, lacks, check, status):
    suite = robot.suite(Case=["Make File    /a", check])
    assert robot(suite, LACKS=lacks, TIMEOUT="0.5s").tests["Case"].status == status


@pytest.mark.parametrize("lacks", ["rename", "order"])
def test_entries_of_a_directory_that_a_program_makes_are_asked_for(robot, lacks):
    lines = ["Remember Tree", "Run Tool    mkdir    -p    /a/b/c", "Events Should Explain The Tree"]
    options = {"FA2JSON": filtered("top-levels-only"), "LACKS": lacks, "TIMEOUT": "0.5s"}
    assert "'/a/b/c' is new" in robot(robot.suite(Case=lines), SHRINK_TIME="1ms", **options).message


def test_late_line_is_waited_for_and_never_charged_to_the_next_batch(robot):
    suite = robot.suite(
        Case=[
            *("Make File    /a    text", "Events Should Be    CREATE|CLOSE_WRITE    /a"),
            *("Delete File    /a", "Events Should Be    DELETE    /a"),
            *("Make Directory    /b", "Events Should Be    CREATE|ONDIR    /b"),
        ]
    )
    robot(suite, FA2JSON=filtered("lacks-order-slowly"), LACKS="order").assert_passed(1)
    assert robot(suite, FA2JSON=filtered("lacks-order-slowly")).failures


def test_reproducer_keeps_the_declaration(robot):
    faulty = filtered(f"hidden-files-ignored+{LACKS_ALL}")
    assert robot("-t", "Hidden", SUITES, FA2JSON=faulty, LACKS=ALL, TIMEOUT="0.5s").failures
    saved = robot.folder / "reproducers/lost-on-unusual-names.robot"
    assert robot(saved, TIMEOUT="0.5s").failures
    robot(saved, FA2JSON=filtered(LACKS_ALL)).assert_passed(1)


@pytest.mark.long
@pytest.mark.parametrize("name", STILL_FAULTS)
def test_fault_that_is_still_one_is_caught_with_all_five_declared(robot, cases, name):
    assert_caught(robot, cases, name, ALL)
