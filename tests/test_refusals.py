"""Why a move does not exist, and what one that exists would lose."""

import json
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from helpers import lines, random_model, run, solved
from sights import KEYS, MARBLES, doubling, one_way_streets

from graphmodels import (
    ORTHOGONAL,
    RIGHT,
    GraphModelsError,
    Model,
    ModelError,
    Move,
    compare_route,
    export_graph,
    load_graph,
    models,
    solve,
)
from graphmodels.modeling import refusals
from graphmodels.modeling.refusals import refusals_in_batches
from graphmodels.views.summary import state_facts


def facts_of(graph, **state):
    solution = solve(graph)
    return state_facts(solution, solution.graph.id(**state), result=None)


def reasons(graph, **state):
    """Return the reason for each move that a state lacks, by the move's name."""
    return {move["move"]: move["reason"] for move in facts_of(graph, **state)["refused"]}


def triangle():
    """From a to c, either through b or by a long road."""
    graph = nx.Graph()
    graph.add_weighted_edges_from([("a", "b", 1), ("b", "c", 2), ("a", "c", 9)])
    return graph


# The words of the ready models

WALL_ON_RIGHT = [[0, 1], [0, 0]]
CORNER = {"row": 0, "col": 0}


@pytest.mark.parametrize(
    ("model", "state", "move", "reason"),
    [
        (
            models.break_walls(WALL_ON_RIGHT),
            {"broken": 1, **CORNER},
            "right",
            "no more walls may be broken (broken would be 2, but its highest value is 1)",
        ),
        (
            models.break_walls(WALL_ON_RIGHT),
            {"broken": 1, **CORNER},
            "up",
            "off the grid (row would be -1)",
        ),
        (models.entry_costs([[1, 1], [1, 1]], WALL_ON_RIGHT), CORNER, "right", "wall"),
        (
            models.mirrors(WALL_ON_RIGHT, [[0, 0], [1, 0]], start=(0, 0), goal=(1, 1)),
            {"heading": "right", **CORNER},
            "bend right",
            "no mirror can stand here",
        ),
        (
            models.mirrors(WALL_ON_RIGHT, [[1, 0], [1, 0]], start=(0, 0), goal=(1, 1)),
            {"heading": "down", **CORNER},
            "bend left",
            "wall",
        ),
        (
            models.straight_runs(np.ones((4, 4), int), shortest=2),
            {"heading": "right", "run": 1, **CORNER},
            "turn right",
            "too early to turn",
        ),
        (
            models.keys_and_doors([".A", "#a"], start=(0, 0)),
            {"keys": "-", **CORNER},
            "right",
            "locked door",
        ),
        (
            models.keys_and_doors([".A", "#a"], start=(0, 0)),
            {"keys": "-", **CORNER},
            "down",
            "wall",
        ),
        (models.octile([[1, 0], [1, 1]]), CORNER, "down-right", "it would cut a corner"),
        (models.octile([[1, 2], [1, 1]]), CORNER, "right", "other terrain"),
        (models.weighted_grid([[1, np.inf], [1, 1]], "no-corners"), CORNER, "right", "wall"),
        (
            models.turns(triangle(), banned=[("a", "b", "c")], start="a", goal="c"),
            {"last": "a", "node": "b"},
            "drive",
            "banned turn",
        ),
        (
            models.budget(triangle(), 3, spend="weight", refill=["b"], start="a", goal="c"),
            {"left": 3, "node": "a"},
            "drive",
            "too little budget left (left would be -6, but its lowest value is 0)",
        ),
        (
            models.budget(triangle(), 3, spend="weight", refill=["b"], start="a", goal="c"),
            {"left": 3, "node": "b"},
            "refill",
            "the budget is full",
        ),
    ],
)
def test_a_ready_model_says_why(model, state, move, reason):
    assert reasons(model, **state)[move] == reason


def test_an_edge_of_a_map_that_only_enters_a_node_is_one_way():
    [refused] = facts_of(one_way_streets().graph, used=0, node="shop")["refused"]
    assert refused["target"] == {"node": "home"}
    assert refused["reason"] == "the edge is one-way"


# A user's own words


