"""The bundled watcher's paths, held against a record of what was really done."""

import os
import random
import subprocess
from pathlib import Path

import pytest
from harness import eventually
from watching import (
    ATTRIB,
    CLOSE_WRITE,
    COMMAND,
    CREATE,
    DELETE,
    FILESYSTEMS,
    ONDIR,
    OVERFLOW,
    RENAME,
    Watching,
    in_new_process,
    mounted,
    with_constant,
)

from fa2json import kernel
from Fa2jsonLibrary.system.linux import exchange

NAMES = ["a", "ab", "b", "c", 'q"\\\n', "\udcff", "\u00e9 (deleted)"]


def ondir(path):
    return ONDIR * os.path.isdir(path)


def random_step(chance):
    """Try one operation in a process of its own, and return the events that it must give."""
    existing = sorted(map(str, Path().rglob("*")))
    directories = ["", *(f"{path}/" for path in existing if ondir(path))]
    fresh = chance.choice(directories) + chance.choice(NAMES)
    one, other = (chance.choice(existing or [fresh]) for _ in range(2))
    target = chance.choice([fresh, other])
    moved = (RENAME | ondir(one), f"old:{one}", f"new:{target}")
    swapped = (RENAME | ondir(target), f"old:{target}", f"new:{one}")
    call, *arguments, events = chance.choice(
        [
            *[(os.mkdir, fresh, [(CREATE | ONDIR, fresh)])] * 3,
            (os.mknod, fresh, [(CREATE, fresh)]),
            (os.chmod, one, 0o700, [(ATTRIB | ondir(one), one)]),
            (os.unlink, one, [(DELETE, one)]),
            *[(os.rmdir, one, [(DELETE | ONDIR, one)])] * 2,
            *[(os.rename, one, target, [moved, *[(ATTRIB | ONDIR, target)] * bool(ondir(target))])]
            * 3,
            (exchange, one, target, [moved, swapped]),
        ]
    )
    same = len(arguments) == 2 and arguments[0] == arguments[1]
    return events if not same and in_new_process(call, *arguments) else []


@pytest.mark.parametrize("filesystem", FILESYSTEMS)
@pytest.mark.parametrize("seed", range(5))
def test_random_histories_while_stopped(filesystem, seed):
    chance = random.Random(f"{filesystem}{seed}")
    with mounted(filesystem):
        for _ in range(60):
            random_step(chance)
        with Watching() as watcher:
            for length in (120, 30):
                with watcher.stopped():
                    record = [event for _ in range(length) for event in random_step(chance)]
                assert len(record) > length / 4
                assert_true_to(watcher.events(), record)


def assert_true_to(events, record):
    """Each event is there and exact. Only after a loss line may a path be just a true tail."""
    doubt_from = events.index((OVERFLOW,)) - 1 if (OVERFLOW,) in events else len(events)
    events = [event for event in events if event != (OVERFLOW,)]
    assert events[:doubt_from] == record[:doubt_from]
    assert [event[0] for event in events] == [event[0] for event in record]
    for event, true in zip(events, record, strict=True):
        for path, true_path in zip(event[1:], true[1:], strict=True):
            assert path == true_path or (path[:1] == "?" and true_path.endswith(path[1:]))


@pytest.mark.parametrize("stalled", [False, True], ids=["live", "reader-stalled"])
def test_directory_that_one_process_renames_to_and_fro(stalled):
    with mounted(files=5000), Watching() as watcher:
        os.mkdir("live")
        watcher.events()
        for number in range(1500):
            os.rename("live", "busy")
            os.mknod(f"busy/{number}")
            os.rename("busy", "live")
            if stalled:  # Its stdout fills, but it must keep up with the kernel.
                assert eventually(watcher.is_waiting)
        events = watcher.events()
    made = [event[1] for event in events if event[0] == CREATE]
    assert len(made) == 1500
    assert all(path in (f"busy/{number}", f"?{number}") for number, path in enumerate(made))
    assert (OVERFLOW,) in events or not any("?" in path for path in made)
    if stalled:
        assert (len(events) - events.count((OVERFLOW,)), "?" in "".join(made)) == (4500, False)


