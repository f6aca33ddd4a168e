"""Someone's route, to be drawn beside ours: how far it is legal, and where it goes wrong."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.compare.route_entries import Entry
from graphmodels.compare.route_graph import RouteGraph
from graphmodels.compare.their_route import RouteComparison, judged_route, listed_entries
from graphmodels.solving.route import Route
from graphmodels.solving.solution import Solution
from graphmodels.solving.solver import solve


class Fault(NamedTuple):
    """Where a route first loses, or becomes illegal."""

    #: The entry that is wrong, counted from 0.
    step: int
    #: The position of the state to look at, on the way that is followed. It is the one from which
    #: the wrong move is made, or else the wrong end.
    position: int
    #: Whether a move from that state is wrong, and not the state itself.
    is_move: bool


@dataclass(frozen=True)
class TracedRoute:
    verdict: RouteComparison
    #: As `read_entry` returns them.
    entries: Sequence[Entry]
    #: A cheapest way to follow it, as far as it is legal. None if it begins at no start.
    followed: Route | None = None
    #: The entry that each state of `followed` matches. An unlisted move stays at its entry.
    steps: Sequence[int] = ()
    #: None if the route is right, or if no state can be blamed.
    fault: Fault | None = None

    @property
    def faulty_state(self) -> int | None:
        """The id of the state to look at."""
        if self.fault is None or self.followed is None:
            return None
        return int(self.followed.path[self.fault.position])

    @property
    def first_loss(self) -> str:
        """A phrase such as "first loses at step 3", or "" if the route is illegal or best."""
        if self.fault is None or self.followed is None or not self.verdict.legal:
            return ""
        step, position, is_move = self.fault
        state = self.followed.graph._numbering.label(self.followed.path[position])
        if is_move:
            move = self.followed.moves[position]
            return f"first loses at step {step}, by the move {move!r} from {state}"
        if position == 0:
            return f"first loses by beginning at {state}"
        return f"first loses by ending at {state}"


def traced_route(
    solution: Solution, route: Iterable[Entry] | None, axes: Sequence[str] | None
) -> TracedRoute:
    """Judge a route as `compare_route` does, and find where it goes wrong."""
    if solution.limit < np.inf:
        solution = solve(solution.graph)  # A route past the limit may still be the best.
    judged = judged_route(solution, listed_entries(route), axes)
    verdict = judged.verdict
    route_graph = judged.route_graph
    if route_graph is None:
        return TracedRoute(verdict, judged.entries)

    nodes = route_graph.cheapest_way_to(np.array([judged.last_node]))
    assert nodes is not None
    fault = None
    knows_losses = not solution._is_unbounded and solution._knows_all_best_routes
    if verdict.step is not None:
        is_move = verdict.step > route_graph.last_step_reached
        fault = Fault(verdict.step, position=len(nodes) - 1, is_move=is_move)
    elif verdict.excess and knows_losses:
        nodes = _way_that_loses_last(solution, route_graph, cheapest=nodes)
        fault = _first_loss(solution, route_graph, nodes)
    steps = route_graph.steps[nodes].tolist()
    return TracedRoute(verdict, judged.entries, route_graph.route_along(nodes), steps, fault)


def _way_that_loses_last(solution: Solution, route_graph: RouteGraph, *, cheapest: Array) -> Array:
    """Return the nodes of a cheapest way to follow a route, which stays best for the longest.

    Where entries leave values out, several ways may cost the same. The route should not be blamed
    for an early move that it need not have made.
    """
    rules = solution.graph._costs
    cost = route_graph.distances[cheapest[-1]]
    is_on_cheapest = rules.is_on_best(route_graph.distances, route_graph.costs_to_end(), cost)
    is_still_best = _can_become_best(
        solution, route_graph.states, costs_so_far=route_graph.distances
    )
    good_nodes = np.flatnonzero(is_on_cheapest & is_still_best)
    if not len(good_nodes):
        return cheapest
    by_progress = np.lexsort((route_graph.distances[good_nodes], route_graph.steps[good_nodes]))
    return route_graph.cheapest_way_through(good_nodes[by_progress[-1]])


def _first_loss(solution: Solution, route_graph: RouteGraph, nodes: Array) -> Fault:
    """Find the first move after which no way on to a goal is as cheap as the best route."""
    route = route_graph.route_along(nodes)
    totals = solution.graph._costs.running_totals(route._steps.weights)
    is_still_best = _can_become_best(solution, route.path, costs_so_far=totals)
    steps = route_graph.steps[nodes].tolist()
    if is_still_best.all():
        # With negative costs, it may pay to go on from one goal to another.
        return Fault(steps[-1], position=len(nodes) - 1, is_move=False)
    first_bad = int(is_still_best.argmin())
    if first_bad == 0:
        return Fault(step=0, position=0, is_move=False)
    return Fault(steps[first_bad], position=first_bad - 1, is_move=True)


def _can_become_best(solution: Solution, ids: Array, *, costs_so_far: Floats) -> Mask:
    assert solution.cost is not None
    return solution.graph._costs.is_on_best(costs_so_far, solution._to_goal[ids], solution.cost)
