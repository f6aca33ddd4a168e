"""What a supervisor is told about a program, and about each run. Every system's runner uses it."""

from __future__ import annotations

import os
import sys

from graphmodels.running.guests import GUESTS
from graphmodels.running.guests.supervisor_protocol import TRACE_DESCRIPTOR, SupervisorSettings
from graphmodels.running.run import GRACE, Program, Request, Warmth
from graphmodels.running.trace import traced
from graphmodels.running.worker_folder import WorkerFolder

IS_LINUX = sys.platform == "linux"
#: A larger input gets a fresh process, so that its time and memory are measured truly.
_MAX_REUSE_BYTES = 2000
#: This runs the command that follows it with 63 MB of stack, which is about the most that macOS
#: allows. There, Python itself cannot raise that limit, because it is linked with a fixed stack.
_WITH_LARGE_STACK = ("/bin/sh", "-c", 'ulimit -S -s 64512 2>/dev/null; exec "$@"', "sh")


def settings_for(program: Program, folder: WorkerFolder, megabytes: int) -> SupervisorSettings:
    script = folder.relocated(program.argv[1:]) if program.python else []
    commands = _commands(program, folder, script)
    return SupervisorSettings(
        commands={int(start_mode): command for start_mode, command in commands.items()},
        script=script,
        imports=program.imports,
        module_path=folder.relocated(program.path),
        extra_environment=folder.python_path_variable(program),
        workspace=folder.workspace_arguments(program),
        working_folder=str(folder.working_folder(program)),
        input_file=str(folder.input_file),
        is_linux=IS_LINUX,
        sandbox=program.confinement.sandbox,
        megabytes=megabytes,
        grace=GRACE,
    )


def _commands(program: Program, folder: WorkerFolder, script: list[str]) -> dict[Warmth, list[str]]:
    """Return the command for each way to start. `script` is Python's file and its arguments."""
    fresh = folder.relocated(program.argv)
    host = folder.relocated(program.host)
    if program.python:
        host = [program.python, str(GUESTS / "host.py")]
        if not IS_LINUX:
            fresh = [program.python, str(GUESTS / "large_stack.py"), *script]

    commands = {
        Warmth.TRACED: traced(fresh, log=TRACE_DESCRIPTOR),
        Warmth.FRESH: fresh,
        Warmth.FORKED: folder.relocated(program.unchecked) or fresh,
        Warmth.REUSED: host,
    }
    needs_shell_for_stack = os.name == "posix" and not IS_LINUX
    if needs_shell_for_stack:
        return {mode: [*_WITH_LARGE_STACK, *command] for mode, command in commands.items()}
    return commands


def start_mode_for(program: Program, request: Request) -> Warmth:
    """Return the quickest way to start that the request, its size and the program all allow."""
    if len(request.data) > _MAX_REUSE_BYTES:
        quickest = Warmth.FRESH
    elif program.python or program.host:
        quickest = Warmth.REUSED
    else:
        quickest = Warmth.FORKED
    return min(request.warmth, quickest)


def arguments_of_run(request: Request, start_mode: Warmth) -> tuple[bytes, float, int, int]:
    """Return the arguments of `Supervisor.run`. For marshal, they are of Python's own types."""
    return request.data, float(request.seconds), request.max_output, int(start_mode)
