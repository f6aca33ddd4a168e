"""Questions about routes, held to a list of every route."""

import math
from itertools import islice, pairwise, product

import networkx as nx
import numpy as np
import pytest
from helpers import random_model

from graphmodels import (
    ORTHOGONAL,
    Model,
    ModelError,
    Move,
    TooLargeError,
    explore,
    k_best,
    models,
    solve,
    verify,
)

# Random moves may happen to exist nowhere.
pytestmark = pytest.mark.filterwarnings("ignore:the move .* exists in no state")


def every_route(graph):
    """Return the cost of every path from a start to a goal that repeats no state, by its ids."""
    digraph = graph.to_networkx()
    costs = {}
    for start, goal in product(graph.starts.tolist(), graph.goals.tolist()):
        for path in nx.all_simple_paths(digraph, start, goal):
            costs[tuple(path)] = nx.path_weight(digraph, path, "weight")
    return costs


def costs_to_a_goal(graph):
    """Return each state's cost to its nearest goal, as networkx finds it."""
    goals = set(graph.goals.tolist())
    costs = {}
    if goals:
        costs = nx.multi_source_dijkstra_path_length(graph.to_networkx().reverse(), goals)
    return [costs.get(id, np.inf) for id in range(graph.n_states)]


@pytest.mark.parametrize("seed", range(120))
def test_counting_listing_ranking_and_breaking_ties_agree_with_every_route(seed):
    graph = random_model(seed).compile(reachable=seed % 2 == 1)
    backend = "networkx" if seed % 5 == 0 else "scipy"
    solution = solve(graph, backend)
    route_costs = every_route(graph)

    best_paths = [path for path, cost in route_costs.items() if math.isclose(cost, solution.cost)]
    assert solution.count_routes() == len(best_paths)
    assert sorted(tuple(route.path) for route in solution.routes()) == sorted(best_paths)

    ranked = k_best(graph, 12)
    assert [route.cost for route in ranked] == pytest.approx(sorted(route_costs.values())[:12])
    ranked_paths = {tuple(route.path) for route in ranked}
    assert len(ranked_paths) == len(ranked)
    assert ranked_paths <= route_costs.keys()

    assert solution.to_goal.ravel() == pytest.approx(costs_to_a_goal(graph))

    if best_paths:
        fewest_moves = solve(graph, tie_break="moves")
        assert fewest_moves.cost == pytest.approx(solution.cost)
        assert fewest_moves.tie_cost == min(len(path) - 1 for path in best_paths)
        verify(fewest_moves)


def test_free_cycles_add_only_the_ways_through_them():
    small = solve(models.entry_costs(np.zeros((4, 4), int)))
    # This is the number of paths between opposite corners that visit no cell twice.
    assert small.count_routes() == 184

    large = solve(models.entry_costs(np.zeros((20, 20), int)))
    first_five = islice(large.routes(), 5)
    assert len({route.cells for route in first_five}) == 5
    with pytest.raises(TooLargeError, match="free cycles"):
        large.count_routes()


def test_a_tie_break_finds_the_fewest_turns_among_the_shortest_routes():
    def moves(state):
        for direction in ORTHOGONAL:
            yield Move(direction, state.step(direction).replace(heading=direction))

    axes = {"heading": ORTHOGONAL, "row": 5, "col": 6}
    model = Model(axes, moves, start={"row": 0, "col": 0}, goal={"row": 4, "col": 5})
    solution = solve(model, tie_break=lambda state, to: state.heading != to.heading)
    turns = [(before, after) for before, after in pairwise(solution.moves) if before != after]
    assert solution.cost == 9
    assert len(turns) == 1


def test_a_tie_break_is_exact_at_any_size_and_picks_among_parallel_moves():
    huge = 2**50

    def successors(n):
        if n < 3:
            yield "dear", n + 1, huge
            yield "cheap", n + 1, huge

    solution = solve(explore(0, successors, goal=3), tie_break={"dear": huge, "cheap": 1})
    assert solution.cost == 3 * huge
    assert solution.tie_cost == 3
    assert solution.moves == ("cheap", "cheap", "cheap")


@pytest.mark.parametrize("tie_break", ["steps", {"rihgt": 1}, {"right": -1}, 3])
def test_a_wrong_tie_break_is_refused(tie_break):
    with pytest.raises(ModelError, match="tie_break"):
        solve(models.entry_costs([[1, 1]]), tie_break=tie_break)


def test_too_many_best_routes_are_refused_at_once():
    with pytest.raises(TooLargeError, match="max_work"):
        k_best(models.entry_costs(np.ones((400, 400))), 100)


def test_asking_for_more_routes_than_there_are_gives_them_all():
    assert len(k_best(models.entry_costs(np.ones((2, 2))), 10**12)) == 2


def is_step(is_open, source, target, open_sides_needed):
    """Say whether a move joins two cells. A diagonal one passes between two cells at its sides."""
    if not (is_open[source] and is_open[target]):
        return False
    rows_apart = abs(source[0] - target[0])
    cols_apart = abs(source[1] - target[1])
    if rows_apart == cols_apart == 1:
        sides = [is_open[source[0], target[1]], is_open[target[0], source[1]]]
        return np.count_nonzero(sides) >= open_sides_needed
    return rows_apart + cols_apart == 1


def weighted_grid_edges(cost, charge, open_sides_needed):
    """Return the cost of each edge by its two cells, from trying every pair of cells."""
    is_open = np.isfinite(cost)
    edges = {}
    for source, target in product(np.ndindex(cost.shape), repeat=2):
        if is_step(is_open, source, target, open_sides_needed):
            rates = {"entered": cost[target], "mean": (cost[source] + cost[target]) / 2}
            edges[source, target] = math.dist(source, target) * rates[charge]
    return edges


@pytest.mark.parametrize("charge", ["entered", "mean"])
@pytest.mark.parametrize(
    ("diagonal", "open_sides_needed"),
    # A diagonal move has only two sides, so none has three that are open.
    [("never", 3), ("no-corners", 2), ("no-squeeze", 1), ("always", 0)],
)
def test_a_weighted_grid_has_the_edges_of_its_rules(diagonal, open_sides_needed, charge):
    cost = np.random.default_rng(4).choice([0, 1, 2.5, 9, np.inf, np.inf], size=(6, 7))
    cost[0, 0] = 1  # The start must not be a wall.
    graph = models.weighted_grid(cost, diagonal, charge=charge).compile()

    built = {}
    for id in range(graph.n_states):
        for edge in graph.moves_from(id):
            built[tuple(edge.source.values()), tuple(edge.target.values())] = edge.cost
    assert built == pytest.approx(weighted_grid_edges(cost, charge, open_sides_needed))
