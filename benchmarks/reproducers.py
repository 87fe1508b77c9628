"""Try the reproducers that a run has written, on the faulty watcher and on a right one."""

import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .common import ROOT, robot

_DEADLINE = 300
_LINE = re.compile(r"  (\S*)  (\{.*)")
_READING = re.compile(r"After \d+ cycles: (\d+) descriptors, (\d+) threads and children, (\d+) KiB")
_NO_GROWTH = (0, 0, 200)  # In the second half.


def faults_of(folder: Path, faulty: str, right: str, *, tries: int = 3) -> Iterator[str]:
    """Yield a line for each reproducer that does not tell the two commands apart.

    One that depends on timing may take several tries.
    """
    for path in sorted(folder.glob("*.robot")):
        if not any(_robot_fails(path, faulty) for _ in range(tries)):
            yield f"{path.name} does not show the fault"
        if _robot_fails(path, right):
            yield f"{path.name} fails on a right watcher"
        if not (script := path.with_suffix(".sh")).exists():
            yield f"{script.name} is missing"
            continue
        sound = observations(run_script(script, right))
        if all(observations(run_script(script, faulty)) == sound for _ in range(tries)):
            yield f"{script.name} does not show the fault"


def run_script(script: Path, watcher: str) -> str:
    """Return what a shell reproducer prints."""
    command = ["bash", str(script), *shlex.split(watcher)]
    done = subprocess.run(command, capture_output=True, timeout=_DEADLINE, check=True)
    return done.stdout.decode(errors="backslashreplace")


def observations(printed: str) -> list[object]:
    """Return what a reader would see in that, without what differs between two right runs."""
    readings = [list(map(int, each)) for each in _READING.findall(printed)]
    seen: list[object] = [
        readings[-1][at] - readings[len(readings) // 2][at] > limit
        for at, limit in enumerate(_NO_GROWTH if readings else ())
    ]
    events: list[tuple[object, set[str]]] = []
    lines = printed.partition("\nReceived:\n")[2].splitlines()
    for line in lines:
        if found := _LINE.fullmatch(line):
            paths, bits = _paths(found[2]), found[1].split("|")
            if not (events and events[-1][0] == paths and events[-1][1].isdisjoint(bits)):
                events.append((paths, set()))
            events[-1][1].update(bits)
        elif total := re.match(r"  Lines in all: (\d+)", line):
            seen.append(int(total[1]) if int(total[1]) > len(lines) else 0)
        else:
            seen.append(re.sub(r"/tmp\S*|(?<= used )\d%", "", line))
    return [*seen, *events]


def _paths(line: str) -> object:
    try:
        fields = json.loads(line)
    except ValueError:
        return line
    paths = [str(fields.get(key)).removesuffix("/.") for key in ("name", "old", "new")]
    return [re.sub(r"fa2json-reproducer-\w+", "", path) for path in paths]


def _robot_fails(path: Path, watcher: str) -> bool:
    quiet = "--output=NONE", "--log=NONE", "--report=NONE"
    command = list(
        map(str, robot(*quiet, path, FA2JSON=watcher, TIMEOUT=os.environ.get("TIMEOUT", "5")))
    )
    done = subprocess.run(command, cwd=ROOT, capture_output=True, timeout=_DEADLINE, check=False)
    return bool(done.returncode)
