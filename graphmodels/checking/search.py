"""Run a solution on generated inputs until it fails or the budget ends."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from graphmodels.checking.budget import Budget
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.session import Settings
from graphmodels.checking.workers import Workers
from graphmodels.errors import TooLargeError
from graphmodels.generating.schedule import Batch, largest_name, mixed, trials
from graphmodels.generating.trial import SMALL
from graphmodels.running.run import Warmth

Progress = Callable[[str], None]
_BELOW_SECONDS = 2
_LEASH = 0.3  # seconds for a run, below a slow input
_BARREN = 200  # batches in a row without a legal input, after which the layout is given up on


class _Tally(NamedTuple):
    batch: Batch
    ran: int
    complete: bool
    failure: Outcome | None
    largest: int
    slowest: float
    heaviest: float
    seconds: float  # that it all took


@dataclass
class Findings:
    """`slow` is an input past a limit. A wrong answer says more, so the search goes on."""

    coverage: Counter[str] = field(default_factory=Counter)
    failure: Outcome | None = None
    slow: Outcome | None = None
    cases_to_slow: int = 0
    tiny: int = 0  # how many of the tiny candidates were run, with no gap
    extremes: int = 0  # how many of the few largest inputs were tried
    largest: int = 0
    slowest: float = 0
    heaviest: float = 0

    @property
    def cases(self) -> int:
        return self.coverage.total()


def search(workers: Workers, judge: Judge, settings: Settings, progress: Progress) -> Findings:
    """Until a failure or the budget's end; and briefly on, below a small input that is slow."""
    found = _search(workers, judge, settings, progress)
    if found.slow and 1 < (cells := found.slow.trial.cells) <= SMALL:
        below = replace(settings, time=_BELOW_SECONDS, cases=None, max_cells=cells - 1)
        more = _search(workers, judge.within(_LEASH), below, progress, hurried=True)
        if more.failure:
            found.failure = more.failure
            found.coverage += more.coverage
    return found


def _search(
    workers: Workers, judge: Judge, settings: Settings, progress: Progress, hurried: bool = False
) -> Findings:
    """A `hurried` search passes over slow inputs, and tries only smaller ones from there on."""
    found, budget = Findings(), Budget(settings)
    budget.large_wanted = not hurried

    def tell() -> None:
        names = [
            largest_name(judge.problem.layout, batch.number)
            for batch in budget.running
            if batch.kind == "extreme"
        ]
        running = f"; running {' and '.join(names)}" if names else ""
        progress(f"searching: {found.cases:,} cases{running}")

    def tasks() -> Iterator[tuple[Batch, Settings, float, bool] | None]:
        for position, batch in enumerate(budget.batches()):
            tell()
            confirm = position % 61 == 0 or (batch is not None and batch.number == 0)
            yield batch and (batch, settings, budget.deadline, confirm)

    def lane(batch: Batch, *_: object) -> bool:
        """Against a clock, small batches do not wait for large ones."""
        return batch.large and budget.timed

    barren = 0
    for tally in workers.ordered(judge, _run_batch, tasks(), lane):
        batch, failure = tally.batch, tally.failure
        budget.finished(batch, tally.seconds, tally.slowest)
        if found.slow and batch.large:
            continue  # it was already under way, and must not make the count depend on timing
        found.extremes += batch.large and batch.essential
        room = tally.ran if settings.cases is None else settings.cases - found.cases
        if tally.ran:
            found.coverage[batch.kind] += min(tally.ran, room)
        if tally.ran > room:
            break
        found.largest = max(found.largest, tally.largest)
        found.slowest = max(found.slowest, tally.slowest)
        found.heaviest = max(found.heaviest, tally.heaviest)
        if batch.kind == "tiny" and tally.complete and batch.number == found.tiny:
            found.tiny += batch.size
        tell()
        if failure and failure.verdict not in ("TLE", "MLE"):
            found.failure = failure
            break
        if failure and hurried:
            settings = replace(settings, max_cells=min(settings.max_cells, failure.trial.cells - 1))
        elif failure:
            found.slow, found.cases_to_slow, budget.large_wanted = failure, found.cases, False
            if failure.trial.cells <= SMALL:
                break
        barren = 0 if tally.ran else barren + 1
        if found.cases == settings.cases or barren == _BARREN or not settings.max_cells:
            break
    return found


def _run_batch(
    judge: Judge, batch: Batch, settings: Settings, deadline: float, confirm: bool
) -> _Tally:
    """Run up to the first failure. To `confirm` the warm runs, the largest gets a fresh process."""
    passed: list[Outcome] = []
    began = time.time()

    def tally(complete: bool, failure: Outcome | None = None) -> _Tally:
        measures = [(run.trial.cells, run.seconds, run.megabytes) for run in passed] or [(0, 0, 0)]
        ran = len(passed) + bool(failure)
        cells, slowest, heaviest = map(max, zip(*measures, strict=True))
        return _Tally(batch, ran, complete, failure, cells, slowest, heaviest, time.time() - began)

    if began > deadline and not batch.essential:
        return tally(False)
    try:
        inputs = trials(judge.problem, settings.seed, batch, settings.max_cells)
    except TooLargeError:
        return tally(False)
    largest = max(inputs, key=lambda trial: trial.cells, default=None)
    if settings.cases and settings.cases < len(inputs):
        largest = inputs[0]  # the rest may not count
    for trial in inputs:
        if time.time() > deadline and not batch.essential:
            return tally(False)
        fresh = confirm and trial is largest
        outcome = (replace(judge, warmth=Warmth.FRESH) if fresh else judge)(trial)
        if outcome.failed:
            return tally(False, outcome)
        passed.append(outcome)
    return tally(True)


def survey(workers: Workers, judge: Judge, settings: Settings, deadline: float) -> list[Outcome]:
    """A few hundred more runs that do not stop at failures, to look for patterns in."""
    small = (batch for batch in mixed() if not batch.large)
    tasks = ((batch._replace(size=16), settings, deadline) for batch in islice(small, 8, 24))
    return [run for runs in workers.ordered(judge, _run_all, tasks) for run in runs]


def _run_all(judge: Judge, batch: Batch, settings: Settings, deadline: float) -> list[Outcome]:
    if time.time() > deadline:
        return []
    with suppress(TooLargeError):
        inputs = trials(judge.problem, settings.seed, batch, settings.max_cells)
        return [judge(trial) for trial in inputs if time.time() < deadline]
    return []
