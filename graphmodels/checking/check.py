"""Check one solution: search, shrink, confirm and explain."""

from __future__ import annotations

import os
import time as clock
from concurrent.futures import BrokenExecutor
from dataclasses import replace

from graphmodels.checking.confirm import certified, rerun, warmth_is_suspect
from graphmodels.checking.false_failures import refuse_if_hindered
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.observations import borderline, measured, observe
from graphmodels.checking.report import Report
from graphmodels.checking.search import Findings, Progress, search, survey
from graphmodels.checking.session import Candidate, session
from graphmodels.checking.settings import Settings
from graphmodels.checking.shrink import shrink
from graphmodels.checking.unlikely import before_unlikely, on_unlikely
from graphmodels.checking.workers import Workers
from graphmodels.errors import GraphModelsError, MachineError
from graphmodels.generating.fields.base import EXTREMES
from graphmodels.generating.schedule import largest_size
from graphmodels.generating.tiny import tiny_inputs
from graphmodels.generating.trial import SMALL
from graphmodels.limits import MAX_CELLS
from graphmodels.problems.problem import Problem
from graphmodels.problems.registry import get_problem
from graphmodels.running.arguments import on_text
from graphmodels.running.building import CompileError
from graphmodels.running.run import Program, Warmth
from graphmodels.text import plural

_SHRINK_SECONDS = 10  # or the search's budget, if that is more
_SHRINK_SLOW_SECONDS = 3  # a large input that is only too slow gains little from shrinking
_HANG = 0.4  # seconds after which a small input counts as hanging, while shrinking
_MARGIN = 1.5  # times the time limit that a large input must take, while shrinking
_RUN_MORE = "To run small inputs of every kind, raise or leave out --time, --cases and --max-cells"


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
        The largest grid to try.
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
        jobs=1 if callable(solution) else jobs,
    )
    problem = get_problem(problem)
    if callable(solution) and not isinstance(solution, type):
        solution = on_text(problem, solution, fields)
    return check_with(problem, solution, settings)


def check_with(
    problem: Problem, solution: Candidate, settings: Settings, progress: Progress = lambda _: None
) -> Report:
    began = clock.monotonic()
    workers = Workers(settings.jobs)
    try:
        with session(problem, solution, settings) as (judge, notes):
            report = _investigate(workers, judge, before_unlikely(problem, settings), progress)
            if report.ok and problem.layout.typical:
                notes += on_unlikely(workers, judge, settings, progress)
    except CompileError as error:
        return Report(problem, "CE", message=str(error))
    except BrokenExecutor:
        raise MachineError("a worker was killed, perhaps for memory; try --jobs 1") from None
    observations = (*report.observations, *notes)
    seconds = clock.monotonic() - began
    return replace(report, seed=settings.seed, seconds=seconds, observations=observations)


