"""The model's open files, and the path that each would be closed under."""

from dataclasses import dataclass

from ..contract.events import is_below
from ..volume.steps import Step


@dataclass
class Held:
    """An open file or directory. One that has lost its name is still reported under it."""

    path: str
    is_written: bool
    has_name: bool = True


class HeldFiles(dict[tuple[str, str], Held]):
    """All that is open, by its process and the path that it was opened with."""

    @staticmethod
    def key(step: Step) -> tuple[str, str]:
        """Return which file a step opens or closes."""
        return step.process, step.paths[0]

    def pins(self, directory: str) -> bool:
        """Return whether a file with no name is open below. Its path is moot if that moves."""
        return any(
            held.is_written and not held.has_name and is_below(held.path, directory)
            for held in self.values()
        )

    def unlink(self, path: str) -> None:
        """Note that a name is removed or replaced."""
        for held in self.values():
            held.has_name &= held.path != path

    def follow(self, moves: dict[str, str]) -> None:
        """Note that entries have moved from these paths to those."""
        for held in self.values():
            if held.has_name:
                held.path = moves.get(held.path, held.path)
