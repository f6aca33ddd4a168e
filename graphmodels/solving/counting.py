"""All the paths from a start to a goal that repeat no state, in a graph of best routes alone.

Its only cycles are free ones, and those lie within its strongly connected components.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csgraph

from graphmodels.arrays import Array
from graphmodels.errors import TooLargeError
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import NETWORKX_MAX_EDGES, StateGraph

#: Ways through free cycles. Counting those is #P-hard, so networkx lists them one by one.
MAX_WAYS = 200_000


def count_paths(graph: StateGraph) -> int:
    edges, components = _condensed(graph)
    inside = components[edges.sources] == components[edges.targets]
    cycles = _Cycles(edges.where(inside), components)
    across = edges.where(~inside)
    # csgraph numbers components so that every edge leads to a lower one, which a test pins down.
    across = across.where((-components[across.sources]).argsort(kind="stable"))
    ways: defaultdict[int, int] = defaultdict(int, dict.fromkeys(graph.starts.tolist(), 1))
    columns = across.sources, across.targets, components[across.sources]
    for source, target, component in zip(*(column.tolist() for column in columns), strict=True):
        if component in cycles.waiting:
            cycles.spread(component, ways)
        ways[target] += ways[source]
    for component in list(cycles.waiting):
        cycles.spread(component, ways)
    return sum(ways[goal] for goal in graph.goals.tolist())


class _Cycles:
    """The components of several states that have not been passed yet."""

    def __init__(self, edges: EdgeBatch, components: Array) -> None:
        self.waiting: dict[int, list[tuple[int, int]]] = {}
        self.listed = 0
        for source, target in zip(edges.sources.tolist(), edges.targets.tolist(), strict=True):
            self.waiting.setdefault(int(components[source]), []).append((source, target))

    def spread(self, component: int, ways: defaultdict[int, int]) -> None:
        """Add the ways to each of its states that entered it at another."""
        import networkx as nx

        inner: Any = nx.DiGraph(self.waiting.pop(component))
        for entry, count in [(state, ways[state]) for state in inner if ways[state]]:
            for path in nx.all_simple_paths(inner, entry, set(inner) - {entry}):
                ways[path[-1]] += count
                self.listed += (
                    1 + len(inner) // 100
                )  # networkx takes longer for each in a large one
                if self.listed > MAX_WAYS:
                    raise TooLargeError(
                        f"free cycles hold more than {MAX_WAYS:,} ways for the best routes, which "
                        "are too many to count; routes() still gives them one by one"
                    )


def all_paths(graph: StateGraph) -> Iterator[Array]:
    import networkx as nx

    edges, components = _condensed(graph)
    if len(edges.sources) > NETWORKX_MAX_EDGES:
        raise TooLargeError(f"the best routes have more than {NETWORKX_MAX_EDGES:,} edges to list")
    digraph: Any = nx.DiGraph(zip(edges.sources.tolist(), edges.targets.tolist(), strict=True))
    digraph.add_edges_from(("start", state) for state in graph.starts.tolist())
    digraph.add_edges_from((state, "goal") for state in graph.goals.tolist())
    if (components[edges.sources] == components[edges.targets]).any():
        # Yen's algorithm is slower for each path, but cannot lose itself among dead ends.
        paths = nx.shortest_simple_paths(digraph, "start", "goal")
    else:
        paths = nx.all_shortest_paths(digraph, "start", "goal", weight=lambda *_: 0)
    return (np.array(path[1:-1], np.int32) for path in paths)


def _condensed(graph: StateGraph) -> tuple[EdgeBatch, Array]:
    """The edges other than loops, and each state's component."""
    edges = graph.edges.leaving(np.arange(graph.n_states))
    components = csgraph.connected_components(graph.edges.matrix, connection="strong")[1]
    return edges.where(edges.sources != edges.targets), components
