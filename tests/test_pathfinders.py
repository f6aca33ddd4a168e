"""Other people's pathfinders: real ones pass, and planted faults are caught."""

import math
from heapq import heappop, heappush
from itertools import product

import networkx as nx
import numpy as np
import pytest
from skimage.graph import MCP_Geometric, route_through_array

from graphmodels import GraphModelsError, check_network_pathfinder, check_pathfinder

pytestmark = pytest.mark.slow

BRIEF = {"seed": 1, "cases": 100}
EIGHT_STEPS = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]


@pytest.fixture(autouse=True)
def brief_shrinking(monkeypatch):
    """Limit shrinking by runs and not by time, so that the speed of the machine does not matter."""
    monkeypatch.setattr("graphmodels.checking.check._SHRINK_SECONDS", 120)
    monkeypatch.setattr("graphmodels.checking.shrink._EXPLORER_RUNS", 60)


def names_made_by(code, **modules):
    """Run a counterexample's code as a user would after pasting it, and return its variables."""
    names = dict(modules)
    exec(code, names)
    return names


# On grids


def digraph_of(cost, open_sides_needed):
    """Return the graph of a grid. A diagonal step needs so many of its two side cells open."""
    graph = nx.DiGraph()
    graph.add_nodes_from(map(tuple, np.argwhere(cost < np.inf).tolist()))
    for source in list(graph):
        row, col = source
        for down, right in EIGHT_STEPS:
            target = (row + down, col + right)
            if target not in graph:
                continue
            # For a straight step, these are its own two ends, which are both open.
            sides = [(row, col + right), (row + down, col)]
            open_sides = [side for side in sides if side in graph]
            if len(open_sides) >= open_sides_needed:
                graph.add_edge(source, target, weight=cost[target] * math.dist(source, target))
    return graph


def astar(open_sides_needed=2, heuristic=math.dist):
    """Return a pathfinder that uses networkx's A*. By default it is right for "no-corners"."""

    def search(cost, start, goal):
        graph = digraph_of(cost, open_sides_needed)
        cost[:] = 0  # A pathfinder may change its array, and that must not spoil the case.
        if not nx.has_path(graph, start, goal):
            return None
        return nx.astar_path(graph, start, goal, heuristic)

    return search


def overestimate(cell, goal):
    return 3 * math.dist(cell, goal)


def skimage_route(cost, start, goal):
    try:
        route, _ = route_through_array(cost, start, goal, fully_connected=False, geometric=False)
    except ValueError:  # There is no route.
        return None
    return route


def skimage_cost_in_float32(cost, start, goal):
    """Return the best cost with diagonal steps, where a step costs the mean of its two cells."""
    distances, _ = MCP_Geometric(cost).find_costs([start])
    return np.float32(distances[goal])


def test_networkxs_astar_passes_on_grids():
    check_pathfinder(astar(), "no-corners", max_side=20, **BRIEF).assert_ok()


def test_scikit_images_routes_pass():
    check_pathfinder(skimage_route, **BRIEF).assert_ok()


def test_costs_in_float32_pass_only_with_a_wider_tolerance():
    rules = {"diagonal": "always", "charge": "mean", **BRIEF}
    check_pathfinder(skimage_cost_in_float32, costs=[0.5, 3], tolerance=1e-5, **rules).assert_ok()
    assert not check_pathfinder(skimage_cost_in_float32, costs=[1], **rules).ok


@pytest.mark.parametrize(
    ("search", "explanation"),
    [
        (astar(open_sides_needed=1), "illegal at step 1"),
        (astar(heuristic=overestimate), "more than the best"),
        (lambda cost, start, goal: (3, [start]), "neither a cost nor a route"),
    ],
)
def test_a_fault_is_explained_and_its_arguments_paste_into_a_test(search, explanation):
    report = check_pathfinder(search, "no-corners", max_side=20, **BRIEF)
    example = report.counterexample
    assert explanation in str(report)
    assert example.code in str(report)
    assert example.cells <= 12

    names = names_made_by(example.code, np=np)
    cost = names["cost"]
    assert cost.size == example.cells
    assert cost[names["start"]] < np.inf
    assert cost[names["goal"]] < np.inf


@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param({"function": len}, id="a function of one argument"),
        pytest.param({"function": astar(), "diagonal": "yes"}, id="an unknown rule"),
        pytest.param({"function": astar(), "costs": [-1]}, id="a negative cost"),
    ],
)
def test_bad_usage_is_refused(arguments):
    with pytest.raises(GraphModelsError):
        check_pathfinder(**arguments)


# On networkx graphs


def test_networkxs_searches_pass_on_graphs():
    check_network_pathfinder(nx.astar_path, directed=False, **BRIEF).assert_ok()
    check_network_pathfinder(nx.dijkstra_path_length, multigraph=True, **BRIEF).assert_ok()


class OneWaySearch:
    """One half of a bidirectional Dijkstra search."""

    def __init__(self, neighbours, start):
        self.neighbours = neighbours
        self.heap = [(0, start)]
        self.settled = {}


def stops_when_they_meet(graph, source, target):
    """Search from both ends, and wrongly trust the first node that both searches settle."""
    active = OneWaySearch(graph.succ, source)
    waiting = OneWaySearch(graph.pred, target)
    while active.heap and waiting.heap:
        cost, node = heappop(active.heap)
        if node not in active.settled:
            active.settled[node] = cost
            if node in waiting.settled:
                return cost + waiting.settled[node]
            for neighbour, edge in active.neighbours[node].items():
                heappush(active.heap, (cost + edge["weight"], neighbour))
        active, waiting = waiting, active
    return nx.dijkstra_path_length(graph, source, target)


def test_a_bidirectional_search_that_stops_too_soon_is_caught():
    example = check_network_pathfinder(stops_when_they_meet, seed=1, cases=3000).counterexample
    assert example.cells <= 8

    names = names_made_by(example.code, nx=nx)
    arguments = (names["graph"], names["source"], names["target"])
    assert stops_when_they_meet(*arguments) > nx.dijkstra_path_length(*arguments)
