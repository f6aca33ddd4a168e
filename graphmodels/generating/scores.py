"""How treacherous an input is, read off its state graph with no knowledge of the problem."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.shortest_paths import distances_from, hops_from
from graphmodels.modeling.union import DisjointUnion
from graphmodels.places.locating import place_of


class Terrain:
    """Facts about the routes of many graphs at once. Each score has one number per graph."""

    def __init__(self, union: DisjointUnion, aimless: bool = False) -> None:
        self.union = union
        self.distances = distances_from(union.matrix, union.starts)
        self.sources, self.targets, self.weights, self.moves, *_ = union.edges
        self.graph = min(
            union.graphs, key=lambda graph: graph._costs.whole
        )  # it says what is a tie
        self.goals = np.concatenate([union.goals, self._farthest()]) if aimless else union.goals
        self.cost = self._at_goals(self.distances)

    def _farthest(self) -> Array:
        """A graph with no goal, since every distance is asked for, aims at its farthest state."""
        reached = np.where(np.isfinite(self.distances), self.distances, -1)
        parts = (
            (at, graph)
            for at, graph in zip(self.union.firsts, self.union.graphs, strict=True)
            if not len(graph.goals)
        )
        return np.array([at + reached[at : at + g.n_states].argmax() for at, g in parts], np.int32)

    def _at_goals(self, distances: Floats) -> Floats:
        nearest = np.full(len(self.union.graphs), np.inf)
        np.minimum.at(nearest, self.union.owner[self.goals], distances[self.goals])
        return nearest

    def _distances_with(self, weights: Floats) -> Floats:
        matrix = as_matrix(weights, self.targets, self.union.matrix.indptr)
        return distances_from(matrix, self.union.starts)

    def _total(self, nodes: Array) -> Floats:
        return np.bincount(self.union.owner[nodes], minlength=len(self.cost)).astype(float)

    @cached_property
    def on_best(self) -> Mask:
        onward = distances_from(self.union.matrix.T.tocsr(), self.goals)
        return self.graph._costs.is_on_best(self.distances, onward, self.cost[self.union.owner])

    @cached_property
    def tight(self) -> Mask:
        """Which edges lie on a best route."""
        return self.on_best[self.targets] & self.graph._costs.is_tight(
            self.union.edges, self.distances
        )

    def _least_on_best(self, toll: Array) -> Floats:
        """The least total of a toll per edge, over all best routes."""
        return self._at_goals(self._distances_with(np.where(self.tight, toll, np.inf)))

    @cached_property
    def cells(self) -> Array:
        """A number for each node that is the same for the states of one cell."""
        own = [np.arange(size) for size in self.union.sizes]
        for graph, ids in zip(self.union.graphs, own, strict=True):
            ids[: graph.n_states] = place_of(graph).spots(ids[: graph.n_states])
        return self.union.joined(own)

    @cached_property
    def length(self) -> Floats:
        """The fewest moves on a best route."""
        return self._least_on_best(np.ones(len(self.targets)))

    def late(self) -> Floats:
        """How often a best route must enter a cell that another layer reached sooner."""
        scale = 1 / 1024
        arrival = self._distances_with(self.weights + scale)
        first = np.full(len(arrival), np.inf)
        np.minimum.at(first, self.cells, arrival)
        return self._least_on_best((arrival > first[self.cells])[self.targets])

    def decoys(self) -> Floats:
        """Dearer edges into a best route, from states that are no more moves away."""
        hops = hops_from(self.union.matrix, self.union.starts)
        best_hops = self._distances_with(np.where(self.tight, 1.0, np.inf))
        decoy = self.on_best[self.targets] & ~self.tight
        decoy &= hops[self.sources] < best_hops[self.targets]
        return self._total(self.targets[decoy])

    def uses(self, move: int) -> Floats:
        """How often a best route must make this move."""
        return self._least_on_best(self.moves == move)

    def narrow(self) -> Floats:
        """Long best routes with few alternatives."""
        states = self._total(np.flatnonzero(self.on_best))
        return self.length * (self.length + 1) / np.maximum(states, 1)

    def rivals(self) -> Floats:
        """Near misses: dearer edges into a best route from states off it."""
        near = self.on_best[self.targets] & ~self.on_best[self.sources]
        near &= self.distances[self.sources] <= self.distances[self.targets] + 1
        return self._total(self.targets[near]) * self.narrow() / np.maximum(self.length, 1)


#: No score is best for all faults, so they take turns.
SCORES: dict[str, Callable[[Terrain], Floats]] = {
    "rivals": Terrain.rivals,
    "length": lambda terrain: terrain.length,
    "decoys": Terrain.decoys,
    "late": Terrain.late,
}


def scores(union: DisjointUnion, name: str, aimless: bool) -> Floats:
    """One score for each graph of the union; -1 where there is no route."""
    terrain = Terrain(union, aimless)
    with np.errstate(invalid="ignore"):
        found = SCORES[name](terrain) + np.tanh(terrain.narrow() / 30) / 2  # to break ties
    return np.where(np.isfinite(terrain.cost), found, -1)
