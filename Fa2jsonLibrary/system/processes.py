"""What /proc says about processes. One that has exited counts as having nothing."""

import contextlib
import os
import resource
import time
from collections.abc import Iterator

# Fields of /proc/PID/stat, counted from the one after the command name.
_STATE, _PARENT, _CHILD_USER_TIME, _CHILD_SYSTEM_TIME = 0, 1, 13, 14
_LEAST_SHADOW = 2 << 40  # A sanitizer reserves terabytes of address space.
_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return b""


def _list(path: str) -> list[str]:
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return os.listdir(path)
    return []


def _stat(process: int | str) -> list[bytes]:
    return _read(f"/proc/{process}/stat").rpartition(b")")[2].split()


def can_list_children() -> bool:
    """Return whether the kernel has CONFIG_PROC_CHILDREN, which `descendants` needs."""
    return os.path.exists("/proc/thread-self/children")


def children(thread: int) -> list[int]:
    """Return the processes that a thread has started."""
    return [int(child) for child in _read(f"/proc/{thread}/task/{thread}/children").split()]


def descendants(ancestor: int) -> list[int]:
    """Return each descendant of a process, parents first."""
    found: dict[int, None] = {}
    parents = [ancestor]
    for parent in parents:
        threads = _list(f"/proc/{parent}/task")
        if not threads and parent != ancestor:
            parents.append(ancestor)  # It has gone, and may have left its children to the ancestor.
        for thread in threads:
            for child in children(int(thread)):
                if child not in found:
                    found[child] = None
                    parents.append(child)
    return list(found)


def ancestors() -> Iterator[int]:
    """Yield this process's parent, the parent of that, and so on."""
    pid = os.getppid()
    while pid and (fields := _stat(pid)):
        yield pid
        pid = int(fields[_PARENT])


def name_of(pid: int) -> str:
    """Return the name that ps shows."""
    return os.fsdecode(_read(f"/proc/{pid}/comm")).strip()


def first_environment(pid: int) -> dict[str, str]:
    """Return the environment that the process was started with."""
    entries = os.fsdecode(_read(f"/proc/{pid}/environ")).split("\0")
    return dict(entry.split("=", 1) for entry in entries if "=" in entry)


def send_signal(pids: list[int], number: int) -> None:
    """Signal each process that still exists."""
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def threads(pids: list[int]) -> list[int]:
    """Return the ids of all their threads."""
    return [int(thread) for pid in pids for thread in _list(f"/proc/{pid}/task")]


def thread_state(thread: int) -> str:
    """Return a state letter: R running, S asleep, T stopped and so on. It is empty once gone."""
    return b"".join(_stat(f"{thread}/task/{thread}")[_STATE : _STATE + 1]).decode()


def thread_states(pids: list[int]) -> set[str]:
    """Return the state letters of all their threads."""
    return set(map(thread_state, threads(pids))) - {""}


def all_asleep(pids: list[int]) -> bool:
    """Return whether no thread is running, waiting for a CPU or waiting for a disk."""
    return not thread_states(pids) & {"R", "D"}


def open_descriptors(pid: int) -> int:
    """Count the process's open file descriptors."""
    return len(_list(f"/proc/{pid}/fd"))


def open_paths(pid: int) -> list[str]:
    """Return what the process has open or mapped, as /proc spells it."""
    rows = (line.split(maxsplit=5) for line in _read(f"/proc/{pid}/maps").splitlines())
    paths = [os.fsdecode(path) for row in rows for path in row[5:]]
    for descriptor in _list(f"/proc/{pid}/fd"):
        with contextlib.suppress(OSError):
            paths.append(os.readlink(f"/proc/{pid}/fd/{descriptor}"))
    return paths


def out_of_descriptors(pid: int) -> bool:
    """Return whether the process is within a few descriptors of its limit."""
    with contextlib.suppress(OSError):
        return open_descriptors(pid) + 4 >= resource.prlimit(pid, resource.RLIMIT_NOFILE)[0]
    return False


def private_memory(pid: int) -> int:
    """Return the bytes of heap and stack in use. Unlike VmRSS, this is exact to the page."""
    rows = (line.split() for line in _read(f"/proc/{pid}/smaps_rollup").splitlines())
    return sum(int(row[1]) * 1024 for row in rows if row[0] in (b"Anonymous:", b"Swap:"))


def keeps_freed_memory(pid: int) -> bool:
    """Return whether it runs under a sanitizer or valgrind, which hold back what it frees."""
    reserved = int(b"".join(_read(f"/proc/{pid}/statm").split()[:1]) or 0) * resource.getpagesize()
    return reserved > _LEAST_SHADOW or b"/vgpreload_" in _read(f"/proc/{pid}/maps")


def is_32_bit(pid: int) -> bool:
    """Return whether its program has the ELF class for that."""
    with contextlib.suppress(OSError), open(f"/proc/{pid}/exe", "rb") as program:
        return program.read(5) == b"\x7fELF\x01"
    return False


def cpu_seconds_of(pids: list[int]) -> float:
    """Return the CPU time of all of them."""
    return sum(map(cpu_seconds, pids))


def cpu_seconds(pid: int) -> float:
    """Return the CPU time of the process and of the children that it has waited for."""
    with contextlib.suppress(OSError, IndexError):
        fields = _stat(pid)
        ticks = int(fields[_CHILD_USER_TIME]) + int(fields[_CHILD_SYSTEM_TIME])
        cpu_clock = ~pid << 3 | 2  # As clock_getcpuclockid(3) makes it.
        return time.clock_gettime(cpu_clock) + ticks / _TICKS_A_SECOND
    return 0
