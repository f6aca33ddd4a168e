"""boj-13460: Marble escape 2."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from graphmodels import (
    ORTHOGONAL,
    Case,
    Cell,
    Direction,
    Layout,
    Model,
    Move,
    Number,
    Problem,
    State,
)

MAX_TILTS = 10


def roll(case: Case, tilt: Direction) -> NDArray[np.int64]:
    """How far a lone marble rolls from each cell, before a wall stops it or it drops."""
    free = set(case.find(".ORB"))
    hole = case.find("O")[0]

    def height(cell: tuple[int, int]) -> int:
        row, col = cell
        return -row * tilt.rows - col * tilt.cols

    # The lowest cells of the tilted board come first, so the cell ahead is always done already.
    far = np.zeros((case.rows, case.cols), np.int64)
    for row, col in sorted(free, key=height):
        ahead = (row + tilt.rows, col + tilt.cols)
        if (row, col) != hole and ahead in free:
            far[row, col] = far[ahead] + 1
    return far


def model(case: Case) -> Model:
    """The axes `row` and `col` are those of the red marble."""
    hole = case.mask("O")

    def moves(red: State) -> Iterator[Move]:
        blue = red.replace(row=red.blue_row, col=red.blue_col)

        def why_not(to: State) -> NDArray[np.str_]:
            return np.where(red.on(hole), "the game is over", "the blue marble would drop")

        for tilt in ORTHOGONAL:
            # First, each marble rolls as if it were alone.
            far = roll(case, tilt)
            red_rolls = red.on(far)
            blue_rolls = blue.on(far)
            red_alone = red.step(tilt, red_rolls)
            blue_alone = blue.step(tilt, blue_rolls)
            safe = ~red.on(hole) & ~blue_alone.on(hole)

            # If both end on one cell, the one that rolled farther was behind, and stops one short.
            clash = (red_alone.row == blue_alone.row) & (red_alone.col == blue_alone.col)
            red_is_behind = clash & (red_rolls > blue_rolls)
            blue_is_behind = clash & (blue_rolls > red_rolls)
            red_to = red.step(tilt, red_rolls - red_is_behind)
            blue_to = blue.step(tilt, blue_rolls - blue_is_behind)
            to = red_to.replace(blue_row=blue_to.row, blue_col=blue_to.col)
            yield Move(f"tilt {tilt}", to, when=safe, refusal=why_not)

    [(row, col)] = case.find("R")
    [(blue_row, blue_col)] = case.find("B")
    return Model(
        axes={"blue_row": case.rows, "blue_col": case.cols, "row": case.rows, "col": case.cols},
        moves=moves,
        start={"row": row, "col": col, "blue_row": blue_row, "blue_col": blue_col},
        goal=lambda red: red.on(hole),
    )


def look(case: Case, state: Mapping[str, int]) -> NDArray[np.str_]:
    board = np.where(case.mask("RB"), ".", case.grid)
    board[state["blue_row"], state["blue_col"]] = "B"
    board[state["row"], state["col"]] = "R"
    return board


PROBLEM = Problem(
    "boj-13460",
    "Marble escape 2",
    source="https://www.acmicpc.net/problem/13460",
    statement=(
        "Each tilt rolls both marbles until they stop. Drop the red one into the hole, but "
        "never the blue one. Print the fewest tilts, or -1 if more than 10 are needed."
    ),
    layout=Layout(
        "rows cols",
        numbers={"rows": Number(3, 10), "cols": Number(3, 10)},
        cells=[
            Cell(".", "empty"),
            Cell("#", "wall", wall=True),
            Cell("O", "hole", count=1),
            Cell("R", "red marble", count=1),
            Cell("B", "blue marble", count=1),
        ],
        border="#",
    ),
    model=model,
    output=lambda case, solution: solution.cost if len(solution.moves) <= MAX_TILTS else -1,
    look=look,
    memory_limit=512,
)
