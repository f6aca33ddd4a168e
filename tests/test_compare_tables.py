"""No field of a table is dropped or misread in silence, and nodes are not taken for ids."""

from typing import NamedTuple

import networkx as nx
import pytest
from helpers import lines, run

from graphmodels import (
    GraphModelsError,
    InputError,
    Model,
    Move,
    Network,
    compare_graph,
    compare_route,
    explore,
    export_graph,
    models,
)
from graphmodels.movingai.scenarios import read_lengths

# The exit statuses of `compare`.
RIGHT = 0
WRONG = 1
REFUSED = 2

#: An input of boj-11779. It has the cities 1 to 5, whose ids are 0 to 4. No edge names city 5, so
#: the ends of its edges could all be ids too.
BUSES = lines("5/3/1 2 7/2 3 1000/3 4 2/1 4")
BUS_EDGES = ["1,2,7", "2,3,1000", "3,4,2"]


class Answer(NamedTuple):
    status: int
    output: str


@pytest.fixture
def compare(tmp_path):
    """Run the command on a file of some rows. They are held to `graph`, or else to BUSES."""

    def run_compare(flag, rows, *options, graph=None, name="theirs.csv"):
        path = tmp_path / name
        path.write_text("\n".join(rows) + "\n", "utf-8")
        if graph is None:
            subject = 11779
        else:
            [subject] = export_graph(graph, tmp_path / "g.npz")
        result = run("compare", subject, flag, path, *options, stdin=BUSES)
        return Answer(result.exit_code, result.output)

    return run_compare


def chain(nodes, directed=True):
    """Return a path with weights 7, 8 and so on through all the nodes, but for the last."""
    on_path = nodes[:-1]
    sources = on_path[:-1]
    targets = on_path[1:]
    weights = list(range(7, 7 + len(sources)))
    network = Network.from_edges(sources, targets, directed=directed, nodes=nodes, weight=weights)

    def moves(state):
        for road in network.leaving(state):
            yield Move("drive", road.to, cost=road["weight"])

    model = Model({"node": network}, moves, start={"node": on_path[0]}, goal={"node": on_path[-1]})
    return model.compile()


# Nodes or ids


@pytest.mark.parametrize("header", [[], ["source,target,weight"], ["from_node,to_node,cost"]])
def test_an_inputs_own_edges_are_equal(header, compare):
    answer = compare("--graph", [*header, *BUS_EDGES])
    assert answer.status == RIGHT
    assert answer.output.splitlines()[0] == "edges: 3 equal, 0 missing, 0 extra, 0 reweighted"


def test_ends_that_differ_both_as_nodes_and_as_ids_are_a_question(compare):
    rows = ["1,2,7", "2,3,999", "3,4,2"]
    unstated = compare("--graph", rows)
    assert unstated.status == REFUSED
    assert "--ends nodes or --ends ids" in unstated.output

    as_nodes = compare("--graph", rows, "--ends", "nodes")
    assert as_nodes.status == WRONG
    assert "reweighted: node=2 -> node=3 (the model has 1000, yours has 999)" in as_nodes.output

    assert compare("--graph", BUS_EDGES, "--ends", "ids").status == WRONG


def test_ends_that_can_only_be_ids_are_said_to_be_read_so(compare):
    answer = compare("--graph", ["0,1,7", "1,2,999", "2,3,2"])  # There is no city 0.
    assert answer.status == WRONG
    assert "2 equal" in answer.output
    assert "read as state ids" in answer.output


def test_an_end_that_is_no_node_is_refused_with_its_line(compare):
    answer = compare("--graph", ["1,2,7", "2,6,1000"])
    assert answer.status == REFUSED
    assert "line 2, column 1: node 6 is no state" in answer.output


NODES_THAT_RESEMBLE_IDS = [
    [0, 1, 2, 3],
    [1, 2, 3, 4],
    [1, 2, 3, 90],
    [3, 1, 2, 0],
    [0.5, 1.5, 2.0, 3.0],
    ["2", "1", "0", "3"],
    ["007", "#1", "1.000", "New York"],
]


@pytest.mark.parametrize("nodes", NODES_THAT_RESEMBLE_IDS, ids=str)
def test_any_nodes_and_our_own_ids_are_both_equal(nodes, tmp_path):
    graph = chain(nodes)
    by_node = tmp_path / "theirs.csv"
    by_node.write_text(f"{nodes[0]};{nodes[1]};7\n{nodes[1]};{nodes[2]};8\n")
    assert compare_graph(graph, by_node).counts["equal"] == 2

    for suffix in ["csv", "gr", "mtx", "npz", "graphml", "gexf", "json"]:
        by_id = tmp_path / f"g.{suffix}"
        export_graph(graph, by_id)
        assert compare_graph(graph, by_id).ok


