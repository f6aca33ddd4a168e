"""The picture of a diagram: discs joined by straight lines, with names and distances."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes

from graphmodels.modeling.costs import CostRules
from graphmodels.text import printable
from graphmodels.views.chart import Chart
from graphmodels.views.palette import SOFT
from graphmodels.views.plots import styles
from graphmodels.views.plots.canvas import FULL_CHANNEL, Canvas
from graphmodels.views.plots.links import draw_links
from graphmodels.views.plots.styles import CENTRED, PT_PER_INCH, SEE_THROUGH_BOX, Style, ZOrder

#: A chart with no more points than this is drawn small.
_MOST_POINTS_OF_SMALL_CHART = 6
# In inches.
_SMALL_CHART_SIDE = 4
_CHART_SIDE = 6.5
_LEAST_PANEL_SIDE = 2.5
# As shares of the chart's longer side.
_MARGIN_FOR_NAMES = 0.07
_PLAIN_MARGIN = 0.03

# The diameters of points, in pt. Those with no labels share the area of one large disc.
_LABELLED_DIAMETER = 22
_SHARED_DIAMETER = 130
_LEAST_DIAMETER = 2.4
#: A point that is no larger has no rim, and lies under the route.
_SMALL_DIAMETER = 4
#: The marker of the cut's centre fits around a point of this diameter, and grows with larger ones.
_DIAMETER_INSIDE_CENTRE_MARKER = 10.5
#: In diameters. Starts and goals move this far up and left, so that they hide no name.
_END_SHIFT = 0.42

#: In a chart with no labels, the points of a route are still named if it has no more than this.
_MOST_ROUTE_POINTS_NAMED = 20
_NAME: Style = CENTRED | {"size": 8}
_SMALL_NAME: Style = CENTRED | {"size": 7}
_DISTANCE: Style = CENTRED | {"size": 7, "color": SOFT}
# In pt.
_HALF_CHARACTER_WIDTH = 2.4
_GAP_BESIDE_POINT = 4
_GAP_ABOVE_POINT = 7
_LINE_HEIGHT = 9.5

#: The frame round a point on a best route is this much wider than the point.
_FRAME_PER_DIAMETER = 1.2

_LONGEST_NAME = 30  # characters
#: If no name has more characters than this, each is written inside its point.
_LONGEST_NAME_INSIDE = 3


def draw_diagram(canvas: Canvas, chart: Chart) -> list[Axes]:
    panel, units_per_inch = _add_panel(canvas, chart)
    diameter = _point_diameter(chart)
    draw_links(canvas, panel, chart, point_diameter=diameter)
    _draw_points(canvas, panel, chart, diameter=diameter)
    _draw_labels(panel, chart, diameter=diameter)
    _draw_best_points(canvas, panel, chart, diameter=diameter)
    _draw_markers(canvas, panel, chart, diameter=diameter, units_per_inch=units_per_inch)
    return [panel]


def _add_panel(canvas: Canvas, chart: Chart) -> tuple[Axes, float]:
    """Add a panel with the chart in its middle. Also return the chart's units in one inch."""
    # Each of these arrays holds a width and a height.
    extent = chart.points.max(axis=0)
    with_margins = extent + 2 * _margin(chart)
    is_small = len(chart.spots) <= _MOST_POINTS_OF_SMALL_CHART
    longer_inches = _SMALL_CHART_SIDE if is_small else _CHART_SIDE
    longer_units = with_margins.max()
    inches = np.maximum(with_margins * longer_inches / longer_units, _LEAST_PANEL_SIDE)
    in_view = inches * longer_units / longer_inches

    left, top = extent / 2 - in_view / 2
    right, bottom = extent / 2 + in_view / 2
    width, height = inches
    [panel] = canvas.add_panels(1, across=1, width=width, height=height)
    panel.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    panel.set_axis_off()
    return panel, longer_units / longer_inches


def _margin(chart: Chart) -> float:
    longer_side = float(chart.points.max())
    if chart.is_labelled:
        return _MARGIN_FOR_NAMES * max(longer_side, 1)  # a single point has no extent
    return _PLAIN_MARGIN * longer_side


def _point_diameter(chart: Chart) -> float:
    if chart.is_labelled:
        return _LABELLED_DIAMETER
    return max(_LEAST_DIAMETER, _SHARED_DIAMETER / math.sqrt(len(chart.spots)))


