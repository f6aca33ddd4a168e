"""The picture of a chart: a street map or a diagram, beside a table of the route's steps."""

from __future__ import annotations

from graphmodels.text import printable
from graphmodels.views.chart import Chart
from graphmodels.views.directions import route_table
from graphmodels.views.listing import ListedStep, shortened
from graphmodels.views.plots.canvas import Canvas
from graphmodels.views.plots.diagram import draw_diagram
from graphmodels.views.plots.streets import draw_street_map

_MOST_STEPS = 30
# In characters.
_LONGEST_MOVE = 32
_LONGEST_STATE = 60


def draw_chart(canvas: Canvas) -> None:
    """Draw the scene's chart. Each point has the colour of its least distance in any layer."""
    scene = canvas.scene
    chart = Chart.of(scene)
    draw = draw_street_map if chart.is_street_map else draw_diagram
    panels = draw(canvas, chart)
    has_one_state_per_point = not scene.place.layer_names and scene.arrival_axis is None
    quantity = "distance" if has_one_state_per_point else "least distance"
    canvas.add_colour_bar(panels, label=f"{quantity} from the start")
    if chart.remark:
        canvas.remarks.append(chart.remark)
    if scene.solution.found:
        canvas.side_text = _as_text(route_table(scene, most=_MOST_STEPS))


def _as_text(table: list[ListedStep]) -> str:
    """Set a table in columns, with a rule under its headings."""
    rows = []
    for move, state, total in table:
        short_move = shortened(move, most=_LONGEST_MOVE)
        rows.append(ListedStep(short_move, shortened(state, most=_LONGEST_STATE), total))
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
