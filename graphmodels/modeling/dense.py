"""Run a moves function on all states, and fill a table of states × moves."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError
from graphmodels.modeling.advice import NAME_FROM_DATA
from graphmodels.modeling.blocks import BLOCK, Tiling, Window
from graphmodels.modeling.checks import all_of, check_size, conditions, costs, fitting
from graphmodels.modeling.edges import EdgeTable
from graphmodels.modeling.move import Move, Successors, moves_of
from graphmodels.modeling.numbering import Product
from graphmodels.modeling.state import FEW, State, axes_of, numbers_of, spots, within

#: The names of the moves, whether all costs are whole, and the edges.
Compiled = tuple[tuple[str, ...], bool, EdgeTable]


def compile_table(
    space: Product, successors: Successors, max_edges: int, block: int = BLOCK, compact: bool = True
) -> Compiled:
    """Every move from every state, computed `block` states at a time."""
    check_size(space.size, 1, max_edges)
    if space.size > BLOCK:  # count the moves on one state, before any memory is spent on them
        with suppress(ModelError):
            first = State(space.axes, space.blocks.numbers_in([slice(1)] * len(space.axes)))
            check_size(space.size, len(moves_of(successors, first)), max_edges)
    return space.blocks.run(partial(_fill, space, successors, max_edges), block, compact)


def _fill(space: Product, successors: Successors, max_edges: int, tiling: Tiling) -> Compiled:
    builder = None
    for window, state in tiling.tiles:
        moves = tiling.call(moves_of, successors, state)
        if builder is None:
            check_size(space.size, len(moves), max_edges)
            builder = _Builder(space, tiling.shape, moves)
        builder.add(window, state, moves)
    assert builder is not None  # no axis is empty
    return builder.finish()


def _names_of(moves: list[Move]) -> tuple[str, ...]:
    return tuple([str(move.name) for move in moves])


class _Builder:
    """A move table under construction, in a shape into which blocks of states broadcast."""

    def __init__(self, space: Product, shape: tuple[int, ...], moves: list[Move]) -> None:
        self.space = space
        self.names = _names_of(moves)
        self.targets = np.empty((*shape, len(moves)), np.int32)
        # Allocated when a second cost shows up. Equal costs then need no array and no Dijkstra,
        # which makes a solve four times as fast.
        self.costs: Array | None = None
        self.first_cost: float | None = None
        self.integral = True

    def add(self, window: Window, state: State, moves: list[Move]) -> None:
        if _names_of(moves) != self.names:
            raise ModelError(
                f"the moves function must yield the same moves on every call: {NAME_FROM_DATA}"
            )
        for column, move in enumerate(moves):
            slots: tuple[slice | int, ...] = (*window, column)
            self._write_targets(move, state, self.targets[slots])
            self._write_costs(move, slots)

    def _write_targets(self, move: Move, state: State, out: Array) -> None:
        """Write the id that `move` leads to, or the sink's where the move does not exist."""
        sink, masks = self.space.size, conditions(move, out.shape)
        to, own = numbers_of(move.to), numbers_of(state)
        changed = [name for name in own if to[name] is not own[name]]
        for name in changed:
            fitting(move, name, to[name], out.shape)
        if out.size < FEW and axes_of(move.to) is self.space.axes:
            ids, inside = spots(move.to, tuple(own))
            out[...] = sink
            np.copyto(out, ids, casting="unsafe", where=all_of([inside, *masks]))
            return
        small: Any = np.int32(-sink)
        large = []
        for name, axis in self.space.axes.items():
            index = axis.index(to[name])
            if name in changed:
                masks.append(within(index, axis.size))
            term = index.astype(np.int32)
            term *= self.space.strides[name]
            if term.shape == out.shape:
                large.append(term)
            else:
                small = small + term
        # Few operations run at full size, and those in place. Multiplying by the mask is several
        # times faster than np.where, whose branches are mispredicted.
        ids = large.pop() if large else np.zeros(out.shape, np.int32)
        for more in [small, *large]:
            ids += more
        if masks:
            ids *= all_of(masks)
        ids += sink
        out[...] = ids

    def _write_costs(self, move: Move, slots: tuple[slice | int, ...]) -> None:
        is_as_before = type(move.cost) is int and move.cost == self.first_cost
        if is_as_before and self.costs is None:
            return
        targets = self.targets[slots]
        cost, low, high = costs(move, targets.shape, lambda: targets != self.space.size)
        self.integral &= cost.dtype.kind != "f"
        if self.costs is None and low != high:  # they may differ only where there is no move
            real = np.broadcast_to(cost, targets.shape)[targets != self.space.size]
            if not len(real):
                return
            low, high = real.min().item(), real.max().item()
        if self.first_cost is None:
            self.first_cost = float(low)
        if self.costs is None and not low == high == self.first_cost:
            self.costs = np.zeros(self.targets.shape)
            if self.first_cost:
                self.costs.fill(self.first_cost)
        if self.costs is not None:
            self.costs[slots] = cost

    def finish(self) -> Compiled:
        shape = self.space.size, len(self.names)
        weights = (
            np.broadcast_to(self.first_cost or 0.0, shape) if self.costs is None else self.costs
        )
        return self.names, self.integral, EdgeTable.of_table(self.targets.reshape(shape), weights)
