"""The endless sequence of inputs that a seed stands for, in batches that any worker can make."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from graphmodels.errors import TooLargeError
from graphmodels.generating.fields.base import EXTREMES, Recipe, clamped
from graphmodels.generating.guided import LINES, guided
from graphmodels.generating.maker import CaseGenerator
from graphmodels.generating.scores import SCORES
from graphmodels.generating.tiny import tiny_inputs
from graphmodels.generating.trial import Input, Trial, answered, cells_of
from graphmodels.inputs.layout import Layout
from graphmodels.limits import MAX_CELLS
from graphmodels.problems.problem import Problem

FULL_BATCH = 64
_SMALLEST = 6  # inputs that come before all others
#: Below this many cells, the tiny inputs are all that there are.
CELLS_FOR_ALL_KINDS = 9
_FLOOR_ROUNDS = 2  # about 140 inputs


class Batch(NamedTuple):
    """Up to `size` inputs of one kind. `number` places it within the kind."""

    kind: str
    number: int
    size: int

    @property
    def large(self) -> bool:
        """Whether its inputs may keep a slow program busy until a limit stops it."""
        return self.kind in ("extreme", "medium")

    @property
    def essential(self) -> bool:
        """Whether it holds the very smallest inputs, or one of the few largest."""
        return self.number < {"tiny": 1, "extreme": EXTREMES}.get(self.kind, 0)


def mixed() -> Iterator[Batch]:
    """Rounds that hold every kind. They start small, so that a slow program still meets all."""
    tiny, extreme = _SMALLEST, count()
    yield Batch("tiny", 0, _SMALLEST)
    for round in count():
        size = min(FULL_BATCH, LINES << 2 * min(round, 3))
        for score in range(len(SCORES)):
            yield Batch("guided", round * len(SCORES) + score, size)
        yield Batch("degenerate", round, min(size, 8))
        for kind in ("structured", "random"):  # these find less for their time than the guided
            yield Batch(kind, round, min(size, FULL_BATCH // 2))
        yield Batch("tiny", tiny, 2 * size)
        yield Batch("medium", round, LINES if round else 1)
        tiny += 2 * size
        for _ in range({0: 2, 1: EXTREMES - 2}.get(round, round % 5 == 4)):
            yield Batch("extreme", next(extreme), 1)


def _floor() -> frozenset[Batch]:
    small = (batch for batch in mixed() if not batch.large)
    other_kinds = "degenerate", "structured", "random", "tiny"
    batches_in_a_round = len(SCORES) + len(other_kinds)
    return frozenset(islice(small, 1 + _FLOOR_ROUNDS * batches_in_a_round))


#: The small inputs of every kind that must have been run before a pass means anything.
FLOOR = _floor()


@lru_cache(maxsize=256)  # a worker that judges many solutions makes their shared cases once
def trials(problem: Problem, seed: int, batch: Batch, max_cells: int = MAX_CELLS) -> list[Trial]:
    """The legal inputs of a batch, with their answers. Only "tiny" raises TooLargeError."""
    kind, index, size = batch
    maker = CaseGenerator(problem.layout, np.random.default_rng([seed, index, *kind.encode()]))
    if kind == "tiny":
        inputs = tiny_inputs(problem.layout).inputs(index, index + size)
        distinct = {problem.layout.write(c): c for c in inputs if cells_of(c) <= max_cells}
        found = answered(problem, distinct.values(), strict=True)
    elif kind == "guided":
        score, order = list(SCORES)[index % len(SCORES)], Recipe(kind, max_cells)
        roomy = max_cells >= CELLS_FOR_ALL_KINDS
        found = guided(problem, maker, score, lambda: maker.case(order)) if roomy else []
        found = found[:size]
    else:
        found, most = [], max_cells
        # A recipe may miss a guarantee, such as that there is a route.
        for _ in range(60 if batch.essential else 8):
            inputs = (_input(maker, Recipe(kind, most, index)) for _ in range(size - len(found)))
            if kind != "extreme":
                inputs = (cases for cases in inputs if cells_of(cases) <= max_cells)
            try:
                found += answered(problem, inputs, strict=kind == "extreme")
            except TooLargeError:
                most = max(1, min(most, largest_size(problem.layout)) // 2)
    return [trial for trial in found if trial.cells <= max_cells or kind == "extreme"]


def largest_name(layout: Layout, number: int) -> str:
    """What a progress line calls one of the extreme inputs."""
    form = CaseGenerator(layout).supplies[0].extreme_form(number)
    place = f"{number + 1} of {EXTREMES}" if number < EXTREMES else f"{number + 1}"
    return f"largest input {place}" + (f" ({form})" if form else "")


def largest_size(layout: Layout) -> int:
    """Of one case within the layout's limits."""
    return layout.size_of(CaseGenerator(layout).sizes(Recipe("extreme", 10**15, 3)))


def _input(maker: CaseGenerator, order: Recipe) -> Input:
    count = 1 + maker.below(3) if maker.layout.several else 1
    if maker.layout.cases:
        count = clamped(count, maker.layout.cases.values())
    return tuple(maker.case(order) for _ in range(count))
