"""`with_costs`: the same graph at other costs, held to networkx and to compiling again."""

import math
import pickle
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import edges_of, random_model

from graphmodels import (
    GraphModelsError,
    Model,
    ModelError,
    Move,
    Network,
    compare_route,
    cost_matrix,
    explore,
    export_graph,
    k_best,
    load_graph,
    models,
    solve,
    verify,
)

pytestmark = pytest.mark.filterwarnings("ignore:the move .* exists in no state")

INF = math.inf


def corridor():
    """Return a graph with four edges: 0 → 1, 1 → 0, 1 → 2 and 2 → 1."""
    return models.entry_costs([[0, 7, 2]]).compile()


@pytest.mark.parametrize("choices", [[0, 1, 5, INF], [0.0, 0.1, 2.5, INF], [3, 3, INF], [INF]])
@pytest.mark.parametrize("reachable", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_new_costs_give_the_distances_of_networkx(seed, reachable, choices, tmp_path):
    rng = np.random.default_rng(seed)
    graph = random_model(seed).compile(reachable=reachable)
    for _ in range(2):  # the second round changes the result of the first
        edges = graph.edge_columns(parallel=True)
        costs = rng.choice(choices, len(edges["source"]))
        changed = graph.with_costs(costs, parallel=True)

        literal = nx.MultiDiGraph()
        literal.add_nodes_from(range(graph.n_states))
        rows = zip(edges["source"], edges["target"], costs, strict=True)
        literal.add_weighted_edges_from(row for row in rows if row[-1] < INF)
        lengths = nx.multi_source_dijkstra_path_length(literal, set(graph.starts.tolist()))
        expected = [lengths.get(id, INF) for id in range(graph.n_states)]

        [path] = export_graph(changed, tmp_path / "changed.npz")
        for copy in (changed, load_graph(path), pickle.loads(pickle.dumps(changed))):
            assert edges_of(copy).keys() == set(literal.edges())
            assert np.array_equal(copy.goals, graph.goals)
            for backend in ("scipy", "networkx"):
                solution = solve(copy, backend)
                verify(solution)
                assert solution.distances.ravel() == pytest.approx(expected)
        graph = changed


@pytest.mark.parametrize("seed", range(6))
def test_closing_and_slowing_roads_equals_compiling_again(seed):
    rng = np.random.default_rng(seed)
    town = nx.MultiGraph() if seed % 2 else nx.MultiDiGraph()
    for u, v in rng.choice(list("abcdefg"), (22, 2)).tolist():
        town.add_edge(u, v, weight=int(rng.integers(9)))
    turns = [(u, v, w) for u, v in town.edges() for w in town[v]]
    rules = {"banned": turns[::5], "costs": dict.fromkeys(turns[1::5], 2), "u_turn": 4}
    graph = models.turns(town, start="a", **rules).compile()

    delays = rng.choice([0, 3, INF], town.number_of_edges())
    edges = graph.edge_columns(parallel=True)
    changed = graph.with_costs(edges["weight"] + delays[edges["network_edge"]], parallel=True)

    closed = 10**6
    for (_, _, attributes), delay in zip(town.edges(data=True), delays, strict=True):
        attributes["weight"] += int(min(delay, closed))
    nodes = [{"node": node} for node in town]
    expected = cost_matrix(models.turns(town, start="a", **rules), nodes, nodes, limit=closed - 1)
    assert np.array_equal(cost_matrix(changed, nodes, nodes), expected)


# Parallel moves


def two_bridges():
    roads = Network.from_edges([0, 0, 1], [1, 1, 2], weight=[5, 3, 1], toll=[0, 9, 0])
    return models.turns(roads, start=0, goal=2).compile()


@pytest.mark.parametrize("cost", [INF, 4, 2])
def test_an_edge_that_hides_a_parallel_move_cannot_change_alone(cost):
    with pytest.raises(ModelError, match=r"edge 0 \(drive, .* 2 parallel moves.*parallel=True"):
        two_bridges().with_costs([cost, 1])


def test_parallel_moves_that_keep_their_costs_stay():
    changed = two_bridges().with_costs([3, 10])
    assert solve(changed).cost == 13
    assert changed.edge_columns(parallel=True)["weight"].tolist() == [5, 3, 10]


def test_each_parallel_move_takes_its_own_cost(tmp_path):
    [path] = export_graph(two_bridges(), tmp_path / "bridges.npz")
    for graph in (two_bridges(), load_graph(path)):
        edges = graph.edge_columns(parallel=True)
        costs = np.where(edges["network_edge"] == 1, INF, edges["weight"])
        detour = solve(graph.with_costs(costs, parallel=True))
        assert (detour.cost, detour.edges) == (6, ((0, 1, 0), (1, 2, 2)))
    tied = two_bridges().with_costs([2, 2, 1], parallel=True)
    assert solve(tied, tie_break="toll").tie_cost == 0


def test_a_file_that_may_have_lost_parallel_moves_is_refused():
    with pytest.raises(GraphModelsError, match="export the graph again"):
        replace(corridor(), _may_lack_parallel=True).with_costs([1, 1, 1, 1])


# The columns of a network


def test_edge_columns_name_the_nodes_and_the_edge_of_a_network():
    roads = Network.from_edges(["b", "a"], ["c", "b"], directed=False, weight=[1, 1])
    graph = models.budget(roads, 1, refill="b", start="a").compile()
    edges = pd.DataFrame(graph.edge_columns())[["from_node", "to_node", "network_edge"]]
    expected = [("a", "b", 1), ("b", "a", 1), ("b", "b", -1), ("b", "c", 0), ("c", "b", 0)]
    assert sorted(edges.itertuples(index=False, name=None)) == expected
    assert list(corridor().edge_columns()) == ["source", "target", "move", "weight"]


def test_no_network_edge_is_named_where_a_move_follows_two():
    roads = Network(nx.path_graph(4, nx.DiGraph))

    def moves(state):
        for first in roads.leaving(state):
            for second in roads.leaving(first.to):
                yield Move("hop", second.to)

    edges = Model({"node": roads}, moves, {"node": 0}).compile().edge_columns()
    assert edges["to_node"].tolist() == [2, 3]
    assert "network_edge" not in edges


# What the costs may be


@pytest.mark.parametrize(
    ("costs", "expected"),
    [
        ([1, INF, 2, INF], 3),
        (np.array([1, 0, 2, 0], np.uint8), 3),
        (np.array([1, 0, 2, 0], np.float32), 3),
        (pd.Series([1, 0, 2, 0], dtype="Int64"), 3),
        (np.ma.array([1, 0, 2, 0]), 3),
        (range(4), 2),
        ([1, 0.5, 2, 0], 3.0),
        ([Fraction(1, 2), 0, Decimal("0.25"), 0], 0.75),
        ([1e20, 0, 0, 0], 1e20),
    ],
)
def test_costs_are_whole_if_all_open_edges_are(costs, expected):
    cost = solve(corridor().with_costs(costs)).cost
    assert (cost, type(cost)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("costs", "cause"),
    [
        ([1, 1, -1, 1], "-1.0, which must be 0 or more"),
        ([1, 1, -INF, 1], "-inf, which must be 0 or more"),
        ([1, 1, math.nan, 1], "nan, which must be 0 or more"),
        ([1, 1, None, 1], "None, which is no int or float"),
        ([1, 1, "1", 1], "'1', which is no int or float"),
        ([1, 1, True, 1], "True, which is no int or float"),
        (np.ma.masked_equal([1, 1, 9, 1], 9), "None, which is no int or float"),
        (pd.Series([1, 1, None, 1], dtype="Int64"), "(nan|<NA>), which"),
        (np.array([1, 1, 2**53 + 1, 1]), "9007199254740993, which is too large"),
        ([1, INF, 2**53 + 1, 1], "9007199254740993, which is too large"),
        ([1, 1, 10**400, 1], "10+, which is too large"),
    ],
)
def test_a_bad_cost_is_refused_with_its_edge(costs, cause):
    edge = r"edge 2 \(right, from row=0 col=1 to row=0 col=2\)"
    with pytest.raises(ModelError, match=f"{edge} costs {cause}"):
        corridor().with_costs(costs)


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ([1, 1, 1], "3 costs, but 4 edges"),
        (1, "not one int"),
        ({0: 1, 1: 1, 2: 1, 3: 1}, "not one dict"),
        (np.ones((4, 1)), r"of shape \(4, 1\)"),
        (pd.DataFrame({"weight": [1] * 4}), "not one DataFrame"),
        (pd.Series([4, 3, 2, 1]).sort_values(), "sort_index"),
        (np.ones(4, bool), "no int or float"),
        (np.ones(4, "timedelta64[ns]"), "no int or float"),
    ],
)
def test_what_is_no_column_of_costs_is_refused(costs, message):
    with pytest.raises(ModelError, match=message):
        corridor().with_costs(costs)


