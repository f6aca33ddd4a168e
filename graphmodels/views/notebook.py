"""What graphs and solutions show in Jupyter: HTML and SVG, with no script or plotting library."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.modeling.graph import StateGraph, edge_count_text
from graphmodels.places.grid import Grid
from graphmodels.places.nodes import Nodes
from graphmodels.problems.looks import Looks, padded
from graphmodels.problems.problem import Result
from graphmodels.solving.solution import Solution
from graphmodels.views import captions, palette, svg
from graphmodels.views.chart import Chart
from graphmodels.views.listing import abridged, frames, itinerary, spelled
from graphmodels.views.scene import Scene
from graphmodels.views.svg import escaped

# These keep a notebook small.
_CELLS = 60  # a side; a larger grid is drawn in blocks
_NODES = 120, 1500  # nodes that need a layout, and nodes that have coordinates
_STATES = 500_000  # past these, a glance does not wait for the edges that a chart needs
_FRAMES = 16
_WIDTH = 380  # pixels


def graph_html(graph: StateGraph) -> str:
    kind = "all that the axes span" if graph._numbering.dense else "those that the starts reach"
    if graph.partial:
        kind = f"a part, in which {len(graph._frontier):,} are not expanded"
    facts = {
        "axes": " × ".join(map(str, graph.axes)) or "none: it was explored",
        "states": f"{graph.n_states:,}: {kind}",
        "edges": edge_count_text(graph),
        "moves": ", ".join(abridged(list(dict.fromkeys(graph._move_names)), 40, "...")),
        "starts, goals": f"{len(graph.starts):,}, {len(graph.goals):,}",
    }
    rows = (f"<tr><th>{name}</th><td>{escaped(fact)}</td></tr>" for name, fact in facts.items())
    return f"<table><caption>StateGraph</caption>{''.join(rows)}</table>"


def solution_html(solved: Solution | Result) -> str:
    """The route over each place's least distance in any layer; or its states, as they look."""
    scene = Scene.of(solved)
    words, place = [*captions.remarks(scene), *captions.caveats(scene)], scene.place
    if scene.film and not isinstance(place, Nodes):
        parts = list(_film(scene, scene.film))
    elif isinstance(place, Grid):
        moves = f"<p>{escaped(spelled(scene.solution.moves))}</p>"
        parts = [f"<div>{_grid(scene, place)}{_legend(scene)}{moves}</div>"]
    elif scene.graph.n_states > _STATES and not isinstance(place, Nodes):
        parts = [_steps(scene.solution)]
    else:
        chart = Chart.of(scene, _NODES)
        parts = [f"<div>{_chart(scene, chart)}{_legend(scene)}</div>", _steps(scene.solution)]
        words.append(chart.remark)
    return (
        f"<div><p><b>{escaped(captions.title(scene))}</b><br/>{escaped(' '.join(words))}</p>"
        f'<div style="display:flex;flex-wrap:wrap;gap:12px;align-items:start">'
        f"{''.join(parts)}</div></div>"
    )


def _colour(scene: Scene, distance: float) -> str:
    return palette.shade(distance / (scene.farthest or 1)) if distance < np.inf else "white"


def _legend(scene: Scene) -> str:
    farthest = scene.graph._costs.plain(round(scene.farthest, 6))
    keys = [
        ("○", palette.ROUTE, "start"),
        ("●", palette.ROUTE, "goal"),
        ("●", palette.EVENT, captions.events(scene)),
    ]
    dots = (
        f' <span style="color:{c}">{dot}</span> {escaped(name)}' for dot, c, name in keys if name
    )
    ramp = f"linear-gradient(to right,{','.join(palette.RAMP)})"
    return (
        f'<p style="font-size:smaller">least distance 0 <span style="display:inline-block;'
        f'width:60px;height:9px;background:{ramp}"></span> {farthest}, blank if none;'
        f"{''.join(dots)}</p>"
    )


def _symbols(scene: Scene, texts: Array, side: float) -> Iterator[str]:
    for (row, col), text in np.ndenumerate(texts):
        symbol, x, y = scene.symbol(text), (col + 0.5) * side, (row + 0.5) * side
        if not (symbol.wall or symbol.bare):
            yield svg.disc(x, y, side * 0.42, symbol.token) if symbol.token else ""
            yield svg.label(text, x, y, side * 0.6 * min(1, 2 / len(text)))


