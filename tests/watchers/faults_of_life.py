"""Faulty watchers that go wrong at their start, in odd surroundings, or towards their end."""

import contextlib
import glob
import os
import signal
import stat
import threading
import time

from variant import (
    CLOSE_WRITE,
    CREATE,
    DELETE,
    ONDIR,
    RENAME,
    count,
    defines,
    each,
    fault,
    is_marker,
    setting,
    status_of,
)

START_RACE = "Start Is Raced By Directories That Come, Go And Move"


def directories(root):
    """List the tree as a careful scanner would."""
    return [path[len(root) :] for path, _, _ in os.walk(root)]


def scanning(visit):
    """Return a set-up that visits every entry but the markers."""

    def scan(filter_):
        for folder, names, files in os.walk(filter_.root):
            for name in names + [name for name in files if not name.startswith(".marker_")]:
                visit(f"{folder}/{name}")

    return scan


def _follow_if_a_link(path):
    if os.path.islink(path):
        os.stat(path)


def _open_if_a_fifo(path):
    with contextlib.suppress(OSError):
        if stat.S_ISFIFO(os.lstat(path).st_mode):
            os.open(path, os.O_RDONLY)


def _list_without_care(filter_):
    for entry in list(os.scandir(filter_.root)) if os.path.isdir(filter_.root) else ():
        if entry.is_dir(follow_symlinks=False):
            os.listdir(entry.path)


def _listed_before_the_mark(event, filter_):
    unseen = filter_.unseen
    if event["mask"] & ONDIR and event["mask"] & (CREATE | RENAME | DELETE):
        unseen.clear()
    return [event] * (os.path.dirname(event.get("name", "")) not in unseen)


def _note_what_the_listing_missed(filter_):
    listed = directories(filter_.root)
    filter_.unseen = {*directories(filter_.root)} - {*listed}


def _note_those_past_the_limit(filter_):
    filter_.unwatched = set(directories(filter_.root)[8192:])


def _expand_the_argument(filter_):
    filter_.arguments = [next(iter(glob.glob(each)), "/nowhere") for each in filter_.arguments]


def unless_the_file(is_skipped):
    def replace(event, filter_):
        status = status_of(event, filter_)
        return [] if status and stat.S_ISREG(status.st_mode) and is_skipped(status) else [event]

    return each(replace)


def _last_rename_of_a_read_split(batch, _):
    if len(batch) < 100 or "old" not in (last := batch[-1]) or "new" not in last:
        return batch
    halves = (DELETE, "old"), (CREATE, "new")
    return batch[:-1] + [
        {"mask": bit | last["mask"] & ONDIR, "name": last[key]} for bit, key in halves
    ]


def _hold_until_quiet(filter_):
    """Markers end the wait, so that the other cases stay quick."""
    write, held, more = filter_.write, [], threading.Condition()

    def flush():
        write(b"".join(held))
        held.clear()

    def add(data):
        with more:
            held.append(data)
            flush() if b".marker_" in data else more.notify()

    def flush_when_quiet():
        with more:
            while True:
                if not more.wait(0.2 if held else None):
                    flush()

    filter_.write = add
    threading.Thread(target=flush_when_quiet, daemon=True).start()


def _block_sigterm_while_writing(filter_):
    write = filter_.write

    def guarded(data):
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        write(data)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])

    filter_.write = guarded


def _deaf_once_its_directory_goes(batch, filter_):
    filter_.memory["gone"] = filter_.memory.get("gone") or any(
        event["mask"] & DELETE and event.get("name") == "" for event in batch
    )
    return [] if filter_.memory["gone"] else batch


def _run_on_if_unmarkable(filter_):
    filter_.exit_status = lambda status: (
        time.sleep(600) if filter_.root.endswith("ramfs") else status
    )


def _watch_the_whole_mount(filter_):
    filter_.watched = ""
    while os.path.isdir(filter_.root) and not os.path.ismount(filter_.root):
        filter_.root, name = os.path.split(filter_.root)
        filter_.watched = f"/{name}{filter_.watched}"
        filter_.prefix, filter_.arguments = filter_.root, [filter_.root]


