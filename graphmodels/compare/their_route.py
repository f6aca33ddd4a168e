"""Is someone's route legal, and how far is it from the best?"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from graphmodels.compare.route_entries import Entry, read_entry
from graphmodels.compare.route_graph import RouteGraph, by_moves, through_entries
from graphmodels.errors import InputError, ModelError
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph, named_edges
from graphmodels.modeling.model import graph_of
from graphmodels.modeling.refusals import Refusals, refusals_from
from graphmodels.places.locating import place_of
from graphmodels.solving.route import Route
from graphmodels.solving.solution import Solution
from graphmodels.solving.solver import solve
from graphmodels.text import plural

#: How many of a state's moves are listed, to say why a step from it is illegal.
_MAX_LISTED_MOVES = 12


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
        if self.best == -np.inf:
            return (
                f"{verdict}; it costs {self.cost}, but a negative cycle makes routes ever cheaper"
            )
        standing = f"{self.excess} more than the best, {self.best}" if self.excess else "the best"
        return f"{verdict}; it costs {self.cost}, which is {standing}"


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
    ways: RouteGraph | None = None


def judged_route(
    solution: Solution, listed: Iterable[Entry], axes: Sequence[str] | None = None
) -> JudgedRoute:
    """Judge a route that is given by its cells, nodes or states."""
    graph = solution.graph
    entries = [read_entry(graph, entry, axes, step) for step, entry in enumerate(listed)]
    if not entries:
        if solution.cost is None:
            return JudgedRoute(RouteComparison(best=None))
        return _illegal(solution, step=0, reason="it is empty")

    route_graph = through_entries(graph, entries)
    if len(graph.starts) and not len(route_graph.starts):
        start = graph._numbering.label(graph.starts[0])
        reason = f"it begins at {describe(entries[0])}, but a start is {start}"
        return _illegal(solution, step=0, reason=reason)
    return _judged(
        solution,
        route_graph,
        last_step=len(entries) - 1,
        why_illegal=lambda source, step: _why_no_move(graph, source, entries[step]),
        end_of=lambda state: describe(entries[-1]),
    )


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

    def why_illegal(source: int, step: int) -> str:
        letter = listed[step - 1]
        names = {graph._move_names[move] for move in moves_of[letter]}
        refusal = _refusal_of(graph, source, lambda refusals, index: refusals.names[index] in names)
        return f"{letter} from {graph._numbering.label(source)}: {refusal or 'it does not exist'}"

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
    why_illegal: Callable[[int, int], str],
    end_of: Callable[[int], str],
) -> JudgedRoute:
    """Follow a route as cheaply as it can be followed.

    `why_illegal` says why a state cannot make a step, and `end_of` names the state of the last one.
    """
    if not len(route_graph.starts):
        return _illegal(solution, step=0, reason="there is no start")
    last_reached = route_graph.last_step_reached
    nodes = route_graph.cheapest_way(last_step, to_goal=True)
    if nodes is None:
        _require_expanded(route_graph, cost=np.inf)
        state = route_graph.cheapest_state(last_reached)
        if last_reached < last_step:
            step = last_reached + 1
            reason = why_illegal(state, step)
        else:
            step = last_step
            reason = f"it ends at {end_of(state)}, short of a goal"
        return _illegal(solution, step=step, reason=reason)._replace(ways=route_graph)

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
    return JudgedRoute(verdict, route, ways=route_graph)


def _illegal(solution: Solution, *, step: int, reason: str) -> JudgedRoute:
    return JudgedRoute(RouteComparison(best=solution.cost, step=step, reason=reason))


def _require_expanded(route_graph: RouteGraph, *, cost: float) -> None:
    """Refuse to find fault if moves that the graph lacks could give the route a lower `cost`."""
    frontier = route_graph.graph._frontier
    if frontier.includes(route_graph.states[route_graph.distances < cost]).any():
        frontier.require_empty("whether this route is legal, and what it costs")


def _why_no_move(graph: StateGraph, source: int, entry: Entry) -> str:
    """Say why no move leads from a state to the next entry."""
    wanted_move = f"from {graph._numbering.label(source)} to {describe(entry)}"
    try:
        wanted_numbers = _numbers_of(graph, entry)
    except ModelError as error:
        return f"{wanted_move}: {error.cause}"

    refusal = _refusal_towards(graph, source, wanted_numbers)
    if refusal:
        return f"{wanted_move}: {refusal}"

    edges = named_edges(graph, graph._edges.leaving(np.array([source])))
    moves = [f"{edge.move} to {describe(edge.target)}" for edge in edges[:_MAX_LISTED_MOVES]]
    return f"no move leads {wanted_move}; its moves are: {'; '.join(moves) or 'none'}"


def _numbers_of(graph: StateGraph, entry: Entry) -> dict[str, int]:
    """Return an entry's number on each axis that it names. Raise if a value is off its axis."""
    if not graph.axes:
        return {}
    axes = graph._numbering.axes
    return {name: axes[name]._number(value) for name, value in entry.items()}


def _refusal_towards(graph: StateGraph, source: int, wanted: dict[str, int]) -> str | None:
    """Ask the model for a move that heads for the wanted values, and say why it is refused."""
    # Where the entry names a spot, a move only has to head for that. The model's reason is often
    # on another axis, as when no more walls may be broken.
    spot_names = wanted.keys() & place_of(graph).names
    names = spot_names or wanted.keys()

    def heads_there(refusals: Refusals, index: int) -> bool:
        if refusals.reasons[index].axis in names:
            return False
        return all(refusals.targets[name][index] == wanted[name] for name in names)

    return _refusal_of(graph, source, heads_there)


def _refusal_of(
    graph: StateGraph, source: int, is_meant: Callable[[Refusals, int], bool]
) -> str | None:
    """Say why the model refuses a move that is meant. `is_meant` gets the index of each."""
    refusals = refusals_from(graph, source)
    if refusals is None:
        return None
    # Several moves may head for one spot, and each may have a reason of its own.
    phrases = [
        f"{name!r} is refused: {refusals.reasons[index].text}"
        for index, name in enumerate(refusals.names)
        if is_meant(refusals, index)
    ]
    return "; ".join(list(dict.fromkeys(phrases))[:_MAX_LISTED_MOVES]) or None
