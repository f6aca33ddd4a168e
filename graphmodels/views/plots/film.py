"""The picture of a film: a panel for each frame, which shows one state's board."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from graphmodels.problems.looks import Board, padded, shape_of
from graphmodels.text import printable
from graphmodels.views.frames import MOST_CELLS_OF_SMALL_BOARD, Frame, cut_frames, route_frames
from graphmodels.views.palette import FAINT, INK, MOVED, OUTSIDE, UNREACHED
from graphmodels.views.plots.boards import draw_cells, draw_symbols
from graphmodels.views.plots.canvas import Canvas, rgba
from graphmodels.views.plots.styles import CENTRED, PT_PER_INCH
from graphmodels.views.symbols import Symbol, font_scale

_MOST_SMALL_FRAMES = 32
_MOST_LARGE_FRAMES = 8
#: A board with this many cells is drawn larger.
_CELLS_OF_HUGE_BOARD = 900

# In inches.
_LARGEST_CELL = 0.36
_BOARD_SIDE = 2.1
_HUGE_BOARD_SIDE = 3.5
_LEAST_PANEL_WIDTH = 1.3
_PANEL_MARGIN = 0.2
_CAPTION_HEIGHT = 0.6
_FILM_WIDTH = 11

# In cells. A tile's rounded rim adds to its side.
_TILE_SIDE = 0.72
_TILE_FONT = 0.5


def draw_film(canvas: Canvas) -> None:
    """Draw the boards of the route. If the scene is cut around a state, draw those of the cut."""
    scene = canvas.scene
    assert scene.film
    rows, cols = _largest_shape(scene.film.boards)
    is_small = rows * cols <= MOST_CELLS_OF_SMALL_BOARD
    most = _MOST_SMALL_FRAMES if is_small else _MOST_LARGE_FRAMES
    if scene.centre is None:
        frames = route_frames(scene, scene.film, most=most)
        subject = "route"
        state_count = len(scene.solution.path)
        highlight_meaning = "changed by the move"
    else:
        frames = cut_frames(scene, most=most)
        subject = "cut"
        state_count = len(scene.shown_ids)
        highlight_meaning = "differs from the first"

    cell = _cell_inches(rows, cols)
    width = max(_LEAST_PANEL_WIDTH, cols * cell + _PANEL_MARGIN)
    panels = _add_panels(canvas, frames, cell=cell, width=width)
    for panel, frame in zip(panels, frames, strict=True):
        _draw_frame(canvas, panel, frame, cell_pt=PT_PER_INCH * cell)
        if frame.changed.any():
            canvas.add_swatch(highlight_meaning, MOVED)
    if len(frames) < state_count:
        canvas.remarks.append(f"It shows {len(frames)} of the {subject}'s states.")


def _largest_shape(boards: list[Board]) -> tuple[int, int]:
    """Return the most rows, and the most columns, that any of the boards has."""
    rows, cols = np.max([shape_of(board) for board in boards], axis=0)
    return int(rows), int(cols)


def _cell_inches(rows: int, cols: int) -> float:
    if rows * cols >= _CELLS_OF_HUGE_BOARD:
        return _HUGE_BOARD_SIDE / max(rows, cols)
    return min(_LARGEST_CELL, _BOARD_SIDE / max(rows, cols))


def _add_panels(canvas: Canvas, frames: list[Frame], *, cell: float, width: float) -> list[Axes]:
    """Add an empty panel for each frame, in rows of even length. All have the same scale."""
    rows, cols = _largest_shape([frame.board for frame in frames])
    most_across = max(1, int(_FILM_WIDTH / width))
    down = math.ceil(len(frames) / most_across)
    across = math.ceil(len(frames) / down)
    height = rows * cell + _CAPTION_HEIGHT
    panels = canvas.add_panels(len(frames), across=across, width=width, height=height)
    for panel in panels:
        # A board reaches half a cell beyond its outer cells' middles. The rest is for its tray.
        panel.set(xlim=(-0.8, cols - 0.2), ylim=(rows - 0.3, -0.6), aspect="equal")
        panel.set_axis_off()
    return panels


def _draw_frame(canvas: Canvas, panel: Axes, frame: Frame, *, cell_pt: float) -> None:
    panel.set_title(printable(frame.caption), size=8)
    if canvas.scene.covers_grid(frame.board):
        _draw_as_grid(canvas, panel, frame, cell_pt=cell_pt)
    else:
        _draw_as_tiles(canvas, panel, frame, cell_pt=cell_pt)


def _draw_as_grid(canvas: Canvas, panel: Axes, frame: Frame, *, cell_pt: float) -> None:
    """Draw a board as floor and walls with pieces on them, like a maze."""
    texts = padded(frame.board)
    colours = np.full((*texts.shape, 4), rgba(UNREACHED).astype(np.uint8))
    colours[frame.changed] = rgba(MOVED)
    is_wall = canvas.scene.symbols.walls(texts)
    draw_cells(canvas, panel, colours, is_wall=is_wall, is_entered=np.zeros_like(is_wall))
    draw_symbols(canvas, panel, texts, cell_pt=cell_pt)


def _draw_as_tiles(canvas: Canvas, panel: Axes, frame: Frame, *, cell_pt: float) -> None:
    """Draw a board as tiles on a tray, like a sliding puzzle."""
    texts = padded(frame.board)
    rows, cols = texts.shape
    tray = FancyBboxPatch(
        (-0.5, -0.5), cols, rows, boxstyle="round,pad=0.08", facecolor=OUTSIDE, linewidth=0
    )
    panel.add_patch(tray)
    tray.set_clip_on(False)
    for (row, col), text in np.ndenumerate(texts):
        symbol = canvas.scene.symbols[text]
        if symbol.bare:
            continue
        colour = _tile_colour(symbol, is_changed=bool(frame.changed[row, col]))
        panel.add_patch(_tile(row, col, colour))
        font_size = cell_pt * _TILE_FONT * font_scale(text)
        panel.text(col, row, printable(text), size=font_size, **CENTRED)


def _tile(row: int, col: int, colour: str) -> FancyBboxPatch:
    corner = (col - _TILE_SIDE / 2, row - _TILE_SIDE / 2)
    return FancyBboxPatch(
        corner, _TILE_SIDE, _TILE_SIDE, boxstyle="round,pad=0.1", facecolor=colour, edgecolor=FAINT
    )


def _tile_colour(symbol: Symbol, *, is_changed: bool) -> str:
    if symbol.wall:
        return INK
    if is_changed:
        return MOVED
    return symbol.token or "white"