def test_a_cost_for_each_parallel_move_needs_the_keyword():
    with pytest.raises(ModelError, match="pass parallel=True here too"):
        two_bridges().with_costs([1, 2, 3])


def test_a_partial_graph_is_refused():
    endless = explore(0, lambda n: [("up", n + 1, 1)], goal=3, until_goal=True)
    with pytest.raises(GraphModelsError, match="the graph is partial"):
        endless.with_costs(endless.edge_columns()["weight"])


# The new graph


def test_neither_graph_changes_with_the_users_array():
    graph = corridor()
    costs = np.array([1.0, 2.0, 3.0, 4.0])
    changed = graph.with_costs(costs)
    costs[:] = 0
    assert (solve(graph).cost, solve(changed).cost) == (9, 4)


def test_an_explored_graph_takes_new_costs():
    graph = explore("a", {"a": [("x", "b", 1), ("y", "c", 1)], "b": [("z", "c", 1)], "c": []}.get)
    solution = solve(graph.with_ends(goal="c").with_costs([1, INF, 2]))
    verify(solution)
    assert (solution.cost, solution.states) == (3, ("a", "b", "c"))


@pytest.mark.parametrize("extension", ["graphml", "dot", "csv", "json", "html", "svg"])
def test_the_rest_of_the_package_sees_only_the_new_costs(extension, tmp_path):
    graph = models.entry_costs([[1, 1], [1, 1]]).compile()
    edges = graph.edge_columns()
    changed = graph.with_costs(np.where(edges["target"] == 1, INF, 5))
    assert [route.cost for route in k_best(changed, 3)] == [10]
    assert not compare_route(changed, [(0, 0), (0, 1), (1, 1)]).ok
    assert export_graph(changed, tmp_path / f"changed.{extension}")
