"""How does a graph that someone built differ from the model's?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.compare.axis_order import AxisOrder
from graphmodels.compare.their_edges import EndKind, TheirEdges, interpretations
from graphmodels.errors import InputError, unknown
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import graph_of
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
    graph: StateGraph,
    other: Any,
    *,
    axes: Sequence[str] | None = None,
    reachable: bool = False,
    ends: EndKind | None = None,
    directed: bool | None = None,
) -> GraphComparison:
    """Say how a graph that someone built differs from the model's.

    Of parallel edges the cheapest counts, and an edge with no weight costs 1.

    Parameters
    ----------
    graph
        A graph, or a model.
    other
        A networkx graph, a scipy sparse matrix, or the path of a file. Its nodes are ids, nodes of
        the model's network, tuples of axis values, or carry the axis values as attributes.
    axes
        The order behind their ids and tuples.
    reachable
        Whether to ignore edges out of states that no start reaches.
    ends
        Whether the ends of their edges are the network's "nodes" or state "ids". It is needed only
        where they could be either, and the graph is equal in neither way.
    directed
        Whether each of their edges leads one way only. It is needed only for a list that has each
        edge of an undirected network once.

    Returns
    -------
    GraphComparison

    Raises
    ------
    InputError
        If the file cannot be read, a node is no state, or `ends` or `directed` is needed.

    Examples
    --------
    >>> graph = models.entry_costs([[0, 7]]).compile()
    >>> compare_graph(graph, graph.to_scipy() * 2).counts
    {'equal': 1, 'missing': 0, 'extra': 0, 'reweighted': 1}
    """
    graph = graph_of(graph)
    graph._frontier.require_empty("the edges")
    order = AxisOrder(graph, axes)
    if len(order.axes) < len(graph.axes):
        raise InputError(f"axes must name all of {', '.join(graph._axis_names)}")
    if ends not in (None, "nodes", "ids"):
        raise InputError(unknown("kind of ends", ends, ["nodes", "ids"]))
    candidates = interpretations(other, order, ends)
    distances = solve(graph)._from_start

    def compared(edges: TheirEdges) -> GraphComparison:
        return _compared(graph, distances, edges, reachable)

    if directed is False:
        candidates = [edges.both_ways() for edges in candidates]
    may_be_undirected = directed is None and _is_undirected(graph)
    for edges in candidates:
        if edges.obstacle:
            continue
        comparison = compared(edges)
        # With `reachable`, a wrong interpretation may leave no edge to compare.
        if comparison.ok and (comparison.counts["equal"] or len(candidates) == 1):
            return _with_hint(comparison, edges.remark)
        if may_be_undirected and edges.is_list and compared(edges.both_ways()).ok:
            raise InputError(
                "this list has each edge of the undirected network one way only: add --undirected "
                "if a row stands for both ways, or --directed if not (directed= in Python)"
            )
    if len(candidates) > 1:
        raise InputError(_question(candidates))

    [edges] = candidates
    if may_be_undirected and edges.is_list and edges.are_one_way:
        advice = "No edge of yours has its reverse: if each leads both ways, add --undirected."
        comparison = _with_hint(comparison, advice)
    return _with_hint(comparison, edges.remark)


def _is_undirected(graph: StateGraph) -> bool:
    nodes = graph._numbering.axes.network_axis
    return nodes is not None and not nodes.network._directed


def _question(candidates: list[TheirEdges]) -> str:
    """Ask what the ends are, where no interpretation makes the graphs equal."""
    for edges in candidates:
        if edges.obstacle:
            return (
                f"the ends of the edges may be nodes, but {edges.obstacle}; "
                "if they are state ids, add --ends ids (ends= in Python)"
            )
    return (
        "the ends of the edges may be nodes or state ids, and the graphs differ either way: "
        "add --ends nodes or --ends ids (ends= in Python)"
    )


def _with_hint(comparison: GraphComparison, hint: str | None) -> GraphComparison:
    hints = [text for text in (comparison.hint, hint) if text]
    return replace(comparison, hint="\n".join(hints) or None)


def _compared(
    graph: StateGraph, distances: Floats, their_edges: TheirEdges, reachable: bool
) -> GraphComparison:
    size = graph.n_states
    sources = their_edges.sources
    targets = their_edges.targets
    weights = their_edges.weights
    known = (sources >= 0) & (targets >= 0)
    if not known[(sources >= 0) | (not reachable)].all():
        advice = "" if reachable else "; --reachable ignores the edges out of those"
        raise InputError(f"yours has edges at states that no start of ours reaches{advice}")
    sources, targets, weights = sources[known], targets[known], weights[known]
    cheapest = weights.argsort(kind="stable")
    their_keys, first = np.unique((sources * size + targets)[cheapest], return_index=True)
    edges = graph._edges.leaving(np.arange(size))
    our_keys = edges.sources * size + edges.targets
    keys = np.union1d(our_keys, their_keys)
    ours, theirs = np.full((2, len(keys)), np.nan)
    ours[keys.searchsorted(our_keys)] = edges.weights
    theirs[keys.searchsorted(their_keys)] = weights[cheapest][first]

    distance = distances[keys // size]
    counted = np.isfinite(distance) | (not reachable)
    same = np.isclose(ours, theirs, rtol=0 if graph._costs.whole else 1e-6, atol=0)
    kinds = {
        "missing": np.isnan(theirs),
        "extra": np.isnan(ours),
        "reweighted": ~same & ~np.isnan(ours + theirs),
    }
    kinds = {kind: mask & counted for kind, mask in kinds.items()}

    def listed(mask: Array) -> list[Difference]:
        at = np.flatnonzero(mask)[distance[mask].argsort(kind="stable")[:LISTED]]
        ends = map(graph._numbering.states, np.divmod(keys[at], size))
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
