"""A volume and the watcher on it, from their start to their end."""

import contextlib
from dataclasses import dataclass, field

from ..contract.capabilities import Capability
from ..contract.problems import Problem
from ..errors import SetupError
from ..system.sandbox import Sandbox
from ..volume import operations
from ..volume.helpers import Helpers
from ..volume.volume import Mount, Volume
from ..watcher.barrier import Barrier
from ..watcher.deadline import LEAST_STALL_WITH_TIMERS, Timing
from ..watcher.process import Launch, Watcher
from .history import History
from .settings import Settings
from .verdict import Verdict


@dataclass
class Experience:
    """What a run has learnt of its subject, which would cost a deadline to learn again."""

    timing: Timing = field(default_factory=Timing)
    has_started: bool = False
    has_failed: bool = False
    start_failures: list[Verdict] = field(default_factory=list)  # Since it last started.
    survives_clearing: bool = True
    # For each kind of wrong thing that it did when stopped by SIGTERM, the first verdict.
    bad_ends: dict[type[Problem], Verdict] = field(default_factory=dict)


class Rig:
    """Holds one volume and at most one watcher, and replaces either."""

    volume: Volume
    helpers: Helpers
    barrier: Barrier
    _history: History

    def __init__(
        self, sandbox: Sandbox, settings: Settings, experience: Experience, files: int
    ) -> None:
        self.sandbox, self.experience, self.files = sandbox, experience, files
        self._settings = settings
        if Capability.order in settings.lacks:  # It may sleep before it prints.
            experience.timing.least_stall = LEAST_STALL_WITH_TIMERS
        self._watcher: Watcher | None = None
        self._mounted = contextlib.ExitStack()

    @property
    def is_watching(self) -> bool:
        """Whether there is a watcher."""
        return self._watcher is not None

    @property
    def watcher(self) -> Watcher:
        """The running watcher."""
        if self._watcher is None:
            raise SetupError("No watcher is running. `Begin Case` or `Restart Watcher` starts one.")
        return self._watcher

    def mount(self, mount: Mount) -> None:
        """Stop the watcher, and put an empty volume in the place of any old one."""
        self.stop()
        self._mounted.close()
        self.volume = Volume(self.sandbox.folder, self._settings.filesystem, self.files, mount)
        self._mounted.callback(self.volume.release)
        self.helpers = Helpers(self.sandbox.pipes, self.volume)
        self._mounted.callback(self.helpers.end_all)

    def start(self, launch: Launch, history: History) -> None:
        """Replace the watcher with a new one, whose steps that history is to hold."""
        self.stop()
        self._history = history
        subject, timeout = self._settings.subject, self._settings.timeout
        self._watcher = Watcher(self.sandbox, subject, launch, timeout, self.experience.timing)
        self.barrier = Barrier(self._watcher, self.volume.markers)

    def stop(self) -> None:
        """End the watcher with SIGTERM, and note what was wrong with its end."""
        watcher, self._watcher = self._watcher, None
        if (
            watcher
            and (problem := watcher.stop())
            and type(problem) not in self.experience.bad_ends
        ):
            last = operations.SIGNAL().with_values("TERM")
            self.experience.bad_ends[type(problem)] = Verdict(
                problem,
                (last,),
                (last,),
                (*self._history.earlier, *self._history.steps),
                whole_stderr=bytes(watcher.process.tail),
            )

    def kill(self) -> None:
        """End a watcher that has failed or been judged, without spending another deadline on it."""
        watcher, self._watcher = self._watcher, None
        if watcher:
            watcher.kill()

    def close(self) -> None:
        """Stop the watcher and release everything. Safe to repeat."""
        try:
            with self._mounted:
                self.stop()
        finally:
            self.sandbox.empty()
