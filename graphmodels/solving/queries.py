"""Many queries on one graph, without a full search for each.

csgraph's Dijkstra takes no target, but it does take a `limit`. Reweighting each edge by the exact
distances to a *hub*, ``w + h[v] - h[u]``, makes best routes to the hub free and leaves all best
routes unchanged. If the goal lies about on the way to the hub, it is then found within a small
limit, and the search keeps to a narrow corridor. Each query takes the hub that suits it best, and
widens its limit until the goal is inside.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csgraph

from graphmodels.arrays import Array, Floats
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import Model, graph_of
from graphmodels.solving.exactness import is_safe, require_exact
from graphmodels.solving.with_scipy import distances_from

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix

_HUB_DISTANCES = 1 << 25  # the most to keep over all hubs: 270 MB
# These four were tuned on Moving AI's maps. They decide the speed, and never a result.
_OVERSHOOT = 1.05  # a hub is worth a little less for every step that it lies beyond the goal
_DETOUR_EDGES = 6  # the first limit allows a detour of so many edges of the mean cost,
_DETOUR_SHARE = 0.004  # and of this share of the cost that the hub promises
_WIDENINGS = (1, 3, 9, 27, np.inf)  # tripling keeps the failed tries cheaper than the last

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
    matrix, costs = graph.edges.matrix, np.full(len(sources), np.inf)
    # A hub costs one search and serves many queries, so the root of their number balances the two.
    count = min(math.isqrt(len(targets)), _HUB_DISTANCES // graph.n_states)
    hubs = _hubs(matrix, targets, count if is_safe(graph) else 0)
    # Reweighting subtracts distances, in whose rounding a far cheaper edge would be lost.
    cheapest = matrix.data.min(initial=np.inf, where=matrix.data > 0)
    if not graph.integral and hubs.max(initial=0, where=hubs < np.inf) > 1e5 * cheapest:
        hubs = hubs[:1]
    # A hub suits a query if it promises most of the cost, and is not far beyond the goal.
    beyond = hubs[:, targets]
    with np.errstate(invalid="ignore"):
        merit = np.where(np.isfinite(beyond), hubs[:, sources] - _OVERSHOOT * beyond, -np.inf)
    chosen = merit.argmax(axis=0)
    step = _DETOUR_EDGES * float((matrix.data / max(1, matrix.nnz)).sum())
    for number, to_hub in enumerate(hubs):
        reweighted = _reweighted(matrix, to_hub)
        # A start that cannot reach the hub cannot reach a goal that can.
        for query in np.flatnonzero((chosen == number) & np.isfinite(to_hub[sources])):
            source, target = sources[query], targets[query]
            promised = to_hub[source] - to_hub[target]
            slack = _slack(reweighted, source, target, step + _DETOUR_SHARE * abs(promised))
            costs[query] = max(0, promised + slack)
    if not is_safe(graph):
        for query in np.arange(len(costs))[:, None]:
            require_exact(graph, sources[query], targets[query], costs[query])
    costs[absent] = np.inf
    return costs


def _hubs(matrix: Matrix, targets: Array, count: int) -> Floats:
    """The distances to goals that lie far apart. The first row is zeros, and suits any query."""
    backward, hubs = matrix.T.tocsr(), np.zeros((1 + count * (count > 1), matrix.shape[0]))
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
    for times in _WIDENINGS:
        limit = (guess or 1) * times
        found: float = csgraph.dijkstra(matrix, indices=[source], min_only=True, limit=limit)[
            target
        ]
        if found < np.inf:
            break
    return found
