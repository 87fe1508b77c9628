"""Faulty watchers, each with the case that must catch it and words of that case's message."""

import contextlib
import json
import os
import re
import resource
import signal
import stat
import threading
import time
import unicodedata

from variant import (
    ATTRIB,
    CLOSE_WRITE,
    CREATE,
    DELETE,
    MODIFY,
    ONDIR,
    OVERFLOW,
    RENAME,
    count,
    defines,
    drop,
    each,
    every,
    fault,
    is_marker,
    lacks_a_path,
    masks,
    paths,
    setting,
    status_of,
    with_paths,
)

LOCKSTEP = "Generated Operations Are Each Reported Exactly"
BACKLOG = "Generated Backlogs Are Reported Exactly"
DIRECTORY_RENAME = RENAME | ONDIR


def moved(path, old, new):
    return new + path[len(old) :] if path.startswith(old + "/") else path


def mode_of(event, filter_, follow=False):
    status = status_of(event, filter_, follow)
    return status.st_mode if status else 0


def _reversed_but_for_markers(batch, _):
    time.sleep(0.001)  # So that a read has several events, however quick the machine.
    return [e for e in reversed(batch) if not is_marker(e)] + list(filter(is_marker, batch))


# fmt: off

# Bits
fault("no-ondir", "Making A Directory Reports CREATE And ONDIR", "(ONDIR is missing)",
      masks(lambda mask: mask & ~ONDIR))
fault("no-ondir-on-rename", "Moving A Directory Reports Both Paths", "(ONDIR is missing)",
      masks(lambda mask: RENAME if mask & RENAME else mask))
fault("ondir-on-every-delete", "Removing A File Reports DELETE", "ONDIR is set, but",
      masks(lambda mask: mask | ONDIR if mask & DELETE else mask))
fault("modify-for-close-write", "Appending To A File Reports CLOSE_WRITE", "CLOSE_WRITE is missing",
      masks(lambda mask: mask ^ CLOSE_WRITE | MODIFY if mask & CLOSE_WRITE else mask))
fault("attrib-with-every-write", "Appending Reports CLOSE_WRITE Alone", "ATTRIB is not expected",
      masks(lambda mask: mask | ATTRIB if mask & CLOSE_WRITE else mask))
fault("create-implies-close-write", "CREATE Comes At The Open, Not At The Close",
      "CLOSE_WRITE is not expected",
      masks(lambda mask: mask | CLOSE_WRITE if mask == CREATE else mask))
fault("merged-delete-dropped", "File Made And Deleted Has Both Bits", "DELETE is missing",
      masks(lambda mask: mask & ~DELETE if mask & CREATE else mask))
fault("merged-attrib-dropped", "Whole Life Of A File Has All Four Bits", "ATTRIB is missing",
      masks(lambda mask: mask & ~ATTRIB if mask & DELETE else mask))

# Events lost
fault("no-directory-attrib", "Changing The Mode Of A Directory Reports ATTRIB And ONDIR",
      "Received: nothing", drop(lambda event: event["mask"] == ATTRIB | ONDIR))
fault("root-ignored", "Changing The Mode Of The Root Names The Mountpoint", "Received: nothing",
      drop(lambda event: event.get("name") == ""))
fault("top-levels-only", "New Tree Is Reported At Every Level, Parents First", "(not reported)",
      drop(lambda event: event.get("name", "").count("/") > 2))
fault("depth-limit", "Path Of 300 Levels Is Whole", "Received: nothing",
      drop(lambda event: event.get("name", "").count("/") > 255))
fault("hidden-files-ignored", "Hidden", "Received: nothing",
      drop(lambda event: "/." in event.get("name", "")))
fault("backups-ignored", "Editor Backup", "Received: nothing",
      drop(lambda event: event.get("name", "").endswith("~")))
fault("loose-traversal-check", "Two Leading Dots", "Received: nothing",
      drop(lambda event: "/.." in event.get("name", "")))
fault("same-name-rename-dropped", "Moving A File Across Under The Same Name Is A Rename",
      "Received: nothing",
      drop(lambda e: "old" in e and os.path.basename(e["old"]) == os.path.basename(e["new"])))
fault("case-only-rename-dropped", "Changing Only The Case Of A Name Is A Rename",
      "Received: nothing", drop(lambda e: "old" in e and e["old"].lower() == e["new"].lower()))
