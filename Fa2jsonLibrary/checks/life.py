"""Checks of how the watcher's processes end, and of when they should."""

import os
import time

from ..contract.events import admits_loss
from ..contract.problems import BreachError, Deaf, Exited, NotRefused, StillRunning
from ..system.spawner import Process, Spawner
from ..volume.markers import Markers
from ..watcher.deadline import Awaited
from ..watcher.process import Watcher
from ..watcher.subject import Subject

_NOISE_INTERVAL = 0.01
_MOST_NOISE = 200


def check_exit_without_reader(watcher: Watcher, markers: Markers) -> StillRunning | None:
    """Close its output and keep causing events. All its processes must end."""
    watcher.close_output()
    deadline = watcher.deadline(Awaited.EXIT_ON_CLOSED_PIPE)
    # In a pipeline, each stage learns of it only at its own next write.
    while not watcher.wait_for_exit(_NOISE_INTERVAL):
        if deadline.has_passed():
            return StillRunning(None, min(deadline.waited, watcher.timeout))
        _make_noise(markers)
    return None


def check_notice(watcher: Watcher, markers: Markers, stderr_before: int) -> Deaf | None:
    """What it watched has been replaced. It must hear the new one, admit a loss, or end aloud."""
    output, deadline = watcher.output, time.monotonic() + watcher.timeout

    def has_noticed() -> bool:
        return output.marker_at is not None or admits_loss(output.events)

    try:
        while time.monotonic() < deadline:
            output.awaited.add(_make_noise(markers))
            if watcher.wait_until(has_noticed, _NOISE_INTERVAL):
                return None
    except BreachError as breach:
        if not isinstance(breach.problem, Exited):
            raise
        if watcher.process.written_since(stderr_before).strip():
            return None
    return Deaf(watcher.process.status, watcher.timeout)


def _make_noise(markers: Markers) -> str:
    """Make a marker and return its name, without ever filling the volume."""
    if len(markers) > _MOST_NOISE:
        markers.remove_all()
    return markers.make()


def run_with(spawner: Spawner, subject: Subject, arguments: list[str], seconds: float) -> Process:
    """Run the subject with other arguments, to its end. If it is late, it has no status."""
    stdin, silent_end = os.pipe()
    try:
        command = [*subject.command, *arguments]
        process = spawner.spawn(command, subject.environment(), os.getcwd(), stdin=stdin)
        return process if spawner.finish(process, seconds) else Process(tail=process.tail)
    finally:
        os.close(stdin)
        os.close(silent_end)


def check_refusal(process: Process, seconds: float) -> NotRefused | None:
    """It must have failed, and said something."""
    return None if process.status and process.tail.strip() else NotRefused(process.status, seconds)
