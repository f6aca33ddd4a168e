"""cses-1194: Monsters."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from graphmodels import (
    ORTHOGONAL,
    Case,
    Cell,
    Layout,
    Model,
    Move,
    Number,
    Problem,
    Solution,
    State,
    solve,
)

LETTERS = {"up": "U", "down": "D", "left": "L", "right": "R"}


def walk(case: Case, start: str, may_enter: NDArray[np.bool_]) -> Model:
    """Step from the cells that hold the symbol `start` to any cell of the boundary."""
    is_start = case.mask(start)
    is_boundary = np.ones_like(is_start)
    is_boundary[1:-1, 1:-1] = False

    def why_not(to: State) -> NDArray[np.str_]:
        return np.where(to.on(case.mask("#")), "wall", "not reached before the monsters")

    def moves(state: State) -> Iterator[Move]:
        for direction in ORTHOGONAL:
            to = state.step(direction)
            yield Move(direction, to, when=to.on(may_enter), refusal=why_not)

    return Model(
        axes={"row": case.rows, "col": case.cols},
        moves=moves,
        start=lambda state: state.on(is_start),
        goal=lambda state: state.on(is_boundary),
    )


def arrivals(case: Case, symbol: str) -> NDArray[np.float64]:
    """Return how soon anyone who starts on this symbol can be on each cell."""
    return solve(walk(case, symbol, may_enter=~case.mask("#"))).distances


def model(case: Case) -> Model:
    # A shortest route comes to each cell as soon as it can, so it needs no axis for the time.
    is_safe = arrivals(case, "A") < arrivals(case, "M")
    return walk(case, "A", may_enter=is_safe)


def output(case: Case, solution: Solution) -> str:
    word = "".join(LETTERS[move] for move in solution.moves)
    return f"YES\n{len(word)}\n{word}"


def route(case: Case, words: list[str]) -> str:
    word = "".join(words[2:])  # YES and the number of steps come first.
    if len(word) > case.rows * case.cols:
        raise ValueError(f"it has {len(word)} steps, and at most n × m are allowed")
    return word


def judge(case: Case, solution: Solution, words: list[str]) -> bool | str:
    """Check that a route which is longer than it need be is still ahead of the monsters."""
    monster_arrivals = arrivals(case, "M")
    for step, (row, col) in enumerate(solution.cells):
        if monster_arrivals[row, col] <= step:
            return f"a monster can be at row {row}, col {col} by step {step}"
    return True


PROBLEM = Problem(
    "cses-1194",
    "Monsters",
    source="https://cses.fi/problemset/task/1194",
    statement=(
        "Step from A to the boundary, entering each cell sooner than any monster could. Print NO; "
        "or YES, the number of steps, and the steps as a word of U, D, L and R. Any such route of "
        "at most n × m steps is accepted."
    ),
    layout=Layout(
        "rows cols",
        numbers={"rows": Number(1, 1000), "cols": Number(1, 1000)},
        cells=[
            Cell(".", "floor"),
            Cell("#", "wall", wall=True),
            Cell("A", "start", count=1),
            Cell("M", "monster"),
        ],
    ),
    model=model,
    output=output,
    no_route="NO",
    route=route,
    letters=LETTERS,
    any_legal_route=True,
    judge=judge,
    time_limit=1,
    memory_limit=512,
)