fault("one-name-length-dropped", "Name Of Every Length Is Reported", "(not reported)",
      drop(lambda event: len(event.get("name", "")) == 172))
fault("invalid-names-skipped", "Latin-1 Text", "can be told apart",
      drop(lambda event: re.search("[\udc80-\udcff]", event.get("name", ""))))
fault("one-in-a-thousand-lost", "Burst Is Reported Whole And In Order", "not reported",
      each(lambda event, filter_: [event] * bool(count(filter_) % 1000)))
fault("overflow-swallowed", "Overflow Is Avoided Or Admitted", "No line with mask 0x4000",
      drop(lambda event: event["mask"] == OVERFLOW),
      setting(patch="fa2json.kernel.FAN_UNLIMITED_QUEUE = 0"))
fault("stale-after-overflow", "Overflow That Hides Renames Leaves No False Path Before Or After It",
      "wrong directory", set_up=setting(patch="fa2json.kernel.FAN_UNLIMITED_QUEUE = 0\n"
      "fa2json.tree.Tree.overflow = lambda tree: tree._backlog.pass_overflow()"))
fault("overflow-as-an-excuse", "Burst Is Reported Whole And In Order", "events were dropped",
      each(lambda event, filter_: [{"mask": OVERFLOW} if count(filter_) == 2000 else event]))
fault("vanished-files-skipped", "File Made And Then Renamed Keeps Its First Name", "not reported",
      each(lambda event, f: [event] * bool(not event["mask"] & CREATE or mode_of(event, f))))
fault("special-files-skipped", "Bound Socket", "Received: nothing",
      each(lambda event, filter_: [event] * (not stat.S_ISSOCK(mode_of(event, filter_)))))

# Events invented or repeated
fault("renames-twice", "Renaming A File Reports RENAME Alone", "(repeated)",
      each(lambda event, _: [event] * (2 if event["mask"] & RENAME else 1)))
fault("one-in-a-thousand-twice", "Concurrent Writers In One Directory Are Each Reported Once",
      "(repeated)", each(lambda event, filter_: [event] * (1 if count(filter_) % 1000 else 2)))
fault("delete-with-rename", "Renaming Over A File Reports No DELETE", "(not expected)",
      each(lambda e, _: [{"mask": DELETE, "name": e["new"]}, e] if "new" in e else [e]))
fault("parent-attrib-invented", "Deleting A Nested File Reports DELETE Alone", "(not expected)",
      each(lambda e, _: [e, {"mask": ATTRIB | ONDIR, "name": os.path.dirname(e["name"])}]
           if e["mask"] & DELETE else [e]))
fault("reads-as-writes", "Reading A File Is Silent", "(not expected)",
      masks(lambda mask: mask | CLOSE_WRITE if mask & 0x10 else mask),
      setting(patch="fa2json.backlog._REPORTED |= 0x10"))
fault("modify-as-close-write", "Truncating By Path Is Silent", "(not expected)",
      masks(lambda mask: mask | CLOSE_WRITE if mask & MODIFY else mask),
      setting(patch="fa2json.backlog._REPORTED |= 0x2"))

# Renames
fault("sides-swapped", "Moving A File Reports Both Paths", "old and new are swapped",
      each(lambda e, _: [e | {"old": e["new"], "new": e["old"]}] if "old" in e else [e]))
fault("one-parent-for-both-sides", "Moving A File Up Gives Each Side Its Own Parent",
      "new has the wrong directory",
      each(lambda e, _: [e | {"new": f"{e['old'].rpartition('/')[0]}/{os.path.basename(e['new'])}"}]
           if "old" in e else [e]))
fault("rename-as-delete-and-create", "Moving A File Reports Both Paths", "Expected: RENAME",
      each(lambda e, _: [{"mask": DELETE, "name": e["old"]}, {"mask": CREATE, "name": e["new"]}]
           if "old" in e else [e]))
fault("rename-in-two-halves", "Chained Renames Are Two Whole Events In Order", "is missing",
      each(lambda e, _: [{"mask": e["mask"], key: e[key]} for key in ("old", "new")]
           if "old" in e else [e]))
