"""Change the mount, or what the watcher is started on."""

import os
from dataclasses import replace

from ..contract.problems import Exited, NotRefused, Unanswered
from ..errors import SetupError, UnsupportedError
from ..session import steering
from ..session.session import Session
from ..session.verdict import WatcherError, skipping_a_refusal
from ..text import last_lines, quoted
from ..volume.steps import Step
from ..volume.volume import Mount


def restart(session: Session, step: Step) -> None:
    """Replace the watcher. The step may spell the mountpoint another way, and give a folder."""
    argument, folder = step.option("argument"), step.option("folder")
    mountpoint = session.volume.mountpoint
    if os.path.realpath(os.path.join(folder, argument or mountpoint)) != mountpoint:
        raise SetupError(f"The argument {quoted(argument)} is not the mountpoint.")
    try:
        steering.restart(session, step, argument, folder)
    except WatcherError as error:
        if folder and isinstance(error.verdict.problem, Exited):
            _skip_unless_it_starts_in(session, step, folder)
        raise


def remount(session: Session, step: Step) -> None:
    """Start again on a mount with that name and those options."""
    mount = Mount(*step.values)
    if "/" in mount.name or mount.name in ("", ".", ".."):
        raise SetupError(f"{quoted(mount.name)} is not the name of a folder.")
    steering.remount(session, mount)


def enter_through_bind_mount(session: Session, step: Step) -> None:
    """Make later steps reach the volume through a second mount of it."""
    with session.doing(step):
        session.volume.enter_through_bind_mount(read_only=bool(step.option("read_only")))


def watch_directory(session: Session, step: Step) -> None:
    """Restart the watcher on a directory of the volume, and skip the case if it refuses."""
    with skipping_a_refusal("a directory that is no mountpoint"):
        _watch(session, step)


def watch_unless_refused(session: Session, step: Step) -> None:
    """Likewise, but a refusal passes."""
    try:
        _watch(session, step)
    except WatcherError as error:
        if not error.verdict.is_refusal:
            raise


def _watch(session: Session, step: Step) -> None:
    if not os.path.isdir(session.volume.real(step.paths[0])):
        raise SetupError(f"{quoted(step.paths[0])} is not a directory.")
    real = session.volume.watch_only(step.paths[0])
    try:
        steering.restart(session, step, real)
    except WatcherError as error:
        problem = error.verdict.problem
        if isinstance(problem, Unanswered | Exited) and not error.verdict.is_refusal:
            status = problem.status if isinstance(problem, Exited) else None
            silence = NotRefused(status, session.settings.timeout, could_watch=True)
            raise WatcherError(replace(error.verdict, problem=silence)) from None
        raise


def _skip_unless_it_starts_in(session: Session, step: Step, folder: str) -> None:
    try:
        steering.restart(session, step, folder=folder)
    except WatcherError as error:
        if isinstance(error.verdict.problem, Exited):
            said = last_lines(error.verdict.stderr)
            raise UnsupportedError(f"The command runs only from its own folder:\n{said}") from None
