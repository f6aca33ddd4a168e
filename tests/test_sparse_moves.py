"""Dense graphs in which few of the moves exist in any state store only their edges."""

import pickle
import tracemalloc

import numpy as np
import pytest

from graphmodels import (
    Model,
    ModelError,
    Move,
    TooLargeError,
    costs_between,
    export_graph,
    load_graph,
    models,
    solve,
    verify,
)
from graphmodels.modeling.dense import compile_table, tables_only
from graphmodels.modeling.union import DisjointUnion
from graphmodels.solving.together import solve_together

HEADINGS = 16
STEPS = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
#: Each heading has these four moves: how far it turns, and how many steps it goes.
TURNS_AND_LENGTHS = [(0, 1), (0, 2), (1, 1), (-1, 1)]
MOVE_COUNT = HEADINGS * len(TURNS_AND_LENGTHS)
USUAL_ORDER = ("heading", "row", "col")


def robot(side, order=USUAL_ORDER, style="plain"):
    """Return a robot with 64 moves, of which 4 suit each heading."""
    random = np.random.default_rng(side)
    free = random.random((side, side)) > 0.15
    free[:2, :2] = True
    free[-2:, -2:] = True
    terrain = 1 + random.random((side, side))

    def moves(state):
        if style == "uses shapes":
            len(np.ravel(state.row))
        may_leave = free if style == "own array" else state.on(free)
        for heading in range(HEADINGS):
            rows, cols = STEPS[heading // 2]
            for turn, length in TURNS_AND_LENGTHS:
                to = state.replace(
                    row=state.row + rows * length,
                    col=state.col + cols * length,
                    heading=(heading + turn) % HEADINGS,
                )
                costs = {"equal costs": 2, "terrain": to.on(terrain)}
                yield Move(
                    f"turn {turn}" if style == "same names" else f"{heading} {turn} {length}",
                    to,
                    when=(state.heading == heading) & may_leave & to.on(free),
                    cost=costs.get(style, length + abs(turn) / 4),
                )

    sizes = {"heading": HEADINGS, "row": side, "col": side}
    axes = {name: sizes[name] for name in order}
    return Model(axes, moves, start={"row": 0, "col": 0}, goal={"row": side - 1, "col": side - 1})


def listed_and_tabled(model):
    """Return a small model's graph as a list of edges, which a low limit forces, and as a table."""
    tabled = model.compile()
    listed = model.compile(max_edges=tabled.n_states * MOVE_COUNT // 2)
    assert len(listed._moves) < len(tabled._moves) / 10
    return listed, tabled


def assert_same_moves(one, other):
    for own, others in zip(one.all(), other.all(), strict=True):
        assert np.array_equal(own, others)


@pytest.mark.parametrize("order", [USUAL_ORDER, ("row", "col", "heading")])
@pytest.mark.parametrize("style", ["plain", "equal costs", "terrain", "same names", "uses shapes"])
def test_a_list_holds_what_a_table_holds_whatever_the_blocks(order, style):
    model = robot(12, order, style)
    listed, tabled = listed_and_tabled(model)
    assert_same_moves(listed._moves, tabled._moves)
    assert listed._move_names == tabled._move_names
    assert listed._costs == tabled._costs
    assert listed._moves.uniform_cost == tabled._moves.uniform_cost

    limit = len(listed._moves)
    in_blocks = compile_table(listed._numbering, model.moves, max_edges=limit, block=700)
    assert_same_moves(in_blocks.table, tabled._moves)


@pytest.mark.parametrize("style", ["plain", "own array"])
def test_memory_follows_the_edges(style):
    model = robot(112, style=style)
    tracemalloc.start()
    try:
        graph = model.compile()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    table_bytes = graph.n_states * MOVE_COUNT * 12
    assert peak < table_bytes / 3
    assert len(graph._moves) == graph.n_edges
    solution = solve(graph)
    assert solution.distances.shape == (HEADINGS, 112, 112)
    verify(solution)


@pytest.mark.parametrize(
    ("busy", "is_table"),
    [
        (lambda n: n < 200_000, False),
        (lambda n: n >= 1_800_000, False),
        (lambda n: n >= 400_000, True),
    ],
)
def test_the_first_block_does_not_decide_the_storage(busy, is_table):
    size = 2_000_000

    def moves(state):
        for jump in range(6):
            yield Move(f"back {jump}", state.replace(n=state.n - jump), when=busy(state.n))

    graph = Model({"n": size}, moves, start={"n": 0}).compile()
    assert (len(graph._moves) == 6 * size) == is_table


def test_a_full_table_stays_a_table():
    graph = models.break_walls(np.zeros((600, 600))).compile()
    assert len(graph._moves) == 4 * graph.n_states


def test_the_limit_bounds_the_edges_that_are_stored():
    model = robot(12)
    edge_count = model.compile().n_edges
    assert model.compile(max_edges=edge_count).n_edges == edge_count
    with pytest.raises(TooLargeError, match=f"at least {edge_count:,} edges, past the limit"):
        model.compile(max_edges=edge_count - 1)
    with tables_only(), pytest.raises(TooLargeError, match="possible edges"):
        model.compile(max_edges=edge_count)


@pytest.mark.parametrize(
    ("move_count", "when", "cause"),
    [
        (20, lambda state: state.col % 4 == 0, "at least"),
        (100, lambda state: state.col == 0, "are tried"),
        (20, lambda state: np.ones(10_000, bool), "are tried"),
    ],
)
def test_a_hopeless_model_is_refused_on_a_sample(move_count, when, cause):
    states_per_call = []

    def moves(state):
        states_per_call.append(np.broadcast(state.row, state.col).size)
        return [Move(str(number), state, when=when(state)) for number in range(move_count)]

    with pytest.raises(TooLargeError, match=cause):
        Model({"row": 10_000, "col": 10_000}, moves, start={"row": 0, "col": 0}).compile()
    assert sum(states_per_call) < 2000


def test_a_cost_must_be_sound_only_where_its_move_exists():
    def model(first_allowed):
        def moves(state):
            for name in "abc":
                yield Move(name, state, when=state.n >= first_allowed, cost=state.n - 8)

        return Model({"n": 10}, moves, start={"n": 9})

    assert model(8).compile(max_edges=10).edge_columns()["weight"].tolist() == [0, 1]
    with pytest.raises(ModelError, match="cost -1"):
        model(7).compile(max_edges=10)


def test_a_list_may_have_no_edges():
    def moves(state):
        return [Move(name, state, when=state.n < 0) for name in "ab"]

    with pytest.warns(UserWarning, match="exists in no state"):
        graph = Model({"n": 3}, moves, start={"n": 0}, goal={"n": 2}).compile(max_edges=3)
    assert graph.n_edges == 0
    assert solve(graph).cost is None


def test_a_list_answers_every_question_as_a_table_does():
    listed, tabled = listed_and_tabled(robot(6))
    expected = solve(tabled)
    assert expected.cost is not None
    for solution in [
        solve(listed),
        solve(listed, backend="networkx"),
        solve(pickle.loads(pickle.dumps(listed))),
        *solve_together(DisjointUnion([listed, tabled, listed])),
    ]:
        assert solution.cost == expected.cost
        assert np.array_equal(solution.distances, expected.distances)
        assert solution.count_routes() == expected.count_routes()
        verify(solution)
    fewest_moves = [len(solve(graph, tie_break="moves").moves) for graph in (listed, tabled)]
    assert fewest_moves[0] == fewest_moves[1]
    ids = list(range(0, 500, 25))
    assert np.array_equal(
        costs_between(listed, ids, ids[::-1]), costs_between(tabled, ids, ids[::-1])
    )


@pytest.mark.parametrize("suffix", [".csv", ".dot", ".mtx", ".graphml", ".html"])
def test_a_list_is_exported_as_a_table_is(suffix, tmp_path):
    contents = []
    for graph in listed_and_tabled(robot(4)):
        paths = export_graph(graph, tmp_path / f"graph{suffix}")
        contents.append([path.read_bytes() for path in paths])
    assert contents[0] == contents[1]


@pytest.mark.parametrize("style", ["plain", "same names"])
def test_a_file_loads_under_the_limit_that_its_graph_compiled_under(style, tmp_path):
    listed, _ = listed_and_tabled(robot(12, style=style))
    [path] = export_graph(listed, tmp_path / "graph.npz")
    loaded = load_graph(path, max_edges=listed.n_edges)
    assert_same_moves(loaded._edges, listed._edges)
    with pytest.raises(TooLargeError, match="past the limit"):
        load_graph(path, max_edges=listed.n_edges - 1)
