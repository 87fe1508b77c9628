"""Short histories that each add one of a failure's circumstances to a plain event."""

from collections.abc import Iterator, Sequence

from ..contract.events import Expected, Paths, lineage, parent_of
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
from ..contract.problems import Gap, Mismatch, Unexplained
from ..verdict import Verdict
from ..volume import operations
from ..volume.calls import FileType, Times
from ..volume.open_files import Access
from ..volume.operations import MAKE_DIRECTORY, MAKE_ENTRY
from ..volume.steps import MOVES, Effect, Operation, Step
from ..workload.model import predict
from .causes import Circumstance, Fault
from .symptoms import Symptom
from .wrong_paths import is_long

_MOST_SUSPECTS = 20
_LONGEST_TRIAL = 100
_STOPS = frozenset((operations.PAUSE, operations.HOLD))
_OUTRUN = frozenset((operations.RUN_TOOL, operations.WORK_FREELY))  # They may leave it behind.
_REGULAR = MAKE_ENTRY[FileType.regular_file]
# A check that knows too little to name a fault. Any fault of a plain event may be behind it.
VAGUE = (Fault.TREE_UNEXPLAINED, Fault.INVALID_UTF8_CONFUSED)
EVERY_KIND = tuple(Expected(bit | ONDIR, ()) for bit in EVENT_BITS)
_OF_ANY_KIND = (
    *(operations.RUN_TOOL, operations.CHURN),
    *(operations.WORK_FREELY, operations.CHANGE_MANY_FILES),
)
Trial = tuple[Step, ...]
PATH_FAULTS = (
    Fault.WRONG_PATH,
    Fault.STALE_PATH,
    Fault.NAME_ALTERED,
    Fault.GUESSED_PATH,
    Fault.PATH_OF_THE_READING,
)
_PAUSE, _RESUME, _MOVE = operations.PAUSE(), operations.RESUME(), operations.RENAME("/a", "/b")
_TREE = MAKE_DIRECTORY("/a"), MAKE_DIRECTORY("/a/d"), operations.MAKE_FILE("/a/d/f")
_EARLIER_RENAME = (*_TREE, _MOVE, operations.MAKE_FILE("/b/d/g"))
_LATE_RENAME = (MAKE_DIRECTORY("/a"), _PAUSE, operations.MAKE_FILE("/a/f"), _MOVE, _RESUME)
_REMOVAL = operations.DELETE_FILE("/a/f"), operations.DELETE_DIRECTORY("/a")
_LATE_REMOVAL = (MAKE_DIRECTORY("/a"), operations.MAKE_FILE("/a/f"), _PAUSE, *_REMOVAL, _RESUME)
# The kernel merges these into one event, whose file is gone when it is read.
_BRIEF_LIFE = (
    _PAUSE,
    *(
        each("/a")
        for each in (operations.MAKE_FILE, operations.CHANGE_MODE, operations.DELETE_FILE)
    ),
    _RESUME,
)
_FILE, _LINK = operations.MAKE_FILE("/a"), operations.MAKE_HARD_LINK("/a", "/b")
_OPEN, _CLOSE = operations.OPEN_FILE[Access.write]("/a"), operations.CLOSE_FILE("/a")
# The plainest histories of the faults that watchers most often have.
_COMMON: tuple[tuple[Circumstance, Trial], ...] = (
    (Circumstance.ON_SPECIAL_FILES, (operations.MAKE_SYMLINK("/a"),)),
    (Circumstance.ON_SPECIAL_FILES, (MAKE_ENTRY[FileType.fifo]("/a"),)),
    *(
        (Circumstance.AFTER_EARLIER_EVENTS, trial)
        for trial in (
            _EARLIER_RENAME,
            (_TREE[0], MAKE_DIRECTORY("/ab"), _MOVE, operations.MAKE_FILE("/ab/f")),
            (_TREE[0], _REMOVAL[1], _TREE[0], operations.MAKE_FILE("/a/f")),
            (_FILE, _LINK, operations.WRITE("/b")),
            (_FILE, _OPEN, operations.DELETE_FILE("/a"), _CLOSE),
        )
    ),
)


def common_trials(verdict: Verdict) -> Iterator[tuple[Circumstance, Trial]]:
    """Yield those of the common faults' histories that the failing one may contain."""

    def kinds(steps: Sequence[Step]) -> set[object]:
        return {step.operation.makes or step.operation.effect for step in steps}

    by_a_program = any(step.operation in _OUTRUN for step in verdict.history)
    done = kinds(verdict.history) | {FileType.regular_file, FileType.directory}
    return (each for each in _COMMON if by_a_program or kinds(each[1]) <= done)


def lookalike_trials(symptom: Symptom, verdict: Verdict) -> Iterator[tuple[Fault, Trial]]:
    """Yield the plainest history of each fault that a wrong or missing path may really be."""
    fault, effects = symptom.fault, {step.operation.effect for step in verdict.history}
    late = len(verdict.steps) > 1 or any(step.operation in _OUTRUN for step in verdict.steps)
    renames = bool(effects & {*MOVES})
    # Which of many wrong paths comes first is a matter of chance when writers run freely.
    by_chance = fault in PATH_FAULTS and any(
        s.operation is operations.WORK_FREELY for s in verdict.steps
    )
    if by_chance or fault in (Fault.PATH_OF_THE_READING, Fault.GUESSED_PATH):
        yield Fault.PATH_OF_THE_READING, _LATE_RENAME
    if fault in (Fault.NAME_ALTERED, Fault.WRONG_PATH) and symptom.expected and symptom.received:
        mask, paths, *_ = symptom.expected
        maker = MAKE_DIRECTORY if mask & ONDIR else _REGULAR
        for trial in _if_valid(_history(bits_of(mask)[0], maker, paths)):
            yield Fault.NAME_ALTERED, trial
    if fault in PATH_FAULTS and renames:
        yield Fault.STALE_PATH, _EARLIER_RENAME
    if fault is Fault.LOST and late and Effect.DELETES in effects:
        yield Fault.NO_PATH_ONCE_GONE, _LATE_REMOVAL


