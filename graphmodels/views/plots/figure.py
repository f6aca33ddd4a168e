"""A whole figure: the drawing, its title and caption above it, and its legend below it.

Positions here are shares of the figure's width and height, from its bottom left corner. Saving
crops the figure, which would move anything that was positioned in inches.
"""

from __future__ import annotations

from textwrap import fill

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.transforms import BboxBase

from graphmodels.text import printable
from graphmodels.views import captions
from graphmodels.views.palette import INK, SOFT
from graphmodels.views.plots.canvas import Canvas
from graphmodels.views.plots.charts import draw_chart
from graphmodels.views.plots.film import draw_film
from graphmodels.views.plots.panels import draw_panels
from graphmodels.views.scene import DrawingKind, Scene

_DRAW = {
    DrawingKind.FILM: draw_film,
    DrawingKind.GRID: draw_panels,
    DrawingKind.CHART: draw_chart,
}

# How far the side text is from the drawing's top left corner.
_SIDE_TEXT_GAP = 0.01
_SIDE_TEXT_DROP = 0.02

#: In inches. The caption and the legend may be this wide, even if the drawing is narrower.
_LEAST_TEXT_WIDTH = 5.5
_CAPTION_CHARACTERS_PER_INCH = 14.5
#: In inches, between the drawing and the caption.
_GAP = 0.08
# In such gaps: what one line of the caption takes, and the free room under the title.
_CAPTION_LINE_HEIGHT = 2.15
_ROOM_UNDER_TITLE = 1.6

# In inches: what a column of the legend takes for its samples, and for each character of a name.
_LEGEND_SAMPLE_WIDTH = 0.55
_LEGEND_CHARACTER_WIDTH = 0.068
#: A column's width is estimated from the mean length of this many of the longest names.
_LONGEST_NAMES = 3
_LEAST_LEGEND_COLUMNS = 2


def draw_figure(scene: Scene) -> Figure:
    """Draw a scene, and put the texts around it."""
    canvas = Canvas(scene)
    figure = canvas.figure
    _DRAW[scene.drawing_kind](canvas)
    _fix_layout(figure)
    _add_side_text(figure, canvas.side_text)
    bounds = _drawn_bounds(figure)
    text_width = max(_LEAST_TEXT_WIDTH, bounds.width * figure.get_figwidth())
    _add_title_and_caption(canvas, bounds, width=text_width)
    if canvas.legend:
        _add_legend(canvas, bounds, width=text_width)
    return figure


def _fix_layout(figure: Figure) -> None:
    """Lay the panels out once and for all, so that texts can be set next to them."""
    ConstrainedLayoutEngine(compress=True).execute(figure)
    figure.set_layout_engine("none")


def _drawn_bounds(figure: Figure) -> BboxBase:
    """Return the box around all that has been drawn so far."""
    inches_to_shares = figure.dpi_scale_trans - figure.transFigure
    return figure.get_tightbbox().transformed(inches_to_shares)


def _add_side_text(figure: Figure, text: str) -> None:
    bounds = _drawn_bounds(figure)
    figure.text(
        bounds.x0 - _SIDE_TEXT_GAP,
        bounds.y1 - _SIDE_TEXT_DROP,
        text,
        ha="right",
        va="top",
        family="monospace",
        size=8,
        linespacing=1.6,
        color=INK,
    )


def _add_title_and_caption(canvas: Canvas, bounds: BboxBase, *, width: float) -> None:
    scene = canvas.scene
    figure = canvas.figure
    sentences = captions.remarks(scene) + captions.caveats(scene) + canvas.remarks
    line_length = int(width * _CAPTION_CHARACTERS_PER_INCH)
    caption = fill(printable(" ".join(sentences)), width=line_length)
    gap = _GAP / figure.get_figheight()
    figure.text(bounds.x0, bounds.y1 + gap, caption, va="bottom", color=SOFT, linespacing=1.35)

    title = printable(captions.title(scene))
    gaps_to_title = _ROOM_UNDER_TITLE + _CAPTION_LINE_HEIGHT * len(caption.splitlines())
    title_y = bounds.y1 + gap * gaps_to_title
    figure.text(bounds.x0, title_y, title, va="bottom", size=12, weight="bold", color=INK)


def _add_legend(canvas: Canvas, bounds: BboxBase, *, width: float) -> None:
    names = list(canvas.legend)
    samples = [Line2D([], [], **style) for style in canvas.legend.values()]
    longest = sorted(map(len, names))[-_LONGEST_NAMES:]
    column_width = _LEGEND_SAMPLE_WIDTH + _LEGEND_CHARACTER_WIDTH * sum(longest) / _LONGEST_NAMES
    canvas.figure.legend(
        samples,
        names,
        loc="upper left",
        bbox_to_anchor=(bounds.x0, bounds.y0),
        ncols=max(_LEAST_LEGEND_COLUMNS, int(width / column_width)),
        frameon=False,
        fontsize=8.5,
        columnspacing=1.2,
        handletextpad=0.5,
        labelspacing=0.7,
    )
