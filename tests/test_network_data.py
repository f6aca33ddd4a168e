"""A network holds the user's own data, whatever container it came in, or refuses it."""

import pickle
from decimal import Decimal
from fractions import Fraction

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from graphmodels import (
    Model,
    ModelError,
    Move,
    Network,
    explore,
    get_problem,
    models,
    solve,
    verify,
)

BIG = 2**60
HUGE = 2**63 + 1
WAYS = [{}, {"reachable": True}]


def entry_costs(table, graph=None, outside=None, **options):
    """What `on(table)` gives at each node, read from the costs of the edges into it."""
    graph = graph or nx.complete_graph("abc")
    roads = Network(graph)

    def moves(state):
        for road in roads.leaving(state):
            yield Move("go", road.to, cost=road.to.on(table, outside))

    built = Model({"node": roads}, moves, {"node": next(iter(graph))}).compile(**options)
    verify(solve(built))
    return {node: built.moves_into({"node": node})[0].cost for node in graph}


@pytest.mark.parametrize("options", WAYS)
def test_a_series_is_read_by_its_index(options):
    heights = {"b": 0, "c": 2, "a": 40}
    assert entry_costs(pd.Series(heights), **options) == heights
    assert entry_costs(pd.Series(heights, dtype="Int64"), **options) == heights
    assert entry_costs(pd.DataFrame({"h": heights})["h"], **options) == heights
    shuffled = {2: 5, 0: 6, 1: 7}
    assert entry_costs(pd.Series(shuffled), nx.complete_graph(3), **options) == shuffled
    cells = {(0, 1): 3, (0, 0): 4}
    assert entry_costs(pd.Series(cells), nx.grid_2d_graph(1, 2), **options) == cells


@pytest.mark.parametrize("table", [dict, pd.Series])
def test_nodes_that_a_table_lacks_get_the_outside_value(table):
    assert entry_costs(table({"c": 2.5})) == {"a": 0, "b": 0, "c": 2.5}
    assert entry_costs(table({"c": 2}), outside=9) == {"a": 9, "b": 9, "c": 2}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"a": 1, "B": 5}, "unknown node 'B'"),
        ({"a", "b", "c", "D"}, "unknown node 'D'"),
        ({"a": 1, np.nan: 5}, "missing value"),
        (pd.Series({"a": 1, "B": 5}), "unknown node 'B'"),
        (pd.Series([1, 2, 3]), r"unknown node 0.*make the nodes its index"),
        (pd.Series([1, 2, 3], list("aba")), "'a' twice"),
        (pd.Series([1, None, 3], list("abc"), "Int64"), "missing value at the node 'b'"),
        (pd.DataFrame({"h": [1, 2, 3]}, list("abc")), "one column"),
        ({"a": 1, "b": HUGE, "c": 0.5}, r"2\*\*53"),
        ([1, HUGE, 2], r"2\*\*53"),
    ],
)
def test_a_table_that_does_not_fit_the_nodes_is_refused(table, cause):
    with pytest.raises(ModelError, match=cause):
        entry_costs(table)


def test_a_key_that_only_spells_a_node_is_refused():
    with pytest.raises(ModelError, match="'1' is text, but the node is 1"):
        entry_costs({0: 1, "1": 5}, nx.complete_graph(3))


def test_a_large_table_is_checked_once_for_each_compile():
    class Counting(dict):
        passes = 0

        def __iter__(self):
            self.passes += 1
            return super().__iter__()

    table = Counting.fromkeys(range(300), 1)
    roads = Network(nx.path_graph(300))

    def moves(state):
        for road in roads.leaving(state):
            yield Move("go", road.to, cost=road.to.on(table))

    model = Model({"node": roads}, moves, {"node": 0}, {"node": 299}, reachable=True)
    assert (solve(model).cost, table.passes) == (299, 1)
    assert solve(pickle.loads(pickle.dumps(model))).cost == 299
    table[300] = table.pop(7)
    with pytest.raises(ModelError, match="unknown node 300"):
        solve(model)


def route_cost(roads, start, goal):
    return solve(models.free_edges(roads, 0, start=start, goal=goal)).cost


def test_series_are_matched_by_their_indexes():
    frame = pd.DataFrame({"u": [1, 2, 1], "v": [2, 3, 3], "w": [9, 1, 5]})
    roads = Network.from_edges(frame.u, frame.v[::-1], weight=frame.w.sort_values())
    assert [route_cost(roads, *ends) for ends in [(1, 2), (2, 3), (1, 3)]] == [9, 1, 5]
    twice = pd.concat([frame, frame])
    assert route_cost(Network.from_edges(twice.u, twice.v, weight=[9, 1, 5] * 2), 1, 3) == 5
    for columns in [
        (frame.u[:2], frame.v[1:], frame.w[:2]),
        (twice.u, twice.v[::-1], twice.w),
        (frame.u, frame.v[::-1], [9, 1, 5]),
    ]:
        with pytest.raises(ModelError, match="different indexes"):
            Network.from_edges(*columns[:2], weight=columns[2])


