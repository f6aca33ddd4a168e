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
from graphmodels.formats.json_values import (
    axis_from,
    member,
    require,
    spelled,
    spelled_axis,
    value_from,
)
from graphmodels.formats.parallel import parallel_moves, with_parallel
from graphmodels.formats.subgraph import Subgraph
from graphmodels.limits import MAX_EDGES
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.costs import CostRules, is_sound
from graphmodels.modeling.edges import EdgeBatch, EdgeTable
from graphmodels.modeling.explored_numbering import ExploredNumbering
from graphmodels.modeling.frontier import Frontier
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.move_checks import check_size
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.product_numbering import ProductNumbering
from graphmodels.modeling.reachable_numbering import ReachableNumbering

VERSIONS = (1, 2)
#: The members that hold the columns of an EdgeBatch of parallel moves.
_PARALLEL = tuple(f"parallel_{column}" for column in EdgeBatch._fields)


def write_npz(cut: Subgraph, path: Path) -> None:
    graph, edges, numbering = cut.graph, cut.edges, cut.graph._numbering
    about: dict[str, Any] = {
        "axes": [spelled_axis(axis, numbering.dense) for axis in graph.axes],
        "moves": graph._move_names,
        "integral": graph._costs.whole,
    }
    more: dict[str, Array] = {}
    if isinstance(numbering, ExploredNumbering):
        about["states"] = list(map(spelled, numbering.values))
        about["number_goal"] = numbering.has_number_goal
    elif isinstance(numbering, ReachableNumbering):
        more["keys"] = numbering.table.keys
    if edges.roads is not None:
        more["roads"] = edges.roads
    if not numbering.dense or any(len(axis) > 4 for axis in about["axes"]):
        more["frontier"] = graph._frontier.ids
    parallel = parallel_moves(cut)
    if not graph._may_lack_parallel:
        about["parallel"] = len(parallel.sources)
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
        **_parallel_members(parallel),
        "graphmodels": np.frombuffer(json.dumps(about).encode(), np.uint8),
    }
    # save_npz takes no further members. The lightest compression is 5 times as fast as its own.
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for done, (name, array) in enumerate(members.items(), 1):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as stream:
                np.save(stream, array, allow_pickle=False)
            cut.progress(done / len(members))


def _parallel_members(parallel: EdgeBatch) -> dict[str, Array]:
    """They need no version of their own: a reader that skips them still gets the whole matrix."""
    if not len(parallel.sources):
        return {}
    columns = zip(
        _PARALLEL, parallel._replace(sources=parallel.sources.astype(np.int32)), strict=True
    )
    return {name: column for name, column in columns if column is not None}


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
    names = tuple(member(about, "moves", list))
    require(all(isinstance(name, str) for name in names), "move names must be text")
    integral = member(about, "integral", bool)
    space = _numbering_in(archive, about)
    size = space.size
    check_size(size, len(names) if version == 1 else 1, max_edges)
    edges = _edges_in(archive, space, len(names), integral)
    if version == 1:
        for batch in edges.batches():
            made = batch.sources.astype(np.int64) * len(names) + batch.moves
            require(len(np.unique(made)) == len(made), "a state makes one move twice")
    require(edges.matrix.has_canonical_format, "rows must be sorted, with no edge twice")
    if "parallel" in about and member(about, "parallel", int):
        parallel = _parallel_in(archive, space, len(names), integral)
        require(len(parallel.sources) == about["parallel"], "parallel moves are missing")
        edges = with_parallel(edges, parallel)
    starts = _states(archive, "starts", size)
    goals = _states(archive, "goals", size)
    frontier = _states(archive, "frontier", size) if version > 1 else starts[:0]
    require(not len(edges.leaving(frontier).sources), "a state of the frontier has moves")
    return StateGraph(
        starts=starts,
        goals=goals,
        _numbering=space,
        _moves=edges,
        _move_names=names,
        _costs=CostRules(whole=integral),
        _frontier=Frontier(frontier),
        _may_lack_parallel="parallel" not in about,
    )


