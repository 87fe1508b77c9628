"""What a run's sessions share: the user's choices, and what has been learnt of the subject."""

from dataclasses import dataclass, field

from .contract.problems import Problem
from .verdict import Verdict
from .volume.filesystems import Filesystem
from .watcher.deadline import Patience
from .watcher.subject import Subject


@dataclass(frozen=True)
class Settings:
    """What the user chose."""

    subject: Subject
    filesystem: Filesystem
    timeout: float


@dataclass
class Record:
    """What a run has learnt of its subject, which would cost a deadline to learn again."""

    patience: Patience = field(default_factory=Patience)
    has_started: bool = False
    start_failures: list[Verdict] = field(default_factory=list)  # Since it last started.
    survives_clearing: bool = True
    bad_end: Problem | None = None  # What it did when it was last stopped with SIGTERM.
