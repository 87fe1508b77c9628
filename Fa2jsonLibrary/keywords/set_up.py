"""Keywords for set-up and teardown."""

from pathlib import Path

from robotlibcore import keyword

from ..contract.capabilities import Capability, not_promised
from ..contract.problems import Problem, Report
from ..diagnosis.symptoms import symptom_of
from ..errors import UnsupportedError
from ..runner import private, results
from ..runner.failures import first_failed
from ..runner.known_failures import SIGTERM_CASE
from ..runner.known_results import excuse_for
from ..runner.packaged import tag_descriptions
from ..session import cases
from ..session.state import State
from ..session.verdict import Verdict, WatcherError
from ..system import linux
from ..volume.filesystems import filesystem_named
from ..workload import bulk
from .context import Context


class SetUpKeywords:
    """Open and close a session, and keep its cases apart."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._reported_ends: set[type[Problem]] = set()

    @keyword
    def open_session(self, files: int = 2000, *, overflow: bool = False) -> None:
        """Mount an empty volume, start the watcher on it, and wait until the watcher answers.

        The volume has room for ``files`` small files; the default makes ext4 10 MiB.
        ``overflow=True`` adds room for `Overflow The Queue`.

        | Suite Setup    Open Session    files=10000
        """
        self._context.open_session(files + (bulk.files_to_overflow() if overflow else 0))

    @keyword
    def close_session(self) -> None:
        """Stop the watcher and release the mount, the loop device, the image and the folder.

        It is safe to repeat, and after a set-up that failed. It fails, once in a run, if the
        watcher ignored SIGTERM or crashed on it. A run with a case that uses
        `Watcher Should Exit On Signal` for ``TERM`` leaves that verdict to the case. It also fails
        if a sanitizer reported something as the watcher ended.

        | Suite Teardown    Close Session
        """
        try:
            if self._context.is_open:
                self._judge_its_end()
        finally:
            self._context.close_session()

    @keyword
    def begin_case(self) -> None:
        """Make sure that the volume is empty and the watcher sound.

        Both are replaced unless `End Case` found them fit to keep.

        | Test Setup    Begin Case
        """
        cases.begin(self._context.session)

    @keyword
    def end_case(self) -> None:
        """Check that the watcher is still alive, and empty the volume.

        After a failure it finds the cause instead, by replaying the case's steps on new volumes
        and watchers. It skips a case if ``${LACKS}`` has left nothing of any of its checks.

        | Test Teardown    End Case
        """
        context, session, case = self._context, self._context.session, self._context.run.case
        if case and first_failed(case):
            session.state = State.SPENT
            failure = context.run.failures.behind(case)
            self._diagnose(failure.verdict if failure else None)
            return
        unasked = session.case.unasked
        try:
            cases.end(session)
        except WatcherError as error:
            self._diagnose(error.verdict)
            raise
        if unasked and all(unasked) and case and not case.skipped:
            raise not_promised(frozenset().union(*unasked))

    @keyword
    def require_capability(self, capability: Capability) -> None:
        """Skip the case if ``${LACKS}`` has this word.

        Checks allow for that by themselves, so this is only for a case whose whole point it is.

        | Require Capability    order
        """
        if capability in self._context.session.settings.lacks:
            raise not_promised(frozenset([capability]))

    @keyword
    def require_real_root(self, reason: str) -> None:
        """Skip the case inside a user namespace. ``reason`` says what needs real root.

        | Require Real Root    giving a file to another user
        """
        if linux.in_user_namespace():
            raise UnsupportedError(f"Needs real root: {reason}.")

    @keyword
    def require_filesystem(self, name: str) -> None:
        """Skip the case unless the volume has that filesystem.

        | Require Filesystem    btrfs
        """
        if (wanted := filesystem_named(name)) != self._context.session.settings.filesystem:
            raise UnsupportedError(f"Needs --variable FILESYSTEM:{wanted.name}.")

    @keyword
    def describe_tags(self, argument_file: Path) -> None:
        """Apply the ``--tagdoc`` lines of an argument file to this run's log and report.

        | Describe Tags    ${CURDIR}/tags.args
        """
        for tag, description in tag_descriptions(argument_file):
            private.describe_tag(tag, description)

    def _diagnose(self, verdict: Verdict | None) -> None:
        if verdict and self._context.run.needs_a_search(verdict):
            self._context.diagnose(verdict)

    def _judge_its_end(self) -> None:
        run, rig = self._context.run, self._context.session.rig
        rig.stop()
        assert run.suite
        for kind, verdict in list(rig.experience.bad_ends.items()):
            # What a sanitizer finds at the end depends on all that the watcher has seen.
            if kind in self._reported_ends or (run.checks_sigterm and kind is not Report):
                continue
            self._reported_ends.add(kind)
            if excuse := excuse_for(run.listed(SIGTERM_CASE), symptom_of(verdict)):
                run.suite.metadata[results.EXCUSED_TEARDOWN] = excuse.cause
                continue
            # Its cases are already written, and cannot be tagged.
            run.suite.metadata[results.TEARDOWN] = self._context.diagnose(verdict)
            raise WatcherError(verdict)
