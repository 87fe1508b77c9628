"""Short histories that each add one of a failure's circumstances to a plain event."""

from collections.abc import Iterator

from ..contract.events import Expected, Paths
from ..contract.masks import (
    ATTRIB,
    CLOSE_WRITE,
    CREATE,
    EVENT_BITS,
    ONDIR,
    RENAME,
    bits_of,
    mask_names,
)
from ..contract.problems import Gap, Unexplained
from ..verdict import Verdict
from ..volume import operations
from ..volume.calls import FileType, Times
from ..volume.operations import MAKE_DIRECTORY, MAKE_ENTRY
from ..volume.steps import Operation, Step
from ..workload.model import parent_of, predict
from .causes import Circumstance, Fault
from .symptoms import Symptom
from .wrong_paths import is_long

_MOST_SUSPECTS = 20
_REGULAR = MAKE_ENTRY[FileType.regular_file]
# A check that knows too little to name a fault. Any fault of a plain event may be behind it.
VAGUE = (Fault.TREE_UNEXPLAINED, Fault.INVALID_UTF8_CONFUSED)
Trial = tuple[Step, ...]
# The kernel merges these into one event, whose file is gone when it is read.
_BRIEF_LIFE = (
    operations.PAUSE(),
    *(
        each("/a")
        for each in (operations.MAKE_FILE, operations.CHANGE_MODE, operations.DELETE_FILE)
    ),
    operations.RESUME(),
)


def trials(symptom: Symptom, verdict: Verdict) -> Iterator[tuple[Circumstance, Trial]]:
    """Yield ever less plain histories, each with the circumstance that it adds."""
    suspects = _suspects(symptom, verdict)
    bits = [bit for bit in EVENT_BITS if any(mask & bit for mask, *_ in suspects)]
    for bit in bits:
        yield Circumstance[f"ON_{mask_names(bit)}"], _history(bit, _REGULAR, _plain_paths(bit))
    for bit in bits:
        if bit != CLOSE_WRITE and any(mask & bit and mask & ONDIR for mask, *_ in suspects):
            yield Circumstance.ON_DIRECTORIES, _history(bit, MAKE_DIRECTORY, _plain_paths(bit))
    if symptom.fault is not Fault.LOST and operations.PAUSE() in verdict.steps:
        yield Circumstance.ON_PAUSE, (operations.PAUSE(), operations.RESUME())
    placed = [event for event in suspects if event.paths and all(p[:1] == "/" for p in event.paths)]
    for mask, paths, _ in placed[:_MOST_SUSPECTS]:
        yield from _trials_of_an_event(bits_of(mask)[0], mask & ONDIR, paths, verdict)
    if len(verdict.steps) > 1 or any(
        step.operation is operations.RUN_TOOL for step in verdict.steps
    ):
        yield Circumstance.IN_BACKLOG, _BRIEF_LIFE


def _trials_of_an_event(
    bit: int, ondir: int, paths: Paths, verdict: Verdict
) -> Iterator[tuple[Circumstance, Trial]]:
    if paths == ("/",):
        yield Circumstance.ON_ROOT, (operations.CHANGE_MODE("/"),)
        return
    maker = MAKE_DIRECTORY if ondir and bit != CLOSE_WRITE else _REGULAR
    for step in verdict.history:
        ordinary = step.operation.makes in (None, FileType.regular_file, FileType.directory)
        if not ordinary and step.paths[0] in paths and bit != CLOSE_WRITE:
            yield Circumstance.ON_SPECIAL_FILES, _history(bit, step.operation, _plain_paths(bit))
    depths = [path.count("/") - 1 for path in paths]
    as_deep = ("/d" * depth + name for depth, name in zip(depths, _plain_paths(bit), strict=False))
    yield Circumstance.ON_DEEP_PATHS, _history(bit, maker, tuple(as_deep))
    long = any(map(is_long, paths))
    names = Circumstance.ON_LONG_PATHS if long else Circumstance.ON_UNUSUAL_NAMES
    if len(list(predict(same := _history(bit, maker, paths)))) == len(same):
        yield names, same


def _suspects(symptom: Symptom, verdict: Verdict) -> list[Expected]:
    """Return the events that may have set the fault off. Of some, only the kind is known."""
    if symptom.fault is Fault.LOST and symptom.expected:
        return [symptom.expected]
    suspects = [symptom.expected] if symptom.expected else []
    if isinstance(verdict.problem, Unexplained):
        # If an event names what was not there, it is the creation that may have been lost.
        suspects += (
            Expected(CREATE | event.mask & ONDIR, event.paths[:1])
            if gap is Gap.IMPOSSIBLE
            else event
            for gap, event in verdict.problem.findings
        )
    for operation, paths, _, _ in verdict.steps:
        if operation in (operations.RUN_TOOL, operations.CHURN) or symptom.fault in VAGUE:
            suspects += (Expected(bit | ONDIR, ()) for bit in EVENT_BITS)
            continue
        reports = operation.reports | (CREATE if operation in operations.TOUCH.values() else 0)
        known = () if operation in operations.BULK else paths
        for bit in bits_of(reports):
            suspects.append(Expected(bit | reports & ONDIR, known if bit == RENAME else known[-1:]))
            if bit in (ATTRIB, RENAME):  # The step does not say whether it is of a directory.
                suspects.append(Expected(bit | ONDIR, ()))
    return suspects


def _plain_paths(bit: int) -> Paths:
    return ("/a", "/b") if bit == RENAME else ("/a",)


def _history(bit: int, maker: Operation, paths: Paths) -> Trial:
    """Return the shortest history whose last step gives that event."""
    parents = set()
    for path in paths:
        while path := parent_of(path):
            parents.add(path)
    deletion = operations.DELETE_DIRECTORY if maker.reports & ONDIR else operations.DELETE_FILE
    others = {ATTRIB: operations.SET_TIMES[Times.both], CLOSE_WRITE: operations.WRITE}
    last = (others | {RENAME: operations.RENAME}).get(bit, deletion)
    steps = [*map(MAKE_DIRECTORY, sorted(parents)), maker(paths[0])]
    return (*steps, *([] if bit == CREATE else [last(*paths)]))
