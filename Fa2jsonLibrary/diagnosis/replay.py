"""Play a script on a new volume with a new watcher, and see whether it shows a symptom."""

import dataclasses
from collections.abc import Iterable
from typing import NamedTuple

from ..actions.table import take
from ..contract.capabilities import Lacks
from ..errors import SetupError, UnsupportedError
from ..session import cases
from ..session.session import Session
from ..session.settings import Surroundings
from ..session.state import State
from ..session.verdict import Verdict, WatcherError
from ..volume import operations
from ..volume.steps import Step
from .symptoms import Symptom, symptom_of


class Sighting(NamedTuple):
    """A replay that failed: the steps that it took, and what was wrong."""

    steps: list[Step]
    verdict: Verdict
    symptom: Symptom


class Replayer:
    """Borrows the rig of a session, whose next case then gets a new volume and watcher."""

    def __init__(self, session: Session, also_lacking: Lacks = frozenset()) -> None:
        session.state = State.SPENT
        # A history spells its surroundings out, so that they too can be cut.
        lacks = session.settings.lacks | also_lacking
        settings = dataclasses.replace(
            session.settings, surroundings=Surroundings.PLAIN, lacks=lacks
        )
        self._session = Session(session.rig, settings, is_replay=True)
        self._timing = session.rig.experience.timing
        self.can_start = True

    def play(
        self, script: Iterable[Step], symptom: Symptom, *, whole_waits: bool, rest: float = 0
    ) -> Sighting | None:
        """Return the first sighting of the symptom. Checks that fail otherwise are passed over.

        ``rest`` is the seconds that the watcher is left alone between two batches.
        """
        timing, foresees = self._timing, self._timing.foresees_a_miss
        timing.foresees_a_miss = lambda: False
        try:
            self._session.state = State.SPENT
            cases.renew(self._session)
            timing.is_shrinking = not whole_waits
            return self._play(script, symptom, rest)
        except WatcherError:
            self.can_start = False
        except (SetupError, UnsupportedError):
            pass  # A step cannot be taken, so this is no history at all.
        finally:
            timing.is_shrinking, timing.foresees_a_miss = False, foresees
        return None

    def passes(self, script: Iterable[Step]) -> bool:
        """Return whether a script fails in no way at all."""
        self._session.state = State.SPENT
        try:
            cases.renew(self._session)
            for step in script:
                take(self._session, step)
        except (WatcherError, SetupError, UnsupportedError):
            return False
        return True

    def _play(self, script: Iterable[Step], symptom: Symptom, rest: float) -> Sighting | None:
        session, taken = self._session, []
        for step in (*script, operations.END_CASE()):
            is_check = step.operation in operations.CHECKS
            try:
                if step.operation is operations.END_CASE:
                    cases.check_survival(session)
                    break
                if rest and not is_check and session.state is State.IN_USE:
                    session.rig.sandbox.pipes.wait_until(lambda: False, rest)
                taken.append(step)
                take(session, step)
            except WatcherError as error:
                if symptom.admits(seen := symptom_of(error.verdict)):
                    return Sighting(taken, error.verdict, seen)
                if not is_check or session.state is not State.IN_USE:
                    break
        return None