@pytest.mark.parametrize(
    "ends",
    [
        [1, None],
        ["a", np.nan],
        ["a", ""],
        [1, pd.NA],
        [1, pd.NaT],
        [1, Decimal("NaN")],
        [(0, 0), (np.nan, np.nan)],
        np.array([1, np.nan]),
        np.array(["2020", "NaT"], "M8[ns]"),
        np.ma.masked_equal([1, 0], 0),
        list(np.ma.masked_equal([1, 0], 0)),
        pd.Series([1, None], dtype="Int64"),
        pd.Series(["a", None]),
        pd.Series(["a", None], dtype="category"),
    ],
)
def test_a_blank_end_is_refused(ends):
    with pytest.raises(ModelError, match=r"edge 1 is .* missing value"):
        Network.from_edges([5, 6], ends)


def test_a_blank_node_is_refused():
    with pytest.raises(ModelError, match="a node of the graph is nan"):
        Network(nx.Graph([(1, np.nan), (np.nan, 2)]))
    with pytest.raises(ModelError, match="entry 2 of nodes is None"):
        Network.from_edges([1], [2], nodes=[1, 2, None])
    assert route_cost(Network.from_edges([""], ["a"], nodes=["", "a"], weight=[3]), "", "a") == 3


@pytest.mark.parametrize(
    ("first", "source_type", "target_type"),
    [
        (BIG, np.uint64, np.int64),
        (2**62, np.int64, np.uint64),
        (2**63 - 2, np.uint64, np.uint64),
        (2**63, np.uint64, object),
        (2**70, object, object),
    ],
)
@pytest.mark.parametrize("column", [np.array, pd.Series])
def test_large_ids_are_kept_apart(first, source_type, target_type, column):
    ids = list(range(first, first + 4))
    sources = column(ids[:-1], dtype=source_type)
    roads = Network.from_edges(sources, column(ids[1:], dtype=target_type), weight=[1, 2, 4])
    solution = solve(models.free_edges(roads, 0, start=ids[0], goal=ids[-1]))
    assert (solution.cost, solution.nodes) == (7, tuple(ids))


def test_ids_that_went_through_floats():
    assert route_cost(Network.from_edges([1, 2], np.array([2.0, 3.0]), weight=[1, 2]), 1, 3) == 3
    for ends in (np.array([1, BIG + 1], float), [BIG, float(BIG)], np.float32([1, 2**24 + 1])):
        with pytest.raises(ModelError, match="round to the same float"):
            Network.from_edges([1, 2], ends)
    with pytest.raises(ModelError, match="round to the same float"):
        Network(nx.Graph([(1, float(BIG))]))


def test_a_number_beside_its_own_text_gets_a_warning():
    with pytest.warns(UserWarning, match="2 and the text '2' are different nodes"):
        assert route_cost(Network.from_edges([1, "2"], [2, 3], weight=[1, 1]), 1, 3) is None


@pytest.mark.parametrize("arguments", [{"kind": "ab"}, {"targets": {"b", "c"}}])
def test_text_or_a_set_is_no_column(arguments):
    with pytest.raises(ModelError, match="must be a list"):
        Network.from_edges(**{"sources": ["a", "b"], "targets": ["b", "c"], **arguments})


def test_letters_stand_for_nodes_where_several_are_needed():
    assert route_cost(Network.from_edges("ab", "bc", nodes="abcd", weight=[1, 2]), "a", "c") == 3
    assert turn_cost(banned=["abc"]) == 3


def refills(refill, nodes=("S", "A", "B", "AB", "T")):
    """The cost and the stations of a trip along the nodes that needs exactly one refill."""
    limit = len(nodes) - 2
    model = models.budget(
        nx.path_graph(nodes), limit, None, None, refill=refill, start=nodes[0], goal=nodes[-1]
    )
    solution = solve(model)
    stops = zip(solution.states, solution.moves, strict=False)
    return solution.cost, [state["node"] for state, move in stops if move == "refill"]


