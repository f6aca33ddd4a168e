"""A grid: one panel a layer, with distances as colour and the route on top."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from graphmodels.arrays import Array
from graphmodels.places.grid import Grid
from graphmodels.text import plural, printable
from graphmodels.views import captions
from graphmodels.views.plots.boards import draw_ground, draw_symbols
from graphmodels.views.plots.plate import CENTRED, Plate
from graphmodels.views.scene import Scene

MAX_PANELS = 16
_FEW = 6  # up to so many reached layers are all drawn, on the route or not


def draw_panels(plate: Plate, grid: Grid) -> None:
    scene = plate.scene
    layers = _chosen_layers(plate)
    (top, bottom), (left, right) = _window(scene, grid)
    rows, cols = bottom - top, right - left
    height = min(max(rows / cols, 0.15), 2.5)  # of a panel, as a share of its width
    across = len(layers)
    if across > 3 or height <= 0.4:
        wanted = math.ceil((1.8 * len(layers) * height) ** 0.5)  # for a picture wider than tall
        across = math.ceil(len(layers) / math.ceil(len(layers) / wanted))  # with even rows
    width = min(max(2.5, 0.24 * cols), 7.5, 15 / across, 13 * across / len(layers) / height)
    width = max(width, 5 / across / max(1, height))
    panels = plate.panels(len(layers), across, width + 0.35, width * height + 0.55)
    points = 72 * width * min(1 / cols, height / rows)  # across one cell
    for panel, layer in zip(panels, layers, strict=True):
        panel.set(xlim=(left - 0.5, right - 0.5), ylim=(bottom - 0.5, top - 0.5))
        _draw_layer(plate, panel, grid, layer, points)
        panel.set_aspect("equal" if height == rows / cols else "auto")
        _draw_rulers(panel, grid)
    plate.colour_bar(panels, least=False)


def _chosen_layers(plate: Plate) -> list[int | None]:
    """The route's layers, then the other reached if they are few. None stands for all at once."""
    scene = plate.scene
    if not scene.place.layer_names:
        return [0]
    reached = np.flatnonzero(np.bincount(scene.reached_layers)).tolist()
    visited = list(dict.fromkeys(scene.route_layers[scene.shown[scene.solution.path]].tolist()))
    layers: list[int | None] = list(dict.fromkeys(visited + reached))
    if len(layers) > _FEW:
        layers = [*visited] if scene.in_phases and len(visited) <= MAX_PANELS else []
    if not layers or (len(reached) > 2 and not scene.in_phases):
        layers.insert(0, None)
    total = scene.place.layer_count
    if (drawn := len(set(layers) - {None})) < total:
        which = "that the route visits" if drawn < len(reached) else "that are reached"
        which += " inside the cut" if scene.cut else ""
        shown = f"the {drawn:,} {which}" if drawn else "all at once"
        plate.remarks.append(f"Of {plural(total, 'layer')}, it shows {shown}.")
    return layers


def _window(scene: Scene, grid: Grid) -> list[tuple[int, int]]:
    """The rows and the columns to draw: all, or those about a cut or a partial graph."""
    if not ((scene.cut or scene.graph.partial) and scene.shown.any()):
        return [(0, side) for side in grid.shape]
    sides = zip(grid.cells(np.flatnonzero(scene.shown)), grid.shape, strict=True)
    return [(max(0, int(at.min()) - 2), min(side, int(at.max()) + 3)) for at, side in sides]


