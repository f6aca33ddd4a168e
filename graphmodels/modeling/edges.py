"""A graph's edges, stored row by row as in a CSR matrix."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from graphmodels.arrays import Array, Floats, Mask, frozen

if TYPE_CHECKING:
    Matrix = csr_array[np.float64, tuple[int, int]]

CHUNK = 1 << 15  # states handled at a time, which keeps temporary arrays in the cache


def as_matrix(weights: Array, targets: Array, indptr: Array) -> Matrix:
    """Wrap CSR arrays as a square matrix, with no copy and no merging of entries."""
    size = len(indptr) - 1
    return csr_array((weights, targets, indptr), shape=(size, size))


class EdgeBatch(NamedTuple):
    """Some edges, as parallel arrays.

    `moves` indexes the graph's move names. On a network, `roads` says which was followed, or is -1.
    """

    sources: Array
    targets: Array
    weights: Floats
    moves: Array
    roads: Array | None = None

    def where(self, keep: Array) -> EdgeBatch:
        columns: list[Any] = [None if column is None else column[keep] for column in self]
        return EdgeBatch(*columns)


@dataclass(frozen=True, eq=False)
class Edges:
    """The edges out of `size` states. A row may be in any order, and lead to one state twice.

    An entry may lead to the *sink*, the id `size`, and is then no edge. So a table of states ×
    moves, where a missing move leads to the sink, can be searched as it is. `moves` then lists one
    row's, and not all. If every edge costs the same, `weights` is a view that takes no memory.
    """

    size: int
    indptr: Array
    targets: Array
    weights: Floats
    moves: Array
    roads: Array | None = None

    @classmethod
    def of_table(cls, targets: Array, weights: Floats) -> Edges:
        size, width = targets.shape
        indptr = (
            np.arange(0, (size + 2) * width, width, dtype=np.int32)
            if width
            else np.zeros(size + 2, np.int32)
        )
        indptr[-1] = indptr[-2]
        moves = np.arange(width, dtype=np.min_scalar_type(width))
        return cls(size, indptr, frozen(targets.reshape(-1)), frozen(weights.reshape(-1)), moves)

    @classmethod
    def of_batches(cls, size: int, batches: Iterable[EdgeBatch], room: int, like: Edges) -> Edges:
        """Up to `room` edges, which come in the order of their sources."""
        indptr, end = np.zeros(size + 1, np.int32), 0
        targets, moves = np.empty(room, np.int32), np.empty(room, like.moves.dtype)
        weights = np.empty(room) if like.uniform is None else np.broadcast_to(like.uniform, room)
        roads = None if like.roads is None else np.empty(room, np.int32)
        for batch in batches:
            if len(batch.sources):
                part, first = slice(end, end := end + len(batch.sources)), batch.sources[0]
                indptr[first + 1 : batch.sources[-1] + 2] = np.bincount(batch.sources - first)
                targets[part], moves[part] = batch.targets, batch.moves
                if like.uniform is None:
                    weights[part] = batch.weights
                if roads is not None and batch.roads is not None:
                    roads[part] = batch.roads
        columns: Iterable[Any] = (
            frozen(c[:end]) for c in (targets, weights, moves, roads) if c is not None
        )
        return cls(size, frozen(indptr.cumsum(out=indptr)), *columns)

    @classmethod
    def of_batch(cls, size: int, edges: EdgeBatch) -> Edges:
        """Edges that come in the order of their sources."""
        indptr = edges.sources.searchsorted(np.arange(size + 1)).astype(np.int32)
        return cls(size, indptr, edges.targets.astype(np.int32), *edges[2:])

    def __len__(self) -> int:
        return len(self.targets)

    def __reduce__(self) -> tuple[object, ...]:
        weights = self.weights if self.uniform is None else self.uniform
        return _unpickled, (self.size, self.indptr, self.targets, weights, self.moves, self.roads)

    @property
    def uniform(self) -> float | None:
        """The cost of every edge, if they are stored as one."""
        if not len(self):
            return 0.0
        return float(self.weights[0]) if self.weights.strides == (0,) else None

    @property
    def nbytes(self) -> int:
        return self.targets.nbytes + (self.weights.nbytes if self.uniform is None else 0)

    @cached_property
    def matrix(self) -> Matrix:
        """Parallel entries are harmless to a search: with float64 data csgraph tries each."""
        return as_matrix(self.weights, self.targets, self.indptr)

    def moves_at(self, entries: Array) -> Array:
        return self.moves[entries if len(self.moves) == len(self) else entries % len(self.moves)]

    def _at(self, sources: Array, entries: Array) -> EdgeBatch:
        uniform = self.uniform
        weights = self.weights[entries] if uniform is None else np.full(len(entries), uniform)
        roads = None if self.roads is None else self.roads[entries]
        return EdgeBatch(sources, self.targets[entries], weights, self.moves_at(entries), roads)

    def _entries(self, ids: Array) -> tuple[Array, Array]:
        """The entries in these states' rows, and for each the place of its state among them."""
        firsts = self.indptr[ids]
        counts = self.indptr[ids + 1] - firsts
        places = np.repeat(np.arange(len(ids)), counts)
        return np.arange(len(places)) + (firsts - counts.cumsum() + counts)[places], places

    def leaving(self, ids: Array) -> EdgeBatch:
        entries, places = self._entries(ids)
        real = self.targets[entries] != self.size
        return self._at(ids[places[real]], entries[real])

    def entering(self, id: int) -> EdgeBatch:
        entries = np.flatnonzero(self.targets == id)
        return self._at(self.indptr.searchsorted(entries, side="right") - 1, entries)

    def steps(self, path: Array) -> EdgeBatch:
        """The cheapest edge for each step of a path, up to the first step that is none."""
        entries, steps = self._entries(path[:-1])
        leads = self.targets[entries] == path[1:][steps]
        entries, steps = entries[leads], steps[leads]
        if not np.array_equal(steps, np.arange(len(path) - 1)):
            order = np.lexsort((self.weights[entries], steps))
            found, cheapest = np.unique(steps[order], return_index=True)
            entries = entries[order[cheapest]][found == np.arange(len(found))]
        return self._at(path[: len(entries)], entries)

    def batches(self) -> Iterator[EdgeBatch]:
        """All edges, in order, a few megabytes at a time."""
        for first in range(0, self.size, CHUNK):
            bounds = self.indptr[first : min(first + CHUNK, self.size) + 1]
            entries = np.flatnonzero(self.targets[bounds[0] : bounds[-1]] != self.size)
            ids = np.arange(first, first + len(bounds) - 1, dtype=np.int32)
            yield self._at(np.repeat(ids, np.diff(bounds))[entries], entries + bounds[0])

    def where(self, keep: Callable[[EdgeBatch], Mask]) -> Edges:
        kept = [batch.where(keep(batch)) for batch in self.batches()]
        return self.of_batches(self.size, kept, sum(len(batch.sources) for batch in kept), self)

    @cached_property
    def canonical(self) -> Edges:
        """The same graph with no sink, rows sorted, and only the cheapest of parallel edges."""
        room = int(np.count_nonzero(self.targets != self.size))
        return self.of_batches(self.size, map(_canonical, self.batches()), room, self)


def _canonical(batch: EdgeBatch) -> EdgeBatch:
    keys = (batch.sources.astype(np.int64) << 32) + batch.targets
    order = keys.argsort(kind="stable")
    keys = keys[order]
    if (repeated := keys[1:] == keys[:-1]).any():
        order = order[np.lexsort((batch.weights[order], keys))][np.append(True, ~repeated)]
    return batch.where(order)


def _unpickled(size: int, indptr: Array, targets: Array, weights: Floats, *rest: Array) -> Edges:
    return Edges(size, indptr, frozen(targets), np.broadcast_to(weights, targets.shape), *rest)
