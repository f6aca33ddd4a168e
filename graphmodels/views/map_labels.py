"""Where the names go on a picture of a street map, so that they cover neither others nor the route.

Lengths are in the picture's own unit, such as pixels, and y grows downwards. A page places its
names as the reader zooms, by like rules: see `web/street_labels.js`.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Floats, Mask
from graphmodels.views.listing import shortened
from graphmodels.views.street_map import StreetMap

# These lengths are multiples of the font's size.
_CHARACTER_WIDTH = 0.64
#: The side of the squares by which taken space is recorded.
_CELL = 0.35
_HALF_HEIGHT = 0.55
_ROUTE_HALF_WIDTH = 0.1
_END_RADIUS = 0.9
#: How far the name of a street that the route follows lies beside it.
_BESIDE_ROUTE = 1.2
_BESIDE_POINT = 1.7
#: How far the middle of a piece of street may be from that of a straight line between its ends.
_MOST_BOW = 0.5
_BETWEEN_TRIES = 1.5
_BETWEEN_REPEATS = 35

#: A name needs a piece of street whose ends are at least this share of its length apart.
_LEAST_STRAIGHTNESS = 0.97
#: A name may be longer than its street, if the street has at least this share of its length.
_LEAST_SUPPORT = 0.75
_LEAST_SUPPORT_ON_ROUTE = 0.4
#: If neighbours are closer than this many font sizes, a name would lie across several streets.
#: Then only those of the route are named.
_LEAST_SPACING = 0.6
#: Nodes are named if neighbours are this far apart, or else only the ends of the route are.
_LEAST_SPACING_FOR_NODES = 4
#: In squares of the font's size. With more names than that allows, the streets would not show.
_AREA_PER_NAME = 90
_LONGEST_NAME = 32  # characters


class MapLabel(NamedTuple):
    text: str
    centre: Floats
    #: In degrees, clockwise.
    angle: float
    #: Whether it names a street or a node of the route, and so should stand out.
    is_on_route: bool


class MapFrame(NamedTuple):
    """How a picture shows a chart."""

    #: The point of the chart that is at the picture's top left corner.
    corner: Floats
    #: The picture's units in one of the chart's.
    scale: float
    #: The picture's width and height.
    size: Floats

    @property
    def far_corner(self) -> Floats:
        """The point of the chart that is at the picture's bottom right corner."""
        return self.to_chart(self.size)

    def to_picture(self, points: Floats) -> Floats:
        return (points - self.corner) * self.scale

    def to_chart(self, points: Floats) -> Floats:
        return points / self.scale + self.corner

    def shows(self, points: Floats) -> Mask:
        """Say which points of the chart lie inside the picture."""
        placed = self.to_picture(points)
        return np.asarray(((placed >= 0) & (placed <= self.size)).all(axis=1))


def map_labels(streets: StreetMap, frame: MapFrame, *, font_size: float) -> list[MapLabel]:
    """Return the names that have room: the route's ends and streets first."""
    placer = _Placer(streets, frame, font_size)
    chart = streets.chart
    ends = [point for point in (*chart.route[:1], *chart.route[-1:]) if point >= 0]
    placer.keep_clear_of_route(ends)
    spacing = frame.scale / font_size
    # Where streets have names, those say more than the names of nodes, and need the room.
    names_nodes = spacing >= _LEAST_SPACING_FOR_NODES and not streets.stretches
    others = np.flatnonzero(frame.shows(chart.points)).tolist() if names_nodes else []
    for point in dict.fromkeys([*ends, *others]):
        placer.name_point(point)
    placer.name_streets(route_only=spacing < _LEAST_SPACING)
    return placer.labels


