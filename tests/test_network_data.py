"""A network holds the user's own data, whatever container it came in, or refuses it."""

import pickle
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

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

#: float64 cannot tell the ints near this one apart, but int64 holds them.
BIG = 2**60
#: Only uint64 and Python's ints hold this one.
HUGE = 2**63 + 1
#: The ways to compile a model.
COMPILE_OPTIONS = [{}, {"reachable": True}]


def route_cost(roads, start, goal):
    """Return the cost of the plain shortest path, by the attribute `weight`."""
    return solve(models.free_edges(roads, limit=0, start=start, goal=goal)).cost


def paying_weights(roads):
    """Return a moves function of the user's own, which pays each road's `weight`."""

    def moves(state):
        return [Move("go", road.to, cost=road["weight"]) for road in roads.leaving(state)]

    return moves


def repickled(model):
    return pickle.loads(pickle.dumps(model))


# Tables by node


def read_by_on(table, graph=None, outside=None, **options):
    """Return what `on(table)` gives at each node, as read from the costs of the edges into it."""
    if graph is None:
        graph = nx.complete_graph("abc")
    roads = Network(graph)

    def moves(state):
        for road in roads.leaving(state):
            yield Move("go", road.to, cost=road.to.on(table, outside))

    first_node = next(iter(graph))
    built = Model({"node": roads}, moves, start={"node": first_node}).compile(**options)
    verify(solve(built))
    return {node: built.moves_into({"node": node})[0].cost for node in graph}


@pytest.mark.parametrize("options", COMPILE_OPTIONS)
def test_a_series_is_read_by_its_index(options):
    by_letter = {"b": 0, "c": 2, "a": 40}
    assert read_by_on(pd.Series(by_letter), **options) == by_letter
    assert read_by_on(pd.Series(by_letter, dtype="Int64"), **options) == by_letter
    assert read_by_on(pd.DataFrame({"height": by_letter})["height"], **options) == by_letter

    by_number = {2: 5, 0: 6, 1: 7}
    assert read_by_on(pd.Series(by_number), nx.complete_graph(3), **options) == by_number

    by_cell = {(0, 1): 3, (0, 0): 4}
    assert read_by_on(pd.Series(by_cell), nx.grid_2d_graph(1, 2), **options) == by_cell


@pytest.mark.parametrize("table_class", [dict, pd.Series])
def test_nodes_that_a_table_lacks_get_the_outside_value(table_class):
    assert read_by_on(table_class({"c": 2.5})) == {"a": 0, "b": 0, "c": 2.5}
    assert read_by_on(table_class({"c": 2}), outside=9) == {"a": 9, "b": 9, "c": 2}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"a": 1, "B": 5}, "unknown node 'B'"),
        ({"a", "b", "c", "D"}, "unknown node 'D'"),
        ({"a": 1, np.nan: 5}, "missing value"),
        (pd.Series({"a": 1, "B": 5}), "unknown node 'B'"),
        (pd.Series([1, 2, 3]), r"unknown node 0.*make the nodes its index"),
        (pd.Series([1, 2, 3], index=list("aba")), "'a' twice"),
        (pd.Series({"a": 1, "b": None, "c": 3}, dtype="Int64"), "missing value at the node 'b'"),
        (pd.DataFrame({"height": [1, 2, 3]}, index=list("abc")), "one column"),
        ({"a": 1, "b": HUGE, "c": 0.5}, r"2\*\*53"),
        ([1, HUGE, 2], r"2\*\*53"),
    ],
)
def test_a_table_that_does_not_fit_the_nodes_is_refused(table, cause):
    with pytest.raises(ModelError, match=cause):
        read_by_on(table)


def test_a_key_that_only_spells_a_node_is_refused():
    with pytest.raises(ModelError, match="'1' is text, but the node is 1"):
        read_by_on({0: 1, "1": 5}, nx.complete_graph(3))


def test_a_large_table_is_checked_once_for_each_compile():
    class CountingDict(dict):
        passes = 0

        def __iter__(self):
            self.passes += 1
            return super().__iter__()

    table = CountingDict.fromkeys(range(300), 1)
    roads = Network(nx.path_graph(300))

    def moves(state):
        for road in roads.leaving(state):
            yield Move("go", road.to, cost=road.to.on(table))

    # To grow along a path takes many calls of the moves function.
    model = Model({"node": roads}, moves, start={"node": 0}, goal={"node": 299}, reachable=True)
    assert solve(model).cost == 299
    assert table.passes == 1
    assert solve(repickled(model)).cost == 299

    # The next compile notices a change, even one that keeps the table's length.
    table[300] = table.pop(7)
    with pytest.raises(ModelError, match="unknown node 300"):
        solve(model)


