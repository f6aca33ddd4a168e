"""A heuristic spares states, and never changes a cost. One that overestimates is refused."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from helpers import random_model

from graphmodels import (
    ORTHOGONAL,
    GraphModelsError,
    InputError,
    Model,
    ModelError,
    Move,
    VerificationError,
    check_heuristic,
    costs_between,
    explore,
    export_graph,
    k_best,
    load_graph,
    models,
    solve,
    verify,
)
from graphmodels.views.summary import state_facts

pytestmark = pytest.mark.filterwarnings("ignore:the move .* exists in no state")


def lower_bounds(whole, seed):
    """Return a table that never overestimates: exact for every third seed, else inconsistent."""
    rng = np.random.default_rng(seed)
    true_costs = whole.to_goal
    if seed % 3 == 0:
        return true_costs
    is_zero = rng.random(true_costs.shape) < 0.3
    factors = rng.uniform(0.5, 1, true_costs.shape)
    return np.where(is_zero, 0, true_costs) * factors


def explored(graph, table):
    """Return a dense graph's states as ids, through explore() and guided by a table."""

    def successors(state):
        return [(e.move, graph.id(e.target), e.cost) for e in graph.moves_from(state)]

    return explore(
        graph.starts.tolist(), successors, graph.goals.tolist(), heuristic=table.ravel().item
    )


def answer_or_refusal(question):
    try:
        return question()
    except GraphModelsError as error:
        assert "partial" in str(error)
        return None


