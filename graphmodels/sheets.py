"""Tables with a header, as pandas, spreadsheets and scripts write them."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from graphmodels.errors import InputError

_DELIMITERS = "\t;,|"
_TITLES = 5  # lines that may stand above a header


class Sheet(NamedTuple):
    """The names of the columns in lower case, and the rows with their line numbers."""

    header: list[str]
    rows: list[tuple[int, list[str]]]
    delimiter: str

    def find(self, names: Collection[str]) -> list[int]:
        return [i for i, name in enumerate(self.header) if name in names]

    def number(self, field: str) -> str:
        """A number's text. Where commas do not part the fields, one is a decimal point."""
        return field.replace(",", ".") if self.delimiter == ";" else field


def read_sheet(text: str, known: Collection[str]) -> Sheet | None:
    """The table under a header that names a `known` column, or None if there is no such header."""
    lines = text.split("\n")
    filled = (i for i, line in enumerate(lines) if line.strip(f" {_DELIMITERS}"))
    for _, top in zip(range(_TITLES + 1), filled, strict=False):
        first = lines[top].lstrip("# ")[:10_000] or "#"
        delimiter = next((mark for mark in _DELIMITERS if mark in first), " ")
        rows = _rows([first, *lines[top + 1 :]], delimiter, top)
        header = [re.sub(r"^unnamed: \d+$", "", name.lower()) for name in next(rows)[1]]
        if any(name in known for name in header):
            body = [(n, row) for n, row in rows if any(row) and not row[0].startswith("#")]
            if body and len(body[0][1]) == len(header) + 1 and body[0][1][-1]:
                header.insert(0, "")  # R, and pandas' print(), give the index no name
            while not header[-1]:
                header.pop()
            if body and len(body[0][1]) < len(header) and delimiter == " ":
                continue  # a title that happens to hold a known word
            for number, row in body:
                if len(row) < len(header) or any(row[len(header) :]):
                    cause = f"this row has {len(row)} fields, but the header has {len(header)}"
                    raise InputError(cause, number)
            return Sheet(header, body, delimiter)
    return None


def _rows(lines: list[str], delimiter: str, above: int) -> Iterator[tuple[int, list[str]]]:
    trimmed = (line.strip() if delimiter == " " else line for line in lines)
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield above + reader.line_num, [field.strip() for field in row]
    except csv.Error as error:
        raise InputError(
            f"it cannot be read as a table: {error}", above + reader.line_num
        ) from None
