"""Check that events, replayed over the tree as it was, explain the tree as it is.

Merging hides repeats: whatever was reported for a name may have happened to it again. So a name
that has both come and gone may end up either way, and any other name is certain.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..contract.events import Event, Expected, may_start_exchange
from ..contract.masks import (
    ATTRIB,
    CLOSE_WRITE,
    CONTRACT_BITS,
    CREATE,
    DELETE,
    ONDIR,
    RENAME,
)
from ..contract.problems import Finding, Gap, Unexplained
from ..volume.changes import Outcome
from ..volume.snapshot import Entry, Snapshot
from .exact import joined

_UNNAMED_FILE = re.compile(r"#\d+")  # What the kernel calls a file opened with O_TMPFILE.
# The kind of event that each gap is about.
_BITS = {Gap.GONE: DELETE, Gap.FILLED: CLOSE_WRITE, Gap.REWRITTEN: CLOSE_WRITE, Gap.CHANGED: ATTRIB}


@dataclass
class _Name:
    """A name in a directory, and what has been reported of it."""

    present: bool = False
    original: bool = False  # It was there before the first event.
    created: bool = False
    came: bool = False
    went: bool = False
    bits: int = 0  # With those of whatever was renamed to it.
    kinds: set[int] = field(default_factory=set)  # The ONDIR bits of its events.
    children: dict[str, "_Name"] = field(default_factory=dict)

    def walk(self, path: str) -> Iterator[tuple[str, "_Name"]]:
        yield path, self
        for name, child in self.children.items():
            yield from child.walk(posixpath.join(path, name))


def check_named(unnamed: dict[str, Outcome], events: Sequence[Event]) -> Unexplained | None:
    """Of events that cannot be replayed, ask only that no changed path be left unnamed."""
    findings = [
        Finding(
            Gap.UNNAMED if exists else Gap.GONE,
            Expected((CREATE if exists else DELETE) | ondir, (path,)),
        )
        for path, (exists, ondir) in sorted(unnamed.items())
    ]
    return Unexplained(findings, events) if findings else None


def findings(before: Snapshot, events: Sequence[Event], after: Snapshot) -> Iterator[Finding]:
    """Yield each event that cannot have happened, and each change that has no event."""
    runs, replay = joined(events), _Replay(before)
    for at, event in enumerate(runs):
        if not replay.apply(event, inverse_follows=may_start_exchange(runs, at)):
            yield Finding(Gap.IMPOSSIBLE, Expected(event.mask, event.paths))
    for path, gap in replay.differences(after):
        entry = after.get(path) or before.get(path)
        yield Finding(
            gap, Expected(_BITS.get(gap, CREATE) | (entry.ondir if entry else 0), (path,))
        )


class _Replay:
    def __init__(self, before: Snapshot) -> None:
        self._before = before
        self._root = _Name(present=True)
        self._exchanging = False
        # The bits of each name that is gone, which may have been a link to any one file.
        self._unlinked: dict[object, int] = {}
        self._owners: dict[tuple[object, int], tuple[int, int]] = {}
        for path in before:
            if name := self._find(path):
                name.present = name.original = True

    def apply(self, event: Event, *, inverse_follows: bool) -> bool:
        """Replay one event, and return whether it is possible."""
        mask, ondir, paths = event.mask & ~ONDIR, event.mask & ONDIR, event.paths
        names = [name for path in paths if (name := self._find(path))]
        if len(names) < len(paths):
            return False
        name = names[0]
        if mask & CONTRACT_BITS == CLOSE_WRITE and _UNNAMED_FILE.fullmatch(
            posixpath.basename(paths[0])
        ):
            self._unlinked[paths] = 0 if name.present or name.came else CLOSE_WRITE
        elif not (name.present or name.came or mask & CREATE or (name.went and not mask & RENAME)):
            return False
        if mask & RENAME:
            self._rename(name, names[1], ondir, inverse_follows=inverse_follows)
            return True
        name.bits |= mask
        name.kinds.add(ondir)
        if mask & CREATE:
            name.present = name.created = name.came = True
        if mask & DELETE:
            name.present, name.went = False, True
        if name.went and not ondir:
            self._unlinked[id(name)] = name.bits
        return True

    def differences(self, after: Snapshot) -> Iterator[tuple[str, Gap]]:
        """Yield each path whose state the events do not explain, with the reason."""
        names = dict(self._root.walk("/"))
        for path, name in names.items():
            if name.present and not name.went and path not in after:
                yield path, Gap.GONE
        originals = {entry.inode: entry for entry in self._before.values()}
        bits_by_inode: defaultdict[tuple[int, int], int] = defaultdict(int)
        for path in after.keys() & names.keys():
            bits_by_inode[after[path].inode] |= names[path].bits
        for path, entry in after.items():
            name = names.get(path, _Name())
            if not (name.present or name.came):
                yield path, Gap.APPEARED
            elif name.created and name.original and not name.went:
                yield path, Gap.NOT_NEW
            elif name.kinds and entry.ondir not in name.kinds:
                yield path, Gap.WRONG_ONDIR
            elif gap := self._change(
                name, originals.get(entry.inode), entry, bits_by_inode[entry.inode]
            ):
                yield path, gap

    def _change(self, name: _Name, was: Entry | None, now: Entry, bits: int) -> Gap | None:
        unwritten = not bits & CLOSE_WRITE and now.digest != (was.digest if was else b"")
        if name.bits & CREATE:  # One temporary name may serve for many new files.
            is_linked = any(each & CLOSE_WRITE for each in self._unlinked.values())
            return Gap.FILLED if unwritten and now.digest and not is_linked else None
        if was is None:
            return Gap.REPLACED
        if unwritten and not self._through_a_link(now, CLOSE_WRITE):
            return Gap.REWRITTEN
        is_changed = now.attributes != was.attributes and not bits & ATTRIB
        return Gap.CHANGED if is_changed and not self._through_a_link(now, ATTRIB) else None

    def _through_a_link(self, file: Entry, bit: int) -> bool:
        """Put a change of an old file down to a name that is gone, if one is left for it."""
        owners = (
            self._owners.setdefault((key, bit), file.inode)
            for key, bits in self._unlinked.items()
            if bits & bit and not file.ondir
        )
        return file.inode in owners

    def _rename(self, old: _Name, new: _Name, ondir: int, *, inverse_follows: bool) -> None:
        if new.present and not ondir:
            self._unlinked[object()] = new.bits
        new.bits |= old.bits
        new.kinds.add(ondir)
        old.went = new.came = True
        if self._exchanging:
            self._exchanging = False
        elif inverse_follows and new.present:
            self._exchanging = True
            old.children, new.children = new.children, old.children
            old.bits = new.bits
        else:
            old.present, new.present = False, True
            old.children, new.children = {}, old.children

    def _find(self, path: str) -> _Name | None:
        """Return the name, unless a directory above it cannot exist."""
        name = self._root
        for part in path.split("/")[1:] if path != "/" else ():
            if not (name.present or name.came or name.went):
                return None
            name = name.children.setdefault(part, _Name())
        return name if path.startswith("/") else None
