"""What a run's sessions share: the user's choices, and what has been learnt of the subject."""

import enum
from dataclasses import dataclass, field

from .contract.capabilities import Lacks
from .contract.problems import Problem
from .verdict import Verdict
from .volume.filesystems import Filesystem
from .volume.volume import Mount
from .watcher.deadline import Patience
from .watcher.subject import Subject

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
    """What the user chose."""

    subject: Subject
    filesystem: Filesystem
    timeout: float
    surroundings: Surroundings = Surroundings.PLAIN
    lacks: Lacks = frozenset()
    is_thorough: bool = False  # Cases also do what only adds depth.


@dataclass
class Record:
    """What a run has learnt of its subject, which would cost a deadline to learn again."""

    patience: Patience = field(default_factory=Patience)
    has_started: bool = False
    start_failures: list[Verdict] = field(default_factory=list)  # Since it last started.
    survives_clearing: bool = True
    bad_end: Problem | None = None  # What it did when it was last stopped with SIGTERM.
