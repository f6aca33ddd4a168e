"""A route through a graph, in the user's own terms."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import StateGraph
from graphmodels.places.grid import Grid
from graphmodels.places.locating import place_of
from graphmodels.places.network import Nodes
from graphmodels.portable import Portable
from graphmodels.text import plural


@dataclass(frozen=True, eq=False, repr=False)
class Route(Portable):
    """A route from a start to a goal.

    Attributes
    ----------
    cost
        Its total: an int if all costs are, and None if there is no route.
    path
        The state ids along it, both ends included. Empty if there is no route.
    """

    graph: StateGraph
    cost: int | float | None
    path: Array
    #: Which of several parallel moves each step makes, where that is not just the cheapest.
    taken: EdgeBatch | None = field(default=None, kw_only=True)

    @cached_property
    def steps(self) -> EdgeBatch:
        return self.taken or self.graph.steps(self.path)

    @cached_property
    def states(self) -> tuple[Any, ...]:
        """The states along the route, both ends included: dicts by axis, or your own values."""
        return tuple(self.graph.states(self.path))

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """The names of the route's moves: ``moves[i]`` leads out of ``states[i]``."""
        return tuple(self.graph.move_names[move] for move in self.steps.moves.tolist())

    @cached_property
    def cells(self) -> tuple[tuple[int, int], ...]:
        """The ``(row, col)`` of each of `states`. A move made on the spot repeats its cell."""
        if not isinstance(grid := place_of(self.graph), Grid):
            raise GraphModelsError("the graph has no axes row and col: read `states` instead")
        return tuple((r + grid.origin[0], c + grid.origin[1]) for r, c in grid.route(self.path))

    @cached_property
    def nodes(self) -> tuple[Any, ...]:
        """The network's nodes along the route. A move made on the spot adds none."""
        place, moved = self._on_network()
        spots = place.spots(self.path)
        return tuple(place.network.nodes[n] for n in [*spots[:1], *spots[1:][moved]])

    @cached_property
    def edges(self) -> tuple[tuple[Any, ...], ...]:
        """The network's edges that it follows: ``(u, v)``, or ``(u, v, key)`` in a multigraph."""
        place, roads = self._on_network()[0], self.steps.roads
        if roads is None:
            return ()
        spots, steps = place.spots(self.path), np.flatnonzero(roads >= 0)
        network, roads = place.network, roads[steps]
        ends = network.tails.take(roads, mode="clip"), network.heads.take(roads, mode="clip")
        if not np.array_equal(ends, (spots[steps], spots[steps + 1])):
            raise GraphModelsError("a move follows several edges, or another axis's: read `states`")
        return tuple(map(network.named, roads))

    def _on_network(self) -> tuple[Nodes, Array]:
        """The place, and which steps change the node or follow a loop."""
        if (axis := self.graph.numbering.axes.network_axis) is None:
            raise GraphModelsError("no axis of the graph is a Network: read `states` instead")
        place, roads = Nodes(self.graph, axis), self.steps.roads
        return place, (np.diff(place.spots(self.path)) != 0) | (roads is not None and roads >= 0)

    @property
    def summary(self) -> str:
        if self.cost is None:
            return "no route"
        return f"cost {round(self.cost, 9)} in {plural(len(self.path) - 1, 'move')}"

    def __repr__(self) -> str:
        return f"<Route: {self.summary}>"
