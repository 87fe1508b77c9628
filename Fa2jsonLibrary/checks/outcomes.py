"""Of lines that cannot be replayed, ask only that they name each path as it has ended up."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from ..contract.events import Event, lineage, parent_of
from ..contract.masks import (
    ATTRIB,
    CLOSE_WRITE,
    CONTRACT_BITS,
    CREATE,
    DELETE,
    MODIFY,
    ONDIR,
    RENAME,
)
from ..volume.changes import Outcome

SIGNS_OF_LIFE = CREATE | ATTRIB | CLOSE_WRITE | MODIFY


def sides_of(events: Iterable[Event]) -> Iterator[tuple[str, int]]:
    """Yield each path that a change is reported for, with a rename as a DELETE and a CREATE."""
    for mask, paths, _ in events:
        if mask & RENAME:
            yield from zip(paths, (DELETE | mask & ONDIR, CREATE | mask & ONDIR), strict=False)
        elif paths and mask & (CONTRACT_BITS | MODIFY):
            yield paths[0], mask


def unnamed(
    due: dict[str, Outcome], events: Sequence[Event], *, may_omit_ondir: bool
) -> dict[str, Outcome]:
    """Return the paths that still lack their line."""
    left, sides = dict(due), list(sides_of(events))
    for path, mask in sides:
        if outcome := left.get(path):
            is_its_type = mask & ONDIR == outcome.ondir or (may_omit_ondir and outcome.ondir)
            if is_its_type and mask & (SIGNS_OF_LIFE if outcome.exists else DELETE):
                del left[path]
    # A program may fill or empty a directory under a temporary name.
    temporary = {path for path, mask in sides if left and mask & DELETE and path not in due}
    inside = (path for path, _ in sides if temporary and temporary & {*lineage(parent_of(path))})
    names = set(map(posixpath.basename, inside))
    return {path: each for path, each in left.items() if posixpath.basename(path) not in names}
