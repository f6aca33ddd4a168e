"""Run a program through guests/supervisor.py, which needs POSIX.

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
from graphmodels.running.guests.supervisor_protocol import TRACE_DESCRIPTOR, SupervisorSettings
from graphmodels.running.run import GRACE, Cancelled, Program, Request, Run, Warmth
from graphmodels.running.trace import traced
from graphmodels.running.worker_folder import WorkerFolder

#: A larger input gets a fresh process, so that its time and memory are measured truly.
_MAX_REUSE_BYTES = 2000
#: While we wait for a reply, this is how often we ask whether it is still wanted.
_POLL_SECONDS = 0.05
#: Every Python that can run a supervisor reads this version.
_MARSHAL_VERSION = 4

# The two supervisors that a runner may have.
_FOR_REUSED_RUNS = "reused"
_FOR_OTHER_RUNS = "other"


class SupervisedRunner:
    """Sends runs to supervisors. Each is started when it is needed, and again after an error.

    The reused process has a supervisor of its own, so that it outlasts fresh runs in between.
    """

    def __init__(self, program: Program, folder: WorkerFolder, megabytes: int) -> None:
        self.program = program
        self.folder = folder
        is_reusable = sys.platform == "linux" and bool(program.python or program.host)
        self.quickest_start = Warmth.REUSED if is_reusable else Warmth.FORKED
        self.settings = _settings_for(program, folder, megabytes)
        #: The running supervisors, by the runs that each is for.
        self.supervisors: dict[str, subprocess.Popen[bytes]] = {}

    def run(self, request: Request, wanted: Callable[[], bool]) -> Run:
        start_mode = self._start_mode_for(request)
        purpose = _FOR_REUSED_RUNS if start_mode == Warmth.REUSED else _FOR_OTHER_RUNS
        # marshal sends only Python's own types, so no enum and no number of numpy's.
        message = (request.data, float(request.seconds), request.max_output, int(start_mode))
        try:
            if purpose not in self.supervisors:
                self._start_supervisor(purpose, wanted)
            reply = _ask(self.supervisors[purpose], message, wanted)
            return Run(*reply)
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

    def _start_mode_for(self, request: Request) -> Warmth:
        """Return the quickest way to start that the request, its size and the program all allow."""
        is_large = len(request.data) > _MAX_REUSE_BYTES
        quickest_start = Warmth.FRESH if is_large else self.quickest_start
        return min(request.warmth, quickest_start)

    def _start_supervisor(self, purpose: str, wanted: Callable[[], bool]) -> None:
        """Start a confined supervisor, and wait until it is ready."""
        folder = self.folder
        with self.program.confinement.launching(
            [self.program.python or sys.executable, GUESTS / "supervisor.py"],
            writable=[folder.root, folder.input_file],
            readable=[folder.template],
            options=["large-stack"],
        ) as (command, descriptors):
            self.supervisors[purpose] = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=folder.root,
                env=folder.environment(self.program),
                pass_fds=descriptors,
                start_new_session=True,  # Ctrl-C must not reach it, since it has to clean up
            )
        trouble = _ask(self.supervisors[purpose], self.settings._asdict(), wanted)
        if trouble:
            raise MachineError(f"cannot run the solution in {folder.scratch.parent}: {trouble}")


def _settings_for(program: Program, folder: WorkerFolder, megabytes: int) -> SupervisorSettings:
    argv = folder.relocated(program.argv)
    commands = {
        Warmth.TRACED: traced(argv, log=TRACE_DESCRIPTOR),
        Warmth.FRESH: argv,
        Warmth.FORKED: folder.relocated(program.unchecked) or argv,
        Warmth.REUSED: folder.relocated(program.host) or argv,
    }
    return SupervisorSettings(
        commands={int(start_mode): command for start_mode, command in commands.items()},
        argv=argv,
        script=argv[1] if program.python else None,
        imports=program.imports,
        module_path=folder.relocated(program.path),
        extra_environment=folder.python_path_variable(program),
        workspace=folder.workspace_arguments(program),
        working_folder=str(folder.working_folder(program)),
        input_file=str(folder.input_file),
        sandbox=program.confinement.sandbox,
        megabytes=megabytes,
        grace=GRACE,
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
