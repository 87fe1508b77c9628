"""Keep cases apart: each gets an empty volume and a sound watcher."""

import dataclasses

from ..checks.batch import Batch
from ..contract.problems import BreachError
from ..volume import operations
from ..volume.volume import Mount
from ..watcher.process import Launch
from .session import Case, Session
from .state import State
from .steering import remount
from .verdict import WatcherError


def begin(session: Session) -> None:
    """Make sure that the volume is empty and the watcher sound."""
    if session.state is not State.READY:
        renew(session)


def renew(session: Session) -> None:
    """Make sure that the volume and the watcher are new."""
    experience = session.rig.experience
    if session.state is not State.READY or session.history.earlier:
        # A subject that cannot start must cost one deadline, not one for each case.
        if len(experience.start_failures) >= (2 if experience.has_started else 1):
            raise WatcherError(experience.start_failures[-1])
        try:
            remount(session, session.settings.surroundings.mount)
        except WatcherError as error:
            experience.start_failures.append(dataclasses.replace(error.verdict, at_start=True))
            raise WatcherError(experience.start_failures[-1]) from None
        experience.start_failures.clear()
        experience.has_started = True
    _get_ready(session)


def check_survival(session: Session) -> None:
    """Check that the watcher still answers, if it ought to."""
    if session.state is State.IN_USE:
        session.new_batch(operations.END_CASE())
        with session.judging:
            session.rig.barrier.cross()
        session.judge(None)


def end(session: Session) -> None:
    """Check that the watcher survived the case, then empty the volume for the next one."""
    if session.state is not State.IN_USE:
        return
    check_survival(session)
    rig, mountpoint = session.rig, session.volume.mountpoint
    is_usual = rig.watcher.launch == Launch(mountpoint, mountpoint)
    is_usual &= rig.volume.mount == session.settings.surroundings.mount
    # The late lines of one case must not become the next one's.
    if not (is_usual and rig.experience.survives_clearing and session.checker.keeps_order):
        return
    rig.helpers.end_all()
    try:
        if _clear(session):
            session.judge(None)  # No later case must get the blame for a sanitizer's report.
            session.history.end_case()
            _get_ready(session)
    except (BreachError, OSError) as error:
        session.judge(None)
        session.kill_watcher()  # Clearing is no part of the case. The next one starts anew.
        rig.experience.survives_clearing = isinstance(error, OSError)


def _get_ready(session: Session) -> None:
    session.state, session.case, session.batch = State.READY, Case(), Batch()
    session.history.steps.clear()
    if (mount := session.volume.mount) != Mount():
        session.history.add(operations.REMOUNT().with_values(*mount))


def _clear(session: Session) -> bool:
    """Empty the volume, unless a new one is the better way, and return whether that was done."""
    barrier, volume = session.rig.barrier, session.volume
    for path in volume.open_files.paths():
        session.history.add(operations.CLOSE_FILE(path))
    if (removed := volume.clear(barrier.cross)) is None:
        return False
    for path, is_directory in removed:
        session.history.add(operations.deletion(path, is_directory=is_directory))
    barrier.cross()
    return True
