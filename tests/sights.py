"""One graph of each kind that the views must show. In an input, / stands for a line break."""

import networkx as nx
import numpy as np
from helpers import solved

from graphmodels import Layout, Number, Problem, explore, models, solve

#: For problem 1194. The route fetches the key a, opens A, fetches b, and goes back to open B.
KEYS = "1 7/1B.0aAb"
#: For problem 13460. Tilting down and then right drops the red marble into the hole.
MARBLES = "5 6/######/#R..B#/#.##.#/#..O##/######"
#: For problem 2206. The wall is two cells thick, and only one may be broken.
WALLED = "3 5/00110/00110/00110"
#: For problem 2206. The only best route goes right, down, and right through the wall at (1, 2).
ONE_WALL = "2 4/0011/1010"

#: For problem 1194. No mirror image of this maze looks the same, and it has one best route:
#:
#:     # . 0 . a
#:     1 A # # #
DETOUR = "2 5/#.0.a/1A###"
#: The route's cells. It takes the key at (0, 4), and opens the door at (1, 1).
DETOUR_ROUTE = [(0, 2), (0, 3), (0, 4), (0, 3), (0, 2), (0, 1), (1, 1), (1, 0)]
DETOUR_WALLS = {(0, 0), (1, 2), (1, 3), (1, 4)}

#: The x and y of the nodes of `one_way_streets`. As on any map, y grows to the north.
CROSSINGS = {"home": (0, 0), "shop": (3, 0), "park": (3, 2), "lake": (1, 1)}
#: From where, to where, and at what cost.
STREETS = [("home", "shop", 1), ("shop", "park", 2), ("park", "lake", 4), ("lake", "home", 8)]

#: For `sliding_tiles`: the board of each step. The gap goes right, and then down.
TILE_BOARDS = [["1 2", "453"], ["12 ", "453"], ["123", "45 "]]


def maze(side):
    """A square maze for problem 2206, a quarter of which is walls."""
    walls = np.random.default_rng(2).random((side, side)) < 0.25
    walls[:2, :2] = False
    walls[-2:, -2:] = False
    rows = ["".join(map(str, row)) for row in walls.astype(int)]
    return solved(2206, "/".join([f"{side} {side}", *rows]))


def roads(coordinates):
    """a, b, c, d go east, north and east again. The last road is the one to take for nothing.

    One more node has no road, and a name that looks like mathematics and markup.
    """
    graph = nx.Graph()
    graph.add_weighted_edges_from([("a", "b", 1), ("b", "c", 2), ("c", "d", 9)])
    graph.add_node("$x$ <b>")
    if coordinates:
        positions = {"a": (0, 0), "b": (1, 0), "c": (1, 2), "d": (2, 2), "$x$ <b>": (2, 0)}
        nx.set_node_attributes(graph, positions, "pos")
    return solve(models.free_edges(graph, 1, start="a", goal="d"))


def one_way_streets():
    """A directed ring on a map. The route goes east from home to the shop, then to the park."""
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(STREETS)
    nx.set_node_attributes(graph, CROSSINGS, "pos")
    return solve(models.free_edges(graph, 0, start="home", goal="park"))


def doubling():
    """An endless graph, whose costly leaps leave some distances unproven."""

    def successors(n):
        return [("add", n + 1, 1), ("double", 2 * n, 1), ("leap", n + 1000, 50)]

    return explore(1, successors, goal=lambda n: n == 10, until_goal=True)


def board_problem(look, id="count"):
    """A problem with the given `look`: count from 0 to n, among the explored states 0 to 5."""

    def successors(n):
        return [("on", n + 1, 1)] if n < 5 else []

    def model(case):
        return explore(0, successors, goal=case.n)

    layout = Layout(fields=["n"], numbers={"n": Number(0, 9)})
    return Problem(id, "Counting", layout=layout, model=model, look=look)


def counted_to(goal, look):
    """The result of `board_problem` for one input."""
    [result] = board_problem(look).solve(str(goal))
    return result


def sliding_tiles():
    """A puzzle on no grid, whose states look like TILE_BOARDS."""
    return counted_to(2, look=lambda case, n: TILE_BOARDS[n])
