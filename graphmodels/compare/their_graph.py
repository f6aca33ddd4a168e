"""How does a graph that someone built differ from the model's?"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from graphmodels.arrays import Floats, Mask
from graphmodels.compare.axis_order import AxisOrder
from graphmodels.compare.edge_pairs import EdgePairs, pair_edges
from graphmodels.compare.interpretations import EndKind, interpretations
from graphmodels.compare.their_edges import TheirEdges
from graphmodels.compare.tolerance import are_close
from graphmodels.errors import InputError, unknown
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import graph_of
from graphmodels.solving.solver import solve
from graphmodels.text import cost_text

# How many differences of each kind a comparison holds, and how many it prints. It counts them all.
_MAX_LISTED = 1000
_MAX_PRINTED = 10


class Difference(NamedTuple):
    """An edge, with its weight in each graph: None where that graph lacks it."""

    source: Any
    target: Any
    ours: float | None
    theirs: float | None

    def __str__(self) -> str:
        weights = []
        if self.ours is not None:
            weights.append(f"the model has {cost_text(self.ours)}")
        if self.theirs is not None:
            weights.append(f"yours has {cost_text(self.theirs)}")
        return f"{describe(self.source)} -> {describe(self.target)} ({', '.join(weights)})"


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

    def _by_kind(self) -> dict[str, list[Difference]]:
        return {"missing": self.missing, "extra": self.extra, "reweighted": self.reweighted}

    def to_json(self) -> dict[str, Any]:
        listed = {}
        for kind, differences in self._by_kind().items():
            listed[kind] = [difference._asdict() for difference in differences]
        return {"ok": self.ok, "counts": self.counts, **listed, "hint": self.hint}

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in self.counts.items())
        lines = [f"edges: {counts}"]
        for kind, differences in self._by_kind().items():
            lines += [f"{kind}: {difference}" for difference in differences[:_MAX_PRINTED]]
        if self.hint:
            lines.append(self.hint)
        return "\n".join(lines)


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
    if directed is False:
        candidates = [edges.both_ways() for edges in candidates]
    distances = solve(graph)._from_start

    def compare(edges: TheirEdges) -> GraphComparison:
        return _compare_edges(graph, edges, distances, reachable=reachable)

    may_be_undirected = directed is None and _has_undirected_network(graph)
    return _compare_candidates(candidates, compare, may_be_undirected=may_be_undirected)


def _has_undirected_network(graph: StateGraph) -> bool:
    node_axis = graph._numbering.axes.network_axis
    return node_axis is not None and not node_axis.network._directed


# Choosing among the interpretations of their graph


def _compare_candidates(
    candidates: list[TheirEdges],
    compare: Callable[[TheirEdges], GraphComparison],
    *,
    may_be_undirected: bool,
) -> GraphComparison:
    """Report on the interpretation that makes the graphs equal, or else on the only one.

    Where the result would rest on a guess, raise an InputError that asks the user.
    """
    is_ambiguous = len(candidates) > 1
    for edges in candidates:
        if edges.obstacle:
            continue
        comparison = compare(edges)
        # With `reachable`, a wrong interpretation may leave no edge to compare, and so be `ok`.
        is_convincing = comparison.counts["equal"] > 0 or not is_ambiguous
        if comparison.ok and is_convincing:
            return _with_hint(comparison, edges.remark)
        if may_be_undirected and edges.is_list and compare(edges.both_ways()).ok:
            raise InputError(
                "this list has each edge of the undirected network one way only: add --undirected "
                "if a row stands for both ways, or --directed if not (directed= in Python)"
            )
    if is_ambiguous:
        raise InputError(_question_about_ends(candidates))

    # The loop has compared the only interpretation, and the graphs differ.
    [edges] = candidates
    if may_be_undirected and edges.is_list and edges.are_one_way:
        advice = "No edge of yours has its reverse: if each leads both ways, add --undirected."
        comparison = _with_hint(comparison, advice)
    return _with_hint(comparison, edges.remark)


def _question_about_ends(candidates: list[TheirEdges]) -> str:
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
    """Add a hint below any that the comparison has."""
    if not hint:
        return comparison
    if comparison.hint:
        hint = f"{comparison.hint}\n{hint}"
    return replace(comparison, hint=hint)


# Comparing one interpretation


def _compare_edges(
    graph: StateGraph, their_edges: TheirEdges, distances: Floats, *, reachable: bool
) -> GraphComparison:
    """Sort the edges of both graphs into kinds. `distances` are ours, from the starts."""
    pairs = pair_edges(graph, their_edges, reachable=reachable)
    source_distances = distances[pairs.sources]
    is_reachable = source_distances < np.inf
    is_counted = is_reachable if reachable else np.ones_like(is_reachable)

    is_close = are_close(pairs.ours, pairs.theirs, graph._costs)
    is_equal = is_counted & is_close
    differs = is_counted & ~is_close
    is_missing = differs & np.isnan(pairs.theirs)
    is_extra = differs & np.isnan(pairs.ours)
    is_reweighted = differs & ~is_missing & ~is_extra

    hint = None
    if differs.any() and not is_reachable[differs].any():
        hint = (
            "All of these leave unreachable states, so no answer changes; --reachable ignores them."
        )
    elif is_missing.any() and (pairs.ours[is_missing] == 0).all():
        hint = "Every missing edge costs 0: dense arrays and matrix arithmetic lose those."

    return GraphComparison(
        counts={
            "equal": int(is_equal.sum()),
            "missing": int(is_missing.sum()),
            "extra": int(is_extra.sum()),
            "reweighted": int(is_reweighted.sum()),
        },
        missing=_nearest_differences(graph, pairs, is_missing, source_distances),
        extra=_nearest_differences(graph, pairs, is_extra, source_distances),
        reweighted=_nearest_differences(graph, pairs, is_reweighted, source_distances),
        hint=hint,
    )


def _nearest_differences(
    graph: StateGraph, pairs: EdgePairs, is_selected: Mask, source_distances: Floats
) -> list[Difference]:
    """List the selected edges that are nearest to a start."""
    nearest_first = source_distances[is_selected].argsort(kind="stable")
    listed = np.flatnonzero(is_selected)[nearest_first[:_MAX_LISTED]]
    rows = zip(
        graph._numbering.states(pairs.sources[listed]),
        graph._numbering.states(pairs.targets[listed]),
        _weights_or_none(pairs.ours[listed]),
        _weights_or_none(pairs.theirs[listed]),
        strict=True,
    )
    return [Difference(*row) for row in rows]


def _weights_or_none(weights: Floats) -> list[float | None]:
    return [None if math.isnan(weight) else weight for weight in weights.tolist()]
