"""Judge many solutions on the same cases, through any Executor."""

from __future__ import annotations

import asyncio
import os
import sys
import tempfile
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, as_completed
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from graphmodels.checking.check import check_with
from graphmodels.checking.cluster import stopping_with_task
from graphmodels.checking.folders import files_in
from graphmodels.checking.report import Report
from graphmodels.checking.settings import Settings
from graphmodels.errors import GraphModelsError, MachineError, ModelError
from graphmodels.generating.problem_checks import vouch_for
from graphmodels.limits import DEFAULT_CASES, MAX_CELLS
from graphmodels.pool import local_pool
from graphmodels.problems.problem import Problem
from graphmodels.problems.registry import get_problem
from graphmodels.running.confinement import require_sandbox
from graphmodels.running.languages import language_of
from graphmodels.running.source import Source


def check_many(
    problem: Problem | str | int | os.PathLike[str],
    solutions: Iterable[str | os.PathLike[str]],
    *,
    executor: Executor | None = None,
    seed: int | None = None,
    cases: int = DEFAULT_CASES,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    max_cells: int = MAX_CELLS,
    sandbox: bool = False,
) -> Iterator[tuple[Path, Report]]:
    """Judge many source files on the same cases.

    Parameters
    ----------
    problem
        A Problem, or what `get_problem` takes.
    solutions
        The files.
    executor
        Where the work goes; by default, to a process for each core. Its workers need graphmodels
        and the compilers, but none of your files.
    seed, cases, time_limit, memory_limit, max_cells, sandbox
        As for `check`.

    Returns
    -------
    iterator of (Path, Report)
        Each as soon as it is judged. One that could not be judged at all has the verdict ERROR.

    Examples
    --------
    >>> [report.verdict for _, report in check_many(2665, ["missing.py"])]
    ['ERROR']
    """
    settings = Settings.chosen(
        seed=seed,
        cases=cases,
        time_limit=time_limit,
        memory_limit=memory_limit,
        max_cells=max_cells,
        sandbox=sandbox,
    )
    return judge_all(get_problem(problem), map(Path, solutions), settings, executor)


def judge_all(
    problem: Problem, paths: Iterable[Path], settings: Settings, executor: Executor | None
) -> Generator[tuple[Path, Report], None, None]:
    vouch_for(problem)
    if settings.sandbox and executor is None:
        require_sandbox()
    if executor is None:  # other workers need not have the user's files
        paths = list(paths)
        folders = {*settings.private, *(Path(os.path.realpath(path)).parent for path in paths)}
        settings = replace(settings, private=tuple(folders))
        if settings.sandbox:
            _require_not_importable(paths)
    futures: dict[Future[Report], Path] = {}
    with ExitStack() as stack:
        stack.callback(lambda: [future.cancel() for future in futures])
        jobs, local = settings.jobs, executor is None
        if local:
            scratch = tempfile.TemporaryDirectory(prefix="graphmodels-", ignore_cleanup_errors=True)
            settings = replace(settings, scratch=Path(stack.enter_context(scratch)))
        settings = replace(settings, jobs=1)

        def submit(path: Path) -> Future[Report]:
            source = Source.read(path)
            source = source if local else replace(source, alone=True)
            try:
                return (executor or local_pool(jobs)).submit(_judge_one, problem, source, settings)
            except Exception as error:
                raise MachineError(f"the work could not be handed out: {error}") from error

        for path in paths:
            try:
                futures[submit(path)] = path
            except MachineError:
                raise
            except (GraphModelsError, OSError) as error:
                yield path, _unjudged(problem, error)
        lost = []
        for future in as_completed(futures):
            if local and isinstance(future.exception(), BrokenExecutor):
                lost.append(futures[future])
            else:
                yield futures[future], _report(problem, future)
        for path in lost:  # a worker died and took the pool along: one at a time isolates the cause
            yield path, _report(problem, submit(path))


def _require_not_importable(paths: list[Path]) -> None:
    """A solution that is named like a module would be run by the checker itself, unconfined."""
    searched = {Path(folder).resolve() for folder in sys.path}
    for path in paths:
        if path.suffix == ".py" and path.parent.resolve() in searched:
            raise GraphModelsError(
                f"Python looks for modules in the folder of {path}, since your script or problem "
                "file is there too. For a sandbox, put the solutions in a folder of their own"
            )


def _judge_one(problem: Problem, source: Source, settings: Settings) -> Report:
    with stopping_with_task(settings.scratch) as scratch:
        return check_with(problem, source, replace(settings, scratch=scratch))


def _report(problem: Problem, future: Future[Report]) -> Report:
    try:
        return replace(future.result(), problem=problem)
    except (ModelError, MachineError):
        raise  # no fault of this solution, and the same for the next
    except (CancelledError, asyncio.CancelledError, OSError) as error:
        raise MachineError(f"the judging broke off: {str(error) or 'it was cancelled'}") from None
    except Exception as error:
        return _unjudged(problem, error)


def _unjudged(problem: Problem, error: Exception) -> Report:
    return Report(problem, "ERROR", message=str(error) or type(error).__name__, conclusive=False)


def submissions_in(folder: Path) -> tuple[list[Path], list[str]]:
    """The source files in a folder and below it, and a note on every other file."""
    files, notes = files_in(folder)
    others = [path for path in files if not language_of(path.name)]
    notes += [f"skipped {path}: its language is none that can be judged" for path in others]
    return [path for path in files if language_of(path.name)], notes
