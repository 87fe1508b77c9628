"""Keywords that put the watcher under load."""

from robot.api import logger
from robotlibcore import keyword

from ..batch import Batch
from ..checks import growth, resources
from ..contract.problems import Curve, Leak
from ..errors import SetupError
from ..reporting.message import describe_curve
from ..volume import operations
from ..workload import bulk, traffic, visits
from ..workload.churn import Churn, Churner
from .context import Context


class LoadKeywords:
    """Bursts, overflow, and the use of resources."""

    def __init__(self, context: Context) -> None:
        self._context = context

    @keyword
    def make_many_files(self, directory: str, count: int, name_length: int = 0) -> None:
        """Create ``count`` files in a burst.

        | Make Many Files    /    500    name_length=255
        | Every File Should Be Reported
        """
        bulk.make_files(self._context.session, directory, count, name_length)
        self._context.log_batch()

    @keyword
    def make_files_concurrently(self, *directories: str, count: int) -> None:
        """Create ``count`` files in each directory, with one process for each, all at once.

        A directory may be given more than once.

        | Make Files Concurrently    /    /    count=100
        | Every File Should Be Reported
        """
        bulk.make_files_concurrently(self._context.session, directories, count)
        self._context.log_batch()

    @keyword
    def change_many_files(self, directory: str, count: int, change: bulk.Change) -> None:
        """Do the same to each file that `Make Many Files` made with no ``name_length``.

        | Make Many Files      /    500
        | Change Many Files    /    500    rename
        | Every File Should Be Reported
        """
        bulk.change_files(self._context.session, directory, count, change)
        self._context.log_batch()

    @keyword
    def fill_old_directories(self, count: int) -> None:
        """Make ``count`` directories, restart the watcher, and create an entry in each.

        The case is skipped if the watcher refuses to start on so many, with a message.

        | Fill Old Directories    500
        | Every File Should Be Reported
        """
        bulk.fill_old_directories(self._context.session, count)
        self._context.log_batch()

    @keyword
    def overflow_the_queue(self, directory: str) -> None:
        """Create more files than ``fs.fanotify.max_queued_events``.

        The session must be opened with ``overflow=True``.

        | Pause Watcher
        | Overflow The Queue    /
        | Resume Watcher
        | Every File Should Be Reported
        """
        bulk.overflow_queue(self._context.session, directory)
        self._context.log_batch()

    @keyword
    def every_file_should_be_reported(self) -> None:
        """Check that the batch is exactly the events of its bulk operations, in order.

        Each writer's own order counts, and not how those of several writers mix.
        Where the kernel's queue can have overflowed, a line with mask 0x4000 excuses a loss.

        | Make Many Files    /    500
        | Every File Should Be Reported
        """
        if not self._context.batch.predicted:
            raise SetupError("The batch has no bulk operation, such as `Make Many Files`.")
        self._context.verify(Batch.check_predicted)

    @keyword
    def watcher_should_idle(self) -> None:
        """Check that the watcher settles down to no output and at most 5% of a CPU.

        | Make File    /file
        | Watcher Should Idle
        """
        session, _ = self._context.session, self._context.batch
        with session.judging():
            session.judge(resources.check_idle(session.watcher))

    @keyword
    def lines_should_arrive_amid_traffic(self) -> None:
        """Cause an event every millisecond, and check that a new file is reported meanwhile.

        | Lines Should Arrive Amid Traffic
        """
        traffic.check_line_arrives(self._context.session)

    @keyword
    def deleted_files_should_be_released(self) -> None:
        """Check that the watcher has no deleted file open or mapped, which would keep its space.

        | Make File      /file    text
        | Delete File    /file
        | Deleted Files Should Be Released
        """
        session, _ = self._context.session, self._context.batch
        with session.judging():
            session.judge(resources.check_deleted_files(session.watcher))

    @keyword
    def threads_should_level_off(self, churn: Churn) -> None:
        """Like `Descriptors Should Level Off`, for threads and processes, dead ones too.

        | Threads Should Level Off    files
        """
        self._check_growth(churn, growth.THREADS)

    @keyword
    def descriptors_should_level_off_over_old_directories(self, parent: str) -> None:
        """Fill ``parent`` with directories, restart the watcher, and cause an event in each.

        The session needs room for 35,000 files, which it takes to tell a leak from a large cache.

        | Descriptors Should Level Off Over Old Directories    /
        """
        self._judge_growth(visits.check_descriptors(self._context.session, parent))

    @keyword
    def descriptors_should_level_off(self, churn: Churn) -> None:
        """Repeat cycles of operations, and check that the watcher's descriptors stop growing.

        | Descriptors Should Level Off    directories
        """
        self._check_growth(churn, growth.DESCRIPTORS)

    @keyword
    def memory_should_level_off(self, churn: Churn) -> None:
        """Repeat cycles of operations, and judge the whole curve of the watcher's memory.

        It does so with short paths, and then with long ones. A curve passes once its peak has
        stood for as long as it took to reach, or once its growth is small and slowing.
        Restart the watcher first: memory that it has freed would hide a leak.

        | Restart Watcher
        | Memory Should Level Off    files
        """
        self._check_growth(churn, growth.MEMORY)
        self._check_growth(churn, growth.MEMORY_WITH_LONG_PATHS)

    @keyword
    def resources_should_level_off(self, churn: Churn) -> None:
        """Check descriptors, threads and memory at once, over the same cycles.

        | Restart Watcher
        | Resources Should Level Off    directories
        """
        self._check_growth(churn, growth.DESCRIPTORS, growth.THREADS, growth.MEMORY)
        self._check_growth(churn, growth.MEMORY_WITH_LONG_PATHS)

    def _check_growth(self, churn: Churn, *scales: growth.Scale) -> None:
        session = self._context.session
        maker = "mkdir" if churn.is_of_directories else "touch"
        with session.doing(operations.CHURN().with_values(churn.name, maker)):
            churner = Churner(session, churn, long_paths=growth.MEMORY_WITH_LONG_PATHS in scales)
            outcome = resources.check_growth(session.watcher, scales, churner)
        self._judge_growth(outcome)

    def _judge_growth(self, outcome: Leak | list[Curve]) -> None:
        if isinstance(outcome, Leak):
            self._context.session.judge(outcome)
        else:
            logger.info("\n".join(f"No leak: it went {describe_curve(each)}." for each in outcome))
