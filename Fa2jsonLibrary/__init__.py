"""A Robot Framework library that tests fa2json watchers on a real filesystem."""

from typing import Any, ClassVar

from robotlibcore import DynamicCore

from .contract.masks import Mask, parse_mask
from .keywords.checks import CheckKeywords, MaskOrPath, parse_word
from .keywords.context import Context
from .keywords.load import LoadKeywords
from .keywords.open_files import OpenFileKeywords
from .keywords.operations import OperationKeywords
from .keywords.process import ProcessKeywords
from .keywords.programs import ProgramKeywords
from .keywords.races import RaceKeywords
from .keywords.set_up import SetUpKeywords
from .keywords.watcher import WatcherKeywords
from .keywords.workloads import WorkloadKeywords

__version__ = "0.3.0"

_TOPICS = (
    SetUpKeywords,
    OperationKeywords,
    OpenFileKeywords,
    ProgramKeywords,
    CheckKeywords,
    WatcherKeywords,
    ProcessKeywords,
    RaceKeywords,
    LoadKeywords,
    WorkloadKeywords,
)


class Fa2jsonLibrary(DynamicCore):
    """Tests a program that prints a filesystem's fanotify events as JSON lines. It needs root.

    | ***** Settings *****
    | Library           Fa2jsonLibrary
    | Suite Setup       `Open Session`
    | Suite Teardown    `Close Session`
    | Test Setup        `Begin Case`
    | Test Teardown     `End Case`
    |
    | ***** Test Cases *****
    | New Directory Is Reported
    |     `Make Directory`    /docs
    |     `Events Should Be`    CREATE|ONDIR    /docs

    = Paths =

    Paths are virtual: ``/docs`` is ``docs`` in the root of a temporary volume. A path that leads
    out of the volume is refused. The names ``/.marker_N`` are reserved.

    The paths of a check are literal, unless one starts with ``glob:``. There, ``?`` stands for one
    character of a name, ``*`` for any part of a name, and ``**`` for anything at all, as in
    ``glob:/dst/.a.??????``.

    = Batches =

    After each operation the library creates a marker file and waits until the watcher reports
    it. The events before the marker are the operation's batch, which replaces the last one and
    is what the checks look at. Between `Pause Watcher` and `Resume Watcher`, or `Begin Batch`
    and `End Batch`, operations add up to one batch.

    = Variables =

    | =Variable=      | =Default=                                | =Meaning=                  |
    | ``FA2JSON``     | ``fa2json`` on PATH, or the bundled one  | The watcher's command      |
    | ``FILESYSTEM``  | ext4                                     | Or xfs, btrfs or tmpfs     |
    | ``TIMEOUT``     | 5 s                                      | The deadline of each wait  |
    | ``KNOWN_FAILURES`` |                                       | Cases that may fail        |
    | ``LACKS``       | nothing                                  | What it does not promise   |
    | ``SURROUNDINGS`` | plain                                   | Or odd-mount or old-tree   |
    | ``THOROUGH``    | no                                       | Or yes, to try every race  |
    | ``SEED``        | 1                                        | Of workloads; or random    |
    | ``OPERATIONS``  | 2000                                     | The length of a workload   |
    | ``SHRINK_TIME`` | 6 s                                      | For shrinking one failure  |
    | ``ENDURANCE``   | 20 ms                                    | Of `Let Time Pass`         |
    """

    ROBOT_LIBRARY_SCOPE = "GLOBAL"
    ROBOT_LIBRARY_VERSION = __version__
    ROBOT_LIBRARY_CONVERTERS: ClassVar = {Mask: parse_mask, MaskOrPath: parse_word}

    def __init__(self) -> None:
        self._context = Context()
        super().__init__([self._context.run, *(topic(self._context) for topic in _TOPICS)])

    def run_keyword(self, name: str, args: Any, kwargs: Any = None) -> Any:
        """Run a keyword. This is the one place where a verdict becomes text."""
        with self._context.reporting():
            return super().run_keyword(name, args, kwargs)  # type: ignore[no-untyped-call]
