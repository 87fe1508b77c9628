"""Check the current batch."""

from ..contract.events import GLOB, Event
from ..errors import SetupError
from ..session.session import Session
from ..volume.snapshot import snapshot
from ..volume.steps import Step


def exactly(session: Session, step: Step) -> None:
    """It must be these events and no others."""
    session.verify(step, lambda checker, batch: checker.exact(batch, step.expected))


def present(session: Session, step: Step) -> None:
    """It must include the event."""
    session.verify(step, lambda checker, batch: checker.present(batch, step.expected[0]))


def absent(session: Session, step: Step) -> None:
    """It must not include the event."""
    [unwanted] = step.expected
    paths = tuple(path.removeprefix(GLOB) for path in unwanted.paths) or ("/anywhere",)
    wrong = [Event(unwanted.mask, paths)]
    session.verify(step, lambda checker, batch: checker.absent(batch, unwanted), wrong)


def distinct(session: Session, step: Step) -> None:
    """It must have that many such events, each with a name of its own."""
    mask, count = step.expected[0].mask, int(step.values[0])
    session.verify(step, lambda checker, batch: checker.distinct(batch, mask, count))


def every_file(session: Session, step: Step) -> None:
    """It must be the events of its bulk operations."""
    if not session.batch.predicted:
        raise SetupError("The batch has no bulk operation, such as `Make Many Files`.")
    session.verify(step, lambda checker, batch: checker.predicted(batch))


def remember_tree(session: Session, step: Step) -> None:
    """Note the tree, and keep every batch from now on."""
    if session.state.batch_is_open:
        raise SetupError("Use `Remember Tree` before a batch is opened or the watcher paused.")
    session.history.add(step)
    session.case.remembered = snapshot(session.volume.root), []


def explain_tree(session: Session, step: Step) -> None:
    """With the other batches since the tree was noted, it must explain the tree as it is."""
    before, batches = session.case.remembered or ({}, [])
    if not (batches or session.state.batch_is_open):
        raise SetupError("Use `Remember Tree` first, and then at least one operation.")
    after = snapshot(session.volume.root)
    session.verify(step, lambda checker, batch: checker.tree([*batches[:-1], batch], before, after))
