"""Failures are grouped by cause, and each cause has a reproducer that works."""

import contextlib
import itertools
import os
import re
import select
import shlex
import signal
import subprocess

import pytest
from harness import BUNDLED, ROOT, SUITES, eventually, filtered
from hypothesis import given, settings
from hypothesis import strategies as st
from watching import mounted

from Fa2jsonLibrary.checks.exact import joined
from Fa2jsonLibrary.contract.events import Event
from Fa2jsonLibrary.contract.lines import parse_line
from Fa2jsonLibrary.contract.masks import bits_of
from Fa2jsonLibrary.contract.problems import BreachError
from Fa2jsonLibrary.reporting.causes import NEED_A_CIRCUMSTANCE, Circumstance, Fault, cause_name
from Fa2jsonLibrary.reporting.listing import show_event
from Fa2jsonLibrary.reporting.quoting import REPEAT, bash_word, python_string
from Fa2jsonLibrary.system import processes

# `make bench BENCH=causes` has these too. They are slow, or what they show depends on timing.
LEFT_OUT = "leaks", "overflow", "burst", "start-up", "stalled-reader", "races", "free-running"
QUICK = *(f"--exclude={tag}" for tag in LEFT_OUT), SUITES


def examples(result):
    """Map each cause to its lines in the summary of log.html."""
    summary = "\n".join(line[2:] for line in result.suite.doc.splitlines() if line[:1] == "|")
    blocks = re.findall(r"^\d+\. (\S+) .*\n(?: {3}\S.*\n)*((?: {5}.*\n?)*)", summary, re.MULTILINE)
    return {cause: [line[5:] for line in text.splitlines()] for cause, text in blocks}


class Typist(contextlib.AbstractContextManager):
    """Types commands into bash one at a time, as a maintainer would."""

    def __init__(self, watcher, mountpoint):
        self.mountpoint, self.lines, self.unread = mountpoint, [], b""
        self.numbers, self.paused = itertools.count(), False
        self.done, done = os.pipe()
        self.bash = subprocess.Popen(
            ["bash", "-m"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
            pass_fds=[done], start_new_session=True,
        )  # fmt: skip
        os.close(done)
        self.send(
            f'exec 99>&{done} {done}>&-; set -m; fa2json() {{ exec {watcher} "$@" </dev/null; }}'
        )

    def __exit__(self, *_):
        processes.send_signal(
            [*processes.descendants(self.bash.pid), self.bash.pid], signal.SIGKILL
        )
        self.bash.communicate()
        os.close(self.done)

    def send(self, command):
        self.bash.stdin.write(f"{command}\necho $? >&99\n".encode())
        assert select.select([self.done], [], [], 30)[0], command
        assert os.read(self.done, 100) == b"0\n", command

    def type(self, command):
        """Run a command, and let any watcher catch up. Return False if it no longer answers."""
        self.send(command)
        family = processes.descendants(self.bash.pid)
        if "kill -STOP" in command:
            self.paused = eventually(lambda: processes.thread_states(family) == {"T"})
        elif "kill -CONT" in command:
            self.paused = False
        return self.paused or not (family or "fa2json" in command) or self.answers()

    def answers(self):
        for _ in range(50):
            os.mknod(marker := f".marker_{next(self.numbers)}")
            while select.select([self.bash.stdout], [], [], 0.1)[0]:
                *lines, self.unread = (self.unread + self.bash.stdout.read(1 << 16)).split(b"\n")
                self.lines += (line for line in lines if b".marker_" not in line)
                if any(f'{marker}"'.encode() in line for line in lines):
                    return True
        return False


def assert_reproduces(watcher, example):
    commands = [line for line in example if not line.startswith("#")]
    said = dict(line[2:].partition(": ")[::2] for line in example if line.startswith("#"))
    with mounted("ext4", name="mnt") as mountpoint, Typist(watcher, mountpoint) as typist:
        for command in commands[:-1]:
            assert typist.type(command), command
        typist.lines.clear()
        answered = typist.type(commands[-1])
        if "expected" not in said:
            with contextlib.suppress(BreachError):
                [parse_line(line, mountpoint) for line in typist.lines]
                assert not answered, example
            return
    events = [parse_line(line, mountpoint) for line in typist.lines]
    shown = [show_event(event, 60) for event in (*events, *joined(events))]
    assert said["expected"] not in shown
    # Lines without a path cannot be joined, and whether the kernel merged them is a matter of time.
    shown += [show_event(Event(bit, ())) for e in events if not e.paths for bit in bits_of(e.mask)]
    assert said["received"] in [*shown, "no such line"], (example, shown)


def test_plain_watcher_has_its_known_limits_and_each_reproduces(robot, plain):
    found = examples(robot(SUITES, FA2JSON=plain))
    assert list(found) == [
        *("path-of-the-reading", "no-path-once-gone", "deleted-suffix"),
        *("unescaped-invalid-utf8", "long-path-cut", "deaf-once-replaced"),
    ]
    assert "umount -l" in "".join(found.pop("deaf-once-replaced"))
    for example in found.values():
        assert_reproduces(shlex.quote(str(plain)), example)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("no-ondir-on-rename", "ondir-missing"),
        ("modify-for-close-write", "lost-on-close-write"),
        ("no-directory-attrib", "lost-on-directories"),
        ("hidden-files-ignored", "lost-on-unusual-names"),
        ("depth-limit", "lost-on-deep-paths"),
        ("special-files-skipped", "lost-on-special-files"),
        ("hangs-on-rename", "hangs-on-rename"),
        ("delete-with-rename", "invented-delete"),
        ("escaped-twice", "name-altered"),
        ("control-bytes-raw", "unescaped-character"),
        ("descendants-stale", "stale-path"),
        ("merged-delete-dropped", "merged-bits-lost"),
        ("paths-cut-at-8192", "long-path-cut"),
    ],
)
def test_fault_has_its_cause_and_a_reproducer(robot, fault, cause):
    result = robot(*QUICK, FA2JSON=filtered(fault), TIMEOUT="3s")
    assert cause in result.causes
    assert len(result.causes) <= 2
    assert sum(map(len, result.causes.values())) == len(result.failures)
    assert_reproduces(filtered(fault), examples(result)[cause])
    with pytest.raises(AssertionError):
        assert_reproduces(BUNDLED, examples(result)[cause])


