"""Measure and kill a program's processes, on Linux and macOS."""

from __future__ import annotations

import contextlib
import ctypes
import os
import resource
import signal
import time
from pathlib import Path
from typing import Protocol

PR_SET_CHILD_SUBREAPER = 36  # from prctl(2)

# Positions among the fields of a stat file, counted from the state on. See proc(5).
STATE = 0
CPU_TICKS = slice(11, 15)  # user and system time, of the process and of its ended children
RESIDENT_PAGES = 21
#: What stands in for the stat file of a process that has gone: it is dead, and has used nothing.
FIELDS_OF_DEAD_PROCESS = [b"X"] + [b"0"] * RESIDENT_PAGES
#: The states of a thread that runs or waits for a core, and of one that waits for the disk.
BUSY_STATES = (b"R", b"D")

#: A stat file is one line of about 50 numbers, so one read of this size takes all of it.
MAX_STAT_BYTES = 4096

MEGABYTE = 1 << 20
#: A process can fork while it is being killed, so killing is repeated, with a pause in between.
KILL_ATTEMPTS = 1000
KILL_PAUSE_SECONDS = 0.001


class ProcessTable(Protocol):
    """Tells what the system knows about running processes."""

    def descendants(self, pid: int) -> list[int]:
        """Return the processes below `pid`."""

    def seconds_and_megabytes(self, pids: list[int]) -> tuple[float, float]:
        """Return the CPU time that these processes have used, and the memory that they hold now."""

    def is_busy(self, pid: int) -> bool:
        """Return whether a thread of the process is known to run, or to wait for a core or disk."""


def adopt_orphans() -> None:
    """On Linux, become the parent of daemons that leave the program's process group."""
    with contextlib.suppress(AttributeError):  # other systems have no prctl
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def kill_all(group: int, table: ProcessTable) -> None:
    """Kill the program's process group, and every process that was adopted from it."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):  # raised once no child is left
        for _ in range(KILL_ATTEMPTS):
            ended_pid, _status = os.waitpid(-1, os.WNOHANG)
            if not ended_pid:
                kill_descendants(table)
                time.sleep(KILL_PAUSE_SECONDS)


def kill_descendants(table: ProcessTable) -> None:
    for pid in table.descendants(os.getpid()):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)


class ProcTable:
    """Reads Linux's /proc. It needs no library, since it may run under the user's own Python."""

    def descendants(self, pid: int) -> list[int]:
        children: list[int] = []
        try:
            for thread in Path(f"/proc/{pid}/task").iterdir():
                children += map(int, (thread / "children").read_bytes().split())
        except OSError:
            return []
        found = list(children)
        for child in children:
            found += self.descendants(child)
        return found

    def seconds_and_megabytes(self, pids: list[int]) -> tuple[float, float]:
        ticks = 0
        pages = 0
        for pid in pids:
            fields = stat_fields(f"/proc/{pid}")
            ticks += sum(map(int, fields[CPU_TICKS]))
            pages += int(fields[RESIDENT_PAGES])
        seconds = ticks / os.sysconf("SC_CLK_TCK")
        megabytes = pages * resource.getpagesize() / MEGABYTE
        return seconds, megabytes

    def is_busy(self, pid: int) -> bool:
        try:
            threads = Path(f"/proc/{pid}/task").iterdir()
            return any(stat_fields(thread)[STATE] in BUSY_STATES for thread in threads)
        except OSError:
            return False


class PsutilTable:
    """Asks psutil, on a system that has no /proc. Linux installs graphmodels without psutil."""

    def descendants(self, pid: int) -> list[int]:
        import psutil

        return [child.pid for child in psutil.Process(pid).children(recursive=True)]

    def seconds_and_megabytes(self, pids: list[int]) -> tuple[float, float]:
        import psutil

        seconds = 0.0
        resident_bytes = 0
        for pid in pids:
            with contextlib.suppress(psutil.Error):  # it has just ended
                process = psutil.Process(pid)
                times = process.cpu_times()
                seconds += times.user + times.system
                resident_bytes += process.memory_info().rss
        return seconds, resident_bytes / MEGABYTE

    def is_busy(self, pid: int) -> bool:
        return False  # macOS calls a sleeping process "running" too.


def stat_fields(folder: Path | str) -> list[bytes]:
    """Return the fields of a process's or a thread's stat file, from its state on."""
    try:
        # This is read on every run, so it does without a Path and a file object.
        descriptor = os.open(f"{folder}/stat", os.O_RDONLY)
        try:
            line = os.read(descriptor, MAX_STAT_BYTES)
        finally:
            os.close(descriptor)
    except OSError:
        return FIELDS_OF_DEAD_PROCESS
    # The state follows the program's name, which is in brackets and may hold anything.
    _, _, after_name = line.rpartition(b")")
    return after_name.split()
