#!/usr/bin/env python3
"""Make inotifywait speak fa2json's contract: ``inotifywait_adapter.py MOUNTPOINT``.

It translates and no more, so that the suite judges inotifywait rather than this file.
"""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator

BITS = {"ATTRIB": 0x4, "CLOSE_WRITE": 0x8, "CREATE": 0x100, "DELETE": 0x200}
BITS |= {"Q_OVERFLOW": 0x4000, "MOVED_TO": 0x10000000, "ISDIR": 0x40000000}
EVENTS = "attrib,close_write,create,delete,move"
OUTPUT_FORMAT = "%e%0%w%0%f%0"  # Flags, directory and name, each ended by a NUL.


def records(pipe: int) -> Iterator[list[str]]:
    """Yield the three fields of each of inotifywait's records."""
    fields: list[bytes] = []
    rest = b""
    while data := os.read(pipe, 1 << 16):
        *whole, rest = (rest + data).split(b"\0")
        fields += whole
        while len(fields) >= OUTPUT_FORMAT.count("%0"):
            yield [os.fsdecode(fields.pop(0)) for _ in range(3)]


def translate(pipe: int, root: str) -> None:
    """Print a JSON line for each event."""
    old: dict[str, str] = {}
    for names, directory, name in records(pipe):
        flags, path = names.split(","), (directory + name).rstrip("/")
        mask = sum(BITS.get(flag, 0) for flag in flags)
        if "MOVED_FROM" in flags:  # Its MOVED_TO follows, unless it has left the tree.
            old = {"old": path}
        elif "MOVED_TO" in flags:
            print(json.dumps({"mask": mask, **old, "new": path}), flush=True)
            old = {}
        elif "Q_OVERFLOW" in flags:
            print(json.dumps({"mask": mask}), flush=True)
        elif name or path == root:  # Else a directory's own watch repeats what its parent's said.
            print(json.dumps({"mask": mask, "name": path}), flush=True)


def main(mountpoint: str) -> int:
    """Run inotifywait, and return its exit status."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    root = os.path.realpath(mountpoint)
    command = ["inotifywait", "--monitor", "--recursive", "--quiet", "--event", EVENTS]
    command += ["--no-newline", "--format", OUTPUT_FORMAT, root]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert child.stdout
        translate(child.stdout.fileno(), root)
    return child.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