def _kept_after_leaving(event, filter_):
    old, new = (event.get(key, "").startswith(f"{filter_.watched}/") for key in ("old", "new"))
    if event["mask"] & ONDIR and old and not new:
        filter_.memory[event["new"]] = event["old"]
    for now, before in filter_.memory.items():
        if event.get("name", "").startswith(f"{now}/"):
            return [event | {"name": before + event["name"][len(now) :]}]
    return [event]


def _making(name, *, keep):
    def make(filter_):
        if os.path.isdir(filter_.root):
            os.close(os.open(f"{filter_.root}/{name}", os.O_CREAT))
            keep or os.unlink(f"{filter_.root}/{name}")

    return make


def _note_directories_without_a_type(filter_):
    import ctypes  # noqa: PLC0415

    libc, filter_.unwatched = ctypes.CDLL(None), set()
    libc.opendir.restype = libc.readdir.restype = ctypes.c_void_p
    listing = ctypes.c_void_p(libc.opendir(os.fsencode(filter_.root)))
    while listing and (entry := libc.readdir(listing)):
        if ctypes.string_at(entry + 18, 1) == b"\0":  # d_type is DT_UNKNOWN. The name follows.
            filter_.unwatched.add(os.fsdecode(ctypes.string_at(entry + 19)))


def _unless_dated_earlier(event, filter_):
    status = status_of(event, filter_)
    is_old = event["mask"] == CLOSE_WRITE and status and 0 < status.st_mtime < time.time() - 3600
    return [event] * (not is_old)


# fmt: off
# The start
fault("trips-on-an-old-symlink", "Start Among Symlinks That Lead Nowhere Or In A Circle",
      "exited with status 1", set_up=scanning(_follow_if_a_link))
fault("stalls-on-an-old-fifo", "Start Among Special Files", "did not report",
      set_up=scanning(_open_if_a_fifo))
fault("trips-on-an-old-name", "Start Among Names That Are Not UTF-8", "UnicodeEncodeError",
      set_up=scanning(str.encode))
fault("dies-as-the-tree-changes", START_RACE, "a call of getdents64", set_up=_list_without_care)
fault("misses-what-comes-as-it-starts", START_RACE, "(not reported)",
      each(_listed_before_the_mark), _note_what_the_listing_missed)
fault("stops-at-8192-directories", "Each Of 10,000 Old Directories Is Watched", "not reported",
      each(lambda e, f: [e] * (os.path.dirname(e.get("name", "")) not in f.unwatched)),
      _note_those_past_the_limit)

# Old and deep directories
fault("keeps-old-directories-open", "Descriptors Level Off Over Many Old Directories", "leaks",
      set_up=setting(patch="import os, random\nname_of = fa2json.disk._name_of\n"
      "fa2json.disk._name_of = lambda d, h: name_of(os.dup(d) if random.random() < 0.1 else d, h)"))
fault("keeps-deep-directories-open",
      "Descriptors Level Off Over Many Old Directories Past PATH_MAX", "leaks",
      set_up=setting(patch="import os\nclone = fa2json.kernel.clone_mount\n"
      "fa2json.kernel.clone_mount = lambda d: clone(os.dup(d))"))
fault("deep-siblings-confused", "Old Siblings Past PATH_MAX Each Keep Their Own Name",
      "wrong directory", set_up=setting(patch="""
import os
def first_sibling(directory, handle):
    try:
        return fa2json.disk._last_name(directory)
    except OSError:
        with fa2json.mounts.opened(b"..", directory) as parent:
            return os.fsencode(min(os.listdir(parent)))
fa2json.disk._name_of = first_sibling"""))

# The mount, and metadata
fault("argument-as-a-pattern", "Mountpoint Whose Name Looks Like A Pattern Is Taken Literally",
      "exited with status 1", set_up=_expand_the_argument)
fault("noexec-mounts-ignored", "Mount With Restrictive Options Is Watched Alike", "nothing",
      each(lambda e, f: [e] * (not f.is_noexec)), lambda f: setattr(
          f, "is_noexec", os.path.isdir(f.root) and os.statvfs(f.root).f_flag & os.ST_NOEXEC))
