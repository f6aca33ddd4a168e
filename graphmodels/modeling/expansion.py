"""Run a moves function on any batch of states, and list the edges that exist."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Mask, frozen
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import LARGEST, Axes, Axis
from graphmodels.modeling.blocks import BLOCK, Blocks
from graphmodels.modeling.checks import all_of, check_size, conditions, costs, fitting
from graphmodels.modeling.dense import Compiled
from graphmodels.modeling.edge_builder import Chunk, EdgeBuilder
from graphmodels.modeling.integers import unknown_in
from graphmodels.modeling.move import Move, Successors, moves_of
from graphmodels.modeling.numbering import Product
from graphmodels.modeling.reachable_numbering import Packing
from graphmodels.modeling.shapes import entry_by_entry, may_be_about_shapes
from graphmodels.modeling.single_state import is_ours
from graphmodels.modeling.state import (
    State,
    exact_numbers,
    flat_state,
    numbers_of,
    trail_of,
    within,
)

#: The edges out of some states, and their targets' keys.
Expansion = tuple[Chunk, list[Array]]


def expand(
    rows: EdgeBuilder,
    packing: Packing,
    successors: Successors,
    numbers: dict[str, Array],
    sources: Array,
) -> Expansion:
    """The edges out of some states, whose `numbers` broadcast to their ids, the `sources`."""
    axes = packing.axes
    if axes.network_axis is None:
        state = flat_state(axes, numbers)
        return _edges(rows, packing, moves_of(successors, state), state, sources)
    # It is fastest to follow all roads at once, which gives the arrays different shapes.
    state = State(axes, numbers)
    try:
        return _edges(rows, packing, entry_by_entry(moves_of, successors, state), state, sources)
    except ModelError as error:
        if not may_be_about_shapes(error):
            raise
    spread = {name: np.broadcast_to(array, sources.shape) for name, array in numbers.items()}
    flat = {name: frozen(array.flatten()) for name, array in spread.items()}
    state = flat_state(axes, flat, singly=math.inf)
    try:
        return _edges(rows, packing, moves_of(successors, state), state, sources.ravel())
    except ModelError as error:
        if not may_be_about_shapes(error):
            raise
        flat_error = error
    # The code may count on the first shapes. Only the audit can then tell if it is sound.
    state = State(axes, numbers)
    try:
        return _edges(rows, packing, moves_of(successors, state), state, sources)
    except ModelError:
        raise flat_error from flat_error.__cause__


def _edges(
    rows: EdgeBuilder, packing: Packing, moves: list[Move], state: State, sources: Array
) -> Expansion:
    base = sources.shape
    own = numbers_of(state)
    shapes = [_shape_of(move, base) for move in moves]
    widths = [math.prod(shape) // sources.size for shape in shapes]
    rows.require_room(sources.size * sum(widths) // 4)
    firsts = [0, *accumulate(widths)]
    table = (*base, firsts[-1])

    def column(array: Array, i: int) -> Array:
        """Move `i`'s part of a table, in the move's own shape."""
        forks = shapes[i][: -len(base)]
        part = array[..., firsts[i] : firsts[i + 1]].reshape(*base, *forks)
        return part.transpose(*range(len(base), part.ndim), *range(len(base)))

    exists, keys = np.empty(table, bool), [np.empty(table, np.int64) for _ in packing.words]
    roads = np.full(table, -1, np.int32) if any(trail_of(m.to).network for m in moves) else None
    own_keys, priced = packing.pack(own), []
    for i, (move, shape) in enumerate(zip(moves, shapes, strict=True)):
        changed = {name: to for name, to in numbers_of(move.to).items() if to is not own[name]}
        mask = column(exists, i)
        mask[...] = _existence(move, packing.axes, changed, shape)
        for word, key in zip(keys, packing.moved(own_keys, own, changed), strict=True):
            column(word, i)[...] = key
        if roads is not None and trail_of(move.to).network:
            column(roads, i)[...] = trail_of(move.to).roads
        priced.append(costs(move, shape, mask.copy))
        rows.integral &= priced[-1][0].dtype.kind != "f"

    slots, prices = np.flatnonzero(exists), {price for _, *bounds in priced for price in bounds}
    weights: Any = float(min(prices, default=0))
    if len(prices) > 1:
        weights = np.empty(table)
        for i, (cost, *_) in enumerate(priced):
            column(weights, i)[...] = cost
        weights = weights.take(slots)
    numbers = np.array([rows.move(move.name) for move in moves], np.uint16).repeat(widths)
    counts = np.bincount(slots // max(1, table[-1]), minlength=sources.size)
    named = np.tile(numbers, sources.size).take(slots)
    chunk = Chunk(
        sources.ravel(), counts, slots, weights, named, None if roads is None else roads.take(slots)
    )
    return chunk, [word.take(slots) for word in keys]


def _shape_of(move: Move, base: tuple[int, ...]) -> tuple[int, ...]:
    """The states' shape, after a dimension for each time that roads were followed."""
    trail = trail_of(move.to)
    if not trail.forks.ndim:
        return base
    arrays: list[Any] = [move.when, move.cost, trail.roads, *numbers_of(move.to).values()]
    return (*np.broadcast_shapes(*(np.shape(array)[: -len(base)] for array in arrays)), *base)