def _edges_in(archive: Any, space: Numbering, move_count: int, integral: bool) -> EdgeTable:
    size = space.size
    require(archive["format"].tolist() == b"csr", "the matrix must be CSR")
    require(archive["shape"].tolist() == [size, size], "the matrix does not match the axes")
    targets = _indices(archive, "indices", size)
    indptr = _indices(archive, "indptr", len(targets) + 1)
    moves = _indices(archive, "moves", move_count)
    weights = _weights(archive, "data", integral)
    roads = _roads(archive, "roads", space.axes) if "roads" in archive else None
    require(len(indptr) == size + 1, "indptr does not match the axes")
    require(indptr[0] == 0 and indptr[-1] == len(targets), "indptr does not span the edges")
    require((np.diff(indptr) >= 0).all(), "indptr must not decrease")
    _require_equal_lengths(targets, weights, moves, roads)
    if len(weights) and weights.min() == weights.max():
        weights = np.broadcast_to(weights[0], weights.shape)
    return EdgeTable(size, frozen(indptr), frozen(targets), frozen(weights), frozen(moves), roads)


def _parallel_in(archive: Any, space: Numbering, move_count: int, integral: bool) -> EdgeBatch:
    parallel = EdgeBatch(
        _indices(archive, "parallel_sources", space.size),
        _indices(archive, "parallel_targets", space.size),
        _weights(archive, "parallel_weights", integral),
        _indices(archive, "parallel_moves", move_count),
        _roads(archive, "parallel_roads", space.axes) if "roads" in archive else None,
    )
    _require_equal_lengths(*parallel)
    return parallel


def _numbering_in(archive: Any, about: dict[str, Any]) -> Numbering:
    listed_axes = member(about, "axes", list)
    if "states" in about:
        require(not listed_axes, "a graph has either axes or a list of states")
        return _explored_in(about)
    axes = Axes.declare({member(axis, "name", str): axis_from(axis) for axis in listed_axes})
    sizes = [(axis.numbers.start, axis.size) for axis in axes.values()]
    stated = [(axis["first"], axis["size"]) for axis in listed_axes]
    require(sizes == stated, "the axes do not have the values that they state")
    if "keys" in archive:
        return _part_in(archive["keys"], axes)
    for axis in axes.values():
        fits = max(abs(axis.numbers.start), abs(axis.numbers.stop)) <= np.iinfo(np.int64).max
        require(fits, "an axis does not fit in 64 bits")
    return ProductNumbering(axes)


def _explored_in(about: dict[str, Any]) -> ExploredNumbering:
    explored = ExploredNumbering()
    explored.has_number_goal = "number_goal" in about and member(about, "number_goal", bool)
    states = member(about, "states", list)
    for state in states:
        explored.add(value_from(state))
    require(explored.size == len(states), "a state is there twice")
    return explored


def _part_in(keys: Array, axes: Axes) -> ReachableNumbering:
    part = ReachableNumbering(axes)
    require(keys.dtype == np.int64 and keys.ndim == 2, "keys must be rows of int64")
    require(len(keys) == len(part.packing.words) and keys.size, "keys do not match the axes")
    for name, numbers in part.packing.unpack(list(keys)).items():
        span = axes[name]._span
        require(span.start <= numbers.min() <= numbers.max() < span.stop, "a key is off the axes")
    require(part.table.restore(keys), "a state is there twice")
    return part


def _indices(archive: Any, name: str, stop: int, first: int = 0) -> Array:
    """An index array that is in range. One that is not would crash csgraph."""
    array: Array = archive[name]
    require(array.ndim == 1 and array.dtype.kind in "iu", f"{name} must be a list of integers")
    in_range = not len(array) or first <= int(array.min()) <= int(array.max()) < stop
    require(in_range, f"{name} is out of range")
    return array.astype(np.int32, copy=False)


def _states(archive: Any, name: str, size: int) -> Array:
    return frozen(np.unique(_indices(archive, name, size)))


def _roads(archive: Any, name: str, axes: Axes) -> Array:
    """Each is a road of one of the networks, or -1 for a move that follows none."""
    counts = [len(axis.network._edges) for axis in axes.values() if axis.network]
    require(counts, "there are roads, but no network")
    return _indices(archive, name, max(counts), first=-1)


def _weights(archive: Any, name: str, integral: bool) -> Array:
    weights: Array = archive[name]
    require(weights.dtype == np.float64 and weights.ndim == 1, "weights must be a list of float64")
    require(is_sound(weights, whole=False).all(), "weights must be finite and not negative")
    if integral:
        require(
            ((weights == weights.round()) & is_sound(weights, whole=True)).all(),
            "weights must be whole",
        )
    return weights


def _require_equal_lengths(*columns: Array | None) -> None:
    lengths = {len(column) for column in columns if column is not None}
    require(len(lengths) == 1, "the edge arrays differ in length")
