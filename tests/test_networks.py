"""Axes over networks, and every kind of graph with every tool."""

import json
import pickle
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx
import numpy as np
import pytest
from helpers import edges_of, run
from test_export import READERS

from graphmodels import (
    GraphModelsError,
    Model,
    ModelError,
    Move,
    Network,
    compare_distances,
    compare_graph,
    compare_route,
    explore,
    export_graph,
    load_graph,
    models,
    solve,
    verify,
)

GRAPH_CLASSES = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
#: Ways to name the node with the number i.
NAMINGS = [
    lambda i: i,
    lambda i: 9 - i,  # ints in descending order, which do not begin at 0
    lambda i: 7**i,  # ints with gaps
    lambda i: f"n{i}",
    lambda i: (i, "x"),
    lambda i: i if i % 2 else str(i),  # ints beside text
]
#: The ways to compile a model.
COMPILE_OPTIONS = [{}, {"reachable": True}, {"until_goal": True}]


class Town(NamedTuple):
    graph: nx.Graph
    start: object
    goal: object
    rng: np.random.Generator


def random_town(seed):
    """Return 8 nodes with 18 random edges. Each has a weight of 0 to 4, and a kwh of -1 to 2."""
    rng = np.random.default_rng(seed)
    graph_class = GRAPH_CLASSES[seed % len(GRAPH_CLASSES)]
    naming = NAMINGS[seed % len(NAMINGS)]
    nodes = [naming(i) for i in range(8)]
    graph = graph_class()
    graph.add_nodes_from(nodes)
    for u, v, weight, kwh in rng.integers([8, 8, 5, 4], size=(18, 4)).tolist():
        graph.add_edge(nodes[u], nodes[v], weight=weight, kwh=kwh - 1)
    return Town(graph, start=nodes[0], goal=nodes[-1], rng=rng)


def roads_of(graph):
    """Return (tail, head, attributes) for each edge, in each direction that it has."""
    return list(graph.to_directed().edges(data=True))


def roads_from(graph, node):
    return [(head, attributes) for tail, head, attributes in roads_of(graph) if tail == node]


def explored_cost(start, successors, is_goal):
    """Solve a problem in plain Python, one state at a time. `successors` yields (state, cost)."""

    def named_successors(state):
        return [("move", to, cost) for to, cost in successors(state)]

    return solve(explore(start, named_successors, is_goal)).cost


def assert_cost_however_compiled(model, expected):
    for options in COMPILE_OPTIONS:
        solution = solve(model.compile(**options))
        assert solution.cost == expected
        verify(solution)


# The ready models


