"""Judge what the watcher's processes refuse, and how they end."""

import os
import signal
from collections.abc import Callable

from ..contract.events import admits_loss
from ..contract.problems import (
    BreachError,
    Deaf,
    Defect,
    Exited,
    Meddled,
    NotRefused,
    Problem,
    Report,
    StillRunning,
)
from ..contract.reports import report_in
from ..errors import SetupError, UnsupportedError
from ..session import steering
from ..session.session import Session
from ..session.state import State
from ..system.spawner import Process
from ..text import quoted
from ..volume import operations
from ..volume.markers import Markers
from ..volume.snapshot import snapshot
from ..volume.steps import Step

_NOISE_INTERVAL = 0.01
_MOST_NOISE = 200
_SMALL_TREE = operations.MAKE_DIRECTORY("/directory"), operations.MAKE_FILE("/directory/file")


def end_on_signal(session: Session, step: Step) -> None:
    """Signal it. If its output is not being read, wait first until that has stalled it."""
    if not (number := signal.Signals.__members__.get(f"SIG{step.values[0]}")):
        raise SetupError(
            f"{quoted(step.values[0])} is not the name of a signal, such as TERM or INT."
        )
    if session.state is State.NOT_READING and not session.watcher.wait_for_full_pipe():
        session.kill_watcher()
        raise UnsupportedError("The watcher did not fill its pipe.")
    session.note(step)
    _judge_its_end(session, session.watcher.end_with(number))


def end_without_reader(session: Session, step: Step) -> None:
    """Close its output and keep causing events. All its processes must end."""
    session.note(step)
    watcher, problem = session.watcher, None
    watcher.close_output()
    deadline = watcher.deadline()
    # In a pipeline, each stage learns of it only at its own next write.
    while not (problem or watcher.wait_for_exit(_NOISE_INTERVAL)):
        _make_noise(session.volume.markers)
        problem = StillRunning(None, deadline.waited) if deadline.has_passed() else None
    _judge_its_end(session, problem)


def refuse(session: Session, step: Step) -> None:
    """Run its command with other arguments. It must fail, and say something."""
    subject, timeout = session.settings.subject, session.settings.timeout
    command = [*subject.command, *map(session.volume.tool_argument, step.values)]
    with session.history.as_one(step):
        session.note(operations.START().with_values(*command))
    spawner, (stdin, silent_end) = session.rig.sandbox.tools, os.pipe()
    try:
        process = spawner.spawn(command, subject.environment(), os.getcwd(), stdin=stdin)
        status = process.status if spawner.finish(process, timeout) else None
    finally:
        os.close(stdin)
        os.close(silent_end)
    is_refused = status and process.tail.strip()
    session.judge(_report_of(process) or (None if is_refused else NotRefused(status, timeout)))


def leave_the_volume_alone(session: Session, step: Step) -> None:
    """Run a new watcher on a small tree from its start to its end, and compare the tree."""
    volume = session.volume
    with session.history.as_one(step):
        with steering.unwatched(session):
            volume.clear(lambda: None)
            for each in _SMALL_TREE:
                each.perform(volume)
            before = snapshot(volume.root)
        session.rig.stop()
        after = snapshot(volume.root)
        steering.restart(session, step)
    session.batch.steps = [step]
    before["/"] = before["/"]._replace(changed=after["/"].changed)  # The markers change that.
    paths = sorted({path for path, _ in before.items() ^ after.items()})
    session.judge(Meddled(paths) if paths else None)


def notice_a_new_directory(session: Session, step: Step) -> None:
    """Remove the directory that it watches, and make it again."""
    markers = session.volume.markers

    def make_again() -> None:
        markers.remove_all()
        os.rmdir(markers.folder)
        os.mkdir(markers.folder)

    _check_notice(session, step, make_again)


def notice_a_new_mount(session: Session, step: Step) -> None:
    """Detach the volume, and mount another in its place."""
    _check_notice(session, step, session.volume.mount_anew)


def _check_notice(session: Session, step: Step, put_another: Callable[[], None]) -> None:
    session.note(step)
    with session.judging:
        put_another()
        _judge_its_end(session, _deafness(session))


def _deafness(session: Session) -> Deaf | None:
    """It must hear the new directory, admit a loss, or end with a message."""
    watcher = session.watcher
    output, deadline = watcher.output, watcher.deadline()

    def has_noticed() -> bool:
        return output.marker_at is not None or admits_loss(output.events)

    try:
        while not deadline.has_passed():
            output.awaited.add(_make_noise(session.volume.markers))
            if watcher.wait_until(has_noticed, _NOISE_INTERVAL):
                return None
    except BreachError as breach:
        if not isinstance(breach.problem, Exited):
            raise
        if watcher.process.written_since(session.batch.stderr_before).strip():
            return None
    return Deaf(watcher.process.status, deadline.waited)


def _report_of(process: Process) -> Report | None:
    """Memory that is not freed on the way to a refusal is of no account."""
    report = report_in(bytes(process.tail))
    return report if report and report.defect is not Defect.LEAKS_AT_EXIT else None


def _make_noise(markers: Markers) -> str:
    """Make a marker and return its name, without ever filling the volume."""
    if len(markers) > _MOST_NOISE:
        markers.remove_all()
    return markers.make()


def _judge_its_end(session: Session, problem: Problem | None) -> None:
    try:
        session.judge(problem)
    finally:
        session.kill_watcher()
