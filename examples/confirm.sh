#!/bin/bash
# Shows each of findings.sh with the tool alone: no suite, and no adapter.
# As root, in the checkout: examples/confirm.sh [FINDING or TOOL]...
# The bundled watcher is the control. Nothing may be confirmed of it.
set -u
if [ -z "${SCRATCH-}" ]; then
    SCRATCH=$(mktemp -d) && trap 'rmdir "$SCRATCH"' EXIT || exit
    SCRATCH=$SCRATCH unshare --mount --pid --fork --mount-proc --kill-child "$0" "$@"
    exit
fi
mount -t tmpfs none "$SCRATCH" || exit
export HERE=$(dirname "$(realpath "$0")") PYTHONDONTWRITEBYTECODE=1
VOLUME=$SCRATCH/volume OUT=$SCRATCH/out SLOWLY=

# Each tool as its manual would have it run, on the directory $1.
EVENTS=(-e attrib,close_write,create,delete,move --format '%e %w%f')
run_control() { PYTHONPATH=$HERE/.. python3 -m fa2json "$1"; }
run_inotifywait() { inotifywait -qmr "${EVENTS[@]}" "$1"; }
run_fsnotifywait() { ${UNBUFFERED-stdbuf -oL} fsnotifywait -qmS "${EVENTS[@]}" "$1"; }
run_fswatch() {
    fswatch -rx --allow-overflow -l 0.1 --event={Created,Updated,Removed,AttributeModified,Overflow} "$1"
}
run_watchman() {
    local own=$(mktemp -d -p "$SCRATCH") fields='{"fields":["name","exists"]}'
    $SLOWLY watchman -f -n -U "$own/socket" --pidfile "$own/pid" -o "$own/log" --statefile /dev/null &
    local client=(stdbuf -oL watchman -U "$own/socket" --no-spawn --no-pretty --server-encoding=json)
    within 5 test -S "$own/socket" && within 5 "${client[@]}" watch "$1" >/dev/null &&
        "${client[@]}" -j -p <<<"[\"subscribe\", \"$1\", \"all\", $fields]" &
    wait -n
}
run_watchdog() {
    $SLOWLY "$HERE/../.venv/watchdog/bin/python" -u -c 'import sys, watchdog.observers as o
class Handler: dispatch = staticmethod(lambda event: print(ascii(event)))
w = o.Observer()
w.schedule(Handler, sys.argv[1], recursive=True)
w.start(); w.join()' "$1"
}
run_watchfiles() {
    "$HERE/../.venv/watchfiles/bin/python" -u -c 'import sys, watchfiles
for changes in watchfiles.watch(sys.argv[1], watch_filter=None): print(*changes, sep="\n")' "$1"
}
run_chokidar() {
    cd "$HERE" && node --max-semi-space-size=1 --input-type=module -e 'import { watch } from "chokidar";
watch(process.argv[1], { ignoreInitial: true, followSymlinks: false, atomic: false })
  .on("all", (kind, path) => console.log(kind, path)).on("error", console.error)' "$1"
}

# What the findings are written in.
within() {
    local end=$((${EPOCHREALTIME/./} + $1 * 1000000))
    until "${@:2}"; do ((${EPOCHREALTIME/./} < end)) && sleep 0.01 || return; done
}
has() { LC_ALL=C grep -aqE -- "$1" "$OUT"; }
printed() { within 2 has "$1"; }
has_ended() { ! kill -0 "$job" 2>/dev/null; }
launch() {
    : >"$OUT"; set -m
    "run_$tool" "${1-$PWD}" >>"$OUT" 2>"$OUT.err" </dev/null &
    job=$!; set +m
}
stop() { kill -KILL -- "-$job" && wait "$job"; } 2>/dev/null
probe() { : >"$WATCHED/$1_$RANDOM"; within 1 has "$1"; }
catch_up() { within 5 probe "marker_$((++markers))_"; }
start() { WATCHED=${1-$PWD}; launch "$WATCHED"; catch_up || exit 2; }
each() { for command; do eval "$command" && catch_up || exit 2; done; }
paused() { kill -STOP -- "-$job"; eval "$1"; kill -CONT -- "-$job"; }
# Launches it with a pause after each new inotify watch, and returns within the pause of that one.
launch_until_watch() {
    SLOWLY="strace -fo /dev/null -e inject=inotify_add_watch:delay_exit=1000000" launch
    watches() { (($(cat /proc/*/fdinfo/* 2>/dev/null | grep -c ^inotify) >= $1)); }
    WATCHED=$PWD; within 5 watches "$1"
}
memory() { ps -o rss=,pgid= -e | awk -v job="$job" '$2 == job { kib += $1 } END { print kib }'; }

status=0
finding() {
    local name=$1 verdict tools=()
    for tool in "${@:2}"; do
        [[ -z $WANTED || " $WANTED " =~ \ ($name|$tool)\  ]] && tools+=("$tool")
    done
    for tool in ${tools:+control} "${tools[@]}"; do
        mkdir -p "$VOLUME" && mount -t tmpfs none "$VOLUME" || exit
        (cd "$VOLUME" && trap stop EXIT && markers=0 && "$name") 2>/dev/null
        case $tool:$? in
            control:1) verdict= ;;
            control:*) verdict="THE CONTROL FAILS" status=1 ;;
            *:0) verdict=confirmed ;;
            *) verdict="NOT CONFIRMED" status=1 ;;
        esac
        [[ ${verdict:-confirmed} == confirmed ]] || tail -n 12 "$OUT" "$OUT.err" | cut -c -200 >&2
        [ -z "$verdict" ] || echo "| \`$name\` | $tool | $verdict |"
        umount --lazy --recursive "$VOLUME"
    done
}

WANTED=$*
printf '| Finding | Tool | With the tool alone |\n|---|---|---|\n'
. "$HERE/findings.sh"
exit $status
