"""Run one program again and again under limits, each time in a clean folder.

This is the same on every system. A supervisor is given the function that starts a `Child`, which
is in program_starter.py for Linux and macOS, and in running/windows/child.py for Windows.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING or __package__:
    from graphmodels.running.guests import run_monitor, supervisor_protocol as protocol
    from graphmodels.running.guests.workspace import Workspace
else:
    import run_monitor
    import supervisor_protocol as protocol

#: A host is replaced once it holds more than this share of the memory limit.
REUSE_MEMORY_SHARE = 0.7
#: Without this flag, Windows would change the line ends of what is written.
BINARY = getattr(os, "O_BINARY", 0)


class Supervisor:
    """Makes the runs of one program. `child` is the program's process, if there is one.

    Only a host lives on between runs. Its supervisor gets no requests of another kind.

    `start_child` takes a way to start, the descriptor of the input, and the packages to preload.
    `raise_if_cancelled` is called now and then during a run.
    """

    def __init__(
        self,
        settings: protocol.SupervisorSettings,
        workspace: Workspace,
        *,
        start_child: Callable[[int, int, Iterable[str]], run_monitor.Child],
        raise_if_cancelled: Callable[[], None],
    ) -> None:
        self.settings = settings
        self.workspace = workspace
        self.start_child = start_child
        self.raise_if_cancelled = raise_if_cancelled
        #: The program's stdin. It shares this descriptor's position in the file.
        self.input = os.open(settings.input_file, os.O_RDWR | BINARY)
        self.child: run_monitor.Child | None = None
        #: The CPU time of the child's finished runs.
        self.earlier_seconds = 0.0
        self.packages_to_preload = set(settings.imports)

    def run(self, data: bytes, seconds: float, max_output: int, start_mode: int) -> tuple[Any, ...]:
        """Run the program on the input `data`, and return the fields of a `run.Run`."""
        self._write_input(data)
        self.workspace.prepare(data)
        monitor = run_monitor.RunMonitor(
            self._running_child(start_mode),
            earlier_seconds=self.earlier_seconds,
            allowed_seconds=self.settings.grace * seconds,
            max_output=max_output,
            memory_limit=self.settings.megabytes,
        )
        ending = monitor.wait(self.raise_if_cancelled)
        seconds_used = ending.usage.seconds - self.earlier_seconds
        self._keep_or_kill_child(ending)

        # One byte more than is allowed shows the checker that there was too much.
        bytes_kept = max_output + 1
        output = monitor.output
        written = self.workspace.written_files() if start_mode == protocol.TRACED else ()
        return (
            self.workspace.answer(bytes(output.stdout), bytes_kept),
            bytes(output.stderr),
            ending.status or 0,
            seconds_used,
            ending.usage.megabytes,
            ending.stopped,
            bytes(output.log),
            written,
        )

    def close(self) -> None:
        self._kill_child()
        os.close(self.input)

    def _write_input(self, data: bytes) -> None:
        """Replace the content of the program's stdin, and rewind it."""
        os.lseek(self.input, 0, os.SEEK_SET)
        written = 0
        while written < len(data):  # a full disk takes some bytes, and fails only the next write
            written += os.write(self.input, data[written:])
        has_old_tail = os.lseek(self.input, 0, os.SEEK_END) > len(data)
        if has_old_tail:  # truncating is slow, even where it cuts nothing off
            os.ftruncate(self.input, len(data))
        os.lseek(self.input, 0, os.SEEK_SET)

    def _running_child(self, start_mode: int) -> run_monitor.Child:
        """Let the host go on, or else start a new process."""
        if self.child is not None and self.child.resume():
            return self.child
        self._kill_child()  # Something that the last run left behind may have ended the host.
        self.child = self.start_child(start_mode, self.input, self.packages_to_preload)
        return self.child

    def _keep_or_kill_child(self, ending: run_monitor.RunEnding) -> None:
        """Keep a host only if its next run would be like a run in a fresh process."""
        # A later run could use the modules that this one has loaded, without importing them. The
        # next host loads their packages first, but none of the optional submodules.
        new_packages = ending.message.removeprefix(b".").decode(errors="replace").split()
        self.packages_to_preload.update(new_packages)

        has_exited = ending.status is not None
        is_too_large = ending.usage.megabytes > REUSE_MEMORY_SHARE * self.settings.megabytes
        if has_exited or new_packages or is_too_large:
            self._kill_child()
        else:
            self.earlier_seconds = ending.usage.seconds

    def _kill_child(self) -> None:
        """Kill the program's process, if there is one, and all that it has started."""
        if self.child is not None:
            self.child.close()
        self.child = None
        self.earlier_seconds = 0.0


def reply_for_trouble(error: Exception) -> tuple[Any, ...]:
    """Return the fields of a `run.Run` that could not be made, through no fault of the program."""
    stdout = b""
    stderr = protocol.TROUBLE + str(error).encode()
    status = 1
    seconds = 0
    megabytes = 0
    return stdout, stderr, status, seconds, megabytes
