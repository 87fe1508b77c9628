"""What the maintainer of each faulty watcher ought to be told.

These are model-labelled from the code of each fault, not from what the suite says of it. A watcher
stands under two causes only where its one fault has two symptoms.
"""

_WATCHERS = {
    "accepts-bad-argument": "fails-with-status-0 fails-silently runs-on-without-a-mark",
    "buffered": "renames-not-flushed",
    "busy-when-idle": "spins",
    "changes-the-volume": "leaves-a-lock-file",
    "crashes-on-signal": "segfaults-on-sigterm child-aborts-on-sigterm",
    "deaf-once-replaced": """deaf-once-its-directory-goes deaf-after-an-unmount
        ends-in-silence-after-an-unmount fails-silently""",
    "deleted-suffix": """deleted-suffix-stripped deleted-suffix-on-every-removal
        deleted-suffix-added""",
    "exits-at-start": "trips-on-an-old-symlink trips-on-an-old-name",
    "exits-on-attrib": "exits-on-attrib",
    "exits-on-special-files": "crashes-on-dangling-links",
    "exits-on-unusual-mounts": "argument-as-a-pattern needs-a-temporary-file",
    "false-loss": "overflow-as-an-excuse loss-line-after-every-event loss-line-after-an-exchange",
    "guessed-path": """dropped-rename-unnoticed guesses-after-a-round-trip
        guesses-which-rename-replaced""",
    "hangs-at-start": "stalls-on-an-old-fifo",
    "hangs-on-delete": "hangs-on-delete",
    "hangs-on-pause": "deaf-after-a-signal",
    "hangs-on-rename": "hangs-on-rename",
    "hangs-on-special-files": "opens-its-subjects",
    "holds-deleted-files": "holds-written-files",
    "ignores-signal": "ignores-sigterm ignores-sigint cannot-end-while-stalled",
    "invalid-utf8-confused": "invalid-bytes-replaced invalid-bytes-replaced-in-new",
    "invented-attrib": """attrib-with-every-write parent-attrib-invented
        parent-attrib-with-every-create link-count-as-attrib""",
    "invented-close-write": "create-implies-close-write reads-as-writes modify-as-close-write",
    "invented-create": "existing-files-announced",
    "invented-delete": "delete-with-rename",
    "leaks-descriptors": """leaks-descriptors keeps-directories-open keeps-old-directories-open
        keeps-deep-directories-open""",
    "leaks-memory": "leaks-memory remembers-every-name",
    "leaks-threads": "leaves-zombies",
    "long-path-cut": "names-cut-at-254 paths-cut-at-1024 paths-cut-at-4096 paths-cut-at-8192",
    "lost-after-earlier-events": """one-in-a-thousand-lost silent-after-atomic-save debounced
        recreated-directory-ignored delete-waits-for-close like-the-last-line-dropped
        delete-lost-after-chmod three-hundredth-delete""",
    "lost-in-a-large-tree": "stops-at-8192-directories",
    "lost-in-backlog": "vanished-files-skipped repeats-in-a-read-dropped",
    "lost-on-close-write": "modify-for-close-write copied-content-unreported",
    "lost-on-deep-paths": "top-levels-only depth-limit",
    "lost-on-directories": "no-directory-attrib",
    "lost-on-long-paths": "one-name-length-dropped",
    "lost-on-rename": "same-name-rename-dropped exchange-as-one-rename",
    "lost-on-root": "root-ignored",
    "lost-on-special-files": "special-files-skipped",
    "lost-on-unusual-metadata": """other-users-ignored files-of-1970-ignored large-files-ignored
        unreadable-files-ignored backdated-writes-ignored""",
    "lost-on-unusual-mounts": "noexec-mounts-ignored trusts-the-type-in-a-listing",
    "lost-on-unusual-names": """hidden-files-ignored backups-ignored loose-traversal-check
        case-only-rename-dropped invalid-names-skipped lock-files-ignored""",
    "merged-bits-lost": "merged-delete-dropped merged-attrib-dropped",
    "name-altered": """trimmed lower-case composed backslash-as-slash escaped-twice
        old-escaped-twice parent-not-decoded astral-characters-lost percent-decoded""",
    "no-path": "doubt-not-admitted lost-under-a-bind-mount overflow-swallowed",
    "no-path-once-gone": "replaced-directory-unknown removed-tree-loses-names looks-ahead-one-read",
    "ondir-missing": "no-ondir no-ondir-on-rename sixth-rename-of-a-directory",
    "ondir-on-file": "ondir-on-every-delete ondir-through-symlinks",
    "out-of-order": """each-read-reversed sorted-by-name renames-last write-hoisted-over-a-rename
        start-of-a-long-read-reversed""",
    "outlives-reader": "outlives-its-reader",
    "path-of-the-reading": """old-directories-as-they-are-now looks-ahead-one-read
        path-of-the-reading""",
    "prints-when-idle": "heartbeat",
    "race": "trusts-the-disk-without-reading-again",
    "race-at-start": "dies-as-the-tree-changes misses-what-comes-as-it-starts",
    "rename-split": "rename-as-delete-and-create rename-in-two-halves rename-split-across-reads",
    "rename-swapped": "sides-swapped",
    "repeated": "renames-twice one-in-a-thousand-twice",
    "silent-overflow": "overflow-swallowed",
    "stale-path": """stale-after-overflow descendants-stale dropped-rename-unnoticed old-path-kept
        neighbour-rewritten kept-after-leaving""",
    "torn-lines": "lines-torn",
    "unescaped-character": "control-bytes-raw",
    "unescaped-invalid-utf8": "invalid-bytes-raw",
    "waits-for-quiet": "waits-for-quiet",
    "wrong-path": """one-parent-for-both-sides mountpoint-removed-twice symlinks-resolved
        first-name-of-an-inode tail-of-a-longer-name deep-siblings-confused""",
    "wrong-prefix": """mountpoint-from-the-mount-table argument-leaks relative-argument-leaks
        symlink-argument-leaks""",
}


def causes_of(name):
    return {cause for cause, names in _WATCHERS.items() if name in names.split()}
