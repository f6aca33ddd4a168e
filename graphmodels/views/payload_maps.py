"""The data of a page's base map: the grid or the chart on which its states lie."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from graphmodels.arrays import Array, positions_in
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.places.grid import Grid
from graphmodels.problems.looks import board_of
from graphmodels.views.chart import Chart
from graphmodels.views.payload_attributes import attributes_of
from graphmodels.views.scene import DrawingKind, Scene
from graphmodels.views.street_map import StreetMap

Data = dict[str, Any]

#: This stands for a spot or a link that is not on the map.
NOT_DRAWN = -1

#: The most points between nodes that a page holds of the edges' geometry.
MAX_BENDS = 1_000_000

_POINT_DECIMALS = 4
_BEND_DECIMALS = 3


@dataclass(frozen=True)
class BaseMap:
    """What a page draws its states on. One that shows only their looks has no grid and no chart."""

    scene: Scene
    #: The entries that it adds to the page's data.
    data: Data = field(default_factory=dict)
    #: Sentences on what it leaves out.
    caveats: list[str] = field(default_factory=list)
    chart: Chart | None = None

    def links_of(self, edges: EdgeBatch) -> Array | None:
        """Return the index of the link that each edge follows. With no network, return None."""
        if self.chart is None or self.scene.place.network is None:
            return None
        return self.chart.links_of(edges)

    def drawn_spots(self, spots: Array) -> Array:
        """Return the page's numbers for some spots of a chart's place, or NOT_DRAWN."""
        if self.chart is None:
            return np.full(len(spots), NOT_DRAWN)
        return positions_in(self.chart.spots, spots)

    def spots_at(self, numbers: dict[str, Array]) -> Array:
        """Do the same, given numbers on the axes of the place. No state need lie there."""
        grid = self.scene.grid
        if grid is None:
            [name] = self.scene.place.names
            return self.drawn_spots(self.scene.graph._numbering.axes[name]._index(numbers[name]))
        rows, cols = grid.cells_at(numbers)
        height, width = grid.shape
        is_drawn = (rows >= 0) & (rows < height) & (cols >= 0) & (cols < width)
        return np.where(is_drawn, rows * width + cols, NOT_DRAWN)


def base_map_of(scene: Scene, ids: Array) -> BaseMap:
    """Return the grid or the chart, with the spot of each of the page's states on it."""
    # A page has room for both a grid and a film.
    if scene.grid is not None:
        return BaseMap(scene, _grid(scene, scene.grid, ids))
    if scene.drawing_kind is DrawingKind.FILM:
        return BaseMap(scene)
    return _chart_map(Chart.of(scene), ids)


def _grid(scene: Scene, grid: Grid, ids: Array) -> Data:
    rows, cols = grid.cells(ids)
    _, width = grid.shape
    has_row_axis = len(grid.names) > 1
    description = {
        "shape": grid.shape,
        "names": grid.names if has_row_axis else ("", *grid.names),
        "rulers": grid.rulers(),
        "board": None if scene.input_texts is None else board_of(scene.input_texts),
    }
    return {"grid": description, "spots": rows * width + cols}


def _chart_map(chart: Chart, ids: Array) -> BaseMap:
    caveats = [chart.remark] if chart.remark else []
    description: Data = {
        "noun": chart.scene.place.spot_noun,
        "points": chart.points.round(_POINT_DECIMALS),
        "names": chart.names,
        "sides": chart.name_sides,
        "links": chart.links,
        "texts": chart.link_texts,
        "directed": chart.directed,
    }
    network = chart.scene.place.network
    if network is not None:
        attributes, left_out = attributes_of(chart, network)
        description |= attributes
        caveats += left_out
    if chart.is_street_map:
        description["streetMap"] = _street_map(chart)
        if len(chart.bends.points) > MAX_BENDS:
            caveats.append(f"The edges' geometry is simplified to {MAX_BENDS:,} points or fewer.")
    data = {"chart": description, "spots": chart.point_indices(ids)}
    return BaseMap(chart.scene, data, caveats, chart)


def _street_map(chart: Chart) -> Data:
    streets = StreetMap(chart)
    stride = math.ceil(len(chart.bends.points) / MAX_BENDS)
    bends = chart.bends.thinned(max(1, stride))
    return {
        "bendCounts": bends.counts,
        "bends": bends.points.round(_BEND_DECIMALS).ravel(),
        "widthFactor": streets.width_factor,
        "styles": streets.link_styles,
        "stretches": streets.stretches,
    }
