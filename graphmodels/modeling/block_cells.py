"""The states of some blocks, and a table of where their moves lead. See `block_growth`.

A *cell* is a state of the blocks in hand. Cells are numbered from 0, block by block.
"""

from __future__ import annotations

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, frozen
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.expansion import common_cost, where_it_exists
from graphmodels.modeling.move import Move
from graphmodels.modeling.move_checks import checked_costs
from graphmodels.modeling.reachable_numbering import ReachableNumbering
from graphmodels.modeling.shortest_paths import distances_from
from graphmodels.modeling.state import numbers_of, within

#: A slot of the table holds this or more if its move does not exist.
_MISSING = 1 << 30


class BlockCells:
    """Some blocks, as compact arrays: a dimension for the blocks, and one for each wide axis."""

    def __init__(
        self,
        numbering: ReachableNumbering,
        widths: dict[str, int],
        candidates: Array,
        most_blocks: int,
    ) -> None:
        """Take the blocks of the first `candidates`, which are ids."""
        self.axes = numbering.axes
        self.packing = numbering.packing
        self.widths = widths
        held = numbering.numbers(candidates)
        offsets = {
            name: (held[name] - self.axes[name]._span.start) % width
            for name, width in widths.items()
        }
        corners = {name: held[name] - offsets[name] for name in widths}
        block_of, openers = _first_blocks(numbering, corners, most_blocks)

        wide_axes = [name for name, width in widths.items() if width > 1]
        self.shape = (len(openers), *(widths[name] for name in wide_axes))
        self.count = math.prod(self.shape)
        volume = self.count // len(openers)
        #: The first cell of each block.
        self.firsts = self._along(0, np.arange(0, self.count, volume, dtype=np.int32))
        #: For each axis: its lowest number in each block, and how far a step along it moves a cell.
        self.corners = {name: self._along(0, _shared(corners[name][openers])) for name in widths}
        self.strides = dict.fromkeys(widths, 0)
        #: For each axis, the cells' numbers on it.
        self.numbers = dict(self.corners)
        for dimension, name in enumerate(wide_axes, start=1):
            self.strides[name] = math.prod(self.shape[dimension + 1 :])
            numbers = self.corners[name] + self._along(dimension, np.arange(widths[name]))
            # The last block may go past the axis. No move leads there, so any number will do.
            self.numbers[name] = frozen(np.minimum(numbers, self.axes[name]._span[-1]))

        #: The ids of the candidates that lie in these blocks, and their cells.
        is_entry = block_of < len(openers)
        self.entries = candidates[is_entry]
        cells = block_of * volume + sum(offsets[name] * self.strides[name] for name in widths)
        self.entry_cells = cells[is_entry]

    def _along(self, dimension: int, values: Array) -> Array:
        shape = [1] * len(self.shape)
        shape[dimension] = -1
        return frozen(values.reshape(shape))

    def keys_of(self, cells: Array) -> list[Array]:
        words = self.packing.pack(self.numbers)
        return [np.broadcast_to(word, self.shape).ravel().take(cells) for word in words]


def _first_blocks(
    numbering: ReachableNumbering, corners: dict[str, Array], most_blocks: int
) -> tuple[Array, Array]:
    """Number the blocks with these corners in the order in which they first occur.

    Return the number for each position, and the first position of each of the first blocks.
    """
    blocks = ReachableNumbering(numbering.axes).add(corners)
    _, openers, block_of = np.unique(blocks, return_index=True, return_inverse=True)
    in_order = openers.argsort()
    return in_order.argsort()[block_of], openers[in_order[:most_blocks]]


def _shared(values: Array) -> Array:
    """Return one entry for all, if they are equal. What depends on it is then computed once."""
    return values[:1] if (values == values[0]).all() else values


class CellEdges(NamedTuple):
    """The edges out of some cells: first those of the first cell, and so on."""

    counts: Array
    #: The cell that each starts from, and the column of its move.
    sources: Array
    columns: Array
    #: The cell that each leads to, or the number of cells if it leaves its block.
    targets: Array
    costs: Floats | float


