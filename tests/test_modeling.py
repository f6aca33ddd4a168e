"""The modeling layer."""

import math
import pickle

import networkx as nx
import numpy as np
import pytest
from helpers import edges_of
from scipy.sparse import csgraph

from graphmodels import (
    ORTHOGONAL,
    RIGHT,
    Model,
    ModelError,
    Move,
    TooLargeError,
    get_problem,
    models,
    problem_ids,
    solve,
    verify,
)
from graphmodels.generating.schedule import Batch, trials
from graphmodels.modeling.dense import compile_table


def line(moves, size=3, **ends):
    return Model({"n": size}, moves, **{"start": {"n": 0}, "goal": {"n": size - 1}} | ends)


def one_at_a_time(graph):
    """The edges, found by calling the model on each state alone and with no array tricks."""
    edges = {}
    for id in range(graph.n_states):
        for move in graph._moves_alone(id):
            if not move.obstacle:
                edges[id, move.target] = min(edges.get((id, move.target), math.inf), move.cost)
    return edges


@pytest.mark.parametrize("id", [id for id in problem_ids() if id != "boj-1525"])
def test_all_at_once_equals_one_state_at_a_time_and_any_blocks(id, monkeypatch):
    problem = get_problem(id)
    graphs = [problem.graph(t.cases[0]) for t in trials(problem, 1, Batch("random", 0, 40))]
    for graph in sorted((g for g in graphs if g.n_states > 20), key=lambda g: g.n_states)[:2]:
        assert edges_of(graph) == one_at_a_time(graph)
        if graph._numbering.axes.network_axis:
            continue
        with monkeypatch.context() as patch:  # and by the means of large models
            patch.setattr("graphmodels.modeling.dense.FEW", 0)
            patch.setattr("graphmodels.modeling.state.FEW", 0)
            in_blocks = compile_table(
                graph._numbering, graph._moves_alone.successors, max_edges=10**6, block=7
            ).table
        assert np.array_equal(in_blocks.targets, graph._moves.matrix.indices)
        assert np.array_equal(in_blocks.canonical.weights, graph._edges.weights)


def test_small_models_on_the_same_axes_share_their_space_and_nothing_else():
    first, second = (models.entry_costs([[0, cost, 1]]).compile() for cost in (5, 7))
    assert first._numbering is second._numbering
    assert (solve(first).cost, solve(second).cost) == (6, 8)
    assert edges_of(pickle.loads(pickle.dumps(first))) == edges_of(first)
    for size in (3.0, (["a"],)):
        with pytest.raises(ModelError, match="must be a size"):
            Model({"row": 1, "col": size}, lambda state: [], {"row": 0}).compile()


def test_the_puzzle_equals_one_state_at_a_time_on_a_sample():
    verify(get_problem(1525).solve("8 6 7\n2 5 4\n3 0 1")[0].solution)


def test_octile_equals_one_state_at_a_time():
    graph = models.octile(np.random.default_rng(0).choice([0, 1, 1, 1, 2], (5, 6))).compile()
    assert edges_of(graph) == one_at_a_time(graph)


def test_the_matrix_is_canonical_with_zeros_loops_and_the_cheapest_parallel_move():
    def moves(state):
        yield Move("dear", state.replace(n=state.n + 1), cost=4)
        yield Move("cheap", state.replace(n=state.n + 1), cost=3)
        yield Move("home", state.replace(n=0), cost=0)

    graph = line(moves).compile()
    matrix = graph.to_scipy()
    assert edges_of(graph) == {(0, 0): 0, (0, 1): 3, (1, 0): 0, (1, 2): 3, (2, 0): 0}
    assert matrix.has_canonical_format
    assert (matrix.dtype, matrix.indices.dtype, matrix.indptr.dtype) == ("f8", "i4", "i4")
    assert csgraph.dijkstra(matrix, indices=2).tolist() == [0, 3, 0]
    assert solve(graph).moves == ("cheap", "cheap")
    assert [(edge.move, edge.cost) for edge in graph.moves_from({"n": 1})] == [
        ("home", 0),
        ("cheap", 3),
    ]
    assert [edge.source for edge in graph.moves_into(2)] == [{"n": 1}]


def test_a_graph_cannot_be_changed_through_what_it_hands_out():
    graph = models.entry_costs([[1, 2]]).compile()
    graph.to_scipy().data[:] = 9
    assert edges_of(graph) == {(0, 1): 2, (1, 0): 1}
    for array in (graph._moves.matrix.indices, graph.starts, solve(graph).distances):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_networkx_gets_plain_values():
    digraph = models.mirrors([[0, 0]], [[0, 1]], start=(0, 0), goal=(0, 1)).compile().to_networkx()
    assert type(digraph) is nx.DiGraph
    assert digraph.nodes[2] == {
        "heading": "right",
        "row": 0,
        "col": 0,
        "start": True,
        "goal": False,
    }
    assert digraph.edges[2, 3] == {"weight": 0, "move": "straight"}
    values = [*digraph, *digraph.nodes[2].values(), *digraph.edges[2, 3].values()]
    assert {type(value) for value in values} == {int, bool, str}


