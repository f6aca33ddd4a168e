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
class EdgeTable:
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
    def of_table(cls, targets: Array, weights: Floats) -> EdgeTable:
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
    def of_batch(cls, size: int, edges: EdgeBatch) -> EdgeTable:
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

    @property
    def every_move(self) -> Array:
        """The move of each entry."""
        return self.moves if len(self.moves) == len(self) else np.tile(self.moves, self.size)

    def _moves_at(self, entries: Array) -> Array:
        return self.moves[entries if len(self.moves) == len(self) else entries % len(self.moves)]

    def _at(self, sources: Array, entries: Array) -> EdgeBatch:
        uniform = self.uniform
        weights = self.weights[entries] if uniform is None else np.full(len(entries), uniform)
        roads = None if self.roads is None else self.roads[entries]
        return EdgeBatch(sources, self.targets[entries], weights, self._moves_at(entries), roads)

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

    def where(self, keep: Callable[[EdgeBatch], Mask]) -> EdgeTable:
        """The edges that pass a test. Memory that they do not fill is never touched."""
        indptr, end, uniform = np.zeros(self.size + 1, np.int32), 0, self.uniform
        targets, moves = np.empty(len(self), np.int32), np.empty(len(self), self.moves.dtype)
        weights = np.empty(len(self)) if uniform is None else self.weights
        roads = None if self.roads is None else np.empty(len(self), np.int32)
        for batch in (whole.where(keep(whole)) for whole in self.batches()):
            if len(batch.sources):
                part, first = slice(end, end := end + len(batch.sources)), batch.sources[0]
                indptr[first + 1 : batch.sources[-1] + 2] = np.bincount(batch.sources - first)
                targets[part], moves[part] = batch.targets, batch.moves
                if uniform is None:
                    weights[part] = batch.weights
                if roads is not None and batch.roads is not None:
                    roads[part] = batch.roads
        columns: Iterable[Any] = (
            frozen(c[:end]) for c in (targets, weights, moves, roads) if c is not None
        )
        return EdgeTable(self.size, frozen(indptr.cumsum(out=indptr)), *columns)

    @cached_property
    def canonical(self) -> EdgeTable:
        """The same graph with no sink, rows sorted, and only the cheapest of parallel edges."""
        moves = self._sorted(self.every_move)
        weights = (
            self._sorted(self.weights).data if self.uniform is None else self.weights[: moves.nnz]
        )
        roads = None if self.roads is None else self._sorted(self.roads).data
        indptr, targets = frozen(moves.indptr), frozen(moves.indices)
        edges = EdgeTable(self.size, indptr, targets, frozen(weights), frozen(moves.data), roads)
        return edges if moves.has_canonical_format else edges.where(_is_cheapest)

    def _sorted(self, values: Array) -> Any:
        """A matrix of a value for each entry, with no sink, and its rows in the order of targets.

        To go to columns and back is a counting sort, which keeps zeros and parallel entries.
        """
        size = self.size
        rows: Any = csr_array((values, self.targets, self.indptr[: size + 1]), (size, size + 1))
        columns = rows.tocsc()
        columns.resize(size, size)
        return columns.tocsr()


def _is_cheapest(batch: EdgeBatch) -> Mask:
    """Of each run of parallel edges, the first of the cheapest."""
    first = np.ones(len(batch.sources), bool)
    first[1:] = (np.diff(batch.sources) != 0) | (np.diff(batch.targets) != 0)
    run = first.cumsum() - 1
    least = np.minimum.reduceat(batch.weights, np.flatnonzero(first))
    cheapest = np.flatnonzero(batch.weights == least[run])
    keep = np.zeros_like(first)
    keep[cheapest[np.diff(run[cheapest], prepend=-1) != 0]] = True
    return keep


def _unpickled(
    size: int, indptr: Array, targets: Array, weights: Floats, *rest: Array
) -> EdgeTable:
    return EdgeTable(size, indptr, frozen(targets), np.broadcast_to(weights, targets.shape), *rest)
