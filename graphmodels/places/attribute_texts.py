"""A network's attributes as text for people: the names of streets and nodes, and other values.

Where osmnx has merged several edges into one, an attribute may hold a list of their values.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from graphmodels.arrays import Array
from graphmodels.places.missing_values import is_missing

#: The attributes that may name an edge, and a node, in order of preference.
STREET_ATTRIBUTES = ("name", "ref")
TITLE_ATTRIBUTES = ("name", "label")

#: What stands between the names of an edge that has several.
_BETWEEN_NAMES = " / "
_DECIMALS = 3
#: For a number below 1, of which a few decimals may say nothing.
_SIGNIFICANT_DIGITS = 4
#: Two values of one of these types have the same text if they are equal.
_PLAIN_TYPES = {str, int, float, bool}

_Text = TypeVar("_Text", bound=Hashable)


class TextColumn(NamedTuple, Generic[_Text]):
    """A text for each row, with each distinct text held once."""

    texts: list[_Text]
    #: For each row, the index of its text.
    of: Array

    def at(self, row: int) -> _Text:
        text: _Text = self.texts[self.of[row]]
        return text


#: The names of each row. Most rows have one, or none.
NameColumn = TextColumn[tuple[str, ...]]


def text_column(values: Array) -> TextColumn[str]:
    """Return the text of each value. That of a missing value is empty."""
    return _converted(values, text_of)


def name_column(columns: Mapping[Any, Array], keys: tuple[str, ...], rows: Array) -> NameColumn:
    """Return the names of some rows, each from the first of these attributes that it has."""
    names: list[tuple[str, ...]] = [()]
    indices = np.zeros(len(rows), int)
    for key in keys:
        if key not in columns:
            continue
        column = _converted(columns[key][rows], _names_in)
        has_names = np.array([bool(text) for text in column.texts], bool)[column.of]
        indices = np.where(has_names & (indices == 0), column.of + len(names), indices)
        names += column.texts
    return TextColumn(names, indices)


def joined(names: tuple[str, ...]) -> str:
    return _BETWEEN_NAMES.join(names)


def text_of(value: Any) -> str:
    """Return a value as text, with floats rounded, and with no repeats if it is a list."""
    if isinstance(value, list):
        return ", ".join(_distinct_texts(value))
    if is_missing(value):
        return ""
    if isinstance(value, float | np.floating):
        return _rounded(float(value))
    return str(value)


def _names_in(value: Any) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    # osmnx lists them in any order, which may differ between the two directions of a street.
    return tuple(sorted(_distinct_texts(values)))


def _distinct_texts(values: list[Any]) -> list[str]:
    return [text for text in dict.fromkeys(map(text_of, values)) if text]


def _rounded(number: float) -> str:
    if abs(number) < 1:
        return f"{number:.{_SIGNIFICANT_DIGITS}g}"
    return str(round(number, _DECIMALS)).removesuffix(".0")


def _converted(column: Array, convert: Callable[[Any], _Text]) -> TextColumn[_Text]:
    # tolist() would turn numpy's times into whole numbers.
    values = list(column) if column.dtype.kind in "mM" else column.tolist()
    types = set(map(type, values)) - {type(None)}
    if len(types) == 1 and types <= _PLAIN_TYPES:
        # Most columns repeat a few values, so each is converted only once.
        text_by_value = {value: convert(value) for value in set(values)}
        texts = list(map(text_by_value.__getitem__, values))
    else:
        texts = list(map(convert, values))
    index_by_text = {text: index for index, text in enumerate(dict.fromkeys(texts))}
    indices = np.fromiter(map(index_by_text.__getitem__, texts), int, count=len(texts))
    return TextColumn(list(index_by_text), indices)
