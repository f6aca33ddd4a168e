"""How a supervisor talks to the checker, and to a program that it reuses.

With the checker, all messages are marshalled, and go over the supervisor's stdin and stdout:

1. The checker sends the fields of `SupervisorSettings`, as a dict. The supervisor replies with the
   text of an error, or with an empty text if it is ready.
2. For each run, the checker sends the arguments of `Supervisor.run`. The supervisor replies with
   the fields of a `run.Run`.
3. The checker closes the pipe, and the supervisor kills the program and exits.

A reused process takes turns with the supervisor over two more pipes. When a run has ended well, it
writes a dot to `DONE_DESCRIPTOR`. It then reads a byte from `GO_DESCRIPTOR`, which comes when the
next input is ready. After a run that ends badly, it exits.

After its dot, a Python program names the installed packages from which the run loaded a module.
"""

from __future__ import annotations

from typing import Any, NamedTuple

# The ways to start a program. They are the values of `run.Warmth`, which explains them.
TRACED = -1
FRESH = 0
FORKED = 1
REUSED = 2

# What a program has open beside stdin, stdout and stderr. A reused one has the first two.
GO_DESCRIPTOR = 3
DONE_DESCRIPTOR = 4
TRACE_DESCRIPTOR = 3  # only a traced program has this one, for the tracer's log

#: Opens the error output of a run that we failed to make. `run.MACHINE_TROUBLE` matches it.
TROUBLE = b"\0trouble: "


class SupervisorSettings(NamedTuple):
    """What a supervisor knows of its program. All values are of types that marshal can send."""

    #: For each way to start the program, its command.
    commands: dict[int, list[str]]
    #: The program's plain command, which gives a script its `sys.argv`.
    argv: list[str]
    #: The program's file, if it is a Python script that can run in a fork of the supervisor.
    script: str | None
    #: The modules to load before that script runs.
    imports: tuple[str, ...]
    #: The folders of its project in which that script finds modules.
    module_path: list[str]
    #: The variables that the program gets on top of the supervisor's own.
    extra_environment: dict[str, str]
    #: The arguments of the program's `Workspace`.
    workspace: dict[str, Any]
    working_folder: str
    #: The file that is the program's stdin.
    input_file: str
    sandbox: bool
    megabytes: int
    #: A run is stopped at this many times its time limit.
    grace: float
