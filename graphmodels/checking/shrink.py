"""Go from a failing input to a simplest one that fails in the same way.

`_complexity` defines "simpler". There are four ways to find a simpler input:

- *Polish*: cut rows, columns or nodes from the best input, and make its entries plainer. This is
  cheap, but it stops early, because almost any change to a counterexample makes it pass.
- *Wander*: walk among the failing inputs near the best one, and try to cut each of them.
- *Breed*: generate new, smaller inputs that have what the failing ones share.
- *Sweep*: run all the tiny inputs in order. Only this can prove that no smaller input fails.
"""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.sweep import TinySweep
from graphmodels.checking.verdict import LIMIT_VERDICTS, Verdict
from graphmodels.checking.workers import Workers
from graphmodels.generating.binding import with_binding_budgets
from graphmodels.generating.case_generator import CaseGenerator
from graphmodels.generating.likeness import Lookalikes
from graphmodels.generating.trial import SMALL, Input, Trial, answered
from graphmodels.inputs.case import Case

#: Shrinking ends after at least so many rounds in a row that find nothing smaller.
_MIN_IDLE_ROUNDS = 2
#: A larger input is less likely to be the smallest, so each this much of size adds an idle round.
_SIZE_PER_IDLE_ROUND = 8
#: The last polish may go on for this long after the deadline.
_LAST_POLISH_SECONDS = 1
#: The most candidates that one polish tries.
_POLISH_RUNS = 5000

#: So many tiny inputs are run before anything else is tried.
_FIRST_SWEEP = 64
#: Every smaller input is run once at most so many are left.
_FULL_SWEEP = 3000

#: An *explorer* is a task that wanders or breeds. A round has a fixed number of them, so that the
#: result does not depend on the number of cores.
_EXPLORERS = 4
#: The most candidates that one explorer tries.
_EXPLORER_RUNS = 250
#: A walk has more steps than runs, since a candidate that was seen before costs no run.
_STEPS_PER_RUN = 4
#: How many cuts a walk tries on each failing input that it reaches.
_CUTS_PER_STEP = 4
#: The most batches that one explorer breeds.
_BRED_BATCHES = 8
#: How large the inputs of one bred batch may be, as a share of the best one's size.
_BRED_SIZE_SHARES = (1, 1, 0.75, 0.5)
#: So many of the latest failing cases guide the breeding, with the first and the best.
_FAILING_KEPT = 6

#: While shrinking, a small input counts as hanging after this long.
_HANG_SECONDS = 0.4
#: If the failure is no timeout, a run also gets so many times as long as the failure took.
_SLOWDOWN_ALLOWED = 3
#: A large input is shrunk only while it takes so many times the limit, so its replay fails too.
_TIMEOUT_MARGIN = 1.5


class Shrunk(NamedTuple):
    """The simplest failure that was found."""

    failure: Outcome
    #: Whether every smaller input was run, and passed.
    smallest: bool


def shrink(
    workers: Workers, judge: Judge, failure: Outcome, *, seed: int, deadline: float
) -> Shrunk:
    """Look for the simplest input that fails like `failure`.

    After a short sweep and a polish, it works in rounds. A round sweeps all the smaller inputs if
    they are few enough, and otherwise it wanders and breeds.
    """
    sweep = TinySweep(workers, judge, deadline)
    best = sweep.advance(failure, at_most=_FIRST_SWEEP)
    best = Shrinker(judge, best, deadline).polish()

    exploration = _Exploration(workers, judge, failure, deadline=deadline)
    idle_rounds = 0
    for round_number in count():
        untried = sweep.untried_below(best)
        if untried == 0 or idle_rounds >= _max_idle_rounds(best) or time.time() > deadline:
            break
        size = best.trial.size
        if untried <= _FULL_SWEEP:
            best = sweep.advance(best, at_most=_FULL_SWEEP)
        elif _can_be_explored(best):
            best = exploration.round(best, seed=[seed, round_number])

        if best.trial.size == size:
            idle_rounds += 1
        else:
            idle_rounds = 0

    best = Shrinker(judge, best, deadline + _LAST_POLISH_SECONDS).polish()
    return Shrunk(best, smallest=sweep.proves_smallest(best))


