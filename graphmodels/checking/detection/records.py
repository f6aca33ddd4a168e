"""What detection has seen, as plain values. Every guess is made from these alone.

A Path here is a path as the user knows it, and never one in our copy of the project.
"""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from graphmodels.checking.judge import Outcome
from graphmodels.problems.problem import Problem
from graphmodels.running.run import Program
from graphmodels.running.trace import Trace

#: A stored input of up to this size may be a sample. The real input of a puzzle is larger.
MAX_SAMPLE_BYTES = 2000


class InputOption(NamedTuple):
    """The value of --input, where it leads from the current folder, and whether that exists."""

    as_typed: Path
    from_current: Path
    exists: bool


class ProbeContext(NamedTuple):
    """What is known before the first run."""

    problem: Problem
    #: The top folder of the project.
    root: Path
    #: The folder that holds the program.
    home: Path
    #: The folders that the program may expect to be run in, the likeliest first.
    folders: tuple[Path, ...]
    #: The values of --input and --output-file. Each overrules a guess.
    input_option: InputOption | None = None
    output_option: Path | None = None
    #: Whether this system shows which files a program opens.
    can_trace: bool = True

    @property
    def is_puzzle(self) -> bool:
        """Whether solutions usually read a file, as in Advent of Code. A judge gives stdin."""
        return bool(self.problem.input_file)

    @property
    def named_input(self) -> Path | None:
        """The input file that --input names, or else the problem. With one, none is guessed."""
        if self.input_option:
            return self.input_option.as_typed
        if self.problem.files:
            input_name, _ = self.problem.files
            return Path(input_name)
        return None

    @property
    def named_output(self) -> Path | None:
        """The output file that --output-file names, or else the problem."""
        if self.output_option:
            return self.output_option
        if self.problem.files:
            _, output_name = self.problem.files
            return Path(output_name)
        return None


class Attempt(NamedTuple):
    """One way to start the program and give it the input, and its runs on the probes that way."""

    program: Program
    runs: tuple[Outcome, ...]

    @property
    def is_silent(self) -> bool:
        """Whether no run gave any answer, where that was looked for."""
        return not any(run.got.strip() for run in self.runs)


class TracedProbe(NamedTuple):
    """One run under the tracer. Its trace is empty on a system that cannot trace."""

    program: Program
    trace: Trace
    stderr: str = ""
    #: The names in the trace that are folders.
    folders: frozenset[str] = frozenset()
    #: The files that the run made or changed, by their names in our copy.
    changed: tuple[str, ...] = ()


class DataFile(NamedTuple):
    """A data file that the program looked for, and what the user has at that path."""

    path: Path
    exists: bool
    #: Its size in bytes, if it is a regular file.
    size: int | None = None
    #: The folders from which the same relative name leads to something that exists.
    found_from: tuple[Path, ...] = ()


class ProbeLog(NamedTuple):
    """All that was seen in the search for the program's input, in order."""

    attempts: tuple[Attempt, ...]
    #: The data files that it looked for in our copy of the project, and those outside the copy.
    data_files: tuple[DataFile, ...] = ()
    outside: tuple[Path, ...] = ()
    #: The Python modules that it could import only once their folders were put on its path.
    modules: tuple[str, ...] = ()
