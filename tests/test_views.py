"""What the terminal's drawing, the picture and Jupyter say, for every kind of graph.

Where they draw it is tested in test_picture_geometry.py, test_notebook_geometry.py and
test_terminal_geometry.py.
"""

import pickle
import sys
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib.image
import numpy as np
import pytest
from helpers import HOSTILE, hostile_graph, lines, run, solved
from sights import KEYS, MARBLES, ONE_WALL, WALLED, counted_to, doubling, roads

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

ROUTE_RGB = (0xE8, 0x41, 0x2C)


def keys_result(text, **changes):
    """Solve an input of the maze with keys, with some fields of its Problem changed."""
    problem = replace(get_problem(1194), **changes)
    [result] = problem.solve(lines(text))
    return result


def picture_texts(sight, folder, **options):
    """Every text in the SVG picture of a graph, a solution or a result."""
    [picture] = export_graph(sight, folder / "picture.svg", **options)
    return set(ElementTree.parse(picture).getroot().itertext())


def notebook_cell(sight):
    return ElementTree.fromstring(sight._repr_html_())


# The terminal


def test_the_drawing_needs_no_colour():
    result = solved(2206, ONE_WALL)
    assert draw(result).splitlines() == [
        "0 0 1 1     S v # #",
        "1 0 1 0     # > X G",
        "wall broken at row 1, col 2",
    ]
    assert "\x1b[" in draw(result, colour=True)


def test_the_drawing_of_no_route_shows_what_is_reached():
    drawing = draw(solved(2206, WALLED)).splitlines()
    assert drawing[1:4] == [
        "0 0 1 1 0     ~ ~ ~ # .",
        "0 0 1 1 0     ~ ~ ~ # G",
        "There is no route: the start reaches 15 of 30 states, up to distance 6, but no goal.",
    ]


def test_a_goal_that_any_cell_can_meet_is_not_marked_on_every_cell():
    # The goal is to hold all the keys, wherever that is.
    drawing = draw(solved(864, '["@.A#a"]')).splitlines()
    assert drawing[0] == "@ . A # a     S ~ A # a"


# Looks


def test_the_terminal_shows_how_the_states_of_the_route_look():
    drawing = draw(solved(13460, MARBLES)).splitlines()
    assert drawing[-4:-1] == [
        "# R . . B #     # . . . . #     # . . . . #",
        "# . # # . #     # . # # B #     # . # # B #",
        "# . . O # #     # R . O # #     # . . R # #",
    ]


def test_inspect_shows_how_a_state_looks():
    state = "row=3,col=1,blue_row=2,blue_col=4"
    outcome = run("inspect", 13460, "--state", state, stdin=lines(MARBLES))
    assert "# . # # B #" in outcome.stdout


def test_a_look_cannot_control_the_terminal():
    result = counted_to(1, look=lambda case, n: [["\x1b", 10 * n]])
    boards = draw(result).splitlines()[-1]
    assert boards.split() == ["\\x1b", "0", "\\x1b", "10"]


def test_a_look_is_asked_for_once_for_all_states_that_it_cannot_tell_apart():
    calls = 0

    def look(case, state):
        nonlocal calls
        calls += 1
        return [state["keys"] if state.col < 2 else "far"]

    result = keys_result("2 7/1B.0aAb/.......", look=look)
    graph = result.solution.graph
    looks = result._looks(np.arange(graph.n_states))
    for state_id in range(graph.n_states):
        state = graph.state(state_id)
        only_row = state["keys"] if state["col"] < 2 else "far"
        assert looks.of(state_id) == (only_row,)
    # The look never reads `row`, and there are two rows.
    assert calls == graph.n_states // 2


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
    result = counted_to(1, look=look)
    with pytest.raises(ModelError, match=rf"test_views.py, line \d+: .*{cause}"):
        export_graph(result, tmp_path / "page.html")


# Marks


def test_a_mark_has_a_step_only_where_that_is_certain():
    def marks(case, solution):
        yield (0, 6, "!", "on a cell that is visited once")
        yield (0, 4, "!", "on a cell that is visited twice")
        yield Mark(0, 4, "!", "with its own step", step=5)

    result = keys_result(KEYS, marks=marks)
    unpickled = pickle.loads(pickle.dumps(result.marks))
    assert [mark.step for mark in unpickled] == [3, None, 5]
    assert result.marks[2] == (0, 4, "!", "with its own step")


def test_a_mark_after_the_last_step_is_refused():
    result = keys_result(KEYS, marks=lambda case, solution: [Mark(0, 0, "!", "late", step=10)])
    with pytest.raises(ModelError, match="steps run from 0 to 9"):
        draw(result)