def corridor(**move_options):
    """Three cells, of which the last is closed, and fuel for one step."""

    def moves(state):
        to = state.step(RIGHT).replace(fuel=state.fuel - 1)
        yield Move("on", to, when=to.on([[True, True, False]]), **move_options)

    return Model({"fuel": 2, "row": 1, "col": 3}, moves, {"fuel": 1, "col": 0}, {"col": 1})


def test_a_moves_words_are_given_only_where_its_condition_is_the_cause():
    model = corridor(refusal="closed")
    assert reasons(model, fuel=1, row=0, col=1) == {"on": "closed"}
    assert reasons(model, fuel=0, row=0, col=0) == {
        "on": "fuel would be -1, but its lowest value is 0"
    }
    # Beyond the last cell the condition is false too, but nothing there is closed.
    assert reasons(model, fuel=1, row=0, col=2) == {"on": "off the grid (col would be 3)"}
    assert reasons(corridor(), fuel=1, row=0, col=1) == {"on": "its condition is false"}


def test_a_function_for_the_words_does_not_run_in_a_compile():
    calls = []

    def refusal(to):
        calls.append(to)
        return "closed"

    graph = corridor(refusal=refusal).compile()
    assert calls == []
    assert reasons(graph, fuel=1, row=0, col=1) == {"on": "closed"}


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        (lambda to: 1 / 0, "ZeroDivisionError"),
        (lambda to: to.col, "must give text, not int64"),
        (lambda to: ["a", "b", "c"], "one text for each state"),
    ],
)
def test_a_faulty_function_for_the_words_is_reported_at_its_line(refusal, message):
    with pytest.raises(GraphModelsError, match=rf"test_refusals.py, line \d+: .*{message}"):
        reasons(corridor(refusal=refusal), fuel=1, row=0, col=1)


@pytest.mark.parametrize(
    "words_for",
    [
        lambda kind: "wall" if np.any(kind == 1) else "door",
        lambda kind: np.where(np.any(kind == 1) & (kind > 0), "wall", "door"),
    ],
)
def test_a_function_for_the_words_that_mixes_states_is_asked_about_each_alone(words_for):
    kinds = np.array([[0, 1, 0, 2]])

    def moves(state):
        to = state.step(RIGHT)
        yield Move(RIGHT, to, when=to.on(kinds) == 0, refusal=lambda to: words_for(to.on(kinds)))

    graph = Model({"row": 1, "col": 4}, moves, CORNER).compile()
    batches = refusals_in_batches(graph, np.array([0, 2]))
    assert [reason.text for batch in batches for reason in batch.reasons] == ["wall", "door"]


def test_words_that_are_no_text_are_refused():
    with pytest.raises(ModelError, match="refusal= is a text, or a function"):
        corridor(refusal=7).compile()


def test_a_value_that_is_not_on_an_axis_of_ones_own_is_named():
    def moves(state):
        yield Move("double", state.replace(x=2 * state.x))

    model = Model({"x": [10, 20, 50]}, moves, {"x": 10}, {"x": 20})
    assert reasons(model, x=20) == {"double": "x would be 40, which is not on its axis"}


# Every move is either made or refused

GRAPHS = {
    "keys": lambda: solved(1194, KEYS).solution.graph,
    "marbles": lambda: solved(13460, MARBLES).solution.graph,
    "mirrors": lambda: solved(2151, "3/#.!/.*./!.#").solution.graph,
    "turns": lambda: models.turns(nx.wheel_graph(7), None, u_turn=None, start=1).compile(),
    "hub": lambda: models.budget(nx.star_graph(80), 1, None, None, start=1).compile(),
    "reachable": lambda: models.limited_jumps(np.eye(5)[::-1], 1).compile(reachable=True),
    **{f"random {seed}": lambda seed=seed: random_model(seed).compile() for seed in range(4)},
}


@pytest.mark.parametrize("name", GRAPHS)
def test_the_refusals_of_many_states_are_the_moves_that_each_alone_lacks(name):
    graph = GRAPHS[name]()
    ids = np.arange(graph.n_states)
    [found] = refusals_in_batches(graph, ids)
    lacking = Counter(
        (source, attempt.name)
        for source in ids.tolist()
        for attempt in graph._moves_alone(source)
        if not attempt.exists
    )
    assert Counter(zip(found.sources.tolist(), found.names, strict=True)) == lacking