# Columns of edges

EDGES = pd.DataFrame({"source": [1, 2, 1], "target": [2, 3, 3], "weight": [9, 1, 5]})
#: Its index has each label twice.
EDGES_TWICE = pd.concat([EDGES, EDGES])


def test_series_are_matched_by_their_indexes():
    roads = Network.from_edges(EDGES.source, EDGES.target[::-1], weight=EDGES.weight.sort_values())
    assert route_cost(roads, start=1, goal=2) == 9
    assert route_cost(roads, start=2, goal=3) == 1
    assert route_cost(roads, start=1, goal=3) == 5


def test_series_with_equal_indexes_are_matched_by_position():
    roads = Network.from_edges(EDGES_TWICE.source, EDGES_TWICE.target, weight=[9, 1, 5] * 2)
    assert route_cost(roads, start=1, goal=3) == 5


@pytest.mark.parametrize(
    ("sources", "targets", "weights"),
    [
        pytest.param(EDGES.source[:2], EDGES.target[1:], EDGES.weight[:2], id="other labels"),
        pytest.param(
            EDGES_TWICE.source, EDGES_TWICE.target[::-1], EDGES_TWICE.weight, id="repeated labels"
        ),
        pytest.param(EDGES.source, EDGES.target[::-1], [9, 1, 5], id="a column without labels"),
    ],
)
def test_series_that_cannot_be_matched_are_refused(sources, targets, weights):
    with pytest.raises(ModelError, match="different indexes"):
        Network.from_edges(sources, targets, weight=weights)


def test_text_or_a_set_is_no_column():
    with pytest.raises(ModelError, match="must be a list"):
        Network.from_edges(["a", "b"], ["b", "c"], kind="ab")
    with pytest.raises(ModelError, match="must be a list"):
        Network.from_edges(["a", "b"], {"b", "c"})


# The names of nodes


@pytest.mark.parametrize(
    "targets",
    [
        [1, None],
        ["a", np.nan],
        ["a", ""],
        [1, pd.NA],
        [1, pd.NaT],
        [1, Decimal("NaN")],
        [(0, 0), (np.nan, np.nan)],
        np.array([1, np.nan]),
        np.array(["2020", "NaT"], dtype="datetime64[ns]"),
        np.ma.masked_equal([1, 0], 0),
        list(np.ma.masked_equal([1, 0], 0)),
        pd.Series([1, None], dtype="Int64"),
        pd.Series(["a", None]),
        pd.Series(["a", None], dtype="category"),
    ],
)
def test_a_missing_end_is_refused(targets):
    with pytest.raises(ModelError, match=r"edge 1 is .* missing value"):
        Network.from_edges([5, 6], targets)


def test_a_missing_node_is_refused():
    with pytest.raises(ModelError, match="a node of the graph is nan"):
        Network(nx.Graph([(1, np.nan), (np.nan, 2)]))
    with pytest.raises(ModelError, match="entry 2 of nodes is None"):
        Network.from_edges([1], [2], nodes=[1, 2, None])


def test_empty_text_is_a_node_if_it_is_listed():
    roads = Network.from_edges([""], ["a"], nodes=["", "a"], weight=[3])
    assert route_cost(roads, start="", goal="a") == 3


@pytest.mark.parametrize(
    ("first_id", "source_type", "target_type"),
    [
        (BIG, np.uint64, np.int64),
        (2**62, np.int64, np.uint64),
        (2**63 - 2, np.uint64, np.uint64),
        (2**63, np.uint64, object),
        (2**70, object, object),
    ],
)
@pytest.mark.parametrize("make_column", [np.array, pd.Series])
def test_large_ids_are_kept_apart(first_id, source_type, target_type, make_column):
    ids = list(range(first_id, first_id + 4))
    sources = make_column(ids[:-1], dtype=source_type)
    targets = make_column(ids[1:], dtype=target_type)
    roads = Network.from_edges(sources, targets, weight=[1, 2, 4])
    solution = solve(models.free_edges(roads, limit=0, start=ids[0], goal=ids[-1]))
    assert solution.cost == 7
    assert solution.nodes == tuple(ids)


