"""States on the nodes of a network, and moves along its edges.

An *edge* is the user's. A *road* is an edge in one direction, so an undirected edge makes two. A
road leaves its *tail* and enters its *head*. A node's *fanout* is how many roads leave it.

Nodes, edges and roads are each numbered from 0. Roads are sorted by their tails, so those that
leave one node have consecutive numbers, as in a row of a CSR matrix.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Array, Floats, highest
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import Axis, Names
from graphmodels.modeling.state import (
    State,
    Trail,
    axes_of,
    forked,
    numbers_of,
    trail_of,
    with_numbers,
    within,
)
from graphmodels.places.attributes import REQUIRED, Attributes
from graphmodels.places.coordinates import are_named_as_degrees, coordinates_in, is_in_degrees
from graphmodels.places.edge_geometry import GEOMETRY
from graphmodels.places.missing_values import is_missing
from graphmodels.places.network_files import ColumnNames, read_edge_file
from graphmodels.places.node_names import checked_nodes, numbered_ends
from graphmodels.places.node_tables import NodeTables, is_table, node_array
from graphmodels.places.non_numeric import values_at
from graphmodels.places.user_columns import aligned_columns, as_column
from graphmodels.places.user_costs import as_amounts, as_costs, as_signed_costs

#: Stands for a road that does not exist, where a node has fewer roads than others.
_NO_ROAD = -1
#: To look up this many nodes in a table takes less time than to find which of them are the same.
_FEW_NODES = 100


class Network:
    """Nodes that an axis can range over, and edges that moves can follow.

    In the moves function, ``state.node`` holds your own nodes. The network is a copy: later changes
    to the graph do not reach it.

    Parameters
    ----------
    graph
        Any networkx graph: directed or not, with parallel edges or not, on any hashable nodes.

    Raises
    ------
    ModelError
        If a node is a missing value such as NaN, or a float so large that ids may have merged.

    Examples
    --------
    >>> roads = Network(nx.Graph([("a", "b", {"km": 4}), ("b", "c", {"km": 3})]))
    >>> def moves(state):
    ...     for road in roads.leaving(state):
    ...         yield Move("drive", road.to, cost=road["km"])
    >>> solve(Model({"node": roads}, moves, {"node": "c"}, {"node": "a"})).nodes
    ('c', 'b', 'a')
    """

    def __init__(self, graph: Any) -> None:
        if not hasattr(graph, "is_multigraph"):
            raise _not_networkx_error(graph)
        # An edge is (source, target, attributes), or (source, target, key, attributes).
        if graph.is_multigraph():
            edges = list(graph.edges(keys=True, data=True))
            keys = [key for _, _, key, _ in edges]
        else:
            edges = list(graph.edges(data=True))
            keys = None
        nodes = Names(checked_nodes(graph, what="a node of the graph"))
        sources = np.array([nodes.numbers[edge[0]] for edge in edges], np.int64)
        targets = np.array([nodes.numbers[edge[1]] for edge in edges], np.int64)

        self._build(nodes, sources, targets, directed=graph.is_directed(), keys=keys)
        self._edge_attributes.set_rows([edge[-1] for edge in edges])
        self._node_attributes.set_rows([graph.nodes[node] for node in nodes.names])
        self._nodes_kept_their_order = nodes.names == list(graph)
        self._has_crs_in_degrees = is_in_degrees(graph.graph.get("crs"))

    @classmethod
    def from_edges(
        cls,
        sources: ArrayLike,
        targets: ArrayLike,
        *,
        directed: bool = True,
        nodes: Iterable[Hashable] | None = None,
        **attributes: ArrayLike,
    ) -> Network:
        """Make a network of arrays. An edge's key is its position in them.

        If all are pandas Series, their rows are matched by index, in the order of `sources`.

        Parameters
        ----------
        sources, targets
            The node at each end of each edge.
        directed
            Whether an edge leads one way only.
        nodes
            All nodes, where some have no edge. By default, those that the edges name.
        **attributes
            A value for each edge, under any names.

        Returns
        -------
        Network

        Raises
        ------
        ModelError
            If the arrays differ in length or in their labels, or if an end is missing, is a float
            so large that ids may have merged, or is not among `nodes`.

        Examples
        --------
        >>> Network.from_edges([1, 2], [2, 3], weight=[4, 3])
        <Network: 3 nodes, 2 edges>
        """
        listed_nodes = None
        if nodes is not None:
            listed_nodes = checked_nodes(nodes, what="entry {index} of nodes")
        columns = aligned_columns(
            {"sources": _split_if_text(sources), "targets": _split_if_text(targets), **attributes}
        )
        names, source_numbers, target_numbers = numbered_ends(
            columns["sources"], columns["targets"], listed_nodes
        )
        network = cls._from_numbers(
            names, source_numbers, target_numbers, directed, keys=range(len(source_numbers))
        )
        network._edge_attributes.raw = {name: columns[name] for name in attributes}
        network._nodes_kept_their_order = listed_nodes is None or listed_nodes == names.names
        return network

    @classmethod
    def read(
        cls,
        path: str | PathLike[str],
        *,
        directed: bool | None = None,
        source: str | None = None,
        target: str | None = None,
        columns: Sequence[str] | None = None,
    ) -> Network:
        r"""Read a DIMACS ``.gr`` file or an edge list, which may be compressed as ``.gz``.

        Each column besides the two ends is an attribute, by its header in lower case. With no
        header, the columns are the source, the target, and perhaps ``weight``.

        Parameters
        ----------
        path
            The file.
        directed
            Whether an edge leads one way only. An edge list needs it. DIMACS edges do by default.
        source, target
            The headers of the two ends, where they are not usual ones such as "from" and "to".
        columns
            The name of each column of a file with no header, "source" and "target" among them.

        Returns
        -------
        Network

        Raises
        ------
        InputError
            If the file is damaged, or can be read in two ways. It names the line or the option.

        Examples
        --------
        >>> with open("roads.csv", "w") as file:
        ...     print("from,to,km\nAyr,Troon,12", file=file)
        >>> Network.read("roads.csv", directed=False)
        <Network: 2 nodes, 1 edges>
        """
        edges = read_edge_file(Path(path), directed, ColumnNames(source, target, columns))
        network = cls.from_edges(
            edges.sources, edges.targets, directed=edges.directed, nodes=edges.nodes
        )
        # These are set afterwards, since a column may have the name of an option of from_edges.
        for name, values in edges.attributes.items():
            network._edge_attributes.raw[name] = as_column(values, name)
        return network

    def leaving(self, state: State, axis: str | None = None) -> Iterator[Road]:
        """Loop over the roads that leave a state's node. Treat each by itself, as you do states.

        Parameters
        ----------
        state
            What the moves function was given, or a state made from that.
        axis
            Which axis moves, if several range over this network.

        Returns
        -------
        iterator of Road

        Examples
        --------
        >>> roads = Network.from_edges([1, 1], [2, 3], toll=[5, 0])
        >>> def moves(state):
        ...     for road in roads.leaving(state):
        ...         yield Move("drive", road.to, when=road["toll"] == 0)
        >>> Model({"node": roads}, moves, {"node": 1}).compile().n_edges
        1
        """
        node_axis = self._node_axis(state, axis)
        nodes = _nodes_on(node_axis, state)
        trail = trail_of(state)

        # No road leaves a state that is off the axis, or at the end of a road that does not exist.
        exists = within(nodes, node_axis.size)
        if trail.roads is not None:
            exists = exists & (trail.roads != _NO_ROAD)
        fanouts = self._fanouts.take(nodes, mode="clip") * exists
        first_roads = self._first_roads.take(nodes, mode="clip")

        # Offset 0 is each node's first road, offset 1 its second, and so on. `forked` yields the
        # offsets one by one, or all at once along a new dimension of the state's arrays. A node
        # that has too few roads gets _NO_ROAD. As an index that reads the last road, but the trail
        # records it, so no edge is made of it.
        for offsets in forked(state, count=highest(fanouts)):
            roads = np.where(offsets < fanouts, first_roads + offsets, _NO_ROAD)
            heads = np.asarray(self._heads[roads] + node_axis.numbers.start)
            new_trail = Trail(trail.forks, network=self, roads=roads)
            to = with_numbers(state, new_trail, **{node_axis.name: heads})
            yield Road(to, _network=self, _numbers=roads)

    def at(
        self, state: State, name: str, default: object = REQUIRED, *, axis: str | None = None
    ) -> Array:
        """Read an attribute of a state's node.

        Parameters
        ----------
        state
            A State in the moves function, such as ``road.to``.
        name
            The attribute.
        default
            Its value on nodes that lack it.
        axis
            Whose node, if several axes range over this network.

        Returns
        -------
        numpy.ndarray

        Raises
        ------
        ModelError
            If a node lacks it and there is no default. It names the node.

        Examples
        --------
        >>> graph = nx.path_graph(3)
        >>> graph.nodes[1]["delay"] = 7
        >>> roads = Network(graph)
        >>> def moves(state):
        ...     for road in roads.leaving(state):
        ...         yield Move("walk", road.to, cost=1 + roads.at(road.to, "delay", 0))
        >>> solve(Model({"node": roads}, moves, {"node": 0}, {"node": 2})).cost
        9
        """
        nodes = self._nodes_of(state, axis)
        return values_at(self._node_attributes.column(name, default), nodes)

    def __repr__(self) -> str:
        return f"<Network: {len(self._nodes):,} nodes, {self._edge_count:,} edges>"

    # Building it

    @classmethod
    def _from_numbers(
        cls,
        nodes: Names,
        sources: Array,
        targets: Array,
        directed: bool,
        keys: Sequence[Any] | None,
    ) -> Network:
        """Return a network with no attributes, whose edges' ends are numbers among `nodes`."""
        network = cls.__new__(cls)  # __init__ takes only a networkx graph.
        network._build(nodes, sources, targets, directed=directed, keys=keys)
        return network

    def _build(
        self,
        nodes: Names,
        sources: Array,
        targets: Array,
        *,
        directed: bool,
        keys: Sequence[Any] | None,
    ) -> None:
        if not len(nodes):
            raise ModelError("the network has no nodes")
        self._nodes = nodes
        #: Whether the nodes are numbered in the order in which the user gave them.
        self._nodes_kept_their_order = True
        self._directed = directed
        #: Whether the graph says that its x and y are degrees, as osmnx's graphs do.
        self._has_crs_in_degrees = False

        #: For each edge: the numbers of its source and target, and its key if edges have keys.
        self._ends = (sources, targets)
        self._keys = keys
        self._edge_count = len(sources)

        edges, tails, heads = _roads_of(sources, targets, directed=directed)
        by_tail = tails.argsort(kind="stable")
        #: For each road: the numbers of its edge, its tail and its head.
        self._edge_of_road = edges[by_tail]
        self._tails = tails[by_tail]
        self._heads = heads[by_tail]

        #: For each node: how many roads leave it, and the number of the first.
        self._fanouts = np.bincount(tails, minlength=len(nodes))
        self._first_roads = self._fanouts.cumsum() - self._fanouts

        self._edge_attributes: Attributes = Attributes(self._edge_count, self._describe_edge)
        self._node_attributes: Attributes = Attributes(len(nodes), self._describe_node)
        self._tables = NodeTables(nodes)

    # As an axis of a model

    def _as_axis(self, name: str) -> Axis:
        # Every compile begins here, and the user may have changed a table since the last one.
        self._tables.forget()
        # Consecutive ints need no labels, since an axis's numbers can be the nodes themselves.
        names = self._nodes.names
        if self._nodes.ints is not None and names[-1] - names[0] == len(names) - 1:
            return Axis(name, numbers=range(names[0], names[-1] + 1), network=self)
        return Axis(name, numbers=range(len(self._nodes)), labels=self._nodes, network=self)

    def _node_axis(self, state: State, name: str | None) -> Axis:
        """Return a state's axis over this network: that of this name, or else the obvious one."""
        axes = axes_of(state)
        candidates = [axis.name for axis in axes.values() if axis.network is self]
        if not candidates:
            raise ModelError(
                'no axis ranges over this network: declare one, as in {"node": roads}, '
                "with the same Network object that the moves use"
            )
        if name is None:
            name = candidates[0] if len(candidates) == 1 else "node"
        if name not in candidates:
            choices = " or ".join(map(repr, candidates))
            raise ModelError(f"say which axis is meant, with axis={choices}")
        return axes[name]

    def _nodes_of(self, state: State, axis: str | None = None) -> Array:
        """Return the number of each state's node."""
        return _nodes_on(self._node_axis(state, axis), state)

    def _table(self, given: Any, nodes: Array, outside: object) -> tuple[Array, list[Array]]:
        """For `State.on`: return the `given` values as an array, and each node's index in it."""
        if is_table(given):
            if nodes.size <= _FEW_NODES:
                positions = np.arange(nodes.size).reshape(nodes.shape)
                return self._tables.read(given, nodes.ravel(), outside), [positions]
            # A table is read key by key, so each node is looked up only once.
            distinct_nodes, positions = np.unique(nodes, return_inverse=True)
            return self._tables.read(given, distinct_nodes, outside), [np.asarray(positions)]
        array = node_array(
            given, len(self._nodes), nodes_kept_their_order=self._nodes_kept_their_order
        )
        return array, [nodes]

    # Reading its attributes

    @property
    def _has_attributes(self) -> bool:
        """Whether any edge has an attribute."""
        return bool(self._edge_attributes.raw)

    def _weights(self, name: str | None, *, negative: bool = False) -> Array:
        """Return an attribute of each edge that must be a cost. With None, each costs 1."""
        if name is None:
            return np.ones(self._edge_count, np.int64)
        attributes = self._edge_attributes
        convert = as_signed_costs if negative else as_costs
        return convert(attributes.column(name), partial(attributes.describe_value, name))

    def _amounts(self, name: str | None) -> Array:
        """Return an attribute of each edge that must be a whole number. With None, each is 1."""
        if name is None:
            return np.ones(self._edge_count, np.int64)
        attributes = self._edge_attributes
        return as_amounts(
            attributes.column(name), describe=partial(attributes.describe_value, name)
        )

    @cached_property
    def _coordinates(self) -> Floats | None:
        """The x and y of each node, if its attributes give them."""
        return coordinates_in(self._node_attributes.raw, node_count=len(self._nodes))

    @property
    def _in_degrees(self) -> bool:
        """Whether its coordinates are longitudes and latitudes."""
        return self._has_crs_in_degrees or are_named_as_degrees(self._node_attributes.raw)

    # Naming its roads, edges and nodes for the user

    def _road_as_edge(self, road: int) -> tuple[Any, ...]:
        """Return a road as networkx names edges: its nodes, and its key if there may be several."""
        tail = self._nodes[self._tails[road]]
        head = self._nodes[self._heads[road]]
        if self._keys is None:
            return tail, head
        return tail, head, self._keys[self._edge_of_road[road]]

    def _edge_text(self, edge: int) -> str:
        """Return an edge with its attributes, as in ``1 -> 2  weight 4``."""
        sources, targets = self._ends
        source = self._nodes[sources[edge]]
        target = self._nodes[targets[edge]]
        arrow = "->" if self._directed else "--"
        return f"{source} {arrow} {target}  {self._attributes_of(edge)}".strip()

    def _attributes_of(self, edge: int) -> str:
        """Return the attributes that an edge has, as in ``weight 4, toll 2``."""
        texts = []
        for name, column in self._edge_attributes.raw.items():
            if name != GEOMETRY and not is_missing(column[edge]):
                texts.append(f"{name} {column[edge]}")
        return ", ".join(texts)

    def _describe_road(self, road: int) -> str:
        return f"the edge {self._road_as_edge(road)}"

    def _describe_edge(self, edge: int) -> str:
        """Describe an edge by the road that runs in the direction in which it was given."""
        sources, _ = self._ends
        is_forward_road = (self._edge_of_road == edge) & (self._tails == sources[edge])
        return self._describe_road(road=int(is_forward_road.argmax()))

    def _describe_node(self, node: int) -> str:
        return f"the node {self._nodes[node]!r}"


