"""What a language declares, and the bench on which it builds a program."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from string import Template
from typing import NamedTuple

from graphmodels.errors import GraphModelsError, MachineError
from graphmodels.problems.problem import Problem
from graphmodels.running.filenames import is_sample, may_be_data
from graphmodels.running.lacks import CannotRun
from graphmodels.running.project import Project
from graphmodels.running.run import MACHINE_TROUBLE, Program
from graphmodels.running.source import bare

GUESTS = Path(str(resources.files("graphmodels.running.guests")))
_COMPILE_SECONDS = 300


class CompileError(Exception):
    """The solution does not compile. The message names any damage, then quotes the compiler."""


class Allowance(NamedTuple):
    """BOJ gives some languages so many times a problem's limits, and so much on top."""

    times: float = 1
    seconds: float = 0
    memory_times: int = 1
    megabytes: int = 0


@dataclass(frozen=True)
class Language:
    """All that the checker knows of a language.

    `main` matches a program's entry point, and `reads` its reading of stdin. LeetCode code that
    lacks either is called through a harness, if the language is `harnessed`. `adapt` changes each
    of the language's files in the copy.
    """

    name: str
    suffixes: tuple[str, ...]
    tools: tuple[str, ...]  # any one of them
    build: Callable[[Build], Program]
    main: str
    reads: str
    allowance: Allowance = field(default_factory=Allowance)
    harnessed: bool = False
    adapt: Callable[[Build, Path, str], str] = lambda build, path, code: code


@dataclass(frozen=True)
class Build:
    """The `code` of the file `path`, in the copy of its project. What is made goes in `folder`.

    `input` is the file that the user says is the puzzle's input.
    """

    language: Language
    problem: Problem
    project: Project
    path: Path
    code: str
    encoding: str
    folder: Path
    input: Path | None

    @property
    def copy(self) -> Path:
        return self.project.copy_of(self.path)

    @property
    def tool(self) -> str:
        return tool(self.language.name, *self.language.tools)

    @property
    def method(self) -> str | None:
        """LeetCode's method, if the code is only that, and no program that reads the input."""
        code, language = bare(self.code), self.language
        whole = re.search(language.main, code) and re.search(language.reads, self.code)
        return self.problem.method if language.harnessed and not whole else None

    def harness(self, name: str, **values: str) -> str:
        """The code that calls LeetCode's method with the problem's fields."""
        layout = self.problem.layout
        known = {"method": self.problem.method, "count": len(layout.written) + len(layout.arrays)}
        return Template((GUESTS / name).read_text("utf-8")).substitute(known | values)

    def save(self, name: str, code: str) -> str:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(code.encode(errors="surrogateescape"))
        return str(self.folder / name)

    def others(self) -> list[Path]:
        """The project's other files in this language that are no programs, nearest first."""
        return [
            path
            for path in self.project.files
            if path.suffix in self.language.suffixes
            and path != self.path
            and not re.search(self.language.main, bare(self.project.read(path)))
        ]

    def embeds_input(self, folder: Path, name: str) -> bool:
        """Whether a file that is compiled in is the puzzle's input. Any other is put in place."""
        path = Path(os.path.normpath(folder / name))
        if self.input:
            is_input = path.name == self.input.name
        else:
            is_input = may_be_data(path) and not is_sample(path, folder)
        if not is_input:
            self.project.fetch(path)
        return is_input

    def compile(
        self,
        *commands: Sequence[str | Path],
        blame: int = 0,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> str:
        """The output of the first command that works. If none does, quote the one to `blame`."""
        errors = []
        for command in commands:
            try:
                done = subprocess.run(
                    command,
                    cwd=self.project.copy_of(cwd or self.project.home),
                    env={**os.environ, **(env or {})},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_COMPILE_SECONDS,
                )
            except subprocess.TimeoutExpired:
                raise GraphModelsError(f"compiling took over {_COMPILE_SECONDS} seconds") from None
            if not done.returncode:
                return done.stdout.decode(errors="replace")
            said = (done.stderr or done.stdout)[:6000].decode(errors="replace").rstrip()
            if done.returncode < 0 or MACHINE_TROUBLE.search(said):
                raise MachineError(f"the compiler could not do its work: {said or 'it was killed'}")
            if done.returncode in (126, 127):  # the shell's, for a wrapper that finds no program
                raise CannotRun(f"the compiler does not start: {said}")
            errors.append(said)
        raise CompileError(errors[blame])


def tool(language: str, *names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return found
    raise CannotRun(f"{language} needs {' or '.join(names)} on the PATH")
