"""The name of a cause follows from a symptom and a shrunk history. No kernel is needed."""

import pytest

from Fa2jsonLibrary.contract.events import Event, Expected
from Fa2jsonLibrary.contract.masks import CREATE, DELETE, ONDIR
from Fa2jsonLibrary.diagnosis import outline
from Fa2jsonLibrary.diagnosis.causes import Fault, sentences
from Fa2jsonLibrary.diagnosis.naming import can_be_named, name_cause
from Fa2jsonLibrary.diagnosis.symptoms import Symptom
from Fa2jsonLibrary.volume import operations as ops
from Fa2jsonLibrary.volume.calls import FileType

FILE, DIRECTORY, RENAME = ops.MAKE_FILE, ops.MAKE_DIRECTORY, ops.RENAME
LONG = "/" + "x" * 200
EXITS, HANGS = Symptom(Fault.EXITS, Fault.EXITS), Symptom(Fault.HANGS, Fault.HANGS)


def lost(mask, path):
    return Symptom(Fault.LOST, Fault.LOST, mask & ~ONDIR, Expected(mask, (path,)))


def misplaced(wanted, got):
    kind = Fault.WRONG_PATH
    return Symptom(kind, kind, 0, Expected(CREATE, (wanted,)), Event(CREATE, (got,)))


def paused(*steps):
    return [ops.PAUSE(), *steps, ops.RESUME()]


RACED = [ops.HOLD(), FILE("/a/b"), ops.ADVANCE().with_values(3), RENAME("/a", "/c"), ops.RELEASE()]


@pytest.mark.parametrize(
    ("symptom", "history", "cause"),
    [
        (lost(CREATE, "/a"), [FILE("/a")], "lost-on-create"),
        (lost(CREATE | ONDIR, "/a"), [DIRECTORY("/a")], "lost-on-directories"),
        (lost(CREATE, "/."), [FILE("/.a")], "lost-on-unusual-names"),
        (lost(CREATE, "/a/b"), [DIRECTORY("/a"), FILE("/a/b")], "lost-on-deep-paths"),
        (lost(DELETE, "/a"), [FILE("/a"), ops.DELETE_FILE("/a")], "lost-on-delete"),
        (
            lost(DELETE, "/a"),
            [FILE("/a"), ops.CHANGE_MODE("/a"), ops.DELETE_FILE("/a")],
            "lost-after-earlier-events",
        ),
        (
            lost(CREATE, "/a/b"),
            [DIRECTORY("/a"), ops.RESTART(), FILE("/a/b")],
            "lost-in-an-old-tree",
        ),
        (lost(CREATE, "/a"), paused(FILE("/a"), RENAME("/a", "/b")), "lost-in-backlog"),
        (EXITS, [FILE(LONG)], "exits-on-long-paths"),
        (EXITS, [FILE("/a"), ops.RESTART()], "exits-at-start"),
        (HANGS, [ops.MAKE_ENTRY[FileType.fifo]("/a")], "hangs-on-special-files"),
        (HANGS, [FILE("/a"), RENAME("/a", "/b")], "hangs-on-rename"),
        (HANGS, paused(), "hangs-on-pause"),
        (misplaced(LONG, LONG[:100]), [FILE(LONG)], "long-path-cut"),
        (misplaced("/A", "/a"), [FILE("/A")], "name-altered"),
        (
            misplaced("/b/c", "/a/c"),
            [DIRECTORY("/a"), RENAME("/a", "/b"), FILE("/b/c")],
            "stale-path",
        ),
        (misplaced("/a/b", "/c/b"), [DIRECTORY("/a"), *RACED], "race"),
    ],
)
def test_name(symptom, history, cause):
    assert name_cause(symptom, outline.of_a_minimal(history)) == cause
    assert cause in sentences()
    assert can_be_named(symptom, cause)


def test_history_that_passes_with_rests_is_a_race():
    shape = outline.of_a_minimal([DIRECTORY("/a"), FILE("/a/b")])
    assert name_cause(lost(CREATE, "/a/b"), shape, needs_speed=True) == "lost-in-quick-succession"


def test_failure_that_no_replay_shows_is_given_no_circumstance():
    assert name_cause(HANGS, None) == "hangs"


def test_failure_is_never_named_for_another_symptom():
    assert not can_be_named(EXITS, "lost-on-rename")
    assert not can_be_named(lost(CREATE, "/a"), "stale-path")


def test_history_contains_a_smaller_one_whatever_the_names():
    small = outline.of_a_minimal([FILE("/a"), ops.CHANGE_MODE("/a"), ops.DELETE_FILE("/a")])
    steps = [FILE("/f"), ops.CHANGE_MODE("/f"), DIRECTORY("/d"), ops.DELETE_FILE("/f")]
    assert small.is_in(outline.of_a_whole(steps))
    assert not small.is_in(outline.of_a_whole([steps[0], *steps[2:]]))
