"""aoc-2024-16: Reindeer Maze."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csgraph

from graphmodels import Case, Cell, Layout, Model, Number, Problem
from graphmodels.models import turn_costs

SMALLEST_MAZE_SIDE = 5
#: A maze has at most so many loops, and one more for every few rooms.
BASE_LOOPS = 6
ROOMS_PER_LOOP = 8


def model(case: Case) -> Model:
    [start] = case.find("S")
    [end] = case.find("E")
    return turn_costs(case.mask("#"), turn=1000, start=start, goal=end, facing="right")


def maze(grid: NDArray[np.str_]) -> NDArray[np.str_]:
    """Make a grid like a real input: an odd square of rooms, with S bottom-left and E top-right.

    Rooms lie on the odd rows and columns. A gap is the cell between two rooms.
    """
    side = max(SMALLEST_MAZE_SIDE, min(grid.shape))
    if side % 2 == 0:
        side -= 1
    lines = np.arange(side)
    was_wall = (grid == "#")[np.ix_(lines % grid.shape[0], lines % grid.shape[1])]

    inner = lines[1:-1]
    is_gap = (inner[:, None] + inner) % 2 == 1
    rows, cols = np.argwhere(is_gap).T.astype(np.int32) + 1
    opened = gaps_to_open(rows, cols, was_wall[rows, cols], rooms_across=side // 2)

    real = np.full((side, side), "#")
    real[1::2, 1::2] = "."
    real[rows[opened], cols[opened]] = "."
    real[-2, 1] = "S"
    real[1, -2] = "E"
    return real


def gaps_to_open(
    rows: NDArray[np.int32], cols: NDArray[np.int32], was_wall: NDArray[np.bool_], rooms_across: int
) -> NDArray[np.intp]:
    """Choose the gaps of a spanning tree of the rooms, and a few more, which make loops."""
    # The gaps that were open come first, so that the maze is like the given grid.
    tie_breaks = np.random.default_rng(0).random(len(rows))
    order = np.argsort(was_wall + tie_breaks)
    ranks = order.argsort() + 1  # They count from 1, since scipy takes 0 for no edge.

    rooms = rooms_across**2
    room_before = (rows - 1) // 2 * rooms_across + (cols - 1) // 2
    room_after = rows // 2 * rooms_across + cols // 2
    ranked_gaps = coo_array((ranks, (room_before, room_after)), shape=(rooms, rooms))
    tree_ranks = csgraph.minimum_spanning_tree(ranked_gaps).data.astype(int)
    tree = order[tree_ranks - 1]

    spare = order[~np.isin(order, tree) & ~was_wall[order]]
    loops = spare[: BASE_LOOPS + rooms // ROOMS_PER_LOOP]
    return np.concatenate([tree, loops])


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
        # Axis 0 is the heading. A cell counts once, whichever way the routes face on it.
        lambda case, solution: solution.on_best_route.any(axis=0).sum(),
    ],
    solvable=True,
    answers="parts",
    input_file=True,
    time_limit=15,
    memory_limit=2048,
)
