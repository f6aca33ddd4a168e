"""Is someone's route legal, and how far is it from the best?"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.compare.route_entries import Entry, read_entry
from graphmodels.compare.route_graph import RouteGraph
from graphmodels.errors import InputError, ModelError
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph, named_edges
from graphmodels.modeling.model import graph_of
from graphmodels.modeling.shortest_paths import ShortestPathTree, shortest_path_tree
from graphmodels.places.locating import place_of
from graphmodels.solving.solution import Solution, solve
from graphmodels.text import plural

#: How many of a state's moves are listed, to say why a step from it is illegal.
_MAX_LISTED_MOVES = 12


@dataclass(frozen=True)
class RouteComparison:
    """`step` is the first entry that cannot be reached (the start is entry 0), and `reason` why.

    `implied` counts the moves on the spot, such as turns, that the route needs but does not list.
    """

    best: float | None
    cost: float | None = None
    step: int | None = None
    reason: str | None = None
    excess: float | None = None
    implied: int = 0

    @property
    def legal(self) -> bool:
        return self.reason is None

    @property
    def ok(self) -> bool:
        return self.legal and not self.excess

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, "legal": self.legal, **vars(self)}

    def __str__(self) -> str:
        if not self.legal:
            return f"illegal at step {self.step}: {self.reason}"
        if self.cost is None:
            return "right: there is no route"
        verdict = "legal"
        if self.implied:
            verdict += f", with {plural(self.implied, 'unlisted move')} on the spot"
        standing = f"{self.excess} more than the best, {self.best}" if self.excess else "the best"
        return f"{verdict}; it costs {self.cost}, which is {standing}"


def compare_route(
    graph: StateGraph, route: Iterable[Entry] | None, *, axes: Sequence[str] | None = None
) -> RouteComparison:
    """Say whether someone's route is legal, and how far it is from the best.

    Parameters
    ----------
    graph
        A graph, or a model.
    route
        Cells, nodes, states or ids, both ends included. What an entry leaves out is filled in as
        cheaply as possible. None, or an empty list, claims that there is no route.
    axes
        The order of each entry's values. By default two are a cell, and more follow the graph.

    Returns
    -------
    RouteComparison

    Raises
    ------
    InputError
        If an entry is no place in this graph's terms.

    Examples
    --------
    >>> print(compare_route(models.entry_costs([[1, 9], [2, 3]]), [(0, 0), (0, 1), (1, 1)]))
    legal; it costs 12, which is 7 more than the best, 5
    """
    graph = graph_of(graph)
    if route is None:
        route = []
    if isinstance(route, str) or not isinstance(route, Iterable):
        raise InputError(f"a route is a list of cells or states, or None; not {route!r:.60}")
    comparison, _ = judged_route(solve(graph), route, axes)
    return comparison


def judged_route(
    solution: Solution, listed: Iterable[Entry], axes: Sequence[str] | None = None
) -> tuple[RouteComparison, Array]:
    """Return the verdict on a route, and the ids of its states. An illegal route has no ids."""
    graph = solution.graph
    entries = [read_entry(graph, entry, axes, step) for step, entry in enumerate(listed)]
    if not entries:
        if solution.cost is None:
            return RouteComparison(best=None), solution.path
        return _illegal(solution, step=0, reason="it is empty")

    route_graph = RouteGraph(graph, entries)
    starts = route_graph.nodes_at(step=0, among=graph.starts)
    if not len(starts):
        start = graph._numbering.label(graph.starts[0])
        reason = f"it begins at {describe(entries[0])}, but a start is {start}"
        return _illegal(solution, step=0, reason=reason)

    tree = shortest_path_tree(route_graph.matrix(), starts)
    last_step = len(entries) - 1
    last_reached = int(route_graph.steps[np.isfinite(tree.distances)].max())
    if last_reached < last_step:
        _require_expanded(graph, route_graph, tree, cost=np.inf)
        source = route_graph.cheapest_state(last_reached, tree.distances)
        reason = _why_no_move(graph, source, entries[last_reached + 1])
        return _illegal(solution, step=last_reached + 1, reason=reason)

    path = tree.path_to_nearest(route_graph.nodes_at(last_step, among=graph.goals))
    if not len(path):
        _require_expanded(graph, route_graph, tree, cost=np.inf)
        reason = f"it ends at {describe(entries[-1])}, short of a goal"
        return _illegal(solution, step=last_step, reason=reason)
    cost = tree.distances[path[-1]]
    comparison = _legal(solution, cost=cost, implied=len(path) - len(entries))
    if comparison.excess:
        _require_expanded(graph, route_graph, tree, cost=cost)
    return comparison, route_graph.states[path]


def _illegal(solution: Solution, *, step: int, reason: str) -> tuple[RouteComparison, Array]:
    no_ids = solution.path[:0]
    return RouteComparison(best=solution.cost, step=step, reason=reason), no_ids


def _legal(solution: Solution, *, cost: float, implied: int) -> RouteComparison:
    best = solution.cost
    assert best is not None  # There is a route, since theirs is one.
    rules = solution.graph._costs
    cost = rules.plain(cost)
    excess = 0 if rules.at_most(cost, best) else cost - best
    return RouteComparison(best=best, cost=cost, excess=excess, implied=implied)


def _require_expanded(
    graph: StateGraph, route_graph: RouteGraph, tree: ShortestPathTree, *, cost: float
) -> None:
    """Refuse to find fault if moves that the graph lacks could give the route a lower `cost`."""
    reached_states = route_graph.states[tree.distances < cost]
    if graph._frontier.includes(reached_states).any():
        graph._frontier.require_empty("whether this route is legal, and what it costs")


def _why_no_move(graph: StateGraph, source: int, entry: Entry) -> str:
    """Say why no move leads from a state to the next entry."""
    wanted_move = f"from {graph._numbering.label(source)} to {describe(entry)}"
    try:
        wanted_numbers = _numbers_of(graph, entry)
    except ModelError as error:
        return f"{wanted_move}: {error.cause}"

    obstacle = _obstacle_towards(graph, source, wanted_numbers)
    if obstacle:
        return f"{wanted_move}: {obstacle}"

    edges = named_edges(graph, graph._edges.leaving(np.array([source])))
    moves = [f"{edge.move} to {describe(edge.target)}" for edge in edges[:_MAX_LISTED_MOVES]]
    return f"no move leads {wanted_move}; its moves are: {'; '.join(moves) or 'none'}"


def _numbers_of(graph: StateGraph, entry: Entry) -> dict[str, int]:
    """Return an entry's number on each axis that it names. Raise if a value is off its axis."""
    if not graph.axes:
        return {}
    axes = graph._numbering.axes
    return {name: axes[name]._number(value) for name, value in entry.items()}


def _obstacle_towards(graph: StateGraph, source: int, wanted: dict[str, int]) -> str | None:
    """Ask the model for a move that heads for the wanted values, and say what prevents it."""
    if graph._moves_alone is None:
        return None
    # Where the entry names a spot, a move only has to head for that. The model's obstacle is
    # often on another axis, as when no more walls may be broken.
    spot_names = wanted.keys() & place_of(graph).names
    names = spot_names or wanted.keys()
    for move in graph._moves_alone(source) or []:
        heads_there = all(move.state[name] == wanted[name] for name in names)
        if heads_there and move.obstacle:
            return move.obstacle
    return None
