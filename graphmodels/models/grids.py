"""Ready models on grids, which are plain arrays.

A move does not exist where it would leave an axis. So no model tests for the border of the grid,
or for a budget that has run out.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Mask
from graphmodels.errors import ModelError, TooLargeError, unknown
from graphmodels.modeling.axes import Subsets
from graphmodels.modeling.directions import DIAGONAL, KNIGHT, ORTHOGONAL, Direction
from graphmodels.modeling.model import Model
from graphmodels.modeling.move import Move
from graphmodels.modeling.numbering import Selector
from graphmodels.modeling.state import State, remembered
from graphmodels.modeling.trust import trusted
from graphmodels.models.grid_arguments import (
    Position,
    at,
    boolean_grid,
    cell_axes,
    character_grid,
    cost_grid,
    goal_or_corner,
    number_grid,
    warn_if_in_wall,
)

_EIGHT_DIRECTIONS = (*ORTHOGONAL, *DIAGONAL)
#: What a turn to each side adds to a heading. ORTHOGONAL runs clockwise.
_TURNS = {"left": -1, "right": 1}

#: A set of keys is a number with a bit for each key, and an axis holds numbers below 2**62.
_MAX_KEYS = 62
#: A wall is a door that needs this key, which nobody can hold.
_IMPOSSIBLE_KEY = 1 << _MAX_KEYS

# Reasons for which moves are refused.
_WALL = "wall"
_IN_WALL = "this state is in a wall"
_CORNER = "it would cut a corner"

_DIAGONAL_RULES = ("never", "no-corners", "no-squeeze", "always")
_CHARGE_RULES = ("entered", "mean")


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
    wall = boolean_grid(wall)
    goal = goal_or_corner(goal, wall)
    warn_if_in_wall(start, free=~wall)
    why_not = "no more walls may be broken" if budget else _WALL

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for direction in ORTHOGONAL:
            to = state.step(direction)
            walls_entered = to.on(wall)  # 0 or 1
            to = to.replace(broken=state.broken + walls_entered)
            yield Move(direction, to, refusal=why_not)

    return Model(
        axes={"broken": budget + 1, **cell_axes(wall)},
        moves=moves,
        start=at(start, broken=0),
        goal=at(goal),
    )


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
    cost = number_grid(cost)
    goal = goal_or_corner(goal, cost)
    free = None
    if wall is not None:
        free = ~boolean_grid(wall)
        warn_if_in_wall(start, free)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for direction in ORTHOGONAL:
            to = state.step(direction)
            can_enter = True if free is None else to.on(free)
            yield Move(direction, to, when=can_enter, cost=to.on(cost), refusal=_WALL)

    return Model(axes=cell_axes(cost), moves=moves, start=at(start), goal=at(goal))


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
    free = ~boolean_grid(wall)
    socket = boolean_grid(socket)
    warn_if_in_wall(start, free)
    why_no_bend = _wall_or("no mirror can stand here", free)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        ahead = _ahead(state)
        yield Move("straight", ahead, when=ahead.on(free), cost=0, refusal=_WALL)
        for side in ("left", "right"):
            to = _round_corner(state, side)
            can_bend = state.on(socket) & to.on(free)
            yield Move(f"bend {side}", to, when=can_bend, cost=1, refusal=why_no_bend)

    return Model(
        axes={"heading": ORTHOGONAL, **cell_axes(free)},
        moves=moves,
        start=at(start),
        goal=at(goal),
    )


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
    free = ~boolean_grid(wall)
    goal = goal_or_corner(goal, free)
    warn_if_in_wall(start, free)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for side in ("left", "right"):
            yield Move(f"turn {side}", _turned(state, side), cost=turn)

        # To advance several cells, every cell on the way must be free.
        to = state
        way_is_free: Mask = np.ones((), dtype=bool)
        for distance in range(1, stride + 1):
            to = _ahead(to)
            way_is_free = way_is_free & to.on(free)
            name = f"forward {distance}" if stride > 1 else "forward"
            yield Move(name, to, when=way_is_free, refusal=_WALL)

    return Model(
        axes={"heading": ORTHOGONAL, **cell_axes(free)},
        moves=moves,
        start=at(start, heading=facing),
        goal=at(goal, heading=end_facing),
    )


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
    cost = number_grid(cost)
    goal = goal_or_corner(goal, cost)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        ahead = _ahead(state)
        longer = ahead.replace(run=state.run + 1)
        yield Move("straight", longer, cost=ahead.on(cost), refusal="it must turn now")
        may_turn = state.run >= shortest
        for side in ("left", "right"):
            to = _round_corner(state, side).replace(run=1)
            yield Move(
                f"turn {side}", to, when=may_turn, cost=to.on(cost), refusal="too early to turn"
            )

    # The last run must be long enough too. A run of 0 ends a route that starts on its goal.
    last_runs = [0, *range(shortest, longest + 1)]
    goals = [at(goal, run=run) for run in last_runs]
    return Model(
        axes={"heading": ORTHOGONAL, "run": longest + 1, **cell_axes(cost)},
        moves=moves,
        start=at(start, run=0),
        goal=goals,
    )


def _wall_or(other_reason: str, free: Mask) -> Callable[[State], ArrayLike]:
    """Return the refusal of a move that a wall stops, or else one other thing."""
    return lambda to: np.where(to.on(free), other_reason, _WALL)


@remembered
def _ahead(state: State) -> State:
    """Return the state after one step along its heading."""
    return state.step(state.heading)


@remembered
def _turned(state: State, side: str) -> State:
    """Return the state after a quarter turn to the "left" or to the "right"."""
    return state.replace(heading=(state.heading + _TURNS[side]) % len(ORTHOGONAL))


@remembered
def _round_corner(state: State, side: str) -> State:
    """Return the state after such a turn, and then one step."""
    return _ahead(_turned(state, side))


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
    grid = character_grid(grid)
    letters = [letter for letter in np.unique(grid).tolist() if letter.islower()]
    if len(letters) > _MAX_KEYS:
        raise TooLargeError(
            f"the grid has {len(letters)} kinds of key, and an axis holds {_MAX_KEYS}"
        )

    # For each cell, the bit of the key that lies on it, and of the key that is needed to enter it.
    key_found = np.zeros(grid.shape, dtype=int)
    key_needed = np.zeros(grid.shape, dtype=int)
    for bit, letter in enumerate(letters):
        key_found[grid == letter] = 1 << bit
        key_needed[grid == letter.upper()] = 1 << bit
    is_door_without_key = np.strings.isupper(grid) & (key_needed == 0)
    free = (grid != wall) & ~is_door_without_key
    key_needed[~free] = _IMPOSSIBLE_KEY
    warn_if_in_wall(start, free)
    why_not = _wall_or("locked door", free=grid != wall)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        keys_lacking = ~state.keys  # every bit is flipped, so it includes _IMPOSSIBLE_KEY
        for direction in ORTHOGONAL:
            to = state.step(direction)
            can_enter = (to.on(key_needed) & keys_lacking) == 0
            to = to.replace(keys=state.keys | to.on(key_found))
            yield Move(direction, to, when=can_enter, refusal=why_not)

    return Model(
        axes={"keys": Subsets("".join(letters)), **cell_axes(grid)},
        moves=moves,
        start=at(start, keys=0),
        goal=_exits_or_all_keys(goal, key_count=len(letters)),
    )


def _exits_or_all_keys(goal: ArrayLike | None, key_count: int) -> Selector:
    if goal is None:
        all_keys = (1 << key_count) - 1
        return {"keys": all_keys}
    is_one_cell = np.ndim(goal) == 1
    if is_one_cell:
        return at(goal)
    exits = boolean_grid(goal)
    return trusted(lambda state: state.on(exits))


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
    free = ~boolean_grid(wall)
    goal = goal_or_corner(goal, free)
    warn_if_in_wall(start, free)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for direction in ORTHOGONAL:
            to = state.step(direction)
            yield Move(direction, to, when=to.on(free), refusal=_WALL)
        for jump in jumps:
            to = state.step(jump)
            yield Move(jump, to.replace(jumps=state.jumps + 1), when=to.on(free), refusal=_WALL)

    return Model(
        axes={"jumps": budget + 1, **cell_axes(free)},
        moves=moves,
        start=at(start, jumps=0),
        goal=at(goal),
    )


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
    terrain = number_grid(terrain)
    goal = goal_or_corner(goal, terrain)
    warn_if_in_wall(start, free=terrain != 0)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        here = state.on(terrain)
        is_free = here != 0

        def why_not(to: State) -> ArrayLike:
            there = to.on(terrain)
            causes = [~is_free, there == 0, there != here]
            return np.select(causes, [_IN_WALL, _WALL, "other terrain"], default=_CORNER)

        for direction in _EIGHT_DIRECTIONS:
            to = state.step(direction)
            touched = [to, *_cells_beside(state, to)]
            stays_on_terrain = np.all([cell.on(terrain) == here for cell in touched], axis=0)
            length = math.hypot(direction.rows, direction.cols)
            is_allowed = stays_on_terrain & is_free
            yield Move(direction, to, when=is_allowed, cost=length, refusal=why_not)

    return Model(axes=cell_axes(terrain), moves=moves, start=at(start), goal=at(goal))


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
    if diagonal not in _DIAGONAL_RULES:
        raise ModelError(unknown("diagonal", diagonal, _DIAGONAL_RULES))
    if charge not in _CHARGE_RULES:
        raise ModelError(unknown("charge", charge, _CHARGE_RULES))
    directions = ORTHOGONAL if diagonal == "never" else _EIGHT_DIRECTIONS

    cost = cost_grid(cost)
    free = cost < np.inf
    cost[~free] = 0  # No move pays for a wall, and this keeps inf out of the arithmetic.
    goal = goal_or_corner(goal, cost)
    warn_if_in_wall(start, free)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        def why_not(to: State) -> ArrayLike:
            return np.select([~state.on(free), ~to.on(free)], [_IN_WALL, _WALL], default=_CORNER)

        for direction in directions:
            to = state.step(direction)
            is_allowed = state.on(free) & to.on(free)
            price = to.on(cost)
            if charge == "mean":
                price = (price + state.on(cost)) / 2
            if direction in DIAGONAL:
                is_allowed = is_allowed & _has_room(state, to, free, rule=diagonal)
                price = price * math.sqrt(2)
            yield Move(direction, to, when=is_allowed, cost=price, refusal=why_not)

    return Model(axes=cell_axes(cost), moves=moves, start=at(start), goal=at(goal))


def _has_room(state: State, to: State, free: Mask, rule: str) -> Mask | bool:
    """Say whether enough of the cells beside a diagonal move are free."""
    one_side, other_side = _cells_beside(state, to)
    if rule == "no-corners":
        return one_side.on(free) & other_side.on(free)
    if rule == "no-squeeze":
        return one_side.on(free) | other_side.on(free)
    return True


def _cells_beside(state: State, to: State) -> tuple[State, State]:
    """Return the two cells that a diagonal move passes between, or a straight move's own ends."""
    return state.replace(row=to.row), state.replace(col=to.col)
