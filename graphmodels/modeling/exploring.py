"""A graph from an ordinary successor function, over any hashable states.

To check each move as it comes would be slow. So moves are collected unchecked, and a whole batch is
checked at once. If anything fails, the batch's states are asked for their moves again, and each
move is checked by itself. That finds the faulty move, and the user's line that yields it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, TooLargeError, defined_at, users_code
from graphmodels.limits import EXACT, MAX_EDGES
from graphmodels.modeling.costs import ASK_FOR_NEGATIVE, is_sound
from graphmodels.modeling.edge_builder import Chunk, one_if_equal
from graphmodels.modeling.explored_numbering import ExploredNumbering, as_list
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.growth import Grower, GrowthLimits, Progress, Question
from graphmodels.modeling.heuristics import (
    NEEDS_GOAL,
    Heuristic,
    as_estimates,
    estimates_of,
    require_function,
)
from graphmodels.modeling.single_state import MoveAttempt

Successors = Callable[[Any], Iterable[tuple[object, Hashable, float]]]
#: A state that waits to be expanded: its id, its arrival and its estimate. See `found_states`.
_Queued = tuple[int, float, float]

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
    heuristic: Heuristic | None = None,
    negative: bool = False,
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
    heuristic
        A function from one state to a lower bound on its cost to a goal, as for A*. It implies
        `until_goal`, and leaves unexpanded what it shows to be too far.
    negative
        Allow costs below 0. The graph must then be explored whole.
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
        If a move is malformed, a state unhashable or a cost not allowed. It names your line.
        Also if the graph shows that the heuristic overestimates.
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
    question = Question(until_goal=until_goal, negative=negative)
    if heuristic is not None:
        require_function(heuristic)
        if goal is ...:
            raise ModelError(NEEDS_GOAL)
        question = question._replace(until_goal=True, heuristic=heuristic)
    explorer = _Explorer(successors, goal, question, limits, progress)
    numbering = explorer.numbering
    with users_code():
        starts = np.unique([numbering.add(state) for state in as_list(start)])
    moves_alone = partial(_checked_moves, numbering, successors, negative=negative)
    return explorer.grow(starts, moves_alone)


class _Explorer(Grower):
    """Calls the successor function on one state at a time, in the order in which they are found."""

    numbering: ExploredNumbering
    advice = "States that should be equal must compare equal"

    def __init__(
        self,
        successors: Successors,
        goal: Any,
        question: Question,
        limits: GrowthLimits,
        progress: Progress | None,
    ) -> None:
        super().__init__(question, limits, progress)
        self.successors = successors
        self.goal = [] if goal is ... else goal
        self.numbering = ExploredNumbering()
        self.numbering.has_number_goal = any(isinstance(each, Real) for each in as_list(self.goal))

    def goals_from(self, first: int) -> Array:
        return self.numbering.select(self.goal, "goal", first=first)

    def expand(self, waiting: Array, *, radius: float, stop_at_size: int) -> None:
        queue = self._queue_of(waiting, most=stop_at_size - self.numbering.size)
        if len(queue) < len(waiting):
            _, last_arrival, last_estimate = queue[-1]
            radius = last_arrival + last_estimate  # no new state may overtake those left out
        while queue and self.numbering.size < stop_at_size:
            batch = _RawMoves(first_new=self.numbering.size)
            with users_code():
                try:
                    self._fill(batch, queue, radius=radius, stop_at_size=stop_at_size)
                    self._store(batch)
                except TooLargeError:
                    raise
                except Exception:
                    self._blame(batch)
                    raise
            self.progress(self.numbering.size)

    def _queue_of(self, waiting: Array, *, most: int) -> deque[_Queued]:
        """Line up the most promising of the waiting states."""
        found = self.found
        ids = waiting[found.priorities(waiting).argsort(kind="stable")]
        if not self.question.needs_all_states:
            ids = ids[:most]
        estimates = found.estimates[ids] if found.is_guided else np.zeros(len(ids))
        return deque(
            zip(ids.tolist(), found.arrivals[ids].tolist(), estimates.tolist(), strict=True)
        )

    def _fill(
        self, batch: _RawMoves, queue: deque[_Queued], *, radius: float, stop_at_size: int
    ) -> None:
        """Expand states from the front of the queue, which grows meanwhile.

        This loop runs once for each edge, so it prefers local names, and checks nothing.
        """
        successors = self.successors
        heuristic = self.question.heuristic
        states = self.numbering.values
        id_or_default = self.numbering.ids.setdefault
        targets = batch.targets
        size = len(states)
        while queue and len(targets) <= _BATCH_EDGES and size < stop_at_size:
            source, source_arrival, source_estimate = queue.popleft()
            batch.sources.append(source)
            batch.arrivals.append(source_arrival)
            for name, state, cost in islice(successors(states[source]), _MAX_MOVES):
                target = id_or_default(state, size)
                batch.names.append(name)
                targets.append(target)
                batch.costs.append(cost)
                if target != size:
                    continue
                # The state is new, and has just been given the next id.
                size += 1
                states.append(state)
                arrival = source_arrival + cost
                estimate = 0
                if heuristic is not None:
                    estimate = heuristic(state)
                    batch.estimates.append(estimate)
                # A move that gains as much as it costs is followed at once. It may well lead on to
                # a goal, and spare the many states that tie with this one.
                if 0 < cost <= source_estimate - estimate:
                    queue.appendleft((target, arrival, estimate))
                elif arrival + estimate <= radius:
                    queue.append((target, arrival, estimate))
            batch.row_ends.append(len(targets))

    def _blame(self, batch: _RawMoves) -> None:
        """Raise an error that names the faulty move or estimate of a batch, if it can be found."""
        for source in batch.sources:
            _checked_moves(self.numbering, self.successors, source, negative=self.question.negative)
        if self.question.heuristic is not None:
            new = np.arange(batch.first_new, self.numbering.size)
            estimates_of(self.numbering, self.question.heuristic, new)

    def _store(self, batch: _RawMoves) -> None:
        """Check a batch of moves all at once, and keep them as arrays."""
        weights = _as_weights(batch.costs, negative=self.question.negative)
        counts = np.diff(batch.row_ends)
        if counts.max() >= _MAX_MOVES:
            raise ValueError(_MOVE_CHANGED)
        if batch.costs and weights.dtype.kind == "f":
            self.edges.costs_are_whole = False
        move_numbers = {name: self.edges.move_number(name) for name in dict.fromkeys(batch.names)}
        chunk = Chunk(
            sources=np.array(batch.sources),
            counts=counts,
            targets=np.array(batch.targets, np.int32),
            costs=one_if_equal(weights.astype(float)),
            moves=np.fromiter(map(move_numbers.__getitem__, batch.names), np.int32, len(weights)),
        )
        self.keep(chunk)
        source_arrivals = np.array(batch.arrivals, float).repeat(counts)
        self.found.note_routes(chunk.targets, source_arrivals, chunk.costs)
        heuristic = self.question.heuristic
        if heuristic is not None:
            new = np.arange(batch.first_new, self.numbering.size)
            estimates = as_estimates(batch.estimates, self.numbering, heuristic, new)
            self.found.estimates[new] = estimates.lowest


class _RawMoves:
    """The moves from some states, as the successor function gave them."""

    def __init__(self, first_new: int) -> None:
        self.sources: list[int] = []
        self.arrivals: list[Any] = []
        #: How many moves there are before the first source, and then after each.
        self.row_ends = [0]
        self.names: list[Any] = []
        self.targets: list[int] = []
        self.costs: list[Any] = []
        #: The id of the first state that these moves found, and the estimate of each such state.
        self.first_new = first_new
        self.estimates: list[Any] = []


def _as_weights(costs: list[Any], *, negative: bool) -> Array:
    """Return the user's costs as an array. Raise ValueError if any is not sound."""
    weights = np.array(costs)
    if weights.dtype == object and all(isinstance(cost, Real) for cost in costs):
        weights = weights.astype(float)  # fractions, or an int that is too large
    if weights.ndim != 1 or weights.dtype.kind not in "biuf":
        raise ValueError(_MOVE_CHANGED)
    are_floats = weights.dtype.kind == "f"
    # Beside a float, or past 2**63, numpy turns an int into a float.
    may_hide_large_int = are_floats and (np.abs(weights) >= EXACT).any()
    if may_hide_large_int and not all(map(_is_cost, costs)):
        raise ValueError(_MOVE_CHANGED)
    if not is_sound(weights, whole=not are_floats, negative=negative).all():
        raise ValueError(_MOVE_CHANGED)
    return weights


