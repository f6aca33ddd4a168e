"""Other people's routes, tables and graphs."""

import json

import networkx as nx
import numpy as np
import pytest
from helpers import lines, run, solved
from scipy import sparse

from graphmodels import (
    InputError,
    compare_distances,
    compare_graph,
    compare_route,
    export_graph,
    models,
    solve,
)

#: An input of boj-2206, where a route may break one wall. A 1 is a wall.
MAZE = "2 4/0011/1010"
GRAPH = solved(2206, MAZE).solution.graph
BEST_ROUTE = [(0, 0), (0, 1), (1, 1), (1, 2), (1, 3)]

#: An input of boj-2151, whose states have a heading, and most of whose moves are free.
MIRRORS = "3/#.!/!!./.!#"

# The conventions of `contest_table`, in Python and on the command line.
CONTEST_AXES = ["row", "col", "broken"]
CONTEST_OPTIONS = {"axes": CONTEST_AXES, "unvisited": 0, "start_value": 1}
CONTEST_FLAGS = ["--axes", "row,col,broken", "--unvisited", "0", "--start-value", "1"]


def contest_table():
    """Return dist[row][col][broken] as contestants keep it: it counts cells, and 0 is unvisited."""
    moves = solve(GRAPH).distances.transpose(1, 2, 0)
    return np.nan_to_num(moves + 1, posinf=0)


# Routes


def test_a_best_route_is_accepted_in_every_spelling():
    solution = solve(GRAPH)
    tuples = [tuple(state.values()) for state in solution.states]
    for route in (BEST_ROUTE, np.array(BEST_ROUTE), solution.states, solution.path, tuples):
        assert compare_route(GRAPH, route).ok

    column_first = [(col, row) for row, col in BEST_ROUTE]
    assert compare_route(GRAPH, column_first, axes=["col", "row"]).ok


def test_a_detour_is_legal_and_measured():
    there_and_back = [(0, 0), (0, 1), *BEST_ROUTE]
    found = compare_route(GRAPH, there_and_back)
    assert found.legal
    assert not found.ok
    assert found.cost == 6
    assert found.excess == 2


@pytest.mark.parametrize(
    ("route", "step", "reason"),
    [
        ([], 0, "empty"),
        (BEST_ROUTE[1:], 0, "begins at row=0 col=1"),
        (BEST_ROUTE[:3], 2, "short of a goal"),
        ([(0, 0), (1, 1)], 1, "no move leads"),
        ([(0, 0), (-1, 0)], 1, "row=-1 is not on the axis"),
        ([(0, 0), (1, 0), (1, 1), (1, 2)], 3, "no more walls may be broken (broken would be 2"),
        # This one steps onto a wall, and claims that it has broken none.
        ([(0, 0, 0), (0, 1, 0)], 1, "down to broken=1 row=1 col=0"),
    ],
)
def test_the_first_illegal_step_is_named_with_its_reason(route, step, reason):
    found = compare_route(GRAPH, route)
    assert found.step == step
    assert reason in found.reason


def test_turns_on_the_spot_are_filled_in_and_conditions_are_named():
    graph = models.turn_costs([[0, 1], [0, 0]], turn=10, facing="right").compile()
    round_the_wall = compare_route(graph, [(0, 0), (1, 0), (1, 1)])
    assert round_the_wall.ok
    assert round_the_wall.cost == 22  # It takes two steps, and turns before each.
    assert round_the_wall.implied == 2

    into_the_wall = compare_route(graph, [(0, 0), (0, 1)])
    assert "'forward' is refused: wall" in into_the_wall.reason


# Tables of distances


def test_a_right_table_is_accepted_in_every_spelling():
    distances = solve(GRAPH).distances
    assert compare_distances(GRAPH, distances).ok
    assert compare_distances(GRAPH, contest_table().tolist(), **CONTEST_OPTIONS).ok

    least_for_each_cell = distances.min(axis=0)
    assert compare_distances(GRAPH, least_for_each_cell.T, axes=["col", "row"]).ok

    # Here 0 is both the start's distance and the mark for unvisited.
    assert compare_distances(GRAPH, np.nan_to_num(distances, posinf=0), unvisited=0).ok


def test_a_table_may_have_its_own_order_of_labels():
    solution = solved(2151, MIRRORS).solution
    up, right, down, left = solution.distances
    theirs = np.array([right, left, down, up])
    axes = ["heading=right/left/down/up", "row", "col"]
    assert compare_distances(solution.graph, theirs, axes=axes).ok


def test_the_wrong_entry_nearest_the_start_comes_with_its_proof():
    table = contest_table()
    table[1, 3, 1] = 9
    table[1, 1, 0] = 0
    found = compare_distances(GRAPH, table, **CONTEST_OPTIONS)
    assert found.wrong == 2
    assert found.index == (1, 1, 0)
    assert found.expected == 3
    assert found.got is None
    assert found.proof.moves == ("right", "down")


def test_a_search_that_stops_at_the_goal_may_leave_only_later_entries_unfinished():
    graph = models.entry_costs([[1, 1, 1]], goal=(0, 1)).compile()
    unfinished = [[0, 1, None]]
    wrong_at_goal = [[0, 2, None]]
    assert "--stops-at-goal" in compare_distances(graph, unfinished).hint
    assert compare_distances(graph, unfinished, stops_at_goal=True).ok
    assert not compare_distances(graph, wrong_at_goal, stops_at_goal=True).ok


