"""What all keywords share: the run, the open session, and the logging of its batches."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator

from robot import api
from robot.api import logger

from ..actions.table import take
from ..contract.capabilities import words_of
from ..errors import SetupError
from ..reporting.log_table import batch_table, whole_stderr
from ..reporting.message import message
from ..runner import private, results
from ..runner.failures import Failure
from ..runner.run import Run
from ..session import cases
from ..session.rig import Experience, Rig
from ..session.session import Session
from ..session.verdict import Verdict, WatcherError
from ..system.sandbox import Sandbox
from ..volume.steps import Step
from ..watcher.subject import Subject


class Context:
    """The state of the library."""

    def __init__(self) -> None:
        self.run = Run()
        self._experiences: defaultdict[Subject, Experience] = defaultdict(Experience)
        self._sandbox: Sandbox | None = None
        self._session: Session | None = None
        self._opening = False

    @property
    def is_open(self) -> bool:
        """Whether there is a session."""
        return self._session is not None

    @property
    def session(self) -> Session:
        """The open session."""
        if self._session is None:
            raise SetupError("No volume is mounted. Use `Open Session` first, as Suite Setup.")
        return self._session

    def open_session(self, files: int) -> None:
        """Open a session with room for that many files."""
        if self._session:
            raise SetupError("A session is already open. Use `Close Session` first.")
        self._opening = True
        settings = self.run.read_settings()
        experience, findings = self._experiences[settings.subject], self.run.labeller.findings
        try:
            sandbox = self._sandbox = self._sandbox or Sandbox()
            session = self._session = Session(Rig(sandbox, settings, experience, files), settings)
            experience.timing.foresees_a_miss = lambda: findings.foresee_a_miss(
                list(session.history.steps)
            )
            sandbox.make_folder()
            cases.renew(session)
        except BaseException as error:
            self.close_session()
            if isinstance(error, OSError):
                raise SetupError(f"Cannot set up the volume: {error}") from None
            raise

    def close_session(self) -> None:
        """Close the session, if one is open."""
        session, self._session = self._session, None
        if session:
            session.rig.close()

    def take(self, step: Step) -> object:
        """Take a step, log any new batch, and return any result."""
        session = self.session
        batch, was_open = session.batch, session.state.batch_is_open
        checks = len(unasked := session.case.unasked)
        result = take(session, step)
        if words := frozenset().union(*unasked[checks:]):
            logger.info(f"Not checked, as the watcher lacks: {words_of(words)}.")
        if was_open or session.batch is not batch:
            self.log_batch()
        return result

    def log_batch(self) -> None:
        """Show the current batch in log.html, unless it is still open."""
        session = self.session
        if session.rig.is_watching and not session.state.batch_is_open:
            stderr = bytes(session.watcher.process.tail)
            logger.info(batch_table(session.batch.events, stderr), html=True)

    def diagnose(self, verdict: Verdict) -> str:
        """Find and return a verdict's cause with the session's rig, and log it if it is new."""
        labeller, session = self.run.labeller, self.session
        finding = labeller.diagnosis_of(
            verdict, None if private.was_interrupted() else session
        ).finding
        if explanation := labeller.explain_once(finding, session):
            logger.info(results.as_a_message(explanation), html=True)
        return finding.cause

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a verdict into Robot's failure, and keep it so that the case can get its cause."""
        self._opening = False
        try:
            yield
        except WatcherError as error:
            verdict, text = error.verdict, message(error.verdict)
            if verdict.whole_stderr:
                logger.info(whole_stderr(verdict.whole_stderr), html=True)
            self.run.failures.pending = Failure(text, verdict, verdict.at_start)
            raise api.Failure(text) from None
        except SetupError as error:
            self.run.failures.pending = Failure(str(error), None, self._opening)
            raise