def test_ids_labels_and_ranges():
    def moves(state):
        yield Move("brake", state.replace(speed=state.speed - 1), when=state.heading != "up")
        yield Move("turn", state.replace(heading=RIGHT), when=state.heading == ORTHOGONAL[0])

    axes = {"heading": ORTHOGONAL, "speed": range(-2, 3)}
    graph = Model(axes, moves, {"heading": "up", "speed": 0}, lambda s: s.speed == -2).compile()
    assert [graph.id(**graph.state(id)) for id in range(20)] == list(range(20))
    assert graph.state(5) == {"heading": "right", "speed": -2}
    assert solve(graph).moves == ("turn", "brake", "brake")
    assert repr(graph) == "<StateGraph heading[4] × speed[5]: 20 states, 17 edges>"
    for bad in (-1, 20):
        with pytest.raises(ModelError, match="no state"):
            graph.state(bad)


@pytest.mark.parametrize("jump", [-1, 3, 2**32, -(2**32), 2**62])
@pytest.mark.filterwarnings("ignore:the move .* exists in no state")
def test_a_move_off_an_axis_never_wraps(jump):
    graph = line(lambda state: [Move("jump", state.replace(n=state.n * 0 + jump))]).compile()
    assert graph.n_edges == 0


def test_small_dtypes_never_overflow_and_outside_is_explicit():
    grid = np.array([[200, 100]], np.uint8)

    def moves(state):
        to = state.step(RIGHT)
        yield Move("right", to, cost=state.on(grid) + to.on(grid) + to.step(RIGHT).on(grid, 1000))

    assert solve(Model({"row": 1, "col": 2}, moves, {"col": 0}, {"col": 1})).cost == 1300


def test_row_and_col_need_not_come_last():
    wall = np.random.default_rng(3).random((6, 7)) < 0.3
    wall[0, 0] = False
    usual = models.break_walls(wall, 2)
    turned = Model({"col": 7, "broken": 3, "row": 6}, usual.moves, usual.start, usual.goal)
    assert np.array_equal(solve(turned).distances.transpose(1, 2, 0), solve(usual).distances)


def test_arrays_of_the_whole_shape_work_at_any_size():
    cost = np.arange(400 * 400).reshape(400, 400)
    model = Model(
        {"row": 400, "col": 400},
        lambda s: [Move("right", s.step(RIGHT), cost=cost)],
        {"row": 399, "col": 0},
        {"col": 1},
    )
    assert solve(model).cost == 399 * 400


def test_a_bad_cost_on_a_move_that_does_not_exist_is_no_mistake():
    def moves(state):
        yield Move("up", state.replace(n=state.n + 1), cost=np.where(state.n == 2, np.nan, 1.5))

    assert solve(line(moves)).cost == 3


def uses_if(state):
    if state.n > 0:
        yield Move("down", state.replace(n=0))


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        (uses_if, "`if`, `and`, `or` or `not`"),
        (lambda s: [Move("m", s.replace(m=1))], "unknown axis 'm'"),
        (lambda s: [Move("m", s.replace(n=s.n / 2))], "whole numbers"),
        (lambda s: [Move("m", s, cost=-1)], "move 'm': cost -1"),
        (lambda s: [Move("m", s, cost=math.nan)], "move 'm': cost nan"),
        (lambda s: [Move("m", s, cost=math.inf)], "move 'm': cost inf"),
        (lambda s: [Move("m", s, cost=2**53)], "too large to be exact"),
        (lambda s: [Move("m", s, cost=[1, 2])], "move 'm': cost= has shape"),
        (lambda s: [Move("m", s, when=s.n)], "when= must be boolean"),
        (lambda s: [Move("m", (1, 2))], "must lead to a State"),
        (lambda s: Move("m", s), "must `yield`"),
        (lambda s: [1 / 0], "ZeroDivisionError"),
    ],
)
def test_mistakes_name_their_cause_and_line(moves, cause):
    with pytest.raises(ModelError, match=r"test_modeling.py, line \d+: ") as caught:
        line(moves).compile()
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (line(lambda s: [], start={"n": 3}), "start: n=3 is not on the axis"),
        (line(lambda s: [], start=[]), "selects no state"),
        (line(lambda s: [], goal=(0, 0)), "goal: give values by axis name"),
        (Model({"n": 0}, lambda s: [], {}), "no values"),
        (Model({"start": 2}, lambda s: [], {}), "reserved"),
        (Model({"n": "aa"}, lambda s: [], {}), "same label twice"),
    ],
)
def test_mistakes_in_the_declaration(model, cause):
    with pytest.raises(ModelError, match=cause):
        model.compile()


def test_size_limits_refuse_before_any_work():
    with pytest.raises(TooLargeError, match="32-bit"):
        line(uses_if, size=10**30).compile(max_edges=10**40)
    with pytest.raises(TooLargeError, match="3 states × 2 moves"):
        line(lambda s: [Move("a", s), Move("b", s)]).compile(max_edges=5)
    with pytest.raises(TooLargeError, match="to_scipy"):
        models.entry_costs(np.ones((3, 3))).compile().to_networkx(max_edges=5)


def test_public_models_take_plain_lists():
    assert solve(models.break_walls([[0, 1, 1, 0]], budget=2)).cost == 3
    assert solve(models.entry_costs([[1, 9], [2, 3]], wall=[[0, 0], [1, 0]])).cost == 12
    assert solve(models.turn_costs([[0, 0], [0, 0]], turn=10)).cost == 12
    assert solve(models.straight_runs([[1] * 5], longest=3)).cost is None
    assert solve(models.keys_and_doors(["a.A."], start=(0, 1), goal=[[0, 0, 0, 1]])).cost == 4
    assert solve(models.limited_jumps([[0, 1, 1], [1, 1, 0]], budget=1)).cost == 1
    assert solve(models.octile([[1, 0], [1, 1]])).cost == 2
