"""boj-1525: Puzzle."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from graphmodels import (
    ORTHOGONAL,
    Case,
    Layout,
    Model,
    Move,
    Number,
    Problem,
    Rows,
    State,
    StateGraph,
)

SIDE = 3
CELLS = SIDE * SIDE
LAST_CELL = CELLS - 1
SOLVED = (1, 2, 3, 4, 5, 6, 7, 8, 0)
TWO_TILES_SWAPPED = (2, 1, 3, 4, 5, 6, 7, 8, 0)


def state_of(board: Sequence[int]) -> dict[str, int]:
    """The board is one number, whose nine digits are its tiles. `gap` is where the 0 is."""
    return {"board": int("".join(map(str, board))), "gap": list(board).index(0)}


def moves(state: State) -> Iterator[Move]:
    for way in ORTHOGONAL:
        row = state.gap // SIDE + way.rows
        col = state.gap % SIDE + way.cols
        inside = (row >= 0) & (row < SIDE) & (col >= 0) & (col < SIDE)
        # The lines below also run for a gap that would leave the board, so it must be some cell.
        gap = np.clip(SIDE * row + col, 0, LAST_CELL)

        # The tile at the new gap slides to the old one, so its digit gets another power of 10.
        power_before = 10 ** (LAST_CELL - gap)
        power_after = 10 ** (LAST_CELL - state.gap)
        tile = state.board // power_before % 10
        board = state.board + tile * (power_after - power_before)
        to = state.replace(board=board, gap=gap)
        yield Move(f"gap {way}", to, when=inside, refusal="the gap would leave the board")


@cache
def half(odd: bool) -> StateGraph:
    """Slides keep the parity of the tiles' order, so each board is in one of two graphs."""
    start = state_of(TWO_TILES_SWAPPED if odd else SOLVED)
    model = Model({"board": 10**CELLS, "gap": CELLS}, moves, start, goal=state_of(SOLVED))
    return model.compile(reachable=True)


def graph(board: list[int]) -> StateGraph:
    tiles = [tile for tile in board if tile != 0]
    inversions = [(earlier, later) for earlier, later in combinations(tiles, 2) if earlier > later]
    return half(odd=len(inversions) % 2 == 1).with_ends(start=state_of(board))


def look(case: Case, state: Mapping[str, int]) -> list[str]:
    tiles = str(state["board"]).zfill(CELLS).replace("0", " ")
    return [tiles[first : first + SIDE] for first in range(0, CELLS, SIDE)]


PROBLEM = Problem(
    "boj-1525",
    "Puzzle",
    source="https://www.acmicpc.net/problem/1525",
    statement="Print the fewest slides into the gap, 0, that make 1 2 3 / 4 5 6 / 7 8 0, or -1.",
    layout=Layout(fields=[Rows("board", SIDE, SIDE, Number(0, 8, firm=True), distinct=True)]),
    model=lambda case: graph(case.board.ravel().tolist()),
    look=look,
    time_limit=1,
    memory_limit=32,
)