def _investigate(workers: Workers, judge: Judge, settings: Settings, progress: Progress) -> Report:
    found = search(workers, judge, settings, progress)
    if not found.cases:
        raise GraphModelsError("no input was run: give more time, or check the layout's guarantees")
    passed = Report(
        judge.problem,
        "OK",
        found.cases,
        coverage=dict(found.coverage),
        conclusive=found.reached_floor,
    )
    first = found.failure or found.slow
    if first is None:
        return replace(passed, observations=_coverage(judge, found, settings))
    only_slow = first is found.slow and first.trial.cells > SMALL

    progress(f"shrinking a failure of {judge.problem.layout.measure(first.trial.cells)}")
    judge, first = _as_cold_as_needed(judge, first)
    shrinking = _for_shrinking(judge, first)
    allowance = _SHRINK_SLOW_SECONDS if only_slow else max(_SHRINK_SECONDS, settings.time or 0)
    best, smallest = shrink(workers, shrinking, first, settings.seed, clock.time() + allowance)

    progress("confirming in a fresh process")
    reruns = rerun(judge, best)
    enough = all if only_slow else any  # a pass near a limit is noise, and no flaky solution
    if best is not first and not enough(run.failed for run in reruns):
        best, smallest, reruns = first, False, rerun(judge, first)
    passes = sum(not run.failed for run in reruns)
    never_repeats = passes == len(reruns)
    if never_repeats and only_slow:
        note = f"one run of size {best.trial.cells:,} passed a limit, but not when repeated"
        return replace(passed, observations=(*measured(judge, [first, *reruns]), note))
    refuse_if_hindered(judge, best, repeats=passes == 0)
    if never_repeats and warmth_is_suspect(judge, best):
        colder = replace(judge, warmth=Warmth(judge.warmth - 1))
        return _investigate(workers, colder, settings, progress)

    best = next((run for run in reruns if run.fails_like(best)), best)
    if passes:
        notes = [f"flaky: it failed on this input, then passed {passes} of {len(reruns)} new runs"]
        notes += measured(judge, [best, *reruns]) if best.verdict in ("TLE", "MLE") else []
    elif only_slow:
        notes = [_on_the_other_cases(best, found), *observe(judge, best, [])]
    else:
        notes = list(observe(judge, best, survey(workers, shrinking, settings, clock.time() + 1)))
    if found.slow and found.failure:
        size = judge.problem.layout.measure(found.slow.trial.cells)
        notes.append(f"it also passed a limit ({found.slow.verdict}) on an input of {size}")
    if smallest and not judge.problem.layout.official:
        smallest = False
        notes.append("every smaller input within the limits of real ones passes")
    return replace(
        passed,
        verdict=best.verdict,
        cases=found.cases_to_slow if only_slow else found.cases,
        counterexample=certified(judge.problem, best, smallest and not passes),
        flaky=passes > 0,
        observations=tuple(notes),
        conclusive=found.reached_floor or not only_slow,
    )


def _as_cold_as_needed(judge: Judge, failure: Outcome) -> tuple[Judge, Outcome]:
    """Where a warm process hides the fault, or shows it in another way, use fresh ones."""
    if failure.trial.cells > SMALL or not isinstance(judge.program, Program):
        return judge, failure
    cold = replace(judge, warmth=Warmth.FRESH)
    if failure.warmth == Warmth.FRESH:
        if not judge(failure.trial).fails_like(failure):
            return cold, failure
    elif judge.program.unchecked:
        checked = cold(failure.trial)
        if checked.failed and not checked.fails_like(failure):
            return cold, checked
    return judge, failure


def _on_the_other_cases(slow: Outcome, found: Findings) -> str:
    others = plural(found.cases - 1, "case")
    if not found.reached_floor:
        return f"only {others} passed beside it. {_RUN_MORE}"
    fault = "too slow" if slow.verdict == "TLE" else "too large"
    return f"{fault}, rather than wrong: right on the other {others}"


def _for_shrinking(judge: Judge, failure: Outcome) -> Judge:
    """Do not wait out small inputs that hang, nor shrink a slow one to where noise decides."""
    if failure.trial.cells <= SMALL:
        return judge.within(_HANG if failure.verdict == "TLE" else _HANG + 3 * failure.seconds)
    if failure.verdict == "TLE":
        return replace(judge, limits=judge.limits._replace(seconds=_MARGIN * judge.limits.seconds))
    return judge


def _coverage(judge: Judge, found: Findings, settings: Settings) -> tuple[str, ...]:
    layout = judge.problem.layout
    notes = [] if found.reached_floor else [f"many wrong solutions pass so few cases. {_RUN_MORE}"]
    if cells := tiny_inputs(layout).covered_by(found.tiny, settings.max_cells):
        which = "legal input" if layout.official else "input within the limits of real ones"
        notes.append(f"every {which} of up to {layout.measure(cells)} was run")
    if found.extremes < EXTREMES and settings.cases is None:
        notes.append(
            f"there was time for only {found.extremes} of the {EXTREMES} largest inputs; "
            "give more to try them all"
        )
    most = largest_size(layout)
    short = f", though the limits allow {most:,}" if found.largest < 0.9 * most else ""
    notes.append(
        f"the largest input had {layout.measure(found.largest)}{short}; "
        f"the slowest run took {found.slowest:.2f} s of {judge.limits.seconds:g} s"
    )
    return (*borderline(judge, found.slowest, found.heaviest), *notes)
