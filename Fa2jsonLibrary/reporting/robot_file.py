"""A reproducer as a Robot Framework file of ordinary keywords."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence

from ..contract.capabilities import words_of
from ..contract.events import Expected
from ..contract.masks import mask_names
from ..session.settings import Settings
from ..volume import operations
from ..volume.steps import Step

REPRODUCES = "reproduces:"  # A tag, with the cause after it.
# The checkout that Robot is run in, or the one that its virtual environment is in, or else the
# installed library. So the file runs on any machine.
_LIBRARY = (
    '${{[*glob.glob(glob.escape(os.getcwd()) + "/Fa2jsonLibrary/"), '
    '*glob.glob(glob.escape(os.path.dirname(sys.prefix)) + "/Fa2jsonLibrary/"), '
    '"Fa2jsonLibrary"][0]}}'
)
_SPECIAL = re.compile(r"[^!-~]|[\\=#]|[$@&%](?=\{)")

_HEAD = """\
*** Settings ***
Documentation       {sentence}
...                 ``make again`` or ``fa2json-test --again`` runs this, as does ``sudo robot``.

Library             {library}

Suite Setup         Open Session    files={files}
Suite Teardown      Close Session
Test Teardown       End Case


*** Variables ***
{variables}

*** Test Cases ***
{cause}
    [Tags]    {tag}
"""


def robot_file(
    steps: Sequence[Step], cause: tuple[str, str], settings: Settings, files: int, mountpoint: str
) -> str:
    """Return a suite that takes the steps. ``cause`` is a name and its sentence."""
    variables = {
        "FILESYSTEM": f"%{{FILESYSTEM={settings.filesystem.name}}}",
        "LACKS": f"%{{LACKS={words_of(settings.lacks) or 'nothing'}}}",
    }
    if not settings.subject.is_bundled:  # Else a run with no FA2JSON would call the fault mended.
        variables["FOUND_WITH"] = _cell(shlex.join(settings.subject.command_in("/")), " ")
    head = _HEAD.format(
        sentence=cause[1],
        library=_LIBRARY,
        files=files,
        variables="".join(f"{f'${{{name}}}':20}{text}\n" for name, text in variables.items()),
        cause=cause[0],
        tag=REPRODUCES + cause[0],
    )
    own = {
        os.path.relpath(mountpoint): "${{os.path.relpath($mountpoint)}}",
        mountpoint: "${mountpoint}",
        os.path.basename(os.path.dirname(mountpoint)): "${{$mountpoint.split('/')[-2]}}",
    }
    body = "".join(f"    {'    '.join(row)}\n" for row in _rows(steps))
    for real, variable in own.items():
        body = body.replace(_cell(real), variable)
    return head + "    ${mountpoint}    Get Mountpoint\n" * ("mountpoint" in body) + body


def _rows(steps: Sequence[Step]) -> Iterator[list[str]]:
    process = ""
    for step in steps:
        operation = step.operation
        if operation.call and step.process != process:
            process = step.process
            yield ["Switch Process", _cell(process or "suite")]
        if operation is operations.EXACTLY and not step.expected:
            yield ["No Events Should Be Reported"]
        elif operation is operations.EXACTLY:
            for at, event in enumerate(step.expected):
                yield ["..." if at else operation.keyword, *_words(event)]
        elif operation is operations.EVERY_START:
            for at, part in enumerate(step.parts):
                start = ["...", "AND"] if at else [operation.keyword]
                yield [*start, part.operation.keyword, *map(_cell, part.paths)]
        else:
            values = step.values if step.values != operation.defaults else ()
            yield [
                operation.keyword,
                *(word for event in step.expected for word in _words(event)),
                *map(_cell, (*step.paths, *values)),
                *operation.variant.split(),
                *(f"{name}={_cell(value)}" for name, value in step.options),
            ]


def _words(event: Expected) -> list[str]:
    by = f" by {_cell(event.process)}" if event.process else ""
    return ["optional " * event.optional + mask_names(event.mask) + by, *map(_cell, event.paths)]


def _cell(text: str, plain: str = "") -> str:
    """Escape text, but for any of the ``plain`` characters that stand alone."""

    def escaped(match: re.Match[str]) -> str:
        character, code = match[0], ord(match[0])
        if character in plain and character * 2 not in text:
            return character
        if "!" <= character <= "~":
            return f"\\{character}"
        return f"\\x{code:02x}" if character.isascii() else f"\\U{code:08x}"

    return _SPECIAL.sub(escaped, text) or "${EMPTY}"
