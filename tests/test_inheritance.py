"""The watcher starts as it would from a plain spawn, whatever state Robot itself is in."""

import os
import signal
import subprocess
import sys

from harness import PLAN, ROBOT

# In C, because a shell or Python would change some of this as it starts.
REPORT = r"""
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
static void copy(const char *path) {
    FILE *file = fopen(path, "r");
    for (int c; (c = getc(file)) >= 0;) putchar(c);
}
int main(int argc, char **argv, char **environment) {
    int open_ones = 0;
    for (int fd = 0; fd < 1000; fd++) open_ones += fcntl(fd, F_GETFD) >= 0;
    struct pollfd input = {0, POLLIN};
    struct stat status;
    fstat(0, &status);
    int flags = fcntl(0, F_GETFL) | fcntl(1, F_GETFL) | fcntl(2, F_GETFL);
    freopen(argv[1], "w", stdout);
    printf("Descriptors: %d\n", open_ones);
    printf("Stdin: %d %d\n", S_ISFIFO(status.st_mode), poll(&input, 1, 0));
    printf("Blocking: %d\nFolder: %s\n", !(flags & O_NONBLOCK), get_current_dir_name());
    while (*environment) printf("Variable: %s\n", *environment++);
    copy("/proc/self/status"), copy("/proc/self/limits");
}
"""
COMPARED = ("Descriptors", "Stdin", "Blocking", "Folder", "Variable", "Max ", "Umask", "SigBlk")
COMPARED += ("SigIgn", "Uid", "Gid", "Cap", "NoNewPrivs", "Cpus_allowed")
# As nohup, a background job and a careless parent would leave it.
MESSY = f"""import os, signal, sys
for number in (signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1): signal.signal(number, signal.SIG_IGN)
signal.pthread_sigmask(signal.SIG_BLOCK, [{signal.SIGUSR2}])
os.set_inheritable(os.open("/", os.O_RDONLY), True)
os.environ.pop("LC_CTYPE", None)
os.execv(sys.argv[1], sys.argv[1:])"""


def test_it_inherits_what_a_plain_spawn_gives(robot):
    program = robot.folder / "report"
    subprocess.run(["cc", "-x", "c", "-o", program, "-"], input=REPORT.encode(), check=True)
    robot.environment = {"PATH": os.environ["PATH"], "TMPDIR": str(robot.scratch), "A": "b c"}
    robot.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    robot(PLAN, FA2JSON=f"{program} judged", command=(sys.executable, "-c", MESSY, ROBOT))
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [program, "plain"], env=robot.environment, cwd=robot.folder, **pipes
    ) as p:
        p.wait()
    judged, plain = (
        sorted(
            line
            for line in (robot.folder / name).read_text().splitlines()
            if line.startswith(COMPARED)
        )
        for name in ("judged", "plain")
    )
    assert "Stdin: 1 0" in judged
    assert judged == plain
