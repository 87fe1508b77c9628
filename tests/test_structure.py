"""Rules about the code itself."""

import ast
import subprocess

from Fa2jsonLibrary.events import FurtherBit, Mask
from harness import ROOT
from robot.libdoc import LibraryDocumentation

from fa2json import kernel
from Fa2jsonLibrary import Fa2jsonLibrary


def imports(package):
    """Map each top-level module that a package imports to the files that do."""
    found = {}
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom) and not node.level:
                names = [node.module]
            for name in names:
                found.setdefault(name.split(".")[0], set()).add(path.relative_to(ROOT / package))
    return found


def test_library_and_watcher_never_import_each_other():
    assert "fa2json" not in imports("Fa2jsonLibrary")
    assert not {"Fa2jsonLibrary", "robot"} & imports("fa2json").keys()


def test_only_the_keyword_layer_imports_robot():
    assert {path.parts[0] for path in imports("Fa2jsonLibrary")["robot"]} == {"keywords", "cli.py"}


def test_values_are_those_of_the_kernels_header():
    values = [(f"FAN_{flag.name}", flag.value) for flag in (*Mask, *FurtherBit)]
    values += [item for item in vars(kernel).items() if item[0].startswith("FAN_")]
    checks = "".join(f'_Static_assert(({name}) == {value}, "");\n' for name, value in values)
    source = f"#include <linux/fanotify.h>\n{checks}"
    subprocess.run(["cc", "-fsyntax-only", "-x", "c", "-"], input=source.encode(), check=True)


def test_every_keyword_is_documented_used_and_defined_once():
    keywords = LibraryDocumentation(f"{ROOT}/Fa2jsonLibrary/").keywords
    assert all(keyword.doc for keyword in keywords)
    sources = [path.read_text() for path in (ROOT / "Fa2jsonLibrary/keywords").glob("*.py")]
    assert "".join(sources).count("@keyword") == len(keywords) == len(Fa2jsonLibrary().keywords)
    suites = "".join(
        p.read_text() for p in [*ROOT.glob("suites/**/*.robot"), *ROOT.glob("resources/*.resource")]
    )
    assert [keyword.name for keyword in keywords if keyword.name not in suites] == []