def _existence(
    move: Move, axes: Axes, changed: dict[str, Array], shape: tuple[int, ...]
) -> Mask | bool:
    masks = conditions(move, shape)
    if (roads := trail_of(move.to).roads) is not None:
        masks.append(roads >= 0)
    wide = []
    for name, numbers in changed.items():
        span = axes[name].span
        fitting(move, name, numbers, shape)
        if span == axes[name].numbers:
            index = numbers - span.start if span.start else numbers
            masks.append(within(index, span.stop - span.start))
        else:
            masks.append(_on_wide_axis(move, axes[name]))
            wide.append(name)
    exists = all_of(masks) if masks else True
    for name in wide:
        too_far = (changed[name] >= LARGEST) | (changed[name] <= -LARGEST)
        if (too_far & exists).any():
            raise move.error(f"{name} reaches 2**62; explore() takes numbers of any size")
    return exists


def _on_wide_axis(move: Move, axis: Axis) -> Mask:
    """Where a move stays on an axis that goes on past the numbers that a state can hold."""
    numbers = exact_numbers(move.to, axis.name)
    if numbers.dtype == object:  # where a number is UNKNOWN, the move is ruled out otherwise
        numbers = np.where(unknown_in(numbers), axis.numbers.stop, numbers)
    inside: Mask = (numbers >= axis.numbers.start) & (numbers < axis.numbers.stop)
    return inside


def alike(fanouts: Array, room: int, pad: bool = False) -> Iterator[Array]:
    """Batches of places in `fanouts`, each of one fanout and with about `room` roads in all.

    So no row is padded, and time and memory follow the edges whatever the degrees. A few nodes
    are quicker in one batch, if the moves function lets us `pad`: ours use a road only via `to`.
    """
    if pad and len(fanouts) * fanouts.max() <= min(room, 2000):
        yield np.arange(len(fanouts))
        return
    order = fanouts.argsort(kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(fanouts[order])) + 1):
        size = max(1, room // max(1, int(fanouts[group[0]])))
        yield from (group[first : first + size] for first in range(0, len(group), size))


def compile_on_network(
    space: Product, name: str, successors: Successors, max_edges: int
) -> Compiled:
    """Every move from every state, where the axis `name` holds the nodes of a network."""
    axis, rows, packing = space.axes[name], EdgeBuilder(max_edges), Packing(space.axes)
    layers = space.size // axis.size
    check_size(space.size, -(-int(axis.network.fanouts.sum()) // axis.size), max_edges)
    others = Blocks(Axes.declare({**{n: a.numbers for n, a in space.axes.items()}, name: 1}))
    for nodes in alike(axis.network.fanouts, BLOCK // layers, is_ours(successors)):
        nodes = nodes.reshape([-1 if other == name else 1 for other in space.axes])
        roads = nodes.size * max(1, axis.network.fanouts[nodes].max())
        for window in others.windows(max(1, BLOCK // roads)):
            numbers = others.numbers_in(window) | {name: frozen(nodes + axis.numbers.start)}
            chunk, [ids] = expand(rows, packing, successors, numbers, space.find(numbers))
            rows.add(chunk._replace(targets=ids))
    return tuple(rows.names), rows.integral, rows.edges(space.size)
