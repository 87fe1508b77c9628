"""The one table of operations: how each is done, what the kernel reports, and how it is written."""

import os
from functools import partial

from ..contract.masks import ATTRIB, CLOSE_WRITE, CREATE, DELETE, ONDIR
from ..contract.masks import RENAME as RENAMED
from ..system import linux
from . import calls
from .calls import FileType, Times
from .open_files import CALLS, Access, OpenFiles, Use
from .steps import Effect, Operation, Step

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
        (FileType.regular_file, "flock {0} true", "os.mknod({0})"),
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
    "Truncate By Path", partial(os.truncate, length=0), Effect.WRITES, python="os.truncate({0}, 0)")
_TOUCH = "os.utime(file := os.open({0}, os.O_WRONLY | os.O_CREAT)); os.close(file)"
# A new file has CREATE as well. The kernel reports ATTRIB only if both times are set.
TOUCH = {
    times: Operation(
        "Touch File", partial(calls.touch, times=times), Effect.WRITES, reports,
        f"touch {option}{{0}}", "" if option else _TOUCH,
        makes=FileType.regular_file, variant=times.name)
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
        f"touch -h {option}{{0}}", "" if option else "os.utime({0}, follow_symlinks=False)",
        variant=times.name)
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
        (Access.create_for_reading, CREATE, "flock {0} true; exec {new_fd}<{0}"),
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

# These steer the watcher and the batch. Their commands are functions of reporting/harness.sh.
BEGIN_BATCH = Operation("Begin Batch", shell="begin_batch")
END_BATCH = Operation("End Batch", shell="end_batch")
PAUSE = Operation("Pause Watcher", shell="pause_watcher", caption="pause the watcher")
RESUME = Operation("Resume Watcher", shell="resume_watcher", caption="resume the watcher")
STOP_READING = Operation(
    "Stop Reading", shell="stop_reading", caption="stop reading the watcher's output")
RESUME_READING = Operation(
    "Resume Reading", shell="resume_reading", caption="read the watcher's output again")
HOLD = Operation("Hold Watcher", shell=PAUSE.shell, caption="hold the watcher")
ADVANCE = Operation(
    "Let Watcher Run", shell="let_watcher_make_system_calls {0}",
    caption="let the watcher make {0} system calls{1}")
RELEASE = Operation("Release Watcher", shell=RESUME.shell, caption="release the watcher")

# actions/table.py says how the rest are taken. These change the surroundings.
RESTART = Operation("Restart Watcher", shell="restart_watcher", caption="restart the watcher")
REMOUNT = Operation("Remount Volume", shell="mount_volume {values}", caption="mount a new volume")
BIND_MOUNT = Operation("Operate Through Bind Mount", shell="enter_through_a_bind_mount")
WATCH_DIRECTORY = Operation("Watch Directory", shell="watch_directory {0}")
RUN_TOOL = Operation("Run Tool", caption="{command}")
REMEMBER_TREE = Operation("Remember Tree")

# These make many events.
MAKE_MANY_FILES = Operation(
    "Make Many Files", reports=MAKE_FILE.reports, shell="make_many_files {0} {1} {2}",
    caption="Make Many Files ({0}) in {paths}")
MAKE_FILES_CONCURRENTLY = Operation(
    "Make Files Concurrently", reports=CREATE | ATTRIB | CLOSE_WRITE,
    shell="make_files_concurrently {count} {paths}",
    caption="Make Files Concurrently ({count} each) in {paths}")
CHANGE_MANY_FILES = Operation(
    "Change Many Files", shell="change_many_files {0} {1} {2}",
    caption="Change Many Files ({0}, {1}) in {paths}")
FILL_OLD_DIRECTORIES = Operation(
    "Fill Old Directories", reports=CREATE, shell="fill_old_directories {0}",
    caption="making an entry in each of {0} directories that are older than the watcher")
OVERFLOW = Operation(
    "Overflow The Queue", reports=CREATE, shell="overflow_the_queue {0}",
    caption="Overflow The Queue in {paths}")

