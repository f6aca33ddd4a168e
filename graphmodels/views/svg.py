"""The few SVG shapes that a notebook's pictures are made of. Lengths are in pixels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from html import escape

import numpy as np

from graphmodels.arrays import Array
from graphmodels.text import printable
from graphmodels.views import palette


def escaped(value: object, tag: str = "span") -> str:
    """Jupyter would read what stands between two $ in one element as mathematics."""
    return escape(printable(str(value))).replace("$", f"<{tag}>$</{tag}>")


def image(width: float, height: float, shapes: Iterable[str]) -> str:
    style = f"max-width:100%;height:auto;font-family:sans-serif;background:{palette.UNREACHED}"
    return (
        f'<svg viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}" style="{style}" '
        f'text-anchor="middle" fill="{palette.INK}">{"".join(shapes)}</svg>'
    )


def label(text: object, x: float, y: float, size: float) -> str:
    words = escaped(text, "tspan")
    return f'<text x="{x:.0f}" y="{y + size * 0.35:.0f}" font-size="{size:.0f}">{words}</text>'


def disc(x: float, y: float, radius: float, fill: str, rim: str = palette.INK) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{fill}" stroke="{rim}"/>'


def square(row: int, col: int, side: float, fill: str) -> str:
    place = f'x="{col * side:.0f}" y="{row * side:.0f}" width="{side:.0f}" height="{side:.0f}"'
    return f'<rect {place} fill="{fill}"/>'


def route(points: Array) -> str:
    points = np.concatenate([points[:: 1 + len(points) // 2000], points[-1:]])
    listed = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    style = f'fill="none" stroke="{palette.ROUTE}" stroke-width="3" stroke-linejoin="round"'
    return f'<polyline points="{listed}" {style}/>'


def ends(starts: Array, goals: Array) -> Iterator[str]:
    for points, fill, rim in ((starts, "white", palette.ROUTE), (goals, palette.ROUTE, "white")):
        yield from (disc(x, y, 4.5, fill, rim) for x, y in points[:200])
