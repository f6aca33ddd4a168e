"""aoc-2023-17: Clumsy Crucible."""

from graphmodels import Cell, Layout, Number, Problem
from graphmodels.models import straight_runs

PROBLEM = Problem(
    "aoc-2023-17",
    "Clumsy Crucible",
    source="https://adventofcode.com/2023/day/17",
    statement=(
        "Go from the top-left to the bottom-right corner, paying the digit of each cell entered"
        " and never reversing. A straight run has at most 3 steps in part 1, and 4 to 10 in "
        "part 2. Print the least cost of each part."
    ),
    layout=Layout(
        numbers={"rows": Number(5, 141), "cols": Number(5, 141)},
        cells=[Cell("123456789", "heat loss"), Cell("0", "no loss", count=0)],
        official=False,
        typical=lambda grid: grid[: min(grid.shape), : min(grid.shape)],  # real inputs are square
    ),
    model=[
        lambda case: straight_runs(case.values, shortest=1, longest=3),
        lambda case: straight_runs(case.values, shortest=4, longest=10),
    ],
    solvable=True,
    answers="parts",
    input_file=True,
    time_limit=15,
    memory_limit=2048,
)