@pytest.mark.parametrize(
    ("fault", "tag", "cause"),
    [
        ("trips-on-an-old-symlink", "start-up", "exits-at-start"),
        ("dies-as-the-tree-changes", "start-up", "race-at-start"),
        ("stops-at-8192-directories", "start-up", "lost-in-a-large-tree"),
        ("argument-as-a-pattern", "mounts", "exits-on-unusual-mounts"),
        ("files-of-1970-ignored", "metadata", "lost-on-unusual-metadata"),
    ],
)
def test_fault_of_its_surroundings_has_its_cause(robot, fault, tag, cause):
    assert list(robot("--include", tag, SUITES, FA2JSON=filtered(fault)).causes) == [cause]


def test_three_faults_give_their_three_causes_most_basic_first(robot):
    result = robot(
        *QUICK, FA2JSON=filtered("trimmed+ignores-sigint+no-directory-attrib"), TIMEOUT="3s"
    )
    assert list(examples(result)) == ["lost-on-directories", "name-altered", "ignores-signal"]
    assert result.console.rindex("Test plan:    13 of 14 passed") > result.console.index("Report:")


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


def test_wait_is_cut_short_only_after_a_whole_one_was_missed(robot):
    suite = robot.suite(**{name: ["Make File    /a", "Rename    /a    /b"] for name in "AB"})
    failures = robot(suite, FA2JSON=filtered("hangs-on-rename"), TIMEOUT="3s").failures
    assert "within 3 s" in failures["A"]
    assert "has missed a whole TIMEOUT before" in failures["B"]


def test_manual_explains_every_cause():
    page = (ROOT / "docs/causes.md").read_text()
    names = [cause_name(fault) for fault in Fault if fault not in NEED_A_CIRCUMSTANCE]
    names += [f"{cause_name(fault)}-…" for fault in NEED_A_CIRCUMSTANCE]
    names += [f"…-{cause_name(circumstance)}" for circumstance in Circumstance]
    assert [name for name in names if f"`{name}`" not in page] == []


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
