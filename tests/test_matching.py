"""Exact matching allows what the contract and kernel merging allow, and no more."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from Fa2jsonLibrary.checks.batch import Batch
from Fa2jsonLibrary.checks.checker import Checker
from Fa2jsonLibrary.checks.doubt import positions_in_doubt
from Fa2jsonLibrary.checks.exact import check_exact
from Fa2jsonLibrary.checks.merging import unmerged
from Fa2jsonLibrary.contract.capabilities import Capability
from Fa2jsonLibrary.contract.events import Event, Expected
from Fa2jsonLibrary.contract.masks import CREATE, ONDIR
from Fa2jsonLibrary.reporting.message import explain
from Fa2jsonLibrary.volume import operations
from Fa2jsonLibrary.volume.snapshot import Entry

LETTERS = {
    "A": 0x4,
    "W": 0x8,
    "C": 0x100,
    "D": 0x200,
    "R": 1 << 28,
    "d": 1 << 30,
    "M": 0x2,
    "T": 0x80,
    "L": 0x4000,
}


def events(text):
    """Read ``Cd /a; R /a /b``: a letter a bit, with d for ONDIR, M for MODIFY, T for MOVED_TO.

    L is a loss line, and - a missing side.
    """
    rows = [row.split() for row in text.split(";") if row.strip()]
    return [
        Event(sum(LETTERS[bit] for bit in bits), tuple(path.strip("-") for path in paths))
        for bits, *paths in rows
    ]


def verdict(expected, received, merging=True):
    wanted = [Expected(*event[:2]) for event in events(expected)]
    return check_exact(wanted if merging else unmerged(wanted), events(received))


@pytest.mark.parametrize(
    ("expected", "received"),
    [
        ("CW /a", "W /a; C /a"),
        ("C /a; W /a", "CWM /a"),
        ("CW /a", "C /a; M /b; A; W /a"),
        ("W /a; W /a", "W /a"),
        ("C /a; C /b; D /a", "CD /a; C /b"),
        ("W /a; C /b; W /a", "W /a; C /b"),
        ("R /a /b; R /b /a; R /a /b", "R /a /b; R /b /a"),
        ("Cd /d; C /d/f; D /d/f; Dd /d", "CDd /d; CD /d/f"),
        ("C /d/f; Rd /d /e; A /e/f", "CA /d/f; Rd /d /e"),
        ("Ad /d; Rd /d /e; Ad /e", "Ad /d; Rd /d /e"),
        ("R /a /b; C /c; A /b", "R /a /b; TA /b; C /c"),
    ],
)
def test_allowed(expected, received):
    assert verdict(expected, received) is None


@pytest.mark.parametrize(
    ("expected", "received", "kind"),
    [
        ("CW /a", "C /a", "missing"),
        ("C /a", "C", "missing"),
        ("Cd /a", "C /a", "missing"),
        ("C /a", "CA /a", "invented"),
        ("", "D /a", "invented"),
        ("C /a", "C /a; C /a", "repeated"),
        ("C /a; C /b", "C /b; C /a", "misplaced"),
        ("C /a; C /b; D /a; C /c", "C /a; C /b; C /c; D /a", "misplaced"),
        ("C /d/f; Rd /d /e", "C /e/f; Rd /d /e", "missing"),
        ("Cd /d; C /b; Ad /d", "CAd /d; C /b", "misplaced"),
        ("R /a /b; C /c; A /b", "R /a /b; A /b; C /c", "misplaced"),
        ("C /d/f; Rd /d /e; Cd /d; C /d/f", "C /d/f; Rd /d /e; Cd /d", "misplaced"),
        ("C /d/f; D /d/f; Dd /d; Cd /d; C /d/f", "CD /d/f; CDd /d", "misplaced"),
    ],
)
def test_refused(expected, received, kind):
    assert getattr(verdict(expected, received), kind) not in ({}, None)


def test_options():
    assert verdict("W /a; C /b; W /a", "W /a; C /b", merging=False).misplaced == 2
    assert verdict("C /a; C /b; D /a", "CD /a; C /b", merging=False) is None
    assert verdict("C /d/f; Rd /d /e; A /e/f", "CA /d/f; Rd /d /e", merging=False).missing
    writers = [expecting("C /a"), expecting("C /b")]
    assert Checker().predicted(Batch(events=events("C /b; C /a"), predicted=writers)) is None
    assert Checker().predicted(Batch(events=events("C /b"), predicted=writers)).missing == {
        0: CREATE
    }


@given(
    st.lists(
        st.tuples(st.sampled_from([0x4, 0x8, 0x100, 0x200]), st.sampled_from("abc")), max_size=25
    ),
    st.randoms(use_true_random=False),
)
def test_whatever_a_merging_queue_gives_passes_and_a_lost_name_fails(history, random):
    queue, unread = [], {}
    for bit, name in history:
        if random.random() < 0.2:
            unread.clear()
        if name not in unread:
            unread[name] = len(queue)
            queue.append(Event(0, (name,)))
        queue[unread[name]] = Event(queue[unread[name]].mask | bit, (name,))
    expected = [Expected(bit, (name,)) for bit, name in history]
    assert check_exact(expected, queue) is None
    if history:
        assert check_exact(expected, [event for event in queue if event.paths != queue[0].paths])


def tree(text):
    """Read ``/d/ /d/f=1:text``: a directory ends in a slash; then come inode, content and mode."""
    entries = {"/": Entry((0, 0), ONDIR, (0, 0, 0), b"")}
    for word in text.split():
        path, _, rest = word.partition("=")
        inode, _, content = rest.partition(":")
        content, _, mode = content.partition(":")
        ondir = ONDIR * path.endswith("/")
        entries[path.rstrip("/")] = Entry((0, inode), ondir, (mode, 0, 0), content.encode())
    return entries


@pytest.mark.parametrize(
    ("before", "received", "after", "problem"),
    [
        ("/d/=1 /d/f=2:x", "Rd /d /e", "/e/=1 /e/f=2:x", None),
        ("/a/=1 /a/f=2 /b/=3", "Rd /a /b; Rd /b /a", "/a/=3 /b/=1 /b/f=2", None),
        ("", "CW /t; R /t /a; R /t /b", "/a=1:x /b=2:y", None),
        ("", "CDd /d; CD /d/f", "", None),
        ("", "CWD /tmp; C /object", "/object=1:x", None),
        ("", "C /a; W /#1", "/a=1:x", None),
        ("/a=1:x /b=1:x", "W /b", "/a=1:y /b=1:y", None),
        ("/a=1:x /b=1:x", "W /b; D /b", "/a=1:y", None),
        ("/a=1:x:644", "CAWD /link", "/a=1:y:600", None),
        ("/a=1:x /b=1:x /c=2", "W /b; R /c /b", "/a=1:y /b=2", None),
        ("/f=1:x", "CW /f; R /f /old", "/f=2:y /old=1:x", None),
        ("", "", "/a=1", "'/a' exists, but"),
        ("/a=1", "", "", "'/a' is gone, but"),
        ("/a=1", "D /a", "/a=1", "'/a' exists, but"),
        ("", "C /a", "", "'/a' is gone, but"),
        ("", "C /a", "/a=1:x", "no CLOSE_WRITE"),
        ("/a=1:x", "R /a /b", "/b=1:y", "'/b' has new content"),
        ("/a=1:x:644", "", "/a=1:x:600", "no ATTRIB"),
        ("/a=1:x /b=2:x", "CWD /link", "/a=1:y /b=2:y", "'/b' has new content"),
        ("/a=1", "W /a", "/a=2", "was replaced"),
        ("", "C /a", "/a/=1", "wrong ONDIR"),
        ("", "A /a", "", "names what was not there"),
        ("/d/=1", "C /e/f; Rd /d /e", "/e/=1 /e/f=2", "names what was not there"),
        ("/a=1", "C /a", "/a=1", "was there all along"),
    ],
)
def test_replay(before, received, after, problem):
    found = Checker().tree([Batch(events=events(received))], tree(before), tree(after))
    assert problem in explain(found) if problem else found is None


def expecting(text):
    return [Expected(*event[:2]) for event in events(text)]


@pytest.mark.parametrize(
    ("history", "in_doubt"),
    [
        ("Rd /a /b; C /b/1; Rd /b /c; C /c/2", set()),
        ("Rd /a /b; C /b/1; Rd /b /a; C /a/2; C /x; Ad /a", {3, 5}),
        ("Rd /a /b; Rd /b /a; Rd /a /c; C /c/1", set()),
        ("Rd /a /b; Cd /a; C /a/1", set()),
        ("Rd /p/a /p/b; Rd /p /q; Rd /q/b /q/a; R /q/a/d/f /g", {3}),
    ],
)
def test_doubt_is_only_inside_a_directory_that_has_come_back(history, in_doubt):
    assert positions_in_doubt(expecting(history), []) == in_doubt


def test_one_exchange_leaves_no_doubt_but_two_do():
    swap, step = "Rd /a /b; Rd /b /a; ", operations.EXCHANGE("/a", "/b")
    assert positions_in_doubt(expecting(f"{swap}C /a/1"), [step]) == set()
    assert positions_in_doubt(expecting(f"{swap}{swap}C /a/1"), [step, step]) == {4}


@pytest.mark.parametrize(
    ("received", "passes"),
    [
        ("C /x; Rd /a /b; Rd /b /a; C /a/1; R /a/1 /y", True),
        ("C /x; Rd /a /b; Rd /b /a; L; C; R - /y", True),
        ("C /x; Rd /a /b; Rd /b /a; C; R - /y", False),
        ("C /x; Rd /a /b; Rd /b /a; L; C /b/1; R - /y", False),
        ("C; Rd /a /b; Rd /b /a; L; C; R - /y", False),
    ],
)
def test_loss_line_excuses_only_what_is_in_doubt(received, passes):
    expected = expecting("C /x; Rd /a /b; Rd /b /a; C /a/1; R /a/1 /y")
    assert (Checker().exact(Batch(events=events(received)), expected) is None) == passes


@pytest.mark.parametrize(
    ("expected", "received", "passes"),
    [
        ("C glob:/d/.a.???; R glob:/d/.a.* /d/a", "C /d/.a.x\x01z; R /d/.a.x\x01z /d/a", True),
        ("C glob:/*; C /a", "C /b; C /a", True),
        ("C glob:/*; C glob:/*", "C /a; C /b", True),
        ("C glob:/*; C glob:/*", "C /a; C /b; C /c", False),
        ("C glob:/*", "C /d/a", False),
        ("C glob:/**", "C /d/a", True),
        ("C glob:/[a]", "C /a", False),
        ("C /*", "C /a", False),
    ],
)
def test_patterns(expected, received, passes):
    assert (Checker().exact(Batch(events=events(received)), expecting(expected)) is None) == passes


def test_lines_that_are_allowed_do_not_crowd_out_the_wrong_ones():
    noise = "; ".join(f"M /other{number}" for number in range(20))
    text = explain(verdict("C /a", f"C /a; D /first; {noise}; D /last; {noise}"))
    assert "'/first'   (not expected)" in text
    assert "'/last'   (not expected)" in text


@pytest.mark.parametrize(
    ("expected", "received", "passes"),
    [
        ("C /a/f; Rd /a /b; Rd /b /c", "C /b/f; Rd /a /b; Rd /b /c", True),
        ("C /f; R /f /g", "C /g; R /f /g", True),
        ("R /a/f /a/g; Rd /a /b", "R /a/f /b/g; Rd /a /b", True),
        ("C /a/f; Rd /a /b; Rd /b /a", "C /b/f; Rd /a /b; Rd /b /a", True),
        ("C /a/f; Rd /a /b; A /b/f", "CA /b/f; Rd /a /b", True),
        ("D /a/f; D /a/g; Dd /a", "D; D; Dd /a", True),
        ("R /a/f /g; Dd /a", "R - /g; Dd /a", True),
        ("D /a/f; D /a/g; Dd /a", "D; Dd /a", False),
        ("R /a/f /g; Dd /a", "R - /h; Dd /a", False),
        ("Rd /a /b; C /b/f", "Rd /a /b; C /a/f", False),
        ("C /a/f; Rd /a /b", "C; Rd /a /b", False),
        ("C /a/f; Rd /a /b", "Rd /a /b; C /b/f", False),
        ("C /a/f; Rd /a /b", "C /a/f; C /b/f; C /b/f; Rd /a /b", False),
    ],
)
def test_past_paths_allow_a_later_path_but_no_stale_one_and_no_loss(expected, received, passes):
    checker = Checker(frozenset([Capability.past_paths]))
    assert (checker.exact(Batch(events=events(received)), expecting(expected)) is None) == passes


def test_write_with_no_data_does_not_use_up_the_pathless_line_of_another():
    checker = Checker(frozenset([Capability.past_paths, Capability.close_write]))
    batch = Batch(events=events("C; M; D; D; Dd /a"))
    batch.changes.written.add("/a/g")
    assert checker.exact(batch, expecting("CW /a/f; W /a/g; D /a/f; D /a/g; Dd /a")) is None


def test_repeated_name_is_seen_whatever_else_is_lacking():
    checker = Checker(frozenset([Capability.attrib]))
    assert checker.distinct(Batch(events=events("C /a; C /b; C /b")), CREATE, 2)
