"""The colours that the picture, the page and Jupyter share."""

from __future__ import annotations

import numpy as np

from graphmodels.inputs.grid_field import Cell

RAMP = ("#fdf6c9", "#b5e2b6", "#62bcc6", "#5b8fd0")  # near to far, all light enough to write on
ROUTE, EVENT = "#e8412c", "#ffc53d"
INK, SOFT, FAINT = "#1f2329", "#59616d", "#a9afb8"
WALL, UNREACHED, UNPROVEN, OUTSIDE = "#2b2f36", "#f4f4f2", "#e9d8f3", "#c9ccd1"
MOVED = "#ffe19a"  # a cell that the last move changed

_NAMED = {"red": "#ff8f85", "blue": "#7db3ff", "green": "#7fd99a", "yellow": "#ffe066"}


def shade(share: float) -> str:
    """The ramp's colour at a share of its length."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in RAMP])
    places = np.linspace(0, 1, len(RAMP))
    return "#" + bytes(round(np.interp(share, places, channel)) for channel in stops.T).hex()


def token_colour(kind: Cell | None) -> str | None:
    """What a piece is drawn on: white, or the colour in its name. None for mere terrain.

    The pieces are the kinds of cell that must be there, that do something, or that are letters.
    """
    if kind is None:
        return "#ffffff"
    if kind.wall or not (kind._least or kind.entered or "".join(map(str, kind.symbols)).isalpha()):
        return None
    return next((_NAMED[word] for word in kind.name.lower().split() if word in _NAMED), "#ffffff")
