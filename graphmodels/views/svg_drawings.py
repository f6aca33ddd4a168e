"""A notebook's three drawings, in SVG: a grid, a chart and a board. Lengths are in pixels.

A grid and a chart show all layers at once. Each spot has the colour of its least distance.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.places.grid import Grid
from graphmodels.problems.looks import padded
from graphmodels.views import palette, svg
from graphmodels.views.chart import Chart
from graphmodels.views.frames import Frame
from graphmodels.views.scene import Scene
from graphmodels.views.symbols import font_scale

#: The most that the longer side of a grid or a chart takes.
_EXTENT = 380

# These keep a notebook small.
_MOST_SQUARES_ALONG_A_SIDE = 60
_MOST_MARKS = 1000
_MOST_LINKS = 8000

# As shares of the side of a square.
_TOKEN_RADIUS = 0.42
_FONT_SIZE = 0.6
_END_SHIFT = 0.3

# A grid.
_LARGEST_SQUARE = 28
_SMALLEST_CELL_WITH_SYMBOL = 12
_SMALLEST_MARK_RADIUS = 6
_SMALLEST_MARK_FONT = 9

# A chart.
_LONGEST_USUAL_LINK = 90
_SIDE_MARGIN = 40
_TOP_MARGIN = 24
_BOTTOM_MARGIN = 28
_LABELLED_RADIUS = 9
_LABELLED_END_SHIFT = 8
#: Points with no names share the area of one disc of this radius.
_SHARED_RADIUS = 45
_SMALLEST_RADIUS = 1.5
_LARGEST_RADIUS_WITHOUT_RIM = 3
_NAME_DROP = 17
_NAME_FONT = 11
_LONGEST_NAME = 16  # characters

# A board.
_BOARD_EXTENT = 150
_SMALLEST_BOARD_CELL = 3
_LARGEST_BOARD_CELL = 26


class _Squares:
    """The squares that a grid is drawn with. In a large grid, each stands for a block of cells."""

    def __init__(self, grid: Grid) -> None:
        longer_side = max(grid.shape)
        #: How many cells lie along the side of one square.
        self.block = math.ceil(longer_side / _MOST_SQUARES_ALONG_A_SIDE)
        self.side = min(_LARGEST_SQUARE, _EXTENT * self.block // longer_side)
        self.has_room_for_symbols = self.side >= _SMALLEST_CELL_WITH_SYMBOL * self.block

    def least(self, values: Array) -> Array:
        """Return, for each square, the least of the values of its cells."""
        for axis, length in enumerate(values.shape):
            block_starts = np.arange(0, length, self.block)
            values = np.minimum.reduceat(values, block_starts, axis=axis)
        return values

    def centres(self, rows: Array, cols: Array) -> Floats:
        """Return the x and y of the middle of each cell."""
        middles = np.column_stack([cols, rows]) + 0.5
        return np.asarray(middles * self.side / self.block)


def grid_svg(scene: Scene, grid: Grid) -> str:
    squares = _Squares(grid)
    texts = scene.cell_texts(grid)
    distances = squares.least(grid.least(scene.distances, scene.reached))
    is_wall = squares.least(scene.symbols.walls(texts))  # only if all of its cells are walls
    shapes = []
    for row, col in np.argwhere(is_wall | (distances < np.inf)):
        fill = palette.WALL if is_wall[row, col] else distance_colour(scene, distances[row, col])
        shapes.append(svg.square(row, col, side=squares.side, fill=fill))
    shapes.append(svg.route(squares.centres(*grid.cells(scene.solution.path))))
    if squares.has_room_for_symbols:
        shapes += _symbols(scene, texts, side=squares.side)
    shapes += _best_squares(scene, grid, squares)
    shapes += _marks(scene, squares)
    shapes += _grid_ends(scene, grid, squares)
    rows, cols = distances.shape
    return svg.image(shapes, width=cols * squares.side, height=rows * squares.side)


def _best_squares(scene: Scene, grid: Grid, squares: _Squares) -> list[str]:
    has_no_best_cell = squares.least(~grid.holds(scene.on_best_routes))
    rows, cols = np.nonzero(~has_no_best_cell)
    middles = (np.column_stack([cols, rows]) + 0.5) * squares.side
    return svg.rings(middles, radius=squares.side * _TOKEN_RADIUS)


def _marks(scene: Scene, squares: _Squares) -> Iterator[str]:
    radius = max(_SMALLEST_MARK_RADIUS, squares.side * _TOKEN_RADIUS)
    font_size = max(_SMALLEST_MARK_FONT, squares.side * _FONT_SIZE)
    for mark in scene.marks[:_MOST_MARKS]:
        [(x, y)] = squares.centres(np.array([mark.row]), np.array([mark.col]))
        yield svg.disc(x, y, radius=radius, fill=palette.EVENT)
        yield svg.label(mark.symbol, x, y, font_size=font_size)


def _grid_ends(scene: Scene, grid: Grid, squares: _Squares) -> list[str]:
    # The ends move up and left, so that they do not hide their cells' symbols.
    shift = _END_SHIFT * squares.side if squares.has_room_for_symbols else 0
    starts = squares.centres(*grid.holds(scene.graph.starts).nonzero())
    goals = squares.centres(*grid.holds(scene.goals).nonzero())
    return svg.starts(starts - shift) + svg.goals(goals - shift)


def chart_svg(scene: Scene, chart: Chart) -> str:
    extent = chart.points.max() or 1
    scale = min(_LONGEST_USUAL_LINK, (_EXTENT - _SIDE_MARGIN) / extent)
    points = chart.points * scale + (_SIDE_MARGIN, _TOP_MARGIN)
    shift = _LABELLED_END_SHIFT if chart.is_labelled else 0
    shapes = [
        svg.segments(points[chart.links[:_MOST_LINKS]]),
        *_chart_route(chart, points),
        *_chart_points(scene, chart, points),
        *svg.rings(points[chart.holds(scene.on_best_routes)], radius=_point_radius(chart) + 1),
        *svg.starts(points[chart.holds(scene.graph.starts)] - shift),
        *svg.goals(points[chart.holds(scene.goals)] - shift),
    ]
    right, bottom = points.max(axis=0)
    return svg.image(shapes, width=right + _SIDE_MARGIN, height=bottom + _BOTTOM_MARGIN)


def _chart_route(chart: Chart, points: Floats) -> Iterator[str]:
    """Give the route's line, which breaks wherever a point is not drawn."""
    breaks = np.flatnonzero(chart.route < 0)
    for stretch in np.split(chart.route, breaks):
        drawn = stretch[stretch >= 0]
        if len(drawn):
            yield svg.route(points[drawn])


