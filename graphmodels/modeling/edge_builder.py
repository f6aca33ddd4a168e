"""A graph under construction, whose states have any number of edges and come in any order."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, frozen
from graphmodels.errors import TooLargeError
from graphmodels.modeling.edges import EdgeTable


class Chunk(NamedTuple):
    """So many edges out of each of some states. One `costs` stands for all, if they are equal."""

    sources: Array
    counts: Array
    targets: Array
    costs: Floats | float
    moves: Array
    roads: Array | None = None


class EdgeBuilder:
    def __init__(self, max_edges: int) -> None:
        self.max_edges = min(max_edges, 2**31 - 2)
        self.chunks: list[Chunk] = []
        self.names: dict[str, int] = {}
        self.integral, self.n_edges = True, 0

    def move(self, name: object) -> int:
        return self.names.setdefault(str(name), len(self.names))

    def require_room(self, more: int) -> None:
        if self.n_edges + more > self.max_edges:
            raise TooLargeError(
                f"the graph has grown past the limit of {self.max_edges:,} edges. Raise it with "
                "--max-edges (max_edges= in Python), allowing 5 to 17 bytes each, or stop early "
                "with until_goal=True"
            )

    def add(self, chunk: Chunk) -> None:
        self.require_room(len(chunk.targets))
        self.n_edges += len(chunk.targets)
        sources, counts, targets = (column.astype(np.int32, copy=False) for column in chunk[:3])
        moves = chunk.moves.astype(np.min_scalar_type(len(self.names)), copy=False)
        self.chunks.append(Chunk(sources, counts, targets, chunk.costs, moves, chunk.roads))

    def unexpanded(self, size: int) -> Array:
        waiting = np.ones(size, bool)
        for chunk in self.chunks:
            waiting[chunk.sources] = False
        return np.flatnonzero(waiting).astype(np.int32)

    def edges(self, size: int) -> EdgeTable:
        """The edges so far, among `size` states."""
        chunks, indptr = self.chunks, np.zeros(size + 1, np.int32)
        for chunk in chunks:
            indptr[chunk.sources + 1] = chunk.counts
        indptr.cumsum(out=indptr)
        prices = {c.costs if isinstance(c.costs, float) else None for c in chunks if len(c.targets)}
        uniform = None if len(prices) > 1 else next(iter(prices), 0.0)
        columns: dict[str, Any] = {
            "targets": np.empty(self.n_edges, np.int32),
            "moves": np.empty(self.n_edges, np.min_scalar_type(len(self.names))),
        }
        if uniform is None:
            columns["costs"] = np.empty(self.n_edges)
        if any(chunk.roads is not None for chunk in chunks):
            columns["roads"] = np.empty(self.n_edges, np.int32)
        for chunk in chunks:
            entries = _entries(chunk, indptr)
            for name, column in columns.items():
                column[entries] = -1 if (values := getattr(chunk, name)) is None else values
        weights = columns["costs"] if uniform is None else np.broadcast_to(uniform, self.n_edges)
        targets, moves = frozen(columns["targets"]), frozen(columns["moves"])
        return EdgeTable(
            size, frozen(indptr), targets, frozen(weights), moves, columns.get("roads")
        )


def _entries(chunk: Chunk, indptr: Array) -> Array | slice:
    """Where a chunk's edges belong."""
    shifts = indptr[chunk.sources] - (chunk.counts.cumsum() - chunk.counts)
    if len(shifts) and shifts.min() == shifts.max():
        return slice(shifts[0], shifts[0] + len(chunk.targets))
    entries: Array = np.repeat(shifts, chunk.counts) + np.arange(len(chunk.targets))
    return entries
