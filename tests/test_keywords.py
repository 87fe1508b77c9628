"""The library's guards, and the wording of its failures."""

import pytest
from harness import ROOT

FAILURES = {
    "Make File    /../escaped": "The path '/../escaped' leads out of the volume.",
    "Run Tool    touch    ../escaped": "leads out of the volume",
    "Run Tool    touch    /a/../../escaped": "leads out of the volume",
    "Run Tool    dd    of=../escaped": "leads out of the volume",
    "Run Tool    mkdir    -p    -m../escaped": "leads out of the volume",
    "Make Symlink    /up    ..; Make File    /up/escaped": "leads out of the volume",
    "Make Symlink    /up    ..; Run Tool    touch    up/escaped": "leads out of the volume",
    "Make File    /.marker_7": "reserved for markers",
    "Delete File    /missing": "Could not complete Delete File '/missing': No such file",
    "Run Tool    rmdir    /missing": "The tool exited with status 1: rmdir /missing\n    /",
    "Run Tool    true    fails=True": "The tool exited with status 0: true",
    "Run Tool    sleep    600    timeout=0.1": "The tool did not end within 0.1 s: sleep 600",
    "Run Tool    no-such-tool": "The tool 'no-such-tool' was not found.",
    "Make Entry    /p    fifo; Write To File    /p": "No such device or address",
    "Close File    /a": "'/a' is not open.",
    "No Events Should Be Reported": "There is no batch to check",
    "Pause Watcher; Make File    /a; No Events Should Be Reported": "The batch is still open",
    "Resume Watcher": "No batch is open.",
    "Pause Watcher; Make File    /a; End Batch": "ends with `Resume Watcher`, not with `End Batch`",
    "Stop Reading; End Batch": "ends with `Resume Reading`",
    "Require Filesystem    ext5": "'ext5' is not one of the filesystems",
    "Watcher Should Exit On Signal    TREM": "'TREM' is not the name of a signal",
    "Switch Process; Delete File    /missing": "Delete File '/missing' in process 1: No such file",
    "Switch Process; Make File    /../escaped": "leads out of the volume",
    "Open File    /    read; Switch Process; Close File    /": "'/' is not open.",
    "Delete Tree    /": "is a mountpoint",
    "Make File    /a; Event Should Be Reported    CREATE    nmae=/a": "neither a path",
    "Make File    /a; Event Should Be Reported    CREATE    /*": "Expected: CREATE  ",
    "Make File    /a; Event Should Be Reported    CREATE    glob:/??": "does not fit the pattern",
    "Make File    /a; Event Should Not Be Reported    CREATE    glob:/?": "(not expected)",
    "Make File    /a; Rename    /a    /b; Event Should Be Reported    RENAME    new=/a": "(any",
    "Open Session": "A session is already open",
    "Restart Watcher    /": "is not the mountpoint",
    "Wait For Event    CREATE    name=/a": "works between `Begin Batch` and `End Batch`",
    "Make File    /a; Events Should Be": "Give a mask and then its paths",
    "Make File    /a; Events Should Be    RENAME    /a": "RENAME takes two paths",
    "Make File    /a; Event Should Be Reported    CREATE": "Give the paths by position, or name=",
    "Make File    /a; Event Should Be Reported    CREATE    old=/a    new=/b": "takes one path",
    "Make File    /a; Every File Should Be Reported": "no bulk operation",
    "Make File    /a; Events Should Explain The Tree": "Use `Remember Tree` first",
    "Make Directory    /a; Event Should Be Reported    CREATE    name=/a": "ONDIR is set",
    "Make File    /a; Make File    /b; Event Should Be Reported    CREATE    name=/a": "'/b'",
    "Make File    /a; Event Should Not Be Reported    DELETE|CREATE": "Expected: no CREATE|DELETE",
    "Make File    /a; Event Should Not Be Reported    CREATE    name=/a": "(not expected)",
    "Make File    /a; No Events Should Be Reported": "Expected: nothing",
}


def test_each_misuse_and_mismatch_fails_its_own_case_with_its_reason(robot):
    cases = {f"Case {at}": lines.split("; ") for at, lines in enumerate(FAILURES)}
    cases["Last"] = ["Make File And Check    /a"]
    failures = robot(robot.suite(**cases)).failures
    for at, (lines, words) in enumerate(FAILURES.items()):
        assert words in failures.pop(f"Case {at}", "it passed"), lines
    assert failures == {}


def test_failure_has_the_operation_the_expectation_and_the_nearest_miss(robot):
    suite = robot.suite(
        Case=[
            "Make Files    /a",
            "Run Tool    mv    /a    /b",
            "Event Should Be Reported    rename | FAN_ONDIR    old=a    new=/b/",
        ]
    )
    assert robot(suite).message == (
        "After: mv /a /b\n"
        "Expected: RENAME|ONDIR  '/a' -> '/b'\n"
        "Received: RENAME        '/a' -> '/b'   (ONDIR is missing)"
    )


