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
from helpers import FIXTURES, HOSTILE, edges_of, example, hostile_graph, run, solved, tool
from scipy import sparse

from graphmodels import (
    GraphModelsError,
    InputError,
    Model,
    Move,
    TooLargeError,
    compare_graph,
    export_graph,
    get_problem,
    load_graph,
    models,
    solve,
    verify,
)
from graphmodels.formats import exporting


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def from_networkx(digraph):
    assert digraph.is_directed()
    return [(int(u), int(v), float(w)) for u, v, w in digraph.edges(data="weight")]


def from_scipy(matrix):
    coo = matrix.tocoo()
    return list(zip(coo.row.tolist(), coo.col.tolist(), coo.data.tolist(), strict=True))


def graphviz(path):
    return json.loads(subprocess.check_output([tool("dot"), "-Kneato", "-n", "-Tjson", path]))


def from_dot(path, name="weight"):
    parsed = graphviz(path)
    ids = [int(node["name"]) for node in parsed["objects"]]
    return [(ids[e["tail"]], ids[e["head"]], float(e[name])) for e in parsed.get("edges", [])]


def from_dimacs(path):
    """igraph reads only the max-flow dialect, which differs in its problem line."""
    flow = path.with_suffix(".max")
    head, _, rest = path.read_text().partition("p sp")
    sizes, _, arcs = rest.partition("\n")
    flow.write_text(f"{head}p max{sizes}\nn 1 s\nn 2 t\n{arcs}")
    graph = igraph.Graph.Read_DIMACS(str(flow), directed=True)
    return [(*edge.tuple, edge["capacity"]) for edge in graph.es]


def node_link(path):
    return nx.node_link_graph(json.loads(path.read_text()))


NETWORKX = {"graphml": nx.read_graphml, "gexf": nx.read_gexf, "json": node_link}
READERS = {
    **{name: lambda path, read=read: from_networkx(read(path)) for name, read in NETWORKX.items()},
    "dot": from_dot,
    "csv": lambda p: [(int(r["source"]), int(r["target"]), float(r["weight"])) for r in rows_of(p)],
    "gr": from_dimacs,
    "mtx": lambda path: from_scipy(scipy.io.mmread(path, spmatrix=False)),
    "npz": lambda path: from_scipy(sparse.load_npz(path)),
}
GRAPHS = {
    "mirrors": lambda: solved(2151, "3/#.!/!!./.!#").solution.graph,
    "one-way zeros": lambda: solved(1368, "[[1,1]]").solution.graph,
    "all zeros": lambda: solved(2665, "2/11/11").solution.graph,
    "uniform": lambda: solved(2206, "2 3/010/110").solution.graph,
    "irrational": lambda: models.octile(np.ones((3, 3))).compile(),
    "hostile": hostile_graph,
}


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("name", GRAPHS)
def test_the_same_edges_and_answer_come_back(name, suffix, tmp_path):
    graph, path = GRAPHS[name](), tmp_path / f"graph.{suffix}"
    export_graph(graph, path)
    edges = READERS[suffix](path)
    assert sorted(edges) == sorted((*pair, weight) for pair, weight in edges_of(graph).items())
    digraph = nx.DiGraph()
    digraph.add_nodes_from(range(graph.n_states))
    digraph.add_weighted_edges_from(edges)
    lengths = nx.multi_source_dijkstra_path_length(digraph, set(graph.starts.tolist()))
    assert min(lengths.get(goal, np.inf) for goal in graph.goals) == pytest.approx(
        solve(graph).cost
    )


@pytest.mark.parametrize("suffix", NETWORKX)
def test_nodes_carry_their_attributes(suffix, tmp_path):
    export_graph(solved(2206, "1 3/010"), path := tmp_path / f"graph.{suffix}")
    nodes = {int(id): node for id, node in NETWORKX[suffix](path).nodes(data=True)}
    expected = {"broken": 1, "row": 0, "col": 2, "label": "broken=1 row=0 col=2", "distance": 2}
    assert expected.items() <= nodes[5].items()
    assert (nodes[0]["start"], nodes[5]["start"], nodes[5]["goal"]) == (True, False, True)
    assert type(nodes[0]["start"]) is type(nodes[0]["goal"]) is bool
    assert [id for id in nodes if nodes[id]["on_best_route"]] == [0, 4, 5]
    assert "distance" not in nodes[1]
    assert nodes[3]["x"] > nodes[2]["x"]


def test_igraph_opens_the_graphml(tmp_path):
    export_graph(graph := GRAPHS["mirrors"](), path := tmp_path / "graph.graphml")
    read = igraph.Graph.Read_GraphML(str(path))
    assert np.min(read.distances(read.vs(start=True), read.vs(goal=True), "weight")) == 1
    assert read.ecount() == graph.n_edges


