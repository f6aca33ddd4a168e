"""Where another program's route first loses or becomes illegal."""

import networkx as nx
import numpy as np
import pytest
from helpers import lines, run

from graphmodels import GraphModelsError, export_graph, models, solve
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
        assert theirs.followed.graph.state(theirs.fault.state)["node"] == route[wrong_steps[0] - 1]
    else:
        assert theirs.fault is None


def test_a_route_is_not_blamed_for_how_its_cheapest_reading_spends_a_budget():
    # The best route saves its free edge for c-d. Theirs has only cheap edges after b, so it is
    # cheapest with the free one spent on a-b. But it goes wrong only when it leaves b.
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("a", "b", 3), ("b", "c", 0), ("c", "d", 9)])
    graph.add_weighted_edges_from([("b", "x", 2), ("x", "d", 2)])
    theirs = traced(models.free_edges(graph, 1, start="a", goal="d"), list("abxd"))
    assert theirs.followed.moves == ("free", "pay", "pay")
    assert theirs.first_loss == "first loses at step 2, which leaves used=0 node=b"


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
    assert theirs.fault.step == 2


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
    assert "first loses at step 2, which leaves broken=0 row=0 col=1" in result.stderr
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
