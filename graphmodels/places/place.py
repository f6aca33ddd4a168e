"""What all places have in common. By itself, this one is nowhere."""

from __future__ import annotations

import math

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph


class Place:
    """The axes `names` say where a state is, its *spot*. The others make its *layer*."""

    declared = False

    def __init__(self, graph: StateGraph, names: tuple[str, ...] = ()) -> None:
        self.numbering, self.names = graph.numbering, names
        self.layer_names = [name for name in graph.axis_names if names and name not in names]

    def spots(self, ids: Array) -> Array:
        """A number for each state that is the same for the states of one spot."""
        return self.numbering.groups(self.names, ids) if self.names else ids

    def layers(self, ids: Array) -> Array:
        return self.numbering.groups(self.layer_names, ids)

    @property
    def layer_count(self) -> int:
        return math.prod(self.numbering.axes[name].size for name in self.layer_names)

    def layer_label(self, id: int) -> str:
        """The layer that a state is in."""
        [state] = self.numbering.states(np.array([id]))
        return describe({name: state[name] for name in self.layer_names})

    def positions(self, ids: Array) -> tuple[Floats, Floats]:
        """Where to draw each state, rightwards and upwards, with neighbours about 1 apart."""
        row, col = np.divmod(ids, math.isqrt(self.numbering.size) + 1)
        return col.astype(float), (-row).astype(float)
