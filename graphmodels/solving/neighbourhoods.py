"""Search for very short trips in a small part that is cut out of the graph.

However near its limit is, a call of csgraph checks every edge and fills an array for every state.
So one search leaves from many starts at once, and finds their *neighbourhood*: the states that are
within the limit of any of them. A route that costs no more than the limit cannot leave it. Each
start's own search can therefore run on that part alone.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from graphmodels.arrays import Array, positions_in
from graphmodels.modeling.edges import as_matrix, entries_of
from graphmodels.modeling.shortest_paths import distances_from
from graphmodels.solving.trip_search import search_for
from graphmodels.solving.trips import Answers, EndTable, Trips

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix

#: Cutting pays if one search is expected to reach less than this share of the states.
_LARGEST_SHARE_OF_A_SEARCH = 1 / 300
#: If a neighbourhood holds more than this share after all, it is not cut out.
_LARGEST_SHARE_TO_CUT = 1 / 4
#: With fewer starts than this, the shared search costs what it saves.
_FEWEST_STARTS = 3


def search_nearby(
    matrix: Matrix, trips: Trips, limit: float, answers: Answers, *, expected_share: float
) -> int:
    """Do `search_for`, where each search is expected to reach a given share of the states."""
    if expected_share > _LARGEST_SHARE_OF_A_SEARCH or trips.start_count < _FEWEST_STARTS:
        return search_for(matrix, trips, limit, answers)
    # More starts share the call on the whole graph, but each of them then has a larger part to set
    # up. The root balances the two.
    starts_in_a_part = math.isqrt(int(1 / expected_share))
    groups = trips.in_groups(starts_in_a_part)
    return sum(_search_in_part(matrix, group, limit, answers) for group in groups)


def _search_in_part(matrix: Matrix, trips: Trips, limit: float, answers: Answers) -> int:
    sources, _ = trips.starts.joined(trips.different_starts)
    kept = np.flatnonzero(distances_from(matrix, sources, limit=limit) < np.inf)
    if len(kept) > _LARGEST_SHARE_TO_CUT * matrix.shape[0]:
        return search_for(matrix, trips, limit, answers)

    starts, start_of = _ends_in_part(trips.starts, trips.start_of, kept)
    goals, goal_of = _ends_in_part(trips.goals, trips.goal_of, kept)
    trips_in_part = replace(trips, starts=starts, goals=goals, start_of=start_of, goal_of=goal_of)
    reached_count = search_for(_part_of(matrix, kept), trips_in_part, limit, answers)
    if answers.wants_paths:
        for number in answers.paths.keys() & trips.numbers.tolist():
            answers.paths[number] = kept[answers.paths[number]].astype(np.int32)
    return reached_count


def _part_of(matrix: Matrix, kept: Array) -> Matrix:
    """Return the edges among the kept states, whose ids are now their positions in `kept`.

    One more state, which no edge enters, stands for all the others.
    """
    entries, sources = entries_of(matrix.indptr, kept)
    targets = positions_in(kept, matrix.indices[entries])
    stays_inside = targets >= 0
    state_count = len(kept) + 1
    indptr = sources[stays_inside].searchsorted(np.arange(state_count + 1))
    weights = matrix.data[entries[stays_inside]]
    return as_matrix(weights, targets[stays_inside].astype(np.int32), indptr.astype(np.int32))


def _ends_in_part(table: EndTable, ends: Array, kept: Array) -> tuple[EndTable, Array]:
    """Return a table of only these ends, with the ids of `_part_of`, and their numbers in it."""
    different_ends, numbers = np.unique(ends, return_inverse=True)
    ids, firsts = table.joined(different_ends)
    positions = positions_in(kept, ids)
    ids_in_part = np.where(positions >= 0, positions, len(kept))
    return EndTable(np.append(firsts, len(ids)), ids_in_part), numbers
