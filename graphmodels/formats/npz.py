"""Our own format: a scipy ``.npz`` of the canonical CSR, with more members beside it.

Version 1 adds `moves` (for each edge, an index into the move names), `starts`, `goals`,
`graphmodels_version`, and `graphmodels`: UTF-8 JSON with `axes`, `moves` and `integral`.
"""

from __future__ import annotations

import json
import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.errors import InputError, TooLargeError
from graphmodels.formats.cut import Cut
from graphmodels.limits import EXACT, MAX_EDGES
from graphmodels.modeling.axes import Axes, Axis, AxisSpec
from graphmodels.modeling.dense import check_size
from graphmodels.modeling.directions import Direction
from graphmodels.modeling.edges import Edges
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.numbering import Product

VERSION = 1


def write_npz(cut: Cut, path: Path) -> None:
    graph, edges = cut.graph, cut.edges
    about = {
        "axes": [_spelled(axis) for axis in graph.axes],
        "moves": graph.move_names,
        "integral": graph.integral,
    }
    members = {
        "format": np.array(b"csr"),
        "_is_array": np.array(True),
        "shape": np.array([graph.n_states] * 2),
        "indptr": edges.matrix.indptr,
        "indices": edges.matrix.indices,
        "data": edges.matrix.data,
        "moves": edges.moves,
        "starts": graph.starts,
        "goals": graph.goals,
        "graphmodels_version": np.array(VERSION),
        "graphmodels": np.frombuffer(json.dumps(about).encode(), np.uint8),
    }
    # save_npz takes no further members. The lightest compression is 5 times as fast as its own.
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for done, (name, array) in enumerate(members.items(), 1):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
            cut.progress(done / len(members))


def _spelled(axis: Axis) -> dict[str, Any]:
    labels = [x if isinstance(x, str) else [x.name, x.rows, x.cols] for x in axis.labels]
    return {"name": axis.name, "first": axis.numbers.start, "size": axis.size, "labels": labels}


def load_graph(path: str | os.PathLike[str], *, max_edges: int = MAX_EDGES) -> StateGraph:
    """Read a state graph from an ``.npz`` that `export_graph` wrote. Everything is validated.

    Parameters
    ----------
    path
        The file.
    max_edges
        The most states × moves to accept.

    Returns
    -------
    StateGraph

    Raises
    ------
    InputError
        If the file is damaged, or not ours.

    Examples
    --------
    >>> [path] = export_graph(models.entry_costs([[0, 7]]), "graph.npz")
    >>> solve(load_graph(path)).cost
    7
    """
    with Path(path).open("rb") as file:
        try:
            if not zipfile.is_zipfile(file):
                raise ValueError("it is not a complete zip archive")
            file.seek(0)
            with np.load(file, allow_pickle=False) as archive:
                return _graph_in(archive, max_edges)
        except KeyError as error:
            cause = f"a part is missing ({error.args[0]})"
        except TooLargeError:
            raise
        except Exception as error:  # each decompressor has errors of its own, and new ones come
            cause = str(error)
    raise InputError(f"{path} cannot be loaded as a state graph: {cause}")


def _graph_in(archive: Any, max_edges: int) -> StateGraph:
    if "graphmodels_version" not in archive:
        raise ValueError("it was not written by graphmodels, so it has no axes, starts or goals")
    if (version := archive["graphmodels_version"].item()) != VERSION:
        raise ValueError(f"its format version is {version}, and this graphmodels reads {VERSION}")
    if sum(member.file_size for member in archive.zip.infolist()) > 32 * max_edges + (1 << 20):
        raise TooLargeError("the file unpacks to more than the limit allows; raise --max-edges")
    about = json.loads(archive["graphmodels"].tobytes())
    space = Product(Axes.declare({axis["name"]: _declared(axis) for axis in about["axes"]}))
    names, size = tuple(about["moves"]), space.size
    check_size(size, len(names), max_edges)
    _require(all(isinstance(name, str) for name in names), "move names must be text")
    _require(archive["format"].item() == b"csr", "the matrix must be CSR")
    _require(archive["shape"].tolist() == [size, size], "the matrix does not match the axes")

    targets, weights = _indices(archive, "indices", size), archive["data"]
    indptr, moves = (
        _indices(archive, "indptr", len(targets) + 1),
        _indices(archive, "moves", len(names)),
    )
    _require(len(indptr) == size + 1, "indptr does not match the axes")
    _require(indptr[0] == 0 and indptr[-1] == len(targets), "indptr does not span the edges")
    _require((np.diff(indptr) >= 0).all(), "indptr must not decrease")
    _require(weights.shape == moves.shape == targets.shape, "the edge arrays differ in length")
    _require(weights.dtype == np.float64, "weights must be float64")
    _require(((weights >= 0) & (weights < np.inf)).all(), "weights must be finite and not negative")
    if integral := bool(about["integral"]):
        _require(((weights == weights.round()) & (weights < EXACT)).all(), "weights must be whole")
    if len(weights) and weights.min() == weights.max():
        weights = np.broadcast_to(weights[0], weights.shape)
    edges = Edges(size, *map(frozen, (indptr, targets, weights, moves)))
    for batch in edges.batches():
        made = batch.sources.astype(np.int64) * len(names) + batch.moves
        _require(len(np.unique(made)) == len(made), "a state makes one move twice")
    _require(edges.matrix.has_canonical_format, "rows must be sorted, with no edge twice")
    starts, goals = (frozen(np.unique(_indices(archive, n, size))) for n in ("starts", "goals"))
    return StateGraph(space, names, integral, edges, starts, goals)


def _declared(axis: dict[str, Any]) -> AxisSpec:
    labels: list[Any] = [
        x if isinstance(x, str) else Direction(str(x[0]), *x[1:]) for x in axis["labels"] if x != []
    ]
    return labels or range(axis["first"], axis["first"] + axis["size"])


def _indices(archive: Any, name: str, stop: int) -> Array:
    """An index array that is in range. One that is not would crash csgraph."""
    array: Array = archive[name]
    _require(array.ndim == 1 and array.dtype.kind in "iu", f"{name} must be a list of integers")
    _require(not len(array) or 0 <= array.min() <= array.max() < stop, f"{name} is out of range")
    return array.astype(np.int32, copy=False)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
