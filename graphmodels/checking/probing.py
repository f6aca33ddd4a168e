"""Run a program on the probes, look at the disk, and record what is seen.

No conclusion is drawn here. `detection` does that, from the records alone.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from graphmodels.checking import false_failures
from graphmodels.checking.detection.records import Attempt, DataFile, InputOption, TracedProbe
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.verdict import Verdict
from graphmodels.generating.kinds import InputKind
from graphmodels.generating.schedule import Batch, trials
from graphmodels.generating.trial import Trial
from graphmodels.problems.problem import Problem
from graphmodels.running.project import Project
from graphmodels.running.run import Program, Warmth

#: The probes do not depend on the seed of the check, so neither does the plan.
_SEED = 0
_MAX_PROBES = 5
#: The probes are chosen from these inputs.
_SMALL_INPUTS = Batch(InputKind.STRUCTURED, number=0, max_inputs=12)
_LARGEST_INPUT = Batch(InputKind.EXTREME, number=0, max_inputs=1)
#: A probe is small, so its run gets the time limit divided by this, but at least `_MIN_SECONDS`.
_TIME_LIMIT_DIVISOR = 10
_MIN_SECONDS = 1
_SECONDS_FOR_LARGEST = 10
#: This many files at each end of the project's list are searched for samples.
_FILES_SEARCHED = 30


@lru_cache(maxsize=8)
def probes(problem: Problem) -> list[Trial]:
    """Return a few small inputs that all have different answers, the smallest first."""
    largest_first = sorted(trials(problem, _SEED, _SMALL_INPUTS), key=lambda trial: -trial.size)
    # A later entry replaces an earlier one, so the smallest input with each answer is kept.
    by_answer = {trial.expected: trial for trial in largest_first}
    return sorted(by_answer.values(), key=lambda trial: trial.size)[:_MAX_PROBES]


def run_probes(judge: Judge) -> Iterator[Outcome]:
    """Yield a run on each probe, up to the first run that exceeds a limit."""
    quick_judge = judge.with_warmth(Warmth.FORKED).within(_seconds_for_probe(judge))
    for trial in probes(judge.problem):
        run = quick_judge(trial)
        yield run
        if run.verdict in (Verdict.TLE, Verdict.MLE, Verdict.OLE):
            return


def run_largest(judge: Judge) -> Iterator[Outcome]:
    """Yield a run on an input of the largest size, if one can be generated."""
    for trial in trials(judge.problem, _SEED, _LARGEST_INPUT):
        yield judge.within(_SECONDS_FOR_LARGEST)(trial)


def trace_probe(judge: Judge, program: Program) -> TracedProbe:
    """Run the program on the smallest probe under the tracer."""
    judge = replace(judge, program=program)
    smallest = probes(judge.problem)[0]
    run, trace = false_failures.traced_run(judge, smallest, _seconds_for_probe(judge))
    return TracedProbe(
        program=program,
        trace=trace,
        stderr=judge.stderr_of(run),
        folders=frozenset(name for _, name in trace.uses if os.path.isdir(name)),
        changed=tuple(run.written),
    )


def refuse_if_failure_is_ours(judge: Judge, attempt: Attempt) -> None:
    """Repeat an attempt's first run, traced. Raise CannotRun if we caused it to fail."""
    false_failures.refuse_if_hindered(replace(judge, program=attempt.program), attempt.runs[0])


def refuse_if_it_writes_users_files(judge: Judge, attempt: Attempt) -> None:
    """Repeat an attempt's first run, traced. Raise CannotRun if it tries to change a user's file.

    Only the trace shows that, if the program goes on after the write fails.
    """
    false_failures.trace_of(replace(judge, program=attempt.program), attempt.runs[0])


def look_up_input_option(as_typed: Path, current: Path) -> InputOption:
    """Record where --input leads from the current folder. The file itself may be a link."""
    path = current / as_typed
    path = path.parent.resolve() / path.name
    return InputOption(as_typed=as_typed, from_current=path, exists=path.exists())


def look_up_data_file(path: Path, *, running_in: Path, folders: Sequence[Path]) -> DataFile:
    """Record what the user has at `path`, and from which `folders` the same name finds a file."""
    is_on_other_drive = path.drive.lower() != running_in.drive.lower()
    name = path if is_on_other_drive else os.path.relpath(path, running_in)
    return DataFile(
        path=path,
        exists=os.path.exists(path),
        size=path.stat().st_size if os.path.isfile(path) else None,
        found_from=tuple(folder for folder in folders if os.path.exists(folder / name)),
    )


def read_nearby_files(project: Project) -> dict[Path, str]:
    """Return the texts of the files that are nearest to the program, and of those copied last."""
    paths = project.files[:_FILES_SEARCHED] + project.files[-_FILES_SEARCHED:]
    return {path: project.read(path) for path in paths}


def _seconds_for_probe(judge: Judge) -> float:
    return max(_MIN_SECONDS, judge.limits.seconds / _TIME_LIMIT_DIVISOR)
