"""Grow a graph by whole blocks of states, where waves would take many calls of the moves function.

A call takes about as long for one state as for a thousand, so a corridor is slow to follow by
waves. Here the function runs on every state of the blocks that the waiting states lie in, and
csgraph finds which of those they reach. Only these join the graph. See `block_shape` for blocks.

The function thus runs on states that no start reaches. If it fails there, or does not work entry by
entry, blocks are given up, and waves find out whether the model is at fault.

A *cell* is a state of the blocks in hand. Cells are numbered from 0, block by block.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, frozen
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.block_shape import block_widths
from graphmodels.modeling.edge_builder import Chunk
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.expansion import Expander, Slots
from graphmodels.modeling.found_states import FoundStates
from graphmodels.modeling.move import Move, moves_of
from graphmodels.modeling.reachable_numbering import ReachableNumbering
from graphmodels.modeling.shapes import entry_by_entry
from graphmodels.modeling.shortest_paths import distances_from
from graphmodels.modeling.state import State, flat_state, numbers_of, within

# These numbers decide the speed, and never a result. Work is counted and not timed, so that a model
# always gives the same graph. Its unit is the time that one state takes in a large wave.

_WORK_OF_A_WAVE = 600
_WORK_OF_A_CALL_ON_BLOCKS = 1500
_WORK_OF_A_CELL = 0.15
_WORK_OF_A_KEPT_CELL = 0.5
#: Blocks may waste this much work before they pause, and may save up this much to waste later.
_FIRST_CREDIT = 10_000
_MOST_CREDIT = 100_000
#: Blocks are first tried after this many waves. Each pause is twice as long as the one before.
_FIRST_PAUSE = 12

#: A block has this share of the states so far, within these limits.
_SHARE_FOR_A_BLOCK = 1 / 8
_SMALLEST_BLOCK = 1 << 12
_LARGEST_BLOCK = 1 << 16
#: With a heuristic, the states that are needed lie in a narrow band.
_SMALLEST_GUIDED_BLOCK = 1 << 10
#: The most cells × moves in one call, unless a single block has more.
_SLOTS_IN_A_CALL = 1 << 18


class BlockEdges(NamedTuple):
    """The edges out of the cells that were reached and not expanded before."""

    edges: Chunk
    #: The new states from this id on were found by those edges. Those before it are their sources.
    first_outside: int


class BlockExpander:
    """Expands blocks, and keeps account of whether that is less work than waves."""

    def __init__(
        self,
        expander: Expander,
        numbering: ReachableNumbering,
        found: FoundStates,
        *,
        is_allowed: bool,
    ) -> None:
        self._expander = expander
        self._numbering = numbering
        self._found = found
        self._is_allowed = is_allowed
        self.were_used = False
        self._widths: dict[str, int] | None = None
        self._size_when_shaped = 0
        self._moves_of_a_state = 0
        self._pause = _FIRST_PAUSE
        self._waves_to_wait = _FIRST_PAUSE
        self._credit = float(_FIRST_CREDIT)
        #: How many states a wave would have had in place of the last call.
        self._wave_size = 1

    def expand(self, waiting: Array, *, bound: float, room: int) -> BlockEdges | None:
        """Expand the blocks of some of the waiting states, or return None if a wave is better.

        No cell that is farther than `bound` is expanded, and `room` is how many states may be new.
        """
        self._waves_to_wait -= 1
        if not self._is_allowed or self._waves_to_wait >= 0:
            return None
        try:
            with np.errstate(all="ignore"):
                cells = self._cells_around(waiting, room)
                if cells is None:
                    self._begin_pause()
                    return None
                state = State(self._numbering.axes, cells.numbers)
                moves = entry_by_entry(moves_of, self._expander.successors, state)
                slots = self._expander.slots(moves, state, cells.shape)
        except GraphModelsError:
            self._is_allowed = False
            return None
        self.were_used = True
        edges = self._reached_edges(cells, slots, cells.targets(moves, slots), bound)
        self._wave_size = len(cells.entries)
        self._credit -= _WORK_OF_A_CALL_ON_BLOCKS + cells.count * _WORK_OF_A_CELL
        self._credit -= len(edges.edges.sources) * _WORK_OF_A_KEPT_CELL
        return edges

    def count_useful(self, state_count: int) -> None:
        """Hear how many of the states that were just expanded waves would have expanded too."""
        work_of_waves = state_count * (1 + _WORK_OF_A_WAVE / self._wave_size)
        self._credit = min(self._credit + work_of_waves, _MOST_CREDIT)
        if self._credit < 0:
            self._begin_pause()

    def _begin_pause(self) -> None:
        self._pause *= 2
        self._waves_to_wait = self._pause
        self._credit = 0
        self._widths = None

    def _cells_around(self, waiting: Array, room: int) -> _Cells | None:
        """Return the blocks of the most promising of these states, or None if none would help."""
        size = self._numbering.size
        if self._widths is None or size >= 2 * self._size_when_shaped:
            self._choose_widths()
        if self._widths is None:
            return None
        volume = math.prod(self._widths.values())
        if volume > room:
            return None
        if not self._moves_of_a_state:
            self._try_on_reached_state(waiting[:1])
        most_cells = min(_SLOTS_IN_A_CALL // self._moves_of_a_state, size, room)
        by_priority = waiting[self._found.priorities(waiting).argsort(kind="stable")]
        return _Cells(self._numbering, self._widths, by_priority, max(1, most_cells // volume))

    def _choose_widths(self) -> None:
        size = self._numbering.size
        smallest = _SMALLEST_GUIDED_BLOCK if self._found.is_guided else _SMALLEST_BLOCK
        volume = min(max(smallest, int(size * _SHARE_FOR_A_BLOCK)), _LARGEST_BLOCK)
        self._widths = block_widths(self._numbering, self._expander.builder.chunks, volume)
        self._size_when_shaped = size

    def _try_on_reached_state(self, ids: Array) -> None:
        """Raise if the function looks across states, as ``while mask.any():`` does.

        On a state that no start reaches, such a loop may never end.
        """
        state = flat_state(self._numbering.axes, self._numbering.numbers(ids))
        moves = entry_by_entry(moves_of, self._expander.successors, state)
        self._moves_of_a_state = max(1, len(moves))

    def _reached_edges(
        self, cells: _Cells, slots: Slots, target_cells: Array, bound: float
    ) -> BlockEdges:
        """Number the cells that are reached, and return the edges of those that are unexpanded."""
        numbering = self._numbering
        found = self._found
        arrivals = _arrivals(cells, slots, target_cells, found.arrivals[cells.entries], bound)
        reached = np.flatnonzero(arrivals < np.inf)
        ids = numbering.table.add([word.take(reached) for word in cells.state_keys()])
        first_outside = numbering.size
        found.extend_to(first_outside)
        id_of_cell = np.full(cells.count + 1, -1, np.int32)
        id_of_cell[reached] = ids

        is_unexpanded = ~found.is_expanded[ids]
        source_cells = reached[is_unexpanded]
        sources = ids[is_unexpanded]
        found.arrivals[sources] = arrivals[source_cells]

        counts, columns, positions = slots.existing(source_cells)
        targets = id_of_cell.take(target_cells.take(positions))
        leaving = np.flatnonzero(targets < 0)
        targets[leaving] = numbering.table.add(slots.target_keys_at(positions[leaving]))
        edges = Chunk(sources, counts, targets, slots.costs_at(positions), slots.moves[columns])
        return BlockEdges(edges, first_outside)


class _Cells:
    """Some blocks, as compact arrays: a dimension for the blocks, and one for each wide axis."""

    def __init__(
        self,
        numbering: ReachableNumbering,
        widths: dict[str, int],
        candidates: Array,
        most_blocks: int,
    ) -> None:
        """Take the blocks of the first `candidates`, which are ids."""
        self._numbering = numbering
        self._widths = widths
        axes = numbering.axes
        held = numbering.numbers(candidates)
        corners = {
            name: held[name] - (held[name] - axes[name]._span.start) % width
            for name, width in widths.items()
        }
        block_of, openers = _first_blocks(numbering, corners, most_blocks)
        is_entry = block_of < len(openers)

        wide_axes = [name for name, width in widths.items() if width > 1]
        self.shape = (len(openers), *(widths[name] for name in wide_axes))
        self.count = math.prod(self.shape)
        self._volume = self.count // len(openers)
        self._strides = dict.fromkeys(widths, 0)
        self._corners = {}
        self.numbers = {}
        for name, width in widths.items():
            self._corners[name] = self._along(0, _without_repeats(corners[name][openers]))
            self.numbers[name] = self._corners[name]
            if width > 1:
                dimension = 1 + wide_axes.index(name)
                self._strides[name] = math.prod(self.shape[dimension + 1 :])
                numbers = self._corners[name] + self._along(dimension, np.arange(width))
                # The last block may go past the axis. No move leads there, so any number will do.
                self.numbers[name] = np.minimum(numbers, axes[name]._span[-1])
            frozen(self.numbers[name])

        #: The ids of the candidates that lie in these blocks, and their cells.
        self.entries = candidates[is_entry]
        offsets = sum((held[name] - corners[name]) * self._strides[name] for name in widths)
        self.entry_cells = (block_of * self._volume + offsets)[is_entry]

    def _along(self, dimension: int, values: Array) -> Array:
        shape = [1] * len(self.shape)
        shape[dimension] = -1
        return values.reshape(shape)

    def state_keys(self) -> list[Array]:
        """Return the key of each cell."""
        words = self._numbering.packing.pack(self.numbers)
        return [np.broadcast_to(word, self.shape).ravel() for word in words]

    def targets(self, moves: list[Move], slots: Slots) -> Array:
        """Return the cell that each slot leads to, or `count` if it leads to none in its block."""
        sink = self.count
        targets = np.empty((*self.shape, len(moves)), np.int32)
        first_cells = self._along(0, np.arange(0, self.count, self._volume, dtype=np.int32))
        for column, move in enumerate(moves):
            # A cell is a sum with a term for each axis. A term that is off its block is too large.
            terms = [first_cells]
            for name, numbers in numbers_of(move.to).items():
                offsets = numbers - self._corners[name]
                is_inside = within(offsets, self._widths[name])
                term = np.where(is_inside, offsets * self._strides[name], sink)
                terms.append(term.astype(np.int32))
            targets[..., column] = sum(sorted(terms, key=np.size))
        targets = targets.reshape(slots.exists.shape)
        targets += ~slots.exists * np.int32(sink)
        return np.minimum(targets, sink, out=targets)


def _first_blocks(
    numbering: ReachableNumbering, corners: dict[str, Array], most_blocks: int
) -> tuple[Array, Array]:
    """Number the blocks with these corners in the order in which they first occur.

    Return the number for each position, and the first position of each of the first blocks.
    """
    blocks = ReachableNumbering(numbering.axes)
    _, openers, block_of = np.unique(blocks.add(corners), return_index=True, return_inverse=True)
    in_order = openers.argsort()
    return in_order.argsort()[block_of], openers[in_order[:most_blocks]]


def _without_repeats(values: Array) -> Array:
    """Return one entry for all, if they are equal. What depends on it is then computed once."""
    return values[:1] if (values == values[0]).all() else values


def _arrivals(
    cells: _Cells, slots: Slots, target_cells: Array, entry_arrivals: Floats, bound: float
) -> Floats:
    """Ask csgraph for the cost of reaching each cell by way of the entries, up to a bound."""
    # After the cells come the sink, which has no edges, and a root that leads to each entry.
    width = len(slots.moves)
    slot_count = target_cells.size
    indptr = np.arange(cells.count + 3, dtype=np.int32) * width
    indptr[-2:] = slot_count, slot_count + len(cells.entries)
    targets = np.concatenate([target_cells.ravel(), cells.entry_cells], dtype=np.int32)
    weights = np.empty(len(targets))
    weights[:slot_count] = np.ravel(slots.costs)
    weights[slot_count:] = entry_arrivals
    root = np.array([cells.count + 1])
    return distances_from(as_matrix(weights, targets, indptr), root, limit=bound)[: cells.count]
