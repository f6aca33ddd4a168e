"""Points and links for a graph that is on no grid: its network's nodes, or else its states."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, positions_in
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import StateGraph, named_edges
from graphmodels.modeling.shortest_paths import hops_from
from graphmodels.places.attribute_texts import (
    STREET_ATTRIBUTES,
    TITLE_ATTRIBUTES,
    NameColumn,
    joined,
    name_column,
    text_of,
)
from graphmodels.places.coordinates import map_scale
from graphmodels.places.edge_geometry import GEOMETRY, Bends, bends_in
from graphmodels.places.network import Network
from graphmodels.places.nodes import Nodes
from graphmodels.text import plural
from graphmodels.views import chart_layout
from graphmodels.views.scene import Scene

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix

#: The most nodes to draw of a network that has coordinates.
MAX_MAPPED = 200_000
#: The most nodes to draw of one that needs a layout, which is slow.
MAX_LAID_OUT = 400
#: The most points to draw where each is a state.
_MAX_STATES = 120
#: The most points, and the most links, that have room for text.
_MAX_LABELLED = 40
_COST_DECIMALS = 6


class ChartLimits(NamedTuple):
    """The most points to draw, with a layout and with the user's own coordinates."""

    laid_out: int
    mapped: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Chart:
    """A point for some of the spots of a scene's place, and the links between those points."""

    scene: Scene
    #: The spot of each point, in ascending order.
    spots: Array
    names: list[str]
    #: A row for each link, with the indices of the point that it leaves and the one that it enters.
    links: Array
    #: The network's edge that each link is, in ascending order. With no network, it is empty.
    edges: Array
    directed: bool
    #: What to write on each link. It is empty if there are too many.
    link_texts: list[str]
    #: A sentence on what was left out, or "".
    remark: str

    @classmethod
    def of(cls, scene: Scene, limits: ChartLimits | None = None) -> Chart:
        """Make the chart. Of too many spots, it keeps those nearest to the route or the cut."""
        if limits is None:
            limits = ChartLimits(laid_out=MAX_LAID_OUT, mapped=MAX_MAPPED)
        network = scene.place.network
        if network is None:
            return _chart_of_states(scene, most=min(limits.laid_out, _MAX_STATES))
        most = limits.laid_out if network._coordinates is None else limits.mapped
        return _chart_of_network(scene, network, most=most)

    @property
    def is_labelled(self) -> bool:
        """Whether every point has room for text."""
        return len(self.spots) <= _MAX_LABELLED

    @property
    def is_street_map(self) -> bool:
        """Whether it is drawn as a map is, with lines for streets, and not as a diagram."""
        if self._coordinates is None:
            return False
        return not self.is_labelled or len(self._given_bends.points) > 0

    def links_of(self, moves: EdgeBatch) -> Array:
        """Return the index of the link whose edge each move follows, or -1."""
        place = self.scene.place
        if not isinstance(place, Nodes) or not len(self.edges):
            return np.full(len(moves.sources), -1)
        return positions_in(self.edges, place.edges_followed(moves))

    def point_indices(self, ids: Array) -> Array:
        """Return the index of each state's point, or -1 if that is not drawn."""
        return positions_in(self.spots, self.scene.place.spots(ids))

    def holds(self, ids: Array) -> Mask:
        """Say which points these states lie on."""
        return np.isin(self.spots, self.scene.place.spots(ids))

    @cached_property
    def route(self) -> Array:
        """The index of the point of each state of the route, or -1."""
        return self.point_indices(self.scene.solution.path)

    @cached_property
    def route_links(self) -> Array:
        """The index of the link that each move of the route follows, or -1."""
        return self.links_of(self.scene.solution._steps)

    @cached_property
    def distances(self) -> Floats:
        """For each point, the least distance of the states that lie on it, or inf."""
        reached = self.scene.reached
        # One more entry at the end takes the states that are not drawn, whose index is -1.
        least = np.full(len(self.spots) + 1, np.inf)
        np.minimum.at(least, self.point_indices(reached), self.scene.distances[reached])
        return least[:-1]

    @cached_property
    def street_names(self) -> NameColumn:
        """The names that each link's attributes give it."""
        network = self.scene.place.network
        attributes = network._edge_attributes.raw if network else {}
        return name_column(attributes, STREET_ATTRIBUTES, self.edges)

    @cached_property
    def titles(self) -> NameColumn:
        """The names that each point's attributes give it."""
        network = self.scene.place.network
        attributes = network._node_attributes.raw if network else {}
        return name_column(attributes, TITLE_ATTRIBUTES, self.spots)

    @property
    def points(self) -> Floats:
        """Each point's x and y, rightwards and downwards from 0. Neighbours are about 1 apart."""
        points, _ = self._layout
        return points

    @property
    def bends(self) -> Bends:
        """What each link passes between its two points, in the same units as they are."""
        _, bends = self._layout
        return bends

    @cached_property
    def _layout(self) -> tuple[Floats, Bends]:
        bends = self._given_bends.points
        if self._coordinates is None:
            start = self.point_indices(self.scene.graph.starts[:1])
            top_left = start.max(initial=0)  # any point will do if no start is drawn
            points = chart_layout.lay_out(self.links, len(self.spots), top_left=top_left)
        else:
            assert self.scene.place.network
            scale = map_scale(self._coordinates, in_degrees=self.scene.place.network._in_degrees)
            points = self._coordinates * scale
            bends = bends * scale
        origin = np.concatenate([points, bends]).min(axis=0)
        unit = chart_layout.unit_length(points, self.links, is_street_map=self.is_street_map)
        return (points - origin) / unit, Bends(self._given_bends.counts, (bends - origin) / unit)

    @cached_property
    def _coordinates(self) -> Floats | None:
        """The user's own x and y for each point."""
        network = self.scene.place.network
        if network is None or network._coordinates is None:
            return None
        return np.asarray(network._coordinates[self.spots])

    @cached_property
    def _given_bends(self) -> Bends:
        """The bends of the links, in the user's own coordinates."""
        network = self.scene.place.network
        geometries = network._edge_attributes.raw.get(GEOMETRY) if network else None
        if geometries is None or self._coordinates is None:
            return Bends.none(len(self.links))
        sources, targets = self._coordinates[self.links.T]
        return bends_in(geometries[self.edges], sources, targets)

    @cached_property
    def name_sides(self) -> Array:
        """For each point, the step right and down to the side where its name is best written."""
        return chart_layout.free_sides(self.points, self.links, avoid_points=self.is_labelled)


