"""The links of a chart, with their arrows and texts, and the route along them."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from graphmodels.arrays import Array, Floats
from graphmodels.text import printable
from graphmodels.views.chart import Chart
from graphmodels.views.palette import FAINT, ROUTE, SOFT
from graphmodels.views.plots.canvas import Canvas
from graphmodels.views.plots.styles import (
    CENTRED,
    ROUTE_LINE,
    SEE_THROUGH_BOX,
    SOLID_BOX,
    Style,
    ZOrder,
)

#: From this many links, they are drawn thinner.
_MANY_LINKS = 3000
#: Arrows are slow to draw, and a chart with more links than this has no room for them.
_MOST_ARROWS = 400
_LINK_ARROW: Style = {"arrowstyle": "-|>", "color": SOFT, "linewidth": 0.7}
_ROUTE_ARROW: Style = {"arrowstyle": "-|>", "color": ROUTE, "linewidth": 2}

_TEXT: Style = CENTRED | {"color": SOFT, "size": 6}
_LONGEST_TEXT = 30  # characters
# How far along a link its text goes. With a link each way, each text is nearer its own arrowhead.
_HALFWAY = 0.5
_NEARER_THE_HEAD = 0.62
# In pt, from the rim of a point.
_GAP_TO_ARROWHEAD = 1
_GAP_TO_LOOP_TEXT = 6


def draw_links(canvas: Canvas, panel: Axes, chart: Chart, *, point_diameter: float) -> None:
    radius = point_diameter / 2
    segments = list(chart.points[chart.links])
    width = 0.3 if len(chart.links) >= _MANY_LINKS else 0.9
    panel.add_collection(LineCollection(segments, colors=FAINT, lw=width, zorder=ZOrder.LINK))
    canvas.draw_line(panel, ROUTE_LINE, _route_points(chart))
    if len(chart.links) <= _MOST_ARROWS:
        _draw_all_arrows(panel, chart, radius=radius)
    _draw_texts(panel, chart, radius=radius)


def _route_points(chart: Chart) -> Floats:
    """Return the route's points, with NaN for each that is not drawn."""
    points: Floats = chart.points[chart.route]
    points[chart.route < 0] = np.nan
    return points


def _draw_all_arrows(panel: Axes, chart: Chart, *, radius: float) -> None:
    ends_at_rim = {"shrinkB": radius + _GAP_TO_ARROWHEAD}
    if chart.directed:
        style = _LINK_ARROW | ends_at_rim
        _draw_arrows(panel, chart.points, chart.links, style=style, zorder=ZOrder.LINK_ARROW)
    moves = np.column_stack([chart.route[:-1], chart.route[1:]])[:_MOST_ARROWS]
    style = _ROUTE_ARROW | ends_at_rim
    _draw_arrows(panel, chart.points, moves, style=style, zorder=ZOrder.ROUTE)


def _draw_arrows(panel: Axes, points: Floats, pairs: Array, *, style: Style, zorder: float) -> None:
    """Draw an arrow for each pair of indices, from its first point to its second."""
    for tail, head in pairs:
        are_both_drawn = tail >= 0 and head >= 0
        if are_both_drawn and tail != head:
            panel.annotate(
                "", xy=points[head], xytext=points[tail], arrowprops=style, zorder=zorder
            )


def _draw_texts(panel: Axes, chart: Chart, *, radius: float) -> None:
    """Write what each link is. A loop has no line, so its text goes above its point."""
    texts_between = _texts_by_ends(chart)
    for (tail, head), texts in texts_between.items():
        has_link_back = chart.directed and (head, tail) in texts_between
        share = _NEARER_THE_HEAD if has_link_back else _HALFWAY
        position = chart.points[tail] + share * (chart.points[head] - chart.points[tail])
        is_loop = tail == head
        rise = radius + _GAP_TO_LOOP_TEXT if is_loop else 0
        panel.annotate(
            printable(_joined(texts, is_loop=is_loop)),
            xy=position,
            xytext=(0, rise),
            textcoords="offset points",
            **_TEXT,
            bbox=SEE_THROUGH_BOX if is_loop else SOLID_BOX,
            zorder=ZOrder.LINK_TEXT,
        )


def _texts_by_ends(chart: Chart) -> dict[tuple[int, int], list[str]]:
    """Gather the texts of parallel links, which are drawn on top of each other."""
    texts: dict[tuple[int, int], list[str]] = {}
    if not chart.link_texts:
        return texts
    for link, text in zip(chart.links.tolist(), chart.link_texts, strict=True):
        tail, head = link if chart.directed else sorted(link)
        texts.setdefault((tail, head), []).append(text[:_LONGEST_TEXT])
    return texts


def _joined(texts: list[str], *, is_loop: bool) -> str:
    """Give each parallel link a line. A single link gets a line for each of its attributes."""
    if is_loop:
        texts = [f"loop: {text}" for text in texts]
    joined = "\n".join(texts).strip()
    if len(texts) == 1:
        return joined.replace(", ", "\n")
    return joined
