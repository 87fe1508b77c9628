#!/usr/bin/env python3
"""Make inotifywait speak fa2json's contract: ``inotifywait_adapter.py MOUNTPOINT``."""

from collections.abc import Iterable

from adapting import ATTRIB, CLOSE_WRITE, CREATE, DELETE, LOSS, ONDIR, RENAME, main, relay, report

BITS = {"ATTRIB": ATTRIB, "CLOSE_WRITE": CLOSE_WRITE, "CREATE": CREATE, "DELETE": DELETE}
BITS |= {"Q_OVERFLOW": LOSS}
OPTIONS = ["--monitor", "--quiet", "--event", "attrib,close_write,create,delete,move"]
OPTIONS += ["--no-newline", "--format", "%e%0%w%0%f%0"]  # Flags, directory and name.


def translate(records: Iterable[list[str]]) -> None:
    """Report each record, and the two of a rename as one."""
    old = ""
    for names, directory, name in records:
        flags, path = names.split(","), directory and (directory + name).rstrip("/")
        mask, ondir = sum(BITS.get(flag, 0) for flag in flags), ONDIR * ("ISDIR" in flags)
        if mask:
            report(mask | ondir, name=path)
        if "MOVED_TO" in flags:
            report(RENAME | ondir, old=old, new=path)
        # Its MOVED_TO follows, unless it has left the tree.
        old = path if "MOVED_FROM" in flags else ""


if __name__ == "__main__":
    main(lambda root: relay(["inotifywait", "--recursive", *OPTIONS, root], 3, translate))
