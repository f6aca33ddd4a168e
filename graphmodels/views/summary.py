"""The facts that `graphmodels inspect` prints."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from graphmodels.modeling.graph import named_edges
from graphmodels.problems.problem import Result
from graphmodels.solving.solution import Solution, solve
from graphmodels.views.listing import written


def graph_facts(solution: Solution) -> dict[str, Any]:
    graph = solution.graph
    reached = np.isfinite(solution._from_start)
    return {
        "axes": {
            axis.name: list(map(str, axis.values))
            if axis.labels and axis.size <= 4096
            else axis.size
            for axis in graph.axes
        },
        "moves": list(dict.fromkeys(graph._move_names)),
        "states": graph.n_states,
        "unexpanded_states": len(graph._frontier),
        "edges": graph.n_edges,
        "zero_cost_edges": graph.n_edges - int(np.count_nonzero(graph._edges.weights)),
        "starts": len(graph.starts),
        "goals": len(graph.goals),
        "reachable_states": int(reached.sum()),
        "reachable_goals": int(reached[graph.goals].sum()),
        "best_cost": solution.cost,
        "bytes_as_table": graph._moves.nbytes,
        "bytes_as_scipy": 12 * graph.n_edges + 4 * (graph.n_states + 1),
    }


def state_facts(solution: Solution, id: int, result: Result | None) -> dict[str, Any]:
    graph = solution.graph
    there = solve(replace(graph, goals=np.array([id], np.int32)))
    looks = result._looks(np.array([id])) if result else None
    return {
        "id": id,
        "state": graph.state(id),
        "start": id in graph.starts,
        "goal": id in graph.goals,
        "distance": there.cost,
        "on_best_route": bool(solution._on_best[id]),
        "reached_by": {"states": there.states, "moves": there.moves},
        "moves_out": [
            edge._asdict() for edge in named_edges(graph, graph._edges.leaving(np.array([id])))
        ],
        "moves_in": [edge._asdict() for edge in named_edges(graph, graph._edges.entering(id))],
        "partial": graph.partial,
    } | ({"look": written(looks.boards[0])} if looks else {})
