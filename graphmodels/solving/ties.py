"""The second cost of each move, by which ties among best routes are broken."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, defined_at, unknown, users_code
from graphmodels.limits import EXACT
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.values import plain

TieBreak = str | Mapping[Any, float] | Callable[[Any, Any], Any]


def second_costs(graph: StateGraph, moves: EdgeBatch, tie_break: TieBreak) -> Array:
    nodes, count = graph.numbering.axes.network_axis, len(moves.sources)
    if tie_break == "moves" or not count:
        return np.ones(count, np.int64)
    if isinstance(tie_break, Mapping):
        given = {str(name): cost for name, cost in tie_break.items()}
        strays = given.keys() - graph.move_names
        if strays and (
            graph.axes or len(strays) == len(given)
        ):  # explore() may not have met them all
            raise ModelError(f"tie_break: {unknown('move', min(strays), graph.move_names)}")
        costs = np.array([given.get(name, 0) for name in graph.move_names])[moves.moves]
    elif callable(tie_break):
        with users_code():
            costs = plain(
                graph.numbering.apply(tie_break, moves.sources, moves.targets), "its result"
            )
            costs = np.broadcast_to(costs, count)
    elif isinstance(tie_break, str) and nodes and moves.roads is not None:
        weights = nodes.network.weights(tie_break)[nodes.network.edges[moves.roads]]
        costs = weights * (moves.roads >= 0)
    else:
        raise ModelError(
            'tie_break is "moves", a dict by move name, a function (state, to), or on a network '
            f"an attribute of its edges; not {tie_break!r:.60}"
        )
    ceiling = np.inf if costs.dtype.kind == "f" else EXACT
    if costs.dtype.kind not in "biuf" or not ((costs >= 0) & (costs < ceiling)).all():
        raise ModelError(
            "tie_break: costs are finite numbers, and not negative", defined_at(tie_break)
        )
    return costs
