"""Parsing of masks and of lines."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from Fa2jsonLibrary.contract.events import OUTSIDE
from Fa2jsonLibrary.contract.lines import parse_line
from Fa2jsonLibrary.contract.masks import CREATE, ONDIR, RENAME, Mask, mask_names, parse_mask
from Fa2jsonLibrary.contract.problems import BreachError
from Fa2jsonLibrary.reporting.message import explain
from Fa2jsonLibrary.text import printable
from Fa2jsonLibrary.watcher.output import Output

names = st.text(st.characters(exclude_characters="/\0", exclude_categories=["Cs"]), min_size=1)
paths = st.lists(names.filter(lambda name: name != "."), min_size=1, max_size=3).map(
    lambda parts: "/" + "/".join(parts)
)


def parsed(**fields):
    return parse_line(json.dumps(fields).encode(), "/mnt")[:2]


@pytest.mark.parametrize(
    "text", ["CLOSE_WRITE|ONDIR", " ondir | close write ", "FAN_CLOSE_WRITE|OnDir"]
)
def test_mask_in_any_case_or_spacing(text):
    assert parse_mask(text) == Mask.CLOSE_WRITE | Mask.ONDIR


@pytest.mark.parametrize("text", ["", "CREATE|", "CREATE ONDIR", "256", "MODIFY", "ONDIR"])
def test_bad_mask(text):
    with pytest.raises(ValueError, match="is not a"):
        parse_mask(text)


@given(st.sets(st.sampled_from(list(Mask)), min_size=2))
def test_mask_names_parse_back(flags):
    assert parse_mask(mask_names(sum(flags))) == sum(flags)


def test_further_and_unknown_bits_are_named():
    assert mask_names(CREATE | 0x2 | ONDIR | 1 << 20) == "CREATE|MODIFY|ONDIR|0x100000"
    assert mask_names(0) == "0x0"


@pytest.mark.parametrize(
    ("mask", "name", "virtual"),
    [
        (CREATE, "/mnt/a", "/a"),
        (CREATE | ONDIR, "/mnt/a/.", "/a"),
        (CREATE | ONDIR, "/mnt/.", "/"),
        (CREATE | ONDIR, "/mnt", "/"),
        (CREATE, "/mnt/a/.", "/a/."),
        (CREATE, "/mnt//a", "//a"),
        (CREATE, "/mnt/mnt/a", "/mnt/a"),
        (CREATE, "/mnt2/a", OUTSIDE + "/mnt2/a"),
        (CREATE | ONDIR, "/.", OUTSIDE + "/."),
        (CREATE, "/a", OUTSIDE + "/a"),
    ],
)
def test_virtual_path(mask, name, virtual):
    assert parsed(mask=mask, name=name) == (mask, (virtual,))


def test_paths_may_be_missing_and_fields_of_other_events_are_ignored():
    assert parsed(mask=0x4000) == (0x4000, ())
    assert parsed(mask=RENAME, new="/mnt/b", name=None) == (RENAME, ("", "/b"))
    assert parsed(mask=CREATE, name="/mnt/a", old=None) == (CREATE, ("/a",))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b'{"mask":256}{"mask":256}', "is not JSON"),
        (b'{"mask":256,"time":NaN}', "NaN is not a JSON value"),
        (b'{"mask":256,"name":"/mnt/\t"}', "is not JSON"),
        (b'\xef\xbb\xbf{"mask":256}', r"\ufeff"),
        (b"[" * 100_000, "is not JSON"),
        (b'{"mask":256,"name":"/mnt/\xff"}', "byte 0xff must be escaped"),
        (b"{}", "has no 'mask'"),
        (b'{"mask":true}', "not an unsigned integer"),
        (b'{"mask":256.0}', "not an unsigned integer"),
        (b'{"mask":-1}', "not an unsigned integer"),
        (b'{"mask":256,"name":null}', "'name' that is not a string"),
        (b'{"mask":268435456,"old":"a","new":"/b"}', "'old' that is not an absolute path"),
    ],
)
def test_bad_line(line, words):
    with pytest.raises(BreachError) as caught:
        parse_line(line, "/mnt")
    assert words in explain(caught.value.problem)


@given(st.lists(paths, max_size=5), st.booleans(), st.integers(1, 50))
def test_any_path_survives_any_escaping_and_any_pieces(expected, escaped, size):
    lines = (json.dumps({"mask": 8, "name": f"/mnt{p}"}, ensure_ascii=escaped) for p in expected)
    data = "".join(f"{line}\n" for line in lines).encode()
    output = Output("/mnt")
    for at in range(0, len(data), size):
        output.feed(data[at : at + size])
    assert [event.paths for event in output.events] == [(path,) for path in expected]


@given(st.binary())
def test_any_bytes_parse_or_fail_with_a_printable_message(line):
    try:
        parse_line(line, "/mnt")
    except BreachError as error:
        message = explain(error.problem)
    else:
        message = ""
    assert message.replace("\n", "").isprintable()


@given(st.text(st.characters(exclude_categories=[])))
def test_printable_leaves_nothing_that_xml_cannot_hold(text):
    assert printable(text).isprintable()


def test_batch_ends_at_the_awaited_marker_and_holds_no_marker():
    output = Output("/mnt")
    output.awaited.add(".marker_700000002")
    for mask, name in [
        (256, ".marker_700000001"),
        (8, "a"),
        (512, ".marker_700000002 (deleted)"),
        (8, "b"),
    ]:
        output.feed(b'{"mask":%d,"name":"/mnt/%s"}\n' % (mask, name.encode()))
    assert output.marker_at is None
    output.feed(b'{"mask":256,"name":"/mnt/.marker_700000002"}\n{"mask":8,"name":"/mnt/c"}\n')
    assert [event.paths for event in output.take_batch()] == [("/a",), ("/b",)]
    assert [event.paths for event in output.events] == [("/c",)]
