"""The terminal's drawing, the picture and Jupyter, for every kind of graph."""

import pickle
import sys
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib.image
import numpy as np
import pytest
from helpers import HOSTILE, hostile_graph, lines, run, solved
from sights import KEYS, MARBLES, WALLED, board_problem, doubling, roads

from graphmodels import (
    GraphModelsError,
    Mark,
    Model,
    ModelError,
    Move,
    export_graph,
    get_problem,
    models,
    solve,
)
from graphmodels.views.terminal import draw


def test_the_drawing_needs_no_colour():
    result = solved(2206, "2 4/0011/1010")
    plain = draw(result)
    assert plain.splitlines() == [
        "0 0 1 1     S v # #",
        "1 0 1 0     # > X G",
        "wall broken at row 1, col 2",
    ]
    assert "\x1b[" in draw(result, colour=True)


def test_the_drawing_of_no_route_shows_what_is_reached():
    assert draw(solved(2206, WALLED)).splitlines()[1:4] == [
        "0 0 1 1 0     ~ ~ ~ # .",
        "0 0 1 1 0     ~ ~ ~ # G",
        "There is no route: the start reaches 15 of 30 states, up to distance 6, but no goal.",
    ]


def test_a_goal_that_is_no_matter_of_place_is_not_marked_on_every_cell():
    assert draw(solved(864, '["@.A#a"]')).splitlines()[0] == "@ . A # a     S ~ A # a"


def test_the_terminal_shows_how_states_look():
    assert draw(solved(13460, MARBLES)).splitlines()[-4:-1] == [
        "# R . . B #     # . . . . #     # . . . . #",
        "# . # # . #     # . # # B #     # . # # B #",
        "# . . O # #     # R . O # #     # . . R # #",
    ]
    state = "row=3,col=1,blue_row=2,blue_col=4"
    assert "# . # # B #" in run("inspect", 13460, "--state", state, stdin=lines(MARBLES)).stdout
    counted = draw(board_problem(lambda case, n: [["\x1b", 10 * n]]).solve("1")[0])
    assert counted.splitlines()[-1].split() == ["\\x1b", "0", "\\x1b", "10"]


def test_a_look_is_asked_for_once_for_all_states_that_it_cannot_tell_apart():
    asked = []

    def look(case, state):
        asked.append(None)
        return [state["keys"] if state.col < 2 else "far"]

    [result] = replace(get_problem(1194), look=look).solve(lines("2 7/1B.0aAb/......."))
    graph = result.solution.graph
    looks = result._looks(np.arange(graph.n_states))
    for id in range(graph.n_states):
        state = graph.state(id)
        assert looks.of(id) == (state["keys"] if state["col"] < 2 else "far",)
    assert len(asked) == graph.n_states // 2


@pytest.mark.parametrize(
    ("look", "cause"),
    [
        (lambda case, n: n, "must give rows of symbols"),
        (lambda case, n: [], "must give rows of symbols"),
        (lambda case, n: [1, 2], "must give rows of symbols"),
        (lambda case, n: 1 / n, "ZeroDivisionError"),
    ],
)
def test_a_wrong_look_is_blamed_on_its_line(look, cause, tmp_path):
    [result] = board_problem(look).solve("1")
    with pytest.raises(ModelError, match=rf"test_views.py, line \d+: .*{cause}"):
        export_graph(result, tmp_path / "page.html")


def test_a_mark_has_a_step_only_where_that_is_certain():
    def marks(case, solution):
        yield from [(0, 6, "!", "once"), (0, 4, "!", "twice"), Mark(0, 4, "!", "said", 5)]

    [result] = replace(get_problem(1194), marks=marks).solve(lines(KEYS))
    assert [mark.step for mark in pickle.loads(pickle.dumps(result.marks))] == [3, None, 5]
    assert result.marks[2] == (0, 4, "!", "said")
    late = replace(result.problem, marks=lambda case, solution: [Mark(0, 0, "!", "late", 10)])
    with pytest.raises(ModelError, match="steps run from 0 to 9"):
        draw(late.solve(lines(KEYS))[0])


def test_built_in_marks_happen_once_and_at_their_steps():
    assert [(m.symbol, m.step) for m in solved(1194, "1 5/0aaA1").marks] == [("a", 1), ("A", 3)]
    assert [(m.symbol, m.step) for m in solved(864, '["b.A@a.B"]').marks][:2] == [
        ("a", 1),
        ("A", 3),
    ]
    assert [mark.step for mark in solved(2151, "2/#!/.#").marks] == [1]


