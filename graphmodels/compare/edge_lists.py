"""Read a graph that another program wrote."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import scipy.io
from scipy import sparse

from graphmodels.compare.printed import rows_of, value_of, words_of
from graphmodels.decoding import read_text
from graphmodels.errors import InputError
from graphmodels.sheets import Sheet, read_sheet

_SOURCE = ("source", "src", "from", "u", "tail", "origin", "start")
_TARGET = ("target", "dst", "dest", "destination", "to", "v", "head", "end")
_WEIGHT = ("weight", "cost", "w", "length", "len", "distance", "dist")
_IDLE = ("", "move", "label", "name", "type", "id", "key", "index")


class EdgeList(list[tuple[Any, Any, float]]):
    """Rows of source, target and weight."""


def read_graph(path: Path, names: list[str]) -> Any:
    """A networkx graph, a scipy matrix or an EdgeList, by the file's extension."""
    suffix = path.suffix.lower()
    if suffix not in (".npz", ".mtx", ".graphml", ".gexf", ".json"):
        return _edge_list(read_text(path), names, dimacs=suffix == ".gr")
    import networkx as nx

    path.stat()  # a missing file is not a damaged one
    try:
        if suffix == ".npz":
            matrix: Any = sparse.load_npz(path)
            if hasattr(matrix, "check_format"):
                matrix.check_format(full_check=True)
            return matrix
        if suffix == ".mtx":
            return scipy.io.mmread(path, spmatrix=False)
        if suffix == ".json":
            data = json.loads(read_text(path))
            return nx.node_link_graph(data, edges="edges" if "edges" in data else "links")
        return nx.read_graphml(path) if suffix == ".graphml" else nx.read_gexf(path)
    except Exception as error:  # each decompressor and parser has errors of its own
        raise InputError(f"it cannot be read as {suffix}: {error}") from None


def _edge_list(text: str, names: list[str], dimacs: bool) -> EdgeList:
    """Lines of ``source target [weight]``, where each end is an id or a value for each axis."""
    known = [*_SOURCE, *_TARGET, *(f"{end}_{n.lower()}" for end in _SOURCE for n in names)]
    if dimacs:
        rows = [(number, words[1:]) for number, words in rows_of(text) if words[0] == "a"]
    elif sheet := read_sheet(text, known):
        rows = _by_header(sheet, names)
    else:
        rows = rows_of(text)
        if rows and not any(isinstance(value_of(word), int) for word in rows[0][1]):
            indexed = text.lstrip(" \n").startswith((",", ";", "\t"))
            rows = [(number, words[indexed:]) for number, words in rows[1:]]
    edges, axes = EdgeList(), len(names)
    for number, words in rows:
        width = axes if len(words) in (2 * axes, 2 * axes + 1) and axes > 1 else 1
        values: list[Any] = list(map(value_of, words))
        try:
            [weight] = map(float, words[2 * width :] or ["1"])
            if width == 1:
                edges.append((values[0] - dimacs, values[1] - dimacs, weight))
            else:
                edges.append((tuple(values[:width]), tuple(values[width : 2 * width]), weight))
        except (ValueError, TypeError, IndexError):
            cause = f"expected source, target and weight, with each end an id or {axes} values"
            raise InputError(cause, number) from None
    return edges


def _by_header(sheet: Sheet, names: list[str]) -> list[tuple[int, list[str]]]:
    """The rows, with their fields in the order source, target, weight."""
    ends = []
    for words in (_SOURCE, _TARGET):
        by_axis = [i for name in names for i in sheet.find([f"{w}_{name.lower()}" for w in words])]
        if not (columns := sheet.find(words)[:1] or by_axis):
            raise InputError(f"the header has no column for each edge's {words[0]}")
        ends += columns
    others = [i for i, name in enumerate(sheet.header) if i not in ends and name not in _IDLE]
    weights = sheet.find(["weight"]) or sheet.find(_WEIGHT) or others
    if len(weights) > 1:
        choices = " or ".join(sheet.header[i] for i in weights)
        raise InputError(f"the weight may be {choices}: call its column weight")
    return [
        (n, [w for i in ends for w in words_of(row[i])] + [sheet.number(row[i]) for i in weights])
        for n, row in sheet.rows
    ]
