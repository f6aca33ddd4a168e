"""States on the nodes of a network."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.axes import Axis
from graphmodels.modeling.graph import StateGraph
from graphmodels.places.network import Network
from graphmodels.places.place import Place

#: In degrees. A map that lies nearer to a pole is narrowed no further.
_HIGHEST_LATITUDE = 85


class Nodes(Place):
    """The nodes of the network that an axis ranges over. A spot is a node's number."""

    declared = True
    spot_noun = "node"

    def __init__(self, graph: StateGraph, axis: Axis) -> None:
        super().__init__(graph, (axis.name,))
        self.axis = axis
        self.network: Network = axis.network

    def spots(self, ids: Array) -> Array:
        return self.axis._index(self.numbering.numbers(ids)[self.axis.name])

    def coordinates(self, ids: Array) -> Floats | None:
        points = self.network._coordinates
        return None if points is None else points[self.spots(ids)]

    def map_points(self, spots: Array) -> Floats | None:
        coordinates = self.network._coordinates
        if coordinates is None:
            return None
        points: Floats = coordinates[spots] * [1, -1]  # the user's y grows upwards
        if self.network._in_degrees:
            # A degree of longitude gets shorter towards the poles.
            latitude = np.clip(points[:, 1].mean(), -_HIGHEST_LATITUDE, _HIGHEST_LATITUDE)
            points[:, 0] *= np.cos(np.radians(latitude))
        return points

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
        # A move remembers only the last road that it followed, which may be of another network.
        tails = self.network._tails.take(followed, mode="clip")
        heads = self.network._heads.take(followed, mode="clip")
        if not (np.array_equal(tails, spots[steps]) and np.array_equal(heads, spots[steps + 1])):
            raise GraphModelsError("a move follows several edges, or another axis's: read `states`")
        return list(map(self.network._road_as_edge, followed))
