"""All that the library needs of Robot and that has no public API. requirements.txt pins Robot."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from robot.output import LOGGER
from robot.output.loggerapi import LoggerApi
from robot.running import EXECUTION_CONTEXTS


def _output() -> Any:
    return EXECUTION_CONTEXTS.current.output


def _options() -> Any:
    return _output()._settings  # noqa: SLF001


def escape_names_that_are_not_utf8() -> None:
    """Keep such a name from corrupting output.xml when a FOR loop or a variable logs it."""
    xml_writer = getattr(_output().output_file.real_logger, "_writer", None)
    if file := getattr(xml_writer, "output", None):  # There is none with --output NONE.
        file.reconfigure(errors="backslashreplace")


def describe_tag(tag: str, description: str) -> None:
    """Act as if this were given with --tagdoc."""
    known = _options()["TagDoc"]
    if (tag, description) not in known:
        known.append((tag, description))


def command_line_variables() -> list[str]:
    """Return the text of each --variable option."""
    return list(_options().variables)


def splits_log() -> bool:
    """Return whether --splitlog was given."""
    return bool(_options().split_log)


def put_above_the_statistics(log_page: str, html: str) -> str:
    """Return log.html with this at its top. The top suite itself comes only after long tables."""
    statistics = '<div id="statistics-container">'
    return log_page.replace(statistics, html + statistics, 1)


def after_the_results(finish: Callable[[list[Path]], None]) -> None:
    """Call ``finish`` with the files that Robot wrote. A library's listener ends before that."""
    written: list[Path] = []

    class Results(LoggerApi):
        def result_file(self, _: str, path: Path | None) -> None:
            written.extend([Path(path)] if path else [])

        def close(self) -> None:
            finish(written)

    LOGGER.register_logger(Results())  # type: ignore[no-untyped-call]