def test_a_table_of_the_wrong_shape_says_which_is_wanted():
    with pytest.raises(InputError, match=r"\(2, 4, 2\), but the axes broken, row, col have"):
        compare_distances(GRAPH, contest_table())


# Graphs


def contest_digraph():
    """Return GRAPH in networkx, with a tuple (row, col, broken) for each state."""
    digraph = nx.DiGraph()
    for state_id in range(GRAPH.n_states):
        for edge in GRAPH.moves_from(state_id):
            source = tuple(edge.source[name] for name in CONTEST_AXES)
            target = tuple(edge.target[name] for name in CONTEST_AXES)
            digraph.add_edge(source, target)
    return digraph


def test_missing_extra_and_reweighted_edges_are_named():
    theirs = contest_digraph()
    assert compare_graph(GRAPH, theirs, axes=CONTEST_AXES).ok

    theirs.remove_edge((0, 0, 0), (1, 0, 1))
    theirs.add_edge((0, 0, 0), (1, 0, 0))
    theirs.add_edge((0, 0, 0), (0, 1, 0), weight=2)
    found = compare_graph(GRAPH, theirs, axes=CONTEST_AXES)
    assert [edge.target for edge in found.missing] == [{"broken": 1, "row": 1, "col": 0}]
    assert [edge.target for edge in found.extra] == [{"broken": 0, "row": 1, "col": 0}]
    assert [(edge.ours, edge.theirs) for edge in found.reweighted] == [(1, 2)]


def test_a_graph_equals_itself_where_a_pair_of_ids_does_not_fit_in_32_bits():
    model = models.entry_costs(np.ones((250, 250), int))
    reachable = model.compile(reachable=True)
    their_matrix = model.compile().to_scipy()
    assert compare_graph(reachable, their_matrix, axes=["row", "col"]).ok


def test_a_node_that_is_off_the_axes_is_refused():
    theirs = contest_digraph()
    theirs.add_edge((0, 0, 0), (9, 9, 9))
    with pytest.raises(InputError, match=r"node \(9, 9, 9\) is no state"):
        compare_graph(GRAPH, theirs, axes=CONTEST_AXES)


def test_lost_zeros_get_a_hint():
    graph = solved(2665, "2/10/11").solution.graph
    by_way_of_dense = sparse.csr_array(graph.to_scipy().toarray())
    assert "costs 0" in compare_graph(graph, by_way_of_dense).hint


def test_edges_out_of_unreachable_states_get_a_hint_and_can_be_ignored():
    digraph = GRAPH.to_networkx()
    reached = digraph.subgraph({0} | nx.descendants(digraph, 0))
    assert "--reachable" in compare_graph(GRAPH, reached).hint
    assert compare_graph(GRAPH, reached, reachable=True).ok


@pytest.mark.parametrize("suffix", ["csv", "gr", "mtx", "npz", "graphml", "gexf", "json"])
def test_our_own_files_compare_equal(suffix, tmp_path):
    graph = solved(2151, MIRRORS).solution.graph
    path = tmp_path / f"g.{suffix}"
    export_graph(graph, path)
    assert compare_graph(graph, path).counts["equal"] == graph.n_edges


# The command

# Its exit statuses.
RIGHT = 0
WRONG = 1
REFUSED = 2

ROUTE = ["--route"]
TABLE = [*CONTEST_FLAGS, "--distances"]
EDGES = ["--graph"]


@pytest.mark.parametrize(
    ("flags", "name", "content", "status", "said"),
    [
        (ROUTE, "r.txt", "0 0\n0 1\n1 1\n1 2\n1 3\n", RIGHT, "the best"),
        (ROUTE, "r.txt", str(BEST_ROUTE), RIGHT, "the best"),
        (ROUTE, "r.json", json.dumps(BEST_ROUTE[:2]), WRONG, "illegal at step 1"),
        (ROUTE, "r.txt", "0 0\n1\n", REFUSED, "step 1 has 1 value"),
        (ROUTE, "r.json", '{"results": 3}', REFUSED, "expected a list"),
        (TABLE, "d.json", json.dumps(contest_table().tolist()), RIGHT, "all 16 entries are right"),
        (TABLE, "d.json", json.dumps((contest_table() * 2).tolist()), WRONG, "--start-value"),
        (TABLE, "d.json", "[[1], [1, 2]]", REFUSED, "equal length"),
        (TABLE, "d.npy", "junk", REFUSED, "not an array"),
        (EDGES, "e.txt", "0 0 0  0 0 1  5\n", WRONG, "yours has 5"),
        (EDGES, "e.txt", "0 1\n0 1 2 3\n", REFUSED, "line 2"),
        (EDGES, "e.graphml", "<graph", REFUSED, "cannot be read"),
    ],
)
def test_the_command_gives_its_verdict(tmp_path, *, flags, name, content, status, said):
    path = tmp_path / name
    path.write_text(content)
    result = run("compare", 2206, *flags, path, stdin=lines(MAZE))
    assert result.exit_code == status
    assert said in result.output
    if status != REFUSED:
        as_json = run("compare", 2206, "--json", *flags, path, stdin=lines(MAZE))
        assert json.loads(as_json.stdout)["ok"] == (status == RIGHT)