def _is_cost(cost: Any) -> bool:
    """Say whether a value would be a sound cost, if its sign were allowed."""
    if not isinstance(cost, Real | np.bool_):
        return False
    is_float = isinstance(cost, float | np.floating)
    return bool(is_sound(cost, whole=not is_float, negative=True))


def _checked_moves(
    numbering: ExploredNumbering, successors: Successors, source: int, *, negative: bool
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
            _require_sound_move(move, state, location, negative=negative)
            name, next_state, cost = move
            attempt = MoveAttempt(
                name=str(name),
                state=next_state,
                target=numbering.id_if_reached(next_state, location),
                cost=float(cost),
                exists=True,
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


def _require_sound_move(move: Any, state: Any, location: str | None, *, negative: bool) -> None:
    origin = f"from {state!r:.80}"
    has_all_fields = isinstance(move, tuple | list) and len(move) == _MOVE_FIELDS
    if not (has_all_fields and isinstance(move[0], Hashable)):
        cause = f"a move is (name, next state, cost), but {origin} it is {move!r:.80}"
        raise ModelError(cause, location)
    name, _, cost = move
    priced = f"move {str(name)!r} {origin} costs {cost!r:.80}"
    if not _is_cost(cost):
        raise ModelError(f"{priced}: costs are finite numbers, and if whole below 2**53", location)
    if cost < 0 and not negative:
        raise ModelError(f"{priced}, which is negative. {ASK_FOR_NEGATIVE}", location)
