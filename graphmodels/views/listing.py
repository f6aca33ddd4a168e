"""A route in text, where no flat grid can show it: on a network, across floors, or nowhere."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from graphmodels.places.network import Nodes
from graphmodels.problems.problem import Result
from graphmodels.solving.solution import Solution

_LINES = 40


def spelled(moves: Iterable[str]) -> str:
    """A route's moves, with repeats counted and the middle of a long one left out."""
    runs = [(move, len(list(run))) for move, run in groupby(moves)]
    return ", ".join(_abridged([f"{move} ×{n}" if n > 1 else move for move, n in runs], 60))


def itinerary(solution: Solution) -> list[tuple[str, str, float]]:
    """Each move, the state that it leads to and the cost so far. With no route, a start alone."""
    graph, path = solution.graph, solution.path if solution.found else solution.graph.starts[:1]
    totals = graph.numbers(np.append(0, solution.steps.weights.cumsum()).round(9))
    return list(zip(["start", *solution.moves], graph.numbering.labels(path), totals, strict=True))


def _abridged(items: list[str], most: int) -> list[str]:
    return items if len(items) <= most else [*items[: most // 2], "...", *items[-most // 2 :]]


def listed(result: Result) -> Iterator[str]:
    solution, place = result.solution, result.place
    everywhere = result.problem.no_route is None and not solution.found
    if isinstance(place, Nodes):
        yield from _edges(solution, place, everywhere)
    if solution.found and isinstance(place, Nodes):
        nodes = " -> ".join(_abridged(list(map(str, solution.nodes)), _LINES))
        yield f"route: {nodes}, cost {solution.cost}"
    elif solution.found:
        rows = itinerary(solution)
        width = max(len(move) for move, _, _ in rows)
        yield from _abridged(
            [f"{move:{width}}  {to}  ({total} so far)" for move, to, total in rows], _LINES
        )
    elif not everywhere:
        yield "there is no route"


def _edges(solution: Solution, place: Nodes, everywhere: bool) -> Iterator[str]:
    """Each edge, and the steps of the route that follow it; or with no goal, of any best route."""
    graph, network, steps = solution.graph, place.network, solution.steps
    notes: dict[int, list[str]] = {}
    if everywhere:
        steps = graph.leaving(np.flatnonzero(np.isfinite(solution.measured)))
        steps = steps.where(graph.is_tight(steps, solution.measured))
    for i, road in enumerate([] if steps.roads is None else steps.roads.tolist()):
        if road >= 0:
            to, total = network.nodes[network.heads[road]], solution.measured[steps.targets[i]]
            step = (
                "a best way" if everywhere else f"step {i + 1}: {graph.move_names[steps.moves[i]]}"
            )
            note = f"{step} to {to}, {graph.number(total)} in all"
            notes.setdefault(int(network.edges[road]), []).append(note)
    count = len(network.ends[0])
    shown = range(count) if count <= _LINES else list(notes)[:_LINES]
    texts = [network.spelled(edge) for edge in shown]
    for edge, text in zip(shown, texts, strict=True):
        yield (
            f"{text:{max(map(len, texts))}}   <= {'; '.join(notes[edge])}"
            if edge in notes
            else text
        )
    if count > len(texts):
        yield f"and {count - len(texts):,} other edges"
