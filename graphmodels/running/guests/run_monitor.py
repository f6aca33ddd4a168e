"""Follow one run for the supervisor: collect its output, and kill it if it passes a limit.

The rules are the same on every system. What differs between systems is behind `Child`.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import NamedTuple, Protocol

#: The time between two looks at a running program's time and memory.
POLL_SECONDS = 0.01
#: At most this much of the time between two looks counts as sleep, since the supervisor itself may
#: have been kept waiting.
MAX_SLEEP_PER_POLL = 5 * POLL_SECONDS
#: A run may sleep for this much longer than it may compute.
EXTRA_SLEEP_SECONDS = 0.2
#: A run is stopped at this many times its memory limit.
MEMORY_GRACE = 1.1

STDERR_BYTES_KEPT = 1 << 14  # the last ones
LOG_BYTES_KEPT = 1 << 22  # the first ones


class Usage(NamedTuple):
    """The CPU time that a program's processes have used since they started, and their memory."""

    seconds: float
    megabytes: float


class RunEnding(NamedTuple):
    """How a run ended: its process exited, was killed, or is a host that awaits the next input."""

    usage: Usage
    #: The exit status, or minus the number of a signal. It is None if the process is still alive.
    status: int | None = None
    #: What a host wrote to say that it is done.
    message: bytes = b""
    #: The verdict for which the process was killed, if it was.
    stopped: str = ""


class RunOutput:
    """What one run has written to its `stdout` and `stderr`, and the tracer's `log` of it."""

    def __init__(self) -> None:
        self.stdout = bytearray()
        self.stderr = bytearray()
        self.log = bytearray()

    def trim(self) -> None:
        del self.stderr[:-STDERR_BYTES_KEPT]
        del self.log[LOG_BYTES_KEPT:]


class Child(Protocol):
    """A program's process, together with all the processes that it starts."""

    def resume(self) -> bool:
        """Tell a host that its next input is ready. Return False if it has ended meanwhile."""

    def wait(self, output: RunOutput) -> RunEnding | None:
        """Collect output for up to about `POLL_SECONDS`. Return how the run ended, if it has."""

    def read_remaining(self, output: RunOutput) -> None:
        """Collect what is left in the pipes after a run, without waiting for more."""

    def usage(self) -> Usage:
        """Return what the processes have used so far."""

    def is_busy(self) -> bool:
        """Return whether the program is known to wait only for a core or for the disk."""

    def stop(self) -> RunEnding:
        """Kill the program's process in the middle of a run."""

    def close(self) -> None:
        """Kill all the processes, and close their pipes."""


class RunMonitor:
    """Holds one run of a `child` to its limits, and collects its `output`.

    The run gets `allowed_seconds` of CPU time, and about as many of sleep. Time in which it is
    known to be ready to run, but the core is busy, counts as neither. `earlier_seconds` is the CPU
    time of a host's earlier runs, and `memory_limit` is in megabytes.
    """

    def __init__(
        self,
        child: Child,
        *,
        earlier_seconds: float,
        allowed_seconds: float,
        max_output: int,
        memory_limit: int,
    ) -> None:
        self.child = child
        self.earlier_seconds = earlier_seconds
        self.allowed_seconds = allowed_seconds
        self.max_output = max_output
        self.memory_limit = memory_limit

        self.output = RunOutput()
        self.last_poll = time.monotonic()
        self.cpu_seconds = earlier_seconds  # as of the last poll, and with its earlier runs
        self.sleep_seconds = 0.0

    def wait(self, raise_if_cancelled: Callable[[], None]) -> RunEnding:
        """Collect output until the run ends, or passes a limit and is killed."""
        while True:
            ending = self.child.wait(self.output) or self._stop_if_past_a_limit()
            if ending:
                break
            self.output.trim()
            raise_if_cancelled()
        self.child.read_remaining(self.output)
        self.output.trim()
        return ending

    def _stop_if_past_a_limit(self) -> RunEnding | None:
        verdict = self._exceeded_limit()
        if not verdict:
            return None
        return self.child.stop()._replace(stopped=verdict)

    def _exceeded_limit(self) -> str:
        """Return the verdict for the limit that the run has passed, or "" if it may go on."""
        now = time.monotonic()
        if len(self.output.stdout) > self.max_output:
            return "OLE"
        if now <= self.last_poll + POLL_SECONDS:
            return ""

        megabytes = self._poll_processes(now)
        if megabytes > MEMORY_GRACE * self.memory_limit:
            return "MLE"
        computed_too_long = self.cpu_seconds - self.earlier_seconds > self.allowed_seconds
        slept_too_long = self.sleep_seconds > self.allowed_seconds + EXTRA_SLEEP_SECONDS
        if computed_too_long or slept_too_long:
            return "TLE"
        return ""

    def _poll_processes(self, now: float) -> float:
        """Update the run's times of CPU and of sleep. Return the megabytes of its processes."""
        usage = self.child.usage()
        has_computed = usage.seconds > self.cpu_seconds
        if not has_computed and not self.child.is_busy():
            self.sleep_seconds += min(now - self.last_poll, MAX_SLEEP_PER_POLL)
        self.cpu_seconds = usage.seconds
        self.last_poll = now
        return usage.megabytes