def test_a_small_float_is_the_same_node_as_its_int():
    roads = Network.from_edges([1, 2], np.array([2.0, 3.0]), weight=[1, 2])
    assert route_cost(roads, start=1, goal=3) == 3


@pytest.mark.parametrize(
    "targets",
    [np.array([1, BIG + 1], dtype=float), [BIG, float(BIG)], np.float32([1, 2**24 + 1])],
)
def test_an_end_that_a_float_may_have_rounded_is_refused(targets):
    with pytest.raises(ModelError, match="round to the same float"):
        Network.from_edges([1, 2], targets)


def test_a_node_that_a_float_may_have_rounded_is_refused():
    with pytest.raises(ModelError, match="round to the same float"):
        Network(nx.Graph([(1, float(BIG))]))


def test_a_number_beside_its_own_text_gets_a_warning():
    with pytest.warns(UserWarning, match="2 and the text '2' are different nodes"):
        roads = Network.from_edges([1, "2"], [2, 3], weight=[1, 1])
    assert route_cost(roads, start=1, goal=3) is None


def test_letters_stand_for_nodes_where_several_are_needed():
    roads = Network.from_edges("ab", "bc", nodes="abcd", weight=[1, 2])
    assert route_cost(roads, start="a", goal="c") == 3
    assert cost_with_turns(banned=["abc"]) == DETOUR


# Refills


class Trip(NamedTuple):
    cost: float
    stations: list


def trip_with(refill, nodes=("S", "A", "B", "AB", "T")):
    """Solve a trip along the nodes that needs exactly one refill. Each edge costs and spends 1."""
    edge_count = len(nodes) - 1
    model = models.budget(
        nx.path_graph(nodes),
        limit=edge_count - 1,
        weight=None,
        refill=refill,
        start=nodes[0],
        goal=nodes[-1],
    )
    solution = solve(model)
    steps = zip(solution.states, solution.moves, strict=False)
    stations = [state["node"] for state, move in steps if move == "refill"]
    return Trip(solution.cost, stations)


def test_refill_may_be_one_node():
    assert trip_with("AB") == Trip(cost=4, stations=["AB"])
    assert trip_with(2, nodes=range(4)) == Trip(cost=3, stations=[2])
    assert trip_with((0, 1), nodes=[(0, 0), (0, 1), (0, 2)]) == Trip(cost=2, stations=[(0, 1)])


def test_refill_may_list_nodes():
    assert trip_with(["B"]) == Trip(cost=4, stations=["B"])
    assert trip_with(pd.Series(["B"])) == Trip(cost=4, stations=["B"])
    assert trip_with((2,), nodes=range(4)) == Trip(cost=3, stations=[2])
    # The index of this Series names no node, so 12 cannot be a fee.
    assert trip_with(pd.Series([12]), nodes=range(10, 14)) == Trip(cost=3, stations=[12])


def test_refill_may_give_fees_by_node():
    assert trip_with(pd.Series({"B": 7, "A": 9})) == Trip(cost=11, stations=["B"])
    assert trip_with({"B": Decimal("0.5")}) == Trip(cost=4.5, stations=["B"])
    assert trip_with(pd.Series({2: 30, 1: 40}), nodes=range(4)) == Trip(cost=33, stations=[2])


@pytest.mark.parametrize(
    ("refill", "cause"),
    [
        ("AB", "unknown node 'AB'"),
        (pd.Series([1, 2]), "could list nodes, or give fees"),
        (pd.Series({99: 2}), "could list nodes, or give fees"),
        (pd.Series([False, True, False, False]), "refill"),
        ([False, True, False, False], "not a mask"),
        ({1: True, 2: False}, "not True and False"),
        (pd.Series([7, 8], index=[1, 1]), "1 twice"),
        ({1: HUGE, 2: 1}, "the refill at 1 costs 9223372036854775809, which is too large"),
        ({1: -1}, "not negative"),
    ],
)
def test_an_unclear_refill_is_refused(refill, cause):
    with pytest.raises(ModelError, match=cause):
        trip_with(refill, nodes=range(4))


# Turns. From a to c, the direct route is a b c, and the only other is a b d c.

DIRECT_TURN = ("a", "b", "c")
DETOUR_TURN = ("a", "b", "d")
#: What each route costs by its edges alone.
DIRECT = 2
DETOUR = 3


