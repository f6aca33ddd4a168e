"""Say why a move does not exist, in each of many states at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import GraphModelsError, ModelError, users_code
from graphmodels.modeling.axes import Axes, Axis
from graphmodels.modeling.move import Move, Successors, moves_of
from graphmodels.modeling.shapes import ShapeError, broadcasts
from graphmodels.modeling.state import (
    CELL_AXES,
    OFF_EVERY_AXIS,
    State,
    axes_of,
    numbers_of,
    strays_of,
    with_numbers,
)

#: Stands for the reason of a move that exists.
_NO_REASON = -1
_FALSE_CONDITION = "its condition is false"


class Reason(NamedTuple):
    """Why a move does not exist."""

    text: str
    #: The axis that the move would leave, or None if its condition is false.
    axis: str | None = None


class OppositeMoves:
    """A moves function that gives exactly those moves which another one refuses.

    So it can be run in any of the ways that the other can. The cost of each of its moves is an
    index into `reasons`. The move leads where the refused one would, but keeps its old value on
    any axis that it would leave.
    """

    def __init__(self, successors: Successors) -> None:
        self._successors = successors
        self._index_of_reason: dict[Reason, int] = {}
        #: Whether any move so far had a function as its `refusal`.
        self.has_function_for_words = False

    @property
    def reasons(self) -> list[Reason]:
        return list(self._index_of_reason)

    def __call__(self, state: State) -> Iterator[Move]:
        for move in moves_of(self._successors, state):
            yield self._refused(move, state)

    def _refused(self, move: Move, state: State) -> Move:
        # Each cause overwrites those before it. So an axis is blamed rather than the condition,
        # which may be false only because it read a table at a value that is off that axis.
        reasons = np.array(_NO_REASON)
        if move.when is not True:
            is_false = ~np.asarray(move.when, bool)
            self.has_function_for_words |= callable(move.refusal)
            reasons = self._noted(reasons, is_false, _words_of(move), _false_condition)

        kept_on_axes = {}
        for axis in _cell_axes_last(axes_of(state)):
            numbers = numbers_of(move.to)[axis.name]
            is_off = (numbers < axis._span.start) | (numbers >= axis._span.stop)
            if is_off.any():
                values = strays_of(move.to).get(axis.name, numbers)
                reasons = self._noted(reasons, is_off, values, partial(_off_axis, move, axis))
                kept_on_axes[axis.name] = np.where(is_off, numbers_of(state)[axis.name], numbers)

        to = with_numbers(move.to, **kept_on_axes)
        return Move(move.name, to, when=reasons != _NO_REASON, cost=reasons, place=move.place)

    def _noted(
        self, reasons: Array, applies: Array, values: Any, reason_for: Callable[[Any], Reason]
    ) -> Array:
        """Return `reasons`, with the reason for each of the `values` wherever a cause `applies`."""
        reasons, applies, values = np.broadcast_arrays(reasons, applies, np.asarray(values))
        chosen = values[applies].tolist()
        index_of_value = {value: self._index(reason_for(value)) for value in dict.fromkeys(chosen)}
        noted: Array = reasons.copy()
        noted[applies] = [index_of_value[value] for value in chosen]
        return noted

    def _index(self, reason: Reason) -> int:
        return self._index_of_reason.setdefault(reason, len(self._index_of_reason))


class RefusalError(GraphModelsError):
    """A Move's function for its refusal failed. Unlike a ModelError, no other shape is tried."""


def _words_of(move: Move) -> Array:
    """Return a move's own words for a false condition, in each state. They may be empty."""
    if not callable(move.refusal):
        return np.array(move.refusal or "")
    try:
        with users_code(place=move.place):
            words = np.asarray(move.refusal(move.to))
    except ModelError as error:
        raise RefusalError(str(error)) from error

    targets = list(numbers_of(move.to).values())
    shape = np.broadcast(move.when, *targets).shape
    if words.dtype.kind != "U":
        raise RefusalError(str(move._error(f"refusal= must give text, not {words.dtype}")))
    if not broadcasts(words.shape, shape):
        raise RefusalError(str(move._error("refusal= must give one text for each state of `to`")))
    has_many_targets = any(numbers.size > 1 for numbers in targets)
    if words.ndim == 0 and has_many_targets:
        # It was written for one state, as with `if` or an f-string. So each is asked alone.
        raise ShapeError("refusal= gave one text for many states")
    return words


def _false_condition(words: str) -> Reason:
    return Reason(words or _FALSE_CONDITION)


def _cell_axes_last(axes: Axes) -> list[Axis]:
    return sorted(axes.values(), key=lambda axis: axis.name in CELL_AXES)


def _off_axis(move: Move, axis: Axis, value: Any) -> Reason:
    """Return the reason of a move that would give an axis this value."""
    if axis.name in CELL_AXES:
        return Reason(f"off the grid ({axis.name} would be {value})", axis.name)
    text = _why_off_axis(axis, value)
    # With no condition, the move's own words can only be about its axes.
    if move.when is True and isinstance(move.refusal, str):
        text = f"{move.refusal} ({text})"
    return Reason(text, axis.name)


def _why_off_axis(axis: Axis, value: Any) -> str:
    if axis._own is not None:
        return f"{axis.name} would be {value}, which is not on its axis"
    if axis.labels or value == OFF_EVERY_AXIS:
        return f"{axis.name} would leave its axis"  # the number would mean nothing to the user
    if value < axis.numbers.start:
        return f"{axis.name} would be {value}, but its lowest value is {axis.numbers[0]}"
    return f"{axis.name} would be {value}, but its highest value is {axis.numbers[-1]}"
