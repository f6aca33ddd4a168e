"""Read .scen files, and the lengths that another pathfinder has found for their scenarios.

A scenario is one line. The width and the height are there only if the file has a version line::

    bucket  map  width  height  start_x  start_y  goal_x  goal_y  length
"""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from graphmodels.decoding import read_text
from graphmodels.errors import InputError, blaming
from graphmodels.movingai.numbered_lines import NumberedLine, read_numbered_lines
from graphmodels.sheets.numerals import Item, read_numbers
from graphmodels.sheets.splitting import Row, Sheet, holds_data, read_rows, read_sheet

#: How many whole numbers give the map's size, and how many the start and the goal.
_SIZE_FIELDS = 2
_END_FIELDS = 4
#: The bucket, the map and the length.
_OTHER_FIELDS = 3

_WHOLE_NUMBER = re.compile(r"-?\d{1,9}")
_LENGTH = re.compile(
    r"""
    -? ( \d{1,40} (\.\d{0,400})? | \.\d{1,400} )  # 12, 12.5 or .5
    ( e [-+]? \d{1,2} )?                          # an exponent
    | inf(inity)?
    """,
    re.IGNORECASE | re.VERBOSE,
)
#: What a header may call the column of lengths, in order of preference.
_LENGTH_COLUMNS = ("length", "path_length", "path length", "cost", "path_cost", "distance", "len")
#: A decimal comma that is taken for a delimiter splits a number into this many fields.
_FIELDS_OF_SPLIT_NUMBER = 2


class Scenario(NamedTuple):
    """One query. Cells are ``(row, col)``, and `length` is text so that its precision is known."""

    line: int
    map: str
    #: The map's height and width, if the file gives them.
    size: tuple[int, int] | None
    start: tuple[int, int]
    goal: tuple[int, int]
    length: str


def read_scenarios(path: str | os.PathLike[str]) -> list[Scenario]:
    """Read a .scen file, with or without a version line.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    list of Scenario

    Raises
    ------
    GraphModelsError
        If a file is wrong. It gives the line.

    Examples
    --------
    >>> read_scenarios("fixtures/movingai/room.map.scen")[0].goal
    (1, 2)
    """
    with blaming(path):
        lines = read_numbered_lines(path)
        has_version = bool(lines) and _is_version(lines[0].text)
        if has_version:
            lines = lines[1:]
        if not lines:
            raise InputError("there are no scenarios in it")
        return [_read_scenario(line, has_size=has_version) for line in lines]


def _is_version(text: str) -> bool:
    return text.startswith("version")


def _read_scenario(line: NumberedLine, *, has_size: bool) -> Scenario:
    number_count = _SIZE_FIELDS + _END_FIELDS if has_size else _END_FIELDS
    if len(line.text.split()) < number_count + _OTHER_FIELDS:
        raise _scenario_error(line, has_size=has_size)
    # The map's name may hold spaces, so the fields after it are split off from the right.
    front, *numbers, length = line.text.rsplit(maxsplit=number_count + 1)
    bucket, map_name = front.split(maxsplit=1)
    are_whole = all(map(_WHOLE_NUMBER.fullmatch, [bucket, *numbers]))
    if not are_whole or not _LENGTH.fullmatch(length):
        raise _scenario_error(line, has_size=has_size)

    # The file puts x before y, and we put the row before the column.
    *sides, start_x, start_y, goal_x, goal_y = map(int, numbers)
    size = None
    if has_size:
        width, height = sides
        size = (height, width)
    return Scenario(
        line=line.number,
        map=map_name,
        size=size,
        start=(start_y, start_x),
        goal=(goal_y, goal_x),
        length=length,
    )


def _scenario_error(line: NumberedLine, *, has_size: bool) -> InputError:
    size_fields = "width, height, " if has_size else ""
    fields = f"bucket, map, {size_fields}start x and y, goal x and y, length"
    return InputError(f"expected {fields}; found {line.text[:60]!r}", line=line.number)


# Another pathfinder's lengths


def read_lengths(path: str | os.PathLike[str]) -> list[str]:
    """Return the column that a header calls length, or else the last field of each line."""
    with blaming(path):
        text = read_text(path)
        sheet = read_sheet(text, known=_LENGTH_COLUMNS)
        if sheet is not None:
            column = _named_lengths(sheet)
        else:
            sheet = read_rows(text)
            column = _last_fields(sheet)
        # Pathfinders print lengths such as 1.414 alone or after tabs, as a .scen has them. Only
        # semicolons suggest a spreadsheet, where the point may separate thousands.
        numbers = read_numbers(column, point_is_decimal=sheet.delimiter != ";")

        lengths = []
        for item in column:
            length = str(numbers.get(item.text, ""))
            if not _LENGTH.fullmatch(length):
                raise item.error("a length")
            lengths.append(length)
        return lengths


def _named_lengths(sheet: Sheet) -> list[Item]:
    names = [name for name in _LENGTH_COLUMNS if name in sheet.header]
    return sheet.column(sheet.header.index(names[0]))


def _last_fields(sheet: Sheet) -> list[Item]:
    rows = sheet.rows
    if rows and _is_heading(rows[0]):
        rows = rows[1:]
    if sheet.delimiter == ",":
        _refuse_decimal_commas(rows)
    return [row[-1] for row in rows]


def _is_heading(row: Row) -> bool:
    return _is_version(row[0].text) or not holds_data(row)


def _refuse_decimal_commas(rows: list[Row]) -> None:
    """Raise if rows such as ``3,41`` could each be an id and a length, or one length."""
    longest = max(rows, key=len, default=[])
    only_digits = all(item.text.isdecimal() for row in rows for item in row)
    if only_digits and len(longest) == _FIELDS_OF_SPLIT_NUMBER:
        text = ",".join(item.text for item in longest)
        cause = f"{text!r} may be one number or two: add a header that calls a column length"
        raise InputError(cause, line=longest[0].line)
