"""Reachable, explored and partial graphs agree with dense ones."""

import pickle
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


def reachable_edges(graph, key=lambda state: tuple(state.values())):
    reached = np.flatnonzero(np.isfinite(solve(graph).distances.ravel()))
    edges = named_edges(graph, graph._edges.leaving(reached))
    return {(key(edge.source), key(edge.target)): edge.cost for edge in edges}


def explored_like(dense, **options):
    """The same space through explore(), from the model's moves on one state at a time."""

    def successors(key):
        for move in dense._moves_alone(dense.id(**dict(zip(dense._axis_names, key, strict=True)))):
            if not move.obstacle:
                yield move.name, tuple(dense.state(move.target).values()), move.cost

    starts, goals = (
        [tuple(s.values()) for s in dense._numbering.states(e)] for e in (dense.starts, dense.goals)
    )
    return explore(starts, successors, set(goals).__contains__, **options)


def agree(model):
    dense, reachable = model.compile(reachable=False), model.compile(reachable=True)
    explored, best = explored_like(dense), solve(dense)
    assert (
        reachable_edges(dense)
        == reachable_edges(reachable)
        == reachable_edges(explored, lambda key: key)
    )
    assert reachable.n_states == explored.n_states == np.isfinite(best.distances).sum()
    early = model.compile(until_goal=True), explored_like(dense, until_goal=True)
    for graph in (reachable, explored, *early):
        for backend in ("scipy", "networkx"):
            solution = solve(graph, backend)
            assert solution.cost == pytest.approx(best.cost)
        verify(solution)


