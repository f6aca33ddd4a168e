"""Many long trips on a large map, without a full search for each.

csgraph's Dijkstra takes no target, but it does take a `limit`. Reweighting each edge by the exact
distances to a *hub*, ``w + h[v] - h[u]``, makes best routes to the hub free and leaves all best
routes unchanged. If the goal lies about on the way to the hub, it is then found within a small
limit, and the search keeps to a narrow corridor. Each trip takes the hub that suits it best, and
widens its limit until the goal is inside.

The cost to a state is then the sum of two terms: ``h[start] - h[state]``, which the hub *promises*,
and the reweighted cost that the search finds, which is the *detour*.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from graphmodels.arrays import Floats
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.shortest_paths import (
    breadth_first_tree,
    distances_from,
    path_to,
    reversed_edges,
)
from graphmodels.solving.trip_search import search_from
from graphmodels.solving.trips import Answers, Trips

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


def are_hubs_faster(matrix: Matrix, trips: Trips) -> bool:
    """Say whether corridors should beat full searches: for many different ends, on a large map."""
    full_searches = min(trips.start_count, trips.goal_count)
    few_share_a_search = full_searches >= len(trips) / 2
    if full_searches < _FEWEST_SEARCHES or not few_share_a_search:
        return False
    sources, _ = trips.sources()
    # A search starts all its sources at 0, but a hub would promise each of them something else.
    if len(sources) > len(trips):
        return False
    # One start may lie on an island, so a few are tried.
    first_middle_last = sources[[0, len(sources) // 2, -1]]
    return any(_is_on_large_map(matrix, start, trips) for start in first_middle_last)


def _is_on_large_map(matrix: Matrix, start: int, trips: Trips) -> bool:
    """Say whether a start reaches many states, far away, and most of the ends among them."""
    order, parents = breadth_first_tree(matrix, np.array([start]))
    if len(order) < _FEWEST_STATES:
        return False
    depth = len(path_to(order[-1], parents))
    is_reached = [
        np.logical_or.reduceat(parents[states] >= 0, firsts)
        for states, firsts in (trips.sources(), trips.targets())
    ]
    return bool(depth >= _LEAST_DEPTH and np.mean(is_reached) >= _LEAST_SHARE)


def answer_by_hubs(matrix: Matrix, trips: Trips, answers: Answers, *, whole: bool) -> None:
    """Answer the trips that a corridor holds. Each start must be a single state."""
    sources, _ = trips.sources()
    targets, first_targets = trips.targets()
    # A hub costs one search and serves many trips, so the root of their number balances the two.
    hub_count = min(math.isqrt(len(trips)), _MOST_HUB_DISTANCES // matrix.shape[0])
    to_hubs = _distances_to_hubs(matrix, trips, hub_count)
    if not whole and _would_lose_edges(matrix, to_hubs):
        return

    beyond_goals = np.maximum.reduceat(to_hubs[:, targets], first_targets, axis=1)
    merits = _merits(to_hubs[:, sources], beyond_goals)
    best_hub = merits.argmax(axis=0)
    # A merit of inf means that the goal reaches a hub and the start does not. So there is no route.
    has_no_route = np.isposinf(merits.max(axis=0))
    answers.costs[trips.numbers[has_no_route]] = np.inf
    mean_cost = float((matrix.data / max(1, matrix.nnz)).sum())  # the plain sum could overflow
    for hub in np.unique(best_hub[~has_no_route]):
        reweighted = _reweighted(matrix, to_hubs[hub])
        for index in np.flatnonzero(~has_no_route & (best_hub == hub)):
            trip = trips.where(slice(index, index + 1))
            _search_corridor(reweighted, to_hubs[hub], trip, answers, mean_cost)


def _distances_to_hubs(matrix: Matrix, trips: Trips, count: int) -> Floats:
    """Return a row of distances for each hub. Each hub is the goal farthest from those before it.

    An extra first row is all zeros. It leaves the weights as they are, and so suits any trip.
    """
    backward = reversed_edges(matrix)
    targets, first_targets = trips.targets()
    to_hubs = np.zeros((1 + count, matrix.shape[0]))
    to_nearest_hub = np.full(len(trips), np.inf)
    for to_hub in to_hubs[1:]:
        farthest_goal = trips.goal_of[to_nearest_hub.argmax()]
        to_hub[:] = distances_from(backward, trips.goals.states_of(farthest_goal))
        from_goals = np.minimum.reduceat(to_hub[targets], first_targets)
        to_nearest_hub = np.minimum(to_nearest_hub, from_goals)
    return to_hubs


def _would_lose_edges(matrix: Matrix, to_hubs: Floats) -> bool:
    cheapest_edge = matrix.data.min(initial=np.inf, where=matrix.data > 0)
    longest_distance = to_hubs.max(initial=0, where=to_hubs < np.inf)
    return bool(longest_distance > _WIDEST_RANGE_OF_FRACTIONS * cheapest_edge)


def _merits(from_starts: Floats, beyond_goals: Floats) -> Floats:
    """Rate each hub for each trip. All three tables have a row for each hub.

    A good hub promises much, and lies not far beyond the goal. One that some state of the goal
    cannot reach is of no use, and gets -inf.
    """
    with np.errstate(invalid="ignore"):
        merits = from_starts - _OVERSHOOT * beyond_goals
    return np.where(np.isfinite(beyond_goals), merits, -np.inf)


def _reweighted(matrix: Matrix, to_hub: Floats) -> Matrix:
    """Return the matrix in which each edge u → v weighs ``w + to_hub[v] - to_hub[u]``."""
    # An edge into a state that cannot reach the hub gets the weight inf, which csgraph skips.
    weights = matrix.data + to_hub.take(matrix.indices)
    finite_to_hub = np.where(np.isfinite(to_hub), to_hub, 0)
    out_degrees = np.diff(matrix.indptr)
    weights -= np.repeat(finite_to_hub, out_degrees)
    np.maximum(weights, 0, out=weights)  # rounding can leave a free edge just below 0
    return as_matrix(weights, matrix.indices, matrix.indptr)


def _search_corridor(
    reweighted: Matrix, to_hub: Floats, trip: Trips, answers: Answers, mean_cost: float
) -> None:
    """Answer one trip, unless the widest corridor is too narrow for it."""
    source, _ = trip.sources()
    targets, _ = trip.targets()
    promised = to_hub[source] - to_hub[targets]
    first_limit = _DETOUR_EDGES * mean_cost + _DETOUR_SHARE * abs(promised.min())
    for factor in _WIDENINGS:
        limit = (first_limit or 1) * factor
        trees = search_from(reweighted, source, limit, with_parents=answers.wants_paths)
        costs = promised + trees.distances[0, targets]
        nearest = costs.argmin()
        # A target that was not found has a detour past the limit, so it costs more than this.
        if costs[nearest] <= promised.min() + limit:
            answers.costs[trip.numbers] = max(0, costs[nearest])  # rounding can go below 0
            if trees.parents is not None:
                answers.paths[trip.numbers[0]] = path_to(targets[nearest], trees.parents[0])
            return
