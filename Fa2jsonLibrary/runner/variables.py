"""Check the values of the variables that users set."""

import math
import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from robot.utils import timestr_to_secs

from ..contract.capabilities import Capability, Lacks
from ..errors import SetupError
from ..settings import Settings, Surroundings
from ..volume.filesystems import FILESYSTEMS, filesystem_named
from ..watcher.subject import choose_subject, expand_home
from .choices import VARIABLES, Choice, choice_of

# Other programs read a TIMEOUT too. One in milliseconds would be a hang, and a short one an alarm.
_TIMEOUTS_FROM_THE_ENVIRONMENT = 5, 120
_YES, _NO = ("yes", "true", "on", "1"), ("no", "false", "off", "0")


@dataclass(frozen=True)
class WorkloadSettings:
    """How workloads are generated and shrunk."""

    seed: int
    operations: int
    shrink_time: float
    shrink_time_is_default: bool


class Variables:
    """Reads the variables afresh each time, since a suite may set its own."""

    def __init__(self) -> None:
        self._random_seed = random.SystemRandom().randrange(10**9)  # One for the whole run.

    def settings(self) -> Settings:
        """Return the subject, the filesystem and the deadline."""
        if (filesystem := choice_of("FILESYSTEM")).text.lower() not in FILESYSTEMS:
            raise filesystem.refuse(f"one of {', '.join(FILESYSTEMS)}")
        timeout = _seconds(chosen := choice_of("TIMEOUT"))
        shortest, longest = _TIMEOUTS_FROM_THE_ENVIRONMENT
        if chosen.from_environment and not shortest <= timeout <= longest:
            raise chosen.refuse(f"from {shortest} to {longest} s")
        if sys.getfilesystemencoding() != "utf-8":
            raise SetupError(
                "File names must be written in UTF-8. Use a UTF-8 locale, or PYTHONUTF8=1."
            )
        subject = choose_subject(choice_of("FA2JSON").text)
        surroundings = _surroundings(choice_of("SURROUNDINGS"))
        lacks = _lacks(choice_of("LACKS"))
        if (thorough := choice_of("THOROUGH")).text.lower() not in _YES + _NO:
            raise thorough.refuse("yes or no")
        is_thorough = thorough.text.lower() in _YES
        kind = filesystem_named(filesystem.text)
        return Settings(subject, kind, timeout, surroundings, lacks, is_thorough)

    def workloads(self) -> WorkloadSettings:
        """Return the seed, the length and the limit on shrinking."""
        seed, shrink_time = choice_of("SEED"), choice_of("SHRINK_TIME")
        is_random = seed.text.lower() == "random"
        return WorkloadSettings(
            self._random_seed if is_random else _whole(seed, 0, "a whole number or 'random'"),
            _whole(choice_of("OPERATIONS"), 1, "a whole number above zero"),
            _seconds(shrink_time),
            shrink_time.is_default,
        )

    def known_failures(self) -> Path | None:
        """Return the file of known failures, if there is one."""
        text = choice_of("KNOWN_FAILURES").text
        return Path(expand_home(text)) if text else None

    def from_environment(self) -> list[str]:
        """Return each choice that came from there, as a program may have set it unasked."""
        choices = (choice_of(name) for name in VARIABLES if name != "FA2JSON")
        return [f"{each.name}={each.text}" for each in choices if each.from_environment]


def _surroundings(choice: Choice) -> Surroundings:
    try:
        return Surroundings(re.sub(r"[\s_]+", "-", choice.text.lower()))
    except ValueError:
        raise choice.refuse(f"one of {', '.join(word.value for word in Surroundings)}") from None


def _lacks(choice: Choice) -> Lacks:
    text = re.sub(r"close[\s_]?write", Capability.close_write.value, choice.text.lower())
    words = set(re.split(r"[\s,;|+]+", text)) - {""}
    known = {each.value: each for each in Capability}
    if words in ({"nothing"}, {"none"}):
        return frozenset()
    if unknown := sorted(words - known.keys()) or [text] * (not words):
        wanted = f"one or more of {', '.join(known)}"
        raise choice._replace(text=unknown[0]).refuse(wanted)
    return frozenset(known[word] for word in words)


def _seconds(choice: Choice) -> float:
    try:
        seconds = float(timestr_to_secs(choice.text))
    except (ValueError, OverflowError):
        seconds = 0
    if not 0 < seconds < math.inf:
        raise choice.refuse("a time above zero, such as 10s or 500ms")
    return seconds


def _whole(choice: Choice, least: int, wanted: str) -> int:
    try:
        number = int(re.sub(r"[, ](?=\d{3}\b)", "", choice.text))  # 1,000,000 as the log has it.
    except ValueError:
        number = least - 1
    if number < least:
        raise choice.refuse(wanted)
    return number
