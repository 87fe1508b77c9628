"""Find the report of a sanitizer or of valgrind in what a watcher wrote to stderr."""

import re

from .problems import Defect, Report

_VALGRIND = rb"==\d+== "
_MEMCHECK = (
    rb"Invalid (?:read|write|free)|Mismatched free|Conditional jump or move|Use of uninitialised"
    rb"|Syscall param|Source and destination overlap|Jump to the invalid address"
)
# The first group of each is the headline.
_HEADLINES = {
    Defect.LEAKS_AT_EXIT: rb"ERROR: (LeakSanitizer: .*)|"
    + _VALGRIND
    + rb"(.* definitely lost) in loss record",
    Defect.MEMORY_ERROR: rb"(?:ERROR|WARNING): ((?:(?:HW)?Address|Memory)Sanitizer: [\w -]*?)"
    rb"(?: on | in thread|:| \(|$)|" + _VALGRIND + rb"((?:" + _MEMCHECK + rb").*)",
    Defect.UNDEFINED_BEHAVIOUR: rb"^(\S+:\d+(?::\d+)?: runtime error: .*)",
    Defect.DATA_RACE: rb"WARNING: (ThreadSanitizer: [^(\n]*\w|DATA RACE)",
}
_HINTS = b"Sanitizer", b"== ", b"runtime error", b"DATA RACE"
_FRAME = re.compile(
    rb"^ +#\d+ (?:0x\w+ +(?:in )?)?(.*)|^" + _VALGRIND + rb" +(?:at|by) 0x\w+: (.*)", re.MULTILINE
)
_END_OF_A_STACK = re.compile(rb"\n(?:" + _VALGRIND + rb"(?! +(?:at|by) )|\n)")
_COLOUR = re.compile(rb"\x1b\[[\d;]*m")
_MOST_FRAMES = 4


def report_in(stderr: bytes) -> Report | None:
    """Return the first report, if there is one."""
    if not any(hint in stderr for hint in _HINTS):
        return None
    text = _COLOUR.sub(b"", stderr)
    searches = ((re.search(each, text, re.MULTILINE), kind) for kind, each in _HEADLINES.items())
    if not (found := [(match, kind) for match, kind in searches if match]):
        return None
    match, defect = min(found, key=lambda pair: pair[0].start())
    first = _FRAME.search(text, match.end())
    stack = _END_OF_A_STACK.split(text[first.start() :], 1)[0] if first else b""
    frames = [_text(frame) for frame in _FRAME.finditer(stack)]
    return Report(defect, _text(match), frames[:_MOST_FRAMES])


def _text(match: re.Match[bytes]) -> str:
    return match[match.lastindex or 0].decode(errors="backslashreplace").strip()
