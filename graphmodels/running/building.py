"""What a language declares, and the bench on which it builds a program."""

from __future__ import annotations

import os
import re
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from typing import NamedTuple

from graphmodels.errors import GraphModelsError
from graphmodels.problems.problem import Problem
from graphmodels.running.confinement import Confinement, machine_trouble
from graphmodels.running.filenames import is_sample, may_be_data
from graphmodels.running.guests import GUESTS
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.project import Project
from graphmodels.running.run import MACHINE_TROUBLE, Program
from graphmodels.running.scratch import BUILD, BUILT, TEMPLATE
from graphmodels.running.source import bare
from graphmodels.running.trace import (
    DENIED,
    TRACING,
    Trace,
    refuse_if_denied,
    stopped_write,
    traced,
)

_COMPILE_SECONDS = 300
_QUOTED_BYTES = 6000  # of a compiler's errors
_SHELL_FAILURES = 126, 127  # exit statuses of a wrapper that finds no program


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
    helpers: tuple[str, ...] = ()  # other programs that it needs, which a sandbox must allow


@dataclass(frozen=True)
class Build:
    """The `code` of the file `path`, in the copy of its project.

    `input` is the file that the user says is the puzzle's input.
    """

    language: Language
    problem: Problem
    project: Project
    path: Path
    code: str
    encoding: str
    input: Path | None
    confinement: Confinement

    @property
    def folder(self) -> Path:
        """Where what is made goes. Each worker gets a copy of it."""
        return self.project.scratch / TEMPLATE / BUILT

    @property
    def temporary(self) -> Path:
        """Where the compiler's other files go."""
        return self.project.scratch / BUILD

    @property
    def copy(self) -> Path:
        return self.project.copy_of(self.path)

    @property
    def tool(self) -> str:
        return tool(self.language.name, *self.language.tools)

    @property
    def method(self) -> str | None:
        """LeetCode's method, if the code is only that, and no program that reads the input."""
        language = self.language
        whole = re.search(language.main, bare(self.code)) and re.search(language.reads, self.code)
        return self.problem.method if language.harnessed and not whole else None

    @property
    def parameter_count(self) -> int:
        """Of LeetCode's method."""
        layout = self.problem.layout
        return len(layout.written) + len(layout.arrays)

    def harness(self, name: str, **values: str) -> str:
        """The code that calls LeetCode's method with the problem's fields."""
        known = {"method": self.problem.method, "count": self.parameter_count}
        return Template((GUESTS / name).read_text("utf-8")).substitute(known | values)

    def save(self, name: str, code: str) -> str:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(code.encode(errors="surrogateescape"))
        return str(self.folder / name)

    def executable(self, binary: Path) -> str:
        """In a sandbox, a linker cannot mark what it made as executable."""
        binary.chmod(stat.S_IRWXU)
        return str(binary)

    def other_sources(self) -> list[Path]:
        """The project's other files in this language, nearest first."""
        suffixes = self.language.suffixes
        return [p for p in self.project.files if p.suffix in suffixes and p != self.path]

    def others(self) -> list[Path]:
        """Those of them that are no programs."""
        main = self.language.main
        return [p for p in self.other_sources() if not re.search(main, bare(self.project.read(p)))]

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
        folder = self.project.copy_of(cwd or self.project.home)
        errors = []
        for command in commands:
            done = self._run(command, folder, env or {})
            if not done.returncode:
                return done.stdout.decode(errors="replace")
            said = (done.stderr or done.stdout)[:_QUOTED_BYTES].decode(errors="replace").rstrip()
            if done.returncode < 0 or MACHINE_TROUBLE.search(said):
                trouble = f"the compiler could not do its work: {said or 'it was killed'}"
                raise machine_trouble(trouble, self.confinement)
            if done.returncode in _SHELL_FAILURES:
                raise CannotRun(f"the compiler does not start: {said}")
            self._refuse_if_stopped(command, folder, env or {}, said)
            errors.append(said)
        raise CompileError(errors[blame])

    def _run(
        self,
        command: Sequence[str | Path],
        folder: Path,
        env: Mapping[str, str],
        log: Sequence[int] = (),
    ) -> subprocess.CompletedProcess[bytes]:
        confinement = self.confinement
        options = ["isolate"] if confinement.sandbox else []
        # ccache would want to write in the user's home.
        variables = {"PWD": str(folder), "CCACHE_DISABLE": "1", **env}
        launching = confinement.launching(command, writable=[self.project.scratch], options=options)
        try:
            with launching as (words, files):
                return subprocess.run(
                    words,
                    cwd=folder,
                    env=confinement.environment(self.temporary) | variables,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    pass_fds=[*files, *log],
                    timeout=_COMPILE_SECONDS,
                )
        except subprocess.TimeoutExpired:
            raise GraphModelsError(f"compiling took over {_COMPILE_SECONDS} seconds") from None

    def _refuse_if_stopped(
        self, command: Sequence[str | Path], folder: Path, env: Mapping[str, str], said: str
    ) -> None:
        """A build that we hindered is no compile error. It is repeated to learn the path."""
        runs_users_code = "build command" in said or "proc macro" in said
        if not (runs_users_code or DENIED.search(said)):
            return
        if TRACING:
            with tempfile.TemporaryFile(dir=self.temporary) as log:
                self._run(
                    traced(list(map(str, command)), log.fileno()), folder, env, [log.fileno()]
                )
                log.seek(0)
                stopped = Trace.of(log.read(), self.project.scratch).stopped_writes()
            if stopped:
                raise stopped_write(stopped[0], self.confinement, who="its build")
        refuse_if_denied(said)


def tool(language: str, *names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return found
    raise CannotRun(f"{language} needs {' or '.join(names)} on the PATH")
