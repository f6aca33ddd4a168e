"""Read a column of fields as values of states, as weights or as distances.

Every field is read as what its column holds, or refused with its line.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from graphmodels.modeling.axes import Axis
from graphmodels.sheets.numerals import Item, as_python, is_spreadsheet_error, read_numbers

_UNVISITED = ("", "null", "none")


def read_values(column: list[Item], axes: Sequence[Axis], point_is_decimal: bool) -> list[Any]:
    """Numbers, and labels of any of the `axes`. An explored graph has none, and takes any text."""
    texts = {item.text for item in column}
    values: dict[str, Any] = {}
    for axis in axes:
        values |= _labels_among(texts, axis)
    unlabelled = [item for item in column if item.text not in values]
    for text, number in read_numbers(unlabelled, point_is_decimal).items():
        if number.is_finite():
            values[text] = as_python(number)

    # Where states have names of the user's own, a wrong name is a fault in their work.
    has_own_names = not axes or any(map(_has_named_nodes, axes))
    for item in unlabelled:
        if item.text in values:
            continue
        if not has_own_names or not item.text or is_spreadsheet_error(item.text):
            raise item.error(f"a value for {axes[0]}" if len(axes) == 1 else "an id or a value")
        values[item.text] = item.text
    return [values[item.text] for item in column]


def _labels_among(texts: set[str], axis: Axis) -> dict[str, Any]:
    """The labels that these texts spell. They come before numbers: a node may be called "007"."""
    if not axis.labels:
        return {}
    labels = {text: axis.values[axis._number(text)] for text in texts if text in axis.values}
    if axis.labels[-1] is None:
        labels[""] = None
    return labels


def _has_named_nodes(axis: Axis) -> bool:
    return axis.network is not None and not isinstance(axis.values[0], int | float)


def read_weights(column: list[Item], point_is_decimal: bool) -> list[float]:
    numbers = read_numbers(column, point_is_decimal)
    for item in column:
        if item.text not in numbers or numbers[item.text].is_nan():
            raise item.error("a weight")
    return [float(numbers[item.text]) for item in column]


def read_distances(column: list[Item], point_is_decimal: bool) -> list[float | None]:
    """None stands for a state that was not visited."""
    numbers = read_numbers(column, point_is_decimal)
    distances: list[float | None] = []
    for item in column:
        if item.text in numbers:
            distances.append(float(numbers[item.text]))
        elif item.text.lower() in _UNVISITED:
            distances.append(None)
        else:
            raise item.error("a distance")
    return distances


def value_of(text: str) -> int | str:
    """A single value: a whole number if it is one, and otherwise a label."""
    numbers = read_numbers([Item(None, text)], point_is_decimal=True)
    value = as_python(numbers[text]) if text in numbers else text
    return value if isinstance(value, int) else text
