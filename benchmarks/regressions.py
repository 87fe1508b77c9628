"""A dozen faults, each in one place of the plain C watcher. No diagnosis was shaped to them.

Their causes are model-labelled from the change itself.
"""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .common import BASELINES

# Where a statement can go, and what it can see there.
_EVENT = '\tprintf("{\\"mask\\":%llu"'  # event
_PATH = "\tif (fd < 0)\n"  # name, key and fd
_READ = '\t\trequire(!fflush(stdout), "write");'
_START = "\tsetvbuf(stdout"
_NAME = "((char *)handle->f_handle + handle->handle_bytes)"


class Fault(NamedTuple):
    """A statement, and the code that it goes before."""

    name: str
    cause: str
    before: str
    statement: str


# fmt: off
FAULTS = [
    Fault("aborts-on-a-long-name", "exits-on-long-paths", _PATH,
          f"if (strlen({_NAME}) > 250) abort();"),
    Fault("cuts-at-a-tab", "name-altered", _PATH, f"*strchrnul({_NAME}, 9) = 0;"),
    Fault("blocks-on-a-percent-sign", "hangs-on-unusual-names", _PATH,
          f"if (strchr({_NAME}, '%')) pause();"),
    Fault("keeps-the-old-side-open", "leaks-descriptors", _PATH,
          "static int n; if (*key == 'o' && ++n % 50 == 0) dup(2);"),
    Fault("attrib-twice", "repeated", _EVENT,
          "static int again; if (event->mask == FAN_ATTRIB && !again++) put_event(event); "
          "again = 0;"),
    Fault("rmdir-as-a-file", "ondir-missing", _EVENT,
          "if (event->mask == (FAN_DELETE | FAN_ONDIR)) event->mask = FAN_DELETE;"),
    Fault("mkdir-with-attrib", "invented-attrib", _EVENT,
          "if (event->mask == (FAN_CREATE | FAN_ONDIR)) event->mask |= FAN_ATTRIB;"),
    Fault("no-directory-renames", "lost-on-directories", _EVENT,
          "if (event->mask == (FAN_RENAME | FAN_ONDIR)) return;"),
    Fault("write-after-chmod-lost", "lost-after-earlier-events", _EVENT,
          "static int armed; if (event->mask == FAN_CLOSE_WRITE && armed) { armed = 0; return; } "
          "if (event->mask != FAN_CREATE) armed = event->mask == FAN_ATTRIB;"),
    Fault("debug-line-on-stdout", "bad-line", _READ,
          'if (((struct fanotify_event_metadata *)buffer)->mask == (FAN_ATTRIB | FAN_ONDIR)) '
          'puts("debug: directory changed");'),
    Fault("copies-each-event", "leaks-memory", _EVENT,
          "static void *volatile kept; kept = memset(malloc(600), 1, 600);"),
    Fault("ignores-sigint", "ignores-signal", _START, "signal(SIGINT, SIG_IGN);"),
]
# fmt: on


def build(faults: Sequence[Fault], folder: Path) -> Path:
    """Compile the watcher with these faults."""
    source = (BASELINES / "plain_watcher.c").read_text()
    for _, _, before, statement in faults:
        assert source.count(before) == 1
        source = source.replace(before, f"{{ {statement} }}\n{before}")
    program = folder / "+".join(fault.name for fault in faults)
    source = source.replace("#include <stdio.h>", "#include <signal.h>\n#include <stdio.h>")
    subprocess.run(
        ["cc", "-O2", "-w", "-o", program, "-xc", "-"], input=source.encode(), check=True
    )
    return program
