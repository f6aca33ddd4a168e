"""What a model's code works with: a State that stands for many states.

A State holds one read-only int64 array for each axis. `replace` and `step` make a new State that
shares the arrays of the axes that did not change. A value that `replace` was given, but that is not
among an axis's own values, is a *stray*. It has no number, so it is kept beside the numbers.

On a network, ``for road in roads.leaving(state)`` *forks* each state into one for each of its
roads. The loop may run once for every node's first road, once for the second, and so on. Or it may
run only once, on arrays that have a new first dimension for the roads. `Forks` decides which.

Every public attribute name of a State belongs to the user's axes. So the rest of the package
reaches its insides through the functions of this module, and not through methods.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from types import MappingProxyType
from typing import Any, NamedTuple, NoReturn

import numpy as np

from graphmodels.arrays import Array, Mask, frozen
from graphmodels.errors import ModelError
from graphmodels.modeling.arithmetic import elementwise, on_plain_integers
from graphmodels.modeling.axes import Axes, Axis
from graphmodels.modeling.axis_arrays import located, seen_by_model
from graphmodels.modeling.directions import Direction
from graphmodels.modeling.integers import (
    INT64,
    INT64_MAX,
    INT64_MIN,
    exact_array,
    holds_whole_numbers,
    narrowed,
    unknown_in,
)
from graphmodels.modeling.shapes import is_watched
from graphmodels.modeling.table_entries import grid_over, take_block, take_entries
from graphmodels.modeling.tables import has_labels, look_up
from graphmodels.modeling.values import (
    INVERTED_NUMBER,
    Labelled,
    OffAxis,
    Values,
    is_failed_flip,
    label_numbers,
    plain,
)

#: With fewer states than this, numpy's time goes to each call and not to each number.
FEW = 2000
#: Stands for a number that int64 cannot hold. It lies on no axis.
OFF_EVERY_AXIS = INT64_MIN

#: The axes that say which cell of a grid a state is on.
CELL_AXES = ("row", "col")
_ZERO_AND_ONE = range(2)
_UINT64 = np.dtype(np.uint64)
_NO_STRAYS: Mapping[str, Array] = MappingProxyType({})


@dataclass
class Forks:
    """How one call of a model's code follows the roads out of a node. All its States share this."""

    #: Up to this many roads are followed one by one. More are followed all at once, along a new
    #: dimension in front of the others. So 0 means always at once, and inf always one by one.
    max_one_by_one: float = 0
    #: How many dimensions the arrays have had since roads were last followed all at once, or 0 if
    #: they never were.
    ndim: int = 0
    #: The shape that every array of a State must have, if they have a common one.
    shape: tuple[int, ...] | None = None

    @property
    def has_road_dimensions(self) -> bool:
        """Whether roads have been followed all at once, so that arrays may have more dimensions."""
        return self.ndim > 0


class Trail(NamedTuple):
    """Which roads led to a State from the one that the moves function was given."""

    forks: Forks
    #: The network whose roads were followed last, if any were.
    network: Any = None
    #: The numbers of those roads, with -1 where a node has fewer roads than others.
    roads: Array | None = None