def _draw_layer(plate: Plate, panel: Axes, grid: Grid, layer: int | None, points: float) -> None:
    scene, path = plate.scene, plate.scene.solution.path

    def own(ids: Array) -> Array:
        return ids if layer is None else ids[grid.layers(ids) == layer]

    def placed(ids: Array) -> Array:
        return np.column_stack(grid.cells(ids)[::-1]).astype(float)

    reached = scene.reached if layer is None else scene.reached[scene.reached_layers == layer]
    first = None if layer is None or not len(reached) else int(reached[0])
    texts, distances = scene.texts(grid, first), grid.least(scene.distances, reached)
    walls, pending = scene.walls(texts), grid.holds(own(scene.pending))
    shown = grid.holds(own(np.flatnonzero(scene.shown))) if scene.cut else walls
    colours = np.zeros((*grid.shape, 4), np.uint8)
    lit = ~walls | np.isfinite(distances) | pending
    colours[lit] = plate.colours(distances[lit], shown[lit], pending[lit])
    draw_ground(plate, panel, colours, walls, walls & lit)
    draw_symbols(plate, panel, texts, points)
    if grid.layer_names:
        name = "all layers, least distance" if first is None else grid.layer_label(first)
        panel.set_title(printable(name[:60]))

    here, route = np.isin(path, own(path)), placed(path)
    scale = min(1.2, max(0.45, points / 18))
    for kind, steps in (("route in other layers", ~here), ("route", here)):
        plate.line(panel, kind, _moves(route, steps[1:]), scale)
    scale = min(1.1, max(0.7, points / 22))
    if layer is not None and scene.in_phases:
        plate.dots(panel, "enters the layer", route[1:][here[1:] & ~here[:-1]], scale * 0.9)
    ends = {"start state": scene.graph.starts, "goal state": scene.goals}
    if scene.cut and scene.cut.centre is not None:
        plate.dots(panel, "centre of the cut", placed(own(np.array([scene.cut.centre]))), scale)
    for kind, ids in ends.items():
        cells = np.unique(placed(own(ids)), axis=0)
        lettered = [not scene.symbol(texts[int(y), int(x)]).bare for x, y in cells[:5000]]
        aside = 0.3 * (points > 14 and any(lettered))
        plate.dots(panel, kind, cells - aside, scale * (1 if len(cells) < 30 else 0.5))
    _draw_marks(plate, panel, here, points)


def _moves(route: Array, drawn: Array) -> Array:
    """The points of the moves to be `drawn`, with NaN between their runs."""
    steps = np.flatnonzero(np.append(drawn, False) | np.append(False, drawn))[: len(route)]
    breaks = np.flatnonzero(~drawn[steps[:-1]]) + 1
    return np.insert(route[steps], breaks, np.nan, axis=0)


def _draw_marks(plate: Plate, panel: Axes, here: Array, points: float) -> None:
    """An event is drawn in the layer that its step arrives in. One with no step is drawn in all."""
    scene = plate.scene
    marks = [mark for mark in scene.marks if mark.step is None or here[mark.step]]
    size = min(15, max(points, 14 if len(marks) < 60 else 4) * 0.6)
    given, name = scene.given, captions.events(scene)
    # Where the cell shows the mark's symbol already, a small one in its corner is enough.
    said = [mark for mark in marks if given is not None and given[mark[:2]] == mark.symbol]
    rest = [mark for mark in marks if given is None or given[mark[:2]] != mark.symbol]
    for some, shift, scale in ((said, 0.3, size / 16), (rest, 0, size / 7)):
        cells = np.array([(mark.col + shift, mark.row - shift) for mark in some]).reshape(-1, 2)
        plate.dots(panel, "event", cells, scale, name)
    style = CENTRED | {"size": size * 0.8, "weight": "bold", "zorder": 7, "clip_on": True}
    for mark in rest if size > 6 else ():
        panel.text(mark.col, mark.row, printable(mark.symbol), **style)


def _draw_rulers(panel: Axes, grid: Grid) -> None:
    for axis, values in zip((panel.yaxis, panel.xaxis), grid.rulers(), strict=True):
        texts = dict(enumerate(values))
        axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        axis.set_major_formatter(
            FuncFormatter(lambda at, _, t=texts: printable(t.get(at, "")[:12]))
        )
    panel.tick_params(length=2, labelsize=7)
    if not grid.declared:
        panel.set(**dict(zip(["xlabel", "ylabel"], grid.names[::-1], strict=False)))
