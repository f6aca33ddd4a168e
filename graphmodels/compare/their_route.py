"""Is someone's route legal, and how far is it from the best?"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from graphmodels.compare.illegal_steps import Explanation, why_no_move_named, why_no_move_to
from graphmodels.compare.route_entries import Entry, read_entries
from graphmodels.compare.route_graph import RouteGraph, by_moves, through_entries
from graphmodels.errors import InputError
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import graph_of
from graphmodels.solving.route import Route
from graphmodels.solving.solution import Solution
from graphmodels.solving.solver import solve
from graphmodels.text import cost_text, plural

#: Of the states in which a route may be before an illegal step, so many are asked for a cause.
_MAX_STATES_ASKED = 16


@dataclass(frozen=True)
class RouteComparison:
    """`step` is the first entry that cannot be reached (the start is entry 0), and `reason` why.

    `implied` counts the moves on the spot, such as turns, that the route needs but does not list.
    """

    best: float | None
    cost: float | None = None
    step: int | None = None
    reason: str | None = None
    excess: float | None = None
    implied: int = 0

    @property
    def legal(self) -> bool:
        return self.reason is None

    @property
    def ok(self) -> bool:
        return self.legal and not self.excess

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, "legal": self.legal, **vars(self)}

    def __str__(self) -> str:
        if not self.legal:
            return f"illegal at step {self.step}: {self.reason}"
        if self.cost is None:
            return "right: there is no route"
        verdict = "legal"
        if self.implied:
            verdict += f", with {plural(self.implied, 'unlisted move')} on the spot"
        verdict += f"; it costs {_rounded(self.cost)}"
        if self.best == -np.inf:
            return f"{verdict}, but a negative cycle makes routes ever cheaper"
        if not self.excess:
            return f"{verdict}, which is the best"
        excess = _rounded(self.excess)
        return f"{verdict}, which is {excess} more than the best, {_rounded(self.best)}"


def _rounded(cost: float | None) -> float | None:
    if isinstance(cost, float):
        return float(cost_text(cost))
    return cost


def compare_route(
    graph: StateGraph, route: Iterable[Entry] | None, *, axes: Sequence[str] | None = None
) -> RouteComparison:
    """Say whether someone's route is legal, and how far it is from the best.

    Parameters
    ----------
    graph
        A graph, or a model.
    route
        Cells, nodes, states or ids, both ends included. What an entry leaves out is filled in as
        cheaply as possible. None, or an empty list, claims that there is no route.
    axes
        The order of each entry's values. By default two are a cell, and more follow the graph.

    Returns
    -------
    RouteComparison

    Raises
    ------
    InputError
        If an entry is no place in this graph's terms.

    Examples
    --------
    >>> print(compare_route(models.entry_costs([[1, 9], [2, 3]]), [(0, 0), (0, 1), (1, 1)]))
    legal; it costs 12, which is 7 more than the best, 5
    """
    graph = graph_of(graph)
    listed = listed_entries(route)
    return judged_route(solve(graph), listed, axes).verdict


def listed_entries(route: Iterable[Entry] | None) -> list[Entry]:
    """Return the entries of a route as a user gives it."""
    if route is None:
        return []
    if isinstance(route, str) or not isinstance(route, Iterable):
        raise InputError(f"a route is a list of cells or states, or None; not {route!r:.60}")
    return list(route)


class JudgedRoute(NamedTuple):
    verdict: RouteComparison
    #: The cheapest way to follow it, if it is legal and not empty.
    route: Route | None = None
    #: All the ways to follow it, if it begins at a start.
    route_graph: RouteGraph | None = None
    #: The node of those at which it ends, or from which it cannot go on.
    last_node: int | None = None
    #: As `read_entry` returns them, if it is given by entries.
    entries: Sequence[Entry] = ()


def judged_route(
    solution: Solution, listed: Iterable[Entry], axes: Sequence[str] | None = None
) -> JudgedRoute:
    """Judge a route that is given by its cells, nodes or states."""
    graph = solution.graph
    entries = read_entries(graph, listed, axes)
    if not entries:
        if solution.cost is None:
            return JudgedRoute(RouteComparison(best=None))
        return _illegal(solution, step=0, reason="it is empty, which claims that there is no route")

    route_graph = through_entries(graph, entries)
    if len(graph.starts) and not len(route_graph.starts):
        start = graph._numbering.label(graph.starts[0])
        reason = f"it begins at {describe(entries[0])}, but a start is {start}"
        return _illegal(solution, step=0, reason=reason)._replace(entries=entries)
    judged = _judged(
        solution,
        route_graph,
        last_step=len(entries) - 1,
        why_illegal=lambda source, step: why_no_move_to(graph, source, entries[step]),
        end_of=lambda state: describe(entries[-1]),
    )
    return judged._replace(entries=entries)


def judged_letters(
    solution: Solution, listed: Sequence[str], letters: Mapping[Any, str]
) -> JudgedRoute:
    """Judge a route that is given by a letter for each move. `letters` has each move's."""
    graph = solution.graph
    letter_of = {str(name): letter for name, letter in letters.items()}
    moves_of: dict[str, set[int]] = {letter: set() for letter in letters.values()}
    for move, name in enumerate(graph._move_names):
        if name in letter_of:
            moves_of[letter_of[name]].add(move)
    for step, letter in enumerate(listed, start=1):
        if not isinstance(letter, str) or letter not in moves_of:
            reason = f"{letter!r:.40} is none of the letters {', '.join(moves_of)}"
            return _illegal(solution, step=step, reason=reason)

    def why_illegal(source: int, step: int) -> Explanation:
        letter = listed[step - 1]
        names = {graph._move_names[move] for move in moves_of[letter]}
        return why_no_move_named(graph, source, names, letter=letter)

    return _judged(
        solution,
        by_moves(graph, [moves_of[letter] for letter in listed]),
        last_step=len(listed),
        why_illegal=why_illegal,
        end_of=graph._numbering.label,
    )


