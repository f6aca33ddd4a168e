"""What is run, under which limits, and what comes back."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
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

#: In an argument of a Program, this stands for the folder that it runs in.
HERE = "\0here"


class Warmth(IntEnum):
    """How a Python program starts. Colder is slower, and nearer to what a judge does."""

    FRESH = 0  # a new interpreter
    FORKED = 1  # a fork of one that has loaded the program's imports
    REUSED = 2  # one fork runs many small inputs, each with new globals and streams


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


@dataclass(frozen=True, eq=False)
class Program:
    """A command, ready to run in a scratch folder.

    `files` are written there first, and each of `input_names` holds the input. `python` is the
    interpreter that may fork ``argv[1]`` warm, with `imports` loaded and `path` searched.
    """

    argv: tuple[str, ...]
    language: str
    files: Mapping[str, bytes] = field(default_factory=dict)
    input_names: tuple[str, ...] = ()
    python: str | None = None
    imports: tuple[str, ...] = ()
    path: tuple[str, ...] = ()

    def unpack(self, scratch: Path) -> tuple[Path, Path, list[str]]:
        """Lay out a scratch folder. Return where to run, the input's file, and the command."""
        folder, source = scratch / "a" / "b" / "c", scratch / "stdin"  # room for "../../input"
        folder.mkdir(parents=True)
        source.touch()
        for name, content in self.files.items():
            (folder / name).write_bytes(content)
        for name in self.input_names:
            link = (folder / name).resolve()
            if link.is_relative_to(scratch.resolve()) and not link.exists():
                try:
                    link.parent.mkdir(parents=True, exist_ok=True)
                    link.hardlink_to(source)
                except OSError as error:
                    if MACHINE_TROUBLE.search(str(error)):
                        raise
                    continue  # a string that only looked like a file's name
        return folder, source, [word.replace(HERE, str(folder)) for word in self.argv]


class Cancelled(Exception):
    """The result of a run is no longer wanted."""


class Runner(Protocol):
    def run(self, data: bytes, seconds: float, warmth: Warmth, wanted: Callable[[], bool]) -> Run:
        """Run once on `data`. Raise Cancelled if `wanted` turns false meanwhile."""

    def close(self) -> None: ...
