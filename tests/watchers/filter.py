"""The bundled watcher behind faults or dialects: ``filter.py NAME[+NAME...] MOUNTPOINT``.

With no argument, it lists the faults with their causes.
"""

import json
import os
import signal
import sys

import dialects
import faults
import faults_of_life
import lacking
from causes import causes_of
from variant import VARIANTS

ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
MOST_MEMORIES = 100
KEYS = ("name", "old", "new")
__all__ = ["dialects", "faults", "faults_of_life", "lacking"]  # Imported for their tables.


class Filter:
    """What a variant may change: the arguments, the watcher's code, the prefix and the output."""

    def __init__(self, arguments):
        self.arguments = arguments
        self.root = self.prefix = os.path.realpath(arguments[0]) if arguments else ""
        self.patch = ""
        self.stderr = None
        self.encode = lambda event: json.dumps(event).encode() + b"\n"
        self.write = write_all
        self.exit_status = lambda status: status
        self.memory = {}

    def run(self, variants):
        patches, memories = [], [{} for _ in variants]
        for variant in variants:
            variant.set_up(self)
            patches.append(self.patch)
        self.patch, self.memory = "\n".join(dict.fromkeys(patches)), memories[-1]
        pid, pipe = self._start_the_watcher()
        rest = b""
        while data := os.read(pipe, 1 << 16):
            *lines, rest = (rest + data).split(b"\n")
            batch = [self._virtual(json.loads(line)) for line in lines]
            for at, variant in enumerate(variants):
                self.memory = memories[at]
                batch, memories[at] = variant.change(batch, self), self.memory
                while len(self.memory) > MOST_MEMORIES:  # Else many would have a leak as well.
                    del self.memory[next(iter(self.memory))]
            self.print(batch)
        return self.exit_status(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))

    def _start_the_watcher(self):
        ours, theirs = os.pipe()
        if pid := os.fork():  # A second start of Python would be most of the time of many runs.
            os.close(theirs)
            return pid, ours
        os.dup2(theirs, 1)
        if self.stderr:
            os.dup2(os.open(self.stderr, os.O_WRONLY), 2)
        os.closerange(3, theirs + 1)
        for number in (signal.SIGTERM, signal.SIGCONT):
            if callable(signal.getsignal(number)):
                signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        sys.argv[1:], sys.path[:0] = self.arguments, [ROOT]
        return exec(f"import sys, fa2json.cli\n{self.patch}\nsys.exit(fa2json.cli.main())", {})

    def print(self, events):
        self.write(b"".join(self.encode(self._real(event)) for event in events))

    def _virtual(self, event):
        # The further fields would contradict a fault, or tell two lines apart.
        event = {key: value for key, value in event.items() if key not in ("flags", "pid", "time")}
        return event | {key: event[key][len(self.root) :] for key in KEYS if key in event}

    def _real(self, event):
        return event | {key: self.prefix + event[key] for key in KEYS if key in event}


def write_all(data):
    while data:
        data = data[os.write(1, data) :]


if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if len(sys.argv) == 1:
        print(json.dumps({name: sorted(causes_of(name)) for name in VARIANTS if causes_of(name)}))
    else:
        sys.exit(Filter(sys.argv[2:]).run([VARIANTS[name] for name in sys.argv[1].split("+")]))
