"""Make text from outside safe to show.

A lone surrogate corrupts output.xml, and Robot drops control characters.
"""

import itertools
import shlex
import signal
from collections.abc import Iterable, Sequence

_LONGEST_LINE = 300
# Robot cuts a message at 40 lines of 78 characters. The log has long names whole.
LONGEST_NAME = 90


def printable(text: str, longest: int = _LONGEST_LINE) -> str:
    """Return one line with what cannot be printed escaped, and the middle of long text cut."""
    if len(text) > longest:
        half = longest // 2 - 10
        text = f"{text[:half]}[...{len(text) - 2 * half} more...]{text[-half:]}"
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def quoted(text: str, longest: int = LONGEST_NAME) -> str:
    """Return text in quotes, so that spaces at its ends and backslashes are plain to see."""
    return printable(repr(text), longest)


def decoded(data: bytes) -> str:
    """Return bytes as text, with those that are not UTF-8 as escapes."""
    return data.decode(errors="backslashreplace")


def command_line(words: Iterable[str]) -> str:
    """Return a command as one would type it."""
    return printable(shlex.join(words))


def last_lines(output: bytes, count: int = 8) -> str:
    """Return the end of a program's output, indented."""
    lines = decoded(output[-count * _LONGEST_LINE * 10 :]).rstrip("\n").split("\n")[-count:]
    return "\n".join(f"    {printable(line)}" for line in lines)


def latest(items: Sequence[object], count: int, plural: str) -> list[str]:
    """Return a line for each of the last items, after one that says how many are left out."""
    left_out = [f"... {len(items) - count} earlier {plural}"] if len(items) > count else []
    return [*left_out, *map(str, items[-count:])]


def ending(status: int) -> str:
    """Say how a process ended, given its status as subprocess would give it."""
    if status >= 0:
        return f"exited with status {status}"
    names = {number.value: number.name for number in signal.Signals}
    return f"was killed by {names.get(-status, f'signal {-status}')}"


def common_length(one: str, other: str) -> int:
    """Count the characters that two texts begin alike with."""
    return len(list(itertools.takewhile(bool, map(str.__eq__, one, other))))


def counted(number: int, noun: str) -> str:
    """Return ``1 case`` or ``2,000 cases``."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