@pytest.mark.parametrize("seed", range(24))
def test_turns_agrees_with_plain_python(seed):
    graph, start, goal, rng = random_town(seed)
    all_turns = [(u, v, w) for u, v, _ in roads_of(graph) for w in graph[v]]
    banned = [turn for turn in all_turns if rng.random() < 0.2]
    costs = {turn: 3 for turn in all_turns if rng.random() < 0.2}
    # Each class of graph meets each rule for U-turns.
    u_turn = [0, 5, None][seed // len(GRAPH_CLASSES) % 3]

    def successors(state):
        last, node = state
        for head, road in roads_from(graph, node):
            turn = (last, node, head)
            default_cost = u_turn if head == last else 0
            turn_cost = costs.get(turn, default_cost)
            if turn not in banned and turn_cost is not None:
                yield (node, head), road["weight"] + turn_cost

    model = models.turns(graph, banned=banned, costs=costs, u_turn=u_turn, start=start, goal=goal)
    solution = solve(model)
    assert solution.cost == explored_cost((None, start), successors, lambda state: state[1] == goal)
    verify(solution)
    heads = [edge[1] for edge in solution.edges]
    assert heads == list(solution.nodes[1:])
    assert all(graph.has_edge(*edge) for edge in solution.edges)


@pytest.mark.parametrize("seed", range(24))
def test_budget_agrees_with_plain_python(seed):
    graph, start, goal, _ = random_town(seed)
    capacity = 2
    station = list(graph)[3]
    fee = 1

    def successors(state):
        node, charge = state
        for head, road in roads_from(graph, node):
            if road["kwh"] <= charge:
                charge_left = min(capacity, charge - road["kwh"])
                yield (head, charge_left), road["weight"]
        if node == station:
            yield (station, capacity), fee

    expected = explored_cost((start, capacity), successors, lambda state: state[0] == goal)
    model = models.budget(graph, capacity, "kwh", refill={station: fee}, start=start, goal=goal)
    assert_cost_however_compiled(model, expected)


@pytest.mark.parametrize("seed", range(24))
def test_free_edges_agrees_with_plain_python(seed):
    graph, start, goal, _ = random_town(seed)

    def successors(state):
        node, free_left = state
        for head, road in roads_from(graph, node):
            yield (head, free_left), road["weight"]
            if free_left > 0:
                yield (head, free_left - 1), 0

    expected = explored_cost((start, 1), successors, lambda state: state[0] == goal)
    assert_cost_however_compiled(models.free_edges(graph, 1, start=start, goal=goal), expected)


def test_a_ban_that_is_no_turn_is_refused():
    with pytest.raises(ModelError, match="does not follow two edges"):
        models.turns(nx.path_graph(3), weight=None, banned=[(0, 2, 1)], start=0)


def test_a_wrong_start_is_reported_at_the_line_that_asked_for_the_model():
    with pytest.raises(ModelError, match=r"test_networks.py, line \d+: start: unknown node 'c'"):
        solve(models.turns(nx.Graph(["ab"]), weight=None, start="c"))


def test_a_star_costs_only_its_edges():
    leaves = np.arange(1, 100_001)
    hub = np.zeros_like(leaves)
    star = Network.from_edges(hub, leaves, directed=False, weight=leaves)

    graph = models.free_edges(star, 1, start=5, goal=9).compile()
    # Each of the 200,000 roads is paid for in two layers, and is free from one.
    assert graph._moves.matrix.nnz == 600_000
    assert solve(graph).cost == 5

    # The ban is avoided by a U-turn at the nearest leaf.
    detour = solve(models.turns(star, banned=[(5, 0, 9)], start=5, goal=9))
    assert detour.nodes == (5, 0, 1, 0, 9)


# Models of the user's own


@pytest.mark.parametrize("seed", range(12))
def test_the_moves_function_speaks_of_the_users_own_nodes(seed):
    graph, start, goal, _ = random_town(seed)
    roads = Network(graph)
    nodes = list(graph)

    def moves(state):
        can_go_home = (state.node == nodes[2]) | state.on({nodes[3]})
        yield Move("home", state.replace(node=start), when=can_go_home)
        can_go_out = np.isin(state.node, nodes[4:6])
        yield Move("out", state.replace(node=goal), when=can_go_out, cost=state.on({nodes[4]: 7}))
        for first in roads.leaving(state):
            for second in roads.leaving(first.to):
                cost = 9 + first["weight"] + second["weight"]
                yield Move("two roads", second.to, when=second.to != state, cost=cost)

    expected = {
        (nodes[2], start): 1,
        (nodes[3], start): 1,
        (nodes[4], goal): 7,
        (nodes[5], goal): 0,
    }
    for u, v, first in roads_of(graph):
        for w, second in roads_from(graph, v):
            if w != u:
                cost = 9 + first["weight"] + second["weight"]
                expected[u, w] = min(cost, expected.get((u, w), np.inf))

    built = Model({"node": roads}, moves, start={"node": start}).compile()
    node_of = built.axes[0].values
    assert {(node_of[u], node_of[v]): cost for (u, v), cost in edges_of(built).items()} == expected
    verify(solve(built))


def test_routes_give_edge_keys_and_ties_go_by_an_attribute():
    graph = nx.MultiDiGraph()
    graph.add_edge("a", "b", key="x", weight=2, km=0)
    graph.add_edge("a", "b", key="y", weight=1, km=5)
    graph.add_edge("a", "b", key="z", weight=1, km=3)
    model = models.turns(graph, start="a", goal="b")
    assert solve(model).edges == (("a", "b", "y"),)
    assert solve(model, tie_break="km").edges == (("a", "b", "z"),)


#: The attributes of an edge, and a part of the error that they cause.
BAD_WEIGHTS = [
    ({}, "has no 'weight'"),
    ({"weight": np.nan}, "weight=nan"),
    ({"weight": -1}, "-1"),
]


def path_whose_second_edge_has(attributes):
    return nx.DiGraph([("a", "b", {"weight": 1}), ("b", "c", attributes)])


@pytest.mark.parametrize(("attributes", "cause"), [*BAD_WEIGHTS, ({"weight": "3"}, "is text")])
def test_a_ready_model_names_the_edge_with_a_bad_weight(attributes, cause):
    with pytest.raises(ModelError, match=r"the edge \('b', 'c'\)") as caught:
        models.turns(path_whose_second_edge_has(attributes), start="a")
    assert cause in str(caught.value)


@pytest.mark.parametrize(("attributes", "cause"), BAD_WEIGHTS)
def test_a_users_model_names_the_edge_with_a_bad_weight(attributes, cause):
    roads = Network(path_whose_second_edge_has(attributes))

    def moves(state):
        return [Move("drive", road.to, cost=road["weight"]) for road in roads.leaving(state)]

    with pytest.raises(ModelError, match=r"the edge \('b', 'c'\)") as caught:
        Model({"node": roads}, moves, start={}).compile()
    assert cause in str(caught.value)


# Every kind of graph with every tool


def reachable_graph():
    return models.keys_and_doors(["a.A.", "b..."], start=(0, 1)).compile(reachable=True)


def partial_graph():
    def successors(number):
        return [("add", number + 1, 1), ("far", 9 * number, 70)]

    return explore(1, successors, 5, until_goal=True)


def explored_graph():
    """Its states hold sets. The goal is cell 4, after a hop from an even and an odd cell."""

    def successors(state):
        cell, parities = state
        if cell < 4:
            yield "hop", (cell + 1, parities | {cell % 2}), 0.5
            yield "skip", (cell + 1, parities), 0

    def is_goal(state):
        cell, parities = state
        return cell == 4 and len(parities) == 2

    return explore((0, frozenset()), successors, is_goal)


def network_graph():
    town = random_town(seed=10)  # a multigraph on tuples
    return models.free_edges(town.graph, 1, start=town.start, goal=town.goal).compile()


def turns_graph():
    town = random_town(seed=3)  # a directed multigraph on strings
    return models.turns(town.graph, u_turn=None, start=town.start, goal=town.goal).compile()


ON_NETWORKS = [network_graph, turns_graph]
COMPLETE = [reachable_graph, explored_graph, *ON_NETWORKS]
ALL_KINDS = [partial_graph, *COMPLETE]


def copies_of(graph, folder):
    """Return the graph as it comes back from a file, and from a pickle."""
    export_graph(graph, folder / "g.npz")
    return [load_graph(folder / "g.npz"), pickle.loads(pickle.dumps(graph))]


@pytest.mark.parametrize("make_graph", ALL_KINDS)
def test_every_kind_of_graph_is_exported_in_every_format(make_graph, tmp_path):
    graph = make_graph()
    edges = sorted((source, target, cost) for (source, target), cost in edges_of(graph).items())
    for suffix, read in READERS.items():
        path, *_ = export_graph(graph, tmp_path / f"g.{suffix}")
        assert sorted(read(path)) == edges
        if suffix != "dot" and not graph.partial:
            assert compare_graph(graph, path).ok
    assert np.load(tmp_path / "g.npz")["graphmodels_version"] == 2


@pytest.mark.parametrize("make_graph", ALL_KINDS)
def test_every_kind_of_graph_survives_a_file_and_a_pickle(make_graph, tmp_path):
    graph = make_graph()
    for copy in copies_of(graph, tmp_path):
        assert nx.utils.graphs_equal(copy.to_networkx(), graph.to_networkx())
        assert solve(copy).cost == solve(graph).cost
        assert copy.partial == graph.partial
        verify(solve(copy, "networkx"))


@pytest.mark.parametrize("make_graph", ON_NETWORKS)
def test_a_copy_of_a_graph_keeps_its_network(make_graph, tmp_path):
    for copy in copies_of(make_graph(), tmp_path):
        assert solve(copy, tie_break="moves").edges


@pytest.mark.parametrize("make_graph", ALL_KINDS)
def test_every_kind_of_graph_accepts_its_own_route(make_graph):
    graph = make_graph()
    solution = solve(graph)
    assert compare_route(graph, solution.states).ok
    if make_graph in ON_NETWORKS:
        assert compare_route(graph, solution.nodes).ok


@pytest.mark.parametrize("make_graph", COMPLETE)
def test_every_complete_graph_accepts_its_own_edges_and_distances(make_graph):
    graph = make_graph()
    distances = solve(graph).distances
    assert compare_graph(graph, graph.to_networkx()).ok
    assert compare_distances(graph, distances).ok
    assert compare_distances(graph, distances + 1).wrong


@pytest.mark.parametrize("make_graph", ALL_KINDS)
def test_the_commands_take_every_kind_of_graph(make_graph, tmp_path):
    graph = make_graph()
    stored = tmp_path / "g.npz"
    export_graph(graph, stored)
    summary = json.loads(run("inspect", stored, "--json").stdout)
    assert summary["best_cost"] == solve(graph).cost
    assert run("inspect", stored, "--state", 1).exit_code == 0
    assert run("inspect", stored, "--state", 1, "--json").exit_code == 0
    assert run("export", stored, "--around", 1, "-o", tmp_path / "near.dot").exit_code == 0


@pytest.mark.parametrize("make_graph", ALL_KINDS)
def test_every_kind_of_graph_is_shown_with_its_summary(make_graph, tmp_path):
    graph = make_graph()
    solution = solve(graph)
    picture, *_ = export_graph(graph, tmp_path / "g.svg")
    assert solution._summary in picture.read_text()
    assert solution._summary in solution._repr_html_()


def test_version_1_is_still_written_where_it_is_enough(tmp_path):
    export_graph(models.keys_and_doors(["a."], start=(0, 1)), tmp_path / "g.npz")
    assert np.load(tmp_path / "g.npz")["graphmodels_version"] == 1


def test_a_state_that_would_need_a_pickle_is_refused(tmp_path):
    @dataclass(frozen=True)
    class Mine:
        pass

    with pytest.raises(GraphModelsError, match="no pickles, and so no Mine"):
        export_graph(explore(Mine(), lambda state: []), tmp_path / "g.npz")