def test_dimacs_and_graphml_may_hold_nodes(compare, tmp_path):
    graph = chain([2, 3, 4, 5])
    dimacs = ["p sp 5 2", "a 2 3 7", "a 3 4 8"]
    assert compare("--graph", dimacs, graph=graph, name="g.gr").status == RIGHT
    lacks_a_letter = ["a 2 3 7", "3 4 8"]
    assert compare("--graph", lacks_a_letter, graph=graph, name="g.gr").status == REFUSED

    theirs = nx.DiGraph([(2, 3, {"weight": 7}), (3, 4, {"weight": 8})])
    nx.write_graphml(theirs, tmp_path / "g.graphml")
    assert compare_graph(graph, tmp_path / "g.graphml").ok


def test_a_networkx_graph_is_not_read_partly_as_nodes_and_partly_as_ids():
    # 0 can only be an id, so 1 and 2 must be ids too.
    theirs = nx.DiGraph([(0, 1, {"weight": 7}), (1, 2, {"weight": 8})])
    assert compare_graph(chain([1, 2, 3, 4]), theirs).ok


def test_each_edge_of_an_undirected_network_once_is_a_question(compare):
    graph = chain([1, 2, 3, 4], directed=False)
    forwards = ["1,2,7", "2,3,8"]
    backwards = ["2,1,7", "3,2,8"]
    unstated = compare("--graph", forwards, graph=graph)
    assert unstated.status == REFUSED
    assert "--undirected" in unstated.output

    assert compare("--graph", forwards, "--undirected", graph=graph).status == RIGHT
    directed = compare("--graph", forwards, "--directed", "--ends", "nodes", graph=graph)
    assert "2 missing" in directed.output
    assert compare("--graph", forwards + backwards, graph=graph).status == RIGHT


def test_nodes_alone_are_no_states_where_there_are_further_axes(compare):
    roads = nx.DiGraph([(1, 2, {"weight": 7}), (2, 3, {"weight": 8})])
    graph = models.free_edges(roads, 1, start=1, goal=3).compile()
    by_node = ["1,2,7", "2,3,8"]
    unstated = compare("--graph", by_node, graph=graph)
    assert unstated.status == REFUSED
    assert "a state has values for used, node" in unstated.output
    assert compare("--graph", by_node, "--ends", "ids", graph=graph).status == WRONG

    # Each end is `used,node`.
    paid = ["0,1,0,2,7", "0,2,0,3,8", "1,1,1,2,7", "1,2,1,3,8"]
    free = ["0,1,1,2,0", "0,2,1,3,0"]
    assert compare("--graph", paid + free, graph=graph).status == RIGHT


# Distances


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("d.csv", ["node,distance", "2,7", "1,0", "3,1007", "4,1009"]),
        ("d.txt", ["0", "7", "1007", "1009", "INF"]),
        ("d.txt", ["0 7 1007 1009 None"]),
        ("d.json", ['{"1": 0, "2": 7, "3": 1007, "4": 1009}']),
    ],
)
def test_distances_on_a_network_go_by_node_or_in_order(name, rows, compare):
    answer = compare("--distances", rows, name=name)
    assert answer == Answer(RIGHT, "all 5 entries are right\n")


def test_a_row_of_distances_does_not_replace_an_earlier_one(compare):
    answer = compare("--distances", ["node,distance", "1,5", "1,0"])
    assert answer.status == REFUSED
    assert "two different distances for node=1" in answer.output


def test_an_empty_field_keeps_its_position_in_a_table(compare):
    graph = models.turn_costs([[0, 1, 0], [0, 0, 0]], turn=0).compile()
    rows = ["0,,4", "1,2,3"]
    assert compare("--distances", rows, "--axes", "row,col", graph=graph).status == RIGHT


def test_labels_mean_the_same_in_any_order_of_values(compare):
    graph = models.turn_costs([[0]], turn=1, facing="up").compile()
    rows = ["heading,distance", "up,0", "right,1", "down,2", "left,1"]
    order = "heading=right/left/down/up"
    assert compare("--distances", rows, "--axes", order, graph=graph).status == RIGHT


# Routes


def test_a_route_of_explored_states_has_one_on_each_line(compare):
    def count_to_three(number):
        return [("add", number + 1, 1)] if number < 3 else []

    graph = explore(1, count_to_three, goal=3)
    assert compare("--route", ["1", "2", "3"], graph=graph).status == RIGHT


def test_several_nodes_in_one_step_are_no_illegal_node():
    with pytest.raises(InputError, match="step 0 has 3 values"):
        compare_route(chain([1, 2, 3, 4]), [[1, 2, 3]])


def test_a_name_in_a_single_column_may_hold_a_space(compare):
    graph = chain(["New York", "Los Angeles", "Reno"])
    assert compare("--route", ["node", "New York", "Los Angeles"], graph=graph).status == RIGHT


# Fields that are not what their column holds

#: What spreadsheets show in several languages for a failed formula, and a comment with no space.
SPREADSHEET_ERRORS = [
    "#DIV/0!",
    "#N/A",
    "#REF!",
    "#NV",
    "#¡VALOR!",
    "#ЗНАЧ!",
    "###",
    "Err:502",
    "#note",
]


