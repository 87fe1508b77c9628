"""The one table of operations: how each is done, what the kernel reports, and how it is written."""

import os
from functools import partial

from ..contract.masks import ATTRIB, CLOSE_WRITE, CREATE, DELETE, ONDIR
from ..contract.masks import RENAME as RENAMED
from ..system import linux
from . import calls
from .calls import FileType, Times
from .open_files import CALLS, Access, OpenFiles, Use
from .steps import Effect, Operation

# fmt: off

MAKE_DIRECTORY = Operation(
    "Make Directory", os.mkdir, Effect.CREATES, CREATE | ONDIR,
    "mkdir {0}", "os.mkdir({0})", makes=FileType.directory)
MAKE_FILE = Operation(
    "Make File", calls.make_file, Effect.CREATES, CREATE | CLOSE_WRITE,
    "printf %s {1} >{0}", 'open({0}, "x").write({1})', makes=FileType.regular_file, defaults=("",))
MAKE_SYMLINK = Operation(
    "Make Symlink", calls.make_symlink, Effect.CREATES, CREATE,
    "ln -s {1} {0}", "os.symlink({1}, {0})", makes=FileType.symlink, defaults=("nowhere",))
MAKE_ENTRY = {
    kind: Operation(
        "Make Entry", partial(calls.make_entry, kind=kind), Effect.CREATES,
        CREATE | ONDIR if kind is FileType.directory else CREATE,
        shell, python, makes=kind, variant=kind.name)
    for kind, shell, python in (
        (FileType.regular_file, "", "os.mknod({0})"),
        (FileType.directory, MAKE_DIRECTORY.shell, MAKE_DIRECTORY.python),
        (FileType.symlink, "ln -s nowhere {0}", 'os.symlink("nowhere", {0})'),
        (FileType.fifo, "mkfifo {0}", "os.mkfifo({0})"),
        (FileType.socket, "", "os.mknod({0}, 0o140600)"),
        (FileType.character_device, "mknod {0} c 60 0", ""),
        (FileType.block_device, "mknod {0} b 60 0", ""),
    )
}
MAKE_HARD_LINK = Operation(
    "Make Hard Link", calls.make_hard_link, Effect.LINKS, CREATE,
    "ln {0} {1}", "os.link({0}, {1}, follow_symlinks=False)")

WRITE = Operation(
    "Write To File", calls.write_to_file, Effect.WRITES, CLOSE_WRITE,
    "printf %s {1} >>{0}", 'open({0}, "a").write({1})', defaults=("text",))
RESIZE = Operation(
    "Resize File", calls.resize, Effect.WRITES, CLOSE_WRITE,
    "truncate -s {1} {0}", 'open({0}, "a").truncate(int({1}))')
TRUNCATE_BY_PATH = Operation(
    "Truncate By Path", partial(os.truncate, length=0), python="os.truncate({0}, 0)")
# A new file has CREATE as well. The kernel reports ATTRIB only if both times are set.
TOUCH = {
    times: Operation(
        "Touch File", partial(calls.touch, times=times), None, reports,
        f"touch {option}{{0}}", variant=times.name)
    for times, reports, option in (
        (Times.both, ATTRIB | CLOSE_WRITE, ""),
        (Times.access, CLOSE_WRITE, "-a "),
        (Times.modification, CLOSE_WRITE, "-m "),
    )
}

CHANGE_MODE = Operation(
    "Change Mode", calls.change_mode, Effect.CHANGES, ATTRIB,
    "chmod {1} {0}", "os.chmod({0}, int({1}, 8))", defaults=("700",))
CHANGE_OWNER = Operation(
    "Change Owner", calls.change_owner, Effect.CHANGES, ATTRIB, "chown -h {1} {0}")
SET_TIMES = {
    times: Operation(
        "Set Times", partial(calls.set_times, times=times), Effect.CHANGES, reports,
        f"touch -h {option}{{0}}", variant=times.name)
    for times, reports, option in (
        (Times.both, ATTRIB, ""), (Times.access, 0, "-a "), (Times.modification, 0, "-m "),
    )
}
SET_DATE = Operation(
    "Set Date", calls.set_date, Effect.CHANGES, ATTRIB,
    "touch -h -d @{1} {0}", "os.utime({0}, (int({1}),) * 2, follow_symlinks=False)")
SET_ATTRIBUTE = Operation(
    "Set Extended Attribute", calls.set_attribute, Effect.CHANGES, ATTRIB,
    python='os.setxattr({0}, {1}, b"value")')
REMOVE_ATTRIBUTE = Operation(
    "Remove Extended Attribute", os.removexattr, Effect.CHANGES, ATTRIB,
    python="os.removexattr({0}, {1})")

RENAME = Operation(
    "Rename", os.rename, Effect.RENAMES, RENAMED, "mv -T {0} {1}", "os.rename({0}, {1})")
EXCHANGE = Operation(
    "Exchange", linux.exchange, Effect.EXCHANGES, RENAMED,
    python="ctypes.CDLL(None).renameat2(-100, os.fsencode({0}), -100, os.fsencode({1}), 2)")
DELETE_FILE = Operation(
    "Delete File", os.unlink, Effect.DELETES, DELETE, "rm {0}", "os.unlink({0})")
DELETE_DIRECTORY = Operation(
    "Delete Directory", os.rmdir, Effect.DELETES, DELETE | ONDIR, "rmdir {0}", "os.rmdir({0})")

