"""boj-1525: Puzzle."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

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

SOLVED = (1, 2, 3, 4, 5, 6, 7, 8, 0)


def named(board: Sequence[int]) -> dict[str, int]:
    """The board is one number, whose nine digits are its tiles. `gap` is where the 0 is."""
    return {"board": int("".join(map(str, board))), "gap": list(board).index(0)}


def moves(state: State) -> Iterator[Move]:
    for way in ORTHOGONAL:
        row, col = state.gap // 3 + way.rows, state.gap % 3 + way.cols
        gap = np.clip(3 * row + col, 0, 8)
        tile = state.board // 10 ** (8 - gap) % 10
        board = state.board + tile * (10 ** (8 - state.gap) - 10 ** (8 - gap))
        inside = (row >= 0) & (row < 3) & (col >= 0) & (col < 3)
        yield Move(f"gap {way}", state.replace(board=board, gap=gap), when=inside)


@cache
def half(odd: bool) -> StateGraph:
    """Slides keep the parity of the tiles' order, so each board is in one of two graphs."""
    start = named((2, 1, *SOLVED[2:]) if odd else SOLVED)
    return Model({"board": 10**9, "gap": 9}, moves, start, named(SOLVED)).compile(reachable=True)


def graph(board: list[int]) -> StateGraph:
    swaps = sum(a > b > 0 for i, a in enumerate(board) for b in board[i:])
    return half(swaps % 2 == 1).with_ends(start=named(board))


def look(case: Case, state: Mapping[str, int]) -> list[str]:
    tiles = f"{state['board']:09}".replace("0", " ")
    return [tiles[:3], tiles[3:6], tiles[6:]]


PROBLEM = Problem(
    "boj-1525",
    "Puzzle",
    source="https://www.acmicpc.net/problem/1525",
    statement="Print the fewest slides into the gap, 0, that make 1 2 3 / 4 5 6 / 7 8 0, or -1.",
    layout=Layout(fields=[Rows("board", 3, 3, Number(0, 8, firm=True), distinct=True)]),
    model=lambda case: graph(case.board.ravel().tolist()),
    look=look,
    time_limit=1,
    memory_limit=32,
)
