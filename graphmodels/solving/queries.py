"""Many queries on one graph, in as few searches as they allow."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import csgraph

from graphmodels.arrays import Array, Floats
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import Model, graph_of
from graphmodels.solving.exactness import is_safe, require_exact
from graphmodels.solving.hubs import by_hubs, hubs_pay

_DISTANCES = 1 << 17  # asked of csgraph in one call, so that small graphs share its fixed cost

States = Iterable[Any]


def costs_between(graph: StateGraph | Model, starts: States, goals: States) -> Floats:
    """Find the least costs between many pairs of states. The graph's own ends play no part.

    Parameters
    ----------
    graph
        A graph, or a model.
    starts, goals
        Equally many states, by id or by values.

    Returns
    -------
    numpy.ndarray
        The cost from ``starts[i]`` to ``goals[i]``; inf where there is no route.

    Raises
    ------
    TooLargeError
        If a cost is too large for float64 to hold.

    Examples
    --------
    >>> costs_between(models.entry_costs([[1, 2, 4]]), [0, 2], [2, 0])
    array([6., 3.])
    """
    graph = graph_of(graph)
    graph.require_whole("the costs between other states")
    sources = np.array([graph.resolve(state) for state in starts], int)
    targets = np.array([graph.numbering.lookup(state) for state in goals], int)
    if len(sources) != len(targets):
        raise GraphModelsError(f"there are {len(sources)} starts, but {len(targets)} goals")
    absent = targets < 0  # what the starts never reached, no state of the graph reaches
    targets[absent] = sources[absent]
    costs = np.full(len(sources), np.nan)
    if hubs_pay(graph, sources, targets):
        costs = by_hubs(graph, sources, targets)
    left = np.isnan(costs)
    costs[left] = _by_full_searches(graph, sources[left], targets[left])
    if not is_safe(graph):
        for query in np.arange(len(costs))[:, None]:
            require_exact(graph, sources[query], targets[query], costs[query])
    costs[absent] = np.inf
    return costs


def _by_full_searches(graph: StateGraph, sources: Array, targets: Array) -> Floats:
    """One search from each start, or backwards from each goal if those are far fewer."""
    matrix, costs = graph.matrix, np.empty(len(sources))
    if 2 * len(set(targets.tolist())) < len(set(sources.tolist())):
        matrix, sources, targets = matrix.T.tocsr(), targets, sources
    roots, count = np.unique(sources), max(1, _DISTANCES // graph.n_states)
    for first in range(0, len(roots), count):
        some = roots[first : first + count]
        own = (some[0] <= sources) & (sources <= some[-1])
        distances = csgraph.dijkstra(matrix, indices=some)
        costs[own] = distances[some.searchsorted(sources[own]), targets[own]]
    return costs
