"""The facts that `graphmodels inspect` prints."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.modeling.axes import Axis
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.frontier import NO_FRONTIER
from graphmodels.modeling.graph import StateGraph, named_edges
from graphmodels.problems.problem import Result
from graphmodels.solving.solution import Solution
from graphmodels.solving.solver import solve
from graphmodels.views.scene import Scene
from graphmodels.views.text_boards import board_lines
from graphmodels.views.why_not import all_moves_from, losses, missing_moves, why_unexplained

_MOST_LABELS_LISTED = 4096
# What scipy's CSR matrix stores: an int32 index and a float64 weight.
_INDEX_BYTES = 4
_WEIGHT_BYTES = 8


def graph_facts(solution: Solution) -> dict[str, Any]:
    """Describe the whole graph, in values that JSON can hold."""
    graph = solution.graph
    is_reached = solution._from_start < np.inf
    return {
        "axes": {axis.name: _labels_or_size(axis) for axis in graph.axes},
        "moves": list(dict.fromkeys(graph._move_names)),
        "states": graph.n_states,
        "unexpanded_states": len(graph._frontier),
        "edges": graph.n_edges,
        "zero_cost_edges": graph.n_edges - int(np.count_nonzero(graph._edges.weights)),
        "starts": len(graph.starts),
        "goals": len(graph.goals),
        "reachable_states": int(is_reached.sum()),
        "reachable_goals": int(is_reached[graph.goals].sum()),
        "best_cost": solution.cost,
        "negative_cycle": solution.cycle and solution.cycle.states,
        "combine": graph._costs.combine,
        "bytes_as_table": graph._moves.nbytes,
        "bytes_as_scipy": _bytes_as_scipy(graph),
    }


def state_facts(solution: Solution, id: int, result: Result | None) -> dict[str, Any]:
    """Describe one state: how it is reached, its moves and refusals, and any board."""
    graph = solution.graph
    ids = np.array([id])
    to_this_state = replace(graph, goals=ids.astype(np.int32))
    if solution._is_proven[id]:
        to_this_state = replace(to_this_state, _frontier=NO_FRONTIER)  # it needs no other proof
    else:
        graph._frontier.require_empty(f"the distance of {graph._numbering.label(id)}")
    way_there = solve(to_this_state)
    scene = Scene.of(result or solution)
    looks = scene.looks(ids)
    facts = {
        "id": id,
        "state": graph.state(id),
        "start": id in graph.starts,
        "goal": id in graph.goals,
        "distance": way_there.cost,
        "on_best_route": bool(solution._on_best[id]),
        "reached_by": {"states": way_there.states, "moves": way_there.moves},
        "moves_out": _moves_out(solution, ids),
        "refused": _refused(scene, ids),
        "moves_in": _moves_in(solution, id),
        "partial": graph.partial,
    }
    if facts["refused"] is None:
        facts["refused_unknown"] = _why_refusals_are_unknown(scene, id)
    if looks:
        facts["look"] = board_lines(looks.boards[0])
    return facts


def _labels_or_size(axis: Axis) -> list[str] | int:
    if axis.labels and axis.size <= _MOST_LABELS_LISTED:
        return [str(value) for value in axis.values]
    return axis.size


def _bytes_as_scipy(graph: StateGraph) -> int:
    entries = (_INDEX_BYTES + _WEIGHT_BYTES) * graph.n_edges
    row_starts = _INDEX_BYTES * (graph.n_states + 1)
    return entries + row_starts


def _moves_in(solution: Solution, id: int) -> list[dict[str, Any]]:
    """List the edges into a state, each with whether the starts reach its source."""
    edges = solution.graph._edges.entering(id)
    moves = _edge_facts(solution.graph, edges)
    for move, distance in zip(moves, solution._from_start[edges.sources].tolist(), strict=True):
        move["reached"] = distance < math.inf
    return moves


def _moves_out(solution: Solution, ids: Array) -> list[dict[str, Any]]:
    """List a state's moves, each with what it `loses`: a number, or None if that is not known.

    After one that is a `dead_end`, no goal can be reached any more.
    """
    graph = solution.graph
    edges = all_moves_from(graph, ids)
    moves = _edge_facts(graph, edges)
    for move, loss in zip(moves, losses(solution, edges).tolist(), strict=True):
        move["loses"] = None
        if math.isfinite(loss):
            move["loses"] = graph._costs.plain(loss)
        move["dead_end"] = loss == math.inf
    return moves


def _refused(scene: Scene, ids: Array) -> list[dict[str, Any]] | None:
    """List the moves that one state lacks, or return None if they are not known."""
    axes = scene.graph._numbering.axes
    batches = list(missing_moves(scene, ids))
    if not batches:
        return None
    refused = []
    for missing in batches:
        values = {name: axes[name]._spell(numbers) for name, numbers in missing.targets.items()}
        for index, (name, reason) in enumerate(zip(missing.names, missing.reasons, strict=True)):
            target = None
            if missing.has_target[index] and scene.place.declared:
                target = {axis: column[index] for axis, column in values.items()}
            refused.append({"move": name, "target": target, "reason": reason})
    return refused


def _why_refusals_are_unknown(scene: Scene, id: int) -> str:
    if id in scene.graph._frontier:
        return "the state was not expanded"
    return why_unexplained(scene)


def _edge_facts(graph: StateGraph, edges: EdgeBatch) -> list[dict[str, Any]]:
    return [edge._asdict() for edge in named_edges(graph, edges)]