def _grid(scene: Scene, grid: Grid) -> str:
    """A block of several cells shows their least distance."""
    block = math.ceil(max(grid.shape) / _CELLS)
    side = min(28, _WIDTH * block // max(grid.shape))

    def blocks(values: Array) -> Array:
        for axis, size in enumerate(grid.shape):
            values = np.minimum.reduceat(values, np.arange(0, size, block), axis)
        return values

    def placed(rows: Array, cols: Array) -> Array:
        return np.asarray((np.column_stack([cols, rows]) + 0.5) * side / block)

    texts = scene.texts(grid)
    least, walls = blocks(grid.least(scene.distances, scene.reached)), blocks(scene.walls(texts))
    shapes = [
        svg.square(r, c, side, palette.WALL if walls[r, c] else _colour(scene, least[r, c]))
        for r, c in np.argwhere(walls | np.isfinite(least))
    ]
    shapes.append(svg.route(placed(*grid.cells(scene.solution.path))))
    shapes += _symbols(scene, texts, side) if side >= 12 * block else ()
    for mark in scene.marks[:1000]:
        [(x, y)] = placed(np.array([mark.row]), np.array([mark.col]))
        shapes += (
            svg.disc(x, y, max(6, side * 0.42), palette.EVENT),
            svg.label(mark.symbol, x, y, max(9, side * 0.6)),
        )
    aside = 0.3 * side * (side >= 12 * block)
    ends = (placed(*grid.holds(ids).nonzero()) - aside for ids in (scene.graph.starts, scene.goals))
    return svg.image(least.shape[1] * side, least.shape[0] * side, [*shapes, *svg.ends(*ends)])


def _chart(scene: Scene, chart: Chart) -> str:
    few, count = chart.few, len(chart.spots)
    points = chart.points * min(90, (_WIDTH - 40) / (chart.points.max() or 1)) + (40, 24)
    radius = 9 if few else max(1.5, 45 / count**0.5)
    path = "".join(
        f"M{a:.0f} {b:.0f}L{c:.0f} {d:.0f}" for (a, b), (c, d) in points[chart.links[:8000]]
    )
    route = chart.places(scene.solution.path)
    shapes = [f'<path d="{path}" stroke="{palette.FAINT}"/>']
    shapes += [
        svg.route(points[run[run >= 0]])
        for run in np.split(route, np.flatnonzero(route < 0))
        if (run >= 0).any()
    ]
    least = chart.least(scene.distances, scene.reached)
    for (x, y), distance, name in zip(points, least, chart.names, strict=True):
        shapes.append(
            svg.disc(x, y, radius, _colour(scene, distance), palette.SOFT if radius > 3 else "none")
        )
        shapes.append(svg.label(name[:16], x, y + 17, 11) if few else "")
    ends = (points[chart.holds(ids)] - 8 * few for ids in (scene.graph.starts, scene.goals))
    right, bottom = points.max(axis=0)
    return svg.image(right + 40, bottom + 28, [*shapes, *svg.ends(*ends)])


def _steps(solution: Solution) -> str:
    if not solution.found:
        return ""
    rows = [(move, to[:80], str(total)) for move, to, total in itinerary(solution)]
    cells = (
        "".join(f"<td>{escaped(cell)}</td>" for cell in row)
        for row in abridged(rows, 14, ("...", "", ""))
    )
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f"<table><tr><th>move</th><th>state</th><th>total</th></tr>{body}</table>"


def _film(scene: Scene, looks: Looks) -> Iterator[str]:
    most = _FRAMES if padded(looks.boards[0]).size <= 400 else 2
    for words, board, changed in frames(scene, looks, most):
        texts = padded(board)
        side = max(3, min(26, 150 // max(texts.shape)))
        fills: list[tuple[Mask, str]] = [
            (scene.walls(texts), palette.WALL),
            (changed, palette.MOVED),
        ]
        shapes = [
            svg.square(row, col, side, fill)
            for mask, fill in fills
            for row, col in np.argwhere(mask)
        ]
        picture = svg.image(
            texts.shape[1] * side, texts.shape[0] * side, [*shapes, *_symbols(scene, texts, side)]
        )
        caption = escaped(words).replace("\n", "<br/>")
        yield f'<div style="font-size:smaller">{caption}<br/>{picture}</div>'
