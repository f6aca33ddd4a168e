"""Run a program on Linux or macOS, through supervisors that are processes of their own.

This is the checker's end of the messages that guests/supervisor_protocol.py describes.
"""

from __future__ import annotations

import contextlib
import marshal
import select
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from graphmodels.errors import MachineError
from graphmodels.running.guests import GUESTS
from graphmodels.running.run import Cancelled, Program, Request, Run, Warmth
from graphmodels.running.supervision import arguments_of_run, settings_for, start_mode_for
from graphmodels.running.worker_folder import WorkerFolder

#: While we wait for a reply, this is how often we ask whether it is still wanted.
_POLL_SECONDS = 0.05
#: Every Python that can run a supervisor reads this version.
_MARSHAL_VERSION = 4


class PosixRunner:
    """Sends runs to supervisors. Each is started when it is needed, and again after an error.

    A host has a supervisor of its own, so that it outlasts fresh runs in between.
    """

    def __init__(self, program: Program, folder: WorkerFolder, megabytes: int) -> None:
        self.program = program
        self.folder = folder
        self.settings = settings_for(program, folder, megabytes)
        #: The running supervisors, by whether each is for a host.
        self.supervisors: dict[bool, subprocess.Popen[bytes]] = {}

    def run(self, request: Request, wanted: Callable[[], bool]) -> Run:
        start_mode = start_mode_for(self.program, request)
        is_for_host = start_mode == Warmth.REUSED
        try:
            if is_for_host not in self.supervisors:
                self.supervisors[is_for_host] = self._start_supervisor()
                self._send_settings(self.supervisors[is_for_host], wanted)
            arguments = arguments_of_run(request, start_mode)
            return Run(*_ask(self.supervisors[is_for_host], arguments, wanted))
        except (EOFError, BrokenPipeError):
            self.close()
            raise MachineError("the process that runs the solution was killed") from None
        except BaseException:
            self.close()  # this also ends the run that may be under way
            raise

    def close(self) -> None:
        """Close the supervisors' pipes, and wait until each has killed its program and exited."""
        while self.supervisors:
            _, supervisor = self.supervisors.popitem()
            with contextlib.suppress(BrokenPipeError), supervisor:
                pass  # leaving a Popen's block closes its pipes, and waits for it

    def _start_supervisor(self) -> subprocess.Popen[bytes]:
        folder = self.folder
        # A script runs in forks of its supervisor, which must then be the script's own Python.
        python = sys.executable
        if self.settings.is_linux and self.program.python:
            python = self.program.python
        with self.program.confinement.launching(
            [python, GUESTS / "supervisor_process.py"],
            writable=[folder.root, folder.input_file],
            readable=[folder.template],
            options=["large-stack"],
        ) as (command, descriptors):
            return subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=folder.root,
                env=folder.environment(self.program),
                pass_fds=descriptors,
                start_new_session=True,  # Ctrl-C must not reach it, since it has to clean up
            )

    def _send_settings(
        self, supervisor: subprocess.Popen[bytes], wanted: Callable[[], bool]
    ) -> None:
        """Tell a new supervisor about its program, and wait until it is ready."""
        trouble = _ask(supervisor, self.settings._asdict(), wanted)
        if trouble:
            raise MachineError(
                f"cannot run the solution in {self.folder.scratch.parent}: {trouble}"
            )


def _ask(supervisor: subprocess.Popen[bytes], message: Any, wanted: Callable[[], bool]) -> Any:
    """Send a message, and return the reply. Raise Cancelled if it is no longer wanted."""
    assert supervisor.stdin and supervisor.stdout
    supervisor.stdin.write(marshal.dumps(message, _MARSHAL_VERSION))
    supervisor.stdin.flush()
    while True:
        readable, _, _ = select.select([supervisor.stdout], [], [], _POLL_SECONDS)
        if readable:
            return marshal.load(supervisor.stdout)
        if not wanted():
            raise Cancelled
