"""Hold a graph's edges to what its model gives for each state alone."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from graphmodels.errors import ModelError
from graphmodels.modeling.graph import Landing, StateGraph
from graphmodels.modeling.lone import ADVICE, alone
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.state import Move, State, Successors, moves_of, numbers_of


def landings(numbering: Numbering, successors: Successors, id: int) -> list[Landing] | None:
    """Each move from one state alone, or None if the function cannot be run on one."""

    def landing(move: Move, own: Callable[[Any], Any]) -> Landing:
        to = {name: own(numbers) for name, numbers in numbers_of(move.to).items()}
        obstacle = None if own(move.when) else f"the move {str(move.name)!r} is not allowed there"
        for name, axis in numbering.axes.items():
            if to[name] not in axis.numbers:
                obstacle = f"{str(move.name)!r} would make {name}={to[name]}, off the axis {axis}"
        target = -1 if obstacle else int(numbering.find(to))
        return Landing(str(move.name), to, target, own(move.cost), obstacle, move.place)

    def run(state: State, own: Callable[[Any], Any]) -> list[Landing]:
        return [landing(move, own) for move in moves_of(successors, state)]

    return alone(numbering.axes, numbering.numbers(np.array(id)), run)


def audit(graph: StateGraph, ids: Iterable[int]) -> bool:
    """Raise ModelError where the graph differs. Say whether every state could be tried alone."""
    # float32 functions may round a lone number and an array of them differently.
    tolerance = 0 if graph.integral else 1e-6

    advice = ADVICE if graph.axes else "The function must give the same moves on every call"

    def told(ways: list[tuple[int, float]]) -> str:
        places = [(graph.label(to) if to >= 0 else "a new state", cost) for to, cost in ways[:3]]
        leads = " and ".join(f"{to} for {cost:.12g}" for to, cost in places)
        return f"leads to {leads}" if ways else "does not exist"

    for id in ids:
        if id in graph.frontier:
            continue
        if graph.rules is None or (found := graph.rules(id)) is None:
            return graph.rules is None
        ways: dict[str, tuple[list[Any], list[Any]]] = {}
        for move in found:
            if not move.obstacle:
                ways.setdefault(move.name, ([], []))[0].append((move.target, move.cost))
        edges = graph.leaving(np.array([id]))
        for target, cost, number in zip(edges.targets, edges.weights, edges.moves, strict=True):
            ways.setdefault(graph.move_names[number], ([], []))[1].append((target, cost))
        for name, (lone, built) in ways.items():
            if len(lone) != len(built) or not all(
                a[0] == b[0] and math.isclose(a[1], b[1], rel_tol=tolerance)
                for a, b in zip(sorted(lone), sorted(built), strict=True)
            ):
                raise ModelError(
                    f"move {name!r}: from {graph.label(id)} alone it {told(lone)}, but among all "
                    f"states it {told(built)}. {advice}",
                    next((move.place for move in found if move.name == name), None),
                )
    return True
