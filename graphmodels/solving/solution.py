"""Solving a graph, and the result."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, frozen
from graphmodels.errors import TooLargeError, warn
from graphmodels.modeling.compiler import EXACT
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import Model, graph_of
from graphmodels.modeling.space import Value
from graphmodels.portable import Portable
from graphmodels.solving.backend import get_backend
from graphmodels.solving.exactness import is_safe, require_exact
from graphmodels.solving.notebook import sketch
from graphmodels.text import plural

#: Sums of fractional costs that differ by less than this share of their size count as equal.
TOLERANCE = 1e-11


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Portable):
    """A best route through a graph, or the fact that there is none.

    Attributes
    ----------
    cost
        The least total cost: an int if all costs are, and None if there is no route.
    path
        The state ids along the route, both ends included. Empty if there is no route.
    measure
        Computes the flat array of distances. Read `distances` instead, which keeps the result.
    """

    graph: StateGraph
    cost: int | float | None
    path: Array
    measure: Callable[[], Floats]
    backend: str = "scipy"

    @property
    def found(self) -> bool:
        return self.cost is not None

    @cached_property
    def states(self) -> tuple[dict[str, Value], ...]:
        """The named states along the route, both ends included."""
        return tuple(self.graph.space.states(self.path))

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """The names of the route's moves: ``moves[i]`` leads out of ``states[i]``."""
        table = self.graph.table
        return tuple(table.names[move] for move in table.steps(self.path)[0].tolist())

    @cached_property
    def cells(self) -> tuple[tuple[int, int], ...]:
        """The ``(row, col)`` of each of `states`. A move made on the spot repeats its cell."""
        space = self.graph.space
        top, left = (0, *(space.axes[i].numbers.start for i in space.plane))[-2:]
        return tuple((row + top, col + left) for row, col in grid_cells(self))

    @cached_property
    def distances(self) -> Floats:
        """The least cost from a start to every state, shaped by the axes; inf if unreachable."""
        graph, distances = self.graph, self.measure()
        try:
            if not is_safe(graph):
                require_exact(graph, graph.starts, np.arange(graph.n_states), distances)
        except TooLargeError as error:
            warn(f"the largest distances are wrong: {error}")
        return frozen(distances.reshape(graph.shape))

    @cached_property
    def on_best_route(self) -> Mask:
        """Which states lie on any best route, shaped by the axes. Free detours count."""
        if self.cost is None:
            return frozen(np.zeros(self.graph.shape, bool))
        onward = get_backend(self.backend).distances_to_goal(self.graph)
        through = self.distances + onward.reshape(self.graph.shape)
        return frozen(through <= at_most(self.graph, self.cost))

    @property
    def summary(self) -> str:
        if self.cost is None:
            return "no route"
        return f"cost {round(self.cost, 9)} in {plural(len(self.path) - 1, 'move')}"

    def __repr__(self) -> str:
        return f"<Solution: {self.summary}, by {self.backend}>"

    def _repr_html_(self) -> str:
        return sketch(self.summary, self.graph.space, self.distances, self.path)


def solve(graph: StateGraph | Model, backend: str = "scipy") -> Solution:
    """Find a cheapest route from any start to any goal, with "scipy" or "networkx".

    A model is compiled first. Which of several equally cheap routes comes back is not specified.
    """
    graph = graph_of(graph)
    path, measure = get_backend(backend).search(graph)
    return Solution(graph, cost_of(graph, path), frozen(path), measure, backend)


def cost_of(graph: StateGraph, path: Array) -> int | float | None:
    """The cost of a real path, added up in route order as the searches do."""
    if not len(path):
        require_exact(graph, graph.starts, graph.goals, np.full(len(graph.goals), np.inf))
        return None
    if graph.table.uniform is not None:
        total = graph.table.uniform * (len(path) - 1)
    else:
        total = graph.table.steps(path)[1].cumsum()[-1] if len(path) > 1 else 0.0
    if total >= EXACT:
        require_exact(graph, graph.starts, path[-1:], np.array([total]))
    return graph.table.number(total)


def grid_cells(solution: Solution) -> list[tuple[int, int]]:
    """The route's cells as indices into a grid, wherever its axes begin."""
    _, rows, cols = solution.graph.space.locate(solution.path)
    return list(zip(rows.tolist(), cols.tolist(), strict=True))


def at_most(graph: StateGraph, cost: Floats | float) -> Floats | float:
    """The highest value that still counts as equal to `cost` on this graph."""
    return cost if graph.table.integral else cost * (1 + TOLERANCE)
