"""Name a cause from a symptom and the outline of the smallest history that shows it."""

import os

from ..contract.events import Event
from ..contract.masks import DELETE, ONDIR, RENAME, bits_of, mask_names
from ..volume.steps import Effect
from .causes import NEED_A_CIRCUMSTANCE, Circumstance, Fault, cause_name
from .outline import Outline, Trait
from .paths import first_difference
from .symptoms import Symptom

# The name of any other kind of symptom does not depend on the history.
DEPEND_ON_THE_HISTORY = (
    *NEED_A_CIRCUMSTANCE,
    *(Fault.WRONG_PATH, Fault.NO_PATH, Fault.BAD_LINE, Fault.UNESCAPED_INVALID_UTF8),
)
_RACES = (Fault.RACE, Fault.RACE_AT_START)
# The other names that a kind of symptom can get.
_OTHER_NAMES = {
    Fault.EXITS: _RACES,
    Fault.HANGS: _RACES,
    Fault.LOST: (*_RACES, Fault.SILENT_OVERFLOW, Fault.MERGED_BITS_LOST, Fault.NO_PATH_ONCE_GONE),
    Fault.NO_PATH: (*_RACES, Fault.LONG_PATH_CUT),
    Fault.WRONG_PATH: (
        *(*_RACES, Fault.LONG_PATH_CUT, Fault.WRONG_PREFIX, Fault.GUESSED_PATH, Fault.STALE_PATH),
        *(Fault.PATH_OF_THE_READING, Fault.UNESCAPED_CHARACTER, Fault.NAME_ALTERED),
    ),
    Fault.REPEATED: tuple(fault for fault in Fault if fault.name.startswith("INVENTED")),
    **dict.fromkeys(
        (Fault.BAD_LINE, Fault.UNESCAPED_INVALID_UTF8),
        (*_RACES, Fault.BAD_LINE, Fault.TORN_LINES, Fault.LONG_PATH_CUT, Fault.UNESCAPED_CHARACTER),
    ),
}


def can_be_named(symptom: Symptom, cause: str) -> bool:
    """Return whether some history would give the symptom that cause."""
    kinds = {symptom.kind, *symptom.may_be}
    others = (cause_name(each) for kind in kinds for each in _OTHER_NAMES.get(kind, ()))
    return cause in others or any(cause.startswith(cause_name(kind)) for kind in kinds)


def name_cause(symptom: Symptom, outline: Outline | None, *, needs_speed: bool = False) -> str:
    """Return the first name that applies. With no outline, only the symptom is known.

    ``needs_speed`` says that the history passes if the watcher may rest between its steps.
    """
    if symptom.kind not in DEPEND_ON_THE_HISTORY:
        return cause_name(symptom.look)
    if not outline:
        return cause_name(symptom.kind)
    if Trait.RACED_START in outline.traits:
        return cause_name(Fault.RACE_AT_START)
    if symptom.kind in NEED_A_CIRCUMSTANCE:
        rules = _of_silence(symptom, outline, needs_speed=needs_speed)
    elif symptom.kind in (Fault.WRONG_PATH, Fault.NO_PATH):
        rules = _of_a_path(symptom, outline, needs_speed=needs_speed)
    else:
        rules = _of_a_line(symptom, outline)
    found = next((name for applies, name in rules if applies), symptom.kind)
    return cause_name(symptom.kind, found) if isinstance(found, Circumstance) else cause_name(found)


_Rules = list[tuple[object, Fault | Circumstance]]


