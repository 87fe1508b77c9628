"""All that the library needs of Robot and that has no public API. requirements.txt pins Robot."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from robot.api import TestSuiteBuilder
from robot.conf import RobotSettings
from robot.output import LOGGER
from robot.output.loggerapi import LoggerApi
from robot.run import RobotFramework
from robot.running import EXECUTION_CONTEXTS, TestSuite
from robot.running.signalhandler import STOP_SIGNAL_MONITOR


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


def was_interrupted() -> bool:
    """Return whether Ctrl-C or another signal has asked the run to stop."""
    return bool(STOP_SIGNAL_MONITOR._signal_count)  # noqa: SLF001


class Options(NamedTuple):
    """What Robot's options select, and where they put the results."""

    suite: TestSuite
    folder: Path
    files: dict[str, str | None]


def _settings_of(arguments: list[str]) -> Any:
    options, _ = RobotFramework().parse_arguments([*arguments, "."])  # type: ignore[no-untyped-call]
    return RobotSettings(options)  # type: ignore[no-untyped-call]


def output_folder(arguments: list[str]) -> Path:
    """Return where a run with these options puts its results."""
    return Path(_settings_of(arguments).output_directory)


def parse_options(arguments: list[str], source: Path) -> Options:
    """Return what a run with these options would do."""
    settings, suite = _settings_of(arguments), TestSuiteBuilder().build(source)
    suite.configure(**settings.suite_config)
    files = {kind: getattr(settings, kind) for kind in ("output", "log", "report", "xunit")}
    return Options(suite, Path(settings.output_directory), files)


def silence_the_console() -> None:
    """Keep Robot from naming each file that it writes."""
    LOGGER.unregister_console_logger()  # type: ignore[no-untyped-call]


def put_above_the_statistics(log_page: str, html: str) -> str:
    """Return log.html or report.html with this at its top, before the long tables."""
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
