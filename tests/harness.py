"""Run Robot from outside, and look at what it wrote and what it left."""

import contextlib
import functools
import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from robot.api import ExecutionResult

from Fa2jsonLibrary.reporting.robot_file import robot_file
from Fa2jsonLibrary.session.settings import Settings, Surroundings
from Fa2jsonLibrary.volume.filesystems import filesystem_named
from Fa2jsonLibrary.watcher.subject import choose_subject

ROOT = Path(__file__).resolve().parent.parent
SUITES = ROOT / "suites"
PLAN = SUITES / "plan.robot"
PLAIN_SOURCE = ROOT / "benchmarks/baselines/plain_watcher.c"
BIN = Path(sys.executable).parent
ROBOT = str(BIN / "robot")
BUNDLED = f"env PYTHONPATH={shlex.quote(str(ROOT))} {shlex.quote(sys.executable)} -m fa2json"
JUDGE = ("env", f"PYTHONPATH={ROOT}", sys.executable, "-m", "Fa2jsonLibrary")
RUN_DEADLINE = 600
# What these tags judge takes long, and does not depend on how a watcher spells its lines.
SLOW = "leaks", "overflow", "burst", "start-up", "stalled-reader", "races", "free-running"
QUICK = *(f"--exclude={tag}" for tag in SLOW), SUITES
NO_PAGES = "--log=NONE", "--report=NONE"
NOBODY = 65534

_HEAD = f"""\
*** Settings ***
Resource          {ROOT}/resources/fa2json.resource
Suite Setup       Open Session
Suite Teardown    Close Session
Test Setup        Begin Case
Test Teardown     End Case

*** Test Cases ***
"""


def filtered(name):
    """Return the command of the bundled watcher behind a fault or a dialect."""
    return shlex.join([sys.executable, "-S", str(ROOT / "tests/watchers/filter.py"), name])


def build(program, *options, change=("", "")):
    """Compile the plain watcher, with one piece of its source replaced."""
    source = PLAIN_SOURCE.read_text()
    assert change[0] in source
    command = ["cc", "-o", program, *options, "-x", "c", "-"]
    subprocess.run(command, input=source.replace(*change, 1).encode(), check=True)
    return program


def as_a_robot_file(steps):
    bundled, tmpfs = choose_subject(""), filesystem_named("tmpfs")
    settings = Settings(bundled, tmpfs, 5, Surroundings.PLAIN, frozenset(), False, 1, 1, 1, 1)
    return robot_file(list(steps), ("other", "A history."), settings, 2000, "/nowhere/mnt")


def without_root():
    """Return a command prefix that drops to nobody, who may still read this checkout."""
    capability = "+dac_read_search"
    return (
        *("setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"),
        *(f"--inh-caps={capability}", f"--ambient-caps={capability}"),
    )


def eventually(condition, seconds=20):
    """Poll for what another process does and nothing announces. Return the last answer."""
    deadline = time.monotonic() + seconds
    while not (answer := condition()) and time.monotonic() < deadline:
        time.sleep(0.002)
    return answer


@dataclass
class Result:
    status: int
    console: str
    folder: Path

    @functools.cached_property
    def suite(self):
        return ExecutionResult(self.folder / "output.xml").suite

    @property
    def tests(self):
        return {test.name: test for test in self.suite.all_tests}

    @property
    def failures(self):
        return {name: test.message for name, test in self.tests.items() if test.failed}

    @property
    def message(self):
        """The message that every failed case has, or refers to."""
        assert self.status != 0
        first = next(iter(self.failures))
        [message] = {text for text in self.failures.values() if not text.endswith(f"in '{first}'.")}
        return message

    @property
    def causes(self):
        """Map each cause to the names of its cases."""
        found = {}
        for name, test in self.tests.items():
            for tag in test.tags:
                if tag.startswith("cause:"):
                    found.setdefault(tag.removeprefix("cause:"), []).append(name)
        return found

    def assert_passed(self, count=None):
        assert (self.failures, self.status) == ({}, 0), self.console[-1000:]
        passed = sum(test.passed for test in self.tests.values())
        assert passed == count if count else passed > 0


class Robot:
    def __init__(self, folder):
        self.folder = folder
        self.scratch = folder / "scratch"
        self.scratch.mkdir()
        self.environment = os.environ | {"TMPDIR": str(self.scratch)}

    def __call__(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def start(self, *arguments, command=(ROBOT,), cwd=None, env=None, **variables):
        """Start a run. Each further keyword argument is a --variable."""
        options = [f"--variable={name}:{value}" for name, value in variables.items()]
        return subprocess.Popen(
            [*command, *options, *map(str, arguments)],
            cwd=cwd or self.folder,
            env=self.environment | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def finish(self, process, killed=False):
        """Wait for a run. What it made must be gone at once, or soon after it was killed."""
        try:
            console = process.communicate(timeout=RUN_DEADLINE)[0].decode(errors="replace")
        finally:
            process.kill()
        if killed:
            eventually(lambda: not self.leftovers(process.pid))
        # udev may hold a loop device open for a moment.
        eventually(lambda: not _loop_devices(process.pid))
        assert self.leftovers(process.pid) == [], console
        return Result(process.returncode, console, self.folder)

    def processes(self):
        """Map the id of each process of this test's runs to its command line."""
        found, mark = {}, os.fsencode(self.scratch)
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if mark in (process / "environ").read_bytes():
                    found[int(process.name)] = (process / "cmdline").read_bytes()
        return found

    def leftovers(self, pid):
        mounts = Path("/proc/self/mountinfo").read_bytes().splitlines()
        return [
            *self.scratch.iterdir(),
            *self.processes().values(),
            *(mount for mount in mounts if os.fsencode(self.scratch) in mount),
            *_loop_devices(pid),
        ]

    def starts(self):
        """Return how often a script from `script` has been started."""
        return len((self.folder / "starts").read_text())

    def script(self, body, name="watcher"):
        """Write a shell script, and return its path."""
        path = self.folder / name
        path.write_text(f"#!/bin/sh\nprintf x >>'{self.folder}/starts'\n{body}\n")
        path.chmod(0o755)
        return path

    def suite(self, **cases):
        """Write a suite. Each case is a list of lines."""
        path = self.folder / "own.robot"
        body = (name + "".join(f"\n    {line}" for line in lines) for name, lines in cases.items())
        path.write_text(_HEAD + "\n".join(body) + "\n")
        return path


def _loop_devices(pid):
    found = []
    for backing_file in Path("/sys/block").glob("loop*/loop/backing_file"):
        with contextlib.suppress(OSError):
            if f"fa2json-test-{pid}-" in backing_file.read_text():
                found.append(backing_file)
    return found


def make(robot, *arguments, robot_options="--include plan", prefix=(), env=None):
    options = [f"ARGS=--outputdir '{robot.folder}' {robot_options}"] * (robot_options is not None)
    return robot(
        *arguments, *options, command=(*prefix, "make", "--no-print-directory", "-C", ROOT), env=env
    )
