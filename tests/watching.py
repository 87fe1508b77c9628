"""Run the bundled watcher on a real mount, with none of the library's judging in between."""

import contextlib
import json
import os
import select
import signal
import subprocess
import sys

from harness import ROOT, eventually

from Fa2jsonLibrary.system.sandbox import Sandbox
from Fa2jsonLibrary.volume.filesystems import filesystem_named
from Fa2jsonLibrary.volume.volume import Mount, Volume

COMMAND = [sys.executable, "-m", "fa2json"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
FILESYSTEMS = ["ext4", "xfs", "btrfs", "tmpfs"]
ATTRIB, CLOSE_WRITE, CREATE, DELETE = 0x4, 0x8, 0x100, 0x200
OVERFLOW, RENAME, ONDIR = 0x4000, 0x10000000, 0x40000000


def with_constant(name, value):
    """Return the command of a watcher that asks the kernel for something else."""
    code = f"import fa2json.kernel; fa2json.kernel.{name} = {value}; import fa2json.__main__"
    return [sys.executable, "-c", code]


@contextlib.contextmanager
def mounted(filesystem="tmpfs", files=2000, name="m n\\t"):
    """Yield the mountpoint of a new volume, as the current directory."""
    before, sandbox = os.getcwd(), Sandbox()
    try:
        sandbox.make_folder()
        mountpoint = Volume(
            sandbox.folder, filesystem_named(filesystem), files, Mount(name)
        ).mountpoint
        os.chdir(mountpoint)
        yield mountpoint
    finally:
        os.chdir(before)
        sandbox.close()


def in_new_process(function, *arguments):
    """Call a function where its events cannot merge with any others. Return whether it worked."""
    if not (pid := os.fork()):
        status = 1
        try:
            function(*arguments)
            status = 0
        finally:
            os._exit(status)
    return os.waitpid(pid, 0)[1] == 0


class Watching(contextlib.AbstractContextManager):
    def __init__(self, argument=".", command=COMMAND):
        self.root = os.path.realpath(argument)
        self.process = subprocess.Popen(
            [*command, argument], stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=ENVIRONMENT
        )
        self._unread = b""
        assert self.process.stderr.readline().startswith(b"fa2json: watching ")

    def __exit__(self, *_):
        self.process.kill()
        assert self.process.communicate()[1] == b""

    @contextlib.contextmanager
    def stopped(self):
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)
        yield
        self.process.send_signal(signal.SIGCONT)

    def events(self):
        """Return all that came since the last call, as (mask, path...) with the root cut off."""
        assert eventually(lambda: self._read(0) == b"" and self.is_waiting())
        marker = f"{self.root}/marker"
        in_new_process(os.mkdir, marker)
        in_new_process(os.rmdir, marker)
        last = b'{"mask":%d,"name":%s,' % (DELETE | ONDIR, json.dumps(marker).encode())
        while last not in self._unread[-9000:] or not self._unread.endswith(b"\n"):
            assert self._read(20), self._unread[-500:]
        lines, self._unread = self._unread.decode().splitlines()[:-2], b""
        return [tuple(map(self._short, list(json.loads(line).items())[:-3])) for line in lines]

    def _short(self, field):
        key, value = field
        if key == "mask":
            return value
        if key.endswith("_tail"):
            return f"?{value}"
        assert value.startswith(self.root)
        return (f"{key}:" if key != "name" else "") + value[len(self.root) + 1 :]

    def _read(self, seconds):
        ready = select.select([self.process.stdout], [], [], seconds)[0]
        data = os.read(self.process.stdout.fileno(), 1 << 20) if ready else b""
        self._unread += data
        return data

    def is_waiting(self):
        with open(f"/proc/{self.process.pid}/wchan") as function:
            return "poll" in function.read()
