"""Solving a graph, and the result."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, frozen
from graphmodels.errors import GraphModelsError, TooLargeError, warn
from graphmodels.modeling import columns
from graphmodels.modeling.columns import Columns
from graphmodels.modeling.costs import CostRules
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import StateGraph, with_moves
from graphmodels.modeling.model import Model, graph_of
from graphmodels.solving.backend import get_backend
from graphmodels.solving.counting import all_paths, count_paths
from graphmodels.solving.exactness import cost_of, require_exact, sums_are_safe
from graphmodels.solving.route import Route
from graphmodels.solving.ties import TieBreak, least_possible_costs, second_costs


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Route):
    """A best route through a graph, or the fact that there is none. It is a Route, and more.

    Attributes
    ----------
    backend
        The library that found it: "scipy" or "networkx".
    tie_cost
        The route's second cost, if `solve` was given a `tie_break`.
    """

    backend: str = "scipy"
    tie_cost: int | float | None = None
    #: Computes the distances, when they are first asked for.
    _measure: Callable[[], Floats] = field(kw_only=True)

    @property
    def found(self) -> bool:
        return self.cost is not None

    @cached_property
    def distances(self) -> Floats:
        """The least cost from a start to each state, in the graph's shape; inf if unreachable."""
        if not self._is_proven.all():
            question = "`distances` (`proven_distances` has the part that is sure)"
            self.graph._frontier.require_empty(question)
        return self._from_start.reshape(self.graph.shape)

    @cached_property
    def proven_distances(self) -> Floats:
        """The same, with NaN wherever the missing part of a partial graph could change them."""
        proven = np.where(self._is_proven, self._from_start, np.nan)
        return frozen(proven.reshape(self.graph.shape))

    @cached_property
    def to_goal(self) -> Floats:
        """The least cost from each state to a goal, or inf, shaped like `distances`."""
        self.graph._frontier.require_empty("`to_goal`")
        return self._to_goal.reshape(self.graph.shape)

    @cached_property
    def on_best_route(self) -> Mask:
        """Which states lie on any best route, shaped like `distances`. Free detours count."""
        if not self._knows_all_best_routes:
            self.graph._frontier.require_empty("which routes are best")
        return self._on_best.reshape(self.graph.shape)

    def count_routes(self) -> int:
        """Count the best routes, exactly.

        A route is a sequence of states in which none comes twice. So parallel moves count once,
        and a cycle that costs nothing adds only the ways through it.

        Returns
        -------
        int

        Raises
        ------
        TooLargeError
            If free cycles hold more than 200,000 ways, which can only be counted one by one.

        Examples
        --------
        >>> solve(models.entry_costs([[1] * 40] * 40)).count_routes()
        27217014869199032015600
        """
        if not self.found:
            return 0
        return count_paths(self._best_graph)

    def routes(self) -> Iterator[Route]:
        """Give each of the routes that `count_routes` counts, lazily.

        Returns
        -------
        iterator of Route

        Examples
        --------
        >>> sorted(route.moves for route in solve(models.entry_costs([[1, 1], [1, 1]])).routes())
        [('down', 'right'), ('right', 'down')]
        """
        paths = all_paths(self._best_graph) if self.found else ()
        return (Route(self.graph, cost_of(self.graph, path), frozen(path)) for path in paths)

    def state_columns(self) -> Columns:
        """List the graph's states as columns, with what the solution knows of each.

        Returns
        -------
        dict of numpy.ndarray
            Those of `StateGraph.state_columns`; `distance`, as in `proven_distances`; `step`, the
            state's position on this route or -1; and `on_best_route`, unless the missing part of a
            partial graph could change that.

        Examples
        --------
        >>> solve(models.entry_costs([[0, 7]])).state_columns()["distance"]
        array([0., 7.])
        """
        steps = np.full(self.graph.n_states, -1)
        steps[self.path] = np.arange(len(self.path))
        table = self.graph.state_columns()
        table["distance"] = self.proven_distances.flatten()
        table["step"] = steps
        if self._knows_all_best_routes:
            table["on_best_route"] = self._on_best.copy()
        return table

    def edge_columns(self) -> Columns:
        """List the graph's edges as columns, with what the solution knows of each.

        Returns
        -------
        dict of numpy.ndarray
            Those of `StateGraph.edge_columns`; `tight`, for the edges that are proven a cheapest
            way into their targets; and `on_best_route`, as for the states.

        Examples
        --------
        >>> solve(models.entry_costs([[0, 7]])).edge_columns()["tight"]
        array([ True, False])
        """
        edges = self.graph._edges.all()
        table = columns.edge_columns(self.graph, edges)
        table["tight"] = self._is_tight(edges)
        if self._knows_all_best_routes:
            table["on_best_route"] = table["tight"] & self._on_best[edges.targets]
        return table

    def __repr__(self) -> str:
        return f"<Solution: {self._summary}, by {self.backend}>"

    def _repr_html_(self) -> str:
        from graphmodels.views.notebook import solution_html

        return solution_html(self)

    # The members below are for the rest of the package. Their arrays are flat. They speak of the
    # graph as it is, and refuse nothing if it is partial.

    @cached_property
    def _from_start(self) -> Floats:
        distances = frozen(self._measure())
        _warn_if_inexact(self.graph, distances, backward=False)
        return distances

    @cached_property
    def _to_goal(self) -> Floats:
        distances = frozen(get_backend(self.backend).distances_to_goal(self.graph))
        _warn_if_inexact(self.graph, distances, backward=True)
        return distances

    @cached_property
    def _is_proven(self) -> Mask:
        """Which of the distances from the start are the true ones."""
        return frozen(self.graph._frontier.is_proven(self._from_start))

    @property
    def _knows_all_best_routes(self) -> bool:
        graph = self.graph
        if self.cost is None or not graph.partial:
            return True
        return not len(graph._frontier.could_match(self.cost, self._from_start, graph._costs))

    def _could_be_beaten(self, cost: float) -> bool:
        """Say whether a route that the graph lacks could be cheaper than `cost`."""
        graph = self.graph
        if not graph.partial:
            return False
        return len(graph._frontier.could_beat(cost, self._from_start, graph._costs)) > 0

    def _is_tight(self, edges: EdgeBatch) -> Mask:
        """Say which edges are proven a cheapest way into their targets."""
        is_reached = np.isfinite(self._from_start[edges.targets])
        is_known: Mask = is_reached & self._is_proven[edges.targets]
        return is_known & self.graph._costs.is_tight(edges, self._from_start)

    @cached_property
    def _on_best(self) -> Mask:
        if self.cost is None:
            return frozen(np.zeros(self.graph.n_states, bool))
        return frozen(self.graph._costs.is_on_best(self._from_start, self._to_goal, self.cost))

    @cached_property
    def _best_moves(self) -> EdgeBatch:
        """Every move that a best route makes, parallel ones included."""
        on_best = self.on_best_route.ravel()  # this refuses if some of those routes are missing
        moves = self.graph._moves.leaving(np.flatnonzero(on_best))
        is_tight = self.graph._costs.is_tight(moves, self._from_start)
        return moves.where(on_best[moves.targets] & is_tight)

    @cached_property
    def _best_graph(self) -> StateGraph:
        """The graph of the best routes alone."""
        graph = with_moves(self.graph, self._best_moves, self.graph._costs)
        is_nearest = graph._costs.at_most(self._from_start[graph.goals], self.cost)
        return replace(graph, goals=graph.goals[is_nearest])


