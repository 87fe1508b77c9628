"""``fa2json-test [robot options]``: run the packaged suites."""

import re
import sys
from pathlib import Path

from robot.errors import DataError
from robot.run import run_cli
from robot.version import get_version

from . import __version__
from .errors import SetupError
from .runner import jobs, known_results, merge, private, reproducers, results
from .runner.packaged import packaged_suites
from .runner.progress import Progress
from .runner.variables import VARIABLES
from .text import counted, quoted

_HELP = """\
usage: fa2json-test [--jobs N] [--variable NAME:VALUE]... [robot options]
       fa2json-test --again [CAUSE] [--variable NAME:VALUE]... [robot options]
       fa2json-test --prune [OUTPUT.xml]
       fa2json-test --summarise OUTPUT.xml...

Tests a program that prints a filesystem's events as JSON lines. It needs root.

variables:
{variables}

options:
  --include TAG    Run only some cases: plan, events, robustness, races, workload, or a finer tag
  --jobs N         Run N parts side by side. This needs pabot
  --again [CAUSE]  Run the reproducers of the last run, and say which causes are mended
  --prune          Remove the cases that passed in the last run from its file of known failures
  --summarise      Write one log, report and summary for the results of several runs
  --console verbose
                   Show Robot's own console, with every case and message
  --version        Show the version
`robot --help` lists Robot's other options."""
_CONSOLE_OPTION = re.compile(r"--(console(=.*)?|dotted|quiet|dry-?run)|-\.", re.IGNORECASE)


def main() -> int:
    """Do what the arguments ask, and return an exit status."""
    arguments = [word for each in sys.argv[1:] for word in _split(each)]
    try:
        return _dispatch(arguments)
    except (DataError, SetupError) as error:
        sys.exit(f"fa2json-test: {error}")
    except KeyboardInterrupt:
        sys.exit("fa2json-test: Stopped before there were any results.")


def _dispatch(arguments: list[str]) -> int:
    if {"--help", "-h"} & set(arguments):
        print(_help())
    elif "--version" in arguments:
        print(f"fa2json-test {__version__} (Robot Framework {get_version()})")  # type: ignore[no-untyped-call]
    elif arguments[:1] in (["--summarise"], ["--summarize"], ["--prune"]):
        outputs = [Path(output) for output in arguments[1:] or ["output.xml"]]
        if arguments[0] == "--prune":
            return _prune(outputs)
        return merge.summarise(merge.read(outputs), outputs[0].parent)
    elif (cause := _take("--again", arguments)) is not None:
        return _again(cause, arguments)
    elif (count := _take("--jobs", arguments)) not in (None, "1"):
        if not (count and count.isdecimal() and int(count)):
            raise SetupError(f"--jobs takes a whole number above zero, not {quoted(count or '')}.")
        return jobs.run(int(count), arguments)
    else:
        return _robot(arguments, [packaged_suites()])
    return 0


def _split(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith(("--jobs=", "--again=")) else [word]


def _take(option: str, arguments: list[str]) -> str | None:
    """Remove an option of ours and any value, and return that. None says that it is not there."""
    if option not in arguments:
        return None
    del arguments[at := arguments.index(option)]
    return arguments.pop(at) if arguments[at:] and not arguments[at].startswith("-") else ""


def _robot(arguments: list[str], suites: list[Path]) -> int:
    is_brief = not any(map(_CONSOLE_OPTION.fullmatch, arguments))
    console = ("--console", "quiet", "--listener", f"{Progress.__module__}.Progress") * is_brief
    status = int(run_cli([*console, *arguments, *map(str, suites)], exit=False))  # type: ignore[no-untyped-call]
    return status or int(is_brief and not Progress.has_judged)


def _again(cause: str, arguments: list[str]) -> int:
    folder = private.output_folder(arguments) / reproducers.FOLDER
    paths = sorted(folder.glob("*.robot"))
    name = Path(cause.strip().lower().removeprefix(results.CAUSE)).name.partition(".")[0]
    if not (chosen := [path for path in paths if name in ("", path.name.partition(".")[0])]):
        there = f" It has: {', '.join(path.stem for path in paths)}." if paths else ""
        raise SetupError(
            f"{folder} has no reproducer{f' named {quoted(name)}' * bool(name)}.{there}"
        )
    # The log of the run that found them stays.
    files = "--output", "NONE", "--report", "NONE", "--log", str(folder / "log.html")
    return _robot([*arguments, *files, "--name", "Reproducers"], chosen)


def _prune(outputs: list[Path]) -> int:
    merged = merge.read(outputs)
    if not (known := merge.known_failures_of(merged)):
        raise SetupError(f"The run in {outputs[0]} was not given KNOWN_FAILURES.")
    try:
        gone = known_results.prune(known, results.outcomes(merged.suite))
    except OSError as error:
        raise SetupError(f"Cannot write {known.path}: {error.strerror}.") from None
    print(*(entry.case for entry in gone), sep="\n", end="\n" * bool(gone))
    print(f"Removed {counted(len(gone), 'line')} from {known.path}.")
    return 0


def _help() -> str:
    rows = (
        f"  {name:17}{meaning}" + (f" (default: {default})" if default else "")
        for name, (default, meaning) in VARIABLES.items()
    )
    return _HELP.format(variables="\n".join(rows))