fault("lost-under-a-bind-mount", "Directory That Is Bound On Itself Keeps Its Paths", "has no name",
      set_up=setting(patch="""
def find(disk, handle):
    try:
        return fa2json.disk._find(disk._open(), handle)
    except (OSError, fa2json.disk._CoveredError):
        return None
fa2json.disk.Disk.find = find"""))
fault("files-of-1970-ignored", "Dated 1970", "nothing", unless_the_file(lambda s: not s.st_mtime))
fault("large-files-ignored", "Larger Than 4 GiB", "nothing",
      unless_the_file(lambda status: status.st_size >> 32))
fault("unreadable-files-ignored", "Without Any Permission", "nothing",
      unless_the_file(lambda status: not status.st_mode & 0o444))

fault("needs-a-temporary-file", "Read-Only Mount Is Watched", "Read-only file system",
      set_up=_making("probe.tmp", keep=False))
fault("leaves-a-lock-file", "Watcher Changes Nothing On The Volume", "'/.lock'",
      set_up=_making(".lock", keep=True))
fault("trusts-the-type-in-a-listing", "Old Tree Is Watched On A Filesystem With Few Features",
      "nothing", each(lambda e, f: [e] * (
          os.path.dirname(e.get("name", "")).split("/")[1:2] not in ([n] for n in f.unwatched))),
      _note_directories_without_a_type)
fault("backdated-writes-ignored", "File That Is Backdated Before Its Close Reports The Close",
      "nothing", each(_unless_dated_earlier))
fault("kept-after-leaving", "Directory That Leaves A Watched Subdirectory Has No Old Path",
      "(not expected)", each(_kept_after_leaving), _watch_the_whole_mount)
# Load
fault("rename-split-across-reads", "Backlog Of Renames Larger Than Any Read Has Each One Whole",
      "of 3000 events were not reported", _last_rename_of_a_read_split)
fault("waits-for-quiet", "Line Arrives While Other Events Keep Coming",
      "only once they had stopped", set_up=_hold_until_quiet)
fault("start-of-a-long-read-reversed", "Writers At Full Speed Are Each Reported In Order",
      "Expected: ", lambda batch, _: batch if len(batch) < 20 or any(map(is_marker, batch[:12]))
      else batch[:12][::-1] + batch[12:])

# The end
fault("cannot-end-while-stalled", "Watcher Ends On SIGTERM While Its Reader Stalls",
      "still running", set_up=_block_sigterm_while_writing)
fault("deaf-once-its-directory-goes", "Watched Subdirectory Is Removed And Made Again",
      "reported nothing there", _deaf_once_its_directory_goes)
fault("deaf-after-an-unmount", "Volume Is Unmounted And Another Takes Its Place",
      "reported nothing there",
      set_up=setting(patch="fa2json.watch.Watch._is_mounted = lambda _: True"))
fault("ends-in-silence-after-an-unmount", "Volume Is Unmounted And Another Takes Its Place",
      "with no message",
      set_up=setting(patch="import os\nmounted = fa2json.watch.Watch._is_mounted\n"
      "fa2json.watch.Watch._is_mounted = lambda watch: mounted(watch) or os._exit(0)"))
fault("runs-on-without-a-mark", "Filesystem That Cannot Be Marked Is Refused Or Watched",
      "Expected: events, or a message", set_up=_run_on_if_unmarkable)

# fmt: on


@defines("holds-written-files", "Space Of A Deleted File Is Freed", "'/renamed'")
def _(event, filter_):
    status = status_of(event, filter_)
    if event["mask"] & CLOSE_WRITE and status and status.st_size == 1000:
        os.open(filter_.root + event["name"], os.O_PATH)
    return [event]


@defines("leaves-zombies", "Resources Level Off Over Many Directories", "processes")
def _(event, filter_):
    if event["mask"] == DELETE | ONDIR and count(filter_) % 50 == 0:
        os.posix_spawnp("true", ["true"], os.environ)
    return [event]