def _draw_points(canvas: Canvas, panel: Axes, chart: Chart, *, diameter: float) -> None:
    colours = canvas.point_colours(chart)
    is_small = diameter <= _SMALL_DIAMETER
    panel.scatter(
        chart.points[:, 0],
        chart.points[:, 1],
        s=diameter**2,
        c=colours / FULL_CHANNEL,
        edgecolors=SOFT,
        linewidths=0 if is_small else 0.6,
        zorder=ZOrder.SMALL_POINT if is_small else ZOrder.POINT,
    )


def _draw_best_points(canvas: Canvas, panel: Axes, chart: Chart, *, diameter: float) -> None:
    points = chart.points[chart.holds(canvas.scene.on_best_routes)]
    scale = _FRAME_PER_DIAMETER * diameter / styles.BEST_MARKER.style["markersize"]
    canvas.draw_markers(panel, styles.BEST_MARKER, points, scale=scale)


def _draw_labels(panel: Axes, chart: Chart, *, diameter: float) -> None:
    """Write each point's name and distance. With too many points, name only a short route's."""
    names = [printable(name[:_LONGEST_NAME]) for name in chart.names]
    if not chart.is_labelled:
        if len(chart.route) <= _MOST_ROUTE_POINTS_NAMED:
            for index in np.unique(chart.route[chart.route >= 0]).tolist():
                lines = [(names[index], _SMALL_NAME)]
                _draw_beside(panel, chart, index, lines, diameter=diameter)
        return

    # Only a name is ever written inside a point, since a reader takes any text there for one.
    names_fit_inside = max(map(len, names)) <= _LONGEST_NAME_INSIDE
    for index, (name, distance) in enumerate(zip(names, chart.distances, strict=True)):
        lines = []
        if names_fit_inside:
            panel.annotate(name, xy=tuple(chart.points[index]), **_NAME, zorder=ZOrder.NAME)
        else:
            lines.append((name, _NAME))
        if distance < np.inf:
            lines.append((f"d={_short_cost(chart.scene.graph._costs, distance)}", _DISTANCE))
        _draw_beside(panel, chart, index, lines, diameter=diameter)


def _draw_beside(
    panel: Axes, chart: Chart, index: int, lines: list[tuple[str, Style]], *, diameter: float
) -> None:
    """Write texts one below another, on the side of a point that the chart gives."""
    right, down = chart.name_sides[index]
    half_height = (len(lines) - 1) * _LINE_HEIGHT / 2
    top = down * (diameter / 2 + _GAP_ABOVE_POINT + half_height) - half_height
    x, y = chart.points[index]
    for row, (text, style) in enumerate(lines):
        sideways = diameter / 2 + _GAP_BESIDE_POINT + _HALF_CHARACTER_WIDTH * len(text)
        drop = top + row * _LINE_HEIGHT
        panel.annotate(
            text,
            xy=(x, y),
            xytext=(right * sideways, -drop),  # an offset's y grows upwards
            textcoords="offset points",
            **style,
            bbox=SEE_THROUGH_BOX,
            zorder=ZOrder.NAME,
        )


def _short_cost(rules: CostRules, cost: float) -> str:
    """Write a whole cost in full, and any other with four digits."""
    return f"{cost:.15g}" if rules.whole else f"{cost:.4g}"


def _draw_markers(
    canvas: Canvas, panel: Axes, chart: Chart, *, diameter: float, units_per_inch: float
) -> None:
    """Mark the starts, the goals and the centre of the cut."""
    scene = canvas.scene
    shift = 0.0
    if chart.is_labelled:
        shift = diameter * _END_SHIFT * units_per_inch / PT_PER_INCH
    starts = chart.points[chart.holds(scene.graph.starts)]
    goals = chart.points[chart.holds(scene.goals)]
    canvas.draw_markers(panel, styles.START_MARKER, starts - shift)
    canvas.draw_markers(panel, styles.GOAL_MARKER, goals - shift)
    if scene.centre is not None:
        centre = chart.points[chart.holds(np.array([scene.centre]))]
        scale = max(1, diameter / _DIAMETER_INSIDE_CENTRE_MARKER)
        canvas.draw_markers(panel, styles.CENTRE_MARKER, centre, scale=scale)
