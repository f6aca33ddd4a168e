"""Road networks as maps: proportions, geometry, street names and turn state, in every view."""

import math
from types import SimpleNamespace
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from browser import ROUTE, map_pixels, points_of

from graphmodels import Model, Move, Network, export_graph, load_graph, models, solve
from graphmodels.views import payload_attributes, payload_maps
from graphmodels.views.bundle import bundle
from graphmodels.views.chart import Chart
from graphmodels.views.directions import route_table
from graphmodels.views.map_labels import MapFrame, map_labels
from graphmodels.views.page import _read_web_file
from graphmodels.views.payload import payload
from graphmodels.views.scene import Scene
from graphmodels.views.street_map import LinkStyle, StreetMap

# At 60 degrees north, a degree of longitude is half as long as one of latitude.
BLOCK_EAST = 0.002
BLOCK_NORTH = 0.001
FIRST_ID = 25_000_000


def line(*points):
    """Stand in for shapely's LineString."""
    return SimpleNamespace(coords=list(points))


def crossing(row, col):
    return FIRST_ID + 1000 * row + col


def town(side=7, crs="epsg:4326"):
    """Square blocks as osmnx gives them. Streets run east and west, and avenues north and south."""
    graph = nx.MultiDiGraph(crs=crs)
    for row, col in np.ndindex(side, side):
        graph.add_node(crossing(row, col), x=25 + col * BLOCK_EAST, y=60 + row * BLOCK_NORTH)
    for fixed, step in np.ndindex(side, side - 1):
        for name, one, other in [
            (f"Street {fixed}", crossing(fixed, step), crossing(fixed, step + 1)),
            (f"Avenue {fixed}", crossing(step, fixed), crossing(step + 1, fixed)),
        ]:
            # The best route keeps to the southern street and the eastern avenue.
            length = 100.0 if name in ("Street 0", f"Avenue {side - 1}") else 111.123456
            graph.add_edge(one, other, name=name, length=length)
            graph.add_edge(other, one, name=name, length=length)
    return graph


def across(graph):
    return solve(models.follow_edges(graph, "length", start=min(graph), goal=max(graph)))


def chart_of(solution):
    return Chart.of(Scene.of(solution))


def one_road(geometry, kind=nx.DiGraph, start="a", goal="b"):
    graph = kind()
    graph.add_node("a", x=0, y=0)
    graph.add_node("b", x=4, y=0)
    graph.add_edge("a", "b", geometry=geometry)
    return solve(models.follow_edges(graph, None, start=start, goal=goal))


def in_own_units(chart, points):
    """Undo the scaling of a chart that `one_road` made."""
    a, b = chart.points
    return ((points - a) * [4, -4] / (b - a)[0]).round(6).tolist()


# Proportions


@pytest.mark.parametrize(
    ("crs", "width_per_height"),
    [
        ("epsg:4326", 1),
        ("EPSG:4326", 1),
        (4326, 1),
        ({"init": "epsg:4326"}, 1),
        ("+proj=longlat +datum=WGS84", 1),
        ("urn:ogc:def:crs:OGC:1.3:CRS84", 1),
        (SimpleNamespace(is_geographic=True), 1),
        (SimpleNamespace(is_geographic=False), 2),
        ("epsg:32635", 2),
        ("epsg:43260", 2),
        ('PROJCS["WGS 84 / UTM zone 35N",GEOGCS["WGS 84",AUTHORITY["EPSG","4326"]]]', 2),
        (None, 2),
    ],
)
def test_degrees_get_true_proportions(crs, width_per_height):
    width, height = chart_of(across(town(crs=crs))).points.max(axis=0)
    assert width / height == pytest.approx(width_per_height, abs=0.01)


def test_a_stored_map_keeps_its_proportions(tmp_path):
    solution = across(town())
    [path] = export_graph(solution, tmp_path / "town.npz")
    stored = chart_of(solve(load_graph(path)))
    assert stored.points == pytest.approx(chart_of(solution).points)


def test_metres_under_a_crs_in_degrees_are_left_as_they_are():
    graph = town()
    for _, node in graph.nodes(data=True):
        node.update(x=node["x"] * 1e5, y=node["y"] * 1e5)
    width, height = chart_of(across(graph)).points.max(axis=0)
    assert width / height == pytest.approx(2)


# Geometry


@pytest.mark.parametrize(
    "geometry",
    [
        line((0, 0), (1, 2), (3, 1), (4, 0)),
        line((4, 0), (3, 1), (1, 2), (0, 0)),
        line((0, 0, 9), (1, 2, 9), (3, 1, 9), (4, 0, 9)),
        "LINESTRING (0 0, 1 2, 3 1, 4 0)",
    ],
)
def test_the_route_follows_an_edges_geometry(geometry):
    chart = chart_of(one_road(geometry))
    [route] = StreetMap(chart).route_lines
    assert in_own_units(chart, route) == [[0, 0], [1, 2], [3, 1], [4, 0]]


