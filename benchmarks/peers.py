"""What people would use instead. Each peer goes from an input's kind and text to a list of answers.

A peer imports its own library, so that the others do not count towards its memory.
"""

import contextlib
import io
import math
import runpy
import sys
from itertools import product
from pathlib import Path

import numpy as np

FIXTURES = Path(__file__).parent.parent / "fixtures"

#: The change of (row, col) for each heading: up, right, down and left.
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
N_HEADINGS = len(STEPS)

#: In boj-2151, the quarter turns that light can make in a wall, at a mirror, and anywhere else.
TURNS_AT = {"*": (), "!": (-1, 0, 1)}
STRAIGHT_ON = (0,)

#: The shortest and the longest straight run in each part of aoc-2023-17.
CRUCIBLE_RUNS = ((1, 3), (4, 10))


# Reading inputs


def digit_grid(rows):
    characters = np.frombuffer("".join(rows).encode(), np.uint8)
    return characters.reshape(len(rows), -1) - ord("0")


def read_header_and_grid(text):
    """Return the numbers of the first line, and the digits of the other lines."""
    header, *rows = text.splitlines()
    return [int(word) for word in header.split()], digit_grid(rows)


def read_map_and_queries(text):
    """Return the rows of a "movingai" input, and the (start, goal) cells of its queries."""
    header, *lines = text.splitlines()
    height = int(header)
    queries = []
    for line in lines[height:]:
        start_row, start_col, goal_row, goal_col = map(int, line.split())
        queries.append(((start_row, start_col), (goal_row, goal_col)))
    return lines[:height], queries


def cells_with(symbol, rows):
    return {
        (row, col)
        for row, line in enumerate(rows)
        for col, character in enumerate(line)
        if character == symbol
    }


# Plain Python


def with_python(kind, text):
    """Run the plain solution in fixtures/. Some read stdin, and some open an input file."""
    script = FIXTURES / kind / "solutions" / "right.py"
    sys.stdin = io.StringIO(text)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path(script, init_globals={"open": lambda path: sys.stdin})
    return [line.split()[-1] for line in output.getvalue().splitlines()]


# networkx


def with_networkx(kind, text):
    """Build a DiGraph in loops, and run its Dijkstra."""
    solvers = {"movingai": networkx_octile, "boj-2151": networkx_mirrors}
    return solvers[kind](text)


def networkx_octile(text):
    import networkx as nx

    rows, queries = read_map_and_queries(text)
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(octile_edges(free=cells_with(".", rows)))
    return [nx.dijkstra_path_length(graph, start, goal) for start, goal in queries]


def octile_edges(free):
    """Yield the steps in eight directions between free cells. A step may not cut a corner."""
    steps = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]
    for cell in free:
        row, col = cell
        for down, right in steps:
            target = (row + down, col + right)
            if target in free and (row + down, col) in free and (row, col + right) in free:
                yield cell, target, math.hypot(down, right)


def networkx_mirrors(text):
    import networkx as nx

    _, *rows = text.splitlines()
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(mirror_edges(rows))

    first_door, second_door = sorted(cells_with("#", rows))
    starts = {(first_door, heading) for heading in range(N_HEADINGS)}
    graph.add_nodes_from(starts)
    # The search takes one target, so every heading at the second door leads to it for free.
    for heading in range(N_HEADINGS):
        graph.add_edge((second_door, heading), "end", weight=0)
    mirrors, _ = nx.multi_source_dijkstra(graph, starts, target="end")
    return [mirrors]


def mirror_edges(rows):
    """Yield the edges between (cell, heading) states. A turn costs one mirror."""
    side = len(rows)
    for row, col in product(range(side), repeat=2):
        for heading, (down, right) in enumerate(STEPS):
            to_row = row + down
            to_col = col + right
            if not (0 <= to_row < side and 0 <= to_col < side):
                continue
            for turn in TURNS_AT.get(rows[to_row][to_col], STRAIGHT_ON):
                new_heading = (heading + turn) % N_HEADINGS
                yield ((row, col), heading), ((to_row, to_col), new_heading), abs(turn)


