"""How does a graph that someone built differ from the model's?"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.compare.edge_lists import EdgeList, read_graph
from graphmodels.compare.order import Order
from graphmodels.compare.printed import value_of
from graphmodels.errors import InputError, ModelError
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import graph_of
from graphmodels.modeling.numbering import Numbering
from graphmodels.solving.solution import solve

LISTED = 1000  # of each kind; the counts are always complete
_SHOWN = 10


class Difference(NamedTuple):
    """An edge, with its weight in each graph: None where that graph lacks it."""

    source: Any
    target: Any
    ours: float | None
    theirs: float | None

    def __str__(self) -> str:
        weights = [("the model has", self.ours), ("yours has", self.theirs)]
        told = ", ".join(f"{who} {weight:.12g}" for who, weight in weights if weight is not None)
        return f"{describe(self.source)} -> {describe(self.target)} ({told})"


@dataclass(frozen=True)
class GraphComparison:
    """The `counts` of each kind of difference, and up to 1000 of each, nearest the start first."""

    counts: Mapping[str, int]
    missing: list[Difference]
    extra: list[Difference]
    reweighted: list[Difference]
    hint: str | None = None

    @property
    def ok(self) -> bool:
        return not (self.missing or self.extra or self.reweighted)

    def _kinds(self) -> dict[str, list[Difference]]:
        return {"missing": self.missing, "extra": self.extra, "reweighted": self.reweighted}

    def to_json(self) -> dict[str, Any]:
        listed = {kind: [edge._asdict() for edge in edges] for kind, edges in self._kinds().items()}
        return {"ok": self.ok, "counts": self.counts, **listed, "hint": self.hint}

    def __str__(self) -> str:
        lines = ["edges: " + ", ".join(f"{count:,} {kind}" for kind, count in self.counts.items())]
        for kind, edges in self._kinds().items():
            lines += [f"{kind}: {edge}" for edge in edges[:_SHOWN]]
        return "\n".join([*lines, self.hint] if self.hint else lines)


def compare_graph(
    graph: StateGraph, other: Any, *, axes: Sequence[str] | None = None, reachable: bool = False
) -> GraphComparison:
    """Say how a graph that someone built differs from the model's.

    Of parallel edges the cheapest counts, and an edge with no weight costs 1.

    Parameters
    ----------
    graph
        A graph, or a model.
    other
        A networkx graph, a scipy sparse matrix, or the path of a file. Its nodes are ids, tuples of
        axis values, or carry the axis values as attributes.
    axes
        The order behind their ids and tuples.
    reachable
        Whether to ignore edges out of states that no start reaches.

    Returns
    -------
    GraphComparison

    Raises
    ------
    InputError
        If the file cannot be read, or a node is no state.

    Examples
    --------
    >>> graph = models.entry_costs([[0, 7]]).compile()
    >>> compare_graph(graph, graph.to_scipy() * 2).counts
    {'equal': 1, 'missing': 0, 'extra': 0, 'reweighted': 1}
    """
    graph = graph_of(graph)
    graph.require_whole("the edges")
    order, size = Order(graph, axes), graph.n_states
    if len(order.axes) < len(graph.axes):
        raise InputError(f"axes must name all of {', '.join(graph.axis_names)}")
    sources, targets, weights = _edges_of(other, order)
    known = (sources >= 0) & (targets >= 0)
    if not known[(sources >= 0) | (not reachable)].all():
        advice = "" if reachable else "; --reachable ignores the edges out of those"
        raise InputError(f"yours has edges at states that no start of ours reaches{advice}")
    sources, targets, weights = sources[known], targets[known], weights[known]
    cheapest = weights.argsort(kind="stable")
    their_keys, first = np.unique((sources * size + targets)[cheapest], return_index=True)
    edges = graph.edges.leaving(np.arange(size))
    our_keys = edges.sources * size + edges.targets
    keys = np.union1d(our_keys, their_keys)
    ours, theirs = np.full((2, len(keys)), np.nan)
    ours[keys.searchsorted(our_keys)] = edges.weights
    theirs[keys.searchsorted(their_keys)] = weights[cheapest][first]

    distance = solve(graph).measured[keys // size]
    counted = np.isfinite(distance) | (not reachable)
    same = np.isclose(ours, theirs, rtol=0 if graph.integral else 1e-6, atol=0)
    kinds = {
        "missing": np.isnan(theirs),
        "extra": np.isnan(ours),
        "reweighted": ~same & ~np.isnan(ours + theirs),
    }
    kinds = {kind: mask & counted for kind, mask in kinds.items()}

    def listed(mask: Array) -> list[Difference]:
        at = np.flatnonzero(mask)[distance[mask].argsort(kind="stable")[:LISTED]]
        ends = map(graph.states, np.divmod(keys[at], size))
        sides = ([None if np.isnan(w) else w for w in side[at].tolist()] for side in (ours, theirs))
        return list(map(Difference, *ends, *sides))

    hint = None
    if (~same & counted).any() and not np.isfinite(distance[~same]).any():
        hint = (
            "All of these leave unreachable states, so no answer changes; --reachable ignores them."
        )
    elif kinds["missing"].any() and not ours[kinds["missing"]].any():
        hint = "Every missing edge costs 0: dense arrays and matrix arithmetic lose those."
    counts = {"equal": int((same & counted).sum())} | {k: int(m.sum()) for k, m in kinds.items()}
    missing, extra, reweighted = map(listed, kinds.values())
    return GraphComparison(counts, missing, extra, reweighted, hint)


def _edges_of(other: Any, order: Order) -> tuple[Array, Array, Floats]:
    """Their edges, in our ids."""
    if from_file := isinstance(other, str | os.PathLike):
        other = read_graph(Path(other), order.names)
    ids = order.ids().ravel()
    if hasattr(other, "tocsr"):
        if other.shape != (len(ids), len(ids)):
            raise InputError(f"the matrix has shape {other.shape}, but there are {len(ids)} states")
        edges = other.tocsr().tocoo()  # duplicates add up, as they would for csgraph
        sources, targets, weights = ids[edges.row], ids[edges.col], edges.data
    elif isinstance(other, EdgeList) or hasattr(other, "is_directed"):
        rows, id_of = _rows_of(other), _identifier(other, order, ids, from_file)
        sources, targets = (np.array([id_of(row[end]) for row in rows], np.int64) for end in (0, 1))
        weights = [row[2] for row in rows]
    else:
        raise InputError(f"cannot compare a {type(other).__name__}: give networkx, scipy or a file")
    try:
        weights = np.array(weights, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"a weight is no number: {error}") from None
    present = np.isfinite(weights)  # as csgraph has it
    return sources[present], targets[present], weights[present]


def _rows_of(other: Any) -> list[tuple[Any, Any, Any]]:
    if isinstance(other, EdgeList):
        return other
    rows = [(u, v, d.get("weight", d.get("cost", 1))) for u, v, d in other.edges(data=True)]
    return rows if other.is_directed() else rows + [(v, u, weight) for u, v, weight in rows]


def _identifier(other: Any, order: Order, ids: Array, from_file: bool) -> Callable[[Any], int]:
    space, known = order.graph.numbering, {}

    def identify(node: Any) -> int:
        attributes = {} if isinstance(other, EdgeList) else other.nodes[node]
        if not space.axes and not from_file:
            state = attributes.get("state", node)
            return space.lookup(state if space.lookup(state) >= 0 else node)
        needed = [name for name, axis in space.axes.items() if None not in axis.labels[-1:]]
        if needed and all(name in attributes for name in needed):
            return space.lookup({name: attributes.get(name) for name in space.axes})
        nodes = space.axes.network_axis
        if nodes and len(space.axes) == 1 and not from_file and node in nodes.values:
            return space.lookup({nodes.name: node})
        if isinstance(node, tuple) and len(node) == len(order.axes):
            values = [  # a number is theirs, in their order of values
                order.ours(i, axis.number(v))
                if isinstance(v, int | np.integer) and not axis.network
                else v
                for i, (axis, v) in enumerate(zip(order.axes, node, strict=True))
            ]
            return space.lookup(dict(zip(order.names, values, strict=True)))
        if isinstance(value_of(str(node)), int):
            return int(ids[Numbering.lookup(space, int(node))])
        raise ModelError(f"it is neither an id nor values for {', '.join(order.names)}")

    def id_of(node: Any) -> int:
        if node not in known:
            try:
                known[node] = identify(node)
            except ModelError as error:
                raise InputError(f"node {node!r} is no state: {error.cause}") from None
        return known[node]

    return id_of
