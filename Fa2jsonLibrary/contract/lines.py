"""Parse one line of a watcher's output."""

import json
from typing import NoReturn

from .events import OUTSIDE, Event
from .masks import ONDIR, RENAME
from .problems import BadLine, BreachError, Flaw


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


_decode_json = json.JSONDecoder(parse_constant=_refuse_constant).decode


def parse_line(line: bytes, mountpoint: str) -> Event:
    """Return the line's event, with virtual paths, or fail saying how it breaks the contract."""
    try:
        fields = _decode_json(line.decode())
    except UnicodeDecodeError as error:
        _refuse(line, Flaw.NOT_UTF8, hex(line[error.start]))
    except (ValueError, RecursionError) as error:
        _refuse(line, Flaw.NOT_JSON, str(error))
    if not isinstance(fields, dict):
        _refuse(line, Flaw.NOT_AN_OBJECT)
    mask = fields.get("mask")
    if type(mask) is not int or not 0 <= mask < 1 << 64:
        _refuse(line, Flaw.BAD_MASK if "mask" in fields else Flaw.NO_MASK)
    paths = []
    for key in path_fields(mask):
        if key not in fields:
            paths.append("")
        elif not isinstance(path := fields[key], str):
            _refuse(line, Flaw.PATH_NOT_TEXT, key)
        elif not path.startswith("/"):
            _refuse(line, Flaw.RELATIVE_PATH, key)
        else:
            paths.append(_virtual(path, mountpoint, mask))
    return Event(mask, tuple(paths) if any(paths) else (), line)


def path_fields(mask: int) -> tuple[str, ...]:
    """Return the names of the fields that hold an event's paths."""
    return ("old", "new") if mask & RENAME else ("name",)


def _virtual(path: str, mountpoint: str, mask: int) -> str:
    if not f"{path}/".startswith(f"{mountpoint}/"):
        return OUTSIDE + path
    rest = path[len(mountpoint) :]
    return (rest.removesuffix("/.") if mask & ONDIR else rest) or "/"


def _refuse(line: bytes, flaw: Flaw, detail: str = "") -> NoReturn:
    raise BreachError(BadLine(line, flaw, detail))
