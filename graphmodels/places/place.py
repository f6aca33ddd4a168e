"""What all places have in common. By itself, this one is nowhere.

Some axes say where a state is. Their values make its *spot*: a cell of a grid, or a node of a
network. The values on the other axes make its *layer*, such as whether a wall has been broken.
"""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph
from graphmodels.places.network import Network
from graphmodels.places.packed_boards import board_widths

#: A row and a column.
CellIndex = tuple[int, int]


class Place:
    """Where a graph's states are. With no axes in `names`, each state is a spot of its own."""

    #: Whether the model says that its states are there. If not, it serves only to lay them out.
    declared = False
    #: What a spot is called.
    spot_noun = "state"
    #: The network whose edges link the spots. Without one, only the graph's own edges do.
    network: Network | None = None
    #: The axis that holds the node from which a state was entered. It makes no layers.
    arrival_axis: str | None = None

    def __init__(self, graph: StateGraph, names: tuple[str, ...] = ()) -> None:
        self.numbering = graph._numbering
        #: The axes that make a spot.
        self.names = names
        self.layer_names = [name for name in graph._axis_names if names and name not in names]

    def spots(self, ids: Array) -> Array:
        """Return a number for each state, which the states of one spot share."""
        if not self.names:
            return ids
        return self.numbering.groups(self.names, ids)

    def layers(self, ids: Array) -> Array:
        """Return a number for each state, which the states of one layer share."""
        return self.numbering.groups(self.layer_names, ids)

    @property
    def layer_count(self) -> int:
        return math.prod(self.numbering.axes[name].size for name in self.layer_names)

    def layer_label(self, state_id: int) -> str:
        """Describe the layer that a state is in."""
        state = self.numbering.state(state_id)
        return describe({name: state[name] for name in self.layer_names})

    def labels(self, ids: Array) -> list[str]:
        """Describe each state for a reader."""
        if not self.numbering.axes:
            return self.numbering.labels(ids)
        numbers = self.numbering.numbers(ids)
        columns = [self.value_texts(name, column) for name, column in numbers.items()]
        rows = zip(*columns, strict=True)
        return [describe(dict(zip(numbers, texts, strict=True))) for texts in rows]

    def has_arrived(self, ids: Array) -> Mask:
        """Say of each state whether it holds the node from which it was entered."""
        return np.zeros(len(ids), bool)

    def label(self, state_id: int) -> str:
        return self.labels(np.array([state_id]))[0]

    def value_texts(self, name: str, numbers: Array) -> list[str]:
        """Write some values of one axis for a reader."""
        width = self._board_widths.get(name, 0)
        return [str(value).zfill(width) for value in self.numbering.axes[name]._spell(numbers)]

    @cached_property
    def _board_widths(self) -> dict[str, int]:
        return board_widths(self.numbering)

    def positions(self, ids: Array) -> tuple[Floats, Floats]:
        """Return where to draw each state, rightwards and upwards. Neighbours are about 1 apart."""
        states_in_a_row = math.isqrt(self.numbering.size) + 1
        row, col = np.divmod(ids, states_in_a_row)
        return col.astype(float), (-row).astype(float)

    def coordinates(self, ids: Array) -> Floats | None:
        """Return the user's own x and y for each state, or None if they gave none."""
        return None

    def covers(self, shape: tuple[int, ...]) -> bool:
        """Say whether the spots are exactly the cells of a grid of this shape."""
        return False

    def cell_indices(self, ids: Array) -> list[CellIndex]:
        """Return the cell of each state, counted from 0, or an empty list if there are no cells."""
        return []

    def cell_values(self, ids: Array) -> list[CellIndex]:
        """Return the cell of each state as its axes number it. Raise if there are no cells."""
        raise GraphModelsError("the graph has no axes row and col: read `states` instead")