def test_a_route_against_an_undirected_edge_follows_its_geometry_backwards():
    geometry = line((0, 0), (1, 2), (3, 1), (4, 0))
    chart = chart_of(one_road(geometry, nx.Graph, start="b", goal="a"))
    [route] = StreetMap(chart).route_lines
    assert in_own_units(chart, route) == [[4, 0], [3, 1], [1, 2], [0, 0]]


@pytest.mark.parametrize(
    "geometry",
    [
        line((100, 100), (101, 102), (104, 100)),
        line((0, 0), (math.nan, 1), (4, 0)),
        line((0, 0), (math.inf, 1), (4, 0)),
        line(),
        "LINESTRING (0 0, one two, 4 0)",
        "winding",
        math.nan,
    ],
)
def test_geometry_that_does_not_join_the_nodes_is_ignored(geometry):
    chart = chart_of(one_road(geometry))
    assert chart.bends.counts.tolist() == [0]
    assert chart.link_texts == [""]


def test_a_street_is_one_way_unless_an_edge_leads_back_along_the_same_line():
    graph = nx.DiGraph()
    graph.add_nodes_from((node, {"x": node, "y": 0}) for node in range(4))
    graph.add_edge(0, 1, geometry=line((0, 0), (0.5, 1), (1, 0)))
    graph.add_edge(1, 0, geometry=line((1, 0), (0.5, 1), (0, 0)))
    graph.add_edge(1, 2, geometry=line((1, 0), (1.5, 1), (2, 0)))
    graph.add_edge(2, 1, geometry=line((2, 0), (1.5, -1), (1, 0)))
    graph.add_edge(2, 3)
    styles = StreetMap(
        chart_of(solve(models.follow_edges(graph, None, start=0, goal=3)))
    ).link_styles
    assert styles.tolist() == [
        LinkStyle.TWO_WAY,
        LinkStyle.REPEAT,
        LinkStyle.ONE_WAY,
        LinkStyle.ONE_WAY,
        LinkStyle.ONE_WAY,
    ]


# The links that moves follow


def test_a_move_has_the_link_of_the_parallel_edge_that_it_follows():
    graph = nx.MultiDiGraph([(0, 1, {"km": 5}), (0, 1, {"km": 2}), (1, 2, {"km": 1})])
    data = payload(Scene.of(solve(models.follow_edges(graph, "km", start=0, goal=2))))
    assert data["route"]["links"].tolist() == [1, 2]
    assert sorted(data["edges"]["link"]) == [0, 1, 2]


def test_a_move_along_two_edges_has_no_link():
    roads = Network(nx.path_graph(3, nx.DiGraph))

    def moves(state):
        for first in roads.leaving(state):
            for second in roads.leaving(first.to):
                yield Move("skip", second.to)

    solution = solve(Model({"node": roads}, moves, {"node": 0}, {"node": 2}))
    assert payload(Scene.of(solution))["route"]["links"].tolist() == [-1]


# Turn state


def banned_turn():
    streets = nx.Graph(["ab", "bc", "bd", "dc"])
    return solve(models.turns(streets, None, banned=[("a", "b", "c")], start="a", goal="c"))


def test_turn_state_reads_as_an_arrival_and_makes_no_layers():
    scene = Scene.of(banned_turn())
    assert scene.arrival_axis == "last"
    assert scene.place.layer_names == []
    assert set(payload(scene)["states"]["layer"]) == {0}
    assert scene.place.labels(scene.solution.path[:2]) == ["node=a", "node=b arrived from a"]
    assert "node=b arrived from a" in scene.solution._repr_html_()


def test_a_stored_graph_keeps_its_turn_state(tmp_path):
    export_graph(banned_turn(), tmp_path / "turns.npz")
    assert Scene.of(solve(load_graph(tmp_path / "turns.npz"))).arrival_axis == "last"


@pytest.mark.parametrize(
    ("name", "value_after", "expected"),
    [
        ("prev", lambda state: state.node, "prev"),
        ("last", lambda state: state.last, None),
        ("last", lambda state: np.maximum(state.last, state.node), None),
    ],
)
def test_only_the_moves_prove_that_an_axis_holds_the_node_before(name, value_after, expected):
    roads = Network(nx.cycle_graph(4))

    def moves(state):
        for road in roads.leaving(state):
            yield Move("drive", road.to.replace(**{name: value_after(state)}))

    model = Model({name: roads, "node": roads}, moves, {name: 0, "node": 0}, {"node": 2})
    scene = Scene.of(solve(model))
    assert scene.arrival_axis == expected
    assert "arrived" not in scene.place.labels(scene.solution.path)[0]


