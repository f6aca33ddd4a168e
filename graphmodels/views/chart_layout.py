"""Where the points of a chart go, and where their names go.

`points` has a row of x and y for each point, and y grows downwards. `links` has a row for each
link, with the indices of its two points.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from graphmodels.arrays import Array, Floats
from graphmodels.modeling.shortest_paths import hops_between_all

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix

#: So few points need no layout: they go side by side.
_MOST_IN_A_ROW = 2
#: In links. Components lie this much further apart than half the width of the widest.
_GAP_BETWEEN_COMPONENTS = 1.5
#: In links. The layout cannot separate points that begin on top of each other, so all are shaken.
_JITTER = 0.05
#: Very short links enlarge a chart by no more than this factor.
_MOST_ENLARGEMENT = 1000

#: Where a name may go, best first: below, above, right and left.
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0)])
#: The cosine of about 45 degrees. A link at a wider angle is not in a name's way.
_CLEAR_COSINE = 0.7
#: This stands in for the length of a loop, which is 0.
_TINY_LENGTH = 1e-12


def link_matrix(links: Array, point_count: int) -> Matrix:
    """Return the links as a matrix for csgraph's searches."""
    tails, heads = links.T.astype(np.int32)
    return csr_array((np.ones(len(links)), (tails, heads)), shape=(point_count, point_count))


def lay_out(links: Array, point_count: int, *, top_left: int) -> Floats:
    """Find points for a chart that has no coordinates. One of them goes towards the top left."""
    if point_count <= _MOST_IN_A_ROW:
        points = np.array([(1.0, 0.0), (0.0, 0.0)])[:point_count]
    else:
        points = _kamada_kawai(links, point_count)
    must_mirror = points[top_left] > points.mean(axis=0)  # in x, and in y
    mirrored: Floats = points * np.where(must_mirror, -1, 1)
    return mirrored


def unit_length(points: Floats, links: Array, *, is_street_map: bool) -> float:
    """Return about how far apart neighbours are."""
    even_spacing = np.ptp(points, axis=0).max() / len(points) ** 0.5  # as if they filled a square
    lengths = _lengths(points[links[:, 0]] - points[links[:, 1]])
    if not lengths.any():
        return float(even_spacing or 1)
    # Real maps are crowded in some areas, and there the links are shorter.
    usual_length = np.median(lengths[lengths > 0])
    spacing = np.clip(usual_length, even_spacing / _MOST_ENLARGEMENT, even_spacing)
    if is_street_map:
        # A street may consist of many short links, and a reader wants to see more than a few.
        return float(np.sqrt(spacing * even_spacing))
    return float(spacing)


def free_sides(points: Floats, links: Array, *, avoid_points: bool) -> Array:
    """Return, for each point, the step right and down to the side that is most clear of links.

    With `avoid_points`, other points that are close count as links do. That compares all pairs.
    """
    pairs = links
    if avoid_points:
        gaps = np.linalg.norm(points[:, None] - points, axis=2)
        pairs = np.concatenate([pairs, np.argwhere(gaps < 1)])
    both_ways = np.concatenate([pairs, pairs[:, ::-1]])
    tails, heads = both_ways.T
    spans = points[heads] - points[tails]
    # A side is as crowded as the cosine between it and the link that points most nearly that way.
    cosines = spans @ _SIDES.T / np.maximum(_lengths(spans), _TINY_LENGTH)[:, None]
    crowding = np.full((len(points), len(_SIDES)), _CLEAR_COSINE)
    np.maximum.at(crowding, tails, cosines)
    sides: Array = _SIDES[crowding.argmin(axis=1)]
    return sides


def _lengths(spans: Floats) -> Floats:
    return np.hypot(spans[:, 0], spans[:, 1])


def _kamada_kawai(links: Array, point_count: int) -> Floats:
    """Return points whose distances on paper are close to the number of links between them."""
    import networkx as nx  # it is slow to import, and most views do not need it

    hops = hops_between_all(link_matrix(links, point_count))
    widest = hops[np.isfinite(hops)].max()
    hops[np.isinf(hops)] = widest / 2 + _GAP_BETWEEN_COMPONENTS
    # The layout only improves on its first guess. From networkx's own, a circle, it often twists.
    guess = _classical_scaling(hops)
    guess += np.random.default_rng(0).normal(scale=_JITTER, size=guess.shape)
    hops_by_point = {point: dict(enumerate(row)) for point, row in enumerate(hops.tolist())}
    layout = nx.kamada_kawai_layout(
        nx.empty_graph(point_count), dist=hops_by_point, pos=dict(enumerate(guess))
    )
    return np.array(list(layout.values()))


def _classical_scaling(distances: Floats) -> Floats:
    """Return points with roughly these distances, by classical multidimensional scaling.

    Centring the squared distances, by column and then by row, gives the points' dot products. The
    two eigenvectors of those with the largest eigenvalues are the directions of greatest spread.
    """
    squares = distances**2
    centred = squares - squares.mean(axis=0)
    dot_products = (centred.mean(axis=1, keepdims=True) - centred) / 2
    eigenvalues, eigenvectors = np.linalg.eigh(dot_products)
    largest_two = [-1, -2]  # eigh sorts in ascending order
    points: Floats = eigenvectors[:, largest_two] * np.sqrt(np.abs(eigenvalues[largest_two]))
    return points
