"""Ordinary numpy, labelled tables and the user's own nodes in a model, and what is refused."""

import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from graphmodels import (
    KNIGHT,
    ORTHOGONAL,
    RIGHT,
    UP,
    Model,
    ModelError,
    Move,
    Network,
    Problem,
    get_problem,
    models,
    solve,
    verify,
)
from graphmodels.modeling.graph import named_edges

both_ways = pytest.mark.parametrize("reachable", [False, True])


def staying(axes, reachable=False, **parts):
    """Each state that has a move to itself, with its cost. `when` and `cost` take a State."""

    def moves(s):
        yield Move("stay", s, **{name: part(s) for name, part in parts.items()})

    graph = Model(axes, moves, {}).compile(reachable=reachable)
    edges = named_edges(graph, graph._moves.leaving(np.arange(graph.n_states)))
    return {tuple(edge.source.values()): edge.cost for edge in edges}


def masked(s):
    cost = s.row + 1
    cost[s.col > 2] = 9
    return cost


def by_positions(s):
    cost = s.row + s.col
    cost[np.where(s.row == 1)] = 0
    return cost


def put_by_mask(s):
    cost = s.row.copy()
    np.putmask(cost, s.col > 2, 7)
    return cost


def in_plain_zeros(s):
    cost = np.zeros(s.row.shape)
    cost[s.col > 2] += 0.5
    return cost


SHAPES = [
    (lambda s: np.any([s.row == 0, s.col == 3], axis=0), lambda r, c: r == 0 or c == 3),
    (lambda s: np.max([s.row, s.col], axis=0), max),
    (lambda s: np.max([s.replace(row=2).row, s.col], axis=0), lambda r, c: max(2, c)),
    (lambda s: np.stack([s.row, s.col]).sum(axis=0), lambda r, c: r + c),
    (
        lambda s: np.sort([s.row, s.col, s.row + 1], axis=0)[1],
        lambda r, c: sorted([r, c, r + 1])[1],
    ),
    (
        lambda s: np.select([s.row > 2, s.col > 2], [s.col, 5], 1),
        lambda r, c: c if r > 2 else [1, 5][c > 2],
    ),
    (lambda s: np.array([2 * s.row + s.col, s.row + s.col]).T @ [1, 1], lambda r, c: 3 * r + 2 * c),
    (lambda s: np.vectorize(max)(s.row, s.col), max),
    (masked, lambda r, c: 9 if c > 2 else r + 1),
    (by_positions, lambda r, c: 0 if r == 1 else r + c),
    (put_by_mask, lambda r, c: 7 if c > 2 else r),
    (in_plain_zeros, lambda r, c: 0.5 * (c > 2)),
]


@pytest.mark.parametrize(("side", "reachable"), [(5, False), (5, True), (45, False)])
@pytest.mark.parametrize(("cost", "meant"), SHAPES)
def test_arrays_of_different_axes_mix(cost, meant, side, reachable):
    expected = {(row, col): meant(row, col) for row in range(side) for col in range(side)}
    assert staying({"row": side, "col": side}, reachable, cost=cost) == expected


@pytest.mark.parametrize("side", [5, 45])
def test_predicates_and_verify_take_the_same_numpy(side):
    def moves(s):
        to = s.step(RIGHT)
        yield Move("right", to, when=np.any([to.row == 0, to.col == 3], axis=0), cost=masked(s))

    def at(row, col):
        return lambda s: np.all([s.row == row, s.col == col], axis=0)

    solution = solve(Model({"row": side, "col": side}, moves, at(0, 0), at(0, 4)))
    assert solution.cost == 12
    with warnings.catch_warnings(action="error"):
        verify(solution)


@both_ways
def test_roads_and_axes_mix(reachable):
    roads = Network.from_edges(list("aab"), list("bcc"), km=[1, 9, 2])

    def moves(s):
        for road in roads.leaving(s):
            cost = np.max([road["km"], s.fuel], axis=0)
            cost[road.to.node == "b"] += 10
            yield Move("drive", road.to.replace(fuel=s.fuel - 1), cost=cost)

    graph = Model({"fuel": 4, "node": roads}, moves, {}).compile(reachable=reachable)
    leaving = graph.moves_from({"fuel": 3, "node": "a"})
    assert {edge.target["node"]: edge.cost for edge in leaving} == {"b": 13, "c": 9}
    with warnings.catch_warnings(action="error"):
        verify(solve(graph))


