"""boj-1194: The moon is waxing, let's go."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from graphmodels import Case, Cell, Layout, Mark, Number, Problem, Solution
from graphmodels.models import keys_and_doors


def look(case: Case, state: Mapping[str, str]) -> NDArray[np.str_]:
    return np.where(np.isin(case.grid, list(state["keys"])), ".", case.grid)


def marks(case: Case, solution: Solution) -> Iterator[Mark]:
    """A key may lie in several cells, and only the first counts. Each door is opened once."""
    grid, done = case.grid.tolist(), set()
    for step, (row, col) in enumerate(solution.cells):
        symbol = grid[row][col]
        thing, text = (symbol, "key collected") if symbol.islower() else ((row, col), "door opened")
        if symbol.isalpha() and thing not in done:
            done.add(thing)
            yield Mark(row, col, symbol, text, step)


PROBLEM = Problem(
    "boj-1194",
    "The moon is waxing, let's go",
    source="https://www.acmicpc.net/problem/1194",
    statement=(
        "Step from the start to any exit. A key is kept for good, and opens every door of its "
        "letter. Print the fewest moves, or -1."
    ),
    layout=Layout(
        "rows cols",
        numbers={"rows": Number(1, 50), "cols": Number(1, 50)},
        cells=[
            Cell(".", "floor"),
            Cell("#", "wall", wall=True),
            Cell("abcdef", "key"),
            Cell("ABCDEF", "door"),
            Cell("0", "start", count=1),
            Cell("1", "exit", count=(1, None)),
        ],
    ),
    model=lambda case: keys_and_doors(case.grid, start=case.find("0")[0], goal=case.mask("1")),
    marks=marks,
    look=look,
    memory_limit=128,
)
