"""Our own format: a scipy ``.npz`` of the canonical CSR, with more members beside it.

docs/formats.md lists them. Version 2 is written only for a graph that version 1 cannot hold.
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
from graphmodels.formats.spelling import axis_from, spelled, spelled_axis, value_from
from graphmodels.limits import EXACT, MAX_EDGES
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.checks import check_size
from graphmodels.modeling.edges import Edges
from graphmodels.modeling.exploring import Explored
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.numbering import Numbering, Product
from graphmodels.modeling.part import Part

VERSIONS = (1, 2)


def write_npz(cut: Cut, path: Path) -> None:
    graph, edges, numbering = cut.graph, cut.edges, cut.graph.numbering
    about: dict[str, Any] = {
        "axes": [spelled_axis(axis, numbering.dense) for axis in graph.axes],
        "moves": graph.move_names,
        "integral": graph.integral,
    }
    more: dict[str, Array] = {}
    if isinstance(numbering, Explored):
        about["states"] = list(map(spelled, numbering.values))
    elif isinstance(numbering, Part):
        more["keys"] = numbering.keys
    if edges.roads is not None:
        more["roads"] = edges.roads
    if not numbering.dense or any(len(axis) > 4 for axis in about["axes"]):
        more["frontier"] = graph.frontier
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
        "graphmodels_version": np.array(2 if more else 1),
        **more,
        "graphmodels": np.frombuffer(json.dumps(about).encode(), np.uint8),
    }
    # save_npz takes no further members. The lightest compression is 5 times as fast as its own.
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for done, (name, array) in enumerate(members.items(), 1):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
            cut.progress(done / len(members))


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
    if (version := archive["graphmodels_version"].item()) not in VERSIONS:
        raise ValueError(f"its format version is {version}, and this graphmodels reads 1 and 2")
    if sum(member.file_size for member in archive.zip.infolist()) > 32 * max_edges + (1 << 20):
        raise TooLargeError("the file unpacks to more than the limit allows; raise --max-edges")
    about = json.loads(archive["graphmodels"].tobytes())
    space = _numbering_in(archive, about)
    names, size = tuple(about["moves"]), space.size
    check_size(size, len(names) if version == 1 else 1, max_edges)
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
    roads = archive["roads"].astype(np.int32) if "roads" in archive else None
    if roads is not None:
        _require(roads.shape == targets.shape and space.axes.network_axis, "roads do not match")
    edges = Edges(size, frozen(indptr), frozen(targets), frozen(weights), frozen(moves), roads)
    for batch in edges.batches() if version == 1 else ():
        made = batch.sources.astype(np.int64) * len(names) + batch.moves
        _require(len(np.unique(made)) == len(made), "a state makes one move twice")
    _require(edges.matrix.has_canonical_format, "rows must be sorted, with no edge twice")
    starts, goals = (frozen(np.unique(_indices(archive, n, size))) for n in ("starts", "goals"))
    frontier = _indices(archive, "frontier", size) if version > 1 else starts[:0]
    return StateGraph(space, names, integral, edges, starts, goals, frontier=frontier)


def _numbering_in(archive: Any, about: dict[str, Any]) -> Numbering:
    if "states" in about:
        explored = Explored()
        for state in about["states"]:
            explored.add(value_from(state))
        return explored
    axes = Axes.declare({axis["name"]: axis_from(axis) for axis in about["axes"]})
    if "keys" not in archive:
        return Product(axes)
    part, keys = Part(axes), archive["keys"]
    _require(keys.dtype == np.int64 and keys.ndim == 2, "keys must be rows of int64")
    for name, numbers in part.packing.unpack(keys).items():
        span = axes[name].span
        _require(span.start <= numbers.min() <= numbers.max() < span.stop, "a key is off the axes")
    _require(part.restore(keys), "a state is there twice")
    return part


def _indices(archive: Any, name: str, stop: int) -> Array:
    """An index array that is in range. One that is not would crash csgraph."""
    array: Array = archive[name]
    _require(array.ndim == 1 and array.dtype.kind in "iu", f"{name} must be a list of integers")
    _require(not len(array) or 0 <= array.min() <= array.max() < stop, f"{name} is out of range")
    return array.astype(np.int32, copy=False)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