def test_adding_to_an_array_leaves_its_other_name_alone():
    def cost(s):
        before = after = s.n * 1
        after += 5
        return before

    assert staying({"n": 2}, cost=cost) == {(0,): 0, (1,): 1}


@pytest.mark.parametrize(
    "flip",
    [
        lambda s: s.replace(lamp=~s.lamp),
        lambda s: s.replace(lamp=np.where(s.n > 0, ~s.lamp, s.lamp)),
        lambda s: s.replace(lamp=~s.lamp | (s.n > 0)),
        lambda s: s.replace(n=np.where(~s.lamp, 1, 0)),
    ],
)
@pytest.mark.parametrize("lamp", [2, ["off", "on"]])
def test_a_tilde_is_no_flip(flip, lamp):
    with pytest.raises(ModelError, match=r"line \d+: .*`~` of a number .* `1 - x`"):
        Model({"lamp": lamp, "n": 3}, lambda s: [Move("flip", flip(s))], {}).compile()


def test_a_tilde_is_a_mask():
    def moves(s):
        yield Move("drop", s.replace(keys=s.keys & ~s.bit), when=~s.keys & s.bit == 0)
        yield Move("flip", s.replace(bit=~s.bit & 1, keys=s.keys + ~(s.keys > 0)))

    model = Model({"keys": 2, "bit": 2}, moves, {"keys": 0, "bit": 0}, {"keys": 0, "bit": 1})
    assert solve(model).moves == ("flip", "drop")


@pytest.mark.parametrize(
    ("move", "reachable"),
    [
        (lambda s: Move("never", s.replace(n=s.n + 50)), False),
        (lambda s: Move("never", s.replace(n=s.n + 50)), True),
        (lambda s: Move("never", s.step(RIGHT), when=s.n > 50), False),
    ],
)
def test_a_move_that_exists_nowhere_gets_a_warning(move, reachable):
    model = Model({"n": 5, "row": 2, "col": 2}, lambda s: [move(s)], {"n": 0})
    with pytest.warns(UserWarning, match="the move 'never' exists in no state") as caught:
        model.compile(reachable=reachable)
    assert caught[0].filename == __file__


@both_ways
def test_no_warning_where_the_input_leaves_no_room_for_a_move(reachable):
    def moves(s):
        yield from (Move(way, s.step(way)) for way in (*ORTHOGONAL, *KNIGHT))
        yield Move("break", s.replace(left=s.left - 1), when=s.left > 0)

    with warnings.catch_warnings(action="error"):
        for rows, cols in [(1, 5), (2, 2)]:
            Model({"left": 1, "row": rows, "col": cols}, moves, {}).compile(reachable=reachable)
        models.mirrors([[0, 0]], [[0, 0]], start=(0, 0), goal=(0, 1)).compile()


def test_no_warning_from_a_problem_that_compiles_its_own_model():
    def model(case):
        moves = lambda s: [Move("never", s, when=s.n > 5)]  # noqa: E731
        return Model({"n": 2}, moves, {"n": 0}).compile()

    problem = Problem("mine", "Mine", layout=get_problem(2206).layout, model=model)
    with warnings.catch_warnings(action="error"):
        assert problem.answer("1 1\n0\n") == "-1\n"


def on_nodes(nodes, reachable=False, **parts):
    found = staying({"node": Network(nx.path_graph(nodes))}, reachable, **parts)
    return {node: cost for (node,), cost in found.items()}


FLOATS = [2.5, 1.0, 0.5]
TEXTS = ["b", "a", "c"]
CELLS = [(1, 0), (0, 1), (2, 2)]
MIXED = ["x", 1, 0]