def test_dropped_rename_of_a_file_is_admitted():
    with mounted(), Watching() as watcher:
        os.mknod("a")
        watcher.events()
        with watcher.stopped():
            for old, new in ("ab", "ba", "ab"):
                os.rename(old, new)
        assert watcher.events()[2:] == [(OVERFLOW,)]


def test_round_trip_outside_the_argument_is_no_loss():
    with mounted():
        os.mkdir("w")
        os.mkdir("a")
        with Watching("w") as watcher:
            with watcher.stopped():
                os.rename("a", "b")
                os.rename("b", "a")
                os.mknod("a/f")
            assert watcher.events() == []


@pytest.mark.parametrize("filesystem", FILESYSTEMS)
@pytest.mark.parametrize(("held_open", "expected"), [(False, "live/file"), (True, "?file")])
def test_replaced_directory_is_placed_only_if_one_rename_fits(filesystem, held_open, expected):
    with mounted(filesystem):
        for path in ("live", "staged", "x"):
            os.mkdir(path)
        os.mknod("live/file")
        with Watching() as watcher:
            with watcher.stopped():
                held = os.open("live" if held_open else ".", os.O_RDONLY)
                os.unlink("live/file")
                os.rename("staged", "live")
                os.rename("x", "y")
                os.close(held)
            events = watcher.events()
    assert events[0] == (DELETE, expected)
    assert ((OVERFLOW,) in events) == held_open


@pytest.mark.parametrize("cover", [["--bind", "data"], ["-t", "ramfs", "none"]])
def test_directory_whose_parent_is_covered_by_a_mount(cover):
    with mounted("ext4"):
        os.makedirs("data/sub/deeper")
        below = os.open("data/sub/deeper", os.O_RDONLY)
        subprocess.run(["mount", "--no-mtab", *cover, "data"], check=True)
        with Watching() as watcher:
            os.mknod("f", dir_fd=below)
            os.close(below)
            assert watcher.events() == [(CREATE, "data/sub/deeper/f")]


def test_directories_that_vanish_without_an_event_share_one_wait():
    """At a quarter of a second each, these would pass the deadline of `events`."""
    with mounted("btrfs"):
        subprocess.run(["btrfs", "-q", "subvolume", "create", "sub"], check=True)
        for number in range(200):
            os.mkdir(f"sub/{number}")
        with Watching() as watcher:
            with watcher.stopped():
                subprocess.run(["btrfs", "-q", "subvolume", "snapshot", "sub", "snap"], check=True)
                for number in range(200):
                    os.mknod(f"snap/{number}/f")
                subprocess.run(["btrfs", "-q", "subvolume", "delete", "snap"], check=True)
            assert len(watcher.events()) == 202


def test_change_of_a_file_that_was_opened_by_handle_is_reported():
    with mounted("ext4") as mountpoint:
        os.mknod("f")
        root = os.open(".", os.O_RDONLY)
        handle = kernel.identify(root, b"f")[0]
        # A remount drops this filesystem's unused names from the cache.
        for mode in ("ro", "rw"):
            subprocess.run(["mount", "--no-mtab", "-o", f"remount,{mode}", mountpoint], check=True)
        with Watching() as watcher:
            file = kernel.open_handle(root, handle, os.O_RDONLY)
            os.fchmod(file, 0o600)
            os.close(file)
            os.close(root)
            assert watcher.events() == [(ATTRIB, "?")]
            for call, *paths in [(os.link, "f", "g"), (os.mknod, "h"), (os.rename, "h", "f")]:
                in_new_process(call, *paths)
            os.unlink("g")
            assert [event[0] for event in watcher.events() if event[1] != "?"] == [
                CREATE,
                CREATE,
                RENAME,
                DELETE,
            ]


