"""Every format, read back by a reader that is not ours."""

import csv
import json
import subprocess
from xml.etree import ElementTree

import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.io
from helpers import HOSTILE, edges_of, example, hostile_graph, run, solved, tool
from scipy import sparse

from graphmodels import (
    GraphModelsError,
    Model,
    Move,
    TooLargeError,
    compare_graph,
    export_graph,
    load_graph,
    models,
    solve,
    verify,
)
from graphmodels.formats import exporting

# Other tools' readers


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_node_link(path):
    return nx.node_link_graph(json.loads(path.read_text()))


def read_dot(path):
    """Return what Graphviz makes of a file. The nodes are in "objects"."""
    return json.loads(subprocess.check_output([tool("dot"), "-Kneato", "-n", "-Tjson", path]))


NETWORKX_READERS = {"graphml": nx.read_graphml, "gexf": nx.read_gexf, "json": read_node_link}


def read_with_networkx(path):
    read = NETWORKX_READERS[path.suffix.removeprefix(".")]
    return read(path)


def networkx_edges(path):
    digraph = read_with_networkx(path)
    assert digraph.is_directed()
    edges = digraph.edges(data="weight")
    return [(int(source), int(target), float(weight)) for source, target, weight in edges]


def dot_edges(path, weight_name="weight"):
    parsed = read_dot(path)
    ids = [int(node["name"]) for node in parsed["objects"]]
    return [
        (ids[edge["tail"]], ids[edge["head"]], float(edge[weight_name]))
        for edge in parsed.get("edges", [])
    ]


def csv_edges(path):
    return [
        (int(row["source"]), int(row["target"]), float(row["weight"])) for row in read_csv(path)
    ]


def dimacs_edges(path):
    # igraph reads only the max-flow dialect. That has another problem line, a source and a sink.
    comments, _, rest = path.read_text().partition("p sp")
    counts, _, arcs = rest.partition("\n")
    flow_path = path.with_suffix(".max")
    flow_path.write_text(f"{comments}p max{counts}\nn 1 s\nn 2 t\n{arcs}")
    graph = igraph.Graph.Read_DIMACS(str(flow_path), directed=True)
    return [(edge.source, edge.target, edge["capacity"]) for edge in graph.es]


def matrix_edges(matrix):
    entries = matrix.tocoo()
    return list(zip(entries.row.tolist(), entries.col.tolist(), entries.data.tolist(), strict=True))


#: For each format, a function from a path to its edges as (source, target, weight).
READERS = {
    "graphml": networkx_edges,
    "gexf": networkx_edges,
    "json": networkx_edges,
    "dot": dot_edges,
    "csv": csv_edges,
    "gr": dimacs_edges,
    "mtx": lambda path: matrix_edges(scipy.io.mmread(path, spmatrix=False)),
    "npz": lambda path: matrix_edges(sparse.load_npz(path)),
}


def read_nodes(path):
    """Return the attributes of each node, from a file of any format that has them."""
    if path.suffix == ".dot":
        return read_dot(path)["objects"]
    if path.suffix == ".csv":
        return read_csv(path)
    return read_with_networkx(path).nodes.values()


# What all the formats share

GRAPHS = {
    "mirrors": lambda: solved(2151, "3/#.!/!!./.!#").solution.graph,
    "one-way zeros": lambda: solved(1368, "[[1,1]]").solution.graph,
    "all zeros": lambda: solved(2665, "2/11/11").solution.graph,
    "uniform": lambda: solved(2206, "2 3/010/110").solution.graph,
    "irrational": lambda: models.octile(np.ones((3, 3))).compile(),
    "hostile": hostile_graph,
}
#: An input of boj-2206 with one wall. The ids are 0 to 2 before it is broken, and 3 to 5 after.
CORRIDOR = "1 3/010"


def own_edges(graph):
    return [(source, target, weight) for (source, target), weight in edges_of(graph).items()]


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("name", GRAPHS)
def test_the_same_edges_and_answer_come_back(name, suffix, tmp_path):
    graph = GRAPHS[name]()
    path = tmp_path / f"graph.{suffix}"
    export_graph(graph, path)
    edges = READERS[suffix](path)
    assert sorted(edges) == sorted(own_edges(graph))

    digraph = nx.DiGraph()
    digraph.add_nodes_from(range(graph.n_states))
    digraph.add_weighted_edges_from(edges)
    distances = nx.multi_source_dijkstra_path_length(digraph, set(graph.starts.tolist()))
    nearest_goal = min(distances.get(goal, np.inf) for goal in graph.goals)
    assert nearest_goal == pytest.approx(solve(graph).cost)


