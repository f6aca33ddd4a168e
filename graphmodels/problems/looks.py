"""How states look, as a problem's `look` function says: a *board* of symbols for each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.errors import ModelError, defined_at, unknown, users_code
from graphmodels.inputs.case import Case
from graphmodels.modeling.graph import StateGraph

#: Rows of symbols. A row whose symbols are single characters is one string.
Board = tuple[Sequence[str], ...]
Look = Callable[[Case, Any], Iterable[Iterable[object]]]

#: The cells of all the boards of one view. A small board counts as 16, for the call that it takes.
MAX_DRAWN = 5_000_000


class Looks(NamedTuple):
    """The boards of some states.

    `which` has each state's place among the `boards`, or -1 past MAX_DRAWN. They depend on `axes`.
    """

    boards: list[Board]
    which: Array
    axes: list[str]

    def of(self, index: int) -> Board | None:
        return self.boards[self.which[index]] if self.which[index] >= 0 else None


def looks_of(look: Look, case: Case, graph: StateGraph, ids: Array) -> Looks:
    """Ask once for all the states that agree on the axes that `look` reads.

    So a maze's keys take a call for each set of keys, and not one for each state.
    """
    boards: list[Board] = []
    read: list[str] = []
    known: dict[tuple[Any, ...], int] = {}  # once `read` grows, the older keys match nothing
    which, room, on_axes = [], MAX_DRAWN, bool(graph.axes)

    def key(state: Any) -> tuple[Any, ...]:
        return tuple(state[name] for name in read) if on_axes else (state,)

    with users_code():
        for state in graph._numbering.states(ids):
            if room > 0 and key(state) not in known:
                drawn = look(case, _Watched(state, read) if on_axes else state)
                known[key(state)] = len(boards)
                boards.append(board_of(drawn, defined_at(look)))
                room -= max(16, sum(map(len, boards[-1])))
            which.append(known.get(key(state), -1))
    return Looks(boards, np.array(which, int), read)


def board_of(drawn: Any, place: str | None = None) -> Board:
    """Rows in any form: lines of text, lists, or a 2-D array."""
    rows = drawn.splitlines() if isinstance(drawn, str) else drawn
    try:
        board = tuple(map(_row, rows.tolist() if isinstance(rows, np.ndarray) else rows))
    except TypeError:
        board = ()
    if not any(board) or isinstance(drawn, dict):
        cause = f'look must give rows of symbols, such as ["12", "3 "], not {drawn!r:.80}'
        raise ModelError(cause, place)
    return board


def shape_of(board: Board) -> tuple[int, int]:
    return len(board), max(map(len, board))


def padded(board: Board) -> Array:
    """A board as a 2-D array, with blanks after any short row."""
    cols = shape_of(board)[1]
    return np.array([[*row, *[" "] * (cols - len(row))] for row in board])


def changes(before: Board, after: Board) -> Mask:
    """The cells that hold something that they did not."""
    old, new = padded(before), padded(after)
    return np.asarray((new != " ") & (old.shape == new.shape and old != new))


def _row(row: Iterable[object]) -> Sequence[str]:
    if isinstance(row, str):
        return row
    symbols = tuple(map(str, row))
    return "".join(symbols) if set(map(len, symbols)) == {1} else symbols


class _Watched(Mapping[str, Any]):
    """A state that notes which of its axes are read, by key or as attributes."""

    def __init__(self, values: dict[str, Any], read: list[str]) -> None:
        self._values, self._read = values, read

    def __getitem__(self, name: str) -> Any:
        value = self._values[name]
        if name not in self._read:
            self._read.append(name)
        return value

    def __getattr__(self, name: str) -> Any:
        if name not in self._values:
            raise AttributeError(unknown("axis", name, self._values))
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(dict(self))
