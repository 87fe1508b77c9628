"""Each bad input gives one clear message and a failed run. The harness checks for leftovers."""

import os
import shlex
import shutil

import pytest
from harness import PLAN, ROBOT, SUITES, filtered, without_root


def in_namespace(preparation):
    """Return a command that runs Robot after changing a private copy of the mounts."""
    return "unshare", "--mount", "sh", "-c", f'{preparation} && exec "$@"', "sh", ROBOT


def test_not_root(robot):
    robot.folder.chmod(0o777)
    assert "needs root" in robot(PLAN, command=(*without_root(), ROBOT)).message


@pytest.mark.parametrize(
    ("tool", "package", "filesystem"),
    [
        ("mkfs.ext4", "e2fsprogs", "ext4"),
        ("mkfs.xfs", "xfsprogs", "xfs"),
        ("mkfs.btrfs", "btrfs-progs", "btrfs"),
        ("mv", "coreutils", "tmpfs"),
    ],
)
def test_missing_tool_names_its_package(robot, tool, package, filesystem):
    path = os.path.realpath(shutil.which(tool, path="/usr/sbin:/usr/bin:/sbin:/bin"))
    result = robot(
        PLAN, command=in_namespace(f"mount --bind /dev/null {path}"), FILESYSTEM=filesystem
    )
    assert f"'{tool}' was not found. Install the package {package}." in result.message


def test_locale_that_is_not_utf8(robot):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Use a UTF-8 locale" in robot(PLAN, env=ascii_only).message


def test_no_loop_device(robot):
    command = in_namespace("mount -t tmpfs none /dev && mknod /dev/null c 1 3")
    message = robot(PLAN, command=command).message
    assert "Cannot mount ext4 on a loop device" in message
    assert "FILESYSTEM:tmpfs" in message


def test_loop_mount_in_a_user_namespace(robot):
    assert "needs real root" in robot(PLAN, command=("unshare", "-Urm", ROBOT)).message


@pytest.mark.parametrize("filesystem", ["ext4", "tmpfs"])
def test_full_volume_fails_its_case_alone(robot, filesystem):
    suite = robot.suite(Full=["Make Many Files    /    3000"], Next=["Make File And Check    /a"])
    failures = robot(suite, FILESYSTEM=filesystem).failures
    assert list(failures) == ["Full"]
    assert "the volume is full" in failures["Full"]


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("FA2JSON", "/missing/watcher", "FA2JSON names '/missing/watcher', which does not exist."),
        ("FA2JSON", "no-such-watcher -v", "which is neither on PATH nor in this folder"),
        ("FA2JSON", " ", "FA2JSON is empty."),
        ("FA2JSON", "/etc/passwd", "which is not an executable file"),
        ("FA2JSON", "/etc", "which is not an executable file"),
        ("FA2JSON", "watcher 'open", "FA2JSON is not a valid command: No closing quotation"),
        ("FILESYSTEM", "", "FILESYSTEM is empty."),
        ("KNOWN_FAILURES", "missing.txt", "Cannot read KNOWN_FAILURES, missing.txt: No such file"),
        ("FILESYSTEM", "zfs", "FILESYSTEM must be one of ext4, xfs, btrfs, tmpfs, not 'zfs'."),
        ("TIMEOUT", "soon", "TIMEOUT must be a time above zero"),
        ("TIMEOUT", "0", "TIMEOUT must be a time above zero"),
        ("TIMEOUT", "inf", "TIMEOUT must be a time above zero"),
        ("SEED", "abc", "SEED must be a whole number or 'random', not 'abc'."),
        ("SEED", "-1", "SEED must be a whole number"),
        ("OPERATIONS", "0", "OPERATIONS must be a whole number above zero, not '0'."),
        ("OPERATIONS", "1.5", "OPERATIONS must be a whole number"),
        ("SHRINK_TIME", "-3", "SHRINK_TIME must be a time above zero"),
    ],
)
def test_bad_variable(robot, variable, value, words):
    result = robot(SUITES / "workload/generated.robot", **{variable: value})
    assert words in result.message
    assert len(result.failures) == 4


