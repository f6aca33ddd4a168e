"""Choose the shape of the blocks by which a graph grows, from the moves that it has so far.

A *block* is a box in the space of the axes. It has a *width* on each axis, and the space is cut
into such boxes from each axis's first value on. An axis that moves often change, such as `row`,
gets a large width. One that they seldom change, such as the keys that are held, gets a width of 1.
So a block is a tile of a large grid, or a whole layer of a small one. Layers that are entered one
after another, like the floors of a tower, share a block if there is room.
"""

from __future__ import annotations

import math

import numpy as np

from graphmodels.arrays import Array
from graphmodels.modeling.edge_builder import Chunk
from graphmodels.modeling.reachable_numbering import ReachableNumbering
from graphmodels.modeling.single_state import sample

# These numbers decide the speed, and never a result.

_EDGES_SAMPLED = 2000
_STATES_SAMPLED = 4000
#: An axis gets a large width if at least this share of the moves change it.
_OFTEN = 0.05
#: Blocks are of no use unless this share of the moves stay inside theirs.
_LEAST_SHARE_INSIDE = 0.8
#: A tile has this share of the states so far. It is small, since many tiles lie on the frontier.
_SHARE_FOR_A_TILE = 1 / 256
#: A run of layers, or a stretch of a corridor, has a larger share, since few lie on the frontier.
_SHARE_FOR_A_RUN = 1 / 2
#: A space is a corridor if only one of the axes that moves often change is longer than this.
_WIDEST_CORRIDOR = 64
_SMALLEST_BLOCK = 1 << 10
_LARGEST_BLOCK = 1 << 17
#: A whole layer is one block, even if it is this many times as large as a tile.
_ALLOWANCE_FOR_A_LAYER = 16


def block_widths(numbering: ReachableNumbering, chunks: list[Chunk]) -> dict[str, int] | None:
    """Return each axis's width, or None if no blocks would help."""
    steps = _latest_steps(numbering, chunks)
    if steps is None:
        return None
    sizes = {name: axis._span.stop - axis._span.start for name, axis in numbering.axes.items()}
    often_changed = [name for name, step in steps.items() if np.mean(step > 0) >= _OFTEN]
    if not often_changed:
        return None
    layer = {name: sizes[name] for name in often_changed}
    widths = dict.fromkeys(sizes, 1) | _large_widths(numbering, sizes, layer)
    if _share_inside(steps, widths, sizes) < _LEAST_SHARE_INSIDE:
        return None
    return widths


def _large_widths(
    numbering: ReachableNumbering, sizes: dict[str, int], layer: dict[str, int]
) -> dict[str, int]:
    """Return the widths of a run of whole layers, a stretch of a corridor, or else a tile.

    `sizes` has the size of every axis, and `layer` that of each axis that moves often change.
    """
    tile_volume = np.clip(numbering.size * _SHARE_FOR_A_TILE, _SMALLEST_BLOCK, _LARGEST_BLOCK)
    run_volume = np.clip(numbering.size * _SHARE_FOR_A_RUN, _SMALLEST_BLOCK, _LARGEST_BLOCK)

    layer_volume = math.prod(layer.values())
    layer_fits_in_block = layer_volume <= _ALLOWANCE_FOR_A_LAYER * tile_volume
    if layer_fits_in_block:
        counters = {name: sizes[name] for name in _counting_axes(numbering) if name not in layer}
        layers_in_a_run = run_volume / layer_volume
        return layer | _fair_widths(counters, layers_in_a_run)

    long_axes = [name for name, size in layer.items() if size > _WIDEST_CORRIDOR]
    is_corridor = len(long_axes) == 1
    return _fair_widths(layer, run_volume if is_corridor else tile_volume)


def _share_inside(steps: dict[str, Array], widths: dict[str, int], sizes: dict[str, int]) -> float:
    """Return the share of such steps that can be expected to stay inside their blocks."""
    # A step of length s leaves a block of width w from s of its w positions.
    chances_to_stay = [
        np.maximum(0, 1 - steps[name] / width)
        for name, width in widths.items()
        if width < sizes[name]
    ]
    return float(np.mean(np.prod(chances_to_stay, axis=0)))


def _fair_widths(sizes: dict[str, int], volume: float) -> dict[str, int]:
    """Share a volume among some axes, and cut each into parts of equal width."""
    widths: dict[str, int] = {}
    # The short axes come first, so that the long ones share what those leave of the volume.
    for name in sorted(sizes, key=sizes.__getitem__):
        volume_left = volume / math.prod(widths.values())
        axes_left = len(sizes) - len(widths)
        fair_width = max(1, int(volume_left ** (1 / axes_left)))
        part_count = _divided_up(sizes[name], fair_width)
        widths[name] = _divided_up(sizes[name], part_count)
    return widths


def _divided_up(number: int, divisor: int) -> int:
    """Divide and round up. An axis may be too large for `math.ceil` of a float to be exact."""
    return -(-number // divisor)


def _counting_axes(numbering: ReachableNumbering) -> list[str]:
    """Return the axes on which the states so far hold several values, with no gap between them."""
    some_states = np.linspace(0, numbering.size - 1, _STATES_SAMPLED).astype(np.int64)
    names = []
    for name, numbers in numbering.numbers(some_states).items():
        values = np.unique(numbers)
        if len(values) > 1 and values[-1] - values[0] == len(values) - 1:
            names.append(name)
    return names


def _latest_steps(numbering: ReachableNumbering, chunks: list[Chunk]) -> dict[str, Array] | None:
    """Return how far some of the latest edges move along each axis, or None if there are none."""
    sources = []
    targets = []
    count = 0
    for chunk in reversed(chunks):
        # A regular step could meet the same move in every row.
        edges = np.array(sample(len(chunk.targets), _EDGES_SAMPLED), int)
        row_ends = chunk.counts.cumsum()
        rows = row_ends.searchsorted(edges, side="right")
        sources.append(chunk.sources[rows])
        targets.append(chunk.targets[edges])
        count += len(targets[-1])
        if count >= _EDGES_SAMPLED:
            break
    if not count:
        return None
    before = numbering.numbers(np.concatenate(sources))
    after = numbering.numbers(np.concatenate(targets))
    return {name: np.abs(after[name] - before[name]) for name in numbering.axes}
