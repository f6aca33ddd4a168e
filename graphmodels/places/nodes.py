"""States on the nodes of a network."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, pair_keys
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.axes import Axis, describe
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import StateGraph
from graphmodels.places.network import Network
from graphmodels.places.place import Place

#: Why nothing leads along an edge against its direction.
ONE_WAY = "the edge is one-way"


class Nodes(Place):
    """The nodes of the network that an axis ranges over. A spot is a node's number."""

    declared = True
    spot_noun = "node"

    def __init__(self, graph: StateGraph, axis: Axis, arrival_axis: str | None = None) -> None:
        super().__init__(graph, (axis.name,))
        self.axis = axis
        self.network: Network = axis.network
        self.arrival_axis = arrival_axis
        self.layer_names = [name for name in self.layer_names if name != arrival_axis]

    def spots(self, ids: Array) -> Array:
        return self.axis._index(self.numbering.numbers(ids)[self.axis.name])

    def coordinates(self, ids: Array) -> Floats | None:
        points = self.network._coordinates
        return None if points is None else points[self.spots(ids)]

    def labels(self, ids: Array) -> list[str]:
        if self.arrival_axis is None:
            return super().labels(ids)
        labels = []
        for state, has_arrived in zip(
            self.numbering.states(ids), self.has_arrived(ids), strict=True
        ):
            node_before = state.pop(self.arrival_axis)
            arrival = f" arrived from {node_before}" if has_arrived else ""
            labels.append(describe(state) + arrival)
        return labels

    def has_arrived(self, ids: Array) -> Mask:
        if self.arrival_axis is None:
            return super().has_arrived(ids)
        axis = self.numbering.axes[self.arrival_axis]
        before = self.numbering.numbers(ids)[axis.name]
        if axis.network is None:
            return np.asarray(before != axis._number(None))
        # An axis over the network itself has no None, so a start holds its own node there.
        return np.asarray(axis._index(before) != self.spots(ids))

    def positions(self, ids: Array) -> tuple[Floats, Floats]:
        """Fit each layer's nodes into a square, and lay the squares side by side."""
        count = len(self.network._nodes)
        side = math.isqrt(count) + 1
        points = self.network._coordinates
        if points is None:
            rows, cols = np.divmod(np.arange(count), side)
            points = np.column_stack([cols, -rows])
        extent = np.ptp(points, axis=0).max() or 1
        points = (points - points.min(axis=0)) * side / extent
        x, y = points[self.spots(ids)].T
        return x + self.layers(ids) * (side + 1), y

    def only_leads_back(self, origins: Array, destinations: Array) -> Mask:
        """Say of each pair of nodes whether edges join them, but only from the destination."""
        network = self.network
        count = len(network._nodes)
        roads = pair_keys(network._tails, network._heads, count)
        leads_there = np.isin(pair_keys(origins, destinations, count), roads)
        leads_back = np.isin(pair_keys(destinations, origins, count), roads)
        return leads_back & ~leads_there

    def nodes_along(self, path: Array, roads: Array | None) -> list[Any]:
        """Return the nodes that a path passes. `roads` has the road of each step, or -1."""
        spots = self.spots(path)
        travels = np.diff(spots) != 0
        if roads is not None:
            travels |= roads >= 0  # a loop leads back to the same node
        return [self.network._nodes[node] for node in [*spots[:1], *spots[1:][travels]]]

    def edges_along(self, path: Array, roads: Array | None) -> list[tuple[Any, ...]]:
        """Return the user's edges that a path follows."""
        if roads is None:
            return []
        spots = self.spots(path)
        steps = np.flatnonzero(roads >= 0)
        followed = roads[steps]
        if not self._lead_between(followed, spots[steps], spots[steps + 1]).all():
            raise GraphModelsError("a move follows several edges, or another axis's: read `states`")
        return list(map(self.network._road_as_edge, followed))

    def edges_followed(self, moves: EdgeBatch) -> Array:
        """Return the number of the one edge of the network that each move follows, or -1."""
        edges = np.full(len(moves.sources), -1)
        if moves.roads is not None:
            sources = self.spots(moves.sources)
            targets = self.spots(moves.targets)
            follows_road = self._lead_between(moves.roads, sources, targets)
            edges[follows_road] = self.network._edge_of_road[moves.roads[follows_road]]
        return edges

    def _lead_between(self, roads: Array, tails: Array, heads: Array) -> Mask:
        """Say whether each road is one of this network's, from its tail to its head.

        A move remembers only the last road that it followed, which may be of another network.
        """
        network = self.network
        leads: Mask = (roads >= 0) & (roads < len(network._tails))
        known = roads[leads]
        has_tail = network._tails[known] == tails[leads]
        has_head = network._heads[known] == heads[leads]
        leads[leads] = has_tail & has_head
        return leads
