"""The ways to lay out all states of a dense space for a model's code, from the fastest on.

*Compact* arrays have a dimension for each axis, and only broadcast to all states. They are the
fastest, but suit only code that works entry by entry. *Flat* arrays have one entry for each state,
as in a reachable graph, so any numpy code means the same in both kinds of graph. With 2 rows and
3 columns, compact `row` and `col` have the shapes (2, 1) and (1, 3). Flat ones both have (6,).

A large space is cut into *blocks*, and the code is called once for each. A `Tiling` is one choice
of blocks and of shapes. We cannot know which one suits the code, so they are tried in turn.
"""

from __future__ import annotations

import math
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, TypeVar

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.integers import INT64_MAX
from graphmodels.modeling.shapes import entry_by_entry, may_be_about_shapes
from graphmodels.modeling.state import FEW, State, flat_state, shared_state

T = TypeVar("T")
#: The states of one block, as a slice along each dimension of a table.
Window = tuple[slice, ...]

BLOCK = 3 << 16  # states per call of the successor function, so that its arrays stay in the cache


class Tiling(NamedTuple):
    """States that together cover a table of some `shape`, each with its window in that table."""

    shape: tuple[int, ...]
    tiles: Iterable[tuple[Window, State]]
    #: Whether code that depends on the shape of their arrays must be turned away.
    entry_by_entry_only: bool = False

    def call(self, function: Callable[..., T], *args: Any) -> T:
        if self.entry_by_entry_only:
            return entry_by_entry(function, *args)
        return function(*args)


class Blocks:
    """All combinations of some axes' values, in C order."""

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.shape = tuple(axis.size for axis in axes.values())
        self.size = math.prod(self.shape)

    def run(self, fill: Callable[[Tiling], T], *, block: int = BLOCK, compact: bool = True) -> T:
        """Call `fill` on each tiling in turn, until one suits the model's code."""
        errors = []
        for tiling in self._tilings(block, compact=compact):
            try:
                return fill(tiling)
            except ModelError as error:
                if not may_be_about_shapes(error):
                    raise
                # Its traceback would keep this attempt's arrays in memory during the next ones.
                traceback.clear_frames(error.__traceback__)
                errors.append(error)
        # Full arrays suit the most code, so their error is the least likely to mislead.
        *_, error_on_full_arrays, _last_error = errors
        raise error_on_full_arrays

    def _tilings(self, block: int, *, compact: bool) -> Iterator[Tiling]:
        """Yield the tilings to try. `run` relies on the full arrays being the last but one."""
        if self.size < min(FEW, block):
            yield self._shared_tiling
        else:
            if compact:
                yield Tiling(self.shape, self._compact(block), entry_by_entry_only=True)
            yield Tiling((self.size,), self._flat(block))
        # The code may use an array of its own that has the whole space's shape, and so fits no
        # block. The remaining tilings therefore give it all states in one call.
        yield Tiling(self.shape, self._compact(self.size), entry_by_entry_only=True)
        yield Tiling(self.shape, self._full())
        # The code may even need compact shapes, and not work entry by entry. As a last resort that
        # is allowed, and only the audit can tell whether the result is right.
        yield Tiling(self.shape, self._compact(self.size))

    @cached_property
    def _shared_tiling(self) -> Tiling:
        """One flat State for a small space.

        Every model on these axes gets it, and with it the steps that it has worked out.
        """
        state = shared_state(self.axes, self._flat_numbers(np.arange(self.size)))
        everything = (slice(None),)
        return Tiling((self.size,), [(everything, state)])

    def _compact(self, block: int) -> Iterator[tuple[Window, State]]:
        for window in self.windows(block):
            yield window, State(self.axes, self.numbers_in(window))

    def _flat(self, block: int) -> Iterator[tuple[Window, State]]:
        for first in range(0, self.size, block):
            end = min(first + block, self.size)
            window = (slice(first, end),)
            yield window, self.states_at(np.arange(first, end))

    def _full(self) -> Iterator[tuple[Window, State]]:
        """Yield one State whose arrays all have the whole space's shape."""
        window = (slice(None),) * len(self.shape)
        compact = self.numbers_in(window)
        numbers = {name: np.broadcast_to(array, self.shape) for name, array in compact.items()}
        yield window, flat_state(self.axes, numbers)

    def states_at(self, positions: Array) -> State:
        """Return one flat State for the combinations at some positions in their order."""
        return flat_state(self.axes, self._flat_numbers(positions))

    def _flat_numbers(self, positions: Array) -> dict[str, Array]:
        self._require_int64()
        indices = np.unravel_index(positions, self.shape)
        return {
            axis.name: frozen(index + axis.numbers.start)
            for axis, index in zip(self.axes.values(), indices, strict=True)
        }

    def numbers_in(self, window: Sequence[slice]) -> dict[str, Array]:
        """Return the compact arrays for a slice of each axis."""
        self._require_int64()
        numbers = {}
        for dimension, (axis, section) in enumerate(zip(self.axes.values(), window, strict=True)):
            values = axis.numbers[section]
            along_own_dimension = [1] * len(window)
            along_own_dimension[dimension] = -1
            array = np.arange(len(values)) + values.start
            numbers[axis.name] = frozen(array.reshape(along_own_dimension))
        return numbers

    def windows(self, block: int) -> Iterator[Window]:
        """Cut the space into windows of at most `block` states.

        The longest axes are cut first, and the last axis last: numpy is fastest on whole rows.
        """
        shape = self.shape
        *earlier, last = range(len(shape))
        longest_first = sorted(earlier, key=lambda dimension: -shape[dimension])
        slices = [[slice(None)] for _ in shape]
        window_size = self.size
        for dimension in [*longest_first, last]:
            if window_size <= block:
                break
            length = shape[dimension]
            # Shrink the window along this dimension, by the factor by which it is too large.
            width = max(1, block * length // window_size)
            slices[dimension] = [slice(first, first + width) for first in range(0, length, width)]
            window_size = window_size // length * width
        return product(*slices)

    def _require_int64(self) -> None:
        for axis in self.axes.values():
            if max(-axis.numbers[0], axis.numbers[-1]) > INT64_MAX:
                raise ModelError(
                    f"the axis {axis} passes 64 bits: count from a nearer number, or use "
                    "explore(), which takes numbers of any size"
                )
