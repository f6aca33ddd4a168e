"""A compact, strong suite of tests, for other people's runners."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from graphmodels.errors import TooLargeError
from graphmodels.generating.fields.base import EXTREMES
from graphmodels.generating.guided import LINES
from graphmodels.generating.problem_checks import vouch_for
from graphmodels.generating.schedule import Batch, trials
from graphmodels.generating.trial import Trial
from graphmodels.limits import MAX_CELLS
from graphmodels.problems.problem import Problem


def suite(
    problem: Problem, size: int, seed: int, max_cells: int = MAX_CELLS
) -> list[tuple[str, Trial]]:
    """Up to `size` different inputs, each with its kind, smallest first."""
    vouch_for(problem)
    chosen: dict[str, tuple[str, Trial]] = {}
    barren = 0
    for batch in _batches():
        before = len(chosen)
        with suppress(TooLargeError):
            for trial in trials(problem, seed, batch, max_cells):
                chosen.setdefault(trial.text, (batch.kind, trial))
        barren = 0 if len(chosen) > before else barren + 1
        if len(chosen) >= size or barren == 40:  # a tiny problem runs out of inputs
            break
    return sorted(list(chosen.values())[:size], key=lambda pair: pair[1].cells)


def _batches() -> Iterator[Batch]:
    """Mostly the best of the graph-guided inputs, with the other kinds spread among them."""
    for round in count():
        yield Batch("guided", round, LINES)
        if round < EXTREMES:
            yield Batch("extreme", round, 1)
        if round < 4 or round > 20:  # later, only if the other kinds are running dry
            yield Batch("tiny", 2 * (round if round < 4 else round - 17), 2)
        yield Batch(("degenerate", "structured", "degenerate", "medium")[round % 4], round, 1)
