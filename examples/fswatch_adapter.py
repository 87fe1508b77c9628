#!/usr/bin/env python3
"""Make fswatch speak fa2json's contract. Nothing ties its MovedFrom to its MovedTo."""

from collections.abc import Iterable

from adapting import ATTRIB, CREATE, DELETE, LOSS, MODIFY, ONDIR, main, relay, report

BITS = {"Created": CREATE, "MovedTo": CREATE, "Removed": DELETE, "MovedFrom": DELETE}
BITS |= {"Updated": MODIFY, "AttributeModified": ATTRIB, "IsDir": ONDIR, "Overflow": LOSS}
OPTIONS = ["--recursive", "--allow-overflow", "--latency", "0.1"]
OPTIONS += ["--print0", "--format", "%f%0%p"]  # Flags and path.


def translate(records: Iterable[list[str]]) -> None:
    """Report each record that tells of a change."""
    for flags, path in records:
        mask = sum({BITS.get(flag, 0) for flag in flags.split()})
        if mask & LOSS:
            report(LOSS)
        elif mask & ~ONDIR:
            report(mask, name=path)


main(lambda root: relay(["fswatch", *OPTIONS, root], 2, translate))
