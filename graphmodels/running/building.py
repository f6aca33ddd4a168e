"""What each language declares, and what it is given to build a program with.

A file in toolchains/ declares a `Language`. Its `build` function takes a `BuildJob`, runs the
compiler through compiling.py, and returns a `Program`. All of this happens in the scratch copy of
the user's project, so a build is free to change the source files.
"""

from __future__ import annotations

import os
import re
import shutil
import stat
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

from graphmodels.problems.problem import Problem
from graphmodels.running.confinement import Confinement
from graphmodels.running.executables import enlarge_stack
from graphmodels.running.filenames import is_sample, may_be_data
from graphmodels.running.guests import GUESTS
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.project import Project
from graphmodels.running.run import Program
from graphmodels.running.scratch import BUILD, BUILT, TEMPLATE
from graphmodels.running.source import masked

#: The name of a compiled program in the output folder.
BINARY_NAME = "solution.exe"


class CompileError(Exception):
    """The solution does not compile. The message names any paste damage and quotes the compiler."""


@dataclass(frozen=True, kw_only=True)
class Allowance:
    """How much more time and memory a language gets than a problem's limits, as on BOJ.

    Each limit is multiplied by its factor, and then its extra is added.
    """

    time_factor: float = 1
    extra_seconds: float = 0
    memory_factor: int = 1
    extra_megabytes: int = 0


@dataclass(frozen=True, kw_only=True)
class Language:
    """All that the checker knows about one programming language.

    Attributes
    ----------
    name
        The name that reports and error messages use.
    suffixes
        The extensions of its source files, in lower case.
    tools
        The names that its compiler or interpreter may have. The first one on the PATH is used.
    preferred_command
        Returns the command of a compiler to use in place of the `tools`, or an empty list. It takes
        whether the code needs LeetCode's harness.
    other_tools
        Any other programs that it runs, which a sandbox must allow.
    build
        Builds the program, or raises `CompileError`.
    adapt
        Rewrites each of the language's files in the copy, before the build. It takes the job, the
        file's path and the file's code, and returns the new code.
    main_pattern
        Matches a program's entry point. It is empty if the language needs none.
    input_pattern
        Matches code that reads its own input.
    has_harness
        Whether `build` can call a LeetCode method. It must do so when the job has a
        `leetcode_method`, which is when the code fails to match one of the two patterns.
    allowance
        Its extra time and memory.
    caveats
        Takes the code, and returns notes on how it may behave otherwise here than on a judge.
    """

    name: str
    suffixes: tuple[str, ...]
    tools: tuple[str, ...]
    preferred_command: Callable[[bool], list[str]] = lambda has_harness: []
    other_tools: tuple[str, ...] = ()
    build: Callable[[BuildJob], Program]
    adapt: Callable[[BuildJob, Path, str], str] | None = None
    main_pattern: str
    input_pattern: str
    has_harness: bool = False
    allowance: Allowance = field(default_factory=Allowance)
    caveats: Callable[[str], list[str]] = lambda code: []

    def has_main(self, code: str) -> bool:
        """Return whether the code has an entry point, outside its comments and strings."""
        return bool(re.search(self.main_pattern, masked(code)))

    def find_tool(self, *names: str) -> str:
        """Return the path of the first of these programs that is on the PATH."""
        for name in names:
            found = shutil.which(name)
            if found:
                return found
        raise CannotRun(f"{self.name} needs {' or '.join(names)} on the PATH")


@dataclass(frozen=True, kw_only=True)
class BuildJob:
    """One source file to build, in the copy of its project.

    Attributes
    ----------
    path
        The source file, by the path that it has for the user. `copy` is where it is built.
    code
        The text to build, which may have been adapted or repaired.
    encoding
        The encoding in which the code is written to the copy.
    input_file
        The file that the user says is the puzzle's input, if any.
    """

    language: Language
    problem: Problem
    project: Project
    confinement: Confinement
    path: Path
    code: str
    encoding: str
    input_file: Path | None

    @property
    def copy(self) -> Path:
        """The source file in the copy of the project."""
        return self.project.copy_of(self.path)

    @property
    def output_folder(self) -> Path:
        """The folder for what the program needs when it runs. Each worker gets a copy of it."""
        return self.project.scratch / TEMPLATE / BUILT

    @property
    def temporary_folder(self) -> Path:
        """The folder for the compiler's other files."""
        return self.project.scratch / BUILD

    @property
    def tool_command(self) -> list[str]:
        """The path of the language's compiler or interpreter, and any options that go with it."""
        preferred = self.language.preferred_command(self.leetcode_method is not None)
        return preferred or [self.language.find_tool(*self.language.tools)]

    @property
    def tool(self) -> str:
        """The path of the language's compiler or interpreter."""
        return self.tool_command[0]

    @property
    def leetcode_method(self) -> str | None:
        """The method that a harness must call, or None if the code runs as a program of its own."""
        language = self.language
        if not language.has_harness:
            return None
        if language.has_main(self.code) and re.search(language.input_pattern, self.code):
            return None
        return self.problem.method

    @property
    def parameter_count(self) -> int:
        """The number of parameters of LeetCode's method: one for each number and each array."""
        layout = self.problem.layout
        return len(layout._written_numbers) + len(layout._arrays)

    def harness_code(self, name: str, **values: str) -> str:
        """Return the code that calls LeetCode's method, from the template `name` in guests/.

        A template may use ``$method``, ``$count`` (of the parameters) and each of `values`.
        """
        template = Template((GUESTS / name).read_text("utf-8"))
        return template.substitute(values, method=self.problem.method, count=self.parameter_count)

    def save(self, name: str, code: str) -> str:
        """Write a file in the output folder, and return its path."""
        path = self.output_folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(code.encode(errors="surrogateescape"))
        return str(path)

    def other_sources(self) -> list[Path]:
        """Return the project's other files in this language, nearest first."""
        return [
            path
            for path in self.project.files
            if path.suffix in self.language.suffixes and path != self.path
        ]

    def library_sources(self) -> list[Path]:
        """Return the other source files that have no entry point, and so are not programs."""
        return [
            path
            for path in self.other_sources()
            if not self.language.has_main(self.project.read(path))
        ]

    def embeds_input(self, folder: Path, name: str) -> bool:
        """Return whether a file that code in `folder` compiles in is the puzzle's input.

        Any other such file is fetched into the copy, where the compiler will look for it.
        """
        path = Path(os.path.normpath(folder / name))
        if self.input_file:
            is_input = path.name == self.input_file.name
        else:
            is_input = may_be_data(path) and not is_sample(path, folder)
        if not is_input:
            self.project.fetch(path)
        return is_input


def make_executable(binary: Path) -> str:
    """Make a compiled program ready to run, and return its path."""
    binary.chmod(stat.S_IRWXU)  # A linker in a sandbox cannot do that.
    enlarge_stack(binary)
    return str(binary)