def test_a_model_with_an_array_over_the_whole_space_is_explained():
    may_leave = np.array([[True, False, True], [True, True, True]])

    def moves(state):
        yield Move(RIGHT, state.step(RIGHT), when=may_leave, refusal="stuck")

    model = Model({"row": 2, "col": 3}, moves, CORNER, {"col": 1})
    assert reasons(model, row=0, col=1) == {"right": "stuck"}
    assert reasons(model, row=1, col=1) == {}
    batches = refusals_in_batches(model.compile(), np.arange(6))
    assert [source for batch in batches for source in batch.sources] == [1, 2, 5]


def test_two_moves_of_one_name_are_explained_in_one_batch():
    def moves(state):
        for direction in ORTHOGONAL:
            yield Move("step", state.step(direction))

    graph = Model({"row": 2, "col": 2}, moves, CORNER).compile()
    [found] = refusals_in_batches(graph, np.arange(4))
    assert found.names == ["step"] * 8


# Where the reasons are not known


def test_no_reason_is_given_once_the_models_data_has_changed():
    free = np.array([[True, True, True]])

    def moves(state):
        to = state.step(RIGHT)
        yield Move(RIGHT, to, when=to.on(free), refusal="wall")

    graph = Model({"row": 1, "col": 3}, moves, CORNER, {"col": 2}).compile()
    free[0, 1] = False
    assert facts_of(graph, **CORNER)["refused"] is None


def test_a_graph_with_no_model_says_so(tmp_path):
    [path] = export_graph(corridor(), tmp_path / "graph.npz")
    assert "has no model" in facts_of(load_graph(path), fuel=1, **CORNER)["refused_unknown"]
    assert "explore()" in state_facts(solve(doubling()), 0, result=None)["refused_unknown"]


def test_asking_stops_at_its_limit_and_takes_the_first_states(monkeypatch):
    monkeypatch.setattr(refusals, "MAX_TRIES", 1)
    monkeypatch.setattr(refusals, "_TRIES_IN_A_CALL", 8)
    graph = models.entry_costs(np.ones((3, 3))).compile()
    [found] = refusals_in_batches(graph, np.array([8, 2, 5, 0]))
    assert found.asked.tolist() == [8, 2]


def test_each_road_counts_towards_the_limit(monkeypatch):
    monkeypatch.setattr(refusals, "MAX_TRIES", 1)
    monkeypatch.setattr(refusals, "_TRIES_IN_A_CALL", 20)
    graph = models.budget(nx.complete_graph(11), 3, weight=None, start=0).compile()
    [found] = refusals_in_batches(graph, np.arange(graph.n_states))
    assert len(found.asked) == 2


# What a move loses


@pytest.mark.parametrize("combine", ["sum", "max"])
@pytest.mark.parametrize("seed", range(6))
def test_a_move_loses_what_the_best_route_that_must_make_it_costs_more(seed, combine):
    solution = solve(random_model(seed), combine=combine)
    graph = solution.graph
    join = max if combine == "max" else lambda *costs: sum(costs)

    def cost_on(state):
        return solve(graph.with_ends(start=state), combine=combine).cost

    for id in np.flatnonzero(np.isfinite(solution.distances)).tolist():
        so_far = solution.distances.flat[id]
        best = cost_on(graph.state(id))
        for move in state_facts(solution, id, result=None)["moves_out"]:
            after = cost_on(move["target"])
            assert move["dead_end"] == (best is not None and after is None)
            if after is None:
                assert move["loses"] is None
            else:
                loss = join(so_far, move["cost"], after) - join(so_far, best)
                assert move["loses"] == pytest.approx(loss, abs=1e-9)


# The commands


def test_inspect_lists_losses_and_refusals():
    words = ["inspect", 1194, "--state", "keys=-,row=0,col=2"]
    maze = lines("1 5/1A0.a")
    output = run(*words, stdin=maze).stdout
    assert "right to keys=- row=0 col=3, cost 1; loses nothing" in output
    assert "left to row=0 col=1: locked door" in output
    refused = json.loads(run(*words, "--json", stdin=maze).stdout)["refused"]
    assert {"move": "left", "target": {"row": 0, "col": 1}, "reason": "locked door"} in refused


def test_compare_gives_the_same_words():
    model = models.turns(triangle(), banned=[("a", "b", "c")], start="a", goal="c")
    assert compare_route(model, list("abc")).reason.endswith("'drive' is refused: banned turn")
