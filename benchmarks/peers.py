"""What people would use instead. Each peer goes from an input's text to a list of answers."""

import contextlib
import io
import math
import runpy
import sys
from itertools import product
from pathlib import Path

import numpy as np

FIXTURES = Path(__file__).parent.parent / "fixtures"
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))


def parsed(text):
    """The numbers of the first line (none for aoc-2023-17), and the grid's digits."""
    first, *rows = text.splitlines()
    numbers = [] if len(first) > 100 else list(map(int, first.split()))
    rows = rows if numbers else [first, *rows]
    return numbers, np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1) - 48


def octile_parts(text):
    height, *lines = text.splitlines()
    queries = [tuple(map(int, line.split())) for line in lines[int(height) :]]
    return lines[: int(height)], [(q[:2], q[2:]) for q in queries]


def octile_moves(free, r, c):
    for a, b in product((-1, 0, 1), repeat=2):
        if (a or b) and (r + a, c + b) in free and (r + a, c) in free and (r, c + b) in free:
            yield (r + a, c + b), math.hypot(a, b)


def cells(rows, wanted):
    return {(r, c) for r, row in enumerate(rows) for c, ch in enumerate(row) if ch in wanted}


def python(kind, text):
    """The plain solutions in fixtures/."""
    sys.stdin = io.StringIO(text)
    with contextlib.redirect_stdout(io.StringIO()) as out:
        runpy.run_path(FIXTURES / kind / "solutions" / "right.py", {"open": lambda _: sys.stdin})
    return [line.split()[-1] for line in out.getvalue().splitlines()]


def networkx(kind, text):
    """A DiGraph built in loops, and its Dijkstra."""
    import networkx as nx

    if kind == "movingai":
        rows, queries = octile_parts(text)
        free, graph = cells(rows, "."), nx.DiGraph()
        graph.add_weighted_edges_from(
            (at, *move) for at in free for move in octile_moves(free, *at)
        )
        return [nx.dijkstra_path_length(graph, *query) for query in queries]
    assert kind == "boj-2151"
    rows, graph = text.splitlines()[1:], nx.DiGraph()
    graph.add_weighted_edges_from(
        (((r, c), d), ((r + a, c + b), (d + turn) % 4), abs(turn))
        for r, c in product(range(len(rows)), repeat=2)
        for d, (a, b) in enumerate(STEPS)
        if 0 <= r + a < len(rows) and 0 <= c + b < len(rows)
        for turn in {"*": (), "!": (-1, 0, 1)}.get(rows[r + a][c + b], (0,))
    )
    starts, goals = ({(door, d) for d in range(4)} for door in sorted(cells(rows, "#")))
    graph.add_nodes_from(starts)
    graph.add_weighted_edges_from((goal, "end", 0) for goal in goals)
    return [nx.multi_source_dijkstra(graph, starts, "end")[0]]


def tcod(kind, text):
    """CustomGraph. Zero means blocked there, so it cannot express free moves."""
    from tcod.path import CustomGraph, Pathfinder

    numbers, grid = parsed(text)

    def least(graph, starts, goals):
        finder = Pathfinder(graph)
        for start in starts:
            finder.add_root(start)
        finder.resolve()
        return int(finder.distance[goals].min())

    if kind != "aoc-2023-17":
        shape = ([*numbers, 1][2] + 1, *grid.shape)
        graph = CustomGraph(shape)
        for broken, entered in enumerate((grid == 0, grid == 1)):
            cost = np.broadcast_to(entered.astype(np.int8), shape)
            for step in STEPS:
                graph.add_edge((broken, *step), cost=cost)
        return [1 + least(graph, [(0, 0, 0)], np.s_[:, -1, -1])]
    answers = []
    for shortest, longest in ((1, 3), (4, 10)):
        shape = (4, longest + 1, *grid.shape)
        graph, cost = CustomGraph(shape), np.broadcast_to(grid.astype(np.int8), shape)
        for d, k in product(range(4), range(longest + 1)):
            here = np.zeros((4, longest + 1, 1, 1), np.int8)
            here[d, k] = 1
            here = np.broadcast_to(here, shape)
            graph.add_edge((0, 1, *STEPS[d]), cost=cost, condition=here)
            for to in ((d + 1) % 4, (d + 3) % 4) if k >= shortest else ():
                graph.add_edge((to - d, 1 - k, *STEPS[to]), cost=cost, condition=here)
        answers.append(least(graph, [(d, 0, 0, 0) for d in range(4)], np.s_[:, shortest:, -1, -1]))
    return answers


def mcp(kind, text):
    from skimage.graph import MCP

    black = 1.0 - parsed(text)[1]
    last = tuple(np.subtract(black.shape, 1))
    return [MCP(black, fully_connected=False).find_costs([(0, 0)], [last])[0][last]]


def dijkstra3d(kind, text):
    from dijkstra3d import dijkstra

    black = 1 - parsed(text)[1]
    path = dijkstra(black, (0, 0), tuple(np.subtract(black.shape, 1)), connectivity=4)
    return [black[path[:, 0], path[:, 1]].sum()]