@both_ways
@pytest.mark.parametrize(
    ("nodes", "when", "meant"),
    [
        (FLOATS, lambda s: s.node < 1.5, [1.0, 0.5]),
        (FLOATS, lambda s: s.node + 1 == 1.5, [0.5]),
        (FLOATS, lambda s: np.isin(s.node, np.array([1, 2])), [1.0]),
        (FLOATS, lambda s: s.replace(node=np.where(s.node > 1, 0.5, s.node)).node < 1, [2.5, 0.5]),
        ([2**70, 1, 2**70 + 1], lambda s: s.node % 2 == 1, [1, 2**70 + 1]),
        (TEXTS, lambda s: s.node < "b", ["a"]),
        (TEXTS, lambda s: s.node + "!" == "c!", ["c"]),
        (TEXTS, lambda s: np.isin(s.node, np.array(["a", "z"])), ["a"]),
        (TEXTS, lambda s: np.where(s.node == "a", "c", s.node) == "c", ["a", "c"]),
        (CELLS, lambda s: s.node == (0, 1), [(0, 1)]),
        (CELLS, lambda s: s.node > (1, 0), [(2, 2)]),
        (CELLS, lambda s: s.node[0] + 1 > s.node[1], [(1, 0), (2, 2)]),
        (CELLS, lambda s: np.isin(s.node, [(0, 1), (2, 2)]), [(0, 1), (2, 2)]),
        (
            CELLS,
            lambda s: s.replace(node=np.where(s.node == (0, 1), (2, 2), s.node)) != s,
            [(0, 1)],
        ),
        (CELLS, lambda s: np.select([s.node == (0, 1)], [(2, 2)], s.node) == (2, 2), CELLS[1:]),
        (MIXED, lambda s: s.node == np.array(1), [1]),
        (MIXED, lambda s: np.isin(s.node, np.array([0])), [0]),
    ],
)
def test_nodes_are_the_users_own_values(nodes, when, meant, reachable):
    assert set(on_nodes(nodes, reachable, when=when)) == set(meant)


@pytest.mark.parametrize(
    ("nodes", "cost"),
    [
        (FLOATS, lambda s: np.arange(3)[s.node]),
        (TEXTS, lambda s: np.arange(3)[s.node]),
        (TEXTS, lambda s: s.node),
        (TEXTS, lambda s: s.node + 1),
        (TEXTS, lambda s: s.node == np.array(1)),
        (TEXTS, lambda s: s.node == "z"),
        (TEXTS, lambda s: s.replace(node=np.where(s.node == "a", 0, 1)) == s),
        (CELLS, lambda s: next(iter(s.node))),
        (MIXED, lambda s: s.node < 1),
    ],
)
def test_positions_never_stand_in_for_nodes(nodes, cost):
    with pytest.raises(ModelError, match=r"test_plain_numpy.py, line \d+") as caught:
        on_nodes(nodes, cost=cost)
    assert "Values" not in str(caught.value)


def test_the_node_before_is_a_node_or_none():
    graph = models.turns(nx.path_graph([30, 20, 10]), None, u_turn=None, start=30).compile()

    def lasts(goal):
        return {
            state["last"] for state in graph._numbering.states(graph.with_ends(goal=goal).goals)
        }

    assert lasts(lambda s: s.last == None) == {None}  # noqa: E711
    assert lasts(lambda s: np.isin(s.last, np.array([1, 10]))) == {10}
    assert lasts(lambda s: s.last == s.node + 10) == {20, 30}
    with pytest.raises(ModelError, match="fails on the nodes"):
        lasts(lambda s: s.last < 25)


SHIFTS = {"shift": ["day", "night"], "n": range(1, 3)}
FRAME = pd.DataFrame([[4, 3], [2, 1]], index=["night", "day"], columns=[2, 1])


@both_ways
@pytest.mark.parametrize(
    ("table", "axes", "costs"),
    [
        (pd.Series({"night": 7, "day": 5}), "shift", [5, 5, 7, 7]),
        (pd.Series({2: 7, 1: 5}), "n", [5, 7, 5, 7]),
        ({"night": 7}, "shift", [0, 0, 7, 7]),
        (FRAME, "shift n", [1, 2, 3, 4]),
        (FRAME.stack(), "shift n", [1, 2, 3, 4]),
        (FRAME.stack().to_dict(), "shift n", [1, 2, 3, 4]),
        ({("day", 2), ("night", 1)}, "shift n", [0, 1, 1, 0]),
    ],
)
def test_a_table_is_read_by_its_labels(table, axes, costs, reachable):
    found = staying(SHIFTS, reachable, cost=lambda s: s.on(table, axes=axes))
    assert [found[state] for state in sorted(found)] == costs


def test_tables_over_cells_and_over_endless_axes():
    shuffled = pd.DataFrame([[1, 2], [3, 4]]).iloc[::-1, ::-1]
    found = staying({"row": 2, "col": 2}, cost=lambda s: s.step(RIGHT).on(shuffled, 9))
    assert found == {(0, 0): 2, (0, 1): 9, (1, 0): 4, (1, 1): 9}
    endless = dict.fromkeys(["row", "col"], range(-(10**18), 10**18))
    moves = lambda s: [Move("on", s.step(RIGHT), cost=s.on({(0, 1): 5}, 1))]  # noqa: E731
    model = Model(endless, moves, {"row": 0, "col": 0}, {"row": 0, "col": 3}, until_goal=True)
    assert solve(model).cost == 7


