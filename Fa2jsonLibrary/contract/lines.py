"""Parse one line of a watcher's output."""

import json
from typing import Any, NoReturn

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
    if mask & RENAME:
        paths = _path(fields, "old", line, mountpoint), _path(fields, "new", line, mountpoint)
        return Event(mask, paths if any(paths) else (), line)
    name = _path(fields, "name", line, mountpoint)
    return Event(mask, (name,) if name else (), line)


def path_fields(mask: int) -> tuple[str, ...]:
    """Return the names of the fields that hold an event's paths."""
    return ("old", "new") if mask & RENAME else ("name",)


def _path(fields: dict[str, Any], key: str, line: bytes, mountpoint: str) -> str:
    """Return a field's virtual path, which is empty if the field is not there."""
    if key not in fields:
        return ""
    if not isinstance(path := fields[key], str):
        _refuse(line, Flaw.PATH_NOT_TEXT, key)
    rest = path[len(mountpoint) :]
    if path.startswith(mountpoint) and rest[:1] in ("", "/"):
        return (rest.removesuffix("/.") if fields["mask"] & ONDIR else rest) or "/"
    if not path.startswith("/"):
        _refuse(line, Flaw.RELATIVE_PATH, key)
    return OUTSIDE + path


def _refuse(line: bytes, flaw: Flaw, detail: str = "") -> NoReturn:
    raise BreachError(BadLine(line, flaw, detail))
