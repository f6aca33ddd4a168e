"""The two forms of a graph's edges: the move table that is compiled, and canonical edge lists."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from graphmodels.arrays import Array, Floats, frozen

if TYPE_CHECKING:
    Matrix = csr_array[np.float64, tuple[int, int]]

CHUNK = 1 << 15  # states handled at a time, which keeps temporary arrays in the cache


def as_matrix(weights: Array, targets: Array, indptr: Array) -> Matrix:
    """Wrap CSR arrays as a square matrix, with no copy and no merging of entries."""
    size = len(indptr) - 1
    return csr_array((weights, targets, indptr), shape=(size, size))


class EdgeBatch(NamedTuple):
    """Some edges, as parallel arrays. `moves` indexes the table's names."""

    sources: Array
    targets: Array
    weights: Floats
    moves: Array

    def where(self, keep: Array) -> EdgeBatch:
        return EdgeBatch(*(column[keep] for column in self))


@dataclass(frozen=True, eq=False)
class Edges:
    """Canonical CSR arrays: rows sorted, zeros stored, the cheapest of parallel moves kept."""

    indptr: Array
    targets: Array
    weights: Floats
    moves: Array

    def __len__(self) -> int:
        return len(self.targets)

    def matrix(self) -> Matrix:
        return as_matrix(self.weights, self.targets, self.indptr)

    def leaving(self, first: int, stop: int) -> EdgeBatch:
        """The edges out of the states ``first..stop - 1``."""
        bounds = self.indptr[first : stop + 1]
        part = slice(bounds[0], bounds[-1])
        sources = np.repeat(np.arange(first, first + len(bounds) - 1), np.diff(bounds))
        return EdgeBatch(sources, self.targets[part], self.weights[part], self.moves[part])

    def entering(self, state: int) -> EdgeBatch:
        at = np.flatnonzero(self.targets == state)
        sources = np.searchsorted(self.indptr, at, side="right") - 1
        return EdgeBatch(sources, self.targets[at], self.weights[at], self.moves[at])

    def batches(self) -> Iterator[EdgeBatch]:
        """All edges, in order, a few megabytes at a time."""
        for first in range(0, len(self.indptr) - 1, CHUNK):
            yield self.leaving(first, first + CHUNK)


@dataclass(frozen=True, eq=False)
class MoveTable:
    """Where each move leads from each state, and at what cost: two arrays of states × moves.

    A move that does not exist leads to the *sink*, an id one past the last state. If every move
    costs the same, `uniform` is that cost and `costs` is a view that takes no memory.
    """

    names: tuple[str, ...]
    targets: Array
    costs: Floats
    uniform: float | None
    integral: bool

    @property
    def sink(self) -> int:
        return len(self.targets)

    def __reduce__(self) -> tuple[Any, ...]:
        costs = self.costs if self.uniform is None else self.uniform
        return _unpickled, (self.names, self.targets, costs, self.uniform, self.integral)

    @cached_property
    def dearest(self) -> float:
        """No route that repeats no state costs more than this."""
        most = self.costs.max(initial=0) if self.uniform is None else self.uniform
        return float(most) * self.sink

    @cached_property
    def matrix(self) -> Matrix:
        """The table itself as a CSR matrix of equally long rows, plus an empty row for the sink.

        csgraph searches this as fast as the canonical matrix, and it costs next to nothing to
        make. Parallel entries are harmless: with float64 data csgraph tries each by itself.
        """
        states, moves = self.targets.shape
        indptr = np.arange(states + 2, dtype=np.int32)
        indptr *= moves
        indptr[-1] = indptr[-2]
        return as_matrix(self.costs.reshape(-1), self.targets.reshape(-1), indptr)

    @cached_property
    def edges(self) -> Edges:
        """The canonical form, made on first use."""
        firsts = range(0, self.sink, CHUNK)
        room = int(sum(np.count_nonzero(self.targets[i : i + CHUNK] != self.sink) for i in firsts))
        indptr = np.zeros(self.sink + 1, np.int32)
        targets = np.empty(room, np.int32)
        moves = np.empty(room, np.min_scalar_type(len(self.names)))
        weights = np.empty(room) if self.uniform is None else np.broadcast_to(self.uniform, room)
        end = 0
        for first in firsts:
            rows = slice(first, first + CHUNK)
            slots = _canonical_slots(self.targets[rows], self.costs[rows], self.sink)
            row, move = np.divmod(slots, np.int32(max(1, len(self.names))))
            part = slice(end, end + len(slots))
            targets[part], moves[part] = self.targets[rows].take(slots), move
            if self.uniform is None:
                weights[part] = self.costs[rows].take(slots)
            counts = np.bincount(row, minlength=len(self.targets[rows]))
            indptr[1:][rows] = end + counts.cumsum()
            end = part.stop
        return Edges(
            frozen(indptr), frozen(targets[:end]), frozen(weights[:end]), frozen(moves[:end])
        )

    def steps(self, path: Array) -> tuple[Array, Floats]:
        """The cheapest move for each step of a path, and its cost: infinite if there is none."""
        if len(path) < 2:
            return np.zeros(0, np.intp), np.zeros(0)
        leads = self.targets.take(path[:-1], 0) == path[1:, None]
        costs = np.where(leads, self.costs[path[:-1]], np.inf)
        moves = costs.argmin(axis=1)
        return moves, costs[np.arange(len(moves)), moves]

    def number(self, cost: float) -> int | float:
        """A finite cost as a plain Python number: an int if all costs are."""
        return int(cost) if self.integral else float(cost)

    def numbers(self, costs: Floats) -> list[int | float]:
        numbers: list[int | float] = (costs.astype(np.int64) if self.integral else costs).tolist()
        return numbers


def _unpickled(names: tuple[str, ...], targets: Array, costs: Any, *rest: Any) -> MoveTable:
    return MoveTable(names, frozen(targets), np.broadcast_to(costs, targets.shape), *rest)


def _canonical_slots(targets: Array, costs: Floats, sink: int) -> Array:
    """The flat positions of the entries that become edges, in canonical order."""
    order = targets.argsort(axis=1, kind="stable").astype(np.int32)
    row_starts = np.arange(len(targets), dtype=np.int32)[:, None] * targets.shape[1]
    ordered = targets.take(order + row_starts)
    keep = ordered != sink
    repeated = (ordered[:, 1:] == ordered[:, :-1]) & keep[:, 1:]
    if repeated.any():
        order = np.lexsort((costs, targets), axis=1).astype(np.int32)  # the cheapest comes first
        keep[:, 1:] &= ~repeated
    slots: Array = (order + row_starts)[keep]
    return slots
