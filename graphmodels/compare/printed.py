"""Read what other programs wrote: routes and tables."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from graphmodels.compare.column_values import read_distances, read_values
from graphmodels.decoding import read_text
from graphmodels.errors import InputError
from graphmodels.modeling.axes import Axis
from graphmodels.modeling.graph import StateGraph
from graphmodels.places.locating import place_of
from graphmodels.sheets.numerals import Item
from graphmodels.sheets.splitting import Row, Sheet, holds_data, read_rows, read_sheet

_STRING = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')""")
_WORDS = {"None": "null", "True": "true", "False": "false", "inf": "null", "nan": "null"}
_DISTANCE = ("distance", "dist", "cost", "value")


def read_route(path: Path, graph: StateGraph, order: Sequence[str] | None) -> list[Any] | None:
    """A list of places, a table whose header names axes, or ``solve --json``.

    A header with other names is skipped if the user has given the `order` of the axes, and refused
    if not.
    """
    route = _structured(path)
    if isinstance(route, str):
        sheet = read_sheet(route, [name.lower() for name in graph._axis_names])
        if sheet:
            return _named_values(sheet, graph)
        return _listed_values(read_rows(route), graph, order)
    if isinstance(route, dict):
        with contextlib.suppress(LookupError, TypeError):
            route = route["results"][0]["states"]
    if not isinstance(route, list | np.ndarray | None):
        raise InputError("expected a list of cells or states")
    return route.tolist() if isinstance(route, np.ndarray) else route


def _named_values(sheet: Sheet, graph: StateGraph) -> list[dict[str, Any]]:
    """For each row, its values on the axes that the header names."""
    axes = {axis.name.lower(): axis for axis in graph.axes}
    columns = {}
    for index in sheet.find(axes):
        axis = axes[sheet.header[index]]
        columns[axis.name] = read_values(sheet.column(index), [axis], sheet.point_is_decimal)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _listed_values(sheet: Sheet, graph: StateGraph, order: Sequence[str] | None) -> list[Any]:
    """For each row of a table that names no axis, its values in order."""
    rows = sheet.rows
    has_header = len(rows) > 1 and not holds_data(rows[0]) and holds_data(rows[1])
    if has_header and not _are_labels(rows[0], graph):
        if not order:
            names = ", ".join(item.text for item in rows[0])
            cause = f"the header {names} names no axis: give their order with --axes"
            raise InputError(cause, rows[0][0].line)
        rows = rows[1:]

    # Rows of one length have the same axes, so their fields make columns.
    entries: list[list[Any]] = [[] for _ in rows]
    for width in dict.fromkeys(map(len, rows)):
        steps = [step for step, row in enumerate(rows) if len(row) == width]
        for index, axes in enumerate(_possible_axes(graph, order, width)):
            column = [rows[step][index] for step in steps]
            values = read_values(column, axes, sheet.point_is_decimal)
            for step, value in zip(steps, values, strict=True):
                entries[step].append(value)
    if not graph.axes:
        return [entry[0] if len(entry) == 1 else entry for entry in entries]
    return entries


def _are_labels(row: Row, graph: StateGraph) -> bool:
    return all(any(text in axis.values for axis in graph.axes if axis.labels) for _, text in row)


def _possible_axes(
    graph: StateGraph, order: Sequence[str] | None, width: int
) -> list[Sequence[Axis]]:
    """For each of so many values in an entry of a route, the axes that it may be on."""
    names = order or place_of(graph).names
    if len(names) != width:
        names = graph._axis_names
    if len(names) != width:
        return [graph.axes] * width
    return [[graph._numbering.axes[name]] for name in names]


def read_table(path: Path, graph: StateGraph, order: Sequence[str] | None) -> Any:
    """Nested lists; or from a table with a row for each state, a list of (values, distance)."""
    table = _structured(path)
    nodes = graph._numbering.axes.network_axis
    if isinstance(table, dict) and nodes:
        # The keys of JSON are text, whatever the nodes are.
        keys = read_values([Item(None, key) for key in table], [nodes], point_is_decimal=True)
        return dict(zip(keys, table.values(), strict=True))
    if not isinstance(table, str):
        return table

    sheet = read_sheet(table, _DISTANCE)
    if sheet and sheet.find([name.lower() for name in graph._axis_names]):
        column = sheet.column(sheet.find(_DISTANCE)[0])
        distances = read_distances(column, sheet.point_is_decimal)
        return Entries(zip(_named_values(sheet, graph), distances, strict=True))

    sheet = read_rows(table)
    rows = sheet.rows
    written_by_pandas = bool(rows) and [item.text for item in rows[0][:2]] == ["", "0"]
    if written_by_pandas:
        rows = [row[1:] for row in rows[1:]]
    distances = read_distances([item for row in rows for item in row], sheet.point_is_decimal)
    has_one_axis = len(order or graph.shape) == 1
    is_one_line = len(rows) == 1 or all(len(row) == 1 for row in rows)
    if has_one_axis and is_one_line:
        return distances
    remaining = iter(distances)
    return [[next(remaining) for _ in row] for row in rows]


class Entries(list[tuple[dict[str, Any], Any]]):
    """Rows of a state's values and its distance."""


def _structured(path: Path) -> Any:
    """What a .npy file, JSON or a printed Python list holds. Any other file gives its text."""
    if path.suffix.lower() == ".npy":
        path.stat()  # a missing file is not a damaged one
        try:
            return np.load(path, allow_pickle=False)
        except Exception as error:
            raise InputError(f"it is not an array of numbers: {error}") from None
    whole_text = read_text(path)
    text = whole_text.strip(" \n")
    if not text.startswith(("[", "(", "{", "None", "null")):
        return whole_text
    as_json = _as_json(text)
    for attempt in (as_json, f"[{as_json}]") if "\n" not in text else (as_json,):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(attempt)
    if text.startswith(("[[", "{")):
        raise InputError("it is neither valid JSON nor a printed Python list")
    return whole_text


def _as_json(text: str) -> str:
    """Python's spelling as JSON. `ast.literal_eval` would take 400 bytes for each character."""
    pieces = _STRING.split(text)
    for i, piece in enumerate(pieces):
        if i % 2:
            pieces[i] = json.dumps(piece[1:-1]) if piece[0] == "'" else piece
            continue
        piece = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", piece).replace("(", "[").replace(")", "]")
        for python, plain in _WORDS.items():
            piece = piece.replace(python, plain)
        pieces[i] = re.sub(r",\s*(?=[\]}])", "", piece)
    return "".join(pieces)
