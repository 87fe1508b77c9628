"""The file of known failures: the cases that a watcher is expected to fail, by cause."""

import difflib
import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..diagnosis.causes import sentences
from ..errors import SetupError
from ..text import printable, quoted
from ..volume.filesystems import FILESYSTEMS

# The case whose check `Close Session` makes, in a run that does not have it.
SIGTERM_CASE = "Watcher Ends On SIGTERM"
BY_CHANCE = "by-chance"  # The heading of cases that passed, but that could fail by timing.
_FORMAT = 2
_LARGEST_FILE = 1 << 20
_HEAD = f"""\
# The cases that a watcher fails, by cause. Give a copy of this file as KNOWN_FAILURES.
# A case is then excused only if the file names it.
format: {_FORMAT}
"""
_BY_CHANCE = "These passed, but they depend on timing, so one of the faults above may show in them."
_VERSION = re.compile(r"format:\s*(\d+)", re.IGNORECASE)
_MADE_ON = re.compile(r"made on:(.*)", re.IGNORECASE)
_CAUSE = re.compile(r"\[\s*(?:cause:)?([\w-]+)\s*\]")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"^(\s*{_QUOTED})|(?:^|\s)#.*")
_CASE = re.compile(r"(.*?)(?:\s*\(on ([\w, ]+)\))?(\s*\(sometimes\))?", re.IGNORECASE)
_NEEDS_NO_QUOTES = re.compile(r"(?!format:|made on:)\w[^#()]*(?<! )", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """A case that fails."""

    cause: str
    case: str
    filesystems: tuple[str, ...] = ()  # With none, all.
    sometimes: bool = False  # It may pass too.
    line: int = 0
    made_on: tuple[str, ...] = ()  # Where it was seen to fail. With none, anywhere.
    is_of_format_1: bool = False  # Its cause may be one that the case is no longer given.

    def holds_on(self, filesystem: str) -> bool:
        """Return whether the entry is about runs on that filesystem."""
        return not self.filesystems or filesystem in self.filesystems

    def must_fail_on(self, filesystem: str) -> bool:
        """Return whether a pass is news. On another filesystem than its own, a case may differ."""
        is_sure = not self.made_on or filesystem in self.made_on
        return self.holds_on(filesystem) and is_sure and not self.sometimes

    def __str__(self) -> str:
        is_plain = self.case.isprintable() and _NEEDS_NO_QUOTES.fullmatch(self.case)
        where = f"  (on {', '.join(self.filesystems)})" if self.filesystems else ""
        name = self.case if is_plain else json.dumps(self.case)
        return name + where + "  (sometimes)" * self.sometimes


@dataclass(frozen=True)
class KnownFailures:
    """A file's entries."""

    path: Path
    entries: tuple[Entry, ...]

    def of(self, case: str, filesystem: str) -> list[Entry]:
        """Return the entries of one case."""
        return [each for each in self.entries if each.case == case and each.holds_on(filesystem)]

    def unknown_cases(self, names: Collection[str]) -> list[Entry]:
        """Return the entries whose cases are not among these keys."""
        return [entry for entry in self.entries if case_key(entry.case) not in names]

    def refuse_unknown(self, names: Mapping[str, str]) -> None:
        """Fail if the file has a case whose key is not among these."""
        for entry in self.unknown_cases(names):
            close = difflib.get_close_matches(entry.case, set(names.values()), 1)
            advice = f" Did you mean {quoted(close[0])}?" if close else ""
            raise _error(self.path, entry.line, f"no case is named {quoted(entry.case)}.{advice}")

    def with_names(self, names: Mapping[str, str]) -> "KnownFailures":
        """Spell each case as ``names`` has it by its key."""
        renamed = (replace(e, case=names.get(case_key(e.case), e.case)) for e in self.entries)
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
    return KnownFailures(path, tuple(_parse(text, path)))


def text_of(entries: Iterable[Entry], made_on: Iterable[str]) -> str:
    """Return a file's text, in an order that does not depend on the run's."""
    described, lines = sentences() | {BY_CHANCE: _BY_CHANCE}, dict[str, set[str]]()
    for entry in entries:
        lines.setdefault(entry.cause, set()).add(str(entry))
    text = f"{_HEAD}made on: {', '.join(sorted(made_on))}\n"
    for cause in [
        *sorted(lines.keys() - described),
        *(each for each in described if each in lines),
    ]:
        comment = [f"# {described[cause]}"] if cause in described else []
        text += "\n".join(["", f"[{cause}]", *comment, *sorted(lines[cause]), ""])
    return text


def _parse(text: str, path: Path) -> Iterable[Entry]:
    """``format`` and ``made on`` hold for the lines after them, so files can be joined."""
    heading = Entry("", "")  # What the lines so far say of the next case.
    for number, whole in enumerate(text.split("\n"), 1):
        if not (line := _COMMENT.sub(r"\1", whole.removeprefix("\ufeff")).strip()):
            continue
        if version := _VERSION.fullmatch(line):
            if int(version[1]) > _FORMAT:
                raise _error(path, number, f"format {version[1]} needs a later fa2json-test.")
            heading = replace(heading, is_of_format_1=int(version[1]) == 1)
        elif found := _MADE_ON.fullmatch(line):
            heading = replace(heading, made_on=_filesystems(found[1], path, number))
        elif found := _CAUSE.fullmatch(line):
            heading = replace(heading, cause=found[1].lower(), line=number)
            if heading.is_of_format_1 and heading.cause in ("ignores-signal", "crashes-on-signal"):
                yield replace(heading, case=SIGTERM_CASE, sometimes=True)  # It stood for that.
        elif not heading.cause:
            raise _error(path, number, f"{quoted(line)} comes before any [cause].")
        elif case := _CASE.fullmatch(line):
            yield replace(
                heading,
                case=_name(case[1], path, number),
                filesystems=_filesystems(case[2] or "", path, number),
                sometimes=bool(case[3]),
                line=number,
            )


def _name(text: str, path: Path, line: int) -> str:
    try:
        return str(json.loads(text)) if re.fullmatch(_QUOTED, text) else text
    except ValueError:
        raise _error(path, line, "a name in quotes must be a JSON string.") from None


def _filesystems(text: str, path: Path, line: int) -> tuple[str, ...]:
    names = tuple(text.lower().replace(",", " ").split())
    if unknown := [name for name in names if name not in FILESYSTEMS]:
        raise _error(path, line, f"{quoted(unknown[0])} is not one of our filesystems.")
    return names


def _shown(path: Path) -> str:
    return printable(str(path))


def _error(path: Path, line: int, problem: str) -> SetupError:
    return SetupError(f"KNOWN_FAILURES, {_shown(path)}, line {line}: {problem}")
