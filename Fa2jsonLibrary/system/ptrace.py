"""Hold processes with ptrace, and let them go on one system call at a time."""

import contextlib
import ctypes
import os
import platform
import signal
import struct
from collections.abc import Iterator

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

    @property
    def all_stopped(self) -> bool:
        """Whether no thread can do anything until it is resumed."""
        return not self._running

    @property
    def is_empty(self) -> bool:
        """Whether no thread is traced."""
        return not self._running and not self._stopped

    @property
    def all_asleep(self) -> bool:
        """Whether every thread waits for something other than us."""
        return not self._stopped and {*map(processes.thread_state, self._running)} <= {"S", "Z", ""}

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

    def resume(self) -> None:
        """Let each stopped thread go on until it next enters or leaves a system call."""
        self._running |= self._stopped.keys()
        self._continue(_SYSCALL)

    def detach(self) -> None:
        """Let each stopped thread go for good."""
        self._continue(_DETACH)

    def finished_calls(self) -> Iterator[int]:
        """Note each thread that has stopped or ended, and yield the call that any has finished."""
        for thread in list(self._running):
            try:
                found, status = os.waitpid(thread, os.WNOHANG | _ANY_TASK)
            except ChildProcessError:
                found, status = thread, 0
            if found:
                self._running.remove(thread)
                if os.WIFSTOPPED(status):
                    with contextlib.suppress(ProcessLookupError):
                        yield from self._note_stop(thread, status)

    def _note_stop(self, thread: int, status: int) -> Iterator[int]:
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
                yield self._entered.pop(thread)

    def _continue(self, request: int) -> None:
        while self._stopped:
            thread, owed = self._stopped.popitem()
            try:
                _ptrace(request, thread, 0, owed)
            except ProcessLookupError:
                self._running.add(thread)  # It was killed, and we must still wait for it.