@pytest.mark.parametrize("seed", range(60))
def test_a_guided_graph_says_what_the_whole_graph_says_or_refuses(seed):
    model = random_model(seed, size=(12, 300, 9000)[seed // 20])
    whole = solve(model)
    table = lower_bounds(whole, seed)
    guided = model.compile(heuristic=lambda state: state.on(table, axes=["a", "b"]))

    for graph in (guided, explored(whole.graph, table)):
        for backend in ("scipy", "networkx"):
            solution = solve(graph, backend)
            assert solution.cost == pytest.approx(whole.cost)
            verify(solution)

    solution = solve(guided)
    ids_in_whole = [whole.graph.id(guided.state(id)) for id in range(guided.n_states)]
    is_proven = ~np.isnan(solution.proven_distances)
    true_distances = whole.distances.ravel()[ids_in_whole]
    assert solution.proven_distances[is_proven] == pytest.approx(true_distances[is_proven])
    assert is_proven[solution.path].all()

    fewest_moves = answer_or_refusal(lambda: solve(guided, tie_break="moves").tie_cost)
    assert fewest_moves in (None, solve(model, tie_break="moves").tie_cost)
    three_best = answer_or_refusal(lambda: [route.cost for route in k_best(guided, 3)])
    assert three_best in (None, pytest.approx([route.cost for route in k_best(model, 3)]))


def plane(goal=(40, 30), costs=(1, 1, 1, 1)):
    def moves(state):
        for direction, cost in zip(ORTHOGONAL, costs, strict=True):
            yield Move(direction, state.step(direction), cost=cost)

    endless = range(-(10**18), 10**18)
    axes = {"row": endless, "col": endless}
    return Model(axes, moves, {"row": 0, "col": 0}, {"row": goal[0], "col": goal[1]})


def manhattan(state):
    return abs(state.row - 40) + abs(state.col - 30)


def test_a_heuristic_spares_states_and_leaves_the_costs_as_they_are():
    guided = plane().compile(heuristic=manhattan)
    assert guided.n_states < plane().compile(until_goal=True).n_states / 2
    assert set(guided.edge_columns()["weight"]) == {1}

    solution = solve(guided)
    assert solution.proven_distances[solution.path].tolist() == list(range(71))
    assert solution.count_routes() == math.comb(70, 30)
    assert solution.assumes == ("the heuristic never overestimates",)
    assert repr(solution).endswith("if the heuristic never overestimates>")
    assert state_facts(solution, int(solution.path[60]), None)["distance"] == 60


def test_an_exact_heuristic_crosses_open_ground_without_taking_in_all_ties():
    side = 1500
    graph = plane(goal=(side, side)).compile(
        heuristic=lambda state: abs(state.row - side) + abs(state.col - side)
    )
    assert solve(graph).cost == 2 * side
    assert graph.n_states < side * side / 10


def test_a_heuristic_that_is_too_high_by_a_rounded_length_is_told_what_to_do():
    line = models.entry_costs([[0, 1.414, 1.414]])
    with pytest.raises(ModelError, match=r"If the costs are rounded, multiply it by 0\.99"):
        line.compile(heuristic=lambda state: (2 - state.col) * 2**0.5)
    guided = line.compile(heuristic=lambda state: 0.99 * (2 - state.col) * 2**0.5)
    assert solve(guided).cost == 2.828


def test_a_solution_that_needs_no_heuristic_assumes_nothing():
    assert solve(plane().compile(heuristic=lambda state: 0)).assumes == ()
    assert solve(plane().compile(until_goal=True)).assumes == ()


def test_a_state_that_is_found_late_by_a_cheaper_route_is_measured_again():
    # The estimate of b is right, and so much higher than that of c that c is expanded too early.
    moves = {"s": [("a", 1), ("b", 1)], "a": [("c", 3)], "b": [("c", 1)], "c": [("g", 50)], "g": []}
    graph = explore(
        "s",
        lambda state: [("go", to, cost) for to, cost in moves[state]],
        goal="g",
        heuristic=lambda state: 51 if state == "b" else 0,
    )
    assert solve(graph).states == ("s", "b", "c", "g")


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_rounding_in_a_euclidean_heuristic_is_no_error(dtype):
    # Along a diagonal the estimate is the true cost, but it is rounded in another way.
    field = models.octile(np.ones((90, 90), bool), start=(0, 0), goal=(89, 89))

    def euclidean(state):
        return np.hypot((89 - state.row).astype(dtype), (89 - state.col).astype(dtype))

    solution = solve(field.compile(heuristic=euclidean))
    assert solution.cost == pytest.approx(89 * math.sqrt(2))
    assert solution.count_routes() == 1
    assert check_heuristic(field, euclidean).consistent


def test_a_float32_estimate_keeps_its_allowance_among_plain_numbers():
    def left(n):
        return np.float32((50 - n) * 0.1) if n < 50 else 0

    graph = explore(0, lambda n: [("on", n + 1, 0.1)], goal=50, heuristic=left)
    assert solve(graph).cost == pytest.approx(5)


def test_a_goal_that_is_a_generator_is_not_used_up_by_growth():
    goals = ({"row": row, "col": 30} for row in (40, 50))
    assert solve(replace(plane(), goal=goals).compile(until_goal=True)).cost == 70


def test_an_estimate_just_above_a_whole_number_hides_no_tied_route():
    graph = plane().compile(heuristic=lambda state: manhattan(state) * (1 + 2e-16))
    assert solve(graph).count_routes() == math.comb(70, 30)


def test_an_estimate_of_inf_marks_a_dead_end():
    def successors(n):
        return [("on", n + 2, 1)]

    graph = explore(0, successors, goal=7, heuristic=lambda n: math.inf if n > 7 else 0)
    solution = solve(graph)
    assert not solution.found
    assert solution.assumes == ("the heuristic never overestimates",)
    verify(solution)


@pytest.mark.parametrize(
    ("heuristic", "cause"),
    [
        (lambda s: 3 * manhattan(s), r"gives \d+ for row=.*a route from there to a goal costs"),
        (lambda s: manhattan(s) + 1, "gives 1 for row=40 col=30, but that is a goal"),
        (lambda s: manhattan(s) * 1.000001, "overestimates"),
        (lambda s: np.where(s.row == 3, np.nan, 0), "gives NaN for row=3"),
        (lambda s: None, "must give a number, not NoneType"),
        (lambda s: "far", "must give a number, not str"),
        (lambda s: np.stack([s.row, s.col]), "one number for each state"),
        (lambda s: max(40 - s.row, 30 - s.col), "`if`, `and`, `or` or `not`"),
        (lambda s: manhattan(s).min(), "alone, but .* among other states"),
        (lambda s: s.rwo, "did you mean 'row'"),
    ],
)
def test_a_faulty_heuristic_is_refused_at_its_line(heuristic, cause):
    line = heuristic.__code__.co_firstlineno
    with pytest.raises(ModelError, match=rf"test_heuristics.py, line {line}: .*{cause}"):
        plane().compile(heuristic=heuristic)


@pytest.mark.parametrize(
    ("heuristic", "cause"),
    [
        (lambda n: 2 * abs(9 - n), "gives 18 for 0, but a route from there to a goal costs 9"),
        (lambda n: None if n == 4 else 0, "must give a number, not NoneType"),
        (lambda n: 1 // (n - 4), "ZeroDivisionError"),
    ],
)
def test_a_faulty_heuristic_of_explore_is_refused_at_its_line(heuristic, cause):
    line = heuristic.__code__.co_firstlineno
    with pytest.raises(ModelError, match=rf"test_heuristics.py, line {line}: .*{cause}"):
        explore(0, lambda n: [("on", n + 1, 1)], goal=9, heuristic=heuristic)


def test_a_heuristic_is_a_function_and_needs_a_goal_to_stop_at():
    with pytest.raises(ModelError, match="a heuristic is a function"):
        plane().compile(heuristic={})
    with pytest.raises(ModelError, match="until its goal"):
        plane().compile(heuristic=manhattan, until_goal=False)
    with pytest.raises(ModelError, match="a heuristic needs a goal"):
        replace(plane(), goal=()).compile(heuristic=manhattan)
    with pytest.raises(ModelError, match="a heuristic needs a goal"):
        explore(0, lambda n: [], heuristic=abs)


def test_estimates_do_not_vouch_for_other_ends():
    graph = plane().compile(heuristic=manhattan)
    other_goal = graph.state(int(solve(graph).path[-2]))
    unanswerable = [
        lambda: solve(graph.with_ends(goal=other_goal)),
        lambda: solve(replace(graph, goals=np.array([graph.id(other_goal)]))),
        lambda: solve(graph).distances,
        lambda: solve(graph).distances_by("row"),
        lambda: solve(graph).policy,
        lambda: costs_between(graph, [0], [1]),
        lambda: graph.with_costs(graph.edge_columns()["weight"]),
        lambda: check_heuristic(graph, manhattan),
    ]
    for question in unanswerable:
        with pytest.raises(GraphModelsError, match="partial"):
            question()
    assert solve(graph.with_ends()).cost == 70


def test_verify_holds_the_frontier_to_its_estimates():
    solution = solve(plane().compile(heuristic=manhattan))
    frontier = solution.graph._frontier
    halved = replace(frontier, estimates=frontier.estimates / 2)
    with pytest.raises(VerificationError, match="never expanded"):
        verify(replace(solution, graph=replace(solution.graph, _frontier=halved)))


def test_a_guided_graph_keeps_its_proof_in_a_pickle_and_in_a_file(tmp_path):
    graph = plane().compile(heuristic=manhattan)
    [path] = export_graph(graph, tmp_path / "graph.npz")
    for copy in (pickle.loads(pickle.dumps(graph)), load_graph(path)):
        solution = solve(copy)
        assert solution.cost == 70
        assert solution.assumes == ("the heuristic never overestimates",)
        verify(solution)

    members = dict(np.load(path))
    assert members["graphmodels_version"] == 2
    estimates = members.pop("frontier_estimates")
    np.savez(path, **members)  # This is what a reader that does not know the member sees.
    with pytest.raises(GraphModelsError, match="partial"):
        solve(load_graph(path))
    for damaged in (estimates[1:], -estimates, estimates * np.nan):
        np.savez(path, **members, frontier_estimates=damaged)
        with pytest.raises(InputError, match="estimate"):
            load_graph(path)


# check_heuristic


def octile_field():
    return models.octile(np.ones((5, 7), bool), start=(0, 0), goal=(4, 6))


def test_check_heuristic_names_the_worst_overestimate():
    report = check_heuristic(octile_field(), lambda state: (4 - state.row) + (6 - state.col))
    assert not report
    assert not report.consistent
    assert report.overestimates == 4 * 6  # Each cell that is in line with the goal is right.
    assert report.state["row"] == 0
    assert report.estimate - report.route.cost == pytest.approx(4 * (2 - math.sqrt(2)))
    assert report.route.cells[-1] == (4, 6)
    with pytest.raises(AssertionError, match=r"too high for 24 of 35 states. The worst is row=0"):
        report.assert_ok()


def test_check_heuristic_takes_a_function_of_plain_numbers_through_vectorize():
    def chebyshev(row, col):
        return max(abs(4 - row), abs(6 - col))

    report = check_heuristic(
        octile_field(), lambda state: np.vectorize(chebyshev, otypes=[float])(state.row, state.col)
    )
    report.assert_ok()
    assert str(report) == "The heuristic is too high for none of 35 states, and it is consistent."


def test_check_heuristic_tells_inconsistent_from_too_high():
    line = explore(0, lambda n: [("on", n + 1, 1)] if n < 5 else [], goal=5)
    report = check_heuristic(line, lambda n: 4 if n == 1 else 0)
    assert report.ok
    assert not report.consistent
    assert str(report.inconsistent_edge) == "1 -> 2 (on, cost 1)"


def test_check_heuristic_finds_an_excess_of_one_among_large_whole_costs():
    line = explore(0, lambda n: [("on", n + 1, 10**14)] if n < 5 else [], goal=5)
    assert not check_heuristic(line, lambda n: (5 - n) * 10**14 + (n == 2)).ok


def test_check_heuristic_refuses_a_graph_in_which_anything_would_pass():
    with pytest.raises(GraphModelsError, match="no start reaches a goal"):
        check_heuristic(models.break_walls([[0, 1, 1, 0]]), lambda state: 99)


@pytest.mark.parametrize("seed", range(20))
def test_check_heuristic_agrees_with_the_definitions(seed):
    whole = solve(random_model(seed, size=30))
    if not whole.found:
        pytest.skip("this model has no route")
    rng = np.random.default_rng(seed)
    true_costs = whole.to_goal.ravel()
    table = np.minimum(true_costs, 50) + rng.choice(
        [0, -1, 1], len(true_costs), p=[0.9, 0.07, 0.03]
    )
    table = np.maximum(table, 0)
    report = check_heuristic(
        whole.graph, lambda state: state.on(table.reshape(whole.graph.shape), axes=["a", "b"])
    )

    is_reached = np.isfinite(whole.distances.ravel())
    edges = whole.graph.edge_columns()
    excess = table[edges["source"]] - table[edges["target"]] - edges["weight"]
    assert report.overestimates == (is_reached & (table > true_costs + 1e-9)).sum()
    assert (report.inconsistent_edge is None) == (excess[is_reached[edges["source"]]] < 1e-9).all()