@pytest.mark.parametrize("suffix", NETWORKX_READERS)
def test_nodes_carry_their_attributes(suffix, tmp_path):
    [path] = export_graph(solved(2206, CORRIDOR), tmp_path / f"graph.{suffix}")
    nodes = {int(name): node for name, node in read_with_networkx(path).nodes(data=True)}
    start = nodes[0]
    inside_wall = nodes[1]
    goal = nodes[5]

    expected = {"broken": 1, "row": 0, "col": 2, "label": "broken=1 row=0 col=2", "distance": 2}
    assert expected.items() <= goal.items()
    assert start["start"] is True
    assert start["goal"] is False
    assert goal["start"] is False
    assert goal["goal"] is True
    assert [state_id for state_id, node in nodes.items() if node["on_best_route"]] == [0, 4, 5]
    assert "distance" not in inside_wall
    assert nodes[3]["x"] > nodes[2]["x"]  # The second layer lies to the right of the first.


@pytest.mark.parametrize("stored", [False, True])
def test_a_network_keeps_its_own_names_and_coordinates(stored, tmp_path):
    cities = {"Åbo": (22.2666, 60.4518), "Oulu": (25.4651, 65.0121), "Vigo": (-8.7207, 42.2406)}
    roads = nx.path_graph(cities)
    for name, (lon, lat) in cities.items():
        roads.add_node(name, lon=lon, lat=lat)
    graph = models.free_edges(roads, 1, weight=None, start="Åbo", goal="Vigo").compile()
    if stored:
        [npz_path] = export_graph(graph, tmp_path / "g.npz")
        graph = load_graph(npz_path)

    in_both_layers = 2 * list(cities.items())
    for suffix in [*NETWORKX_READERS, "dot", "csv"]:
        *_, nodes_path = export_graph(graph, tmp_path / f"g.{suffix}")
        found = [
            (node["node"], (float(node["node_x"]), float(node["node_y"])))
            for node in read_nodes(nodes_path)
        ]
        assert found == in_both_layers, suffix


def test_text_stays_text(tmp_path):
    for suffix in READERS:
        export_graph(hostile_graph(), tmp_path / f"g.{suffix}")

    # Each hostile text is a label on the axis `mode`, and the first five also name the moves.
    for suffix in NETWORKX_READERS:
        digraph = read_with_networkx(tmp_path / f"g.{suffix}")
        assert {mode for _, mode in digraph.nodes(data="mode")} == set(HOSTILE)
        assert {move for _, _, move in digraph.edges(data="move")} == set(HOSTILE[:5])

    without_formulas = [f"'{text}" if text.startswith("=") else text for text in HOSTILE]
    assert {row["mode"] for row in read_csv(tmp_path / "g.nodes.csv")} == set(without_formulas)
    assert {row["move"] for row in read_csv(tmp_path / "g.csv")} == set(without_formulas[:5])

    drawn_texts = set()
    for node in read_nodes(tmp_path / "g.dot"):
        drawn_texts.update(operation.get("text") for operation in node["_ldraw_"])
    assert {f"mode={text}" for text in HOSTILE} <= drawn_texts

    assert load_graph(tmp_path / "g.npz").axes[0].values == tuple(HOSTILE)


@pytest.mark.parametrize("suffix", READERS)
def test_cuts_keep_ids(suffix, tmp_path):
    # The ids are 0 to 3 before the wall is broken, and 4 to 7 after.
    result = solved(2206, "1 4/0100")
    path = tmp_path / f"cut.{suffix}"

    def edges_in_cut(**options):
        export_graph(result, path, **options)
        return sorted((source, target) for source, target, _ in READERS[suffix](path))

    assert edges_in_cut(only="best") == [(0, 5), (5, 6), (6, 7)]
    assert edges_in_cut(only="reachable") == [(0, 5), (5, 4), (5, 6), (6, 7), (7, 6)]
    assert edges_in_cut(around={"broken": 1, "row": 0, "col": 3}, radius=1) == [(6, 7), (7, 6)]


@pytest.mark.parametrize("suffix", [*READERS, "html", "svg"])
def test_an_empty_cut_is_still_a_file(suffix, tmp_path):
    has_no_route = solved(2206, "1 4/0110")
    path = tmp_path / f"none.{suffix}"
    export_graph(has_no_route, path, only="best")
    assert path.stat().st_size > 0


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "graph.csv"
    path.write_text("old")

    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_graph(hostile_graph(), path, progress=interrupt)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_large_document_is_refused_with_a_way_out(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "MAX_IN_MEMORY", 20)
    with pytest.raises(TooLargeError, match=r"\.npz.*--around"):
        export_graph(hostile_graph(), tmp_path / "g.graphml")
    assert export_graph(hostile_graph(), tmp_path / "g.graphml", around=0, radius=1)


@pytest.mark.parametrize("name", GRAPHS)
def test_npz_loads_as_a_full_graph(name, tmp_path):
    graph = GRAPHS[name]()
    [path] = export_graph(graph, tmp_path / "g.npz")
    loaded = load_graph(path)
    assert loaded.axes == graph.axes
    assert nx.utils.graphs_equal(loaded.to_networkx(), graph.to_networkx())
    assert repr(solve(loaded)) == repr(solve(graph))
    verify(solve(loaded))