@pytest.mark.parametrize(
    ("table", "axes", "cause"),
    [
        (pd.Series([5, 7]), "n", r"has the key 0, .*\.to_numpy\(\)"),
        (pd.Series({"day": 5}), "shift", "1 labels for the 2 values"),
        (pd.Series([5, 7], ["day", "day"]), "shift", "two entries for 'day'"),
        ({"day": 1, "Night": 2}, "shift", "did you mean 'night'"),
        ({1: 2}, "shift n", "tuple of 2 values"),
        (FRAME, "n", "pass one column"),
        (FRAME.rename_axis("n"), "shift n", "in the table's order"),
    ],
)
def test_a_table_that_cannot_be_matched_is_refused(table, axes, cause):
    with pytest.raises(ModelError, match=cause):
        staying(SHIFTS, cost=lambda s: s.on(table, axes=axes))


def test_a_float32_product_may_round_differently_for_one_state():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(200, 300)).astype(np.float32)
    weights = rng.normal(size=300).astype(np.float32)

    def moves(s):
        yield Move("on", s.replace(n=s.n + 1), cost=abs(features[s.n] @ weights))

    solution = solve(Model({"n": 200}, moves, {"n": 0}, {"n": 199}))
    assert solution.cost == pytest.approx(abs(features @ weights)[:-1].sum(), rel=1e-5)
    verify(solution)


@pytest.mark.parametrize("name", [lambda kind: kind, lambda kind: f"by {kind}"])
def test_a_name_from_data_is_refused_as_such(name):
    roads = Network.from_edges([1, 1], [2, 3], kind=["bus", "tram"])
    moves = lambda s: [Move(name(road["kind"]), road.to) for road in roads.leaving(s)]  # noqa: E731
    with pytest.raises(ModelError, match=r"line \d+: .*name is one text for all states"):
        Model({"node": roads}, moves, {}).compile()


def test_a_state_with_very_many_roads_is_audited_too():
    count = 50_001
    roads = Network.from_edges([1] * count, [2] * count, weight=np.arange(count, 0, -1))
    moves = lambda s: [Move("m", r.to, cost=r["weight"]) for r in roads.leaving(s)]  # noqa: E731
    with warnings.catch_warnings(action="error"):
        solution = solve(Model({"node": roads}, moves, {"node": 1}, {"node": 2}))
        verify(solution)
    assert solution.cost == 1


WALL = np.zeros((2, 2), int)


def test_an_index_before_the_grid_gets_a_warning():
    with pytest.warns(UserWarning, match=r"from the far side: write to\.on\(grid\)") as caught:
        staying({"row": 2, "col": 2}, cost=lambda s: WALL[s.step(UP).row, s.col])
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        staying({"row": range(-1, 1), "col": 2}, cost=lambda s: WALL[s.row, s.col - 1])


def test_a_move_of_a_large_model_keeps_the_values_that_it_was_made_with():
    def moves(s):
        col = s.col + 1
        yield Move("one", s.replace(col=col))
        np.add(col, 1, out=col)
        yield Move("two", s.replace(col=col))

    graph = Model({"row": 50, "col": 50}, moves, {}).compile()
    assert [edge.target["col"] for edge in graph.moves_from(0)] == [1, 2]


@pytest.mark.parametrize(
    ("cost", "advice"),
    [
        (lambda s: WALL[s.step(RIGHT).row, s.step(RIGHT).col], r"to\.on\(grid\)"),
        (lambda s: s["row"], r"write state\.row"),
        (lambda s: {0: 1, 1: 2}[s.row], r"state\.on\(table, axes="),
        (lambda s: [1, 2][s.row], r"np\.array\(table\)"),
        (lambda s: np.max([s.row, 3], axis=0), r"np\.maximum"),
        (lambda s: np.where(s.row > 0, np.inf, 1), r"when=np\.isfinite\(cost\)"),
        (lambda s: s.row.upper(), "'array' object has no attribute"),
        (lambda s: round(s.row), "type array"),
    ],
)
def test_a_message_gives_a_way_forward(cost, advice):
    with pytest.raises(ModelError, match=rf"test_plain_numpy.py, line \d+: .*{advice}"):
        staying({"row": 2, "col": 2}, cost=cost)
