"""LACKS excuses what it names, and nothing else."""

import pytest
from harness import PLAN, SUITES, filtered
from robot import api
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


@pytest.mark.parametrize("word", WORDS)
def test_word_passes_the_whole_run_if_declared_and_fails_if_not(robot, word):
    watcher = filtered(f"lacks-{word}")
    robot("--exclude", "leaks", SUITES, FA2JSON=watcher, LACKS=word).assert_passed()
    # Order is left out of the others, as it would excuse them all.
    others = ",".join(set(WORDS) - {word, "order"})
    assert robot("--exitonfailure", PLAN, FA2JSON=watcher, LACKS=others).failures


def test_all_five_pass_together_if_declared_and_fail_if_not(robot):
    result = robot(SUITES, FA2JSON=filtered(LACKS_ALL), LACKS=ALL)
    result.assert_passed()
    assert "Not promised: close-write, attrib, ondir, rename, order\n" in result.console
    assert result.suite.metadata["Lacks"] == "``close-write, attrib, ondir, rename, order``"
    assert sum(test.passed for test in result.tests.values()) > 250
    assert robot("--exitonfailure", PLAN, FA2JSON=filtered(LACKS_ALL)).failures


def test_watcher_may_do_more_than_it_promises(robot):
    robot("-i", "plan", "-i", "events", "-i", "generated", SUITES, LACKS=ALL).assert_passed()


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
    words = "close-write, attrib, ondir, rename, order"
    assert (
        f"LACKS must be one or more of {words}, not '{wrong}'." in robot(PLAN, LACKS=typed).message
    )


@pytest.mark.parametrize(
    ("lacks", "fault"),
    [
        ("close-write", "copied-content-unreported"),
        ("close-write", "create-implies-close-write"),
        ("attrib", "attrib-with-every-write"),
        ("ondir", "ondir-on-every-delete"),
        ("rename", "sides-swapped"),
        ("rename", "no-ondir-on-rename"),
        ("rename", "delete-with-rename"),
        ("order", "no-ondir"),
        ("order", "no-directory-attrib"),
    ],
)
def test_word_does_not_excuse_a_fault_that_is_close_to_it(robot, lacks, fault):
    options = {"FA2JSON": filtered(fault), "LACKS": lacks, "TIMEOUT": "1s"}
    assert robot("-X", "-i", "events", SUITES, **options).failures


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


def test_shrunk_file_keeps_the_declaration(robot):
    faulty = filtered(f"hidden-files-ignored+{LACKS_ALL}")
    assert robot("-i", "lockstep", SUITES, FA2JSON=faulty, LACKS=ALL, TIMEOUT="1s").failures
    saved = robot.folder / "lockstep-ext4-1.robot"
    assert robot(saved, FA2JSON=faulty, TIMEOUT="1s").failures
    robot(saved, FA2JSON=filtered(LACKS_ALL)).assert_passed(1)


@pytest.fixture(scope="session")
def sources():
    return {test.name: test.source for test in api.TestSuiteBuilder().build(SUITES).all_tests}


@pytest.mark.parametrize("name", STILL_FAULTS)
def test_fault_that_is_still_one_is_caught_with_all_five_declared(robot, sources, name):
    case = CAUGHT_BY.get(name, VARIANTS[name].case)
    timeout = "30s" if case.startswith("Memory") else "1s"
    options = {"FA2JSON": filtered(name), "LACKS": ALL, "TIMEOUT": timeout, "SHRINK_TIME": "1ms"}
    result = robot("--test", case, sources[case], **options)
    assert "setup failed" not in result.message.lower()
