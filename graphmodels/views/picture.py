"""One panel a layer, with distances as colour and the route on top."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from graphmodels.errors import missing_extra
from graphmodels.places.grid import Grid
from graphmodels.places.network import Nodes
from graphmodels.text import printable
from graphmodels.views.diagram import ROUTE, draw_network, draw_steps
from graphmodels.views.scene import Scene

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap
    from matplotlib.figure import Figure
    from matplotlib.image import AxesImage

MAX_PANELS = 16
_MAX_CELLS = 10**8
WALL, UNREACHED = "#2b2f36", "#f4f4f2"
COLOURS = ("#fdf6c9", "#b5e2b6", "#62bcc6", "#5b8fd0")  # light enough to write on
_LETTERED = 32  # the longest side at which cells have room for text


def write_picture(scene: Scene, path: Path) -> None:
    try:
        from matplotlib import rc_context
        from matplotlib.colors import LinearSegmentedColormap
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("a picture", "plot") from None
    with rc_context({"text.parse_math": False, "svg.fonttype": "none", "font.size": 9}):
        figure, title, place = Figure(layout="compressed"), printable(scene.title), scene.place
        ramp = LinearSegmentedColormap.from_list("distance", COLOURS).with_extremes(bad=UNREACHED)
        if isinstance(place, Grid) and math.prod(place.shape) <= _MAX_CELLS:
            title += _draw_layers(figure, scene, ramp)
        elif not (isinstance(place, Nodes) and draw_network(figure, scene.solution, place, ramp)):
            draw_steps(figure, scene.solution)
        figure.suptitle(title, fontsize=11)
        figure.savefig(path, dpi=130, bbox_inches="tight")


def _draw_layers(figure: Figure, scene: Scene, ramp: Colormap) -> str:
    """Return what the title should add."""
    from matplotlib.ticker import MaxNLocator

    count, (rows, cols) = int(scene.layers.max()) + 1, scene.grid.shape
    layers = _chosen_layers(scene)
    height = min(max(rows / cols, 0.15), 2.5)  # of a panel, as a share of its width
    across = (
        len(layers)
        if len(layers) <= 4 and height > 0.5
        else math.ceil((len(layers) * height) ** 0.5)
    )
    across = min(across, len(layers))
    down = math.ceil(len(layers) / across)
    width = min(max(3.0, 0.24 * cols), 7.5, 16 / across, 13 / down / height)
    width = max(width, 4.5 / across / max(1, height))
    figure.set_size_inches(
        max(5.5, across * (width + 0.35) + 1), down * (width * height + 0.55) + 0.5
    )
    panels = figure.subplots(down, across, squeeze=False).ravel()
    points = 72 * width * min(1 / cols, height / rows)  # across one cell
    for panel, layer in zip(panels, layers, strict=False):
        image = _draw_cells(panel, scene, layer, ramp)
        _draw_route(panel, scene, layer, points)
        _draw_text(panel, scene, layer, points)
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    for panel in panels[len(layers) :]:
        panel.set_axis_off()
    ticks = MaxNLocator(6, integer=scene.solution.graph.integral)
    figure.colorbar(image, ax=list(panels), label="distance from the start", ticks=ticks, pad=0.02)
    return f"\n{len(layers)} of {count} layers" if len(layers) < count else ""


def _chosen_layers(scene: Scene) -> list[int]:
    """All layers if they are few; otherwise those of the route, or failing that the reached."""
    count = int(scene.layers.max()) + 1
    if count <= MAX_PANELS:
        return list(range(count))
    visited = scene.route[0]
    reached = np.unique(scene.layers[np.isfinite(scene.distances)])
    layers = list(dict.fromkeys((visited if len(visited) else reached).tolist())) or [0]
    return layers if len(layers) <= MAX_PANELS else [*layers[: MAX_PANELS - 1], layers[-1]]


def _draw_cells(panel: Axes, scene: Scene, layer: int, ramp: Colormap) -> AxesImage:
    from matplotlib.colors import to_rgba

    ids, walls = np.flatnonzero(scene.layers == layer), scene.walls
    distances = scene.grid.least(scene.distances, ids)
    farthest = scene.distances.max(where=np.isfinite(scene.distances), initial=0) or 1
    slender = not 0.15 <= walls.shape[0] / walls.shape[1] <= 2.5
    image = panel.imshow(
        distances, ramp, vmin=0, vmax=farthest, aspect="auto" if slender else "equal"
    )
    # A wall that can be entered in this layer lets its distance shine through.
    shade = np.empty((*walls.shape, 4), np.float32)
    shade[:] = to_rgba(WALL)
    shade[..., 3] = walls * np.where(np.isfinite(distances), 0.6, 1)
    panel.imshow(shade, aspect="auto" if slender else "equal")
    panel.set_title(printable(scene.grid.layer_label(ids[0])))
    panel.tick_params(length=2, labelsize=7)
    return image


def _draw_route(panel: Axes, scene: Scene, layer: int, points: float) -> None:
    """The whole route faintly, and boldly the moves that end in this layer."""
    layers, rows, cols = scene.route
    if not len(layers):
        return
    here, width = layers == layer, min(3, max(0.9, points / 7))
    panel.plot(cols, rows, color=ROUTE, alpha=0.45, linewidth=width / 2, linestyle=":")
    ends = np.flatnonzero(here[1:])
    x, y = (np.column_stack([v[ends], v[ends + 1], ends * np.nan]).ravel() for v in (cols, rows))
    panel.plot(x, y, color=ROUTE, linewidth=width, solid_capstyle="round")
    entered = np.flatnonzero(here[1:] & ~here[:-1]) + 1
    panel.plot(cols[entered], rows[entered], "o", color=ROUTE, markersize=2 * width)
    for index, marker in ((0, "o"), (-1, "*")):
        if here[index]:
            size = min(14, max(7, points * 0.5)) * (1.4 if index else 1)
            panel.plot(
                cols[index],
                rows[index],
                marker,
                markersize=size,
                mfc="white",
                mec=ROUTE,
                mew=1.5,
                clip_on=False,
                zorder=5,
            )


def _draw_text(panel: Axes, scene: Scene, layer: int, points: float) -> None:
    layers, rows, cols = scene.route
    here = set(zip(rows[layers == layer].tolist(), cols[layers == layer].tolist(), strict=True))
    size = min(13, points * 0.55)
    if max(scene.walls.shape) <= _LETTERED:
        for row, symbols in enumerate(scene.symbols()):
            for col, symbol in enumerate(symbols):
                if symbol:
                    panel.text(
                        col,
                        row,
                        printable(symbol),
                        size=size,
                        ha="center",
                        va="center",
                        color="#444",
                    )
    marks = [mark for mark in scene.marks if (mark.row, mark.col) in here]
    for mark in marks[:500]:
        box = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": ROUTE}
        panel.text(
            mark.col,
            mark.row,
            printable(mark.symbol),
            size=max(5, size),
            weight="bold",
            ha="center",
            va="center",
            bbox=box,
            zorder=6,
        )
