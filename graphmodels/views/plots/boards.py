"""A board's walls, symbols and pieces, on a panel whose unit is one cell."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from graphmodels.arrays import Array, Mask
from graphmodels.text import printable
from graphmodels.views.palette import INK, WALL
from graphmodels.views.plots.plate import CENTRED, Plate

_LEGIBLE = 9  # points across a cell, from which it has room for a letter
_FEW = 60  # so few pieces are drawn however small the cells are


def draw_ground(plate: Plate, panel: Axes, colours: Array, walls: Mask, entered: Mask) -> None:
    """RGBA cells under their walls. A wall that can be `entered` lets its colour shine through."""
    dark = to_rgba_array(WALL)[0] * 255
    colours[entered] = 0.38 * colours[entered] + 0.62 * dark
    colours[walls & ~entered] = dark
    panel.imshow(colours, interpolation="nearest" if max(walls.shape) < 600 else "antialiased")
    if (walls & ~entered).any():
        plate.swatch("wall", WALL)
    if entered.any():
        plate.swatch(
            "wall that can be entered", 0.38 * np.array(plate.ramp(0.5)) + 0.62 * dark / 255
        )


def draw_symbols(plate: Plate, panel: Axes, texts: Array, points: float) -> None:
    """Write on the cells in view, which are so many `points` across."""
    (left, right), (bottom, top) = np.ceil(panel.get_xlim()), np.ceil(panel.get_ylim())
    top, left = max(0, top), max(0, left)
    seen = texts[int(top) : int(bottom), int(left) : int(right)]
    size = min(15, max(points, 11) * 0.55)
    for text in np.unique(seen).tolist():
        symbol, cells = plate.scene.symbol(text), np.argwhere(seen == text) + np.array([top, left])
        if symbol.wall or symbol.bare or (points < _LEGIBLE and len(cells) > _FEW):
            continue
        token: Any = {"ls": "", "marker": "o" if symbol.token else "", "mfc": symbol.token}
        token |= {"mec": INK, "mew": 0.6}
        panel.plot(cells[:, 1], cells[:, 0], **token, ms=size * 1.4, zorder=4)
        style = CENTRED | {"size": size * min(1, 2 / len(text)), "zorder": 5}
        for row, col in cells:
            panel.text(col, row, printable(text), **style)
        if symbol.name:
            kin = [t for t, other in plate.scene.symbols.items() if other.name == symbol.name]
            name = f"{kin[0]}{f'..{kin[-1]}' if kin[1:] else ''}: {symbol.name}"
            plate.key(name, **token)
