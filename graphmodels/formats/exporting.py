"""Choose a writer by the file's name, and write atomically."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np

from graphmodels.compare.route_entries import Entry
from graphmodels.compare.traced_route import traced_route
from graphmodels.errors import GraphModelsError, TooLargeError, unknown
from graphmodels.formats import documents, dot, npz_writing, streams
from graphmodels.formats.subgraph import Only, Subgraph, WeightName
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import Model
from graphmodels.problems.problem import Result
from graphmodels.solving.solution import Solution
from graphmodels.solving.solver import solve
from graphmodels.views.page import write_page
from graphmodels.views.picture import write_picture
from graphmodels.views.scene import Scene
from graphmodels.writing import replacing

_Writer = Callable[[Subgraph, Path], None]

#: The most states plus edges in a format that is built in memory. GEXF takes about 2 kB for each.
MAX_IN_MEMORY = 500_000

_IN_MEMORY_WRITERS: dict[str, _Writer] = {
    ".graphml": documents.write_graphml,
    ".gexf": documents.write_gexf,
    ".json": documents.write_json,
}
_STREAMING_WRITERS: dict[str, _Writer] = {
    ".dot": dot.write_dot,
    ".gv": dot.write_dot,
    ".csv": streams.write_edges_csv,
    ".gr": streams.write_dimacs,
    ".mtx": streams.write_matrix_market,
    ".npz": npz_writing.write_npz,
}
_GRAPH_WRITERS = _IN_MEMORY_WRITERS | _STREAMING_WRITERS
_VIEW_WRITERS: dict[str, Callable[[Scene, Path], None]] = {
    ".png": write_picture,
    ".svg": write_picture,
    ".html": write_page,
}

_READ_BY_GEPHI = (".gexf", ".graphml", ".csv")


def format_of(path: Path) -> str:
    """Return a path's extension in lower case. Raise unless it is one that can be written."""
    suffix = path.suffix.lower()
    known = [*_GRAPH_WRITERS, *_VIEW_WRITERS]
    if suffix not in known:
        raise GraphModelsError(f"{path}: {unknown('format', path.suffix, known)}")
    return suffix


def export_graph(
    graph: StateGraph | Model | Solution | Result,
    path: str | os.PathLike[str],
    *,
    only: Only | None = None,
    around: int | Mapping[str, object] | None = None,
    radius: int = 2,
    weight_name: WeightName = "weight",
    route: Iterable[Entry] | None = None,
    axes: Sequence[str] | None = None,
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
    route, axes
        Another program's route, as for `compare_route`. An .html page draws it beside ours, and
        opens where it first loses or becomes illegal.
    progress
        Called now and then with the share of the current pass that is done.
    note
        Called with a sentence if the file has edges that Gephi drops, or on where `route` loses.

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
    if route is not None and suffix != ".html":
        raise GraphModelsError(f"{path}: only an .html page draws another route beside ours")
    solved = graph if isinstance(graph, Solution | Result) else solve(graph)
    solution = solved.solution if isinstance(solved, Result) else solved
    if not solution.graph.n_states:
        raise GraphModelsError("there is nothing to export: with no start, no state is reached")
    cut = Subgraph(
        solution,
        only=only,
        around=around,
        radius=radius,
        progress=progress,
        weight_name=weight_name,
    )
    if suffix in _VIEW_WRITERS:
        write_view = _VIEW_WRITERS[suffix]
        if route is not None:
            theirs = traced_route(solution, route, axes)
            write_view = partial(write_page, theirs=theirs)
            if theirs.first_loss:
                note(f"the route {theirs.first_loss}")
        with replacing(path) as draft:
            write_view(Scene.of(solved, cut), draft)
        return [path]

    if suffix in _IN_MEMORY_WRITERS:
        _check_fits_in_memory(cut, suffix)
    written = _write_graph(cut, path, suffix)
    if suffix in _READ_BY_GEPHI and weight_name == "weight":
        _note_free_edges(cut, note)
    return written


def _check_fits_in_memory(cut: Subgraph, suffix: str) -> None:
    state_count = len(cut.ids)
    # The states are tried alone first, since it takes long to list the edges of a huge graph.
    if state_count > MAX_IN_MEMORY or state_count + len(cut.edges) > MAX_IN_MEMORY:
        raise TooLargeError(
            f"{suffix} is built in memory, and takes up to {MAX_IN_MEMORY:,} states plus edges; "
            f"this graph has {state_count:,} states. Write .npz, .csv, .gr, .mtx or .dot, "
            "or cut the graph with --around STATE"
        )


def _write_graph(cut: Subgraph, path: Path, suffix: str) -> list[Path]:
    """Write the one or two files of a format, and return their paths."""
    writers = {path: _GRAPH_WRITERS[suffix]}
    if suffix == ".csv":
        writers[path.with_suffix(".nodes.csv")] = streams.write_nodes_csv
    # No old file is replaced until all the new ones are complete.
    with ExitStack() as stack:
        drafts = {target: stack.enter_context(replacing(target)) for target in writers}
        for target, write in writers.items():
            write(cut, drafts[target])
    return list(writers)


def _note_free_edges(cut: Subgraph, note: Callable[[str], None]) -> None:
    edge_count = len(cut.edges)
    free_count = edge_count - np.count_nonzero(cut.edges.weights)
    if free_count:
        note(
            f"Gephi drops edges of weight 0, which is {free_count:,} of these {edge_count:,}: "
            'for Gephi, add --weight-name cost (weight_name="cost" in Python)'
        )
