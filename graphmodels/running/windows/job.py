"""A job object: a program's process and all that it starts, measured and killed together."""

from __future__ import annotations

import contextlib
import time
from typing import Any

import psutil
import pywintypes
import win32api
import win32con
import win32event
import win32job
import win32process

from graphmodels.running.guests.run_monitor import Usage

_TICKS_PER_SECOND = 10_000_000
_MEGABYTE = 1 << 20
#: The processes end with us, and a crash opens no dialog that waits for a click.
_FLAGS = (
    win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
    | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
)
_PROCESS_RIGHTS = (
    win32con.PROCESS_QUERY_INFORMATION
    | win32con.PROCESS_VM_READ
    | win32con.PROCESS_SET_QUOTA
    | win32con.PROCESS_TERMINATE
    | win32con.SYNCHRONIZE
)
#: The exit status of the processes that we kill.
_KILLED = 1
_MAX_MILLISECONDS_TO_DIE = 5000
#: Listing threads is slow, so their times are read only this often during a run.
_THREAD_POLL_SECONDS = 0.2


class Job:
    """Holds the process `pid`, which must be suspended, so that no child of it can escape."""

    def __init__(self, pid: int) -> None:
        self.handle = win32job.CreateJobObject(None, "")
        limits = self._query(win32job.JobObjectExtendedLimitInformation)
        limits["BasicLimitInformation"]["LimitFlags"] = _FLAGS
        win32job.SetInformationJobObject(
            self.handle, win32job.JobObjectExtendedLimitInformation, limits
        )
        self.first_process = _open_process(pid)
        win32job.AssignProcessToJobObject(self.handle, self.first_process)
        #: A handle of each process that was seen, by its id. It can be measured after its end, too.
        self.processes = {pid: self.first_process}
        self.peak_bytes = 0
        # These three serve only `_seconds_of_threads`.
        self.seconds_by_thread: dict[int, float] = {}
        self.thread_seconds = 0.0
        self.last_thread_poll = time.monotonic()

    def begin_next_run(self) -> None:
        self.last_thread_poll = time.monotonic()

    def usage(self) -> Usage:
        """Return the CPU time of all the job's processes, and the most memory that they held."""
        pids = self._track_processes()
        totals = self._query(win32job.JobObjectBasicAccountingInformation)
        seconds = (totals["TotalUserTime"] + totals["TotalKernelTime"]) / _TICKS_PER_SECOND
        if not seconds:  # Under Wine, the job's own figure stays at zero.
            seconds = self._seconds_of_threads(pids)
        return Usage(seconds=seconds, megabytes=self._megabytes())

    def kill(self) -> None:
        """Kill every process, and wait for their end, since until then they keep files open."""
        self._track_processes()
        win32job.TerminateJobObject(self.handle, _KILLED)
        for process in self.processes.values():
            win32event.WaitForSingleObject(process, _MAX_MILLISECONDS_TO_DIE)

    def close(self) -> None:
        self.kill()
        for handle in (*self.processes.values(), self.handle):
            win32api.CloseHandle(handle)

    def _query(self, information_class: int) -> Any:
        return win32job.QueryInformationJobObject(self.handle, information_class)

    def _track_processes(self) -> tuple[int, ...]:
        """Keep a handle of each new process in the job, and return the ids of all that run."""
        pids: tuple[int, ...] = self._query(win32job.JobObjectBasicProcessIdList)
        for pid in pids:
            if pid not in self.processes:
                with contextlib.suppress(pywintypes.error):  # It has just ended.
                    self.processes[pid] = _open_process(pid)
        return pids

    def _megabytes(self) -> float:
        """Return the peak of the memory in use, which is what a judge counts.

        The job's own figure is of all memory that was set aside, whether or not it was used.
        """
        bytes_now = 0
        for process in self.processes.values():
            with contextlib.suppress(pywintypes.error):  # It is ending.
                counters = win32process.GetProcessMemoryInfo(process)
                bytes_now += counters["WorkingSetSize"]
                self.peak_bytes = max(self.peak_bytes, bytes_now, counters["PeakWorkingSetSize"])
        return self.peak_bytes / _MEGABYTE

    def _seconds_of_threads(self, pids: tuple[int, ...]) -> float:
        """Add up the CPU times of single threads. Wine keeps none for a job or for a process."""
        elapsed = time.monotonic() - self.last_thread_poll
        if elapsed < _THREAD_POLL_SECONDS:
            return self.thread_seconds
        total_before = sum(self.seconds_by_thread.values())
        for pid in pids:
            with contextlib.suppress(psutil.Error):
                for thread in psutil.Process(pid).threads():
                    self.seconds_by_thread[thread.id] = thread.user_time + thread.system_time
        increase = sum(self.seconds_by_thread.values()) - total_before
        # The rest of the increase belongs to a host's earlier runs, which were too short to poll.
        self.thread_seconds += min(increase, elapsed)
        self.last_thread_poll += elapsed
        return self.thread_seconds


def _open_process(pid: int) -> Any:
    is_inheritable = False
    return win32api.OpenProcess(_PROCESS_RIGHTS, is_inheritable, pid)