class CellMoves:
    """A table with a row for each cell, and a column for each move."""

    def __init__(self, cells: BlockCells, moves: list[Move]) -> None:
        self._cells = cells
        self._moves = moves
        table = np.empty((*cells.shape, len(moves)), np.int32)
        move_costs = []
        for column, move in enumerate(moves):
            slots = table[..., column]
            self._write_targets(move, out=slots)
            move_costs.append(
                checked_costs(move, cells.shape, exists=partial(np.less, slots, _MISSING))
            )
        #: In each slot, the cell that the move leads to. A higher number shows that it leaves the
        #: block, or is _MISSING.
        self._targets = table.reshape(cells.count, len(moves))
        self.costs_are_whole = all(costs.are_whole for costs in move_costs)

        # `arrivals` adds an edge for each entry, so there is room for those after the table.
        self._weights = np.empty(table.size + len(cells.entries))
        self._common_cost = common_cost(move_costs)
        if self._common_cost is not None:
            self._weights.fill(self._common_cost)
            return
        weights = self._weights[: table.size].reshape(table.shape)
        for column, costs in enumerate(move_costs):
            weights[..., column] = costs.values

    def _write_targets(self, move: Move, out: Array) -> None:
        """Add up a term for each axis, which is too large for a cell where it is off the block."""
        cells = self._cells
        new = numbers_of(move.to)
        changed = {name: new[name] for name in new if new[name] is not cells.numbers[name]}
        exists = where_it_exists(move, cells.axes, changed, cells.shape)
        terms = [cells.firsts, np.logical_not(exists) * np.int32(_MISSING)]
        off_block = np.int32(cells.count)
        for name, numbers in new.items():
            if cells.widths[name] > 1:
                offsets = numbers - cells.corners[name]
                steps = offsets.astype(np.int32) * np.int32(cells.strides[name])
                terms.append(np.where(within(offsets, cells.widths[name]), steps, off_block))
            elif name in changed:
                terms.append((numbers != cells.corners[name]) * off_block)
        # Most terms only broadcast to the cells, so the small ones are added up first.
        *smaller, largest = sorted(terms, key=np.size)
        np.add(sum(smaller), largest, out=out)

    def arrivals(
        self, entry_arrivals: Floats, bound: float, avoiding: Array | None = None
    ) -> Floats:
        """Ask csgraph for the cost of reaching each cell by way of the entries, up to a bound.

        No route enters the cells that it is `avoiding`.
        """
        cells = self._cells
        # After the cells come a sink, for the moves that lead to none, and a root that leads to
        # each entry.
        sink = cells.count
        root = sink + 1
        slot_count = self._targets.size
        targets = np.empty(len(self._weights), np.int32)
        np.minimum(self._targets.ravel(), sink, out=targets[:slot_count])
        if avoiding is not None:
            redirected = np.arange(sink + 1, dtype=np.int32)
            redirected[avoiding] = sink
            targets[:slot_count] = redirected[targets[:slot_count]]
        targets[slot_count:] = cells.entry_cells
        self._weights[slot_count:] = entry_arrivals
        indptr = np.arange(root + 2, dtype=np.int32) * len(self._moves)
        indptr[root:] = slot_count, len(targets)
        matrix = as_matrix(self._weights, targets, indptr)
        return distances_from(matrix, np.array([root]), limit=bound)[:sink]

    def leaving(self, sources: Array) -> CellEdges:
        """Return the edges out of some cells."""
        width = len(self._moves)
        rows = self._targets.take(sources, axis=0).ravel()
        positions = np.flatnonzero(rows < _MISSING)
        owners = positions // width
        columns = positions - owners * width
        edge_sources = sources.take(owners)
        costs: Floats | float | None = self._common_cost
        if costs is None:
            costs = self._weights.take(edge_sources * width + columns)
        return CellEdges(
            counts=np.bincount(owners, minlength=len(sources)),
            sources=edge_sources,
            columns=columns,
            targets=np.minimum(rows.take(positions), self._cells.count),
            costs=costs,
        )

    def target_keys(self, sources: Array, columns: Array) -> list[Array]:
        """Return the keys of the states that some cells lead to, each by the move of one column."""
        cells = self._cells
        numbers = {name: np.empty(len(sources), np.int64) for name in cells.axes}
        for column in np.unique(columns):
            own = np.flatnonzero(columns == column)
            index = np.unravel_index(sources[own], cells.shape)
            for name, new in numbers_of(self._moves[column].to).items():
                numbers[name][own] = np.broadcast_to(new, cells.shape)[index]
        return cells.packing.pack(numbers)
