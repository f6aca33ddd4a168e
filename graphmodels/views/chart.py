"""Points and links for a graph that is on no grid: its network's nodes, or else its states."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from graphmodels.arrays import Array, Floats, Mask, positions_in
from graphmodels.modeling.graph import named_edges
from graphmodels.modeling.shortest_paths import hops_between_all, hops_from
from graphmodels.places.network import Network
from graphmodels.places.nodes import Nodes
from graphmodels.text import plural
from graphmodels.views.scene import Scene

#: The most nodes to draw: of a network that has coordinates, and of one that needs a layout.
MAX_MAPPED, MAX_LAID_OUT = 200_000, 400
MAX_STATES = 120  # where the states themselves are the points
LABELLED = 40  # the most points, or links, that have room for text


@dataclass(frozen=True, eq=False)
class Chart:
    """`spots` are those of the scene's place that are drawn, ascending. `links` index them."""

    scene: Scene
    spots: Array
    links: Array
    directed: bool
    #: What each link is, if they are few.
    texts: list[str]
    #: What was left out, if anything.
    remark: str

    @classmethod
    def of(cls, scene: Scene, limits: tuple[int, int] | None = None) -> Chart:
        """Past its `limits`, to lay out and to map, it has what is nearest the route or the cut."""
        most, most_mapped = limits or (MAX_LAID_OUT, MAX_MAPPED)
        if isinstance(scene.place, Nodes):
            network = scene.place.network
            return cls._of_network(
                scene, network, most if network._coordinates is None else most_mapped
            )
        return cls._of_states(scene, min(most, MAX_STATES))

    @classmethod
    def _of_network(cls, scene: Scene, network: Network, most: int) -> Chart:
        count, ends = len(network._nodes), np.column_stack(network._ends)
        spots, remark = _chosen(scene, np.arange(count), _matrix(ends, count), most, "node")
        links = positions_in(spots, ends)
        edges = np.flatnonzero((links >= 0).all(axis=1))
        texts = list(map(network._attributes_of, edges.tolist())) if len(edges) <= LABELLED else []
        return cls(scene, spots, links[edges], network._directed, texts, remark)

    @classmethod
    def _of_states(cls, scene: Scene, most: int) -> Chart:
        shown = np.flatnonzero(scene.shown) if scene.shown.any() else np.array([scene.focus])
        spots, remark = _chosen(scene, shown, scene.edges.matrix, most, "state")
        edges = scene.edges.leaving(spots)
        edges = edges.where(np.isin(edges.targets, spots))
        links = spots.searchsorted(np.column_stack([edges.sources, edges.targets]))
        named = named_edges(scene.graph, edges) if len(links) <= LABELLED else []
        texts = [f"{edge.move}: {round(edge.cost, 6)}" for edge in named]
        return cls(scene, spots, links, True, texts, remark)

    @property
    def few(self) -> bool:
        """Whether every point has room for text."""
        return len(self.spots) <= LABELLED

    def places(self, ids: Array) -> Array:
        """The point of each state, or -1 if it is not drawn."""
        return positions_in(self.spots, self.scene.place.spots(ids))

    def holds(self, ids: Array) -> Mask:
        """Which points these states lie on."""
        return np.isin(self.spots, self.scene.place.spots(ids))

    def least(self, values: Floats, ids: Array) -> Floats:
        """For each point, the least value of those states that lie on it; inf where none does."""
        least = np.full(len(self.spots) + 1, np.inf)
        np.minimum.at(least, self.places(ids), values[ids])
        return least[:-1]

    @cached_property
    def names(self) -> list[str]:
        if isinstance(place := self.scene.place, Nodes):
            return [str(place.network._nodes[node]) for node in self.spots.tolist()]
        if len(self.scene.graph.axes) == 1:
            return list(map(str, *self.scene.graph._numbering.columns(self.spots).values()))
        return self.scene.graph._numbering.labels(self.spots)

    @cached_property
    def sides(self) -> Array:
        """For each point, the step right and down to where its name meets least."""
        ways = np.array([(0, 1), (0, -1), (1, 0), (-1, 0)])
        pairs = self.links
        if self.few:  # then a close point counts as a link does
            gaps = np.linalg.norm(self.points[:, None] - self.points, axis=2)
            pairs = np.concatenate([pairs, np.argwhere(gaps < 1)])
        tails, heads = np.concatenate([pairs, pairs[:, ::-1]]).T
        spans = self.points[heads] - self.points[tails]
        cosines = spans @ ways.T / np.maximum(np.hypot(*spans.T), 1e-12)[:, None]
        crowding = np.full((len(self.spots), len(ways)), 0.7)  # 45 degrees apart is clear enough
        np.maximum.at(crowding, tails, cosines)
        sides: Array = ways[crowding.argmin(axis=1)]
        return sides

    @cached_property
    def points(self) -> Floats:
        """Rightwards and downwards from 0, at a scale where neighbours are about 1 apart."""
        place = self.scene.place
        if isinstance(place, Nodes) and (given := place.network._coordinates) is not None:
            points = given[self.spots] * [1, -1]
            if place.network._in_degrees:  # meridians draw together towards the poles
                points[:, 0] *= np.cos(np.radians(np.clip(points[:, 1].mean(), -85, 85)))
        else:
            points = _laid_out(self.links, len(self.spots))
            first = max(0, self.places(self.scene.graph.starts[:1])[0])
            points *= np.where(points[first] > points.mean(axis=0), -1, 1)  # start at the top left
        points -= points.min(axis=0)
        lengths = np.hypot(*(points[self.links[:, 0]] - points[self.links[:, 1]]).T)
        spacing = points.max() / len(points) ** 0.5  # if they were spread evenly
        if lengths.any():
            spacing = min(spacing, max(np.median(lengths[lengths > 0]), spacing / 1000))
        scaled: Floats = points / (spacing or 1)
        return scaled


