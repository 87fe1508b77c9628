"""What all keywords share: the run, the open session, and the logging of its batches."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator

from robot.api import Failure, logger

from ..batch import Batch, Check
from ..errors import SetupError
from ..reporting.diagnosis import Diagnosis
from ..reporting.log_table import batch_table
from ..reporting.message import message
from ..runner.run import Run
from ..session import Session
from ..settings import Record
from ..system.sandbox import Sandbox
from ..verdict import Verdict, WatcherError
from ..volume.steps import Step
from ..watcher.subject import Subject


class DiagnosedError(WatcherError):
    """A verdict whose cause is known already."""

    def __init__(self, verdict: Verdict, diagnosis: Diagnosis) -> None:
        super().__init__(verdict)
        self.diagnosis = diagnosis


class Context:
    """The state of the library."""

    def __init__(self) -> None:
        self.run = Run()
        self.records: defaultdict[Subject, Record] = defaultdict(Record)
        self._sandbox: Sandbox | None = None
        self._session: Session | None = None
        self._opening = False

    @property
    def session(self) -> Session:
        """The open session."""
        if self._session is None:
            raise SetupError("No volume is mounted. Use `Open Session` first, as Suite Setup.")
        return self._session

    @property
    def batch(self) -> Batch:
        """The finished batch, so that no check passes for want of one."""
        if self.session.state.batch_is_open:
            raise SetupError("The batch is still open. End it, or resume the watcher, first.")
        if not self.session.batch.steps:
            raise SetupError("There is no batch to check: no operation has been made.")
        return self.session.batch

    def open_session(self, files: int) -> None:
        """Open a session with room for that many files."""
        if self._session:
            raise SetupError("A session is already open. Use `Close Session` first.")
        self._opening = True
        settings = self.run.read_settings()
        record = self.records[settings.subject]
        self.run.govern(record.patience)
        try:
            self._sandbox = self._sandbox or Sandbox()
            self._session = Session(self._sandbox, settings, record, files)
            self._session.open()
        except BaseException as error:
            self.close_session()
            if isinstance(error, OSError):
                raise SetupError(f"Cannot set up the volume: {error}") from None
            raise

    def close_session(self) -> None:
        """Close the session, if one is open."""
        session, self._session = self._session, None
        if session:
            session.close()

    def take(self, step: Step) -> object:
        """Take a step, log its batch, and return any result."""
        result = self.session.take(step)
        self.log_batch()
        return result

    def verify(self, check: Check) -> None:
        """Fail unless the finished batch passes the check."""
        session, _ = self.session, self.batch
        session.verify(check)

    def log_batch(self) -> None:
        """Show the current batch in log.html, unless it is still open."""
        if not self.session.state.batch_is_open:
            stderr = bytes(self.session.watcher.process.tail)
            logger.info(batch_table(self.session.batch.events, stderr), html=True)

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a verdict into Robot's failure, and keep it so that the case can get its cause."""
        self._opening = False
        try:
            yield
        except WatcherError as error:
            verdict, text = error.verdict, message(error.verdict)
            diagnosis = error.diagnosis if isinstance(error, DiagnosedError) else None
            self.run.failures.note(
                text, verdict, prevents_cases=verdict.at_start, diagnosis=diagnosis
            )
            raise Failure(text) from None
        except SetupError as error:
            self.run.failures.note(str(error), None, prevents_cases=self._opening)
            raise