# igraph and Gephi


def test_igraph_opens_the_graphml(tmp_path):
    graph = GRAPHS["mirrors"]()
    [path] = export_graph(graph, tmp_path / "graph.graphml")
    theirs = igraph.Graph.Read_GraphML(str(path))
    distances = theirs.distances(theirs.vs(start=True), theirs.vs(goal=True), weights="weight")
    assert np.min(distances) == 1
    assert theirs.ecount() == graph.n_edges


@pytest.mark.parametrize("suffix", ["graphml", "gexf", "json", "csv", "dot"])
def test_the_cost_can_go_by_a_name_that_gephi_leaves_alone(suffix, tmp_path):
    graph = GRAPHS["mirrors"]()
    path = tmp_path / f"g.{suffix}"
    notes = []
    export_graph(graph, path, weight_name="cost", note=notes.append)
    assert "weight" not in path.read_text()
    assert not notes
    if suffix == "dot":
        assert sorted(dot_edges(path, weight_name="cost")) == own_edges(graph)
    else:
        assert compare_graph(graph, path).counts["equal"] == graph.n_edges

    with pytest.raises(GraphModelsError, match="unknown weight name 'move'"):
        export_graph(graph, path, weight_name="move")


def test_the_command_says_how_many_edges_gephi_would_drop(tmp_path):
    def export(*words):
        return run("export", *words, "-o", tmp_path / "g.gexf").stderr

    with_free_moves = [2151, example("boj-2151", "example-9")]
    without_free_moves = [2206, example("boj-2206", "back-up")]
    assert "257 of these 329: for Gephi, add --weight-name cost" in export(*with_free_moves)
    assert "Gephi" not in export(*with_free_moves, "--weight-name", "cost")
    assert "Gephi" not in export(*without_free_moves)


def test_gexf_has_only_the_elements_and_attributes_of_its_schema(tmp_path):
    [path] = export_graph(solved(2206, CORRIDOR), tmp_path / "graph.gexf")
    namespace = "{http://www.gexf.net/1.2draft}"
    graph = ElementTree.parse(path).find(f"{namespace}graph")
    tags_and_attributes = {
        (element.tag.removeprefix(namespace), *sorted(element.attrib)) for element in graph.iter()
    }
    assert tags_and_attributes == {
        ("graph", "defaultedgetype", "mode"),
        ("attributes", "class", "mode"),
        ("attribute", "id", "title", "type"),
        ("nodes",),
        ("node", "id", "label"),
        ("position", "x", "y", "z"),
        ("attvalues",),
        ("attvalue", "for", "value"),
        ("edges",),
        ("edge", "id", "source", "target", "weight"),
    }
    drawn_at = [float(position.get("x")) for position in graph.iter(f"{namespace}position")]
    assert drawn_at == [node["x"] for node in read_nodes(path)]


def test_no_graphml_key_is_the_one_that_gephi_takes_for_the_label(tmp_path):
    [path] = export_graph(GRAPHS["all zeros"](), tmp_path / "graph.graphml")
    assert '"d3"' not in path.read_text()


# Graphviz


@pytest.mark.parametrize(("name", "which_start"), [("mirrors", 1), ("irrational", 0)])
def test_the_dijkstra_of_graphviz_finds_our_distances(name, which_start, tmp_path):
    # It searches from one node only, and the mirrors have a start for each heading.
    graph = GRAPHS[name]()
    start = graph.starts[which_start]
    graph = graph.with_ends(start=graph.state(start))
    [path] = export_graph(graph, tmp_path / "g.dot", only="reachable")
    with_distances = subprocess.check_output([tool("dijkstra"), "-d", str(start), path])
    path.write_bytes(with_distances)

    nodes = read_nodes(path)
    ids = [int(node["name"]) for node in nodes]
    distances = [float(node["dist"]) for node in nodes]
    assert 0 < max(distances) < 3
    assert distances == pytest.approx(solve(graph).distances.flat[ids], abs=1e-3)


def test_an_axis_is_never_an_instruction_to_graphviz(tmp_path):
    def moves(state):
        yield Move("up", state.replace(height=state.height + 1))

    axes = {"height": range(30, 32), "shape": ["star"], "axis_shape": 1, "URL": ["x"], "row": 1}
    [path] = export_graph(Model(axes, moves, start={"height": 30}), tmp_path / "g.dot")
    node = read_nodes(path)[0]
    assert node["shape"] == "box"
    assert float(node["height"]) < 1
    assert "URL" not in node

    # An axis has the name `axis_shape` already, so the prefix is doubled.
    assert node["axis_axis_height"] == "30"
    assert node["axis_axis_shape"] == "star"
    assert node["axis_shape"] == "0"
    assert node["row"] == "0"