def test_the_forms_of_refill():
    assert refills("AB") == (4, ["AB"])
    assert refills(["B"]) == refills(pd.Series(["B"])) == (4, ["B"])
    assert refills(pd.Series({"B": 7, "A": 9})) == (11, ["B"])
    assert refills({"B": Decimal("0.5")}) == (4.5, ["B"])
    assert refills(2, range(4)) == refills((2,), range(4)) == (3, [2])
    assert refills(pd.Series({2: 30, 1: 40}), range(4)) == (33, [2])
    assert refills(pd.Series([12]), range(10, 14)) == (3, [12])
    assert refills((0, 1), [(0, 0), (0, 1), (0, 2)]) == (2, [(0, 1)])


@pytest.mark.parametrize(
    ("refill", "cause"),
    [
        ("AB", "unknown node 'AB'"),
        (pd.Series([1, 2]), "could list nodes, or give fees"),
        (pd.Series({99: 2}), "could list nodes, or give fees"),
        (pd.Series([False, True, False, False]), "refill"),
        ([False, True, False, False], "not a mask"),
        ({1: True, 2: False}, "not True and False"),
        (pd.Series([7, 8], [1, 1]), "1 twice"),
        ({1: HUGE, 2: 1}, "the refill at 1 costs 9223372036854775809, which is too large"),
        ({1: -1}, "not negative"),
    ],
)
def test_an_unclear_refill_is_refused(refill, cause):
    with pytest.raises(ModelError, match=cause):
        refills(refill, range(4))


def turn_cost(**rules):
    town = nx.Graph(["ab", "bc", "bd", "dc"])
    return solve(models.turns(town, None, **rules, start="a", goal="c")).cost


def test_the_forms_of_turns():
    assert turn_cost(costs=pd.Series({("a", "b", "d"): 9, ("a", "b", "c"): 0.5})) == 2.5
    assert turn_cost(costs={("a", "b", "c"): None}) == 3
    assert turn_cost(banned=np.array([["a", "b", "c"]]), costs={("a", "b", "c"): 0}) == 3
    for banned in ("abc", ("a", "b", "c"), [{"a", "b", "c"}], pd.DataFrame([[*"abc"]])):
        with pytest.raises(ModelError, match=r"\[\(u, v, w\)\]"):
            turn_cost(banned=banned)
    for rules in ({"costs": {("a", "b", "c"): HUGE, ("a", "b", "d"): 0.5}}, {"u_turn": HUGE}):
        with pytest.raises(ModelError, match="too large to be exact"):
            turn_cost(**rules)


@pytest.mark.parametrize(
    "weights",
    [
        [1, HUGE],
        [0.5, HUGE],
        [0.5, 2**53 + 1],
        [1, 10**400],
        [1, Decimal(HUGE)],
        [1, Fraction(HUGE)],
        np.array([1, HUGE], np.uint64),
        pd.Series([1, HUGE], dtype="UInt64"),
    ],
)
def test_a_weight_that_float64_would_round_is_refused(weights):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(zip([0, 1], [1, 2], weights, strict=True))
    for roads in (Network(graph), Network.from_edges([0, 1], [1, 2], weight=weights)):
        with pytest.raises(ModelError, match=r"the edge \(1, 2.* too large to be exact"):
            models.turns(roads, start=0)
        with pytest.raises(ModelError, match=r"the edge \(1, 2.* too large to be exact"):
            models.budget(roads, 3, "weight", None, start=0)

        def moves(state, roads=roads):
            return [Move("go", road.to, cost=road["weight"]) for road in roads.leaving(state)]

        with pytest.raises(ModelError, match=r"2\*\*53"):
            Model({"node": roads}, moves, {"node": 0}).compile()


def test_other_costs_that_float64_would_round_are_refused():
    with pytest.raises(ModelError, match="too large to be exact"):
        models.budget(Network.from_edges([0], [1], kwh=[1e30]), 3, "kwh", None, start=0)
    for other in (1, 0.5):
        with pytest.raises(ModelError, match="'far' from 0 costs 9223372036854775809"):
            explore(0, lambda n, other=other: [("near", 1, other), ("far", 2, HUGE)])
    graph = explore(0, lambda n: [] if n == 2 else [(f"to {n + 1}", n + 1, 1)], 2)
    for tie_break in ({"to 1": HUGE, "to 2": 1}, lambda state, to: HUGE if state else 1):
        with pytest.raises(ModelError, match="too large to be exact"):
            solve(graph, tie_break=tie_break)


def test_decimals_and_large_floats_are_weights():
    for weights, total in [([Decimal("8.5"), 1], 9.5), ([1e30, 1], 1e30)]:
        assert route_cost(Network.from_edges([0, 1], [1, 2], weight=weights), 0, 2) == total


