"""What a successor function works with: a State that stands for many states, and its Moves."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field
from functools import reduce
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Array, Mask
from graphmodels.errors import ModelError, declared_at, defined_at, users_code
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.directions import Direction
from graphmodels.modeling.values import Labelled, Values, condition, numbers_on, plain

MAX_MOVES = 50_000  # so that a generator that never ends is refused


class State:
    """Many states at once. Each axis is an attribute: an int64 array that broadcasts with the rest.

    Write code as if for a single state, with numpy's elementwise operators in place of `if`,
    `and` and `or`. An axis with labels holds their numbers, and `==` and `!=` also take labels.
    Two States compare state by state.
    """

    __slots__ = ("_axes", "_numbers")
    _numbers: dict[str, Array]
    _axes: Axes

    def __init__(self, axes: Axes, numbers: dict[str, Array]) -> None:
        object.__setattr__(self, "_axes", axes)
        object.__setattr__(self, "_numbers", numbers)

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        axis = self._axes[name]
        if not axis.labels:
            return self._numbers[name].view(Values)
        labelled = self._numbers[name].view(Labelled)
        labelled.axis = axis
        return labelled

    def __setattr__(self, name: str, value: object) -> None:
        raise ModelError(f"a state cannot be changed: write `to = state.replace({name}=...)`")

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self._axes, self._numbers)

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
        """Give some axes new values.

        Parameters
        ----------
        **changes
            Numbers or labels, or arrays of either, by axis name.

        Returns
        -------
        State

        Raises
        ------
        ModelError
            If an axis or a label is unknown, or a number is not whole.

        Examples
        --------
        >>> def moves(state):
        ...     yield Move("hop", state.replace(col=state.col + 2))
        >>> solve(Model({"row": 1, "col": 3}, moves, {"col": 0}, {"col": 2})).cost
        1
        """
        numbers = dict(self._numbers)
        for name, value in changes.items():
            axis = self._axes[name]
            array = plain(numbers_on(axis, value) if axis.labels else value, name)
            numbers[name] = axis.whole(array)
        return State(self._axes, numbers)

    def step(self, direction: Direction | Array, times: int | Array = 1) -> State:
        """Move on the axes `row` and `col`.

        Parameters
        ----------
        direction
            A Direction, or an axis of them such as ``state.heading``.
        times
            How many steps.

        Returns
        -------
        State

        Examples
        --------
        >>> def moves(state):
        ...     yield Move(RIGHT, state.step(RIGHT))
        >>> solve(Model({"row": 1, "col": 3}, moves, {"col": 0}, {"col": 2})).cost
        2
        """
        offsets: Any
        if isinstance(direction, Direction):
            offsets = direction.rows, direction.cols
        elif isinstance(direction, Labelled) and direction.axis.offsets is not None:
            offsets = direction.axis.offsets.take(np.asarray(direction), 1, mode="wrap")
        else:
            raise ModelError(
                "step() takes a Direction, or an axis of directions such as state.heading; "
                "to turn first, write `turned = state.replace(heading=...)` and step from that"
            )
        if not (isinstance(times, int) and times == 1):
            times = plain(times, "times=") * np.int64(1)
            offsets = [
                0 if isinstance(offset, int) and not offset else offset * times
                for offset in offsets
            ]
        numbers = dict(self._numbers)
        for name, offset in (("row", offsets[0]), ("col", offsets[1])):
            if not isinstance(offset, int) or offset:
                numbers[name] = self._axes[name].whole(numbers[name] + offset)
        return State(self._axes, numbers)

    def on(self, grid: ArrayLike, outside: object = None) -> Array:
        """Read an array at this state's cell.

        Parameters
        ----------
        grid
            An array of rows and columns.
        outside
            The value off the grid. By default False, 0 or the empty string.

        Returns
        -------
        numpy.ndarray
            Small number types come back as 64 bits.

        Raises
        ------
        ModelError
            If the array's shape is not that of the axes.

        Examples
        --------
        >>> def moves(state):
        ...     yield Move(RIGHT, state.step(RIGHT), cost=state.on([[3, 4, 5]]))
        >>> solve(Model({"row": 1, "col": 3}, moves, {"col": 0}, {"col": 2})).cost
        7
        """
        grid = plain(grid, "the grid")
        expected = self._axes["row"].size, self._axes["col"].size
        if grid.shape != expected:
            raise ModelError(f"on() needs a grid of shape {expected}, but was given {grid.shape}")
        row, col = (self._axes[name].index(self._numbers[name]) for name in ("row", "col"))
        wide = _WIDE.get(grid.dtype.kind, grid.dtype)
        fill = np.zeros((), wide) if outside is None else np.asarray(outside)
        dtype = np.promote_types(wide, fill.dtype)
        shape = np.broadcast(row, col).shape
        if (
            math.prod(shape) < 2000
            or shape[-2:] != (row.size, col.size)
            or col.shape[-1:] != (col.size,)
        ):
            inside = within(row, expected[0]) & within(col, expected[1])
            found = np.where(inside, grid.take(row * expected[1] + col, mode="clip"), fill)
            return found.view(Values)
        # Rows and columns vary apart, so whole rows can be copied. A large compile gains a quarter.
        row, col = row.ravel(), col.ravel()
        values = grid.take(row, 0, mode="clip").take(col, 1, mode="clip").astype(dtype, copy=False)
        values[~within(row, expected[0])] = values[:, ~within(col, expected[1])] = fill
        return values.reshape(shape).view(Values)

    def __repr__(self) -> str:
        return f"<State of {', '.join(self._axes)}>"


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


def numbers_of(state: State) -> dict[str, Array]:
    """Each axis's plain array. (A function, since attribute names belong to the user's axes.)"""
    return state._numbers


def within(index: Array, size: int) -> Mask:
    """``0 <= index < size`` in one pass: as unsigned numbers, negative ones are huge."""
    return index.view(np.uint64) < size


def moves_of(successors: Successors, state: State) -> list[Move]:
    """Call the user's function, and check that it gave moves."""
    with users_code():
        result = successors(state)
        if result is None or isinstance(result, Move):
            raise ModelError("the moves function must `yield` each Move", defined_at(successors))
        moves = list(islice(result, MAX_MOVES + 1))
    if len(moves) > MAX_MOVES:
        raise ModelError(f"it yields more than {MAX_MOVES:,} moves", defined_at(successors))
    for move in moves:
        if not isinstance(move, Move):
            raise ModelError(
                f"the moves function gave {move!r}, not a Move", defined_at(successors)
            )
        if not isinstance(move.to, State):
            raise move.error(f"it must lead to a State, not to {type(move.to).__name__}")
    return moves
