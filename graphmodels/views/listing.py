"""Lists as text: a route's moves, its steps, and blocks of lines side by side."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby, zip_longest
from typing import NamedTuple, TypeVar

from graphmodels.arrays import Floats
from graphmodels.solving.solution import Solution
from graphmodels.views.scene import Scene, route_or_start

#: Costs are rounded to this many decimals, which hides the noise in sums of fractions.
COST_DECIMALS = 9

#: In characters.
TERMINAL_WIDTH = 80
_GAP_BETWEEN_BLOCKS = 3

_MOST_MOVES_SPELLED = 60

_Item = TypeVar("_Item")


class ListedStep(NamedTuple):
    """One step of a route, as text."""

    move: str
    #: The state that the move leads to.
    state: str
    #: The cost of the route up to there.
    total: str


#: The first row of a table of steps, and the row that stands for the steps that it leaves out.
STEP_HEADINGS = ListedStep(move="move", state="state", total="total")
STEP_GAP = ListedStep(move="...", state="", total="")


def spelled(moves: Iterable[str]) -> str:
    """Join a route's moves. Repeats are counted, and the middle of a long route is left out."""
    runs = []
    for move, repeats in groupby(moves):
        count = len(list(repeats))
        runs.append(f"{move} ×{count}" if count > 1 else move)
    return ", ".join(abridged(runs, most=_MOST_MOVES_SPELLED, gap="..."))


def listed_steps(scene: Scene) -> list[ListedStep]:
    """List the start, and then each step of the route, if there is one."""
    solution = scene.solution
    graph = solution.graph
    moves = ["start", *solution.moves]
    states = scene.place.labels(route_or_start(solution))
    totals = graph._costs.plain_list(running_totals(solution).round(COST_DECIMALS))
    return [
        ListedStep(move, state, str(total))
        for move, state, total in zip(moves, states, totals, strict=True)
    ]


def running_totals(solution: Solution) -> Floats:
    """Return the cost of the route up to each of its states."""
    return solution.graph._costs.running_totals(solution._steps.weights)


def abridged(items: list[_Item], *, most: int, gap: _Item) -> list[_Item]:
    """Shorten a list to `most` items, half from each end, with `gap` in place of the others."""
    if len(items) <= most:
        return items
    half = most // 2
    return [*items[:half], gap, *items[-half:]]


def shortened(text: str, *, most: int) -> str:
    """Shorten a text to `most` characters, of which the last is then an ellipsis."""
    if len(text) <= most:
        return text
    return f"{text[: most - 1]}…"


def side_by_side(blocks: list[list[str]]) -> Iterator[str]:
    """Set blocks of lines beside each other, in as many rows as the terminal's width needs."""
    width = max(len(line) for block in blocks for line in block) + _GAP_BETWEEN_BLOCKS
    room = TERMINAL_WIDTH + _GAP_BETWEEN_BLOCKS  # the last block in a row needs no gap
    blocks_in_a_row = max(1, room // width)
    for first in range(0, len(blocks), blocks_in_a_row):
        if first > 0:
            yield ""
        row = blocks[first : first + blocks_in_a_row]
        for pieces in zip_longest(*row, fillvalue=""):
            yield "".join(piece.ljust(width) for piece in pieces)
