"""The bits of an event's mask, and their names."""

import enum
import re

from ..text import quoted


class Mask(enum.IntFlag):
    """The fanotify bits that the contract speaks of."""

    ATTRIB = 0x4
    CLOSE_WRITE = 0x8
    CREATE = 0x100
    DELETE = 0x200
    RENAME = 0x10000000
    ONDIR = 0x40000000


class FurtherBit(enum.IntFlag):
    """Bits that a watcher is free to report."""

    ACCESS = 0x1
    MODIFY = 0x2
    CLOSE_NOWRITE = 0x10
    OPEN = 0x20
    MOVED_FROM = 0x40
    MOVED_TO = 0x80
    DELETE_SELF = 0x400
    MOVE_SELF = 0x800
    OPEN_EXEC = 0x1000
    Q_OVERFLOW = 0x4000


# Masks from a watcher can hold any bit, so they are plain integers.
ATTRIB, CLOSE_WRITE, CREATE, DELETE, RENAME, ONDIR = (flag.value for flag in Mask)
OPEN, CLOSE_NOWRITE = FurtherBit.OPEN.value, FurtherBit.CLOSE_NOWRITE.value
MODIFY, LOSS = FurtherBit.MODIFY.value, FurtherBit.Q_OVERFLOW.value
EVENT_BITS = (CREATE, ATTRIB, CLOSE_WRITE, DELETE, RENAME)
CONTRACT_BITS = sum(EVENT_BITS)

_NAMES = {
    flag.value: name for kind in (Mask, FurtherBit) for name, flag in kind.__members__.items()
}
_NAMING_ORDER = (*EVENT_BITS, *(bit.value for bit in FurtherBit), ONDIR)


def bits_of(mask: int) -> list[int]:
    """Return which of the five kinds of event a mask has."""
    return [bit for bit in EVENT_BITS if mask & bit]


def parse_mask(text: str) -> Mask:
    """Flag names joined by ``|``, in any case or spacing: ``CREATE|ONDIR``, ``close write``.

    The flags are ATTRIB, CLOSE_WRITE, CREATE, DELETE, RENAME and ONDIR, with or without ``FAN_``.
    """
    return Mask(parse_bits(text, Mask))


def parse_bits(text: str, *kinds: type[enum.IntFlag]) -> int:
    """Like `parse_mask`, for the flags of these kinds."""
    members = {name: flag.value for kind in kinds for name, flag in kind.__members__.items()}
    flags, mask = {name.replace("_", ""): bit for name, bit in members.items()}, 0
    for word in text.split("|"):
        name = re.sub(r"[\s_]", "", word).upper().removeprefix("FAN")
        if name not in flags:
            known = ", ".join(members)
            raise ValueError(f"{quoted(word.strip())} is not a flag. The flags are {known}.")
        mask |= flags[name]
    if mask == Mask.ONDIR:
        raise ValueError("ONDIR is not an event by itself. Add one, as in CREATE|ONDIR.")
    return mask


def mask_names(mask: int) -> str:
    """Return ``CREATE|ONDIR`` for 0x40000100. Bits without a name stay in hex."""
    names = [_NAMES[bit] for bit in _NAMING_ORDER if mask & bit]
    unknown = mask & ~sum(_NAMING_ORDER)
    return "|".join([*names, hex(unknown)] if unknown or not names else names)
