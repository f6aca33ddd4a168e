"""A program's process on Linux or macOS, as a supervisor sees it."""

from __future__ import annotations

import os
import select
import signal
import sys
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING or __package__:
    from graphmodels.running.guests import processes, run_monitor
else:
    import processes
    import run_monitor

#: Most runs on small inputs end within this time, so their output is left in its pipes until then.
QUICK_RUN_SECONDS = 0.005
READ_BYTES = 1 << 16
#: What is left in a pipe after a run is taken in one read, of at most this size.
FINAL_READ_BYTES = 1 << 20
#: The system counts peak memory in bytes on macOS, and in kilobytes elsewhere.
MAXRSS_PER_MEGABYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10


class ChildPipes(NamedTuple):
    """One end of each pipe between a supervisor and a program.

    `log` carries the tracer's log. Over `go` and `done`, a host takes turns with the supervisor.
    """

    stdout: int
    stderr: int
    log: int
    go: int
    done: int


class PosixChild:
    """A `run_monitor.Child`. The pipe `wakeup` becomes readable when a process exits."""

    def __init__(
        self, pid: int, pipes: ChildPipes, *, wakeup: int, table: processes.ProcessTable
    ) -> None:
        self.pid = pid
        self.pipes = pipes
        self.table = table
        self.output_pipes = [pipes.stdout, pipes.stderr, pipes.log]
        self.wakeup = wakeup
        #: The pipes whose end has not been read yet.
        self.open_pipes = {*self.output_pipes, pipes.done, wakeup}
        self.run_has_just_begun = True
        for pipe in self.output_pipes:
            os.set_blocking(pipe, False)  # a process that escaped may hold the other end for ever

    def resume(self) -> bool:
        try:
            os.write(self.pipes.go, b".")
        except BrokenPipeError:
            return False
        self.run_has_just_begun = True
        return True

    def wait(self, output: run_monitor.RunOutput) -> run_monitor.RunEnding | None:
        if self.run_has_just_begun:
            self.run_has_just_begun = False
            # To be woken by each write would take more time than a quick run itself does.
            select.select([self.pipes.done, self.wakeup], [], [], QUICK_RUN_SECONDS)

        readable, _, _ = select.select(self.open_pipes, [], [], run_monitor.POLL_SECONDS)
        for pipe in readable:
            chunk = os.read(pipe, READ_BYTES)
            if not chunk:
                self.open_pipes.remove(pipe)
            elif pipe == self.pipes.done:
                usage = run_monitor.Usage(*self.table.seconds_and_megabytes([self.pid]))
                return run_monitor.RunEnding(usage, message=chunk)
            elif pipe != self.wakeup:  # The only purpose of that pipe is to end the wait.
                self._buffer_for(pipe, output).extend(chunk)
        return self._exit(os.WNOHANG)

    def read_remaining(self, output: run_monitor.RunOutput) -> None:
        readable, _, _ = select.select(self.open_pipes.intersection(self.output_pipes), [], [], 0)
        for pipe in readable:
            self._buffer_for(pipe, output).extend(os.read(pipe, FINAL_READ_BYTES))

    def usage(self) -> run_monitor.Usage:
        pids = self.table.descendants(os.getpid())
        return run_monitor.Usage(*self.table.seconds_and_megabytes(pids))

    def is_busy(self) -> bool:
        return any(map(self.table.is_busy, self.table.descendants(os.getpid())))

    def stop(self) -> run_monitor.RunEnding:
        os.kill(self.pid, signal.SIGKILL)
        ending = self._exit(wait_options=0)
        assert ending
        return ending

    def close(self) -> None:
        processes.kill_all(self.pid, self.table)
        for pipe in self.pipes:
            os.close(pipe)

    def _buffer_for(self, pipe: int, output: run_monitor.RunOutput) -> bytearray:
        if pipe == self.pipes.stdout:
            return output.stdout
        if pipe == self.pipes.stderr:
            return output.stderr
        return output.log

    def _exit(self, wait_options: int) -> run_monitor.RunEnding | None:
        """Return how the process has exited, or None if it has not."""
        ended_pid, status, used = os.wait4(self.pid, wait_options)
        if not ended_pid:
            return None
        usage = run_monitor.Usage(
            seconds=used.ru_utime + used.ru_stime, megabytes=used.ru_maxrss / MAXRSS_PER_MEGABYTE
        )
        return run_monitor.RunEnding(usage, status=os.waitstatus_to_exitcode(status))
