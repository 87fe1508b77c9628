"""Which program is judged."""

import hashlib
import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from ..errors import SetupError
from ..system import processes
from ..text import command_line, quoted

_BUNDLED = Path(__file__).resolve().parents[2] / "fa2json"
_LONGEST_PATH = 300


@dataclass(frozen=True)
class Subject:
    """The program under test: its command, how it was chosen, and the files that it is made of."""

    command: tuple[str, ...]
    origin: str
    files: tuple[Path, ...]
    python_path: str = ""

    def __str__(self) -> str:
        return f"{command_line(self.command)} ({self.origin})"

    @property
    def is_bundled(self) -> bool:
        """Whether it is judged only because no other was found."""
        return bool(self.python_path)

    def command_in(self, folder: str | None) -> list[str]:
        """Return the command, with any script that it names made absolute for another folder."""
        return [os.path.abspath(w) if folder and os.path.isfile(w) else w for w in self.command]

    def environment(self) -> dict[str, str]:
        """Return the environment to run it in: the user's, but for these changes."""
        environment = dict(os.environ)
        if self.python_path:
            environment["PYTHONPATH"] = self.python_path
        environment["PYTHONDONTWRITEBYTECODE"] = "1"  # Root must leave the user no files.
        environment.pop("PYTHONUNBUFFERED", None)  # Common in CI; it hides a missing flush.
        if "LC_CTYPE" not in processes.first_environment(os.getpid()):
            environment.pop("LC_CTYPE", None)  # Python sets it for itself in the C locale.
        return environment

    def checksum(self) -> str:
        """Return the SHA-256 of the program and of any files among its arguments."""
        digest = hashlib.sha256()
        for path in self.files:
            digest.update(path.read_bytes())
        return digest.hexdigest()


def choose_subject(named: str, origin: str = "named by FA2JSON") -> Subject:
    """Return the subject that FA2JSON names, else ``fa2json`` on PATH, else the bundled one."""
    if named:
        command = _parse(named)
        files = tuple(Path(word) for word in command if os.path.isfile(word))
        return Subject(command, origin, files)
    if found := shutil.which("fa2json"):
        return Subject((os.path.abspath(found),), "found on PATH", (Path(found),))
    return Subject(
        (sys.executable, "-S", str(_BUNDLED / "__main__.py")),
        "the bundled watcher: FA2JSON is not set, and PATH has no fa2json",
        tuple(sorted(_BUNDLED.glob("*.py"))),
        str(_BUNDLED.parent),
    )


def _parse(named: str) -> tuple[str, ...]:
    program, arguments = _split(named)
    if re.match(r"\w+=", program) and not os.path.exists(program):
        program, arguments = "env", [program, *arguments]
    path = shutil.which(program) or program
    if not os.path.exists(path):
        where = "does not exist" if "/" in path else "is neither on PATH nor in this folder"
        raise SetupError(f"FA2JSON names {quoted(program, _LONGEST_PATH)}, which {where}.")
    if not os.path.isfile(path) or not os.access(path, os.X_OK):
        raise SetupError(
            f"FA2JSON names {quoted(program, _LONGEST_PATH)}, which is not an executable file."
        )
    return os.path.abspath(path), *arguments


def _split(named: str) -> tuple[str, list[str]]:
    """Split off the program, whose path may have spaces without being quoted."""
    program, rest = "", named
    for end in reversed([gap.start() for gap in re.finditer(r"\s|$", named)]):
        if os.path.isfile(expand_home(named[:end])):
            program, rest = shlex.quote(named[:end]), named[end:]
            break
    try:
        words = [expand_home(word) for word in shlex.split(program + rest)]
    except ValueError as error:
        raise SetupError(f"FA2JSON is not a valid command: {error}: {quoted(named)}") from None
    return words[0], words[1:]


def expand_home(word: str) -> str:
    """Replace a leading tilde in a variable's value."""
    # The shell leaves the tilde in FA2JSON:~/x alone, and under sudo it means the caller's home.
    return os.path.expanduser(re.sub(r"^~(?=/)", "~" + os.environ.get("SUDO_USER", ""), word))
