"""Run a moves function on all states, and fill a table of states × moves."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.errors import ModelError
from graphmodels.modeling.advice import NAME_FROM_DATA
from graphmodels.modeling.blocks import BLOCK, Tiling, Window
from graphmodels.modeling.costs import CostRules
from graphmodels.modeling.edge_builder import CompiledMoves
from graphmodels.modeling.edges import EdgeTable
from graphmodels.modeling.move import Move, Successors, moves_of
from graphmodels.modeling.move_checks import (
    all_of,
    check_size,
    checked_conditions,
    checked_costs,
    checked_shape,
)
from graphmodels.modeling.product_numbering import ProductNumbering
from graphmodels.modeling.state import FEW, State, axes_of, flat_positions, numbers_of, within

#: One move's entries for a window of states: the window, and then the move's column.
Entries = tuple[slice | int, ...]


def compile_table(
    numbering: ProductNumbering,
    successors: Successors,
    *,
    max_edges: int,
    block: int = BLOCK,
    compact: bool = True,
) -> CompiledMoves:
    """Compute every move from every state, `block` states at a time.

    Without `compact`, the moves function gets arrays with one entry for each state.
    """
    check_size(numbering.size, 1, max_edges)
    if numbering.size > BLOCK:
        _check_size_on_first_state(numbering, successors, max_edges)
    fill = partial(_fill, numbering, successors, max_edges)
    return numbering.blocks.run(fill, block=block, compact=compact)


def _check_size_on_first_state(
    numbering: ProductNumbering, successors: Successors, max_edges: int
) -> None:
    """Count the moves of one state, to refuse a large model before any memory is spent on it."""
    with suppress(ModelError):  # the real run reports it, or finds shapes that suit the code
        first_values = [slice(1)] * len(numbering.axes)
        first_state = State(numbering.axes, numbering.blocks.numbers_in(first_values))
        check_size(numbering.size, len(moves_of(successors, first_state)), max_edges)


def _fill(
    numbering: ProductNumbering, successors: Successors, max_edges: int, tiling: Tiling
) -> CompiledMoves:
    table = None
    for window, state in tiling.tiles:
        moves = tiling.call(moves_of, successors, state)
        if table is None:
            check_size(numbering.size, len(moves), max_edges)
            table = _MoveTable(numbering, tiling.shape, moves)
        table.write(window, state, moves)
    assert table is not None  # no axis is empty
    return table.compiled()


def _names_of(moves: list[Move]) -> tuple[str, ...]:
    return tuple([str(move.name) for move in moves])


class _MoveTable:
    """The target and the cost of each move from each state. A missing move leads to the sink."""

    def __init__(
        self, numbering: ProductNumbering, states_shape: tuple[int, ...], moves: list[Move]
    ) -> None:
        self.numbering = numbering
        self.sink = numbering.size
        self.names = _names_of(moves)
        self.targets = np.empty((*states_shape, len(moves)), np.int32)
        # The costs are allocated only when a second cost shows up. Equal costs then need no array
        # and no Dijkstra, which makes a solve four times as fast.
        self.costs: Array | None = None
        self.first_cost: float | None = None
        self.costs_are_whole = True

    def write(self, window: Window, state: State, moves: list[Move]) -> None:
        """Write the moves from the states of one window."""
        if _names_of(moves) != self.names:
            raise ModelError(
                f"the moves function must yield the same moves on every call: {NAME_FROM_DATA}"
            )
        for column, move in enumerate(moves):
            entries: Entries = (*window, column)
            self._write_targets(move, state, self.targets[entries])
            self._write_costs(move, entries)

    def compiled(self) -> CompiledMoves:
        shape = (self.numbering.size, len(self.names))
        weights = self.costs
        if weights is None:
            weights = np.broadcast_to(self.first_cost or 0.0, shape)
        table = EdgeTable.of_table(self.targets.reshape(shape), weights)
        return CompiledMoves(table, self.names, CostRules(whole=self.costs_are_whole))

    def _write_targets(self, move: Move, state: State, out: Array) -> None:
        """Write the id that `move` leads to, or the sink's where the move does not exist."""
        conditions = checked_conditions(move, out.shape)
        own = numbers_of(state)
        new = numbers_of(move.to)
        changed = [name for name in own if new[name] is not own[name]]
        for name in changed:
            checked_shape(move, name, new[name], out.shape)
        if out.size < FEW and axes_of(move.to) is self.numbering.axes:
            # Small models share their States, which remember these ids from model to model.
            ids, is_inside = flat_positions(move.to, tuple(own))
            out[...] = self.sink
            np.copyto(out, ids, casting="unsafe", where=all_of([is_inside, *conditions]))
        else:
            out[...] = self._many_targets(new, changed, conditions, out.shape)

    def _many_targets(
        self,
        numbers: dict[str, Array],
        changed: list[str],
        conditions: list[Mask],
        shape: tuple[int, ...],
    ) -> Array:
        """Compute ``(id - sink) * exists + sink``, with few operations at full size.

        That is the target's id where the move exists, and the sink's elsewhere. It is several
        times faster than np.where, whose branches the processor mispredicts.

        An id is a sum with a term for each axis, and most terms are small arrays that only
        broadcast to the states. Those are added up first.
        """
        masks = list(conditions)
        sum_of_small_terms: Any = np.int32(-self.sink)
        full_size_terms = []
        for name, axis in self.numbering.axes.items():
            index = axis._index(numbers[name])
            if name in changed:
                masks.append(within(index, axis.size))
            term = index.astype(np.int32)
            term *= self.numbering.strides[name]
            if term.shape == shape:
                full_size_terms.append(term)
            else:
                sum_of_small_terms = sum_of_small_terms + term
        # The sum is made in place, in one of the full-size terms if there is any.
        ids = full_size_terms.pop() if full_size_terms else np.zeros(shape, np.int32)
        for term in [sum_of_small_terms, *full_size_terms]:
            ids += term
        if masks:
            ids *= all_of(masks)
        ids += self.sink
        return ids

    def _write_costs(self, move: Move, entries: Entries) -> None:
        """Write the move's costs, unless every edge so far, with these, costs `first_cost`."""
        repeats_first_cost = type(move.cost) is int and move.cost == self.first_cost
        if repeats_first_cost and self.costs is None:
            return
        targets = self.targets[entries]
        costs = checked_costs(move, targets.shape, exists=lambda: targets != self.sink)
        self.costs_are_whole &= costs.are_whole
        if self.costs is None:
            least = costs.least
            most = costs.most
            if least != most:
                # The costs may still be equal in the states where the move exists.
                edge_costs = np.broadcast_to(costs.values, targets.shape)[targets != self.sink]
                if not len(edge_costs):
                    return
                least = edge_costs.min().item()
                most = edge_costs.max().item()
            if self.first_cost is None:
                self.first_cost = float(least)
            if least == most == self.first_cost:
                return
            self.costs = self._filled_with(self.first_cost)
        self.costs[entries] = costs.values

    def _filled_with(self, cost: float) -> Array:
        costs = np.zeros(self.targets.shape)  # zeros take no time until they are written to
        if cost:
            costs.fill(cost)
        return costs
