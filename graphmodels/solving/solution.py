"""Solving a graph, and the result."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, frozen
from graphmodels.errors import TooLargeError, warn
from graphmodels.limits import EXACT
from graphmodels.modeling.axes import Value
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import Model, graph_of
from graphmodels.places.grid import Grid
from graphmodels.portable import Portable
from graphmodels.solving.backend import get_backend
from graphmodels.solving.exactness import is_safe, require_exact
from graphmodels.text import plural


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
        return tuple(self.graph.states(self.path))

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """The names of the route's moves: ``moves[i]`` leads out of ``states[i]``."""
        names = self.graph.move_names
        return tuple(names[move] for move in self.graph.steps(self.path).moves.tolist())

    @cached_property
    def cells(self) -> tuple[tuple[int, int], ...]:
        """The ``(row, col)`` of each of `states`. A move made on the spot repeats its cell."""
        grid = Grid(self.graph)
        return tuple((r + grid.origin[0], c + grid.origin[1]) for r, c in grid.route(self.path))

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
        return frozen(
            self.graph.is_on_best(self.distances, onward.reshape(self.graph.shape), self.cost)
        )

    @property
    def summary(self) -> str:
        if self.cost is None:
            return "no route"
        return f"cost {round(self.cost, 9)} in {plural(len(self.path) - 1, 'move')}"

    def __repr__(self) -> str:
        return f"<Solution: {self.summary}, by {self.backend}>"

    def _repr_html_(self) -> str:
        from graphmodels.views.notebook import solution_html

        return solution_html(self)


def solve(graph: StateGraph | Model, backend: str = "scipy") -> Solution:
    """Find a cheapest route from any start to any goal.

    Which of several equally cheap routes comes back is not specified.

    Parameters
    ----------
    graph
        A graph, or a model, which is compiled first.
    backend
        "scipy" or "networkx".

    Returns
    -------
    Solution
        Its `cost` is None if there is no route.

    Raises
    ------
    TooLargeError
        If the cost is too large for float64 to hold.

    Examples
    --------
    >>> solve(models.entry_costs([[1, 9], [2, 3]]))
    <Solution: cost 5 in 2 moves, by scipy>
    """
    graph = graph_of(graph)
    path, measure = get_backend(backend).search(graph)
    return Solution(graph, cost_of(graph, path), frozen(path), measure, backend)


def cost_of(graph: StateGraph, path: Array, total: float | None = None) -> int | float | None:
    """The cost of a best path, if that `total` is exact. It is added up as the searches do."""
    if not len(path):
        if not is_safe(graph):
            require_exact(graph, graph.starts, graph.goals, np.full(len(graph.goals), np.inf))
        return None
    if total is None and graph.uniform is not None:
        total = graph.uniform * (len(path) - 1)
    elif total is None:
        total = graph.steps(path).weights.cumsum()[-1] if len(path) > 1 else 0.0
    if total >= EXACT:
        require_exact(graph, graph.starts, path[-1:], np.array([total]))
    return graph.number(total)