# python-tcod


def with_tcod(kind, text):
    """Describe the moves to a CustomGraph, in which an edge is a change of the index on each axis.

    A cost of zero means blocked there, so it cannot express free moves.
    """
    if kind == "aoc-2023-17":
        heat_loss = digit_grid(text.splitlines())
        return [tcod_crucible(heat_loss, shortest, longest) for shortest, longest in CRUCIBLE_RUNS]
    header, grid = read_header_and_grid(text)
    budget = header[2] if kind == "boj-14442" else 1
    return [tcod_break_walls(grid, budget)]


def tcod_break_walls(grid, budget):
    """Return the cells on a shortest route. The axes are (walls broken, row, col)."""
    from tcod.path import CustomGraph

    shape = (budget + 1, *grid.shape)
    graph = CustomGraph(shape)
    for walls_broken in (0, 1):
        # A cell's digit is the number of walls that a step into it breaks.
        may_enter = grid == walls_broken
        cost = np.broadcast_to(may_enter.astype(np.int8), shape)
        for step in STEPS:
            graph.add_edge((walls_broken, *step), cost=cost)
    moves = tcod_least_cost(graph, starts=[(0, 0, 0)], goals=np.s_[:, -1, -1])
    return moves + 1


def tcod_crucible(heat_loss, shortest, longest):
    """Return the least heat loss. The axes are (heading, length of the run, row, col)."""
    from tcod.path import CustomGraph

    layers = (N_HEADINGS, longest + 1)
    shape = (*layers, *heat_loss.shape)
    graph = CustomGraph(shape)
    cost = np.broadcast_to(heat_loss.astype(np.int8), shape)
    for heading, run in np.ndindex(layers):
        is_this_layer = np.zeros((*layers, 1, 1), np.int8)
        is_this_layer[heading, run] = 1
        condition = np.broadcast_to(is_this_layer, shape)

        straight_on = (0, 1, *STEPS[heading])
        graph.add_edge(straight_on, cost=cost, condition=condition)
        if run < shortest:
            continue
        for turn in (1, -1):
            new_heading = (heading + turn) % N_HEADINGS
            into_new_run = (new_heading - heading, 1 - run, *STEPS[new_heading])
            graph.add_edge(into_new_run, cost=cost, condition=condition)

    starts = [(heading, 0, 0, 0) for heading in range(N_HEADINGS)]
    return tcod_least_cost(graph, starts, goals=np.s_[:, shortest:, -1, -1])


def tcod_least_cost(graph, starts, goals):
    from tcod.path import Pathfinder

    finder = Pathfinder(graph)
    for start in starts:
        finder.add_root(start)
    finder.resolve()
    return int(finder.distance[goals].min())


# Libraries that know only a cost for each cell. They solve boj-2665, where a 0 costs one.


def with_mcp(kind, text):
    from skimage.graph import MCP

    _, grid = read_header_and_grid(text)
    cost = 1.0 - grid
    goal = last_cell(grid)
    distances, _ = MCP(cost, fully_connected=False).find_costs(starts=[(0, 0)], ends=[goal])
    return [distances[goal]]


def with_dijkstra3d(kind, text):
    from dijkstra3d import dijkstra

    _, grid = read_header_and_grid(text)
    cost = 1 - grid
    path = dijkstra(cost, (0, 0), last_cell(grid), connectivity=4)
    rows, cols = path.T
    return [cost[rows, cols].sum()]


def last_cell(grid):
    height, width = grid.shape
    return height - 1, width - 1


PEERS = {
    "python": with_python,
    "networkx": with_networkx,
    "tcod": with_tcod,
    "mcp": with_mcp,
    "dijkstra3d": with_dijkstra3d,
}
