"""Get a solution ready to be judged: copy its project, build it, and rehearse it."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from graphmodels.checking.feeding import SAMPLE_BYTES, with_input
from graphmodels.checking.hearing import with_answers
from graphmodels.checking.judge import Judge
from graphmodels.checking.settings import Settings
from graphmodels.errors import GraphModelsError
from graphmodels.generating.problem_checks import vouch_for
from graphmodels.problems.problem import Problem
from graphmodels.running import commands, languages
from graphmodels.running.confinement import Confinement, missing_protection, require_sandbox
from graphmodels.running.filenames import is_data
from graphmodels.running.guests import leetcode
from graphmodels.running.project import MAX_BYTES, MAX_FILES, Project
from graphmodels.running.run import Limits, Program
from graphmodels.running.runners import release_runner
from graphmodels.running.scratch import scratch_folder
from graphmodels.running.source import Source

#: A source file, the words of a command, a function, or a LeetCode class.
Candidate = str | os.PathLike[str] | Source | Sequence[str] | Callable[..., object]


@contextmanager
def session(
    problem: Problem, solution: Candidate, settings: Settings
) -> Iterator[tuple[Judge, list[str]]]:
    """A Judge for the solution, and notes on it. Raises CompileError."""
    if settings.part is not None and not 1 <= settings.part <= len(problem.parts):
        raise GraphModelsError(f"{problem.id} has no part {settings.part}")
    if settings.sandbox and callable(solution):
        raise GraphModelsError("a function runs in your own process: for a sandbox, give its file")
    if settings.sandbox:
        require_sandbox()
    vouch_for(problem)
    with scratch_folder(Path(settings.scratch or tempfile.gettempdir())) as scratch:
        try:
            yield _prepared(problem, solution, settings, scratch)
        finally:
            release_runner()


def _prepared(
    problem: Problem, solution: Candidate, settings: Settings, scratch: Path
) -> tuple[Judge, list[str]]:
    if callable(solution):
        judge = _judge(problem, _function(problem, solution), settings, scratch)
        return with_answers(judge, None)
    program, project, notes = _program(problem, solution, settings, scratch)
    judge = _judge(problem, program, settings, scratch)
    judge, input_notes = with_input(judge, project, settings.input, settings.output_file)
    judge, answer_notes = with_answers(judge, project)
    return judge, [*missing_protection(), *notes, *input_notes, *answer_notes]


def _judge(
    problem: Problem, program: Program | Callable[..., object], settings: Settings, scratch: Path
) -> Judge:
    usual = languages.limits_for(problem, getattr(program, "language", "Python"))
    limits = Limits(settings.time_limit or usual.seconds, settings.memory_limit or usual.megabytes)
    part = settings.part if len(problem.parts) > 1 else None
    return Judge(problem, program, limits, folder=scratch, ticket=scratch, part=part)


def _function(problem: Problem, solution: Callable[..., object]) -> Callable[..., object]:
    """The function itself, or one that calls a LeetCode class."""
    method = problem.method
    if not (isinstance(solution, type) and method):
        return solution
    if not hasattr(solution, method):
        raise GraphModelsError(f"{solution.__name__} needs the method {method}")
    return lambda text: getattr(solution(), method)(*leetcode.arguments(text))


def _program(
    problem: Problem,
    solution: str | os.PathLike[str] | Source | Sequence[str],
    settings: Settings,
    scratch: Path,
) -> tuple[Program, Project, list[str]]:
    if isinstance(solution, str | os.PathLike):
        solution = Source.read(Path(solution))
    notes: list[str] = []
    if isinstance(solution, Source):
        sealed = solution.alone or settings.sandbox
        project = Project(scratch, solution.path.parent, settings.current, sealed)
        confinement = _filled(project, problem, settings)
        program, notes = languages.build(solution, problem, project, settings.input, confinement)
    else:
        words = [str(word) for word in solution]
        home = commands.home_of(words, settings.current)
        project = Project(scratch, home, settings.current, sealed=settings.sandbox)
        confinement = _filled(project, problem, settings)
        program = commands.command(words, problem, project, confinement)
    if not project.complete:
        limit = f"{MAX_FILES:,} files and {MAX_BYTES >> 20} MB"
        notes.append(f"of the project {project.root}, only the nearest {limit} were copied")
    return program, project, notes


def _filled(project: Project, problem: Problem, settings: Settings) -> Confinement:
    """Copy the project, and say what of the user's must be protected.

    Stored inputs stay behind until the program asks for them. A judge has none of them.
    """

    def withheld(path: Path, size: int) -> bool:
        return is_data(path) and (size > SAMPLE_BYTES or not problem.input_file)

    if not project.sealed:
        project.fill(withheld)
    private = {project.root, *project.linked, settings.current, *settings.private}
    return Confinement(tuple(sorted(private)), settings.sandbox)
