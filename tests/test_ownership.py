"""After a run under sudo, what it wrote belongs to the caller, and nothing else changes hands."""

import os
import shutil

from harness import NOBODY, PLAN, ROOT

SUDO = {"SUDO_UID": str(NOBODY), "SUDO_GID": str(NOBODY)}


def owned_by_root(folder):
    return {str(p.relative_to(folder)) for p in folder.rglob("*") if p.lstat().st_uid == 0}


def test_nothing_in_a_checkout_is_left_to_root(robot, plain):
    checkout = robot.folder / "checkout"
    for name in ("Fa2jsonLibrary", "fa2json", "resources", "suites"):
        shutil.copytree(ROOT / name, checkout / name, ignore=shutil.ignore_patterns("__pycache__"))
    for path in (checkout, *checkout.rglob("*")):
        os.chown(path, NOBODY, NOBODY)
    env = SUDO | {"PYTHONDONTWRITEBYTECODE": ""}
    options = "-d", "new/er", "-x", "x/unit.xml", "-b", "debug.txt", "--splitlog", "-T"
    assert robot(*options, "suites/plan.robot", cwd=checkout, env=env).status == 0
    assert robot("-i", "backlog", "suites", FA2JSON=plain, cwd=checkout, env=env).status == 1
    assert list(checkout.glob("reproducers/*.sh"))
    assert (checkout / "failures.txt").exists()
    assert list(checkout.glob("Fa2jsonLibrary/__pycache__/*.pyc"))
    assert owned_by_root(checkout) == set()


def test_what_the_run_did_not_write_keeps_its_owner(robot):
    results = robot.folder / "results"
    results.mkdir()
    for name in ("notes.txt", "report.html", "log-1.js", "target"):
        (results / name).touch()
    (results / "log.html").symlink_to("target")
    assert robot("-d", results, "--report", "NONE", PLAN, env=SUDO).status == 0
    assert results.stat().st_uid == 0
    assert owned_by_root(results) == {"notes.txt", "report.html", "log-1.js", "target", "log.html"}
    assert (results / "output.xml").stat().st_uid == NOBODY


def test_empty_folder_that_the_user_could_not_have_made_keeps_its_owner(robot):
    results = robot.folder / "results"
    results.mkdir()
    assert robot("-d", results, PLAN, env=SUDO).status == 0
    assert (results.stat().st_uid, owned_by_root(results)) == (0, set())
