"""Named finite axes, and the numbering of the states that they span."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, unknown
from graphmodels.modeling.directions import Direction

#: An axis is declared by its size, by a range, or by its labels.
AxisSpec = int | np.integer[Any] | range | Sequence[str] | Sequence[Direction]
#: What a named state holds on one axis: the label if the axis has labels, else the number.
Value = int | str

# State's methods, and the attributes that exported nodes carry beside their axis values.
RESERVED = ("replace", "step", "on", "id", "label", "start", "goal", "distance", "on_best_route")


@dataclass(frozen=True)
class Subsets(Sequence[str]):
    """Labels for sets of bits, spelled only when asked for: "-", "a", "b", "ab", "c" and so on."""

    letters: str

    def __len__(self) -> int:
        return 1 << len(self.letters)

    def __getitem__(self, index: Any) -> Any:
        bits = range(len(self))[index]
        if isinstance(bits, range):
            return [self[each] for each in bits]
        return "".join(c for i, c in enumerate(self.letters) if bits >> i & 1) or "-"

    def index(self, value: Any, start: int = 0, stop: int = 0) -> int:
        return sum(1 << i for i, letter in enumerate(self.letters) if letter in value)

    def __contains__(self, value: object) -> bool:
        return isinstance(value, str) and self[self.index(value)] == value


@dataclass(frozen=True)
class Axis:
    """One part of a state: the numbers in `numbers`, which `labels` may name."""

    name: str
    numbers: range
    labels: Sequence[str | Direction] = ()

    @classmethod
    def declare(cls, name: str, spec: AxisSpec) -> Axis:
        if not (isinstance(name, str) and name.isidentifier()) or name.startswith("_"):
            raise ModelError(f"axis name {name!r} must be an identifier that starts with a letter")
        if name in RESERVED:
            raise ModelError(f"axis name {name!r} is reserved, as are {', '.join(RESERVED)}")
        if isinstance(spec, int | np.integer):
            axis = cls(name, range(spec))
        elif isinstance(spec, range) and spec.step == 1:
            axis = cls(name, spec)
        elif isinstance(spec, Subsets):
            axis = cls(name, range(2 ** len(spec.letters)), spec)
        elif isinstance(spec, Sequence) and all(isinstance(x, str | Direction) for x in spec):
            axis = cls(name, range(len(spec)), tuple(spec))  # type: ignore[arg-type]
            if len(set(axis.values)) < len(spec):
                raise ModelError(f"axis {name!r} has the same label twice")
        else:
            raise ModelError(
                f"axis {name!r} must be a size, a range with step 1, or a sequence of strings "
                f"or directions, not {spec!r}"
            )
        if not axis.numbers:
            raise ModelError(f"axis {name!r} has no values")
        return axis

    @property
    def size(self) -> int:
        return self.numbers.stop - self.numbers.start

    @cached_property
    def values(self) -> Sequence[Value]:
        """What named states hold on this axis, in order."""
        if isinstance(self.labels, Subsets) and self.size > 4096:
            return self.labels
        return tuple(map(str, self.labels)) or self.numbers

    def number(self, value: object) -> int:
        """The number of a value that is given as a label or as that number."""
        if self.labels and isinstance(value, str | Direction):
            if str(value) not in self.values:
                raise ModelError(unknown(f"{self.name} label", str(value), self.values))
            return self.values.index(str(value))
        if isinstance(value, list | tuple | set | range) or np.ndim(value):  # type: ignore[arg-type]
            raise ModelError(
                f"{self.name} takes one value, not {value}; for several states, give a list such "
                f'as [{{"{self.name}": a}}, {{"{self.name}": b}}], or a predicate'
            )
        if not isinstance(value, int | np.integer | np.bool_) or int(value) not in self.numbers:
            raise ModelError(f"{self.name}={value} is not on the axis {self}")
        return int(value)

    def __str__(self) -> str:
        if not self.labels:
            return f"{self.name} ({self.numbers[0]}..{self.numbers[-1]})"
        shown = self.values if self.size <= 8 else [*self.values[:3], "...", self.values[-1]]
        return f"{self.name} ({', '.join(map(str, shown))})"


@dataclass(frozen=True)
class StateSpace:
    """Every combination of the axes' values, numbered in C order: the last axis varies fastest.

    A *cell* is a state's place on the axes `row` and `col` (on the last two, if they are named
    otherwise), and its *layer* is its place on all the others.
    """

    axes: tuple[Axis, ...]

    @classmethod
    def declare(cls, axes: Mapping[str, AxisSpec]) -> StateSpace:
        if not isinstance(axes, Mapping) or not axes:
            raise ModelError('axes must map names to sizes, as in {"row": 3, "col": 4}')
        return cls(tuple(Axis.declare(name, spec) for name, spec in axes.items()))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(axis.name for axis in self.axes)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis.size for axis in self.axes)

    @cached_property
    def size(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def strides(self) -> tuple[int, ...]:
        """How far an id moves for one step along each axis."""
        return tuple(math.prod(self.shape[i + 1 :]) for i in range(len(self.axes)))

    def __getitem__(self, name: str) -> Axis:
        if name not in self.names:
            raise ModelError(unknown("axis", name, self.names))
        return self.axes[self.names.index(name)]

    def matching(self, values: Mapping[str, object]) -> Array:
        """The ascending ids of the states with these values. Axes left out may hold any."""
        fixed = {name: self[name].number(value) for name, value in values.items()}
        first, offsets = 0, np.zeros(1, np.int64)
        for axis, stride in zip(self.axes, self.strides, strict=True):
            if axis.name in fixed:
                first += (fixed[axis.name] - axis.numbers.start) * stride
            else:
                offsets = (offsets[:, None] + np.arange(axis.size) * stride).ravel()
        return first + offsets

    def id(self, state: int | Mapping[str, object]) -> int:
        """The id of a state that is given by all its values, or already by its id."""
        if isinstance(state, Mapping):
            ids = self.matching(state)
            if len(ids) > 1:
                missing = ", ".join(name for name in self.names if name not in state)
                raise ModelError(f"the state needs a value for {missing}")
            return int(ids[0])
        if not 0 <= operator.index(state) < self.size:
            raise ModelError(f"there is no state {state}: ids run from 0 to {self.size - 1}")
        return int(state)

    def columns(self, ids: Array) -> dict[str, list[Value]]:
        """For each axis, the values that these states hold on it."""
        return {
            axis.name: (
                [axis.values[i] for i in index.tolist()]
                if axis.labels
                else (index + axis.numbers.start).tolist()
            )
            for axis, index in zip(self.axes, np.unravel_index(ids, self.shape), strict=True)
        }

    def states(self, ids: Array) -> list[dict[str, Value]]:
        """The named values of each of these states."""
        rows = zip(*self.columns(ids).values(), strict=True)
        return [dict(zip(self.names, row, strict=True)) for row in rows]

    def label(self, state: int) -> str:
        return describe(self.states(np.array([state]))[0])

    @cached_property
    def plane(self) -> tuple[int, ...]:
        """The positions of the axes that make a cell."""
        if "row" in self.names and "col" in self.names:
            return self.names.index("row"), self.names.index("col")
        return tuple(range(len(self.axes)))[-2:]

    @cached_property
    def layer_axes(self) -> tuple[Axis, ...]:
        return tuple(axis for i, axis in enumerate(self.axes) if i not in self.plane)

    @cached_property
    def layered_shape(self) -> tuple[int, int, int]:
        """The numbers of layers, rows and columns."""
        rows, cols = (1, *(self.shape[i] for i in self.plane))[-2:]
        return self.size // (rows * cols), rows, cols

    def layered(self, values: Array) -> Array:
        """Rearrange one value per state as ``[layer, row, col]``."""
        last = range(-len(self.plane), 0)
        return np.moveaxis(values.reshape(self.shape), self.plane, last).reshape(self.layered_shape)

    def locate(self, ids: Array) -> tuple[Array, Array, Array]:
        """The layer, row and column of each of these states."""
        index = np.unravel_index(ids, self.shape)
        layer = np.zeros_like(index[0])
        for i, size in enumerate(self.shape):
            if i not in self.plane:
                layer = layer * size + index[i]
        row, col = (np.zeros_like(layer), *(index[i] for i in self.plane))[-2:]
        return layer, row, col

    def layer_label(self, layer: int) -> str:
        return StateSpace(self.layer_axes).label(layer) if self.layer_axes else "all states"


def describe(state: Mapping[str, object]) -> str:
    """A named state as text, such as ``broken=1 row=2 col=0``."""
    return " ".join(f"{name}={value}" for name, value in state.items())
