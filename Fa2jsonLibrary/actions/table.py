"""The function that takes each kind of step."""

from collections.abc import Callable

from ..session import steering
from ..session.session import Session
from ..volume import operations
from ..volume.steps import Operation, Step
from ..workload import bulk, stress, traffic
from . import checks, process, programs, resources, start_races, surroundings, waits

_TAKERS: dict[Operation, Callable[[Session, Step], object]] = {
    operations.RESTART: surroundings.restart,
    operations.REMOUNT: surroundings.remount,
    operations.BIND_MOUNT: surroundings.enter_through_bind_mount,
    operations.WATCH_DIRECTORY: surroundings.watch_directory,
    operations.REFUSE_OR_WATCH: surroundings.watch_unless_refused,
    operations.RUN_TOOL: programs.run_tool,
    operations.MAKE_MANY_FILES: bulk.make_files,
    operations.MAKE_FILES_CONCURRENTLY: bulk.make_files_concurrently,
    operations.CHANGE_MANY_FILES: bulk.change_files,
    operations.FILL_OLD_DIRECTORIES: bulk.fill_old_directories,
    operations.OVERFLOW: bulk.overflow_queue,
    operations.EXACTLY: checks.exactly,
    operations.PRESENT: checks.present,
    operations.ABSENT: checks.absent,
    operations.DISTINCT: checks.distinct,
    operations.EVERY_FILE: checks.every_file,
    operations.REMEMBER_TREE: checks.remember_tree,
    operations.EXPLAIN_TREE: checks.explain_tree,
    operations.WAIT: waits.wait_for,
    operations.TRAFFIC: traffic.check_line_arrives,
    operations.IDLE: resources.idle,
    operations.LET_TIME_PASS: resources.let_time_pass,
    operations.LEAVE_ALONE: process.leave_the_volume_alone,
    operations.RELEASED: resources.released,
    **dict.fromkeys(operations.LEVEL_OFF.values(), resources.level_off),
    operations.VISIT: resources.visit_old_directories,
    operations.EVERY_START: start_races.check_every_start,
    operations.WORK_FREELY: stress.run,
    operations.REFUSE: process.refuse,
    operations.SIGNAL: process.end_on_signal,
    operations.CLOSE_OUTPUT: process.end_without_reader,
    operations.REPLACE_DIRECTORY: process.notice_a_new_directory,
    operations.REPLACE_MOUNT: process.notice_a_new_mount,
}


def take(session: Session, step: Step) -> object:
    """Take a step of any kind, and return any result."""
    return _TAKERS.get(step.operation, steering.take)(session, step)
