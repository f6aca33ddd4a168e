"""The picture of a grid: which layers get a panel, and how the panels are arranged."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis as PanelAxis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from graphmodels.arrays import Array
from graphmodels.places.grid import Grid
from graphmodels.text import plural, printable
from graphmodels.views.plots.canvas import Canvas
from graphmodels.views.plots.layer import ALL_LAYERS, LayerPanel
from graphmodels.views.plots.styles import PT_PER_INCH
from graphmodels.views.scene import Scene

#: Up to this many layers are all drawn, whether or not the route visits them.
_FEW_LAYERS = 6
#: The most layers to draw of a route that goes through them one by one.
_MOST_PHASES = 16
#: More layers than this get one more panel that shows all at once, unless they are phases.
_MOST_LAYERS_WITHOUT_OVERVIEW = 2
#: The cells that are drawn on each side of a cut.
_MARGIN_CELLS = 2
_LONGEST_TICK_LABEL = 12  # characters

# An aspect is a height divided by a width. The cells of a grid beyond these limits are stretched.
_LEAST_ASPECT = 0.15
_MOST_ASPECT = 2.5
#: A few panels go in one row, unless they are this flat.
_FLAT_ASPECT = 0.4
_MOST_PANELS_IN_ONE_ROW = 3
#: Panels in several rows aim for a picture that is this many times as wide as it is high.
_PICTURE_PROPORTION = 1.8

# In inches.
_CELL_WIDTH = 0.24
_LEAST_PANEL_WIDTH = 2.5
_MOST_PANEL_WIDTH = 7.5
_LEAST_PICTURE_SIDE = 5
_MOST_PICTURE_WIDTH = 15
_MOST_PICTURE_HEIGHT = 13
_RULER_WIDTH = 0.35
_RULER_AND_TITLE_HEIGHT = 0.55


def draw_panels(canvas: Canvas) -> None:
    """Draw the grid once for each layer that is worth a panel."""
    scene = canvas.scene
    grid = scene.grid
    assert grid
    layers = _layers_to_draw(canvas)
    rows, cols = _window(scene, grid)
    true_aspect = len(rows) / len(cols)
    aspect = min(max(true_aspect, _LEAST_ASPECT), _MOST_ASPECT)
    across = _panels_across(len(layers), aspect)
    width = _panel_width(len(layers), across=across, col_count=len(cols), aspect=aspect)
    panels = canvas.add_panels(
        len(layers),
        across=across,
        width=width + _RULER_WIDTH,
        height=width * aspect + _RULER_AND_TITLE_HEIGHT,
    )
    cell_pt = PT_PER_INCH * width * min(1 / len(cols), aspect / len(rows))
    for panel, layer in zip(panels, layers, strict=True):
        panel.set_xlim(left=cols.start - 0.5, right=cols.stop - 0.5)
        panel.set_ylim(top=rows.start - 0.5, bottom=rows.stop - 0.5)
        LayerPanel(canvas, panel, grid, layer, cell_pt=cell_pt).draw()
        panel.set_aspect("equal" if aspect == true_aspect else "auto")
        _draw_rulers(panel, grid)
    canvas.add_colour_bar(panels, label="distance from the start")


def _layers_to_draw(canvas: Canvas) -> list[int | None]:
    """Return the layer of each panel, and say in the caption if some have none."""
    scene = canvas.scene
    if not scene.place.layer_names:
        return [0]
    reached = np.flatnonzero(np.bincount(scene.reached_layers)).tolist()
    layers = _single_layers(scene, reached)
    if len(layers) < scene.place.layer_count:
        canvas.remarks.append(_layers_remark(scene, drawn=len(layers), reached=len(reached)))
    are_hard_to_follow = len(reached) > _MOST_LAYERS_WITHOUT_OVERVIEW and not scene.is_in_phases
    if not layers or are_hard_to_follow:
        return [ALL_LAYERS, *layers]
    return list(layers)


def _single_layers(scene: Scene, reached: list[int]) -> list[int]:
    """Return the layers that get a panel of their own. Those of the route come first, in order."""
    is_step_shown = scene.shown[scene.solution.path]
    visited = list(dict.fromkeys(scene.route_layers[is_step_shown].tolist()))
    visited_or_reached = list(dict.fromkeys(visited + reached))
    if len(visited_or_reached) <= _FEW_LAYERS:
        return visited_or_reached
    if scene.is_in_phases and len(visited) <= _MOST_PHASES:
        return visited
    return []


def _layers_remark(scene: Scene, *, drawn: int, reached: int) -> str:
    all_layers = plural(scene.place.layer_count, "layer")
    if not drawn:
        return f"Of {all_layers}, it shows all at once."
    which = "that the route visits" if drawn < reached else "that are reached"
    if scene.cut:
        which += " inside the cut"
    return f"Of {all_layers}, it shows the {drawn:,} {which}."


def _window(scene: Scene, grid: Grid) -> tuple[range, range]:
    """Return the rows and the columns to draw: all, or those around a cut or a partial graph."""
    height, width = grid.shape
    is_whole = not scene.cut and not scene.graph.partial
    if is_whole or not scene.shown.any():
        return range(height), range(width)
    rows, cols = grid.cells(scene.shown_ids)
    return _range_around(rows, limit=height), _range_around(cols, limit=width)


def _range_around(indices: Array, *, limit: int) -> range:
    first = int(indices.min()) - _MARGIN_CELLS
    last = int(indices.max()) + _MARGIN_CELLS
    return range(max(0, first), min(limit, last + 1))


def _panels_across(count: int, aspect: float) -> int:
    """Return how many panels go in a row."""
    if count <= _MOST_PANELS_IN_ONE_ROW and aspect > _FLAT_ASPECT:
        return count
    # The picture is `across` panel widths wide, and `count / across * aspect` of them high.
    ideal = math.ceil(math.sqrt(_PICTURE_PROPORTION * count * aspect))
    down = math.ceil(count / ideal)
    return math.ceil(count / down)  # this makes the rows as even as they can be


def _panel_width(count: int, *, across: int, col_count: int, aspect: float) -> float:
    """Return a width that gives each cell room, within the limits of a panel and of the picture."""
    wanted = max(_LEAST_PANEL_WIDTH, _CELL_WIDTH * col_count)
    fits_across = _MOST_PICTURE_WIDTH / across
    fits_down = _MOST_PICTURE_HEIGHT * across / count / aspect
    width = min(wanted, _MOST_PANEL_WIDTH, fits_across, fits_down)
    least = _LEAST_PICTURE_SIDE / across / max(1, aspect)
    return max(width, least)


def _draw_rulers(panel: Axes, grid: Grid) -> None:
    row_names, col_names = grid.rulers()
    _name_ticks(panel.yaxis, row_names)
    _name_ticks(panel.xaxis, col_names)
    panel.tick_params(length=2, labelsize=7)
    if not grid.declared:  # `row` and `col` need no label
        panel.set_xlabel(grid.names[-1])
        if len(grid.names) > 1:
            panel.set_ylabel(grid.names[0])


def _name_ticks(axis: PanelAxis, names: list[str]) -> None:
    name_at: dict[float, str] = dict(enumerate(names))

    def tick_label(position: float, _tick_number: int | None) -> str:
        name = name_at.get(position, "")  # matplotlib also asks for ticks beyond the grid
        return printable(name[:_LONGEST_TICK_LABEL])

    axis.set_major_locator(MaxNLocator(nbins=6, integer=True, min_n_ticks=1))
    axis.set_major_formatter(FuncFormatter(tick_label))
