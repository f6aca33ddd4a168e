"""Run a solution on batches of generated inputs.

A worker is sent only the name of a batch, and makes its inputs from the seed.
"""

from __future__ import annotations

import time
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.settings import Settings
from graphmodels.checking.workers import Workers
from graphmodels.errors import TooLargeError
from graphmodels.generating.schedule import REQUIRED_BATCHES, Batch, mixed, trials
from graphmodels.generating.trial import Trial
from graphmodels.problems.problem import Problem
from graphmodels.running.run import Program, Warmth

#: A survey runs the small batches at these positions of the schedule, each with so many inputs.
_SURVEY_START = 8
_SURVEY_STOP = 24
_SURVEY_BATCH_SIZE = 16


class BatchTask(NamedTuple):
    """A batch for a worker to run."""

    batch: Batch
    settings: Settings
    #: No run starts after this time.
    deadline: float
    #: Whether its largest input gets a fresh process, as a test of the warm ones.
    samples_fresh: bool = False
    #: If this is given, only simpler inputs are run.
    simpler_than: Trial | None = None


@dataclass
class BatchResult:
    """A summary of the runs of one batch."""

    batch: Batch
    #: How many inputs were run, the failing one included.
    cases: int = 0
    failure: Outcome | None = None
    all_passed: bool = False
    out_of_time: bool = False
    #: The time for the whole batch, which includes making its inputs.
    seconds: float = 0

    #: The highest values among the runs that passed.
    largest_size: int = 0
    most_seconds: float = 0
    most_megabytes: float = 0

    def add(self, outcome: Outcome) -> None:
        self.cases += 1
        if outcome.failed:
            self.failure = outcome
            return
        self.largest_size = max(self.largest_size, outcome.trial.size)
        self.most_seconds = max(self.most_seconds, outcome.seconds)
        self.most_megabytes = max(self.most_megabytes, outcome.megabytes)


def run_batch(judge: Judge, task: BatchTask) -> BatchResult:
    """Run a batch up to its first failure, or until its deadline."""
    began = time.time()
    if began > task.deadline:
        result = BatchResult(task.batch, out_of_time=True)
    else:
        result = _run_until_failure(judge, task)
    result.seconds = time.time() - began
    return result


def _run_until_failure(judge: Judge, task: BatchTask) -> BatchResult:
    result = BatchResult(task.batch)
    try:
        inputs = _inputs_of(judge.problem, task)
    except TooLargeError:
        return result  # We have no answers for these inputs, so none of them is run.

    # The fresh sample is taken from the inputs that a budget of cases can reach.
    within_budget = inputs[: task.settings.cases]
    needs_fresh = _inputs_for_fresh_processes(judge, task, within_budget)
    for trial in inputs:
        if time.time() > task.deadline:
            result.out_of_time = True
            return result
        if trial in needs_fresh:
            fresh_judge = judge.with_warmth(Warmth.FRESH)
            result.add(fresh_judge(trial))
        else:
            result.add(judge(trial))
        if result.failure:
            return result
    result.all_passed = True
    return result


def _inputs_of(problem: Problem, task: BatchTask) -> list[Trial]:
    """Return the inputs of a task, in the order in which they are run."""
    inputs = trials(problem, task.settings.seed, task.batch, task.settings.max_cells)
    if task.simpler_than is None:
        return inputs
    simpler = [trial for trial in inputs if trial.rank < task.simpler_than.rank]
    return sorted(simpler, key=lambda trial: trial.rank)


def _inputs_for_fresh_processes(judge: Judge, task: BatchTask, inputs: list[Trial]) -> list[Trial]:
    """Choose the inputs that must not be run in a warm process.

    If only a fresh process checks the program's use of memory, many more inputs get one.
    """
    only_fresh_checks_memory = isinstance(judge.program, Program) and bool(judge.program.unchecked)
    if only_fresh_checks_memory and task.batch in REQUIRED_BATCHES:
        return inputs
    if inputs and (only_fresh_checks_memory or task.samples_fresh):
        return [max(inputs, key=lambda trial: trial.size)]
    return []


def survey(workers: Workers, judge: Judge, settings: Settings, *, deadline: float) -> list[Outcome]:
    """Return a few hundred runs on small inputs, passing or failing, to look for patterns in."""
    small_batches = (batch for batch in mixed() if not batch.large)
    tasks = (
        BatchTask(batch._replace(max_inputs=_SURVEY_BATCH_SIZE), settings, deadline)
        for batch in islice(small_batches, _SURVEY_START, _SURVEY_STOP)
    )
    sample = []
    for runs in workers.ordered(judge, _run_past_failures, tasks):
        sample.extend(runs)
    return sample


def _run_past_failures(judge: Judge, task: BatchTask) -> list[Outcome]:
    if time.time() > task.deadline:
        return []
    try:
        inputs = _inputs_of(judge.problem, task)
        return [judge(trial) for trial in inputs if time.time() < task.deadline]
    except TooLargeError:
        return []
