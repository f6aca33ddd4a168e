"""A graph's states and edges as columns: a dict of equally long arrays, as data frames take."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.modeling.edges import EdgeBatch

if TYPE_CHECKING:
    from graphmodels.modeling.graph import StateGraph

Columns = dict[str, Array]


def of_states(graph: StateGraph) -> Columns:
    ids = np.arange(graph.n_states)
    columns: Columns = {"id": ids}
    for name, numbers in graph.numbering.numbers(ids).items():
        if (axis := graph.numbering.axes[name]).labels:
            held, places = np.unique(numbers, return_inverse=True)
            columns[name] = _column(axis.spell(held))[places]
        else:
            columns[name] = np.array(numbers)
    if not graph.axes:
        columns["state"] = _column(graph.states(ids))
    return columns | flags(graph, ids)


def flags(graph: StateGraph, ids: Array) -> Columns:
    """Which of the states are starts and goals, and in a partial graph, which were expanded."""
    columns = {"start": np.isin(ids, graph.starts), "goal": np.isin(ids, graph.goals)}
    if graph.partial:
        name = "expanded"
        while name in graph.axis_names:
            name += "_"
        columns[name] = ~np.isin(ids, graph.frontier)
    return columns


def of_edges(graph: StateGraph, edges: EdgeBatch) -> Columns:
    return {
        "source": edges.sources.astype(np.int64),
        "target": edges.targets.astype(np.int64),
        "move": _column(list(graph.move_names))[edges.moves],
        "weight": edges.weights.astype(np.int64 if graph.integral else float),
    }


def _column(values: list[Any]) -> Array:
    """Whole numbers as int64. Anything else stays the user's own object, a tuple included."""
    whole = values and all(type(value) is int and abs(value) < 2**63 for value in values)
    return np.fromiter(values, np.int64 if whole else object, len(values))
