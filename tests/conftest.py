import functools
import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import PLAIN_SOURCE, ROOT, SUITES, Robot
from hypothesis import settings
from hypothesis.configuration import set_hypothesis_home_dir
from robot import api

from Fa2jsonLibrary.runner.variables import VARIABLES

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
_HYPOTHESIS_HOME = tempfile.TemporaryDirectory()  # Root must leave nothing in the checkout.
set_hypothesis_home_dir(_HYPOTHESIS_HOME.name)


def pytest_sessionstart():
    if os.geteuid() != 0:
        pytest.exit("These tests mount filesystems, and need root. Use `make unit`.", 1)
    # nohup and a shell's & ignore these, and runs that are to be ended by them would inherit that.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    for name in (*VARIABLES, "SUDO_UID", "SUDO_GID", "SUDO_USER", "MAKEFLAGS"):
        os.environ.pop(name, None)


def pytest_unconfigure():
    _HYPOTHESIS_HOME.cleanup()


@pytest.fixture
def robot(tmp_path):
    """Runs Robot from outside. Every run is checked for leftovers."""
    return Robot(tmp_path)


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Builds a C program of tests/watchers."""

    def build(source):
        program = tmp_path_factory.mktemp("compiled") / Path(source).stem
        subprocess.run(["cc", "-O2", "-o", program, ROOT / "tests/watchers" / source], check=True)
        return program

    return functools.cache(build)


@pytest.fixture(scope="session")
def plain(compiled):
    """The C baseline, which is right until it lags."""
    return compiled(PLAIN_SOURCE)


@pytest.fixture(scope="session")
def cases():
    """The packaged cases, by name."""
    return {test.name: test for test in api.TestSuiteBuilder().build(SUITES).all_tests}


def pytest_collection_modifyitems(items):
    # The long ones go first, so that no worker is left with one at the end.
    items.sort(key=lambda item: "whole_run" not in item.name)
