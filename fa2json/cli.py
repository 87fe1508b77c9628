"""The command line, and one line of explanation for each failure."""

import errno
import os
import sys

from fa2json import __version__
from fa2json.watch import EndedError, Watch

_UNSUPPORTED = "fanotify cannot mark this filesystem"
_CAUSES = {
    errno.EPERM: "marking a filesystem needs root (CAP_SYS_ADMIN)",
    errno.EINVAL: "FAN_REPORT_TARGET_FID is needed, as in Linux 5.17, 5.15.154 or 5.10.220",
    errno.ENOSYS: "this kernel was built without fanotify",
    errno.EMFILE: "too many open files or fanotify groups",
    errno.EXDEV: f"{_UNSUPPORTED} through a btrfs subvolume; mount its top level as well",
    errno.ENODEV: f"{_UNSUPPORTED}: it has no filesystem id",
    errno.EOPNOTSUPP: f"{_UNSUPPORTED}: it has no file handles",
}


def main() -> int:
    """Run the watcher, and return its exit status."""
    path = _parse(sys.argv[1:])
    if sys.stdout is None:
        return _fail("standard output is closed")
    if not os.path.exists("/proc/self/mountinfo"):
        return _fail("/proc is not mounted, and paths cannot be looked up without it")
    try:
        os.stat(path)  # realpath would take an empty argument for the current directory.
        real = os.path.realpath(path)
        watch = Watch(os.fsencode(real))
    except OSError as error:
        return _fail(f"cannot watch {path!r}: {_CAUSES.get(error.errno or 0, error.strerror)}")
    _say(f"watching {real!r}")
    try:
        watch.run()
    except BrokenPipeError:
        pass
    except EndedError as ended:
        return _fail(f"stopped watching {real!r}: {ended}")
    except OSError as error:
        return _fail(f"stopped: {error.strerror}")
    return 0


def _parse(arguments: list[str]) -> str:
    if len(arguments) == 1 and not arguments[0].startswith("-"):
        # Events are missed until the mark is set, and argparse is slow to load.
        return arguments[0]
    import argparse  # noqa: PLC0415

    parser = argparse.ArgumentParser(
        prog="fa2json",
        description="Print the fanotify events at or under a directory, one JSON object a line.",
    )
    parser.add_argument("path", metavar="MOUNTPOINT", help="a mountpoint, or any directory on one")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.print_usage = lambda _=None: None  # type: ignore[method-assign, assignment]  # One line.
    return str(parser.parse_args(arguments).path)


def _say(message: str) -> None:
    if sys.stderr:  # Else print would take stdout.
        print(f"fa2json: {message}", file=sys.stderr)


def _fail(message: str) -> int:
    _say(message)
    return 1