def _matrix(links: Array, size: int) -> Any:
    return csr_array((np.ones(len(links)), tuple(links.T.astype(np.int32))), shape=(size, size))


def _chosen(scene: Scene, spots: Array, matrix: Any, most: int, noun: str) -> tuple[Array, str]:
    """All the spots; or else the `most` that lie the fewest links away, and a remark on that."""
    if len(spots) <= most:
        return spots, ""
    on_route = scene.solution.found and not (scene.cut and scene.cut.centre is not None)
    centre = scene.place.spots(scene.solution.path if on_route else np.array([scene.focus]))
    hops = hops_from(matrix, np.unique(centre), directed=False)
    hops[centre] = np.arange(-len(centre), 0)  # a route that is too long keeps its beginning
    near = hops.argsort(kind="stable")[:most]
    near = np.sort(near[np.isfinite(hops[near])])
    what = "the route" if on_route else scene.graph._numbering.label(scene.focus)
    return near, f"Of {plural(len(spots), noun)}, it draws the {len(near):,} nearest {what}."


def _laid_out(links: Array, count: int) -> Floats:
    """networkx's Kamada-Kawai layout. Begun from the hops' main directions, it seldom twists."""
    import networkx as nx

    if count < 3:
        return np.eye(2)[:count] * [1, 0]
    hops = hops_between_all(_matrix(links, count))
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() / 2 + 1.5  # separate parts lie close by
    squares = hops**2 - (hops**2).mean(axis=0)
    spreads, directions = np.linalg.eigh((squares.mean(axis=1, keepdims=True) - squares) / 2)
    first = directions[:, :-3:-1] * np.sqrt(np.abs(spreads[:-3:-1]))
    first += np.random.default_rng(0).normal(0, 0.05, first.shape)  # parts twins
    layout = nx.kamada_kawai_layout(
        nx.empty_graph(count),
        dist={node: dict(enumerate(row)) for node, row in enumerate(hops.tolist())},
        pos=dict(enumerate(first)),
    )
    return np.array(list(layout.values()))