class _Placer:
    """Collects labels, and leaves out each that would overlap something."""

    def __init__(self, streets: StreetMap, frame: MapFrame, font_size: float) -> None:
        self.labels: list[MapLabel] = []
        self._streets = streets
        self._frame = frame
        self._font_size = font_size
        self._taken: set[complex] = set()

    def keep_clear_of_route(self, ends: list[int]) -> None:
        for line in self._streets.route_lines:
            self._taken |= self._cells_near(self._frame.to_picture(line), _ROUTE_HALF_WIDTH)
        for point in self._frame.to_picture(self._streets.chart.points[ends]):
            self._taken |= self._cells_near(np.array([point]), _END_RADIUS)

    def name_point(self, index: int) -> None:
        text = shortened(self._streets.label_of(index), most=_LONGEST_NAME)
        if not text:
            return
        point = self._frame.to_picture(self._streets.chart.points[index])
        is_on_route = index in self._streets.chart.route
        gap = _BESIDE_POINT * self._font_size
        sideways = gap + self._width_of(text) / 2
        for offset in [(0, gap), (0, -gap), (sideways, 0), (-sideways, 0)]:
            if self._place(MapLabel(text, point + offset, angle=0, is_on_route=is_on_route)):
                return

    def name_streets(self, *, route_only: bool) -> None:
        streets = self._streets
        followed = {streets.street_of(link) for link in streets.chart.route_links if link >= 0}
        in_view = set(streets.links_within(self._frame.corner, self._frame.far_corner).tolist())
        named_lines = []
        for stretch in streets.stretches:
            name = streets.street_of(stretch.links[0])
            is_wanted = name in followed or not route_only
            if is_wanted and not in_view.isdisjoint(stretch.links):
                named_lines.append((name, self._frame.to_picture(streets.line_along(stretch))))
        named_lines.sort(key=lambda pair: (pair[0] not in followed, -_lengths_along(pair[1])[-1]))
        most_labels = np.prod(self._frame.size / self._font_size) / _AREA_PER_NAME
        for name, line in named_lines:
            if len(self.labels) >= most_labels:
                return
            text = shortened(name, most=_LONGEST_NAME)
            for label in self._candidates(text, line, on_route=name in followed):
                if not self._is_repeat(label):
                    self._place(label)

    def _candidates(self, text: str, line: Floats, *, on_route: bool) -> Iterator[MapLabel]:
        """Yield the places where a line is straight enough for a text, from its middle outwards."""
        lengths = _lengths_along(line)
        total = lengths[-1]
        width = self._width_of(text)
        if total < width * (_LEAST_SUPPORT_ON_ROUTE if on_route else _LEAST_SUPPORT):
            return
        span = min(width, total)
        step = _BETWEEN_TRIES * self._font_size
        most_tries = int((total - span) / 2 / step)
        sides = [0, -_BESIDE_ROUTE, _BESIDE_ROUTE] if on_route else [0]
        for attempt in sorted(range(-most_tries, most_tries + 1), key=abs):
            middle = total / 2 + attempt * step
            first, centre, last = _points_at(
                line, lengths, middle + span * np.array([-1, 0, 1]) / 2
            )
            is_winding = math.dist(first, last) < _LEAST_STRAIGHTNESS * span
            is_bowed = math.dist(centre, (first + last) / 2) > _MOST_BOW * self._font_size
            if is_winding or is_bowed:
                continue
            # Text is never upside down.
            right, down = last - first if last[0] >= first[0] else first - last
            angle = math.atan2(down, right)
            below = np.array([-math.sin(angle), math.cos(angle)]) * self._font_size
            for side in sides:
                yield MapLabel(
                    text, centre + side * below, math.degrees(angle), is_on_route=on_route
                )

    def _is_repeat(self, label: MapLabel) -> bool:
        least_gap = _BETWEEN_REPEATS * self._font_size
        return any(
            other.text == label.text and math.dist(other.centre, label.centre) < least_gap
            for other in self.labels
        )

    def _place(self, label: MapLabel) -> bool:
        """Add a label if it has room. Say whether it had."""
        angle = math.radians(label.angle)
        half = np.array([math.cos(angle), math.sin(angle)]) * self._width_of(label.text) / 2
        ends = np.array([label.centre - half, label.centre + half])
        margin = _HALF_HEIGHT * self._font_size
        if (ends < margin).any() or (ends > self._frame.size - margin).any():
            return False
        cells = self._cells_near(ends, _HALF_HEIGHT)
        if not self._taken.isdisjoint(cells):
            return False
        self._taken |= cells
        self.labels.append(label)
        return True

    def _width_of(self, text: str) -> float:
        return len(text) * _CHARACTER_WIDTH * self._font_size

    def _cells_near(self, line: Floats, radius: float) -> set[complex]:
        """Return the cells within some font sizes of a line, each as one complex number."""
        cell = _CELL * self._font_size
        lengths = _lengths_along(line)
        samples = _points_at(line, lengths, np.arange(0, lengths[-1] + cell, cell))
        reach = round(radius / _CELL)
        steps = np.arange(-reach, reach + 1)
        offsets = (steps[:, None] + 1j * steps).ravel()
        offsets = offsets[np.abs(offsets) <= max(1, radius / _CELL)]
        centres = np.floor(samples / cell) @ [1, 1j]
        return set((centres[:, None] + offsets).ravel().tolist())


def _lengths_along(line: Floats) -> Floats:
    """Return how far each point of a line is from its first, along the line."""
    return np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())


def _points_at(line: Floats, lengths: Floats, wanted: Floats) -> Floats:
    """Return the points that lie some lengths along a line."""
    return np.column_stack([np.interp(wanted, lengths, values) for values in line.T])


def middle_of(line: Floats, span: float) -> Floats:
    """Return the two ends of a piece of this length in the middle of a line, if it is so long."""
    lengths = _lengths_along(line)
    return _points_at(line, lengths, (lengths[-1] + np.array([-span, span])) / 2)
