"""Compiling a model gives the graph that its moves describe, or names the mistake in it."""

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

#: The 8-puzzle has too many states to try each one alone, so it has a test of its own.
PROBLEMS_WITH_SMALL_GRAPHS = [id for id in problem_ids() if id != "boj-1525"]


def line_model(moves, size=3, **ends):
    """Return a model with the one axis n. Unless `ends` differ, it goes from first to last."""
    first_to_last = {"start": {"n": 0}, "goal": {"n": size - 1}}
    return Model({"n": size}, moves, **(first_to_last | ends))


def no_moves(state):
    return []


def edges_one_state_at_a_time(graph):
    """Return the edges, found by calling the model on each state alone, without arrays."""
    edges = {}
    for source in range(graph.n_states):
        for move in graph._moves_alone(source):
            if not move.exists:
                continue
            edge = (source, move.target)
            edges[edge] = min(edges.get(edge, math.inf), move.cost)
    return edges


def two_small_graphs(problem):
    """Return the two smallest graphs with over 20 states, among those of some random inputs."""
    inputs = trials(problem, seed=1, batch=Batch("random", 0, 40))
    graphs = [problem.graph(trial.cases[0]) for trial in inputs]
    large_enough = [graph for graph in graphs if graph.n_states > 20]
    return sorted(large_enough, key=lambda graph: graph.n_states)[:2]


def table_compiled_in_blocks(graph, monkeypatch):
    """Compile a small graph again in the way of large ones, a few states at a time."""
    with monkeypatch.context() as patch:
        patch.setattr("graphmodels.modeling.dense_table.FEW", 0)
        patch.setattr("graphmodels.modeling.state.FEW", 0)
        moves = graph._moves_alone.successors
        return compile_table(graph._numbering, moves, max_edges=10**6, block=7).table


@pytest.mark.parametrize("id", PROBLEMS_WITH_SMALL_GRAPHS)
def test_all_at_once_equals_one_state_at_a_time_and_any_blocks(id, monkeypatch):
    for graph in two_small_graphs(get_problem(id)):
        assert edges_of(graph) == edges_one_state_at_a_time(graph)
        if graph._numbering.axes.network_axis:
            continue  # A model on a network is not compiled into a table.
        in_blocks = table_compiled_in_blocks(graph, monkeypatch)
        assert np.array_equal(in_blocks.targets, graph._moves.matrix.indices)
        assert np.array_equal(in_blocks.canonical.weights, graph._edges.weights)


def test_the_puzzle_equals_one_state_at_a_time_on_a_sample():
    [result] = get_problem(1525).solve("8 6 7\n2 5 4\n3 0 1")
    verify(result.solution)  # This runs the moves function on a sample of single states.


def test_octile_equals_one_state_at_a_time():
    terrain = np.random.default_rng(0).choice([0, 1, 1, 1, 2], size=(5, 6))
    graph = models.octile(terrain).compile()
    assert edges_of(graph) == edges_one_state_at_a_time(graph)


def test_small_models_on_the_same_axes_share_their_space_and_nothing_else():
    first = models.entry_costs([[0, 5, 1]]).compile()
    second = models.entry_costs([[0, 7, 1]]).compile()
    assert first._numbering is second._numbering
    assert solve(first).cost == 6
    assert solve(second).cost == 8
    assert edges_of(pickle.loads(pickle.dumps(first))) == edges_of(first)

    # Sharing must not let a bad size through: 3.0 equals 3, and the tuple cannot be hashed.
    for bad_size in (3.0, (["a"],)):
        with pytest.raises(ModelError, match="must be a size"):
            Model({"row": 1, "col": bad_size}, no_moves, start={"row": 0}).compile()


def test_the_matrix_is_canonical_with_zeros_loops_and_the_cheapest_parallel_move():
    def moves(state):
        yield Move("dear", state.replace(n=state.n + 1), cost=4)
        yield Move("cheap", state.replace(n=state.n + 1), cost=3)
        yield Move("home", state.replace(n=0), cost=0)

    graph = line_model(moves).compile()
    assert edges_of(graph) == {(0, 0): 0, (0, 1): 3, (1, 0): 0, (1, 2): 3, (2, 0): 0}

    matrix = graph.to_scipy()
    assert matrix.has_canonical_format
    assert matrix.dtype == np.float64
    assert matrix.indices.dtype == matrix.indptr.dtype == np.int32
    assert csgraph.dijkstra(matrix, indices=2).tolist() == [0, 3, 0]

    assert solve(graph).moves == ("cheap", "cheap")
    leaving = graph.moves_from({"n": 1})
    assert [(edge.move, edge.cost) for edge in leaving] == [("home", 0), ("cheap", 3)]
    assert [edge.source for edge in graph.moves_into(2)] == [{"n": 1}]


def test_a_graph_cannot_be_changed_through_what_it_hands_out():
    graph = models.entry_costs([[1, 2]]).compile()
    graph.to_scipy().data[:] = 9
    assert edges_of(graph) == {(0, 1): 2, (1, 0): 1}
    for array in (graph._moves.matrix.indices, graph.starts, solve(graph).distances):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_networkx_gets_plain_values():
    model = models.mirrors([[0, 0]], [[0, 1]], start=(0, 0), goal=(0, 1))
    digraph = model.compile().to_networkx()
    assert type(digraph) is nx.DiGraph

    node = digraph.nodes[2]
    edge = digraph.edges[2, 3]
    assert node == {"heading": "right", "row": 0, "col": 0, "start": True, "goal": False}
    assert edge == {"weight": 0, "move": "straight"}
    values = [*digraph, *node.values(), *edge.values()]
    assert {type(value) for value in values} == {int, bool, str}


