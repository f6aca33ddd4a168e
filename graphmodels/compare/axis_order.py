"""Another program's order of axes, and of the labels on them."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from graphmodels.arrays import Array
from graphmodels.compare.column_values import value_of
from graphmodels.errors import InputError, TooLargeError
from graphmodels.limits import MAX_EDGES
from graphmodels.modeling.graph import StateGraph


class AxisOrder:
    """Names such as ``["row", "col", "heading=right/left/down/up"]``; by default, our own order."""

    def __init__(self, graph: StateGraph, axes: Sequence[str] | None) -> None:
        self.graph = graph
        #: Whether their tables can only go by our ids, since the axes span far more than is there.
        self.by_id = not graph._numbering.dense and not axes
        axes = axes.split(",") if isinstance(axes, str) else axes
        pieces = [text.partition("=") for text in axes or graph._axis_names]
        self.axes = [graph._numbering.axes[name] for name, _, _ in pieces]
        self.names = [axis.name for axis in self.axes]
        self.shape = graph.shape if self.by_id else tuple(axis.size for axis in self.axes)
        if len(set(self.names)) < len(self.names):
            raise InputError(f"an axis is named twice in {', '.join(self.names)}")
        self._orders: list[list[int]] = []
        for axis, (_, _, listed) in zip(self.axes, pieces, strict=True):
            words = listed.split("/") if listed else []
            numbers = [axis._number(w if w in axis.values else value_of(w)) for w in words]
            if words and sorted(numbers) != list(axis.numbers):
                raise InputError(f"list each value of {axis} exactly once, not {listed!r}")
            self._orders.append(numbers)

    def ours(self, i: int, theirs: int) -> int:
        """Our number on their axis `i`, for their number."""
        return self._orders[i][theirs - self.axes[i].numbers.start] if self._orders[i] else theirs

    def position(self, i: int, value: object) -> int:
        """The place of a label, or of a number of theirs, on their axis `i`."""
        axis = self.axes[i]
        number = axis._number(value)
        if self._orders[i] and isinstance(value, str):
            return self._orders[i].index(number)
        return number - axis.numbers.start

    def ids(self) -> Array:
        """Our state ids, shaped by their axes, with one more axis for all that they leave out.

        A state that the graph lacks is -1.
        """
        if self.by_id:
            return np.arange(self.graph.n_states)[:, None]
        others = [axis for axis in self.graph.axes if axis.name not in self.names]
        if math.prod(axis.size for axis in self.graph.axes) > MAX_EDGES:
            raise TooLargeError("the axes span too many states to lay out: go by id, with no axes")
        orders = [*self._orders, *([] for _ in others)]
        axes = [*self.axes, *others]
        numbers = np.ix_(*(np.array(o or a.numbers) for o, a in zip(orders, axes, strict=True)))
        named = {axis.name: values for axis, values in zip(axes, numbers, strict=True)}
        return self.graph._numbering.find(named).reshape(*self.shape, -1)
