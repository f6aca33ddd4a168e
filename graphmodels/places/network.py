"""States on the nodes of a network, and moves along its edges.

An *edge* is the user's. A *road* is an edge in one direction, so an undirected edge makes two.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Array, Floats
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import Axis, Names
from graphmodels.modeling.state import (
    State,
    Trail,
    axes_of,
    forked,
    numbers_of,
    placed,
    trail_of,
    within,
)
from graphmodels.modeling.values import plain
from graphmodels.places.attributes import REQUIRED, Attributes
from graphmodels.places.costs import as_amounts, as_costs
from graphmodels.places.node_names import checked_nodes, numbered_ends
from graphmodels.places.node_tables import NodeTables, is_table
from graphmodels.places.non_numeric import values_at
from graphmodels.places.user_columns import aligned_columns, is_blank, objects, typed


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
            raise _no_networkx_graph(graph)
        multi = graph.is_multigraph()
        edges = list(graph.edges(keys=True, data=True) if multi else graph.edges(data=True))
        nodes = Names(checked_nodes(graph, lambda place: "a node of the graph"))
        tails, heads = (
            np.array([nodes.numbers[edge[end]] for edge in edges], np.int64) for end in (0, 1)
        )
        self._build(
            nodes, tails, heads, graph.is_directed(), [edge[2] for edge in edges] if multi else None
        )
        self._edge_data.gather([edge[-1] for edge in edges])
        self._node_data.gather([graph.nodes[node] for node in nodes.names])
        self._ordered = nodes.names == list(graph)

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
        """Make a network of arrays. An edge's key is its place in them.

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
        listed = None if nodes is None else checked_nodes(nodes, "entry {} of nodes".format)
        ends = {"sources": sources, "targets": targets}
        # As in networkx, text stands for nodes of one letter each.
        given: dict[str, Any] = {
            name: list(end) if isinstance(end, str) else end for name, end in ends.items()
        }
        given |= attributes
        source_column, target_column, *columns = aligned_columns(given)
        names, tails, heads = numbered_ends(source_column, target_column, listed)
        network = cls._from_numbers(names, tails, heads, directed, range(len(tails)))
        network._edge_data.raw = dict(zip(attributes, columns, strict=True))
        network._ordered = listed in (None, names.names)
        return network

    def _build(
        self,
        nodes: Names,
        sources: Array,
        targets: Array,
        directed: bool,
        keys: Sequence[Any] | None,
    ) -> None:
        if not len(nodes):
            raise ModelError("the network has no nodes")
        self._nodes, self._ends, self._directed, self._keys = (
            nodes,
            (sources, targets),
            directed,
            keys,
        )
        edges = np.arange(len(sources))
        if not directed:
            back = np.flatnonzero(sources != targets)
            edges = np.concatenate([edges, back])
            sources, targets = np.append(sources, targets[back]), np.append(targets, sources[back])
        order = sources.argsort(kind="stable")
        #: For each road, its edge, and the numbers of the nodes that it leaves and enters.
        self._edges, self._tails, self._heads = edges[order], sources[order], targets[order]
        self._fanouts = np.bincount(sources, minlength=len(nodes))
        self._firsts = self._fanouts.cumsum() - self._fanouts
        self._edge_data = Attributes(len(self._ends[0]), self._edge_name)
        self._node_data = Attributes(len(nodes), self._node_name)
        self._tables = NodeTables(nodes)
        #: Whether the nodes are numbered in the order in which the user gave them.
        self._ordered = True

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
        own, trail = self._axis(state, axis), trail_of(state)
        nodes = own._index(numbers_of(state)[own.name])
        real = within(nodes, own.size) & (trail.roads is None or trail.roads >= 0)
        counts, firsts = (
            self._fanouts.take(nodes, mode="clip") * real,
            self._firsts.take(nodes, mode="clip"),
        )
        for offsets in forked(state, int(counts.max())):
            roads = np.where(offsets < counts, firsts + offsets, -1)
            heads = np.asarray(self._heads[roads] + own.numbers.start)
            yield Road(
                placed(state, Trail(trail.forks, self, roads), **{own.name: heads}), self, roads
            )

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
        own = self._axis(state, axis)
        nodes = own._index(numbers_of(state)[own.name])
        return values_at(self._node_data.column(name, default), nodes)

    def __repr__(self) -> str:
        return f"<Network: {len(self._nodes):,} nodes, {len(self._ends[0]):,} edges>"

    # The rest is for the package's own use.

    @classmethod
    def _from_numbers(
        cls,
        nodes: Names,
        sources: Array,
        targets: Array,
        directed: bool,
        keys: Sequence[Any] | None,
    ) -> Network:
        """A network with no attributes, whose ends are places in `nodes`."""
        network = cls.__new__(cls)
        network._build(nodes, sources, targets, directed, keys)
        return network

    def _as_axis(self, name: str) -> Axis:
        # Every compile begins here, and the user may have changed a table since the last one.
        self._tables.forget()
        ints = self._nodes.ints
        if ints is not None and ints[-1] - ints[0] == len(ints) - 1:
            return Axis(name, range(ints[0], ints[-1] + 1), network=self)
        return Axis(name, range(len(self._nodes)), self._nodes, self)

    def _axis(self, state: State, name: str | None) -> Axis:
        own = [n for n, axis in axes_of(state).items() if axis.network is self]
        if not own:
            raise ModelError(
                'no axis ranges over this network: declare one, as in {"node": roads}, '
                "with the same Network object that the moves use"
            )
        if name is None and (len(own) == 1 or "node" in own):
            name = own[0] if len(own) == 1 else "node"
        if name not in own:
            raise ModelError(f"say which axis is meant, with axis={' or '.join(map(repr, own))}")
        return axes_of(state)[name]

    def _table(self, given: Any, nodes: Array, outside: object) -> tuple[Array, list[Array]]:
        """For `State.on`: an array of what is `given` by node, and where these nodes are in it."""
        if is_table(given):
            present, places = np.unique(nodes, return_inverse=True)
            return self._tables.read(given, present, outside), [np.asarray(places)]
        if hasattr(given, "columns"):
            raise ModelError('on() takes one column of a data frame, as in frame["height"]')
        if hasattr(given, "indexes"):  # xarray's labels would be lost
            raise ModelError("on() takes labelled values as a Series: pass its .to_series()")
        array = plain(given, "the array")
        if array.shape != (len(self._nodes),) or not self._ordered:
            raise ModelError(
                "on() takes a set of nodes, or a dict or a Series by node. An array needs a value "
                f"for each of the {len(self._nodes)} nodes, which if they are ints must be in "
                "ascending order"
            )
        if isinstance(given, list | tuple):  # numpy may have made floats or text of its ints
            return typed(objects(given)), [nodes]
        return array, [nodes]

    def _weights(self, name: str | None) -> Array:
        """An attribute of each edge that must be a cost. With None, each costs 1."""
        if name is None:
            return np.ones(len(self._ends[0]), np.int64)
        data = self._edge_data
        return as_costs(data.column(name), partial(data.describe_value, name))

    def _amounts(self, name: str | None) -> Array:
        """An attribute of each edge that must be a whole number. With None, each is 1."""
        if name is None:
            return self._weights(None)
        data = self._edge_data
        return as_amounts(data.column(name), partial(data.describe_value, name))

    @property
    def _has_attributes(self) -> bool:
        return bool(self._edge_data.raw)

    def _named(self, road: int) -> tuple[Any, ...]:
        """A road as networkx names edges: its nodes, and its key if there may be several."""
        ends = self._nodes[self._tails[road]], self._nodes[self._heads[road]]
        return ends if self._keys is None else (*ends, self._keys[self._edges[road]])

    def _spelled(self, edge: int) -> str:
        """An edge with its attributes, as in ``1 -> 2  weight 4``."""
        tail, head = (self._nodes[end[edge]] for end in self._ends)
        return (
            f"{tail} {'->' if self._directed else '--'} {head}  {self._attributes_of(edge)}".strip()
        )

    def _attributes_of(self, edge: int) -> str:
        values = ((name, column[edge]) for name, column in self._edge_data.raw.items())
        return ", ".join(f"{name} {value}" for name, value in values if not is_blank(value))

    def _describe(self, road: int) -> str:
        return f"the edge {self._named(road)}"

    def _edge_name(self, edge: int) -> str:
        forward = (self._edges == edge) & (self._tails == self._ends[0][edge])
        return self._describe(int(forward.argmax()))

    def _node_name(self, node: int) -> str:
        return f"the node {self._nodes[node]!r}"

    @cached_property
    def _coordinates(self) -> Floats | None:
        """The x and y of each node, if all have `x` and `y`, `lon` and `lat`, or `pos`."""
        raw = self._node_data.raw
        pairs = [("x", "y"), ("lon", "lat"), ("longitude", "latitude")]
        for columns in [
            *(zip(raw[x], raw[y], strict=True) for x, y in pairs if x in raw and y in raw),
            raw.get("pos", ()),
        ]:
            try:
                points = np.array(list(columns), float)
            except (TypeError, ValueError):
                continue
            if points.shape == (len(self._nodes), 2) and np.isfinite(points).all():
                return points
        return None

    @property
    def _in_degrees(self) -> bool:
        """Whether its `coordinates` are longitudes and latitudes."""
        names = self._node_data.raw.keys()
        return not names >= {"x", "y"} and bool(names & {"lat", "latitude"})


def _no_networkx_graph(graph: object) -> ModelError:
    library = type(graph).__module__.partition(".")[0]
    kind = type(graph).__name__
    if library != "builtins":
        kind = f"{library}.{kind}"
    if hasattr(graph, "to_networkx"):
        advice = "pass graph.to_networkx()"
    else:
        advice = "for columns or arrays, use Network.from_edges(sources, targets, weight=...)"
    return ModelError(f"a network must be a networkx graph, not {kind}: {advice}")


@dataclass(frozen=True, eq=False)
class Road:
    """A road out of each state: `to` is the state at its far end, and ``road[name]`` an attribute.

    ``road.get(name, default)`` allows for edges that lack the attribute.
    """

    to: State
    network: Network
    numbers: Array

    def __getitem__(self, name: str) -> Array:
        return self.get(name, REQUIRED)

    def get(self, name: str, default: object = 0) -> Array:
        return self._of(self.network._edge_data.column(name, default))

    def _of(self, values: Array) -> Array:
        """This road's entry among one for each edge."""
        return values_at(values, self.network._edges[self.numbers])
