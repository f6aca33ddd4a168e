"""Grow a graph by whole blocks of states, where waves would take many calls of the moves function.

A call takes about as long for one state as for a thousand, so a corridor is slow to follow by
waves. Here the function runs on every state of the blocks that the waiting states lie in, and
csgraph finds which of those they reach. Only these join the graph. `block_shape` says what a block
is, and `block_cells` holds its states.

The function thus runs on states that no start reaches. If it fails there, loops over them, or does
not work entry by entry, blocks are given up, and waves find out whether the model is at fault.
"""

from __future__ import annotations

import math

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.block_cells import BlockCells, CellMoves
from graphmodels.modeling.block_shape import block_widths
from graphmodels.modeling.edge_builder import Chunk
from graphmodels.modeling.expansion import Expander
from graphmodels.modeling.found_states import FoundStates, is_within
from graphmodels.modeling.frontier import NO_STATE
from graphmodels.modeling.heuristics import Heuristic, estimates_of
from graphmodels.modeling.line_count import LineCounter, TooManyLines
from graphmodels.modeling.move import Move, moves_of
from graphmodels.modeling.reachable_numbering import ReachableNumbering
from graphmodels.modeling.shapes import entry_by_entry
from graphmodels.modeling.state import State, flat_state

# These numbers decide the speed, and never a result. Work is counted and not timed, so that a model
# always gives the same graph. Its unit is the time that one state takes in a large wave.

_WORK_OF_A_WAVE = 1000
_WORK_OF_A_CALL_ON_BLOCKS = 1500
_WORK_OF_A_CELL = 0.08
_WORK_OF_A_KEPT_CELL = 0.4
#: Blocks may waste this much work before they pause, and may save up this much to waste later.
_FIRST_CREDIT = 10_000
_MOST_CREDIT = 100_000
#: Blocks are first tried after this many waves. Each pause is twice as long as the one before.
_FIRST_PAUSE = 12

#: One call may reach past the radius until it has added this share of the states.
_SHARE_PAST_THE_RADIUS = 1 / 2
#: The most cells × moves in one call, unless a single block has more.
_SLOTS_IN_A_CALL = 1 << 19
#: On blocks, the moves function may run this many times the lines that it runs on one state.
_ALLOWANCE_FOR_LINES = 4


