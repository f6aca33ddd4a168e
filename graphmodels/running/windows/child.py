"""A program's process on Windows, as a supervisor sees it."""

from __future__ import annotations

import signal
import subprocess
import sys
from collections.abc import Sequence

import psutil
import win32event
import win32process

from graphmodels.running.guests.run_monitor import POLL_SECONDS, RunEnding, RunOutput, Usage
from graphmodels.running.windows.job import Job
from graphmodels.running.windows.pipes import HostPipes, OutputPipe

_REAL_PYTHON: str = getattr(sys, "_base_executable", sys.executable)
_POLL_MILLISECONDS = round(1000 * POLL_SECONDS)
#: In a group of its own, the program does not get our Ctrl-C.
_CREATION_FLAGS = win32process.CREATE_SUSPENDED | win32process.CREATE_NEW_PROCESS_GROUP
#: For each status with which Windows ends a program that crashes, the signal that Linux sends.
_SIGNALS = {
    0xC0000005: signal.SIGSEGV,  # an access violation
    0xC000001D: signal.SIGILL,  # an illegal instruction
    0xC0000094: signal.SIGFPE,  # a division by zero
    0xC0000095: signal.SIGFPE,  # an overflow in a division
    0xC00000FD: signal.SIGSEGV,  # a stack overflow
    0xC0000374: signal.SIGABRT,  # a corrupted heap
    0xC0000409: signal.SIGABRT,  # abort(), or an overrun of a buffer on the stack
}


class WindowsChild:
    """A `run_monitor.Child`, which starts `command` in a new job. `stdin` is a file descriptor."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        stdin: int,
        folder: str,
        environment: dict[str, str],
    ) -> None:
        is_in_virtual_environment = sys.prefix != sys.base_prefix
        if is_in_virtual_environment and command[0] == sys.executable:
            # That python.exe only starts the real Python, with this variable.
            # Doing that ourselves, as multiprocessing does, saves a process in every run.
            environment = environment | {"__PYVENV_LAUNCHER__": sys.executable}
            command = [_REAL_PYTHON, *command[1:]]
        self.stdout = OutputPipe()
        self.stderr = OutputPipe()
        # Every child has these, so that all are followed alike. Only a host opens them.
        self.host_pipes = HostPipes()
        try:
            self.process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=self.stdout.write_end,
                stderr=self.stderr.write_end,
                cwd=folder,
                env=environment | self.host_pipes.variables,
                creationflags=_CREATION_FLAGS,
            )
        except OSError:
            self._close_pipes()
            raise
        try:
            self.job = Job(self.process.pid)
        except BaseException:
            self.process.kill()  # Outside a job, it would stay suspended for ever.
            raise
        psutil.Process(self.process.pid).resume()

    def resume(self) -> bool:
        self.job.begin_next_run()
        return self.host_pipes.send_go()

    def wait(self, output: RunOutput) -> RunEnding | None:
        events = [self.host_pipes.event, self.job.first_process]
        wait_for_all = False
        result = win32event.WaitForMultipleObjects(events, wait_for_all, _POLL_MILLISECONDS)
        if result == win32event.WAIT_TIMEOUT:
            self.read_remaining(output)
            return None
        if events[result - win32event.WAIT_OBJECT_0] is self.job.first_process:
            return self._exit()
        message = self.host_pipes.read_message()
        if not message:
            return None
        return RunEnding(self.usage(), message=message)

    def read_remaining(self, output: RunOutput) -> None:
        output.stdout += self.stdout.read()
        output.stderr += self.stderr.read()

    def usage(self) -> Usage:
        return self.job.usage()

    def is_busy(self) -> bool:
        return False  # Windows has no quick way to tell.

    def stop(self) -> RunEnding:
        self.job.kill()
        return self._exit()

    def close(self) -> None:
        self.job.close()
        self.process.wait()
        self._close_pipes()

    def _exit(self) -> RunEnding:
        status = self.process.wait()
        if status in _SIGNALS:
            status = -_SIGNALS[status]
        return RunEnding(self.usage(), status=status)

    def _close_pipes(self) -> None:
        self.stdout.close()
        self.stderr.close()
        self.host_pipes.close()
