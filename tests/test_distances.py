"""A search with a limit, the distances by place, and the policy."""

import math
import pickle
from dataclasses import replace
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from helpers import random_model

from graphmodels import (
    GraphModelsError,
    Model,
    Move,
    VerificationError,
    explore,
    models,
    solve,
    verify,
)
from graphmodels.solving.certificate import cross_verify

pytestmark = pytest.mark.filterwarnings("ignore:the move .* exists in no state")


@pytest.mark.parametrize("backend", ["scipy", "networkx"])
@pytest.mark.parametrize("seed", range(24))
def test_a_limit_hides_exactly_what_is_farther(seed, backend):
    model = random_model(seed, size=90)
    whole = solve(model)
    reached = np.sort(whole.distances[np.isfinite(whole.distances)])
    for limit in (0, reached[len(reached) // 2], reached[-1]):
        expected = np.where(whole.distances <= limit + 1e-9, whole.distances, np.inf)
        is_within = whole.found and whole.cost <= limit + 1e-9
        solution = solve(model, backend, limit=limit)
        assert solution.distances == pytest.approx(expected)
        assert solution.cost == pytest.approx(whole.cost if is_within else None)
        cross_verify(solution)

        by_b = {b: cost for b, cost in enumerate(expected.min(axis=0)) if cost < np.inf}
        assert solution.distances_by("b") == pytest.approx(by_b)
        grown = solve(replace(model, reachable=True), backend, limit=limit)
        assert grown.distances_by("b") == pytest.approx(by_b)
        assert np.isfinite(grown.distances).sum() == np.isfinite(expected).sum()
        stopped = solve(replace(model, until_goal=True), backend, limit=limit)
        assert stopped.cost == pytest.approx(solution.cost)
        verify(stopped)


def test_a_limit_allows_for_rounding():
    assert solve(models.entry_costs([[0, 0.1, 0.2]]), limit=0.3).found


def test_a_limit_bounds_an_endless_space_that_has_no_route():
    def moves(state):
        yield Move("on", state.replace(n=state.n + 2))

    solution = solve(Model({"n": 10**18}, moves, {"n": 0}, {"n": 7}, until_goal=True), limit=50)
    assert repr(solution) == "<Solution: no route within the limit of 50, by scipy>"
    assert pickle.loads(pickle.dumps(solution)).distances_by("n") == {2 * k: k for k in range(51)}
    with pytest.raises(GraphModelsError, match="partial"):
        solve(solution.graph)
    with pytest.raises(GraphModelsError, match="partial"):
        solve(solution.graph, limit=10**6).distances_by("n")


def test_a_view_does_not_take_a_limit_for_no_route():
    html = solve(models.entry_costs([[1, 5, 5]]), limit=7)._repr_html_()
    assert "no route within the limit of 7" in html
    assert "but no goal" not in html


def test_verify_checks_what_a_search_with_a_limit_claims():
    solution = solve(models.entry_costs([[1, 5, 5]]), limit=7)
    with pytest.raises(VerificationError, match="the search with a limit gives inf"):
        verify(replace(solution, limit=10))


@pytest.mark.parametrize("limit", [-1, math.nan, "5", True, [5], np.timedelta64(8, "s")])
def test_a_limit_is_a_cost(limit):
    with pytest.raises(GraphModelsError, match="limit is a cost"):
        solve(models.entry_costs([[1, 5]]), limit=limit)


def test_distances_by_node_have_the_users_nodes():
    town = nx.DiGraph(["ab", "bc", "bd", "dc", "ea"])
    solution = solve(models.turns(town, None, banned=[("a", "b", "c")], start="a"))
    assert solution.distances_by("node") == {"a": 0, "b": 1, "c": 3, "d": 2}


def test_distances_by_several_axes_follow_the_order_that_is_asked_for():
    solution = solve(models.entry_costs([[0, 1], [2, 3]]))
    expected = [((0, 0), 0), ((0, 1), 2), ((1, 0), 1), ((1, 1), 4)]
    assert list(solution.distances_by("col", "row").items()) == expected


@pytest.mark.parametrize(
    ("axes", "cause"),
    [((), "name the axes"), ((["row"],), "name the axes"), (("rwo",), "'row'"), ("rr", "unknown")],
)
def test_distances_by_takes_the_names_of_axes(axes, cause):
    with pytest.raises(GraphModelsError, match=cause):
        solve(models.entry_costs([[0, 1]])).distances_by(*axes)


def test_an_explored_graph_has_no_places():
    with pytest.raises(GraphModelsError, match="no axes"):
        solve(explore(0, lambda n: [])).distances_by("node")


@pytest.mark.parametrize("backend", ["scipy", "networkx"])
@pytest.mark.parametrize("seed", range(24))
def test_the_policy_leads_from_every_state_to_a_goal_at_its_least_cost(seed, backend):
    solution = solve(random_model(seed, size=60), backend)
    graph = solution.graph
    assert solution.policy.shape == graph.shape
    policy = solution.policy.ravel()
    weights = graph.to_networkx().edges
    for start, expected in enumerate(solution.to_goal.ravel()):
        path = [start]
        while policy[path[-1]] != -1:
            path.append(policy[path[-1]])
            assert len(path) <= graph.n_states
        if expected == np.inf:
            assert path == [start]
            continue
        assert [state in graph.goals for state in path] == [False] * (len(path) - 1) + [True]
        cost = sum(weights[step]["weight"] for step in pairwise(path))
        assert cost == pytest.approx(expected)
