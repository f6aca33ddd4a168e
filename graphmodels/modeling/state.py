"""What a successor function works with: a State that stands for many states, and its Moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Array, Mask, frozen
from graphmodels.errors import ModelError, declared_at
from graphmodels.modeling.directions import Direction
from graphmodels.modeling.space import Axis, StateSpace
from graphmodels.modeling.values import Labelled, Values, condition, numbers_on, plain


class State:
    """Many states at once. Each axis is an attribute: an int64 array that broadcasts with the rest.

    Write code as if for a single state, with numpy's elementwise operators in place of `if`,
    `and` and `or`. An axis with labels holds their numbers, and `==` and `!=` also take labels.
    Two States compare state by state.
    """

    __slots__ = ("_numbers", "_space")
    _numbers: dict[str, Array]
    _space: StateSpace

    def __init__(self, space: StateSpace, numbers: dict[str, Array]) -> None:
        object.__setattr__(self, "_space", space)
        object.__setattr__(self, "_numbers", numbers)

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        axis = self._space[name]
        if not axis.labels:
            return self._numbers[name].view(Values)
        labelled = self._numbers[name].view(Labelled)
        labelled.axis = axis
        return labelled

    def __setattr__(self, name: str, value: object) -> None:
        raise ModelError(f"a state cannot be changed: write `to = state.replace({name}=...)`")

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self._space, self._numbers)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, State):
            raise ModelError(
                f"a State was compared with {type(other).__name__}: compare its axes, as in "
                "(state.row == 1) & (state.col == 2), or compare it with state.replace(...)"
            )
        same = (numbers == other._numbers[name] for name, numbers in self._numbers.items())
        return np.asarray(reduce(np.logical_and, same)).view(Values)

    def __ne__(self, other: object) -> Any:
        return ~self.__eq__(other)

    def replace(self, **changes: ArrayLike | Direction) -> State:
        """The same state with new values, or labels, on some axes."""
        numbers = dict(self._numbers)
        for name, value in changes.items():
            axis = self._space[name]
            array = plain(numbers_on(axis, value) if axis.labels else value, name)
            if array.dtype.kind not in "biu":
                raise ModelError(f"axis {name!r} holds whole numbers, but was given {array.dtype}")
            numbers[name] = frozen(array.astype(np.int64))  # a copy, which nobody can change
        return State(self._space, numbers)

    def step(self, direction: Direction | Array, times: int | Array = 1) -> State:
        """The state moved on `row` and `col`: by a Direction, or along an axis of directions."""
        offsets: tuple[Any, Any]
        if isinstance(direction, Direction):
            offsets = direction.rows, direction.cols
        else:
            labels = direction.axis.labels if isinstance(direction, Labelled) else ()
            table = np.array([(d.rows, d.cols) for d in labels if isinstance(d, Direction)])
            if not labels or len(table) < len(labels):
                raise ModelError(
                    "step() takes a Direction, or an axis of directions such as state.heading; "
                    "to turn first, write `turned = state.replace(heading=...)` and step from that"
                )
            offsets = tuple(table.T[:, np.asarray(direction) % len(table)])
        times = times if isinstance(times, int) else plain(times, "times=") * np.int64(1)
        moved: dict[str, Any] = {
            name: self._numbers[self._space[name].name] + offset * times
            for name, offset in zip(("row", "col"), offsets, strict=True)
            if not isinstance(offset, int) or offset
        }
        return self.replace(**moved)

    def on(self, grid: ArrayLike, outside: object = None) -> Array:
        """The value of `grid` at this state's cell. Small number types come back as 64 bits.

        Off the grid it is `outside`, which defaults to False, 0 or the empty string.
        """
        grid = plain(grid, "the grid")
        expected = self._space["row"].size, self._space["col"].size
        if grid.shape != expected:
            raise ModelError(f"on() needs a grid of shape {expected}, but was given {grid.shape}")
        row, col = (index_on(self._space[name], self._numbers[name]) for name in ("row", "col"))
        wide = _WIDE.get(grid.dtype.kind, grid.dtype)
        fill = np.zeros((), wide) if outside is None else np.asarray(outside)
        dtype = np.promote_types(wide, fill.dtype)
        shape = np.broadcast(row, col).shape
        if shape[-2:] != (row.size, col.size) or col.shape[-1:] != (col.size,):
            inside = within(row, expected[0]) & within(col, expected[1])
            found = np.where(inside, grid.take(row * expected[1] + col, mode="clip"), fill)
            return found.view(Values)
        # Rows and columns vary apart, so whole rows can be copied: several times faster.
        row, col = row.ravel(), col.ravel()
        values = grid.take(row, 0, mode="clip").take(col, 1, mode="clip").astype(dtype, copy=False)
        values[~within(row, expected[0])] = values[:, ~within(col, expected[1])] = fill
        return values.reshape(shape).view(Values)

    def __repr__(self) -> str:
        return f"<State of {', '.join(self._space.names)}>"


_WIDE: dict[str, np.dtype[Any]] = {
    "i": np.dtype(np.int64),
    "u": np.dtype(np.int64),
    "f": np.dtype(np.float64),
}


@dataclass(frozen=True, eq=False)
class Move:
    """One way to leave a state. It keeps the values that it was made with.

    Parameters
    ----------
    name
        What routes and exports call it. A Direction gives its name.
    to
        Where it leads. Where that is outside any axis, the move does not exist.
    when
        A boolean mask: the move exists only where it is true.
    cost
        A finite number or array, zero or more. Booleans count as 0 and 1.
    """

    name: str | Direction
    to: State
    _: KW_ONLY
    when: ArrayLike = True
    cost: ArrayLike = 1
    place: str = field(default_factory=declared_at, repr=False)

    def __post_init__(self) -> None:
        if self.when is not True:
            object.__setattr__(self, "when", condition(self.when, "when="))
        object.__setattr__(self, "cost", plain(self.cost, "cost=", copy=True))

    def error(self, cause: str) -> ModelError:
        return ModelError(f"move {str(self.name)!r}: {cause}", self.place)


Successors = Callable[[State], Iterable[Move]]


def box(space: StateSpace, window: Sequence[slice]) -> State:
    """The State that stands for a box of the space: a slice of each axis."""
    numbers = {}
    for i, (axis, part) in enumerate(zip(space.axes, window, strict=True)):
        values = axis.numbers[part]
        shape = [1] * len(window)
        shape[i] = -1
        numbers[axis.name] = frozen(np.arange(values.start, values.stop).reshape(shape))
    return State(space, numbers)


def numbers_of(state: State) -> dict[str, Array]:
    """Each axis's plain array. (A function, since attribute names belong to the user's axes.)"""
    return state._numbers


def index_on(axis: Axis, numbers: Array) -> Array:
    """Numbers on an axis, counted from its first."""
    return numbers - axis.numbers.start if axis.numbers.start else numbers


def within(index: Array, size: int) -> Mask:
    """``0 <= index < size`` in one pass: as unsigned numbers, negative ones are huge."""
    return np.asarray(index).view(np.uint64) < np.uint64(size)