def cost_with_turns(**rules):
    town = nx.Graph(["ab", "bc", "bd", "dc"])
    return solve(models.turns(town, weight=None, **rules, start="a", goal="c")).cost


def test_the_costs_of_turns_may_be_a_series():
    assert cost_with_turns(costs=pd.Series({DETOUR_TURN: 9, DIRECT_TURN: 0.5})) == DIRECT + 0.5


def test_a_cost_of_none_bans_a_turn():
    assert cost_with_turns(costs={DIRECT_TURN: None}) == DETOUR


def test_bans_may_be_an_array_and_overrule_costs():
    assert cost_with_turns(banned=np.array([DIRECT_TURN]), costs={DIRECT_TURN: 0}) == DETOUR


@pytest.mark.parametrize(
    "banned", ["abc", DIRECT_TURN, [set(DIRECT_TURN)], pd.DataFrame([DIRECT_TURN])]
)
def test_bans_that_are_no_list_of_turns_are_refused(banned):
    with pytest.raises(ModelError, match=r"\[\(u, v, w\)\]"):
        cost_with_turns(banned=banned)


# Costs that float64 cannot hold


def test_a_turns_cost_that_float64_would_round_is_refused():
    with pytest.raises(ModelError, match="too large to be exact"):
        cost_with_turns(costs={DIRECT_TURN: HUGE, DETOUR_TURN: 0.5})
    with pytest.raises(ModelError, match="too large to be exact"):
        cost_with_turns(u_turn=HUGE)


@pytest.mark.parametrize(
    "weights",
    [
        [1, HUGE],
        [0.5, HUGE],
        [0.5, 2**53 + 1],
        [1, 10**400],
        [1, Decimal(HUGE)],
        [1, Fraction(HUGE)],
        np.array([1, HUGE], dtype=np.uint64),
        pd.Series([1, HUGE], dtype="UInt64"),
    ],
)
def test_a_weight_that_float64_would_round_is_refused(weights):
    sources = [0, 1]
    targets = [1, 2]
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(zip(sources, targets, weights, strict=True))
    names_second_edge = r"the edge \(1, 2.* too large to be exact"
    for roads in (Network(graph), Network.from_edges(sources, targets, weight=weights)):
        with pytest.raises(ModelError, match=names_second_edge):
            models.turns(roads, start=0)
        with pytest.raises(ModelError, match=names_second_edge):
            models.budget(roads, limit=3, spend="weight", weight=None, start=0)
        with pytest.raises(ModelError, match=r"2\*\*53"):
            Model({"node": roads}, paying_weights(roads), start={"node": 0}).compile()


def test_a_float_that_is_too_large_to_spend_exactly_is_refused():
    roads = Network.from_edges([0], [1], kwh=[1e30])
    with pytest.raises(ModelError, match="too large to be exact"):
        models.budget(roads, limit=3, spend="kwh", weight=None, start=0)


@pytest.mark.parametrize("other_cost", [1, 0.5])
def test_an_explored_cost_that_float64_would_round_is_refused(other_cost):
    with pytest.raises(ModelError, match="'far' from 0 costs 9223372036854775809"):
        explore(0, lambda state: [("near", 1, other_cost), ("far", 2, HUGE)])


@pytest.mark.parametrize(
    "tie_break", [{"to 1": HUGE, "to 2": 1}, lambda state, to: HUGE if state == 1 else 1]
)
def test_a_tie_break_that_float64_would_round_is_refused(tie_break):
    successors = {0: [("to 1", 1, 1)], 1: [("to 2", 2, 1)], 2: []}
    graph = explore(0, lambda state: successors[state], 2)
    with pytest.raises(ModelError, match="too large to be exact"):
        solve(graph, tie_break=tie_break)


@pytest.mark.parametrize(("weights", "total"), [([Decimal("8.5"), 1], 9.5), ([1e30, 1], 1e30)])
def test_decimals_and_large_floats_are_weights(weights, total):
    roads = Network.from_edges([0, 1], [1, 2], weight=weights)
    assert route_cost(roads, start=0, goal=2) == total


# Attributes that are not numbers


class Condition(NamedTuple):
    """One test of an attribute, as a moves function writes it and as plain Python does."""

    on_many: Callable
    on_one: Callable


