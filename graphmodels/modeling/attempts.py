"""Ask a model for the moves from one state alone, whether or not they exist there."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphmodels.modeling.integers import UNKNOWN
from graphmodels.modeling.move import Move, Successors, moves_of
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.single_state import MoveAttempt, OwnEntry, run_alone
from graphmodels.modeling.state import State, exact_numbers, trail_of


@dataclass(frozen=True)
class ModelMovesAlone:
    """A model's moves function, to be asked about one state at a time."""

    numbering: Numbering
    successors: Successors

    def __call__(self, state_id: int) -> list[MoveAttempt] | None:
        """Return each move from one state, or None if the function cannot be run on one."""
        numbers = self.numbering.numbers(np.array(state_id))
        return run_alone(self.numbering.axes, numbers, self._attempts)

    def _attempts(self, state: State, own_entry: OwnEntry) -> list[MoveAttempt]:
        axes = self.numbering.axes
        attempts = []
        for move in moves_of(self.successors, state):
            name = str(move.name)
            for allowed, cost, *entries in _plain_values(move, axes, own_entry):
                next_state = dict(zip(axes, entries, strict=True))
                attempt = MoveAttempt(
                    name=name,
                    state=next_state,
                    target=-1,
                    cost=cost,
                    exists=bool(allowed) and self._is_on_axes(next_state),
                    location=move.place,
                    allowed=allowed,
                )
                attempts.append(attempt)
        self._fill_in_targets(attempts)
        return attempts

    def _is_on_axes(self, next_state: dict[str, Any]) -> bool:
        return all(
            number is not UNKNOWN and number in self.numbering.axes[name]._span
            for name, number in next_state.items()
        )

    def _fill_in_targets(self, attempts: list[MoveAttempt]) -> None:
        """Look all targets up at once, since a node may have thousands of roads."""
        existing = [index for index, attempt in enumerate(attempts) if attempt.exists]
        numbers = {
            name: np.array([attempts[index].state[name] for index in existing], int)
            for name in self.numbering.axes
        }
        targets = self.numbering.find(numbers).tolist()
        for index, target in zip(existing, targets, strict=True):
            attempts[index] = attempts[index]._replace(target=target)


def _plain_values(move: Move, names: Iterable[str], own_entry: OwnEntry) -> Iterator[list[Any]]:
    """Yield a move's `when`, its cost and its number on each axis, as plain values.

    There is one such list, or one for each road if the move followed all roads at once.
    """
    arrays: list[Any] = [move.when, move.cost, *(exact_numbers(move.to, name) for name in names)]
    trail = trail_of(move.to)
    if not trail.forks.has_road_dimensions:
        yield [own_entry(array) for array in arrays]
        return
    # A move that follows no road counts as real, so it is given road 0.
    roads = 0 if trail.roads is None else trail.roads
    each_road, *columns = np.broadcast_arrays(roads, *arrays)
    is_real_road = each_road >= 0
    real_columns = [column[is_real_road].tolist() for column in columns]
    for values in zip(*real_columns, strict=True):
        yield list(values)
