"""States on the cells of a grid."""

from __future__ import annotations

import math

import numpy as np

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.state import CELL_AXES
from graphmodels.places.place import CellIndex, Place

#: Up to this many cells, all of a grid is shown. Of a larger one, only the box that holds states.
_MOST_CELLS_SHOWN_WHOLE = 4_000_000
#: Exports lay the layers side by side, with this many columns between them.
_GAP_BETWEEN_LAYERS = 1.0


class Grid(Place):
    """The cells of two axes. A single axis makes a grid of one row."""

    spot_noun = "cell"

    def __init__(self, graph: StateGraph, names: tuple[str, ...]) -> None:
        super().__init__(graph, names)
        self.declared = names == CELL_AXES
        self._row_axis = names[0] if len(names) > 1 else None
        self._col_axis = names[-1]
        spans = self._spans_shown()
        rows = spans[self._row_axis] if self._row_axis else range(1)
        cols = spans[self._col_axis]
        self.shape = (_length(rows), _length(cols))
        #: The axes' numbers at the top left cell.
        self.origin = (rows.start, cols.start)

    def _spans_shown(self) -> dict[str, range]:
        spans = {name: self.numbering.axes[name]._span for name in self.names}
        area = math.prod(map(_length, spans.values()))
        if self.numbering.dense or area <= _MOST_CELLS_SHOWN_WHOLE:
            return spans
        held = self.numbering.numbers(np.arange(self.numbering.size))
        return {name: range(held[name].min(), held[name].max() + 1) for name in self.names}

    def cells(self, ids: Array) -> tuple[Array, Array]:
        """Return the row and the column of each state, counted from 0."""
        return self.cells_at(self.numbering.numbers(ids))

    def cells_at(self, numbers: dict[str, Array]) -> tuple[Array, Array]:
        """Do the same for states that are given by their numbers on the axes."""
        top, left = self.origin
        cols = numbers[self._col_axis] - left
        rows = numbers[self._row_axis] - top if self._row_axis else np.zeros_like(cols)
        return rows, cols

    def covers(self, shape: tuple[int, ...]) -> bool:
        return shape == self.shape

    def cell_indices(self, ids: Array) -> list[CellIndex]:
        rows, cols = self.cells(ids)
        return list(zip(rows.tolist(), cols.tolist(), strict=True))

    def cell_values(self, ids: Array) -> list[CellIndex]:
        numbers = self.numbering.numbers(ids)
        coordinates = [[0] * len(ids)]  # the row, if there is only one axis
        for name in self.names:
            axis = self.numbering.axes[name]
            coordinates.append(axis._spell(numbers[name]) if axis._own else numbers[name].tolist())
        *_, rows, cols = coordinates
        return list(zip(rows, cols, strict=True))

    def rulers(self) -> list[list[str]]:
        """Return what the rows are called, and what the columns are."""
        top, left = self.origin
        height, width = self.shape
        row_names = self._ruler(self._row_axis, top, height) if self._row_axis else [""]
        return [row_names, self._ruler(self._col_axis, left, width)]

    def _ruler(self, name: str, first: int, count: int) -> list[str]:
        values = self.numbering.axes[name]._spell(np.arange(first, first + count))
        return list(map(str, values))

    def positions(self, ids: Array) -> tuple[Floats, Floats]:
        rows, cols = self.cells(ids)
        layer_width = self.shape[1] + _GAP_BETWEEN_LAYERS
        return self.layers(ids) * layer_width + cols, (-rows).astype(float)

    def holds(self, ids: Array) -> Mask:
        """Say which cells these states lie on."""
        holds = np.zeros(self.shape, bool)
        holds[self.cells(ids)] = True
        return holds

    def least(self, values: Array, ids: Array) -> Array:
        """Return, for each cell, the least value of those states that lie on it, or inf."""
        least = np.full(math.prod(self.shape), np.inf)
        rows, cols = self.cells(ids)
        np.minimum.at(least, rows * self.shape[1] + cols, values[ids])
        return least.reshape(self.shape)


def _length(span: range) -> int:
    """Return ``len(span)``, which itself fails at 2**63."""
    return span.stop - span.start
