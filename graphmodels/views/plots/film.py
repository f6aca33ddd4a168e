"""The route as a film: a frame for each state, as its problem says that it looks."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.patches import FancyBboxPatch

from graphmodels.arrays import Array
from graphmodels.problems.looks import Looks, changes, padded, shape_of
from graphmodels.text import printable
from graphmodels.views.listing import Frame, frames
from graphmodels.views.palette import FAINT, INK, MOVED, OUTSIDE, UNREACHED
from graphmodels.views.plots.boards import draw_ground, draw_symbols
from graphmodels.views.plots.plate import CENTRED, Plate
from graphmodels.views.scene import Scene

MAX_FRAMES = 32


def draw_film(plate: Plate, looks: Looks) -> None:
    scene = plate.scene
    rows, cols = np.max([shape_of(board) for board in looks.boards], axis=0)
    cell = min(0.36, 2.1 / max(rows, cols)) if rows * cols < 900 else 3.5 / max(rows, cols)
    width = max(1.3, cols * cell + 0.2)
    most, centred = (
        MAX_FRAMES if rows * cols <= 400 else 8,
        scene.cut and scene.cut.centre is not None,
    )
    shots = _surroundings(scene, most) if centred else frames(scene, looks, most)
    rows, cols = np.max([shape_of(board) for _, board, _ in shots], axis=0)
    lines = -(-len(shots) // max(1, int(11 / width)))
    panels = plate.panels(len(shots), -(-len(shots) // lines), width, rows * cell + 0.6)
    for panel, (words, board, changed) in zip(panels, shots, strict=True):
        panel.set(xlim=(-0.8, cols - 0.2), ylim=(rows - 0.3, -0.6), aspect="equal")
        panel.set_title(printable(words), size=8)
        panel.set_axis_off()
        texts = padded(board)
        if scene.covers(board):
            colours = to_rgba_array([UNREACHED, MOVED])[changed.astype(int)] * 255
            walls = scene.walls(texts)
            draw_ground(plate, panel, colours.astype(np.uint8), walls, np.zeros_like(walls))
            draw_symbols(plate, panel, texts, 72 * cell)
        else:
            _draw_tiles(plate, panel, texts, changed, 72 * cell)
        if changed.any():
            plate.swatch("differs from the first" if centred else "changed by the move", MOVED)
    if len(shots) < (np.count_nonzero(scene.shown) if centred else len(scene.solution.path)):
        plate.remarks.append(
            f"It shows {len(shots)} of the {'cut' if centred else 'route'}'s states."
        )


def _surroundings(scene: Scene, most: int) -> list[Frame]:
    """In place of the route: the states of a cut round one, that one first and then the nearest."""
    ids = np.union1d(np.flatnonzero(scene.shown), [scene.focus])
    ids = ids[np.lexsort((scene.distances[ids], ids != scene.focus))][:most]
    looks, shots = scene.looks(ids), []
    assert looks
    for index, distance in enumerate(scene.distances[ids]):
        if board := looks.of(index):
            reach = f"distance {distance:.15g}" if distance < np.inf else "no distance"
            shots.append((f"id {ids[index]}\n{reach}", board, changes(looks.boards[0], board)))
    return shots


def _draw_tiles(plate: Plate, panel: Axes, texts: Array, changed: Array, points: float) -> None:
    rows, cols = texts.shape
    tray = FancyBboxPatch((-0.5, -0.5), cols, rows, "round,pad=0.08", fc=OUTSIDE, lw=0)
    panel.add_patch(tray).set_clip_on(False)
    for (row, col), text in np.ndenumerate(texts):
        if not (symbol := plate.scene.symbol(text)).bare:
            colour = INK if symbol.wall else MOVED if changed[row, col] else symbol.token or "white"
            corner = col - 0.36, row - 0.36
            panel.add_patch(
                FancyBboxPatch(corner, 0.72, 0.72, "round,pad=0.1", fc=colour, ec=FAINT)
            )
            size = points * 0.5 * min(1, 2 / len(text))
            panel.text(col, row, printable(text), size=size, **CENTRED)
