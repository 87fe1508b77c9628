"""Cause an event in one old directory after another."""

import itertools
import os
import stat

from ..checks.growth import DESCRIPTORS
from ..checks.resources import check_growth
from ..contract.problems import Curve, Leak
from ..session import Session
from ..volume import operations


def check_descriptors(session: Session, parent: str) -> Leak | list[Curve]:
    """Judge the descriptors over new siblings in a directory, which are older than the watcher.

    A few settle it if the curve is flat. Only many can tell a leak from a large cache.
    """
    numbers = itertools.count()
    directory = os.open(session.volume.real(parent), os.O_PATH)
    try:
        for count in (DESCRIPTORS.cycles_to_pass, DESCRIPTORS.cycles_to_fail):
            names = [f"old_{number}" for number in itertools.islice(numbers, count)]
            outcome = _visit(session, directory, names)
            if isinstance(outcome, list) or outcome.at_limit:
                break
    finally:
        os.close(directory)
    return outcome


def _visit(session: Session, directory: int, names: list[str]) -> Leak | list[Curve]:
    with session.unwatched():
        for name in names:
            os.mkdir(name, dir_fd=directory)
    unvisited = iter(names)

    def visit(count: int) -> None:
        for name in itertools.islice(unvisited, count):
            os.mknod(f"{name}/entry", stat.S_IFREG, dir_fd=directory)
        session.barrier.cross(events_due=count)

    with session.doing(operations.VISIT()):
        scale = DESCRIPTORS._replace(cycles_to_fail=len(names))
        return check_growth(session.watcher, [scale], visit)
