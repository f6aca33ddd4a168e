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
from graphmodels.solving.hubs import are_hubs_faster, costs_by_hubs
from graphmodels.solving.together import solve_together

# Random moves may happen to exist nowhere.
pytestmark = pytest.mark.filterwarnings("ignore:the move .* exists in no state")


@st.composite
def graphs(draw):
    """Arbitrary small graphs, with loops, parallel moves, free cycles and several ends."""
    size = draw(st.integers(1, 9))
    prices = draw(st.sampled_from([[1], [0], [3], [0, 1], [0, 2, 7], [0.0, 0.1, math.sqrt(2)]]))

    def column(values):
        return np.array(draw(st.lists(values, min_size=size, max_size=size)))

    table = [
        (column(st.integers(-1, size - 1)), column(st.sampled_from(prices)))
        for _ in range(draw(st.integers(0, 3)))
    ]

    def moves(state):
        for i, (targets, costs) in enumerate(table):
            yield Move(f"m{i}", state.replace(n=targets[state.n]), cost=costs[state.n])

    ends = st.builds(lambda n: {"n": n}, st.integers(0, size - 1))
    starts, goals = draw(st.lists(ends, min_size=1, max_size=3)), draw(st.lists(ends, max_size=3))
    return Model({"n": size}, moves, starts, goals).compile()


@given(st.lists(graphs(), min_size=1, max_size=4))
def test_every_way_of_solving_agrees_and_is_certified(several):
    for graph, together in zip(several, solve_together(DisjointUnion(several)), strict=True):
        plain = csgraph.bellman_ford(graph.to_scipy(), indices=graph.starts).min(axis=0)
        solutions = solve(graph), solve(graph, "networkx"), together
        for solution in solutions:
            verify(solution)
            assert solution.distances == pytest.approx(plain)
            assert np.array_equal(solution.on_best_route, solutions[0].on_best_route)
            assert solution.on_best_route[solution.path].all()
            assert len(solution.moves) == max(0, len(solution.states) - 1)


@given(graphs())
def test_many_queries_equal_full_searches(graph):
    starts, goals = np.indices((graph.n_states,) * 2).reshape(2, -1)
    expected = csgraph.dijkstra(graph.to_scipy()).ravel()
    assert costs_between(graph, starts, goals) == pytest.approx(expected)
    to_first = goals == 0
    assert costs_between(graph, starts[to_first], goals[to_first]) == pytest.approx(
        expected[to_first]
    )
    costs = costs_by_hubs(graph, starts, goals)
    assert costs[~np.isnan(costs)] == pytest.approx(expected[~np.isnan(costs)])
    assert not np.isnan(costs[starts == goals]).any()


def test_hubs_serve_many_queries_on_a_large_map_and_leave_the_rest_to_full_searches():
    rng = np.random.default_rng(0)
    cost, wall = rng.integers(1, 10, (100, 100)), rng.random((100, 100)) < 0.1
    wall[0, 0], cost[50, 50], wall[50, 50] = False, 10_000, False
    wall[-2:, -2:] = True
    graph = models.entry_costs(cost, wall).compile()
    starts, goals = rng.integers(graph.n_states, size=(2, 100))
    starts[0], goals[1] = graph.id(row=99, col=99), graph.id(row=50, col=50)  # shut in; dear
    assert are_hubs_faster(graph, starts, goals)
    assert not are_hubs_faster(graph, starts[:5], goals[:5])
    assert 0 < np.isnan(costs_by_hubs(graph, starts, goals)).sum() < 20
    expected = csgraph.dijkstra(graph.to_scipy(), indices=starts)[np.arange(100), goals]
    assert np.array_equal(costs_between(graph, starts, goals), expected)


def test_hubs_are_not_used_where_their_rounding_would_lose_an_edge():
    graph = models.entry_costs([[1e-9, 1e-9, 1e9, 1e9]]).compile()
    assert np.isnan(costs_by_hubs(graph, np.array([0, 0]), np.array([3, 1]))).all()


def test_queries_that_share_an_end_share_a_search(monkeypatch):
    searched, dijkstra = [], csgraph.dijkstra

    def counted(matrix, indices):
        searched.extend(indices)
        return dijkstra(matrix, indices=indices)

    monkeypatch.setattr(csgraph, "dijkstra", counted)
    graph = models.entry_costs([[1, 2, 4, 8]]).compile()
    assert costs_between(graph, [0, 0, 0], [1, 2, 3]).tolist() == [2, 6, 14]
    assert costs_between(graph, [0, 1, 2], [3, 3, 3]).tolist() == [14, 12, 8]
    assert costs_between(graph, [], []).tolist() == []
    assert searched == [0, 3]


def test_uniform_costs_are_searched_breadth_first(monkeypatch):
    monkeypatch.delattr(csgraph, "dijkstra")
    solution = solve(models.entry_costs(np.full((2, 3), 5)).compile().with_ends(start={"col": 0}))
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
    assert (solution.found, solution.cost, solution.states, solution.moves) == (False, None, (), ())
    assert repr(solution) == "<Solution: no route, by scipy>"
    assert "<svg" in solution._repr_html_()


def test_a_total_that_float64_cannot_hold_is_refused():
    with pytest.raises(TooLargeError, match=r"2\*\*53"):
        solve(models.entry_costs([[0, 2**52, 2**52, 1]]))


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
    solution = solved(2665, "3/111/001/001").solution
    with pytest.raises(VerificationError, match=cause):
        verify(replace(solution, **change))


@given(graphs(), st.data())
def test_any_tampered_distance_is_rejected(graph, data):
    solution = solve(graph)
    distances = solution.distances.copy()
    state = data.draw(st.integers(0, graph.n_states - 1))
    right = distances[state]
    wrong = st.sampled_from([0, 1, right - 0.05, right + 1, np.inf, np.nan])
    distances[state] = data.draw(wrong.filter(lambda value: value != right))
    with pytest.raises(VerificationError):
        verify(replace(solution, _measure=lambda: distances))


def test_a_free_cycle_cannot_vouch_for_itself():
    solution = solve(models.entry_costs([[0, 5, 0, 0]], goal=(0, 0)))
    with pytest.raises(VerificationError, match="no route is that cheap"):
        verify(replace(solution, _measure=lambda: np.array([0.0, 5, 2, 2])))
