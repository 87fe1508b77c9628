"""Run a real program on the volume."""

from ..errors import SetupError
from ..session import Session
from ..system.tools import find_tool, search_path
from ..text import ending, last_lines
from ..volume.steps import Step


def run_tool(session: Session, step: Step, seconds: float, *, fails: bool) -> bytes:
    """Run the command that is the step's values, and return the end of its output."""
    sandbox, volume = session.sandbox, session.volume
    # Nothing of the user's, such as GIT_DIR or TAR_OPTIONS, may point a tool elsewhere.
    environment = {"PATH": search_path(), "HOME": sandbox.folder, "LC_ALL": "C.UTF-8"}
    environment["GIT_CONFIG_NOSYSTEM"] = "1"
    program, *arguments = step.values
    with session.doing(step):
        command = [find_tool(program.removeprefix("real:")), *map(volume.tool_argument, arguments)]
        process = sandbox.tools.spawn(command, environment, volume.root)
        finished = sandbox.tools.finish(process, seconds)
        output = f"\n{last_lines(bytes(process.tail))}" if process.tail else ""
        if not finished:
            raise SetupError(f"The tool did not end within {seconds:g} s: {step}{output}")
        if bool(process.status) != fails:
            raise SetupError(f"The tool {ending(process.status or 0)}: {step}{output}")
    return bytes(process.tail)
