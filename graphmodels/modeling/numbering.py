"""How states get their ids, and how the ids of chosen states are found."""

from __future__ import annotations

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Array, frozen
from graphmodels.errors import ModelError, defined_at, users_code
from graphmodels.modeling.advice import array_advice
from graphmodels.modeling.axes import Axes, AxisSpec, Subsets, describe
from graphmodels.modeling.blocks import Blocks, Tiling
from graphmodels.modeling.exact_copy import WRAPPED, exact_copy
from graphmodels.modeling.integers import NOT_EXACT, unknown_in
from graphmodels.modeling.shapes import ShapeError, broadcasts
from graphmodels.modeling.single_state import (
    ADVICE,
    BATCH_PROBES,
    FLOAT32_TOLERANCE,
    PROBES,
    alone,
    is_ours,
    sample,
)
from graphmodels.modeling.state import FEW, State, flat_state
from graphmodels.modeling.values import condition

Predicate = Callable[[State], ArrayLike]
Selector = Mapping[str, object] | Predicate | Iterable["Selector"]


class Numbering(ABC):
    """Ids from 0 to ``size - 1``. One value for each state reshapes to `shape`."""

    axes: Axes
    size: int
    #: How an id follows from a state, for files that hold ids alone.
    formula = "the id, which counts states in the order in which they were found"
    #: Whether every combination of the axes' values is a state.
    dense = False

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.size,)

    @abstractmethod
    def numbers(self, ids: Array) -> dict[str, Array]:
        """For each axis, the numbers that these states hold on it."""

    @abstractmethod
    def find(self, numbers: Mapping[str, Array]) -> Array:
        """The ids of the states that hold these numbers, or -1."""

    @abstractmethod
    def matching(self, values: Mapping[str, object]) -> Array:
        """The ascending ids of the states with these values. Axes left out may hold any."""

    @abstractmethod
    def where(self, holds: Callable[[State], Array]) -> Array:
        """The ascending ids of the states that meet a condition, which is given many at once."""

    @abstractmethod
    def groups(self, names: Sequence[str], ids: Array) -> Array:
        """A number for each state, from 0 up, that those alike on the named axes share."""

    def require_all(self, selector: Any, ids: Array) -> None:  # noqa: B027
        """Raise ModelError if a selector stands for further states than these, which are absent."""

    def apply(self, function: Callable[..., Any], *ids: Array) -> Any:
        """Call a user's function on so many States, which stand for these ids."""
        with users_code(array_advice):
            result = function(*self._flat_states(*ids))
        count = len(ids[0])
        if np.shape(result) == (count,):
            places = np.array(sample(count, BATCH_PROBES))
            self._require_exact(function, np.asarray(result)[places], *(i[places] for i in ids))
        return result

    def _flat_states(self, *ids: Array) -> list[State]:
        return [flat_state(self.axes, self.numbers(each)) for each in ids]

    def _require_exact(self, function: Callable[..., Any], results: Array, *ids: Array) -> None:
        """Raise ModelError if a function's results for these states rest on a wrapped number."""
        twin = exact_copy(function)
        if twin is None:
            return
        tolerance = FLOAT32_TOLERANCE if results.dtype.kind == "f" else 0
        try:
            with users_code(), np.errstate(all="ignore"):
                exact = np.asarray(twin(*self._flat_states(*ids)), results.dtype)
                again = np.asarray(function(*self._flat_states(*ids)), results.dtype)
                # A function whose results change from call to call shows nothing here.
                differs = (again == results) & ~np.isclose(exact, results, rtol=tolerance, atol=0)
        except ModelError:
            return
        if differs.any():
            state = self.label(ids[0][differs.argmax()])
            raise ModelError(f"its result for {state} is wrong. {WRAPPED}", defined_at(function))

    def id(self, state: Any) -> int:
        """The id of a state that is given by all its values, or already by its id."""
        if (id := self.lookup(state)) < 0:
            raise self.lacks(state)
        return id

    def lacks(self, state: Any) -> ModelError:
        return ModelError(f"the graph lacks {describe(state)}: its starts did not reach that")

    def lookup(self, state: Any) -> int:
        """The same, but -1 for a state that was not reached."""
        if isinstance(state, Mapping):
            if missing := [n for n, a in self.axes.items() if n not in state and a.size > 1]:
                self.matching(state)  # a misspelt name says more than a missing one
                raise ModelError(
                    f"the state needs a value for {', '.join(missing)}. Only the starts and "
                    "goals of routes may leave axes out"
                )
            return int(np.append(self.matching(state), -1)[0])
        if not isinstance(state, int | np.integer) or not 0 <= operator.index(state) < self.size:
            raise ModelError(f"there is no state {state}: ids run from 0 to {self.size - 1}")
        return int(state)

    def columns(self, ids: Array) -> dict[str, list[Any]]:
        """For each axis, the values that these states hold on it."""
        return {name: self.axes[name].spell(n) for name, n in self.numbers(ids).items()}

    def states(self, ids: Array) -> list[Any]:
        rows = zip(*self.columns(ids).values(), strict=True)
        return [dict(zip(self.axes, row, strict=True)) for row in rows]

    def labels(self, ids: Array) -> list[str]:
        return list(map(describe, self.states(ids)))

    def label(self, id: int) -> str:
        return self.labels(np.array([id]))[0]

    def select(self, selector: Selector, role: str, probes: int = PROBES) -> Array:
        """The ascending ids of the selected states. `role` names the selector in errors."""
        try:
            return frozen(self._selected(selector, role, probes).astype(np.int32))
        except ModelError as error:
            raise ModelError(f"{role}: {error.cause}", error.place) from error

    def _selected(self, selector: Selector, role: str, probes: int) -> Array:
        if isinstance(selector, Mapping) or callable(selector):
            if isinstance(selector, Mapping):
                ids = self.matching(selector)
            else:
                ids = self._satisfying(selector, 0 if is_ours(selector) else probes)
            if role == "start":
                self.require_all(selector, ids)
            return ids
        if isinstance(selector, Iterable) and not isinstance(selector, str):
            parts = [self._selected(part, role, probes) for part in selector]
            return np.unique(np.concatenate(parts)) if parts else np.zeros(0, np.int32)
        raise ModelError(
            f'give values by axis name, as in {{"row": 0, "col": 0}}, a list of those, '
            f"or a predicate, not {selector!r}"
        )

    def _satisfying(self, predicate: Predicate, probes: int) -> Array:
        def holds(state: State) -> Array:
            with users_code(array_advice):
                mask = condition(predicate(state), "the predicate's result")
            if unknown_in(mask).any():
                raise ModelError(NOT_EXACT)
            if mask.dtype != bool:
                raise ModelError(f"the predicate must give booleans, not {mask.dtype}")
            return mask

        with users_code():
            ids = self.where(holds)
        for id in sample(ids, probes) + sample(self.size, probes) if probes else ():
            lone = alone(self.axes, self.numbers(np.array(id)), lambda s, own: own(holds(s)))
            if lone is not None and lone != (id in ids):
                raise ModelError(
                    f"the predicate is {lone} for {self.label(id)} alone, "
                    f"but {not lone} among all states. {ADVICE}"
                )
        if probes:
            batch = np.array(sample(self.size, BATCH_PROBES) + sample(ids, BATCH_PROBES))
            self._require_exact(predicate, np.isin(batch, ids), batch)
        return ids


