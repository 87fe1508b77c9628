"""Keywords that put the watcher under load."""

from datetime import timedelta
from typing import cast

from robot.api import logger
from robotlibcore import keyword

from ..contract.problems import Curve
from ..reporting.message import describe_curve
from ..volume import operations
from ..volume.steps import Step
from ..workload.bulk import Change
from ..workload.churn import Churn
from .context import Context


class LoadKeywords:
    """Bursts, overflow, and the use of resources."""

    def __init__(self, context: Context) -> None:
        self._context, self._take = context, context.take

    @keyword
    def make_many_files(self, directory: str, count: int, name_length: int = 0) -> None:
        """Create ``count`` files in a burst.

        | Make Many Files    /    500    name_length=255
        | Every File Should Be Reported
        """
        self._take(operations.MAKE_MANY_FILES(directory).with_values(count, name_length))

    @keyword
    def make_files_concurrently(self, *directories: str, count: int) -> None:
        """Create ``count`` files in each directory, with one process for each, all at once.

        A directory may be given more than once.

        | Make Files Concurrently    /    /    count=100
        | Every File Should Be Reported
        """
        self._take(operations.MAKE_FILES_CONCURRENTLY(*directories).with_options(count=str(count)))

    @keyword
    def change_many_files(self, directory: str, count: int, change: Change) -> None:
        """Do the same to each file that `Make Many Files` made with no ``name_length``.

        | Make Many Files      /    500
        | Change Many Files    /    500    rename
        | Every File Should Be Reported
        """
        self._take(operations.CHANGE_MANY_FILES(directory).with_values(count, change.name))

    @keyword
    def fill_old_directories(self, count: int) -> None:
        """Make ``count`` directories, restart the watcher, and create an entry in each.

        The case is skipped if the watcher refuses to start on so many, with a message.

        | Fill Old Directories    500
        | Every File Should Be Reported
        """
        self._take(operations.FILL_OLD_DIRECTORIES().with_values(count))

    @keyword
    def overflow_the_queue(self, directory: str) -> None:
        """Create more files than ``fs.fanotify.max_queued_events``.

        The session must be opened with ``overflow=True``.

        | Pause Watcher
        | Overflow The Queue    /
        | Resume Watcher
        | Every File Should Be Reported
        """
        self._take(operations.OVERFLOW(directory))

    @keyword
    def every_file_should_be_reported(self) -> None:
        """Check that the batch is exactly the events of its bulk operations, in order.

        Each writer's own order counts, and not how those of several writers mix.
        Where the kernel's queue can have overflowed, a line with mask 0x4000 excuses a loss.

        | Make Many Files    /    500
        | Every File Should Be Reported
        """
        self._take(operations.EVERY_FILE())

    @keyword
    def watcher_should_idle(self) -> None:
        """Check that the watcher settles down to no output and at most 5% of a CPU.

        | Make File    /file
        | Watcher Should Idle
        """
        self._take(operations.IDLE())

    @keyword
    def let_time_pass(self, time: timedelta | None = None, *, busy: bool = False) -> None:
        """Leave the watcher alone for that long, by default ``${ENDURANCE}``, or keep it busy.

        | Let Time Pass    10ms    busy=True
        """
        seconds = time.total_seconds() if time else self._context.session.settings.endurance
        self._take(operations.LET_TIME_PASS().with_values(f"{seconds:g}").with_options(busy=busy))

    @keyword
    def lines_should_arrive_amid_traffic(self) -> None:
        """Cause an event every millisecond, and check that a new file is reported meanwhile.

        | Lines Should Arrive Amid Traffic
        """
        self._take(operations.TRAFFIC())

    @keyword
    def deleted_files_should_be_released(self) -> None:
        """Check that the watcher has no deleted file open or mapped, which would keep its space.

        | Make File      /file    text
        | Delete File    /file
        | Deleted Files Should Be Released
        """
        self._take(operations.RELEASED())

    @keyword
    def threads_should_level_off(self, churn: Churn) -> None:
        """Like `Descriptors Should Level Off`, for threads and processes, dead ones too.

        | Threads Should Level Off    files
        """
        self._log_curves(operations.LEVEL_OFF["Threads"]().with_values(churn.name))

    @keyword
    def descriptors_should_level_off_over_old_directories(self, parent: str) -> None:
        """Fill ``parent`` with directories, restart the watcher, and cause an event in each.

        The session needs room for 35,000 files, which it takes to tell a leak from a large cache.

        | Descriptors Should Level Off Over Old Directories    /
        """
        self._log_curves(operations.VISIT(parent))

    @keyword
    def descriptors_should_level_off(self, churn: Churn) -> None:
        """Repeat cycles of operations, and check that the watcher's descriptors stop growing.

        | Descriptors Should Level Off    directories
        """
        self._log_curves(operations.LEVEL_OFF["Descriptors"]().with_values(churn.name))

    @keyword
    def memory_should_level_off(self, churn: Churn) -> None:
        """Repeat cycles of operations, and judge the whole curve of the watcher's memory.

        It does so with short paths, and then with long ones. A curve passes once its peak has
        stood for as long as it took to reach, or once its growth is small and slowing.
        Restart the watcher first: memory that it has freed would hide a leak.

        | Restart Watcher
        | Memory Should Level Off    files
        """
        self._log_curves(operations.LEVEL_OFF["Memory"]().with_values(churn.name))

    @keyword
    def resources_should_level_off(self, churn: Churn) -> None:
        """Check descriptors, threads and memory at once, over the same cycles.

        | Restart Watcher
        | Resources Should Level Off    directories
        """
        self._log_curves(operations.LEVEL_OFF["Resources"]().with_values(churn.name))

    def _log_curves(self, step: Step) -> None:
        curves = cast(list[Curve], self._take(step))
        logger.info("\n".join(f"No leak: it went {describe_curve(curve)}." for curve in curves))
