"""The bundled watcher behind faults or dialects: ``filter.py NAME[+NAME...] MOUNTPOINT``.

With no argument, it lists the faults.
"""

import json
import os
import signal
import subprocess
import sys

import dialects
import faults
import faults_of_life
import lacking
from variant import VARIANTS

ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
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
        code = f"import sys, fa2json.cli\n{self.patch}\nsys.exit(fa2json.cli.main())"
        child = subprocess.Popen(
            [sys.executable, "-S", "-c", code, *self.arguments],
            stdout=subprocess.PIPE,
            stderr=self.stderr,
            env=os.environ | {"PYTHONPATH": ROOT},
        )
        rest = b""
        while data := os.read(child.stdout.fileno(), 1 << 16):
            *lines, rest = (rest + data).split(b"\n")
            batch = [self._virtual(json.loads(line)) for line in lines]
            for at, variant in enumerate(variants):
                self.memory = memories[at]
                batch, memories[at] = variant.change(batch, self), self.memory
            self.print(batch)
        return self.exit_status(child.wait())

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
        print(*(name for name, variant in VARIANTS.items() if variant.case))
    else:
        sys.exit(Filter(sys.argv[2:]).run([VARIANTS[name] for name in sys.argv[1].split("+")]))