def _of_silence(symptom: Symptom, outline: Outline, *, needs_speed: bool) -> _Rules:
    traits, last, is_lost = outline.traits, outline.last, symptom.kind is Fault.LOST
    mask = symptom.expected.mask if symptom.expected else last[-1].mask if last else 0
    lags = Trait.PAUSE in traits
    of_one_name = len(last) > 1 and len({act.step.paths for act in last}) == 1
    return [
        (Trait.ODD_MOUNT in traits, Circumstance.ON_UNUSUAL_MOUNTS),
        (Trait.ODD_ARGUMENT in traits, Circumstance.ON_UNUSUAL_ARGUMENTS),
        (Trait.SUBDIRECTORY in traits, Circumstance.IN_A_SUBDIRECTORY),
        (Trait.AT_START in traits, Circumstance.AT_START),
        (Trait.PROGRAM in traits, Circumstance.WITH_A_PROGRAM),
        (Trait.TIME in traits, Circumstance.AFTER_A_TIME),
        (Trait.LARGE_TREE in traits, Circumstance.IN_A_LARGE_TREE),
        (Trait.OVERFLOW in traits and is_lost, Fault.SILENT_OVERFLOW),
        (traits & {Trait.BURST, Trait.OVERFLOW}, Circumstance.IN_BURST),
        (Trait.MANY_STEPS in traits, Circumstance.AFTER_EARLIER_EVENTS),
        (Trait.RACE in traits, Fault.RACE),
        (lags and not last, Circumstance.ON_PAUSE),
        (Trait.LONG_NAME in traits, Circumstance.ON_LONG_PATHS),
        (outline.oddities - {"word"}, Circumstance.ON_UNUSUAL_NAMES),
        (Trait.SPECIAL_FILE in traits, Circumstance.ON_SPECIAL_FILES),
        (Trait.METADATA in traits, Circumstance.ON_UNUSUAL_METADATA),
        (lags and is_lost and symptom.received and of_one_name, Fault.MERGED_BITS_LOST),
        (lags and is_lost and _removes_its_directory(symptom, outline), Fault.NO_PATH_ONCE_GONE),
        (lags, Circumstance.IN_BACKLOG),
        (needs_speed, Circumstance.IN_QUICK_SUCCESSION),
        (Trait.OLD_TREE in traits and not outline.earlier, Circumstance.IN_AN_OLD_TREE),
        (outline.earlier or len(last) > 1, Circumstance.AFTER_EARLIER_EVENTS),
        (outline.oddities, Circumstance.ON_UNUSUAL_NAMES),
        (Trait.ROOT in traits, Circumstance.ON_ROOT),
        (Trait.DEPTH in traits, Circumstance.ON_DEEP_PATHS),
        (mask & ONDIR, Circumstance.ON_DIRECTORIES),
        *((True, Circumstance[f"ON_{mask_names(bit)}"]) for bit in bits_of(mask)),
    ]


def _removes_its_directory(symptom: Symptom, outline: Outline) -> bool:
    """Return whether a directory above the event is removed or replaced."""
    paths = symptom.expected.paths if symptom.expected else ()
    return any(
        act.mask & ONDIR
        and act.step.operation.effect in (Effect.DELETES, Effect.RENAMES)
        and (not paths or any(f"{path}/".startswith(f"{act.step.paths[-1]}/") for path in paths))
        for act in outline.last
    )


def _of_a_path(symptom: Symptom, outline: Outline, *, needs_speed: bool) -> _Rules:
    traits, wanted, got = outline.traits, symptom.expected, symptom.received
    want, have = first_difference(wanted, got) if wanted and got else ("", "")
    is_long = Trait.LONG_NAME in traits
    either: _Rules = [
        (Trait.RACE in traits or needs_speed, Fault.RACE),
        (is_long and len(os.fsencode(have)) < len(os.fsencode(want)), Fault.LONG_PATH_CUT),
    ]
    if symptom.kind is Fault.NO_PATH:
        is_gone = outline.has_directory(DELETE) or _removes_its_directory(symptom, outline)
        is_in_doubt = len([act for act in outline.last if act.mask & RENAME]) > 1
        return [*either, (is_gone and not is_in_doubt, Fault.NO_PATH_ONCE_GONE)]
    as_it_is = isinstance(got, Event) and "\\" in want and os.fsencode(f'{want}"') in got.line
    is_of_the_name = not (
        outline.earlier or is_long or traits & {Trait.SPECIAL_FILE, Trait.PROGRAM}
    )
    is_respelt = outline.oddities and ("\\" in want or want.count("/") == have.count("/"))
    return [
        *either,
        (traits & {Trait.ODD_MOUNT, Trait.ODD_ARGUMENT}, Fault.WRONG_PREFIX),
        (symptom.look is not Fault.WRONG_PATH, symptom.look),
        (as_it_is, Fault.UNESCAPED_CHARACTER),
        (outline.has_directory(RENAME, before_the_end=True) and not is_long, Fault.STALE_PATH),
        (is_of_the_name and is_respelt, Fault.NAME_ALTERED),
    ]


def _of_a_line(symptom: Symptom, outline: Outline) -> _Rules:
    traits = outline.traits
    return [
        ("not UTF-8" in outline.oddities, symptom.kind),
        (traits & {Trait.BURST, Trait.OVERFLOW, Trait.MANY_STEPS}, Fault.TORN_LINES),
        (Trait.LONG_NAME in traits, Fault.LONG_PATH_CUT),
        (outline.oddities or Trait.ODD_MOUNT in traits, Fault.UNESCAPED_CHARACTER),
        (True, Fault.BAD_LINE),
    ]
