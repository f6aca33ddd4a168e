"""The Move that a moves function yields, and the call that collects all of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.errors import ModelError, declared_at, defined_at, users_code
from graphmodels.modeling.advice import NAME_FROM_DATA, array_advice
from graphmodels.modeling.directions import Direction
from graphmodels.modeling.integers import NOT_EXACT, narrowed, unknown_in
from graphmodels.modeling.state import State, axes_of, exact_numbers, oversize_of, trail_of
from graphmodels.modeling.values import condition, plain

#: The most moves from one call, so that a generator that never ends is refused.
MAX_MOVES = 50_000
#: The same where all roads are followed one by one, since each road then yields its own moves.
MAX_ROAD_MOVES = 1_000_000


@dataclass(frozen=True, eq=False)
class Move:
    """One way to leave a state. It keeps the values that it was made with.

    Parameters
    ----------
    name
        What routes and exports call it. A Direction gives its name.
    to
        Where it leads. Where that is outside any axis, the move does not exist.
    when
        A boolean mask: the move exists only where it is true.
    cost
        A finite number or array: zero or more, unless the Model says ``negative=True``.
        Booleans count as 0 and 1.
    refusal
        A few words for where `when` is false, such as "wall". With no `when`, they are for where
        the move would leave an axis. For several causes, give a function from `to` to an array
        of texts. It is called only to explain a move, so it does not slow a compile.
    """

    name: str | Direction
    to: State
    _: KW_ONLY
    when: ArrayLike = True
    cost: ArrayLike = 1
    refusal: str | Callable[[State], ArrayLike] | None = None
    #: The file and line at which the user made it, for error messages.
    place: str = field(default_factory=declared_at, repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.name, np.ndarray):
            raise ModelError(NAME_FROM_DATA)
        gives_words = isinstance(self.refusal, str) or callable(self.refusal)
        if self.refusal is not None and not gives_words:
            raise self._error("refusal= is a text, or a function that gives texts for `to`")
        # Arrays are copied, because the user's code may go on to change them.
        if self.when is not True:
            object.__setattr__(self, "when", condition(self.when, what="when="))
        if type(self.cost) is not int:
            object.__setattr__(self, "cost", plain(self.cost, what="cost=", copy=True))
        if not isinstance(self.to, State):
            return  # `moves_of` reports this
        # Only an array of objects can hold an UNKNOWN.
        when_has_objects = isinstance(self.when, np.ndarray) and self.when.dtype.kind == "O"
        if when_has_objects or oversize_of(self.to):
            self._resolve_unknowns()

    def _resolve_unknowns(self) -> None:
        """Raise if an UNKNOWN number matters in any state, and else remove them from `when`.

        An UNKNOWN does not matter in a state where something that is known rules the move out. So
        assume that each UNKNOWN permits the move, and see whether the move would then exist.
        """
        when = np.asarray(self.when)
        has_unknown = unknown_in(when)
        known_when = narrowed(np.where(has_unknown, np.True_, when))
        may_exist = known_when.astype(bool)

        roads = trail_of(self.to).roads
        if roads is not None:
            may_exist = may_exist & (roads >= 0)

        for name, axis in axes_of(self.to).items():
            numbers = exact_numbers(self.to, name)
            is_unknown = unknown_in(numbers)
            known = np.where(is_unknown, axis.numbers.start, numbers.astype(object))
            may_exist = may_exist & (known >= axis.numbers.start) & (known < axis.numbers.stop)
            has_unknown = has_unknown | is_unknown

        if (has_unknown & may_exist).any():
            raise self._error(NOT_EXACT)
        object.__setattr__(self, "when", known_when)

    def _error(self, cause: str) -> ModelError:
        """Return an error that names this move, and the line at which it was made."""
        return ModelError(f"move {str(self.name)!r}: {cause}", self.place)


#: A model's moves function.
Successors = Callable[[State], Iterable[Move]]


def moves_of(successors: Successors, state: State) -> list[Move]:
    """Call the user's moves function, and return its moves. Raise if it gives anything else."""
    follows_roads_one_by_one = trail_of(state).forks.max_one_by_one == math.inf
    limit = MAX_ROAD_MOVES if follows_roads_one_by_one else MAX_MOVES
    with users_code(explain=array_advice):
        result = successors(state)
        if result is None or isinstance(result, Move):
            raise ModelError("the moves function must `yield` each Move", defined_at(successors))
        moves = list(islice(result, limit + 1))
    if len(moves) > limit:
        raise ModelError(f"it yields more than {limit:,} moves", defined_at(successors))
    for move in moves:
        if not isinstance(move, Move):
            cause = f"the moves function gave {move!r}, not a Move"
            raise ModelError(cause, defined_at(successors))
        if not isinstance(move.to, State):
            raise move._error(f"it must lead to a State, not to {type(move.to).__name__}")
    return moves
