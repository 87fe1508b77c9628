# The functions of a shell reproducer. Each script gets the first block and those that it uses.
# shellcheck shell=bash disable=SC2154

# It runs in namespaces of its own, so nothing that it mounts or starts can outlive it.
if [ -z "${REPRODUCER_SCRATCH:-}" ]; then
    [ $# -gt 0 ] && [ "$EUID" = 0 ] || { echo "usage: sudo bash $0 WATCHER [ARGUMENT...]" >&2; exit 2; }
    command -v "$1" >/dev/null || { echo "$0: cannot run $1" >&2; exit 2; }
    scratch=$(realpath "$(mktemp -dt fa2json-reproducer-XXXXXXXXX)") && trap 'rmdir "$scratch"' EXIT || exit 2
    REPRODUCER_SCRATCH=$scratch unshare --mount-proc --pid --kill-child bash "$0" "$@"
    exit
fi
scratch=$REPRODUCER_SCRATCH watcher=("$@") folder=$PWD batch='' markers=0 timeout=${TIMEOUT:-$timeout}
trap 'exit 130' INT
trap 'exit 0' TERM
mount -t tmpfs none "$scratch" && mkfifo "$scratch/input" "$scratch/pipe" || exit 2
exec 98<>"$scratch/input" # The watcher's standard input stays open and silent.

mount_volume() { # NAME OPTIONS [OPTIONS OF MKFS]
    signal KILL
    mountpoint=$scratch/$1 watched=$scratch/$1 features=${3:-}
    mkdir -p "$mountpoint" && new_filesystem && cd "$mountpoint" || exit 2
    [ -z "$2" ] || mount -o "remount,$2" "$mountpoint" || exit 2
    restart_watcher
}

new_filesystem() {
    [ "$filesystem" != tmpfs ] || { mount -t tmpfs -o mode=755 none "$mountpoint"; return; }
    truncate -s 512M "$scratch/image" && PATH=$PATH:/usr/sbin:/sbin "mkfs.$filesystem" -q $features "$scratch/image" &&
        mount -o loop "$scratch/image" "$mountpoint" && rm "$scratch/image" &&
        rm -df "$mountpoint/lost+found"
}

processes() { # The watcher's are those in a session that began in this namespace.
    local file line fields
    for file in /proc/[0-9]*/stat; do
        read -r line 2>/dev/null <"$file" && read -ra fields <<<"${line##*) }" &&
            [ "${fields[3]}" != 0 ] && [ "${fields[0]}" != Z ] && echo "${line%% *}"
    done
}

signal() {
    # shellcheck disable=SC2046
    kill "-$1" $(processes) 2>/dev/null
}

start_watcher() { # ARGUMENT FOLDER [WRAPPER...]
    signal KILL
    while [ "$(processes)" ]; do :; done
    wait 2>/dev/null
    rm -f "$scratch/status"
    : >"$scratch/output"
    (
        # It must not inherit the files that the steps hold open.
        for open in /proc/"$BASHPID"/fd/*; do [[ ${open##*/} = @([012]|99) ]] || eval "exec ${open##*/}>&-"; done
        cd "$2" || exit
        cat "$scratch/pipe" >>"$scratch/output" &
        echo $! >"$scratch/reader"
        (trap - INT QUIT; exec setsid "${@:3}" "${watcher[@]}" "$1") <"$scratch/input" >"$scratch/pipe" 2>&99 99>&-
        echo $? >"$scratch/status"
    ) 99>&2 2>/dev/null &
    until [ "$(processes)" ] || [ -s "$scratch/status" ]; do :; done
}

restart_watcher() { # [ARGUMENT [FOLDER]]
    start_watcher "${1:-$mountpoint}" "${2:-$folder}"
    settle again
}

settle() { # Makes a marker, and waits until the watcher reports it. With "again", makes more.
    [ -z "$batch" ] || return 0
    local name=.marker_7$BASHPID$((++markers))0 end=$((SECONDS + timeout + 1)) tries=0
    flock "$watched/${name}0" true # One event, where touch would give three.
    until grep -aqF "$name" "$scratch/output"; do
        [ "$(processes)" ] || finish
        [ $SECONDS -lt $end ] || finish "It did not report a new file within $timeout s."
        [ -z "${1:-}" ] || { sleep 0.02; flock "$watched/$name$((++tries))" true; }
    done
    [ -z "$lateness" ] || sleep "$lateness"
}