KINDS = ["motorway", ["motorway", "trunk"], ("trunk",), "trunk", 7, 2.5, None, ["a", "b"]]
CONDITIONS = [
    Condition(on_many=lambda kind: kind != "motorway", on_one=lambda kind: kind != "motorway"),
    Condition(on_many=lambda kind: kind == 7, on_one=lambda kind: kind == 7),
    Condition(on_many=lambda kind: kind == ["a", "b"], on_one=lambda kind: kind == ["a", "b"]),
    Condition(
        on_many=lambda kind: np.isin(kind, ["trunk", 7]),
        on_one=lambda kind: kind in ["trunk", 7],
    ),
    Condition(
        on_many=lambda kind: np.isin(kind, {"trunk"}, invert=True),
        on_one=lambda kind: kind != "trunk",
    ),
    Condition(
        on_many=lambda kind: np.where(kind == 7, "trunk", kind) == "trunk",
        on_one=lambda kind: kind in ["trunk", 7],
    ),
]


@pytest.mark.parametrize("first", range(len(KINDS)))
@pytest.mark.parametrize("options", COMPILE_OPTIONS)
def test_mixed_attributes_compare_as_in_python(first, options):
    # Each kind comes first in turn, in case the first value decides a column's type.
    kind_of_node = dict(enumerate(KINDS[first:] + KINDS[:first], start=1))
    # The node 0 has an edge to each other node, of the same kind as that node.
    graph = nx.DiGraph([(0, node, {"kind": kind}) for node, kind in kind_of_node.items()])
    nx.set_node_attributes(graph, kind_of_node, "kind")
    roads = Network(graph)

    def moves(state):
        for road in roads.leaving(state):
            for number, condition in enumerate(CONDITIONS):
                holds_for_edge = condition.on_many(road.get("kind", None))
                holds_for_node = condition.on_many(roads.at(road.to, "kind", None))
                yield Move(str(number), road.to, when=holds_for_edge & holds_for_node)

    expected = set()
    for number, condition in enumerate(CONDITIONS):
        for node, kind in kind_of_node.items():
            if condition.on_one(kind):
                expected.add((number, node))

    built = Model({"node": roads}, moves, start={"node": 0}).compile(**options)
    verify(solve(built))
    made = built._moves.leaving(built.starts)
    nodes = [state["node"] for state in built._numbering.states(made.targets)]
    assert set(zip(made.moves.tolist(), nodes, strict=True)) == expected


@pytest.mark.parametrize(
    ("values", "move_options", "cause"),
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
def test_an_attribute_of_the_wrong_type_gets_advice(values, move_options, cause):
    roads = Network.from_edges([0, 0], [1, 2], x=values)

    def moves(state):
        return [Move("go", road.to, **move_options(road["x"])) for road in roads.leaving(state)]

    with pytest.raises(ModelError, match=cause):
        Model({"node": roads}, moves, start={"node": 0}).compile()


def test_a_weight_that_is_text_gets_advice():
    with pytest.raises(ModelError, match=r"\(0, 1\) has weight='8.5', which is text.*float"):
        models.turns(nx.Graph([(0, 1, {"weight": "8.5"})]), start=0)


def test_a_tie_break_by_attribute_refuses_a_move_along_two_edges():
    roads = Network.from_edges([0, 1], [1, 2], km=[3, 4])

    def moves(state):
        for first in roads.leaving(state):
            for second in roads.leaving(first.to):
                yield Move("two roads", second.to)

    model = Model({"node": roads}, moves, start={"node": 0}, goal={"node": 2})
    with pytest.raises(ModelError, match="follows several edges"):
        solve(model, tie_break="km")


# Other sources of networks


def test_an_igraph_graph_gets_advice_that_works():
    graph = igraph.Graph([(0, 1), (1, 2)], edge_attrs={"weight": [3, 4]})
    advice = r"not igraph.Graph: pass graph.to_networkx\(\)"
    with pytest.raises(ModelError, match=advice):
        Network(graph)
    with pytest.raises(ModelError, match=advice):
        models.turns(graph, start=0)
    assert route_cost(graph.to_networkx(), start=0, goal=2) == 7


def test_a_case_has_one_network():
    [case] = get_problem(1753).read("3 2\n1\n1 2 4\n2 3 5\n").cases

    # The moves ask the case again on each call, and must get the Network that the axis has.
    def moves(state):
        for road in case.network.leaving(state):
            yield Move("go", road.to, cost=road["weight"])

    model = Model({"node": case.network}, moves, start={"node": 1}, goal={"node": 3})
    assert solve(model).cost == 9
    assert solve(repickled(model)).cost == 9
