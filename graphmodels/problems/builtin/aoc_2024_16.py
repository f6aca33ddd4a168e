"""aoc-2024-16: Reindeer Maze."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csgraph

from graphmodels import Case, Cell, Layout, Model, Number, Problem
from graphmodels.models import turn_costs


def model(case: Case) -> Model:
    [start], [end] = case.find("S"), case.find("E")
    return turn_costs(case.mask("#"), turn=1000, start=start, goal=end, facing="right")


def maze(grid: NDArray[np.str_]) -> NDArray[np.str_]:
    """A real input is an odd square of rooms, with S bottom-left and E top-right.

    Rooms lie on the odd rows and columns, and gaps between them join them all, in a few loops.
    """
    side = max(5, (min(grid.shape) - 1) | 1)
    lines, rooms = np.arange(side), (side // 2) ** 2
    was_wall = (grid == "#")[np.ix_(lines % grid.shape[0], lines % grid.shape[1])]
    row, col = np.argwhere((lines[1:-1, None] + lines[1:-1]) % 2).T.astype(np.int32) + 1  # of gaps
    room = [(row - back) // 2 * (side // 2) + (col - back) // 2 for back in (1, 0)]  # on each side
    # The gaps that were open come first, and otherwise the order is any that stays the same.
    order = np.argsort(was_wall[row, col] + np.random.default_rng(0).random(len(row)))
    ranks = coo_array((order.argsort() + 1, room), shape=(rooms, rooms))
    tree = order[csgraph.minimum_spanning_tree(ranks).data.astype(int) - 1]
    loops = order[~np.isin(order, tree) & ~was_wall[row, col][order]][: 6 + rooms // 8]
    real, gaps = np.full((side, side), "#"), np.concatenate([tree, loops])
    real[1::2, 1::2] = real[row[gaps], col[gaps]] = "."
    real[-2, 1], real[1, -2] = "S", "E"
    return real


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
        typical=maze,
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
