"""Run a user's function on one state alone, to see what it means without numpy's broadcasting."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.shapes import entry_by_entry
from graphmodels.modeling.state import State, flat_state

T = TypeVar("T")

#: States that every compile tries alone. That catches a mistake that is common, at no felt cost.
PROBES = 8
#: States that are tried together, in one call.
BATCH_PROBES = 4096
#: float32 holds seven digits. A matrix product may add them up in another order for one state.
FLOAT32_TOLERANCE = 1e-5
ADVICE = (
    "Treat each state by itself: np.any, max, sum or roll across states, `+=` on a plain array "
    "that has two names, random numbers and data that changes all make the two differ"
)
_FEW_ROADS = 64  # out of one node, which are quick to follow one by one


def sample(ids: Array | int, count: int) -> list[int]:
    """The first, the last and some others of these ids, the same each time."""
    size = ids if isinstance(ids, int) else len(ids)
    if size <= count:
        places = list(range(size))
    else:
        places = [0, size - 1, *np.random.default_rng(size).integers(size, size=count - 2).tolist()]
    return places if isinstance(ids, int) else ids[places].tolist()


def alone(
    axes: Axes, numbers: Mapping[str, Array], run: Callable[[State, Callable[[Any], Any]], T]
) -> T | None:
    """``run(state, own)`` for one state, or None if that works only on the whole space at once.

    `own` takes the state's own entry from an array. The state holds numbers if `run` accepts that,
    and else arrays of one number.
    """

    def own(value: Any) -> Any:
        if (array := np.asarray(value)).size != 1:
            whole = np.broadcast_to(array, [axis.size for axis in axes.values()])
            array = whole[tuple(axis.index(numbers[name]) for name, axis in axes.items())]
        return array.item()

    def state(shape: tuple[int, ...], singly: float) -> State:
        arrays = {name: frozen(np.full(shape, number)) for name, number in numbers.items()}
        return flat_state(axes, arrays, singly)

    with np.errstate(divide="ignore", invalid="ignore"):
        if axes.network_axis is not None:
            with suppress(ValueError):  # as every ModelError is
                return entry_by_entry(run, state((), _FEW_ROADS), own)
        for shape in ((), (1,), (1,) * len(axes)):
            with suppress(ValueError):
                return run(state(shape, math.inf), own)
    return None


def is_ours(function: object) -> bool:
    """Whether it is part of a ready model or a built-in problem, which the tests audit in full."""
    return str(getattr(function, "__module__", "")).startswith("graphmodels.")
