"""Where another program's route first loses or becomes illegal."""

import networkx as nx
import numpy as np
import pytest
from helpers import lines, run

from graphmodels import GraphModelsError, Model, Move, export_graph, models, solve
from graphmodels.compare.traced_route import traced_route


def traced(model, route):
    return traced_route(solve(model), route, axes=None)


def wandering(graph, start, goal, rng):
    """Return a route that takes random edges for a while, and then a best way to the goal."""
    route = [start]
    for _ in range(rng.integers(6)):
        route.append(int(rng.choice(list(graph[route[-1]]))))
    return route + nx.shortest_path(graph, route[-1], goal, weight="weight")[1:]


@pytest.mark.parametrize("seed", range(30))
def test_a_route_first_loses_where_no_best_route_begins_as_it_does(seed):
    rng = np.random.default_rng(seed)
    graph = nx.connected_watts_strogatz_graph(9, 4, 0.4, seed=seed)
    for edge in graph.edges:
        graph.edges[edge]["weight"] = int(rng.integers(1, 4))
    route = wandering(graph, 0, 5, rng)
    best_routes = list(nx.all_shortest_paths(graph, 0, 5, weight="weight"))
    wrong_steps = [
        step
        for step in range(len(route))
        if all(best[: step + 1] != route[: step + 1] for best in best_routes)
    ]

    theirs = traced(models.follow_edges(graph, start=0, goal=5), route)
    if wrong_steps:
        assert theirs.fault.step == wrong_steps[0]
        assert theirs.fault.position == wrong_steps[0] - 1
        assert theirs.followed.graph.state(theirs.faulty_state)["node"] == route[wrong_steps[0] - 1]
    else:
        assert theirs.fault is None


def one_free_edge(first_cost):
    """The best route is a, b, c, d, and saves its free edge for the last."""
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("a", "b", first_cost), ("b", "c", 0), ("c", "d", 9)])
    graph.add_weighted_edges_from([("b", "x", 2), ("x", "d", 2)])
    return models.free_edges(graph, 1, start="a", goal="d")


def test_the_move_that_loses_is_one_of_the_way_that_is_followed():
    theirs = traced(one_free_edge(first_cost=3), list("abxd"))
    assert theirs.followed.moves == ("free", "pay", "pay")
    assert theirs.first_loss == "first loses at step 1, by the move 'free' from used=0 node=a"


def test_of_equally_cheap_ways_the_one_that_loses_last_is_followed():
    theirs = traced(one_free_edge(first_cost=2), list("abxd"))
    assert theirs.followed.cost == theirs.verdict.cost == 4
    assert (theirs.followed.moves[0], theirs.fault.step) == ("pay", 2)


def test_a_wall_is_named_even_if_the_route_must_first_turn_to_it():
    theirs = traced(models.turn_costs([[0, 0], [1, 0]], facing="right"), [(0, 0), (1, 0)])
    assert theirs.verdict.reason.endswith("'forward' is refused: wall")
    assert theirs.followed.moves == ("turn right",)


def test_a_step_against_an_edge_is_called_one_way():
    model = models.follow_edges(nx.cycle_graph(3, nx.DiGraph), None, start=0, goal=2)
    assert traced(model, [0, 2]).verdict.reason == "from node=0 to node=2: the edge is one-way"


def test_a_verdict_shows_no_rounding_errors():
    verdict = traced(models.entry_costs([[0.1, 0.2]]), [(0, 0), (0, 1), (0, 0), (0, 1)]).verdict
    assert str(verdict) == "legal; it costs 0.5, which is 0.3 more than the best, 0.2"


def test_a_limit_on_our_search_changes_no_verdict():
    solution = solve(models.entry_costs([[1, 1, 1]]), limit=1)
    assert traced_route(solution, [(0, 0), (0, 1), (0, 2)], axes=None).verdict.ok
    assert not traced_route(solution, [], axes=None).verdict.ok


def test_numbers_that_may_be_values_are_not_read_as_ids_in_silence():
    def moves(state):
        yield Move("roll", state.replace(square=state.square + 1))

    model = Model({"square": range(1, 4)}, moves, {"square": 1}, {"square": 3})
    with pytest.warns(UserWarning, match="1 is read as the id of the state square=2"):
        traced(model, [1, 2])
    with pytest.raises(GraphModelsError, match="add --axes square"):
        traced(model, [3])


def test_an_illegal_route_is_followed_up_to_its_fault():
    theirs = traced(models.break_walls([[0, 1, 1, 0]]), [(0, 0), (0, 1), (0, 2), (0, 3)])
    assert theirs.followed.cells == ((0, 0), (0, 1))
    assert (theirs.fault.step, theirs.fault.is_move) == (2, True)


def test_a_route_that_stops_early_is_blamed_at_its_end():
    theirs = traced(models.break_walls([[0, 0, 0]]), [(0, 0), (0, 1)])
    assert (theirs.fault.step, theirs.fault.is_move) == (1, False)


def test_steps_are_counted_as_the_route_lists_them():
    # It must turn twice on the spot, which its cells do not show.
    model = models.turn_costs(np.zeros((2, 3)), facing="right")
    theirs = traced(model, [(0, 0), (0, 1), (1, 1), (1, 2)])
    assert list(theirs.steps) == [0, 1, 1, 2, 2, 3]
    assert theirs.first_loss.startswith("first loses at step 1, by the move 'turn right'")


def test_only_a_page_draws_another_route(tmp_path):
    with pytest.raises(GraphModelsError, match=r"only an \.html page"):
        export_graph(models.break_walls([[0, 0]]), tmp_path / "a.png", route=[(0, 0), (0, 1)])


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """A function that runs `compare` on a route that steps back once."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "route.txt").write_text("[(0,0), (0,1), (0,0), (0,1), (0,2)]")
    return lambda *words: run("compare", 2206, *words, stdin=lines("1 3/000"))


def test_the_command_writes_the_page_and_still_fails(compare, tmp_path):
    result = compare("--route", "route.txt", "-o", "page.html")
    assert result.exit_code == 1
    assert "2 more than the best" in result.stdout
    assert "first loses at step 2, by the move 'left' from broken=0 row=0 col=1" in result.stderr
    assert (tmp_path / "page.html").exists()


@pytest.mark.parametrize(
    "words",
    [
        ["--route", "route.txt", "-o", "page.png"],
        ["--distances", "route.txt", "-o", "page.html"],
        ["--route", "route.txt", "--only", "best"],
    ],
)
def test_the_command_refuses_options_that_would_do_nothing(compare, words):
    assert compare(*words).exit_code == 2
