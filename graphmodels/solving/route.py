"""A route through a graph, in the user's own terms."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from graphmodels.arrays import Array
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import StateGraph
from graphmodels.places.locating import place_of
from graphmodels.places.nodes import Nodes
from graphmodels.portable import Portable
from graphmodels.text import plural

_DECIMALS_SHOWN = 9  # fewer than float64 holds, so that rounding errors do not show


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
    _chosen_steps: EdgeBatch | None = field(default=None, kw_only=True)

    @cached_property
    def states(self) -> tuple[Any, ...]:
        """The states along the route, both ends included: dicts by axis, or your own values."""
        return tuple(self.graph._numbering.states(self.path))

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """The names of the route's moves: ``moves[i]`` leads out of ``states[i]``."""
        return tuple(self.graph._move_names[move] for move in self._steps.moves.tolist())

    @cached_property
    def cells(self) -> tuple[tuple[int, int], ...]:
        """The ``(row, col)`` of each of `states`. A move made on the spot repeats its cell."""
        return tuple(place_of(self.graph).cell_values(self.path))

    @cached_property
    def nodes(self) -> tuple[Any, ...]:
        """The network's nodes along the route. A move made on the spot adds none."""
        return tuple(self._network_nodes().nodes_along(self.path, self._steps.roads))

    @cached_property
    def edges(self) -> tuple[tuple[Any, ...], ...]:
        """The network's edges that it follows: ``(u, v)``, or ``(u, v, key)`` in a multigraph."""
        return tuple(self._network_nodes().edges_along(self.path, self._steps.roads))

    def __repr__(self) -> str:
        return f"<Route: {self._summary}>"

    @cached_property
    def _steps(self) -> EdgeBatch:
        """The move that each step makes."""
        if self._chosen_steps is not None:
            return self._chosen_steps
        return self.graph._moves.along(self.path)

    @property
    def _summary(self) -> str:
        if self.cost is None:
            return "no route"
        return f"cost {round(self.cost, _DECIMALS_SHOWN)} in {plural(len(self.path) - 1, 'move')}"

    def _network_nodes(self) -> Nodes:
        # This is not `place_of`, since a graph may have a network and a grid too.
        node_axis = self.graph._numbering.axes.network_axis
        if node_axis is None:
            raise GraphModelsError("no axis of the graph is a Network: read `states` instead")
        return Nodes(self.graph, node_axis)
