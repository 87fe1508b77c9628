"""Where a session stands."""

import enum

from ..volume import operations


class State(enum.Enum):
    """Where a session stands. The value of an open batch is the keyword that ends it."""

    SPENT = enum.auto()  # The next case gets a new volume and watcher.
    READY = enum.auto()  # The volume is empty, and the watcher fit for a case.
    IN_USE = enum.auto()
    BATCH_OPEN = operations.END_BATCH.keyword
    PAUSED = operations.RESUME.keyword
    NOT_READING = operations.RESUME_READING.keyword
    HELD = operations.RELEASE.keyword

    def __init__(self, value: object) -> None:
        self.batch_is_open = isinstance(value, str)  # Steps are adding up to one batch.


OPENED_BY = {
    operations.BEGIN_BATCH: State.BATCH_OPEN,
    operations.PAUSE: State.PAUSED,
    operations.STOP_READING: State.NOT_READING,
    operations.HOLD: State.HELD,
}
