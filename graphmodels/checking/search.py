"""Run a solution on generated inputs until it fails or the budget ends."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.session import Settings
from graphmodels.checking.workers import Workers
from graphmodels.errors import TooLargeError
from graphmodels.generating.schedule import Batch, mixed, trials
from graphmodels.generating.supply import EXTREMES
from graphmodels.generating.trial import SMALL
from graphmodels.running.run import Warmth

Progress = Callable[[str], None]
_BARREN = 200  # batches in a row without a legal input, after which the layout is given up on


class _Tally(NamedTuple):
    batch: Batch
    ran: int
    complete: bool
    failure: Outcome | None
    largest: int
    slowest: float
    heaviest: float


@dataclass
class Findings:
    """`slow` is a large input past a limit. A wrong answer says more, so the search goes on."""

    coverage: Counter[str] = field(default_factory=Counter)
    failure: Outcome | None = None
    slow: Outcome | None = None
    cases_to_slow: int = 0
    tiny: int = 0  # how many of the tiny candidates were run, with no gap
    largest: int = 0
    slowest: float = 0
    heaviest: float = 0

    @property
    def cases(self) -> int:
        return self.coverage.total()


def search(
    workers: Workers,
    judge: Judge,
    settings: Settings,
    progress: Progress,
) -> Findings:
    found = Findings()
    deadline = time.time() + settings.time if settings.time is not None else float("inf")

    def tasks() -> Iterator[tuple[Batch, Settings, float, bool]]:
        for position, batch in enumerate(mixed()):
            if time.time() < deadline or batch.essential:
                if not (found.slow and batch.large):
                    yield batch, settings, deadline, position < 8 or position % 61 == 0
            elif position > 10 * EXTREMES:  # past the last essential batch
                return

    barren = 0
    for tally in workers.ordered(judge, _run_batch, tasks()):
        batch, failure = tally.batch, tally.failure
        if found.slow and batch.large:
            continue  # it was already under way, and must not make the count depend on timing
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
        progress(f"searching: {found.cases:,} cases")
        if failure and failure.verdict in ("TLE", "MLE") and failure.trial.cells > SMALL:
            found.slow, found.cases_to_slow = failure, found.cases
        elif failure:
            found.failure = failure
            break
        barren = 0 if tally.ran else barren + 1
        if found.cases == settings.cases or barren == _BARREN:
            break
    return found


def _run_batch(
    judge: Judge, batch: Batch, settings: Settings, deadline: float, confirm: bool
) -> _Tally:
    """Run up to the first failure. To `confirm` the warm runs, the largest gets a fresh process."""
    passed: list[Outcome] = []

    def tally(complete: bool, failure: Outcome | None = None) -> _Tally:
        measures = [(run.trial.cells, run.seconds, run.megabytes) for run in passed] or [(0, 0, 0)]
        ran = len(passed) + bool(failure)
        return _Tally(batch, ran, complete, failure, *map(max, zip(*measures, strict=True)))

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
