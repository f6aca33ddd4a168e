"""What the page knows, as plain values and arrays.

It holds some of the graph's states, and refers to each by its place among them. Every distance and
every judgement on an edge is made here: the page's script only looks them up.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from graphmodels.arrays import Array, Floats, positions_in
from graphmodels.errors import TooLargeError
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.shortest_paths import shortest_path_tree
from graphmodels.places.grid import Grid
from graphmodels.places.nodes import Nodes
from graphmodels.problems.looks import board_of
from graphmodels.views import captions, palette
from graphmodels.views.chart import Chart
from graphmodels.views.scene import Scene

#: States plus edges.
MAX_SIZE = 2_000_000

Data = dict[str, Any]


def payload(scene: Scene) -> Data:
    solution, graph = scene.solution, scene.graph
    _check_size(int(np.count_nonzero(scene.shown)), "states")
    shown = np.flatnonzero(scene.shown)
    _check_size(len(shown) + len(scene.edges), "states plus edges")
    ids = np.union1d(shown, [scene.focus, *solution.path])  # the route stays whole in any cut
    edges = scene.edges.leaving(shown)
    tight = solution._is_tight(edges)
    edges = edges._replace(
        sources=ids.searchsorted(edges.sources), targets=ids.searchsorted(edges.targets)
    )
    looks = _looks(scene, ids)
    drawing, remark = _drawing(scene, ids, looks is not None)
    return {
        "remarks": list(captions.remarks(scene)),
        "caveats": [*captions.caveats(scene), *filter(None, [remark])],
        "blank": captions.blank_meaning(scene),
        "events": captions.events(scene),
        "isCut": scene.cut is not None,
        "isPartial": graph.partial,
        "cost": solution.cost,
        "farthest": scene.farthest,
        "focus": ids.searchsorted(scene.focus),
        "inPhases": scene.in_phases,
        "axes": _axes(scene, ids),
        "moves": graph._move_names,
        "states": _states(scene, ids) | _links(scene, ids, edges, edges.where(tight)),
        "edges": {
            "source": edges.sources,
            "target": edges.targets,
            "cost": graph._costs.plain_list(edges.weights),
            "move": edges.moves,
            "tight": tight.astype(int),
        },
        "route": {
            "states": ids.searchsorted(solution.path),
            "moves": solution._steps.moves,
            "costs": graph._costs.plain_list(solution._steps.weights),
            "totals": graph._costs.plain_list(np.append(0, solution._steps.weights.cumsum())),
        },
        "marks": [mark._asdict() | {"step": mark.step} for mark in scene.marks],
        "symbols": [(text, symbol._asdict()) for text, symbol in scene.symbols.items()],
        "ramp": palette.RAMP,
        "looks": looks,
        **drawing,
    }


def _check_size(size: int, what: str) -> None:
    if size > MAX_SIZE:
        raise TooLargeError(
            f"a page holds up to {MAX_SIZE:,} states plus edges, and this has {size:,} {what}; "
            "draw a .png, or cut it with --only best or --around STATE"
        )


def _axes(scene: Scene, ids: Array) -> list[Data]:
    """Values go as text, since JavaScript would round a large number. Each is spelled once."""
    numbering = scene.graph._numbering
    if not numbering.axes:
        return [{"name": "", "texts": numbering.labels(ids), "of": np.arange(len(ids))}]
    axes = []
    for name, numbers in numbering.numbers(ids).items():
        held, places = np.unique(numbers, return_inverse=True)
        texts = list(map(str, numbering.axes[name]._spell(held)))
        layered = name in scene.place.layer_names
        axes.append({"name": name, "texts": texts, "of": places, "layered": layered})
    return axes


def _states(scene: Scene, ids: Array) -> Data:
    solution, graph = scene.solution, scene.graph

    def costs(values: Floats) -> list[int | float]:
        return graph._costs.plain_list(np.where(np.isfinite(values), values, -1))

    flags = {
        "start": np.isin(ids, graph.starts),
        "goal": np.isin(ids, graph.goals),
        "starred": np.isin(ids, scene.goals),
        "best": solution._on_best[ids],
        "outside": ~scene.shown[ids],
        "unexpanded": graph._frontier.includes(ids),
        "unproven": ~solution._is_proven[ids],
    }
    return {
        "id": ids,
        "distance": costs(solution._from_start[ids]),
        "onward": None if graph.partial else costs(solution._to_goal[ids]),
        "layer": np.unique(scene.place.layers(ids), return_inverse=True)[1],
        **{name: mask.astype(int) for name, mask in flags.items()},
    }


def _links(scene: Scene, ids: Array, edges: EdgeBatch, tight: EdgeBatch) -> Data:
    """The state before each on a cheapest way to it, and how many edges of each were cut away."""
    graph, count = scene.graph, len(ids)
    ends = tight.sources.astype(np.int32), tight.targets.astype(np.int32)
    matrix = csr_array((np.ones(len(ends[0])), ends), shape=(count, count))
    starts, before = np.flatnonzero(np.isin(ids, graph.starts)), np.full(count, -1)
    if len(starts):
        before = shortest_path_tree(matrix, starts).parents
    links: Data = {"before": np.maximum(before, -1)}
    if scene.cut:
        all_in = np.bincount(graph._edges.targets, minlength=graph.n_states)[ids]
        all_out = np.bincount(positions_in(ids, graph._edges.leaving(ids).sources), minlength=count)
        links["cutIn"] = all_in - np.bincount(edges.targets, minlength=count)
        links["cutOut"] = all_out - np.bincount(edges.sources, minlength=count)
    return links


def _looks(scene: Scene, ids: Array) -> Data | None:
    """Where there are too many to hold, the route's come first, then those nearest the start."""
    if not (scene.result and scene.result.problem.look):
        return None
    first = np.isin(ids, [scene.focus, *scene.solution.path])
    order = np.lexsort((scene.solution._from_start[ids], ~first))
    looks = scene.looks(ids[order])
    assert looks
    covers = all(map(scene.covers, looks.boards))
    return {"boards": looks.boards, "of": looks.which[order.argsort()], "onGrid": covers}


def _drawing(scene: Scene, ids: Array, has_looks: bool) -> tuple[Data, str]:
    """The grid or the chart to draw, with each state's `spot` on it; and a remark on that."""
    place = scene.place
    if isinstance(place, Grid):
        rows, cols = place.cells(ids)
        grid = {
            "shape": place.shape,
            "names": ("", *place.names)[-2:],
            "rulers": place.rulers(),
            "board": None if scene.given is None else board_of(scene.given),
        }
        return {"grid": grid, "spots": rows * place.shape[1] + cols}, ""
    if has_looks and not isinstance(place, Nodes):
        return {}, ""
    chart = Chart.of(scene)
    drawn = {
        "noun": "node" if isinstance(place, Nodes) else "state",
        "points": chart.points.round(4),
        "names": chart.names,
        "sides": chart.sides,
        "links": chart.links,
        "texts": chart.texts,
        "directed": chart.directed,
    }
    return {"chart": drawn, "spots": chart.places(ids)}, chart.remark
