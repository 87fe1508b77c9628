"""Run a real program on the volume, and work out the plain steps that it stands for."""

import stat
from collections.abc import Iterator

from ..contract.events import is_below
from ..errors import SetupError
from ..session.session import Session
from ..system.tools import find_tool, search_path
from ..text import ending, last_lines
from ..volume import operations
from ..volume.calls import FileType, Times
from ..volume.snapshot import Entry, Snapshot, snapshot
from ..volume.steps import Step

_MAKERS = {
    FileType.regular_file: operations.MAKE_FILE,
    FileType.directory: operations.MAKE_DIRECTORY,
}
_SET_TIMES = operations.SET_TIMES[Times.both]
# No comparison of two trees shows the temporary files of a program that does several things.
_TEMPORARY_FILE = (
    operations.MAKE_FILE("/temporary"),
    operations.CHANGE_MODE("/temporary"),
    operations.RENAME("/temporary", "/renamed"),
    operations.DELETE_FILE("/renamed"),
)


def run_tool(session: Session, step: Step) -> bytes:
    """Run the command that is the step's values, and return the end of its output."""
    # Only a diagnosis needs its parts. Listing the tree makes events that later ones of an open
    # batch could merge into.
    needs_parts = session.is_replay or (
        session.rig.experience.has_failed and not session.state.batch_is_open
    )
    with session.doing(step):
        before = _tree(session) if needs_parts else {}
        try:
            output = _run(session, step)
        except BaseException:  # A tool that failed or was cut short would stop a replay.
            session.history.drop_last(step)
            raise
        if before and session.history.drop_last(step):
            session.history.add(step._replace(parts=_steps_between(before, _tree(session))))
    return output


def _run(session: Session, step: Step) -> bytes:
    sandbox, volume = session.rig.sandbox, session.volume
    # Nothing of the user's, such as GIT_DIR or TAR_OPTIONS, may point a tool elsewhere.
    environment = {"PATH": search_path(), "HOME": sandbox.folder, "LC_ALL": "C.UTF-8"}
    environment["GIT_CONFIG_NOSYSTEM"] = "1"
    program, *arguments = step.values
    command = [find_tool(program.removeprefix("real:")), *map(volume.tool_argument, arguments)]
    process = sandbox.tools.spawn(command, environment, volume.root)
    seconds = float(step.option("timeout") or session.settings.timeout)
    finished = sandbox.tools.finish(process, seconds)
    output = f"\n{last_lines(bytes(process.tail))}" if process.tail else ""
    if not finished:
        raise SetupError(f"The tool did not end within {seconds:g} s: {step}{output}")
    if bool(process.status) != bool(step.option("fails")):
        raise SetupError(f"The tool {ending(process.status or 0)}: {step}{output}")
    return bytes(process.tail)


def _tree(session: Session) -> Snapshot:
    try:
        return snapshot(session.volume.root, digests=False)
    except OSError:  # It is too deep, or a daemon is still changing it.
        return {}


def _steps_between(before: Snapshot, after: Snapshot) -> tuple[Step, ...]:
    """Return steps that turn one tree into the other. They only have to be worth a try."""
    steps: list[Step] = []
    gone = {entry.inode: path for path, entry in before.items() if path not in after}
    moved: list[str] = []
    for path, entry in after.items():
        if any(is_below(path, each) for each in moved):
            continue
        if path not in before and entry.inode in gone:
            steps.append(operations.RENAME(gone[entry.inode], path))
            moved += steps[-1].paths
        elif path != "/" or before[path].attributes != entry.attributes:
            steps += _changes(path, before.get(path), entry)
    steps += [
        operations.deletion(path, is_directory=bool(entry.ondir))
        for path, entry in reversed(before.items())
        if after and path not in after and not any(is_below(f"{path}/", each) for each in moved)
    ]
    replaced = any(entry.inode != after.get(path, entry).inode for path, entry in before.items())
    does_several = replaced or len({step.paths for step in steps}) > 1
    return (*steps, *_TEMPORARY_FILE * does_several)


def _changes(path: str, was: Entry | None, now: Entry) -> Iterator[Step]:
    kind = FileType(stat.S_IFMT(now.attributes[0]))
    if not was:
        yield _MAKERS.get(kind, operations.MAKE_ENTRY[kind])(path)
        yield from [_SET_TIMES(path)] * (kind is FileType.regular_file)
    elif was.attributes != now.attributes:
        yield operations.CHANGE_MODE(path).with_values(f"{stat.S_IMODE(now.attributes[0]):o}")
    elif was.changed != now.changed and kind is FileType.regular_file:
        yield operations.WRITE(path)
        yield from [_SET_TIMES(path)] * (was.size == now.size)
