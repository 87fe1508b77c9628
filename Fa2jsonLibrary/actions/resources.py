"""Judge the watcher's use of the CPU, and what it holds."""

import itertools
import os
import stat
import time

from ..checks import growth, resources
from ..contract.problems import Curve, Leak
from ..errors import SetupError, UnsupportedError
from ..session import steering
from ..session.session import Session
from ..system import processes
from ..volume import operations
from ..volume.steps import Step
from ..workload.churn import Churn, Churner, one_cycle

# For each keyword, the scales of each stretch of cycles.
_SCALES = {
    "Descriptors": [[growth.DESCRIPTORS]],
    "Threads": [[growth.THREADS]],
    "Memory": [[growth.MEMORY], [growth.MEMORY_WITH_LONG_PATHS]],
    "Resources": [
        [growth.DESCRIPTORS, growth.THREADS, growth.MEMORY],
        [growth.MEMORY_WITH_LONG_PATHS],
    ],
}


def idle(session: Session, step: Step) -> None:
    """It must settle down to no output and little CPU."""
    _note_between_batches(session, step)
    with session.judging:
        session.judge(resources.check_idle(session.watcher))


def released(session: Session, step: Step) -> None:
    """It must let go of every deleted file."""
    _note_between_batches(session, step)
    with session.judging:
        session.judge(resources.check_deleted_files(session.watcher))


def let_time_pass(session: Session, step: Step) -> None:
    """Leave it alone for that many seconds, or keep it busy with markers. It must not end."""
    _note_between_batches(session, step)
    end = time.monotonic() + float(step.values[0])
    session.begin_batch(step)
    with session.judging:
        while (left := end - time.monotonic()) > 0:
            if step.option("busy"):
                session.rig.barrier.cross()
                session.rig.barrier.sweep()
            else:
                session.watcher.wait_until(lambda: False, left)
    session.collect()


def level_off(session: Session, step: Step) -> list[Curve]:
    """Make and remove entries until each curve can be judged, and return the curves."""
    curves, churn = [], Churn[step.values[0]]
    stretches = _SCALES[step.operation.keyword.split()[0]]
    if any(map(processes.keeps_freed_memory, session.watcher.family())):
        if not (others := [each for each in stretches[0] if each is not growth.MEMORY]):
            raise UnsupportedError("Memory is not measured under a sanitizer or valgrind.")
        stretches = [others]
    with session.history.as_one(step._replace(parts=one_cycle(churn))):
        for scales in stretches:
            with session.doing(step):
                long_paths = growth.MEMORY_WITH_LONG_PATHS in scales
                churner = Churner(session, churn, long_paths=long_paths)
                cycles = max(churner.cycles_a_batch, growth.CYCLES_A_READING)
                outcome = resources.check_growth(session.watcher, scales, churner, cycles)
            curves += _judged(session, outcome)
    return curves


def visit_old_directories(session: Session, step: Step) -> list[Curve]:
    """Judge the descriptors over new siblings in a directory, which are older than the watcher.

    A few settle it if the curve is flat. Only many can tell a leak from a large cache.
    """
    numbers = itertools.count()
    with session.judging:
        directory = os.open(session.volume.real(step.paths[0]), os.O_PATH)
    try:
        with session.history.as_one(step._replace(parts=_one_visit(step.paths[0].rstrip("/")))):
            for count in (growth.DESCRIPTORS.cycles_to_pass, growth.DESCRIPTORS.cycles_to_fail):
                names = [f"old_{number}" for number in itertools.islice(numbers, count)]
                outcome = _visit(session, step, directory, names)
                if not isinstance(outcome, Leak) or outcome.at_limit:
                    break
    finally:
        os.close(directory)
    return _judged(session, outcome)


def _one_visit(parent: str) -> tuple[Step, ...]:
    directory = operations.MAKE_DIRECTORY(f"{parent}/old")
    return directory, operations.RESTART(), operations.MAKE_FILE(f"{parent}/old/entry")


def _visit(session: Session, step: Step, directory: int, names: list[str]) -> Leak | list[Curve]:
    with steering.unwatched(session):
        for name in names:
            os.mkdir(name, dir_fd=directory)
    unvisited = iter(names)

    def visit(count: int) -> None:
        for name in itertools.islice(unvisited, count):
            os.mknod(f"{name}/entry", stat.S_IFREG, dir_fd=directory)
        session.rig.barrier.cross(events_due=count)

    with session.doing(step):
        scale = growth.DESCRIPTORS._replace(cycles_to_fail=len(names))
        return resources.check_growth(session.watcher, [scale], visit)


def _judged(session: Session, outcome: Leak | list[Curve]) -> list[Curve]:
    if isinstance(outcome, Leak):
        session.judge(outcome)
        return []
    return outcome


def _note_between_batches(session: Session, step: Step) -> None:
    if session.state.batch_is_open:
        raise SetupError("The batch is still open. End it, or resume the watcher, first.")
    session.history.add(step)