class State:
    """Many states at once. Each axis is an attribute: an array that broadcasts with the rest.

    Write code as if for a single state, with numpy's elementwise operators in place of `if`,
    `and` and `or`. Whole numbers never wrap around. An axis of text or directions holds their
    numbers, and `==` and `!=` also take the labels. Any other axis holds your own values or nodes.
    Two States compare state by state.
    """

    __slots__ = (
        "_axes",
        "_known_neighbours",
        "_known_positions",
        "_numbers",
        "_oversize",
        "_strays",
        "_trail",
    )
    _axes: Axes
    _numbers: dict[str, Array]
    #: The true numbers of any axis on which `_numbers` has OFF_EVERY_AXIS in their place.
    _oversize: Mapping[str, Array]
    #: All the values of any axis on which some are strays.
    _strays: Mapping[str, Array]
    _trail: Trail
    #: The results of `flat_positions`, by the names of the axes.
    _known_positions: dict[tuple[str, ...], tuple[Array, Mask]]
    #: The results of `remembered` functions. Only a State that many models share keeps them.
    _known_neighbours: dict[tuple[Any, ...], State] | None

    def __init__(
        self,
        axes: Axes,
        numbers: dict[str, Array],
        trail: Trail | None = None,
        oversize: Mapping[str, Array] | None = None,
        strays: Mapping[str, Array] = _NO_STRAYS,
    ) -> None:
        assign = object.__setattr__  # our own __setattr__ refuses every assignment
        assign(self, "_axes", axes)
        assign(self, "_numbers", numbers)
        assign(self, "_oversize", oversize or {})
        assign(self, "_strays", strays)
        assign(self, "_trail", trail or Trail(Forks()))
        assign(self, "_known_positions", {})
        assign(self, "_known_neighbours", None)

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        axis = self._axes[name]
        numbers = exact_numbers(self, name)
        if axis.labels:
            if name in self._strays:
                return seen_by_model(axis, self._strays[name])
            if axis._own is not None:
                return seen_by_model(axis, axis._own.at(numbers))
            labelled = numbers.view(Labelled)
            labelled.axis = axis
            return labelled
        # As an index, a negative number would read a grid from its far side, so OffAxis warns.
        # It can do so only for a single number: numpy calls no hook of an array of indexes.
        is_single_number = numbers.ndim == 0 and numbers.dtype is INT64
        if is_single_number and axis.numbers.start == 0 and numbers < 0:
            return numbers.view(OffAxis)
        return numbers.view(Values)

    def __getitem__(self, key: object) -> NoReturn:
        first_axis = next(iter(self._axes))
        name = key if isinstance(key, str) else first_axis
        raise ModelError(
            f"a state's axes are attributes: write state.{name}, or getattr(state, {name!r})"
        )

    def __setattr__(self, name: str, value: object) -> None:
        raise ModelError(f"a state cannot be changed: write `to = state.replace({name}=...)`")

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self._axes, self._numbers)

    def __repr__(self) -> str:
        return f"<State of {', '.join(self._axes)}>"

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, State):
            raise ModelError(
                f"a State was compared with {type(other).__name__}: compare its axes, as in "
                "(state.row == 1) & (state.col == 2), or compare it with state.replace(...)"
            )
        equal_on_each_axis = (_equal_on_axis(self, other, name) for name in self._numbers)
        return reduce(operator.and_, equal_on_each_axis)

    def __ne__(self, other: object) -> Any:
        return ~self.__eq__(other)

    def replace(self, **changes: Any) -> State:
        """Give some axes new values.

        Parameters
        ----------
        **changes
            Values, or arrays of them, by axis name.

        Returns
        -------
        State

        Raises
        ------
        ModelError
            If an axis or a label is unknown, or a value is of a kind that its axis does not hold.

        Examples
        --------
        >>> def moves(state):
        ...     yield Move("hop", state.replace(col=state.col + 2))
        >>> solve(Model({"row": 1, "col": 3}, moves, {"col": 0}, {"col": 2})).cost
        1
        """
        numbers = {}
        strays = {}
        for name, value in changes.items():
            axis = self._axes[name]
            if axis._own is None:
                numbers[name] = _numbers_for(axis, value)
                continue
            numbers[name], with_strays = located(axis, axis._own, value)
            if with_strays is not None:
                strays[name] = with_strays
        return self._with_numbers(numbers, self._trail, strays)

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
        is_single_step = isinstance(times, int) and times == 1
        if not is_single_step:
            return self._stepped(direction, times)
        if isinstance(direction, Direction):
            return _single_step(self, direction)
        return self._stepped(direction)

    def on(self, grid: Any, outside: object = None, *, axes: Sequence[str] | None = None) -> Array:
        """Read an array at this state's place: its cell, its node, or any axes.

        Parameters
        ----------
        grid
            An array with a dimension for each of `axes`. A dict, a set, or a pandas Series or
            DataFrame is read by its keys or labels; for several axes, keys are tuples.
        outside
            The value off the grid, and where a dict has no key. By default
            False, 0 or the empty string.
        axes
            By default `row` and `col`, or else the axis that is a Network.

        Returns
        -------
        numpy.ndarray
            Small number types come back as 64 bits.

        Raises
        ------
        ModelError
            If the array's shape is not that of the axes, or a table's labels do not match them.

        Examples
        --------
        >>> def moves(state):
        ...     yield Move(RIGHT, state.step(RIGHT), cost=state.on([[3, 4, 5]]))
        >>> solve(Model({"row": 1, "col": 3}, moves, {"col": 0}, {"col": 2})).cost
        7
        """
        names = self._names_to_read(axes)
        grid_axes, shape, _ = self._axes.named(names)
        if len(names) == 1 and grid_axes[0].network:
            return self._on_nodes(grid_axes[0], grid, outside)
        is_ready_array = type(grid) is np.ndarray and grid.shape == shape
        if not is_ready_array:
            if has_labels(grid):
                numbers = [self._numbers[name] for name in names]
                entries, positions, found = look_up(grid, grid_axes, numbers)
                return take_entries(entries, positions, inside=found, outside=outside)
            grid = grid_over(grid_axes, grid)

        if _is_large_block(self, names):
            rows, cols = (axis._index(self._numbers[axis.name]) for axis in grid_axes)
            return take_block(grid, rows, cols, outside=outside)
        positions, inside = flat_positions(self, names)
        return take_entries(grid, positions, inside=inside, outside=outside)

    def _names_to_read(self, axes: Sequence[str] | None) -> tuple[str, ...]:
        """Return the names of the axes that `on` reads, given its argument `axes`."""
        if isinstance(axes, str):
            return tuple(axes.replace(",", " ").split())
        if axes:
            return tuple(axes)
        if "row" in self._axes or self._axes.network_axis is None:
            return CELL_AXES
        return (self._axes.network_axis.name,)

    def _on_nodes(self, axis: Axis, table: Any, outside: object) -> Array:
        """Read a table that has a value for each node of a network."""
        nodes = axis._index(self._numbers[axis.name])
        entries, [positions] = axis.network._table(table, nodes, outside)
        inside = within(positions, len(entries))
        return take_entries(entries, positions, inside=inside, outside=outside)

    def _stepped(self, direction: Direction | Array, times: int | Array | None = None) -> State:
        """Return the State after some steps, or after a single one if `times` is None."""
        if times is not None:
            times = plain(times, what="times=")
        changes = {}
        row_offset, col_offset = _offsets(direction)
        for name, offset in (("row", row_offset), ("col", col_offset)):
            if isinstance(offset, int) and offset == 0:
                continue
            axis = self._axes[name]
            if axis._declared is not None:
                raise ModelError(
                    f"step() needs a size or a range with step 1, and not the axis {axis}. For "
                    f"that, write state.replace({name}=...)"
                )
            moved = _moved(exact_numbers(self, name), offset, times)
            changes[name] = _require_whole(axis, moved)
        return self._with_numbers(changes, self._trail)

    def _with_numbers(
        self, changes: Mapping[str, Array], trail: Trail, strays: Mapping[str, Array] = _NO_STRAYS
    ) -> State:
        """Return a State with other numbers on some axes.

        The arrays in `changes` are not copied, so nobody else may write to them afterwards.
        """
        numbers = self._numbers.copy()
        oversize = dict(self._oversize)
        common_shape = trail.forks.shape
        for name, array in changes.items():
            if common_shape and array.ndim == 0:
                array = np.full(common_shape, array, dtype=array.dtype)
            if array.dtype.kind == "O":
                oversize[name] = frozen(array)
                numbers[name] = frozen(_forced_into_int64(array))
            else:
                oversize.pop(name, None)
                numbers[name] = frozen(array)
        if strays or self._strays:
            kept = {name: values for name, values in self._strays.items() if name not in changes}
            # This makes them read-only, and gives them the common shape if there is one.
            for name, values in strays.items():
                kept[name] = np.broadcast_to(values, numbers[name].shape)
            strays = kept
        changed = State(self._axes, numbers, trail, oversize, strays)
        still_known = changed._known_positions
        # Positions over axes that did not change are still right. The loop runs over a snapshot,
        # because a State that many models share may be in use on another thread.
        for names, positions in tuple(self._known_positions.items()):
            if changes.keys().isdisjoint(names):
                still_known[names] = positions
        return changed