@pytest.mark.parametrize("id", [id for id in problem_ids() if id not in ("boj-1525", "boj-13549")])
def test_built_in_problems(id):
    problem = get_problem(id)
    inputs = sorted(trials(problem, 2, Batch("random", 0, 20)), key=lambda trial: trial.cells)
    agree(problem._parts[0][0](inputs[len(inputs) // 8].cases[0]))


@pytest.mark.parametrize("seed", range(40))
def test_random_models(seed):
    agree(random_model(seed))


@pytest.mark.parametrize("seed", range(30))
def test_stopping_early_on_larger_models(seed):
    model = random_model(seed, size=3000)
    whole, early = solve(model), solve(model.compile(until_goal=True))
    assert early.cost == pytest.approx(whole.cost)
    verify(early)
    ids = [
        whole.graph.id(**state)
        for state in early.graph._numbering.states(np.arange(early.graph.n_states))
    ]
    proven = ~np.isnan(early.proven_distances)
    assert early.proven_distances[proven] == pytest.approx(whole.distances.ravel()[ids][proven])


def late(n):
    """The goal is one dear move away, or 500 cheap ones; and there is no end."""
    return [
        ("jump", "goal", 1000),
        ("step", "goal" if n == 499 else n + 1, 1),
        ("stray", -abs(n) - 1, 2),
    ]


def endless():
    return explore(0, lambda n: [] if n == "goal" else late(n), "goal", until_goal=True)


def test_a_late_cheap_route_is_found_in_an_endless_space():
    solution = solve(endless())
    assert (solution.cost, solution.states[-2:], solution.graph.partial) == (
        500,
        (499, "goal"),
        True,
    )
    assert solution.count_routes() == 1
    verify(solution)


def test_an_endless_plateau_behind_the_goal_does_not_keep_it_waiting():
    solution = solve(explore(0, lambda n: [("on", n + 1, int(n < 3))], 3, until_goal=True))
    assert solution.cost == 3
    with pytest.raises(GraphModelsError, match="which routes are best"):
        solution.count_routes()


def test_a_partial_graph_refuses_what_its_missing_part_could_change():
    graph = explore(1, lambda n: [("add", n + 1, 1), ("far", n * 1000, 50)], 5, until_goal=True)
    solution = solve(graph)
    for question in [
        lambda: solution.distances,
        lambda: solution.to_goal,
        lambda: solve(graph.with_ends(goal=2000)),
        lambda: costs_between(graph, [1], [2]),
        lambda: graph.moves_from(1000),
        lambda: graph.moves_into(2),
        lambda: k_best(graph, 2),
        lambda: compare_route(graph, [1, 1000, 1001]),
        lambda: compare_distances(graph, {}),
        lambda: compare_graph(graph, graph.to_scipy()),
    ]:
        with pytest.raises(GraphModelsError, match="partial"):
            question()
    assert solve(graph.with_ends(goal=3)).cost == 2
    assert compare_route(graph, [1, 2, 3, 4, 5]).ok


def test_verify_checks_the_proof_of_a_partial_graph():
    from dataclasses import replace

    solution = solve(endless())
    hasty = replace(solution.graph, _frontier=Frontier(np.array([solution.graph.id(7)])))
    with pytest.raises(VerificationError, match="7 was never expanded"):
        verify(replace(solution, graph=hasty))


def test_axes_may_be_huge_and_their_product_past_64_bits():
    def moves(s):
        yield Move("a", s.replace(a=s.a * 2, c=s.c - 1), when=s.a < 2**40)
        yield Move("b", s.replace(b=s.b + 10**17), when=s.a > 2**39)

    axes = {"a": 10**30, "b": 10**18, "c": range(-(10**18), 10**18)}
    graph = Model(axes, moves, {"a": 1, "b": 0, "c": 0}, {"b": 9 * 10**17}).compile(reachable=True)
    assert solve(graph).states[-1] == {"a": 2**40, "b": 9 * 10**17, "c": -40}
    assert graph.n_states == 50
    assert costs_between(graph, [0], [{"a": 3, "b": 0, "c": 0}]).tolist() == [np.inf]
    verify(solve(pickle.loads(pickle.dumps(graph))))
    with pytest.raises(ModelError, match="give every axis a value"):
        graph.with_ends(start={"a": 2})


@pytest.mark.parametrize("factor", [2, 1000])
def test_numbers_never_wrap_around(factor):
    model = Model({"n": 10**30}, lambda s: [Move("up", s.replace(n=s.n * factor))], {"n": 1})
    with pytest.raises(ModelError, match=r"reaches 2\*\*62"):
        model.compile(reachable=True)


@pytest.mark.parametrize("until_goal", [False, True])
def test_growth_stops_at_its_limit_and_shows_progress(until_goal):
    plane, seen = dict.fromkeys(["row", "col"], range(-(10**9), 10**9)), []
    model = Model(plane, lambda s: [Move(d, s.step(d)) for d in ORTHOGONAL], {"row": 0, "col": 0})
    options = {"until_goal": until_goal, "max_states": 5000, "progress": seen.append}
    for build in (
        lambda: model.compile(reachable=True, **options),
        lambda: explore(0, lambda n: [("on", n + 1, 1)], **options),
    ):
        with pytest.raises(TooLargeError, match=r"5,000 states.*max_states"):
            build()
        assert 5000 < seen[-1] < 6000
    with pytest.raises(TooLargeError, match="1,000 edges"):
        model.compile(reachable=True, max_edges=1000, max_states=10**6)


def yields(move):
    def successors(n):
        yield "fine", min(n + 1, 5), 1
        if n == 3:
            yield move  # the line to blame

    return successors


@pytest.mark.parametrize(
    ("move", "cause"),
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
def test_a_mistake_in_successors_is_reported_at_its_line(move, cause):
    line = yields(move).__code__.co_firstlineno + 3
    with pytest.raises(ModelError, match=rf"test_spaces.py, line {line}: .*{cause}"):
        explore(0, yields(move))


def test_successors_that_never_end_or_change_are_refused():
    with pytest.raises(ModelError, match="200,000 moves"):
        explore(0, lambda n: (("on", 0, 1) for _ in count()))
    costs = count()
    with pytest.raises(VerificationError, match="same moves on every call"):
        verify(solve(explore(0, lambda n: [("on", 1, next(costs))], 1)))


def test_in_an_explored_graph_of_numbers_a_number_is_a_state():
    graph = explore(5, lambda n: [("down", n - 1, 2)] if n else [], 0)
    assert (graph.id(5), graph.state(5), str(*graph.moves_from(5))) == (
        0,
        0,
        "5 -> 4 (down, cost 2)",
    )
    assert graph.to_networkx().nodes[0] == {"state": 5, "start": True, "goal": False}
    assert csgraph.dijkstra(graph.to_scipy(), indices=0)[5] == 10
    assert compare_distances(graph, {n: 10 - 2 * n for n in range(6)}).ok
    assert compare_distances(graph, {5: 0}).state == 4


def test_on_reads_any_named_axes_safely():
    busy = np.zeros((3, 1, 3), bool)
    busy[1, 0, 1] = True

    def moves(s):
        later = s.replace(time=s.time + 1)
        for name, to in [("wait", later), ("go", later.step(RIGHT))]:
            yield Move(name, to, when=~to.on(busy, True, axes=["time", "row", "col"]))

    model = Model({"time": 3, "row": 1, "col": 3}, moves, {"time": 0, "col": 0}, {"col": 1})
    assert solve(model).moves == ("wait", "go")
    agree(model)


def test_the_empty_tuple_is_a_state_like_any_other():
    assert solve(explore((1, 2), lambda left: [("do", left[1:], 1)], goal=())).cost == 2


def test_an_axis_called_expanded_keeps_its_values_in_a_partial_graph():
    def moves(state):
        yield Move("on", state.replace(expanded=state.expanded + 1))

    model = Model({"expanded": 10**6}, moves, {"expanded": 0}, {"expanded": 2})
    node = model.compile(reachable=True, until_goal=True).to_networkx().nodes[2]
    assert (node["expanded"], "expanded_" in node) == (2, True)
