"""One log, one report and one summary for the results of several runs."""

import tempfile
from pathlib import Path

from robot.api import ExecutionResult
from robot.rebot import rebot_cli

from . import closing
from .ownership import hand_back
from .packaged import packaged_suites


def summarise(outputs: list[Path]) -> int:
    """Write the merged results beside the first output, and print their summary."""
    folder, merged = outputs[0].parent, ExecutionResult(*outputs)
    if len(outputs) > 1:
        merged.suite.name = "fa2json Conformance"
    closing.document_summary(merged.suite)
    tags = packaged_suites().parent / "resources/tags.args"
    with tempfile.NamedTemporaryFile(suffix=".xml") as combined:
        merged.save(combined.name)
        options = [
            "--argumentfile",
            str(tags),
            "--outputdir",
            str(folder),
            "--output",
            "output.xml",
        ]
        status = rebot_cli([*options, combined.name], exit=False)  # type: ignore[no-untyped-call]
    closing.put_summary_in_log(merged.suite, folder / "log.html")
    written = closing.close(merged.suite, folder, None, None)
    hand_back([*written, *(folder / name for name in ("output.xml", "log.html", "report.html"))])
    return int(status)
