"""A graph from an ordinary successor function, over any hashable states."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from graphmodels.arrays import Array, Floats, frozen
from graphmodels.errors import ModelError, TooLargeError, defined_at, users_code, warn
from graphmodels.limits import EXACT, MAX_EDGES
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.edge_builder import Chunk
from graphmodels.modeling.graph import Landing, StateGraph
from graphmodels.modeling.growth import Grower, Progress
from graphmodels.modeling.numbering import Numbering

Successors = Callable[[Any], Iterable[tuple[object, Hashable, float]]]

MAX_STATES = 5_000_000  # of the user's own objects, at some hundreds of bytes each
_MAX_MOVES = 200_000  # from one state, so that a generator that never ends is refused
_FLUSH = 1 << 16  # edges held as Python objects


def explore(
    start: Hashable,
    successors: Successors,
    goal: Callable[[Any], object] | Hashable = ...,
    *,
    until_goal: bool = False,
    max_states: int = MAX_STATES,
    max_edges: int = MAX_EDGES,
    progress: Progress | None = None,
) -> StateGraph:
    """Build the graph of the states that an ordinary successor function reaches.

    Parameters
    ----------
    start
        A state: any hashable value. A list holds several.
    successors
        A function from one state to its moves, each ``(move name, next state, cost)``.
    goal
        A predicate on a state, a state, or a list of states. By default there is none.
    until_goal
        Stop once the best route is proven, so that an endless space needs no bound.
    max_states, max_edges
        Where growth is given up.
    progress
        Called now and then with the number of states so far.

    Returns
    -------
    StateGraph
        Its solutions' `states` are your own values.

    Raises
    ------
    ModelError
        If a move is malformed, a state unhashable or a cost negative. It names your line.
    TooLargeError
        If the graph grows past a limit.

    Examples
    --------
    >>> def successors(n):
    ...     return [("add", n + 1, 1), ("double", 2 * n, 1)]
    >>> solve(explore(1, successors, goal=lambda n: n == 10, until_goal=True)).states
    (1, 2, 4, 5, 10)
    """
    explorer = _Explorer(successors, goal, max_edges, max_states, progress)
    values = explorer.numbering
    with users_code():
        starts = np.unique([values.add(state) for state in _listed(start)])
    return explorer.graph(starts, until_goal, partial(_landings, values, successors))


def _listed(states: Any) -> list[Any]:
    return states if isinstance(states, list) else [states]


class Explored(Numbering):
    """Any hashable values, numbered in the order in which they were found. They have no axes."""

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
        if (id := self.ids.setdefault(_hashable(state), len(self.values))) == len(self.values):
            self.values.append(state)
        return id

    @cached_property
    def _has_numbers(self) -> bool:
        return self.has_number_goal or any(isinstance(value, Real) for value in self.values)

    def is_id(self, given: object) -> bool:
        """Where states are numbers themselves, a number is never taken for an id."""
        return isinstance(given, int | np.integer) and not self._has_numbers

    def lookup(self, state: Any) -> int:
        # A number that is no id either can only be a state that was not reached.
        if self.is_id(state) and 0 <= state < self.size:
            return int(state)
        return self.ids.get(_hashable(state), -1)

    def lacks(self, state: Any) -> ModelError:
        error = super().lacks(state)
        if self.is_id(state):
            return ModelError(f"{error.cause}, and ids run from 0 to {self.size - 1}")
        return error

    def check_numbers(self, given: Sequence[Any]) -> None:
        """Among ids, every number must be one. Among states, one may be meant as a state."""
        numbers = [value for value in given if self.is_id(value)]
        ids = [number for number in numbers if 0 <= number < self.size]
        if len(numbers) == len(given):
            for number in numbers:
                self.id(number)
        elif ids:
            warn(
                f"{ids[0]} is read as the id of the state {self.label(ids[0])}, since no state "
                "that was reached is a number: give either states alone, or ids alone"
            )

    def states(self, ids: Array) -> list[Any]:
        return [self.values[id] for id in ids.tolist()]

    def columns(self, ids: Array) -> dict[str, list[Any]]:
        return {"state": self.states(ids)}

    def apply(self, function: Callable[..., Any], *ids: Array) -> Any:
        return list(map(function, *map(self.states, ids)))

    def select(self, selector: Any, role: str, probes: int = 0, first: int = 0) -> Array:
        """The states from `first` on that meet a predicate, or else the states listed."""
        with users_code():
            if callable(selector) and not isinstance(selector, type):
                ids = [i for i, state in enumerate(self.values[first:], first) if selector(state)]
            elif role == "start":
                ids = [self.id(state) for state in _listed(selector)]
            else:
                found = (self.ids.get(_hashable(state), -1) for state in _listed(selector))
                ids = [id for id in found if id >= first]
        return frozen(np.unique(np.array(ids, np.int32)))

    def numbers(self, ids: Array) -> dict[str, Array]:
        return {}

    def groups(self, names: Sequence[str], ids: Array) -> Array:
        return np.zeros_like(ids)

    def _no_axes(self, _: object) -> NoReturn:
        raise ModelError("an explored graph has no axes: give its states themselves")

    def find(self, numbers: Mapping[str, Array]) -> Array:
        self._no_axes(numbers)

    def matching(self, values: Mapping[str, object]) -> Array:
        self._no_axes(values)

    def where(self, holds: Any) -> Array:
        self._no_axes(holds)


def _hashable(state: Any, place: str | None = None) -> Any:
    try:
        hash(state)
    except TypeError:
        cause = f"the state {state!r:.80} cannot be hashed: build it of tuples and frozensets"
        raise ModelError(cause, place) from None
    return state


class _Explorer(Grower):
    numbering: Explored
    advice = "States that should be equal must compare equal"

    def __init__(self, successors: Successors, goal: Any, *limits: Any) -> None:
        super().__init__(*limits)
        self.numbering, self.successors = Explored(), successors
        self.goal = [] if goal is ... else goal
        self.numbering.has_number_goal = any(isinstance(g, Real) for g in _listed(self.goal))
        self.found, self.tested = np.zeros(0, np.int32), 0

    def goals(self) -> Array:
        new = self.numbering.select(self.goal, "goal", first=self.tested)
        self.found, self.tested = np.concatenate([self.found, new]), self.numbering.size
        return self.found

    def expand(self, wave: Array, costs: Floats, radius: float, most: int) -> None:
        values, queue = self.numbering.values, list(zip(wave.tolist(), costs.tolist(), strict=True))
        while queue and len(values) < most:
            sources: list[int] = []
            with users_code():
                try:
                    self._run(queue, radius, most, sources)
                except TooLargeError:
                    raise
                except Exception:
                    for id in sources:  # find the move to blame, and its line
                        _landings(self.numbering, self.successors, id)
                    raise
            del queue[: len(sources)]
            self.progress(len(values))

    def _run(
        self, queue: list[tuple[int, float]], radius: float, most: int, sources: list[int]
    ) -> None:
        """Expand some of a queue, which grows meanwhile. For speed, moves are checked in bulk."""
        values, number, successors = (
            self.numbering.values,
            self.numbering.ids.setdefault,
            self.successors,
        )
        names: list[Any] = []
        targets, costs, ends, size = [], [], [0], len(values)
        for id, spent in queue:
            sources.append(id)
            for name, state, cost in islice(successors(values[id]), _MAX_MOVES):
                target = number(state, size)
                if target == size:
                    size += 1
                    values.append(state)
                    if spent + cost <= radius:
                        queue.append((target, spent + cost))
                names.append(name)
                targets.append(target)
                costs.append(cost)
            ends.append(len(targets))
            if ends[-1] > _FLUSH or size >= most:
                break
        weights, counts = np.array(costs), np.diff(ends)
        if weights.dtype == object and all(isinstance(cost, Real) for cost in costs):
            weights = weights.astype(float)  # fractions, or an int that is too large
        # Beside a float, or past 2**63, numpy turns an int into a float.
        may_be_rounded = weights.dtype.kind == "f" and (weights >= EXACT).any()
        if may_be_rounded and not all(map(_is_cost, costs)):
            raise ValueError("a move changed when it was asked for again")
        whole = weights.dtype.kind in "biu" or not costs
        sound = weights.ndim == 1 and weights.dtype.kind in "biuf" and counts.max() < _MAX_MOVES
        if not (sound and ((weights >= 0) & (weights < (EXACT if whole else np.inf))).all()):
            raise ValueError("a move changed when it was asked for again")
        self.rows.integral &= whole
        moves = {name: self.rows.move(name) for name in dict.fromkeys(names)}
        numbers = np.fromiter(map(moves.__getitem__, names), np.int32, len(names))
        same = len(weights) and weights.min() == weights.max()
        prices = float(weights[0]) if same else weights.astype(float)
        self.rows.add(
            Chunk(np.array(sources), counts, np.array(targets, np.int32), prices, numbers)
        )


def _is_cost(cost: Any) -> bool:
    """Only a cost that is given as a float may be too large for float64 to hold exactly."""
    ceiling = np.inf if isinstance(cost, float | np.floating) else EXACT
    is_number = isinstance(cost, Real | np.bool_)
    return is_number and bool(0 <= cost < ceiling)


def _landings(values: Explored, successors: Successors, id: int) -> list[Landing]:
    """The moves from one state, each checked while the generator still stands at its line."""
    found, home = [], defined_at(successors)
    with users_code():
        moves: Any = successors(values.values[id])
        if not isinstance(moves, Iterable):
            raise ModelError(f"successors must yield its moves, but gave {moves!r:.80}", home)
        for move in islice(moves, _MAX_MOVES):
            frame = getattr(moves, "gi_frame", None)
            place = f"{frame.f_code.co_filename}, line {frame.f_lineno}" if frame else home
            source = f"from {values.values[id]!r:.80}"
            if not (
                isinstance(move, tuple | list) and len(move) == 3 and isinstance(move[0], Hashable)
            ):
                raise ModelError(
                    f"a move is (name, next state, cost), but {source} it is {move!r:.80}", place
                )
            name, state, cost = move
            if not _is_cost(cost):
                cause = "costs are finite numbers, not negative, and if whole below 2**53"
                raise ModelError(f"move {str(name)!r} {source} costs {cost!r:.80}: {cause}", place)
            target = values.ids.get(_hashable(state, place), -1)
            found.append(Landing(str(name), state, target, float(cost), None, place))
    if len(found) == _MAX_MOVES:
        raise ModelError(f"a state has {_MAX_MOVES:,} moves or more", home)
    return found
