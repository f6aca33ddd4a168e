"""Hold what a function gave for many states at once to what it gives for each state alone."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.errors import ModelError
from graphmodels.modeling.compiler import moves_of
from graphmodels.modeling.space import StateSpace
from graphmodels.modeling.state import Move, State, Successors, numbers_of
from graphmodels.modeling.table import MoveTable

T = TypeVar("T")

#: States that every compile tries alone. That catches a mistake that is common, at no felt cost.
PROBES = 8
ADVICE = (
    "Treat each state by itself: np.any, max, sum or roll across states, `+=` on an array that has "
    "two names, random numbers and data that changes all make the two differ"
)


def sample(ids: Array | int, count: int) -> list[int]:
    """The first, the last and some others of these ids, the same each time."""
    size = ids if isinstance(ids, int) else len(ids)
    if size <= count:
        places = list(range(size))
    else:
        places = [0, size - 1, *np.random.default_rng(size).integers(size, size=count - 2).tolist()]
    return places if isinstance(ids, int) else ids[places].tolist()


def alone(space: StateSpace, id: int, run: Callable[[State, Callable[[Any], Any]], T]) -> T | None:
    """``run(state, own)`` for one state, or None if that works only on the whole space at once.

    `own` takes the state's own entry from an array. The state holds numbers if `run` accepts that,
    and else arrays of one number.
    """
    index = np.unravel_index(id, space.shape)

    def own(value: Any) -> Any:
        array = np.asarray(value)
        return (array if array.size == 1 else np.broadcast_to(array, space.shape)[index]).item()

    for shape in ((), (1,) * len(index)):
        pairs = zip(space.axes, index, strict=True)
        numbers = {axis.name: frozen(np.full(shape, axis.numbers[i])) for axis, i in pairs}
        try:
            with np.errstate(divide="ignore", invalid="ignore"):
                return run(State(space, numbers), own)
        except ValueError:
            continue
    return None


def landings(
    space: StateSpace, successors: Successors, id: int
) -> list[tuple[Move, dict[str, int], bool, float]] | None:
    """Each move from one state alone: where it leads, whether it is allowed, and its cost."""

    def run(state: State, own: Callable[[Any], Any]) -> list[Any]:
        return [
            (m, {name: own(to) for name, to in numbers_of(m.to).items()}, own(m.when), own(m.cost))
            for m in moves_of(successors, state)
        ]

    return alone(space, id, run)


def audit(space: StateSpace, successors: Successors, table: MoveTable, ids: Iterable[int]) -> bool:
    """Raise ModelError where the table differs. Say whether every state could be tried alone."""

    def told(target: int, cost: float) -> str:
        if target == table.sink:
            return "does not exist"
        return f"leads to {space.label(target)} for {cost:.12g}"

    for id in ids:
        if (found := landings(space, successors, id)) is None:
            return False
        if tuple(str(move.name) for move, *_ in found) != table.names:
            raise ModelError("the moves function must yield the same moves on every call")
        for (move, to, allowed, cost), *built in zip(
            found, table.targets[id].tolist(), table.costs[id].tolist(), strict=True
        ):
            exists = allowed and all(to[axis.name] in axis.numbers for axis in space.axes)
            target = space.id(to) if exists else table.sink
            # float32 functions may round a lone number and an array of them differently.
            tolerance = 0 if table.integral else 1e-6
            if target != built[0] or (
                exists and not math.isclose(cost, built[1], rel_tol=tolerance)
            ):
                raise move.error(
                    f"from {space.label(id)} alone it {told(target, cost)}, but among all states "
                    f"it {told(*built)}. {ADVICE}"
                )
    return True


def is_ours(function: object) -> bool:
    """Whether it is part of a ready model or a built-in problem, which the tests audit in full."""
    return str(getattr(function, "__module__", "")).startswith("graphmodels.")
