"""Find where a network's nodes lie, by the attributes that usually say so."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats

#: The attributes that may hold x and y, in order of preference.
_NAME_PAIRS = (("x", "y"), ("lon", "lat"), ("longitude", "latitude"))
#: networkx's own layouts hold both in this attribute.
_POINT_NAME = "pos"
COORDINATE_NAMES = {_POINT_NAME, *chain(*_NAME_PAIRS)}

#: The usual ways to write a coordinate reference system (CRS) whose unit is the degree. To know all
#: would take pyproj. The codes are those of WGS 84, ETRS89, NAD83, GDA94, CGCS2000 and JGD2011.
_CRS_IN_DEGREES = re.compile(
    r"""
      (?:^|epsg:+) (?:4326|4258|4269|4283|4490|6668) \b
    | \bcrs84$ | ^wgs\ ?84$
    | \+proj=(?:longlat|latlong)
    | ^geogcr?s\[
    """,
    re.IGNORECASE | re.VERBOSE,
)
# In degrees.
_POLE = 90
#: A map that lies nearer to a pole is narrowed no further.
_HIGHEST_LATITUDE = 85


def coordinates_in(attributes: Mapping[Any, Array], node_count: int) -> Floats | None:
    """Return the x and y of each node, or None unless some attributes give them for every node."""
    for candidate in _candidates(attributes):
        try:
            points = np.array(list(candidate), dtype=float)
        except (TypeError, ValueError):
            continue
        if points.shape == (node_count, 2) and np.isfinite(points).all():
            return points
    return None


def is_in_degrees(crs: Any) -> bool:
    """Say whether a CRS is known to be in degrees. It may be text, a code or pyproj's object."""
    if hasattr(crs, "is_geographic"):
        return bool(crs.is_geographic)
    return _CRS_IN_DEGREES.search(str(crs)) is not None


def are_named_as_degrees(attributes: Mapping[Any, Array]) -> bool:
    """Return whether the names of the attributes say that they are longitudes and latitudes."""
    has_x_and_y = "x" in attributes and "y" in attributes
    has_latitude = "lat" in attributes or "latitude" in attributes
    return has_latitude and not has_x_and_y


def map_scale(coordinates: Floats, *, in_degrees: bool) -> Floats:
    """Return the factors for x and y that give a map its true proportions, with y downwards."""
    ys = coordinates[:, 1]
    # A graph may keep its old CRS after its coordinates were projected.
    are_latitudes = in_degrees and np.abs(ys).max() <= _POLE
    if not are_latitudes:
        return np.array([1.0, -1.0])
    # A degree of longitude gets shorter towards the poles.
    latitude = np.clip(ys.mean(), -_HIGHEST_LATITUDE, _HIGHEST_LATITUDE)
    return np.array([np.cos(np.radians(latitude)), -1.0])


def _candidates(attributes: Mapping[Any, Array]) -> Iterator[Iterable[Any]]:
    """Yield each series of values that may be a point for each node."""
    for x_name, y_name in _NAME_PAIRS:
        if x_name in attributes and y_name in attributes:
            yield zip(attributes[x_name], attributes[y_name], strict=True)
    if _POINT_NAME in attributes:
        yield attributes[_POINT_NAME]
