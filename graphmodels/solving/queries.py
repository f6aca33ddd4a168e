"""Many queries on one graph, in as few searches as they allow.

A *query* is a start and a goal. Each may stand for several states, whose ids are the query's
*sources* and *targets*. Queries that share a start share one search, and so can those that share a
goal, if the search runs backwards.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.ends import (
    as_start,
    check_arrivals,
    check_ids,
    leaves_axes_open,
    states_of,
)
from graphmodels.modeling.explored_numbering import ExploredNumbering
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import Model, graph_of
from graphmodels.modeling.shortest_paths import distances_from, distances_from_each, reversed_edges
from graphmodels.solving.exactness import require_exact, sums_are_safe
from graphmodels.solving.hubs import are_hubs_faster, costs_by_hubs

#: csgraph is asked for this many distances at once, so that small graphs share its fixed cost.
_DISTANCES_IN_A_CALL = 1 << 17
#: Searching backwards needs the transposed matrix, so it must spare this many times the searches.
_BACKWARD_GAIN = 2

States = Iterable[Any]


def costs_between(graph: StateGraph | Model, starts: States, goals: States) -> Floats:
    """Find the least costs between many pairs of ends. The graph's own ends play no part.

    Parameters
    ----------
    graph
        A graph, or a model.
    starts, goals
        Equally many ends. Each is a state's id, or values by axis such as ``{"node": 7}``, where
        an axis left out may hold anything. On `models.turns`, a start that leaves `last` out has
        no road behind it.

    Returns
    -------
    numpy.ndarray
        The least cost from any state of ``starts[i]`` to any of ``goals[i]``; inf where there is
        no route.

    Raises
    ------
    ModelError
        If a start stands for a state that a reachable graph lacks.
    TooLargeError
        If a cost is too large for float64 to hold.

    Examples
    --------
    >>> costs_between(models.entry_costs([[1, 2, 4]]), [0, 2], [2, 0])
    array([6., 3.])
    >>> town = models.turns(nx.path_graph("abc"), None, u_turn=None, start="a")
    >>> costs_between(town, [{"node": "c"}], [{"node": "a"}])
    array([2.])
    """
    graph = graph_of(graph)
    graph._frontier.require_empty("the costs between other states")
    starts = _listed(starts, "starts")
    goals = _listed(goals, "goals")
    if len(starts) != len(goals):
        raise GraphModelsError(f"there are {len(starts)} starts, but {len(goals)} goals")
    check_ids(graph._numbering, [*starts, *goals])
    if isinstance(graph._numbering, ExploredNumbering):
        graph._numbering.check_numbers([*starts, *goals])
    sources = _sources(graph, starts)
    targets = _targets(graph, goals)
    costs = _least_costs(graph, sources, targets)
    if not sums_are_safe(graph):
        for own_sources, own_targets, cost in zip(sources, targets, costs, strict=True):
            require_exact(graph, own_sources, own_targets, np.full(len(own_targets), cost))
    return costs


def _listed(ends: States, name: str) -> list[Any]:
    if isinstance(ends, str | Mapping) or not np.iterable(ends):
        raise GraphModelsError(f"{name} is a list, with one for each query: write [{ends!r:.80}]")
    return list(ends)


def _sources(graph: StateGraph, starts: list[Any]) -> list[Array]:
    """Return each start's states. The graph must hold all, since any might be the best."""
    numbering = graph._numbering
    # Any other iterable is one state here, and not a list of selectors.
    starts = [as_start(numbering.axes, end) if isinstance(end, Mapping) else end for end in starts]
    sources = states_of(numbering, starts)
    for start, ids in zip(starts, sources, strict=True):
        if leaves_axes_open(numbering.axes, start):
            numbering.require_all(start, ids)
        elif not len(ids):
            raise numbering.missing_state_error(start)
    return sources


def _targets(graph: StateGraph, goals: list[Any]) -> list[Array]:
    """Return those of each goal's states that the graph holds."""
    numbering = graph._numbering
    targets = states_of(numbering, goals)
    # A goal that gives every axis may leave out some ways to arrive at its node, so we warn.
    single_targets = [
        ids[0]
        for goal, ids in zip(goals, targets, strict=True)
        if len(ids) and not leaves_axes_open(numbering.axes, goal)
    ]
    check_arrivals(numbering, np.array(single_targets, int))
    return targets


def _least_costs(graph: StateGraph, sources: list[Array], targets: list[Array]) -> Floats:
    """Return the least cost from any of ``sources[i]`` to any of ``targets[i]``."""
    costs = np.full(len(sources), np.inf)  # this stays for a goal that the graph lacks
    between_states = []
    between_groups = []
    for query, (own_sources, own_targets) in enumerate(zip(sources, targets, strict=True)):
        if len(own_sources) == len(own_targets) == 1:
            between_states.append(query)
        elif len(own_targets):
            between_groups.append(query)
    costs[between_states] = _between_states(
        graph,
        sources=np.array([sources[query][0] for query in between_states], int),
        targets=np.array([targets[query][0] for query in between_states], int),
    )
    costs[between_groups] = _between_groups(
        graph,
        sources=[sources[query] for query in between_groups],
        targets=[targets[query] for query in between_groups],
    )
    return costs


def _between_states(graph: StateGraph, sources: Array, targets: Array) -> Floats:
    """Answer queries whose ends are single states: by hubs if that pays, and the rest in full."""
    costs = np.full(len(sources), np.nan)
    if are_hubs_faster(graph, sources, targets):
        costs = costs_by_hubs(graph, sources, targets)
    is_unanswered = np.isnan(costs)
    costs[is_unanswered] = _by_full_searches(graph, sources[is_unanswered], targets[is_unanswered])
    return costs


def _by_full_searches(graph: StateGraph, sources: Array, targets: Array) -> Floats:
    """Search once from each start, or backwards from each goal if those are far fewer."""
    matrix = graph._moves.matrix
    if _BACKWARD_GAIN * len(set(targets.tolist())) < len(set(sources.tolist())):
        matrix = reversed_edges(matrix)
        sources, targets = targets, sources
    costs = np.empty(len(sources))
    roots = np.unique(sources)
    roots_in_a_call = max(1, _DISTANCES_IN_A_CALL // graph.n_states)
    for first in range(0, len(roots), roots_in_a_call):
        batch = roots[first : first + roots_in_a_call]
        distances = distances_from_each(matrix, batch)
        is_in_batch = (batch[0] <= sources) & (sources <= batch[-1])
        rows = batch.searchsorted(sources[is_in_batch])
        costs[is_in_batch] = distances[rows, targets[is_in_batch]]
    return costs


def _between_groups(
    graph: StateGraph, sources: Sequence[Array], targets: Sequence[Array]
) -> Floats:
    """Answer queries whose ends hold several states. A search leaves from all those of one end."""
    matrix = graph._moves.matrix
    searches = _queries_by_end(sources)
    backward_searches = _queries_by_end(targets)
    if _BACKWARD_GAIN * len(backward_searches) < len(searches):
        matrix = reversed_edges(matrix)
        searches = backward_searches
        sources, targets = targets, sources
    costs = np.empty(len(sources))
    for queries in searches:
        distances = distances_from(matrix, sources[queries[0]])
        costs[queries] = [distances[targets[query]].min() for query in queries]
    return costs


def _queries_by_end(ends: Sequence[Array]) -> list[list[int]]:
    """Return the queries, in groups that share an end."""
    queries: dict[bytes, list[int]] = {}
    for query, ids in enumerate(ends):
        queries.setdefault(ids.astype(np.int64).tobytes(), []).append(query)
    return list(queries.values())
