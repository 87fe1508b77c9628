"""A scratch folder and a place to run programs, neither of which can outlive the run."""

import atexit
import os
import tempfile

from ..errors import SetupError
from . import keeper, linux, processes
from .pipes import Pipes
from .spawner import Spawner

_NAME_LENGTH = 29


class Sandbox:
    """Moves this thread to a private mount namespace. Each session of a run uses it in turn."""

    def __init__(self) -> None:
        try:
            linux.make_mounts_private()
        except PermissionError:
            raise SetupError(
                "This suite needs root (CAP_SYS_ADMIN) to mount a volume and watch it. Run it "
                "with sudo. In a checkout, `make test` does that, and `make test-rootless` may do."
            ) from None
        if not processes.can_list_children():
            raise SetupError("This suite needs /proc, and a kernel with CONFIG_PROC_CHILDREN.")
        # Its length is fixed, since that decides where a watcher's limit on paths strikes.
        name = f"fa2json-test-{os.getpid()}-{os.urandom(8).hex()}"[:_NAME_LENGTH]
        self.folder = os.path.join(os.path.realpath(tempfile.gettempdir()), name)
        self.pipes = Pipes()
        # The keepers exist before the folder does, so there is no moment without one. There are
        # two, because an orphan can be told only by who adopted it.
        self.watchers = Spawner(self.pipes, self.folder)
        self.tools = Spawner(self.pipes, self.folder)
        atexit.register(self.close)

    def make_folder(self) -> None:
        """Create the scratch folder. Nothing that is put in it reaches the disk."""
        os.mkdir(self.folder)
        linux.mount_tmpfs(self.folder, "mode=755")

    def empty(self) -> None:
        """Kill every program, release every mount and remove the folder. Safe to repeat."""
        try:
            self.tools.kill_all()
            self.watchers.kill_all()
        finally:
            keeper.release(self.folder)

    def close(self) -> None:
        """End the keepers, which empty the sandbox as they go."""
        atexit.unregister(self.close)
        self.pipes.close_all()
        for spawner in (self.watchers, self.tools):
            spawner.dismiss()
        for spawner in (self.watchers, self.tools):
            spawner.wait_for_keeper()
        keeper.release(self.folder)  # In case they were killed.