@pytest.mark.parametrize("suffix", ["graphml", "gexf", "json", "csv", "dot"])
def test_the_cost_can_go_by_a_name_that_gephi_leaves_alone(suffix, tmp_path):
    graph, path, notes = GRAPHS["mirrors"](), tmp_path / f"g.{suffix}", []
    export_graph(graph, path, weight_name="cost", note=notes.append)
    assert "weight" not in path.read_text()
    assert not notes
    if suffix == "dot":
        assert sorted(from_dot(path, "cost")) == [(*e, w) for e, w in edges_of(graph).items()]
    else:
        assert compare_graph(graph, path).counts["equal"] == graph.n_edges
    with pytest.raises(GraphModelsError, match="unknown weight name 'move'"):
        export_graph(graph, path, weight_name="move")


def test_the_command_says_how_many_edges_gephi_would_drop(tmp_path):
    words = "export", 2151, example("boj-2151", "example-9"), "-o", tmp_path / "g.gexf"
    assert "257 of these 329: for Gephi, add --weight-name cost" in run(*words).stderr
    assert "Gephi" not in run(*words, "--weight-name", "cost").stderr
    assert "Gephi" not in run("export", 2206, example("boj-2206", "back-up"), *words[3:]).stderr


def test_gexf_has_only_the_elements_and_attributes_of_its_schema(tmp_path):
    export_graph(solved(2206, "1 3/010"), path := tmp_path / "graph.gexf")
    main = "{http://www.gexf.net/1.2draft}"
    graph = ElementTree.parse(path).find(f"{main}graph")
    assert {(e.tag.removeprefix(main), *sorted(e.attrib)) for e in graph.iter()} == {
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
    placed = [float(position.get("x")) for position in graph.iter(f"{main}position")]
    assert placed == [x for _, x in nx.read_gexf(path).nodes(data="x")]


def test_no_graphml_key_is_the_one_that_gephi_takes_for_the_label(tmp_path):
    export_graph(GRAPHS["all zeros"](), path := tmp_path / "graph.graphml")
    assert '"d3"' not in path.read_text()


@pytest.mark.parametrize("name", ["mirrors", "irrational"])
def test_the_dijkstra_of_graphviz_finds_our_distances(name, tmp_path):
    graph = GRAPHS[name]()
    graph = graph.with_ends(start=graph.state(graph.starts[1 % len(graph.starts)]))
    export_graph(graph, path := tmp_path / "g.dot", only="reachable")
    path.write_bytes(subprocess.check_output([tool("dijkstra"), "-d", str(graph.starts[0]), path]))
    found = {int(node["name"]): float(node["dist"]) for node in graphviz(path)["objects"]}
    assert 0 < max(found.values()) < 3
    assert list(found.values()) == pytest.approx(solve(graph).distances.flat[list(found)], abs=1e-3)


def test_an_axis_is_never_an_instruction_to_graphviz(tmp_path):
    axes = {"height": range(30, 32), "shape": ["star"], "axis_shape": 1, "URL": ["x"], "row": 1}
    model = Model(axes, lambda s: [Move("up", s.replace(height=s.height + 1))], {"height": 30})
    export_graph(model, path := tmp_path / "g.dot")
    node = graphviz(path)["objects"][0]
    assert (node["shape"], float(node["height"]) < 1, "URL" in node) == ("box", True, False)
    kept = [node[name] for name in ("axis_axis_height", "axis_axis_shape", "axis_shape", "row")]
    assert kept == ["30", "star", "0", "0"]


@pytest.mark.parametrize("stored", [False, True])
def test_a_network_keeps_its_own_names_and_coordinates(stored, tmp_path):
    places = {"Åbo": (22.2666, 60.4518), "Oulu": (25.4651, 65.0121), "Vigo": (-8.7207, 42.2406)}
    roads = nx.path_graph(places)
    roads.add_nodes_from((name, {"lon": x, "lat": y}) for name, (x, y) in places.items())
    graph = models.free_edges(roads, 1, weight=None, start="Åbo", goal="Vigo").compile()
    if stored:
        graph = load_graph(export_graph(graph, tmp_path / "g.npz")[0])
    readers = {
        **{name: lambda p, read=read: read(p).nodes.values() for name, read in NETWORKX.items()},
        "dot": lambda path: graphviz(path)["objects"],
        "csv": rows_of,
    }
    for suffix, read in readers.items():
        nodes = read(export_graph(graph, tmp_path / f"g.{suffix}")[-1])
        found = [(n["node"], (float(n["node_x"]), float(n["node_y"]))) for n in nodes]
        assert found == 2 * list(places.items()), suffix


def test_text_stays_text(tmp_path):
    for suffix in READERS:
        export_graph(hostile_graph(), tmp_path / f"g.{suffix}")
    for suffix, read in NETWORKX.items():
        digraph = read(tmp_path / f"g.{suffix}")
        assert {mode for _, mode in digraph.nodes(data="mode")} == set(HOSTILE)
        assert {move for *_, move in digraph.edges(data="move")} == set(HOSTILE[:5])
    inert = [f"'{text}" if text[0] == "=" else text for text in HOSTILE]
    assert {row["mode"] for row in rows_of(tmp_path / "g.nodes.csv")} == set(inert)
    assert {row["move"] for row in rows_of(tmp_path / "g.csv")} == set(inert[:5])
    drawn = {
        op.get("text") for node in graphviz(tmp_path / "g.dot")["objects"] for op in node["_ldraw_"]
    }
    assert {f"mode={text}" for text in HOSTILE} <= drawn
    assert load_graph(tmp_path / "g.npz").axes[0].values == tuple(HOSTILE)


@pytest.mark.parametrize("suffix", READERS)
def test_cuts_keep_ids(suffix, tmp_path):
    result, path = solved(2206, "1 4/0100"), tmp_path / f"cut.{suffix}"
    for cut, pairs in [
        ({"only": "best"}, [(0, 5), (5, 6), (6, 7)]),
        ({"only": "reachable"}, [(0, 5), (5, 4), (5, 6), (6, 7), (7, 6)]),
        ({"around": {"broken": 1, "row": 0, "col": 3}, "radius": 1}, [(6, 7), (7, 6)]),
    ]:
        export_graph(result, path, **cut)
        assert sorted(edge[:2] for edge in READERS[suffix](path)) == pairs


@pytest.mark.parametrize("suffix", [*READERS, "html", "svg"])
def test_an_empty_cut_is_still_a_file(suffix, tmp_path):
    export_graph(solved(2206, "1 4/0110"), path := tmp_path / f"none.{suffix}", only="best")
    assert path.stat().st_size > 0


@pytest.mark.parametrize("name", GRAPHS)
def test_npz_loads_as_a_full_graph(name, tmp_path):
    export_graph(graph := GRAPHS[name](), tmp_path / "g.npz")
    loaded = load_graph(tmp_path / "g.npz")
    assert loaded.axes == graph.axes
    assert nx.utils.graphs_equal(loaded.to_networkx(), graph.to_networkx())
    assert repr(solve(loaded)) == repr(solve(graph))
    verify(solve(loaded))


def test_the_stored_version_1_file_still_opens():
    loaded = load_graph(FIXTURES / "version-1.npz")
    [result] = get_problem(2151).solve(example("boj-2151", "first-arrival-is-dearer").read_text())
    assert nx.utils.graphs_equal(loaded.to_networkx(), result.solution.graph.to_networkx())
    assert solve(loaded).cost == 1


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        ("indices", lambda a: a + 1000, "indices is out of range"),
        ("indices", lambda a: a - 1000, "indices is out of range"),
        ("indices", lambda a: a * 0, "no edge twice"),
        ("indices", lambda a: a / 2, "list of integers"),
        ("indptr", lambda a: a[:-1], "indptr does not match"),
        ("indptr", lambda a: np.r_[0, a[-2:0:-1], a[-1]], "must not decrease"),
        ("data", lambda a: a - 1, "not negative"),
        ("data", lambda a: a * np.nan, "finite"),
        ("data", lambda a: a + 0.5, "whole"),
        ("data", lambda a: a[1:], "differ in length"),
        ("data", lambda a: a.astype(object), "allow_pickle"),
        ("moves", lambda a: a * 0, "one move twice"),
        ("starts", lambda a: a[:0], "selects no state"),
        ("goals", lambda a: a + 99, "goals is out of range"),
        ("goals", None, "a part is missing"),
        ("graphmodels", lambda a: a[:-5], "cannot be loaded"),
        ("graphmodels_version", lambda a: a + 2, "format version is 3"),
        ("graphmodels_version", None, "not written by graphmodels"),
    ],
)
def test_a_tampered_npz_is_refused(member, change, cause, tmp_path):
    members = dict(np.load(FIXTURES / "version-1.npz"))
    original = members.pop(member)
    np.savez(tmp_path / "bad.npz", **members, **({member: change(original)} if change else {}))
    with pytest.raises(InputError, match=cause):
        load_graph(tmp_path / "bad.npz")


def test_a_truncated_or_corrupt_npz_is_refused_or_still_whole(tmp_path):
    data, path = (FIXTURES / "version-1.npz").read_bytes(), tmp_path / "bad.npz"
    whole = edges_of(load_graph(FIXTURES / "version-1.npz"))
    for at in range(0, len(data), 7):
        path.write_bytes(data[:at])
        with pytest.raises(InputError):
            load_graph(path)
        path.write_bytes(data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :])
        try:
            assert edges_of(load_graph(path)) == whole
        except GraphModelsError:
            continue


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "graph.csv").write_text("old")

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
