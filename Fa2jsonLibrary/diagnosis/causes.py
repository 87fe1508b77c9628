"""The names of causes, most basic first, each with one plain sentence. See remedies.md."""

import enum
import functools

from ..contract.capabilities import Capability


class Fault(enum.Enum):
    """What a verdict shows by itself. The cause's name is the member's, with dashes."""

    SET_UP = "The machine, a setting or the case is at fault. This says nothing of the watcher."
    DOES_NOT_START = "It does not start, or never reports its first event."
    MEMORY_ERROR = "A sanitizer or valgrind reports a bad use of memory."
    UNDEFINED_BEHAVIOUR = "UBSan reports undefined behaviour."
    DATA_RACE = "TSan reports a data race or a misuse of threads."
    BAD_LINE = "It prints a line that is not an event."
    FLOODS = "It prints without end."
    FALSE_LOSS = "It says that events were lost when none can have been."
    # A circumstance follows these three, unless the failure could not be replayed.
    EXITS = "It exits"
    HANGS = "It stops reporting"
    LOST = "It leaves out the event"
    ONDIR_MISSING = "An event of a directory lacks ONDIR."
    ONDIR_ON_FILE = "ONDIR is set for what is not a directory."
    RENAME_SWAPPED = "The old and the new path of a rename are swapped."
    RENAME_SPLIT = "A rename comes as two events, not as one with both paths."
    INVENTED_CREATE = "It reports a CREATE that did not happen."
    INVENTED_ATTRIB = "It reports an ATTRIB that did not happen."
    INVENTED_CLOSE_WRITE = "It reports a CLOSE_WRITE that did not happen."
    INVENTED_DELETE = "It reports a DELETE that did not happen."
    INVENTED_RENAME = "It reports a RENAME that did not happen."
    REPEATED = "It reports an event more than once."
    WRONG_PATH = "An event has another path than the one that was used."
    STALE_PATH = "After a directory is renamed, events have a wrong directory."
    BUFFERED = "A line is held back until further events push it out."
    UNESCAPED_CHARACTER = "Quotes, backslashes or control characters in a name are not escaped."
    NAME_ALTERED = "Some characters of a name are changed, added or dropped."
    WRONG_PREFIX = "Paths do not start with the mountpoint's clean, absolute path."
    MERGED_BITS_LOST = "Where the kernel has merged events into one, some of the bits are dropped."
    OUT_OF_ORDER = "Events are not in the kernel's order."
    PATH_OF_THE_READING = "The watcher looks a path up too late, and prints a later one."
    NO_PATH_ONCE_GONE = "An event is left out, or has no path, if its directory is gone by then."
    DELETED_SUFFIX = "' (deleted)' is added to a name, or taken from it."
    NO_PATH = "An event has no path, though its directory is still there."
    GUESSED_PATH = "Where the kernel dropped a repeated rename, it prints a guess as the path."
    RACE = "It goes wrong if the tree changes while it is half way through an event."
    RACE_AT_START = "It goes wrong if the tree changes while it starts."
    TREE_UNEXPLAINED = "The events of a program do not explain what it did to the tree."
    WAITS_FOR_QUIET = "It prints nothing for as long as events keep coming."
    TORN_LINES = "Lines are cut or mixed when many come at once."
    SILENT_OVERFLOW = "When the kernel's queue overflows, events are lost with no loss line."
    UNESCAPED_INVALID_UTF8 = "Bytes that are not UTF-8 are printed as they are."
    INVALID_UTF8_CONFUSED = "Names that are not UTF-8 cannot be told apart."
    LONG_PATH_CUT = "A long name or path is cut short or left out."
    LEAKS_DESCRIPTORS = "Its number of open descriptors keeps growing."
    LEAKS_THREADS = "Its number of threads or child processes keeps growing."
    HOLDS_DELETED_FILES = "It keeps deleted files open, so their space is not freed."
    LEAKS_MEMORY = "Its memory keeps growing."
    LEAKS_AT_EXIT = "LSan or valgrind finds memory that it has lost."
    CHANGES_THE_VOLUME = "It leaves files on the volume that it watches, or changes them."
    BUSY_WHEN_IDLE = "It uses the CPU while nothing happens."
    PRINTS_WHEN_IDLE = "It prints while nothing happens."
    IGNORES_SIGNAL = "It does not end on SIGTERM or SIGINT."
    CRASHES_ON_SIGNAL = "It crashes when it is asked to end."
    DEAF_ONCE_REPLACED = "It runs on in silence once its directory or its mount is replaced."
    OUTLIVES_READER = "It runs on after its output is closed."
    ACCEPTS_BAD_ARGUMENT = "A bad argument does not get both a message and a non-zero exit."
    NOW_PASSES = "A case that is listed as a known failure passes."
    OTHER = "A check that is not the library's failed."


