"""Run a moves function on only the states that the starts reach."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import ModelError, TooLargeError
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.expansion import alike, expand
from graphmodels.modeling.growth import Grower, Progress
from graphmodels.modeling.move import Successors
from graphmodels.modeling.numbering import Product, Selector
from graphmodels.modeling.reachable_numbering import Part

BATCH = 1 << 15  # states per call of the moves function
#: A call takes as long as some thousand states do. So that an endless corridor is refused in
#: a minute and not in hours, each wave counts for this many against the limit.
WAVE = 100


class Reach(Grower):
    numbering: Part
    advice = "A state takes 50 to 100 bytes"

    def __init__(
        self,
        axes: Axes,
        successors: Successors,
        goal: Selector,
        probes: int,
        limits: tuple[int, int],
        progress: Progress | None,
    ) -> None:
        super().__init__(*limits, progress)
        self.numbering, self.successors, self.goal, self.probes = (
            Part(axes),
            successors,
            goal,
            probes,
        )
        self.network, self.waves = axes.network_axis, 0

    def add(self, numbers: Mapping[str, Array]) -> Array:
        keys, _ = self.numbering.packing.flat(numbers)
        return self.numbering.add(keys)

    def starts(self, selector: Selector) -> Array:
        """Add the states that a selector stands for. The axes that it leaves open are listed."""
        axes = self.numbering.axes
        if isinstance(selector, Iterable) and not isinstance(selector, Mapping | str):
            return np.unique(np.concatenate([np.zeros(0, int), *map(self.starts, selector)]))
        given = selector if isinstance(selector, Mapping) else {}
        try:
            fixed: dict[str, Any] = {
                name: axes[name].number(value) for name, value in given.items()
            }
        except ModelError as error:
            raise ModelError(f"start: {error.cause}") from None
        if any(number not in axes[name].span for name, number in fixed.items()):
            raise ModelError("start: a number reaches 2**62; explore() takes numbers of any size")
        open_axes = Axes({name: axis for name, axis in axes.items() if name not in fixed})
        if (count := math.prod(axis.size for axis in open_axes.values())) > self.max_states:
            raise TooLargeError(
                f"start: it leaves {count:,} states to list: give every axis a value"
            )
        if any(axis.span != axis.numbers for axis in open_axes.values()):
            raise ModelError("start: a number reaches 2**62; explore() takes numbers of any size")
        if open_axes:
            space = Product(open_axes)
            fixed |= space.numbers(space.select({} if given else selector, "start", self.probes))
        return np.unique(self.add(fixed))

    def goals(self) -> Array:
        return self.numbering.select(self.goal, "goal", self.probes)

    def expand(self, wave: Array, costs: Floats, radius: float, most: int) -> None:
        part = self.numbering
        while len(wave):
            self.waves += 1
            if self.waves * WAVE > max(self.max_states, 1_000_000):
                raise TooLargeError(
                    f"the states lie more than {self.waves - 1:,} moves deep: raise max_states= by "
                    f"{WAVE} for each further move, or use explore(), which suits narrow spaces"
                )
            before, found = part.size, []
            for places in self._batches(wave):
                if part.size >= most:
                    return
                known, ids = part.size, wave[places]
                numbers = part.numbers(ids)
                chunk, keys = expand(self.rows, part.packing, self.successors, numbers, ids)
                self.rows.add(chunk := chunk._replace(targets=part.add(keys)))
                if radius < np.inf:
                    offered, new = (
                        costs[places].repeat(chunk.counts) + chunk.costs,
                        chunk.targets >= known,
                    )
                    found.append(np.empty(part.size - known))
                    found[-1][chunk.targets[new] - known] = offered[new]
                self.progress(part.size)
            wave = np.arange(before, part.size)
            if found:
                costs = np.concatenate(found)
                wave, costs = wave[costs <= radius], costs[costs <= radius]

    def _batches(self, wave: Array) -> Iterator[Array | slice]:
        if self.network is None:
            return (slice(first, first + BATCH) for first in range(0, len(wave), BATCH))
        nodes = self.network.index(self.numbering.numbers(wave)[self.network.name])
        return alike(self.network.network.fanouts[nodes], 2 * BATCH)
