"""A figure that collects a legend of whatever is drawn on it."""

from __future__ import annotations

from collections.abc import Iterable
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from graphmodels.arrays import Array
from graphmodels.text import printable
from graphmodels.views import captions, palette
from graphmodels.views.palette import EVENT, FAINT, INK, ROUTE, SOFT
from graphmodels.views.scene import Scene

STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.edgecolor": FAINT,
    "axes.titlesize": 9.5,
}
CENTRED: Any = {"ha": "center", "va": "center_baseline", "color": INK}
#: How each kind of thing is drawn, on the picture and in its legend alike.
LINES: dict[str, dict[str, Any]] = {
    "route": {"color": ROUTE, "lw": 2.5, "solid_capstyle": "round", "solid_joinstyle": "round"},
    "route in other layers": {"color": ROUTE, "lw": 1.1, "ls": ":", "alpha": 0.7},
}
POINTS: dict[str, dict[str, Any]] = {
    "start state": {"marker": "o", "mfc": "white", "mec": ROUTE, "mew": 2, "ms": 8},
    "goal state": {"marker": "*", "mfc": ROUTE, "mec": "white", "mew": 0.7, "ms": 14},
    "enters the layer": {"marker": "o", "mfc": ROUTE, "mec": "white", "mew": 0.7, "ms": 7},
    "centre of the cut": {"marker": "s", "mfc": "none", "mec": "#6d28d9", "mew": 2, "ms": 13},
    "event": {"marker": "D", "mfc": EVENT, "mec": INK, "mew": 0.7, "ms": 7},
}


class Plate:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.figure = scene, Figure(layout="compressed")
        self.ramp = LinearSegmentedColormap.from_list("distance", palette.RAMP)
        self.norm = Normalize(0, scene.farthest or 1)
        #: What the drawing has to add to the caption.
        self.remarks: list[str] = []
        #: Text to set on the left of the drawing.
        self.aside = ""
        self._keys: dict[str, dict[str, Any]] = {}

    def panels(self, count: int, across: int, width: float, height: float) -> list[Axes]:
        """So many panels, each of a size in inches."""
        down = -(-count // across)
        self.figure.set_size_inches(across * width + 0.9, down * height + 0.1)
        panels = list(self.figure.subplots(down, across, squeeze=False).ravel())
        for spare in panels[count:]:
            spare.remove()
        return panels[:count]

    def key(self, name: str, **style: Any) -> None:
        self._keys.setdefault(printable(name), style)

    def swatch(self, name: str, colour: Any, marker: str = "s") -> None:
        self.key(name, ls="", marker=marker, mfc=colour, mec=FAINT, mew=0.7, ms=10)

    def line(self, panel: Axes, kind: str, points: Array, scale: float = 1) -> None:
        """A line through rows of x and y, which NaN breaks."""
        if len(points) > 1:
            panel.plot(*points.T, **LINES[kind] | {"lw": LINES[kind]["lw"] * scale}, zorder=2)
            self.key(kind, **LINES[kind])

    def dots(self, panel: Axes, kind: str, points: Array, scale: float = 1, name: str = "") -> None:
        (left, right), (low, high) = sorted(panel.get_xlim()), sorted(panel.get_ylim())
        points = points[((points >= (left, low)) & (points <= (right, high))).all(axis=1)]
        if len(points):
            style = POINTS[kind] | {"ms": POINTS[kind]["ms"] * scale}
            panel.plot(*points.T, ls="", **style, zorder=6, clip_on=False)
            self.key(name or kind, ls="", **POINTS[kind])

    def colours(self, distances: Array, shown: Array, pending: Array, marker: str = "s") -> Array:
        """RGBA for places: by distance, or else by why they have none.

        A place is `shown` if the cut keeps a state on it, and `pending` if such a state was found
        but its distance is not proven.
        """
        known = np.isfinite(distances)
        colours: Array = self.ramp(self.norm(np.where(known, distances, 0)), bytes=True)
        outside = ~shown & (self.scene.cut is not None)
        for name, colour, where in (
            (captions.blank_meaning(self.scene), palette.UNREACHED, ~pending & ~outside),
            ("distance not proven", palette.UNPROVEN, pending),
            ("not in the cut", palette.OUTSIDE, outside),
        ):
            if (where := where & ~known).any():
                colours[where] = to_rgba_array(colour) * 255
                self.swatch(name, colour, marker)
        return colours

    def colour_bar(self, panels: Iterable[Axes], least: bool) -> None:
        self.figure.colorbar(
            ScalarMappable(self.norm, self.ramp),
            ax=list(panels),
            label=f"{'least ' if least else ''}distance from the start",
            ticks=MaxNLocator(6, integer=self.scene.graph._costs.whole),
            pad=0.02,
            aspect=max(12, 7 * self.figure.get_figheight()),
        )

    def finish(self, title: str, caption: str) -> None:
        """Settle the layout, and then put the words above it and the legend below."""
        figure = self.figure
        ConstrainedLayoutEngine(compress=True).execute(figure)
        figure.set_layout_engine("none")

        def drawn() -> tuple[float, ...]:
            """In shares of the figure, since saving it crops the figure and so moves the inches."""
            shares = figure.dpi_scale_trans - figure.transFigure
            return figure.get_tightbbox().transformed(shares).extents

        left, _, _, top = drawn()
        style: Any = {"family": "monospace", "size": 8, "linespacing": 1.6, "color": INK}
        figure.text(left - 0.01, top - 0.02, self.aside, ha="right", va="top", **style)
        left, bottom, right, top = drawn()
        inches = max(5.5, (right - left) * figure.get_figwidth())
        caption = fill(printable(caption), int(inches * 14.5))
        gap = 0.08 / figure.get_figheight()
        figure.text(left, top + gap, caption, va="bottom", color=SOFT, linespacing=1.35)
        above = top + gap * (1.6 + 2.15 * len(caption.splitlines()))
        figure.text(left, above, printable(title), va="bottom", size=12, weight="bold", color=INK)
        if self._keys:
            widest = 0.55 + 0.068 * sum(sorted(map(len, self._keys))[-3:]) / 3
            figure.legend(
                [Line2D([], [], **style) for style in self._keys.values()],
                list(self._keys),
                loc="upper left",
                bbox_to_anchor=(left, bottom),
                ncols=max(2, int(inches / widest)),
                frameon=False,
                fontsize=8.5,
                columnspacing=1.2,
                handletextpad=0.5,
                labelspacing=0.7,
            )