def _judged(
    solution: Solution,
    route_graph: RouteGraph,
    *,
    last_step: int,
    why_illegal: Callable[[int, int], Explanation],
    end_of: Callable[[int], str],
) -> JudgedRoute:
    """Follow a route as cheaply as it can be followed.

    `why_illegal` says why a state cannot make a step, and `end_of` names the state of the last one.
    """
    if not len(route_graph.starts):
        return _illegal(solution, step=0, reason="there is no start")
    last_reached = route_graph.last_step_reached
    nodes = route_graph.cheapest_way_to(route_graph.goals_at(last_step))
    if nodes is None:
        _require_expanded(route_graph, cost=np.inf)
        if last_reached < last_step:
            step = last_reached + 1
            node, reason = _why_stuck(route_graph, step, why_illegal)
        else:
            step = last_step
            node = route_graph.reached_at(step)[0]
            reason = f"it ends at {end_of(route_graph.states[node])}, short of a goal"
        verdict = RouteComparison(best=solution.cost, step=step, reason=reason)
        return JudgedRoute(verdict, route_graph=route_graph, last_node=node)

    route = route_graph.route_along(nodes)
    cost = route.cost
    best = solution.cost
    assert cost is not None
    assert best is not None  # There is a route, since theirs is one.
    excess = 0 if solution.graph._costs.at_most(cost, best) else cost - best
    if excess:
        _require_expanded(route_graph, cost=cost)
    implied = len(route.path) - 1 - last_step
    verdict = RouteComparison(best=best, cost=cost, excess=excess, implied=implied)
    return JudgedRoute(verdict, route, route_graph=route_graph, last_node=nodes[-1])


def _why_stuck(
    route_graph: RouteGraph, step: int, why_illegal: Callable[[int, int], Explanation]
) -> tuple[int, str]:
    """Return the node from which a step cannot be made, and why.

    The route may be in several states before it. To walk into a wall, it may first have to turn on
    the spot. So the cheapest state for which a cause is known is taken, or else the cheapest.
    """
    explained = []
    for node in route_graph.reached_at(step - 1)[:_MAX_STATES_ASKED].tolist():
        explanation = why_illegal(int(route_graph.states[node]), step)
        if explanation.has_cause:
            return node, explanation.text
        explained.append((node, explanation.text))
    return explained[0]


def _illegal(solution: Solution, *, step: int, reason: str) -> JudgedRoute:
    return JudgedRoute(RouteComparison(best=solution.cost, step=step, reason=reason))


def _require_expanded(route_graph: RouteGraph, *, cost: float) -> None:
    """Refuse to find fault if moves that the graph lacks could give the route a lower `cost`."""
    frontier = route_graph.graph._frontier
    if frontier.includes(route_graph.states[route_graph.distances < cost]).any():
        frontier.require_empty("whether this route is legal, and what it costs")
