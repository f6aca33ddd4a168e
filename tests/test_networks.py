"""Axes over networks, and every kind of graph with every tool."""

import json
import pickle
from dataclasses import dataclass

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

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
NAMES = [
    lambda i: i,
    lambda i: 9 - i,
    lambda i: 7**i,
    "n{}".format,
    lambda i: (i, "x"),
    lambda i: i if i % 2 else str(i),
]


def town(seed):
    rng, graph = np.random.default_rng(seed), KINDS[seed % 4]()
    nodes = list(map(NAMES[seed % 6], range(8)))
    graph.add_nodes_from(nodes)
    for u, v, weight, kwh in rng.integers([8, 8, 5, 4], size=(18, 4)).tolist():
        graph.add_edge(nodes[u], nodes[v], weight=weight, kwh=kwh - 1)
    return graph, nodes[0], nodes[-1], rng


def arcs(graph):
    return list(graph.to_directed().edges(data=True))


def plain_cost(start, successors, is_goal):
    return solve(explore(start, lambda s: [("m", *m) for m in successors(s)], is_goal)).cost


@pytest.mark.parametrize("seed", range(24))
def test_turns(seed):
    graph, start, goal, rng = town(seed)
    triples = [(u, v, w) for u, v, _ in arcs(graph) for w in graph[v]]
    banned = [t for t in triples if rng.random() < 0.2]
    costs, u_turn = {t: 3 for t in triples if rng.random() < 0.2}, [0, 5, None][seed // 4 % 3]

    def successors(state):
        for v, w, data in arcs(graph):
            extra = costs.get((*state, w), u_turn if state[0] == w else 0)
            if v == state[1] and (*state, w) not in banned and extra is not None:
                yield (v, w), data["weight"] + extra

    solution = solve(
        models.turns(graph, banned=banned, costs=costs, u_turn=u_turn, start=start, goal=goal)
    )
    assert solution.cost == plain_cost((None, start), successors, lambda s: s[1] == goal)
    verify(solution)
    assert [edge[1] for edge in solution.edges] == list(solution.nodes[1:])
    assert all(graph.has_edge(*edge) for edge in solution.edges)


@pytest.mark.parametrize("seed", range(24))
def test_budgets(seed):
    graph, start, goal, _ = town(seed)
    station = list(graph)[3]

    def battery(state):
        for u, v, data in arcs(graph):
            if u == state[0] and data["kwh"] <= state[1]:
                yield (v, min(2, state[1] - data["kwh"])), data["weight"]
        if state[0] == station:
            yield (station, 2), 1

    def paved(state):
        for u, v, data in arcs(graph):
            if u == state[0]:
                yield (v, state[1]), data["weight"]
                yield from [((v, 0), 0)] * state[1]

    for model, first, successors in [
        (models.budget(graph, 2, "kwh", refill={station: 1}, start=start, goal=goal), 2, battery),
        (models.free_edges(graph, 1, start=start, goal=goal), 1, paved),
    ]:
        cost = plain_cost((start, first), successors, lambda s: s[0] == goal)
        for options in ({}, {"reachable": True}, {"until_goal": True}):
            solution = solve(model.compile(**options))
            assert solution.cost == cost
            verify(solution)


@pytest.mark.parametrize("seed", range(12))
def test_the_moves_function_speaks_of_the_users_own_nodes(seed):
    graph, start, goal, _ = town(seed)
    roads, nodes = Network(graph), list(graph)

    def moves(s):
        yield Move("home", s.replace(node=start), when=(s.node == nodes[2]) | s.on({nodes[3]}))
        yield Move(
            "out", s.replace(node=goal), when=np.isin(s.node, nodes[4:6]), cost=s.on({nodes[4]: 7})
        )
        for first in roads.leaving(s):
            for second in roads.leaving(first.to):
                yield Move(
                    "two",
                    second.to,
                    when=second.to != s,
                    cost=9 + first["weight"] + second["weight"],
                )

    built = Model({"node": roads}, moves, {"node": start}).compile()
    expected = {
        (nodes[2], start): 1,
        (nodes[3], start): 1,
        (nodes[4], goal): 7,
        (nodes[5], goal): 0,
    }
    for u, v, a in arcs(graph):
        for w, b in ((w, b) for x, w, b in arcs(graph) if x == v and w != u):
            expected[u, w] = min(expected.get((u, w), 99), 9 + a["weight"] + b["weight"])
    names = built.axes[0].values
    assert {(names[u], names[v]): cost for (u, v), cost in edges_of(built).items()} == expected
    verify(solve(built))


def test_routes_give_edge_keys_and_ties_go_by_an_attribute():
    graph = nx.MultiDiGraph()
    graph.add_edges_from(
        [
            ("a", "b", k, {"weight": w, "km": km})
            for k, w, km in [("x", 2, 0), ("y", 1, 5), ("z", 1, 3)]
        ]
    )
    model = models.turns(graph, start="a", goal="b")
    assert solve(model).edges == (("a", "b", "y"),)
    assert solve(model, tie_break="km").edges == (("a", "b", "z"),)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({}, "has no 'weight'"),
        ({"weight": np.nan}, "weight=nan"),
        ({"weight": -1}, "-1"),
        ({"weight": "3"}, ""),
    ],
)
def test_a_bad_weight_names_its_edge(data, cause):
    graph = nx.DiGraph([("a", "b", {"weight": 1}), ("b", "c", data)])
    roads = Network(graph)
    mine = lambda s: [Move("m", r.to, cost=r["weight"]) for r in roads.leaving(s)]  # noqa: E731
    builds = [lambda: models.turns(graph, start="a"), Model({"node": roads}, mine, {}).compile]
    for build in builds if cause else builds[:1]:
        with pytest.raises(ModelError, match=r"the edge \('b', 'c'\)") as caught:
            build()
        assert cause in str(caught.value)


