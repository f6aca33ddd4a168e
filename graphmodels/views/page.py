"""One self-contained web page. Its markup, style and script are the files beside this one."""

from __future__ import annotations

import html
import json
from importlib import resources
from pathlib import Path
from string import Template

import numpy as np

from graphmodels.errors import GraphModelsError, TooLargeError
from graphmodels.views.picture import COLOURS
from graphmodels.views.scene import Scene

#: States plus edges. The page takes about 12 bytes for each.
MAX_SIZE = 2_000_000


def write_page(scene: Scene, path: Path) -> None:
    if not scene.solution.graph.numbering.dense:
        raise GraphModelsError(
            "a page needs a graph of all states, and not only the reached: draw a .png"
        )
    size = int(scene.shown.sum()) + len(scene.edges())
    if size > MAX_SIZE or scene.walls.size > MAX_SIZE:
        raise TooLargeError(
            f"a page holds up to {MAX_SIZE:,} states plus edges, or cells, and this has "
            f"{max(size, scene.walls.size):,}; draw a .png, or cut it with --around STATE"
        )
    files = resources.files("graphmodels.views")
    page = Template(files.joinpath("page.html").read_text("utf-8")).substitute(
        title=html.escape(scene.title),
        style=files.joinpath("page.css").read_text("utf-8"),
        script=files.joinpath("page.js").read_text("utf-8"),
        # With no "<" left, no text can close the script element that holds it.
        data=json.dumps(_data(scene), separators=(",", ":")).replace("<", "\\u003c"),
    )
    path.write_text(page, "utf-8")


def _data(scene: Scene) -> dict[str, object]:
    solution, grid, edges = scene.solution, scene.grid, scene.edges()
    graph, ids = solution.graph, np.flatnonzero(scene.shown)
    distances = solution.distances.ravel()[ids]
    _, _, costs, moves, _ = solution.steps
    return {
        "axes": [
            {
                "name": a.name,
                "size": a.size,
                "first": a.numbers.start,
                "labels": list(map(str, a.values)) if a.labels else None,
            }
            for a in graph.axes
        ],
        "plane": list(map(graph.axis_names.index, grid.names)),
        "shape": [0, *grid.shape],
        "moves": graph.move_names,
        "ids": ids.tolist(),
        "distances": graph.numbers(np.where(np.isfinite(distances), distances, -1)),
        "best": np.flatnonzero(solution.on_best_route).tolist(),
        "starts": graph.starts.tolist(),
        "goals": graph.goals.tolist(),
        "edges": {
            "sources": edges.leaving(ids).sources.tolist(),
            "targets": edges.targets.tolist(),
            "weights": graph.numbers(edges.weights),
            "moves": edges.moves.tolist(),
        },
        "route": {
            "states": solution.path.tolist(),
            "moves": moves.tolist(),
            "costs": graph.numbers(costs),
        },
        "walls": "".join("01"[wall] for wall in scene.walls.ravel().tolist()),
        "symbols": scene.symbols(),
        "marks": scene.marks,
        "colours": COLOURS,
    }
