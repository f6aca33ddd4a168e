"""Is someone's route legal, and how far is it from the best?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphmodels.arrays import Array, positions_in
from graphmodels.errors import InputError, ModelError, unknown
from graphmodels.modeling.axes import describe
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.graph import StateGraph, id_of, named_edges
from graphmodels.modeling.model import graph_of
from graphmodels.modeling.shortest_paths import ShortestPathTree, shortest_path_tree
from graphmodels.places.locating import place_of
from graphmodels.solving.solution import Solution, solve
from graphmodels.text import plural

#: A state's id, its values by name (all or some), its values in order (a cell, say), or a node.
Entry = Any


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
        unlisted = plural(self.implied, "unlisted move")
        implied = f", with {unlisted} on the spot" if self.implied else ""
        standing = f"{self.excess} more than the best, {self.best}" if self.excess else "the best"
        return f"legal{implied}; it costs {self.cost}, which is {standing}"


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
    if isinstance(route, str) or not isinstance(route, Iterable | None):
        raise InputError(f"a route is a list of cells or states, or None; not {route!r:.60}")
    return judged_route(solve(graph), () if route is None else route, axes)[0]


def judged_route(
    solution: Solution, listed: Iterable[Entry], axes: Sequence[str] | None = None
) -> tuple[RouteComparison, Array]:
    """The verdict, and the ids of the states that a legal route passes."""
    graph, best = solution.graph, solution.cost
    places = [_named(graph, place, axes, step) for step, place in enumerate(listed)]

    def illegal(step: int, reason: str) -> tuple[RouteComparison, Array]:
        return RouteComparison(best, None, step, reason), solution.path[:0]

    if not places:
        return (RouteComparison(best), solution.path) if best is None else illegal(0, "it is empty")
    options = [_matching(graph, place) for place in places]
    steps = np.repeat(np.arange(len(places)), [len(ids) for ids in options])
    states = np.concatenate(options)
    starts = np.flatnonzero((steps == 0) & np.isin(states, graph.starts))
    if not len(starts):
        start = graph._numbering.label(graph.starts[0])
        return illegal(0, f"it begins at {describe(places[0])}, but a start is {start}")
    tree = _follow(graph, steps, states, starts)
    costs = tree.distances
    reached = int(steps[np.isfinite(costs)].max())
    if reached < len(places) - 1:
        if graph._frontier.includes(states[np.isfinite(costs)]).any():
            graph._frontier.require_empty("whether this route is legal")
        source = states[np.where(steps == reached, costs, np.inf).argmin()]
        return illegal(reached + 1, _why_not(graph, source, places[reached + 1]))
    ends = np.flatnonzero((steps == reached) & np.isin(states, graph.goals))
    if not len(path := tree.path_to_nearest(ends)):
        return illegal(reached, f"it ends at {describe(places[-1])}, short of a goal")
    assert best is not None  # this route is one
    cost = graph._costs.plain(costs[path[-1]])
    excess = 0 if graph._costs.at_most(cost, best) else cost - best
    return RouteComparison(best, cost, excess=excess, implied=len(path) - len(places)), states[path]


def _named(graph: StateGraph, place: Entry, axes: Sequence[str] | None, step: int) -> Any:
    if not graph.axes:
        return _tupled(place)
    place = _whole(place)
    nodes = graph._numbering.axes.network_axis
    if nodes and not axes and not isinstance(place, Mapping):
        node = _tupled(place)
        if not isinstance(node, tuple) or node in nodes.labels:
            return {nodes.name: node}
        if len(node) == 1:
            return {nodes.name: node[0]}
        nodes_are_tuples = isinstance(nodes.values[0], tuple)
        if nodes_are_tuples and len(node) != len(graph.axes):
            return {nodes.name: node}
    if isinstance(place, int | np.integer) and not axes:
        return graph.state(int(place))
    if not isinstance(place, Mapping):
        values = (
            list(place) if isinstance(place, Iterable) and not isinstance(place, str) else [place]
        )
        cell = place_of(graph).names
        names = axes or (cell if len(values) == len(cell) else graph._axis_names)
        if len(values) != len(names):
            raise InputError(
                f"step {step} has {plural(len(values), 'value')}, not {', '.join(names)}"
            )
        place = dict(zip(names, values, strict=True))
    for name in place.keys() - graph._axis_names:
        raise InputError(f"step {step}: {unknown('axis', name, graph._axis_names)}")
    return place


def _whole(place: Entry) -> Entry:
    """An entry with its whole floats as ints. JSON and arrays of floats hold 1 as 1.0."""
    if isinstance(place, float | np.floating) and place.is_integer():
        return int(place)
    if isinstance(place, Mapping):
        return {name: _whole(value) for name, value in place.items()}
    if isinstance(place, list | tuple):
        return tuple(map(_whole, place))
    if isinstance(place, np.ndarray):
        return _whole(place.tolist())
    return place


def _tupled(value: Any) -> Any:
    """JSON's lists, as the tuples that they were."""
    return tuple(map(_tupled, value)) if isinstance(value, list) else value


def _matching(graph: StateGraph, place: Any) -> Array:
    try:
        if not graph.axes:
            return np.array([id_of(graph, place)])
        return graph._numbering.matching(place)
    except ModelError:  # off an axis: an illegal step, and not a mistake in the call
        return np.zeros(0, np.int64)


def _follow(graph: StateGraph, steps: Array, states: Array, starts: Array) -> ShortestPathTree:
    """Search the (entry, state) pairs, whose edges stay within an entry or go to the next."""
    keys = steps * graph.n_states + states
    moves = graph._moves.leaving(known := np.unique(states))
    counts = np.bincount(known.searchsorted(moves.sources), minlength=len(known))
    edges = graph._moves.leaving(states)
    sources = np.repeat(np.arange(len(states)), counts[known.searchsorted(states)])
    wanted = (steps[sources, None] + [0, 1]) * graph.n_states + edges.targets[:, None]
    targets = positions_in(keys, wanted)
    exists = targets >= 0
    if (grid := place_of(graph)).declared:  # a move may go unlisted only if it stays on its spot
        exists[:, 0] &= grid.spots(edges.sources) == grid.spots(edges.targets)
    kept = exists.nonzero()[0]
    indptr = sources[kept].searchsorted(np.arange(len(states) + 1)).astype(np.int32)
    matrix = as_matrix(edges.weights[kept], targets[exists].astype(np.int32), indptr)
    return shortest_path_tree(matrix, starts)


def _why_not(graph: StateGraph, source: int, place: Any) -> str:
    """Ask the model about the move that comes nearest to what the route wants."""
    attempt = f"from {graph._numbering.label(source)} to {describe(place)}"
    try:
        wanted = {
            name: graph._numbering.axes[name]._number(value)
            for name, value in (place.items() if graph.axes else ())
        }
    except ModelError as error:
        return f"{attempt}: {error.cause}"
    for move in (graph._moves_alone and graph._moves_alone(source)) or []:
        aimed = all(
            move.state[n] == wanted[n] for n in wanted.keys() & place_of(graph).names or wanted
        )
        if aimed and move.obstacle:
            return f"{attempt}: {move.obstacle}"
    ways = [
        f"{edge.move} to {describe(edge.target)}"
        for edge in named_edges(graph, graph._edges.leaving(np.array([source])))
    ]
    return f"no move leads {attempt}; its moves are: {'; '.join(ways[:12]) or 'none'}"
