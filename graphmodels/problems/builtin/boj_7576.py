"""boj-7576: Tomatoes."""

import math
from collections.abc import Iterator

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
)


def model(case: Case) -> Model:
    ripe = case.values == 1
    unripe = case.values == 0

    def moves(state: State) -> Iterator[Move]:
        for direction in ORTHOGONAL:
            to = state.step(direction)
            yield Move(direction, to, when=to.on(unripe), refusal="no unripe tomato there")

    return Model({"row": case.rows, "col": case.cols}, moves, start=lambda state: state.on(ripe))


def output(case: Case, solution: Solution) -> int:
    days = solution.distances[case.values >= 0].max()
    return -1 if days == math.inf else int(days)


def has_a_tomato(case: Case) -> str | None:
    return None if (case.values >= 0).any() else "at least one cell must hold a tomato"


PROBLEM = Problem(
    "boj-7576",
    "Tomatoes",
    source="https://www.acmicpc.net/problem/7576",
    statement=(
        "Each day, every ripe tomato ripens its four neighbours. Print the days until all are "
        "ripe, or -1 if some never will be."
    ),
    layout=Layout(
        "cols rows",
        numbers={"rows": Number(2, 1000), "cols": Number(2, 1000)},
        cells=[Cell("0", "unripe"), Cell(["-1"], "empty", wall=True), Cell("1", "ripe")],
        style="spaced",
        rule=has_a_tomato,
    ),
    model=model,
    output=output,
    no_route=None,
    time_limit=1,
)
