"""Keywords that run generated histories."""

import functools
import itertools
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from robot.api import logger
from robotlibcore import keyword

from ..reporting.message import headline, message
from ..reporting.robot_file import robot_file
from ..reporting.symptoms import symptom_of
from ..verdict import Verdict, WatcherError, WorkloadFailure
from ..volume.steps import Step
from ..workload import generator, stress
from ..workload.model import History
from ..workload.player import play
from ..workload.shrinker import Shrinker
from .context import Context, DiagnosedError

_PROGRESS_INTERVAL = 5
_SHARE_FOR_AN_OLD_CAUSE = 1 / 6  # Of the default SHRINK_TIME.


class WorkloadKeywords:
    """Generate, check and shrink."""

    def __init__(self, context: Context) -> None:
        self._context = context

    @keyword
    def lockstep_workload_should_pass(self) -> None:
        """Run ``${OPERATIONS}`` operations made from ``${SEED}``, and check each one exactly.

        It starts with a new volume and watcher. A failing history is shrunk for at most
        ``${SHRINK_TIME}``, shown in the message, and written beside log.html as a suite.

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
    def free_running_workload_should_pass(self) -> None:
        """Have four processes work at full speed, each in an old tree, while the watcher runs.

        They share ``${OPERATIONS}``, in rounds of at most 2,000. Each writer's events must come in
        its own order, and all together must explain the tree. A failure is not shrunk, as it
        depends on timing.

        | Free Running Workload Should Pass
        """
        settings = self._context.run.variables.workloads()
        logger.info(f"Seed {settings.seed}, {settings.operations:,} operations.")
        stress.run(self._context.session, settings.seed, settings.operations)

    def _run(
        self, name: str, generate: Callable[[int, int], Iterator[Step]], share: int = 1
    ) -> None:
        settings = self._context.run.variables.workloads()
        seed, count = settings.seed, math.ceil(settings.operations / share)
        logger.info(f"Seed {seed}, {count:,} operations.")
        steps = done = 0
        started = reported = time.monotonic()
        try:
            for step in play(self._context.session, generate(seed, count)):
                steps, done = steps + 1, done + bool(step.paths)
                if time.monotonic() - reported > _PROGRESS_INTERVAL:
                    reported = time.monotonic()
                    logger.console(f"\n{name}, seed {seed}: {done:,} of {count:,} ", newline=False)
        except WatcherError as error:
            if error.verdict.at_start:
                raise
            # The history is made again, because keeping it would make memory grow with its length.
            history = list(itertools.islice(generate(seed, count), steps))
            raise self._shrunk(WorkloadFailure(name, seed, done), history, error.verdict) from None
        logger.info(f"Checked {done:,} operations in {time.monotonic() - started:.3f} s.")

    def _shrunk(self, failure: WorkloadFailure, history: History, verdict: Verdict) -> WatcherError:
        session, run = self._context.session, self._context.run
        logger.info(f"Before shrinking:\n{message(verdict)}")
        # The cause is found first, so that it does not depend on how far shrinking gets.
        session.abandon_case()
        diagnosis = run.failures.doctor.diagnose(verdict, session)
        settings, cause = run.variables.workloads(), diagnosis.cause
        is_old = cause in run.failures.causes_seen or (run.known and run.known.has_cause(cause))
        share = _SHARE_FOR_AN_OLD_CAUSE if is_old and settings.shrink_time_is_default else 1
        shrinker = Shrinker(
            history, verdict, functools.partial(play, session), lambda each: symptom_of(each).key
        )
        failure = replace(failure, ending=shrinker.shrink(settings.shrink_time * share))
        if shrinker.repeated:
            filesystem, lacks = session.settings.filesystem.name, session.settings.lacks
            text = robot_file(shrinker.history, headline(failure), filesystem, lacks)
            path = run.write_result(f"{failure.workload}-{filesystem}-{failure.seed}.robot", text)
            failure = replace(failure, shrunk=tuple(shrinker.history), saved_as=path)
        else:  # It may be a matter of timing, and pass next time.
            diagnosis = diagnosis._replace(steady=False)
        if diagnosis.evidence is verdict:
            diagnosis = diagnosis._replace(evidence=shrinker.verdict)
        return DiagnosedError(replace(shrinker.verdict, workload=failure), diagnosis)
