"""A graph from an ordinary successor function, over any hashable states.

To check each move as it comes would be slow. So moves are collected unchecked, and a whole batch is
checked at once. If anything fails, the batch's states are asked for their moves again, and each
move is checked by itself. That finds the faulty move, and the user's line that yields it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import ModelError, TooLargeError, defined_at, users_code
from graphmodels.limits import EXACT, MAX_EDGES
from graphmodels.modeling.costs import is_sound
from graphmodels.modeling.edge_builder import Chunk
from graphmodels.modeling.explored_numbering import ExploredNumbering, as_list
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.growth import Grower, GrowthLimits, Progress
from graphmodels.modeling.single_state import MoveAttempt

Successors = Callable[[Any], Iterable[tuple[object, Hashable, float]]]

MAX_STATES = 5_000_000  # of the user's own objects, at some hundreds of bytes each
_MAX_MOVES = 200_000  # from one state, so that a generator that never ends is refused
_BATCH_EDGES = 1 << 16  # edges held as Python objects, before they are turned into arrays
_MOVE_FIELDS = 3  # a name, the next state and a cost
#: The error for any faulty batch. The user sees it only if asking again finds no faulty move.
_MOVE_CHANGED = "a move changed when it was asked for again"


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
    limits = GrowthLimits(max_edges=max_edges, max_states=max_states)
    explorer = _Explorer(successors, goal, limits, progress)
    numbering = explorer.numbering
    with users_code():
        starts = np.unique([numbering.add(state) for state in as_list(start)])
    moves_alone = partial(_checked_moves, numbering, successors)
    return explorer.grow(starts, moves_alone, until_goal=until_goal)


class _Explorer(Grower):
    """Calls the successor function on one state at a time, in the order in which they are found."""

    numbering: ExploredNumbering
    advice = "States that should be equal must compare equal"

    def __init__(
        self, successors: Successors, goal: Any, limits: GrowthLimits, progress: Progress | None
    ) -> None:
        super().__init__(limits, progress)
        self.successors = successors
        self.goal = [] if goal is ... else goal
        self.numbering = ExploredNumbering()
        self.numbering.has_number_goal = any(isinstance(each, Real) for each in as_list(self.goal))
        self._goals = np.zeros(0, np.int32)
        self._states_tested = 0

    def goals(self) -> Array:
        new_goals = self.numbering.select(self.goal, "goal", first=self._states_tested)
        self._goals = np.concatenate([self._goals, new_goals])
        self._states_tested = self.numbering.size
        return self._goals

    def expand(self, wave: Array, distances: Floats, *, radius: float, stop_at_size: int) -> None:
        queue = list(zip(wave.tolist(), distances.tolist(), strict=True))
        while queue and self.numbering.size < stop_at_size:
            batch = _RawMoves()
            with users_code():
                try:
                    self._fill(batch, queue, radius=radius, stop_at_size=stop_at_size)
                    self._store(batch)
                except TooLargeError:
                    raise
                except Exception:
                    for source in batch.sources:  # find the move to blame, and its line
                        _checked_moves(self.numbering, self.successors, source)
                    raise
            del queue[: len(batch.sources)]
            self.progress(self.numbering.size)

    def _fill(
        self, batch: _RawMoves, queue: list[tuple[int, float]], *, radius: float, stop_at_size: int
    ) -> None:
        """Expand states from the front of a queue of (id, distance), which grows meanwhile.

        This loop runs once for each edge, so it uses local names only, and checks nothing.
        """
        successors = self.successors
        states = self.numbering.values
        id_or_default = self.numbering.ids.setdefault
        names = batch.names
        targets = batch.targets
        costs = batch.costs
        row_ends = batch.row_ends
        sources = batch.sources
        size = len(states)
        for source, distance in queue:
            sources.append(source)
            for name, state, cost in islice(successors(states[source]), _MAX_MOVES):
                target = id_or_default(state, size)
                if target == size:  # the state is new, and has just been given the next id
                    size += 1
                    states.append(state)
                    if distance + cost <= radius:
                        queue.append((target, distance + cost))
                names.append(name)
                targets.append(target)
                costs.append(cost)
            row_ends.append(len(targets))
            if row_ends[-1] > _BATCH_EDGES or size >= stop_at_size:
                break

    def _store(self, batch: _RawMoves) -> None:
        """Check a batch of moves all at once, and keep them as arrays."""
        weights = _as_weights(batch.costs)
        counts = np.diff(batch.row_ends)
        if counts.max() >= _MAX_MOVES:
            raise ValueError(_MOVE_CHANGED)
        if batch.costs and weights.dtype.kind == "f":
            self.edges.costs_are_whole = False
        move_numbers = {name: self.edges.move_number(name) for name in dict.fromkeys(batch.names)}
        is_uniform = len(weights) and weights.min() == weights.max()
        chunk = Chunk(
            sources=np.array(batch.sources),
            counts=counts,
            targets=np.array(batch.targets, np.int32),
            costs=float(weights[0]) if is_uniform else weights.astype(float),
            moves=np.fromiter(map(move_numbers.__getitem__, batch.names), np.int32, len(weights)),
        )
        self.edges.add(chunk)


class _RawMoves:
    """The moves from some states, as the successor function gave them."""

    def __init__(self) -> None:
        self.sources: list[int] = []
        #: How many moves there are before the first source, and then after each.
        self.row_ends = [0]
        self.names: list[Any] = []
        self.targets: list[int] = []
        self.costs: list[Any] = []


def _as_weights(costs: list[Any]) -> Array:
    """Return the user's costs as an array. Raise ValueError if any is not sound."""
    weights = np.array(costs)
    if weights.dtype == object and all(isinstance(cost, Real) for cost in costs):
        weights = weights.astype(float)  # fractions, or an int that is too large
    if weights.ndim != 1 or weights.dtype.kind not in "biuf":
        raise ValueError(_MOVE_CHANGED)
    are_floats = weights.dtype.kind == "f"
    # Beside a float, or past 2**63, numpy turns an int into a float.
    may_hide_large_int = are_floats and (weights >= EXACT).any()
    if may_hide_large_int and not all(map(_is_cost, costs)):
        raise ValueError(_MOVE_CHANGED)
    if not is_sound(weights, whole=not are_floats).all():
        raise ValueError(_MOVE_CHANGED)
    return weights


