"""Another program's order of axes, and of the labels on them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from graphmodels.arrays import Array
from graphmodels.compare.printed import value_of
from graphmodels.errors import InputError
from graphmodels.modeling.graph import StateGraph


class Order:
    """Names such as ``["row", "col", "heading=right/left/down/up"]``; by default, our own order."""

    def __init__(self, graph: StateGraph, axes: Sequence[str] | None) -> None:
        self.graph = graph
        axes = axes.split(",") if isinstance(axes, str) else axes
        pieces = [text.partition("=") for text in axes or graph.axis_names]
        self.axes = [graph.numbering.axes[name] for name, _, _ in pieces]
        self.names = [axis.name for axis in self.axes]
        self.shape = tuple(axis.size for axis in self.axes)
        if len(set(self.names)) < len(self.names):
            raise InputError(f"an axis is named twice in {', '.join(self.names)}")
        #: For each of their axes, our index at each of their indices.
        self.indices: list[Array] = []
        for axis, (_, _, listed) in zip(self.axes, pieces, strict=True):
            words = listed.split("/") if listed else []
            numbers = [axis.number(w if w in axis.values else value_of(w)) for w in words]
            if words and sorted(numbers) != list(axis.numbers):
                raise InputError(f"list each value of {axis} exactly once, not {listed!r}")
            self.indices.append(np.array(numbers or axis.numbers) - axis.numbers.start)

    def ids(self) -> Array:
        """Our state ids, shaped by their axes, with one more axis for all that they leave out."""
        others = [axis for axis in self.graph.axes if axis.name not in self.names]
        indices = np.ix_(*self.indices, *(np.arange(axis.size) for axis in others))
        pairs = zip([*self.axes, *others], indices, strict=True)
        numbers = {axis.name: index + axis.numbers.start for axis, index in pairs}
        return self.graph.numbering.find(numbers).reshape(*self.shape, -1)