fault("descendants-stale", "Deep Descendant Of A Renamed Directory Has The New Path",
      "wrong directory", set_up=setting(patch="""
kept, missing = {}, fa2json.tree.Tree.__missing__
fa2json.tree.Tree.__missing__ = lambda tree, d: kept.get(d) or kept.setdefault(d, missing(tree, d))
move = fa2json.tree.Tree.move
def forgetful(tree, d, *rest):
    for each in [d, *(child for child, place in tree._places.items() if place[0] == d)]:
        kept.pop(each, None)
    return move(tree, d, *rest)
fa2json.tree.Tree.move = forgetful"""))
fault("dropped-rename-unnoticed", "Paths Are Right After The Kernel Dropped A Repeated Rename",
      "wrong directory", set_up=setting(patch="move = fa2json.tree.Tree.move\n"
      "fa2json.tree.Tree.move = lambda tree, d, old, new, left: move(tree, d, old, new, None)"))
fault("guesses-after-a-round-trip", "Event Between Two Dropped Renames Has No False Path",
      "wrong directory", set_up=setting(patch="places = fa2json.tree.Tree._possible_places\n"
      "fa2json.tree.Tree._possible_places = lambda tree, d: "
      "{tree._places[d]} if d in tree._wanderers else places(tree, d)"))
fault("doubt-not-admitted", "Event Between Two Dropped Renames Has No False Path", "has no name",
      drop(lambda event: event["mask"] == OVERFLOW))
fault("guesses-which-rename-replaced", "Old Directory Replaced While Open Has No False Path",
      "wrong directory", set_up=setting(patch="at = fa2json.tree.Tree._replaced_at\n"
      "fa2json.tree.Tree._replaced_at = lambda *a: set(sorted(at(*a), key=lambda p: p[1])[-1:])"))
fault("old-directories-as-they-are-now",
      "Old Directory Keeps The Path From Before An Ancestor Was Renamed", "wrong directory",
      set_up=setting(patch="look_up = fa2json.tree.Tree._look_up\nfa2json.tree.Tree._look_up = "
      "lambda tree, d: {tree._disk.find(d)} - {None} or look_up(tree, d)"))
fault("trusts-the-disk-without-reading-again", "Creation Of A File In An Old Tree Is Raced",
      "system calls, the last being ", set_up=setting(patch="look_up = fa2json.tree.Tree._look_up\n"
      "fa2json.tree.Tree._look_up = lambda tree, d: {tree._backlog.next_departure(d) "
      "or tree._disk.find(d)} - {None} or look_up(tree, d)"))
fault("looks-ahead-one-read", "Old Directory Keeps Its Path Though Its Rename Is Many Reads Away",
      "wrong directory", set_up=setting(patch="fa2json.backlog.read_all = lambda group: "
      "fa2json.records.decode(fa2json.records.os.read(group, 65536)) "
      "if fa2json.backlog.select.select([group], [], [], 0)[0] else []"))
fault("replaced-directory-unknown", "Old Directory Emptied And Then Replaced Keeps Its Path",
      "has no name", set_up=setting(patch="fa2json.tree.possible_places = lambda _: {}"))

# Names
fault("trimmed", "Trailing Space", "cut short by 1", paths(str.rstrip))
fault("lower-case", "Mixed Case", "differs from character 2", paths(str.lower))
fault("composed", "Decomposed Accent", r"'\xe9' for 'e\u0301'",
      paths(lambda path: unicodedata.normalize("NFC", path)))
fault("backslash-as-slash", "Backslash", "differs", paths(lambda path: path.replace("\\", "/")))
fault("escaped-twice", "Double Quote", "differs", paths(lambda path: json.dumps(path)[1:-1]))
fault("old-escaped-twice", "Newline", "old differs",
      paths(lambda path: json.dumps(path)[1:-1], ["old"]))
fault("parent-not-decoded", "Three-Byte Characters", "wrong directory",
      paths(lambda path: os.fsencode(path.rpartition("/")[0]).decode("latin-1")
            + "/" + os.path.basename(path)))
fault("astral-characters-lost", "Four-Byte Characters", "differs",
      paths(lambda path: re.sub("[\U00010000-\U0010ffff]", "\ufffd", path)))
fault("percent-decoded", "Percent Encoding", "differs", paths(lambda p: p.replace("%20", " ")))
fault("deleted-suffix-stripped", "Deleted Suffix", "cut short",
      paths(lambda path: path.replace(" (deleted)", "")))
fault("names-cut-at-254", "255 Bytes", "cut short by 1",
      paths(lambda path: "/".join(name[:254] for name in path.split("/"))))
