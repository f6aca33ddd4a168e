"""The graph of all the ways to follow someone's route.

An entry may leave values out, such as the heading on a cell, and then matches several states. A
letter may likewise stand for several moves. So the cheapest way to follow a route is a shortest
path problem of its own. Its graph has a node for each step and each state that the route may be in.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from graphmodels.arrays import Array, Floats, pair_keys, positions_in
from graphmodels.compare.route_entries import Entry
from graphmodels.errors import ModelError
from graphmodels.modeling.edges import EdgeBatch, EdgeTable
from graphmodels.modeling.graph import StateGraph, id_of
from graphmodels.modeling.shortest_paths import reversed_edges
from graphmodels.places.locating import place_of
from graphmodels.solving.backend import get_backend
from graphmodels.solving.objectives import best_path, distances_in
from graphmodels.solving.route import Route

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix

# How many steps of the route a move may advance.
_SAME_STEP = 0
_NEXT_STEP = 1


@dataclass(frozen=True, eq=False)
class RouteGraph:
    """Node `i` is the state ``states[i]`` at the step ``steps[i]``.

    Edge `j` leads from the node ``tails[j]`` to ``heads[j]``, by the model's move ``moves[j]``.
    The tails ascend.
    """

    graph: StateGraph
    steps: Array
    states: Array
    tails: Array
    heads: Array
    moves: EdgeBatch

    @cached_property
    def starts(self) -> Array:
        return self._nodes_at(step=0, among=self.graph.starts)

    @cached_property
    def distances(self) -> Floats:
        """The least cost of following the route as far as each node."""
        return self._distances_in(self._table.matrix, self.starts)

    @property
    def last_step_reached(self) -> int:
        return int(self.steps[self.distances < np.inf].max())

    def reached_at(self, step: int) -> Array:
        """Return the nodes of a step that can be reached, the cheapest first."""
        nodes = np.flatnonzero((self.steps == step) & (self.distances < np.inf))
        return nodes[self.distances[nodes].argsort(kind="stable")]

    def goals_at(self, step: int) -> Array:
        return self._nodes_at(step, among=self.graph.goals)

    def cheapest_way_to(self, ends: Array) -> Array | None:
        """Return the nodes of the cheapest way to any of some nodes, if there is one."""
        cost = self.distances[ends].min(initial=np.inf)
        if cost == np.inf:
            return None
        if cost == -np.inf:
            raise ModelError("this route has no cost: its unlisted moves can make a negative cycle")
        return best_path(self._table.matrix, self.starts, ends, self.distances, self.graph._costs)

    def cheapest_way_through(self, node: int) -> Array:
        """Return the cheapest way to follow the whole route, of those that pass a node."""
        matrix = self._table.matrix
        middle = np.array([node])
        way_there = self.cheapest_way_to(middle)
        assert way_there is not None
        goals = self.goals_at(self.last_step_reached)
        onward = self._distances_in(matrix, middle)
        way_on = best_path(matrix, middle, goals, onward, self.graph._costs)
        return np.concatenate([way_there, way_on[1:]])

    def costs_to_end(self) -> Floats:
        """Return the least cost of following the rest of a legal route from each node."""
        goals = self.goals_at(self.last_step_reached)
        return self._distances_in(reversed_edges(self._table.matrix), goals)

    def route_along(self, nodes: Array) -> Route:
        """Return the states and moves of one of the cheapest ways."""
        cost = self.graph._costs.plain(self.distances[nodes[-1]])
        steps = self.moves.where(self._table.along(nodes).moves)
        return Route(self.graph, cost, self.states[nodes], _chosen_steps=steps)

    @cached_property
    def _table(self) -> EdgeTable:
        """The edges, in which a move is known by its index among `moves`."""
        edges = EdgeBatch(self.tails, self.heads, self.moves.weights, np.arange(len(self.tails)))
        return EdgeTable.of_batch(len(self.states), edges).canonical

    def _distances_in(self, matrix: Matrix, sources: Array) -> Floats:
        return distances_in(matrix, sources, self.graph._costs, get_backend("scipy"))

    def _nodes_at(self, step: int, among: Array) -> Array:
        """Return the nodes of a step whose states are among these ids."""
        return np.flatnonzero((self.steps == step) & np.isin(self.states, among))


def through_entries(graph: StateGraph, entries: Sequence[Entry]) -> RouteGraph:
    """Return the ways through some entries, which are as `read_entry` returns them.

    A move leads to the next step. It may also stay within its step, as a turn that is not listed.
    """
    matches = [_matching_states(graph, entry) for entry in entries]
    steps = np.repeat(np.arange(len(entries)), [len(ids) for ids in matches])
    states = np.concatenate(matches)
    moves = graph._moves.leaving(states)
    tails = np.repeat(np.arange(len(states)), _move_counts(graph, states))

    # There is a row for each move, and a column for each of the two steps that it may lead to.
    head_steps = steps[tails, None] + [_SAME_STEP, _NEXT_STEP]
    ascending_keys = pair_keys(steps, states, graph.n_states)
    head_keys = pair_keys(head_steps, moves.targets[:, None], graph.n_states)
    heads = positions_in(ascending_keys, head_keys)
    is_edge = heads >= 0
    is_edge[:, _SAME_STEP] &= (
        moves.sources != moves.targets
    )  # a loop counts only where it is listed
    place = place_of(graph)
    if place.declared:
        # A move may go unlisted only if it stays on its spot.
        is_edge[:, _SAME_STEP] &= place.spots(moves.sources) == place.spots(moves.targets)

    move_of_edge, _ = is_edge.nonzero()
    return RouteGraph(
        graph,
        steps,
        states,
        tails=tails[move_of_edge],
        heads=heads[is_edge],
        moves=moves.where(move_of_edge),
    )


def by_moves(graph: StateGraph, allowed_moves: Sequence[Container[int]]) -> RouteGraph:
    """Return the ways from the starts that make, at each step, one of its allowed moves.

    A route may have a million steps, of one state each. So this loops over plain ints, which a
    memoryview gives, and makes no array for a step.
    """
    table = graph._moves
    indptr = table.indptr.data
    targets = table.targets.data
    move_of_entry = table.move_of_each_entry.data
    states = graph.starts.tolist()
    steps = [0] * len(states)
    tails = []
    heads = []
    entries = []
    nodes_of_step = range(len(states))
    for step, allowed in enumerate(allowed_moves, start=1):
        first_new = len(states)
        node_of_state: dict[int, int] = {}
        for node in nodes_of_step:
            state = states[node]
            for entry in range(indptr[state], indptr[state + 1]):
                if move_of_entry[entry] in allowed and targets[entry] != table.size:
                    next_node = first_new + len(node_of_state)
                    tails.append(node)
                    heads.append(node_of_state.setdefault(targets[entry], next_node))
                    entries.append(entry)
        states.extend(node_of_state)
        steps.extend([step] * len(node_of_state))
        nodes_of_step = range(first_new, len(states))

    state_ids = np.array(states, np.int32)
    tail_nodes = np.array(tails, np.int32)
    return RouteGraph(
        graph,
        np.array(steps, np.int32),
        state_ids,
        tails=tail_nodes,
        heads=np.array(heads, np.int32),
        moves=table._batch(state_ids[tail_nodes], np.array(entries, np.int64)),
    )


def _move_counts(graph: StateGraph, states: Array) -> Array:
    """Return how many moves leave each state."""
    # A state may match several entries, and its moves must be counted only once.
    distinct = np.unique(states)
    moves = graph._moves.leaving(distinct)
    counts = np.bincount(distinct.searchsorted(moves.sources), minlength=len(distinct))
    return counts[distinct.searchsorted(states)]


def _matching_states(graph: StateGraph, entry: Entry) -> Array:
    try:
        if not graph.axes:
            return np.array([id_of(graph, entry)])
        return graph._numbering.matching(entry)
    except ModelError:
        # A value that is off its axis makes the step illegal. It is no mistake in the call.
        return np.zeros(0, np.int64)
