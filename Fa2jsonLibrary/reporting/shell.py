"""A reproducer as a bash script, which needs nothing of this library."""

import itertools
import math
import os
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..actions import start_races
from ..actions.interleavings import model_after
from ..contract.capabilities import Capability
from ..contract.events import GLOB, is_below
from ..diagnosis.outline import last_batch
from ..session.settings import Settings
from ..session.verdict import Verdict
from ..system.ptrace import call_names
from ..volume import operations
from ..volume.operations import BATCH_CLOSERS, BATCH_OPENERS, MAKE_DIRECTORY
from ..volume.steps import Effect, Step
from .quoting import bash_word, python_string, relative

_HARNESS = Path(__file__).with_name("harness.sh")
_LONGEST_ARGUMENT = 3000  # Bytes. A longer path is reached by entering its directory.
_LEVELS_OF_A_CHAIN = 4
_FIRST_DESCRIPTOR = 3
_ON_DESCRIPTORS = (Effect.OPENS, Effect.USES, Effect.CLOSES)
_UNSEEN = (*operations.CHECKS, operations.REMEMBER_TREE)
_FORGET = "forget_output"


def commands(steps: Sequence[Step], verdict: Verdict) -> list[str]:
    """Return a command for each step, or none at all if bash cannot take one of them."""
    steps = [step for step in steps if step.operation not in _UNSEEN]
    speller, at = _Speller(verdict), last_batch(steps)
    lines = [*speller.spell(steps[:at]), _FORGET, *speller.spell(steps[at:])]
    return lines if all(lines) else []


def essentials(lines: list[str]) -> list[str]:
    """Return the commands that a reader needs."""
    return [line for line in lines if line != _FORGET]


def script(lines: list[str], comment: list[str], expected: list[str], settings: Settings) -> str:
    """Return a whole script around the commands."""
    body = [f"{line}; settle" if line != _FORGET else line for line in lines]
    mounts = [] if essentials(lines)[0].startswith("mount_volume") else ["mount_volume mnt ''"]
    steps = "\n".join(
        ["# The steps. `settle` waits until the watcher has caught up.", *mounts, *body]
    )
    _, preamble, *functions = re.split(r"\n\n(?=\S)", _HARNESS.read_text().rstrip())
    harness = "\n\n".join([preamble, *_used(functions, f"{steps} finish")])
    values = {
        "filesystem": settings.filesystem.name,
        "timeout": str(math.ceil(settings.timeout)),
        "lateness": "0.5" * (Capability.order in settings.lacks),
        "first_looks": _numbers([start_races.LISTING, *sorted(start_races.MARKS)]),
        "looks": _numbers(sorted(start_races.LOOKS)),
        "expected": "\n".join(f"  {line}" for line in expected),
    }
    head = [f"# {line}" for line in comment]
    head += (
        f"{name}={shlex.quote(text)}" for name, text in values.items() if f"${name}" in harness
    )
    return "\n".join([*head, "", harness, "", steps, "finish", ""])


def _used(functions: list[str], text: str) -> list[str]:
    """Return the functions that the text calls, and those that they call."""
    words = {*re.findall(r"\w+", re.sub(r"# .*", "", text))}
    called = [each for each in functions if each.partition("(")[0] in words]
    more = [each for each in called if each not in text]
    return _used(functions, "\n".join([text, *more])) if more else called


def _numbers(calls: list[str]) -> str:
    numbers = {name: number for number, name in call_names().items()}
    return " ".join(str(numbers[call]) for call in calls if call in numbers)


