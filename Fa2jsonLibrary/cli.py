"""``fa2json-test [robot options]``: run the packaged suites."""

import re
import sys
from pathlib import Path

from robot.errors import DataError
from robot.run import run_cli
from robot.version import get_version

from . import __version__
from .runner.choices import VARIABLES
from .runner.merge import summarise
from .runner.packaged import packaged_suites

_HELP = """\
usage: fa2json-test [--variable NAME:VALUE]... [robot options]
       fa2json-test --summarise OUTPUT.xml...

Judges a filesystem watcher against the fa2json contract. It needs root.

variables:
{variables}

options:
  --summarise      Write one log, report and summary for results of pabot or of several runs
  --include TAG    Run some cases: plan, events, robustness, races, workload, or a finer tag
  --console verbose
                   Show Robot's own console, with every case and message
  --version        Show the version
`robot --help` has the rest."""
_CONSOLE_OPTION = re.compile(r"--(console(=.*)?|dotted|quiet|dry-?run)|-\.", re.IGNORECASE)
_BRIEF_CONSOLE = ("--console", "quiet", "--listener", "Fa2jsonLibrary.runner.progress.Progress")


def main() -> int:
    """Call Robot with the user's options and our suites, and return its exit status."""
    arguments = sys.argv[1:]
    if {"--help", "-h"} & set(arguments):
        print(_help())
    elif "--version" in arguments:
        print(f"fa2json-test {__version__} (Robot Framework {get_version()})")  # type: ignore[no-untyped-call]
    elif arguments[:1] in (["--summarise"], ["--summarize"]):
        return _summarise(arguments[1:])
    else:
        console = () if any(map(_CONSOLE_OPTION.fullmatch, arguments)) else _BRIEF_CONSOLE
        return int(run_cli([*console, *arguments, str(packaged_suites())], exit=False))  # type: ignore[no-untyped-call]
    return 0


def _help() -> str:
    rows = (
        f"  {name:17}{meaning}" + (f" (default: {default})" if default else "")
        for name, (default, meaning) in VARIABLES.items()
    )
    return _HELP.format(variables="\n".join(rows))


def _summarise(outputs: list[str]) -> int:
    try:
        return summarise([Path(output) for output in outputs or ["output.xml"]])
    except DataError as error:
        sys.exit(f"fa2json-test: {error}")