@pytest.mark.parametrize("error", SPREADSHEET_ERRORS)
@pytest.mark.parametrize(
    ("flag", "templates", "line"),
    [
        ("--route", ["node", "1", "{}", "2"], 3),
        ("--route", ["{}", "1", "2"], 1),
        ("--distances", ["node;distance", "1;0", "{};7"], 3),
        ("--distances", ["distance,node", "0,1", "{},2"], 3),
        ("--distances", ["", "0", "{}", "7"], 3),
        ("--graph", ["source,target,weight", "{},2,7"], 2),
        ("--graph", ["{0},{0},{0}", "1,2,7"], 1),
        ("--graph", ["1\t2\t7", "2\t3\t{}"], 2),
    ],
)
def test_a_spreadsheets_error_is_refused_with_its_line(flag, templates, line, error, compare):
    answer = compare(flag, [template.format(error) for template in templates])
    assert answer.status == REFUSED
    assert f"line {line}," in answer.output
    assert repr(error) in answer.output


def test_an_error_is_not_taken_for_a_name(compare):
    graph = chain(["a", "b", "c", "d"])
    assert compare("--route", ["a", "# a comment", "b", "c"], graph=graph).status == RIGHT
    assert compare("--route", ["a", "z", "c"], graph=graph).status == WRONG
    assert compare("--route", ["a", "#N/A", "b", "c"], graph=graph).status == REFUSED


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["1,2,7", "source,target,weight", "2,3,1000"], "above the header"),
        (["source,target,weight,name", '1,2,7,"a', "2,3,1000,b"], "never closed"),
        (["1 2 7", "2 3"], "this row has 2 fields"),
    ],
)
def test_no_row_or_field_is_lost(rows, cause, compare):
    answer = compare("--graph", rows)
    assert answer.status == REFUSED
    assert cause in answer.output


# Ways to write numbers


@pytest.mark.parametrize(
    "rows",
    [
        ["row,col", "0E+00,0E+00", "0E+00,1E+00"],
        ["0.000000000000000000e+00 0.0", "-0 +1."],
        ["0,00E+00;0,0", "0,00E+00;1,00E+00"],
        ["[[0E+00, 0.0], [0, 1e0]]"],
    ],
)
def test_a_whole_number_may_be_written_in_any_way(rows, compare):
    """Each of the routes goes from (0, 0) to (0, 1)."""
    assert compare("--route", rows, graph=models.entry_costs([[0, 5]])).status == RIGHT


def bus_rows(weights):
    """Return the edges of BUSES between semicolons, with these texts for 7, 1000 and 2."""
    return [f"{city};{city + 1};{weight}" for city, weight in enumerate(weights, start=1)]


with_and_without_header = pytest.mark.parametrize("header", [[], ["source;target;weight"]])


@with_and_without_header
@pytest.mark.parametrize(
    "weights",
    [
        ["7,0", "1.000", "2"],
        ["7.0", "1,000", "2"],
        ["7,00", "1.000,00", "2,00"],
        ["7", "1\N{NO-BREAK SPACE}000", "2"],
        ["7,000", "1000,000", "2,000"],
    ],
)
def test_a_thousand_is_read_in_the_notation_of_its_column(weights, header, compare):
    assert compare("--graph", header + bus_rows(weights)).status == RIGHT


@with_and_without_header
@pytest.mark.parametrize(
    ("weights", "refusal"),
    [
        (["7", "1.000", "2"], "'1.000' may be 1 or 1000"),
        (["7", "1,000", "2"], "'1,000' may be 1 or 1000"),
        (["7.0", "1.000", "2,0"], "'1.000' may be 1 or 1000"),
        (["7", "", "2"], "not an empty field"),
        (["7", "nan", "2"], "not 'nan'"),
    ],
)
def test_an_unclear_weight_is_refused_with_its_line(weights, refusal, header, compare):
    answer = compare("--graph", header + bus_rows(weights))
    assert answer.status == REFUSED
    assert f"line {len(header) + 2}," in answer.output
    assert refusal in answer.output


@pytest.mark.parametrize("delimiter", [",", " "])
def test_between_commas_or_spaces_a_point_is_decimal(delimiter, compare):
    rows = [delimiter.join(["0", "1", "7.000"]), delimiter.join(["1", "2", "8.000"])]
    assert compare("--graph", rows, graph=chain([0, 1, 2, 3])).status == RIGHT


def test_lengths_are_read_by_the_same_rules(tmp_path):
    path = tmp_path / "lengths.csv"
    path.write_text("0;3,41421\n1;2,000\n")
    assert read_lengths(path) == ["3.41421", "2.000"]

    for unclear in ["length\n3.5\n#N/A\n", "#N/A\n3.5\n", "3,41421\n2\n", "0;1.000\n"]:
        path.write_text(unclear)
        with pytest.raises(GraphModelsError, match="line"):
            read_lengths(path)
