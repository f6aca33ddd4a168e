"""The few SVG shapes that a notebook's drawings are made of.

Lengths are in pixels, and y grows downwards. `points` has a row of x and y for each point.
"""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from itertools import groupby

import numpy as np

from graphmodels.arrays import Array
from graphmodels.text import printable
from graphmodels.views import palette

#: A baseline this far below a point, as a share of the font size, centres the text on that point.
_BASELINE_DROP = 0.35
_END_RADIUS = 4.5
# These keep a notebook small.
_MOST_ROUTE_POINTS = 2000
_MOST_ENDS = 200


def escaped(value: object, *, tag: str = "span") -> str:
    """Return a value as markup that shows its text and does nothing else.

    Jupyter reads what stands between two $ in one element as mathematics. So each $ gets an element
    of its own, with this `tag`.
    """
    markup = escape(printable(str(value)))
    return markup.replace("$", f"<{tag}>$</{tag}>")


def image(shapes: Iterable[str], *, width: float, height: float) -> str:
    style = f"max-width:100%;height:auto;font-family:sans-serif;background:{palette.UNREACHED}"
    return (
        f'<svg viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}" style="{style}" '
        f'text-anchor="middle" fill="{palette.INK}">{"".join(shapes)}</svg>'
    )


def label(text: str, x: float, y: float, *, font_size: float) -> str:
    """Return a text that is centred on a point."""
    baseline = y + font_size * _BASELINE_DROP
    markup = escaped(text, tag="tspan")
    return f'<text x="{x:.0f}" y="{baseline:.0f}" font-size="{font_size:.0f}">{markup}</text>'


def disc(x: float, y: float, *, radius: float, fill: str, rim: str = palette.INK) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{fill}" stroke="{rim}"/>'


def square(row: int, col: int, *, side: float, fill: str) -> str:
    """Return one cell of a grid of squares."""
    corner = f'x="{col * side:.0f}" y="{row * side:.0f}"'
    return f'<rect {corner} width="{side:.0f}" height="{side:.0f}" fill="{fill}"/>'


def segments(ends: Array) -> str:
    """Return faint, straight lines. `ends` has two points for each."""
    commands = [f"M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" for (x1, y1), (x2, y2) in ends]
    return f'<path d="{"".join(commands)}" stroke="{palette.FAINT}"/>'


def lines(all_points: Iterable[Array], *, stroke: str, width: float) -> str:
    """Return lines of one colour. A point that falls on the same pixel as the last is left out."""
    commands = []
    for points in all_points:
        pairs = [pair for pair, _ in groupby(f"{x:.0f} {y:.0f}" for x, y in points.tolist())]
        commands.append(f"M{'L'.join(pairs)}")
    style = f'stroke="{stroke}" stroke-width="{width:.1f}" stroke-linecap="round"'
    return f'<path d="{"".join(commands)}" fill="none" stroke-linejoin="round" {style}/>'


def on_map(text: str, x: float, y: float, *, angle: float, is_bold: bool) -> str:
    """Return a label turned clockwise by some degrees round a point, with a halo."""
    halo = f'stroke="{palette.UNREACHED}" stroke-width="2.5" paint-order="stroke"'
    ink = 'font-weight="bold"' if is_bold else f'fill="{palette.SOFT}"'
    return f'<g transform="rotate({angle:.0f} {x:.0f} {y:.0f})" {halo} {ink}>{text}</g>'


def route(points: Array) -> str:
    """Return the line of a route. A long one skips points evenly, but always keeps its last."""
    stride = 1 + len(points) // _MOST_ROUTE_POINTS
    kept = np.concatenate([points[::stride], points[-1:]])
    pairs = " ".join(f"{x:.1f},{y:.1f}" for x, y in kept)
    style = f'fill="none" stroke="{palette.ROUTE}" stroke-width="3" stroke-linejoin="round"'
    return f'<polyline points="{pairs}" {style}/>'


def rings(points: Array, *, radius: float) -> list[str]:
    """Return a ring round each point, which says that it lies on a best route."""
    return [disc(x, y, radius=radius, fill="none", rim=palette.ROUTE) for x, y in points]


def starts(points: Array) -> list[str]:
    """Return a hollow disc for each start."""
    return _ends(points, fill="white", rim=palette.ROUTE)


def goals(points: Array) -> list[str]:
    """Return a filled disc for each goal."""
    return _ends(points, fill=palette.ROUTE, rim="white")


def _ends(points: Array, *, fill: str, rim: str) -> list[str]:
    return [disc(x, y, radius=_END_RADIUS, fill=fill, rim=rim) for x, y in points[:_MOST_ENDS]]
