"""A report of a sanitizer or of valgrind is a failure, and a clean build passes."""

import re
import subprocess

import pytest
from harness import PLAN, ROOT, SUITES, build

from benchmarks import reproducers

SANITIZERS = "-fsanitize=address,undefined", "-fno-sanitize=alignment"
ASAN = "-g", *SANITIZERS, ROOT / "examples/exit_on_sigterm.c"
NAME = "(char *)handle->f_handle + handle->handle_bytes"
OVERFLOW = "\tif (fd < 0)", f"\tfree(strcpy(malloc(255), {NAME}));\n\tif (fd < 0)"
LONG_NAME = "-t", "255 Bytes", "-t", "Newline", SUITES / "events/names.robot"


def on_rename(statement):
    return '\tputs("}");', f'\tputs("}}");\n\tif (event->mask & FAN_RENAME) {{ {statement} }}'


def test_overflow_is_a_cause_with_its_frames_its_report_and_a_reproducer(robot):
    watcher = build(robot.folder / "watcher", *ASAN, change=OVERFLOW)
    result = robot(*LONG_NAME, FA2JSON=watcher)
    assert result.causes == {"memory-error": ["255 Bytes"]}
    assert re.search(r"# AddressSanitizer: heap-buffer-overflow\n.*\n +# put_path", result.console)
    assert "Shadow byte legend" in (robot.folder / "output.xml").read_text()
    assert "Shadow" not in result.message
    folder = robot.folder / "reproducers"
    right = build(robot.folder / "right", *ASAN)
    assert list(reproducers.faults_of(folder, str(watcher), str(right))) == []


def test_valgrind_finds_it_too(robot):
    watcher = build(robot.folder / "watcher", "-g", change=OVERFLOW)
    result = robot(*LONG_NAME, FA2JSON=f"valgrind {watcher}", SHRINK_TIME="1ms", TIMEOUT="20s")
    assert result.causes == {"memory-error": ["255 Bytes"]}
    assert re.search(r"Invalid write of size 1\n.*\n +put_path", result.message)


def test_undefined_behaviour_fails_each_case_that_draws_it(robot):
    change = on_rename("volatile int n = INT_MAX; n += (int)event->event_len;")
    result = robot(PLAN, FA2JSON=build(robot.folder / "watcher", *ASAN, change=change))
    assert list(result.causes) == ["undefined-behaviour"]
    assert all(re.match("After: (mv|Rename) ", message) for message in result.failures.values())
    assert "runtime error: signed integer overflow" in result.console


def test_data_race(robot):
    racing = "static int n; void *count(void *_) { n++; return _; }\nstatic int root;"
    source = robot.folder / "race.h"
    source.write_text(
        f"#include <pthread.h>\n{racing}\n"
        "__attribute__((constructor)) void race(void) { pthread_t a, b;\n"
        "pthread_create(&a, 0, count, 0); pthread_create(&b, 0, count, 0);\n"
        "pthread_join(a, 0); pthread_join(b, 0); }"
    )
    watcher = build(robot.folder / "watcher", "-g", "-fsanitize=thread", "-x", "c", source)
    # Older runtimes of TSan cannot run with the wide randomisation of newer kernels.
    result = robot(PLAN, FA2JSON=f"setarch -R {watcher}")
    assert list(result.causes) == ["data-race"]
    assert "ThreadSanitizer: data race\n    count" in result.message


@pytest.mark.parametrize(
    ("change", "cause", "essential"),
    [
        (on_rename('for (int n = 0; n < 9; n++) strdup("kept");'), "leaks-at-exit", "mv -T"),
        (
            (
                "static int root;",
                "static int root;\n__attribute__((destructor)) static void end(void)"
                "{ char *volatile p = malloc(1); free(p); root = *p; }",
            ),
            "memory-error",
            "heap-use-after-free",
        ),
    ],
)
def test_report_at_its_end_counts_even_beside_the_sigterm_case(robot, change, cause, essential):
    watcher = build(robot.folder / "watcher", *ASAN, "-fno-builtin", change=change)
    result = robot(
        "-t", "Moving A File Reports*", "-t", "*Ends On SIGTERM", SUITES, FA2JSON=watcher
    )
    assert re.findall(r"^\d+\. (\S+)", result.console, re.MULTILINE) == [cause]
    assert essential in result.console
    assert (robot.folder / f"reproducers/{cause}.robot").exists()


def test_clean_builds_pass_and_their_memory_is_not_measured(robot, plain):
    selection = (
        "-t",
        "Resources Level Off Over Many Files",
        "-t",
        "Memory*Never Move",
        "-t",
        "No Arg*",
    )
    for watcher in (build(robot.folder / "watcher", *ASAN), f"valgrind -q {plain}"):
        result = robot(*selection, SUITES, FA2JSON=watcher, TIMEOUT="20s")
        result.assert_passed(2)
        assert "Memory is not measured under a sanitizer or valgrind." in result.console


def test_recipe_for_coverage(robot):
    watcher = build(robot.folder / "watcher", "--coverage", ASAN[-1])
    robot(PLAN, FA2JSON=watcher).assert_passed(14)
    counts = subprocess.check_output(["gcov", "-n", *robot.folder.glob("*.gcda")], text=True)
    assert float(re.search(r"stdin>'\nLines executed:([\d.]+)", counts)[1]) > 70
