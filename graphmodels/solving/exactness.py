"""The libraries add in float64. Where that cannot hold a total, we say so instead of using it."""

from __future__ import annotations

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import TooLargeError
from graphmodels.limits import EXACT
from graphmodels.modeling.graph import StateGraph
from graphmodels.solving.with_scipy import breadth_first_tree


def is_safe(graph: StateGraph) -> bool:
    """Whether no total can be too large."""
    return graph.dearest * graph.n_states < (EXACT if graph.integral else np.inf) / 2


def require_exact(
    graph: StateGraph, sources: Array, targets: Array, costs: Floats, backward: bool = False
) -> None:
    """Raise TooLargeError unless these costs, from the sources to each target, can be trusted."""
    lost = np.isinf(costs)
    if graph.integral and (costs[~lost] >= EXACT).any():
        raise TooLargeError("a route costs 2**53 or more, past which float64 sums are not exact")
    if lost.any() and not is_safe(graph):
        reached = breadth_first_tree(
            graph.edges.matrix.T.tocsr() if backward else graph.matrix, sources
        )[0]
        if np.isin(targets[lost], reached).any():
            raise TooLargeError("a route's cost overflows: it is past 1.8e308, the largest float64")
