"""Keywords for set-up and teardown."""

from pathlib import Path

from robot.libraries.BuiltIn import BuiltIn
from robotlibcore import keyword

from ..contract.capabilities import Capability, not_promised
from ..errors import UnsupportedError
from ..reporting.causes import cause_name
from ..reporting.symptoms import symptom_of
from ..runner import private
from ..system import linux
from ..verdict import Verdict, WatcherError
from ..volume.filesystems import filesystem_named
from ..workload import bulk
from .context import Context


class LifecycleKeywords:
    """Open and close a session, and keep its cases apart."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._bad_end_reported = False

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
        `Watcher Should Exit On Signal` for ``TERM`` leaves that verdict to the case.

        | Suite Teardown    Close Session
        """
        self._context.close_session()
        run = self._context.run
        for record in self._context.records.values():
            if record.bad_end and not self._bad_end_reported and not run.checks_sigterm:
                self._bad_end_reported, verdict = True, Verdict(record.bad_end)
                if not (run.known and run.known.has_cause(cause_name(symptom_of(verdict).fault))):
                    raise WatcherError(verdict)

    @keyword
    def begin_case(self) -> None:
        """Make sure that the volume is empty and the watcher sound.

        Both are replaced unless `End Case` found them fit to keep.

        | Test Setup    Begin Case
        """
        self._context.session.begin_case()

    @keyword
    def end_case(self) -> None:
        """Check that the watcher is still alive, and empty the volume.

        After a failure it finds the cause instead, for which it may try a few operations on a new
        volume and watcher. It skips a case if ``${LACKS}`` has left nothing of any of its checks.

        | Test Teardown    End Case
        """
        session, robot = self._context.session, BuiltIn()
        if robot.get_variable_value("${TEST STATUS}") == "FAIL":
            session.abandon_case()
            self._context.run.failures.diagnose(
                robot.get_variable_value("${TEST MESSAGE}"), session
            )
            return
        excuses = session.excuses
        session.end_case()
        if excuses and robot.get_variable_value("${TEST STATUS}") == "PASS":
            raise not_promised(excuses)

    @keyword
    def require_capability(self, capability: Capability) -> None:
        """Skip the case if ``${LACKS}`` has this word.

        Checks allow for that by themselves, so this is only for a case whose whole point it is.

        | Require Capability    order
        """
        self._context.session.require(capability)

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
        for line in argument_file.read_text("utf-8").splitlines():
            option, _, text = line.partition(" ")
            if option == "--tagdoc":
                private.describe_tag(*text.split(":", 1))
