"""The listener: it follows the run, gives each failed case its cause, and ends with the summary."""

import os
from pathlib import Path
from typing import Any, cast

from robot import result, running
from robot.api import logger
from robot.libraries.BuiltIn import BuiltIn

from ..contract.capabilities import words_of
from ..diagnosis.causes import Fault, cause_name
from ..session.settings import Settings
from ..session.verdict import Verdict
from ..text import printable
from . import closing, known_results, labels, parsing, private, results, variables
from .failures import Failures, first_failed
from .known_failures import Entry, KnownFailures
from .ownership import hand_back
from .summary import Summary

# With this tag a known failure never counts as one, so it does not set off --exitonfailure.
_SKIP_ON_FAILURE = "robot:skip-on-failure"


class Run:
    """One run of Robot."""

    ROBOT_LISTENER_API_VERSION = 3

    def __init__(self) -> None:
        self.failures, self.labeller = Failures(), labels.Labeller()
        self.case: result.TestCase | None = None
        self.suite: result.TestSuite | None = None
        self.checks_sigterm = False  # Whether a selected case does.
        self._known: KnownFailures | None = None
        self._top: tuple[running.TestSuite, result.TestSuite] | None = None
        self._names: dict[str, str] = {}
        self._settings: Settings | None = None
        self._written: list[Path] = []
        self._log: Path | None = None
        self._report: Path | None = None
        self._folder = Path()
        self._is_one_of_many = self._splits_log = self._has_failed = False

    def start_suite(self, data: running.TestSuite, outcome: result.TestSuite) -> None:
        """Take note of the run, the first time that Robot calls."""
        self.suite = outcome
        if self._top or BuiltIn().dry_run_active:
            return
        while data.parent and outcome.parent:
            data, outcome = cast(Any, (data.parent, outcome.parent))
        self._top, self._names = (data, outcome), known_results.names_of(data.all_tests)
        in_another_job = bool(_variable("SIGTERM_HAS_A_CASE"))
        self.checks_sigterm = in_another_job or any(map(checks_sigterm, data.all_tests))
        self._log, self._report = map(_path_in, ("LOG_FILE", "REPORT_FILE"))
        open_already = map(_path_in, ("OUTPUT_FILE", "DEBUG_FILE"))
        self._folder = self._log.parent if self._log else Path(_variable("OUTPUT_DIR"))
        # Such a run has only a part of the results, and `fa2json-test --summarise` ends it.
        self._is_one_of_many = bool(_variable("PABOTQUEUEINDEX") or _variable("ONE_OF_MANY"))
        self._splits_log = private.splits_log()
        private.escape_names_that_are_not_utf8()
        private.after_the_results(self._finish)
        self._written += filter(None, open_already)
        hand_back(self._written)  # Now as well, in case the run is killed.

    def start_test(self, _: running.TestCase, case: result.TestCase) -> None:
        """Note the case."""
        self.case = case
        if self.listed(case.name):
            case.tags.add(_SKIP_ON_FAILURE)

    def end_library_keyword(self, _: object, __: object, keyword: result.Keyword) -> None:
        """Note which of Robot's results a failure belongs to."""
        self.failures.end_keyword(keyword)

    def end_test(self, _: running.TestCase, case: result.TestCase) -> None:
        """Give a failed case its cause, and hold the result against the known failures."""
        listed, failure = self.listed(case.name), self.failures.behind(case)
        if listed:
            case.tags.remove(_SKIP_ON_FAILURE)
        if not self._top:
            return
        if "robot:exit" in case.tags or (case.failed and private.was_interrupted() and not failure):
            case.tags.add(results.NOT_RUN)
            case.status = "SKIP" if self._has_failed else "FAIL"  # The run must not look green.
        elif case.failed or (listed and first_failed(case)):
            self.labeller.label(case, failure, listed)
        elif case.passed and (due := [e for e in listed if e.must_fail_on(self._filesystem)]):
            case.status = "FAIL"
            case.message = f"It passes now. Remove line {due[0].line} of the known failures."
            labels.tag_with_cause(case, cause_name(Fault.NOW_PASSES))
        self._has_failed |= case.failed
        self.failures.forget(case)

    def end_suite(self, _: running.TestSuite, suite: result.TestSuite) -> None:
        """Shorten a message that an earlier case has in full."""
        if suite.has_setup and (failure := self.failures.behind(suite.setup)):
            suite.message = self.labeller.reference_to(failure) or suite.message
        self.failures.forget(suite)
        self.suite = cast(result.TestSuite | None, suite.parent)

    def needs_a_search(self, verdict: Verdict) -> bool:
        """Return whether the running case's failure is worth replaying."""
        case, known = self.case, self._known.entries if self._known else ()
        return bool(case and labels.needs_a_search(case, verdict, self.listed(case.name), known))

    def listed(self, case: str) -> list[Entry]:
        """Return what the file of known failures says of a case."""
        return self._known.of(case, self._filesystem) if self._known else []

    def read_settings(self) -> Settings:
        """Check every variable, and say what is judged."""
        assert self._top
        source = Path(_variable("SUITE_SOURCE"))
        own_text = source.read_text("utf-8", "replace") if source.is_file() else ""
        variables.refuse_misspellings(private.command_line_variables(), own_text)
        settings, (data, top) = parsing.settings(), self._top
        if (path := parsing.known_failures()) is None:
            self._known = None
        elif not self._known or self._known.path != path:
            sources = [data.source] if data.source else [s.source for s in data.suites if s.source]
            known, names = known_results.load(path, self._names, sources)
            known.refuse_unknown(names)
            self._known, top.metadata[results.KNOWN_FAILURES] = known, f"``{path.absolute()}``"
        if settings != self._settings:
            self._settings = settings
            _announce(settings, top)
        return settings

    @property
    def _filesystem(self) -> str:
        return self._settings.filesystem.name if self._settings else ""

    def _finish(self, robots_files: list[Path]) -> None:
        written, log = [*self._written, *robots_files], self._log
        if log and log in robots_files and self._splits_log:
            written += log.parent.glob(f"{log.stem}-*.js")
        if self._top and not self._is_one_of_many:
            summary = Summary(self._top[1], self.labeller.explanations)
            pages = (path if path in robots_files else None for path in (log, self._report))
            written += closing.close(
                summary, closing.ResultFiles(self._folder, *pages), self._known
            )
        hand_back(written)


def checks_sigterm(case: running.TestCase) -> bool:
    """Return whether a case judges how the watcher ends on SIGTERM."""
    return any(
        getattr(step, "name", "") == "Watcher Should Exit On Signal"
        and str(getattr(step, "args", "")).upper().count("TERM")
        for step in case.body
    )


def _announce(settings: Settings, top: result.TestSuite) -> None:
    unasked = variables.from_the_environment()
    note = f" ({printable(', '.join(unasked))} from the environment)" if unasked else ""
    facts = {
        results.SUBJECT: settings.subject,
        "Subject SHA-256": settings.subject.checksum(),
        "Kernel": os.uname().release,
        results.FILESYSTEM: settings.filesystem.name,
        "Surroundings": settings.surroundings.value,
        results.LACKS: words_of(settings.lacks) or "nothing",
        "Seed": settings.seed,
    }
    logger.console(f"Judging {settings.subject}, on {settings.filesystem.name}{note}")
    for name, value in facts.items():
        top.metadata[name] = f"``{value}``"  # As code, so that Robot does not format it.


def _variable(name: str) -> str:
    return str(BuiltIn().get_variable_value(f"${{{name}}}", ""))


def _path_in(variable: str) -> Path | None:
    return None if (value := _variable(variable)) == "NONE" else Path(value)