fault("paths-cut-at-1024", "Path Past 1,024 Bytes Is Whole", "cut short", paths(lambda p: p[:1024]))
fault("paths-cut-at-4096", "Name That Takes A Path Past PATH_MAX Is Whole", "cut short",
      paths(lambda path: path[:4040]))
fault("paths-cut-at-8192", "Rename Between Paths Of 16 KiB Is Whole", "cut short",
      paths(lambda path: path[:8192]))
fault("invalid-bytes-replaced", "Bytes That UTF-8 Never Uses", "can be told apart",
      paths(lambda path: os.fsencode(path).decode(errors="replace")))
fault("invalid-bytes-replaced-in-new", "Lone Continuation Bytes", "can be told apart",
      paths(lambda path: os.fsencode(path).decode(errors="replace"), ["new"]))
fault("invalid-bytes-raw", "Overlong Encodings", "is not valid UTF-8",
      set_up=setting(encode=lambda e: os.fsencode(json.dumps(e, ensure_ascii=False)) + b"\n"))
fault("control-bytes-raw", "Every Control Byte", "is not JSON",
      set_up=setting(encode=lambda e: json.dumps(e).encode().replace(b"\\u001f", b"\x1f") + b"\n"))
fault("mountpoint-removed-twice", "Path That Repeats The Mountpoint Keeps Both", "Received",
      each(lambda event, filter_: [with_paths(event, lambda p: p.replace(filter_.root, ""))]))
fault("mountpoint-from-the-mount-table", "Mountpoint With An Awkward Name Is Spelt Exactly",
      "outside the volume", set_up=lambda f: setattr(f, "prefix", f.root.replace(" ", "\\040")))
fault("symlinks-resolved", "Symlink To A File Is Reported Under Its Own Name", "'/dir/file'",
      each(lambda e, f: [with_paths(e, lambda p: os.path.realpath(f.root + p)[len(f.root):])]))
fault("ondir-through-symlinks", "Symlink To A Directory Has No ONDIR", "ONDIR is set, but",
      each(lambda e, f: [e | {"mask": e["mask"] | ONDIR * stat.S_ISDIR(mode_of(e, f, True))}]))

# These do not spare the suite's markers
fault("deleted-suffix-on-every-removal", "Removing A File Reports DELETE", "has ' (deleted)' added",
      every(lambda e, _: [e | {"name": e["name"] + " (deleted)"} if e["mask"] & DELETE else e]))
fault("parent-attrib-with-every-create", "Writing A New File Reports CREATE And CLOSE_WRITE",
      "(not expected)", every(lambda e, _: [e, {"mask": ATTRIB | ONDIR, "name": os.path.dirname(
          e["name"]).rstrip("/")}] if e["mask"] & CREATE else [e]))
fault("loss-line-after-every-event", "Making A Directory Reports CREATE And ONDIR",
      "none can have been", every(lambda event, _: [event, {"mask": OVERFLOW}]))
fault("loss-line-after-an-exchange", "Exchanging Two Directories Reports Two Renames",
      "none can have been", each(lambda e, f: [e] + [{"mask": OVERFLOW}] * (
          "old" in e and os.path.lexists(f.root + e["old"]))))
fault("hangs-on-rename", "Moving A File Reports Both Paths", "did not report",
      every(lambda event, _: time.sleep(600) if event["mask"] & RENAME else [event]))
fault("hangs-on-delete", "Removing A File Reports DELETE", "did not report",
      every(lambda event, _: time.sleep(600) if event["mask"] & DELETE else [event]))
fault("exits-on-attrib", "Changing The Mode Of A File Reports ATTRIB", "exited with status 3",
      every(lambda event, _: os._exit(3) if event["mask"] & ATTRIB else [event]))

# Order
fault("each-read-reversed", "Concurrent Writers In One Directory Are Each Reported Once",
      "out of order", _reversed_but_for_markers)
fault("sorted-by-name", "Names Are Not Sorted", "out of order",
      lambda batch, _: sorted(batch, key=lambda e: (is_marker(e), e.get("name", ""))))
fault("renames-last", "Kinds Of Event Are Not Grouped", "out of order",
      lambda batch, _: sorted(batch, key=lambda e: (is_marker(e), "old" in e)))
fault("repeats-in-a-read-dropped", "Writes Of Separate Processes Are Each Reported", "or lost",
      lambda batch, _: list({json.dumps(event): event for event in batch}.values()))

