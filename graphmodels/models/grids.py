"""Ready models on grids, which are plain arrays."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, TooLargeError, unknown, warn
from graphmodels.modeling.axes import Subsets
from graphmodels.modeling.costs import is_sound_or_wall
from graphmodels.modeling.directions import DIAGONAL, KNIGHT, ORTHOGONAL, Direction
from graphmodels.modeling.model import Model
from graphmodels.modeling.move import Move
from graphmodels.modeling.numbering import Selector
from graphmodels.modeling.state import State
from graphmodels.modeling.trust import trusted
from graphmodels.modeling.values import plain

Position = tuple[int, int]


def break_walls(
    wall: ArrayLike, budget: int = 1, *, start: Position = (0, 0), goal: Position | None = None
) -> Model:
    """Steps that cost 1, entering at most `budget` walls.

    Parameters
    ----------
    wall
        A 2-D array, true where there is a wall.
    budget
        How many walls a route may enter.
    start, goal
        Cells, as ``(row, col)``. By default the top-left and bottom-right corners.

    Returns
    -------
    Model
        With the axes broken, row and col.

    Examples
    --------
    >>> solve(models.break_walls([[0, 1, 1, 0]], budget=2)).cost
    3
    """
    wall = _grid(wall, bool)
    _mind_start(start, ~wall)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for direction in ORTHOGONAL:
            to = state.step(direction)
            yield Move(direction, to.replace(broken=state.broken + to.on(wall)))

    axes = {"broken": budget + 1, **_plane(wall)}
    return Model(axes, moves, _at(start, broken=0), _at(_end(goal, wall)))


def entry_costs(
    cost: ArrayLike,
    wall: ArrayLike | None = None,
    *,
    start: Position = (0, 0),
    goal: Position | None = None,
) -> Model:
    """Steps that pay the cost of the cell entered, and never enter a wall.

    Parameters
    ----------
    cost
        A 2-D array of numbers, zero or more.
    wall
        A 2-D array, true where there is a wall.
    start, goal
        Cells, as ``(row, col)``. By default the top-left and bottom-right corners.

    Returns
    -------
    Model
        With the axes row and col.

    Examples
    --------
    >>> solve(models.entry_costs([[1, 9], [2, 3]])).moves
    ('down', 'right')
    """
    cost = _grid(cost)
    free = None if wall is None else ~_grid(wall, bool)
    _mind_start(start, free)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for direction in ORTHOGONAL:
            to = state.step(direction)
            yield Move(direction, to, when=free is None or to.on(free), cost=to.on(cost))

    return Model(_plane(cost), moves, _at(start), _at(_end(goal, cost)))


def mirrors(wall: ArrayLike, socket: ArrayLike, *, start: Position, goal: Position) -> Model:
    """A beam that goes straight for free, and bends on a `socket` for 1.

    Parameters
    ----------
    wall
        A 2-D array, true where there is a wall.
    socket
        True where a mirror may stand.
    start, goal
        Cells, as ``(row, col)``.

    Returns
    -------
    Model
        With the axes heading (the one that brought the beam to its cell), row and col.

    Examples
    --------
    >>> solve(models.mirrors([[0, 0], [1, 0]], [[0, 1], [0, 0]], start=(0, 0), goal=(1, 1))).moves
    ('straight', 'bend right')
    """
    free, socket = ~_grid(wall, bool), _grid(socket, bool)
    _mind_start(start, free)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        ahead = state.step(state.heading)
        yield Move("straight", ahead, when=ahead.on(free), cost=0)
        for name, turn in [("bend left", -1), ("bend right", 1)]:
            bent = state.replace(heading=(state.heading + turn) % 4)
            to = bent.step(bent.heading)
            yield Move(name, to, when=state.on(socket) & to.on(free))

    return Model({"heading": ORTHOGONAL, **_plane(free)}, moves, _at(start), _at(goal))


def turn_costs(
    wall: ArrayLike,
    turn: float = 1,
    *,
    stride: int = 1,
    start: Position = (0, 0),
    goal: Position | None = None,
    facing: Direction | str | None = None,
    end_facing: Direction | str | None = None,
) -> Model:
    """Advance 1 to `stride` cells for 1, or turn on the spot for `turn`.

    Parameters
    ----------
    wall
        A 2-D array, true where there is a wall.
    turn
        The cost of a quarter turn.
    stride
        The most cells that one move advances.
    start, goal
        Cells, as ``(row, col)``. By default the top-left and bottom-right corners.
    facing, end_facing
        The first and the last heading. By default any.

    Returns
    -------
    Model
        With the axes heading, row and col.

    Examples
    --------
    >>> solve(models.turn_costs([[0, 0], [0, 0]], turn=10, facing="up")).cost
    22
    """
    free = ~_grid(wall, bool)
    _mind_start(start, free)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        yield Move("turn left", state.replace(heading=(state.heading - 1) % 4), cost=turn)
        yield Move("turn right", state.replace(heading=(state.heading + 1) % 4), cost=turn)
        to, clear = state, np.asarray(True)
        for cells in range(1, stride + 1):
            to = to.step(to.heading)
            clear = clear & to.on(free)
            yield Move(f"forward {cells}" if stride > 1 else "forward", to, when=clear)

    ends = _at(start, heading=facing), _at(_end(goal, free), heading=end_facing)
    return Model({"heading": ORTHOGONAL, **_plane(free)}, moves, *ends)


def straight_runs(
    cost: ArrayLike,
    shortest: int = 1,
    longest: int = 3,
    *,
    start: Position = (0, 0),
    goal: Position | None = None,
) -> Model:
    """Entry costs, with a limit on the length of every straight run, and no reversing.

    Parameters
    ----------
    cost
        A 2-D array of numbers, zero or more.
    shortest, longest
        The least and the most steps in a run.
    start, goal
        Cells, as ``(row, col)``. By default the top-left and bottom-right corners.

    Returns
    -------
    Model
        With the axes heading, run (the steps taken in the current run), row and col.

    Examples
    --------
    >>> solve(models.straight_runs([[1] * 5, [2] * 5], longest=3)).cost
    7
    """
    cost = _grid(cost)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        ahead = state.step(state.heading)
        yield Move("straight", ahead.replace(run=state.run + 1), cost=ahead.on(cost))
        for name, turn in [("turn left", -1), ("turn right", 1)]:
            turned = state.replace(heading=(state.heading + turn) % 4, run=1)
            to = turned.step(turned.heading)
            yield Move(name, to, when=state.run >= shortest, cost=to.on(cost))

    goals = [_at(_end(goal, cost), run=run) for run in (0, *range(shortest, longest + 1))]
    axes = {"heading": ORTHOGONAL, "run": longest + 1, **_plane(cost)}
    return Model(axes, moves, _at(start, run=0), goals)  # type: ignore[arg-type]


def keys_and_doors(
    grid: ArrayLike, *, start: Position, goal: ArrayLike | None = None, wall: str = "#"
) -> Model:
    """Steps that cost 1, where `a` is a key that opens every door `A` for good.

    Parameters
    ----------
    grid
        Rows of characters.
    start
        A cell, as ``(row, col)``.
    goal
        A cell, or a mask of cells. Without one, the route ends wherever all keys are held.
    wall
        The character of a wall.

    Returns
    -------
    Model
        With the axes keys (a set of bits, labelled by its letters), row and col. With many
        keys, use ``compile(reachable=True)``.

    Examples
    --------
    >>> solve(models.keys_and_doors(["a.A."], start=(0, 1), goal=(0, 3))).states[-1]
    {'keys': 'a', 'row': 0, 'col': 3}
    """
    grid = _grid(grid, "U1")
    letters = [letter for letter in np.unique(grid).tolist() if letter.islower()]
    if len(letters) > 62:
        raise TooLargeError(f"the grid has {len(letters)} kinds of key, and an axis holds 62")
    key, lock = np.zeros((2, *grid.shape), int)
    for bit, letter in enumerate(letters):
        key[grid == letter] = lock[grid == letter.upper()] = 1 << bit
    free = (grid != wall) & ~(np.strings.isupper(grid) & (lock == 0))
    _mind_start(start, free)
    sets, lock[~free] = Subsets("".join(letters)), 2**62  # no key opens a wall

    @trusted
    def moves(state: State) -> Iterator[Move]:
        lacking = ~state.keys
        for direction in ORTHOGONAL:
            to = state.step(direction)
            passable = to.on(lock) & lacking == 0
            yield Move(direction, to.replace(keys=state.keys | to.on(key)), when=passable)

    end: Selector = {"keys": 2 ** len(letters) - 1}
    if np.ndim(goal) == 1:  # type: ignore[arg-type]
        end = _at(goal)
    elif goal is not None:
        exits = _grid(goal, bool)
        end = trusted(lambda state: state.on(exits))
    return Model({"keys": sets, **_plane(grid)}, moves, _at(start, keys=0), end)


def limited_jumps(
    wall: ArrayLike,
    budget: int,
    jumps: Sequence[Direction] = KNIGHT,
    *,
    start: Position = (0, 0),
    goal: Position | None = None,
) -> Model:
    """Steps, and at most `budget` jumps over anything, each for 1.

    Parameters
    ----------
    wall
        A 2-D array, true where there is a wall.
    budget
        How many jumps a route may make.
    jumps
        Their offsets; by default a knight's.
    start, goal
        Cells, as ``(row, col)``. By default the top-left and bottom-right corners.

    Returns
    -------
    Model
        With the axes jumps, row and col.

    Examples
    --------
    >>> solve(models.limited_jumps([[0, 1, 1], [1, 1, 0]], budget=1)).moves
    ('jump right-right-down',)
    """
    free = ~_grid(wall, bool)
    _mind_start(start, free)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for direction in ORTHOGONAL:
            to = state.step(direction)
            yield Move(direction, to, when=to.on(free))
        for jump in jumps:
            to = state.step(jump)
            yield Move(jump, to.replace(jumps=state.jumps + 1), when=to.on(free))

    axes = {"jumps": budget + 1, **_plane(free)}
    return Model(axes, moves, _at(start, jumps=0), _at(_end(goal, free)))


def octile(terrain: ArrayLike, *, start: Position = (0, 0), goal: Position | None = None) -> Model:
    """Eight moves, 1 straight and √2 diagonally, never cutting a corner.

    Parameters
    ----------
    terrain
        0 or False is blocked. Any other value is a kind of terrain that connects only to itself.
    start, goal
        Cells, as ``(row, col)``. By default the top-left and bottom-right corners.

    Returns
    -------
    Model
        With the axes row and col.

    Examples
    --------
    >>> solve(models.octile([[1, 0], [1, 1]])).cost
    2.0
    """
    terrain = _grid(terrain)
    _mind_start(start, terrain != 0)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        here = state.on(terrain)
        for direction in (*ORTHOGONAL, *DIAGONAL):
            to = state.step(direction)
            swept = [to, state.replace(row=to.row), state.replace(col=to.col)]
            clear = np.all([cell.on(terrain) == here for cell in swept], axis=0) & (here != 0)
            yield Move(direction, to, when=clear, cost=math.hypot(direction.rows, direction.cols))

    return Model(_plane(terrain), moves, _at(start), _at(_end(goal, terrain)))


DIAGONALS = ("never", "no-corners", "no-squeeze", "always")


def weighted_grid(
    cost: ArrayLike,
    diagonal: Literal["never", "no-corners", "no-squeeze", "always"] = "never",
    *,
    charge: Literal["entered", "mean"] = "entered",
    start: Position = (0, 0),
    goal: Position | None = None,
) -> Model:
    """Four or eight moves, each paying a cell's cost times the move's length.

    Parameters
    ----------
    cost
        A 2-D array of numbers, zero or more. `inf` is a wall.
    diagonal
        When a diagonal move is allowed: "never"; "no-corners", if both cells beside it are open;
        "no-squeeze", if one of them is; or "always".
    charge
        Whether a move pays for the cell "entered", or the "mean" of the two that it joins.
    start, goal
        Cells, as ``(row, col)``. By default the top-left and bottom-right corners.

    Returns
    -------
    Model
        With the axes row and col.

    Examples
    --------
    >>> cost = [[1, float("inf")], [1, 3]]
    >>> solve(models.weighted_grid(cost, "no-corners")).moves
    ('down', 'right')
    >>> solve(models.weighted_grid(cost, "always", charge="mean")).moves
    ('down-right',)
    """
    for name, given, known in [
        ("diagonal", diagonal, DIAGONALS),
        ("charge", charge, ("entered", "mean")),
    ]:
        if given not in known:
            raise ModelError(unknown(name, given, known))
    cost = _grid(cost)
    for row, col in np.argwhere(~is_sound_or_wall(cost))[:1]:
        raise ModelError(
            f"row {row}, col {col} costs {cost[row, col]}: use 0 or more, or inf for a wall"
        )
    free, cost = cost < np.inf, np.where(cost < np.inf, cost, np.zeros((), cost.dtype))
    _mind_start(start, free)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for direction in ORTHOGONAL if diagonal == "never" else (*ORTHOGONAL, *DIAGONAL):
            to = state.step(direction)
            clear, price = state.on(free) & to.on(free), to.on(cost)
            if charge == "mean":
                price = (price + state.on(cost)) / 2
            if direction in DIAGONAL:
                beside = state.replace(row=to.row).on(free) + state.replace(col=to.col).on(free)
                clear = clear & (
                    beside >= {"no-corners": 2, "no-squeeze": 1, "always": 0}[diagonal]
                )
                price = price * math.sqrt(2)
            yield Move(direction, to, when=clear, cost=price)

    return Model(_plane(cost), moves, _at(start), _at(_end(goal, cost)))


def _grid(values: ArrayLike, dtype: type | str | None = None) -> Array:
    try:
        grid = plain(values, "the grid")
    except ModelError:
        raise
    except ValueError:
        raise ModelError("the rows of a grid must all have the same length") from None
    if dtype == "U1" and grid.ndim == 1 and len({len(row) for row in grid.tolist()}) == 1:
        grid = np.array([list(row) for row in grid.tolist()])
    if grid.ndim != 2 or not grid.size:
        raise ModelError(f"a grid must have rows and columns, but its shape is {grid.shape}")
    if dtype != "U1" and grid.dtype.kind not in "biuf":
        raise ModelError('this grid must hold numbers or booleans; for text, pass grid == "#"')
    return np.array(grid, dtype)  # a copy, so that later changes to `values` do not reach the model


def _plane(grid: Array) -> dict[str, int]:
    return {"row": grid.shape[0], "col": grid.shape[1]}


def _end(goal: Position | None, grid: Array) -> Position:
    return (grid.shape[0] - 1, grid.shape[1] - 1) if goal is None else goal


def _at(cell: Any, **others: object) -> dict[str, Any]:
    if np.shape(cell) != (2,):
        raise ModelError(f"a start or goal is one cell, as (row, col), not {cell!r}")
    fixed = {name: value for name, value in others.items() if value is not None}
    return {"row": cell[0], "col": cell[1], **fixed}


def _mind_start(start: Position, free: Array | None) -> None:
    row, col = _at(start).values()
    with suppress(IndexError):  # compiling says what is wrong with such a start
        if free is not None and not free[row, col]:
            warn(f"the start, row {row}, col {col}, is inside a wall: are the walls inverted?")
