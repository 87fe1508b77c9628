"""Steady traffic, which leaves a watcher no quiet moment."""

import itertools
import time

from ..contract.events import Expected
from ..contract.masks import CREATE
from ..contract.problems import Starved
from ..session import steering
from ..session.session import Session
from ..volume import calls, operations
from ..volume.steps import Step

_INTERVAL = 0.001
_BEFORE_THE_EVENT = 30
_NOISY, _AWAITED = "/noisy", "/awaited"
_LIKE_IT = operations.MAKE_FILE(_NOISY), operations.WRITE(_NOISY), operations.MAKE_FILE(_AWAITED)


def check_line_arrives(session: Session, step: Step) -> None:
    """Write to one file again and again, make another, and wait for that meanwhile."""
    with session.history.as_one(step._replace(parts=_LIKE_IT)):
        steering.take(session, operations.MAKE_FILE(_NOISY))
        expected = Expected(CREATE, (_AWAITED,))
        late = _make_amid_traffic(session, step, expected)
        session.verify(step, lambda checker, batch: checker.present(batch, expected))
    session.judge(late)


def _make_amid_traffic(session: Session, step: Step, expected: Expected) -> Starved | None:
    noisy = session.volume.real(_NOISY)
    with session.doing(step):
        watcher = session.watcher
        deadline, lines = watcher.deadline(), watcher.output.events
        for number in itertools.count():
            due, unread = time.monotonic() + _INTERVAL, len(lines)
            calls.write_to_file(noisy, "")
            if number == _BEFORE_THE_EVENT:
                calls.make_file(session.volume.real(_AWAITED), "")
                deadline.renew()
            watcher.wait_until(lambda: False, due - time.monotonic())  # This paces the traffic.
            arrived = any(event.paths == expected.paths for event in lines[unread:])
            if arrived or (number > _BEFORE_THE_EVENT and deadline.has_passed()):
                break
        return None if arrived else Starved(expected, deadline.waited)