# The process
fault("argument-leaks", "Trailing Slash Does Not Leak", "'//dir'",
      set_up=lambda filter_: setattr(filter_, "prefix", filter_.arguments[0]))
fault("relative-argument-leaks", "Dot Means The Current Directory", "not an absolute path",
      set_up=lambda f: setattr(f, "prefix", os.path.normpath(f.arguments[0])))
fault("symlink-argument-leaks", "Symlink To The Mountpoint Is Resolved", "'/link/dir'",
      set_up=lambda f: setattr(f, "prefix", os.path.abspath(f.arguments[0])))
fault("fails-with-status-0", "No Argument Is Refused", "exited with status 0",
      set_up=setting(exit_status=lambda _: 0))
fault("fails-silently", "Missing Path Is Refused", "printed nothing",
      set_up=setting(stderr=os.devnull))
fault("ignores-sigterm", "Watcher Ends On SIGTERM", "still running",
      set_up=lambda f: (signal.signal(signal.SIGTERM, signal.SIG_IGN),
                        setattr(f, "exit_status", lambda code: max(code, 0) or time.sleep(600))))
fault("segfaults-on-sigterm", "Watcher Ends On SIGTERM", "it was killed by SIGSEGV",
      set_up=lambda _: (resource.setrlimit(resource.RLIMIT_CORE, (0, 0)), signal.signal(
          signal.SIGTERM, lambda *_: os.kill(os.getpid(), signal.SIGSEGV))))
fault("child-aborts-on-sigterm", "Watcher Ends On SIGTERM", "it was killed by SIGABRT",
      set_up=setting(patch="import os, resource, signal\n"
      "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\nfa2json.watch._STOP_SIGNALS = (2,)\n"
      "signal.signal(signal.SIGTERM, lambda *_: os.abort())"))
fault("ignores-sigint", "Watcher Ends On SIGINT", "still running",
      set_up=lambda f: (signal.signal(signal.SIGINT, signal.SIG_IGN),
                        setattr(f, "patch", "fa2json.watch._STOP_SIGNALS = ()")))
fault("deaf-after-a-signal", "Watcher Hears The Next Event Once After STOP And CONT",
      "did not report", lambda batch, filter_: [] if filter_.memory else batch,
      lambda f: signal.signal(signal.SIGCONT, lambda *_: count(f)))
fault("leaks-memory", "Resources Level Off Over Many Directories", "bytes of memory",
      set_up=setting(patch="end = fa2json.backlog.Backlog.end_round\n"
      "fa2json.backlog.Backlog.end_round = lambda backlog: end(backlog)[:0]"))
# fmt: on


def in_background(work):
    def forever():
        while True:
            work()

    return lambda _: threading.Thread(target=forever, daemon=True).start()


def _beat_between_lines(filter_):
    lock, write = threading.Lock(), filter_.write

    def write_alone(data):
        with lock:
            write(data)

    filter_.write = write_alone
    in_background(lambda: (time.sleep(0.05), write_alone(b'{"mask":32}\n')))(filter_)


fault("spins", "Watcher Is Idle After Events", "of a CPU", set_up=in_background(os.sched_yield))
fault(
    "heartbeat",
    "Watcher Is Idle After Events",
    "keeps printing",
    set_up=_beat_between_lines,
)


@defines("leaks-descriptors", "Resources Level Off Over Many Files", "leaks")
def _(event, filter_):
    if event["mask"] & RENAME and count(filter_) % 100 == 0:
        os.dup(2)
    return [event]


@defines("remembers-every-name", "Resources Level Off Over Many Files", "bytes of memory")
def _(event, filter_):
    if event["mask"] & RENAME:
        filter_.memory.setdefault("names", []).append(event["old"])
    return [event]


@defines("keeps-directories-open", "Resources Level Off Over Many Directories", "leaks")
def _(event, filter_):
    if event["mask"] == CREATE | ONDIR and mode_of(event, filter_) and count(filter_) % 10 == 0:
        with contextlib.suppress(OSError):
            os.open(filter_.root + event["name"], os.O_PATH)
    return [event]


@defines("first-name-of-an-inode", "Write Is Reported Under The Link That Was Used", "'/a/file'")
def _(event, filter_):
    status = status_of(event, filter_)
    if not status or (event["mask"] & CREATE and not event["mask"] & CLOSE_WRITE):
        return [event]
    return [event | {"name": filter_.memory.setdefault(status.st_ino, event["name"])}]


