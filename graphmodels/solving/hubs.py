"""Many queries on a large map, without a full search for each.

csgraph's Dijkstra takes no target, but it does take a `limit`. Reweighting each edge by the exact
distances to a *hub*, ``w + h[v] - h[u]``, makes best routes to the hub free and leaves all best
routes unchanged. If the goal lies about on the way to the hub, it is then found within a small
limit, and the search keeps to a narrow corridor. Each query takes the hub that suits it best, and
widens its limit until the goal is inside.

A query's cost is then the sum of two terms: ``h[start] - h[goal]``, which the hub *promises*, and
the reweighted cost that the search finds, which is the *detour*.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.shortest_paths import (
    breadth_first_tree,
    distances_from,
    path_to,
    reversed_edges,
)
from graphmodels.solving.exactness import sums_are_safe

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix

#: How many distances are kept for all hubs together. They take 270 MB.
_MOST_HUB_DISTANCES = 1 << 25
#: Reweighting subtracts distances, in whose rounding an edge this many times smaller would be lost.
_WIDEST_RANGE_OF_FRACTIONS = 1e5

# The numbers below were tuned on Moving AI's maps. They decide the speed, and never a result.

#: If hubs replace fewer full searches than this, finding them costs more than it saves.
_FEWEST_SEARCHES = 90
#: If a start reaches fewer states than this, the fixed cost of a call outweighs its search.
_FEWEST_STATES = 8000
#: If the farthest state is fewer moves away than this, a corridor holds most of the graph.
_LEAST_DEPTH = 100
#: A start must reach this share of all ends, since a goal out of reach wastes every try.
_LEAST_SHARE = 0.8
#: This is above 1, so a hub is worth a little less for every step that it lies beyond the goal.
_OVERSHOOT = 1.05
#: The first limit is the cost of so many mean edges, plus this share of what the hub promises.
_DETOUR_EDGES = 6
_DETOUR_SHARE = 0.004
#: The multiples of it that are tried. As they triple, the failed tries cost less than the last one.
_WIDENINGS = (1, 3, 9, 27)


def are_hubs_faster(graph: StateGraph, sources: Array, targets: Array) -> bool:
    """Say whether corridors should beat full searches: for many different ends, on a large map."""
    full_searches = min(len(set(sources.tolist())), len(set(targets.tolist())))
    few_share_a_search = full_searches >= len(sources) / 2
    if not (full_searches >= _FEWEST_SEARCHES and few_share_a_search and sums_are_safe(graph)):
        return False
    ends = np.append(sources, targets)
    # One start may lie on an island, so a few are tried.
    first_middle_last = sources[[0, len(sources) // 2, -1]]
    return any(_is_on_large_map(graph, start, ends) for start in first_middle_last)


def _is_on_large_map(graph: StateGraph, start: int, ends: Array) -> bool:
    """Say whether a start reaches many states, far away, and most of the ends among them."""
    order, parents = breadth_first_tree(graph._moves.matrix, np.array([start]))
    if len(order) < _FEWEST_STATES:
        return False
    depth = len(path_to(order[-1], parents))
    share_reached = (parents[ends] >= 0).mean()
    return bool(depth >= _LEAST_DEPTH and share_reached >= _LEAST_SHARE)


def costs_by_hubs(graph: StateGraph, sources: Array, targets: Array) -> Floats:
    """Return the cost of each query, or NaN for one that is left to a full search."""
    matrix = graph._edges.matrix
    costs = np.full(len(sources), np.nan)
    # A hub costs one search and serves many queries, so the root of their number balances the two.
    hub_count = min(math.isqrt(len(targets)), _MOST_HUB_DISTANCES // graph.n_states)
    to_hubs = _distances_to_hubs(matrix, targets, hub_count)
    if not graph._costs.whole and _would_lose_edges(matrix, to_hubs):
        return costs

    merits = _merits(to_hubs, sources, targets)
    best_hub = merits.argmax(axis=0)
    # A merit of inf means that the goal reaches a hub and the start does not. So there is no route.
    costs[np.isposinf(merits.max(axis=0))] = np.inf
    is_unanswered = np.isnan(costs)
    mean_cost = float((matrix.data / max(1, matrix.nnz)).sum())  # the plain sum could overflow
    for hub in np.unique(best_hub[is_unanswered]):
        to_hub = to_hubs[hub]
        reweighted = _reweighted(matrix, to_hub)
        for query in np.flatnonzero(is_unanswered & (best_hub == hub)):
            source = sources[query]
            target = targets[query]
            promised = to_hub[source] - to_hub[target]
            first_limit = _DETOUR_EDGES * mean_cost + _DETOUR_SHARE * abs(promised)
            detour = _detour(reweighted, source, target, first_limit or 1)
            costs[query] = np.maximum(0, promised + detour)  # unlike max(), this keeps a NaN
    return costs


def _distances_to_hubs(matrix: Matrix, targets: Array, count: int) -> Floats:
    """Return a row of distances for each hub. Each hub is the goal farthest from those before it.

    An extra first row is all zeros. It leaves the weights as they are, and so suits any query.
    """
    backward = reversed_edges(matrix)
    to_hubs = np.zeros((1 + count, matrix.shape[0]))
    to_nearest_hub = np.full(len(targets), np.inf)
    for to_hub in to_hubs[1:]:
        farthest_goal = targets[[to_nearest_hub.argmax()]]
        to_hub[:] = distances_from(backward, farthest_goal)
        to_nearest_hub = np.minimum(to_nearest_hub, to_hub[targets])
    return to_hubs


def _would_lose_edges(matrix: Matrix, to_hubs: Floats) -> bool:
    cheapest_edge = matrix.data.min(initial=np.inf, where=matrix.data > 0)
    longest_distance = to_hubs.max(initial=0, where=to_hubs < np.inf)
    return bool(longest_distance > _WIDEST_RANGE_OF_FRACTIONS * cheapest_edge)


def _merits(to_hubs: Floats, sources: Array, targets: Array) -> Floats:
    """Rate each hub for each query, in a table with a row for each hub.

    A good hub promises much, and lies not far beyond the goal. One that the goal cannot reach is of
    no use, and gets -inf.
    """
    beyond_goal = to_hubs[:, targets]
    with np.errstate(invalid="ignore"):
        merits = to_hubs[:, sources] - _OVERSHOOT * beyond_goal
    return np.where(np.isfinite(beyond_goal), merits, -np.inf)


def _reweighted(matrix: Matrix, to_hub: Floats) -> Matrix:
    """Return the matrix in which each edge u → v weighs ``w + to_hub[v] - to_hub[u]``."""
    # An edge into a state that cannot reach the hub gets the weight inf, which csgraph skips.
    weights = matrix.data + to_hub.take(matrix.indices)
    finite_to_hub = np.where(np.isfinite(to_hub), to_hub, 0)
    out_degrees = np.diff(matrix.indptr)
    weights -= np.repeat(finite_to_hub, out_degrees)
    np.maximum(weights, 0, out=weights)  # rounding can leave a free edge just below 0
    return as_matrix(weights, matrix.indices, matrix.indptr)


def _detour(reweighted: Matrix, source: int, target: int, first_limit: float) -> float:
    """Return the reweighted cost, or NaN if the widest corridor does not hold the goal."""
    for factor in _WIDENINGS:
        distances = distances_from(reweighted, np.array([source]), limit=first_limit * factor)
        if distances[target] < np.inf:
            return float(distances[target])
    return np.nan
