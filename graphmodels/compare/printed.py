"""Read what other programs wrote: routes and tables."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from graphmodels.decoding import read_text
from graphmodels.errors import InputError
from graphmodels.sheets import read_sheet

_STRING = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')""")
_WORDS = {"None": "null", "True": "true", "False": "false", "inf": "null", "nan": "null"}
_DISTANCE = ("distance", "dist", "cost", "value")


def value_of(word: str) -> int | str:
    """A typed value: a number if it looks like one, else a label."""
    return int(word.partition(".")[0]) if re.fullmatch(r"-?[0-9]{1,18}(\.0+)?", word) else word


def words_of(line: str) -> list[str]:
    return re.findall(r"[^\s,;()\[\]\"']+", line.replace("->", " "))


def rows_of(text: str) -> list[tuple[int, list[str]]]:
    """The words of each line that is neither blank nor a comment, with its number."""
    rows = enumerate(map(words_of, text.split("\n")), 1)
    return [(number, words) for number, words in rows if words and words[0][0] != "#"]


def read_route(path: Path, names: Sequence[str], ordered: bool) -> list[Any] | None:
    """A list of places, a table whose header has the axes' `names`, or ``solve --json``.

    A header with other names is skipped if the user has `ordered` the axes, and refused if not.
    """
    route = _structured(path)
    if isinstance(route, str):
        lowered = {name.lower(): name for name in names}
        if not (sheet := read_sheet(route, lowered)):
            return [list(map(value_of, words)) for _, words in _headless(rows_of(route), ordered)]
        columns = {lowered[sheet.header[i]]: i for i in sheet.find(lowered)}
        return [{name: value_of(row[i]) for name, i in columns.items()} for _, row in sheet.rows]
    if isinstance(route, dict):
        with contextlib.suppress(LookupError, TypeError):
            route = route["results"][0]["states"]
    if not isinstance(route, list | np.ndarray | None):
        raise InputError("expected a list of cells or states")
    return route.tolist() if isinstance(route, np.ndarray) else route


def _headless(rows: list[tuple[int, list[str]]], ordered: bool) -> list[tuple[int, list[str]]]:
    numeric = [any(isinstance(value_of(word), int) for word in words) for _, words in rows[:2]]
    if numeric != [False, True]:
        return rows
    if not ordered:
        cause = f"the header {', '.join(rows[0][1])} names no axis: give their order with --axes"
        raise InputError(cause, rows[0][0])
    return rows[1:]


def read_table(path: Path, names: Sequence[str]) -> Any:
    """Nested lists; or from a table with a row for each state, a list of (values, distance)."""
    table = _structured(path)
    if not isinstance(table, str):
        return table
    lowered = {name.lower(): name for name in names}
    if (sheet := read_sheet(table, _DISTANCE)) and sheet.find(lowered):
        columns, last = sheet.find(lowered), sheet.find(_DISTANCE)[0]
        return Entries(
            (
                {lowered[sheet.header[i]]: value_of(row[i]) for i in columns},
                sheet.number(row[last]) or None,
            )
            for _, row in sheet.rows
        )
    if re.match(r"[,;\t]0\b", table):  # the header and the index that pandas writes
        rows = (re.split(r"[,;\t]", line)[1:] for line in table.split("\n")[1:] if line)
        return [[field or None for field in row] for row in rows]
    return [words for _, words in rows_of(table)]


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
    text = read_text(path).strip(" \n")
    if not text.startswith(("[", "(", "{", "None", "null")):
        return text
    as_json = _as_json(text)
    for attempt in (as_json, f"[{as_json}]") if "\n" not in text else (as_json,):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(attempt)
    if text.startswith(("[[", "{")):
        raise InputError("it is neither valid JSON nor a printed Python list")
    return text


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