def _max_idle_rounds(best: Outcome) -> int:
    """Return how long to go on without progress. A fault may really need a large input."""
    if best.trial.size > SMALL:
        return _MIN_IDLE_ROUNDS
    return _MIN_IDLE_ROUNDS + best.trial.size // _SIZE_PER_IDLE_ROUND


def _can_be_explored(best: Outcome) -> bool:
    is_only_too_large = best.trial.size > SMALL and best.verdict in LIMIT_VERDICTS
    return len(best.trial.cases) == 1 and not is_only_too_large


def judge_for_shrinking(judge: Judge, failure: Outcome) -> Judge:
    """Return the judge with a time limit that suits the shrinking of this failure.

    Small inputs get a short limit, so that we do not wait for those that hang. A large input that
    timed out gets a longer one, so that it is not shrunk to a size at which noise decides.
    """
    timed_out = failure.verdict == Verdict.TLE
    if failure.trial.size <= SMALL:
        if timed_out:
            return judge.within(_HANG_SECONDS)
        return judge.within(_HANG_SECONDS + _SLOWDOWN_ALLOWED * failure.seconds)
    if timed_out:
        return judge.with_time_limit(_TIMEOUT_MARGIN * judge.limits.seconds)
    return judge


def _complexity(trial: Trial) -> tuple[float, ...]:
    """Return the key that orders inputs: by size, then by length of route, then by entries."""
    generator = CaseGenerator(trial.cases[0].layout)
    return *trial.rank, *generator.complexity(trial.cases)


def _simplest(*outcomes: Outcome) -> Outcome:
    """Return the outcome with the simplest input. In a tie, that is the first."""
    return min(outcomes, key=lambda outcome: _complexity(outcome.trial))


class Shrinker:
    """Runs each candidate input once, and keeps the simplest that fails like `best`."""

    def __init__(
        self, judge: Judge, best: Outcome, deadline: float, max_runs: int = _POLISH_RUNS
    ) -> None:
        self._judge = judge
        self._best = best
        self._deadline = deadline
        self._runs_left = max_runs
        self._seen = {hash(best.trial.text)}
        #: The latest run that failed like the best.
        self.last_failure = best

    def polish(self) -> Outcome:
        """Cut and simplify the best input until neither helps."""
        generator = CaseGenerator(self._judge.problem.layout)
        while True:
            cases = self._best.trial.cases
            smaller = _variants(cases, generator.smaller)
            plainer = _variants(cases, generator.plainer)
            if not self._first_failing(chain(smaller, plainer), only_simpler=True):
                return self._best

    def wander(self, generator: CaseGenerator) -> Outcome:
        """Walk among the failing inputs near the best, and try a few cuts on each."""
        current = self._best
        for _ in range(_STEPS_PER_RUN * _EXPLORER_RUNS):
            if self._must_stop():
                break
            may_grow = current.trial.size <= self._best.trial.size
            neighbour = generator.nearby(current.trial.cases[0], grow=may_grow)
            reached = self._first_failing([(neighbour,)])
            if reached:
                cuts = list(_variants(reached.trial.cases, generator.smaller))
                generator.rng.shuffle(cuts)
                current = self._first_failing(cuts[:_CUTS_PER_STEP]) or reached
        return self._best

    def breed(self, generator: CaseGenerator, failing: list[Case]) -> Outcome:
        """Try new, smaller inputs that are like the failing ones. Polish the first that fails."""
        problem = self._judge.problem
        lookalikes = Lookalikes(problem, generator, failing)
        largest = min(self._best.trial.size - 1, SMALL)
        for _ in range(_BRED_BATCHES):
            if self._must_stop():
                break
            max_size = math.ceil(largest * generator.pick(_BRED_SIZE_SHARES))
            bred = lookalikes.batch(max_size)
            if self._first_failing(with_binding_budgets(problem, generator, bred, len(bred))):
                return self.polish()
        return self._best

    def _must_stop(self) -> bool:
        return self._runs_left <= 0 or time.time() > self._deadline

    def _first_failing(
        self, candidates: Iterable[Input | Trial], *, only_simpler: bool = False
    ) -> Outcome | None:
        """Run candidates until one fails like the best, and keep that one if it is simpler."""
        best_complexity = _complexity(self._best.trial)
        for candidate in candidates:
            if self._must_stop():
                break
            trial = self._trial_if_new(candidate)
            if trial is None:
                continue
            if only_simpler and _complexity(trial) >= best_complexity:
                continue
            outcome = self._judge(trial)
            if outcome.fails_like(self._best):
                self.last_failure = outcome
                self._best = _simplest(self._best, outcome)
                return outcome
        return None

    def _trial_if_new(self, candidate: Input | Trial) -> Trial | None:
        """Return a candidate with its answer, or None if it was seen before or is not legal.

        Each new candidate uses up one run, even if it is not legal.
        """
        problem = self._judge.problem
        if isinstance(candidate, Trial):
            key = hash(candidate.text)
        else:
            key = hash(problem.layout.write(candidate))
        if key in self._seen:
            return None
        self._seen.add(key)
        self._runs_left -= 1

        if isinstance(candidate, Trial):
            return candidate
        legal = answered(problem, [candidate])
        return legal[0] if legal else None