def test_very_deep_tree_and_many_siblings_past_path_max():
    depth, name = 3000, "d" * 50
    with mounted(files=8000):
        deep = os.open(".", os.O_RDONLY)
        for _ in range(depth):
            os.mkdir(name, dir_fd=deep)
            deep, above = os.open(name, os.O_RDONLY, dir_fd=deep), deep
            os.close(above)
        for number in range(50):
            os.mkdir(str(number), dir_fd=deep)
        with Watching() as watcher:
            for number in range(50):
                os.mknod(f"{number}/f", dir_fd=deep)
            os.close(deep)
            assert watcher.events() == [(CREATE, f"{name}/" * depth + f"{n}/f") for n in range(50)]
            status = Path(f"/proc/{watcher.process.pid}/status").read_text()
    # The paths of all the directories on the way would take 220 MiB.
    assert int(status.split("VmHWM:")[1].split()[0]) < 100 << 10


@pytest.mark.parametrize("filesystem", FILESYSTEMS)
def test_live_removal_of_an_old_tree(filesystem):
    with mounted(filesystem, 4000):
        for number in range(600):
            os.makedirs(f"t/{number % 20}/{number}/d")
            os.mknod(f"t/{number % 20}/{number}/d/f")
        record = {(DELETE | ondir(path), str(path)) for path in Path().rglob("*")}
        with Watching() as watcher:
            subprocess.run(["rm", "-rf", "t"], check=True)
            assert sorted(watcher.events()) == sorted(record)


@pytest.mark.parametrize("filesystem", FILESYSTEMS)
def test_live_renames_race_with_the_first_look_at_old_directories(filesystem):
    with mounted(filesystem):
        for number in range(400):
            os.makedirs(f"{number}/d")
        with Watching() as watcher:
            record = []
            for number in range(400):
                os.mknod(f"{number}/d/f")
                os.rename(f"{number}", f"{number}x")
                record += [
                    (CREATE, f"{number}/d/f"),
                    (RENAME | ONDIR, f"old:{number}", f"new:{number}x"),
                ]
            assert watcher.events() == record


def test_dropped_rename_is_admitted_and_no_path_is_guessed():
    with mounted(), Watching() as watcher:
        os.makedirs("a/d")
        watcher.events()
        with watcher.stopped():
            for old, new in ("ab", "ba", "ab"):
                os.rename(old, new)
            os.mknod("b/d/f")  # The queue would be the same had this come before the last rename.
            os.mknod("elsewhere")
        assert watcher.events()[2:] == [(OVERFLOW,), (CREATE, "?d/f"), (CREATE, "elsewhere")]
        os.mknod("b/d/g")
        assert watcher.events() == [(CREATE, "b/d/g")]


def test_dropped_rename_that_leaves_a_cycle():
    with mounted(), Watching() as watcher:
        os.makedirs("a/b")
        watcher.events()
        with watcher.stopped():
            for old, new in [("a/b", "b"), ("b", "a/b"), ("a/b", "b"), ("a", "b/a")]:
                os.rename(old, new)
            os.mknod("b/a/f")
        assert watcher.events()[-1] == (CREATE, "?a/f")
        os.mknod("b/a/g")
        assert watcher.events() == [(CREATE, "b/a/g")]


def test_one_process_replaces_several_old_directories():
    with mounted("ext4"):
        for path in ("x", "y", "one/d", "two/d"):
            os.makedirs(path)
        with Watching() as watcher:
            with watcher.stopped():
                os.chmod("two", 0o700)
                os.rmdir("one/d")
                os.rmdir("two/d")
                os.rename("x", "one")
                os.rename("y", "two")
            paths = [event[-1] for event in watcher.events()]
    assert paths == ["two", "one/d", "two/d", "new:one", "one", "new:two"]


def test_file_closed_long_after_its_directory_went_keeps_its_path():
    with mounted("ext4"), Watching() as watcher:
        os.mkdir("d")
        with open("d/f", "w"):
            os.unlink("d/f")
            os.rmdir("d")
            watcher.events()
        assert watcher.events() == [(CLOSE_WRITE, "d/f")]


