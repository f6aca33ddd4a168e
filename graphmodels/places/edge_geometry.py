"""The lines that a network's edges follow between their nodes, as osmnx gives them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats, ranges

#: The attribute that holds an edge's line.
GEOMETRY = "geometry"

#: A line's ends may miss its nodes by this share of its length, since files round coordinates.
_END_TOLERANCE = 0.02
#: A line as text, which is how osmnx writes it into GraphML.
_WELL_KNOWN_TEXT = re.compile(r"LINESTRING(?: Z)? ?\((?P<points>[^()]*)\)")
_ENDS_OF_A_LINE = 2
#: A point has x and y, and perhaps a height.
_POINT_SHAPES = ((2,), (3,))


@dataclass(frozen=True, eq=False)
class Bends:
    """For each of some edges, the points that it passes on the way from source to target."""

    #: How many points each edge has. A straight one has none.
    counts: Array
    #: The x and y of the points of all edges, one edge after another.
    points: Floats

    @classmethod
    def none(cls, edge_count: int) -> Bends:
        return cls(np.zeros(edge_count, int), np.zeros((0, 2)))

    @cached_property
    def firsts(self) -> Array:
        """The index in `points` at which each edge begins."""
        return np.asarray(self.counts.cumsum() - self.counts)

    @property
    def owners(self) -> Array:
        """The edge of each point."""
        return np.arange(len(self.counts)).repeat(self.counts)

    def of(self, edge: int) -> Floats:
        first = self.firsts[edge]
        return self.points[first : first + self.counts[edge]]

    def thinned(self, stride: int) -> Bends:
        """Keep one in every `stride` points."""
        counts = np.bincount(self.owners[::stride], minlength=len(self.counts))
        return Bends(counts, self.points[::stride])


def bends_in(geometries: Array, sources: Floats, targets: Floats) -> Bends:
    """Read each edge's geometry, given the points of its two nodes.

    A line may run in either direction. One that does not join the two nodes is ignored: it may be
    in other units than they are.
    """
    lines = {}
    for edge, geometry in enumerate(geometries.tolist()):
        line = _line_of(geometry)
        if line is not None:
            lines[edge] = line
    if not lines:
        return Bends.none(len(geometries))

    edges = np.array(list(lines))
    sizes = np.array([len(line) for line in lines.values()])
    points = np.concatenate(list(lines.values()))
    firsts = sizes.cumsum() - sizes
    lasts = firsts + sizes - 1

    forward_gaps = _gaps(points[firsts], sources[edges]) + _gaps(points[lasts], targets[edges])
    backward_gaps = _gaps(points[lasts], sources[edges]) + _gaps(points[firsts], targets[edges])
    steps = _gaps(points, np.roll(points, 1, axis=0))
    steps[firsts] = 0
    lengths = np.add.reduceat(steps, firsts)
    least_gaps = np.minimum(forward_gaps, backward_gaps)
    joins_nodes = np.isfinite(lengths) & (least_gaps <= _END_TOLERANCE * lengths)

    bend_counts = np.where(joins_nodes, sizes - _ENDS_OF_A_LINE, 0)
    in_order = ranges(firsts + 1, bend_counts)
    in_reverse = (firsts + lasts).repeat(bend_counts) - in_order
    is_backward = (backward_gaps < forward_gaps).repeat(bend_counts)
    counts = np.zeros(len(geometries), int)
    counts[edges] = bend_counts
    return Bends(counts, points[np.where(is_backward, in_reverse, in_order)])


def _line_of(geometry: Any) -> Floats | None:
    """Return the x and y of the points of a line that bends. Return None for anything else."""
    if geometry is None:
        return None
    try:
        points = np.asarray(_points_of(geometry), dtype=float)
    except (AttributeError, NotImplementedError, TypeError, ValueError):
        return None  # shapely raises NotImplementedError for a shape with several parts
    has_x_and_y = points.shape[1:] in _POINT_SHAPES
    if has_x_and_y and len(points) > _ENDS_OF_A_LINE:
        return points[:, :2]
    return None


def _points_of(geometry: Any) -> Any:
    if not isinstance(geometry, str):
        return geometry.coords
    match = _WELL_KNOWN_TEXT.fullmatch(geometry)
    if match is None:
        return []
    return [point.split() for point in match["points"].split(",")]


def _gaps(points: Floats, others: Floats) -> Floats:
    return np.asarray(np.linalg.norm(points - others, axis=1))