def solve(
    graph: StateGraph | Model, backend: str = "scipy", *, tie_break: TieBreak | None = None
) -> Solution:
    """Find a cheapest route from any start to any goal.

    Which of several equally cheap routes comes back is not specified.

    Parameters
    ----------
    graph
        A graph, or a model, which is compiled first.
    backend
        "scipy" or "networkx".
    tie_break
        A second cost, which decides exactly among the cheapest routes: "moves" for their number,
        a dict of costs by move name, a function ``(state, to)`` of each step, or the name of an
        attribute of a network's edges.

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
    cost = cost_of(graph, path)
    solution = Solution(graph, cost, frozen(path), backend=backend, _measure=measure)
    # A partial graph was built far enough to prove the route between the ends that it had then.
    # But `with_ends` may have changed them since.
    if cost is None or solution._could_be_beaten(cost):
        graph._frontier.require_empty("the best route between these ends")
    if tie_break is None or not solution.found:
        return solution
    return _with_tie_broken(solution, tie_break)


def _with_tie_broken(first: Solution, tie_break: TieBreak) -> Solution:
    """Search again, on the moves of the best routes alone and by their second cost."""
    graph = first.graph
    second = _solve_again(first, second_costs(graph, first._best_moves, tie_break))
    # A graph from a file may have lost parallel moves. That matters only to costs by move name,
    # since nothing else tells two moves between the same states apart.
    if graph._may_lack_parallel and isinstance(tie_break, Mapping) and second.cost:
        bound = _solve_again(first, least_possible_costs(graph, first._best_moves, tie_break))
        if second.graph._costs.exceeds(second.cost, bound.cost):
            raise GraphModelsError(
                "this graph's file kept only one of any parallel moves, and a lost one could "
                "change a tie-break by move name: export the graph again from its model"
            )
    first_costs = graph._moves.along(second.path).weights
    return replace(
        first,
        cost=cost_of(graph, second.path),
        path=second.path,
        tie_cost=second.cost,
        _chosen_steps=second._steps._replace(weights=first_costs),
    )


def _solve_again(first: Solution, costs: Array) -> Solution:
    """Find the best of the best routes, given a new cost for each of their moves."""
    moves = first._best_moves._replace(weights=costs.astype(float))
    graph = with_moves(first._best_graph, moves, CostRules(whole=costs.dtype.kind != "f"))
    return solve(graph, first.backend)


def _warn_if_inexact(graph: StateGraph, distances: Floats, *, backward: bool) -> None:
    sources = graph.goals if backward else graph.starts
    if sums_are_safe(graph) or not len(sources):
        return
    try:
        require_exact(graph, sources, np.arange(graph.n_states), distances, backward=backward)
    except TooLargeError as error:
        warn(f"the largest distances are wrong: {error}")
