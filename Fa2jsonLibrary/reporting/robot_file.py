"""Write a history as a Robot Framework file of ordinary keywords."""

import re
from collections.abc import Iterator

from ..contract.capabilities import Lacks, words_of
from ..contract.events import Expected
from ..contract.masks import mask_names
from ..workload.model import History, predict

# The checkout that Robot is run in, or the one that its virtual environment is in, or else the
# installed library. The file has no path of this machine's, so it runs on any other.
_LIBRARY = (
    '${{[*glob.glob(glob.escape(os.getcwd()) + "/Fa2jsonLibrary/"), '
    '*glob.glob(glob.escape(os.path.dirname(sys.prefix)) + "/Fa2jsonLibrary/"), '
    '"Fa2jsonLibrary"][0]}}'
)
_SPECIAL = re.compile(r"[^!-~]|[\\=]|[$@&%](?=\{)")

_HEAD = """\
*** Settings ***
Documentation       {summary}
...                 Run it with ``sudo robot --variable FA2JSON:COMMAND``, and this file.

Library             {library}

Suite Setup         Open Session
Suite Teardown      Close Session


*** Variables ***
${{FILESYSTEM}}       %{{FILESYSTEM={filesystem}}}
{lacks}

*** Test Cases ***
Shrunk History Is Reported Exactly
"""


def robot_file(history: History, summary: str, filesystem: str, lacks: Lacks = frozenset()) -> str:
    """Return the text of a suite that plays the history and checks each batch."""
    declared = f"${{LACKS}}            %{{LACKS={words_of(lacks)}}}\n" if lacks else ""
    head = _HEAD.format(summary=summary, library=_LIBRARY, filesystem=filesystem, lacks=declared)
    return head + "".join(f"    {'    '.join(row)}\n" for row in _rows(history))


def _rows(history: History) -> Iterator[list[str]]:
    process = ""
    for step, expected in predict(history):
        if step.paths and step.process != process:
            process = step.process
            yield ["Switch Process", process or "suite"]
        values = step.values[:1] if step.values != step.operation.defaults else ()
        words = map(_cell, (*step.paths, *values))
        yield [step.operation.keyword, *words, *step.operation.variant.split()]
        if expected == []:
            yield ["No Events Should Be Reported"]
        for index, event in enumerate(expected or []):
            yield ["..." if index else "Events Should Be", *_words(event)]


def _words(event: Expected) -> list[str]:
    by = f" by {event.process}" if event.process else ""
    return ["optional " * event.optional + mask_names(event.mask) + by, *map(_cell, event.paths)]


def _cell(text: str) -> str:
    return _SPECIAL.sub(lambda match: _escaped(match[0]), text)


def _escaped(character: str) -> str:
    if "!" <= character <= "~":
        return f"\\{character}"
    code = ord(character)
    return f"\\x{code:02x}" if character.isascii() else f"\\U{code:08x}"