forget_output() {
    : >"$scratch/output"
}

finish() { # [REMARK]
    local line mask bits each lines
    until [ "$(processes)" ] || [ -s "$scratch/status" ]; do :; done
    sleep 0.05 # Its last lines are still in the pipe.
    printf 'Expected:\n%s\nReceived:\n' "$expected"
    mapfile -t lines < <(grep -av '\.marker_7' "$scratch/output")
    for line in "${lines[@]:0:20}"; do
        bits='' mask=0
        [[ $line =~ \"mask\"[[:space:]]*:[[:space:]]*([0-9]+) ]] && mask=${BASH_REMATCH[1]}
        for each in CREATE=256 ATTRIB=4 CLOSE_WRITE=8 DELETE=512 RENAME=268435456 Q_OVERFLOW=16384 ONDIR=1073741824; do
            ((mask & ${each#*=})) && bits+="|${each%=*}"
        done
        printf '  %s  %s\n' "${bits#|}" "${line//"$mountpoint"/}"
    done
    echo "  Lines in all: ${#lines[@]}. Without the mountpoint, which is $mountpoint"
    [ "$(processes)" ] || echo "  It ended with status $(<"$scratch/status")."
    [ -z "${1:-}" ] || echo "  $1"
    kill -TERM 1 # A step may have called this from a subshell.
    exit
}

repeat() { # COUNT TEXT
    for _ in $(seq "$1"); do printf %s "$2"; done
}

make_directories() ( # PATH. It goes one level at a time, so any length will do.
    IFS=/ read -rd '' -a names < <(printf %s "$1")
    for name in "${names[@]}"; do
        [ -d "./$name" ] || { mkdir "./$name"; settle; }
        cd -P "./$name" || exit
    done
)

enter() { # PATH, of any length
    IFS=/ read -rd '' -a names < <(printf %s "$1")
    for name in "${names[@]}"; do cd -P "./$name" || exit; done
}

begin_batch() {
    batch=open
}

end_batch() {
    batch=''
}

pause_watcher() {
    sleep 0.05 # It first goes back to waiting for events.
    signal STOP
    sleep 0.05
    batch=open
}

resume_watcher() {
    batch=''
    signal CONT
    settle again
}

stop_reading() {
    kill -STOP "$(<"$scratch/reader")"
    batch=open
}

resume_reading() {
    sleep 1 # Its pipe fills meanwhile.
    kill -CONT "$(<"$scratch/reader")"
    batch=''
}

wait_for_a_line() { # PATH. No marker follows, so nothing can push the line out.
    local end=$((SECONDS + timeout + 1))
    until grep -aqF "$1" "$scratch/output"; do
        [ $SECONDS -lt $end ] || finish "No line for $1 came within $timeout s."
    done
    forget_output
}

let_watcher_make_system_calls() { # COUNT [FIRST COUNTED]: the numbers of the calls that count
    # shellcheck disable=SC2046
    python3 - "$1" "${2:-}" "${3:-}" "$mountpoint" $(processes) <<'PYTHON'
import ctypes, glob, os, signal, struct, sys
SEIZE, SYSCALL, GET_SYSCALL_INFO, ENTRY, EXIT, ANY_TASK = 0x4206, 24, 0x420E, 1, 2, 0x40000000
left, mountpoint = int(sys.argv[1]), sys.argv[4]
first, counted = ([int(number) for number in each.split()] for each in sys.argv[2:4])
def ptrace(request, thread, address=0, data=ctypes.c_long(0)):
    ctypes.CDLL(None).ptrace(request, thread, ctypes.c_long(address), data)
def is_first(call, thread):  # A mark, or the listing of a directory of the volume.
    paths = map(os.path.realpath, glob.glob(f"/proc/{thread}/fd/*"))
    return call in first[1:] or call == first[0] and any(p.startswith(mountpoint) for p in paths)
for task in (task for pid in sys.argv[5:] for task in os.listdir(f"/proc/{pid}/task")):
    ptrace(SEIZE, int(task), 0, ctypes.c_long(0xF))  # It follows new threads and children too.
signal.signal(signal.SIGALRM, lambda *_: sys.exit())
entered, info = {}, ctypes.create_string_buffer(32)
while left:  # When this ends, the watcher is stopped again.
    signal.alarm(1)
    thread, status = os.waitpid(-1, ANY_TASK)
    if os.WIFSTOPPED(status) and os.WSTOPSIG(status) == signal.SIGTRAP | 0x80:
        ptrace(GET_SYSCALL_INFO, thread, 32, info)
        kind, call = struct.unpack("=B23xQ", info.raw)
        if kind == ENTRY:
            entered[thread] = call
        elif thread in entered:
            call = entered.pop(thread)
            first = [] if first and is_first(call, thread) else first
            left -= not first and (call in counted or not counted)
    if left and os.WIFSTOPPED(status):
        ptrace(SYSCALL, thread)
PYTHON
}

start_watcher_and_stop_it_after_looks() { # COUNT
    # shellcheck disable=SC2016
    start_watcher "$mountpoint" "$folder" sh -c 'kill -STOP $$; exec "$@"' sh
    pause_watcher
    let_watcher_make_system_calls "$1" "$first_looks" "$looks"
}

watch_directory() { # PATH
    watched=$(realpath "$1")
    restart_watcher "$watched"
}

enter_through_a_bind_mount() { # [read_only]
    mkdir "$scratch/bound" && mount --bind "$mountpoint" "$scratch/bound" && cd "$scratch/bound" || exit
    [ -z "${1:-}" ] || { watched=$PWD; mount -o remount,bind,ro "$mountpoint"; }
}

make_many_files() { # DIRECTORY COUNT NAME_LENGTH
    python3 -c 'import sys
for n in range(int(sys.argv[2])): open(sys.argv[1] + "/" + f"file_{n}".ljust(int(sys.argv[3]), "x"), "x")' "$@"
}

make_files_concurrently() { # COUNT DIRECTORY...
    local each writers=()
    for each in "${@:2}"; do
        (cd "$each" && seq -f "writer_${#writers[@]}_%g" 0 $(($1 - 1)) | xargs touch) &
        writers+=($!)
    done
    wait "${writers[@]}"
}

change_many_files() { # DIRECTORY COUNT CHANGE
    python3 -c 'import os, sys
os.chdir(sys.argv[1])
for n in range(int(sys.argv[2])):
    {"rename": lambda f: os.rename(f, f"renamed_{n}_".ljust(n % 211, "x")), "delete": os.unlink,
     "write": lambda f: open(f, "a").write("text"), "change_mode": lambda f: os.chmod(f, 0o700),
    }[sys.argv[3]](f"file_{n}")' "$@"
}

fill_old_directories() { # COUNT
    signal KILL
    for ((n = 0; n < $1; n++)); do echo "many_$((n / 100))/$n"; done >"$scratch/names"
    xargs mkdir -p <"$scratch/names"
    restart_watcher
    python3 -c 'import os, sys; [os.mknod(name + "/entry") for name in sys.stdin.read().split()]' <"$scratch/names"
}

overflow_the_queue() { # DIRECTORY
    python3 -c 'import os, sys; [os.mknod(f"{sys.argv[1]}/node_{n}") for n in range(int(sys.argv[2]) + 100)]' \
        "$1" "$(</proc/sys/fs/fanotify/max_queued_events)"
}

usage() { # Prints what the watcher holds.
    local pid descriptors=0 threads=0 memory=0 entries
    for pid in $(processes); do
        entries=(/proc/"$pid"/fd/*) && ((descriptors += ${#entries[@]}))
        read -ra entries < <(cat /proc/"$pid"/task/*/children; ls /proc/"$pid"/task | xargs)
        ((threads += ${#entries[@]}, memory += $(awk '/^Anonymous:/ { print $2 }' /proc/"$pid"/smaps_rollup)))
    done
    echo "After $1 cycles: $descriptors descriptors, $threads threads and children, $memory KiB of memory"
}

churn() { # KIND. Makes and removes 16,000 entries, 100 at a time.
    local done phase
    for ((done = 0; done < 16000; done += 100)); do
        ((done % 2000)) || usage $done
        for phase in make remove; do
            python3 -S -c 'import os, sys, time
kind, phase, paths = sys.argv[1], sys.argv[2], [f"cycle_{int(sys.argv[3]) + n}" for n in range(100)]
if kind == "links" and phase == "remove":
    for act, *two in (os.link, paths[0], "link"), (os.rename, paths[1], "link"), (os.rename, "link", paths[1]):
        act(*two), time.sleep(0.03)
for path in paths:
    if phase == "make" and "directories" in kind: os.mkdir(path), os.mknod(path + "/entry")
    elif phase == "make": open(path, "x").close(), os.chmod(path, 0o700)
    else:
        if "directories" in kind: os.unlink(path + "/entry")
        if "unmoved" not in kind: os.rename(path, path := path + ".old")
        (os.rmdir if "directories" in kind else os.unlink)(path)' "$1" $phase $done
            settle
            forget_output
        done
    done
    usage $done
}

visit_old_directories() { # PARENT
    local done
    signal KILL
    seq -f old_%g 0 15999 | (enter "$1" && xargs mkdir)
    restart_watcher
    for ((done = 0; done < 16000; done += 2000)); do
        usage $done
        seq -f old_%g/entry $done $((done + 1999)) | (enter "$1" && xargs touch)
        settle
        forget_output
    done
    usage $done
}

watch_it_idle() {
    local before
    ticks() { for pid in $(processes); do cat /proc/"$pid"/stat; done | sed 's/.*) //' | awk '{ sum += $12 + $13 } END { print sum }'; }
    sleep 0.2
    forget_output
    before=$(ticks)
    sleep 1
    finish "In one second it used $((($(ticks) - before) * 100 / $(getconf CLK_TCK)))% of a CPU."
}

let_time_pass() { # SECONDS [busy]
    sleep "$1" &
    while [ "${2:-}" ] && kill -0 $! 2>/dev/null; do settle; forget_output; done
    wait $!
}

list_what_it_changes() {
    signal KILL
    find . -mindepth 1 -delete && mkdir directory && : >directory/file
    entries() { find . -mindepth 1 ! -name '.marker_7*' -printf '%p %C@\n'; }
    local before=$(entries)
    restart_watcher
    forget_output
    finish "It has changed: $(sort <<<"$before"$'\n'"$(entries)" | uniq -u | cut -d' ' -f1 | uniq | xargs)"
}

list_its_deleted_files() {
    sleep 1
    forget_output
    finish "Deleted files that it holds: $(for pid in $(processes); do ls -l /proc/"$pid"/fd; cat /proc/"$pid"/maps; done | grep -F "$mountpoint/" | grep -c '(deleted)$')"
}

make_a_file_amid_traffic() {
    python3 -c 'import sys, time
start = time.monotonic()
for n in range(10**9):
    open("noisy", "a").close(), time.sleep(0.001)
    if n == 30: open("awaited", "x").close()
    if b"/awaited" in open(sys.argv[1], "rb").read(): break
    if time.monotonic() > start + int(sys.argv[2]): sys.exit(1)' "$scratch/output" "$timeout" && outcome=came || outcome="did not come"
    settle
    forget_output
    finish "The line for /awaited $outcome while the other events went on."
}

wait_for_its_end() { # [COMMAND to repeat meanwhile]
    local end=$((SECONDS + timeout + 1))
    while [ "$(processes)" ] && [ $SECONDS -lt $end ]; do "$@"; sleep 0.01; done
    forget_output
    finish "$([ -z "$(processes)" ] || echo "It still runs after $timeout s.")"
}

end_with() { # SIGNAL
    [ -z "$batch" ] || sleep 1 # Its pipe fills meanwhile.
    signal "$1"
    wait_for_its_end
}

close_its_output() {
    kill "$(<"$scratch/reader")"
    noise() { : >"$watched/noise_$((++markers))"; }
    wait_for_its_end noise
}

run_watcher_with() { # ARGUMENT...
    local said
    said=$(cd "$folder" && timeout "$timeout" "${watcher[@]}" "$@" <"$scratch/input" 2>&1)
    finish "With those arguments its status was $? (124 if it ran on), and it printed: ${said:-nothing}"
}

replace_its_directory() {
    rm -r "$watched" && mkdir "$watched" && settle again
}

replace_its_mount() {
    cd / && umount -l "$mountpoint" && new_filesystem && settle again
}