def _variants(cases: Input, vary: Callable[[Case], Iterable[Case]]) -> Iterator[Input]:
    """Yield the input with one of its cases left out, or replaced by a variant of it."""
    for position, case in enumerate(cases):
        before = cases[:position]
        after = cases[position + 1 :]
        if len(cases) > 1:
            yield before + after
        for variant in vary(case):
            yield (*before, variant, *after)


class _Exploration:
    """Hands out explorers, and collects the failing cases that they meet."""

    def __init__(
        self, workers: Workers, judge: Judge, first_failure: Outcome, *, deadline: float
    ) -> None:
        self._workers = workers
        self._judge = judge
        self._deadline = deadline
        #: The case that the search found, unless it is large or one of several.
        self._original: tuple[Case, ...] = ()
        if first_failure.trial.size <= SMALL and len(first_failure.trial.cases) == 1:
            self._original = first_failure.trial.cases
        self._latest: deque[Case] = deque(maxlen=_FAILING_KEPT)

    def round(self, best: Outcome, seed: list[int]) -> Outcome:
        """Have half of the explorers wander and half breed, and return the simplest failure."""
        failing = [*best.trial.cases, *self._original, *self._latest]
        can_wander = best.trial.size <= SMALL
        tasks = []
        for number in range(_EXPLORERS):
            breeds = number % 2 == 1
            if breeds or can_wander:
                tasks.append(_ExplorerTask(best, failing, breeds, [*seed, number], self._deadline))
        for found, last_failing in self._workers.ordered(self._judge, _run_explorer, tasks):
            best = _simplest(best, found)
            self._latest.extend(last_failing.trial.cases)
        return best


class _ExplorerTask(NamedTuple):
    best: Outcome
    #: Some cases that fail like the best.
    failing: list[Case]
    #: Whether to breed new inputs, or else to wander from the best.
    breeds: bool
    seed: list[int]
    deadline: float


def _run_explorer(judge: Judge, task: _ExplorerTask) -> tuple[Outcome, Outcome]:
    """Return the simplest failure that it finds, and the last."""
    shrinker = Shrinker(judge, task.best, task.deadline, max_runs=_EXPLORER_RUNS)
    generator = CaseGenerator(judge.problem.layout, np.random.default_rng(task.seed))
    best = shrinker.breed(generator, task.failing) if task.breeds else shrinker.wander(generator)
    return best, shrinker.last_failure
