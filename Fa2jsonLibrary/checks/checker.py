"""The checks of a batch, for a watcher that keeps the kernel's order."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..contract.capabilities import Capability, Lacks
from ..contract.events import Event, Expected, admits_loss, lineage, parent_of
from ..contract.masks import ATTRIB, CLOSE_WRITE, CREATE, DELETE, MODIFY, ONDIR, RENAME
from ..contract.problems import Gap, Mismatch, NotDistinct, Problem, Unexplained, Unwanted
from ..volume.changes import Outcome
from ..volume.snapshot import Snapshot
from . import doubt, outcomes, patterns, presence, tree
from .batch import Batch
from .bulk import check_writers
from .exact import check_exact
from .merging import Comparison, Fact
from .words import NORMALISERS

Check = Callable[["Checker", Batch], Problem | None]


class Checker:
    """Each check returns what is wrong, or None. It allows for what the watcher lacks."""

    keeps_order = True

    def __init__(self, lacks: Lacks = frozenset()) -> None:
        self.lacks = lacks

    def exact(self, batch: Batch, expected: Sequence[Expected]) -> Mismatch | None:
        """The events must be exactly those expected."""
        candidates = batch.events
        if Capability.ondir in self.lacks:
            candidates = [*candidates, *(e._replace(mask=e.mask | ONDIR) for e in candidates)]
        expected = patterns.resolved(expected, candidates)
        in_doubt: set[int] = set()
        if admits_loss(batch.events):
            in_doubt = doubt.positions_in_doubt(expected, batch.steps, old_tree=batch.has_old_tree)
        return self._compare(batch, expected, batch.events, in_doubt=in_doubt)

    def predicted(self, batch: Batch) -> Mismatch | None:
        """They must be exactly those of its bulk operations, unless a loss line is true."""
        return check_writers(
            batch.predicted,
            batch.events,
            lambda expected, events: self._compare(batch, expected, events),
            loss_excused=batch.may_overflow and admits_loss(batch.events),
        )

    def present(self, batch: Batch, expected: Expected) -> Mismatch | None:
        """They must include this one."""
        problem = presence.check_presence(expected, batch.events)
        if not (problem and self.lacks):
            return problem
        relaxed = self.exact(batch, [expected])
        return replace(problem, missing=relaxed.missing) if relaxed and relaxed.missing else None

    def absent(self, batch: Batch, unwanted: Expected) -> Unwanted | None:
        """They must not include this one."""
        problem = presence.check_absence(unwanted, self._normalised([], batch.events, batch)[1])
        return problem and replace(problem, events=batch.events)

    def distinct(self, batch: Batch, mask: int, count: int) -> NotDistinct | None:
        """There must be that many such events, each with a name of its own."""
        lacks, changes, ondir = self.lacks, batch.changes, mask & ONDIR
        events = batch.events
        if Capability.ondir in lacks:
            events = [event._replace(mask=event.mask | ondir) for event in events]

        def has(bit: int, least: int = count) -> bool:
            return presence.count_distinct(bit | ondir, events) >= least

        olds, news = ({ends[side] for ends in changes.moves} for side in (0, 1))
        halves = has(DELETE, min(count, len(olds))) and has(CREATE, min(count, len(news)))
        if changes.by_a_program or len(changes.moves) < count:
            halves = has(DELETE) and has(CREATE)
        may_have_halves = changes.moves or changes.by_a_program  # They add to such lines.
        excuses = {
            Capability.attrib: mask & ATTRIB,
            Capability.close_write: mask & CLOSE_WRITE and (not changes.written or has(MODIFY)),
            Capability.rename: may_have_halves
            and (halves if mask & RENAME else has(mask & (CREATE | DELETE))),
            Capability.past_paths: changes.removed,
        }
        problem = presence.check_distinct(mask, count, events)
        is_excused = not problem or any(excuses.get(word) for word in lacks)
        return None if is_excused else NotDistinct(int(mask), count, batch.events)

    def tree(
        self, batches: Sequence[Batch], before: Snapshot, after: Snapshot
    ) -> Unexplained | None:
        """The events of these batches must explain how the tree has changed."""
        lacks, events = self.lacks, [event for batch in batches for event in batch.events]
        if not self._can_be_replayed(events):
            due = {path: each for batch in batches for path, each in self.due(batch).items()}
            return tree.check_named(self.unnamed(due, events), events)
        as_a_write = MODIFY * (Capability.close_write in lacks)
        lines = [
            e._replace(mask=e.mask | CLOSE_WRITE) if e.mask & as_a_write else e for e in events
        ]
        findings = [
            each
            for each in tree.findings(before, lines, after)
            if not (each.gap is Gap.CHANGED and Capability.attrib in lacks)
            and not (each.gap is Gap.WRONG_ONDIR and each.event.mask & ONDIR and self._omits_ondir)
        ]
        return Unexplained(findings, events) if findings else None

    def due(self, batch: Batch) -> dict[str, Outcome]:
        """Return the paths that must be named, whatever the watcher lacks."""
        due = batch.changes.outcomes(attributes=Capability.attrib not in self.lacks)
        gone = batch.changes.removed if Capability.past_paths in self.lacks else set()
        return {
            p: each for p, each in due.items() if not (gone and gone & {*lineage(parent_of(p))})
        }

    def unnamed(self, due: dict[str, Outcome], events: Sequence[Event]) -> dict[str, Outcome]:
        """Return those that no line names as they have ended up."""
        return outcomes.unnamed(due, events, may_omit_ondir=self._omits_ondir)

    @property
    def _omits_ondir(self) -> bool:
        return Capability.ondir in self.lacks

    def _can_be_replayed(self, events: Sequence[Event]) -> bool:
        moves_a_directory = (e.mask & ONDIR and e.mask & (RENAME | DELETE) for e in events)
        may_be_respelt = Capability.past_paths in self.lacks and any(moves_a_directory)
        return self.keeps_order and Capability.rename not in self.lacks and not may_be_respelt

    def _compare(
        self,
        batch: Batch,
        expected: Sequence[Expected],
        events: Sequence[Event],
        in_doubt: set[int] | None = None,
    ) -> Mismatch | None:
        return check_exact(
            expected, events, functools.partial(self._normalised, batch=batch), in_doubt or ()
        )

    def _normalised(self, facts: list[Fact], events: list[Event], batch: Batch) -> Comparison:
        for word, normalise in NORMALISERS.items():
            if word in self.lacks:
                facts, events = normalise(facts, events, batch.changes)
        return facts, events
