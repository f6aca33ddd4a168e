"""Read a LeetCode input: ``grid = [[0,1],[0,0]], k = 1``, or one JSON value a line."""

from __future__ import annotations

import json
import re

from graphmodels.errors import unknown
from graphmodels.inputs.layout import Case
from graphmodels.inputs.pasted import FENCE, INPUT_LABEL, INTEGER, Paste, Span

_ROW_LIST = re.compile(r"\[[^\[\]]*\]")
_ROW_STRING = re.compile(r"\"[^\"]*\"|'[^']*'")
_OUTPUT = re.compile(r"\b(output|expected|explanation|answer)\b", re.IGNORECASE)
_ARGUMENT = re.compile(r"(?:(\w+)\s*=\s*)?(\[\s*\]|[^\s,=]+)")


def read_json(paste: Paste) -> list[Case]:
    start = paste.text.find("[")
    if start < 0:
        raise paste.error("expected a grid in square brackets, as in grid = [[0,1],[0,0]]", 0)
    rows, end = _rows(paste, start)
    codes = paste.grid(rows, len(paste.cells(rows[0])), "the first row has")
    return [paste.case(codes, rows, _numbers(paste, start, end))]


def _rows(paste: Paste, start: int) -> tuple[list[Span], int]:
    """The rows of the list that opens at `start`, and where that list ends."""
    as_json = re.sub(r",(?=\s*\])", " ", paste.text.replace("'", '"'))  # Python's spelling too
    try:
        grid, end = json.JSONDecoder(parse_int=str).raw_decode(as_json, start)
    except json.JSONDecodeError as error:
        raise paste.error(f"the grid is not a valid list: {error.msg}", error.pos) from None
    except RecursionError:
        raise paste.error("the grid is nested too deeply", start) from None
    pattern = _ROW_LIST if grid and isinstance(grid[0], list) else _ROW_STRING
    rows = [Span(m.start(), m[0]) for m in pattern.finditer(paste.text, start + 1, end - 1)]
    if not rows or len(rows) != len(grid) or not paste.has_words(rows[0]):
        raise paste.error("the grid must be a list of rows, none of them empty", start)
    return rows, end


def _numbers(paste: Paste, start: int, end: int) -> dict[str, Span]:
    """The other arguments, by name or in order. What is skipped is blanked, to keep offsets."""
    text = paste.text[:start] + "[" + " " * (end - start - 2) + "]" + paste.text[end:]
    if output := _OUTPUT.search(text, end):
        paste.skip(Span(output.start(), text[output.start() :].strip()), "the answer")
        text = text[: output.start()]

    def blanked(match: re.Match[str]) -> str:
        span = Span(match.start(), match[0].strip())
        if not (FENCE.fullmatch(span.text) or paste.is_prose(span)):
            return match[0]
        paste.skip(span, "the text")
        return " " * len(match[0])

    text = re.sub(r"(?m)^[^=\[\]\n]+$", blanked, INPUT_LABEL.sub(blanked, text))
    names = [*paste.layout.header.split(), *paste.layout.footer.split()]
    numbers: dict[str, Span] = {}
    for match in _ARGUMENT.finditer(text):
        value = Span(match.start(2), match[2])
        if value.offset == start:
            continue
        name = match[1] or next((name for name in names if name not in numbers), None)
        if name is None or name in numbers:
            raise paste.error(f"{value.quoted()} is left over after the input", match.start())
        if name not in names:
            raise paste.error(unknown("argument", name, ["grid", *names]), match.start())
        if not INTEGER.fullmatch(value.text):
            raise paste.error(f"{name} must be a whole number, not {value.quoted()}", value.offset)
        numbers[name] = value
    for name in paste.layout.parameters:
        if name not in numbers:
            raise paste.error(f"{name} is missing: add it after the grid, as in {name} = 1", end)
    return numbers