def shifted():
    def moves(state):
        yield Move("on", state.replace(litres=state.litres + 1))

    axes = {"tap": ["hot", "cold"], "litres": range(70, 73)}
    return solve(Model(axes, moves, {"tap": "hot", "litres": 70}, {"litres": 72}))


#: Each kind of graph, with words that both its picture and its notebook cell must hold.
KINDS = {
    "keys": (lambda: solved(1194, KEYS), "cost 9 in 9 moves"),
    "marbles": (lambda: solved(13460, MARBLES), "1: tilt down"),
    "board": (lambda: board_problem(lambda case, n: [["$x$", n]]).solve("2")[0], "2 so far"),
    "no route": (lambda: solved(2206, WALLED), "reaches 15 of 30 states"),
    "map": (lambda: roads(coordinates=True), "$x$ <b>"),
    "network": (lambda: roads(coordinates=False), "used=1 node=d"),
    "partial": (lambda: solve(doubling()), "The graph is partial"),
    "reachable": (lambda: solve(models.break_walls([[0, 1]]).compile(reachable=True)), "cost 1"),
    "table": (shifted, "cost 2 in 2 moves"),
}
#: What only the picture has room for: its legend, and the names of its panels and rulers.
PICTURED = {
    "keys": {"keys=ab", "a..f: key", "route in other layers", "key collected, door opened"},
    "marbles": {"B: blue marble", "wall", "changed by the move"},
    "no route": {"unreachable", "wall that can be entered", "start state", "goal state"},
    "map": {"route", "unreachable", "weight 9", "least distance from the start"},
    "partial": {"distance not proven"},
    "table": {"cold", "71", "litres", "tap"},
}


def texts_of(picture):
    return set(ElementTree.parse(picture).getroot().itertext())


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_graph_has_a_picture_and_a_notebook_cell(kind, tmp_path):
    make, words = KINDS[kind]
    sight = make()
    texts = texts_of(export_graph(sight, tmp_path / "p.svg")[0])
    assert any(words in text for text in texts)
    assert PICTURED.get(kind, set()) <= texts
    cell = ElementTree.fromstring(sight._repr_html_())
    assert words in "".join(cell.itertext())
    assert cell.find(".//svg") is not None


def test_the_picture_of_a_cut_says_so(tmp_path):
    field = models.entry_costs(np.ones((90, 90), int))
    texts = texts_of(export_graph(field, tmp_path / "p.svg", around={"row": 50, "col": 50})[0])
    assert {"not in the cut", "centre of the cut"} <= texts
    assert any("Cut to 13 of 8,100 states" in text for text in texts)


def test_the_picture_of_a_cut_puzzle_shows_the_cuts_boards_and_not_the_routes(tmp_path):
    [result] = board_problem(lambda case, n: [[f"n{n}"]]).solve("1")
    texts = texts_of(export_graph(result, tmp_path / "p.svg", around=4, radius=1)[0])
    assert texts & {f"n{n}" for n in range(6)} == {"n3", "n4", "n5"}
    assert "distance 5" in texts


def test_the_picture_shows_the_route(tmp_path):
    export_graph(solved(2206, "2 4/0011/1010"), tmp_path / "p.png")
    pixels = (matplotlib.image.imread(tmp_path / "p.png")[..., :3] * 255).round()
    assert (pixels == (0xE8, 0x41, 0x2C)).all(axis=-1).sum() > 500


def test_the_svg_has_a_panel_for_each_layer_titled_in_plain_text(tmp_path):
    [picture] = export_graph(hostile_graph(), tmp_path / "p.svg")
    assert {f"mode={text}" for text in HOSTILE} <= texts_of(picture)


def test_a_picture_without_matplotlib_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(GraphModelsError, match=r'pip install "\.\[plot\]"'):
        export_graph(hostile_graph(), tmp_path / "p.png")


def test_jupyter_gets_text_that_is_neither_markup_nor_mathematics():
    graph = hostile_graph()
    table = ElementTree.fromstring(graph._repr_html_())
    assert all(text in "".join(table.itertext()) for text in HOSTILE)
    assert all(text.count("$") < 2 for text in table.itertext())
    assert ElementTree.fromstring(solve(graph)._repr_html_()).find(".//polyline") is not None
    assert "are not expanded" in doubling()._repr_html_()
