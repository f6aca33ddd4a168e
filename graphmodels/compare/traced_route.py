"""Someone's route, to be drawn beside ours: how far it is legal, and where it goes wrong."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array
from graphmodels.compare.route_entries import Entry, read_entry
from graphmodels.compare.route_graph import RouteGraph
from graphmodels.compare.their_route import RouteComparison, judged_route, listed_entries
from graphmodels.solving.route import Route
from graphmodels.solving.solution import Solution


class Fault(NamedTuple):
    """Where a route first loses, or becomes illegal."""

    #: The entry that is wrong, counted from 0.
    step: int
    #: The state to look at: the one from which the wrong move is made, or else the wrong end.
    state: int
    #: Whether a move from that state is wrong, and not the state itself.
    is_move: bool
    #: The position of the state on the way that is followed, or None if that passes others.
    position: int | None


@dataclass(frozen=True)
class TracedRoute:
    verdict: RouteComparison
    #: As `read_entry` returns them.
    entries: list[Entry]
    #: The cheapest way to follow it, as far as it is legal. None if it begins at no start.
    followed: Route | None = None
    #: The entry that each state of `followed` matches. An unlisted move stays at its entry.
    steps: Sequence[int] = ()
    #: None if the route is right, or if no state can be blamed.
    fault: Fault | None = None

    @property
    def first_loss(self) -> str:
        """A phrase such as "first loses at step 3", or "" if the route is illegal or best."""
        if self.fault is None or self.followed is None or not self.verdict.legal:
            return ""
        state = self.followed.graph._numbering.label(self.fault.state)
        if self.fault.is_move:
            where = f"at step {self.fault.step}, which leaves {state}"
        elif self.fault.step == 0:
            where = f"by beginning at {state}"
        else:
            where = f"by ending at {state}"
        return f"first loses {where}"


def traced_route(
    solution: Solution, route: Iterable[Entry] | None, axes: Sequence[str] | None
) -> TracedRoute:
    """Judge a route as `compare_route` does, and find where it goes wrong."""
    listed = listed_entries(route)
    entries = [read_entry(solution.graph, entry, axes, step) for step, entry in enumerate(listed)]
    judged = judged_route(solution, listed, axes)
    verdict = judged.verdict
    ways = judged.ways
    if ways is None:
        return TracedRoute(verdict, entries)

    last_step = ways.last_step_reached
    nodes = ways.cheapest_way(last_step, to_goal=verdict.legal)
    assert nodes is not None
    followed = ways.route_along(nodes)
    fault = None
    if verdict.step is not None:
        is_move = verdict.step > last_step
        fault = Fault(verdict.step, int(followed.path[-1]), is_move, position=len(nodes) - 1)
    elif verdict.excess:
        fault = _first_loss(solution, ways, nodes)
    return TracedRoute(verdict, entries, followed, ways.steps[nodes].tolist(), fault)


def _first_loss(solution: Solution, ways: RouteGraph, followed: Array) -> Fault | None:
    """Find the first entry at which no way of following a route can still become a best one.

    `followed` has the nodes of the cheapest way, but all ways count. Where entries leave out how a
    budget is spent, the cheapest may spend it badly long before the entries themselves go wrong.
    """
    if solution._is_unbounded or not solution._knows_all_best_routes:
        return None
    assert solution.cost is not None
    rules = solution.graph._costs
    is_still_best = rules.is_on_best(ways.distances, solution._to_goal[ways.states], solution.cost)
    if not is_still_best.any():
        return Fault(step=0, state=int(ways.states[followed[0]]), is_move=False, position=0)

    last_good_step = int(ways.steps[is_still_best].max())
    if last_good_step == ways.last_step_reached:
        # A move on the spot, or with negative costs any move, could still have made it best.
        end = int(ways.states[followed[-1]])
        return Fault(last_good_step, end, is_move=False, position=len(followed) - 1)

    good_nodes = np.flatnonzero(is_still_best & (ways.steps == last_good_step))
    # A state on the way that is drawn is the best to show.
    positions = np.flatnonzero(np.isin(followed, good_nodes)).tolist()
    position = positions[-1] if positions else None
    node = good_nodes[0] if position is None else followed[position]
    return Fault(last_good_step + 1, int(ways.states[node]), is_move=True, position=position)
