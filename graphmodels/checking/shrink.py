"""From a failing input to a smallest one.

Cutting rows and columns stalls early, because a counterexample is a delicate thing. So we also
wander among the failing inputs nearby, cut from each, and try new inputs of smaller sizes.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice

import numpy as np

from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.workers import Workers
from graphmodels.errors import TooLargeError
from graphmodels.generating.case_generator import CaseGenerator
from graphmodels.generating.fields.base import Recipe
from graphmodels.generating.guided import guided
from graphmodels.generating.scores import SCORES
from graphmodels.generating.tiny import tiny_inputs
from graphmodels.generating.trial import SMALL, Input, Trial, answered
from graphmodels.inputs.layout import Case

EXHAUSTIVE = 3000  # run every smaller input where there are at most this many
WANDERERS = 4  # a round; a constant, so that the result does not depend on the number of cores
WANDER_RUNS = 250
PATIENCE = 2  # rounds that find nothing smaller
_SHELF = 32  # tiny inputs a task


def shrink(
    workers: Workers, judge: Judge, failure: Outcome, seed: int, deadline: float
) -> tuple[Outcome, bool]:
    """The simplest input found that fails like `failure`, and whether none is smaller."""
    tiny, best, cleared, idle = tiny_inputs(judge.problem.layout), failure, 0, 0
    every_smaller_passed = True

    def sweep(stop: int) -> None:
        """Run the tiny inputs up to `stop` in order, until one fails in the same way."""
        nonlocal best, cleared, every_smaller_passed
        tasks = ((best, i, min(stop, i + _SHELF), deadline) for i in range(cleared, stop, _SHELF))
        for found, reached, others in workers.ordered(judge, _sweep, tasks):
            every_smaller_passed &= not others
            best, cleared = _simplest(best, found), reached
            if found or time.time() > deadline:
                break

    def remaining() -> float:
        """How many smaller inputs have not been run."""
        return max(0, tiny.count_below(best.trial.cells) - cleared)

    sweep(int(min(2 * _SHELF, remaining())))
    best = Shrinker(judge, best, deadline).polish()
    for round in count():
        if remaining() == 0 or idle == PATIENCE or time.time() > deadline:
            break
        before = best.trial.cells
        if remaining() <= EXHAUSTIVE:
            sweep(cleared + int(remaining()))
        elif before <= SMALL and len(best.trial.cases) == 1:
            tasks = ((best, [seed, round, i], deadline) for i in range(WANDERERS))
            best = _simplest(best, *workers.ordered(judge, _wander, tasks))
        idle = idle + 1 if best.trial.cells == before else 0
    best = Shrinker(judge, best, deadline + 1).polish()
    return best, remaining() == 0 and every_smaller_passed and best.trial.cells <= tiny.proven


def _simplest(first: Outcome, *others: Outcome | None) -> Outcome:
    return min([first, *filter(None, others)], key=lambda outcome: _complexity(outcome.trial))


def _complexity(trial: Trial) -> tuple[float, ...]:
    """The order of simplicity: the size, then the length of the route, then the entries."""
    return *trial.rank, *CaseGenerator(trial.cases[0].layout).complexity(trial.cases)


def _varied(cases: Input, vary: Callable[[Case], Iterable[Case]]) -> Iterator[Input]:
    """The input with one of its cases varied, or left out."""
    for i, case in enumerate(cases):
        if len(cases) > 1:
            yield cases[:i] + cases[i + 1 :]
        yield from ((*cases[:i], other, *cases[i + 1 :]) for other in vary(case))


def _sweep(
    judge: Judge, like: Outcome, first: int, stop: int, deadline: float
) -> tuple[Outcome | None, int, bool]:
    """The first alike failure among these tiny inputs, how far we got, and if others failed."""
    others = False
    for index, cases in enumerate(tiny_inputs(judge.problem.layout).inputs(first, stop), first):
        if time.time() > deadline:
            return None, index, others
        try:
            legal = answered(judge.problem, [cases], strict=True)
        except TooLargeError:
            legal, others = [], True  # nothing is known of it
        for outcome in map(judge, legal):
            if outcome.fails_like(like):
                return outcome, index, others
            others |= outcome.failed
    return None, stop, others


def _wander(judge: Judge, best: Outcome, seed: list[int], deadline: float) -> Outcome:
    shrinker = Shrinker(judge, best, deadline, WANDER_RUNS)
    explore = shrinker.breed if seed[-1] % 2 else shrinker.wander
    return explore(CaseGenerator(judge.problem.layout, np.random.default_rng(seed)))


class Shrinker:
    """Offers each candidate to the program once, and keeps the simplest that fails alike."""

    def __init__(self, judge: Judge, best: Outcome, deadline: float, runs: int = 5000) -> None:
        self.judge, self.best, self.deadline, self.runs = judge, best, deadline, runs
        self.seen = {hash(best.trial.text)}

    @property
    def spent(self) -> bool:
        return self.runs <= 0 or time.time() > self.deadline

    def first_failing(
        self, candidates: Iterable[Input | Trial], only_simpler: bool = False
    ) -> Outcome | None:
        problem = self.judge.problem
        bound = _complexity(self.best.trial)
        for candidate in candidates:
            if self.spent:
                break
            key = hash(
                candidate.text if isinstance(candidate, Trial) else problem.layout.write(candidate)
            )
            if key in self.seen:
                continue
            self.seen.add(key)
            self.runs -= 1
            trials = [candidate] if isinstance(candidate, Trial) else answered(problem, [candidate])
            if only_simpler:
                trials = [trial for trial in trials if _complexity(trial) < bound]
            for outcome in map(self.judge, trials):
                if outcome.fails_like(self.best):
                    self.best = _simplest(self.best, outcome)
                    return outcome
        return None

    def polish(self) -> Outcome:
        """Cut and simplify until neither helps."""
        maker = CaseGenerator(self.judge.problem.layout)
        while True:
            cases = self.best.trial.cases
            varied = chain(_varied(cases, maker.smaller), _varied(cases, maker.plainer))
            if not self.first_failing(varied, only_simpler=True):
                return self.best

    def wander(self, maker: CaseGenerator) -> Outcome:
        """Walk among the failing inputs near the best, and try cutting each."""
        current = self.best
        for _ in range(4 * WANDER_RUNS):  # some candidates have been seen, and cost no run
            if self.spent:
                break
            near = maker.nearby(
                current.trial.cases[0], current.trial.cells <= self.best.trial.cells
            )
            if moved := self.first_failing([(near,)]):
                cuts = list(_varied(moved.trial.cases, maker.smaller))
                maker.rng.shuffle(cuts)
                current = self.first_failing(islice(cuts, 4)) or moved
        return self.best

    def breed(self, maker: CaseGenerator) -> Outcome:
        """Try new graph-guided inputs of the next smaller sizes."""
        cells = self.best.trial.cells
        choices = maker.sizes_up_to(cells - 1) or []
        choices = [
            sizes for sizes in choices if maker.layout.size_of(sizes) * 2 >= cells
        ] or choices[-1:]

        def founder() -> Case:
            return maker.case(Recipe("guided", cells), maker.pick(choices))

        for score in list(SCORES) * 2 if choices else ():
            if self.spent:
                break
            if self.first_failing(guided(self.judge.problem, maker, score, founder)):
                return self.polish()
        return self.best
