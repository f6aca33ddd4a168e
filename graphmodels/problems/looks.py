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

#: The most cells in all the boards of one view.
MAX_DRAWN = 5_000_000
#: A smaller board counts as so many cells, since the call of `look` takes time too.
_MIN_CELLS_COUNTED = 16
_NO_BOARD = -1
_BLANK = " "


class Looks(NamedTuple):
    """The boards of some states."""

    boards: list[Board]
    #: For each state, the index of its board, or -1 if MAX_DRAWN was reached before it was drawn.
    which: Array
    #: The axes that the boards depend on.
    axes: list[str]

    def of(self, index: int) -> Board | None:
        """Return the board of the state at `index` among those that were asked for."""
        board_index: int = self.which[index]
        return None if board_index == _NO_BOARD else self.boards[board_index]


def looks_of(look: Look, case: Case, graph: StateGraph, ids: Array) -> Looks:
    """Return the boards of the states with these ids.

    States that agree on all the axes that `look` reads share one board. So a maze with keys takes
    one call for each set of keys, and not one for each state.
    """
    has_axes = bool(graph.axes)
    axes_read: list[str] = []

    def key_of(state: Any) -> tuple[Any, ...]:
        # When `look` reads a new axis, the keys get longer. The older ones then match nothing.
        if has_axes:
            return tuple(state[name] for name in axes_read)
        return (state,)

    boards: list[Board] = []
    board_index_of: dict[tuple[Any, ...], int] = {}
    which = []
    cells_left = MAX_DRAWN
    with users_code():
        for state in graph._numbering.states(ids):
            if cells_left > 0 and key_of(state) not in board_index_of:
                watched = _Watched(state, axes_read) if has_axes else state
                board = board_of(look(case, watched), defined_at(look))
                board_index_of[key_of(state)] = len(boards)
                boards.append(board)
                cell_count = sum(len(row) for row in board)
                cells_left -= max(_MIN_CELLS_COUNTED, cell_count)
            which.append(board_index_of.get(key_of(state), _NO_BOARD))
    return Looks(boards, which=np.array(which, int), axes=axes_read)


def board_of(drawn: Any, location: str | None = None) -> Board:
    """Make a board of lines of text, of lists, or of a 2-D array. An error names `location`."""
    try:
        board = tuple(_row_of(row) for row in _rows_in(drawn))
    except TypeError:
        board = ()
    # A dict is most likely the state itself, whose keys would pass for rows.
    if not any(board) or isinstance(drawn, dict):
        cause = f'look must give rows of symbols, such as ["12", "3 "], not {drawn!r:.80}'
        raise ModelError(cause, location)
    return board


def shape_of(board: Board) -> tuple[int, int]:
    return len(board), max(len(row) for row in board)


def padded(board: Board) -> Array:
    """Return a board as a 2-D array, with blanks after any short row."""
    _, cols = shape_of(board)
    return np.array([list(row) + [_BLANK] * (cols - len(row)) for row in board])


def changes(before: Board, after: Board) -> Mask:
    """Say which cells hold a symbol that they did not. None does if the shapes differ."""
    old = padded(before)
    new = padded(after)
    if old.shape != new.shape:
        return np.zeros(new.shape, bool)
    changed: Mask = (new != old) & (new != _BLANK)
    return changed


def _rows_in(drawn: Any) -> Any:
    if isinstance(drawn, str):
        return drawn.splitlines()
    if isinstance(drawn, np.ndarray):
        return drawn.tolist()
    return drawn


def _row_of(entries: Iterable[object]) -> Sequence[str]:
    if isinstance(entries, str):
        return entries
    symbols = tuple(map(str, entries))
    are_single_characters = set(map(len, symbols)) == {1}
    return "".join(symbols) if are_single_characters else symbols


class _Watched(Mapping[str, Any]):
    """A state that adds to `axes_read` each axis that is read, by key or as an attribute."""

    def __init__(self, values: dict[str, Any], axes_read: list[str]) -> None:
        self._values = values
        self._axes_read = axes_read

    def __getitem__(self, name: str) -> Any:
        value = self._values[name]
        if name not in self._axes_read:
            self._axes_read.append(name)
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
