"""Every tiny input, numbered, so that any stretch of them can be run anywhere."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice, takewhile

import numpy as np

from graphmodels.generating.maker import fitted, open_cells, shapes_up_to
from graphmodels.generating.patterns import Shape
from graphmodels.generating.trial import Input
from graphmodels.inputs.layout import Case, Layout

TINY = 30
MAX_PLACEMENTS = 5_000
_STRIDE = 2**61 - 1  # a prime: stepping by it visits each index once, in a scattered order


class Shelf:
    """All candidates of one shape: counted symbols placed × other cells filled × numbers."""

    def __init__(self, layout: Layout, shape: Shape) -> None:
        self.layout, self.shape, self.cells = layout, shape, math.prod(shape)
        self.spots = np.flatnonzero(open_cells(layout, shape)).tolist()
        kinds = list(enumerate(layout.kinds))
        self.fillers = [code for code, kind in kinds if kind.most is None] or [0]
        counted = [code for code, kind in kinds if kind.most is not None]
        self.ranges = {name: layout.numbers[name].values(*shape) for name in layout.parameters}
        self.placements = list(islice(self._place(counted, self.spots), MAX_PLACEMENTS + 1))
        choices = math.prod(map(len, self.ranges.values()))
        self.counts = [
            choices * len(self.fillers) ** (len(self.spots) - len(placed))
            for placed in self.placements
        ]
        self.size = sum(self.counts)

    def _place(self, codes: list[int], spots: list[int]) -> Iterator[dict[int, int]]:
        if not codes:
            yield {}
            return
        kind = self.layout.kinds[codes[0]]
        for count in range(kind.least, min(kind.most or 0, len(spots)) + 1):
            for chosen in combinations(spots, count):
                for rest in self._place(codes[1:], [s for s in spots if s not in chosen]):
                    yield dict.fromkeys(chosen, codes[0]) | rest

    def __getitem__(self, index: int) -> Case:
        index = index * _STRIDE % self.size
        for placed, count in zip(self.placements, self.counts, strict=True):  # noqa: B007
            if index < count:
                break
            index -= count
        codes = [0] * self.cells
        for spot in self.spots:
            if spot in placed:
                codes[spot] = placed[spot]
            else:
                index, digit = divmod(index, len(self.fillers))
                codes[spot] = self.fillers[digit]
        numbers = {}
        for name, values in self.ranges.items():
            index, digit = divmod(index, len(values))
            numbers[name] = values[digit]
        return fitted(self.layout, np.reshape(codes, self.shape), numbers)


class Tiny:
    """The candidates of all tiny shapes, fewest cells first. Each legal input is among them."""

    def __init__(self, layout: Layout) -> None:
        shapes = shapes_up_to(layout, TINY)
        shelves = (Shelf(layout, shape) for shape in shapes)
        self.shelves = list(takewhile(lambda s: len(s.placements) <= MAX_PLACEMENTS, shelves))
        #: Inputs with fewer cells than this are all listed.
        self.horizon = min([TINY + 1, *map(math.prod, shapes[len(self.shelves) :])])
        if layout.terminator is not None and shapes:  # inputs of several cases are not listed
            self.horizon = min(self.horizon, 2 * math.prod(shapes[0]))

    def inputs(self, first: int, stop: int) -> Iterator[Input]:
        for shelf in self.shelves:
            for index in range(max(first, 0), min(stop, shelf.size)):
                yield (shelf[index],)
            first, stop = first - shelf.size, stop - shelf.size

    def count_below(self, cells: int) -> float:
        """How many candidates hold every input of fewer cells; inf if they are not all listed."""
        if cells > self.horizon:
            return math.inf
        return sum(shelf.size for shelf in self.shelves if shelf.cells < cells)

    def covered_by(self, count: int, max_cells: int) -> int:
        """The most cells such that the first `count` candidates hold all inputs up to it."""
        sizes = (shelf.cells for shelf in self.shelves if shelf.cells <= max_cells)
        return max((n for n in sizes if self.count_below(n + 1) <= count), default=0)


tiny_inputs = lru_cache(maxsize=4)(Tiny)
