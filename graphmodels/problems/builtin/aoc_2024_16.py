"""aoc-2024-16: Reindeer Maze."""

from graphmodels import Case, Cell, Layout, Model, Number, Problem
from graphmodels.models import turn_costs


def model(case: Case) -> Model:
    [start], [end] = case.find("S"), case.find("E")
    return turn_costs(case.mask("#"), turn=1000, start=start, goal=end, facing="right")


PROBLEM = Problem(
    "aoc-2024-16",
    "Reindeer Maze",
    source="https://adventofcode.com/2024/day/16",
    statement=(
        "Start on S facing east. A step forward costs 1 and a turn on the spot 1000. Print the "
        "least cost of reaching E, then how many cells lie on any route of that cost."
    ),
    layout=Layout(
        numbers={"rows": Number(3, 141), "cols": Number(3, 141)},
        cells=[
            Cell(".", "floor"),
            Cell("#", "wall", wall=True),
            Cell("S", "start", count=1),
            Cell("E", "end", count=1),
        ],
        border="#",
        official=False,
    ),
    model=model,
    output=[
        lambda case, solution: solution.cost,
        lambda case, solution: solution.on_best_route.any(axis=0).sum(),
    ],
    solvable=True,
    answers="parts",
    input_file=True,
    time_limit=15,
    memory_limit=2048,
)
