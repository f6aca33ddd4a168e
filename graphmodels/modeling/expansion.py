"""Run a moves function on any batch of states, and list the edges that exist."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Mask, frozen
from graphmodels.modeling.axes import LARGEST, Axes
from graphmodels.modeling.checks import all_of, check_size, conditions, costs, fitting
from graphmodels.modeling.dense import BLOCK, Compiled, windows
from graphmodels.modeling.lone import is_ours
from graphmodels.modeling.numbering import Product
from graphmodels.modeling.part import Packing
from graphmodels.modeling.rows import Chunk, Rows
from graphmodels.modeling.state import (
    Move,
    State,
    Successors,
    moves_of,
    numbers_of,
    trail_of,
    within,
)


def expand(
    rows: Rows, packing: Packing, successors: Successors, state: State, sources: Array
) -> tuple[Chunk, list[Array]]:
    """The edges out of a State, whose arrays broadcast to `sources`; and their targets' keys."""
    moves, base, own = moves_of(successors, state), sources.shape, numbers_of(state)
    shapes = [_shape_of(move, base) for move in moves]
    widths = [math.prod(shape) // sources.size for shape in shapes]
    rows.require_room(sources.size * sum(widths) // 4)
    table = (*base, sum(widths))

    def column(array: Array, i: int) -> Array:
        """Move `i`'s part of a table, in the move's own shape."""
        forks = shapes[i][: -len(base)]
        part = array[..., sum(widths[:i]) : sum(widths[: i + 1])].reshape(*base, *forks)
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
    owners = slots // max(1, table[-1])
    counts, named = (
        np.bincount(owners, minlength=sources.size),
        numbers.take(slots - owners * table[-1]),
    )
    chunk = Chunk(
        sources.ravel(), counts, slots, weights, named, None if roads is None else roads.take(slots)
    )
    return chunk, [word.take(slots) for word in keys]


def _shape_of(move: Move, base: tuple[int, ...]) -> tuple[int, ...]:
    """The states' shape, after a dimension for each time that roads were followed."""
    if not (trail := trail_of(move.to)).forks:
        return base
    arrays: list[Any] = [move.when, move.cost, trail.roads, *numbers_of(move.to).values()]
    return (*np.broadcast_shapes(*(np.shape(array)[: -len(base)] for array in arrays)), *base)


def _existence(
    move: Move, axes: Axes, changed: dict[str, Array], shape: tuple[int, ...]
) -> Mask | bool:
    masks = conditions(move, shape)
    if (roads := trail_of(move.to).roads) is not None:
        masks.append(roads >= 0)
    for name, numbers in changed.items():
        span = axes[name].span
        fitting(move, name, numbers, shape)
        if span != axes[name].numbers and (abs(numbers) >= LARGEST).any():
            raise move.error(f"{name} reaches 2**62; explore() takes numbers of any size")
        masks.append(
            within(numbers - span.start if span.start else numbers, span.stop - span.start)
        )
    return all_of(masks) if masks else True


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
    axis, rows, packing = space.axes[name], Rows(max_edges), Packing(space.axes)
    layers = space.size // axis.size
    check_size(space.size, -(-int(axis.network.fanouts.sum()) // axis.size), max_edges)
    others = Product.declare({**{n: other.numbers for n, other in space.axes.items()}, name: 1})
    for nodes in alike(axis.network.fanouts, BLOCK // layers, is_ours(successors)):
        nodes = nodes.reshape([-1 if other == name else 1 for other in space.axes])
        for window in windows(
            others, max(1, BLOCK // nodes.size // max(1, axis.network.fanouts[nodes].max()))
        ):
            numbers = numbers_of(others.box(window)) | {name: frozen(nodes + axis.numbers.start)}
            state = State(space.axes, numbers)
            chunk, [ids] = expand(rows, packing, successors, state, space.find(numbers))
            rows.add(chunk._replace(targets=ids))
    return tuple(rows.names), rows.integral, rows.edges(space.size)
