"""What graphs and solutions show in Jupyter. It needs no plotting library."""

from __future__ import annotations

import html
import math

import numpy as np

from graphmodels.modeling.graph import StateGraph
from graphmodels.places.grid import Grid
from graphmodels.places.locating import place_of
from graphmodels.solving.solution import Solution
from graphmodels.views.listing import spelled

MAX_SIDE = 60  # larger grids are sampled, which keeps notebooks small


def graph_html(graph: StateGraph) -> str:
    facts = {
        "axes": " × ".join(map(str, graph.axes)),
        "size": repr(graph).rpartition(": ")[2].rstrip(">"),
        "moves": ", ".join(dict.fromkeys(graph.move_names)),
        "starts, goals": f"{len(graph.starts):,}, {len(graph.goals):,}",
    }
    rows = (f"<tr><th>{k}</th><td>{html.escape(v)}</td></tr>" for k, v in facts.items())
    return f"<table><caption>StateGraph</caption>{''.join(rows)}</table>"


def solution_html(solution: Solution) -> str:
    """The route over each cell's least distance in any layer."""
    grid, path, caption = place_of(solution.graph), solution.path, solution.summary
    if not isinstance(grid, Grid) or math.prod(grid.shape) > 10**8:
        return (
            f"<div><p>{html.escape(caption)}</p><p>{html.escape(spelled(solution.moves))}</p></div>"
        )
    nearest = grid.least(solution.measured, np.arange(solution.graph.n_states))
    rows, cols = nearest.shape
    step = -(-max(rows, cols) // MAX_SIDE)
    farthest = max(nearest[np.isfinite(nearest)].max(), 1e-9)
    cells = "".join(
        f'<rect x="{col * step}" y="{row * step}" width="{step}" height="{step}" '
        f'fill="hsl(210 70% {92 - 50 * distance / farthest:.0f}%)"/>'
        for (row, col), distance in np.ndenumerate(nearest[::step, ::step])
        if np.isfinite(distance)
    )
    down, across = grid.cells(np.concatenate([path[:: 1 + len(path) // 2000], path[-1:]]))
    points = " ".join(f"{x + 0.5},{y + 0.5}" for x, y in zip(across, down, strict=True))
    scale = min(28, 360 / max(rows, cols))
    return (
        f'<div><p>{html.escape(caption)}</p><svg viewBox="0 0 {cols} {rows}" '
        f'width="{cols * scale:.0f}" height="{max(rows * scale, 4):.0f}" style="background:#444">'
        f'<g shape-rendering="crispEdges">{cells}</g><polyline points="{points}" fill="none" '
        f'stroke="#e4572e" stroke-width="{3 / scale:.3f}" stroke-linejoin="round"/></svg></div>'
    )
