"""Reachable, explored and partial graphs agree with dense ones."""

import pickle
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np
import pytest
from helpers import random_model
from scipy.sparse import csgraph

from graphmodels import (
    ORTHOGONAL,
    RIGHT,
    GraphModelsError,
    Model,
    ModelError,
    Move,
    TooLargeError,
    VerificationError,
    compare_distances,
    compare_graph,
    compare_route,
    costs_between,
    explore,
    get_problem,
    k_best,
    problem_ids,
    solve,
    verify,
)
from graphmodels.generating.schedule import Batch, trials
from graphmodels.modeling.frontier import Frontier
from graphmodels.modeling.graph import named_edges

# Random moves may happen to exist nowhere.
pytestmark = pytest.mark.filterwarnings("ignore:the move .* exists in no state")

#: The graphs of these problems are large for every input, and slow to explore a state at a time.
ALWAYS_LARGE = ("boj-1525", "boj-13549")


# The ways of building a graph agree


def as_tuple(state):
    return tuple(state.values())


def reachable_edges(graph, key):
    """Return the cost of each edge that the starts reach, by the keys of its two states."""
    reached = np.flatnonzero(np.isfinite(solve(graph).distances.ravel()))
    edges = named_edges(graph, graph._edges.leaving(reached))
    return {(key(edge.source), key(edge.target)): edge.cost for edge in edges}


def explored_like(dense, **options):
    """Return the same space through explore(), from the model's moves on one state at a time."""

    def successors(values):
        state = dict(zip(dense._axis_names, values, strict=True))
        for move in dense._moves_alone(dense.id(**state)):
            if move.exists:
                yield move.name, as_tuple(dense.state(move.target)), move.cost

    starts = [as_tuple(state) for state in dense._numbering.states(dense.starts)]
    goals = {as_tuple(state) for state in dense._numbering.states(dense.goals)}
    return explore(starts, successors, goal=lambda state: state in goals, **options)


def assert_every_kind_of_graph_agrees(model):
    dense = model.compile(reachable=False)
    reachable = model.compile(reachable=True)
    explored = explored_like(dense)
    expected = solve(dense)

    expected_edges = reachable_edges(dense, key=as_tuple)
    assert reachable_edges(reachable, key=as_tuple) == expected_edges
    assert reachable_edges(explored, key=tuple) == expected_edges
    assert reachable.n_states == explored.n_states == np.isfinite(expected.distances).sum()

    stopped_early = [model.compile(until_goal=True), explored_like(dense, until_goal=True)]
    for graph in (reachable, explored, *stopped_early):
        by_scipy = solve(graph, "scipy")
        by_networkx = solve(graph, "networkx")
        assert by_scipy.cost == pytest.approx(expected.cost)
        assert by_networkx.cost == pytest.approx(expected.cost)
        verify(by_networkx)


#: A graph of negative costs cannot stop early, and test_objectives.py compares its other kinds.
GROWN_PROBLEMS = [id for id in problem_ids() if id not in (*ALWAYS_LARGE, "boj-11657")]