# Making States


def flat_state(axes: Axes, numbers: dict[str, Array], max_one_by_one: float = 0) -> State:
    """Return a State whose arrays have one common shape, as will every State made from it.

    Up to `max_one_by_one` roads out of a node are followed one by one.
    """
    any_array = next(iter(numbers.values()))
    forks = Forks(max_one_by_one=max_one_by_one, shape=any_array.shape)
    return State(axes, numbers, Trail(forks))


def shared_state(axes: Axes, numbers: dict[str, Array]) -> State:
    """Return a flat State that keeps what is `remembered`, for many small models to share."""
    state = flat_state(axes, numbers)
    object.__setattr__(state, "_known_neighbours", {})
    return state


def remembered(function: Callable[..., State]) -> Callable[..., State]:
    """Let a shared State keep the results of ``function(state, *args)`` for later models.

    The function must depend on nothing else, so it must read no grid.
    """

    def recall(state: State, *args: Hashable) -> State:
        known = state._known_neighbours
        if known is None:
            return function(state, *args)
        key = (function, *args)
        neighbour = known.get(key)
        if neighbour is None:
            neighbour = function(state, *args)
            known[key] = neighbour
        return neighbour

    return recall


_single_step = remembered(State._stepped)


def with_numbers(state: State, trail: Trail | None = None, /, **numbers: Array) -> State:
    """Return a State with other numbers on some axes.

    Unlike `State.replace`, it takes the axes' own numbers, and never reads them as labels or nodes.
    """
    changes = {name: np.array(array, dtype=INT64) for name, array in numbers.items()}
    return state._with_numbers(changes, trail or state._trail)


