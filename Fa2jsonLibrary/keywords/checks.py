"""Keywords that check the current batch."""

import json
from dataclasses import dataclass
from typing import Any

from robotlibcore import keyword

from ..checks.merging import unmerged
from ..contract.events import ANY_PATH, GLOB, Event, Expected, expectation
from ..contract.lines import path_fields
from ..contract.masks import RENAME, FurtherBit, Mask, mask_names, parse_bits
from ..errors import SetupError
from ..volume import operations
from .context import Context


@dataclass(frozen=True)
class MaskOrPath:
    """One word of a list of events."""

    path: str = ""
    mask: int = 0
    optional: bool = False
    process: str = ""


@dataclass(frozen=True)
class ReportedEvent:
    """What `Get Events` returns for one line."""

    mask: int
    flags: list[str]
    paths: list[str]
    fields: dict[str, Any]
    name: str | None = None
    old: str | None = None
    new: str | None = None


def parse_word(word: str) -> MaskOrPath:
    """A path, which starts with ``/`` or ``glob:``, or a mask: ``optional MASK by PROCESS``."""
    if word.startswith(("/", GLOB)):
        return MaskOrPath(path=word)
    text, _, process = word.strip().partition(" by ")
    flags = text.upper()
    optional = flags.startswith("OPTIONAL ")
    mask = parse_bits(flags.removeprefix("OPTIONAL "), Mask, *[FurtherBit] * optional)
    return MaskOrPath("", mask, optional, process)


class CheckKeywords:
    """Checks of presence, of absence, and of the whole batch."""

    def __init__(self, context: Context) -> None:
        self._context, self._take = context, context.take

    @keyword
    def event_should_be_reported(
        self, mask: Mask, *paths: str, name: str = "", old: str = "", new: str = ""
    ) -> None:
        """Check that the batch has all these bits, with the same ONDIR and the same paths.

        The bits may be on separate lines. Other events are ignored. Give the paths by position or
        by name. Of a rename, ``old=`` or ``new=`` alone will do.

        | Make File    /draft
        | Event Should Be Reported    CREATE    /draft
        | Rename    /draft    /final
        | Event Should Be Reported    RENAME    old=/draft    new=/final
        | Event Should Be Reported    RENAME    new=glob:/fin*
        """
        expected = _event(mask, paths, name, old, new)
        self._take(operations.PRESENT().expecting(expected))

    @keyword
    def event_should_not_be_reported(
        self, mask: Mask, *paths: str, name: str = "", old: str = "", new: str = ""
    ) -> None:
        """Check that the batch has none of these bits with the same ONDIR and the same paths.

        Without paths, it checks every path. ``DELETE`` rules out only the deletion of a file, and
        ``DELETE|ONDIR`` only that of a directory.

        | Make File    /file
        | Event Should Not Be Reported    DELETE
        | Event Should Not Be Reported    ATTRIB    /file
        """
        anywhere = not (paths or name or old or new)
        unwanted = Expected(mask, ()) if anywhere else _event(mask, paths, name, old, new)
        self._take(operations.ABSENT().expecting(unwanted))

    @keyword
    def events_should_be(self, *events: MaskOrPath, merging: bool = True) -> None:
        """Check that the batch is exactly these events, in this order.

        Each event is a mask and then its path, or both paths of a rename. A missing, invented or
        repeated event fails, and so does a wrong bit. What the contract leaves free passes, and
        so does what the kernel's merging of one process's events can do. With ``merging=False``,
        for events that each come from a process of their own, none may vanish into an earlier one.
        Where only some share a process, name it after the mask, as in ``ATTRIB by cleaner``.
        Put ``optional OPEN`` where a batch opens a file, since later events can merge into that.

        | Begin Batch
        | Make File    /draft
        | Rename    /draft    /file
        | End Batch
        | Events Should Be    CREATE|CLOSE_WRITE    /draft
        | ...    RENAME    /draft    /file
        | ...    optional ATTRIB    /file
        """
        if not events or events[0].path:
            raise SetupError(
                "Give a mask and then its paths, or use `No Events Should Be Reported`."
            )
        groups: list[tuple[MaskOrPath, list[str]]] = []
        for word in events:
            if word.path:
                groups[-1][1].append(word.path)
            else:
                groups.append((word, []))
        expected = [
            expectation(word.mask, tuple(paths), optional=word.optional, process=word.process)
            for word, paths in groups
        ]
        self._take(operations.EXACTLY().expecting(*(expected if merging else unmerged(expected))))

    @keyword
    def no_events_should_be_reported(self) -> None:
        """Check that the batch has no event of the five kinds with a path.

        | Run Tool    ls    /
        | No Events Should Be Reported
        """
        self._take(operations.EXACTLY())

    @keyword
    def events_should_have_distinct_names(self, mask: Mask, count: int) -> None:
        r"""Check that exactly ``count`` events have this mask, each with a name of its own.

        This is for names that are not UTF-8, whose spelling the contract leaves open.

        | Run Tool    mkdir    /\udcff    /\udcfe
        | Events Should Have Distinct Names    CREATE|ONDIR    2
        """
        self._take(operations.DISTINCT().expecting(Expected(mask, ())).with_values(count))

    @keyword
    def wait_for_event(
        self, mask: Mask, *paths: str, name: str = "", old: str = "", new: str = ""
    ) -> None:
        """Wait for an event inside `Begin Batch`, where no marker can push its line out.

        The paths are as for `Event Should Be Reported`. An event that satisfied an earlier wait
        does not count again.

        | Begin Batch
        | Make Directory    /a
        | Wait For Event    CREATE|ONDIR    /a
        | End Batch
        """
        self._take(operations.WAIT().expecting(_event(mask, paths, name, old, new)))

    @keyword
    def get_events(self) -> list[ReportedEvent]:
        """Return the batch, with an item for each line.

        An item has ``mask``, ``flags`` (the names of its bits), ``paths`` (virtual), the same as
        ``name`` or ``old`` and ``new``, and ``fields`` (the whole JSON object).

        | Make Directory    /a
        | ${events}    Get Events
        | Should Be Equal    ${events[0].name}    /a
        | Should Be True     ${events[0].fields}[mask] & 0x100
        """
        return [_reported(event) for event in self._context.session.finished_batch().events]


def _event(mask: Mask, paths: tuple[str, ...], name: str, old: str, new: str) -> Expected:
    if sum(map(bool, (paths, name, old or new))) != 1:
        raise SetupError("Give the paths by position, or name=, or for a rename old= and new=.")
    if typos := [path for path in paths if not path.startswith(("/", GLOB))]:
        raise SetupError(
            f"{typos[0]!r} is neither a path, which starts with /, nor name=, old= or new=."
        )
    sides = (old or ANY_PATH, new or ANY_PATH) if mask & RENAME or (old and new) else ()
    return expectation(mask, paths or ((name,) if name else sides))


def _reported(event: Event) -> ReportedEvent:
    named = {
        key: path or None for key, path in zip(path_fields(event.mask), event.paths, strict=False)
    }
    flags = mask_names(event.mask).split("|")
    return ReportedEvent(event.mask, flags, list(event.paths), json.loads(event.line), **named)
