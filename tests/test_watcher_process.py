"""The bundled watcher's command line, signals and output."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest
from harness import ROOT, eventually, without_root
from watching import COMMAND, ENVIRONMENT, Watching, mounted, with_constant

from fa2json import __version__


def run(*arguments, command=COMMAND):
    command = [*command, *arguments]
    return subprocess.run(
        command, env=ENVIRONMENT, capture_output=True, text=True, timeout=30, check=False
    )


def assert_refused(result, words):
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert words in result.stderr
    assert result.returncode > 0


def test_help_and_version():
    assert "usage: fa2json [-h] [--version] MOUNTPOINT" in run("--help").stdout
    assert run("--version").stdout == f"fa2json {__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "required: MOUNTPOINT"),
        ((".", "."), "unrecognized arguments"),
        (("missing\n",), "No such file or directory"),
        (("",), "No such file or directory"),
        (("file",), "Not a directory"),
        (("ramfs",), "fanotify cannot mark this filesystem"),
    ],
)
def test_bad_argument(arguments, words):
    with mounted():
        os.mknod("file")
        os.mkdir("ramfs")
        subprocess.run(["mount", "--no-mtab", "-t", "ramfs", "none", "ramfs"], check=True)
        assert_refused(run(*arguments), words)


def test_btrfs_subvolume_whose_top_level_is_not_mounted():
    with mounted("btrfs"):
        alone = "btrfs -q subvolume create sub && mkdir ../sub && mount -n --bind sub ../sub"
        alone += ' && cd ../sub && umount -nl "$OLDPWD" && exec "$@"'
        command = ["unshare", "--mount", "sh", "-c", alone, "sh", *COMMAND]
        assert_refused(run(".", command=command), "mount its top level as well")


def test_no_privilege():
    with mounted():
        assert_refused(run(".", command=[*without_root(), *COMMAND]), "needs root")


def test_kernel_that_lacks_a_flag():
    """This kernel refuses an unknown flag just as one before 5.17 refuses TARGET_FID."""
    with mounted():
        result = run(".", command=with_constant("FAN_REPORT_DFID_NAME_TARGET", 1 << 30))
    assert_refused(result, "Linux 5.17")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_signal_prints_what_was_queued(number):
    with mounted(), Watching() as watcher:
        with watcher.stopped():
            for name in range(1500):
                os.mknod(str(name))
            watcher.process.send_signal(number)
        assert len(watcher.process.stdout.readlines()) == 1500
        assert watcher.process.wait(30) == 0


def test_closed_pipe_ends_it_quietly_with_no_further_event():
    with mounted(), Watching() as watcher:
        watcher.process.stdout.close()
        assert watcher.process.wait(30) == 0


def test_any_bytes_survive_as_ascii_json():
    name = bytes(byte for byte in range(1, 256) if byte != ord("/"))
    with mounted() as mountpoint, Watching() as watcher:
        os.mknod(name)
        line = watcher.process.stdout.readline()
    assert line.isascii()
    assert os.fsencode(json.loads(line)["name"]) == os.fsencode(mountpoint) + b"/" + name


def last_words(watcher):
    """Wait for its end, and return its status and what more it wrote to stderr."""
    return watcher.process.wait(30), watcher.process.stderr.read().decode()


def test_fields():
    with mounted(), Watching() as watcher:
        os.mkdir("d")
        event = json.loads(watcher.process.stdout.readline())
    assert list(event) == ["mask", "name", "flags", "pid", "time"]
    assert (event["flags"], event["pid"]) == (["CREATE", "ONDIR"], os.getpid())
    assert abs(event["time"] - time.time()) < 600


def test_jq_recipes_of_the_manual():
    recipes = re.findall(r"\| (jq .*)", (ROOT / "docs/watcher.md").read_text())
    with mounted(name="mnt") as root, Watching() as watcher:
        with watcher.stopped():
            with open("a", "w"):
                os.rename("a", "b")
            os.rename("b", "a")
        watcher.process.terminate()
        lines = watcher.process.stdout.read()
    answers = [subprocess.check_output(jq, shell=True, input=lines).decode() for jq in recipes]
    assert answers == [f"{root}/b\n", f"{root}/a -> {root}/b\n{root}/b -> {root}/a\n", "rescan\n"]


def test_lines_past_its_limit_are_dropped_and_a_loss_line_follows():
    code = "import fa2json.output; fa2json.output._MOST_WAITING = 1000; import fa2json.__main__"
    with mounted(files=8000), Watching(command=[sys.executable, "-c", code]) as watcher:
        for name in range(6000):
            os.mknod(str(name))
        assert eventually(watcher.is_waiting)
        *kept, last = watcher.events()
    assert (0 < len(kept) < 6000, last) == (True, (0x4000,))
    assert kept == [(0x100, str(name)) for name in range(len(kept))]


def test_sigterm_ends_it_though_its_reader_has_stalled():
    with mounted(files=4000), Watching() as watcher:
        for name in range(3000):
            os.mknod(str(name))
        watcher.process.terminate()
        status, words = last_words(watcher)
        assert (status, words.endswith("the last lines were not read\n")) == (1, True)
        assert watcher.process.stdout.read().endswith(b"}\n")


@pytest.mark.parametrize(
    ("shell", "words"),
    [
        ('exec "$@" >&-', "standard output is closed"),
        ('mount -n -t tmpfs none /proc && exec "$@"', "/proc is not mounted"),
    ],
)
def test_bad_surroundings(shell, words):
    with mounted():
        assert_refused(
            run(".", command=["unshare", "-m", "sh", "-c", shell, "sh", *COMMAND]), words
        )


@pytest.mark.parametrize("filesystem", ["ext4", "tmpfs"])
@pytest.mark.parametrize("lazy", [False, True], ids=["idle", "lazy-while-busy"])
def test_it_lets_its_mount_go_and_then_ends(filesystem, lazy):
    with mounted(filesystem) as mountpoint:
        os.makedirs("old/d")
        with Watching() as watcher:
            os.mknod("old/d/f")
            assert watcher.events()
            assert eventually(watcher.is_waiting)
            os.chdir(mountpoint if lazy else "/")
            subprocess.run(["umount", "--no-mtab", *["--lazy"] * lazy, mountpoint], check=True)
            status, words = last_words(watcher)
    assert (status, words.count("\n"), "its mount has gone" in words) == (1, 1, True)


def test_it_pins_no_wider_mount_and_outlives_one():
    with mounted() as mountpoint:
        os.makedirs("w/old")
        os.mkdir(bound := f"{mountpoint}.bound")
        subprocess.run(["mount", "--no-mtab", "--bind", "w", bound], check=True)
        os.chdir(bound)
        with Watching() as watcher:
            os.mknod("f")
            assert watcher.events()
            assert eventually(watcher.is_waiting)
            subprocess.run(["umount", "--no-mtab", mountpoint], check=True)
            os.mknod("old/f")
            assert watcher.events() == [(0x100, "old/f")]


def test_chroot_whose_root_is_no_mountpoint():
    jailed = "import os, sys, encodings.unicode_escape, fa2json.cli"
    jailed += "; os.chroot('.'); sys.exit(fa2json.cli.main())"
    with mounted():
        for path in ("jail/proc", "jail/w/old"):
            os.makedirs(path)
        subprocess.run(["mount", "--no-mtab", "-t", "proc", "proc", "jail/proc"], check=True)
        os.chdir("jail")
        with Watching("w", [sys.executable, "-c", jailed]) as watcher:
            os.mknod("w/old/f")
            assert json.loads(watcher.process.stdout.readline())["name"] == "/w/old/f"
