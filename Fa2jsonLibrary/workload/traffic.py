"""Steady traffic, which leaves a watcher no quiet moment."""

import itertools
import time

from ..contract.events import Expected
from ..contract.masks import CREATE
from ..contract.problems import Starved
from ..session import Session
from ..volume import calls, operations
from ..watcher.deadline import Awaited

_INTERVAL = 0.001
_BEFORE_THE_EVENT = 30
_NOISY, _AWAITED = "/noisy", "/awaited"


def check_line_arrives(session: Session) -> None:
    """Write to one file again and again, make another, and wait for that meanwhile."""
    session.take(operations.MAKE_FILE(_NOISY))
    noisy, expected = session.volume.real(_NOISY), Expected(CREATE, (_AWAITED,))
    with session.doing(operations.TRAFFIC(_AWAITED)):
        watcher = session.watcher
        deadline, lines = watcher.deadline(Awaited.EVENT), watcher.output.events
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
        late = None if arrived else Starved(expected, min(deadline.waited, watcher.timeout))
    session.verify(lambda batch: batch.check_presence(expected))
    session.judge(late)
