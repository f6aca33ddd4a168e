"""Run a successor function on all states and fill the move table."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.errors import ModelError, TooLargeError, users_code
from graphmodels.limits import MAX_EDGES
from graphmodels.modeling.space import StateSpace
from graphmodels.modeling.state import Move, State, Successors, box, index_on, numbers_of, within
from graphmodels.modeling.table import MoveTable

BLOCK = 1 << 17  # states per call of the successor function, so that its arrays stay in the cache
MAX_MOVES = 50_000  # so that a generator that never ends is refused
EXACT = 2**53  # float64, which csgraph computes in, holds every integer below this

Window = tuple[slice, ...]


def compile_table(
    space: StateSpace, successors: Successors, max_edges: int = MAX_EDGES, block: int = BLOCK
) -> MoveTable:
    """Every move from every state, computed `block` states at a time."""
    check_size(space.size, 1, max_edges)
    try:
        return _fill(space, successors, max_edges, block)
    except ModelError as error:
        if space.size <= block or not re.search("shape|broadcast|dimension", error.cause):
            raise
    # The function may mix in arrays of the whole space's shape, which fit no smaller block.
    return _fill(space, successors, max_edges, space.size)


def check_size(states: int, moves: int, max_edges: int) -> None:
    """Refuse a table of `states` × `moves` that is past the limit, or past int32 indices."""
    size = states * max(moves, 1)
    what = f"{states:,} states" + (f" × {moves} moves = {size:,} possible edges" * (moves > 1))
    if size + 2 * moves + 2 >= 2**31:
        raise TooLargeError(f"the model has {what}; csgraph's 32-bit indices cannot hold that")
    if size > max_edges:
        raise TooLargeError(
            f"the model has {what}, past the limit of {max_edges:,}. "
            "Raise it with --max-edges (max_edges= in Python); allow 4 to 12 bytes each"
        )


def moves_of(successors: Successors, state: State) -> list[Move]:
    """Call the user's function, and check that it gave moves."""
    with users_code():
        result = successors(state)
        if result is None or isinstance(result, Move):
            raise ModelError("the moves function must `yield` each Move", _place(successors))
        moves = list(islice(result, MAX_MOVES + 1))
    if len(moves) > MAX_MOVES:
        raise ModelError(f"it yields more than {MAX_MOVES:,} moves", _place(successors))
    for move in moves:
        if not isinstance(move, Move):
            raise ModelError(f"the moves function gave {move!r}, not a Move", _place(successors))
        if not isinstance(move.to, State):
            raise move.error(f"it must lead to a State, not to {type(move.to).__name__}")
    return moves


def _place(function: Successors) -> str | None:
    code = getattr(function, "__code__", None)
    return code and f"{code.co_filename}, line {code.co_firstlineno}"


