"""Make settings of the variables' text. They are read afresh for each suite, which may set some."""

import math
import random
import re
import shutil
import sys
from pathlib import Path

from robot.libraries.BuiltIn import BuiltIn
from robot.utils import timestr_to_secs

from ..contract.capabilities import Capability, Lacks
from ..errors import SetupError
from ..session.settings import Settings, Surroundings
from ..text import printable
from ..volume.filesystems import FILESYSTEMS, filesystem_named
from ..watcher.subject import Subject, choose_subject, expand_home
from .variables import Choice, choice_of, environment_before_sudo

# Other programs read a TIMEOUT too. One in milliseconds would be a hang, and a short one an alarm.
_TIMEOUTS_FROM_THE_ENVIRONMENT = 5, 120
_YES, _NO = ("yes", "true", "on", "1"), ("no", "false", "off", "0")
_RANDOM_SEED = random.SystemRandom().randrange(10**9)  # One for the whole run.


def settings() -> Settings:
    """Return the settings, or fail naming the variable that is wrong."""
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
    if (thorough := choice_of("THOROUGH")).text.lower() not in _YES + _NO:
        raise thorough.refuse("yes or no")
    is_random = (seed := choice_of("SEED")).text.lower() == "random"
    return Settings(
        _subject(),
        filesystem_named(filesystem.text),
        timeout,
        _surroundings(choice_of("SURROUNDINGS")),
        _lacks(choice_of("LACKS")),
        thorough.text.lower() in _YES,
        _RANDOM_SEED if is_random else _whole(seed, 0, "a whole number or 'random'"),
        _whole(choice_of("OPERATIONS"), 1, "a whole number above zero"),
        _seconds(choice_of("SHRINK_TIME")),
        _seconds(choice_of("ENDURANCE")),
    )


def known_failures() -> Path | None:
    """Return the file of known failures, if there is one."""
    text = choice_of("KNOWN_FAILURES").text
    return Path(expand_home(text)) if text else None


def _subject() -> Subject:
    named, earlier = choice_of("FA2JSON").text, BuiltIn().get_variable_value("${FOUND_WITH}")
    if earlier and not named:
        return choose_subject(earlier, "the watcher that had the fault")
    subject, path = choose_subject(named), environment_before_sudo().get("PATH", "")
    if subject.is_bundled and (own := shutil.which("fa2json", path=path)):
        raise SetupError(
            f"{printable(own)} is on your PATH, but sudo dropped that. Give --variable "
            f"FA2JSON:{printable(own)}, or the bundled watcher would be judged in its place."
        )
    return subject


def _surroundings(choice: Choice) -> Surroundings:
    try:
        return Surroundings(re.sub(r"[\s_]+", "-", choice.text.lower()))
    except ValueError:
        raise choice.refuse(f"one of {', '.join(word.value for word in Surroundings)}") from None


def _lacks(choice: Choice) -> Lacks:
    text = re.sub(r"(close|past)[\s_]?(write|paths)", r"\1-\2", choice.text.lower())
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
