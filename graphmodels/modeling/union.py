"""Many small graphs side by side as one, so that one library call serves them all."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from graphmodels.arrays import Array
from graphmodels.modeling.edges import EdgeBatch, as_matrix
from graphmodels.modeling.graph import StateGraph


class Union:
    """The disjoint union of graphs. The states of graph `i` are the nodes from ``firsts[i]``."""

    def __init__(self, graphs: Sequence[StateGraph]) -> None:
        self.graphs, self._parts = graphs, [graph._stored for graph in graphs]
        widths = [part.indptr[1:] - part.indptr[:-1] for part in self._parts]
        self.sizes = list(map(len, widths))
        self.firsts = np.cumsum([0, *self.sizes], dtype=np.int32)[:-1]
        self.owner = np.repeat(np.arange(len(graphs)), self.sizes)
        self.matrix = as_matrix(
            np.concatenate([part.weights for part in self._parts]),
            self.joined([part.targets for part in self._parts]),
            np.concatenate([[0], *widths]).cumsum(dtype=np.int32),
        )
        self.starts = self.joined([graph.starts for graph in graphs])
        self.goals = self.joined([graph.goals for graph in graphs])

    def joined(self, ids: Sequence[Array]) -> Array:
        """Each graph's own ids, as nodes of the union."""
        return np.concatenate([own + first for own, first in zip(ids, self.firsts, strict=True)])

    @cached_property
    def edges(self) -> EdgeBatch:
        """The entries of the matrix, in its order."""
        sources = np.repeat(np.arange(len(self.owner)), np.diff(self.matrix.indptr))
        moves = np.concatenate([part.every_move for part in self._parts])
        return EdgeBatch(sources, self.matrix.indices, self.matrix.data, moves)
