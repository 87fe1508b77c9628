"""Find what the user chose for each variable, and refuse a choice that would have no effect."""

import difflib
import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from robot.libraries.BuiltIn import BuiltIn

from ..errors import SetupError
from ..system import processes
from ..text import quoted


class Variable(NamedTuple):
    """One of the suite's variables."""

    default: str
    meaning: str


VARIABLES = {
    "FA2JSON": Variable(
        "", "The watcher's command. By default fa2json on PATH, else the bundled one"
    ),
    "FILESYSTEM": Variable("ext4", "Or xfs, btrfs or tmpfs"),
    "TIMEOUT": Variable("5 s", "The deadline of each wait"),
    "KNOWN_FAILURES": Variable("", "A failures.txt of an earlier run, whose cases may fail"),
    "LACKS": Variable("nothing", "Or any of close-write, attrib, ondir, rename, order, past-paths"),
    "SURROUNDINGS": Variable("plain", "Or odd-mount or old-tree, for every case"),
    "THOROUGH": Variable("no", "Or yes, to try every race at every point"),
    "SEED": Variable("1", "The seed of the generated workloads, or random"),
    "OPERATIONS": Variable("2000", "The length of each generated workload"),
    "SHRINK_TIME": Variable("6 s", "How long one failure is shrunk for"),
    "ENDURANCE": Variable("20 ms", "How long the watcher is left idle, and then kept busy"),
}
_SYNONYMS = {"FS": "FILESYSTEM", "FSTYPE": "FILESYSTEM", "WATCHER": "FA2JSON", "SUBJECT": "FA2JSON"}
_ALIKE = 0.8


class Choice(NamedTuple):
    """A variable's text, and where it came from."""

    name: str
    text: str
    from_environment: bool = False

    def refuse(self, wanted: str) -> SetupError:
        """Return the error for a value that is no use."""
        problem = f"{self.name} must be {wanted}, not {quoted(self.text)}."
        if self.from_environment:
            problem += (
                f" That is from the environment. If it is there for another program, give "
                f"--variable {self.name}:VALUE, or {self.name}=VALUE after make."
            )
        return SetupError(problem)


def choice_of(name: str) -> Choice:
    """Return Robot's variable, else the environment's, else the default."""
    if (value := BuiltIn().get_variable_value(f"${{{name}}}")) is not None:
        choice = Choice(name, str(value).strip())
    elif (value := _look_up(name, os.environ)) is not None:
        choice = Choice(name, value.strip(), from_environment=True)
    else:
        _refuse_if_sudo_dropped(name)
        return Choice(name, VARIABLES[name].default)
    # An unset shell variable must not turn into a pass for something else.
    if not choice.text:
        where = " in the environment" * choice.from_environment
        raise SetupError(f"{name} is empty{where}. Give it a value, or leave the variable out.")
    return choice


def from_the_environment() -> list[str]:
    """Return each choice that came from there, as another program may have set it."""
    choices = (choice_of(name) for name in VARIABLES if name != "FA2JSON")
    return [f"{each.name}={each.text}" for each in choices if each.from_environment]


def refuse_misspellings(options: list[str], suite_text: str) -> None:
    """Refuse a --variable that was meant for one of ours. A name that the suite uses is its own."""
    ours = {_normal(name): name for name in VARIABLES}
    for option in options:
        name = option.partition(":")[0]
        word = _normal(re.split(r"=|\s+(?=[^A-Za-z])", name.strip("${} "))[0])
        if _normal(name) in ours or f"{{{_normal(name)}}}" in _normal(suite_text):
            continue
        close = [each for each in ours if word.startswith(each) and re.search(r"\s", name)]
        close += difflib.get_close_matches(word, ours, 1, _ALIKE)
        if meant := _SYNONYMS.get(word) or (close and ours[close[0]]):
            raise SetupError(
                f"The variable {quoted(option)} would have no effect. Write --variable "
                f"{meant}:VALUE, with a colon, or {meant}=VALUE after make."
            )


def _normal(name: str) -> str:
    return re.sub(r"[\s_]", "", name).upper()


def _look_up(name: str, environment: Mapping[str, str]) -> str | None:
    return environment.get(name, environment.get(name.lower()))


def environment_before_sudo() -> Mapping[str, str]:
    """Return that of the user who typed the command, if sudo came in between."""
    for pid in processes.ancestors() if "SUDO_UID" in os.environ else ():
        if processes.name_of(pid) in ("bash", "zsh", "fish"):
            break  # A shell under sudo. What was typed before it is not for this run.
        if processes.name_of(pid) == "sudo":
            return processes.first_environment(pid)
    return {}


def _refuse_if_sudo_dropped(name: str) -> None:
    if _look_up(name, environment_before_sudo()):
        raise SetupError(
            f"{name} was in the environment, and sudo dropped it. Give --variable "
            f"{name}:VALUE, or {name}=VALUE after make; or else unset it."
        )
