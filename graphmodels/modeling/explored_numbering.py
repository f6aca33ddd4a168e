"""Ids for the user's own values, in the order in which `explore` found them.

Users name a state by its value or by its id, so an int could mean either. It is read as an id
unless some state, or some goal, is itself a number.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.errors import ModelError, users_code, warn
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.numbering import Numbering

_NO_AXES = "an explored graph has no axes: give its states themselves"


class ExploredNumbering(Numbering):
    """States are any hashable values, and have no axes."""

    def __init__(self) -> None:
        self.axes = Axes()
        self.values: list[Any] = []
        self.ids: dict[Any, int] = {}
        #: Whether a goal is a number. It shows that states can be, even if none was reached.
        self.has_number_goal = False

    @property
    def size(self) -> int:  # type: ignore[override]
        return len(self.values)

    def add(self, state: Any) -> int:
        """Return a state's id. A new state gets the next one."""
        require_hashable(state)
        next_id = len(self.values)
        state_id = self.ids.setdefault(state, next_id)
        if state_id == next_id:
            self.values.append(state)
        return state_id

    def id_if_reached(self, state: Any, location: str | None = None) -> int:
        """Return the id of a value that is surely meant as a state, or -1."""
        require_hashable(state, location)
        return self.ids.get(state, -1)

    def lookup(self, state: Any) -> int:
        # A number outside the range of ids is taken for a state, which was then not reached.
        if self._is_read_as_id(state) and 0 <= state < self.size:
            return int(state)
        return self.id_if_reached(state)

    def _is_read_as_id(self, given: object) -> bool:
        """Where states are numbers themselves, a number is never taken for an id."""
        return isinstance(given, int | np.integer) and not self._has_numbers

    @cached_property
    def _has_numbers(self) -> bool:
        return self.has_number_goal or any(isinstance(value, Real) for value in self.values)

    def missing_state_error(self, state: Any) -> ModelError:
        error = super().missing_state_error(state)
        if self._is_read_as_id(state):
            return ModelError(f"{error.cause}, and ids run from 0 to {self.size - 1}")
        return error

    def check_numbers(self, given: Sequence[Any]) -> None:
        """Check the numbers in a list of states or ids.

        If all are numbers, each must be an id. Among states, a number may be meant as a state.
        """
        numbers = [value for value in given if self._is_read_as_id(value)]
        if len(numbers) == len(given):
            for number in numbers:
                self.id(number)  # this raises if there is no such id
            return
        ids = [number for number in numbers if 0 <= number < self.size]
        if ids:
            warn(
                f"{ids[0]} is read as the id of the state {self.label(ids[0])}, since no state "
                "that was reached is a number: give either states alone, or ids alone"
            )

    def states(self, ids: Array) -> list[Any]:
        return [self.values[state_id] for state_id in ids.tolist()]

    def columns(self, ids: Array) -> dict[str, list[Any]]:
        return {"state": self.states(ids)}

    def apply(self, function: Callable[..., Any], *ids: Array) -> Any:
        return list(map(function, *map(self.states, ids)))

    def select(self, selector: Any, role: str, probes: int = 0, first: int = 0) -> Array:
        """Return the ids from `first` on of the states that meet a predicate, or are listed."""
        is_predicate = callable(selector) and not isinstance(selector, type)
        with users_code():
            if is_predicate:
                candidates = enumerate(self.values[first:], first)
                ids = [state_id for state_id, state in candidates if selector(state)]
            elif role == "start":
                ids = [self.id(state) for state in as_list(selector)]
            else:
                found = map(self.id_if_reached, as_list(selector))
                ids = [state_id for state_id in found if state_id >= first]
        return frozen(np.unique(np.array(ids, np.int32)))

    def numbers(self, ids: Array) -> dict[str, Array]:
        return {}

    def groups(self, names: Sequence[str], ids: Array) -> Array:
        return np.zeros_like(ids)

    def find(self, numbers: Mapping[str, Array]) -> Array:
        raise ModelError(_NO_AXES)

    def matching(self, values: Mapping[str, object]) -> Array:
        raise ModelError(_NO_AXES)

    def where(self, holds: Any) -> Array:
        raise ModelError(_NO_AXES)


def as_list(states: Any) -> list[Any]:
    """Return one state, or several, as a list. A list cannot be hashed, so it is no state."""
    return states if isinstance(states, list) else [states]


def require_hashable(state: Any, location: str | None = None) -> None:
    try:
        hash(state)
    except TypeError:
        cause = f"the state {state!r:.80} cannot be hashed: build it of tuples and frozensets"
        raise ModelError(cause, location) from None
