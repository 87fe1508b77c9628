"""All that has happened since a watcher started, which its late lines may tell of."""

from dataclasses import dataclass, field

from ..contract.events import Paths, is_utf8, lineage, parent_of
from ..contract.masks import CONTRACT_BITS, CREATE, DELETE, RENAME

ANY_CHANGE = CONTRACT_BITS & ~(CREATE | DELETE | RENAME)


@dataclass
class Past:
    """The kinds of event that are true of each path."""

    is_empty: bool = True  # No step has been seen to change anything.
    is_complete: bool = True  # A program's temporary files, for one, are not known.
    _bits: dict[str, int] = field(default_factory=lambda: {"/": ANY_CHANGE})
    _moved: set[str] = field(default_factory=set)  # Both ends of each rename.

    def note(self, path: str, bits: int) -> None:
        """Note that a step has touched a path, and has caused such events there."""
        self._bits[path] = self._bits.get(path, 0) | bits
        self.is_complete &= is_utf8(path)  # The spelling of such a name is free.

    def note_move(self, paths: Paths) -> None:
        """Note a rename, after which any line about what is below either path may be true."""
        self._moved.update(paths)

    def has(self, bit: int, paths: Paths) -> bool:
        """Return whether such an event is known to have happened, at each path that is known."""
        return all(self._bits.get(path, bits) & bits for path, bits in _sides(bit, paths))

    def allows(self, bit: int, paths: Paths) -> bool:
        """Return whether a line can be true. It need not tell one change of a file from another."""
        return not self.is_empty and all(
            (path in self._bits and (self._bits[path] | ANY_CHANGE) & bits)
            or self._moved.intersection(lineage(parent_of(path)))
            for path, bits in _sides(bit, paths)
            if path
        )


def _sides(bit: int, paths: Paths) -> list[tuple[str, int]]:
    return list(zip(paths, (DELETE, CREATE) if bit == RENAME else (bit,), strict=False))
