"""The file of known failures: the cases that a watcher is expected to fail, by cause."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import SetupError
from ..reporting.causes import sentences
from ..text import printable, quoted
from ..volume.filesystems import FILESYSTEMS

_FORMAT = 1
_LARGEST_FILE = 1 << 20
_HEAD = f"""\
# The cases that a watcher fails, by cause. With KNOWN_FAILURES naming a copy of this file, they
# are skipped, and the run fails only if a result changes.
format: {_FORMAT}
"""
_COMMENT = re.compile(r"(^|\s)#.*")
_VERSION = re.compile(r"format:\s*(\d+)", re.IGNORECASE)
_MADE_ON = re.compile(r"made on:(.*)", re.IGNORECASE)
_CAUSE = re.compile(r"\[\s*(?:cause:)?([\w-]+)\s*\]")
_CASE = re.compile(r"(.*?)(?:\s*\(on ([\w, ]+)\))?(\s*\(sometimes\))?", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """A case that fails. With no case, it is a cause that shows when the watcher is stopped."""

    cause: str
    case: str = ""
    filesystems: tuple[str, ...] = ()  # With none, all.
    sometimes: bool = False  # It may pass too.
    line: int = 0

    def holds_on(self, filesystem: str) -> bool:
        """Return whether the entry is about runs on that filesystem."""
        return not self.filesystems or filesystem in self.filesystems


@dataclass(frozen=True)
class KnownFailures:
    """A file's entries."""

    path: Path
    entries: tuple[Entry, ...]
    made_on: tuple[str, ...] = ()  # The filesystems whose results it is sure of. With none, all.

    def is_sure_of(self, filesystem: str) -> bool:
        """Return whether the file was made on that filesystem. On another, some cases differ."""
        return not self.made_on or filesystem in self.made_on

    def of(self, case: str, filesystem: str) -> list[Entry]:
        """Return the entries of one case."""
        key = case_key(case)
        return [e for e in self.entries if case_key(e.case) == key and e.holds_on(filesystem)]

    def has_cause(self, cause: str) -> bool:
        """Return whether the file has that cause at all."""
        return any(entry.cause == cause for entry in self.entries)

    def unknown_cases(self, names: Collection[str]) -> list[Entry]:
        """Return the entries whose cases are not among these keys."""
        return [entry for entry in self.entries if entry.case and case_key(entry.case) not in names]

    def with_names(self, names: Mapping[str, str]) -> "KnownFailures":
        """Spell each case as ``names`` has it by its key, refusing one that is not there."""
        for entry in self.unknown_cases(names):
            close = difflib.get_close_matches(entry.case, set(names.values()), 1)
            advice = f" Did you mean {quoted(close[0])}?" if close else ""
            raise _error(self.path, entry.line, f"no case is named {quoted(entry.case)}.{advice}")
        renamed = (replace(e, case=e.case and names[case_key(e.case)]) for e in self.entries)
        return replace(self, entries=tuple(renamed))


def case_key(name: str) -> str:
    """Return what two spellings of a name share. Like Robot, it ignores case and spaces."""
    return re.sub(r"[\s_]", "", name).casefold()


def read(path: Path) -> KnownFailures:
    """Read a file, or fail naming the line that is wrong."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_LARGEST_FILE + 1)
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise SetupError(f"Cannot read KNOWN_FAILURES, {_shown(path)}: {cause}.") from None
    if len(text) > _LARGEST_FILE:
        raise SetupError(f"KNOWN_FAILURES, {_shown(path)}, is larger than 1 MiB.")
    return _parse(text, path)


def text_of(entries: Iterable[Entry], made_on: Iterable[str]) -> str:
    """Return a file's text, in an order that does not depend on the run's."""
    described, lines = sentences(), dict[str, set[str]]()
    for entry in entries:
        where = f"  (on {', '.join(entry.filesystems)})" if entry.filesystems else ""
        line = entry.case + where + "  (sometimes)" * entry.sometimes
        lines.setdefault(entry.cause, set()).update([line] if entry.case else [])
    text = f"{_HEAD}made on: {', '.join(sorted(made_on))}\n"
    for cause in [
        *(each for each in described if each in lines),
        *sorted(lines.keys() - described),
    ]:
        comment = [f"# {described[cause]}"] if cause in described else []
        text += "\n".join(["", f"[{cause}]", *comment, *sorted(lines[cause]), ""])
    return text


def _parse(text: str, path: Path) -> KnownFailures:
    entries: list[Entry] = []
    made_on: tuple[str, ...] = ()
    for number, whole in enumerate(text.split("\n"), 1):
        if not (line := _COMMENT.sub("", whole).strip()):
            continue
        if version := _VERSION.fullmatch(line):
            if int(version[1]) > _FORMAT:
                raise _error(path, number, f"format {version[1]} needs a later fa2json-test.")
        elif found := _MADE_ON.fullmatch(line):
            made_on = _filesystems(found[1], path, number)
        elif heading := _CAUSE.fullmatch(line):
            entries.append(Entry(heading[1].lower(), line=number))
        elif not entries:
            raise _error(path, number, f"{quoted(line)} comes before any [cause].")
        elif case := _CASE.fullmatch(line):
            filesystems = _filesystems(case[2] or "", path, number)
            entries.append(Entry(entries[-1].cause, case[1], filesystems, bool(case[3]), number))
    return KnownFailures(path, tuple(entries), made_on)


def _filesystems(text: str, path: Path, line: int) -> tuple[str, ...]:
    names = tuple(text.lower().replace(",", " ").split())
    if unknown := [name for name in names if name not in FILESYSTEMS]:
        raise _error(path, line, f"{quoted(unknown[0])} is not one of our filesystems.")
    return names


def _shown(path: Path) -> str:
    return printable(str(path))


def _error(path: Path, line: int, problem: str) -> SetupError:
    return SetupError(f"KNOWN_FAILURES, {_shown(path)}, line {line}: {problem}")
