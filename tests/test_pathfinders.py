"""Other people's pathfinders: real ones pass, and planted faults are caught."""

import math
from heapq import heappop, heappush

import networkx as nx
import numpy as np
import pytest
from skimage.graph import MCP_Geometric, route_through_array

from graphmodels import GraphModelsError, check_network_pathfinder, check_pathfinder

pytestmark = pytest.mark.slow

BRIEF = {"seed": 1, "cases": 100}


@pytest.fixture(autouse=True)
def brief_shrinking(monkeypatch):
    monkeypatch.setattr("graphmodels.checking.check._SHRINK_SECONDS", 120)  # so no clock decides
    monkeypatch.setattr("graphmodels.checking.shrink._EXPLORER_RUNS", 60)


def digraph_of(cost, sides_needed):
    graph = nx.DiGraph()
    graph.add_nodes_from(map(tuple, np.argwhere(cost < np.inf).tolist()))
    for r, c in list(graph):
        for y, x in ((r + dr, c + dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc):
            sides = 9 if y == r or x == c else ((r, x) in graph) + ((y, c) in graph)
            if (y, x) in graph and sides >= sides_needed:
                graph.add_edge((r, c), (y, x), weight=cost[y, x] * math.dist((r, c), (y, x)))
    return graph


def astar(sides_needed=2, heuristic=math.dist):
    def search(cost, start, goal):
        graph = digraph_of(cost, sides_needed)
        cost[:] = 0  # which must not spoil the case
        return (
            nx.astar_path(graph, start, goal, heuristic)
            if nx.has_path(graph, start, goal)
            else None
        )

    return search


def test_networkxs_astar():
    check_pathfinder(astar(), "no-corners", max_side=20, **BRIEF).assert_ok()
    check_network_pathfinder(nx.astar_path, directed=False, **BRIEF).assert_ok()
    check_network_pathfinder(nx.dijkstra_path_length, multigraph=True, **BRIEF).assert_ok()


def test_scikit_image():
    def route(cost, start, goal):
        try:
            return route_through_array(cost, start, goal, fully_connected=False, geometric=False)[0]
        except ValueError:
            return None

    def mean_cost(cost, start, goal):
        return np.float32(MCP_Geometric(cost).find_costs([start])[0][goal])

    check_pathfinder(route, **BRIEF).assert_ok()
    check_pathfinder(
        mean_cost, "always", [0.5, 3], charge="mean", tolerance=1e-5, **BRIEF
    ).assert_ok()
    assert not check_pathfinder(mean_cost, "always", [1], charge="mean", **BRIEF).ok


@pytest.mark.parametrize(
    ("search", "said"),
    [
        (astar(sides_needed=1), "illegal at step 1"),
        (astar(heuristic=lambda a, b: 3 * math.dist(a, b)), "more than the best"),
        (lambda cost, start, goal: (3, [start]), "neither a cost nor a route"),
    ],
)
def test_a_fault_is_explained_and_its_arguments_paste_into_a_test(search, said):
    report = check_pathfinder(search, "no-corners", max_side=20, **BRIEF)
    assert said in str(report)
    assert report.counterexample.code in str(report)
    exec(report.counterexample.code, names := {"np": np})
    assert names["cost"].size == report.counterexample.cells <= 12
    assert names["cost"][names["start"]] + names["cost"][names["goal"]] < np.inf


def stops_when_they_meet(graph, source, target):
    sides = [(graph.succ, [(0, source)], {}), (graph.pred, [(0, target)], {})]
    while all(heap for _, heap, _ in sides):
        (neighbours, heap, done), (*_, other) = sides
        cost, node = heappop(heap)
        if node not in done:
            done[node] = cost
            if node in other:
                return cost + other[node]
            for to, edge in neighbours[node].items():
                heappush(heap, (cost + edge["weight"], to))
        sides.reverse()
    return nx.dijkstra_path_length(graph, source, target)


def test_a_bidirectional_search_that_stops_too_soon():
    example = check_network_pathfinder(stops_when_they_meet, seed=1, cases=3000).counterexample
    exec(example.code, names := {"nx": nx})
    arguments = names["graph"], names["source"], names["target"]
    assert stops_when_they_meet(*arguments) > nx.dijkstra_path_length(*arguments)
    assert example.cells <= 8


@pytest.mark.parametrize("options", [{"function": len}, {"diagonal": "yes"}, {"costs": [-1]}])
def test_bad_usage(options):
    with pytest.raises(GraphModelsError):
        check_pathfinder(**{"function": astar()} | options)
