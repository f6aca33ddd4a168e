"""Get a solution ready to be judged: copy its project, build it, and detect how to run it."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from graphmodels.checking.detection.records import MAX_SAMPLE_BYTES
from graphmodels.checking.judge import Judge
from graphmodels.checking.planning import plan_for_function, plan_for_program
from graphmodels.checking.settings import Settings
from graphmodels.errors import GraphModelsError
from graphmodels.generating.problem_checks import check_declaration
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
from graphmodels.running.trace import TRACING

#: A source file, the words of a command, a function, or a LeetCode class.
Candidate = str | os.PathLike[str] | Source | Sequence[str] | Callable[..., object]

_MEGABYTE = 1 << 20


class _BuiltSolution(NamedTuple):
    """A program that can be started, the copy of its project, and notes on how they were made."""

    program: Program
    project: Project
    notes: list[str]


@contextmanager
def session(
    problem: Problem, solution: Candidate, settings: Settings
) -> Iterator[tuple[Judge, list[str]]]:
    """Yield a Judge for the solution and notes for the report, then remove the scratch folder.

    Raise CompileError if the solution does not compile, and CannotRun if it cannot be judged.
    """
    _validate_settings(problem, solution, settings)
    check_declaration(problem)
    with scratch_folder(Path(settings.scratch or tempfile.gettempdir())) as scratch:
        try:
            if callable(solution):
                yield _prepare_function(problem, solution, settings, scratch)
            else:
                yield _prepare_program(problem, solution, settings, scratch)
        finally:
            release_runner()


def _validate_settings(problem: Problem, solution: Candidate, settings: Settings) -> None:
    """Raise if the settings do not fit the problem, the solution or this machine."""
    if settings.part is not None and not 1 <= settings.part <= len(problem._parts):
        raise GraphModelsError(f"{problem.id} has no part {settings.part}")
    if settings.sandbox and callable(solution):
        raise GraphModelsError("a function runs in your own process: for a sandbox, give its file")
    if settings.sandbox:
        require_sandbox()


def _prepare_function(
    problem: Problem, solution: Callable[..., object], settings: Settings, scratch: Path
) -> tuple[Judge, list[str]]:
    judge = _default_judge(problem, _as_function(problem, solution), settings, scratch)
    plan = plan_for_function(judge)
    return plan.applied_to(judge), list(plan.notes)


def _prepare_program(
    problem: Problem,
    solution: str | os.PathLike[str] | Source | Sequence[str],
    settings: Settings,
    scratch: Path,
) -> tuple[Judge, list[str]]:
    built = _build(problem, solution, settings, scratch)
    judge = _default_judge(problem, built.program, settings, scratch)
    plan = plan_for_program(judge, built.project, settings)
    return plan.applied_to(judge), [*missing_protection(), *built.notes, *plan.notes]


def _default_judge(
    problem: Problem, program: Program | Callable[..., object], settings: Settings, scratch: Path
) -> Judge:
    """Return a Judge that takes the program to read stdin and to print only its answers."""
    language = program.language if isinstance(program, Program) else "Python"
    usual = languages.limits_for(problem, language)
    limits = Limits(
        seconds=settings.time_limit or usual.seconds,
        megabytes=settings.memory_limit or usual.megabytes,
    )
    part = settings.part if len(problem._parts) > 1 else None
    return Judge(problem, program, limits, folder=scratch, ticket=scratch, part=part)


def _as_function(problem: Problem, solution: Callable[..., object]) -> Callable[..., object]:
    """Return the function itself, or for a LeetCode class, a function that calls its method."""
    method = problem.method
    if not (isinstance(solution, type) and method):
        return solution
    if not hasattr(solution, method):
        raise GraphModelsError(f"{solution.__name__} needs the method {method}")

    def call_method(text: str) -> object:
        bound_method = getattr(solution(), method)
        return bound_method(*leetcode.arguments(text))

    return call_method


def _build(
    problem: Problem,
    solution: str | os.PathLike[str] | Source | Sequence[str],
    settings: Settings,
    scratch: Path,
) -> _BuiltSolution:
    """Copy the project of a source file or a command, and make a Program that runs in the copy."""
    if isinstance(solution, str | os.PathLike):
        solution = Source.read(Path(solution))

    if isinstance(solution, Source):
        home = solution.path.parent
        sealed = solution.alone or settings.sandbox
        project = _copy_project(problem, settings, scratch, home, sealed=sealed)
        confinement = _confinement_for(project, settings)
        program, notes = languages.build(solution, problem, project, settings.input, confinement)
    else:
        words = [str(word) for word in solution]
        home = commands.home_of(words, settings.current)
        project = _copy_project(problem, settings, scratch, home, sealed=settings.sandbox)
        confinement = _confinement_for(project, settings)
        program = commands.command(words, problem, project, confinement)
        notes = []

    if problem.input_file and not TRACING:
        # A puzzle's solver may compute the name of its input, which only a trace would show.
        beside = tuple(path.name for path in sorted(home.glob("*")) if is_data(path))
        program = replace(program, data_files=program.data_files + beside)
    if not project.complete:
        limit = f"{MAX_FILES:,} files and {MAX_BYTES // _MEGABYTE} MB"
        notes.append(f"of the project {project.root}, only the nearest {limit} were copied")
    return _BuiltSolution(program, project, notes)


def _copy_project(
    problem: Problem, settings: Settings, scratch: Path, home: Path, *, sealed: bool
) -> Project:
    """Copy the project around the folder `home`. The copy of a `sealed` project starts empty.

    Stored inputs are left out until the program asks for them, since an online judge has none of
    them. Only the solver of a puzzle gets those that are small enough to be samples.
    """

    def is_left_out(path: Path, size: int) -> bool:
        may_be_sample = problem.input_file and size <= MAX_SAMPLE_BYTES
        return is_data(path) and not may_be_sample

    project = Project(scratch, home=home, current=settings.current, sealed=sealed)
    if not sealed:
        project.fill(is_left_out)
    return project


def _confinement_for(project: Project, settings: Settings) -> Confinement:
    """Return the Confinement that protects the project and the user's other folders."""
    private = {project.root, *project.linked, settings.current, *settings.private}
    return Confinement(private=tuple(sorted(private)), sandbox=settings.sandbox)
