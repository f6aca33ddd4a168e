"""Parallel moves in a stored graph.

The stored matrix has one edge for each pair of states. A tie-break may prefer another move
between the same two, so those moves are stored beside it.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from graphmodels.arrays import Array, frozen, positions_in
from graphmodels.formats.subgraph import Subgraph
from graphmodels.modeling.edges import CHUNK, EdgeBatch, EdgeTable


def parallel_moves(cut: Subgraph) -> EdgeBatch:
    """The moves that run beside the cut's edges: all but the first of the cheapest of each pair."""
    graph = cut.graph
    found = []
    for first in range(0, graph.n_states, CHUNK):
        ids = np.arange(first, min(first + CHUNK, graph.n_states))
        moves = graph._moves.leaving(ids)
        edge_count = graph._edges.indptr[ids[-1] + 1] - graph._edges.indptr[first]
        if len(moves.sources) == edge_count:
            found.append(moves.where(ids[:0]))
            continue
        pairs = _pairs(moves, graph.n_states)
        order = np.lexsort((moves.weights, pairs))
        repeats = order[1:][np.diff(pairs[order]) == 0]
        in_cut = np.isin(pairs[repeats], _pairs(cut.edges.leaving(ids), graph.n_states))
        found.append(moves.where(repeats[in_cut]))
    return _joined(found)


def with_parallel(edges: EdgeTable, parallel: EdgeBatch) -> EdgeTable:
    """Canonical edges, and after each state's own, the moves that run beside them."""
    own = edges.leaving(np.arange(edges.size))
    beside = positions_in(_pairs(own, edges.size), _pairs(parallel, edges.size))
    if (beside < 0).any() or (parallel.weights < own.weights[beside]).any():
        raise ValueError("a parallel move must run beside an edge, and cost no less")
    moves = _joined([own, parallel])
    moves = moves.where(moves.sources.argsort(kind="stable"))
    return EdgeTable.of_batch(edges.size, moves._replace(weights=frozen(moves.weights)))


def _pairs(moves: EdgeBatch, size: int) -> Array:
    """One number for the two ends of each move."""
    pairs: Array = moves.sources.astype(np.int64) * size + moves.targets
    return pairs


def _joined(batches: list[EdgeBatch]) -> EdgeBatch:
    columns: list[Any] = [
        None if parts[0] is None else np.concatenate(parts) for parts in zip(*batches, strict=True)
    ]
    return EdgeBatch(*columns)
