"""A figure that collects a legend of whatever is drawn on it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.text import printable
from graphmodels.views import captions, palette
from graphmodels.views.chart import Chart
from graphmodels.views.plots.styles import Pen, Style, ZOrder, swatch_style
from graphmodels.views.scene import Scene

#: The highest value of a colour's channel, where each is one byte.
FULL_CHANNEL = 255

# In inches, beyond what the panels take.
_COLOUR_BAR_WIDTH = 0.9
_SPARE_HEIGHT = 0.1

# The colour bar is 1/7 inch thick, unless it would then be less than 12 times as long as thick.
_BAR_THICKNESSES_PER_INCH = 7
_LEAST_BAR_ASPECT = 12


class Canvas:
    """A scene's figure while it is drawn, and the texts that will go around the drawing."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.figure = Figure(layout="compressed")
        self.ramp = LinearSegmentedColormap.from_list("distance", palette.RAMP)
        highest = scene.farthest if scene.farthest > scene.nearest else scene.nearest + 1
        self._distance_scale = Normalize(vmin=scene.nearest, vmax=highest)
        #: The sentences that the drawing adds to the caption.
        self.remarks: list[str] = []
        #: The text to set on the left of the drawing.
        self.side_text = ""
        #: The style of each entry, by its name, in the order in which they were first drawn.
        self.legend: dict[str, Style] = {}

    def add_panels(self, count: int, *, across: int, width: float, height: float) -> list[Axes]:
        """Fill the figure with rows of panels. `width` and `height` are those of one panel."""
        down = math.ceil(count / across)
        self.figure.set_size_inches(
            across * width + _COLOUR_BAR_WIDTH, down * height + _SPARE_HEIGHT
        )
        panels = list(self.figure.subplots(down, across, squeeze=False).ravel())
        for spare in panels[count:]:
            spare.remove()
        return panels[:count]

    def add_to_legend(self, name: str, style: Style) -> None:
        self.legend.setdefault(printable(name), style)

    def add_swatch(self, name: str, colour: Any, *, shape: str = "s") -> None:
        """Say in the legend what a colour means. `shape` is one of matplotlib's markers."""
        self.add_to_legend(name, swatch_style(colour, shape))

    def draw_line(self, panel: Axes, pen: Pen, points: Floats, *, scale: float = 1) -> None:
        """Draw a line through the points. A row of NaN breaks it."""
        if len(points) <= 1:
            return
        style = pen.style | {"linewidth": pen.style["linewidth"] * scale}
        panel.plot(points[:, 0], points[:, 1], **style, zorder=ZOrder.ROUTE)
        self.add_to_legend(pen.name, pen.style)

    def draw_markers(self, panel: Axes, pen: Pen, points: Floats, *, scale: float = 1) -> None:
        """Draw a marker on each point that is in view."""
        # A marker at the panel's edge is drawn whole. So those beyond it must be left out here.
        points = points[_is_in_view(panel, points)]
        if not len(points):
            return
        style = pen.style | {"markersize": pen.style["markersize"] * scale}
        panel.plot(points[:, 0], points[:, 1], **style, zorder=ZOrder.MARKER, clip_on=False)
        self.add_to_legend(pen.name, pen.style)

    def spot_colours(
        self, distances: Floats, *, is_shown: Mask, is_unproven: Mask, shape: str = "s"
    ) -> Array:
        """Return RGBA bytes for each spot: by its distance, or else by why it has none.

        A spot `is_shown` if the cut keeps a state on it. With no cut, that mask is not read. A spot
        `is_unproven` if a state on it was found, but has no proven distance.
        """
        has_distance = np.isfinite(distances)
        shares = self._distance_scale(np.where(has_distance, distances, 0))
        colours: Array = self.ramp(shares, bytes=True)
        is_outside = ~is_shown if self.scene.cut else np.zeros_like(is_shown)
        is_spoiled = distances == -np.inf
        is_blank = ~(is_spoiled | is_unproven | is_outside)
        reasons = [
            (captions.blank_meaning(self.scene), palette.UNREACHED, is_blank),
            (captions.SPOILED, palette.UNPROVEN, is_spoiled),
            ("distance not proven", palette.UNPROVEN, is_unproven),
            ("not in the cut", palette.OUTSIDE, is_outside),
        ]
        for name, colour, applies in reasons:
            is_painted = applies & ~has_distance
            if is_painted.any():
                colours[is_painted] = rgba(colour)
                self.add_swatch(name, colour, shape=shape)
        return colours

    def point_colours(self, chart: Chart) -> Array:
        """Return RGBA bytes for each point of a chart."""
        return self.spot_colours(
            chart.distances,
            is_shown=chart.holds(self.scene.shown_ids),
            is_unproven=chart.holds(self.scene.unproven),
            shape="o",
        )

    def add_colour_bar(self, panels: list[Axes], *, label: str) -> None:
        thicknesses = _BAR_THICKNESSES_PER_INCH * self.figure.get_figheight()
        self.figure.colorbar(
            ScalarMappable(self._distance_scale, self.ramp),
            ax=panels,
            label=label,
            ticks=MaxNLocator(nbins=6, integer=self.scene.graph._costs.whole),
            pad=0.02,
            aspect=max(_LEAST_BAR_ASPECT, thicknesses),
        )


def rgba(colour: str) -> Floats:
    """Return a colour's red, green, blue and alpha, each from 0 to 255."""
    channels: Floats = to_rgba_array(colour)[0] * FULL_CHANNEL
    return channels


def _is_in_view(panel: Axes, points: Floats) -> Mask:
    left, right = sorted(panel.get_xlim())
    top, bottom = sorted(panel.get_ylim())
    is_within = (points >= (left, top)) & (points <= (right, bottom))
    return np.asarray(is_within.all(axis=1))