OPEN_FILE = {
    access: Operation(
        "Open File", partial(OpenFiles.open, access=access), Effect.OPENS, reports,
        shell, variant=access.name)
    for access, reports, shell in (
        (Access.read, 0, "exec {new_fd}<{0}"),
        (Access.write, 0, "exec {new_fd}>>{0}"),
        (Access.read_write, 0, "exec {new_fd}<>{0}"),
        (Access.create_for_reading, CREATE, ""),
        (Access.create_for_writing, CREATE, "exec {new_fd}>>{0}"),
        (Access.unnamed, 0, ""),
    )
}
USE_OPEN_FILE = {
    call: Operation(
        "Use Open File", partial(OpenFiles.use, call=call), Effect.USES,
        ATTRIB if call is Use.fchmod else 0,
        python=f"os.{function}({', '.join(['{fd}', *map(repr, arguments)])})", variant=call.name)
    for call, (function, arguments) in CALLS.items()
}
DUPLICATE_OPEN_FILE = Operation(
    "Duplicate Open File", OpenFiles.duplicate, Effect.OPENS, shell="exec {new_fd}>&{fd}")
WRITE_THROUGH_MAPPING = Operation(
    "Write Through Mapping", OpenFiles.write_through_mapping, Effect.USES)
LINK_OPEN_FILE = Operation("Link Open File", OpenFiles.link, Effect.USES, CREATE)
CLOSE_FILE = Operation("Close File", OpenFiles.close, Effect.CLOSES, CLOSE_WRITE, "exec {fd}>&-")

# These steer the watcher and the batch. A session takes them.
BEGIN_BATCH = Operation("Begin Batch")
END_BATCH = Operation("End Batch")
PAUSE = Operation("Pause Watcher", shell="kill -STOP %%", caption="pause the watcher")
RESUME = Operation("Resume Watcher", shell="kill -CONT %%", caption="resume the watcher")
STOP_READING = Operation("Stop Reading", caption="stop reading the watcher's output")
RESUME_READING = Operation("Resume Reading", caption="read the watcher's output again")
HOLD = Operation("Hold Watcher", shell=PAUSE.shell, caption="hold the watcher")
ADVANCE = Operation("Let Watcher Run", caption="let the watcher make {0} system calls{1}")
RELEASE = Operation("Release Watcher", shell=RESUME.shell, caption="release the watcher")
RESTART = Operation("Restart Watcher", caption="restart the watcher")

# These are done by the code of their keywords, and are here to be shown.
START = Operation("Restart Watcher", caption="starting {command}")
START_HELD = Operation("Check Every Start", caption="start the watcher, and hold it")
LOOK = Operation(
    "Check Every Start", caption="let it run until look {0} at the volume, a call of {1}")
UNWATCHED = Operation("Unwatched", caption="making a tree while no watcher runs")
END_CASE = Operation("End Case", caption="the last operation of the case")
RUN_TOOL = Operation("Run Tool", caption="{command}")
BIND_MOUNT = Operation("Operate Through Bind Mount")
MAKE_MANY_FILES = Operation(
    "Make Many Files", reports=MAKE_FILE.reports, caption="Make Many Files ({0}) in {paths}",
    shell="for i in $(seq {1}); do : >{0}/$(printf %-{2}s file_$i | tr ' ' x); done")
MAKE_FILES_CONCURRENTLY = Operation(
    "Make Files Concurrently", reports=CREATE | ATTRIB | CLOSE_WRITE,
    caption="Make Files Concurrently ({0} each) in {paths}")
CHANGE_MANY_FILES = Operation(
    "Change Many Files", caption="Change Many Files ({0}, {1}) in {paths}")
FILL_OLD_DIRECTORIES = Operation(
    "Fill Old Directories", reports=CREATE,
    caption="making an entry in each of {0} directories that are older than the watcher")
WORK_FREELY = Operation("Free Running Workload", caption="the work of {0} processes at full speed")
TRAFFIC = Operation(
    "Traffic", reports=CREATE | CLOSE_WRITE,
    caption="writing to a file every millisecond, and making {paths} meanwhile")
OVERFLOW = Operation(
    "Overflow The Queue", reports=CREATE, caption="Overflow The Queue in {paths}",
    shell="for i in $(seq {1}); do : >{0}/node_$i; done")
CHURN = Operation(
    "Churn", caption="making and removing {0}",
    shell="for i in $(seq 9999); do {1} $i; mv $i $i.old; rm -d $i.old; done")
SIGNAL = Operation("Signal", shell="kill -{0} %%", caption="sending SIG{0}")
CLOSE_OUTPUT = Operation("Close Output", caption="closing the watcher's output")
VISIT = Operation("Visit", caption="an event in each of many old directories")
REPLACE_DIRECTORY = Operation("Replace", caption="removing its directory and making it again")
REPLACE_MOUNT = Operation("Replace", caption="umount -l, and a new mount in the same place")

# fmt: on

BATCH_OPENERS = (BEGIN_BATCH, PAUSE, STOP_READING, HOLD)
BATCH_CLOSERS = (END_BATCH, RESUME, RESUME_READING, RELEASE)
STEERING = (*BATCH_OPENERS, *BATCH_CLOSERS, ADVANCE, RESTART)
BULK = (
    *(MAKE_MANY_FILES, MAKE_FILES_CONCURRENTLY, CHANGE_MANY_FILES, FILL_OLD_DIRECTORIES),
    *(WORK_FREELY, OVERFLOW, CHURN, VISIT),
)
SET_METADATA = (CHANGE_MODE, CHANGE_OWNER, SET_DATE, RESIZE)
