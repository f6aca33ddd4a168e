"""Parallel moves in a stored graph.

The stored matrix has one edge for each pair of states. A tie-break may prefer another move
between the same two, so those moves are stored beside it.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from graphmodels.arrays import Array, frozen, pair_keys, positions_in
from graphmodels.formats.subgraph import Subgraph
from graphmodels.modeling.edges import CHUNK, EdgeBatch, EdgeTable


def parallel_moves(cut: Subgraph) -> EdgeBatch:
    """Return the moves that run beside the cut's edges."""
    state_count = cut.graph.n_states
    batches = []
    for first in range(0, state_count, CHUNK):
        end = min(first + CHUNK, state_count)
        batches.append(_parallel_moves_from(cut, first, end))
    return _concatenated(batches)


def _parallel_moves_from(cut: Subgraph, first: int, end: int) -> EdgeBatch:
    """Return those that leave the states from `first` up to `end`."""
    graph = cut.graph
    ids = np.arange(first, end)
    moves = graph._moves.leaving(ids)
    edge_count = graph._edges.indptr[end] - graph._edges.indptr[first]
    every_move_is_an_edge = len(moves.sources) == edge_count
    if every_move_is_an_edge:
        return moves.where(np.zeros(0, np.int64))

    # Of the moves between two states, the first of the cheapest is the edge. It sorts first here.
    keys = _keys_of(moves, graph.n_states)
    order = np.lexsort((moves.weights, keys))
    repeats_previous_pair = np.diff(keys[order]) == 0
    parallel = order[1:][repeats_previous_pair]

    kept_keys = _keys_of(cut.edges.leaving(ids), graph.n_states)
    is_in_cut = np.isin(keys[parallel], kept_keys)
    return moves.where(parallel[is_in_cut])


def with_parallel(edges: EdgeTable, parallel: EdgeBatch) -> EdgeTable:
    """Return a table that has each state's stored edges, and after them its parallel moves."""
    stored = edges.all()
    edge_beside = positions_in(_keys_of(stored, edges.size), _keys_of(parallel, edges.size))
    if (edge_beside < 0).any() or (parallel.weights < stored.weights[edge_beside]).any():
        raise ValueError("a parallel move must run beside an edge, and cost no less")
    moves = _concatenated([stored, parallel])
    moves = moves.where(moves.sources.argsort(kind="stable"))
    return EdgeTable.of_batch(edges.size, moves._replace(weights=frozen(moves.weights)))


def _keys_of(moves: EdgeBatch, state_count: int) -> Array:
    """Return one number for the two ends of each move. It ascends by source, and then by target."""
    return pair_keys(moves.sources, moves.targets, state_count)


def _concatenated(batches: list[EdgeBatch]) -> EdgeBatch:
    columns: list[Any] = []
    for pieces in zip(*batches, strict=True):
        is_absent = pieces[0] is None  # Only a graph on a network has roads.
        columns.append(None if is_absent else np.concatenate(pieces))
    return EdgeBatch(*columns)
