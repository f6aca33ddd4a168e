"""A scene as a PNG or SVG file, drawn by matplotlib."""

from __future__ import annotations

import warnings
from pathlib import Path

from graphmodels.errors import missing_extra
from graphmodels.views.scene import Scene

_DOTS_PER_INCH = 130
_MARGIN_INCHES = 0.15


def write_picture(scene: Scene, path: Path) -> None:
    """Write the picture of a scene, in the format that the path's suffix names."""
    # matplotlib is optional and slow to import, so nothing that uses it is imported before now.
    try:
        from matplotlib import rc_context
    except ImportError:
        raise missing_extra("a picture", "plot") from None
    from graphmodels.views.plots.figure import draw_figure
    from graphmodels.views.plots.styles import RC_PARAMS

    with rc_context(RC_PARAMS), warnings.catch_warnings():
        if path.suffix.lower() == ".svg":
            # The viewer draws an SVG's text in its own fonts, so gaps in ours do not matter.
            warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = draw_figure(scene)
        figure.savefig(path, dpi=_DOTS_PER_INCH, bbox_inches="tight", pad_inches=_MARGIN_INCHES)
