# What the suite finds in real tools. Each function succeeds if the tool has that fault.
# It runs in an empty volume, and `each` lets the tool catch up after every command. See confirm.sh.

LONG=$(printf 'd%.0s' {1..255})
overflow() { seq -f node_%g $(($(</proc/sys/fs/inotify/max_queued_events) + 100)) | xargs mkfifo; }

new_directory() { start; each 'paused "mkdir -p outer/inner"'; ! printed inner; }
finding new_directory inotifywait fswatch watchfiles

renamed_directory() { start; each 'mkdir a' 'mv a b' 'touch b/file'; ! printed file; }
finding renamed_directory fswatch

renamed_ancestor() { mkdir -p a/sub; start; each 'mv a b' 'touch b/sub/file'; printed a/sub/file; }
finding renamed_ancestor fswatch

reused_name() {
    start; each 'mkdir d' 'rmdir d' 'mkdir d' 'mv d b' 'touch b/file'; printed d/file
}
finding reused_name inotifywait

exchange() { python3 -c 'import ctypes, sys; a, b = map(str.encode, sys.argv[1:])
sys.exit(ctypes.CDLL(None).renameat2(-100, a, -100, b, 2))' "$@"; }

exchanged_directories() {
    mkdir -p a/in_a b/in_b; start; each 'exchange a b' 'touch b/in_a/file'; printed a/in_a/file
}
finding exchanged_directories inotifywait watchdog

exchanged_with_a_file() {
    start; each 'touch first' 'mkdir second' 'exchange first second' 'touch first/inner'
    ! printed first/inner
}
finding exchanged_with_a_file chokidar

exchanged_twice() {
    start; each 'mkdir b b/e e' 'touch d' 'exchange d e' 'exchange e b/e' 'touch e/inner'
    printed b/e/inner
}
finding exchanged_twice watchman

replaced_directory() {
    mkdir live{1..20} staged{1..20}; touch live{1..20}/file; start
    each 'paused "for n in {1..20}; do rm live\$n/file; mv -T staged\$n live\$n; done"'
    (($(grep -c /file "$OUT") < 20))
}
finding replaced_directory watchdog

scan_of_a_new_directory() {
    mkdir a; : >a/file; start; each 'paused "mkdir b; exchange a b"'; printed 'Created.*b/file'
}
finding scan_of_a_new_directory watchdog

path_of_the_reading() { mkdir a; start; each 'paused ": >a/file; mv a b"'; printed b/file; }
finding path_of_the_reading fsnotifywait

removed_directory() { mkdir a; : >a/file; start; each 'paused "rm -r a"'; ! printed a/file; }
finding removed_directory fsnotifywait

deleted_suffix() { : >file; start; each 'rm file'; printed 'file \(deleted\)'; }
finding deleted_suffix fsnotifywait

link_count() { : >file; start; each 'ln file link'; printed 'ATTRIB.*/link'; }
finding link_count fsnotifywait

buffered() { UNBUFFERED= launch; WATCHED=$PWD; ! catch_up; }
finding buffered fsnotifywait

repeated() { mkdir dir; start; each 'chmod 700 dir'; (($(grep -i attrib "$OUT" | grep -c /dir) > 1)); }
finding repeated inotifywait fswatch

symlinked_directory() {
    ln -s real alias; mkdir real; ln -s real zlias; start; each 'touch real/file'; printed lias/file
}
finding symlinked_directory watchfiles

silent_overflow() {
    start; each 'paused "overflow; mkfifo last"'; ! printed 'last|(Q_OVER|Over)(FLOW|flow)'
}
finding silent_overflow inotifywait watchfiles chokidar

exit_on_overflow() { start; paused overflow; within 5 has_ended; }
finding exit_on_overflow fsnotifywait

own_overflow() { start; each 'mkdir dir_{1..300}'; printed Overflow; }
finding own_overflow fswatch

invalid_utf8() { start; : >$'na\xffme'; ! printed 'na.+me["'"'"']?($|[,)])'; }
finding invalid_utf8 watchman watchfiles chokidar

backslash() { mkdir 'a\b'; WATCHED=$PWD/a\\b; launch "$WATCHED"; ! catch_up && ! has_ended; }
finding backslash chokidar

long_path() {
    start
    (for _ in {1..17}; do mkdir "$LONG" && cd "$LONG" && catch_up || exit 0; done; : >deep_file)
    ! printed "$LONG/deep_file"
}
finding long_path inotifywait fsnotifywait fswatch watchman watchdog watchfiles chokidar

old_long_path() {
    (for _ in {1..17}; do mkdir "$LONG" && cd "$LONG"; done); launch; within 3 has_ended
}
finding old_long_path watchman

removal_at_the_start() {
    (while :; do mkdir d{1..300}; rmdir d{1..300}; done) & local churn=$!
    for _ in {1..10}; do launch; within 1 has_ended && break; stop; job=$churn; done
    has_ended; local ended=$?; kill $churn; return $ended
}
finding removal_at_the_start inotifywait watchfiles

event_at_the_start() { mkdir a; launch_until_watch 1; mv a b; within 3 has_ended; }
finding event_at_the_start watchman

rename_at_the_start() {
    mkdir -p a/sub; launch_until_watch 2; each 'mv a b' 'touch b/sub/file'; ! printed sub/file
}
finding rename_at_the_start watchdog

leak() {
    start
    for round in {1..60}; do
        ((round != 20)) || local before=$(memory)
        each "mkdir ${LONG:9}_${round}_{1..400}" "rmdir ${LONG:9}_${round}_*"
    done
    (($(memory) - before > 2000))
}
finding leak inotifywait fsnotifywait watchman watchfiles chokidar

leak_in_an_overflow() {
    local deep=$LONG/$LONG/$LONG/$LONG/$LONG/$LONG/$LONG/$LONG/$LONG/$LONG/$LONG/$LONG
    mkdir -p "$deep"; start
    for round in {1..30}; do
        ((round != 5)) || local before=$(memory)
        each "mkdir $deep/${round}_{1..20}" :
        each "paused 'touch {,,,,,}f{1..1000}; rmdir $deep/*'"
    done
    (($(memory) - before > 2000))
}
finding leak_in_an_overflow fswatch

new_root() {
    mkdir w; start "$PWD/w"; rm -r w; mkdir w; ! catch_up && ! has_ended && ! has OVERFLOW
}
finding new_root inotifywait watchdog watchfiles

new_mount() {
    start; cd /; umount --lazy "$VOLUME"; within 1 has unlink
    mount -t tmpfs none "$VOLUME"; ! catch_up && ! has_ended
}
finding new_mount inotifywait fsnotifywait fswatch watchdog watchfiles chokidar

missing_path() { launch "$PWD/missing"; ! within 3 has_ended; }
finding missing_path fswatch