class Product(Numbering):
    """Every combination of the axes' values, in C order: the last axis varies fastest."""

    dense = True

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.blocks = Blocks(axes)
        self._shape = self.blocks.shape
        self.size = self.blocks.size
        #: How far an id moves for one step along each axis.
        self.strides = {name: math.prod(self._shape[i + 1 :]) for i, name in enumerate(axes)}
        terms = " + ".join(f"{stride}*{name}" for name, stride in self.strides.items())
        self.formula = f"{terms}, where each axis counts from 0"

    @staticmethod
    def declare(axes: Mapping[str, AxisSpec]) -> Product:
        """Plain axes give the same object each time, for those who compile many small models."""
        plain = (int, range, tuple, Subsets)
        if isinstance(axes, dict) and all(type(spec) in plain for spec in axes.values()):
            with suppress(TypeError):  # a label that cannot be hashed is refused below
                return _remembered(*axes.items())
        return Product(Axes.declare(axes))

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    def numbers(self, ids: Array) -> dict[str, Array]:
        pairs = zip(self.axes.values(), np.unravel_index(ids, self.shape), strict=True)
        return {axis.name: index + axis.numbers.start for axis, index in pairs}

    def find(self, numbers: Mapping[str, Array]) -> Array:
        return np.asarray(sum(a.index(numbers[n]) * self.strides[n] for n, a in self.axes.items()))

    def matching(self, values: Mapping[str, object]) -> Array:
        fixed = {name: self.axes[name].number(value) for name, value in values.items()}
        first = 0
        for name, number in fixed.items():
            first += (number - self.axes[name].numbers.start) * self.strides[name]
        open_axes = tuple((self.axes[n].size, self.strides[n]) for n in self.axes if n not in fixed)
        offsets = _few_offsets if self.size < FEW else _offsets
        return first + offsets(open_axes)

    def where(self, holds: Callable[[State], Array]) -> Array:
        def fill(tiling: Tiling) -> Array:
            table = np.empty(tiling.shape, bool)
            for window, state in tiling.tiles:
                mask = tiling.call(holds, state)
                if not broadcasts(mask.shape, table[window].shape):
                    raise ShapeError(
                        f"the predicate's result has shape {mask.shape}, which does not fit the "
                        f"axes' {self.shape}; read a grid with state.on(grid)"
                    )
                table[window] = mask
            return np.flatnonzero(table)

        return self.blocks.run(fill)

    def groups(self, names: Sequence[str], ids: Array) -> Array:
        group = np.zeros_like(ids, np.int64)
        for name in names:
            size = self.axes[name].size
            group = group * size + ids // self.strides[name] % size
        return group


def _offsets(axes: tuple[tuple[int, int], ...]) -> Array:
    """How far an id moves for each combination of values, on axes of these sizes and strides."""
    offsets = np.zeros(1, np.int64)
    for size, stride in axes:
        offsets = (offsets[:, None] + np.arange(size) * stride).ravel()
    return offsets


_few_offsets = lru_cache(maxsize=256)(_offsets)


@lru_cache(maxsize=256)
def _remembered(*axes: tuple[str, AxisSpec]) -> Product:
    return Product(Axes.declare(dict(axes)))
