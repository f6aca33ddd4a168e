"""boj-1194: The moon is waxing, let's go."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from graphmodels import Case, Cell, Layout, Mark, Number, Problem, Solution
from graphmodels.models import keys_and_doors


def look(case: Case, state: Mapping[str, str]) -> NDArray[np.str_]:
    is_collected = np.isin(case.grid, list(state["keys"]))
    return np.where(is_collected, ".", case.grid)


def marks(case: Case, solution: Solution) -> Iterator[Mark]:
    """A key may lie in several cells, and only the first counts. Each door is opened once."""
    grid = case.grid.tolist()
    keys_held = set()
    doors_opened = set()
    for step, (row, col) in enumerate(solution.cells):
        symbol = grid[row][col]
        if symbol.islower() and symbol not in keys_held:
            keys_held.add(symbol)
            yield Mark(row, col, symbol, "key collected", step)
        elif symbol.isupper() and (row, col) not in doors_opened:
            doors_opened.add((row, col))
            yield Mark(row, col, symbol, "door opened", step)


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
