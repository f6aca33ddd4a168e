"""Get a solution ready to be judged: copy its project, build it, and rehearse it."""

from __future__ import annotations

import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphmodels.checking.feeding import SAMPLE_BYTES, with_input
from graphmodels.checking.hearing import with_answers
from graphmodels.checking.judge import Judge
from graphmodels.errors import GraphModelsError
from graphmodels.generating.vouching import vouch_for
from graphmodels.limits import DEFAULT_SECONDS, MAX_CELLS
from graphmodels.pool import cores
from graphmodels.problems.problem import Problem
from graphmodels.running import commands, languages
from graphmodels.running.filenames import is_data
from graphmodels.running.guests import leetcode
from graphmodels.running.project import COPY, MAX_BYTES, MAX_FILES, Project, new_folder, root_of
from graphmodels.running.run import Limits, Program
from graphmodels.running.runners import release_runner
from graphmodels.running.source import Source

#: A source file, the words of a command, a function, or a LeetCode class.
Candidate = str | os.PathLike[str] | Source | Sequence[str] | Callable[..., object]


@dataclass(frozen=True)
class Settings:
    """How to check. `graphmodels.check` describes each."""

    seed: int = 0
    time: float | None = DEFAULT_SECONDS
    cases: int | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    max_cells: int = MAX_CELLS
    part: int | None = None
    jobs: int = 1
    input: Path | None = None
    scratch: Path | None = None  # the folder to work under; removing it cancels the check

    @classmethod
    def chosen(cls, input: str | os.PathLike[str] | None = None, **options: Any) -> Settings:
        """Settings from a user's options, where None stands for the default."""
        given = {name: value for name, value in options.items() if value is not None}
        for name, value in given.items():
            if not (value > 0 or (name == "seed" and value == 0)):
                raise GraphModelsError(f"{name} must be positive, not {value}")
        defaults: dict[str, Any] = {"seed": secrets.randbelow(1_000_000), "jobs": cores()}
        if "cases" in given:
            defaults["time"] = None
        return cls(**defaults | given, input=None if input is None else Path(input))


@contextmanager
def session(
    problem: Problem, solution: Candidate, settings: Settings
) -> Iterator[tuple[Judge, list[str]]]:
    """A Judge for the solution, and notes on it. Raises CompileError."""
    if settings.part is not None and not 1 <= settings.part <= len(problem.parts):
        raise GraphModelsError(f"{problem.id} has no part {settings.part}")
    vouch_for(problem)
    folder = new_folder(Path(settings.scratch or tempfile.gettempdir()).resolve())
    try:
        program, project, notes = _program(problem, solution, folder, settings.input)
        usual = languages.limits_for(problem, getattr(program, "language", "Python"))
        limits = Limits(
            settings.time_limit or usual.seconds, settings.memory_limit or usual.megabytes
        )
        part = settings.part if len(problem.parts) > 1 else None
        judge = Judge(problem, program, limits, folder, folder, part)
        if project:
            judge, found = with_input(judge, project, settings.input)
            notes += found
        judge, found = with_answers(judge, project)
        yield judge, notes + found
    finally:
        release_runner()
        shutil.rmtree(folder, ignore_errors=True)


def _program(
    problem: Problem, solution: Candidate, folder: Path, input: Path | None
) -> tuple[Program | Callable[..., object], Project | None, list[str]]:
    if isinstance(solution, type) and (method := problem.method):
        make = solution
        if not hasattr(make, method):
            raise GraphModelsError(f"{make.__name__} needs the method {method}")
        return lambda text: getattr(make(), method)(*leetcode.arguments(text)), None, []
    if callable(solution):
        return solution, None, []
    if isinstance(solution, str | os.PathLike):
        solution = Source.read(Path(solution))
    if isinstance(solution, Source):
        project = _copied(problem, solution.path.parent, folder, solution.alone)
        program, notes = languages.build(solution, problem, project, folder, input)
    else:
        words = [str(word) for word in solution]
        project = _copied(problem, commands.home_of(words), folder)
        program, notes = commands.command(words, project), []
    if not project.complete:
        limit = f"{MAX_FILES:,} files and {MAX_BYTES >> 20} MB"
        notes.append(f"of the project {project.root}, only the nearest {limit} were copied")
    return program, project, notes


def _copied(problem: Problem, home: Path, folder: Path, alone: bool = False) -> Project:
    """Stored inputs stay behind until the program asks for them. A judge has none of them."""

    def withheld(path: Path, size: int) -> bool:
        return is_data(path) and (size > SAMPLE_BYTES or not problem.input_file)

    project = Project(folder / COPY, home if alone else root_of(home), home)
    if not alone:
        project.fill(withheld)
    return project
