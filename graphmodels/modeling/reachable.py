"""Run a moves function on only the states that the starts reach.

The states are expanded in *waves*: the starts, then the new states that those lead to, and so on.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import ModelError, TooLargeError
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.edge_builder import Chunk
from graphmodels.modeling.expansion import Expander, batches_by_fanout
from graphmodels.modeling.growth import Grower, GrowthLimits, Progress
from graphmodels.modeling.move import Successors
from graphmodels.modeling.numbering import Selector
from graphmodels.modeling.product_numbering import ProductNumbering
from graphmodels.modeling.reachable_numbering import ReachableNumbering

BATCH = 1 << 15  # states per call of the moves function
#: Even a wave of one state takes as long as a few thousand states do in a large wave. An endless
#: chain of states would thus take hours to reach `max_states`. To refuse it within a minute,
#: only one wave is allowed for this many of `max_states`.
_STATES_FOR_A_WAVE = 100
#: This many waves are allowed however low `max_states` is.
_WAVES_ALWAYS_ALLOWED = 10_000
_START_TOO_LARGE = "start: a number reaches 2**62; explore() takes numbers of any size"


class ModelGrower(Grower):
    """Calls the moves function on a whole wave at once."""

    numbering: ReachableNumbering
    advice = "A state takes 50 to 100 bytes"

    def __init__(
        self,
        axes: Axes,
        successors: Successors,
        *,
        goal: Selector,
        probes: int,
        limits: GrowthLimits,
        progress: Progress | None,
    ) -> None:
        super().__init__(limits, progress)
        self.numbering = ReachableNumbering(axes)
        self._expander = Expander(successors, self.numbering.packing, self.edges)
        self._goal = goal
        self._probes = probes
        self._waves = 0

    def add_starts(self, selector: Selector) -> Array:
        """Add all the states that a selector stands for, and return their ids.

        An axis is *open* if the selector gives it no value. For a predicate, all axes are open.
        """
        if isinstance(selector, Iterable) and not isinstance(selector, Mapping | str):
            no_ids = np.zeros(0, int)
            return np.unique(np.concatenate([no_ids, *map(self.add_starts, selector)]))
        values = selector if isinstance(selector, Mapping) else {}
        numbers = self._numbers_of_start(values)
        open_axes = Axes(
            {name: axis for name, axis in self.numbering.axes.items() if name not in numbers}
        )
        self._require_listable(open_axes)
        if open_axes:
            # A predicate chooses among the combinations of the open axes. Given values, all of the
            # combinations are starts, and the empty selector stands for all.
            among_open = {} if values else selector
            combinations = ProductNumbering(open_axes)
            numbers |= combinations.numbers(combinations.select(among_open, "start", self._probes))
        return np.unique(self.numbering.add(numbers))

    def _numbers_of_start(self, values: Mapping[str, object]) -> dict[str, Any]:
        axes = self.numbering.axes
        try:
            numbers = {name: axes[name]._number(value) for name, value in values.items()}
        except ModelError as error:
            raise ModelError(f"start: {error.cause}") from None
        if any(number not in axes[name]._span for name, number in numbers.items()):
            raise ModelError(_START_TOO_LARGE)
        return numbers

    def _require_listable(self, open_axes: Axes) -> None:
        count = math.prod(axis.size for axis in open_axes.values())
        if count > self.max_states:
            raise TooLargeError(
                f"start: it leaves {count:,} states to list: give every axis a value"
            )
        if any(axis._span != axis.numbers for axis in open_axes.values()):
            raise ModelError(_START_TOO_LARGE)

    def goals(self) -> Array:
        return self.numbering.select(self._goal, "goal", self._probes)

    def expand(self, wave: Array, distances: Floats, *, radius: float, stop_at_size: int) -> None:
        numbering = self.numbering
        has_radius = radius < np.inf
        while len(wave):
            self._count_wave()
            first_of_next_wave = numbering.size
            next_distances = []
            for batch in self._batches(wave):
                if numbering.size >= stop_at_size:
                    return
                first_new = numbering.size
                chunk = self._expand_batch(wave[batch])
                if has_radius:
                    new_ids = range(first_new, numbering.size)
                    next_distances.append(_arrival_costs(chunk, distances[batch], new_ids))
                self.progress(numbering.size)
            # New states get the next ids, so those found in this wave are consecutive.
            wave = np.arange(first_of_next_wave, numbering.size)
            if has_radius:
                distances = np.concatenate(next_distances)
                is_inside = distances <= radius
                wave = wave[is_inside]
                distances = distances[is_inside]

    def _count_wave(self) -> None:
        self._waves += 1
        max_waves = max(self.max_states // _STATES_FOR_A_WAVE, _WAVES_ALWAYS_ALLOWED)
        if self._waves > max_waves:
            raise TooLargeError(
                f"the states lie more than {self._waves - 1:,} moves deep: raise max_states= by "
                f"{_STATES_FOR_A_WAVE} for each further move, or use explore(), which suits "
                "narrow spaces"
            )

    def _batches(self, wave: Array) -> Iterator[Array | slice]:
        """Split a wave into what one call of the moves function takes, as indices into it."""
        node_axis = self.numbering.axes.network_axis
        if node_axis is None:
            return (slice(first, first + BATCH) for first in range(0, len(wave), BATCH))
        nodes = node_axis._index(self.numbering.numbers(wave)[node_axis.name])
        return batches_by_fanout(node_axis.network._fanouts[nodes], roads_in_batch=2 * BATCH)

    def _expand_batch(self, sources: Array) -> Chunk:
        """Add the edges out of some states, and number the new states that they lead to."""
        expansion = self._expander.expand(self.numbering.numbers(sources), sources)
        chunk = expansion.with_targets(self.numbering.table.add(expansion.target_keys))
        self.edges.add(chunk)
        return chunk


def _arrival_costs(chunk: Chunk, source_distances: Floats, new_ids: range) -> Floats:
    """Return the cost of some route to each new state.

    It need not be the least. It only decides which states wait for a later round.
    """
    offered = source_distances.repeat(chunk.counts) + chunk.costs
    leads_to_new = chunk.targets >= new_ids.start
    costs = np.empty(len(new_ids))
    costs[chunk.targets[leads_to_new] - new_ids.start] = offered[leads_to_new]
    return costs
