"""What a successor function works with: a State that stands for many states, and its Moves."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import reduce
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Array, Mask, widened
from graphmodels.errors import ModelError, declared_at, defined_at, users_code
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.directions import Direction
from graphmodels.modeling.values import Labelled, Values, condition, numbers_on, plain, view_of

MAX_MOVES = 50_000  # so that a generator that never ends is refused
FEW = 2000  # states, below which numpy's time goes to each call and not to each number


class Trail(NamedTuple):
    """How a State came from the one that the moves function was given.

    `forks` gets an entry whenever the function follows the roads of a network, which adds an array
    dimension in front. It is None for a lone state, whose roads are followed one by one. `roads`
    numbers the last ones followed, with -1 where a node has too few to fill that dimension.
    """

    forks: list[int] | None
    network: Any = None
    roads: Array | None = None


class State:
    """Many states at once. Each axis is an attribute: an int64 array that broadcasts with the rest.

    Write code as if for a single state, with numpy's elementwise operators in place of `if`,
    `and` and `or`. An axis with labels holds their numbers, and `==` and `!=` also take labels.
    Two States compare state by state.
    """

    __slots__ = ("_axes", "_numbers", "_spots", "_trail")
    _axes: Axes
    _numbers: dict[str, Array]
    _spots: dict[tuple[str, ...], tuple[Array, Mask]]  # what `spots` has found
    _trail: Trail

    def __init__(self, axes: Axes, numbers: dict[str, Array], trail: Trail | None = None) -> None:
        object.__setattr__(self, "_axes", axes)
        object.__setattr__(self, "_numbers", numbers)
        object.__setattr__(self, "_spots", {})
        object.__setattr__(self, "_trail", trail or Trail([]))

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        return view_of(self._axes[name], self._numbers[name])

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
        changed = State(self._axes, numbers, self._trail)
        for names, found in tuple(self._spots.items()):
            if changes.keys().isdisjoint(names):
                changed._spots[names] = found
        return changed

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
        return State(self._axes, numbers, self._trail)

    def on(self, grid: Any, outside: object = None, *, axes: Sequence[str] | None = None) -> Array:
        """Read an array at this state's place: its cell, its node, or any axes.

        Parameters
        ----------
        grid
            An array with a dimension for each of `axes`. For nodes, also a dict or a set of them.
        outside
            The value off the grid. By default False, 0 or the empty string.
        axes
            By default `row` and `col`, or else the axis that is a Network.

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
        names = axes.replace(",", " ").split() if isinstance(axes, str) else axes or self._place()
        over, found = [self._axes[name] for name in names], None
        if len(over) == 1 and (network := over[0].network):
            grid, [nodes] = network.table(grid, over[0].index(self._numbers[names[0]]), outside)
            found = nodes, within(nodes, len(grid))
        elif (grid := plain(grid, "the grid")).shape != (shape := tuple(a.size for a in over)):
            raise ModelError(
                f"on() needs a grid of shape {shape}, for {', '.join(names)}, but was given "
                f'{grid.shape}; for other axes, name them, as in axes=["time", "row", "col"]'
            )
        wide = widened(grid.dtype)
        fill = np.zeros((), wide) if outside is None else np.asarray(outside)
        if len(over) == 2 and _vary_apart(self._numbers[names[0]], self._numbers[names[1]]):
            row, col = (axis.index(self._numbers[axis.name]) for axis in over)
            return _by_rows(grid, row, col, fill.astype(np.promote_types(wide, fill.dtype)))
        flat, inside = found or spots(self, tuple(names))
        return np.where(inside, grid.take(flat, mode="clip"), fill).view(Values)

    def _place(self) -> Sequence[str]:
        nodes = self._axes.network_axis
        return ("row", "col") if "row" in self._axes or nodes is None else [nodes.name]

    def __repr__(self) -> str:
        return f"<State of {', '.join(self._axes)}>"


class Whole(State):
    """All states of a small space. Every model on its axes gets this one, so steps are kept."""

    __slots__ = ("_steps",)
    _steps: dict[Direction, State]

    def __init__(self, axes: Axes, numbers: dict[str, Array]) -> None:
        super().__init__(axes, numbers)
        object.__setattr__(self, "_steps", {})

    def step(self, direction: Direction | Array, times: int | Array = 1) -> State:
        if not (isinstance(direction, Direction) and isinstance(times, int) and times == 1):
            return super().step(direction, times)
        if direction not in self._steps:
            self._steps[direction] = super().step(direction)
        return self._steps[direction]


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


def trail_of(state: State) -> Trail:
    return state._trail


def axes_of(state: State) -> Axes:
    return state._axes


def forked(state: State, count: int) -> Iterator[Array]:
    """The numbers below `count`: along a new dimension, or for a lone state one by one."""
    if (forks := state._trail.forks) is None:
        yield from map(np.array, range(count))
    elif count:
        forks.append(max([*forks, *(numbers.ndim for numbers in state._numbers.values())]) + 1)
        yield np.arange(count).reshape(-1, *[1] * (forks[-1] - 1))


def placed(state: State, trail: Trail | None = None, /, **numbers: Array) -> State:
    """`State.replace` for an axis's own numbers, where users' values could be taken for them."""
    changes = {name: state._axes[name].whole(array) for name, array in numbers.items()}
    return State(state._axes, state._numbers | changes, trail or state._trail)


def spots(state: State, names: tuple[str, ...]) -> tuple[Array, Mask]:
    """Where each state is in a flat array over these axes, and whether it is inside them all."""
    if names not in state._spots:
        axis, rest = state._axes[names[0]], names[1:]
        flat = axis.index(state._numbers[axis.name])
        inside = within(flat, axis.size)
        if rest:
            flat_rest, inside_rest = spots(state, rest)
            flat = flat * math.prod(state._axes[name].size for name in rest) + flat_rest
            inside = inside & inside_rest
        state._spots[names] = flat, inside
    return state._spots[names]


def _vary_apart(row: Array, col: Array) -> bool:
    """Whether they make a large block of rows by columns."""
    block = row.size, col.size
    large = row.size * col.size >= FEW and col.shape[-1:] == block[1:]
    return large and np.broadcast(row, col).shape[-2:] == block


def _by_rows(grid: Array, row: Array, col: Array, fill: Array) -> Array:
    """Read such a block by copying whole rows. A large compile gains a quarter."""
    shape, row, col = np.broadcast(row, col).shape, row.ravel(), col.ravel()
    values = grid.take(row, 0, mode="clip").take(col, 1, mode="clip").astype(fill.dtype, copy=False)
    values[~within(row, grid.shape[0])] = values[:, ~within(col, grid.shape[1])] = fill
    return np.reshape(values, shape).view(Values)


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
