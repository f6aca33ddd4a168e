"""How each kind of thing is drawn, on a panel and in the legend alike."""

from __future__ import annotations

from typing import Any, NamedTuple

from graphmodels.views.palette import CUT_CENTRE, EVENT, FAINT, INK, ROUTE

PT_PER_INCH = 72

RC_PARAMS: Any = {
    # The user's texts may hold $ and \, which must not be read as mathematics.
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    # In an SVG, text stays text, which can be searched and copied.
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.edgecolor": FAINT,
    "axes.titlesize": 9.5,
}

#: Keyword arguments for matplotlib.
Style = dict[str, Any]

CENTRED: Style = {"ha": "center", "va": "center_baseline", "color": INK}
#: The white box behind a text. Beside a point, an arrowhead may lie under it and must still show.
SOLID_BOX: Style = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
SEE_THROUGH_BOX: Style = SOLID_BOX | {"alpha": 0.45}


class ZOrder:
    """What covers what: a higher number is drawn on top."""

    LINK = 1
    LINK_ARROW = 1.35
    SMALL_POINT = 1.5
    ROUTE = 2
    LINK_TEXT = 2.5
    POINT = 3
    TOKEN = 4
    NAME = 5
    MARKER = 6
    MARKER_TEXT = 7


class Pen(NamedTuple):
    """A kind of line or marker: what the legend calls it, and how it looks."""

    name: str
    style: Style


def _marker(shape: str, *, size: float, fill: str, rim: str, rim_width: float = 0.7) -> Style:
    return {
        "linestyle": "",
        "marker": shape,
        "markersize": size,
        "markerfacecolor": fill,
        "markeredgecolor": rim,
        "markeredgewidth": rim_width,
    }


def swatch_style(colour: Any, shape: str) -> Style:
    """Return the style of a sample of a colour, for the legend."""
    return _marker(shape, size=10, fill=colour, rim=FAINT)


ROUTE_LINE = Pen(
    "route",
    {"color": ROUTE, "linewidth": 2.5, "solid_capstyle": "round", "solid_joinstyle": "round"},
)
OTHER_LAYERS_LINE = Pen(
    "route in other layers", {"color": ROUTE, "linewidth": 1.1, "linestyle": ":", "alpha": 0.7}
)

START_MARKER = Pen("start state", _marker("o", size=8, fill="white", rim=ROUTE, rim_width=2))
GOAL_MARKER = Pen("goal state", _marker("*", size=14, fill=ROUTE, rim="white"))
BEST_MARKER = Pen("on a best route", _marker("s", size=13, fill="none", rim=ROUTE, rim_width=1))
ENTRY_MARKER = Pen("enters the layer", _marker("o", size=7, fill=ROUTE, rim="white"))
EVENT_MARKER = Pen("event", _marker("D", size=7, fill=EVENT, rim=INK))
CENTRE_MARKER = Pen(
    "centre of the cut", _marker("s", size=13, fill="none", rim=CUT_CENTRE, rim_width=2)
)