# These check the current batch.
EXACTLY = Operation("Events Should Be")
PRESENT = Operation("Event Should Be Reported")
ABSENT = Operation("Event Should Not Be Reported")
DISTINCT = Operation("Events Should Have Distinct Names")
EVERY_FILE = Operation("Every File Should Be Reported")
EXPLAIN_TREE = Operation("Events Should Explain The Tree")

# These act and judge at once.
WAIT = Operation("Wait For Event", shell="wait_for_a_line")
IDLE = Operation("Watcher Should Idle", shell="watch_it_idle", caption="doing nothing")
RELEASED = Operation("Deleted Files Should Be Released", shell="list_its_deleted_files")
LET_TIME_PASS = Operation("Let Time Pass", shell="let_time_pass {0}", caption="{0} s")
LEAVE_ALONE = Operation(
    "Watcher Should Leave The Volume Alone", shell="list_what_it_changes",
    caption="a watcher's whole life on a small tree")
TRAFFIC = Operation(
    "Lines Should Arrive Amid Traffic", shell="make_a_file_amid_traffic",
    caption="writing to a file every millisecond, and making '/awaited' meanwhile")
LEVEL_OFF = {
    subject: Operation(
        f"{subject} Should Level Off", shell="churn {0}", caption="making and removing {0}")
    for subject in ("Descriptors", "Threads", "Memory", "Resources")
}
VISIT = Operation(
    "Descriptors Should Level Off Over Old Directories", shell="visit_old_directories {0}",
    caption="an event in each of many old directories")
REFUSE = Operation("Watcher Should Refuse", shell="run_watcher_with {values}")
REFUSE_OR_WATCH = Operation("Watcher Should Refuse Or Watch", shell=WATCH_DIRECTORY.shell)
EVERY_START = Operation("Check Every Start")
WORK_FREELY = Operation(
    "Free Running Workload Should Pass", caption="the work of four processes at full speed")
SIGNAL = Operation("Watcher Should Exit On Signal", shell="end_with {0}", caption="sending SIG{0}")
CLOSE_OUTPUT = Operation(
    "Watcher Should Exit When Its Reader Leaves", shell="close_its_output",
    caption="closing the watcher's output")
REPLACE_DIRECTORY = Operation(
    "Watcher Should Notice A New Directory", shell="replace_its_directory",
    caption="removing its directory and making it again")
REPLACE_MOUNT = Operation(
    "Watcher Should Notice A New Mount", shell="replace_its_mount",
    caption="umount -l, and a new mount in the same place")

# These are only shown, in the batch of a message.
START = Operation("Start", caption="starting {command}")
START_HELD = Operation("Start", caption="start the watcher, and hold it")
LOOK = Operation("Look", caption="let it run until look {0} at the volume, a call of {1}")
END_CASE = Operation("End Case", caption="the last operation of the case")

# fmt: on

BATCH_OPENERS = (BEGIN_BATCH, PAUSE, STOP_READING, HOLD)
BATCH_CLOSERS = (END_BATCH, RESUME, RESUME_READING, RELEASE)
BULK = (MAKE_MANY_FILES, MAKE_FILES_CONCURRENTLY, CHANGE_MANY_FILES, FILL_OLD_DIRECTORIES, OVERFLOW)
CHECKS = (EXACTLY, PRESENT, ABSENT, DISTINCT, EVERY_FILE, EXPLAIN_TREE)
ENDINGS = (SIGNAL, CLOSE_OUTPUT, REPLACE_MOUNT)  # No watcher is left after one.
SELF_JUDGING = (
    *(WAIT, IDLE, RELEASED, TRAFFIC, VISIT, REFUSE, LET_TIME_PASS, LEAVE_ALONE),
    *LEVEL_OFF.values(),
    *ENDINGS,
)


def deletion(path: str, *, is_directory: bool) -> Step:
    """Return the step that removes an entry."""
    return (DELETE_DIRECTORY if is_directory else DELETE_FILE)(path)