# Looking inside them


def axes_of(state: State) -> Axes:
    return state._axes


def trail_of(state: State) -> Trail:
    return state._trail


def numbers_of(state: State) -> dict[str, Array]:
    """Return each axis's int64 array, with OFF_EVERY_AXIS for a number that does not fit."""
    return state._numbers


def oversize_of(state: State) -> Mapping[str, Array]:
    """Return the exact numbers of only those axes on which some do not fit int64."""
    return state._oversize


def strays_of(state: State) -> Mapping[str, Array]:
    """Return the values of only those axes on which some are strays."""
    return state._strays


def exact_numbers(state: State, name: str) -> Array:
    """Return an axis's numbers, as Python's ints if some do not fit int64."""
    if name in state._oversize:
        return state._oversize[name]
    return state._numbers[name]


def flat_positions(state: State, names: tuple[str, ...]) -> tuple[Array, Mask]:
    """Return each state's position in a flat array over some axes, and whether it is on them all.

    The result is built from that for all axes but the first, and each result is remembered. So the
    work for `row` and `col` also serves a later call for `time`, `row` and `col`.
    """
    known_positions = state._known_positions
    if names in known_positions:
        return known_positions[names]
    axes = state._axes
    first_axis = axes[names[0]]
    positions = first_axis._index(state._numbers[first_axis.name])
    inside = within(positions, first_axis.size)
    later_names = names[1:]
    if later_names:
        later_positions, inside_later_axes = flat_positions(state, later_names)
        positions = positions * axes.named(later_names).size + later_positions
        inside = inside & inside_later_axes
    known_positions[names] = (positions, inside)
    return positions, inside


def within(index: Array, size: int) -> Mask:
    """Return ``0 <= index < size`` in one pass. Read as unsigned, a negative number is huge."""
    return index.view(_UINT64) < size


def forked(state: State, count: int) -> Iterator[Array]:
    """Yield the numbers below `count`, which stand for the roads out of a node.

    They come one by one, or as a single array along a new dimension, as the State's Forks decide.
    """
    forks = state._trail.forks
    if count <= forks.max_one_by_one:
        yield from map(np.array, range(count))
        return
    old_ndim = max(forks.ndim, *(numbers.ndim for numbers in state._numbers.values()))
    forks.ndim = old_ndim + 1
    old_dimensions = (1,) * old_ndim
    yield np.arange(count).reshape(-1, *old_dimensions)


