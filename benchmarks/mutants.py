"""Change the bundled watcher in one place at a time, and count what the suites alone notice."""

import ast
import compileall
import os
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator

from .common import ROOT, SUITES, robot, table, timed

_WATCHER = ROOT / "fa2json"
_SURVIVORS = Path(__file__).with_name("survivors.txt")
# One for each kind of place. cosmic-ray's others mostly add type errors, which anything kills.
_OPERATORS = (
    *(
        f"ReplaceBinaryOperator_{each}"
        for each in ("Add_Sub", "Sub_Add", "BitOr_BitAnd", "BitAnd_BitOr")
    ),
    *(
        f"ReplaceComparisonOperator_{each}"
        for each in ("Eq_NotEq", "NotEq_Eq", "Gt_LtE", "Lt_GtE", "LtE_Gt")
    ),
    *("ReplaceUnaryOperator_Delete_USub", "ReplaceUnaryOperator_Delete_Not", "AddNot"),
    *("ReplaceTrueWithFalse", "ReplaceFalseWithTrue", "ReplaceAndWithOr", "ReplaceOrWithAnd"),
    *("ReplaceBreakWithContinue", "ReplaceContinueWithBreak", "ExceptionReplacer"),
    *("ZeroIterationForLoop", "NumberReplacer"),
)
# No mutant may mark a filesystem of the machine's own.
_GUARDED = """import os, sys, fa2json.kernel
mark = fa2json.kernel.mark_filesystem
def guarded(group, directory, *rest):
    assert os.fstat(directory).st_dev == os.stat(sys.argv[1]).st_dev
    mark(group, directory, *rest)
fa2json.kernel.mark_filesystem = guarded
import fa2json.__main__"""
_WITHOUT_ROOT = ("unshare", "--map-root-user", "--mount")
_QUICK_KILLERS = (
    *("plan", "robustness/removed_directories", "robustness/dropped_renames", "robustness/lag"),
    *("robustness/other_arguments", "robustness/long_paths", "robustness/arguments"),
)
# Each is a command prefix, a filesystem and a selection. The second has a bounded queue.
_RUNS: list[tuple[Sequence[str], str, Sequence[object]]] = [
    ((), "ext4", [SUITES / f"{name}.robot" for name in _QUICK_KILLERS]),
    (_WITHOUT_ROOT, "tmpfs", ["--include", "overflow", SUITES / "robustness/load.robot"]),
    ((), "btrfs", [SUITES / "events/subvolumes.robot"]),
    ((), "ext4", [SUITES / name for name in ("workload", "robustness", "events", "races")]),
]


class Mutant(NamedTuple):
    """A file's new text, and a name that holds as long as the changed line does."""

    path: Path
    text: str
    name: str


def measure(folder: Path) -> None:
    """Print how many are killed. One that survivors.txt accounts for is not run again."""
    everything = [each for path in sorted(_WATCHER.glob("*.py")) for each in _mutants(path)]
    if not _survives(Mutant(_WATCHER / "cli.py", (_WATCHER / "cli.py").read_text(), ""), folder):
        sys.exit("The unchanged watcher fails, so a failure would prove nothing.")
    classes = _classes()

    def outcome(mutant: Mutant) -> str:
        if mutant.name in classes:
            return classes[mutant.name]
        if not _survives(mutant, folder):
            return "Killed"
        print(mutant.name, file=sys.stderr, flush=True)
        return "Not yet read"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = Counter(pool.map(outcome, everything))
    rows = ((name, count, f"{count / len(everything):.0%}") for name, count in counts.most_common())
    table([f"{len(everything)} mutants", "Number", "Share"], rows)


def _mutants(path: Path) -> Iterator[Mutant]:
    source, seen = path.read_text(), Counter[str]()
    for text in dict.fromkeys([*_by_cosmic_ray(source), *_without_a_call(source)]):
        pairs = zip(source.splitlines(), text.splitlines(), strict=False)
        line = next(new for old, new in pairs if old != new).partition("  # ")[0].strip()
        seen[line] += 1
        yield Mutant(path, text, f"{path.name}: {line}" + f" ({seen[line]})" * (seen[line] > 1))


def _by_cosmic_ray(source: str) -> Iterator[str]:
    for name in _OPERATORS:
        operator, occurrence = get_operator(f"core/{name}")(), 0
        while (text := mutate_code(source, operator, occurrence)) is not None:
            yield text
            occurrence += 2 if name == "NumberReplacer" else 1  # It has +1 and -1 for each.


def _without_a_call(source: str) -> Iterator[str]:
    """cosmic-ray deletes no statements, and a missing call is how races and leaks come about."""
    lines = source.splitlines(keepends=True)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            skipped = f"{' ' * node.col_offset}0 and {ast.unparse(node)}\n"
            yield "".join([*lines[: node.lineno - 1], skipped, *lines[node.end_lineno :]])


def _survives(mutant: Mutant, folder: Path) -> bool:
    with tempfile.TemporaryDirectory(dir=folder) as own:
        copy = shutil.copytree(_WATCHER, Path(own, "fa2json"))
        (copy / mutant.path.name).write_text(mutant.text)
        compileall.compile_dir(copy, quiet=2, force=True)
        # The limit is for a mutant that allocates without end.
        command = ["prlimit", f"--as={2 << 30}", "env", f"PYTHONPATH={own}"]
        subject = shlex.join([*command, sys.executable, "-S", "-c", _GUARDED])
        quick = "--exitonfailure", "--output=NONE", "--log=NONE", "--report=NONE"
        for prefix, filesystem, selection in _RUNS:
            run = robot(
                *quick,
                *selection,
                FA2JSON=subject,
                FILESYSTEM=filesystem,
                SHRINK_TIME="1ms",
            )
            if timed([*prefix, *run], Path(own), check=False).status:
                return False
    return True


def _classes() -> dict[str, str]:
    """Map each survivor that has been read to the heading that it stands under."""
    classes, heading = {}, ""
    for line in _SURVIVORS.read_text().splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            classes[line] = heading
    return classes
