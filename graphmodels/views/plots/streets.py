"""The picture of a street map, beside a table of the streets that the route follows."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.patheffects import withStroke

from graphmodels.arrays import Array, Floats
from graphmodels.text import printable
from graphmodels.views.chart import Chart
from graphmodels.views.map_labels import MapFrame, map_labels, middle_of
from graphmodels.views.palette import FAINT, INK, SOFT
from graphmodels.views.plots import styles
from graphmodels.views.plots.canvas import FULL_CHANNEL, Canvas
from graphmodels.views.plots.styles import CENTRED, PT_PER_INCH, ZOrder
from graphmodels.views.street_map import LinkStyle, StreetMap

# In pt.
_LONGER_SIDE = 7.5 * PT_PER_INCH
_LEAST_SIDE = 2.5 * PT_PER_INCH
_MARGIN = 18
_FONT = 6.5
_HALO_WIDTH = 2
_OUTLINE_WIDTH = 0.9
_ARROW_LENGTH = 4
_THINNEST_STREET = 0.5
_WIDEST_STREET = 3.5
#: Round a thinner street, an outline would hide the colour.
_THINNEST_WITH_OUTLINE = 1.2

# Each of these details is drawn if usual neighbours are at least so many pt apart.
_LEAST_SCALE_FOR_ARROWS = 24
_LEAST_SCALE_FOR_NODES = 24

#: A street's width, as a share of the gap between usual neighbours.
_STREET_WIDTH = 0.09
#: In street widths.
_NODE_DIAMETER = 1.5
#: A street with no outline has this share of the ink's colour, or the palest would not show.
_INK_SHARE = 0.2
#: A link has an arrow if its ends are at least this many arrows apart.
_LEAST_LINK_IN_ARROWS = 4
#: The two sides of an arrowhead of length 1 that points along the real axis to 0.
_ARROWHEAD = np.array([-1 + 0.6j, 0, -1 - 0.6j])
#: The frame round a point on a best route, as a share of its size in the legend.
_BEST_MARKER_SCALE = 0.4

#: A second panel shows the route or the cut if it can enlarge that by this factor,
_LEAST_ENLARGEMENT = 2.5
#: but by no more than brings usual neighbours so many pt apart.
_CLOSEST_SCALE = 45
#: The width and the height of each of two panels, as a share of what one alone would have.
_SHARE_OF_TWO = 0.8


def draw_street_map(canvas: Canvas, chart: Chart) -> list[Axes]:
    """Draw the whole map and, where the route or the cut is small on it, that part by itself."""
    streets = StreetMap(chart)
    frames = _frames(streets)
    width, height = frames[0].size / PT_PER_INCH
    panels = canvas.add_panels(len(frames), across=len(frames), width=width, height=height)
    for panel, frame in zip(panels, frames, strict=True):
        _draw_panel(canvas, panel, streets, frame)
    if len(frames) > 1:
        _frame_close_view(*panels)
    return panels


def _frames(streets: StreetMap) -> list[MapFrame]:
    extent = streets.extent
    scale = (_LONGER_SIDE - 2 * _MARGIN) / max(extent.max(), 1)
    size = np.maximum(extent * scale + 2 * _MARGIN, _LEAST_SIDE)
    whole = np.array([(0, 0), extent])
    alone = _frame_around(whole, size, most_scale=scale)
    subject = _subject_points(streets)
    if len(subject):
        close = _frame_around(subject, size * _SHARE_OF_TWO, most_scale=_CLOSEST_SCALE)
        if close.scale >= _LEAST_ENLARGEMENT * alone.scale:
            return [_frame_around(whole, close.size, most_scale=scale), close]
    return [alone]


def _subject_points(streets: StreetMap) -> Floats:
    """Return the points of the cut if it lies around a state, and else those of the route."""
    chart = streets.chart
    if chart.scene.centre is not None:
        return np.asarray(chart.points[chart.holds(chart.scene.shown_ids)])
    return np.concatenate([np.zeros((0, 2)), *streets.route_lines])


def _frame_around(points: Floats, size: Floats, *, most_scale: float) -> MapFrame:
    room = size - 2 * _MARGIN
    units_per_pt = max((np.ptp(points, axis=0) / room).max(), 1 / most_scale)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return MapFrame(corner=middle - size * units_per_pt / 2, scale=1 / units_per_pt, size=size)


def _frame_close_view(whole: Axes, close: Axes) -> None:
    """Outline the close view, and mark its area on the whole map."""
    left, right = close.get_xlim()
    bottom, top = close.get_ylim()
    xs = [left, right, right, left, left]
    ys = [top, top, bottom, bottom, top]
    whole.plot(xs, ys, color=INK, linewidth=0.8, zorder=ZOrder.NAME)
    close.plot(xs, ys, color=INK, linewidth=0.8, zorder=ZOrder.NAME, clip_on=False)


def _draw_panel(canvas: Canvas, panel: Axes, streets: StreetMap, frame: MapFrame) -> None:
    left, top = frame.corner
    right, bottom = frame.far_corner
    panel.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    panel.set_axis_off()

    colours = canvas.point_colours(streets.chart)
    width = float(np.clip(_STREET_WIDTH * frame.scale, _THINNEST_STREET, _WIDEST_STREET))
    line_width = max(_THINNEST_STREET, width * streets.width_factor)
    _draw_streets(panel, streets, frame, colours=colours, width=line_width)
    if frame.scale >= _LEAST_SCALE_FOR_ARROWS:
        _draw_arrows(panel, streets, frame)
    _draw_nodes(panel, streets.chart, frame, colours=colours, diameter=_NODE_DIAMETER * width)
    for line in streets.route_lines:
        canvas.draw_line(panel, styles.ROUTE_LINE, line)
    _draw_labels(panel, streets, frame)
    _draw_markers(canvas, panel, streets.chart)


def _draw_streets(
    panel: Axes, streets: StreetMap, frame: MapFrame, *, colours: Array, width: float
) -> None:
    links = streets.links_within(frame.corner, frame.far_corner)
    lines = [streets.line_of(link) for link in links.tolist()]
    fills = colours[streets.farther_ends(links)] / FULL_CHANNEL
    style: styles.Style = {"capstyle": "round", "joinstyle": "round", "zorder": ZOrder.LINK}
    if width >= _THINNEST_WITH_OUTLINE:
        panel.add_collection(
            LineCollection(lines, colors=FAINT, lw=width + _OUTLINE_WIDTH, **style)
        )
    else:
        fills += (to_rgba_array(INK) - fills) * _INK_SHARE
    panel.add_collection(LineCollection(lines, colors=fills, lw=width, **style))


def _draw_arrows(panel: Axes, streets: StreetMap, frame: MapFrame) -> None:
    """Draw an arrowhead in the middle of each one-way link that has room for it."""
    length = _ARROW_LENGTH / frame.scale
    links = streets.links_within(frame.corner, frame.far_corner)
    arrowheads = []
    for link in links[streets.link_styles[links] == LinkStyle.ONE_WAY].tolist():
        line = streets.line_of(link)
        if np.linalg.norm(line[-1] - line[0]) < _LEAST_LINK_IN_ARROWS * length:
            continue
        # To multiply by a complex number both turns and scales.
        tail, tip = middle_of(line, length) @ [1, 1j]
        corners = tip + _ARROWHEAD * (tip - tail)
        arrowheads.append(np.column_stack([corners.real, corners.imag]))
    panel.add_collection(LineCollection(arrowheads, colors=SOFT, lw=0.7, zorder=ZOrder.LINK_ARROW))


def _draw_nodes(
    panel: Axes, chart: Chart, frame: MapFrame, *, colours: Array, diameter: float
) -> None:
    """Draw the nodes. From afar, draw only those that no street would show."""
    is_drawn = frame.shows(chart.points)
    if frame.scale < _LEAST_SCALE_FOR_NODES:
        is_drawn[chart.links.ravel()] = False
    xs, ys = chart.points[is_drawn].T
    fills = colours[is_drawn] / FULL_CHANNEL
    rim: styles.Style = {"edgecolors": SOFT, "linewidths": 0.4}
    panel.scatter(xs, ys, s=diameter**2, c=fills, **rim, zorder=ZOrder.SMALL_POINT)


def _draw_labels(panel: Axes, streets: StreetMap, frame: MapFrame) -> None:
    for label in map_labels(streets, frame, font_size=_FONT):
        x, y = frame.to_chart(label.centre)
        text = printable(label.text).replace("\n", " ")
        style: styles.Style = CENTRED | {
            "size": _FONT,
            "weight": "bold" if label.is_on_route else "normal",
            "rotation": -label.angle,
            "rotation_mode": "anchor",
            "zorder": ZOrder.NAME,
            "in_layout": False,
        }
        # The halo is a copy of its own, since an SVG holds a text with effects only as outlines.
        halo = withStroke(linewidth=_HALO_WIDTH, foreground="white")
        panel.text(x, y, text, **style).set(color="white", path_effects=[halo])
        panel.text(x, y, text, **style)


def _draw_markers(canvas: Canvas, panel: Axes, chart: Chart) -> None:
    scene = canvas.scene
    best = chart.points[chart.holds(scene.on_best_routes)]
    canvas.draw_markers(panel, styles.BEST_MARKER, best, scale=_BEST_MARKER_SCALE)
    canvas.draw_markers(panel, styles.START_MARKER, chart.points[chart.holds(scene.graph.starts)])
    canvas.draw_markers(panel, styles.GOAL_MARKER, chart.points[chart.holds(scene.goals)])
    if scene.centre is not None:
        centre = chart.points[chart.holds(np.array([scene.centre]))]
        canvas.draw_markers(panel, styles.CENTRE_MARKER, centre)