def _is_cost(cost: Any) -> bool:
    if not isinstance(cost, Real | np.bool_):
        return False
    is_float = isinstance(cost, float | np.floating)
    return bool(is_sound(cost, whole=not is_float))


def _checked_moves(
    numbering: ExploredNumbering, successors: Successors, source: int
) -> list[MoveAttempt]:
    """Return the moves from one state, each checked while the generator stands at its line."""
    state = numbering.values[source]
    definition = defined_at(successors)
    attempts = []
    with users_code():
        moves: Any = successors(state)
        if not isinstance(moves, Iterable):
            raise ModelError(f"successors must yield its moves, but gave {moves!r:.80}", definition)
        for move in islice(moves, _MAX_MOVES):
            location = _paused_at(moves) or definition
            _require_sound_move(move, state, location)
            name, next_state, cost = move
            attempt = MoveAttempt(
                name=str(name),
                state=next_state,
                target=numbering.id_if_reached(next_state, location),
                cost=float(cost),
                obstacle=None,
                location=location,
            )
            attempts.append(attempt)
    if len(attempts) == _MAX_MOVES:
        raise ModelError(f"a state has {_MAX_MOVES:,} moves or more", definition)
    return attempts


def _paused_at(moves: object) -> str | None:
    """Return the file and line of a generator's last `yield`, or None for any other iterable."""
    frame = getattr(moves, "gi_frame", None)
    if frame is None:
        return None
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"


def _require_sound_move(move: Any, state: Any, location: str | None) -> None:
    origin = f"from {state!r:.80}"
    has_all_fields = isinstance(move, tuple | list) and len(move) == _MOVE_FIELDS
    if not (has_all_fields and isinstance(move[0], Hashable)):
        cause = f"a move is (name, next state, cost), but {origin} it is {move!r:.80}"
        raise ModelError(cause, location)
    name, _, cost = move
    if not _is_cost(cost):
        rule = "costs are finite numbers, not negative, and if whole below 2**53"
        raise ModelError(f"move {str(name)!r} {origin} costs {cost!r:.80}: {rule}", location)