def _chart_of_network(scene: Scene, network: Network, *, most: int) -> Chart:
    node_count = len(network._nodes)
    ends = np.column_stack(network._ends)
    matrix = chart_layout.link_matrix(ends, node_count)
    nodes, remark = _spots_to_draw(scene, np.arange(node_count), matrix, most=most)
    links = positions_in(nodes, ends)
    drawn_edges = np.flatnonzero((links >= 0).all(axis=1))
    link_texts = []
    if len(drawn_edges) <= _MAX_LABELLED:
        link_texts = [_caption(network, edge) for edge in drawn_edges.tolist()]
    return Chart(
        scene=scene,
        spots=nodes,
        names=[str(network._nodes[node]) for node in nodes.tolist()],
        links=links[drawn_edges],
        edges=drawn_edges,
        directed=network._directed,
        link_texts=link_texts,
        remark=remark,
    )


def _caption(network: Network, edge: int) -> str:
    """Return an edge's name and its other attributes, as in ``High Street, km 4``."""
    attributes = network._edge_attributes.raw
    street = joined(name_column(attributes, ("name",), np.array([edge])).at(0))
    texts = [street] if street else []
    for name, column in attributes.items():
        text = "" if name in ("name", GEOMETRY) else text_of(column[edge])
        if text:
            texts.append(f"{name} {text}")
    return ", ".join(texts)


def _chart_of_states(scene: Scene, *, most: int) -> Chart:
    # A chart needs at least one point, even if the cut is empty.
    shown = scene.shown_ids if scene.shown.any() else np.array([scene.focus])
    states, remark = _spots_to_draw(scene, shown, scene.edges.matrix, most=most)
    edges = scene.edges.leaving(states)
    edges = edges.where(np.isin(edges.targets, states))
    links = states.searchsorted(np.column_stack([edges.sources, edges.targets]))
    link_texts = []
    if len(links) <= _MAX_LABELLED:
        for edge in named_edges(scene.graph, edges):
            link_texts.append(f"{edge.move}: {round(edge.cost, _COST_DECIMALS)}")
    return Chart(
        scene=scene,
        spots=states,
        names=_state_names(scene.graph, states),
        links=links,
        edges=np.zeros(0, int),
        directed=True,
        link_texts=link_texts,
        remark=remark,
    )


def _state_names(graph: StateGraph, ids: Array) -> list[str]:
    """Name each state. With a single axis, its value is enough."""
    if len(graph.axes) != 1:
        return graph._numbering.labels(ids)
    [values] = graph._numbering.columns(ids).values()
    return [str(value) for value in values]


def _spots_to_draw(scene: Scene, spots: Array, matrix: Matrix, *, most: int) -> tuple[Array, str]:
    """Return all the spots if they are few. If not, return the nearest, and a remark on that."""
    if len(spots) <= most:
        return spots, ""
    if scene.solution.found and scene.centre is None:
        sources = scene.solution.path
        sources_name = "the route"
    else:
        sources = np.array([scene.focus])
        sources_name = scene.place.label(scene.focus)
    nearest = _nearest_spots(matrix, scene.place.spots(sources), most=most)
    all_spots = plural(len(spots), scene.place.spot_noun)
    return nearest, f"Of {all_spots}, it draws the {len(nearest):,} nearest {sources_name}."


def _nearest_spots(matrix: Matrix, sources: Array, *, most: int) -> Array:
    """Return the spots that are the fewest links away from the sources, in ascending order."""
    ranks = hops_from(matrix, np.unique(sources), directed=False)
    # The sources come first, in their own order. So a route that is too long keeps its beginning.
    ranks[sources] = np.arange(-len(sources), 0)
    nearest = ranks.argsort(kind="stable")[:most]
    is_connected = np.isfinite(ranks[nearest])
    return np.sort(nearest[is_connected])