class _Speller:
    """Spells steps, and keeps track of the descriptors that they open."""

    def __init__(self, verdict: Verdict) -> None:
        self._verdict = verdict
        self._numbers = itertools.count(_FIRST_DESCRIPTOR)
        self._descriptors: defaultdict[tuple[str, str], list[int]] = defaultdict(list)

    def spell(self, steps: Sequence[Step]) -> Iterator[str]:
        for batch in _batches(steps):
            if _is_chain(batch):
                yield f"make_directories {self._word(relative(batch[-1].paths[0]) + '/')}"
                continue
            as_one = _needs_one_process(batch)
            for process, run in itertools.groupby(batch, _python_process):
                if as_one and process is not None:
                    yield _python([_statement(step) for step in run])
                else:
                    yield from (line for step in run for line in self._commands(step))

    def _commands(self, step: Step) -> Iterator[str]:
        operation = step.operation
        if operation is operations.EVERY_START:
            yield from self._raced_start(step)
        elif operation is operations.RUN_TOOL:
            yield " ".join(map(self._tool_word, step.values))
        elif operation is operations.WAIT:
            path = step.expected[0].paths[-1].partition(GLOB)[0]
            yield f"{operation.shell} {self._word(path)}"
        elif operation in (operations.BIND_MOUNT, operations.LET_TIME_PASS):
            yield " ".join([self._command(step), *(name for name, _ in step.options)])
        elif operation is operations.RESTART:
            yield " ".join([operation.shell, *(self._word(value) for _, value in step.options)])
        elif step.process and operation.effect not in _ON_DESCRIPTORS:
            yield (command := self._command(step)) and f"({command})"
        else:
            yield self._command(step)

    def _raced_start(self, step: Step) -> Iterator[str]:
        looks = [
            each.values[0] for each in self._verdict.steps if each.operation is operations.LOOK
        ]
        after = model_after([*self._verdict.history[:-1], *step.parts])
        yield f"start_watcher_and_stop_it_after_looks {looks[0]}" if looks else ""
        yield from self.spell([*step.parts, operations.RESUME()])
        yield _FORGET
        yield from self.spell(start_races.probes(after, "probe"))

    def _command(self, step: Step) -> str:
        operation = step.operation
        stack = self._descriptors[step.process, step.paths[0]] if step.paths else []
        fields: dict[str, object] = {"fd": stack[-1] if stack else 0, **dict(step.options)}
        if operation.effect is Effect.OPENS:
            stack.append(number := next(self._numbers))
            fields["new_fd"] = number
        elif operation.effect is Effect.CLOSES and stack:
            stack.pop()
        paths, parent = [relative(path) for path in step.paths], ""
        if any(len(os.fsencode(path)) > _LONGEST_ARGUMENT for path in paths) and operation.call:
            parent = os.path.commonpath(map(os.path.dirname, paths))
            paths = [relative(path[len(parent) :]) for path in paths]
        if operation.shell:
            words = [*map(self._word, paths), *map(self._value, step.values)]
            fields["paths"] = fields["values"] = " ".join(words)
            command = operation.shell.format(*words, **fields).replace("printf %s '' ", ": ")
        else:
            command = operation.python and _python([_statement(step, paths, **fields)])
        return f"(enter {self._word(parent + '/')}; {command})" if parent and command else command

    def _value(self, text: str) -> str:
        return f'"$mountpoint"{self._word(text)}' if text.startswith("/") else self._word(text)

    def _tool_word(self, text: str) -> str:
        found = re.match(r"([\w-]+=|-\w)(?=/|real:)", text)
        option, path = (found[0], text[found.end() :]) if found else ("", text)
        return self._word(option + relative(path).removeprefix("real:"))

    def _word(self, text: str) -> str:
        """Quote text, with the script's own folders in the place of the run's."""
        mountpoint = self._verdict.mountpoint
        own = {
            os.path.relpath(mountpoint): '"$(realpath --relative-to="$folder" "$mountpoint")"',
            mountpoint: '"$mountpoint"',
            os.path.basename(os.path.dirname(mountpoint)): '"${scratch##*/}"',
        }
        pieces = re.split(f"({'|'.join(map(re.escape, own))})", text)
        return "".join(own.get(each) or bash_word(each) for each in pieces if each) or "''"


def _batches(steps: Sequence[Step]) -> list[list[Step]]:
    """Group the steps of each batch, and those that each make a directory inside the last."""
    groups: list[list[Step]] = []
    is_open = False
    for step in steps:
        last = groups[-1][-1] if groups else step
        both = last.operation is step.operation is MAKE_DIRECTORY
        if is_open or (both and is_below(step.paths[0], last.paths[0])):
            groups[-1].append(step)
        else:
            groups.append([step])
        is_open = step.operation in BATCH_OPENERS or (
            is_open and step.operation not in BATCH_CLOSERS
        )
    return groups


def _is_chain(batch: list[Step]) -> bool:
    return batch[0].operation is MAKE_DIRECTORY and len(batch) >= _LEVELS_OF_A_CHAIN


def _needs_one_process(batch: list[Step]) -> bool:
    """Return whether its steps must follow each other at once, or the kernel must merge them."""
    done = {step.operation for step in batch}
    if batch[0].operation not in BATCH_OPENERS or operations.WAIT in done:
        return False
    uses = Counter((step.process, step.paths) for step in batch if step.operation.call)
    return operations.BEGIN_BATCH in done or max(uses.values(), default=0) > 1


def _python_process(step: Step) -> str | None:
    """Return who takes the step, if a line of Python can."""
    is_short = all(len(os.fsencode(path)) <= _LONGEST_ARGUMENT for path in step.paths)
    can = step.operation.python and step.operation.effect not in _ON_DESCRIPTORS and is_short
    return step.process if can else None


def _statement(step: Step, paths: Sequence[str] = (), **fields: object) -> str:
    words = map(python_string, (*(paths or map(relative, step.paths)), *step.values))
    return step.operation.python.format(*words, **fields)


def _python(statements: list[str]) -> str:
    modules = "ctypes, os" if any("ctypes." in each for each in statements) else "os"
    return f"python3 -c {shlex.quote('; '.join([f'import {modules}', *statements]))}"
