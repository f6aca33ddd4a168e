"""The best way through each state of a page, and what happens along it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, NoReturn

import numpy as np

from graphmodels.arrays import Array, Mask, frozen, positions_in
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.shortest_paths import breadth_first_tree, is_reached_from
from graphmodels.problems.marks import Mark, can_have_marks
from graphmodels.solving.distances import next_states
from graphmodels.solving.route import Route
from graphmodels.solving.solution import Solution
from graphmodels.views.chart_layout import link_matrix
from graphmodels.views.scene import Scene

#: This stands for a missing state, as it does in `next_states` and `positions_in`.
NONE = -1
#: A problem is asked for the events of ways with this many steps in all. More would be slow.
MAX_STEPS_WITH_EVENTS = 300_000
#: A shorter way counts as this many steps, since the call takes time too.
_LEAST_STEPS_COUNTED = 100


class Ways(NamedTuple):
    """For each state, its neighbours on a best way from a start, through it, to a goal."""

    before: Array
    after: Array

    def through(self, ids: Array) -> Array:
        """Return all the states on the ways through some states."""
        is_on_a_way = np.zeros(len(self.before), bool)
        for following in (self.before, self.after):
            states = np.flatnonzero(following != NONE)
            links = link_matrix(np.column_stack([states, following[states]]), len(following))
            is_on_a_way |= is_reached_from(links, ids)
        return np.flatnonzero(is_on_a_way)

    def within(self, ids: Array) -> Ways:
        """Return the ways as far as they keep to some states, with each as its index in `ids`."""
        return Ways(positions_in(ids, self.before[ids]), positions_in(ids, self.after[ids]))


def ways_of(solution: Solution) -> Ways:
    """Return the ways through all states. A partial graph has only the best so far to each."""
    graph = solution.graph
    before = _states_before(solution)
    after = np.full(graph.n_states, NONE)
    if not graph.partial:
        after = next_states(graph, solution._to_goal)

    # Of equal ways, the clearest keeps to the route for as long as it can. Each part of the route
    # is a best way, unless it goes round a negative cycle or only its worst move counts.
    if graph._costs.combine == "sum" and not solution._is_unbounded:
        route = solution.path
        before[route[1:]] = route[:-1]
        before[route[:1]] = NONE
        after[route[:-1]] = route[1:]
        after[route[-1:]] = NONE
    return Ways(before, after)


def _states_before(solution: Solution) -> Array:
    """Return the state before each on a cheapest way to it.

    To pick any tight edge into each state could close a free cycle. A search gives a tree.
    """
    graph = solution.graph
    distances = solution._from_start
    starts = graph._costs.best_starts(graph.starts, distances)
    if not len(starts):
        return np.full(graph.n_states, NONE)

    def is_cheapest_way_in(edges: EdgeBatch) -> Mask:
        has_distance: Mask = np.isfinite(distances[edges.targets])
        return has_distance & graph._costs.is_tight(edges, distances)

    tight_edges = graph._moves.where(is_cheapest_way_in)
    return np.maximum(breadth_first_tree(tight_edges.matrix, starts).parents, NONE)


def has_events(scene: Scene) -> bool:
    """Say whether anything can happen along a way."""
    result = scene.result
    if result is None or not result._on_grid:
        return False
    return can_have_marks(result.problem.marks, result.case)


def events_of_ways(scene: Scene, ids: Array, ways: Ways) -> Iterator[tuple[int, tuple[Mark, ...]]]:
    """Yield the events of as many ways as there is time for, the cheapest ways first.

    The ways are those `within` these ids, so a state is its index in them.

    A state shares the way of the one before it, if that way goes on to it. So each way is given
    only once, with the first state that has it.
    """
    solution = scene.solution
    before = ways.before.tolist()
    after = ways.after.tolist()
    steps_left = MAX_STEPS_WITH_EVENTS
    for first in _first_states(solution, ids, ways).tolist():
        way_there = _chain(before, first)[::-1]
        way_on = _chain(after, first)[1:]
        path = ids[way_there + way_on]
        steps_left -= max(len(path), _LEAST_STEPS_COUNTED)
        if steps_left < 0:
            return
        if not _is_whole(solution, path):
            continue
        marks = events_along(scene, _route_along(scene.graph, path))
        if marks is not None:
            yield first, marks


def _first_states(solution: Solution, ids: Array, ways: Ways) -> Array:
    """Return the first state that has each way, with the cheapest ways first."""
    graph = solution.graph
    states = np.arange(len(ids))
    has_state_before = ways.before != NONE
    has_way = has_state_before | np.isin(ids, graph.starts)
    shares_way = has_state_before & (ways.after[ways.before] == states)
    firsts = states[has_way & ~shares_way]
    from_start = solution._from_start[ids[firsts]]
    way_costs = graph._costs.joined(from_start, solution._to_goal[ids[firsts]])
    order = np.lexsort((from_start, way_costs))  # the last key decides first
    cheapest_first: Array = firsts[order]
    return cheapest_first


def _route_along(graph: StateGraph, path: Array) -> Route:
    steps = graph._moves.along(path)
    total = graph._costs.running_totals(steps.weights)[-1]
    return Route(graph, graph._costs.plain(total), frozen(path), _chosen_steps=steps)


def _is_whole(solution: Solution, path: Array) -> bool:
    """Say whether a way begins at a start, and goes as far as it can. A cut may lack its ends."""
    graph = solution.graph
    could_go_on = not graph.partial and solution._to_goal[path[-1]] < np.inf
    return path[0] in graph.starts and (path[-1] in graph.goals or not could_go_on)


def events_along(scene: Scene, route: Route) -> tuple[Mark, ...] | None:
    """Return what the problem marks along any route, or None if it cannot tell."""
    assert scene.result is not None
    as_solution = replace(
        scene.solution,
        cost=route.cost,
        path=route.path,
        _chosen_steps=route._steps,
        _measure=_refuse_to_measure,
    )
    try:
        return replace(scene.result, solution=as_solution).marks
    except GraphModelsError:
        return None  # Its function was promised only a best route, and may rely on that.


def _refuse_to_measure() -> NoReturn:
    """Marks that come from the distances are about the best routes, and not about any way."""
    raise GraphModelsError("a way that is not best has no distances")


def _chain(following: list[int], first: int) -> list[int]:
    """Return a state, the one that follows it, and so on."""
    chain = [first]
    while following[chain[-1]] != NONE:
        chain.append(following[chain[-1]])
    return chain
