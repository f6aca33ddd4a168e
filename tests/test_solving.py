"""Backends, solutions and the certificate."""

import math
from dataclasses import replace

import numpy as np
import pytest
from helpers import solved
from hypothesis import given, strategies as st
from scipy.sparse import csgraph

from graphmodels import (
    Model,
    Move,
    TooLargeError,
    VerificationError,
    costs_between,
    models,
    solve,
    verify,
)
from graphmodels.modeling.union import DisjointUnion
from graphmodels.solving.hubs import answer_by_hubs, are_hubs_faster
from graphmodels.solving.together import solve_together
from graphmodels.solving.trips import Answers, Trips

# Random moves may happen to exist nowhere.
pytestmark = pytest.mark.filterwarnings("ignore:the move .* exists in no state")

#: The moves of a random graph draw their costs from one of these lists.
COST_CHOICES = [[1], [0], [3], [0, 1], [0, 2, 7], [0.0, 0.1, math.sqrt(2)]]


@st.composite
def graphs(draw):
    """Draw a small graph, which may have loops, parallel moves, free cycles and several ends."""
    size = draw(st.integers(1, 9))
    cost_choices = draw(st.sampled_from(COST_CHOICES))

    def one_for_each_state(values):
        return np.array(draw(st.lists(values, min_size=size, max_size=size)))

    # Each move has a target and a cost for every state. Where a target is -1, there is no move.
    tables = []
    for _ in range(draw(st.integers(0, 3))):
        targets = one_for_each_state(st.integers(-1, size - 1))
        costs = one_for_each_state(st.sampled_from(cost_choices))
        tables.append((targets, costs))

    def moves(state):
        for number, (targets, costs) in enumerate(tables):
            yield Move(f"m{number}", state.replace(n=targets[state.n]), cost=costs[state.n])

    states = st.builds(lambda n: {"n": n}, st.integers(0, size - 1))
    starts = draw(st.lists(states, min_size=1, max_size=3))
    goals = draw(st.lists(states, max_size=3))
    return Model({"n": size}, moves, starts, goals).compile()


# Solutions


@given(st.lists(graphs(), min_size=1, max_size=4))
def test_every_way_of_solving_agrees_and_is_certified(several):
    solved_together = solve_together(DisjointUnion(several))
    for graph, by_union in zip(several, solved_together, strict=True):
        from_each_start = csgraph.bellman_ford(graph.to_scipy(), indices=graph.starts)
        by_scipy = solve(graph)
        by_networkx = solve(graph, "networkx")
        for solution in (by_scipy, by_networkx, by_union):
            verify(solution)
            assert solution.distances == pytest.approx(from_each_start.min(axis=0))
            assert np.array_equal(solution.on_best_route, by_scipy.on_best_route)
            assert solution.on_best_route[solution.path].all()
            assert len(solution.moves) == max(0, len(solution.states) - 1)


def test_uniform_costs_are_searched_breadth_first(monkeypatch):
    monkeypatch.delattr(csgraph, "dijkstra")
    graph = models.entry_costs(np.full((2, 3), 5)).compile()
    solution = solve(graph.with_ends(start={"col": 0}))
    assert solution.cost == 10
    assert solution.distances.tolist() == [[0, 5, 10], [0, 5, 10]]


@pytest.mark.parametrize("backend", ["scipy", "networkx"])
def test_a_solution_holds_plain_values(backend):
    solution = solve(models.entry_costs([[0, 2**50 + 1], [2**52, 1]]), backend)
    assert solution.cost == 2**50 + 2
    assert type(solution.cost) is int
    assert solution.moves == ("right", "down")
    assert solution.states[1] == {"row": 0, "col": 1}
    assert solution.on_best_route.tolist() == [[True, True], [False, True]]


def test_no_route_is_an_ordinary_value():
    solution = solve(models.break_walls([[0, 1, 1, 0]]))
    assert solution.found is False
    assert solution.cost is None
    assert solution.states == ()
    assert solution.moves == ()
    assert repr(solution) == "<Solution: no route, by scipy>"
    assert "<svg" in solution._repr_html_()


def test_a_total_that_float64_cannot_hold_is_refused():
    with pytest.raises(TooLargeError, match=r"2\*\*53"):
        solve(models.entry_costs([[0, 2**52, 2**52, 1]]))


# Many trips. test_trips.py has more.


@given(graphs())
def test_many_queries_equal_full_searches(graph):
    # There is one query for every pair of states.
    starts, goals = np.indices((graph.n_states, graph.n_states)).reshape(2, -1)
    expected = csgraph.dijkstra(graph.to_scipy()).ravel()
    assert costs_between(graph, starts, goals) == pytest.approx(expected)

    to_first = goals == 0
    with_one_goal = costs_between(graph, starts[to_first], goals[to_first])
    assert with_one_goal == pytest.approx(expected[to_first])

    by_hubs = costs_by_hubs(graph, starts, goals)
    is_answered = ~np.isnan(by_hubs)
    assert by_hubs[is_answered] == pytest.approx(expected[is_answered])
    assert is_answered[starts == goals].all()


