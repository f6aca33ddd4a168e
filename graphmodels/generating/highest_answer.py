"""Put each column of numbers at the end of its range that gives the highest answer.

A high answer exposes an infinity that is too small, or an overflow. With one column of weights, the
highest weights give it. With several, some must be low: the times, so that a long route is still in
time, or the rates of exchange, so that money is expensive. We try both ends of each column.
"""

from __future__ import annotations

import re

from graphmodels.generating.case_generator import CaseGenerator, Columns
from graphmodels.generating.trial import Trial, answered
from graphmodels.problems.problem import Problem

#: Larger graphs are too slow to solve several times.
_MAX_EDGES = 5_000_000
_WHOLE_NUMBER = re.compile(r"-?\d+")


def with_highest_answer(problem: Problem, generator: CaseGenerator, trial: Trial) -> Trial:
    """Return the input with those columns and budgets changed that make its answer higher."""
    columns = generator.amount_columns()
    if len(columns) <= 1:
        return trial

    # Budgets come first, since a high one can make some columns irrelevant.
    settings: list[str | Columns] = [*generator.budgets, *columns]
    best = trial
    for setting in settings:
        first, *others = best.cases
        variants = [(case, *others) for case in generator.at_each_end(first, setting)]
        new_variants = [cases for cases in variants if problem.layout.write(cases) != best.text]
        solved = answered(problem, new_variants, max_edges=_MAX_EDGES)
        best = max([best, *solved], key=_highest_number)
    return best


def _highest_number(trial: Trial) -> int:
    return max(map(int, _WHOLE_NUMBER.findall(trial.expected)), default=-1)
