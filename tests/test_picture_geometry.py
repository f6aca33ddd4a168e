"""Where a picture draws things: on which cell or node, in which panel, and which way round.

The tests read matplotlib's own objects. They tell the kinds of line and marker apart as a reader
does, by the legend.
"""

import numpy as np
import pytest
from helpers import solved
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import same_color, to_hex
from matplotlib.text import Annotation
from sights import (
    CROSSINGS,
    DETOUR,
    DETOUR_ROUTE,
    DETOUR_WALLS,
    MARBLES,
    ONE_WALL,
    STREETS,
    TILE_BOARDS,
    one_way_streets,
    roads,
    sliding_tiles,
)

from graphmodels import Model, Move, explore, solve
from graphmodels.views import palette
from graphmodels.views.plots.figure import draw_figure
from graphmodels.views.plots.styles import RC_PARAMS
from graphmodels.views.scene import Scene


def panels_of(sight):
    """Draw a solution or a result, and return its panels without the colour bar."""
    with rc_context(RC_PARAMS):
        figure = draw_figure(Scene.of(sight))
        FigureCanvasAgg(figure).draw()
    return [panel for panel in figure.axes if panel.get_label() != "<colorbar>"]


def look_of(line):
    return (line.get_linestyle(), line.get_marker(), line.get_markerfacecolor())


def drawn_as(panel, name):
    """The x and y of all that a panel draws like the legend's entry of this name."""
    [legend] = panel.figure.legends
    names = [text.get_text() for text in legend.texts]
    sample = legend.legend_handles[names.index(name)]
    lines = [line for line in panel.lines if look_of(line) == look_of(sample)]
    return [point for line in lines for point in line.get_xydata()]


def on_paper(panel, point):
    """How far a point is from the picture's left edge and from its top, in pixels."""
    right, up = panel.transData.transform(point)
    return np.array([right, panel.figure.bbox.height - up])


# Grids and boards


def cell_at(point):
    """The row and column under a point. A break in a line is None."""
    x, y = point
    return None if np.isnan(x) else (round(y), round(x))


def cells_drawn_as(panel, name):
    return [cell_at(point) for point in drawn_as(panel, name)]


def cell_texts(panel):
    return {cell_at(text.get_position()): text.get_text() for text in panel.texts}


def cell_colours(panel, shape):
    """The colour of a pixel of each cell, near the bottom left corner, where nothing else is."""
    pixels = np.asarray(panel.figure.canvas.buffer_rgba())
    colours = {}
    for row, col in np.ndindex(shape):
        right, down = on_paper(panel, (col - 0.42, row + 0.42)).astype(int)
        colours[row, col] = to_hex(pixels[down, right] / 255)
    return colours


def cells_coloured(panel, shape, colour):
    return {cell for cell, found in cell_colours(panel, shape).items() if found == colour}


def assert_reads_like_text(panel):
    """Columns must go to the right, and rows downwards."""
    origin = on_paper(panel, (0, 0))
    next_col = on_paper(panel, (1, 0))
    next_row = on_paper(panel, (0, 1))
    assert np.sign(next_col - origin).tolist() == [1, 0]
    assert np.sign(next_row - origin).tolist() == [0, 1]


DETOUR_SHAPE = (2, 5)


@pytest.fixture(scope="module")
def detour():
    """The panel of the layer without the key, and that of the layer with it."""
    return panels_of(solved(1194, DETOUR))


def test_the_first_cell_of_a_grid_is_at_the_top_left(detour):
    for panel in detour:
        assert_reads_like_text(panel)


def test_the_panels_follow_the_route_from_left_to_right(detour):
    without_key, with_key = detour
    assert with_key.get_title() == "keys=a"
    assert without_key.bbox.x1 < with_key.bbox.x0


def test_walls_are_painted_on_their_cells(detour):
    for panel in detour:
        assert cells_coloured(panel, DETOUR_SHAPE, palette.WALL) == DETOUR_WALLS


def test_each_panel_has_the_distances_of_its_own_layer(detour):
    without_key, with_key = detour
    nearest = palette.RAMP[0]
    farthest = palette.RAMP[-1]
    assert cells_coloured(without_key, DETOUR_SHAPE, nearest) == {(0, 2)}
    assert cells_coloured(with_key, DETOUR_SHAPE, nearest) == set()
    assert cells_coloured(with_key, DETOUR_SHAPE, farthest) == {(1, 0)}
    # Without the key, the route cannot be on the key, on the door or behind it.
    unreached = cells_coloured(without_key, DETOUR_SHAPE, palette.UNREACHED)
    assert unreached == {(0, 4), (1, 1), (1, 0)}


def test_each_panel_has_the_symbols_of_its_own_layer(detour):
    without_key, with_key = detour
    assert cell_texts(without_key) == {(0, 2): "0", (0, 4): "a", (1, 0): "1", (1, 1): "A"}
    assert (0, 4) not in cell_texts(with_key)