class Circumstance(enum.Enum):
    """When a watcher exits, hangs or loses events."""

    ON_CREATE = "when an entry is created"
    ON_CLOSE_WRITE = "when a written file is closed"
    ON_ATTRIB = "when attributes change"
    ON_DELETE = "when an entry is deleted"
    ON_RENAME = "when an entry is renamed"
    ON_DIRECTORIES = "when the entry is a directory"
    ON_PAUSE = "after SIGSTOP and SIGCONT"
    ON_ROOT = "when the entry is the mountpoint itself"
    ON_SPECIAL_FILES = "when the entry is a symlink, a FIFO, a socket or a device"
    ON_DEEP_PATHS = "below some depth"
    ON_UNUSUAL_NAMES = "for some names"
    ON_LONG_PATHS = "for long names or paths"
    ON_UNUSUAL_METADATA = "for some times, sizes, modes or owners"
    ON_UNUSUAL_MOUNTS = "when the mount has an unusual name, options or features"
    ON_UNUSUAL_ARGUMENTS = "when its argument is not the plain, absolute path"
    IN_A_SUBDIRECTORY = "when it watches a directory that is no mountpoint"
    AT_START = "when it starts on a volume with certain entries"
    IN_AN_OLD_TREE = "when the entry or its directory was there before the watcher started"
    IN_A_LARGE_TREE = "in a tree of thousands of directories"
    IN_BURST = "in a burst of thousands"
    IN_BACKLOG = "when it has fallen behind"
    AFTER_A_TIME = "after it has run for some time"
    IN_QUICK_SUCCESSION = "when it comes soon after another. This is a race"
    AFTER_EARLIER_EVENTS = "after certain earlier events"
    WITH_A_PROGRAM = "after what a certain program does"


NEED_A_CIRCUMSTANCE = (Fault.EXITS, Fault.HANGS, Fault.LOST)
# The faults from this one on have nothing to do with which lines it prints.
ABOUT_THE_PROCESS = tuple(Fault)[tuple(Fault).index(Fault.LEAKS_DESCRIPTORS) :]


# The word of LACKS that may allow a cause.
WORDS = {
    "path-of-the-reading": Capability.past_paths,
    "no-path-once-gone": Capability.past_paths,
    "ondir-missing": Capability.ondir,
    "rename-split": Capability.rename,
    "lost-on-attrib": Capability.attrib,
    "lost-on-close-write": Capability.close_write,
    "out-of-order": Capability.order,
}


def cause_name(*parts: Fault | Circumstance) -> str:
    """Return a name such as ``stale-path`` or ``hangs-on-rename``."""
    return "-".join(part.name for part in parts).lower().replace("_", "-")


@functools.cache
def sentences() -> dict[str, str]:
    """Map the name of every cause to its sentence, most basic first."""
    circumstances = list(Circumstance)
    rarer_from = circumstances.index(Circumstance.ON_PAUSE)
    found: dict[str, str] = {}
    for fault in Fault:
        if fault in NEED_A_CIRCUMSTANCE:
            found |= _in_circumstances(fault, circumstances[:rarer_from])
        else:
            found[cause_name(fault)] = fault.value
        if fault is Fault.OUT_OF_ORDER:  # The rarer circumstances rank here.
            for each in NEED_A_CIRCUMSTANCE:
                found |= _in_circumstances(each, circumstances[rarer_from:])
                found[cause_name(each)] = f"{each.value}, but no replay has shown when."
    return found


def _in_circumstances(fault: Fault, circumstances: list[Circumstance]) -> dict[str, str]:
    return {cause_name(fault, each): f"{fault.value} {each.value}." for each in circumstances}
