"""Facts about the best routes of state graphs, which know nothing of the problem.

They are computed for many small graphs at once, on their disjoint union, so that each
shortest-path search serves them all. A *node* is a state of the union. A *passage* is one move from
one layer to one layer, such as a step up that breaks the first wall.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.shortest_paths import distances_from, hops_from
from graphmodels.modeling.union import DisjointUnion
from graphmodels.places.locating import place_of

#: Added to each weight, so that of two routes of one cost, the one of fewer moves arrives sooner.
_TIME_PER_MOVE = 1 / 1024
#: A passage's code has this many values for each of its two layers. Further layers share codes.
_LAYER_CODES = 2**20


def move_of(passage: int) -> int:
    """Return the index of the move of the passage with this code."""
    return passage // _LAYER_CODES**2


class RouteMeasures:
    """Facts about the best routes of many graphs. Each measure has one number for each graph.

    With `goal_is_optional`, a graph may have no goal because every distance is asked for. Its
    farthest state then serves as its goal.
    """

    def __init__(self, union: DisjointUnion, *, goal_is_optional: bool = False) -> None:
        self._union = union
        self._edges = union.edges
        self._distances = union.tree.distances
        # One graph decides which costs count as equal: one with inexact costs, if there is any.
        inexact_graphs = (graph for graph in union.graphs if not graph._costs.whole)
        self._costs = next(inexact_graphs, union.graphs[0])._costs
        self._goals = union.goals
        if goal_is_optional:
            self._goals = np.concatenate([union.goals, self._farthest_nodes()])
        #: The cost of each graph's best route, or inf if it has none.
        self.cost = self._least_at_goals(self._distances)

    def length(self) -> Floats:
        """Return the fewest moves on a best route."""
        return self._fewest_moves

    def layer_changes(self) -> Floats:
        """Return how often a best route must go from one layer to another."""
        layers = self._layers()
        return self._least_on_best_route(layers[self._edges.sources] != layers[self._edges.targets])

    def late(self) -> Floats:
        """Return how often a best route must enter a spot that another state reached sooner.

        A solution that marks spots as visited, and not states, loses such a route.
        """
        spots = self._spots()
        arrival = self._distances_with(self._edges.weights + _TIME_PER_MOVE)
        first_arrival = np.full(len(arrival), np.inf)
        np.minimum.at(first_arrival, spots, arrival)
        is_late = arrival > first_arrival[spots]
        return self._least_on_best_route(is_late[self._edges.targets])

    def contested(self) -> Floats:
        """Return how often a best route must enter a spot that another state reaches no later."""
        spots = self._spots()
        nearest = np.full(len(spots), np.inf)
        np.minimum.at(nearest, spots, self._distances)
        is_nearest = self._distances == nearest[spots]
        is_alone = np.bincount(spots, weights=is_nearest)[spots] == 1
        return self._least_on_best_route(~(is_nearest & is_alone)[self._edges.targets])

    def decoys(self) -> Floats:
        """Return how many edges enter a best route at a higher cost, but after no more moves.

        A solution that trusts its first visit to a state may take such an edge.
        """
        sources = self._edges.sources
        targets = self._edges.targets
        is_costlier_entry = self._is_best_node[targets] & ~self._is_best_edge
        # A breadth-first search would come by such an edge no later than by the best route.
        is_in_time = self._moves_by_any_route[sources] < self._moves_by_cheapest_route[targets]
        return self._count_per_graph(targets[is_costlier_entry & is_in_time])

    def misled(self) -> Floats:
        """Return how many states that matter are reached by fewer moves only at a higher cost.

        A breadth-first search gets their costs wrong, in whichever order it tries the moves.
        """
        is_misled = self._moves_by_any_route < self._moves_by_cheapest_route
        return self._count_per_graph(np.flatnonzero(is_misled & self._matters))

    def uneven_ties(self) -> Floats:
        """Return how many edges end a cheapest route with more moves than another to that state."""
        targets = self._edges.targets
        moves = self._moves_by_cheapest_route
        is_longer = moves[self._edges.sources] >= moves[targets]
        return self._count_per_graph(targets[self._is_tight & is_longer & self._matters[targets]])

    def rivals(self) -> Floats:
        """Return a count of near misses, which is worth more if the best routes are narrow.

        A near miss is an edge into a best route from a state that is off it, and that costs at most
        1 more to reach than the state that the edge enters.
        """
        sources = self._edges.sources
        targets = self._edges.targets
        enters_best_route = self._is_best_node[targets] & ~self._is_best_node[sources]
        is_near = self._distances[sources] <= self._distances[targets] + 1
        near_misses = self._count_per_graph(targets[enters_best_route & is_near])
        return near_misses * self.narrowness() / np.maximum(self._fewest_moves, 1)

    def narrowness(self) -> Floats:
        """Return a measure that is high for a long best route with few alternatives.

        It is the route's length, times its share of all the states that lie on any best route.
        """
        moves = self._fewest_moves
        states_on_best_routes = self._count_per_graph(np.flatnonzero(self._is_best_node))
        return moves * (moves + 1) / np.maximum(states_on_best_routes, 1)

    def uses(self, move: int) -> Floats:
        """Return how often a best route must make the move with this index."""
        return self._least_on_best_route(self._edges.moves == move)

    def needs(self, passage: int) -> Floats:
        """Return how often a best route must take the passage with this code."""
        return self._least_on_best_route(self._passages == passage)

    def detour(self, passage: int) -> Floats:
        """Return how much more than the best a route must cost to take this passage, or inf."""
        edges = np.flatnonzero(self._passages == passage)
        return self._least_per_graph(self._edges.targets[edges], self._detours[edges])

    def passages(self) -> tuple[Array, Array]:
        """Return the codes of the passages on any route, and how many best edges have each."""
        is_on_route = np.isfinite(self._detours)
        codes, which = np.unique(self._passages[is_on_route], return_inverse=True)
        return codes, np.bincount(which, weights=self._is_best_edge[is_on_route])

    @cached_property
    def _passages(self) -> Array:
        """The code of each edge's passage."""
        layers = self._layers() % _LAYER_CODES
        moves = self._edges.moves.astype(np.int64)
        with_source = moves * _LAYER_CODES + layers[self._edges.sources]
        codes: Array = with_source * _LAYER_CODES + layers[self._edges.targets]
        return codes

    @cached_property
    def _detours(self) -> Floats:
        """How much more than the best the cheapest route through each edge costs."""
        edges = self._edges
        to_target = self._costs.joined(self._distances[edges.sources], edges.weights)
        through = self._costs.joined(to_target, self._to_goal[edges.targets])
        best_cost = self.cost[self._union.owner[edges.targets]]
        detours = np.full(len(through), np.inf)
        np.subtract(through, best_cost, out=detours, where=np.isfinite(through))
        return detours

    @cached_property
    def _to_goal(self) -> Floats:
        return distances_from(self._union.matrix.T.tocsr(), self._goals)

    @cached_property
    def _is_best_node(self) -> Mask:
        """Which nodes lie on a best route."""
        best_cost = self.cost[self._union.owner]
        return self._costs.is_on_best(self._distances, self._to_goal, best_cost)

    @cached_property
    def _is_best_edge(self) -> Mask:
        """Which edges lie on a best route."""
        return self._is_best_node[self._edges.targets] & self._is_tight

    @cached_property
    def _matters(self) -> Mask:
        """Which nodes the answer rests on: those on a best route or, with no goal, all in reach."""
        has_no_goal = np.array([not len(graph.goals) for graph in self._union.graphs])
        is_asked_for = has_no_goal[self._union.owner] & np.isfinite(self._distances)
        matters: Mask = self._is_best_node | is_asked_for
        return matters

    @cached_property
    def _is_tight(self) -> Mask:
        """Which edges end a cheapest route to their target."""
        return self._costs.is_tight(self._edges, self._distances)

    @cached_property
    def _moves_by_any_route(self) -> Floats:
        return hops_from(self._union.matrix, self._union.starts)

    @cached_property
    def _moves_by_cheapest_route(self) -> Floats:
        return self._distances_with(np.where(self._is_tight, 1.0, np.inf))

    @cached_property
    def _fewest_moves(self) -> Floats:
        return self._least_on_best_route(np.ones(len(self._edges.targets)))

    def _least_on_best_route(self, amounts: Array) -> Floats:
        """Return the least sum of an amount for each edge, over all best routes.

        This is a shortest-path search with the amounts as weights, on the best routes' edges only.
        """
        weights = np.where(self._is_best_edge, amounts, np.inf)
        return self._least_at_goals(self._distances_with(weights))

    def _distances_with(self, weights: Floats) -> Floats:
        """Return each node's distance from the starts, if the edges had these weights."""
        matrix = as_matrix(weights, self._edges.targets, self._union.matrix.indptr)
        return distances_from(matrix, self._union.starts)

    def _least_at_goals(self, distances: Floats) -> Floats:
        """Return, for each graph, the least of these distances among its goals."""
        return self._least_per_graph(self._goals, distances[self._goals])

    def _least_per_graph(self, nodes: Array, values: Floats) -> Floats:
        """Return, for each graph, the least value of those of the nodes that belong to it."""
        least = np.full(len(self._union.graphs), np.inf)
        np.minimum.at(least, self._union.owner[nodes], values)
        return least

    def _count_per_graph(self, nodes: Array) -> Floats:
        """Return how many of these nodes belong to each graph."""
        owners = self._union.owner[nodes]
        return np.bincount(owners, minlength=len(self._union.graphs)).astype(float)

    def _spots(self) -> Array:
        """Return a number for each node that is the same for the states of one spot."""
        spots = []
        for graph, n_nodes in zip(self._union.graphs, self._union.sizes, strict=True):
            # A graph may have one more node than states, its sink, which is a spot of its own.
            ids = np.arange(n_nodes)
            # A network may have more spots than the graph has states, so they are numbered anew.
            own_spots = place_of(graph).spots(ids[: graph.n_states])
            _, ids[: graph.n_states] = np.unique(own_spots, return_inverse=True)
            spots.append(ids)
        return self._union.joined(spots)

    def _layers(self) -> Array:
        """Return the number of each node's layer. A sink counts as in the first."""
        layers = np.zeros(len(self._union.owner), np.int64)
        for graph, first in zip(self._union.graphs, self._union.firsts, strict=True):
            ids = np.arange(graph.n_states)
            layers[first + ids] = place_of(graph).layers(ids)
        return layers

    def _farthest_nodes(self) -> Array:
        """Return the farthest reachable state of each graph that has no goal."""
        distances = np.where(np.isfinite(self._distances), self._distances, -1)
        farthest = []
        for graph, first in zip(self._union.graphs, self._union.firsts, strict=True):
            if not len(graph.goals):
                farthest.append(first + distances[first : first + graph.n_states].argmax())
        return np.array(farthest, np.int32)
