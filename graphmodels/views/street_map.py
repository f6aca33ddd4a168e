"""A chart as a street map: its links as lines, which of them are one-way, and whole streets."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.places.attribute_texts import joined
from graphmodels.views.chart import Chart

#: Two links between the same points are one line if the sums of their bends agree this well.
_SAME_LINE_DECIMALS = 3
#: As in a town whose streets form a grid.
_MOST_STREETS_PER_POINT = 2
#: A node such as 25345665 has a number from a database, which tells a reader nothing.
_LONG_NUMBER = re.compile(r"-?\d{6,}")


class LinkStyle(IntEnum):
    """How a link is drawn. `web/link_shapes.js` has the same numbers."""

    #: An earlier link has the same line, as the other direction of a two-way street does.
    REPEAT = 0
    ONE_WAY = 1
    TWO_WAY = 2


class Stretch(NamedTuple):
    """Links of one street that follow each other. Its name is written along them."""

    #: The index of the point at which it begins.
    start: int
    links: list[int]


@dataclass(frozen=True)
class StreetMap:
    """What all drawings of a street map share."""

    chart: Chart

    @cached_property
    def link_styles(self) -> Array:
        """The `LinkStyle` of each link."""
        chart = self.chart
        sources, targets = chart.links.T
        lines = self._line_numbers()
        _, first_links = np.unique(lines, return_index=True)
        goes_up = np.isin(lines, lines[sources <= targets])
        goes_down = np.isin(lines, lines[sources >= targets])
        is_two_way = (goes_up & goes_down) | (not chart.directed)
        styles = np.full(len(lines), LinkStyle.REPEAT)
        styles[first_links] = np.where(
            is_two_way[first_links], LinkStyle.TWO_WAY, LinkStyle.ONE_WAY
        )
        return styles

    def _line_numbers(self) -> Array:
        """Return a number for each link, which those with the same line in any direction share."""
        bends = self.chart.bends
        sums = np.zeros((len(bends.counts), 2))
        np.add.at(sums, bends.owners, bends.points)
        keys = np.column_stack([np.sort(self.chart.links), sums.round(_SAME_LINE_DECIMALS)])
        order = np.lexsort(keys.T)
        is_new_line = np.diff(keys[order], axis=0, prepend=np.nan).any(axis=1)
        numbers = np.empty(len(keys), int)
        numbers[order] = is_new_line.cumsum()
        return numbers

    @cached_property
    def drawn_links(self) -> Array:
        return np.flatnonzero(self.link_styles != LinkStyle.REPEAT)

    def links_within(self, top_left: Floats, bottom_right: Floats) -> Array:
        """Return those of `drawn_links` that may pass through an area."""
        chart = self.chart
        ends = chart.points[chart.links]
        lows = ends.min(axis=1)
        highs = ends.max(axis=1)
        np.minimum.at(lows, chart.bends.owners, chart.bends.points)
        np.maximum.at(highs, chart.bends.owners, chart.bends.points)
        overlaps = ((lows <= bottom_right) & (highs >= top_left)).all(axis=1)
        return np.flatnonzero(overlaps & (self.link_styles != LinkStyle.REPEAT))

    def farther_ends(self, links: Array) -> Array:
        """Return, for each of some links, the point that gives it its colour."""
        sources, targets = self.chart.links[links].T
        distances = self.chart.distances
        return np.asarray(np.where(distances[sources] > distances[targets], sources, targets))

    @property
    def width_factor(self) -> float:
        """How wide to draw its lines: 1 for real streets, and less where many more lines meet."""
        lines_per_point = len(self.drawn_links) / len(self.chart.spots)
        crowding = max(1, lines_per_point / _MOST_STREETS_PER_POINT)
        return 1 / crowding**2  # more lines are also longer ones, so they cover far more

    @cached_property
    def extent(self) -> Floats:
        """The width and the height of all that is drawn."""
        return np.asarray(np.concatenate([self.chart.points, self.chart.bends.points]).max(axis=0))

    def line_of(self, link: int) -> Floats:
        """Return the points of a link, from its source to its target."""
        ends: Floats = self.chart.points[self.chart.links[link]]
        if not self.chart.bends.counts[link]:
            return ends
        return np.concatenate([ends[:1], self.chart.bends.of(link), ends[1:]])

    def line_along(self, stretch: Stretch) -> Floats:
        pieces = [self.chart.points[[stretch.start]]]
        point = stretch.start
        for link in stretch.links:
            pieces.append(self._line_from(point, link)[1:])
            point = _other_end(self.chart.links[link].tolist(), point)
        return np.concatenate(pieces)

    def _line_from(self, point: int, link: int) -> Floats:
        line = self.line_of(link)
        source, _ = self.chart.links[link]
        return line if point == source else line[::-1]

    @cached_property
    def route_lines(self) -> list[Floats]:
        """The line of the route. It breaks wherever a point is not drawn."""
        chart = self.chart
        lines: list[list[Floats]] = []
        previous = -1
        # No link leads to the start.
        for point, link in zip(chart.route, [-1, *chart.route_links], strict=False):
            if link >= 0:
                lines[-1].append(self._line_from(previous, link)[1:])
            elif point >= 0 and previous >= 0:
                lines[-1].append(chart.points[[point]])
            elif point >= 0:
                lines.append([chart.points[[point]]])
            previous = point
        return [np.concatenate(pieces) for pieces in lines]

    def street_of(self, link: int) -> str:
        return joined(self.chart.street_names.at(link))

    def label_of(self, point: int) -> str:
        """Return what to write beside a point, or ""."""
        title = joined(self.chart.titles.at(point))
        name = self.chart.names[point]
        if title or _LONG_NUMBER.fullmatch(name):
            return title
        return name

    @cached_property
    def stretches(self) -> list[Stretch]:
        """All links that have a name, joined into stretches."""
        names = self.chart.street_names
        links_by_street = defaultdict(list)
        for link in self.drawn_links.tolist():
            links_by_street[names.at(link)].append(link)
        links_by_street.pop((), None)
        ends = self.chart.links.tolist()
        return [
            stretch for links in links_by_street.values() for stretch in _stretches_of(links, ends)
        ]


def _other_end(ends: list[int], point: int) -> int:
    source, target = ends
    return target if point == source else source


def _stretches_of(links: list[int], ends: list[list[int]]) -> Iterator[Stretch]:
    """Join the links of one street. `ends` has the two points of every link of the chart."""
    unused_at: dict[int, list[int]] = defaultdict(list)
    for link in links:
        for point in ends[link]:
            unused_at[point].append(link)
    # A stretch that began in the middle of a street would cover only one side of that point.
    dead_ends_first = sorted(unused_at, key=lambda point: len(unused_at[point]) != 1)
    for start in dead_ends_first:
        while unused_at[start]:
            stretch = Stretch(start, links=[])
            point = start
            while unused_at[point]:
                link = unused_at[point].pop()
                stretch.links.append(link)
                point = _other_end(ends[link], point)
                unused_at[point].remove(link)
            yield stretch