@defines("opens-its-subjects", "FIFO", "did not report")
def _(event, filter_):
    if stat.S_ISFIFO(mode_of(event, filter_)):
        os.close(os.open(filter_.root + event["name"], os.O_RDONLY))
    return [event]


@defines("crashes-on-dangling-links", "Dangling Symlink", "FileNotFoundError")
def _(event, filter_):
    if stat.S_ISLNK(mode_of(event, filter_)):
        os.stat(filter_.root + event["name"])
    return [event]


@defines("old-path-kept", "Removing A File From A Moved Directory Reports Its New Path", "/dir_b/")
def _(event, filter_):
    if event["mask"] == DIRECTORY_RENAME:
        filter_.memory[event["new"]] = event["old"]
    for new, old in filter_.memory.items():
        if event.get("name", "").startswith(new):
            event = event | {"name": moved(event["name"], new, old)}
    return [event]


@defines("neighbour-rewritten", "Neighbour Whose Name Starts The Same Keeps Its Path", "'/xb/2'")
def _(event, filter_):
    if event["mask"] == DIRECTORY_RENAME:
        filter_.memory = {"old": event["old"], "new": event["new"]}
    elif filter_.memory and event.get("name", "").startswith(filter_.memory["old"]):
        return [event | {"name": event["name"].replace(*filter_.memory.values(), 1)}]
    return [event]


@defines("silent-after-atomic-save", "File Is Still Watched After Atomic Saves", "nothing")
def _(event, filter_):
    if "new" in event:
        count(filter_, event["new"])
    return [event] * (filter_.memory.get(event.get("name"), 0) < 2)


@defines("recreated-directory-ignored", "Recreated Directory Is Watched Again", "nothing")
def _(event, filter_):
    if event["mask"] == DELETE | ONDIR:
        filter_.memory[event["name"]] = True
    return [event] * (os.path.dirname(event.get("name", "")) not in filter_.memory)


@defines("deleted-suffix-added", "Closing A Deleted File Reports The Name That It Had", "added")
def _(event, filter_):
    gone = event["mask"] == CLOSE_WRITE and not mode_of(event, filter_)
    return [event | {"name": event["name"] + " (deleted)"} if gone else event]


@defines("delete-waits-for-close", "Deleting An Open File Is Reported Before Its Close", "nothing")
def _(event, filter_):
    # The suite, which holds the file, is the parent of our parent.
    with open(f"/proc/{os.getppid()}/stat") as keeper:
        folder = f"/proc/{keeper.read().split()[3]}/fd"
    held = set()
    for number in os.listdir(folder):
        with contextlib.suppress(OSError):
            held.add(os.readlink(f"{folder}/{number}"))
    gone = f"{filter_.root}{event.get('name')} (deleted)"
    return [event] * (not event["mask"] & DELETE or gone not in held)


@defines("tail-of-a-longer-name", "Short Name After A Long One Has Nothing Of It", "added")
def _(event, filter_):
    name = event.get("name", "")
    filter_.memory["buffer"] = name + filter_.memory.get("buffer", "")[len(name) :]
    return [event | {"name": filter_.memory["buffer"]}]


@defines("debounced", "File Written Again And Again Is Reported Each Time", "nothing")
def _(event, filter_):
    last, filter_.memory = filter_.memory, event
    was_written = last.get("name") == event.get("name") and last.get("mask", 0) & CLOSE_WRITE
    repeat = was_written and event["mask"] == CLOSE_WRITE
    return [event] * (not repeat)


@defines("exchange-as-one-rename", "Exchanging Two Files Reports Two Renames", "(not reported)")
def _(event, filter_):
    last, filter_.memory = filter_.memory, event
    return [event] * (not ("old" in event and event["old"] == last.get("new")))


@defines(
    "link-count-as-attrib", "Making A Hard Link Reports CREATE Of The New Name Alone", "ATTRIB"
)
def _(event, filter_):
    linked = (status := status_of(event, filter_)) and status.st_nlink == 2
    return [event, *[event | {"mask": ATTRIB}] * bool(linked and event["mask"] == CREATE)]


