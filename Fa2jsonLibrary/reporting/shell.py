"""A verdict as commands for bash, which show the fault without the suite."""

import itertools
import os
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..contract.events import is_below
from ..contract.problems import Mismatch
from ..session import LONGEST_HISTORY
from ..verdict import Verdict
from ..volume import operations
from ..volume.operations import BATCH_OPENERS, MAKE_DIRECTORY, RESTART, START, STEERING
from ..volume.steps import Effect, Step
from ..volume.volume import Mount
from ..watcher.process import Launch
from .causes import Fault
from .listing import show_event
from .message import explain
from .quoting import REPEAT, bash_word, python_string, relative
from .symptoms import symptom_of

_LONGEST_ARGUMENT = 3000  # Bytes. A longer path is reached with cd,
_LEVELS_A_CD = 10  # so many levels at a time.
_LONGEST_SHOWN = 60
_LEVELS_FOR_MKDIR_P = 4
_FIRST_DESCRIPTOR = 3


def reproducer(verdict: Verdict) -> list[str]:
    """Return lines to type in an empty volume's root, or none if bash cannot show the fault."""
    launch = verdict.launch
    if not launch or verdict.on_odd_mount or os.path.basename(launch.mountpoint) != Mount().name:
        return []
    if verdict.at_start or len(verdict.history) >= LONGEST_HISTORY:
        return []
    commands = list(_commands(verdict, launch))
    if not all(commands):
        return []
    helper = [REPEAT] if any("$(repeat " in command for command in commands) else []
    return [*helper, *commands, *_outcome(verdict)]


def _outcome(verdict: Verdict) -> list[str]:
    if not isinstance(verdict.problem, Mismatch):
        return [f"# {line.strip()}" for line in explain(verdict.problem).splitlines()[:2]]
    fault, *events = symptom_of(verdict)
    wanted, got = (show_event(event, _LONGEST_SHOWN) if event else "" for event in events)
    if fault is Fault.REPEATED:
        wanted, got = f"{got} once", f"{got} twice"
    elif fault is Fault.OUT_OF_ORDER:
        got = "no such line at that point"
    return [f"# expected: {wanted or 'no such line'}", f"# received: {got or 'no such line'}"]


def _commands(verdict: Verdict, launch: Launch) -> Iterator[str]:
    """Yield the commands, with an empty one for any step that has none."""
    history, shell = verdict.history, _Shell()
    starts = [at for at, step in enumerate(history) if step.operation in (RESTART, START)]
    start = starts[-1] if starts else 0
    yield from shell.spell([step for step in history[:start] if step.operation not in STEERING])
    if starts and history[start].operation is START:
        yield shlex.join(["fa2json", *map(relative, history[start].paths)])
        return
    yield f"fa2json {_argument(launch)}{shell.without_open_files()} &"
    rest = [step for step in history[start:] if step.operation is not RESTART]
    if not (merging := _steps_that_merge(verdict)):
        yield from shell.spell(rest)
        return
    first = next(at for at, step in enumerate(rest) if step is merging[0])
    yield from shell.spell(rest[:first])
    yield _python([_statement(step) for step in merging])
    yield from shell.spell(rest[first + len(merging) :])


def _argument(launch: Launch) -> str:
    if not launch.argument.startswith("/"):
        return "."
    return '"$PWD"'.join(
        part and bash_word(part) for part in launch.argument.split(launch.mountpoint)
    )


def _steps_that_merge(verdict: Verdict) -> list[Step]:
    """Return the last batch's steps if the kernel merges some, which takes a single process."""
    steps = [step for step in verdict.steps if step.operation not in BATCH_OPENERS]
    if not all(step.operation.python and step.operation.effect != Effect.USES for step in steps):
        return []
    uses = Counter(step.paths for step in steps)
    one_process = len({step.process for step in steps}) == 1
    return steps if one_process and max(uses.values()) > 1 else []


class _Shell:
    """Spells steps, and keeps track of the descriptors that they open."""

    def __init__(self) -> None:
        self._numbers = itertools.count(_FIRST_DESCRIPTOR)
        self._descriptors: defaultdict[str, list[int]] = defaultdict(list)

    def spell(self, steps: Sequence[Step]) -> Iterator[str]:
        """Yield a command for each step. A long chain of directories gets just one."""
        unseen = (operations.BEGIN_BATCH, operations.END_BATCH)
        for chain in _chains([step for step in steps if step.operation not in unseen]):
            if len(chain) >= _LEVELS_FOR_MKDIR_P:
                yield f"mkdir -p {bash_word(relative(chain[-1].paths[0]) + '/')}"
            else:
                yield from map(self._command, chain)

    def without_open_files(self) -> str:
        """Return the redirections that keep a command from holding the shell's files open."""
        return "".join(f" {number}>&-" for stack in self._descriptors.values() for number in stack)

    def _command(self, step: Step) -> str:
        operation = step.operation
        if operation is operations.RUN_TOOL:
            return " ".join(bash_word(relative(word).removeprefix("real:")) for word in step.values)
        stack = self._descriptors[step.paths[0]] if step.paths else []
        fields = {"fd": stack[-1] if stack else 0}
        if operation.effect is Effect.OPENS:
            stack.append(fields.setdefault("new_fd", next(self._numbers)))
        elif operation.effect is Effect.CLOSES and stack:
            stack.pop()
        if operation.shell:
            return _from_near_enough(step, fields)
        return operation.python and _python([_statement(step, **fields)])


def _chains(steps: Sequence[Step]) -> list[list[Step]]:
    """Group the steps that each make a directory inside the last."""
    chains: list[list[Step]] = []
    for last, step in zip([None, *steps], steps, strict=False):
        both = last and last.operation is step.operation is MAKE_DIRECTORY
        if last and both and is_below(step.paths[0], last.paths[0]):
            chains[-1].append(step)
        else:
            chains.append([step])
    return chains


def _from_near_enough(step: Step, fields: dict[str, int]) -> str:
    paths, descent = [relative(path) for path in step.paths], ""
    while any(len(os.fsencode(path)) > _LONGEST_ARGUMENT for path in paths):
        names = os.path.commonpath(map(os.path.dirname, paths)).split("/")[:_LEVELS_A_CD]
        if not names[0]:
            return ""
        descent += f"cd -P {bash_word('/'.join(names) + '/')}; "
        paths = [path.split("/", len(names))[-1] for path in paths]
    words = map(bash_word, [*paths, *map(relative, step.values)])
    command = step.operation.shell.format(*words, **fields).replace("printf %s '' ", ": ")
    return f"({descent}{command})" if descent else command


def _statement(step: Step, **fields: int) -> str:
    words = map(python_string, map(relative, (*step.paths, *step.values)))
    return step.operation.python.format(*words, **fields)


def _python(statements: list[str]) -> str:
    modules = "ctypes, os" if any("ctypes." in each for each in statements) else "os"
    return f"python3 -c {shlex.quote('; '.join([f'import {modules}', *statements]))}"
