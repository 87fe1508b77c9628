"""Make a script of a history: its valid steps, with the checks that any right watcher passes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..contract.events import Expected, Paths, is_utf8
from ..contract.masks import ONDIR, RENAME, bits_of
from ..volume import operations
from ..volume.steps import Step
from .tree import History, Model


def script(history: Iterable[Step]) -> Iterator[Step]:
    """Yield each step that the model can follow, and after each batch its checks."""
    model, steps, events = Model(), list[Step](), list[Expected]()
    unawaited: list[Expected] = []
    for step in history:
        if step.operation is operations.WAIT:
            # It waits for what the step before it causes, whatever that has become.
            if unawaited and model.opener == operations.BEGIN_BATCH():
                steps.append(step)
                yield step.expecting(unawaited.pop()._replace(process=""))
        elif (due := model.apply(step)) is not None:
            yield step
            steps.append(step)
            events += due
            unawaited = [each for each in due[:1] if not each.optional]
            if not model.opener:
                yield from _checks(steps, events)
                steps, events = [], []
    if model.closer:
        yield model.closer
        yield from _checks(steps, events)


def valid(history: Iterable[Step]) -> History:
    """Return the script without its checks."""
    return [step for step in script(history) if step.operation not in operations.CHECKS]


def _checks(steps: list[Step], events: list[Expected]) -> list[Step]:
    done = {step.operation for step in steps}
    if not done.isdisjoint(operations.SELF_JUDGING):
        return []
    if not done.isdisjoint(operations.BULK):
        if not events:
            return [operations.EVERY_FILE()]
        # Only the first is sure to have merged into no other, unless the queue was full.
        is_sure = operations.OVERFLOW not in done and not events[0].optional
        return [operations.PRESENT().expecting(events[0]._replace(process=""))] * is_sure
    if all(is_utf8(path) for event in events for path in event.paths):
        return [operations.EXACTLY().expecting(*events)]
    return _counts(events)


def _counts(events: list[Expected]) -> list[Step]:
    """The spelling of names that are not UTF-8 is free, so such events can only be counted."""
    if len(events) > 1 and any(event.mask == RENAME | ONDIR for event in events):
        return []
    by_mask: defaultdict[int, list[Paths]] = defaultdict(list)
    for event in events:
        for bit in bits_of(event.mask):
            by_mask[bit | event.mask & ONDIR].append(event.paths)
    return [
        operations.DISTINCT().expecting(Expected(mask, ())).with_values(len(paths))
        for mask, paths in by_mask.items()
        if len(set(paths)) == len(paths)
    ]