def test_variables_are_taken_as_people_type_them(robot):
    typed = {"FILESYSTEM": " TmpFS", "TIMEOUT": "1 min", "SEED": "Random", "OPERATIONS": "1,000"}
    robot("--include", "lockstep", SUITES / "workload", **typed).assert_passed(1)


def forever(line):
    return f"printf '%s\\n' {shlex.quote(line)}; exec sleep 600"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("exit 0", "The watcher exited with status 0."),
        ("echo no mark >&2; exit 3", "exited with status 3.\nIts stderr ends with:\n    no mark"),
        ("echo oops >&2; kill -SEGV $$", "killed by SIGSEGV.\nIts stderr ends with:\n    oops"),
        ("sleep 600 & exit 4", "The watcher exited with status 4."),
        ("exec sleep 600 >&-", "The watcher closed its standard output."),
        (forever("Watching..."), "a line that is not JSON"),
        (forever(""), "(an empty line)"),
        (forever("[1]"), "is not a JSON object"),
        (forever('{"mask":"256"}'), "a 'mask' that is not an unsigned integer"),
        (forever('{"mask":256,"name":7}'), "a field 'name' that is not a string"),
        ("exec cat /dev/zero", "a line longer than 1 MiB"),
        ("""exec yes '{"mask":256,"name":"/x"}'""", "more than 250,000 lines"),
    ],
)
def test_broken_subject_fails_without_waiting_for_the_deadline(robot, body, words):
    result = robot(PLAN, FA2JSON=robot.script(body), TIMEOUT="1 hour")
    assert words in result.message
    assert len(result.failures) == 14


def test_subject_with_a_missing_interpreter(robot):
    script = robot.script("")
    script.write_text("#!/missing/python\n")
    assert "No such file or directory" in robot(PLAN, FA2JSON=script).message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("exec sleep 600", "It printed nothing"),
        ("yes 3>&1 >&2", "It printed nothing"),
        ('{plain} "$@" | sed s/x/x/', "the watcher buffers its output"),
        ('{plain} "$@" | dd obs=64k', "the watcher buffers its output"),
        ("printf '{{}}'; exec sleep 600", "Its last line has no newline: {}"),
    ],
)
def test_subject_that_never_answers_is_started_once_in_the_whole_run(robot, plain, body, words):
    result = robot(SUITES, FA2JSON=robot.script(body.format(plain=plain)), TIMEOUT="1s")
    assert words in result.message
    assert all(test.failed for test in result.tests.values())
    assert robot.starts() == 1
    assert result.console.count(words) == 2  # In the first case, and in the summary.
    assert not (robot.folder / "failures.txt").exists()


def test_subject_that_ignores_sigterm(robot, plain):
    result = robot(PLAN, FA2JSON=robot.script(f"trap '' TERM; exec {plain} \"$@\""), TIMEOUT="1s")
    assert "The watcher was still running 1 s after SIGTERM, and was killed." in result.message
    assert "1. ignores-signal (14 cases)" in result.console


@pytest.mark.parametrize("fault", ["ignores-sigterm", "segfaults-on-sigterm"])
def test_selection_with_another_signals_case_still_judges_sigterm(robot, fault):
    result = robot("--test", "*STOP And CONT", SUITES, FA2JSON=filtered(fault), TIMEOUT="2s")
    assert "SIGTERM" in result.message


def test_subject_that_dies_in_a_case_fails_that_case_and_is_replaced(robot, plain):
    dying = f"exec sed -u '/file_a.txt.*file_b.txt/Q5' < <({plain} $0)"
    script = robot.script(f'exec bash -c {shlex.quote(dying)} "$@"')
    result = robot(PLAN, FA2JSON=script)
    assert list(result.failures) == ["Moving A File Reports Both Paths"]
    assert result.message == (
        "After: mv /file_a.txt /file_b.txt\nThe watcher exited with status 5."
    )
    assert result.causes == {"exits-on-unusual-names": ["Moving A File Reports Both Paths"]}


def test_subject_that_goes_mute_costs_its_case_alone(robot, plain):
    script = robot.script(f"{plain} \"$@\" | sed -u '/file_a.txt.*file_b.txt/,$d'")
    result = robot(PLAN, FA2JSON=script, TIMEOUT="1s")
    assert list(result.failures) == ["Moving A File Reports Both Paths"]
    assert "did not report CREATE '/.marker_" in result.message
