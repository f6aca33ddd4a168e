"""Find where a network's nodes lie, by the attributes that usually say so."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats

#: The attributes that may hold x and y, in order of preference.
_NAME_PAIRS = (("x", "y"), ("lon", "lat"), ("longitude", "latitude"))
#: networkx's own layouts hold both in this attribute.
_POINT_NAME = "pos"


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


def are_in_degrees(attributes: Mapping[Any, Array]) -> bool:
    """Return whether the names of the attributes say that they are longitudes and latitudes."""
    has_x_and_y = "x" in attributes and "y" in attributes
    has_latitude = "lat" in attributes or "latitude" in attributes
    return has_latitude and not has_x_and_y


def _candidates(attributes: Mapping[Any, Array]) -> Iterator[Iterable[Any]]:
    """Yield each series of values that may be a point for each node."""
    for x_name, y_name in _NAME_PAIRS:
        if x_name in attributes and y_name in attributes:
            yield zip(attributes[x_name], attributes[y_name], strict=True)
    if _POINT_NAME in attributes:
        yield attributes[_POINT_NAME]
