"""Hold processes with ptrace, and let them go on one system call at a time."""

import contextlib
import ctypes
import os
import platform
import signal
import struct

from . import processes

_DETACH, _SYSCALL, _SEIZE, _INTERRUPT, _GET_SYSCALL_INFO = 17, 24, 0x4206, 0x4207, 0x420E
_GET_EVENT_MESSAGE = 0x4201
# TRACESYSGOOD, and follow fork, vfork and clone.
_OPTIONS = 0x1 | 0x2 | 0x4 | 0x8
_NEW_TASK_EVENTS = (1, 2, 3)
_AT_A_CALL = signal.SIGTRAP | 0x80
_ANY_TASK = 0x40000000  # __WALL
_ENTRY, _EXIT = 1, 2
_INFO = struct.Struct("=B23xQ")  # ptrace_syscall_info: op and, at an entry, the call's number.

# What watchers call, as NAME:X86_64:GENERIC. The generic numbers serve arm64 and RISC-V.
_CALLS = """read:0:63 write:1:64 open:2: close:3:57 stat:4: fstat:5:80 lstat:6: poll:7:
lseek:8:62 ioctl:16:29 writev:20:66 access:21: select:23: dup:32:23 fcntl:72:25 readlink:89:
futex:202:98 getdents64:217:61
restart_syscall:219:128 epoll_wait:232: inotify_add_watch:254:27 inotify_rm_watch:255:28
openat:257:56 newfstatat:262:79 readlinkat:267:78 faccessat:269:48 pselect6:270:72 ppoll:271:73
epoll_pwait:281:22 fanotify_mark:301:263 name_to_handle_at:303:264 open_by_handle_at:304:265
statx:332:291 faccessat2:439:439"""
_COLUMNS = {"x86_64": 1, "aarch64": 2, "riscv64": 2}

_libc = ctypes.CDLL(None, use_errno=True)


def call_names() -> dict[int, str]:
    """Map the numbers of common system calls on this machine to their names."""
    column, rows = _COLUMNS.get(platform.machine()), [row.split(":") for row in _CALLS.split()]
    return {int(row[column]): row[0] for row in rows if column and row[column]}


def _ptrace(request: int, thread: int, address: int = 0, data: object = 0) -> None:
    argument = ctypes.c_long(data) if isinstance(data, int) else data
    if _libc.ptrace(request, thread, ctypes.c_long(address), argument) < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))


class Tracer:
    """The threads that this process traces. Should it die, the kernel lets them go."""

    def __init__(self) -> None:
        self._running: set[int] = set()
        self._stopped: dict[int, int] = {}  # With the signal that each is owed.
        self._entered: dict[int, int] = {}  # The call that each is in.
        self._finished: dict[int, int] = {}  # The call that each has stopped after, until counted.
        self._in_turn = 0

    @property
    def is_empty(self) -> bool:
        """Whether no thread is traced."""
        return not self._running and not self._stopped

    @property
    def can_resume(self) -> bool:
        """Whether any thread waits for us."""
        return bool(self._stopped)

    @property
    def is_in_turn(self) -> bool:
        """Whether the thread that was resumed last has yet to stop."""
        return self._in_turn in self._running

    def is_held(self) -> bool:
        """Return whether no thread can do anything until one is resumed."""
        return all(map(_waits_for_vfork, self._running))

    def is_at_rest(self) -> bool:
        """Return whether each thread is stopped, or waits for something."""
        # The one in turn comes first, since it may wake another before it sleeps.
        threads = sorted(self._running, key=lambda thread: thread != self._in_turn)
        return all(
            processes.thread_state(thread) in ("S", "Z", "") or _waits_for_vfork(thread)
            for thread in threads
        )

    def seize(self, pids: list[int]) -> bool:
        """Start to trace any threads of these that are new, and return whether there were some."""
        new = {*processes.threads(pids)} - self._running - self._stopped.keys()
        seized = False
        for thread in new:
            try:
                _ptrace(_SEIZE, thread, 0, _OPTIONS)
            except (ProcessLookupError, PermissionError):
                if processes.thread_state(thread) not in ("Z", "X", ""):
                    raise
            else:
                self._running.add(thread)
                seized = True
        return seized

    def interrupt(self) -> None:
        """Ask each running thread to stop."""
        for thread in self._running:
            with contextlib.suppress(ProcessLookupError):
                _ptrace(_INTERRUPT, thread)

    def take_turn(self) -> int | None:
        """Return the call that the next stopped thread has finished, or else let it go on.

        It then runs until it next enters or leaves a call.
        """
        thread = min(self._stopped, key=lambda each: (each < self._in_turn, each))
        if thread in self._finished:
            self._in_turn = thread + 1
            return self._finished.pop(thread)
        self._in_turn = thread
        self._running.add(thread)
        self._continue(thread, _SYSCALL)
        return None

    def detach(self) -> bool:
        """Let each stopped thread go for good, and return whether none is left."""
        for thread in list(self._stopped):
            self._continue(thread, _DETACH)
        if self.is_empty:
            self._entered, self._finished, self._in_turn = {}, {}, 0
        return self.is_empty

    def collect(self) -> None:
        """Note each thread that has stopped or ended."""
        for thread in list(self._running):
            try:
                found, status = os.waitpid(thread, os.WNOHANG | _ANY_TASK)
            except ChildProcessError:
                found, status = thread, 0
            if found:
                self._running.remove(thread)
                if os.WIFSTOPPED(status):
                    with contextlib.suppress(ProcessLookupError):
                        self._note_stop(thread, status)

    def _note_stop(self, thread: int, status: int) -> None:
        number, event = os.WSTOPSIG(status), status >> 16
        self._stopped[thread] = 0 if event or number == _AT_A_CALL else number
        if event in _NEW_TASK_EVENTS:
            child = ctypes.c_ulong()
            _ptrace(_GET_EVENT_MESSAGE, thread, 0, ctypes.byref(child))
            self._running.add(child.value)
        elif number == _AT_A_CALL:
            info = ctypes.create_string_buffer(_INFO.size)
            _ptrace(_GET_SYSCALL_INFO, thread, _INFO.size, info)
            kind, call = _INFO.unpack(info.raw)
            if kind == _ENTRY:
                self._entered[thread] = call
            elif kind == _EXIT and thread in self._entered:
                self._finished[thread] = self._entered.pop(thread)

    def _continue(self, thread: int, request: int) -> None:
        try:
            _ptrace(request, thread, 0, self._stopped.pop(thread))
        except ProcessLookupError:
            self._running.add(thread)  # It was killed, and we must still wait for it.


def _waits_for_vfork(thread: int) -> bool:
    """Such a thread cannot stop until its child has run on, and does nothing meanwhile."""
    return processes.thread_state(thread) == "D" and any(
        processes.thread_state(child) == "t" for child in processes.children(thread)
    )
