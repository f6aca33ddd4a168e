"""A route as a list: of its moves, its states, its boards, or the edges of its network."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby, zip_longest
from typing import TypeVar

import numpy as np

from graphmodels.arrays import Mask
from graphmodels.places.nodes import Nodes
from graphmodels.problems.looks import Board, Looks, changes, padded
from graphmodels.problems.problem import Result
from graphmodels.solving.solution import Solution
from graphmodels.views.scene import Scene

_LINES, _COLUMNS = 40, 80
_T = TypeVar("_T")
#: Two lines of text, a board, and which of its cells stand out.
Frame = tuple[str, Board, Mask]


def spelled(moves: Iterable[str]) -> str:
    """A route's moves, with repeats counted and the middle of a long one left out."""
    runs = [(move, len(list(run))) for move, run in groupby(moves)]
    return ", ".join(abridged([f"{move} ×{n}" if n > 1 else move for move, n in runs], 60, "..."))


def itinerary(solution: Solution) -> list[tuple[str, str, float]]:
    """Each move, the state that it leads to and the cost so far. With no route, a start alone."""
    graph, path = solution.graph, solution.path if solution.found else solution.graph.starts[:1]
    totals = graph._costs.plain_list(np.append(0, solution._steps.weights.cumsum()).round(9))
    return list(zip(["start", *solution.moves], graph._numbering.labels(path), totals, strict=True))


def frames(scene: Scene, looks: Looks, most: int) -> list[Frame]:
    """Up to `most` of the route's steps, evenly spread, each with what its move changed."""
    rows, last = itinerary(scene.solution), np.count_nonzero(looks.which >= 0) - 1
    shots = []
    for step in np.unique(np.linspace(0, last, most).round().astype(int)).tolist():
        (move, _, total), board = rows[step], looks.boards[looks.which[step]]
        changed = changes(looks.boards[looks.which[max(0, step - 1)]], board)
        shots.append((f"{step}: {move[:20]}\n{total} so far", board, changed))
    return shots


def filmed(scene: Scene, looks: Looks) -> Iterator[str]:
    """The route's boards, side by side in as many strips as they need."""
    small = padded(looks.boards[0]).size <= 400
    shots = [
        [*words.splitlines(), *written(board)]
        for words, board, _ in frames(scene, looks, 32 if small else 2)
    ]
    width = max(len(line) for shot in shots for line in shot) + 3
    across = max(1, (_COLUMNS + 3) // width)
    for first in range(0, len(shots), across):
        yield from [""] * bool(first)
        for parts in zip_longest(*shots[first : first + across], fillvalue=""):
            yield "".join(part.ljust(width) for part in parts)
    if len(shots) < len(scene.solution.path):
        yield f"moves: {spelled(scene.solution.moves)}"


def written(board: Board) -> list[str]:
    """A board's rows, with their columns in line."""
    rows = padded(board).tolist()
    width = max(len(text) for row in rows for text in row)
    return [" ".join(text.rjust(width) for text in row) for row in rows]


def abridged(items: list[_T], most: int, gap: _T) -> list[_T]:
    return items if len(items) <= most else [*items[: most // 2], gap, *items[-most // 2 :]]


def listed(result: Result) -> Iterator[str]:
    solution, place = result.solution, result._place
    everywhere = result.problem.no_route is None and not solution.found
    if isinstance(place, Nodes):
        yield from _edges(solution, place, everywhere)
    if solution.found and isinstance(place, Nodes):
        nodes = " -> ".join(abridged(list(map(str, solution.nodes)), _LINES, "..."))
        yield f"route: {nodes}, cost {solution.cost}"
    elif solution.found:
        rows = itinerary(solution)
        width = max(len(move) for move, _, _ in rows)
        yield from abridged(
            [f"{move:{width}}  {to}  ({total} so far)" for move, to, total in rows], _LINES, "..."
        )


def _edges(solution: Solution, place: Nodes, everywhere: bool) -> Iterator[str]:
    """Each edge, and the steps of the route that follow it; or with no goal, of any best route."""
    graph, network, steps = solution.graph, place.network, solution._steps
    notes: dict[int, list[str]] = {}
    if everywhere:
        steps = graph._moves.leaving(np.flatnonzero(np.isfinite(solution._from_start)))
        steps = steps.where(graph._costs.is_tight(steps, solution._from_start))
    for i, road in enumerate([] if steps.roads is None else steps.roads.tolist()):
        if road >= 0:
            to, total = network._nodes[network._heads[road]], solution._from_start[steps.targets[i]]
            step = (
                "a best way" if everywhere else f"step {i + 1}: {graph._move_names[steps.moves[i]]}"
            )
            note = f"{step} to {to}, {graph._costs.plain(total)} in all"
            notes.setdefault(int(network._edges[road]), []).append(note)
    count = len(network._ends[0])
    shown = range(count) if count <= _LINES else list(notes)[:_LINES]
    texts = [network._spelled(edge) for edge in shown]
    for edge, text in zip(shown, texts, strict=True):
        yield (
            f"{text:{max(map(len, texts))}}   <= {'; '.join(notes[edge])}"
            if edge in notes
            else text
        )
    if count > len(texts):
        yield f"and {count - len(texts):,} other edges"
