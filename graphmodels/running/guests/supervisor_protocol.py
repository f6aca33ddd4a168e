"""How a supervisor talks to the checker, and to a host.

A supervisor that is a process of its own talks to the checker over its stdin and stdout. All these
messages are marshalled:

1. The checker sends the fields of `SupervisorSettings`, as a dict. The supervisor replies with the
   text of an error, or with an empty text if it is ready.
2. For each run, the checker sends the arguments of `Supervisor.run`. The supervisor replies with
   the fields of a `run.Run`.
3. The checker closes the pipe, and the supervisor kills the program and exits.

A host runs a program on many inputs. It takes turns with the supervisor in the same way in every
language, and on every system:

1. It opens the two pipes whose paths are in the variables `GO_VARIABLE` and `DONE_VARIABLE`.
2. It runs the program. Its stdin is a file, which the supervisor has filled and rewound.
3. If the run ended badly, it exits with the status that the program would have had. Otherwise it
   writes a dot to the "done" pipe.
4. It reads one byte from the "go" pipe, which comes when the next input is ready, and goes on at 2.

After its dot, Python's host names the installed packages from which the run loaded a module.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

# The ways to start a program. They are the values of `run.Warmth`, which explains them.
TRACED = -1
FRESH = 0
FORKED = 1
REUSED = 2

GO_VARIABLE = "GRAPHMODELS_GO_PIPE"
DONE_VARIABLE = "GRAPHMODELS_DONE_PIPE"
#: A traced program has this descriptor open, for the tracer's log.
TRACE_DESCRIPTOR = 3

#: Opens the error output of a run that we failed to make. `run.MACHINE_TROUBLE` matches it.
TROUBLE = b"\0trouble: "


class SupervisorSettings(NamedTuple):
    """What a supervisor knows of its program. All values are of types that marshal can send."""

    #: For each way to start the program, its command.
    commands: dict[int, list[str]]
    #: If the program is a Python script, that file and its arguments. Otherwise this is empty.
    script: list[str]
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
    #: Only on Linux may a script run in a fork, and only there does /proc describe processes.
    is_linux: bool
    sandbox: bool
    megabytes: int
    #: A run is stopped at this many times its time limit.
    grace: float

    def command(self, start_mode: int, packages: Iterable[str]) -> list[str]:
        """Return the command that starts the program. Python's host loads the `packages` first."""
        command = self.commands[start_mode]
        if self.script and start_mode == REUSED:
            return [*command, self.workspace["root"], " ".join(packages), *self.script]
        return command