@dataclass(frozen=True, eq=False)
class Road:
    """A road out of each state: `to` is the state at its far end, and ``road[name]`` an attribute.

    ``road.get(name, default)`` allows for edges that lack the attribute.
    """

    to: State
    _network: Network
    #: The number of each state's road, or _NO_ROAD.
    _numbers: Array

    def __getitem__(self, name: str) -> Array:
        return self.get(name, default=REQUIRED)

    def get(self, name: str, default: object = 0) -> Array:
        return self._read(self._network._edge_attributes.column(name, default))

    def _read(self, by_edge: Array) -> Array:
        """Return this road's entry in an array that has one for each edge."""
        edges = self._network._edge_of_road[self._numbers]
        return values_at(by_edge, edges)


def _roads_of(sources: Array, targets: Array, *, directed: bool) -> tuple[Array, Array, Array]:
    """Return the edge, the tail and the head of each road that some edges make."""
    edges = np.arange(len(sources))
    if directed:
        return edges, sources, targets
    # A loop is the same in both directions, so it makes only one road.
    two_way = edges[sources != targets]
    tails = np.concatenate([sources, targets[two_way]])
    heads = np.concatenate([targets, sources[two_way]])
    return np.concatenate([edges, two_way]), tails, heads


def _nodes_on(axis: Axis, state: State) -> Array:
    """Return the number of each state's node, counted from 0 wherever the axis begins."""
    return axis._index(numbers_of(state)[axis.name])


def _split_if_text(ends: ArrayLike) -> ArrayLike:
    """As in networkx, text stands for nodes of one letter each."""
    return list(ends) if isinstance(ends, str) else ends


def _not_networkx_error(graph: object) -> ModelError:
    library, _, _ = type(graph).__module__.partition(".")
    type_name = type(graph).__name__
    if library != "builtins":
        type_name = f"{library}.{type_name}"
    if hasattr(graph, "to_networkx"):
        advice = "pass graph.to_networkx()"
    else:
        advice = "for columns or arrays, use Network.from_edges(sources, targets, weight=...)"
    return ModelError(f"a network must be a networkx graph, not {type_name}: {advice}")