def test_a_move_is_solid_in_the_layer_that_it_arrives_in_and_dotted_in_the_other(detour):
    without_key, with_key = detour
    first_move = DETOUR_ROUTE[:2]
    later_moves = DETOUR_ROUTE[1:]
    assert cells_drawn_as(without_key, "route") == first_move
    assert cells_drawn_as(without_key, "route in other layers") == later_moves
    assert cells_drawn_as(with_key, "route") == later_moves
    assert cells_drawn_as(with_key, "route in other layers") == first_move


def test_the_start_and_the_goal_are_marked_each_in_its_own_layer(detour):
    without_key, with_key = detour
    assert cells_drawn_as(without_key, "start state") == [(0, 2)]
    assert cells_drawn_as(with_key, "start state") == []
    # The exit is a goal with any keys.
    assert cells_drawn_as(with_key, "goal state") == [(1, 0)]


def test_a_layer_is_entered_on_the_cell_of_its_key(detour):
    without_key, with_key = detour
    assert cells_drawn_as(without_key, "enters the layer") == []
    assert cells_drawn_as(with_key, "enters the layer") == [(0, 4)]


def test_events_are_marked_on_their_cells_in_the_layer_where_they_happen(detour):
    without_key, with_key = detour
    assert cells_drawn_as(without_key, "key collected, door opened") == []
    assert cells_drawn_as(with_key, "key collected, door opened") == [(0, 4), (1, 1)]


def test_a_broken_wall_has_its_symbol_on_its_cell():
    before, after = panels_of(solved(2206, ONE_WALL))
    assert cell_texts(before) == {}
    assert cell_texts(after) == {(1, 2): "X"}


def test_a_route_that_comes_back_to_a_layer_is_not_joined_across_its_absence():
    def moves(state):
        arrives_upstairs = (state.col == 1) | (state.col == 2)
        yield Move("on", state.replace(col=state.col + 1, floor=np.where(arrives_upstairs, 1, 0)))

    axes = {"floor": 2, "row": 1, "col": 6}
    model = Model(axes, moves, start={"floor": 0, "row": 0, "col": 0}, goal={"col": 5})
    downstairs, upstairs = panels_of(solve(model))
    assert cells_drawn_as(downstairs, "route") == [(0, 0), (0, 1), None, (0, 3), (0, 4), (0, 5)]
    assert cells_drawn_as(upstairs, "route") == [(0, 1), (0, 2), (0, 3)]


def test_the_rulers_of_a_table_name_its_rows_on_the_left_and_its_columns_below():
    def moves(state):
        yield Move("on", state.replace(litres=state.litres + 1))

    def tick_labels(axis):
        return [label.get_text() for label in axis.get_ticklabels() if label.get_text()]

    axes = {"tap": ["hot", "cold"], "litres": range(70, 73)}
    model = Model(axes, moves, start={"tap": "cold", "litres": 70}, goal={"litres": 72})
    [panel] = panels_of(solve(model))
    assert (panel.get_ylabel(), tick_labels(panel.yaxis)) == ("tap", ["hot", "cold"])
    assert (panel.get_xlabel(), tick_labels(panel.xaxis)) == ("litres", ["70", "71", "72"])
    assert cells_drawn_as(panel, "route") == [(1, 0), (1, 1), (1, 2)]


# Films

MARBLES_SHAPE = (5, 6)


@pytest.fixture(scope="module")
def marbles():
    return panels_of(solved(13460, MARBLES))


@pytest.fixture(scope="module")
def tiles():
    return panels_of(sliding_tiles())


def test_the_first_cell_of_a_board_is_at_the_top_left(marbles, tiles):
    for panel in marbles + tiles:
        assert_reads_like_text(panel)


def test_the_frames_of_a_film_go_from_left_to_right(marbles):
    from_the_left = sorted(marbles, key=lambda panel: panel.bbox.x0)
    headings = [panel.get_title().splitlines()[0] for panel in from_the_left]
    assert headings == ["0: start", "1: tilt down", "2: tilt right"]


def test_each_frame_has_the_pieces_where_they_are_after_its_move(marbles):
    assert [cell_texts(panel) for panel in marbles] == [
        {(1, 1): "R", (1, 4): "B", (3, 3): "O"},
        {(3, 1): "R", (2, 4): "B", (3, 3): "O"},
        {(3, 3): "R", (2, 4): "B"},
    ]


def test_a_piece_lies_on_a_token_of_its_colour(marbles):
    assert cells_drawn_as(marbles[0], "B: blue marble") == [(1, 4)]
    assert cells_drawn_as(marbles[1], "R: red marble") == [(3, 1)]


def test_a_frame_highlights_the_cells_that_its_move_changed(marbles):
    highlighted = [cells_coloured(panel, MARBLES_SHAPE, palette.MOVED) for panel in marbles]
    assert highlighted == [set(), {(1, 1), (3, 1), (1, 4), (2, 4)}, {(3, 1), (3, 3)}]


def test_each_tile_is_drawn_where_its_board_has_it(tiles):
    for panel, board in zip(tiles, TILE_BOARDS, strict=True):
        texts = cell_texts(panel)
        rows = ["".join(texts.get((row, col), " ") for col in range(3)) for row in range(2)]
        assert rows == board


