"""A picture of a graph that is on no grid: its network, or the states along its route."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from graphmodels.places.network import Nodes
from graphmodels.solving.solution import Solution
from graphmodels.text import printable
from graphmodels.views.listing import itinerary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROUTE, FAINT = "#e8412c", "#b8bcc2"
_LAID_OUT = 300  # nodes; of a larger network with no coordinates, only the route is drawn
_LABELLED = 40  # nodes, edges or steps


def draw_network(figure: Figure, solution: Solution, place: Nodes, colours: Any) -> bool:
    """Each node in the colour of its least distance. Say whether it could be drawn."""
    import networkx as nx
    from matplotlib.collections import LineCollection

    network, count = place.network, len(place.network.nodes)
    ends, points = np.column_stack(network.ends), network.coordinates
    if points is None:
        if count > _LAID_OUT:
            return False
        plain: Any = nx.empty_graph(count)
        plain.add_edges_from(ends.tolist())
        points = np.array(list(nx.spring_layout(plain, seed=0).values()))
    nearest = np.full(count, np.inf)
    np.fmin.at(
        nearest, place.spots(np.arange(solution.graph.n_states)), solution.proven_distances.ravel()
    )
    figure.set_size_inches(7.5, 6)
    panel: Any = figure.subplots()
    small = max(count, len(ends)) <= _LABELLED
    panel.set_axis_off()
    panel.set_aspect("equal")
    panel.add_collection(LineCollection(list(points[ends]), colors=FAINT, linewidths=0.8, zorder=1))
    route = place.spots(solution.path)
    panel.plot(*points[route].T, color=ROUTE, linewidth=2.5, zorder=2)
    arrows = [(u, v, FAINT) for u, v in ends if network.directed]
    for u, v, colour in [*arrows, *((u, v, ROUTE) for u, v in pairwise(route))] if small else ():
        style = {"arrowstyle": "-|>", "color": colour, "shrinkA": 12, "shrinkB": 12}
        panel.annotate("", points[v], points[u], arrowprops=style)
    size, known = 450 if small else max(2, 4000 / count), np.isfinite(nearest)
    panel.scatter(*points[~known].T, size, "white", edgecolors=FAINT, zorder=3)
    dots = panel.scatter(*points[known].T, size, nearest[known], cmap=colours, zorder=3)
    figure.colorbar(dots, label="least distance from the start (white: none known)")
    for node in range(count) if small else ():
        panel.text(*points[node], printable(str(network.nodes[node])), ha="center", va="center")
    notes: dict[tuple[int, ...], list[str]] = {}
    for edge in range(len(ends)) if small else ():
        notes.setdefault(tuple(sorted(ends[edge])), []).append(network.spelled(edge))
    for pair, texts in notes.items():
        middle = points[list(pair)].mean(axis=0) + ([0, 0.12] if pair[0] == pair[1] else 0)
        box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        panel.text(*middle, printable("\n".join(texts)), size=6, ha="center", va="center", bbox=box)
    return True


def draw_steps(figure: Figure, solution: Solution) -> None:
    """The route from top to bottom, with each move and the cost so far."""
    rows = itinerary(solution)
    if len(rows) > _LABELLED:
        gap = "", f"({len(rows) - _LABELLED:,} more)", np.nan
        rows = [*rows[: _LABELLED // 2], gap, *rows[-_LABELLED // 2 :]]
    figure.set_size_inches(7.5, 0.8 + 0.3 * len(rows))
    panel = figure.subplots()
    panel.set(xlim=(-1, 3), ylim=(len(rows) - 0.5, -0.5))
    panel.set_axis_off()
    panel.plot(np.zeros(len(rows)), range(len(rows)), "o-", color=ROUTE, mfc="white")
    for y, (move, label, total) in enumerate(rows):
        panel.text(
            -0.1,
            y,
            printable(f"{move[:30]}  ({total} so far)" if move else ""),
            ha="right",
            va="center",
        )
        panel.text(0.1, y, printable(label[:80]), va="center", family="monospace")
