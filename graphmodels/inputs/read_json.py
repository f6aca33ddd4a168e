"""Read a LeetCode input: ``grid = [[0,1],[0,0]], k = 1``, or one JSON value a line."""

from __future__ import annotations

import json
import re

from graphmodels.errors import unknown
from graphmodels.inputs.assembly import assemble
from graphmodels.inputs.layout import Case, Layout
from graphmodels.inputs.pasted import FENCE, INPUT_LABEL, INTEGER, Paste, Span

_ROW_LIST = re.compile(r"\[[^\[\]]*\]")
_ROW_STRING = re.compile(r"\"[^\"]*\"|'[^']*'")
_OUTPUT = re.compile(r"\b(output|expected|explanation|answer)\b", re.IGNORECASE)
_ARGUMENT = re.compile(r"(?:(\w+)\s*=\s*)?(\[\s*\]|[^\s,=]+)")


def read_json(paste: Paste, layout: Layout) -> list[Case]:
    """What has been read or skipped is blanked in a copy of the text, which keeps the offsets."""
    text, end, lists = paste.text, 0, {}
    for field in layout.arrays:
        if (start := text.find("[", end)) < 0:
            example = f"{field.name} = [[0,1],[0,0]]"
            raise paste.error(f"expected {field.name} in square brackets, as in {example}", end)
        lists[start] = _list_at(paste, start, field.name)
        end = start + len(lists[start][1].text)
        text = text[:start] + "[" + " " * (end - start - 2) + "]" + text[end:]
    fields, stated, found = {field.name: field for field in layout.arrays}, {}, {}
    for match in _ARGUMENT.finditer(_without_remarks(paste, text, end)):
        value = Span(match.start(2), match[2])
        if value.offset in lists:
            field = fields.pop(match[1] if match[1] in fields else next(iter(fields)))
            found[field.name] = field.read_list(paste, *lists[value.offset])
            continue
        name = match[1] or next((name for name in layout.written if name not in stated), None)
        if name is None or name in stated:
            raise paste.error(f"{value.quoted()} is left over after the input", match.start())
        if name not in layout.written:
            names = [*(field.name for field in layout.arrays), *layout.written]
            raise paste.error(unknown("argument", name, names), match.start())
        if not INTEGER.fullmatch(value.text):
            raise paste.error(f"{name} must be a whole number, not {value.quoted()}", value.offset)
        stated[name] = value
    for name in [*fields, *(n for n in layout.written if n not in stated.keys() | layout.implied)]:
        raise paste.error(f"{name} is missing: add it, as in {name} = 1", end)
    return [assemble(paste, layout, stated, found)]


def _list_at(paste: Paste, start: int, name: str) -> tuple[list[Span], Span]:
    """The rows of the list that opens at `start`, and all of it. A list of numbers has no rows."""
    as_json = re.sub(r",(?=\s*\])", " ", paste.text.replace("'", '"'))  # Python's spelling too
    try:
        items, end = json.JSONDecoder(parse_int=float).raw_decode(as_json, start)
    except json.JSONDecodeError as error:
        raise paste.error(f"{name} is not a valid list: {error.msg}", error.pos) from None
    except RecursionError:
        raise paste.error(f"{name} is nested too deeply", start) from None
    pattern = _ROW_LIST if items and isinstance(items[0], list) else _ROW_STRING
    rows = [Span(m.start(), m[0]) for m in pattern.finditer(paste.text, start + 1, end - 1)]
    if rows and len(rows) != len(items):
        raise paste.error(f"{name} must be a list of rows", start)
    return rows, Span(start, paste.text[start:end])


def _without_remarks(paste: Paste, text: str, end: int) -> str:
    if output := _OUTPUT.search(text, end):
        paste.skip(Span(output.start(), text[output.start() :].strip()), "the answer")
        text = text[: output.start()]

    def blanked(match: re.Match[str]) -> str:
        span = Span(match.start(), match[0].strip())
        if not (FENCE.fullmatch(span.text) or paste.is_prose(span)):
            return match[0]
        paste.skip(span, "the text")
        return " " * len(match[0])

    return re.sub(r"(?m)^[^=\[\]\n]+$", blanked, INPUT_LABEL.sub(blanked, text))
