"""The distances of a small graph as text, layer by layer."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.modeling.axes import describe
from graphmodels.modeling.state import CELL_AXES
from graphmodels.views.listing import COST_DECIMALS, TERMINAL_WIDTH, side_by_side
from graphmodels.views.scene import Scene

#: If more layers are reached, or they hold more entries, only the least over them is shown.
_MOST_LAYERS = 12
_MOST_ENTRIES = 400
#: The most values on an axis that says where a state is.
_LONGEST_SIDE = 40
#: `compare` lays out every combination of the axes' values, so they must not be too many.
_MOST_COMBINATIONS = 1_000_000

_UNREACHED = "."
_WALL = "#"


@dataclass(frozen=True)
class DistanceTable:
    """The distance from the start to each spot, in each layer that the start reaches."""

    scene: Scene
    #: The axes that say where a state is: row and col, or a single one.
    spot_names: tuple[str, ...]
    #: The other axes, unless the table holds only the least distance over them.
    layer_names: tuple[str, ...]

    @classmethod
    def of(cls, scene: Scene) -> DistanceTable | None:
        """Return the table of a scene, or None if it is too large to read or is not known whole."""
        graph = scene.graph
        if graph.partial or not graph.axes or not len(scene.reached):
            return None
        if math.prod(axis.size for axis in graph.axes) > _MOST_COMBINATIONS:
            return None

        spot_names = scene.place.names if scene.place.declared else graph._axis_names[-1:]
        in_no_layer = (*spot_names, scene.arrival_axis)
        other_names = tuple(name for name in graph._axis_names if name not in in_no_layer)
        for layer_names in (other_names, ()):
            table = cls(scene, tuple(spot_names), layer_names)
            if table._is_readable():
                return table
        return None

    @property
    def names(self) -> tuple[str, ...]:
        """The axes that tell its entries apart."""
        return self.spot_names + self.layer_names

    def entries(self) -> list[dict[str, Any]]:
        """List the entries that are reached, nearest first, each with its axes and its distance."""
        scene = self.scene
        nearest_first = scene.reached[scene.distances[scene.reached].argsort(kind="stable")]
        entries: dict[tuple[Any, ...], dict[str, Any]] = {}
        for state_id in nearest_first.tolist():
            state = scene.graph._numbering.state(state_id)
            entry = {name: state[name] for name in self.names}
            distance = self._plain(scene.distances[state_id])
            entries.setdefault(tuple(entry.values()), entry | {"distance": distance})
        return list(entries.values())

    def lines(self) -> list[str]:
        """Return the table, and then what its signs mean."""
        is_grid = self.spot_names == CELL_AXES
        lines = list(self._grid_lines() if is_grid else self._row_lines())
        unreached = f"{_UNREACHED} is not reached"
        if is_grid and self._walls().any():
            unreached = f"{_UNREACHED} and {_WALL} (a wall) are not reached"
        if self._layer_count > 1:
            layer = "grid" if is_grid else "row"
            names = " and ".join(self.layer_names)
            lines.append(f"Each {layer} is one layer: the states with the same value of {names}.")
            unreached += " in that layer"
        legend = f"The start has 0, and {unreached}."
        left_out = [name for name in self.scene.graph._axis_names if name not in self.names]
        if left_out:
            legend += f" Each number is the least over {' and '.join(left_out)}."
        return [*lines, legend]

    def _is_readable(self) -> bool:
        layer_count = self._layer_count
        entry_count = layer_count * math.prod(self._shape)
        return (
            max(self._shape) <= _LONGEST_SIDE
            and layer_count <= _MOST_LAYERS
            and entry_count <= _MOST_ENTRIES
        )

    @property
    def _shape(self) -> tuple[int, ...]:
        axes = self.scene.graph._numbering.axes
        return tuple(axes[name].size for name in self.spot_names)

    @property
    def _layer_count(self) -> int:
        return len(np.unique(self._layer_of_reached))

    @property
    def _layer_of_reached(self) -> Array:
        return self.scene.graph._numbering.groups(self.layer_names, self.scene.reached)

    def _layers(self) -> Iterator[tuple[str, Floats]]:
        """Yield the label of each layer, with the distance of each of its spots."""
        numbering = self.scene.graph._numbering
        layer_of_reached = self._layer_of_reached
        for layer in np.unique(layer_of_reached):
            ids = self.scene.reached[layer_of_reached == layer]
            numbers = numbering.numbers(ids)
            spots = tuple(numbering.axes[name]._index(numbers[name]) for name in self.spot_names)
            distances = np.full(self._shape, np.inf)
            np.minimum.at(distances, spots, self.scene.distances[ids])

            state = numbering.state(ids[0])
            yield describe({name: state[name] for name in self.layer_names}), distances

    def _grid_lines(self) -> Iterator[str]:
        """Give a grid for each layer."""
        layers = list(self._layers())
        width = max(len(self._text(each)) for _, distances in layers for each in distances.flat)
        walls = self._walls()
        blocks = []
        for label, distances in layers:
            texts = np.vectorize(self._text, otypes=[object])(distances)
            texts[walls & (distances == np.inf)] = _WALL
            rows = [" ".join(text.rjust(width) for text in row) for row in texts]
            blocks.append([label, *rows] if label else rows)
        return side_by_side(blocks)

    def _row_lines(self) -> Iterator[str]:
        """Give a column for each spot and a row for each layer, in as many parts as are needed."""
        [name] = self.spot_names
        axis = self.scene.graph._numbering.axes[name]
        rows = [(name, [str(value) for value in axis.values])]
        for label, distances in self._layers():
            rows.append((label or "distance", [self._text(each) for each in distances]))

        label_width = max(len(label) for label, _ in rows)
        width = 2 + max(len(text) for _, texts in rows for text in texts)
        columns = max(1, (TERMINAL_WIDTH - label_width) // width)
        for first in range(0, axis.size, columns):
            if first > 0:
                yield ""
            for label, texts in rows:
                fields = [text.rjust(width) for text in texts[first : first + columns]]
                yield f"{label:{label_width}} |{''.join(fields)}"

    def _walls(self) -> Array:
        texts = self.scene.input_texts
        if texts is None:
            return np.zeros(self._shape, bool)
        return self.scene.symbols.walls(texts)

    def _text(self, distance: float) -> str:
        return _UNREACHED if distance == np.inf else str(self._plain(distance))

    def _plain(self, distance: float) -> int | float | str:
        if distance == -np.inf:
            return "-inf"  # JSON has no such number.
        return self.scene.graph._costs.plain(round(distance, COST_DECIMALS))
