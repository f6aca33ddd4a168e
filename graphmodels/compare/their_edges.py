"""Someone's edges, with their ends as our state ids."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import InputError


@dataclass(frozen=True)
class TheirEdges:
    """One interpretation of their graph. A state that no start of ours reaches has the id -1."""

    sources: Array
    targets: Array
    weights: Floats
    #: Whether the edges are the rows of a text file, which does not say whether it is directed.
    is_list: bool = False
    #: Tells the user how the ends were read.
    remark: str | None = None
    #: Why this interpretation gives no states, although it fits the ends.
    obstacle: str | None = None

    @classmethod
    def of_finite(cls, sources: Array, targets: Array, weights: Any) -> TheirEdges:
        """Keep the edges whose weight is finite. Any other stands for no edge, as in csgraph."""
        try:
            weights = np.array(weights, np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"a weight is no number: {error}") from None
        is_edge = np.isfinite(weights)
        return cls(sources[is_edge], targets[is_edge], weights[is_edge])

    def both_ways(self) -> TheirEdges:
        """Return these edges, and the reverse of each."""
        return replace(
            self,
            sources=np.append(self.sources, self.targets),
            targets=np.append(self.targets, self.sources),
            weights=np.tile(self.weights, 2),
        )

    def has_same_ends(self, other: TheirEdges) -> bool:
        same_sources = np.array_equal(self.sources, other.sources)
        return same_sources and np.array_equal(self.targets, other.targets)

    @property
    def are_one_way(self) -> bool:
        """Whether no edge has its reverse among these. A loop does not count as its own."""
        pairs = set(zip(self.sources.tolist(), self.targets.tolist(), strict=True))
        return not any(source != target and (target, source) in pairs for source, target in pairs)
