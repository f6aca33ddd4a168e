"""Get a solution ready to be judged: build it, and learn how it reads and answers."""

from __future__ import annotations

import os
import secrets
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from graphmodels.checking.judge import Judge, Outcome
from graphmodels.errors import GraphModelsError
from graphmodels.generating.schedule import Batch, trials
from graphmodels.generating.trial import Trial
from graphmodels.generating.vouching import vouch_for
from graphmodels.limits import DEFAULT_SECONDS, MAX_CELLS
from graphmodels.pool import cores
from graphmodels.problems.answers import parts_in, sole_answer
from graphmodels.problems.problem import Problem
from graphmodels.running import languages, leetcode
from graphmodels.running.run import Limits, Program
from graphmodels.running.runners import release_runner
from graphmodels.running.source import Source, missing_file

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
    scratch: Path | None = None  # the folder to work under; removing it cancels the check

    @classmethod
    def chosen(cls, **options: Any) -> Settings:
        """Settings from a user's options, where None stands for the default."""
        given = {name: value for name, value in options.items() if value is not None}
        for name, value in given.items():
            if not (value > 0 or (name == "seed" and value == 0)):
                raise GraphModelsError(f"{name} must be positive, not {value}")
        defaults: dict[str, Any] = {"seed": secrets.randbelow(1_000_000), "jobs": cores()}
        if "cases" in given:
            defaults["time"] = None
        return cls(**defaults | given)


@contextmanager
def session(
    problem: Problem, solution: Candidate, settings: Settings
) -> Iterator[tuple[Judge, list[str]]]:
    """A Judge for the solution, and notes on it. Raises CompileError."""
    if settings.part is not None and not 1 <= settings.part <= len(problem.parts):
        raise GraphModelsError(f"{problem.id} has no part {settings.part}")
    vouch_for(problem)
    with tempfile.TemporaryDirectory(
        prefix="graphmodels-", dir=settings.scratch, ignore_cleanup_errors=True
    ) as name:
        folder = Path(name).resolve()
        program = _program(problem, solution, folder)
        usual = languages.limits_for(problem, getattr(program, "language", "Python"))
        limits = Limits(
            settings.time_limit or usual.seconds, settings.memory_limit or usual.megabytes
        )
        part = settings.part if len(problem.parts) > 1 else None
        try:
            yield _rehearse(Judge(problem, program, limits, folder, folder, part))
        finally:
            release_runner()


def _program(
    problem: Problem, solution: Candidate, folder: Path
) -> Program | Callable[..., object]:
    if isinstance(solution, type) and (method := problem.method):
        make = solution
        if not hasattr(make, method):
            raise GraphModelsError(f"{make.__name__} needs the method {method}")
        return lambda text: getattr(make(), method)(*leetcode.arguments(text))
    if callable(solution):
        return solution
    if isinstance(solution, str | os.PathLike):
        solution = Source.read(Path(solution))
    if isinstance(solution, Source):
        return languages.build(solution, problem, folder)
    return languages.command([str(word) for word in solution])


def _rehearse(judge: Judge) -> tuple[Judge, list[str]]:
    """Run a few inputs to see where the program reads its input, and which parts it answers."""
    notes: list[str] = []
    samples = trials(judge.problem, 0, Batch("structured", 0, 6))
    if isinstance(program := judge.program, Program) and samples:
        judge, notes = _with_input_files(judge, program, samples[:3])
    undecided = len(judge.problem.parts) > 1 and judge.part is None
    if undecided and (part := _only_part(judge.within(1), samples)):
        judge = replace(judge, part=part)
        notes.append(f"it prints one answer, judged as part {part}; --part overrides this")
    return judge, notes


def _with_input_files(
    judge: Judge, program: Program, samples: list[Trial]
) -> tuple[Judge, list[str]]:
    """A judge gives only stdin. So files are supplied only to a program that needs them."""

    def given(*names: str) -> Judge:
        return replace(judge, program=replace(program, input_names=names))

    def tried(judge: Judge) -> list[Outcome]:
        runs: list[Outcome] = []
        for trial in samples:
            if not runs or runs[-1].verdict in ("WA", "RE"):
                runs.append(judge.within(1)(trial))
        return runs

    def merit(runs: list[Outcome]) -> tuple[int, ...]:
        answers = {run.got for run in runs if run.verdict == "WA" and run.got.strip()}
        return not runs[-1].failed, len(answers), not missing_file(runs[0].stderr)

    names, expected = program.input_names, judge.problem.input_file
    runs = tried(judge if expected else given())
    if (name := missing_file(runs[0].stderr)) and not Path(name).is_absolute():
        names = (name, *names)
    if expected:
        return given(*names), [f"it opens {name}, so the input was put there"] if name else []
    if names and runs[-1].failed and merit(tried(given(*names))) > merit(runs):
        return given(*names), [
            f"it reads {names[0]}, so the input was put there; a judge gives only stdin"
        ]
    return given(), []


def _only_part(judge: Judge, samples: list[Trial]) -> int | None:
    """If the program prints one answer: the part that it is labelled as, or most often gets."""
    votes: Counter[int] = Counter()
    problem = judge.problem
    for outcome in map(judge, samples):
        answers = parts_in(outcome.got, len(problem.parts), problem.no_route or "-1")
        if len(answers) > 1 or outcome.verdict in ("OK", "TLE"):
            return None
        for label, answer in answers.items():
            if label > 1:
                return label
            lines = enumerate(outcome.trial.expected.splitlines()[: len(problem.parts)], 1)
            votes.update(
                {n: sole_answer(line, problem.no_route or "-1") == answer for n, line in lines}
            )
    return max(votes, key=votes.__getitem__, default=None)