@pytest.mark.parametrize("id", GROWN_PROBLEMS)
def test_every_kind_of_graph_agrees_on_the_built_in_problems(id):
    problem = get_problem(id)
    inputs = trials(problem, seed=2, batch=Batch("random", 0, 20))
    by_size = sorted(inputs, key=lambda trial: trial.size)
    small_input = by_size[len(by_size) // 8]
    make_model, _ = problem._parts[0]
    assert_every_kind_of_graph_agrees(make_model(small_input.cases[0]))


@pytest.mark.parametrize("seed", range(40))
def test_every_kind_of_graph_agrees_on_random_models(seed):
    assert_every_kind_of_graph_agrees(random_model(seed))


def test_on_reads_any_named_axes_safely():
    busy = np.zeros((3, 1, 3), bool)
    busy[1, 0, 1] = True  # The middle cell is taken at time 1.

    def is_free(state):
        return ~state.on(busy, outside=True, axes=["time", "row", "col"])

    def moves(state):
        waited = state.replace(time=state.time + 1)
        gone = waited.step(RIGHT)
        yield Move("wait", waited, when=is_free(waited))
        yield Move("go", gone, when=is_free(gone))

    axes = {"time": 3, "row": 1, "col": 3}
    model = Model(axes, moves, start={"time": 0, "col": 0}, goal={"col": 1})
    assert solve(model).moves == ("wait", "go")
    assert_every_kind_of_graph_agrees(model)


# Partial graphs


@pytest.mark.parametrize("seed", range(30))
def test_stopping_early_proves_the_distances_of_the_whole_graph(seed):
    model = random_model(seed, size=3000)
    whole = solve(model)
    early = solve(model.compile(until_goal=True))
    assert early.cost == pytest.approx(whole.cost)
    verify(early)

    early_states = early.graph._numbering.states(np.arange(early.graph.n_states))
    ids_in_whole = [whole.graph.id(**state) for state in early_states]
    expected = whole.distances.ravel()[ids_in_whole]
    is_proven = ~np.isnan(early.proven_distances)
    assert early.proven_distances[is_proven] == pytest.approx(expected[is_proven])


def endless_graph():
    """Return a space with no end, whose goal is one dear move away, or 500 cheap ones."""

    def successors(n):
        if n == "goal":
            return []
        onward = "goal" if n == 499 else n + 1
        return [("jump", "goal", 1000), ("step", onward, 1), ("stray", -abs(n) - 1, 2)]

    return explore(0, successors, goal="goal", until_goal=True)


def test_a_late_cheap_route_is_found_in_an_endless_space():
    solution = solve(endless_graph())
    assert solution.cost == 500
    assert solution.states[-2:] == (499, "goal")
    assert solution.graph.partial is True
    assert solution.count_routes() == 1
    verify(solution)


def test_endless_free_moves_behind_the_goal_do_not_keep_it_waiting():
    def successors(n):
        cost = 1 if n < 3 else 0
        return [("on", n + 1, cost)]

    solution = solve(explore(0, successors, goal=3, until_goal=True))
    assert solution.cost == 3
    with pytest.raises(GraphModelsError, match="which routes are best"):
        solution.count_routes()


def test_a_partial_graph_refuses_what_its_missing_part_could_change():
    def successors(n):
        return [("add", n + 1, 1), ("far", n * 1000, 50)]

    # The graph holds 2000 and 3000, but they are further than the goal and so not expanded.
    graph = explore(1, successors, goal=5, until_goal=True)
    solution = solve(graph)
    unanswerable = [
        lambda: solution.distances,
        lambda: solution.to_goal,
        lambda: solve(graph.with_ends(goal=3000)),
        lambda: costs_between(graph, [1], [2]),
        lambda: graph.moves_from(2000),
        lambda: graph.moves_into(2),
        lambda: k_best(graph, 2),
        lambda: compare_route(graph, [1, 2, 2000, 2001]),
        lambda: compare_distances(graph, {}),
        lambda: compare_graph(graph, graph.to_scipy()),
    ]
    for question in unanswerable:
        with pytest.raises(GraphModelsError, match="partial"):
            question()
    assert solve(graph.with_ends(goal=3)).cost == 2
    assert compare_route(graph, [1, 2, 3, 4, 5]).ok


def test_verify_checks_the_proof_of_a_partial_graph():
    solution = solve(endless_graph())
    too_near = np.array([solution.graph.id(7)])
    stopped_too_soon = replace(solution.graph, _frontier=Frontier(too_near))
    with pytest.raises(VerificationError, match="7 was never expanded"):
        verify(replace(solution, graph=stopped_too_soon))


def test_an_axis_called_expanded_keeps_its_values_in_a_partial_graph():
    def moves(state):
        yield Move("on", state.replace(expanded=state.expanded + 1))

    model = Model({"expanded": 10**6}, moves, start={"expanded": 0}, goal={"expanded": 2})
    node = model.compile(reachable=True, until_goal=True).to_networkx().nodes[2]
    assert node["expanded"] == 2
    assert "expanded_" in node  # This one says whether the state was expanded.


# Huge spaces


def test_axes_may_be_huge_and_their_product_past_64_bits():
    def moves(state):
        yield Move("a", state.replace(a=state.a * 2, c=state.c - 1), when=state.a < 2**40)
        yield Move("b", state.replace(b=state.b + 10**17), when=state.a > 2**39)

    axes = {"a": 10**30, "b": 10**18, "c": range(-(10**18), 10**18)}
    model = Model(axes, moves, start={"a": 1, "b": 0, "c": 0}, goal={"b": 9 * 10**17})
    graph = model.compile(reachable=True)
    assert solve(graph).states[-1] == {"a": 2**40, "b": 9 * 10**17, "c": -40}
    assert graph.n_states == 1 + 40 + 9  # The start, 40 moves "a" and 9 moves "b".

    unreached = {"a": 3, "b": 0, "c": 0}
    assert costs_between(graph, [0], [unreached]).tolist() == [np.inf]
    verify(solve(pickle.loads(pickle.dumps(graph))))
    with pytest.raises(ModelError, match="give every axis a value"):
        graph.with_ends(start={"a": 2})


@pytest.mark.parametrize("factor", [2, 1000])
def test_numbers_never_wrap_around(factor):
    def moves(state):
        return [Move("up", state.replace(n=state.n * factor))]

    model = Model({"n": 10**30}, moves, start={"n": 1})
    with pytest.raises(ModelError, match=r"reaches 2\*\*62"):
        model.compile(reachable=True)


def huge_plane():
    def moves(state):
        return [Move(direction, state.step(direction)) for direction in ORTHOGONAL]

    side = range(-(10**9), 10**9)
    return Model({"row": side, "col": side}, moves, start={"row": 0, "col": 0})


@pytest.mark.parametrize("until_goal", [False, True])
def test_growth_stops_at_its_limit_of_states_and_shows_progress(until_goal):
    compile_plane = partial(huge_plane().compile, reachable=True)
    explore_line = partial(explore, 0, lambda n: [("on", n + 1, 1)])
    for build in (compile_plane, explore_line):
        counts_shown = []
        with pytest.raises(TooLargeError, match=r"5,000 states.*max_states"):
            build(until_goal=until_goal, max_states=5000, progress=counts_shown.append)
        assert 5000 < counts_shown[-1] < 6000


def test_growth_stops_at_its_limit_of_edges():
    with pytest.raises(TooLargeError, match="1,000 edges"):
        huge_plane().compile(reachable=True, max_edges=1000, max_states=10**6)


# Explored graphs


@pytest.mark.parametrize(
    ("bad_move", "cause"),
    [
        (("go", [1], 1), "cannot be hashed"),
        (("go", 1, -1), "move 'go' from 3 costs -1"),
        (("go", 9, float("nan")), "costs nan"),
        (("go", 1, "2"), "costs '2'"),
        (("go", 1, 2**70), r"below 2\*\*53"),
        ((1, 1), r"a move is \(name, next state, cost\)"),
        (7, "a move is"),
    ],
)
def test_a_mistake_in_successors_is_reported_at_its_line(bad_move, cause):
    def successors(n):
        yield "fine", min(n + 1, 5), 1
        if n == 3:
            yield bad_move

    line_of_bad_move = successors.__code__.co_firstlineno + 3
    with pytest.raises(ModelError, match=rf"test_spaces.py, line {line_of_bad_move}: .*{cause}"):
        explore(0, successors)


def test_successors_that_never_end_are_refused():
    def successors(n):
        while True:
            yield "on", 0, 1

    with pytest.raises(ModelError, match="200,000 moves"):
        explore(0, successors)


def test_successors_that_change_are_refused():
    rising_costs = count()

    def successors(n):
        return [("on", 1, next(rising_costs))]

    with pytest.raises(VerificationError, match="same moves on every call"):
        verify(solve(explore(0, successors, goal=1)))


def test_in_an_explored_graph_of_numbers_a_number_is_a_state():
    def count_down(n):
        if n > 0:
            yield "down", n - 1, 2

    # The states 5 to 0 have the ids 0 to 5.
    graph = explore(5, count_down, goal=0)
    assert graph.id(5) == 0
    assert graph.state(5) == 0
    assert [str(edge) for edge in graph.moves_from(5)] == ["5 -> 4 (down, cost 2)"]
    assert graph.to_networkx().nodes[0] == {"state": 5, "start": True, "goal": False}
    assert csgraph.dijkstra(graph.to_scipy(), indices=0)[5] == 10
    assert compare_distances(graph, {5: 0, 4: 2, 3: 4, 2: 6, 1: 8, 0: 10}).ok
    assert compare_distances(graph, {5: 0}).state == 4


def test_the_empty_tuple_is_a_state_like_any_other():
    def successors(tasks):
        return [("do", tasks[1:], 1)]

    assert solve(explore((1, 2), successors, goal=())).cost == 2
