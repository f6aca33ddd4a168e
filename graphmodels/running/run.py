"""What is run, under which limits, and what comes back."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Protocol

MAX_OUTPUT = 1 << 20
#: A run is stopped at this many times its limit. Within that factor either way, it is borderline.
GRACE = 1.5
#: What a program or a compiler says when the fault is the machine's.
MACHINE_TROUBLE = re.compile(
    r"\0trouble: (.*)|(No space left on device|Disk quota exceeded|File too large"
    r"|File size limit exceeded|Killed signal terminated program)"
)

#: In the words of a Program, this stands for the top of the copy that it runs in.
HERE = "\0here"
#: The environment variable that names the file with the input.
INPUT_VARIABLE = "GRAPHMODELS_INPUT"


def mirrored(top: Path, path: Path) -> Path:
    """Where a copy below `top` has the user's file `path`."""
    return top / path.relative_to(path.anchor)


def here(path: Path) -> str:
    """The word that stands for the user's file `path`, in whichever copy a program runs."""
    return str(mirrored(Path(HERE), path))


class Warmth(IntEnum):
    """How a program starts. Colder is slower, and nearer to what a judge does."""

    FRESH = 0  # a new process
    FORKED = 1  # for Python, a fork of one that has loaded the program's imports
    REUSED = 2  # one process runs many small inputs, each with new globals and streams


class Limits(NamedTuple):
    seconds: float
    megabytes: int


class Run(NamedTuple):
    """One execution. `stopped` is the verdict for which it was killed, if it was."""

    stdout: bytes
    stderr: bytes
    status: int
    seconds: float
    megabytes: float
    stopped: str = ""
    returned: bool = False  # whether the output spells the values that a function gave


@dataclass(frozen=True)
class Program:
    """A command, and how to run it in a copy of its project.

    It runs in `folder`, and finds the input on stdin and in each of `inputs`; both are paths as the
    user knows them. `named` are the data files that its code mentions. `files` counts those in
    the copy, so that a program is a new one once more have been fetched for it.

    `host` is a command that runs it many times over. `python` is an interpreter that may do so for
    the script ``argv[1]``, with `imports` loaded and `path` searched.
    """

    argv: tuple[str, ...]
    language: str
    host: tuple[str, ...] = ()
    python: str | None = None
    imports: tuple[str, ...] = ()
    path: tuple[str, ...] = ()
    named: tuple[str, ...] = ()
    folder: Path = Path()
    inputs: tuple[Path, ...] = ()
    files: int = 0

    def given(self, arguments: tuple[str, ...]) -> Program:
        """The program with these files' names as its arguments."""
        host, named = self.host and self.host + arguments, arguments + self.named
        return replace(self, argv=self.argv + arguments, host=host, named=named)


class Cancelled(Exception):
    """The result of a run is no longer wanted."""


class Runner(Protocol):
    def run(self, data: bytes, seconds: float, warmth: Warmth, wanted: Callable[[], bool]) -> Run:
        """Run once on `data`. Raise Cancelled if `wanted` turns false meanwhile."""

    def close(self) -> None: ...
