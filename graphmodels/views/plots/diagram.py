"""A graph that is on no grid: its chart, beside the steps of its route."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from graphmodels.arrays import Array
from graphmodels.text import printable
from graphmodels.views.chart import Chart
from graphmodels.views.listing import abridged, itinerary
from graphmodels.views.palette import FAINT, ROUTE, SOFT
from graphmodels.views.plots.plate import CENTRED, Plate

_STEPS = 30
_BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
_VEIL = _BACKING | {"alpha": 0.45}  # for text beside a node, where an arrowhead may lie under it


def draw_diagram(plate: Plate) -> None:
    scene, chart = plate.scene, Chart.of(plate.scene)
    right, bottom = chart.points.max(axis=0)
    margin = 0.07 * max(right, bottom, 1) if chart.few else 0.03 * max(right, bottom)
    side = 4 if len(chart.spots) <= 6 else 6.5
    shape = np.array([right, bottom]) + 2 * margin
    width, height = np.maximum(shape * side / shape.max(), 2.5)
    [panel] = plate.panels(1, 1, width, height)
    middle, half = np.array([right, bottom]) / 2, np.array([width, height]) * shape.max() / side / 2
    (left, top), (right, bottom) = middle - half, middle + half
    panel.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    panel.set_axis_off()
    size = 22 if chart.few else max(2.4, 130 / len(chart.spots) ** 0.5)
    _draw_links(plate, panel, chart, size)
    _draw_points(plate, panel, chart, size, inch=shape.max() / side)
    plate.colour_bar([panel], least=bool(scene.place.layer_names))
    plate.remarks += filter(None, [chart.remark])
    if scene.solution.found:
        plate.aside = _steps(plate)


def _draw_links(plate: Plate, panel: Axes, chart: Chart, size: float) -> None:
    points, links = chart.points, chart.links
    thin = 0.9 if len(links) < 3000 else 0.3
    panel.add_collection(LineCollection(list(points[links]), colors=FAINT, lw=thin, zorder=1))
    route = chart.places(plate.scene.solution.path)
    plate.line(panel, "route", np.where(route[:, None] >= 0, points[route], np.nan))

    def arrows(pairs: Array, colour: str, width: float) -> None:
        style = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkB": size / 2 + 1}
        for tail, head in pairs[(pairs[:, 0] != pairs[:, 1]) & (pairs >= 0).all(axis=1)]:
            panel.annotate("", points[head], points[tail], arrowprops=style, zorder=1 + width / 2)

    if len(links) <= 400:
        arrows(links if chart.directed else links[:0], SOFT, 0.7)
        arrows(np.column_stack([route[:-1], route[1:]])[:400], ROUTE, 2)
    between: dict[tuple[int, ...], list[str]] = {}
    for link, text in zip(links.tolist(), chart.texts, strict=False):
        between.setdefault(tuple(link if chart.directed else sorted(link)), []).append(text[:30])
    for (tail, head), texts in between.items():
        share = 0.62 if chart.directed and (head, tail) in between else 0.5  # nearer its own arrow
        at = points[tail] + share * (points[head] - points[tail])
        words = "\n".join(f"loop: {text}" if tail == head else text for text in texts).strip()
        words = words.replace(", ", "\n") if len(texts) == 1 else words
        offset = 0, (size / 2 + 6) * (tail == head)
        style = CENTRED | {"color": SOFT, "size": 6, "zorder": 2.5}
        style["bbox"] = _VEIL if tail == head else _BACKING
        panel.annotate(printable(words), at, offset, textcoords="offset points", **style)


def _draw_points(plate: Plate, panel: Axes, chart: Chart, size: float, inch: float) -> None:
    scene, points = plate.scene, chart.points
    least, few = chart.least(scene.distances, scene.reached), chart.few
    shown, pending = chart.holds(np.flatnonzero(scene.shown)), chart.holds(scene.pending)
    colours = plate.colours(least, shown, pending, "o") / 255
    rim: Any = {"edgecolors": SOFT, "linewidths": 0.6 if size > 4 else 0}
    panel.scatter(
        points[:, 0], points[:, 1], size**2, colours, zorder=3 if size > 4 else 1.5, **rim
    )
    route = chart.places(scene.solution.path)
    named = set(route.tolist()) - {-1} if len(route) <= 20 else set()
    for spot in range(len(points)) if few else sorted(named):
        x, y = points[spot]
        style = CENTRED | {"size": 8 if few else 7, "bbox": _VEIL, "zorder": 5}
        name, (right, down) = printable(chart.names[spot][:30]), chart.sides[spot]
        offset = right * (size / 2 + 4 + 2.4 * len(name)), -down * (size / 2 + 7)
        panel.annotate(name, (x, y), offset, textcoords="offset points", **style)
        if few and np.isfinite(least[spot]):
            text = (
                f"{scene.graph._costs.plain(least[spot]):.{15 if scene.graph._costs.whole else 4}g}"
            )
            panel.text(x, y, text, size=min(8, 30 / len(text)), zorder=4, **CENTRED)
    aside = few * size * 0.42 * inch / 72
    plate.dots(panel, "start state", points[chart.holds(scene.graph.starts)] - aside)
    plate.dots(panel, "goal state", points[chart.holds(scene.goals)] - aside)
    if scene.cut and scene.cut.centre is not None:
        centre = points[chart.holds(np.array([scene.cut.centre]))]
        plate.dots(panel, "centre of the cut", centre, max(1, size / 10.5))


def _steps(plate: Plate) -> str:
    """A table of each move, the state that it leads to, and the cost so far."""
    rows = [(move[:24], to[:44], str(total)) for move, to, total in itinerary(plate.scene.solution)]
    rows = [("move", "state", "total"), *abridged(rows, _STEPS, ("...", "", ""))]
    move, state, total = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [f"{a:{move}}  {b:{state}}  {c:>{total}}" for a, b, c in rows]
    lines.insert(1, "-" * len(lines[0]))
    return printable("\n".join(line.replace("\n", " ") for line in lines))
