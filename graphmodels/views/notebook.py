"""What graphs and solutions show in Jupyter: HTML and SVG, with no script or plotting library."""

from __future__ import annotations

import numpy as np

from graphmodels.modeling.graph import StateGraph, edge_count_text
from graphmodels.problems.problem import Result
from graphmodels.solving.solution import Solution
from graphmodels.views import captions, palette
from graphmodels.views.chart import Chart, ChartLimits
from graphmodels.views.directions import route_table
from graphmodels.views.frames import compact_route_frames
from graphmodels.views.listing import abridged, spelled
from graphmodels.views.scene import DrawingKind, Scene
from graphmodels.views.svg import escaped
from graphmodels.views.svg_drawings import board_svg, chart_svg, grid_svg
from graphmodels.views.svg_streets import street_map_svg

# These keep a notebook small.
_CHART_LIMITS = ChartLimits(laid_out=120, mapped=1500)
_MOST_FRAMES = 16
_MOST_STEPS = 14
_MOST_MOVE_NAMES = 40
_LONGEST_STATE = 80  # characters

#: A chart of states needs all of the graph's edges. With more states, that is too long a wait.
_MOST_STATES_CHARTED = 500_000
_LEGEND_DECIMALS = 6


def graph_html(graph: StateGraph) -> str:
    """Return a table of the main facts about a graph."""
    move_names = list(dict.fromkeys(graph._move_names))
    facts = {
        "axes": " × ".join(map(str, graph.axes)) or "none: it was explored",
        "states": f"{graph.n_states:,}: {_which_states(graph)}",
        "edges": edge_count_text(graph),
        "moves": ", ".join(abridged(move_names, most=_MOST_MOVE_NAMES, gap="...")),
        "starts, goals": f"{len(graph.starts):,}, {len(graph.goals):,}",
    }
    rows = [f"<tr><th>{name}</th><td>{escaped(fact)}</td></tr>" for name, fact in facts.items()]
    return f"<table><caption>StateGraph</caption>{''.join(rows)}</table>"


def _which_states(graph: StateGraph) -> str:
    if graph.partial:
        return f"a part, in which {len(graph._frontier):,} are not expanded"
    if graph._numbering.dense:
        return "all that the axes span"
    return "those that the starts reach"


def solution_html(solved: Solution | Result) -> str:
    """Return a drawing of the route, under its title and caption."""
    scene = Scene.of(solved)
    sentences = captions.remarks(scene) + captions.caveats(scene)
    if not scene.graph.n_states:
        body = ""
    elif scene.drawing_kind is DrawingKind.FILM:
        body = _film(scene)
    elif scene.drawing_kind is DrawingKind.GRID:
        body = _grid(scene)
    elif _is_slow_to_chart(scene):
        body = _steps_table(scene)
    else:
        chart = Chart.of(scene, _CHART_LIMITS)
        image = street_map_svg(chart) if chart.is_street_map else chart_svg(scene, chart)
        body = f"<div>{image}{_legend(scene)}</div>{_steps_table(scene)}"
        sentences.append(chart.remark)
    title = escaped(captions.title(scene))
    caption = escaped(" ".join(sentences))
    return (
        f"<div><p><b>{title}</b><br/>{caption}</p>"
        f'<div style="display:flex;flex-wrap:wrap;gap:12px;align-items:start">{body}</div></div>'
    )


def _is_slow_to_chart(scene: Scene) -> bool:
    needs_graph_edges = scene.place.network is None
    return needs_graph_edges and scene.graph.n_states > _MOST_STATES_CHARTED


def _film(scene: Scene) -> str:
    assert scene.film
    figures = []
    for frame in compact_route_frames(scene, scene.film, most=_MOST_FRAMES):
        caption = escaped(frame.caption).replace("\n", "<br/>")
        board = board_svg(scene, frame)
        figures.append(f'<div style="font-size:smaller">{caption}<br/>{board}</div>')
    return "".join(figures)


def _grid(scene: Scene) -> str:
    assert scene.grid
    moves = escaped(spelled(scene.solution.moves))
    return f"<div>{grid_svg(scene, scene.grid)}{_legend(scene)}<p>{moves}</p></div>"


def _legend(scene: Scene) -> str:
    nearest = scene.graph._costs.plain(round(scene.nearest, _LEGEND_DECIMALS))
    farthest = scene.graph._costs.plain(round(scene.farthest, _LEGEND_DECIMALS))
    gradient = f"linear-gradient(to right,{','.join(palette.RAMP)})"
    ramp = f'<span style="display:inline-block;width:60px;height:9px;background:{gradient}"></span>'
    keys = _legend_key("○", palette.ROUTE, "start") + _legend_key("●", palette.ROUTE, "goal")
    if (scene.distances == -np.inf).any():
        keys += _legend_key("■", palette.UNPROVEN, captions.SPOILED)
    if len(scene.on_best_routes):
        keys += _legend_key("◯", palette.ROUTE, "on a best route")
    events = captions.events(scene)
    if events:
        keys += _legend_key("●", palette.EVENT, events)
    scale = f"least distance {nearest} {ramp} {farthest}, blank if none;"
    return f'<p style="font-size:smaller">{scale}{keys}</p>'


def _legend_key(dot: str, colour: str, name: str) -> str:
    return f' <span style="color:{colour}">{dot}</span> {escaped(name)}'


def _steps_table(scene: Scene) -> str:
    if not scene.solution.found:
        return ""
    headings, *steps = route_table(scene, most=_MOST_STEPS)
    rows = [_table_row(headings, tag="th")]
    for step in steps:
        texts = (step.move, step.state[:_LONGEST_STATE], step.total)
        rows.append(_table_row(texts, tag="td"))
    return f"<table>{''.join(rows)}</table>"


def _table_row(texts: tuple[str, ...], *, tag: str) -> str:
    entries = [f"<{tag}>{escaped(text)}</{tag}>" for text in texts]
    return f"<tr>{''.join(entries)}</tr>"
