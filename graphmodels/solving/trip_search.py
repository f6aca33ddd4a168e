"""Search from the starts of some trips up to a limit, and read off the trips that end within it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.modeling.shortest_paths import (
    distances_from,
    distances_from_each,
    path_to,
    shortest_path_tree,
    trees_from_each,
)
from graphmodels.solving.trips import Answers, Trips

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix

#: csgraph is asked for this many distances at once, so that small graphs share its fixed cost.
_DISTANCES_IN_A_CALL = 1 << 17


class Trees(NamedTuple):
    """The shortest-path trees of some starts, with a row for each start."""

    distances: Floats
    parents: Array | None

    @property
    def reached_count(self) -> int:
        return int(np.count_nonzero(self.distances < np.inf))


def search_from(matrix: Matrix, sources: Array, limit: float, *, with_parents: bool) -> Trees:
    """Search from one start, which may have several states."""
    if not with_parents:
        return Trees(distances_from(matrix, sources, limit=limit)[np.newaxis], parents=None)
    distances, parents = shortest_path_tree(matrix, sources, limit=limit)
    return Trees(distances[np.newaxis], parents[np.newaxis])


def search_for(matrix: Matrix, trips: Trips, limit: float, answers: Answers) -> int:
    """Answer the trips that cost at most `limit`. Return how many states all the searches reached.

    The trips are sorted by start. Those that share a start share a search.
    """
    # One call makes several searches only if each has a single source.
    starts_are_states = (trips.starts.sizes_of(trips.different_starts) == 1).all()
    starts_in_a_call = max(1, _DISTANCES_IN_A_CALL // matrix.shape[0]) if starts_are_states else 1
    reached_count = 0
    for group in trips.in_groups(starts_in_a_call):
        sources, _ = group.starts.joined(group.different_starts)
        if group.start_count == 1:
            trees = search_from(matrix, sources, limit, with_parents=answers.wants_paths)
        elif answers.wants_paths:
            trees = Trees(*trees_from_each(matrix, sources, limit=limit))
        else:
            trees = Trees(distances_from_each(matrix, sources, limit=limit), parents=None)
        read_off(trees, group, answers)
        reached_count += trees.reached_count
    return reached_count


def read_off(trees: Trees, trips: Trips, answers: Answers) -> None:
    """Answer the trips whose goals the trees reach. A target that they miss is a farther one."""
    rows = trips.different_starts.searchsorted(trips.start_of)
    targets, first_targets = trips.targets()
    row_of_target = np.repeat(rows, trips.goals.sizes_of(trips.goal_of))
    costs = np.minimum.reduceat(trees.distances[row_of_target, targets], first_targets)
    found = np.flatnonzero(costs < np.inf)
    answers.costs[trips.numbers[found]] = costs[found]
    if trees.parents is None:
        return
    for trip in found.tolist():
        row = rows[trip]
        own_targets = trips.goals.states_of(trips.goal_of[trip])
        nearest = own_targets[trees.distances[row, own_targets].argmin()]
        answers.paths[trips.numbers[trip]] = path_to(nearest, trees.parents[row])
