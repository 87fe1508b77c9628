"""One log, one report and one summary for the results of several runs."""

from pathlib import Path

from robot.api import ExecutionResult, ResultWriter
from robot.result import Result

from ..errors import SetupError
from . import closing, known_results, private, results
from .known_failures import KnownFailures
from .ownership import hand_back
from .packaged import tag_descriptions
from .summary import Summary


def read(outputs: list[Path]) -> Result:
    """Return the results of these files as one."""
    merged: Result = ExecutionResult(*outputs)
    if len(outputs) > 1:
        merged.suite.name = "fa2json Conformance"
    return merged


def known_failures_of(merged: Result) -> KnownFailures | None:
    """Return the file of known failures that the runs were given."""
    paths = results.facts(merged.suite, results.KNOWN_FAILURES)
    if not paths:
        return None
    return known_results.load(Path(paths[0]), known_results.names_of(merged.suite.all_tests))[0]


def summarise(merged: Result, folder: Path, **options: str | None) -> int:
    """Write the results into a folder, print their summary, and return an exit status."""
    summary = Summary(merged.suite, results.explanations(merged.suite))
    names = {"output": "output.xml", "log": "log.html", "report": "report.html"} | options
    files = {kind: folder / name for kind, name in names.items() if name}
    try:
        for path in files.values():  # Robot would only print an error, and go on.
            path.parent.mkdir(parents=True, exist_ok=True)
            path.open("a").close()
        tags = [":".join(each) for each in tag_descriptions()]
        paths = {kind: str(files.get(kind, "NONE")) for kind in names}
        private.silence_the_console()
        ResultWriter(merged).write_results(tagdoc=tags, **paths)  # type: ignore[no-untyped-call]
        written = closing.close(
            summary,
            closing.ResultFiles(folder, files.get("log"), files.get("report")),
            known_failures_of(merged),
        )
    except OSError as error:
        raise SetupError(f"Cannot write the results into {folder}: {error.strerror}.") from None
    hand_back([*written, *files.values()])
    return min(sum(len(cause.cases) for cause in summary.causes), 250) or int(
        not summary.has_passed
    )
