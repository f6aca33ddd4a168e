"""The frames of a film. Each shows the board of one state."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Mask
from graphmodels.problems.looks import Board, Looks, changes, shape_of
from graphmodels.views.listing import listed_steps
from graphmodels.views.scene import Scene

#: A board with more cells than this is large, and a film has room for only a few of those.
MOST_CELLS_OF_SMALL_BOARD = 400

_FIRST_AND_LAST = 2
_LONGEST_MOVE_NAME = 20


class Frame(NamedTuple):
    #: Two lines of text.
    caption: str
    board: Board
    #: The cells to highlight.
    changed: Mask


def route_frames(scene: Scene, film: Looks, *, most: int) -> list[Frame]:
    """Pick steps of the route, evenly spread. Each frame highlights what its move changed."""
    steps = listed_steps(scene)
    # The end of a very long route has no boards.
    last_with_board = np.count_nonzero(film.which >= 0) - 1
    picked = np.linspace(0, last_with_board, most).round().astype(int)
    frames = []
    for number in np.unique(picked).tolist():
        step = steps[number]
        board = film.boards[film.which[number]]
        board_before = film.boards[film.which[max(0, number - 1)]]
        caption = f"{number}: {step.move[:_LONGEST_MOVE_NAME]}\n{step.total} so far"
        frames.append(Frame(caption, board, changed=changes(board_before, board)))
    return frames


def compact_route_frames(scene: Scene, film: Looks, *, most: int) -> list[Frame]:
    """Do the same for a view with little room: of large boards, pick only the first and last."""
    is_large = math.prod(shape_of(film.boards[0])) > MOST_CELLS_OF_SMALL_BOARD
    return route_frames(scene, film, most=_FIRST_AND_LAST if is_large else most)


def cut_frames(scene: Scene, *, most: int) -> list[Frame]:
    """Pick states of a cut around one state: that one first, and then the others by distance.

    Each frame highlights how it differs from the first.
    """
    ids = np.union1d(scene.shown_ids, [scene.focus])
    order = np.lexsort((scene.distances[ids], ids != scene.focus))  # the last key decides first
    ids = ids[order][:most]
    looks = scene.looks(ids)
    assert looks  # a scene with a film has looks
    frames = []
    for index, state_id in enumerate(ids):
        board = looks.of(index)
        if board is None:
            continue
        caption = f"id {state_id}\n{_distance_text(scene.distances[state_id])}"
        frames.append(Frame(caption, board, changed=changes(looks.boards[0], board)))
    return frames


def _distance_text(distance: float) -> str:
    return f"distance {distance:.15g}" if distance < np.inf else "no distance"
