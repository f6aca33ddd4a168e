"""A notebook's drawing of a street map, in SVG. Lengths are in pixels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from graphmodels.arrays import Floats
from graphmodels.views import palette, svg
from graphmodels.views.chart import Chart
from graphmodels.views.map_labels import MapFrame, map_labels
from graphmodels.views.street_map import StreetMap
from graphmodels.views.svg_drawings import distance_colour

_LONGER_SIDE = 520
_LEAST_SIDE = 160
_MARGIN = 20
_FONT = 9
_OUTLINE_WIDTH = 1
_BEST_RADIUS = 4

#: A street's width is this share of the gap between usual neighbours, within these limits.
_STREET_WIDTH = 0.09
_THINNEST_STREET = 1
_WIDEST_STREET = 4
#: All nodes are drawn if usual neighbours are at least this far apart.
_LEAST_SCALE_FOR_NODES = 30

# These keep a notebook small. Streets of one shade are drawn as one shape.
_SHADES = 32
_MOST_LINKS = 8000


def street_map_svg(chart: Chart) -> str:
    streets = StreetMap(chart)
    scale = (_LONGER_SIDE - 2 * _MARGIN) / max(streets.extent.max(), 1)
    size = np.maximum(streets.extent * scale + 2 * _MARGIN, _LEAST_SIDE)
    frame = MapFrame(corner=(streets.extent - size / scale) / 2, scale=scale, size=size)
    street_width = float(np.clip(_STREET_WIDTH * scale, _THINNEST_STREET, _WIDEST_STREET))

    scene = chart.scene
    points = frame.to_picture(chart.points)
    shapes = [
        *_streets(streets, frame, width=max(_THINNEST_STREET, street_width * streets.width_factor)),
        *_nodes(chart, frame, radius=street_width),
        *(svg.route(frame.to_picture(line)) for line in streets.route_lines),
        *svg.rings(points[chart.holds(scene.on_best_routes)], radius=_BEST_RADIUS),
    ]
    for text, (x, y), angle, is_on_route in map_labels(streets, frame, font_size=_FONT):
        label = svg.label(text, x, y, font_size=_FONT)
        shapes.append(svg.on_map(label, x, y, angle=angle, is_bold=is_on_route))
    shapes += svg.starts(points[chart.holds(scene.graph.starts)])
    shapes += svg.goals(points[chart.holds(scene.goals)])
    width, height = size
    return svg.image(shapes, width=width, height=height)


def _streets(streets: StreetMap, frame: MapFrame, *, width: float) -> Iterator[str]:
    scene = streets.chart.scene
    links = streets.drawn_links[:_MOST_LINKS]
    lines = [frame.to_picture(streets.line_of(link)) for link in links.tolist()]
    yield svg.lines(lines, stroke=palette.FAINT, width=width + _OUTLINE_WIDTH)

    shade = (scene.farthest - scene.nearest) / _SHADES or 1
    distances = streets.chart.distances[streets.farther_ends(links)]
    lines_by_distance: dict[float, list[Floats]] = defaultdict(list)
    for line, distance in zip(lines, np.round(distances / shade) * shade, strict=True):
        lines_by_distance[distance].append(line)
    for distance, same_shade in lines_by_distance.items():
        yield svg.lines(same_shade, stroke=distance_colour(scene, distance), width=width)


def _nodes(chart: Chart, frame: MapFrame, *, radius: float) -> Iterator[str]:
    """Give the nodes. From afar, give only those that no street would show."""
    is_drawn = np.ones(len(chart.spots), bool)
    if frame.scale < _LEAST_SCALE_FOR_NODES:
        is_drawn[chart.links.ravel()] = False
    points = frame.to_picture(chart.points[is_drawn])
    for (x, y), distance in zip(points, chart.distances[is_drawn], strict=True):
        fill = distance_colour(chart.scene, distance)
        yield svg.disc(x, y, radius=radius, fill=fill, rim=palette.SOFT)