def test_axes_of_labels_and_ranges_map_to_ids_and_back():
    def moves(state):
        yield Move("brake", state.replace(speed=state.speed - 1), when=state.heading != "up")
        yield Move("turn", state.replace(heading=RIGHT), when=state.heading == ORTHOGONAL[0])

    graph = Model(
        {"heading": ORTHOGONAL, "speed": range(-2, 3)},
        moves,
        start={"heading": "up", "speed": 0},
        goal=lambda state: state.speed == -2,
    ).compile()
    assert repr(graph) == "<StateGraph heading[4] × speed[5]: 20 states, 17 edges>"
    assert solve(graph).moves == ("turn", "brake", "brake")

    assert graph.state(5) == {"heading": "right", "speed": -2}
    for id in range(20):
        assert graph.id(**graph.state(id)) == id
    for bad_id in (-1, 20):
        with pytest.raises(ModelError, match="no state"):
            graph.state(bad_id)


@pytest.mark.parametrize("target", [-1, 3, 2**32, -(2**32), 2**62])
@pytest.mark.filterwarnings("ignore:the move .* exists in no state")
def test_a_move_off_an_axis_never_wraps(target):
    def moves(state):
        # Multiplying by 0 makes the target an array, with one entry for each state.
        return [Move("jump", state.replace(n=state.n * 0 + target))]

    assert line_model(moves).compile().n_edges == 0


def test_small_dtypes_never_overflow_and_outside_is_explicit():
    grid = np.array([[200, 100]], np.uint8)

    def moves(state):
        to = state.step(RIGHT)
        beyond = to.step(RIGHT)
        yield Move("right", to, cost=state.on(grid) + to.on(grid) + beyond.on(grid, outside=1000))

    model = Model({"row": 1, "col": 2}, moves, start={"col": 0}, goal={"col": 1})
    assert solve(model).cost == 200 + 100 + 1000


def test_row_and_col_need_not_come_last():
    wall = np.random.default_rng(3).random((6, 7)) < 0.3
    wall[0, 0] = False
    usual = models.break_walls(wall, budget=2)
    reordered = Model({"col": 7, "broken": 3, "row": 6}, usual.moves, usual.start, usual.goal)
    in_usual_order = solve(reordered).distances.transpose(1, 2, 0)
    assert np.array_equal(in_usual_order, solve(usual).distances)


def test_arrays_of_the_whole_shape_work_at_any_size():
    cost = np.arange(400 * 400).reshape(400, 400)

    def moves(state):
        return [Move("right", state.step(RIGHT), cost=cost)]

    model = Model({"row": 400, "col": 400}, moves, start={"row": 399, "col": 0}, goal={"col": 1})
    assert solve(model).cost == cost[399, 0]


def test_a_bad_cost_on_a_move_that_does_not_exist_is_no_mistake():
    def moves(state):
        is_last = state.n == 2
        yield Move("up", state.replace(n=state.n + 1), cost=np.where(is_last, np.nan, 1.5))

    assert solve(line_model(moves)).cost == 3


def uses_if(state):
    if state.n > 0:
        yield Move("down", state.replace(n=0))


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        (uses_if, "`if`, `and`, `or` or `not`"),
        (lambda state: [Move("m", state.replace(m=1))], "unknown axis 'm'"),
        (lambda state: [Move("m", state.replace(n=state.n / 2))], "whole numbers"),
        (lambda state: [Move("m", state, cost=-1)], "move 'm': cost -1"),
        (lambda state: [Move("m", state, cost=math.nan)], "move 'm': cost nan"),
        (lambda state: [Move("m", state, cost=math.inf)], "move 'm': cost inf"),
        (lambda state: [Move("m", state, cost=2**53)], "too large to be exact"),
        (lambda state: [Move("m", state, cost=[1, 2])], "move 'm': cost= has shape"),
        (lambda state: [Move("m", state, when=state.n)], "when= must be boolean"),
        (lambda state: [Move("m", (1, 2))], "must lead to a State"),
        (lambda state: Move("m", state), "must `yield`"),
        (lambda state: [1 / 0], "ZeroDivisionError"),
    ],
)
def test_a_mistake_in_the_moves_names_its_cause_and_line(moves, cause):
    with pytest.raises(ModelError, match=r"test_modeling.py, line \d+: ") as caught:
        line_model(moves).compile()
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (line_model(no_moves, start={"n": 3}), "start: n=3 is not on the axis"),
        (line_model(no_moves, start=[]), "selects no state"),
        (line_model(no_moves, goal=(0, 0)), "goal: give values by axis name"),
        (Model({"n": 0}, no_moves, start={}), "no values"),
        (Model({"start": 2}, no_moves, start={}), "reserved"),
        (Model({"n": "aa"}, no_moves, start={}), "same label twice"),
    ],
)
def test_a_mistake_in_the_declaration_names_its_cause(model, cause):
    with pytest.raises(ModelError, match=cause):
        model.compile()


def test_size_limits_refuse_before_any_work():
    def two_loops(state):
        return [Move("a", state), Move("b", state)]

    # If uses_if were called, the error would be about its `if`.
    with pytest.raises(TooLargeError, match="32-bit"):
        line_model(uses_if, size=10**30).compile(max_edges=10**40)
    with pytest.raises(TooLargeError, match="3 states × 2 moves"):
        line_model(two_loops).compile(max_edges=5)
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