def test_built_in_marks_happen_once_and_at_their_steps():
    def symbols_and_steps(result):
        return [(mark.symbol, mark.step) for mark in result.marks]

    key_then_door = [("a", 1), ("A", 3)]
    assert symbols_and_steps(solved(1194, "1 5/0aaA1")) == key_then_door
    assert symbols_and_steps(solved(864, '["b.A@a.B"]'))[:2] == key_then_door
    [mirror] = solved(2151, "2/#!/.#").marks
    assert mirror.step == 2  # The second move bends, and pays for it.


# Pictures and Jupyter


def filling_a_tub():
    """A graph with no `row` or `col`, whose axes have labels and do not begin at 0."""

    def moves(state):
        yield Move("on", state.replace(litres=state.litres + 1))

    axes = {"tap": ["hot", "cold"], "litres": range(70, 73)}
    return solve(Model(axes, moves, start={"tap": "hot", "litres": 70}, goal={"litres": 72}))


def reachable_states_only():
    return solve(models.break_walls([[0, 1]]).compile(reachable=True))


#: Each kind of graph, with words that both its picture and its notebook cell must hold.
KINDS = {
    "keys": (lambda: solved(1194, KEYS), "cost 9 in 9 moves"),
    "marbles": (lambda: solved(13460, MARBLES), "1: tilt down"),
    "board": (lambda: counted_to(2, look=lambda case, n: [["$x$", n]]), "2 so far"),
    "no route": (lambda: solved(2206, WALLED), "reaches 15 of 30 states"),
    "map": (lambda: roads(coordinates=True), "$x$ <b>"),
    "network": (lambda: roads(coordinates=False), "used=1 node=d"),
    "partial": (lambda: solve(doubling()), "The graph is partial"),
    "reachable": (reachable_states_only, "cost 1"),
    "table": (filling_a_tub, "cost 2 in 2 moves"),
}
#: What only the picture has room for: its legend, and the names of its panels and rulers.
ONLY_IN_PICTURE = {
    "keys": {"keys=ab", "a..f: key", "route in other layers", "key collected, door opened"},
    "marbles": {"B: blue marble", "wall", "changed by the move"},
    "no route": {"unreachable", "wall that can be entered", "start state", "goal state"},
    "map": {"route", "unreachable", "weight 9", "least distance from the start"},
    "partial": {"distance not proven"},
    "table": {"cold", "71", "litres", "tap"},
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_graph_has_a_picture_and_a_notebook_cell(kind, tmp_path):
    make, words = KINDS[kind]
    sight = make()

    texts = picture_texts(sight, tmp_path)
    assert any(words in text for text in texts)
    assert ONLY_IN_PICTURE.get(kind, set()) <= texts

    cell = notebook_cell(sight)
    assert words in "".join(cell.itertext())
    assert cell.find(".//svg") is not None


def test_the_picture_of_a_cut_says_so(tmp_path):
    field = models.entry_costs(np.ones((90, 90), int))
    texts = picture_texts(field, tmp_path, around={"row": 50, "col": 50})
    assert {"not in the cut", "centre of the cut"} <= texts
    # 13 cells lie within two moves of a cell.
    assert any("Cut to 13 of 8,100 states" in text for text in texts)


def test_the_picture_of_a_cut_puzzle_shows_the_boards_of_the_cut_and_not_of_the_route(tmp_path):
    result = counted_to(1, look=lambda case, n: [[f"n{n}"]])
    all_boards = {f"n{n}" for n in range(6)}
    texts = picture_texts(result, tmp_path, around=4, radius=1)
    assert texts & all_boards == {"n3", "n4", "n5"}
    assert "distance 5" in texts


def test_the_picture_shows_the_route(tmp_path):
    [picture] = export_graph(solved(2206, ONE_WALL), tmp_path / "picture.png")
    rgb = matplotlib.image.imread(picture)[..., :3]
    is_route_pixel = ((rgb * 255).round() == ROUTE_RGB).all(axis=-1)
    assert is_route_pixel.sum() > 500


def test_the_svg_has_a_panel_for_each_layer_titled_in_plain_text(tmp_path):
    titles = {f"mode={text}" for text in HOSTILE}
    assert titles <= picture_texts(hostile_graph(), tmp_path)


def test_a_picture_without_matplotlib_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(GraphModelsError, match=r'pip install "\.\[plot\]"'):
        export_graph(hostile_graph(), tmp_path / "picture.png")


def test_jupyter_gets_text_that_is_neither_markup_nor_mathematics():
    graph = hostile_graph()
    texts = list(notebook_cell(graph).itertext())
    assert all(hostile in "".join(texts) for hostile in HOSTILE)
    # Mathematics needs two $ in one element.
    assert all(text.count("$") < 2 for text in texts)
    assert notebook_cell(solve(graph)).find(".//polyline") is not None


def test_jupyter_says_that_a_graph_is_partial():
    assert "are not expanded" in doubling()._repr_html_()
