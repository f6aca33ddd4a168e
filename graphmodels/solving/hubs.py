"""Many queries on a large map, without a full search for each.

csgraph's Dijkstra takes no target, but it does take a `limit`. Reweighting each edge by the exact
distances to a *hub*, ``w + h[v] - h[u]``, makes best routes to the hub free and leaves all best
routes unchanged. If the goal lies about on the way to the hub, it is then found within a small
limit, and the search keeps to a narrow corridor. Each query takes the hub that suits it best, and
widens its limit until the goal is inside.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csgraph

from graphmodels.arrays import Array, Floats
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.graph import StateGraph
from graphmodels.solving.exactness import is_safe
from graphmodels.solving.with_scipy import breadth_first_tree, distances_from, path_to

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix

_HUB_DISTANCES = 1 << 25  # the most to keep over all hubs: 270 MB
# These were tuned on Moving AI's maps. They decide the speed, and never a result.
_FEWEST_SEARCHES = 90  # to spare, or finding the hubs costs more than it saves
_FEWEST_STATES = 8000  # in reach, or a call's fixed cost outweighs the search
_LEAST_DEPTH = 100  # in moves, or a corridor holds most of the graph
_LEAST_SHARE = 0.8  # of the ends in reach: a goal out of reach wastes every try
_OVERSHOOT = 1.05  # a hub is worth a little less for every step that it lies beyond the goal
_DETOUR_EDGES = 6  # the first limit allows a detour of so many edges of the mean cost,
_DETOUR_SHARE = 0.004  # and of this share of the cost that the hub promises
_WIDENINGS = (1, 3, 9, 27)  # tripling keeps the failed tries cheaper than the last


def hubs_pay(graph: StateGraph, sources: Array, targets: Array) -> bool:
    """Whether corridors should beat full searches: for many different ends, on a large map."""
    searches = min(len(set(ends.tolist())) for ends in (sources, targets))
    if searches < max(_FEWEST_SEARCHES, len(sources) / 2) or not is_safe(graph):
        return False
    ends = np.append(sources, targets)
    # One start may lie on an island, so a few are tried.
    return any(_is_on_map(graph, start, ends) for start in sources[[0, len(sources) // 2, -1]])


def _is_on_map(graph: StateGraph, start: int, ends: Array) -> bool:
    """Whether it reaches many states, far away, and most of the ends among them."""
    order, parents = breadth_first_tree(graph.matrix, np.array([start]))
    large = len(order) >= _FEWEST_STATES and len(path_to(order[-1], parents)) >= _LEAST_DEPTH
    return large and bool((parents[ends] >= 0).mean() >= _LEAST_SHARE)


def by_hubs(graph: StateGraph, sources: Array, targets: Array) -> Floats:
    """The cost of each query, or NaN for one that is left to a full search."""
    matrix, costs = graph.edges.matrix, np.full(len(sources), np.nan)
    # A hub costs one search and serves many queries, so the root of their number balances the two.
    hubs = _hubs(matrix, targets, min(math.isqrt(len(targets)), _HUB_DISTANCES // graph.n_states))
    # Reweighting subtracts distances, in whose rounding a far cheaper edge would be lost.
    cheapest = matrix.data.min(initial=np.inf, where=matrix.data > 0)
    if not graph.integral and hubs.max(initial=0, where=hubs < np.inf) > 1e5 * cheapest:
        return costs
    # A hub suits a query if it promises most of the cost, and is not far beyond the goal.
    beyond = hubs[:, targets]
    with np.errstate(invalid="ignore"):
        merit = np.where(np.isfinite(beyond), hubs[:, sources] - _OVERSHOOT * beyond, -np.inf)
    chosen = merit.argmax(axis=0)
    # A start that cannot reach a hub cannot reach a goal that can.
    costs[np.isposinf(merit.max(axis=0))] = np.inf
    step = _DETOUR_EDGES * float((matrix.data / max(1, matrix.nnz)).sum())
    for number in np.unique(chosen[np.isnan(costs)]):
        to_hub = hubs[number]
        reweighted = _reweighted(matrix, to_hub)
        for query in np.flatnonzero((chosen == number) & np.isnan(costs)):
            source, target = sources[query], targets[query]
            promised = to_hub[source] - to_hub[target]
            slack = _slack(reweighted, source, target, step + _DETOUR_SHARE * abs(promised))
            costs[query] = np.maximum(0, promised + slack)
    return costs


def _hubs(matrix: Matrix, targets: Array, count: int) -> Floats:
    """The distances to goals that lie far apart. The first row is zeros, and suits any query."""
    backward, hubs = matrix.T.tocsr(), np.zeros((1 + count, matrix.shape[0]))
    nearest = np.full(len(targets), np.inf)
    for hub in hubs[1:]:
        hub[:] = distances_from(backward, targets[[nearest.argmax()]])
        nearest = np.minimum(nearest, hub[targets])
    return hubs


def _reweighted(matrix: Matrix, to_hub: Floats) -> Matrix:
    """To csgraph an infinite weight is no edge. Rounding can leave a free edge just below 0."""
    weights = matrix.data + to_hub.take(matrix.indices)
    weights -= np.repeat(np.where(np.isfinite(to_hub), to_hub, 0), np.diff(matrix.indptr))
    return as_matrix(np.maximum(weights, 0, out=weights), matrix.indices, matrix.indptr)


def _slack(matrix: Matrix, source: int, target: int, guess: float) -> float:
    """The reweighted cost, or NaN if the widest corridor does not hold the goal."""
    for times in _WIDENINGS:
        found = csgraph.dijkstra(
            matrix, indices=[source], min_only=True, limit=(guess or 1) * times
        )
        if found[target] < np.inf:
            return float(found[target])
    return np.nan
