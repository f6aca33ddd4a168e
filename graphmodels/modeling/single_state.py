"""Run a user's function on one state alone, to see what it means without numpy's broadcasting.

A sound function gives a state the same result alone as among all states. `audit` and
`user_functions` test that on a few states, the *probes*, which `sample` chooses.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.modeling.advice import MASK_MISMATCH
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.shapes import entry_by_entry
from graphmodels.modeling.state import State, flat_state

T = TypeVar("T")

#: How many states a compile tries alone. So few take little time, and catch the common mistakes.
PROBES = 8
#: How many states are tried in the tests that run them together, in one call.
BATCH_PROBES = 4096
#: float32 holds seven digits. A matrix product may add them up in another order for one state.
FLOAT32_TOLERANCE = 1e-5
#: The advice for a function whose result for a state alone is not the one among all states.
MIXES_STATES = (
    "Treat each state by itself: np.any, max, sum or roll across states, `+=` on a plain array "
    "that has two names, random numbers and data that changes all make the two differ"
)
_FEW_ROADS = 64  # out of one node, which are quick to follow one by one


class MoveAttempt(NamedTuple):
    """A move as the model gives it for one state alone, whether or not it exists."""

    name: str
    #: Where it leads: a number for each axis, or in an explored graph the user's own value.
    state: Any
    #: The id of that state, or -1.
    target: int
    cost: float
    exists: bool
    #: The user's file and line that yields it.
    location: str | None
    #: Whether its `when` holds, wherever it leads.
    allowed: bool = True


#: Gives the moves from the state with an id, or None if the model cannot be run on one state.
MovesAlone = Callable[[int], list[MoveAttempt] | None]
#: Takes the lone state's own entry from an array that the user's function gave.
OwnEntry = Callable[[Any], Any]


def sample(population: Array | int, count: int) -> list[int]:
    """Choose the first, the last and some others of these ids, the same ones each time.

    A number stands for all the ids below it.
    """
    if isinstance(population, int):
        return _sample_below(population, count)
    chosen: list[int] = population[_sample_below(len(population), count)].tolist()
    return chosen


def _sample_below(size: int, count: int) -> list[int]:
    if size <= count:
        return list(range(size))
    others = np.random.default_rng(size).integers(size, size=count - 2)
    return [0, size - 1, *others.tolist()]


def run_alone(
    axes: Axes, numbers: Mapping[str, Array], run: Callable[[State, OwnEntry], T]
) -> T | None:
    """Call `run` on the one state that holds these numbers.

    `run` also gets a function that takes this state's own entry from any array that it computes.

    The state's arrays have no dimensions if `run` accepts that. Otherwise they have one, or one for
    each axis, of length 1. The result is None if `run` works only on the whole space at once.
    """

    def own_entry(value: Any) -> Any:
        array = np.asarray(value)
        if array.size == 1:
            return array.item()
        # The function mixed in an array that has an entry for every state.
        whole_space = np.broadcast_to(array, [axis.size for axis in axes.values()])
        index = tuple(int(axis._index(numbers[name])) for name, axis in axes.items())
        return whole_space.item(index)

    def state_in(shape: tuple[int, ...], max_one_by_one: float) -> State:
        arrays = {name: frozen(np.full(shape, number)) for name, number in numbers.items()}
        return flat_state(axes, arrays, max_one_by_one)

    # Every ModelError is a ValueError, so a failure of either kind moves on to the next form.
    with np.errstate(divide="ignore", invalid="ignore"):
        if axes.network_axis is not None:
            # A node may have thousands of roads, so first try to follow them all at once.
            with suppress(ValueError):
                return entry_by_entry(run, state_in((), max_one_by_one=_FEW_ROADS), own_entry)
        for shape in ((), (1,), (1,) * len(axes)):
            try:
                return run(state_in(shape, max_one_by_one=math.inf), own_entry)
            except ValueError as error:
                if _takes_booleans_for_a_mask(axes, error):
                    raise
    return None


def _takes_booleans_for_a_mask(axes: Axes, error: ValueError) -> bool:
    """Say whether an error may come of ``table[state.lit]``.

    Among as many states as the table has entries, that gives a wrong result and no error.
    """
    has_booleans = any(isinstance(axis.values[0], bool) for axis in axes.values())
    return has_booleans and MASK_MISMATCH in str(error)
