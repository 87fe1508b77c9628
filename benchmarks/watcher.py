"""The bundled watcher against the C tools, each on a new ext4 volume."""

import contextlib
import itertools
import math
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from Fa2jsonLibrary.system import processes
from Fa2jsonLibrary.system.sandbox import Sandbox
from Fa2jsonLibrary.volume.filesystems import filesystem_named
from Fa2jsonLibrary.volume.volume import Mount, Volume

from .backlogs import IN_A_WIDE_TREE, NEW_FILES, OTHERS, WIDE, Backlog
from .common import PLAIN_UNLIMITED, ROOT, table

_OURS = [sys.executable, "-m", "fa2json", "."]
_EVENTS = ["-m", "-q", "-e", "attrib,close_write,create,delete,move", "."]
_SMALL, _LARGE = 7000, 70_000
_DEADLINE = 20
_MOST_SECONDS_AN_ITEM = 200e-6
_FILLERS = 80  # They push the marker out of fsnotifywait's buffer.
_SHORT_TAIL, _LONG_TAIL = 2048, 65536  # How much output is searched for a marker.
_markers = itertools.count()


class _Tool:
    """A watcher of the current directory, whose output goes to a file on another filesystem."""

    def __init__(self, command: list[str], stack: contextlib.ExitStack) -> None:
        output = os.memfd_create("output")
        stack.callback(os.close, output)
        self._output, started = output, time.perf_counter()
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        self._process = subprocess.Popen(
            command, stdout=output, stderr=subprocess.DEVNULL, env=environment
        )
        stack.callback(stack.enter_context(self._process).kill)
        self.pid = self._process.pid
        while not self._reports(self._marker()[:6], 0.001, _SHORT_TAIL):
            if self._process.poll() is not None or time.perf_counter() > started + _DEADLINE:
                sys.exit(f"{command[0]} did not start.")
        self.start_up = time.perf_counter() - started

    def delay(self) -> float:
        """Return how long one event takes to appear."""
        marker, started = self._marker(), time.perf_counter()
        if not self._reports(marker, _DEADLINE, _SHORT_TAIL):
            sys.exit("A marker was lost.")
        return time.perf_counter() - started

    def drain(self, backlog: Backlog, count: int) -> float:
        """Return the CPU microseconds for each item of a backlog, all of which must be reported."""
        self._process.send_signal(signal.SIGSTOP)
        os.waitpid(self.pid, os.WUNTRACED)
        backlog.work(count)
        before = processes.cpu_seconds(self.pid)
        marker = self._marker()
        for number in range(_FILLERS):
            os.mknod(f"filler_{number}")
        self._process.send_signal(signal.SIGCONT)
        self._reports(marker, 1 + count * _MOST_SECONDS_AN_ITEM, _LONG_TAIL)
        spent = processes.cpu_seconds(self.pid) - before
        output = Path(f"/proc/self/fd/{self._output}").read_bytes()
        whole = len(set(re.findall(rb"item_\d+", output))) == count
        return spent / count * 1e6 if whole else float("nan")

    def memory(self, field: str) -> str:
        """Return a figure of /proc/PID/status in MiB."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return f"{int(status.split(f'{field}:')[1].split()[0]) / 1024:.1f} MiB"

    def _marker(self) -> bytes:
        name = b"marker_%d_" % next(_markers)
        Path(name.decode()).write_bytes(b"")
        return name

    def _reports(self, marker: bytes, seconds: float, tail: int) -> bool:
        deadline = time.perf_counter() + seconds
        while time.perf_counter() < deadline:
            size = os.fstat(self._output).st_size
            if marker in os.pread(self._output, tail, max(size - tail, 0)):
                return True
            os.sched_yield()
        return False


@contextlib.contextmanager
def _watching(command: list[str], backlog: Backlog, count: int) -> Iterator[_Tool]:
    room = count * 3 + _SMALL + WIDE * (backlog is IN_A_WIDE_TREE)
    with contextlib.ExitStack() as stack:
        sandbox = stack.enter_context(contextlib.closing(Sandbox()))
        sandbox.make_folder()
        stack.callback(os.chdir, os.getcwd())
        os.chdir(Volume(sandbox.folder, filesystem_named("ext4"), room, Mount()).mountpoint)
        backlog.prepare(count)
        yield _Tool(command, stack)


def _costs(commands: list[list[str]], backlog: Backlog, count: int, rounds: int) -> list[float]:
    def cost(command: list[str]) -> float:
        with _watching(command, backlog, count) as tool:
            return tool.drain(backlog, count)

    results = [[cost(command) for command in commands] for _ in range(rounds)]
    return [median(column) for column in zip(*results, strict=True)]


def _total(command: list[str]) -> float:
    with _watching(command, IN_A_WIDE_TREE, _SMALL) as tool:
        whole = not math.isnan(tool.drain(IN_A_WIDE_TREE, _SMALL))
        return processes.cpu_seconds(tool.pid) if whole else math.nan


def _shown(cost: float) -> str:
    return "misses some" if math.isnan(cost) else f"{cost:.1f} µs"


def measure(folder: Path) -> None:
    """Print the tables."""
    plain, inotifywait = [str(folder / PLAIN_UNLIMITED), "."], ["inotifywait", "-r", *_EVENTS]
    tools = {
        "Bundled watcher": _OURS,
        "plain_watcher.c": plain,
        "`fatrace -c`": ["fatrace", "-c"],
        "`fsnotifywait -S`": ["fsnotifywait", "-S", *_EVENTS],
        "`inotifywait -r`": inotifywait,
    }
    costs = _costs(list(tools.values()), NEW_FILES, _SMALL, 9)
    table(
        [f"{_SMALL:,} new files", "CPU a file", "Ours / theirs"],
        [(name, _shown(c), f"{costs[0] / c:.2f}x") for name, c in zip(tools, costs, strict=True)],
    )

    def row(name: str, backlog: Backlog) -> list[str]:
        ours, other, recursive = small = _costs([_OURS, plain, inotifywait], backlog, _SMALL, 7)
        ratios = ("" if math.isnan(peer) else f"{ours / peer:.2f}x" for peer in (other, recursive))
        return [name, *map(_shown, [*_costs([_OURS], backlog, _LARGE, 1), *small]), *ratios]

    peers = ["plain_watcher.c", "`inotifywait -r`"]
    heading = ["CPU an item", f"Ours, {_LARGE:,}", f"Ours, {_SMALL:,}", *peers]
    rows = itertools.starmap(row, ({"New files": NEW_FILES} | OTHERS).items())
    table([*heading, *(f"Ours / {peer}" for peer in peers)], rows)
    totals = [median(_total(command) for _ in range(3)) for command in (_OURS, inotifywait)]
    cells = [f"{total * 1e3:,.0f} ms" for total in totals]
    heading = ["", "Bundled watcher", peers[1], "Ours / theirs"]
    title = f"CPU to start on {WIDE:,} directories and drain {_SMALL:,} new files"
    table(heading, [(title, *cells, f"{totals[0] / totals[1]:.2f}x")])
    table(["Bundled watcher", ""], _life())


def _life() -> Iterator[tuple[str, str]]:
    for count in (50, _LARGE):
        with _watching(_OURS, OTHERS["File renames"], count), contextlib.ExitStack() as stack:
            start_up = median(_Tool(_OURS, stack).start_up for _ in range(5))
        yield f"Start-up, with {count:,} files on the volume", f"{start_up * 1e3:.0f} ms"
    with _watching(_OURS, NEW_FILES, _LARGE) as tool:
        yield "Delay of one event", f"{median(tool.delay() for _ in range(1000)) * 1e6:.0f} µs"
        yield "Memory at rest", tool.memory("VmRSS")
        for cycle in range(1, 100_001):
            os.mkdir(f"cycle_{cycle}")
            os.rmdir(f"cycle_{cycle}")
            if cycle % 100 == 0:
                tool.delay()
            if cycle in (10_000, 100_000):
                yield f"Memory after {cycle:,} mkdir and rmdir cycles", tool.memory("VmRSS")
        tool.drain(NEW_FILES, _LARGE)
        yield f"Peak memory for a backlog of {_LARGE:,} files", tool.memory("VmHWM")
        time.sleep(0.1)
        before = processes.cpu_seconds(tool.pid)
        time.sleep(1)  # The measurement itself.
        yield "CPU in an idle second", f"{(processes.cpu_seconds(tool.pid) - before) * 1e6:.0f} µs"
