"""The colours that the picture, the page and Jupyter share."""

from __future__ import annotations

import numpy as np

#: Distances, from near to far. All are light enough to write on.
RAMP = ("#fdf6c9", "#b5e2b6", "#62bcc6", "#5b8fd0")

ROUTE = "#e8412c"
EVENT = "#ffc53d"
CUT_CENTRE = "#6d28d9"

# Text and lines, from dark to light.
INK = "#1f2329"
SOFT = "#59616d"
FAINT = "#a9afb8"

# Spots that have no distance.
WALL = "#2b2f36"
UNREACHED = "#f4f4f2"
UNPROVEN = "#e9d8f3"
OUTSIDE = "#c9ccd1"

#: A cell that the last move changed.
MOVED = "#ffe19a"

#: The disc that a piece is drawn on. One with a name such as "red marble" gets that colour.
TOKEN = "#ffffff"
NAMED_TOKENS = {"red": "#ff8f85", "blue": "#7db3ff", "green": "#7fd99a", "yellow": "#ffe066"}


def shade(share: float) -> str:
    """Return the ramp's colour at a share of its length, from 0 to 1."""
    stops = np.array([_channels(colour) for colour in RAMP])
    stop_shares = np.linspace(0, 1, len(RAMP))
    mixed = [round(np.interp(share, stop_shares, channel)) for channel in stops.T]
    return "#" + bytes(mixed).hex()


def _channels(colour: str) -> list[int]:
    """Return the red, green and blue of a colour, each from 0 to 255."""
    return list(bytes.fromhex(colour.removeprefix("#")))
