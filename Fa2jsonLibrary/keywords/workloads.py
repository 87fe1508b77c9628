"""Keywords that run generated histories."""

import itertools
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from robot.api import logger
from robotlibcore import keyword

from ..actions.table import take
from ..model.script import script
from ..session import cases
from ..session.history import LONGEST
from ..session.verdict import Progress, WatcherError
from ..volume import operations
from ..volume.steps import Step
from ..workload import generator
from .context import Context

_PROGRESS_INTERVAL = 5


class WorkloadKeywords:
    """Each starts with a new volume and watcher."""

    def __init__(self, context: Context) -> None:
        self._context = context

    @keyword
    def lockstep_workload_should_pass(self) -> None:
        """Run ``${OPERATIONS}`` operations made from ``${SEED}``, and check each one exactly.

        | Lockstep Workload Should Pass
        """
        self._run("lockstep", generator.lockstep)

    @keyword
    def backlog_workload_should_pass(self) -> None:
        """Like `Lockstep Workload Should Pass`, but in runs with the watcher paused.

        Each run is checked for paths, loss, invention and order, allowing for kernel merging.

        | Backlog Workload Should Pass
        """
        self._run("backlog", generator.backlog)

    @keyword
    def race_workload_should_pass(self) -> None:
        """Like `Backlog Workload Should Pass`, but the watcher makes some calls between operations.

        It has a quarter of ``${OPERATIONS}``, and is skipped where ptrace is refused.

        | Race Workload Should Pass
        """
        self._run("races", generator.races, share=4)

    @keyword
    def workload_of_several_processes_should_pass(self) -> None:
        """Like `Backlog Workload Should Pass`, but three processes take turns.

        Only the events of one process may merge. Files stay open across operations, and entries
        get odd types, times, sizes and modes. It has half of ``${OPERATIONS}``.

        | Workload Of Several Processes Should Pass
        """
        self._run("processes", generator.processes, share=2)

    @keyword
    def free_running_workload_should_pass(
        self, seed: int | None = None, count: int | None = None
    ) -> None:
        """Have four processes work at full speed, each in an old tree, while the watcher runs.

        They share ``${OPERATIONS}``, in rounds of at most 2,000. Each writer's events must come in
        its own order, and all together must explain the tree. ``seed`` and ``count`` take the
        place of those variables.

        | Free Running Workload Should Pass
        """
        settings = self._context.session.settings
        seed, count = settings.seed if seed is None else seed, count or settings.operations
        logger.info(f"Seed {seed}, {count:,} operations.")
        take(self._context.session, operations.WORK_FREELY().with_values(seed, count))

    def _run(
        self, name: str, generate: Callable[[int, int], Iterator[Step]], share: int = 1
    ) -> None:
        session = self._context.session
        seed, count = session.settings.seed, math.ceil(session.settings.operations / share)
        logger.info(f"Seed {seed}, {count:,} operations.")
        cases.renew(session)
        steps = done = 0
        started = reported = time.monotonic()
        try:
            for step in script(generate(seed, count)):
                steps += step.operation is not operations.EXACTLY
                done += bool(step.paths)
                take(session, step)
                if time.monotonic() - reported > _PROGRESS_INTERVAL:
                    reported = time.monotonic()
                    logger.console(f"\n{name}, seed {seed}: {done:,} of {count:,} ", newline=False)
        except WatcherError as error:
            verdict = replace(error.verdict, progress=Progress(name, seed, done))
            if len(verdict.history) == LONGEST:  # The session keeps no more, to bound its memory.
                whole = itertools.islice(generate(seed, count), steps)
                verdict = replace(verdict, history=tuple(whole))
            raise WatcherError(verdict) from None
        logger.info(f"Checked {done:,} operations in {time.monotonic() - started:.3f} s.")
