"""Rules about the code itself."""

import ast
import re
import subprocess
import sys

from harness import ROOT
from robot.api import SuiteVisitor
from robot.api import TestSuiteBuilder as SuiteBuilder
from robot.libdoc import LibraryDocumentation
from robot.running import ResourceFile

from fa2json import kernel
from Fa2jsonLibrary import Fa2jsonLibrary
from Fa2jsonLibrary.contract.masks import FurtherBit, Mask

LIBRARY = ROOT / "Fa2jsonLibrary"
# Each may import only those before it.
LAYERS = (
    *("errors", "text", "system", "contract", "volume", "watcher", "checks"),
    *("model", "session", "workload", "actions", "diagnosis", "reporting", "runner", "keywords"),
    *("__init__", "cli", "__main__"),
)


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


def test_only_the_top_layers_import_robot():
    importers = {path.parts[0] for path in imports("Fa2jsonLibrary")["robot"]}
    assert importers == {"keywords", "runner", "cli.py"}


def test_only_the_checks_know_what_the_words_of_lacks_excuse():
    sources = (path for path in LIBRARY.rglob("*.py") if path.parent.name != "checks")
    words = {
        word for path in sources for word in re.findall(r"Capability\.(\w+) in", path.read_text())
    }
    assert words == {"order"}  # Which decides how long to wait.


def test_robots_private_parts_are_used_in_one_file():
    private = re.compile(r"EXECUTION_CONTEXTS|robot\.output|SLF001")
    users = [path.name for path in LIBRARY.rglob("*.py") if private.search(path.read_text())]
    assert users == ["private.py"]


def test_imports_run_one_way():
    for path in LIBRARY.rglob("*.py"):
        parts = path.relative_to(LIBRARY).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                used = (node.module or "__init__").split(".")[0]
                assert LAYERS.index(used) < LAYERS.index(parts[0]), f"{path} imports {used}"


def test_architecture_page_names_every_module():
    page = (ROOT / "docs/architecture.md").read_text()
    names = {path.stem for path in LIBRARY.rglob("*.py")} - {"__init__", "__main__"}
    assert names - set(re.findall(r"\w+", page.split("```")[1])) == set()


def test_import_has_no_side_effect(robot):
    probe = "os.readlink('/proc/self/ns/mnt'), open('/proc/thread-self/children').read()"
    (robot.folder / "idle.robot").write_text(
        f"*** Settings ***\nLibrary    {LIBRARY}/\n*** Test Cases ***\nCase\n"
        f"    Log To Console    ${{{{({probe})}}}}\n"
    )
    ours = subprocess.check_output(
        [sys.executable, "-c", f"import os; print(({probe}))"], text=True
    )
    assert ours.strip() in robot("idle.robot").console


def test_values_are_those_of_the_kernels_header():
    values = [(f"FAN_{flag.name}", flag.value) for flag in (*Mask, *FurtherBit)]
    values += [item for item in vars(kernel).items() if item[0].startswith("FAN_")]
    checks = "".join(f'_Static_assert(({name}) == {value}, "");\n' for name, value in values)
    source = f"#include <linux/fanotify.h>\n{checks}"
    subprocess.run(["cc", "-fsyntax-only", "-x", "c", "-"], input=source.encode(), check=True)


class Calls(SuiteVisitor):
    """Collects the keywords that suites call, and the arguments of each call."""

    def __init__(self):
        self.calls = []
        resource = ResourceFile.from_file_system(ROOT / "resources/fa2json.resource")
        SuiteBuilder().build(ROOT / "suites").visit(self)
        self._visit_own_keywords(resource)

    def start_suite(self, suite):
        self._visit_own_keywords(suite.resource)

    def start_keyword(self, keyword):
        self.calls.append((keyword.name, keyword.args))

    def _visit_own_keywords(self, resource):
        for keyword in resource.keywords:
            if "Should" in keyword.name:
                self.calls.append(("a keyword of the suites named Should", ()))
            keyword.body.visit(self)


def test_every_keyword_is_used_and_defined_once():
    keywords = LibraryDocumentation(f"{LIBRARY}/").keywords
    sources = [path.read_text() for path in (LIBRARY / "keywords").glob("*.py")]
    assert "".join(sources).count("@keyword") == len(keywords) == len(Fa2jsonLibrary().keywords)
    unused = {keyword.name for keyword in keywords} - {name for name, _ in Calls().calls}
    assert unused == {"Get Events", "Get Watcher Stderr", "Threads Should Level Off"}  # For users.


def test_suites_keep_to_their_style():
    calls = Calls().calls
    assert "a keyword of the suites named Should" not in dict(calls)
    assert all(len(args) > 1 for name, args in calls if name in ("Make Files", "Make Directories"))


def test_every_keyword_has_an_example_that_passes(robot):
    cases = {}
    for keyword in LibraryDocumentation(f"{LIBRARY}/").keywords:
        rows = re.findall(r"^\| (.*)", keyword.doc, re.MULTILINE)
        assert any(keyword.name in row.split("    ") for row in map(str.strip, rows)), keyword.name
        if not rows[0].startswith(("Suite ", "Test ")):
            cases[keyword.name] = [row.replace("${CURDIR}", f"{ROOT}/resources") for row in rows]
    suite = robot.suite(**cases)
    suite.write_text(suite.read_text().replace("Open Session", "Open Session    overflow=True"))
    robot(suite, OPERATIONS=50).assert_passed(len(cases) - 1)  # One needs btrfs.
