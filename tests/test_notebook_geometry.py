"""Where a notebook's SVG draws things. In SVG, x grows to the right and y grows downwards."""

import re
from itertools import groupby
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import solved
from sights import (
    CROSSINGS,
    DETOUR,
    DETOUR_ROUTE,
    DETOUR_WALLS,
    MARBLES,
    STREETS,
    TILE_BOARDS,
    one_way_streets,
    sliding_tiles,
)

from graphmodels import models, solve
from graphmodels.views import palette

# The legend shows the start as a hollow disc, and the goal as a filled one.
START = {"fill": "white", "stroke": palette.ROUTE}
GOAL = {"fill": palette.ROUTE}


def images_of(sight):
    return ElementTree.fromstring(sight._repr_html_()).findall(".//svg")


def point_of(shape):
    """The middle of a circle or a square, or where a text is anchored."""
    if shape.tag == "circle":
        return np.array([shape.get("cx"), shape.get("cy")], float)
    point = np.array([shape.get("x"), shape.get("y")], float)
    if shape.tag == "rect":
        return point + float(shape.get("width")) / 2
    return point


def points_of(image, tag, **attributes):
    """The point of each shape that has this tag and these attributes."""
    shapes = [shape for shape in image.iter(tag) if attributes.items() <= shape.attrib.items()]
    return [point_of(shape) for shape in shapes]


def points_in(text):
    """The points that an attribute lists as x and y in turn."""
    return np.array(re.findall(r"-?[\d.]+", text), float).reshape(-1, 2)


def route_points(image):
    [line] = image.iter("polyline")
    return points_in(line.get("points"))


def without_repeats(items):
    """A route's line repeats its last point."""
    return [item for item, _ in groupby(items)]


# Grids and boards


class Cells:
    """An image that a grid of this shape fills."""

    def __init__(self, image, shape):
        self.image = image
        rows, cols = shape
        _, (width, height) = points_in(image.get("viewBox"))
        self.side = width / cols
        assert height == pytest.approx(rows * self.side)

    def at(self, point):
        x, y = point
        return int(y // self.side), int(x // self.side)

    def under(self, tag, **attributes):
        return [self.at(point) for point in points_of(self.image, tag, **attributes)]

    def route(self):
        return without_repeats(self.at(point) for point in route_points(self.image))

    def texts(self):
        return {self.at(point_of(text)): text.text for text in self.image.iter("text")}


@pytest.fixture(scope="module")
def detour():
    [image] = images_of(solved(1194, DETOUR))
    return Cells(image, shape=(2, 5))


def test_walls_and_symbols_are_on_their_cells(detour):
    assert set(detour.under("rect", fill=palette.WALL)) == DETOUR_WALLS
    assert detour.texts() == {(0, 2): "0", (0, 4): "a", (1, 0): "1", (1, 1): "A"}


def test_a_cell_has_the_colour_of_its_least_distance_in_any_layer(detour):
    # The route comes back to its start with the key, at a greater distance.
    assert detour.under("rect", fill=palette.RAMP[0]) == [(0, 2)]
    assert detour.under("rect", fill=palette.RAMP[-1]) == [(1, 0)]


def test_the_route_goes_through_its_cells_from_the_start_to_the_goal(detour):
    assert detour.route() == DETOUR_ROUTE
    assert detour.under("circle", **START) == [(0, 2)]
    assert detour.under("circle", **GOAL) == [(1, 0)]


def test_events_are_marked_on_their_cells(detour):
    assert detour.under("circle", fill=palette.EVENT) == [(0, 4), (1, 1)]


def test_a_large_grid_that_is_drawn_in_blocks_keeps_its_route_on_its_cells():
    shape = (40, 120)
    costs = np.full(shape, 9)
    costs[0, :] = 1
    costs[:, -1] = 1
    [image] = images_of(solve(models.entry_costs(costs)))
    along_the_top = [(0, col) for col in range(120)]
    down_the_right = [(row, 119) for row in range(1, 40)]
    assert Cells(image, shape).route() == along_the_top + down_the_right


def test_each_frame_of_a_film_has_its_pieces_and_highlights_what_its_move_changed():
    frames = [Cells(image, shape=(5, 6)) for image in images_of(solved(13460, MARBLES))]
    assert [frame.texts() for frame in frames] == [
        {(1, 1): "R", (1, 4): "B", (3, 3): "O"},
        {(3, 1): "R", (2, 4): "B", (3, 3): "O"},
        {(3, 3): "R", (2, 4): "B"},
    ]
    assert [frame.under("rect", fill=palette.MOVED) for frame in frames] == [
        [],
        [(1, 1), (1, 4), (2, 4), (3, 1)],
        [(3, 1), (3, 3)],
    ]


def test_each_tile_is_drawn_where_its_board_has_it():
    for image, board in zip(images_of(sliding_tiles()), TILE_BOARDS, strict=True):
        texts = Cells(image, shape=(2, 3)).texts()
        rows = ["".join(texts.get((row, col), " ") for col in range(3)) for row in range(2)]
        assert rows == board


# Charts


class Nodes:
    """An image of a network. Each node is the disc that is nearest to its name."""

    def __init__(self, image):
        self.image = image
        discs = points_of(image, "circle", stroke=palette.SOFT)
        self.points = {}
        for label in image.iter("text"):
            gaps = np.linalg.norm(discs - point_of(label), axis=1)
            self.points[label.text] = discs[gaps.argmin()]

    def at(self, point):
        """The name of the nearest node."""
        return min(self.points, key=lambda name: np.linalg.norm(self.points[name] - point))

    def under(self, tag, **attributes):
        return [self.at(point) for point in points_of(self.image, tag, **attributes)]


@pytest.fixture(scope="module")
def streets():
    [image] = images_of(one_way_streets())
    return Nodes(image)


def test_a_map_keeps_its_shape_with_north_at_the_top(streets):
    pixels = streets.points
    pixels_per_unit = np.linalg.norm(pixels["shop"] - pixels["home"]) / 3
    for name, (east, north) in CROSSINGS.items():
        right, down = (pixels[name] - pixels["home"]) / pixels_per_unit
        assert (right, -down) == pytest.approx((east, north), abs=0.01)


def test_each_edge_is_a_line_between_its_nodes(streets):
    [path] = streets.image.iter("path")
    segments = points_in(path.get("d")).reshape(-1, 2, 2)
    drawn = {frozenset(map(streets.at, segment)) for segment in segments}
    assert drawn == {frozenset([source, target]) for source, target, _ in STREETS}


def test_the_route_goes_through_its_nodes_from_the_start_to_the_goal(streets):
    route = without_repeats(streets.at(point) for point in route_points(streets.image))
    assert route == ["home", "shop", "park"]
    assert streets.under("circle", **START) == ["home"]
    assert streets.under("circle", **GOAL) == ["park"]


def test_a_node_has_the_colour_of_its_distance(streets):
    assert streets.under("circle", fill=palette.RAMP[0]) == ["home"]
    assert streets.under("circle", fill=palette.RAMP[-1]) == ["lake"]
