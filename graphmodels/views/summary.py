"""The facts that `graphmodels inspect` prints."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from graphmodels.solving.solution import Solution, solve


def graph_facts(solution: Solution) -> dict[str, Any]:
    graph = solution.graph
    reached = np.isfinite(solution.distances).ravel()
    return {
        "axes": {axis.name: list(axis.values) if axis.labels else axis.size for axis in graph.axes},
        "moves": list(dict.fromkeys(graph.move_names)),
        "states": graph.n_states,
        "edges": graph.n_edges,
        "zero_cost_edges": graph.n_edges - int(np.count_nonzero(graph.edges.weights)),
        "starts": len(graph.starts),
        "goals": len(graph.goals),
        "reachable_states": int(reached.sum()),
        "reachable_goals": int(reached[graph.goals].sum()),
        "best_cost": solution.cost,
        "bytes_as_table": graph.nbytes,
        "bytes_as_scipy": 12 * graph.n_edges + 4 * (graph.n_states + 1),
    }


def state_facts(solution: Solution, state: int | Mapping[str, object]) -> dict[str, Any]:
    graph = solution.graph
    id = graph.resolve(state)
    there = solve(graph.with_ends(goal=graph.state(id)))
    return {
        "id": id,
        "state": graph.state(id),
        "start": id in graph.starts,
        "goal": id in graph.goals,
        "distance": there.cost,
        "on_best_route": bool(solution.on_best_route.flat[id]),
        "reached_by": {"states": there.states, "moves": there.moves},
        "moves_out": [edge._asdict() for edge in graph.moves_from(id)],
        "moves_in": [edge._asdict() for edge in graph.moves_into(id)],
    }