def trips_between(starts, goals):
    return Trips.in_pairs(starts[:, None], goals[:, None])


def costs_by_hubs(graph, starts, goals):
    """Return the cost of each trip, or NaN for one that hubs leave to a full search."""
    answers = Answers(len(starts), wants_paths=False)
    trips = trips_between(starts, goals)
    answer_by_hubs(graph._moves.matrix, trips, answers, whole=graph._costs.whole)
    return answers.costs


def test_hubs_serve_many_queries_on_a_large_map_and_leave_the_rest_to_full_searches():
    rng = np.random.default_rng(0)
    cost = rng.integers(1, 10, (100, 100))
    wall = rng.random((100, 100)) < 0.1
    wall[0, 0] = False
    # The middle cell is very dear, and the last cell is shut in.
    cost[50, 50] = 10_000
    wall[50, 50] = False
    wall[-2:, -2:] = True
    graph = models.entry_costs(cost, wall).compile()

    starts, goals = rng.integers(graph.n_states, size=(2, 100))
    starts[0] = graph.id(row=99, col=99)
    goals[1] = graph.id(row=50, col=50)
    assert are_hubs_faster(graph._moves.matrix, trips_between(starts, goals))
    assert not are_hubs_faster(graph._moves.matrix, trips_between(starts[:5], goals[:5]))

    is_left_over = np.isnan(costs_by_hubs(graph, starts, goals))
    assert 0 < is_left_over.sum() < 20
    from_each_start = csgraph.dijkstra(graph.to_scipy(), indices=starts)
    expected = from_each_start[np.arange(100), goals]
    assert np.array_equal(costs_between(graph, starts, goals), expected)


def test_hubs_are_not_used_where_their_rounding_would_lose_an_edge():
    graph = models.entry_costs([[1e-9, 1e-9, 1e9, 1e9]]).compile()
    starts = np.array([0, 0])
    goals = np.array([3, 1])
    assert np.isnan(costs_by_hubs(graph, starts, goals)).all()


def test_queries_that_share_an_end_share_a_search(monkeypatch):
    searched_from = []
    real_dijkstra = csgraph.dijkstra

    def recording_dijkstra(matrix, indices, **options):
        searched_from.extend(indices)
        return real_dijkstra(matrix, indices=indices, **options)

    monkeypatch.setattr(csgraph, "dijkstra", recording_dijkstra)
    graph = models.entry_costs([[1, 2, 4, 8]]).compile()
    assert costs_between(graph, [0, 0, 0], [1, 2, 3]).tolist() == [2, 6, 14]
    assert costs_between(graph, [0, 1, 2], [3, 3, 3]).tolist() == [14, 12, 8]
    assert costs_between(graph, [], []).tolist() == []
    # One search went forwards from the shared start, and one backwards from the shared goal.
    assert searched_from == [0, 3]


# The certificate


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"cost": 1}, "not the claimed"),
        ({"cost": None, "path": np.array([], int)}, "but there is one"),
        ({"path": np.array([0, 4, 8])}, "step 1 is no move"),
        ({"path": np.array([1, 2, 5, 8])}, "does not begin"),
        ({"path": np.array([0, 1, 2])}, "does not end"),
        ({"path": np.array([0, -1, 8])}, "no state"),
        ({"path": np.array([0, 3, 6, 7, 8]), "cost": 3}, "but a goal is at 0"),
    ],
)
def test_a_tampered_route_is_rejected(change, cause):
    # The ids run row by row. The best route is 0, 1, 2, 5, 8, and it costs nothing.
    solution = solved(2665, "3/111/001/001").solution
    with pytest.raises(VerificationError, match=cause):
        verify(replace(solution, **change))


def with_distances(solution, distances):
    return replace(solution, _measure=lambda: distances)


@given(graphs(), st.data())
def test_any_tampered_distance_is_rejected(graph, data):
    solution = solve(graph)
    distances = solution.distances.copy()
    state = data.draw(st.integers(0, graph.n_states - 1))
    right = distances[state]
    candidates = st.sampled_from([0, 1, right - 0.05, right + 1, np.inf, np.nan])
    distances[state] = data.draw(candidates.filter(lambda value: value != right))
    with pytest.raises(VerificationError):
        verify(with_distances(solution, distances))


def test_a_free_cycle_cannot_vouch_for_itself():
    solution = solve(models.entry_costs([[0, 5, 0, 0]], goal=(0, 0)))
    # The last two cells are at 5. At 2, each would still have a tight edge from the other.
    too_low = np.array([0.0, 5, 2, 2])
    with pytest.raises(VerificationError, match="no route is that cheap"):
        verify(with_distances(solution, too_low))
