"""Boards as text: one alone, or a film of them side by side."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

from graphmodels.problems.looks import Board, Looks, padded
from graphmodels.views.frames import compact_route_frames
from graphmodels.views.listing import spelled
from graphmodels.views.scene import Scene

_MOST_FRAMES = 32
# In characters.
_TERMINAL_WIDTH = 80
_GAP_BETWEEN_FRAMES = 3


def board_lines(board: Board) -> list[str]:
    """Return a board's rows, with their columns in line."""
    rows = padded(board).tolist()
    width = max(len(text) for row in rows for text in row)
    return [" ".join(text.rjust(width) for text in row) for row in rows]


def film_lines(scene: Scene, film: Looks) -> Iterator[str]:
    """Give the route's boards. If some are left out, give all of its moves too."""
    frames = compact_route_frames(scene, film, most=_MOST_FRAMES)
    blocks = [frame.caption.splitlines() + board_lines(frame.board) for frame in frames]
    yield from _side_by_side(blocks)
    if len(frames) < len(scene.solution.path):
        yield f"moves: {spelled(scene.solution.moves)}"


def _side_by_side(blocks: list[list[str]]) -> Iterator[str]:
    """Set blocks of lines beside each other, in as many rows as the terminal's width needs."""
    width = max(len(line) for block in blocks for line in block) + _GAP_BETWEEN_FRAMES
    room = _TERMINAL_WIDTH + _GAP_BETWEEN_FRAMES  # the last block in a row needs no gap
    blocks_in_a_row = max(1, room // width)
    for first in range(0, len(blocks), blocks_in_a_row):
        if first > 0:
            yield ""
        row = blocks[first : first + blocks_in_a_row]
        for pieces in zip_longest(*row, fillvalue=""):
            yield "".join(piece.ljust(width) for piece in pieces)