def test_a_state_that_came_round_a_loop_has_a_label_of_its_own():
    graph = nx.DiGraph([(0, 1), (1, 1), (1, 2)])
    scene = Scene.of(solve(models.turns(graph, None, banned=[(0, 1, 2), (1, 1, 1)], start=0)))
    labels = scene.place.labels(np.arange(scene.graph.n_states))
    assert {"node=1", "node=1 arrived from 0", "node=1 arrived from 1"} < set(labels)


def test_an_axis_that_travel_only_resets_stays_a_layer():
    roads = Network(nx.path_graph(3))

    def moves(state):
        for road in roads.leaving(state):
            yield Move("drive", road.to.replace(booked=None))

    model = Model({"booked": [None, 0, 1, 2], "node": roads}, moves, {"booked": 2, "node": 0})
    assert Scene.of(solve(model)).place.layer_names == ["booked"]


def test_turns_with_no_rules_make_no_layers_either():
    solution = solve(models.turns(nx.path_graph(3), None, start=0, goal=2))
    assert Scene.of(solution).place.layer_names == []


# Pictures and notebooks


def test_the_steps_along_one_street_are_one_row():
    _, *rows = route_table(Scene.of(across(town())), most=30)
    assert rows == [
        ("start", f"node={crossing(0, 0)}", "0"),
        ("Street 0", f"node={crossing(0, 6)}", "600"),
        ("Avenue 6", f"node={crossing(6, 6)}", "1200"),
    ]


def test_names_lie_along_their_streets_and_beside_the_route():
    chart = chart_of(across(town()))
    block = chart.points.max() / 6
    frame = MapFrame(np.array([-block, -block]), scale=100 / block, size=np.array([800, 800]))
    labels = map_labels(StreetMap(chart), frame, font_size=10)
    assert {"Street 0", "Avenue 6", "Street 3"} <= {label.text for label in labels}
    for text, (x, y), angle, is_on_route in labels:
        kind, number = text.split()
        gap = y - (700 - 100 * int(number)) if kind == "Street" else x - (100 + 100 * int(number))
        assert abs(angle) == pytest.approx(0 if kind == "Street" else 90)
        assert abs(gap) == pytest.approx(12 if is_on_route else 0, abs=1)


def test_a_name_stays_text_in_a_picture_and_in_a_notebook(tmp_path):
    name = "<b>$x^$ & Co"
    graph = town()
    for *_, edge in graph.edges(data=True):
        edge["name"] = edge["name"].replace("Street 0", name)
    solution = across(graph)
    export_graph(solution, tmp_path / "map.svg")
    picture = ElementTree.parse(tmp_path / "map.svg").getroot()
    notebook = ElementTree.fromstring(solution._repr_html_())
    for root in (picture, notebook):
        texts = ["".join(each.itertext()) for each in root.iter() if each.tag.endswith("text")]
        assert name in texts
        assert str(crossing(0, 0)) not in texts


@pytest.mark.parametrize("suffix", [".html", ".png"])
def test_a_map_with_no_edges_and_no_route_is_drawn(suffix, tmp_path):
    graph = nx.create_empty_copy(town())
    solution = solve(models.follow_edges(graph, None, start=min(graph), goal=max(graph)))
    export_graph(solution, tmp_path / f"map{suffix}")
    assert "<svg" in solution._repr_html_()


# The page


def test_a_page_says_which_attributes_it_has_no_room_for(monkeypatch):
    graph = town()
    for number, (*_, edge) in enumerate(graph.edges(data=True)):
        edge["survey"] = f"a long and different text for each edge, {number}"
    monkeypatch.setattr(payload_attributes, "MAX_CHARACTERS", 1000)
    data = payload(Scene.of(across(graph)))
    assert [column["name"] for column in data["chart"]["linkFacts"]] == ["length"]
    assert data["caveats"][-1].endswith("attributes of the edges: survey.")


def test_a_page_says_that_it_simplifies_too_much_geometry(monkeypatch):
    monkeypatch.setattr(payload_maps, "MAX_BENDS", 2)
    data = payload(Scene.of(one_road(line((0, 0), (1, 2), (2, 2), (3, 1), (4, 0)))))
    assert data["chart"]["streetMap"]["bendCounts"].tolist() == [2]
    assert "simplified" in data["caveats"][-1]


def ask(tab, question):
    """Evaluate an expression in which `roads` is roads.js, and `map` is a new ChartMap."""
    script = bundle("chart_map.js", read=_read_web_file)
    return tab.evaluate(
        f"""async () => {{
          "use strict";
          {script}
          const roads = __modules__["roads.js"];
          const {{ chart }} = __modules__["payload.js"].data;
          const map = chart && new __modules__["chart_map.js"].ChartMap(chart);
          return {question};
        }}"""
    )