def _beginnings_without_pauses(verdict: Verdict) -> Iterator[Trial]:
    """Yield the case's history with a batch for each step, up to each step of its last batch."""
    steering = set(operations.STEERING) - {operations.RESTART}
    history = tuple(step for step in verdict.history if step.operation not in steering)
    if len(history) <= _LONGEST_TRIAL:
        for length in range(len(history) - len(verdict.steps) + 1, len(history) + 1):
            yield from _if_valid(history[:length])


def _if_valid(trial: Trial) -> list[Trial]:
    return [trial] if trial and trial[-1].paths and len(list(predict(trial))) == len(trial) else []


def plain_trials(suspects: Sequence[Expected]) -> Iterator[tuple[Circumstance, Trial]]:
    """Yield the plainest history for each kind of event among the suspects."""
    for bit in EVENT_BITS:
        if any(mask & bit for mask, *_ in suspects):
            yield Circumstance[f"ON_{mask_names(bit)}"], _history(bit, _REGULAR, _plain_paths(bit))
    for bit in EVENT_BITS:
        if bit != CLOSE_WRITE and any(mask & bit and mask & ONDIR for mask, *_ in suspects):
            yield Circumstance.ON_DIRECTORIES, _history(bit, MAKE_DIRECTORY, _plain_paths(bit))


def further_trials(symptom: Symptom, verdict: Verdict) -> Iterator[tuple[Circumstance, Trial]]:
    """Yield ever less plain histories, each with the circumstance that it adds."""
    suspects, used = suspects_of(symptom, verdict), {step.operation for step in verdict.steps}
    if symptom.fault is not Fault.LOST and used & _STOPS:
        yield Circumstance.ON_PAUSE, (_PAUSE, _RESUME)
    placed = [each for each in suspects if each.paths and all(p[:1] == "/" for p in each.paths)]
    for mask, paths, *_ in placed[:_MOST_SUSPECTS]:
        yield from _trials_of_an_event(bits_of(mask)[0], mask & ONDIR, paths, verdict)
    if symptom.fault is not Fault.LOST:  # A step may give more events than its own.
        yield from plain_trials(EVERY_KIND)
    if len(verdict.steps) > 1 or used & _OUTRUN:
        yield Circumstance.IN_BACKLOG, _BRIEF_LIFE
    for trial in _beginnings_without_pauses(verdict) if used & _STOPS else ():
        yield Circumstance.AFTER_EARLIER_EVENTS, trial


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
        unusual = (
            step.operation in operations.SET_METADATA and step.values != step.operation.defaults
        )
        if unusual and step.paths[0] in paths and bit != CREATE:
            make, last = _history(bit, maker, _plain_paths(bit))
            last = last.with_values("") if last.operation is operations.WRITE else last
            for trial in _if_valid((make, step._replace(paths=make.paths, process=""), last)):
                yield Circumstance.ON_UNUSUAL_METADATA, trial
    depths = [path.count("/") - 1 for path in paths]
    as_deep = ("/d" * depth + name for depth, name in zip(depths, _plain_paths(bit), strict=False))
    yield Circumstance.ON_DEEP_PATHS, _history(bit, maker, tuple(as_deep))
    long = any(map(is_long, paths))
    names = Circumstance.ON_LONG_PATHS if long else Circumstance.ON_UNUSUAL_NAMES
    yield from ((names, trial) for trial in _if_valid(_history(bit, maker, paths)))


def suspects_of(symptom: Symptom, verdict: Verdict) -> list[Expected]:
    """Return the events that may have set the fault off. Of some, only the kind is known."""
    if isinstance(verdict.problem, Mismatch):
        return [Expected(*event[:2]) for event in (symptom.expected or symptom.received,) if event]
    suspects = [symptom.expected] if symptom.expected else []
    if isinstance(verdict.problem, Unexplained):
        findings = verdict.problem.findings
        lost = [event for gap, event in findings if gap is not Gap.IMPOSSIBLE]
        # If an event names what was not there, it is the creation that may have been lost.
        unborn = [event for gap, event in findings if gap is Gap.IMPOSSIBLE]
        suspects += lost[: _MOST_SUSPECTS // 2]
        suspects += (Expected(CREATE | mask & ONDIR, paths[:1]) for mask, paths, *_ in unborn)
    for operation, paths, _, _ in verdict.steps:
        if operation in _OF_ANY_KIND or symptom.fault in VAGUE:
            suspects += EVERY_KIND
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
    parents = {above for path in paths for above in lineage(parent_of(path))}
    deletion = operations.DELETE_DIRECTORY if maker.reports & ONDIR else operations.DELETE_FILE
    others = {ATTRIB: operations.SET_TIMES[Times.both], CLOSE_WRITE: operations.WRITE}
    last = (others | {RENAME: operations.RENAME}).get(bit, deletion)
    steps = [*map(MAKE_DIRECTORY, sorted(parents)), maker(paths[0])]
    return (*steps, *([] if bit == CREATE else [last(*paths)]))
