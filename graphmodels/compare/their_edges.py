"""Someone's edges, with their ends as our state ids."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.compare.axis_order import AxisOrder
from graphmodels.compare.column_values import value_of
from graphmodels.compare.edge_lists import EdgeList, read_graph
from graphmodels.errors import InputError, ModelError
from graphmodels.modeling.numbering import Numbering

EndKind = Literal["nodes", "ids"]


@dataclass(frozen=True)
class TheirEdges:
    """One interpretation of their graph. A state that no start of ours reaches is -1.

    `is_list` says that they are rows of a file, which does not say whether it is directed. The
    `remark` tells the user how the ends were read. An `obstacle` says why the interpretation,
    though it fits the ends, gives no states.
    """

    sources: Array
    targets: Array
    weights: Floats
    is_list: bool = False
    remark: str | None = None
    obstacle: str | None = None

    def both_ways(self) -> TheirEdges:
        return replace(
            self,
            sources=np.append(self.sources, self.targets),
            targets=np.append(self.targets, self.sources),
            weights=np.tile(self.weights, 2),
        )

    @property
    def are_one_way(self) -> bool:
        pairs = set(zip(self.sources.tolist(), self.targets.tolist(), strict=True))
        return not any(source != target and (target, source) in pairs for source, target in pairs)


def interpretations(other: Any, order: AxisOrder, kind: EndKind | None) -> list[TheirEdges]:
    """Every way to read their graph. There are two if its ends can all be nodes, and all be ids."""
    from_file = isinstance(other, str | os.PathLike)
    if from_file:
        other = read_graph(Path(other), order.axes)
    if hasattr(other, "tocsr"):
        return [_of_matrix(other, order)]
    if isinstance(other, EdgeList):
        ends = Ends(other, {}, order, from_file)
    elif hasattr(other, "is_directed"):
        ends = Ends(_listed(other), other.nodes, order, from_file)
    else:
        raise InputError(f"cannot compare a {type(other).__name__}: give networkx, scipy or a file")
    return [replace(edges, is_list=isinstance(other, EdgeList)) for edges in ends.read(kind)]


def _of_matrix(matrix: Any, order: AxisOrder) -> TheirEdges:
    ids = order.ids().ravel()
    if matrix.shape != (len(ids), len(ids)):
        raise InputError(f"the matrix has shape {matrix.shape}, but there are {len(ids)} states")
    edges = matrix.tocsr().tocoo()  # duplicates add up, as they would for csgraph
    return _finite(ids[edges.row], ids[edges.col], edges.data)


def _listed(graph: Any) -> EdgeList:
    """The edges of a networkx graph."""
    edges = list(graph.edges(data=True))
    if not graph.is_directed():
        edges += [(target, source, data) for source, target, data in edges]
    sources = [source for source, _, _ in edges]
    targets = [target for _, target, _ in edges]
    weights = [data.get("weight", data.get("cost", 1)) for _, _, data in edges]
    return EdgeList(sources + targets, weights)


def _finite(sources: Array, targets: Array, weights: Any) -> TheirEdges:
    """An edge whose weight is not finite is absent, as csgraph has it."""
    try:
        weights = np.array(weights, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"a weight is no number: {error}") from None
    present = np.isfinite(weights)
    return TheirEdges(sources[present], targets[present], weights[present])


class Ends:
    """Finds the states at the ends of edges. All the ends of one graph are read in the same way."""

    def __init__(
        self, edges: EdgeList, attributes: Mapping[Any, Any], order: AxisOrder, from_file: bool
    ) -> None:
        self.edges = edges
        self.attributes = attributes
        self.order = order
        self.from_file = from_file
        self.numbering = order.graph._numbering
        self.nodes = self.numbering.axes.network_axis
        self.ids = order.ids().ravel()
        #: The axes that a node alone leaves open.
        self.further_axes = [a for a in order.axes if a is not self.nodes and a.size > 1]

    def read(self, kind: EndKind | None) -> list[TheirEdges]:
        if kind == "nodes" and self.nodes is None:
            raise InputError("the ends cannot be nodes, because the model has no network")
        if kind == "ids" or self.nodes is None:
            return [self._edges(self._as_id)]
        if kind == "nodes":
            return [self._edges(self._as_node)]

        all_nodes = all(self._node(end) in self.nodes.values for end in set(self.edges.ends))
        try:
            as_ids = self._edges(self._as_id)
        except InputError:
            if self.further_axes and not all_nodes:
                raise
            return [self._edges(self._as_node)]
        if self.further_axes:
            could_be_nodes = all_nodes and not any(map(self._has_values, self.edges.ends))
            if could_be_nodes and self.edges.ends:
                return [as_ids, replace(as_ids, obstacle=self._node_is_no_state())]
            return [as_ids]
        return self._nodes_or_ids(as_ids)

    def _nodes_or_ids(self, as_ids: TheirEdges) -> list[TheirEdges]:
        """The interpretations of ends that could all be ids, where each state is a node."""
        first = self.edges.first_id
        remark = f"The ends were read as state ids, which count from {first}, and not as nodes."
        as_ids = replace(as_ids, remark=remark)
        try:
            as_nodes = self._edges(self._as_node)
        except InputError:
            return [as_ids]
        same_sources = np.array_equal(as_nodes.sources, as_ids.sources)
        same_targets = np.array_equal(as_nodes.targets, as_ids.targets)
        # In Python, a graph on the network's own nodes means those nodes.
        if (same_sources and same_targets) or not self.from_file:
            return [as_nodes]
        return [replace(as_nodes, remark="The ends were read as nodes."), as_ids]

    def _edges(self, identify: Callable[[Any], int]) -> TheirEdges:
        count = len(self.edges.weights)
        ids: dict[Any, int] = {}
        for position, end in enumerate(self.edges.ends):
            if end in ids:
                continue
            try:
                ids[end] = self._by_attributes(end) if self._has_values(end) else identify(end)
            except ModelError as error:
                line = self.edges.lines[position % count] if self.edges.lines else None
                raise InputError(f"node {end!r} is no state: {error.cause}", line) from None
        found = np.array([ids[end] for end in self.edges.ends], np.int64)
        return _finite(found[:count], found[count:], self.edges.weights)

    def _has_values(self, end: Any) -> bool:
        """Whether an end carries its state as attributes. Files leave out a value of None."""
        needed = [axis.name for axis in self.order.axes if None not in axis.labels[-1:]]
        attributes = self.attributes.get(end, {})
        return bool(needed) and all(name in attributes for name in needed)

    def _by_attributes(self, end: Any) -> int:
        attributes = self.attributes[end]
        return self.numbering.lookup({name: attributes.get(name) for name in self.order.names})

    def _node(self, end: Any) -> Any:
        """GraphML and GEXF hold a node that is a number as text."""
        assert self.nodes is not None
        is_spelled = isinstance(end, str) and end not in self.nodes.labels
        return value_of(end) if is_spelled else end

    def _node_is_no_state(self) -> str:
        names = self.order.names
        columns = ", ".join(f"source_{name}" for name in names)
        return (
            f"a state has values for {', '.join(names)}: "
            f"give each end all of them, as in the columns {columns}"
        )

    def _as_node(self, end: Any) -> int:
        assert self.nodes is not None
        if self._is_state(end) and end not in self.nodes.labels:
            return self._by_values(end)
        if self.further_axes:
            raise ModelError(self._node_is_no_state())
        return self.numbering.lookup({self.nodes.name: self._node(end)})

    def _as_id(self, end: Any) -> int:
        if not self.order.axes and not self.from_file:
            state = self.attributes[end].get("state", end)
            return self.numbering.lookup(state if self.numbering.lookup(state) >= 0 else end)
        if self._is_state(end):
            return self._by_values(end)
        number = value_of(str(end))
        if not isinstance(number, int):
            raise ModelError(f"it is neither an id nor values for {', '.join(self.order.names)}")
        # An explored graph's own lookup would take the number for a state.
        return int(self.ids[Numbering.lookup(self.numbering, number - self.edges.first_id)])

    def _is_state(self, end: Any) -> bool:
        return isinstance(end, tuple) and len(end) == len(self.order.axes)

    def _by_values(self, end: tuple[Any, ...]) -> int:
        state = {}
        for i, (axis, value) in enumerate(zip(self.order.axes, end, strict=True)):
            # A number is theirs, in their order of the axis's values.
            is_their_number = isinstance(value, int | np.integer) and not axis.network
            state[axis.name] = self.order.ours(i, axis._number(value)) if is_their_number else value
        return self.numbering.lookup(state)
