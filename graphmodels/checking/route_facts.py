"""Facts about the best routes of one failing input. They are not known to cause the failure."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from graphmodels.modeling.axes import describe
from graphmodels.modeling.edges import edges_where
from graphmodels.modeling.shortest_paths import is_reached_from
from graphmodels.places.locating import place_of
from graphmodels.problems.problem import Result
from graphmodels.problems.subject import Subject, subject_of
from graphmodels.solving.solution import Solution


def hints_on_start(result: Result) -> Iterator[str]:
    """Yield a hint if the best route has no moves."""
    if _is_about_a_route(result) and not result.solution.moves:
        yield "On this input, the start is already the goal."


def hints_on_shared_place(result: Result) -> Iterator[str]:
    """Name the first place that every best route needs, and that another state reaches no later."""
    solution = result.solution
    graph = solution.graph
    place = place_of(graph)
    has_layers = place.declared and bool(place.layer_names)
    has_plain_costs = graph._costs.combine != "max" and not graph._costs.negative
    if graph.partial or not (has_layers and has_plain_costs and _is_about_a_route(result)):
        return

    all_states = np.arange(graph.n_states)
    distances = solution._from_start[all_states]
    spots = place.spots(all_states)
    # The goal is left out, since a search ends there in whichever state it arrives.
    for previous, state in pairwise(solution.path[:-1].tolist()):
        if spots[previous] == spots[state]:
            continue  # This move enters no place.
        is_no_later = distances <= distances[state]
        shares_place = (spots == spots[state]) & (all_states != state)
        rivals = np.flatnonzero(shares_place & is_no_later)
        if rivals.size and _is_on_every_best_route(solution, state):
            first_rival = int(rivals[distances[rivals].argmin()])
            yield _shared_place_in_words(solution, state, first_rival)
            return


def _is_about_a_route(result: Result) -> bool:
    return result.solution.found and subject_of(result) is Subject.ROUTE


def _is_on_every_best_route(solution: Solution, state: int) -> bool:
    """Return whether no best route is left once the moves into a state are taken away."""
    best = solution._best_graph
    matrix = best._moves.matrix
    without_state = edges_where(matrix, matrix.indices != state)
    return not is_reached_from(without_state, best.starts)[best.goals].any()


def _shared_place_in_words(solution: Solution, state: int, rival: int) -> str:
    graph = solution.graph
    place = place_of(graph)
    values = graph._numbering.state(state)
    where = describe({name: values[name] for name in place.names})
    distance = graph._costs.plain(solution._from_start[state])
    rival_distance = graph._costs.plain(solution._from_start[rival])
    when = "at the same distance"
    if rival_distance < distance:
        when = f"sooner, at distance {rival_distance}"
    return (
        f"On this input, every best route reaches {where} with {place.layer_label(state)}, at "
        f"distance {distance}. Another state of that place, with {place.layer_label(rival)}, is "
        f"reached {when}."
    )
