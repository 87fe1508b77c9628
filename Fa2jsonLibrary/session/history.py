"""The steps that a watcher has seen."""

import contextlib
from collections import deque
from collections.abc import Iterator

from ..volume.steps import Step

LONGEST = 20_000


class History:
    """The steps of this case, and those of the earlier cases that the same watcher served."""

    def __init__(self) -> None:
        self.steps: deque[Step] = deque(maxlen=LONGEST)  # Since the volume was last empty.
        self.earlier: deque[Step] = deque(maxlen=LONGEST)
        self._is_muted = False

    def add(self, step: Step) -> None:
        """Note a step."""
        if not self._is_muted:
            self.steps.append(step)

    def drop_last(self, step: Step) -> bool:
        """Forget a step if it was the last to be noted, and return whether it was."""
        return bool(self.steps and self.steps[-1] is step and self.steps.pop())

    def end_case(self) -> None:
        """Note that the volume is empty again."""
        self.earlier += self.steps
        self.steps.clear()

    @contextlib.contextmanager
    def as_one(self, step: Step) -> Iterator[None]:
        """Note a step in place of all that the enclosed code takes for it."""
        self.add(step)
        was_muted, self._is_muted = self._is_muted, True
        try:
            yield
        finally:
            self._is_muted = was_muted