def village():
    graph = nx.DiGraph()
    graph.add_node(0, x=0, y=0, name="Church", height=12.345678)
    graph.add_node(1, x=4, y=0, height=math.nan)
    graph.add_node(2, x=4, y=-3)
    graph.add_node(3, x=8, y=-3)
    bend = line((4, 0), (2, 2), (0, 0))
    graph.add_edge(0, 1, name=["Mill Lane", math.nan, "High Street"], ref="B1", geometry=bend)
    graph.add_edge(1, 2, name=math.nan, ref="A7", lanes=["2", "2", "3"], km=2.0)
    graph.add_edge(2, 3, name=None)
    return solve(models.follow_edges(graph, None, start=0, goal=3))


def test_the_page_knows_the_names_and_attributes_of_a_network(page, show):
    show(village())
    assert ask(page, "[0, 1, 2, -1].map(roads.streetName)") == [
        "High Street / Mill Lane",
        "A7",
        "",
        "",
    ]
    assert ask(page, "[0, 1, -1].map(roads.linkFacts)") == [
        [{"name": "ref", "text": "B1"}],
        [{"name": "lanes", "text": "2, 3"}, {"name": "km", "text": "2"}],
        [],
    ]
    assert ask(page, "[0, 1].map(roads.nodeFacts)") == [[{"name": "height", "text": "12.346"}], []]
    assert ask(page, "[0, 1, 3, -1].map(roads.nodeTitle)") == [
        "Church",
        "A7 / High Street / Mill Lane",
        "",
        "",
    ]
    assert ask(page, "['church', 'MILL LANE', 'Lane', ''].map(roads.spotsNamed)") == [
        [0],
        [0, 1],
        [],
        [],
    ]


def test_the_page_finds_a_link_along_its_geometry(page, show):
    show(village())
    forwards, backwards, straight = ask(
        page, "[roads.courseOf(0, 0), roads.courseOf(0, 1), roads.courseOf(1, 1)]"
    )
    assert backwards == forwards[::-1]
    assert straight is None

    church, bend, corner = np.array(forwards)
    on_and_off = [((church + bend) / 2).tolist(), ((church + corner) / 2).tolist()]
    question = f"{on_and_off}.map((point) => map.linkAt(map.camera.toScreen(point)))"
    assert ask(page, f"(map.camera.scale = 100, {question})") == [0, -1]


def test_a_page_with_no_chart_has_no_streets(page, show):
    show(solve(models.entry_costs([[1, 9], [2, 3]])))
    answers = ask(
        page,
        "[roads.streetName(0), roads.nodeTitle(0), roads.linkFacts(0), roads.nodeFacts(0),"
        " roads.spotsNamed('a'), roads.courseOf(0, 0)]",
    )
    assert answers == ["", "", [], [], [], None]


def written_on_map(tab):
    """Return the texts that the map writes when it is fitted again."""
    return tab.evaluate(
        """async () => {
          const texts = [];
          const context = document.getElementById("map").getContext("2d");
          context.fillText = (text) => texts.push(text);
          document.getElementById("fit").click();
          await new Promise(requestAnimationFrame);
          delete context.fillText;
          return texts;
        }"""
    )


def test_a_street_map_names_its_streets_and_not_its_long_ids(page, show):
    show(across(town()))
    texts = written_on_map(page)
    streets_of_route = {"Street 0", "Avenue 6"}
    assert streets_of_route < set(texts)
    assert all(text.startswith(("Street", "Avenue")) for text in texts)


def test_a_diagram_writes_no_distance_as_a_bare_number(page, show):
    graph = nx.Graph([(1, 2, {"km": 7}), (2, 3, {"km": 2})])
    show(solve(models.follow_edges(graph, "km", start=1, goal=3)))
    assert set(written_on_map(page)) == {"1", "2", "3", "d=0", "d=7", "d=9", "km 7", "km 2"}


@pytest.mark.parametrize("side", [7, 60])  # the larger is drawn from tiles
def test_a_square_town_is_square_and_nothing_hides_its_route(side, page, show):
    show(across(town(side)))
    route = points_of(page, ROUTE)
    ys, xs = np.nonzero(map_pixels(page)[..., 3])
    assert np.ptp(xs) == pytest.approx(np.ptp(ys), rel=0.06)

    # Away from the markers at its ends, the route has no gap along the southern street.
    left, _ = route.min(axis=0)
    right, _ = route.max(axis=0)
    assert set(range(left + 40, right - 40)) <= set(route[:, 0])