def test_a_ban_that_is_no_turn_is_refused():
    with pytest.raises(ModelError, match="does not follow two edges"):
        models.turns(nx.path_graph(3), None, [(0, 2, 1)], start=0)


def test_a_star_costs_only_its_edges():
    leaves = np.arange(1, 100_001)
    star = Network.from_edges(leaves * 0, leaves, directed=False, weight=leaves)
    graph = models.free_edges(star, 1, start=5, goal=9).compile()
    assert (graph._moves.matrix.nnz, solve(graph).cost) == (600_000, 5)
    assert solve(models.turns(star, banned=[(5, 0, 9)], start=5, goal=9)).nodes == (5, 0, 1, 0, 9)


def hops(state):
    cell, held = state
    if cell < 4:
        yield "hop", (cell + 1, held | {cell % 2}), 0.5
        yield "skip", (cell + 1, held), 0


GRAPHS = {
    "reachable": lambda: models.keys_and_doors(["a.A.", "b..."], start=(0, 1)).compile(
        reachable=True
    ),
    "partial": lambda: explore(
        1, lambda n: [("add", n + 1, 1), ("far", 9 * n, 70)], 5, until_goal=True
    ),
    "explored": lambda: explore((0, frozenset()), hops, lambda s: s[0] == 4 and len(s[1]) == 2),
    "network": lambda: models.free_edges(town(10)[0], 1, start=(0, "x"), goal=(7, "x")).compile(),
    "turns": lambda: models.turns(town(3)[0], u_turn=None, start="n0", goal="n7").compile(),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_every_kind_of_graph_works_with_every_tool(name, tmp_path):
    graph = GRAPHS[name]()
    solution = solve(graph)
    for suffix, read in READERS.items():
        [path, *_] = export_graph(graph, tmp_path / f"g.{suffix}")
        assert sorted(read(path)) == sorted((*pair, w) for pair, w in edges_of(graph).items())
        if suffix != "dot" and not graph.partial:
            assert compare_graph(graph, path).ok
    for other in (load_graph(tmp_path / "g.npz"), pickle.loads(pickle.dumps(graph))):
        assert nx.utils.graphs_equal(other.to_networkx(), graph.to_networkx())
        assert (solve(other).cost, other.partial) == (solution.cost, graph.partial)
        assert name not in ("network", "turns") or solve(other, tie_break="moves").edges
        verify(solve(other, "networkx"))
    assert np.load(tmp_path / "g.npz")["graphmodels_version"] == 2
    assert compare_route(graph, solution.states).ok
    assert name not in ("network", "turns") or compare_route(graph, solution.nodes).ok
    if not graph.partial:
        assert compare_graph(graph, graph.to_networkx()).ok
        assert compare_distances(graph, solution.distances).ok
        assert compare_distances(graph, solution.distances + 1).wrong
    assert (
        json.loads(run("inspect", tmp_path / "g.npz", "--json").stdout)["best_cost"]
        == solution.cost
    )
    for flags in ([], ["--json"]):
        assert run("inspect", tmp_path / "g.npz", "--state", 1, *flags).exit_code == 0
    assert (
        run("export", tmp_path / "g.npz", "--around", 1, "-o", tmp_path / "near.dot").exit_code == 0
    )
    assert solution._summary in export_graph(graph, tmp_path / "g.svg")[0].read_text()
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


def test_a_wrong_start_is_reported_at_the_line_that_asked_for_the_model():
    with pytest.raises(ModelError, match=r"test_networks.py, line \d+: start: unknown node 'c'"):
        solve(models.turns(nx.Graph(["ab"]), None, start="c"))