# The steps of State's methods


def _equal_on_axis(one: State, other: State, name: str) -> Any:
    if name in one._strays or name in other._strays:
        return getattr(one, name) == getattr(other, name)
    are_equal = elementwise(np.equal, (exact_numbers(one, name), exact_numbers(other, name)))
    return np.asarray(are_equal).view(Values)


def _numbers_for(axis: Axis, value: object) -> Array:
    """Return the numbers that a user's value stands for on an axis, safe from later writes."""
    if axis.numbers == _ZERO_AND_ONE and is_failed_flip(value):
        raise ModelError(f"{axis.name}: {INVERTED_NUMBER}")
    if axis.labels:
        value = label_numbers(axis, value)
    # The user's code may write into its array later. A copy guards against that, but takes a tenth
    # of the time of a large compile. So it is skipped where `shapes` would notice such a write,
    # since the compiler then discards this call of the moves function.
    writes_are_noticed = type(value) is Values and is_watched()
    numbers = plain(value, what=axis.name, copy=None if writes_are_noticed else True)
    return _require_whole(axis, numbers)


def _require_whole(axis: Axis, numbers: Array) -> Array:
    """Return numbers for an axis as int64, or as Python's ints. Raise if they are not whole."""
    if numbers.dtype is INT64:
        return numbers
    numbers = narrowed(exact_array(numbers))
    if not holds_whole_numbers(numbers):
        given = "text" if numbers.dtype.kind == "U" else numbers.dtype
        raise ModelError(f"axis {axis.name!r} holds whole numbers, but was given {given}")
    if numbers.dtype == object:
        return numbers
    return numbers.astype(INT64)


def _forced_into_int64(numbers: Array) -> Array:
    """Return Python's ints as int64, with OFF_EVERY_AXIS for any that is too large or UNKNOWN."""
    known = np.where(unknown_in(numbers), OFF_EVERY_AXIS, numbers)
    fits = (known >= INT64_MIN) & (known <= INT64_MAX)
    return np.where(fits, known, OFF_EVERY_AXIS).astype(INT64)


def _offsets(direction: Direction | Array) -> Any:
    """Return how far one step goes in rows, and in columns: two ints, or two arrays."""
    if isinstance(direction, Direction):
        return direction.rows, direction.cols
    if isinstance(direction, Labelled) and direction.axis._offsets is not None:
        # A heading that is off its axis wraps around. take's mode="wrap" is slow for large numbers.
        headings = np.asarray(direction) % direction.axis.size
        offsets = direction.axis._offsets.take(np.asarray(headings, dtype=INT64), axis=1)
        return offsets[0], offsets[1]
    raise ModelError(
        "step() takes a Direction, or an axis of directions such as state.heading; "
        "to turn first, write `turned = state.replace(heading=...)` and step from that"
    )


def _moved(numbers: Array, offset: int | Array, times: int | Array | None) -> Array:
    """Return ``numbers + offset * times``, and avoid the multiplication in the usual cases."""
    if times is None:
        moved = on_plain_integers(np.add, numbers, offset)
        if moved is None:
            moved = elementwise(np.add, (numbers, offset))
    elif isinstance(offset, int) and offset == 1:
        moved = elementwise(np.add, (numbers, times))
    elif isinstance(offset, int) and offset == -1:
        moved = elementwise(np.subtract, (numbers, times))
    else:
        distance = elementwise(np.multiply, (offset, times))
        moved = elementwise(np.add, (numbers, distance))
    return np.asarray(moved)


def _is_large_block(state: State, names: Sequence[str]) -> bool:
    """Return whether these are two axes, on which the states form many rows by many columns.

    In such a block, the first axis varies only along the next to last dimension, and the second
    only along the last.
    """
    if len(names) != len(CELL_AXES):
        return False
    numbers = state._numbers
    rows = numbers[names[0]]
    cols = numbers[names[1]]
    if rows.size * cols.size < FEW:
        return False
    cols_vary_last = cols.ndim > 1 and cols.shape[-1] == cols.size
    return cols_vary_last and np.broadcast(rows, cols).shape[-2:] == (rows.size, cols.size)
