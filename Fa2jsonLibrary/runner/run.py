"""The listener: it follows the run, gives each failed case its cause, and ends with the summary."""

import os
from pathlib import Path
from typing import Any, cast

from robot import result, running
from robot.api import logger
from robot.libraries.BuiltIn import BuiltIn

from ..contract.capabilities import words_of
from ..reporting.causes import sentences
from ..settings import Settings
from ..watcher.deadline import Patience
from . import choices, closing, excuses, private, results
from .failures import Failures
from .known_failures import KnownFailures
from .ownership import hand_back, write_result
from .variables import Variables


class Run:
    """One run of Robot."""

    ROBOT_LISTENER_API_VERSION = 3

    def __init__(self) -> None:
        self.variables = Variables()
        self.failures = Failures()
        self.known: KnownFailures | None = None
        self.checks_sigterm = False  # Whether a selected case does.
        self._top: tuple[running.TestSuite, result.TestSuite] | None = None
        self._names: dict[str, str] = {}
        self._settings: Settings | None = None
        self._patience = Patience()
        self._written: list[Path] = []
        self._log: Path | None = None
        self._folder = Path()
        self._is_one_of_many = self._splits_log = False

    def start_suite(self, data: running.TestSuite, outcome: result.TestSuite) -> None:
        """Take note of the run, the first time that Robot calls."""
        if self._top or BuiltIn().dry_run_active:
            return
        while data.parent and outcome.parent:
            data, outcome = cast(Any, (data.parent, outcome.parent))
        self._top, self._names = (data, outcome), excuses.names_of(data.all_tests)
        self.checks_sigterm = any(map(_checks_sigterm, data.all_tests))
        self._log, *open_already = map(_path_in, ("LOG_FILE", "OUTPUT_FILE", "DEBUG_FILE"))
        self._folder = self._log.parent if self._log else Path(_variable("OUTPUT_DIR"))
        # Such a run has only a part of the results, and `fa2json-test --summarise` ends it.
        self._is_one_of_many = bool(_variable("PABOTQUEUEINDEX") or _variable("ONE_OF_MANY"))
        self._splits_log = private.splits_log()
        private.escape_names_that_are_not_utf8()
        private.after_the_results(self._finish)
        self._written += filter(None, open_already)
        hand_back(self._written)  # Now as well, in case the run is killed.

    def start_test(self, data: running.TestCase, _: result.TestCase) -> None:
        """Allow short waits unless they could turn a run with known failures red."""
        known = self.known
        self._patience.may_hurry = not known or excuses.expects_a_hang(
            known, data.name, self._filesystem, any_loss=self._patience.holds_lines_back
        )

    def end_test(self, _: running.TestCase, case: result.TestCase) -> None:
        """Give a failed case its cause, and hold the result against the known failures."""
        if not self._top:
            return
        if case.failed:
            cause = self.failures.label(case)
            private.describe_tag(results.CAUSE + cause, sentences()[cause])
            if self.known:
                excuses.excuse_failure(self.known, case, self._filesystem, cause)
        elif case.passed and self.known:
            excuses.challenge_pass(self.known, case, self._filesystem)
        self.failures.forget_case()

    def end_suite(self, _: running.TestSuite, suite: result.TestSuite) -> None:
        """Bring the summary up to date. Robot does not call when the top suite ends."""
        self.failures.label_suite(suite)
        if self._top and not self._is_one_of_many:
            closing.document_summary(self._top[1])

    def read_settings(self) -> Settings:
        """Check every variable, and say what is judged."""
        assert self._top
        source = Path(_variable("SUITE_SOURCE"))
        own_text = source.read_text("utf-8", "replace") if source.is_file() else ""
        choices.refuse_misspellings(private.command_line_variables(), own_text)
        settings, seed = self.variables.settings(), self.variables.workloads().seed
        if (path := self.variables.known_failures()) is None:
            self.known = None
        elif not self.known or self.known.path != path:
            self.known = excuses.load(path, self._top[0], self._names)
        if settings != self._settings:
            self._settings = settings
            self._announce(settings, seed, self._top[1])
        return settings

    def govern(self, patience: Patience) -> None:
        """Decide from now on, case by case, whether these waits may be cut short."""
        patience.may_hurry = self._patience.may_hurry and not self.known
        self._patience = patience

    def write_result(self, name: str, text: str) -> Path:
        """Write a file beside log.html."""
        write_result(self._folder / name, text)
        self._written.append(self._folder / name)
        return self._folder / name

    @property
    def _filesystem(self) -> str:
        return self._settings.filesystem.name if self._settings else ""

    def _announce(self, settings: Settings, seed: int, top: result.TestSuite) -> None:
        unasked = self.variables.from_environment()
        note = f" ({', '.join(unasked)} from the environment)" if unasked else ""
        logger.console(f"Judging {settings.subject}, on {settings.filesystem.name}{note}")
        facts = {
            "Subject": settings.subject,
            "Subject SHA-256": settings.subject.checksum(),
            "Kernel": os.uname().release,
            "Filesystem": settings.filesystem.name,
            "Surroundings": settings.surroundings.value,
            results.LACKS: words_of(settings.lacks) or "nothing",
            "Seed": seed,
        }
        for name, value in facts.items():
            top.metadata[name] = f"``{value}``"  # As code, so that Robot does not format it.

    def _finish(self, robots_files: list[Path]) -> None:
        written, log = [*self._written, *robots_files], self._log
        if log and log in robots_files and self._splits_log:
            written += log.parent.glob(f"{log.stem}-*.js")
        if self._top and not self._is_one_of_many:
            if log and log in robots_files:
                closing.put_summary_in_log(self._top[1], log)
            written += closing.close(self._top[1], self._folder, log, self.known)
        hand_back(written)


def _variable(name: str) -> str:
    return str(BuiltIn().get_variable_value(f"${{{name}}}", ""))


def _path_in(variable: str) -> Path | None:
    return None if (value := _variable(variable)) == "NONE" else Path(value)


def _checks_sigterm(case: running.TestCase) -> bool:
    return any(
        getattr(step, "name", "") == "Watcher Should Exit On Signal"
        and str(getattr(step, "args", "")).upper().count("TERM")
        for step in case.body
    )
