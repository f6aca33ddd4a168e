"""Is someone's route legal, and how far is it from the best?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csgraph

from graphmodels.arrays import Array, Floats
from graphmodels.errors import InputError, ModelError, unknown
from graphmodels.modeling.audit import landings
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import graph_of
from graphmodels.modeling.space import describe
from graphmodels.modeling.table import as_matrix
from graphmodels.solving.solution import at_most, solve
from graphmodels.solving.with_scipy import best_path
from graphmodels.text import plural

#: A state's id, its values by name (all or some), or its values in order: a cell, for instance.
Place = int | Mapping[str, object] | Sequence[object]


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
        implied = f", with {plural(self.implied, 'unlisted move')} on the spot" * bool(self.implied)
        standing = f"{self.excess} more than the best, {self.best}" if self.excess else "the best"
        return f"legal{implied}; it costs {self.cost}, which is {standing}"


def compare_route(
    graph: StateGraph, route: Iterable[Place] | None, *, axes: Sequence[str] | None = None
) -> RouteComparison:
    """Judge a route that lists both its ends. None, or an empty one, claims that there is none.

    Values in order follow `axes`; by default two values are a cell, and more follow the graph's
    axes. What an entry leaves out is filled in as cheaply as possible.
    """
    graph = graph_of(graph)
    if isinstance(route, str) or not isinstance(route, Iterable | None):
        raise InputError(f"a route is a list of cells or states, or None; not {route!r:.60}")
    best, listed = solve(graph).cost, () if route is None else route
    places = [_named(graph, place, axes, step) for step, place in enumerate(listed)]
    if not places:
        return (
            RouteComparison(best) if best is None else RouteComparison(best, None, 0, "it is empty")
        )
    options = [_matching(graph, place) for place in places]
    steps = np.repeat(np.arange(len(places)), [len(ids) for ids in options])
    states = np.concatenate(options)
    starts = np.flatnonzero((steps == 0) & np.isin(states, graph.starts))
    if not len(starts):
        start = graph.space.label(graph.starts[0])
        reason = f"it begins at {describe(places[0])}, but a start is {start}"
        return RouteComparison(best, None, 0, reason)
    costs, parents = _follow(graph, steps, states, starts)
    reached = int(steps[np.isfinite(costs)].max())
    if reached < len(places) - 1:
        source = states[np.where(steps == reached, costs, np.inf).argmin()]
        return RouteComparison(
            best, None, reached + 1, _why_not(graph, source, places[reached + 1])
        )
    path = best_path(
        np.flatnonzero((steps == reached) & np.isin(states, graph.goals)), costs, parents
    )
    if not len(path):
        return RouteComparison(
            best, None, reached, f"it ends at {describe(places[-1])}, short of a goal"
        )
    assert best is not None  # this route is one
    cost = graph.table.number(costs[path[-1]])
    excess = 0 if cost <= at_most(graph, best) else cost - best
    return RouteComparison(best, cost, excess=excess, implied=len(path) - len(places))


def _named(
    graph: StateGraph, place: Place, axes: Sequence[str] | None, step: int
) -> Mapping[str, object]:
    space = graph.space
    if isinstance(place, int | np.integer) and not axes:
        return graph.state(int(place))
    if not isinstance(place, Mapping):
        values = (
            list(place) if isinstance(place, Iterable) and not isinstance(place, str) else [place]
        )
        cell = [space.names[i] for i in space.plane]
        names = axes or (cell if len(values) == len(cell) else space.names)
        if len(values) != len(names):
            raise InputError(
                f"step {step} has {plural(len(values), 'value')}, not {', '.join(names)}"
            )
        place = dict(zip(names, values, strict=True))
    for name in place.keys() - space.names:
        raise InputError(f"step {step}: {unknown('axis', name, space.names)}")
    return place


def _matching(graph: StateGraph, place: Mapping[str, object]) -> Array:
    try:
        return graph.space.matching(place)
    except ModelError:  # off an axis: an illegal step, and not a mistake in the call
        return np.zeros(0, np.int64)


def _follow(graph: StateGraph, steps: Array, states: Array, starts: Array) -> tuple[Floats, Array]:
    """Search the (entry, state) pairs, whose edges stay within an entry or go to the next."""
    span = graph.n_states + 1
    keys = steps * span + states
    wanted = np.hstack(
        [(steps[:, None] + ahead) * span + graph.table.targets[states] for ahead in (0, 1)]
    )
    targets = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    _, *cell = graph.space.locate(states)
    if not {"row", "col"} <= set(graph.space.names):
        cell = []
    exists = keys[targets] == wanted
    for index in cell:  # a move may go unlisted only if it stays on its cell
        exists &= (steps[targets] > steps[:, None]) | (index[targets] == index[:, None])
    weights = np.tile(graph.table.costs[states], 2)[exists]
    indptr = np.concatenate([[0], exists.sum(axis=1).cumsum()], dtype=np.int32)
    matrix = as_matrix(weights, targets[exists].astype(np.int32), indptr)
    return csgraph.dijkstra(matrix, indices=starts, min_only=True, return_predecessors=True)[:2]


def _why_not(graph: StateGraph, source: int, place: Mapping[str, object]) -> str:
    """Ask the model about the move that comes nearest to what the route wants."""
    space = graph.space
    attempt = f"from {space.label(source)} to {describe(place)}"
    try:
        wanted = {name: space[name].number(value) for name, value in place.items()}
    except ModelError as error:
        return f"{attempt}: {error.cause}"
    moves = landings(space, graph.successors, source) if graph.successors else None
    for move, lands, allowed, _ in moves or []:
        if all(lands[name] == wanted[name] for name in wanted.keys() & {"row", "col"} or wanted):
            for axis in space.axes:
                if lands[axis.name] not in axis.numbers:
                    effect = f"{axis.name}={lands[axis.name]}, off the axis {axis}"
                    return f"{attempt}: {str(move.name)!r} would make {effect}"
            if not allowed:
                return f"{attempt}: the move {str(move.name)!r} is not allowed there"
    ways = [f"{edge.move} to {describe(edge.target)}" for edge in graph.moves_from(source)]
    return f"no move leads {attempt}; its moves are: {'; '.join(ways) or 'none'}"
