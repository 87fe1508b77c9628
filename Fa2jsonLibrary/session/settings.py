"""What the user chose."""

import enum
from dataclasses import dataclass

from ..contract.capabilities import Lacks
from ..volume.filesystems import Filesystem
from ..volume.volume import Mount
from ..watcher.subject import Subject

_ODD_MOUNT = Mount('-my "disk" [a-z]*\\ %s,\t\xe9 (deleted)', "noatime,nodev,noexec,nosuid,dirsync")


class Surroundings(enum.Enum):
    """What every case of a run can be put in."""

    PLAIN = "plain"
    ODD_MOUNT = "odd-mount"  # It has an awkward name and unusual options.
    OLD_TREE = "old-tree"  # The watcher is restarted before each batch.

    @property
    def mount(self) -> Mount:
        """How the volume is mounted, unless a case says otherwise."""
        return _ODD_MOUNT if self is Surroundings.ODD_MOUNT else Mount()


@dataclass(frozen=True)
class Settings:
    """The values of the suite's variables."""

    subject: Subject
    filesystem: Filesystem
    timeout: float
    surroundings: Surroundings
    lacks: Lacks
    is_thorough: bool  # Cases also do what only adds depth.
    seed: int
    operations: int
    shrink_time: float
    endurance: float