def _windows(space: StateSpace, block: int) -> Iterator[Window]:
    """Cut the space along its longest axes, the last one last: numpy is fastest on whole rows."""
    shape, size = space.shape, space.size
    parts = [[slice(None)] for _ in shape]
    for i in [*sorted(range(len(shape) - 1), key=lambda i: -shape[i]), len(shape) - 1]:
        if size > block:
            width = max(1, block * shape[i] // size)
            parts[i] = [slice(first, first + width) for first in range(0, shape[i], width)]
            size = size // shape[i] * width
    return product(*parts)


def _fill(space: StateSpace, successors: Successors, max_edges: int, block: int) -> MoveTable:
    builder = None
    if space.size > BLOCK:  # count the moves on one state, before any memory is spent on them
        with suppress(ModelError):
            first = box(space, [slice(1)] * len(space.axes))
            check_size(space.size, len(moves_of(successors, first)), max_edges)
    for window in _windows(space, block):
        state = box(space, window)
        moves = moves_of(successors, state)
        if builder is None:
            check_size(space.size, len(moves), max_edges)
            builder = _Builder(space, moves)
        builder.add(window, state, moves)
    assert builder is not None  # no axis is empty
    return builder.finish()


class _Builder:
    """A move table under construction, shaped by the axes so that blocks broadcast into it."""

    def __init__(self, space: StateSpace, moves: list[Move]) -> None:
        self.space = space
        self.names = tuple(str(move.name) for move in moves)
        self.targets = np.empty((*space.shape, len(moves)), np.int32)
        self.costs: Array | None = None  # allocated when a second cost shows up
        self.first_cost: float | None = None
        self.integral = True
        if space.size > BLOCK:
            # Once glibc has freed a large piece, it keeps smaller ones instead of returning each
            # block's arrays to the system. That halves the first compile of a process.
            np.empty(16 << 20, np.uint8)

    def add(self, window: Window, state: State, moves: list[Move]) -> None:
        if tuple(str(move.name) for move in moves) != self.names:
            raise ModelError("the moves function must yield the same moves on every call")
        for column, move in enumerate(moves):
            slots: tuple[slice | int, ...] = (*window, column)
            self._write_targets(move, state, self.targets[slots])
            self._write_costs(move, slots)

    def _write_targets(self, move: Move, state: State, out: Array) -> None:
        """Write the id that `move` leads to, or the sink's where the move does not exist."""
        sink = self.space.size
        terms, masks = [], []
        if move.when is not True:
            masks.append(_fitting(move, "when=", move.when, out.shape))
            if masks[0].dtype != bool:
                raise move.error(f"when= must be boolean, not {masks[0].dtype}; compare it to 0")
        for axis, stride in zip(self.space.axes, self.space.strides, strict=True):
            numbers = numbers_of(move.to)[axis.name]
            index = index_on(axis, numbers)
            if numbers is not numbers_of(state)[axis.name]:
                masks.append(within(_fitting(move, axis.name, index, out.shape), axis.size))
            terms.append(index.astype(np.int32) * np.int32(stride))
        # Small operands come first, so that few operations run at full size. Multiplying by the
        # mask is several times faster than np.where, whose branches are mispredicted.
        ids = sum(sorted(terms, key=np.size), start=np.int32(-sink))
        if masks:
            exists, *others = sorted(masks, key=np.size)
            for mask in others:
                exists = exists & mask
            ids = ids * exists
        np.add(ids, sink, out=out)

    def _write_costs(self, move: Move, slots: tuple[slice | int, ...]) -> None:
        targets = self.targets[slots]
        cost = _fitting(move, "cost=", move.cost, targets.shape)
        if cost.dtype.kind not in "biuf":
            raise move.error(f"cost= must be numbers below 2**53, not {cost.dtype}")
        self.integral &= cost.dtype.kind != "f"
        low, high = (cost.min().item(), cost.max().item()) if cost.ndim else (cost.item(),) * 2
        if not (low >= 0 and high < (math.inf if cost.dtype.kind == "f" else EXACT)):
            cost = np.where(targets == self.space.size, 0, cost)  # only real moves count
            low, high = cost.min().item(), cost.max().item()
            if not (low >= 0 and high < math.inf):
                bad = high if low >= 0 else low
                raise move.error(f"cost {bad} is not allowed: costs are finite and not negative")
            if cost.dtype.kind != "f" and high >= EXACT:
                raise move.error(f"cost {high} is too large to be exact: keep below 2**53")
        if self.costs is None and low != high:  # they may differ only where there is no move
            real = np.broadcast_to(cost, targets.shape)[targets != self.space.size]
            if not len(real):
                return
            low, high = real.min().item(), real.max().item()
        if self.first_cost is None:
            self.first_cost = float(low)
        if self.costs is None and not low == high == self.first_cost:
            self.costs = np.zeros(self.targets.shape)
            if self.first_cost:
                self.costs.fill(self.first_cost)
        if self.costs is not None:
            self.costs[slots] = cost

    def finish(self) -> MoveTable:
        shape = self.space.size, len(self.names)
        targets = frozen(self.targets.reshape(shape))
        if self.costs is not None:
            return MoveTable(
                self.names, targets, frozen(self.costs.reshape(shape)), None, self.integral
            )
        cost = self.first_cost or 0.0
        return MoveTable(self.names, targets, np.broadcast_to(cost, shape), cost, self.integral)


def _fitting(move: Move, what: str, value: object, shape: tuple[int, ...]) -> Array:
    """`value` as an array, if it broadcasts to `shape`."""
    array = np.asarray(value)
    sizes = zip(array.shape[::-1], shape[::-1], strict=False)
    if array.ndim > len(shape) or any(size != 1 and size != full for size, full in sizes):
        raise move.error(
            f"{what} has shape {array.shape}, which does not fit the axes' {shape}; "
            "read a grid with state.on(grid)"
        )
    return array
