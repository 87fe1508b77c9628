"""What the adapters share: the contract's lines, and the life of a process."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NoReturn

MODIFY, ATTRIB, CLOSE_WRITE, CREATE, DELETE = 0x2, 0x4, 0x8, 0x100, 0x200
LOSS, RENAME, ONDIR = 0x4000, 0x10000000, 0x40000000


def report(mask: int, **paths: str) -> None:
    """Print one event, without any path that the tool has left empty."""
    paths = {key: path for key, path in paths.items() if path}
    sys.stdout.write(json.dumps({"mask": mask, **paths}) + "\n")
    sys.stdout.flush()


def main(watch: Callable[[str], int | str | None]) -> NoReturn:
    """Call ``watch`` with the mountpoint, and exit with its status or its message."""
    for number in (signal.SIGPIPE, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    if len(arguments := sys.argv[1:]) != 1:
        sys.exit(f"usage: {sys.argv[0]} MOUNTPOINT")
    sys.exit(watch(os.path.realpath(arguments[0])))


def with_us(*command: str) -> list[str]:
    """Return a command that ends when this process does."""
    return ["setpriv", "--pdeathsig", "TERM", *command]


def relay(command: list[str], fields: int, translate: Callable[[Iterable[list[str]]], None]) -> int:
    """Run a tool whose records are so many fields, each ended by NUL. Return its exit status."""
    with subprocess.Popen(with_us(*command), stdout=subprocess.PIPE) as child:
        assert child.stdout
        translate(_records(child.stdout.fileno(), fields))
    return child.returncode


def _records(pipe: int, size: int) -> Iterator[list[str]]:
    record, rest = [], b""
    while data := os.read(pipe, 1 << 16):
        *fields, rest = (rest + data).split(b"\0")
        for field in fields:
            record.append(os.fsdecode(field))
            if len(record) == size:
                yield record
                record = []
