"""Where a graph's states are, as its axes declare."""

from __future__ import annotations

from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.state import CELL_AXES
from graphmodels.places.grid import Grid
from graphmodels.places.nodes import Nodes
from graphmodels.places.place import Place


def place_of(graph: StateGraph) -> Place:
    """Return the cells of `row` and `col`, the nodes of a Network, or nowhere.

    A dense graph that is nowhere still fills its last two axes. They lay out its pictures and its
    `Solution.cells`, as a grid that is not `declared`, and decide nothing else.
    """
    names = graph._axis_names
    if "row" in names and "col" in names:
        return Grid(graph, CELL_AXES)
    node_axis = graph._numbering.axes.network_axis
    if node_axis is not None:
        return Nodes(graph, node_axis)
    if graph._numbering.dense:
        return Grid(graph, names[-2:])
    return Place(graph)
