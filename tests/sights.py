"""One graph of each kind that the views must show."""

import networkx as nx
import numpy as np
from helpers import solved

from graphmodels import Layout, Number, Problem, explore, models, solve

KEYS = "1 7/1B.0aAb"
MARBLES = "5 6/######/#R..B#/#.##.#/#..O##/######"
WALLED = "3 5/00110/00110/00110"


def maze(side):
    walls = np.random.default_rng(2).random((side, side)) < 0.25
    walls[:2, :2] = walls[-2:, -2:] = False
    rows = ("".join(map(str, row)) for row in walls.astype(int))
    return solved(2206, "/".join([f"{side} {side}", *rows]))


def roads(coordinates):
    """a, b, c, d go east, north and east again. The last road is the one to take for nothing."""
    graph = nx.Graph()
    graph.add_weighted_edges_from([("a", "b", 1), ("b", "c", 2), ("c", "d", 9)])
    graph.add_node("$x$ <b>")
    if coordinates:
        nx.set_node_attributes(
            graph, dict(zip(graph, [(0, 0), (1, 0), (1, 2), (2, 2), (2, 0)], strict=True)), "pos"
        )
    return solve(models.free_edges(graph, 1, start="a", goal="d"))


def doubling():
    """Endless, and with dear moves that leave some distances unproven."""

    def successors(n):
        return [("add", n + 1, 1), ("double", 2 * n, 1), ("leap", n + 1000, 50)]

    return explore(1, successors, goal=lambda n: n == 10, until_goal=True)


def board_problem(look, id="count"):
    """Count from 0 to n, among the explored states 0 to 5."""

    def model(case):
        return explore(0, lambda n: [("on", n + 1, 1)] * (n < 5), goal=case.n)

    layout = Layout(fields=["n"], numbers={"n": Number(0, 9)})
    return Problem(id, "Counting", layout=layout, model=model, look=look)