def test_keywords_serve_a_suite_for_rsync(robot, compiled):
    (robot.folder / "a").write_text("text")
    suite = robot.suite(
        Case=[
            "Require Filesystem    EXT4",
            "Make Directory    /dst",
            "Run Tool    rsync    real:${CURDIR}/a    /dst/",
            "Event Should Be Reported    CREATE|CLOSE_WRITE    glob:/dst/.a.??????",
            "Event Should Be Reported    RENAME    new=/dst/a",
            "Event Should Not Be Reported    RENAME    old=/dst/a",
            "Events Should Be    CREATE|CLOSE_WRITE|ATTRIB    glob:/dst/.a.*",
            "...    optional ATTRIB    glob:/dst/.a.*",
            "...    RENAME    glob:/dst/.a.*    /dst/a",
            "${events}    Get Events",
            "Should Be Equal    ${events[-1].new}    /dst/a",
            "Should Be True    $events[-1].flags == ['RENAME'] and $events[-1].mask == 1 << 28",
            "Should Be True    abs($events[-1].fields['ts'][0] - time.time()) < 600",
        ]
    )
    robot(suite, FA2JSON=compiled("polling.c")).assert_passed(1)


def test_each_wait_claims_only_its_own_event(robot):
    waits = [f"Wait For Event    CREATE|ONDIR    {path}" for path in ("/b", "/a")]
    lines = ["Begin Batch", "Run Tool    mkdir    /a    /b", *waits]
    suite = robot.suite(Each=[*lines, "End Batch"], Again=[*lines, waits[0]])
    assert list(robot(suite, TIMEOUT="2s").failures) == ["Again"]


def test_daemon_of_a_tool_is_not_the_watcher(robot):
    busy = "Run Tool    setsid    -f    sh    -c    while :; do :; done >/dev/null 2>&1"
    robot(robot.suite(Case=[busy, "Watcher Should Idle"])).assert_passed(1)


def test_large_work_and_long_commands(robot):
    suite = robot.suite(
        Case=[
            "Close Session",
            "Open Session    files=6000",
            "Make Files Concurrently    /    count=5000",
            "Every File Should Be Reported",
            "Run Tool    true    @{{['x' * 100] * 5000}}",
        ]
    )
    robot(suite).assert_passed(1)


def test_message_has_the_stderr_of_its_own_batch(robot, plain):
    noisy = robot.script(f"""{plain} "$@" | while read -r line; do
    case $line in *early*|*late*) echo "saw ${{line##*/}}" >&2;; esac; printf '%s\\n' "$line"
done""")
    lines = ["Make Directory    /early", "Make Directory    /late", "No Events Should Be Reported"]
    message = robot(robot.suite(Case=lines), FA2JSON=noisy).message
    assert message.endswith('Its stderr ends with:\n    saw late"}')


def test_tools_get_mapped_options_and_none_of_the_users_environment(robot):
    outside = robot.folder / "outside"
    suite = robot.suite(
        Case=[
            "Run Tool    dd    of=/file",
            "Events Should Be    CREATE|CLOSE_WRITE    /file",
            "Run Tool    git    init",
            "Event Should Be Reported    CREATE|ONDIR    name=/.git",
            "Event Should Not Be Reported    DELETE    name=/file",
        ]
    )
    robot(suite, env={"GIT_DIR": str(outside)}).assert_passed(1)
    assert not outside.exists()


@pytest.mark.parametrize("filesystem", ["ext4", "tmpfs"])
def test_clearing_never_deletes_through_a_mount_or_a_symlink(robot, filesystem):
    (robot.folder / "kept").mkdir()
    (robot.folder / "kept/file").touch()
    kept = robot.folder / "kept"
    suite = robot.suite(
        Mount=["Make Directory    /in", f"Run Tool    sh    -c    mount --bind {kept} in"],
        Symlink=[f"Run Tool    sh    -c    ln -s {kept} link"],
    )
    robot(suite, FILESYSTEM=filesystem).assert_passed(2)
    assert (kept / "file").exists()


def test_nothing_works_without_a_session_and_closing_is_idempotent(robot):
    suite = robot.folder / "bare.robot"
    suite.write_text(
        f"*** Settings ***\nLibrary    {ROOT}/Fa2jsonLibrary/\n*** Test Cases ***\n"
        "Before\n    Make File    /a\n"
        "Cycle\n    Close Session\n    Open Session\n    Close Session\n    Close Session\n"
        "After\n    Run Tool    touch    /a\n"
    )
    result = robot(suite)
    assert list(result.failures) == ["Before", "After"]
    assert result.message.startswith("No volume is mounted")


def test_default_volume_is_a_10_mib_ext4_on_a_loop_device(robot):
    check = "set -- $(findmnt -bno SOURCE,FSTYPE .) && echo $2 $(blockdev --getsize64 $1) $1; false"
    message = robot(robot.suite(Case=[f"Run Tool    sh    -c    {check}"])).message
    assert f"ext4 {10 << 20} /dev/loop" in message