@defines("other-users-ignored", "File Made By Another User Is Reported", "nothing")
def _(event, filter_):
    theirs = (status := status_of(event, filter_)) and status.st_uid
    return [event] * (not theirs)


def _paths_of_the_reading(batch, _):
    for at, event in enumerate(batch):
        if event["mask"] == DIRECTORY_RENAME and not lacks_a_path(event):
            ends = event["old"], event["new"]
            batch[:at] = [with_paths(e, lambda p, ends=ends: moved(p, *ends)) for e in batch[:at]]
    return batch


def _lost_with_their_directory(batch, _):
    gone = {event.get("name") for event in batch if event["mask"] == DELETE | ONDIR} - {None}
    return [{"mask": e["mask"]} if os.path.dirname(e.get("name", "")) in gone else e for e in batch]


def _flushed_by_create(batch, filter_):
    held = filter_.memory.pop("held", []) + batch
    if any(event["mask"] & (CREATE | CLOSE_WRITE | ATTRIB | DELETE) for event in batch):
        return held
    filter_.memory["held"] = held
    return []


def _like_the_last_line_dropped(batch, filter_):
    kept = []
    for event in batch:
        kept += [event] * (event != filter_.memory)
        filter_.memory = event
    return kept


def _existing_files_announced(batch, filter_):
    names = os.listdir(filter_.root) if count(filter_) == 1 else []
    return [{"mask": CREATE, "name": f"/{name}"} for name in names if name[0] != "."] + batch


def _write_once(data):
    os.set_blocking(1, False)
    try:
        os.write(1, data)
    except BlockingIOError:
        os.sched_yield()


def _write_ignoring_errors(data):
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    try:
        os.write(1, data)
    except BrokenPipeError:
        os.sched_yield()


# fmt: off
fault("path-of-the-reading", "File Keeps The Path From Before Its Directory Was Renamed",
      "it was '/d' at the time", _paths_of_the_reading)
fault("removed-tree-loses-names", "Removed Tree Reports Every Entry, Children First", "has no name",
      _lost_with_their_directory)
fault("renames-not-flushed", "Each Kind Of Event Arrives With No Further Traffic",
      "held in a buffer", _flushed_by_create)
fault("like-the-last-line-dropped", "Event Just Like The Last One Is Reported Too",
      "Received: nothing", _like_the_last_line_dropped)
fault("existing-files-announced", "Files That Exist At The Start Are Not Reported",
      "(not expected)", _existing_files_announced)
fault("lines-torn", "Slow Reader Gets Every Line Whole", "Make Many Files",
      set_up=setting(write=_write_once))
fault("outlives-its-reader", "Watcher Does Not Outlive Its Reader", "still running",
      set_up=setting(write=_write_ignoring_errors))
fault("copied-content-unreported", "Copying A Tree Is Explained", "no CLOSE_WRITE was reported",
      masks(lambda mask: mask & ~CLOSE_WRITE))
fault("lock-files-ignored", "Starting A Git Repository And Committing Are Explained",
      "no CREATE or RENAME brought it", drop(lambda event: ".lock" in str(event)))
# fmt: on


# No written case has the history that these need.


@defines("delete-lost-after-chmod", LOCKSTEP, "Expected: DELETE")
def _(event, filter_):
    last, filter_.memory = filter_.memory, event
    rare = last.get("mask") == ATTRIB and event["mask"] == DELETE and last["name"] == event["name"]
    return [event] * (not rare)


@defines("sixth-rename-of-a-directory", LOCKSTEP, "(ONDIR is missing)")
def _(event, filter_):
    if event["mask"] & DELETE:
        filter_.memory.pop(event["name"], None)
    if event["mask"] != DIRECTORY_RENAME:
        return [event]
    times = filter_.memory[event["new"]] = filter_.memory.pop(event["old"], 0) + 1
    return [event | {"mask": RENAME} if times == 6 else event]


@defines("three-hundredth-delete", LOCKSTEP, "Received: nothing")
def _(event, filter_):
    return [event] * (not event["mask"] & DELETE or count(filter_) != 300)


def _write_hoisted_over_a_rename(batch, _):
    for at in range(len(batch) - 1):
        first, second = batch[at : at + 2]
        if first["mask"] == RENAME and second["mask"] == CLOSE_WRITE:
            batch[at : at + 2] = second, first
    return batch


fault("write-hoisted-over-a-rename", BACKLOG, "out of order", _write_hoisted_over_a_rename)
