"""What is run, under which limits, and what comes back.

A `Runner` holds one `Program`. It takes a `Request`, and returns a `Run`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Protocol

from graphmodels.running.confinement import Confinement

#: A run is stopped at this many times its time limit. Within that factor of the limit, either way,
#: it is borderline.
GRACE = 1.5
#: Error output that shows the fault to be the machine's. The first group holds a supervisor's own
#: message, and the second one what a program or a compiler says.
MACHINE_TROUBLE = re.compile(
    r"\0trouble: (.*)"
    r"|(No space left on device|Disk quota exceeded|File too large"
    r"|There is not enough space on the disk|File size limit exceeded"
    r"|Killed signal terminated program)"
)
#: The environment variable that names the file with the input.
INPUT_VARIABLE = "GRAPHMODELS_INPUT"


class Warmth(IntEnum):
    """How a program starts. A lower value is slower, and nearer to what a judge does."""

    TRACED = -1  # a new process whose use of files is recorded; it is too slow to be judged
    FRESH = 0  # a new process
    FORKED = 1  # for Python on Linux, a fork of a process that has loaded the program's imports
    REUSED = 2  # one process runs many small inputs, each with new globals and streams


class Limits(NamedTuple):
    seconds: float
    megabytes: int


class Request(NamedTuple):
    """One execution to make."""

    #: The input.
    data: bytes
    #: The time limit.
    seconds: float
    #: The limit on stdout, in bytes.
    max_output: int
    #: The quickest way in which the program may be started. A runner may choose a slower one.
    warmth: Warmth


class Run(NamedTuple):
    """What came of one execution."""

    stdout: bytes
    stderr: bytes
    #: The exit status, or minus the number of the signal that ended the process.
    status: int
    seconds: float
    megabytes: float
    #: The verdict for which the run was killed, if it was. It is text, since a guest may send it.
    stopped: str = ""
    #: The tracer's log, if the run was traced.
    log: bytes = b""
    #: The files that a traced run made or changed in its worker's folder.
    written: Sequence[str] = ()
    #: Whether `stdout` is our spelling of values that a function returned.
    returned: bool = False


@dataclass(frozen=True)
class Program:
    """A command, and how to run it in a copy of its project.

    The commands and `path` may hold paths into the template, which a runner leads into its own copy
    of it. `folder`, `inputs` and `output` are paths as the user knows them.
    """

    argv: tuple[str, ...]
    language: str
    #: A command that runs the program many times over in one process.
    host: tuple[str, ...] = ()
    #: A command that starts sooner than `argv`, since it does not check its use of memory.
    unchecked: tuple[str, ...] = ()
    #: An interpreter that can run the script ``argv[1]`` many times over in one process.
    python: str | None = None
    #: The interpreter whose version may explain a crash.
    interpreter: str | None = None
    #: For the JVM, the name that stack frames give the source file, and that file's path.
    compiled_as: tuple[str, Path] | None = None
    #: For C and C++, the folder in which to build it with a sanitizer, and the commands to try.
    sanitizer_build: tuple[Path, tuple[tuple[str, ...], ...]] | None = None
    #: The modules that `python` loads before it runs the script.
    imports: tuple[str, ...] = ()
    #: The folders in which a Python program finds its project's modules.
    path: tuple[str, ...] = ()
    #: The data files that its code mentions.
    data_files: tuple[str, ...] = ()
    #: The folder in which it runs.
    folder: Path = Path()
    #: The files in which it finds the input, as well as on stdin.
    inputs: tuple[Path, ...] = ()
    #: The file that holds its answer, if stdout does not.
    output: Path | None = None
    #: Whether stdout holds the answer of a run that leaves no `output` file.
    may_print_instead: bool = False
    #: The project's revision. It makes a program a new one once more has been fetched for it.
    revision: int = 0
    confinement: Confinement = field(default_factory=Confinement)

    def given(self, arguments: tuple[str, ...]) -> Program:
        """Return the program with these names of files added as its arguments."""
        return replace(
            self,
            argv=self.argv + arguments,
            host=self.host + arguments if self.host else (),
            data_files=arguments + self.data_files,
        )


class Cancelled(Exception):
    """The result of a run is no longer wanted."""


class Runner(Protocol):
    """Runs one program or function, on one input after another."""

    def run(self, request: Request, wanted: Callable[[], bool]) -> Run:
        """Run once. Raise Cancelled if ``wanted()`` turns false meanwhile."""

    def close(self) -> None:
        """Release the processes and files that were kept between runs."""
