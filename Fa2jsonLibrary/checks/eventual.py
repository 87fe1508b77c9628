"""The checks of a batch, for a watcher that may delay, reorder and join its lines.

It must name each path whose state has changed. Any further line may be a late one, but it must
be true of something that has happened since the watcher started.
"""

from collections.abc import Sequence
from dataclasses import replace

from ..contract.capabilities import Capability, Lacks
from ..contract.events import Event, Expected
from ..contract.masks import DELETE, RENAME, bits_of
from ..contract.problems import Mismatch, NotDistinct
from .batch import Batch
from .checker import Check, Checker
from .merging import Comparison, Fact
from .outcomes import SIGNS_OF_LIFE, sides_of
from .words import excusing


class EventualChecker(Checker):
    """The checker for ``order``."""

    keeps_order = False

    def distinct(self, batch: Batch, mask: int, count: int) -> NotDistinct | None:
        """At least that many names must be said to have come, or gone."""
        due, sides = self.due(batch).values(), list(sides_of(batch.events))
        for exists in (False, True) if mask & RENAME else [not mask & DELETE]:
            wanted = SIGNS_OF_LIFE if exists else DELETE
            names = {path for path, bits in sides if bits & wanted and path.startswith("/")}
            if len(names - {"/"}) < count <= sum(each.exists == exists for each in due):
                return NotDistinct(int(mask), count, batch.events)
        return None

    def _compare(
        self,
        batch: Batch,
        expected: Sequence[Expected],
        events: Sequence[Event],
        in_doubt: set[int] | None = None,
    ) -> Mismatch | None:
        mismatch = super()._compare(batch, expected, events, in_doubt)
        if not (mismatch and (mismatch.missing or mismatch.invented)):
            return None
        return replace(mismatch, repeated={})

    def _normalised(self, facts: list[Fact], events: list[Event], batch: Batch) -> Comparison:
        past, due = batch.changes.past, self.due(batch)
        unnamed = self.unnamed(due, events)

        def is_answered(fact: Fact) -> bool:
            paths = fact.target.paths
            has_happened = past.has(fact.bit, paths) or not due.keys() & paths
            return has_happened and not unnamed.keys() & paths

        asked = excusing(facts, is_answered)
        needed = {(fact.bit, t.paths) for fact in asked if not fact.optional for t in fact.targets}
        is_sure = past.is_complete or (past.is_empty and not facts)

        def in_question(event: Event) -> int:
            """Leave the bits that a fact needs, and those that cannot be late."""
            kept = (
                bit
                for bit in bits_of(event.mask)
                if (bit, event.paths) in needed or (is_sure and not past.allows(bit, event.paths))
            )
            return event.mask & ~sum(bits_of(event.mask)) | sum(kept)

        # The other words may need a line as a stand-in, so they see them all.
        asked, lines = super()._normalised(asked, events, batch)
        return asked, [line._replace(mask=in_question(line)) for line in lines]


def checker_for(lacks: Lacks) -> Checker:
    """Return the checker for a watcher that lacks these."""
    return (EventualChecker if Capability.order in lacks else Checker)(lacks)


def excused_by(check: Check, wrong: Batch, lacks: Lacks) -> Lacks:
    """Return the words that leave nothing of a check, given a batch that ought to fail it."""

    def asks(declared: Lacks) -> bool:
        return bool(check(checker_for(declared), wrong))

    if asks(lacks):
        return frozenset()
    if not asks(frozenset()):  # It only asks for silence, which late lines make impossible.
        return frozenset() if wrong.changes.past.is_empty else lacks & {Capability.order}
    return frozenset(word for word in lacks if not asks(frozenset([word]))) or lacks
