"""Pair each edge of the model's graph with the same edge of someone else's."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from graphmodels.arrays import Array, Floats, pair_keys
from graphmodels.compare.their_edges import TheirEdges
from graphmodels.errors import InputError
from graphmodels.modeling.graph import StateGraph


@dataclass(frozen=True)
class EdgePairs:
    """Every edge that either graph has, ordered by source and then by target.

    `ours` and `theirs` hold its weight in each graph, or NaN where that graph lacks it.
    """

    sources: Array
    targets: Array
    ours: Floats
    theirs: Floats


def pair_edges(graph: StateGraph, their_edges: TheirEdges, *, reachable: bool) -> EdgePairs:
    """Pair the edges by their ends. With `reachable`, drop those out of states that we lack."""
    # An edge's key is one number for its two ends, so that sets of edges are sorted arrays.
    state_count = graph.n_states
    their_keys, their_weights = _cheapest_by_key(their_edges, state_count, reachable=reachable)
    our_edges = graph._edges.all()
    our_keys = pair_keys(our_edges.sources, our_edges.targets, state_count)

    keys = np.union1d(our_keys, their_keys)
    ours = np.full(len(keys), np.nan)
    ours[keys.searchsorted(our_keys)] = our_edges.weights
    theirs = np.full(len(keys), np.nan)
    theirs[keys.searchsorted(their_keys)] = their_weights
    sources, targets = np.divmod(keys, state_count)
    return EdgePairs(sources, targets, ours=ours, theirs=theirs)


def _cheapest_by_key(
    edges: TheirEdges, state_count: int, *, reachable: bool
) -> tuple[Array, Floats]:
    """Return the distinct keys of their edges, and for each the least weight that it has."""
    has_known_source = edges.sources >= 0
    is_known = has_known_source & (edges.targets >= 0)
    must_be_known = is_known[has_known_source] if reachable else is_known
    if not must_be_known.all():
        advice = "" if reachable else "; --reachable ignores the edges out of those"
        raise InputError(f"yours has edges at states that no start of ours reaches{advice}")

    keys = pair_keys(edges.sources[is_known], edges.targets[is_known], state_count)
    weights = edges.weights[is_known]
    cheapest_first = weights.argsort(kind="stable")
    distinct_keys, firsts = np.unique(keys[cheapest_first], return_index=True)
    return distinct_keys, weights[cheapest_first][firsts]
