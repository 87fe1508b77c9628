"""Spell any name for bash and for Python, in printable ASCII."""

import os
import re
import shlex

_REPETITIONS = (re.compile(r"(?<![^/])([^/]+/)\1{4,}"), re.compile(r"(.)\1{19,}", re.DOTALL))
_ESCAPED_BYTE = re.compile(rb"[^ -~]|['\\]")


def relative(word: str) -> str:
    """Return a virtual path as seen from the volume's root. Any other word stays as it is."""
    if not word.startswith("/"):
        return word
    path = word.lstrip("/") or "."
    return f"./{path}" if path.startswith("-") else path


def bash_word(text: str) -> str:
    """Quote text. A long repetition becomes a call of `repeat`, from harness.sh."""
    for repetition in _REPETITIONS:
        if found := repetition.search(text):
            before, after = text[: found.start()], text[found.end() :]
            call = f'"$(repeat {len(found[0]) // len(found[1])} {bash_word(found[1])})"'
            return (before and bash_word(before)) + call + (after and bash_word(after))
    if text.isascii() and text.isprintable():
        return shlex.quote(text)
    escaped = _ESCAPED_BYTE.sub(lambda byte: b"\\x%02x" % ord(byte[0]), os.fsencode(text))
    return f"$'{escaped.decode()}'"


def python_string(text: str) -> str:
    """Quote text with double quotes, which need no escape inside the shell's single ones."""
    return '"' + re.sub(r"""[^ -~]|["'\\]""", lambda each: f"\\U{ord(each[0]):08x}", text) + '"'
