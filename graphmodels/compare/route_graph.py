"""The graph of all the ways to follow someone's route.

An entry may leave values out, such as the heading on a cell, and then matches several states. So
the cheapest way to follow a route is a shortest path problem of its own. Its graph has a node for
each step and each state that matches the step's entry. A move of the model leads from such a node
to one of the next step. It may also stay within its step, as a turn that the route does not list.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from graphmodels.arrays import Array, Floats, pair_keys, positions_in
from graphmodels.compare.route_entries import Entry
from graphmodels.errors import ModelError
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.graph import StateGraph, id_of
from graphmodels.places.locating import place_of

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix

# How many steps of the route a move may advance.
_SAME_STEP = 0
_NEXT_STEP = 1


class RouteGraph:
    """Node `i` is the state ``states[i]`` at the step ``steps[i]``. They ascend by step, then id.

    The `entries` are as `read_entry` returns them.
    """

    def __init__(self, graph: StateGraph, entries: Sequence[Entry]) -> None:
        self._graph = graph
        matches = [_matching_states(graph, entry) for entry in entries]
        self.steps = np.repeat(np.arange(len(entries)), [len(ids) for ids in matches])
        self.states = np.concatenate(matches)

    def nodes_at(self, step: int, among: Array) -> Array:
        """Return the nodes of a step whose states are among these ids."""
        return np.flatnonzero((self.steps == step) & np.isin(self.states, among))

    def cheapest_state(self, step: int, costs: Floats) -> int:
        """Return the state of a step that is cheapest to reach, given the cost of each node."""
        costs_at_step = np.where(self.steps == step, costs, np.inf)
        return int(self.states[costs_at_step.argmin()])

    def matrix(self) -> Matrix:
        """Return the edges between the nodes."""
        moves = self._graph._moves.leaving(self.states)
        sources = np.repeat(np.arange(len(self.states)), self._move_counts())

        # There is a row for each move, and a column for each of the two steps that it may lead to.
        target_steps = self.steps[sources, None] + [_SAME_STEP, _NEXT_STEP]
        targets = self._find_nodes(target_steps, moves.targets[:, None])
        is_edge = targets >= 0
        place = place_of(self._graph)
        if place.declared:
            # A move may go unlisted only if it stays on its spot.
            is_edge[:, _SAME_STEP] &= place.spots(moves.sources) == place.spots(moves.targets)

        move_of_edge, _ = is_edge.nonzero()
        indptr = sources[move_of_edge].searchsorted(np.arange(len(self.states) + 1))
        return as_matrix(
            weights=moves.weights[move_of_edge],
            targets=targets[is_edge].astype(np.int32),
            indptr=indptr.astype(np.int32),
        )

    def _move_counts(self) -> Array:
        """Return how many moves leave the state of each node."""
        # A state may match several entries, and its moves must be counted only once.
        distinct = np.unique(self.states)
        moves = self._graph._moves.leaving(distinct)
        counts = np.bincount(distinct.searchsorted(moves.sources), minlength=len(distinct))
        return counts[distinct.searchsorted(self.states)]

    def _find_nodes(self, steps: Array, states: Array) -> Array:
        """Return the node for each step and state, or -1 where the state does not match."""
        state_count = self._graph.n_states
        ascending_keys = pair_keys(self.steps, self.states, state_count)
        return positions_in(ascending_keys, pair_keys(steps, states, state_count))


def _matching_states(graph: StateGraph, entry: Entry) -> Array:
    try:
        if not graph.axes:
            return np.array([id_of(graph, entry)])
        return graph._numbering.matching(entry)
    except ModelError:
        # A value that is off its axis makes the step illegal. It is no mistake in the call.
        return np.zeros(0, np.int64)
