"""Choose a writer by the file's name, and write atomically."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from graphmodels.errors import GraphModelsError, TooLargeError, unknown
from graphmodels.formats import documents, dot, npz, streams
from graphmodels.formats.subgraph import Only, Subgraph, WeightName
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import Model
from graphmodels.problems.problem import Result
from graphmodels.solving.solution import Solution, solve
from graphmodels.views.page import write_page
from graphmodels.views.picture import write_picture
from graphmodels.views.scene import Scene
from graphmodels.writing import replacing

Writer = Callable[[Subgraph, Path], None]

#: States plus edges in a format that is built in memory. GEXF takes about 2 kB for each.
MAX_IN_MEMORY = 500_000

IN_MEMORY: dict[str, Writer] = {
    ".graphml": documents.write_graphml,
    ".gexf": documents.write_gexf,
    ".json": documents.write_json,
}
STREAMED: dict[str, Writer] = {
    ".dot": dot.write_dot,
    ".gv": dot.write_dot,
    ".csv": streams.write_edges_csv,
    ".gr": streams.write_dimacs,
    ".mtx": streams.write_matrix_market,
    ".npz": npz.write_npz,
}
VIEWS = {".png": write_picture, ".svg": write_picture, ".html": write_page}


def format_of(path: Path) -> str:
    known = [*IN_MEMORY, *STREAMED, *VIEWS]
    if path.suffix.lower() not in known:
        raise GraphModelsError(f"{path}: {unknown('format', path.suffix, known)}")
    return path.suffix.lower()


def export_graph(
    graph: StateGraph | Model | Solution | Result,
    path: str | os.PathLike[str],
    *,
    only: Only | None = None,
    around: int | Mapping[str, object] | None = None,
    radius: int = 2,
    weight_name: WeightName = "weight",
    progress: Callable[[float], None] = lambda share: None,
    note: Callable[[str], None] = lambda text: None,
) -> list[Path]:
    """Write a graph in the format of `path`'s extension.

    Parameters
    ----------
    graph
        A graph, a solution of one, or a Result of `Problem.solve`, whose pictures show its grid.
    path
        Ends in .graphml, .gexf, .json, .dot, .csv, .gr, .mtx or .npz; or .png, .svg or .html for a
        view. ``edges.csv`` is written with ``edges.nodes.csv`` beside it.
    only
        Cut to the "reachable" states, or to the states and edges of the "best" routes.
    around, radius
        Cut to the states within `radius` moves, forwards or backwards, of one state.
    weight_name
        What formats with attributes call an edge's cost: "weight" or "cost". Use "cost" for Gephi,
        which drops every edge whose `weight` is 0.
    progress
        Called now and then with the share of the current pass that is done.
    note
        Called with a sentence if the file has such edges.

    Returns
    -------
    list of Path
        The files written.

    Raises
    ------
    GraphModelsError
        If the format is unknown, or cannot hold this graph.

    Examples
    --------
    >>> print(*export_graph(models.entry_costs([[0, 7]]), "edges.csv"))
    edges.csv edges.nodes.csv
    """
    path = Path(path)
    suffix = format_of(path)
    solved = graph if isinstance(graph, Solution | Result) else solve(graph)
    solution = solved.solution if isinstance(solved, Result) else solved
    cut = Subgraph(solution, only, around, radius, progress, weight_name)
    if suffix in VIEWS:
        with replacing(path) as draft:
            VIEWS[suffix](Scene.of(solved, cut), draft)
        return [path]
    if suffix in IN_MEMORY:
        _check_size(cut, suffix)
    writers = {path: (IN_MEMORY | STREAMED)[suffix]}
    if suffix == ".csv":
        writers[path.with_suffix(".nodes.csv")] = streams.write_nodes_csv
    with ExitStack() as stack:
        for draft, write in [(stack.enter_context(replacing(f)), w) for f, w in writers.items()]:
            write(cut, draft)
    for_gephi = suffix in (".gexf", ".graphml", ".csv") and weight_name == "weight"
    if for_gephi and (free := len(cut.edges) - np.count_nonzero(cut.edges.weights)):
        note(
            f"Gephi drops edges of weight 0, which is {free:,} of these {len(cut.edges):,}: "
            'for Gephi, add --weight-name cost (weight_name="cost" in Python)'
        )
    return list(writers)


def _check_size(cut: Subgraph, suffix: str) -> None:
    if len(cut.ids) > MAX_IN_MEMORY or len(cut.ids) + len(cut.edges) > MAX_IN_MEMORY:
        raise TooLargeError(
            f"{suffix} is built in memory, and takes up to {MAX_IN_MEMORY:,} states plus edges; "
            f"this graph has {len(cut.ids):,} states. Write .npz, .csv, .gr, .mtx or .dot, "
            "or cut the graph with --around STATE"
        )
