"""A keeper: a process that starts programs for the run, and cleans up when the run is gone.

Its standard input is a socket to the run. However the run ends, the socket closes. The keeper
then kills all that it started, with their descendants, and releases the scratch folder.
"""

import contextlib
import errno
import marshal
import os
import select
import signal
import socket
import subprocess
import sys

from . import linux, processes

STARTED, REFUSED, EXITED, NOTHING_MORE = range(4)


class _Child(subprocess.Popen[bytes]):
    def __del__(self) -> None:
        """Leave it to `_report_exits`, which also waits for orphans."""


def release(folder: str) -> None:
    """Unmount and remove the scratch folder. All its contents were on the mount."""
    with contextlib.suppress(OSError):
        linux.detach(folder)
    with contextlib.suppress(FileNotFoundError):
        os.rmdir(folder)


def _serve(channel: socket.socket) -> None:
    signalled, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(wake)
    # Only the socket may end the keeper. And a child would inherit what Python, nohup or a
    # background job ignores or blocks, whereas exec resets a handler.
    ignored = [each for each in signal.valid_signals() if signal.getsignal(each) == signal.SIG_IGN]
    for number in (*ignored, signal.SIGCHLD, signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    while True:
        ready, _, _ = select.select([channel.fileno(), signalled], [], [])
        if signalled in ready:
            os.read(signalled, 4096)
            _report_exits(channel)
        if channel.fileno() in ready:
            message, descriptors, _, _ = socket.recv_fds(channel, 1, 4)
            if not message:
                return
            reply = _spawn(*descriptors) if descriptors else (NOTHING_MORE, 0, 0)
            channel.send(marshal.dumps(reply))


def _spawn(request: int, *streams: int) -> tuple[int, int, int]:
    with open(request, "rb") as file:
        file.seek(0)
        command, environment, folder = marshal.load(file)
    try:
        pid = _start(command, environment, folder, streams)
    except OSError as error:
        return REFUSED, 0, error.errno or 0
    finally:
        for descriptor in streams:
            os.close(descriptor)
    return STARTED, pid, 0


def _start(
    command: list[str], environment: dict[str, str], folder: str, streams: tuple[int, ...]
) -> int:
    try:
        # Not posix_spawn: glibc's leaves two signals ignored in the child.
        return _Child(
            command,
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            env=environment,
            cwd=folder,
            start_new_session=True,
            preexec_fn=linux.die_with_parent,  # Should even the keeper be killed.
        ).pid
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
    return _start(["/bin/sh", *command], environment, folder, streams)  # As execvp(3) does.


def _report_exits(channel: socket.socket) -> None:
    with contextlib.suppress(ChildProcessError):
        while (child := os.waitpid(-1, os.WNOHANG))[0]:
            channel.send(marshal.dumps((EXITED, child[0], os.waitstatus_to_exitcode(child[1]))))


def _kill_descendants() -> None:
    with contextlib.suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                processes.send_signal(processes.descendants(os.getpid()), signal.SIGKILL)
                os.wait()


def _main(folder: str) -> None:
    try:
        os.chdir("/")
        linux.set_process_name(b"suite-keeper")  # Outlives a `killall python`.
        linux.adopt_orphans()
        linux.disable_huge_pages()  # They would hide a slow leak in the watcher.
        with contextlib.suppress(ConnectionError):
            _serve(socket.socket(fileno=0))
    finally:
        _kill_descendants()
        release(folder)


if __name__ == "__main__":
    _main(sys.argv[1])
