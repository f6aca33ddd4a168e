"""The picture of a chart: its points and links, beside a table of the route's steps."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes

from graphmodels.modeling.costs import CostRules
from graphmodels.text import printable
from graphmodels.views.chart import Chart
from graphmodels.views.listing import STEP_GAP, STEP_HEADINGS, abridged, listed_steps
from graphmodels.views.palette import SOFT
from graphmodels.views.plots import styles
from graphmodels.views.plots.canvas import FULL_CHANNEL, Canvas
from graphmodels.views.plots.links import draw_links
from graphmodels.views.plots.styles import CENTRED, PT_PER_INCH, SEE_THROUGH_BOX, ZOrder
from graphmodels.views.scene import Scene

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
#: In diameters. Starts and goals move this far up and left, so that they hide no distance.
_END_SHIFT = 0.42

#: In a chart with no labels, the points of a route are still named if it has no more than this.
_MOST_ROUTE_POINTS_NAMED = 20
# In pt.
_FONT = 8
_SMALL_FONT = 7
_HALF_CHARACTER_WIDTH = 2.4
_GAP_BESIDE_POINT = 4
_GAP_ABOVE_POINT = 7
#: A distance fits into its point if its font size times its length is no more than this.
_ROOM_FOR_DISTANCE = 30

#: The frame round a point on a best route is this much wider than the point.
_FRAME_PER_DIAMETER = 1.2

_MOST_STEPS = 30
# In characters.
_LONGEST_NAME = 30
_LONGEST_MOVE = 24
_LONGEST_STATE = 44


def draw_diagram(canvas: Canvas) -> None:
    """Draw the scene's chart. Each point has the colour of its least distance in any layer."""
    scene = canvas.scene
    chart = Chart.of(scene)
    panel, units_per_inch = _add_panel(canvas, chart)
    diameter = _point_diameter(chart)
    draw_links(canvas, panel, chart, point_diameter=diameter)
    _draw_points(canvas, panel, chart, diameter=diameter)
    _draw_labels(panel, chart, diameter=diameter)
    _draw_best_points(canvas, panel, chart, diameter=diameter)
    _draw_markers(canvas, panel, chart, diameter=diameter, units_per_inch=units_per_inch)
    quantity = "least distance" if scene.place.layer_names else "distance"
    canvas.add_colour_bar([panel], label=f"{quantity} from the start")
    if chart.remark:
        canvas.remarks.append(chart.remark)
    if scene.solution.found:
        canvas.side_text = _steps_table(scene)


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
    scene = canvas.scene
    colours = canvas.spot_colours(
        chart.distances,
        is_shown=chart.holds(scene.shown_ids),
        is_unproven=chart.holds(scene.unproven),
        shape="o",
    )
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
    if chart.is_labelled:
        for index in range(len(chart.spots)):
            _draw_name(panel, chart, index, diameter=diameter, font_size=_FONT)
            _draw_distance(panel, chart, index)
    elif len(chart.route) <= _MOST_ROUTE_POINTS_NAMED:
        for index in np.unique(chart.route[chart.route >= 0]).tolist():
            _draw_name(panel, chart, index, diameter=diameter, font_size=_SMALL_FONT)


def _draw_name(panel: Axes, chart: Chart, index: int, *, diameter: float, font_size: float) -> None:
    name = printable(chart.names[index][:_LONGEST_NAME])
    right, down = chart.name_sides[index]
    # How far the middle of the name is from the middle of the point, on either kind of side.
    sideways = diameter / 2 + _GAP_BESIDE_POINT + _HALF_CHARACTER_WIDTH * len(name)
    upright = diameter / 2 + _GAP_ABOVE_POINT
    x, y = chart.points[index]
    panel.annotate(
        name,
        xy=(x, y),
        xytext=(right * sideways, -down * upright),  # an offset's y grows upwards
        textcoords="offset points",
        **CENTRED,
        size=font_size,
        bbox=SEE_THROUGH_BOX,
        zorder=ZOrder.NAME,
    )


def _draw_distance(panel: Axes, chart: Chart, index: int) -> None:
    distance = chart.distances[index]
    if distance == np.inf:
        return
    text = _short_cost(chart.scene.graph._costs, distance)
    font_size = min(_FONT, _ROOM_FOR_DISTANCE / len(text))
    x, y = chart.points[index]
    panel.text(x, y, text, **CENTRED, size=font_size, zorder=ZOrder.DISTANCE)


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


def _steps_table(scene: Scene) -> str:
    """Return a table of each move, the state that it leads to, and the cost so far."""
    rows = [STEP_HEADINGS]
    for step in abridged(listed_steps(scene), most=_MOST_STEPS, gap=STEP_GAP):
        rows.append(
            step._replace(move=step.move[:_LONGEST_MOVE], state=step.state[:_LONGEST_STATE])
        )
    move_width = max(len(row.move) for row in rows)
    state_width = max(len(row.state) for row in rows)
    total_width = max(len(row.total) for row in rows)
    lines = []
    for row in rows:
        line = f"{row.move:{move_width}}  {row.state:{state_width}}  {row.total:>{total_width}}"
        lines.append(line.replace("\n", " "))
    heading, *body = lines
    rule = "-" * len(heading)
    return printable("\n".join([heading, rule, *body]))
