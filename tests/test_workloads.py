"""Generated histories: the model, shrinking, and the file that a failure leaves."""

import collections
import re

import pytest
from harness import BUNDLED, ROOT, SUITES, as_a_robot_file, filtered
from hypothesis import given, settings
from hypothesis import strategies as st

from Fa2jsonLibrary.diagnosis import cuts
from Fa2jsonLibrary.model.script import script
from Fa2jsonLibrary.model.tree import Model
from Fa2jsonLibrary.volume.operations import CLOSE_FILE
from Fa2jsonLibrary.workload import drawing, generator

GENERATED = SUITES / "workload/generated.robot"
seeds = st.integers(0, 10**9)
generators = st.sampled_from(
    [generator.lockstep, generator.backlog, generator.processes, generator.races]
)


def tree_after(history):
    model = Model()
    for step in history:
        assert model.apply(step) is not None
        assert len(model.entries) <= drawing.MOST_ENTRIES + 1
    return model


@settings(max_examples=15)
@given(seeds, generators, st.integers(1, 600))
def test_history_is_valid_bounded_repeatable_and_as_long_as_asked(seed, generate, count):
    history = list(generate(seed, count))
    assert not tree_after(history).opener
    assert sum(bool(step.paths) for step in history) == count
    assert history == list(generate(seed, count))


@settings(max_examples=15)
@given(seeds, generators, st.sets(st.integers(0, 200)))
def test_any_part_of_a_history_is_valid_and_the_whole_is_unchanged(seed, generate, kept):
    history = list(generate(seed, 150))
    tree_after(cuts.keeping(history, kept))
    assert cuts.keeping(history, range(len(history))) == history


@settings(max_examples=15)
@given(seeds)
def test_construction_makes_the_same_tree(seed):
    model = tree_after(generator.lockstep(seed, 300))
    assert tree_after(model.construction()).construction() == model.construction()
    assert tree_after(model.construction()).entries.keys() == model.entries.keys()


def test_default_history_uses_every_operation_and_goes_deep():
    history = list(generator.lockstep(1, 2000))
    used = collections.Counter(step.operation for step in history)
    assert min(used[operation] for operation in drawing.WEIGHTS) >= 30
    assert max(path.count("/") for step in history for path in step.paths) >= 8


@pytest.mark.parametrize("generate", [generator.backlog, generator.processes])
def test_script_of_a_long_history_with_awkward_names_passes(robot, generate):
    path = robot.folder / "history.robot"
    path.write_text(as_a_robot_file(script(generate(3, 1500))))
    robot(path).assert_passed(1)


@pytest.mark.parametrize(
    ("fault", "tag", "most"),
    [
        (None, "backlog", 5),
        ("delete-lost-after-chmod", "lockstep", 3),
        pytest.param("sixth-rename-of-a-directory", "lockstep", 8, marks=pytest.mark.long),
        pytest.param("write-hoisted-over-a-rename", "backlog", 5, marks=pytest.mark.long),
        ("composed", "lockstep", 1),
        pytest.param("repeats-in-a-read-dropped", "processes", 6, marks=pytest.mark.long),
        ("deleted-suffix-added", "processes", 4),
    ],
)
def test_failure_is_shrunk_to_a_file_that_tells_the_watchers_apart(robot, plain, fault, tag, most):
    subject = filtered(fault) if fault else plain
    result = robot("--include", tag, GENERATED, FA2JSON=subject, SHRINK_TIME="4 min")
    [path] = robot.folder.glob("reproducers/*.robot")
    assert len(re.findall(r"^    (?!Event|\.\.\.).*  /", path.read_text(), re.MULTILINE)) <= most
    assert "may not be needed" not in result.console
    assert robot(path).message.startswith("After: ")
    assert str(ROOT) not in re.sub(r"FOUND_WITH.*", "", path.read_text())
    robot(path, FA2JSON=BUNDLED).assert_passed(1)


def test_shrinking_stops_at_its_limit_with_a_file_that_still_fails(robot):
    subject = filtered("three-hundredth-delete")
    result = robot("--include", "lockstep", GENERATED, FA2JSON=subject, SHRINK_TIME="1s")
    assert "Some of these steps may not be needed." in result.console
    assert "Received: nothing" in robot(*robot.folder.glob("reproducers/*.robot")).message


def test_failure_that_does_not_repeat_says_so(robot, plain):
    once = f'if [ $(wc -c <starts) = 1 ]; then {plain} "$@" | sed -u /old/d; fi; exec {plain} "$@"'
    result = robot("--include", "lockstep", GENERATED, FA2JSON=robot.script(once))
    assert "so there is no reproducer" in result.console
    assert "Expected: RENAME" in result.message
    assert not (robot.folder / "reproducers").exists()


def test_shrinking_keeps_to_the_fault_that_it_started_from(robot):
    """From its second start on, the watcher has another fault, which one operation shows."""
    rare = filtered("delete-lost-after-chmod")
    script = robot.script(
        f'test $(wc -c <starts) = 1 && exec {rare} "$@"; exec {rare}+renames-twice "$@"'
    )
    result = robot("-i", "lockstep", GENERATED, FA2JSON=script, SHRINK_TIME="1 min")
    assert list(result.causes) == ["lost-after-earlier-events"]
    assert "# expected: DELETE" in result.console


def test_watcher_that_will_not_restart_ends_the_search(robot):
    script = robot.script(f'test $(wc -c <starts) = 1 && exec {filtered("sides-swapped")} "$@"')
    result = robot("-i", "lockstep", GENERATED, FA2JSON=script, SHRINK_TIME="10 min")
    assert (list(result.causes), robot.starts()) == (["rename-swapped"], 2)


def test_random_seed_is_logged_and_output_does_not_grow_with_the_count(robot):
    sizes, chosen = [], set()
    for count in (10, 5000):
        result = robot(GENERATED, SEED="random", OPERATIONS=count, FILESYSTEM="tmpfs")
        result.assert_passed(4)
        seed = result.suite.metadata["Seed"].strip("`")
        assert f"Seed {seed}, " in (robot.folder / "output.xml").read_text()
        sizes.append((robot.folder / "output.xml").stat().st_size)
        chosen.add(seed)
    assert len(chosen) == 2
    assert abs(sizes[0] - sizes[1]) < 500


def test_default_history_of_several_processes_closes_files_that_have_moved_or_gone():
    model, moved, gone = Model(), 0, 0
    for step in generator.processes(1, 1000):
        if step.operation is CLOSE_FILE and (held := model.held[model.held.key(step)]).is_written:
            moved, gone = moved + (held.path != step.paths[0]), gone + (not held.has_name)
        model.apply(step)
    assert min(moved, gone) >= 5


@pytest.mark.parametrize("surroundings", ["odd-mount", "Old Tree"])
def test_right_watcher_passes_in_other_surroundings(robot, surroundings):
    selection = "-i", "plan", "-i", "generated", SUITES
    robot(*selection, SURROUNDINGS=surroundings, OPERATIONS=40).assert_passed()


@pytest.mark.parametrize(
    ("surroundings", "fault"),
    [("odd-mount", "noexec-mounts-ignored"), ("old-tree", "trips-on-an-old-symlink")],
)
def test_surroundings_reach_the_cases_and_the_generator(robot, surroundings, fault):
    for selection in (("--test", "Dangling Symlink"), ("--include", "lockstep")):
        options = {"FA2JSON": filtered(fault), "OPERATIONS": 100, "SHRINK_TIME": "1ms"}
        robot(*selection, SUITES, **options).assert_passed(1)
        assert robot(*selection, SUITES, SURROUNDINGS=surroundings, **options).failures
