"""Keywords that act while the watcher is half way through an event."""

import itertools
from typing import cast

from robot.api import logger
from robotlibcore import keyword

from ..actions import interleavings
from ..contract.events import clean_path
from ..errors import SetupError
from ..text import counted, quoted
from ..volume import operations
from ..volume.steps import Effect, Step
from ..workload.drawing import WEIGHTS
from .context import Context


class RaceKeywords:
    """These use ptrace. Where that is refused, or the watcher is traced, the case is skipped."""

    def __init__(self, context: Context) -> None:
        self._context, self._take = context, context.take

    @keyword
    def check_every_interleaving(self, *words: str, quick: int = 1) -> None:
        """Do an operation, let the watcher make k system calls, and do another; for every k.

        Each k gets a copy of the tree that the case has made, and its batch is checked exactly.
        If the case has restarted the watcher, the copies are older than the watcher too.

        Each operation is a keyword and its paths. ``AGAINST`` starts what is done second, and
        ``AND`` adds to that. With no ``AGAINST``, the operation is raced against every way to
        rename, exchange, replace or remove its entry and each directory above.

        The operations are `Make File`, `Make Directory`, `Make Symlink`, `Make Hard Link`,
        `Write To File`, `Change Mode`, `Rename`, `Exchange`, `Delete File` and `Delete Directory`.
        k goes up until the watcher waits again, but at most to 10 calls after its line, or to 200.
        A k is left out if the next call, such as ``close``, cannot see the change.

        With ``quick=N``, each k tries only one in N of the second operations, which take turns.
        A run with ``THOROUGH:yes`` tries them all even so.

        | Make Directory    /inbox
        | Restart Watcher
        | Check Every Interleaving    Make File    /inbox/mail
        | ...    AGAINST    Rename    /inbox    /archive
        | ...    AGAINST    Delete File    /inbox/mail    AND    Delete Directory    /inbox
        """
        first, *seconds = (
            [_step(each) for each in _split(part, "AND")] for part in _split(words, "AGAINST")
        )
        if len(first) != 1:
            raise SetupError("Give one operation before AGAINST.")
        if quick < 1:
            raise SetupError("quick= takes a whole number above zero.")
        session = self._context.session
        one_in = 1 if session.settings.is_thorough else quick
        count = interleavings.check_every_interleaving(session, first[0], seconds, one_in)
        logger.info(f"Checked {counted(count, 'interleaving')}.")

    @keyword
    def check_every_start(self, *words: str) -> None:
        """Start the watcher again and again, and change the tree after each of its looks at it.

        The operations are as for `Check Every Interleaving`, with ``AND`` between them. Each start
        finds the tree that the case has made. The watcher must come up, and then report a new file
        in every directory under its right path. What it says of the change itself is not judged.

        A look is a call that lists, opens, examines or marks. They count from its first mark or
        its first listing of the volume until it waits, but at most 40 do.

        | Make Directory    /inbox
        | Check Every Start    Rename    /inbox    /archive    AND    Make Directory    /inbox
        """
        change = tuple(_step(each) for each in _split(words, "AND"))
        count = cast(int, self._take(operations.EVERY_START()._replace(parts=change)))
        logger.info(f"Checked {counted(count, 'start')}.")

    @keyword
    def hold_watcher(self) -> None:
        """Hold every thread of the watcher. Operations add up until `Release Watcher`.

        | Hold Watcher
        | Make Directory    /a
        | Release Watcher
        """
        self._take(operations.HOLD())

    @keyword
    def let_watcher_run(self, calls: int) -> list[str]:
        """Let a held watcher make that many system calls, or fewer if it then waits. Return them.

        | Hold Watcher
        | Make Directory    /a
        | ${calls}    Let Watcher Run    3
        | Rename    /a    /b
        | Release Watcher
        """
        return cast(list[str], self._take(operations.ADVANCE().with_values(calls)))

    @keyword
    def release_watcher(self) -> None:
        """Let a held watcher run freely, and collect all that it reports as one batch.

        | Hold Watcher
        | Make Directory    /a
        | Release Watcher
        | Events Should Be    CREATE|ONDIR    /a
        """
        self._take(operations.RELEASE())


def _split(words: tuple[str, ...], separator: str) -> list[tuple[str, ...]]:
    groups = itertools.groupby(words, lambda word: word == separator)
    return [tuple(group) for is_separator, group in groups if not is_separator] or [()]


def _step(words: tuple[str, ...]) -> Step:
    name, *paths = words or ("",)
    by_keyword = {operation.keyword.lower(): operation for operation in WEIGHTS}
    if not (operation := by_keyword.get(name.lower())):
        known = ", ".join(each.keyword for each in WEIGHTS)
        raise SetupError(f"{quoted(name)} is not an operation that can be raced: {known}.")
    count = 2 if operation.effect in (Effect.LINKS, Effect.RENAMES, Effect.EXCHANGES) else 1
    if len(paths) != count:
        raise SetupError(f"In a race, {operation.keyword} takes {counted(count, 'path')}.")
    return operation(*map(clean_path, paths))
