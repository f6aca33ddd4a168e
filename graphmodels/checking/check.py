"""Check one solution: search, shrink, confirm and explain."""

from __future__ import annotations

import os
import time as clock  # `time` is a parameter of `check`
from concurrent.futures import BrokenExecutor
from dataclasses import replace

from graphmodels.checking.atypical import leaving_time_for_atypical, notes_on_atypical_inputs
from graphmodels.checking.confirm import as_cold_as_needed, confirm, warmth_is_suspect
from graphmodels.checking.explain import explain_failure, explain_noise, explain_pass
from graphmodels.checking.false_failures import refuse_if_hindered
from graphmodels.checking.judge import Judge
from graphmodels.checking.report import Report
from graphmodels.checking.search import Findings, Progress, no_progress, search
from graphmodels.checking.session import Candidate, session
from graphmodels.checking.settings import Settings
from graphmodels.checking.shrink import judge_for_shrinking, shrink
from graphmodels.checking.verdict import Verdict
from graphmodels.checking.workers import Workers, require_portable
from graphmodels.errors import GraphModelsError, MachineError
from graphmodels.generating.missing_inputs import refusals_as_mistakes, require_some_input
from graphmodels.limits import MAX_CELLS
from graphmodels.problems.problem import Problem
from graphmodels.problems.registry import get_problem
from graphmodels.running.arguments import on_text
from graphmodels.running.building import CompileError
from graphmodels.running.run import Warmth

#: Shrinking gets this long, or as long as the search if that is more.
_SHRINK_SECONDS = 10
#: A large input that is only too slow gains little from shrinking, so it gets less.
_SHRINK_SLOW_SECONDS = 3


def check(
    problem: Problem | str | int | os.PathLike[str],
    solution: Candidate,
    *,
    seed: int | None = None,
    time: float | None = None,
    cases: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    max_cells: int = MAX_CELLS,
    part: int | None = None,
    jobs: int | None = None,
    fields: bool | None = None,
    input: str | os.PathLike[str] | None = None,
    output_file: str | os.PathLike[str] | None = None,
    sandbox: bool = False,
) -> Report:
    r"""Look for an input on which a solution fails, and shrink it.

    In pytest, write ``check("boj-2206", my_function).assert_ok()``.

    Parameters
    ----------
    problem
        A Problem, or what `get_problem` takes.
    solution
        The path of a source file; a command, as a list of words; a function that takes the input's
        text (or reads stdin) and returns the answer (or prints it); or a LeetCode class.
    seed
        Fixes the sequence of inputs. By default a new one is drawn.
    time, cases
        The search stops after this many seconds or inputs. With neither, it stops after 10 seconds,
        but not before small inputs of every kind have been run.
    time_limit, memory_limit
        Seconds and megabytes for one run, in place of the problem's.
    max_cells
        The largest size of an input to try, which for a grid is its number of cells.
    part
        The one part that the solution answers, where a puzzle has several.
    jobs
        Processes to use; by default all cores. A function always runs in the calling process.
    fields
        Whether a function takes the input's fields, in order, in place of its text. By default it
        does if it has several parameters, and each is named for a field.
    input
        The file from which a program reads the puzzle's input, where that cannot be told.
    output_file
        The file to which it writes its answer, where that cannot be told.
    sandbox
        Whether to keep the solution from the network, from other processes and from your files.
        It must then be a single file. This needs Linux 6.12 or later.

    Returns
    -------
    Report

    Raises
    ------
    GraphModelsError
        If the solution cannot be run at all, or the problem is declared wrongly.

    Examples
    --------
    >>> check("boj-2665", lambda text: 1, seed=0).counterexample.input
    '1\n1\n'
    """
    if callable(solution):
        jobs = 1  # A function runs in the calling process.
    settings = Settings.chosen(
        seed=seed,
        time=time,
        cases=cases,
        time_limit=time_limit,
        memory_limit=memory_limit,
        max_cells=max_cells,
        part=part,
        input=input,
        output_file=output_file,
        sandbox=sandbox,
        jobs=jobs,
    )
    problem = get_problem(problem)
    if callable(solution) and not isinstance(solution, type):
        solution = on_text(problem, solution, fields)
    return check_with(problem, solution, settings)


def check_with(
    problem: Problem, solution: Candidate, settings: Settings, progress: Progress = no_progress
) -> Report:
    """Check a solution as `check` does, with options that have been validated already."""
    began = clock.monotonic()
    if settings.jobs > 1:
        require_portable(problem)
    workers = Workers(settings.jobs)
    try:
        with refusals_as_mistakes(problem), session(problem, solution, settings) as (judge, notes):
            main_settings = leaving_time_for_atypical(problem, settings)
            report = _investigate(workers, judge, main_settings, progress)
            if report.ok and problem.layout.typical:
                notes += notes_on_atypical_inputs(workers, judge, settings, progress)
    except CompileError as error:
        return Report(problem, Verdict.CE, message=str(error))
    except BrokenExecutor:
        raise MachineError("a worker was killed, perhaps for memory; try --jobs 1") from None
    return replace(
        report,
        seed=settings.seed,
        seconds=clock.monotonic() - began,
        observations=(*report.observations, *notes),
    )


def _investigate(workers: Workers, judge: Judge, settings: Settings, progress: Progress) -> Report:
    """Search for a failure, shrink it, confirm it and explain it."""
    found = search(workers, judge, settings, progress)
    if not found.cases:
        require_some_input(judge.problem)
        raise GraphModelsError("no input was run: raise --time or --max-cells")
    original = found.failure or found.slow
    if original is None:
        return explain_pass(judge, found, settings)

    size = judge.problem.layout._size_in_words(original.trial.size)
    progress(f"shrinking a failure of {size}")
    judge, original = as_cold_as_needed(judge, original)
    shrinking_judge = judge_for_shrinking(judge, original)
    deadline = clock.time() + _seconds_for_shrinking(found, settings)
    shrunk = shrink(workers, shrinking_judge, original, seed=settings.seed, deadline=deadline)

    progress("confirming in a fresh process")
    confirmed = confirm(judge, shrunk, original=original, only_slow=found.only_slow)
    if confirmed.never_repeats and found.only_slow:
        return explain_noise(judge, found, confirmed, original=original)
    refuse_if_hindered(judge, confirmed.failure, repeats=not confirmed.flaky)
    if confirmed.never_repeats and warmth_is_suspect(judge, confirmed.failure):
        # Our reuse of processes may have caused the failure, so start again with less reuse.
        colder_judge = judge.with_warmth(Warmth(judge.warmth - 1))
        return _investigate(workers, colder_judge, settings, progress)

    return explain_failure(
        workers, judge, found, confirmed, settings=settings, survey_judge=shrinking_judge
    )


def _seconds_for_shrinking(found: Findings, settings: Settings) -> float:
    if found.only_slow:
        return _SHRINK_SLOW_SECONDS
    return max(_SHRINK_SECONDS, settings.time or 0)
