"""States on the cells of a grid.

A *cell* is a state's place on the axes `row` and `col`, and its *layer* is its place on the others.
"""

from __future__ import annotations

import math

import numpy as np

from graphmodels.arrays import Array
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph


class Grid:
    """The grid that a graph's axes declare.

    Without `row` and `col` it is not `declared`. Its last two axes then lay out pictures and
    `Solution.cells`, and decide nothing else.
    """

    def __init__(self, graph: StateGraph) -> None:
        self.numbering, names = graph.numbering, graph.axis_names
        self.declared = "row" in names and "col" in names
        self.names = ("row", "col") if self.declared else names[-2:]
        self.layer_names = [name for name in names if name not in self.names]
        axes = [self.numbering.axes[name] for name in self.names]
        self.shape = (1, *(axis.size for axis in axes))[-2:]
        self.origin = (0, *(axis.numbers.start for axis in axes))[-2:]
        self.n_layers = graph.n_states // math.prod(self.shape)

    def cells(self, ids: Array) -> tuple[Array, Array]:
        """The row and the column of each state, counted from 0."""
        numbers = self.numbering.numbers(ids)
        row, col = (np.zeros_like(ids), *(numbers[name] for name in self.names))[-2:]
        return row - self.origin[0], col - self.origin[1]

    def route(self, path: Array) -> list[tuple[int, int]]:
        return list(zip(*(index.tolist() for index in self.cells(path)), strict=True))

    def spots(self, ids: Array) -> Array:
        """A number for each state that is the same for the states of one cell."""
        return self.numbering.groups(self.names, ids)

    def layers(self, ids: Array) -> Array:
        return self.numbering.groups(self.layer_names, ids)

    def layer_label(self, id: int) -> str:
        """The layer that a state is in."""
        [state] = self.numbering.states(np.array([id]))
        return describe({name: state[name] for name in self.layer_names})

    def least(self, values: Array, ids: Array) -> Array:
        """For each cell, the least value of those states that lie on it; inf where none does."""
        least = np.full(math.prod(self.shape), np.inf)
        rows, cols = self.cells(ids)
        np.minimum.at(least, rows * self.shape[1] + cols, values[ids])
        return least.reshape(self.shape)
