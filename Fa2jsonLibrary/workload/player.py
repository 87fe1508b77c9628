"""Run a history against a watcher, and check each batch."""

from collections.abc import Iterable, Iterator

from ..session import Session
from ..volume.steps import Step
from .model import predict


def play(session: Session, history: Iterable[Step]) -> Iterator[Step]:
    """Yield each step just before taking it, on a new volume with a new watcher."""
    session.renew()
    for step, expected in predict(history):
        yield step
        session.take(step)
        if expected is not None:
            session.expect(expected)