def test_backlog_past_the_default_queue_loses_nothing():
    with mounted(files=30_000), Watching() as watcher:
        with watcher.stopped():
            for number in range(20_000):
                os.mknod(str(number))
        assert watcher.events() == [(CREATE, str(number)) for number in range(20_000)]


def test_real_overflow_is_admitted_and_no_path_is_guessed():
    limit = int(Path("/proc/sys/fs/fanotify/max_queued_events").read_text())
    with mounted(files=limit + 100):
        os.mkdir("old")
        with Watching(command=with_constant("FAN_UNLIMITED_QUEUE", 0)) as watcher:
            with watcher.stopped():
                os.mknod("old/f")
                for number in range(limit):
                    os.mknod(str(number))
                os.rename("old", "new")
            events = watcher.events()
            assert (events[0], events[1], events[-1]) == (
                (CREATE, "?f"),
                (CREATE, "0"),
                (OVERFLOW,),
            )
            os.mknod("new/g")
            assert watcher.events() == [(CREATE, "new/g")]


@pytest.mark.parametrize("filesystem", FILESYSTEMS)
@pytest.mark.parametrize("argument", ["w", "w/", "link", "bound"])
def test_only_what_is_at_or_under_the_argument(filesystem, argument):
    with mounted(filesystem):
        for path in ("w/leaves/d", "w2", "bound", "enters/d"):
            os.makedirs(path)
        os.symlink("w", "link")
        subprocess.run(["mount", "--no-mtab", "--bind", "w", "bound"], check=True)
        with Watching(argument) as watcher:
            with watcher.stopped():
                for path in ("outside", "w2/f", "w/leaves/d/1", "enters/d/1"):
                    os.mknod(path)
                os.rename("w/leaves", "left")
                os.rename("enters", "w/entered")
                os.mknod("left/d/2")
                os.mknod("w/entered/d/2")
                os.chmod("w", 0o700)
            assert watcher.events() == [
                (CREATE, "leaves/d/1"),
                (RENAME | ONDIR, "old:leaves"),
                (RENAME | ONDIR, "new:entered"),
                (CREATE, "entered/d/2"),
                (ATTRIB | ONDIR, ""),
            ]


def test_bind_mount_that_is_the_only_view_admits_what_it_cannot_follow():
    with mounted() as mountpoint:
        os.makedirs("w/leaves/d")
        os.mkdir("w2")
        alone = 'mount --no-mtab --bind w "$0" && cd / && umount -nl "$OLDPWD" && exec "$@"'
        os.mkdir(bound := os.path.dirname(mountpoint) + "/bound")
        with Watching(bound, ["unshare", "--mount", "sh", "-c", alone, bound, *COMMAND]) as watcher:
            subprocess.run(["mount", "--no-mtab", "--bind", "w", bound], check=True)
            os.mknod("w2/outside")
            os.mknod("w/inside")
            assert watcher.events() == [(CREATE, "inside")]
            with watcher.stopped():
                os.mknod("w/leaves/d/f")
                os.rename("w/leaves", "left")
            assert watcher.events() == [(RENAME | ONDIR, "old:leaves"), (OVERFLOW,)]


def test_argument_is_a_path_so_a_directory_renamed_away_is_not_followed():
    with mounted():
        os.mkdir("w")
        with Watching("w") as watcher:
            os.rename("w", "gone")
            os.mknod("gone/f")
            os.mkdir("w")
            assert watcher.events() == [(RENAME | ONDIR, "old:"), (CREATE | ONDIR, "")]


@pytest.mark.parametrize("argument", [".", "sub"])
def test_old_btrfs_subvolume(argument):
    with mounted("btrfs"):
        subprocess.run(["btrfs", "-q", "subvolume", "create", "sub"], check=True)
        os.mkdir("sub/d")
        with Watching(argument) as watcher:
            os.mknod("sub/d/f")
            assert watcher.events() == [(CREATE, os.path.relpath("sub/d/f", argument))]
