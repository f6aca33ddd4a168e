"""Run a solution on generated inputs until it fails or the budget ends.

A `Budget` chooses the batches, the workers run them (see `batches`), and their results are added
up here.

An input is called *slow* if its run exceeds the limit on time or on memory. A wrong answer or a
crash tells the author more, so the search for one goes on: after a large slow input among the
small inputs, and after a small one among those that are simpler still.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from graphmodels.checking.batches import BatchResult, BatchTask, run_batch
from graphmodels.checking.budget import Budget
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.settings import Settings
from graphmodels.checking.verdict import LIMIT_VERDICTS
from graphmodels.checking.workers import Workers
from graphmodels.generating.kinds import InputKind
from graphmodels.generating.schedule import CELLS_FOR_ALL_KINDS, REQUIRED_BATCHES, largest_name
from graphmodels.generating.trial import SMALL, Trial

#: Shows the user a line that says what the check is doing.
Progress = Callable[[str], None]

#: The time for the search among inputs that are simpler than a small slow one.
_SIMPLER_SEARCH_SECONDS = 2
#: The time limit for one run of that search. Many of its inputs may be slow too.
_SIMPLER_RUN_SECONDS = 0.3
#: We give up on a layout after so many batches in a row without a legal input.
_MAX_EMPTY_BATCHES = 200
#: One batch in so many tests a fresh process. It is prime, so that every kind gets its turn.
_FRESH_PERIOD = 61
#: The required batches must give a third of the inputs that they ask for. Most give over 70%.
_FEWEST_REQUIRED_INPUTS = sum(batch.max_inputs for batch in REQUIRED_BATCHES) // 3


def no_progress(line: str) -> None:
    """Show nothing."""


def search(workers: Workers, judge: Judge, settings: Settings, progress: Progress) -> Findings:
    """Run inputs until one fails or the budget ends, and return what was found."""
    workers.wait_until_ready(judge)
    found = _SearchLoop(judge, settings, progress).run(workers)
    slow_input = found.small_slow_input
    if slow_input is None:
        return found

    brief_settings = replace(
        settings,
        time=_SIMPLER_SEARCH_SECONDS,
        cases=None,
        max_cells=slow_input.size,
        finishes_required=True,
    )
    strict_judge = judge.within(_SIMPLER_RUN_SECONDS)
    more = _SearchLoop(strict_judge, brief_settings, progress, simpler_than=slow_input).run(workers)
    if more.failure:
        found.failure = more.failure
        found.coverage += more.coverage
    return found


@dataclass
class Findings:
    """What a search has run, and what failed."""

    #: How many inputs of each kind were run.
    coverage: Counter[InputKind] = field(default_factory=Counter)
    #: A run that failed in some other way than by being slow.
    failure: Outcome | None = None
    #: A run that exceeded the limit on time or on memory.
    slow: Outcome | None = None
    #: How many inputs were run up to and including the slow one.
    cases_to_slow: int = 0
    #: How many inputs were slow. The search goes on after a large one, so there may be several.
    slow_cases: int = 0

    #: How many of the tiny inputs have passed, counted from the first and with no gap.
    tiny_inputs_passed: int = 0
    #: How many of the few largest inputs were tried.
    extremes_tried: int = 0
    #: How many of the required batches were run to their end.
    required_batches: int = 0
    #: How many inputs those had.
    required_inputs: int = 0
    #: Whether `max_cells` left room for every kind of input.
    allows_all_kinds: bool = True

    #: The highest values among the runs that passed.
    largest_size: int = 0
    most_seconds: float = 0
    most_megabytes: float = 0

    @property
    def cases(self) -> int:
        return self.coverage.total()

    @property
    def ran_all_kinds(self) -> bool:
        """Whether enough small inputs of every kind were run for a pass to mean something."""
        return self._ran_required_batches and not self.dropped_most_inputs

    @property
    def dropped_most_inputs(self) -> bool:
        """Whether the required batches were nearly empty, since few of their inputs were legal."""
        return self._ran_required_batches and self.required_inputs < _FEWEST_REQUIRED_INPUTS

    @property
    def _ran_required_batches(self) -> bool:
        return self.allows_all_kinds and self.required_batches == len(REQUIRED_BATCHES)

    @property
    def small_slow_input(self) -> Trial | None:
        """The slow input, if there is one and it is small."""
        if self.slow is not None and self.slow.trial.size <= SMALL:
            return self.slow.trial
        return None

    @property
    def only_slow(self) -> bool:
        """Whether the only fault is a limit that was exceeded on a large input."""
        return self.failure is None and self.slow is not None and self.slow.trial.size > SMALL

    def add(self, result: BatchResult) -> None:
        """Take note of a batch whose runs all count."""
        batch = result.batch
        self.largest_size = max(self.largest_size, result.largest_size)
        self.most_seconds = max(self.most_seconds, result.most_seconds)
        self.most_megabytes = max(self.most_megabytes, result.most_megabytes)

        is_next_tiny = batch.kind == InputKind.TINY and batch.number == self.tiny_inputs_passed
        if is_next_tiny and result.all_passed:
            self.tiny_inputs_passed += batch.max_inputs
        if batch in REQUIRED_BATCHES and not result.out_of_time:
            self.required_batches += 1
            self.required_inputs += result.cases


class _SearchLoop:
    """Hands out batches and records their results, until there is a reason to stop.

    With `simpler_than`, only inputs that are simpler than that one are run. A slow input then does
    not stop the loop, but becomes the new bound.
    """

    def __init__(
        self,
        judge: Judge,
        settings: Settings,
        progress: Progress,
        simpler_than: Trial | None = None,
    ) -> None:
        self.judge = judge
        self.settings = settings
        self.progress = progress
        self.simpler_than = simpler_than
        self.budget = Budget(settings, wants_large=simpler_than is None)
        self.found = Findings(allows_all_kinds=settings.max_cells >= CELLS_FOR_ALL_KINDS)
        self.empty_batches = 0  # in a row

    def run(self, workers: Workers) -> Findings:
        for result in workers.ordered(self.judge, run_batch, self._tasks(), lane_of=self._lane_of):
            self.budget.finished(result.batch, seconds=result.seconds, slowest=result.most_seconds)
            if self.found.slow and result.batch.large:
                # This batch started before the slow input was known. Whether it did depends on
                # timing, so it is not counted.
                continue
            self._record(result)
            if self._is_over():
                break
        return self.found

    def _tasks(self) -> Iterator[BatchTask | None]:
        """Yield a task for each of the budget's batches, or None where it says to wait."""
        for position, batch in enumerate(self.budget.batches()):
            self._show_progress()
            if batch is None:
                yield None
                continue
            is_first_of_its_kind = batch.number == 0
            yield BatchTask(
                batch,
                self.settings,
                deadline=self.budget.deadline_of(batch),
                samples_fresh=is_first_of_its_kind or position % _FRESH_PERIOD == 0,
                simpler_than=self.simpler_than,
            )

    def _lane_of(self, task: BatchTask) -> str:
        """Against a clock, the results of small batches do not wait for those of large ones."""
        if self.budget.timed and task.batch.large:
            return "large"
        return "main"

    def _record(self, result: BatchResult) -> None:
        batch = result.batch
        if batch.large and batch.essential:
            self.found.extremes_tried += 1

        counted = result.cases
        if self.settings.cases is not None:
            counted = min(counted, self.settings.cases - self.found.cases)
        if counted:
            self.found.coverage[InputKind(batch.kind)] += counted
        if counted < result.cases:
            return  # The budget ended inside this batch, so a failure at its end does not count.

        self.found.add(result)
        self._show_progress()
        if result.failure:
            self._record_failure(result.failure)
        if result.cases:
            self.empty_batches = 0
        else:
            self.empty_batches += 1

    def _record_failure(self, failure: Outcome) -> None:
        if failure.verdict not in LIMIT_VERDICTS:
            self.found.failure = failure
        elif self.simpler_than:
            self.simpler_than = min(self.simpler_than, failure.trial, key=lambda trial: trial.rank)
            self.settings = replace(self.settings, max_cells=self.simpler_than.size)
        else:
            self.found.slow = failure
            self.found.cases_to_slow = self.found.cases
            self.found.slow_cases += 1
            self.budget.wants_large = False

    def _is_over(self) -> bool:
        found = self.found
        return (
            found.failure is not None
            or found.small_slow_input is not None
            or found.cases == self.settings.cases
            or self.empty_batches == _MAX_EMPTY_BATCHES
        )

    def _show_progress(self) -> None:
        names = [
            largest_name(self.judge.problem.layout, batch.number)
            for batch in self.budget.large_running
            if batch.kind == InputKind.EXTREME
        ]
        line = f"searching: {self.found.cases:,} cases"
        if names:
            line += f"; running {' and '.join(names)}"
        self.progress(line)
