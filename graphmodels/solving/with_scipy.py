"""The csgraph backend."""

from __future__ import annotations

import numpy as np

from graphmodels.arrays import Floats
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.search import Search
from graphmodels.modeling.shortest_paths import distances_from, reversed_edges
from graphmodels.solving.backend import SearchResult


def search(graph: StateGraph, limit: float) -> SearchResult:
    found = graph._last_search
    if found is None or limit < np.inf:
        found = Search.run(graph._moves, graph.starts, limit=limit)
    return SearchResult(found.path_to_nearest(graph.goals), measure=found.distances)


def distances_to_goal(graph: StateGraph) -> Floats:
    return distances_from(reversed_edges(graph._edges.matrix), graph.goals)