def test_the_tile_that_slid_is_highlighted_where_it_arrived(tiles):
    def highlighted(panel):
        patches = [tile for tile in panel.patches if same_color(tile.get_fc(), palette.MOVED)]
        return [cell_at((tile.get_x(), tile.get_y())) for tile in patches]

    assert [highlighted(panel) for panel in tiles] == [[], [(0, 1)], [(0, 2)]]


# Diagrams


class Diagram:
    """The panel of a chart, whose points are found by the names that are written beside them."""

    def __init__(self, solution, names):
        [self.panel] = panels_of(solution)
        self.annotations = [text for text in self.panel.texts if isinstance(text, Annotation)]
        self.points = {
            label.get_text(): np.array(label.xy)
            for label in self.annotations
            if label.get_text() in names
        }

    def name_at(self, point):
        """The name of the nearest point."""
        return min(self.points, key=lambda name: np.linalg.norm(self.points[name] - point))

    def names_drawn_as(self, legend_name):
        return [self.name_at(point) for point in drawn_as(self.panel, legend_name)]

    def arrows(self, colour):
        """The names at the tail and at the head of each arrow of a colour."""
        arrows = []
        for annotation in self.annotations:
            if annotation.arrow_patch and same_color(annotation.arrow_patch.get_ec(), colour):
                # With this style, the head is at `xy`.
                assert annotation.arrowprops["arrowstyle"] == "-|>"
                arrows.append((self.name_at(annotation.xyann), self.name_at(annotation.xy)))
        return arrows

    def collection(self, kind):
        [found] = [drawn for drawn in self.panel.collections if isinstance(drawn, kind)]
        return found


@pytest.fixture(scope="module")
def streets():
    return Diagram(one_way_streets(), names=CROSSINGS)


def test_a_map_keeps_its_shape_with_north_at_the_top(streets):
    pixels = {name: on_paper(streets.panel, point) for name, point in streets.points.items()}
    pixels_per_unit = np.linalg.norm(pixels["shop"] - pixels["home"]) / 3
    for name, (east, north) in CROSSINGS.items():
        right, down = (pixels[name] - pixels["home"]) / pixels_per_unit
        assert (right, -down) == pytest.approx((east, north), abs=0.01)


def test_each_edge_is_a_line_between_its_nodes(streets):
    segments = streets.collection(LineCollection).get_segments()
    drawn = {frozenset(map(streets.name_at, segment)) for segment in segments}
    assert drawn == {frozenset([source, target]) for source, target, _ in STREETS}


def test_an_arrow_points_the_way_that_its_edge_leads(streets):
    assert set(streets.arrows(palette.SOFT)) == {(source, target) for source, target, _ in STREETS}


def test_the_route_and_its_arrows_lead_from_the_start_to_the_goal(streets):
    assert streets.names_drawn_as("route") == ["home", "shop", "park"]
    assert streets.arrows(palette.ROUTE) == [("home", "shop"), ("shop", "park")]
    assert streets.names_drawn_as("start state") == ["home"]
    assert streets.names_drawn_as("goal state") == ["park"]


def test_each_node_has_its_own_distance_as_a_number_and_as_a_colour(streets):
    numbers = [label for label in streets.annotations if label.get_text().startswith("d=")]
    distances = {streets.name_at(label.xy): label.get_text() for label in numbers}
    assert distances == {"home": "d=0", "shop": "d=1", "park": "d=3", "lake": "d=7"}

    discs = streets.collection(PathCollection)
    names = map(streets.name_at, discs.get_offsets())
    colours = dict(zip(names, map(to_hex, discs.get_facecolors()), strict=True))
    assert colours["home"] == palette.RAMP[0]
    assert colours["lake"] == palette.RAMP[-1]


def test_the_weight_of_an_edge_is_written_halfway_along_it(streets):
    positions = {label.get_text(): label.xy for label in streets.annotations}
    for source, target, weight in STREETS:
        halfway = (streets.points[source] + streets.points[target]) / 2
        assert positions[f"weight {weight}"] == pytest.approx(halfway)


def test_an_undirected_network_has_arrows_on_its_route_alone():
    diagram = Diagram(roads(coordinates=False), names={"a", "b", "c", "d"})
    assert diagram.arrows(palette.SOFT) == []
    assert diagram.arrows(palette.ROUTE) == [("a", "b"), ("b", "c"), ("c", "d")]


def test_the_arrows_between_states_point_the_way_of_the_moves():
    def successors(n):
        return [("on", n + 1, 1)] if n < 3 else []

    diagram = Diagram(solve(explore(0, successors, goal=2)), names={"0", "1", "2", "3"})
    assert diagram.arrows(palette.SOFT) == [("0", "1"), ("1", "2"), ("2", "3")]
    assert diagram.arrows(palette.ROUTE) == [("0", "1"), ("1", "2")]
    # With no map to follow, the start goes towards the top left.
    start = on_paper(diagram.panel, diagram.points["0"])
    far_end = on_paper(diagram.panel, diagram.points["3"])
    assert start[0] < far_end[0]