def _chart_points(scene: Scene, chart: Chart, points: Floats) -> Iterator[str]:
    radius = _point_radius(chart)
    rim = palette.SOFT if radius > _LARGEST_RADIUS_WITHOUT_RIM else "none"
    for (x, y), distance, name in zip(points, chart.distances, chart.names, strict=True):
        yield svg.disc(x, y, radius=radius, fill=distance_colour(scene, distance), rim=rim)
        if chart.is_labelled:
            yield svg.label(name[:_LONGEST_NAME], x, y + _NAME_DROP, font_size=_NAME_FONT)


def _point_radius(chart: Chart) -> float:
    if chart.is_labelled:
        return _LABELLED_RADIUS
    return max(_SMALLEST_RADIUS, _SHARED_RADIUS / math.sqrt(len(chart.spots)))


def board_svg(scene: Scene, frame: Frame) -> str:
    texts = padded(frame.board)
    rows, cols = texts.shape
    fitting_side = _BOARD_EXTENT // max(rows, cols)
    side = max(_SMALLEST_BOARD_CELL, min(_LARGEST_BOARD_CELL, fitting_side))
    shapes = []
    for row, col in np.argwhere(scene.symbols.walls(texts)):
        shapes.append(svg.square(row, col, side=side, fill=palette.WALL))
    for row, col in np.argwhere(frame.changed):
        shapes.append(svg.square(row, col, side=side, fill=palette.MOVED))
    shapes += _symbols(scene, texts, side=side)
    return svg.image(shapes, width=cols * side, height=rows * side)


def _symbols(scene: Scene, texts: Array, *, side: float) -> Iterator[str]:
    for (row, col), text in np.ndenumerate(texts):
        symbol = scene.symbols[text]
        if not symbol.is_written:
            continue
        x = (col + 0.5) * side
        y = (row + 0.5) * side
        if symbol.token:
            yield svg.disc(x, y, radius=side * _TOKEN_RADIUS, fill=symbol.token)
        yield svg.label(text, x, y, font_size=side * _FONT_SIZE * font_scale(text))


def distance_colour(scene: Scene, distance: float) -> str:
    if distance == np.inf:
        return "white"
    if distance == -np.inf:
        return palette.UNPROVEN
    return palette.shade(scene.share_of(distance))