class BlockExpander:
    """Expands blocks, and keeps account of whether that is less work than waves."""

    def __init__(
        self,
        expander: Expander,
        numbering: ReachableNumbering,
        found: FoundStates,
        *,
        heuristic: Heuristic | None,
        is_allowed: bool,
    ) -> None:
        self._expander = expander
        self._numbering = numbering
        self._found = found
        self._heuristic = heuristic
        self._is_allowed = is_allowed
        self.were_used = False
        self._widths: dict[str, int] | None = None
        self._size_when_shaped = 0
        self._moves_of_a_state = 0
        self._most_lines = 0
        self._pause = _FIRST_PAUSE
        self._waves_to_wait = _FIRST_PAUSE
        self._credit = float(_FIRST_CREDIT)
        #: How many states a wave would have had in place of the last call.
        self._wave_size = 1

    def expand(
        self, waiting: Array, *, radius: float, bound: float, room: int, only_one: bool
    ) -> Chunk | None:
        """Expand the blocks of some of the waiting states, or return None if a wave is better.

        The cells within `radius` are expanded, and perhaps others within `bound`. `room` is how
        many states may be new. With `only_one`, the most promising block is taken alone.
        """
        self._waves_to_wait -= 1
        if not self._is_allowed or self._waves_to_wait >= 0:
            return None
        try:
            with np.errstate(all="ignore"):
                cells = self._cells_around(waiting, room, only_one=only_one)
                if cells is None:
                    self._begin_pause()
                    return None
                state = State(self._numbering.axes, cells.numbers)
                moves = self._moves_of(state, LineCounter(self._most_lines))
                table = CellMoves(cells, moves)
                if self._heuristic is None:
                    arrivals = self._arrivals(cells, table, radius=radius, bound=bound)
                else:
                    arrivals = self._guided_arrivals(cells, table, self._heuristic, radius=radius)
        except (GraphModelsError, TooManyLines, SystemExit):
            self._is_allowed = False
            return None
        self.were_used = True
        self._expander.builder.costs_are_whole &= table.costs_are_whole
        chunk = self._reached_edges(cells, table, arrivals, self._expander.move_numbers(moves))
        self._wave_size = len(waiting)
        self._credit -= _WORK_OF_A_CALL_ON_BLOCKS + cells.count * _WORK_OF_A_CELL
        self._credit -= len(chunk.sources) * _WORK_OF_A_KEPT_CELL
        return chunk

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

    def _cells_around(self, waiting: Array, room: int, *, only_one: bool) -> BlockCells | None:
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
        most_blocks = 1 if only_one else max(1, most_cells // volume)
        return BlockCells(self._numbering, self._widths, by_priority, most_blocks)

    def _choose_widths(self) -> None:
        size = self._numbering.size
        self._widths = block_widths(self._numbering, self._expander.builder.chunks)
        self._size_when_shaped = size

    def _try_on_reached_state(self, ids: Array) -> None:
        """Learn how many moves the function gives, and how many lines it runs."""
        state = flat_state(self._numbering.axes, self._numbering.numbers(ids))
        counter = LineCounter()
        self._moves_of_a_state = max(1, len(self._moves_of(state, counter)))
        self._most_lines = counter.lines * _ALLOWANCE_FOR_LINES

    def _moves_of(self, state: State, counter: LineCounter) -> list[Move]:
        return counter.call(entry_by_entry, moves_of, self._expander.successors, state)

    def _arrivals(
        self, cells: BlockCells, table: CellMoves, *, radius: float, bound: float
    ) -> Floats:
        """Return the cost of reaching each cell that is to be expanded, and inf for the others."""
        arrivals = table.arrivals(self._found.arrivals[cells.entries], bound)
        reached = np.flatnonzero(arrivals < np.inf)
        # To go past the radius spares a later visit, but must not multiply a small graph.
        most_cells = int(self._numbering.size * _SHARE_PAST_THE_RADIUS)
        if len(reached) > most_cells and radius < np.inf:
            farthest = max(radius, np.partition(arrivals[reached], most_cells)[most_cells])
            arrivals[arrivals > farthest] = np.inf
        return arrivals

    def _guided_arrivals(
        self, cells: BlockCells, table: CellMoves, heuristic: Heuristic, *, radius: float
    ) -> Floats:
        """Return the same, where a cell's arrival plus its estimate must be within the radius."""
        entry_arrivals = self._found.arrivals[cells.entries]
        arrivals = table.arrivals(entry_arrivals, radius)
        reached = np.flatnonzero(arrivals < np.inf)
        numbering = ReachableNumbering(self._numbering.axes)
        ids = numbering.table.add(cells.keys_of(reached))
        totals = arrivals[reached] + estimates_of(numbering, heuristic, ids).lowest
        # An inconsistent heuristic can put a cell inside the radius, but not the way to it.
        return table.arrivals(entry_arrivals, radius, avoiding=reached[~is_within(totals, radius)])

    def _reached_edges(
        self, cells: BlockCells, table: CellMoves, arrivals: Floats, move_numbers: Array
    ) -> Chunk:
        """Number the cells that are reached, and return the edges of those that are unexpanded."""
        found = self._found
        reached = np.flatnonzero(arrivals < np.inf)
        ids = self._numbering.table.add(cells.keys_of(reached))
        found.extend_to(self._numbering.size)
        id_of_cell = np.full(cells.count + 1, NO_STATE, np.int32)
        id_of_cell[reached] = ids

        is_unexpanded = ~found.is_expanded[ids]
        source_cells = reached[is_unexpanded]
        sources = ids[is_unexpanded]
        found.arrivals[sources] = arrivals[source_cells]

        edges = table.leaving(source_cells)
        targets = id_of_cell.take(edges.targets)
        elsewhere = np.flatnonzero(targets == NO_STATE)
        keys = table.target_keys(edges.sources[elsewhere], edges.columns[elsewhere])
        targets[elsewhere] = self._numbering.table.add(keys)
        chunk = Chunk(sources, edges.counts, targets, edges.costs, move_numbers.take(edges.columns))

        costs = np.broadcast_to(edges.costs, targets.shape)[elsewhere]
        found.extend_to(self._numbering.size)
        found.note_routes(targets[elsewhere], arrivals[edges.sources[elsewhere]], costs)
        return chunk