KINDS = ["motorway", ["motorway", "trunk"], ("trunk",), "trunk", 7, 2.5, None, ["a", "b"]]
CONDITIONS = [
    (lambda kind: kind != "motorway", lambda kind: kind != "motorway"),
    (lambda kind: kind == 7, lambda kind: kind == 7),
    (lambda kind: kind == ["a", "b"], lambda kind: kind == ["a", "b"]),
    (lambda kind: np.isin(kind, ["trunk", 7]), lambda kind: kind in ["trunk", 7]),
    (lambda kind: np.isin(kind, {"trunk"}, invert=True), lambda kind: kind != "trunk"),
    (lambda kind: np.where(kind == 7, "trunk", kind) == "trunk", lambda k: k in ["trunk", 7]),
]


@pytest.mark.parametrize("first", range(len(KINDS)))
@pytest.mark.parametrize("options", WAYS)
def test_mixed_attributes_compare_as_in_python(first, options):
    kinds = KINDS[first:] + KINDS[:first]
    graph = nx.DiGraph([(0, node, {"kind": kind}) for node, kind in enumerate(kinds, 1)])
    nx.set_node_attributes(graph, dict(enumerate(kinds, 1)), "kind")
    roads = Network(graph)

    def moves(state):
        for road in roads.leaving(state):
            for number, (ours, _) in enumerate(CONDITIONS):
                both = ours(road.get("kind", None)) & ours(roads.at(road.to, "kind", None))
                yield Move(str(number), road.to, when=both)

    built = Model({"node": roads}, moves, {"node": 0}).compile(**options)
    verify(solve(built))
    made = built._moves.leaving(built.starts)
    nodes = [state["node"] for state in built._numbering.states(made.targets)]
    assert set(zip(made.moves.tolist(), nodes, strict=True)) == {
        (number, node)
        for number, (_, pythons) in enumerate(CONDITIONS)
        for node, kind in enumerate(kinds, 1)
        if pythons(kind)
    }


@pytest.mark.parametrize(
    ("values", "move", "cause"),
    [
        (["8.5", "1"], lambda value: {"cost": value}, r"not text.*float\(text\)"),
        (["8.5", "1"], lambda value: {"cost": value / 50}, r"'8.5'.*float\(text\)"),
        ([3, ["1", "2"]], lambda value: {"when": value > 1}, r"\['1', '2'\].*convert"),
        (["2", ["1", "2"]], lambda value: {"when": value == 2}, "'2' was compared with the num"),
        (["a", ["a", "b"]], lambda value: {"when": "a" in value}, "`in` would look through"),
        (["a", "b"], lambda value: {"cost": {"a": 1, "b": 2}[value]}, "a dict or a set was looked"),
        (["a", None], lambda value: {"when": value == "a"}, "has no 'x'.*default"),
    ],
)
def test_an_attribute_of_the_wrong_type_gets_a_way_forward(values, move, cause):
    roads = Network.from_edges([0, 0], [1, 2], x=values)

    def moves(state):
        return [Move("go", road.to, **move(road["x"])) for road in roads.leaving(state)]

    with pytest.raises(ModelError, match=cause):
        Model({"node": roads}, moves, {"node": 0}).compile()


def test_a_weight_that_is_text_gets_a_way_forward():
    with pytest.raises(ModelError, match=r"\(0, 1\) has weight='8.5', which is text.*float"):
        models.turns(nx.Graph([(0, 1, {"weight": "8.5"})]), start=0)


def test_an_igraph_graph_gets_advice_that_works():
    graph = igraph.Graph([(0, 1), (1, 2)], edge_attrs={"weight": [3, 4]})
    for use in (Network, lambda given: models.turns(given, start=0)):
        with pytest.raises(ModelError, match=r"not igraph.Graph: pass graph.to_networkx\(\)"):
            use(graph)
    assert route_cost(graph.to_networkx(), 0, 2) == 7


def test_a_tie_break_by_attribute_refuses_a_move_along_two_edges():
    roads = Network.from_edges([0, 1], [1, 2], km=[3, 4])

    def moves(state):
        for first in roads.leaving(state):
            for second in roads.leaving(first.to):
                yield Move("two", second.to)

    with pytest.raises(ModelError, match="follows several edges"):
        solve(Model({"node": roads}, moves, {"node": 0}, {"node": 2}), tie_break="km")


def test_a_case_has_one_network():
    [case] = get_problem(1753).read("3 2\n1\n1 2 4\n2 3 5\n").cases

    def moves(state):
        for road in case.network.leaving(state):
            yield Move("go", road.to, cost=road["weight"])

    model = Model({"node": case.network}, moves, {"node": 1}, {"node": 3})
    assert solve(model).cost == solve(pickle.loads(pickle.dumps(model))).cost == 9
