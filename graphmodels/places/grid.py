"""States on the cells of a grid.

A *cell* is a state's place on the axes `row` and `col`, and its *layer* is its place on the others.
"""

from __future__ import annotations

import math

import numpy as np

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.modeling.graph import StateGraph
from graphmodels.places.place import Place

_WHOLE = 4_000_000  # cells up to which all of a grid is shown, and not just the part with states


class Grid(Place):
    """The cells of one or two axes. `origin` holds their numbers at the top left."""

    def __init__(self, graph: StateGraph, names: tuple[str, ...]) -> None:
        super().__init__(graph, names)
        self.declared = names == ("row", "col")
        spans = [self.numbering.axes[name].span for name in names]
        if not self.numbering.dense and math.prod(s.stop - s.start for s in spans) > _WHOLE:
            numbers = self.numbering.numbers(np.arange(graph.n_states))
            spans = [range(numbers[name].min(), numbers[name].max() + 1) for name in names]
        self.shape = (1, *(span.stop - span.start for span in spans))[-2:]
        self.origin = (0, *(span.start for span in spans))[-2:]

    def cells(self, ids: Array) -> tuple[Array, Array]:
        """The row and the column of each state, counted from 0."""
        numbers = self.numbering.numbers(ids)
        row, col = (np.zeros_like(ids), *(numbers[name] for name in self.names))[-2:]
        return row - self.origin[0], col - self.origin[1]

    def rulers(self) -> list[list[str]]:
        """What the rows are called, and the columns."""
        sides = zip(self.names[::-1], self.origin[::-1], self.shape[::-1], strict=False)
        values = [self.numbering.axes[n].spell(np.arange(at, at + size)) for n, at, size in sides]
        return [list(map(str, side)) for side in [[""], *values[::-1]][-2:]]

    def route(self, path: Array) -> list[tuple[int, int]]:
        return list(zip(*(index.tolist() for index in self.cells(path)), strict=True))

    def positions(self, ids: Array) -> tuple[Floats, Floats]:
        row, col = self.cells(ids)
        return self.layers(ids) * (self.shape[1] + 1.0) + col, (-row).astype(float)

    def holds(self, ids: Array) -> Mask:
        """Which cells these states lie on."""
        holds = np.zeros(self.shape, bool)
        holds[self.cells(ids)] = True
        return holds

    def least(self, values: Array, ids: Array) -> Array:
        """For each cell, the least value of those states that lie on it; inf where none does."""
        least = np.full(math.prod(self.shape), np.inf)
        rows, cols = self.cells(ids)
        np.minimum.at(least, rows * self.shape[1] + cols, values[ids])
        return least.reshape(self.shape)
