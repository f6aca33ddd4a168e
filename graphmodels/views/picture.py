"""A picture, by matplotlib: one of three drawings, under its caption and over its legend."""

from __future__ import annotations

import warnings
from pathlib import Path

from graphmodels.errors import missing_extra
from graphmodels.places.grid import Grid
from graphmodels.places.nodes import Nodes
from graphmodels.views import captions
from graphmodels.views.scene import Scene


def write_picture(scene: Scene, path: Path) -> None:
    try:
        from matplotlib import rc_context
    except ImportError:
        raise missing_extra("a picture", "plot") from None
    from graphmodels.views.plots.diagram import draw_diagram
    from graphmodels.views.plots.film import draw_film
    from graphmodels.views.plots.panels import draw_panels
    from graphmodels.views.plots.plate import STYLE, Plate

    with rc_context(STYLE), warnings.catch_warnings():
        if path.suffix.lower() == ".svg":  # its text is drawn by the viewer, in the viewer's fonts
            warnings.filterwarnings("ignore", "Glyph .* missing from")
        plate = Plate(scene)
        if scene.film and not isinstance(scene.place, Nodes):
            draw_film(plate, scene.film)
        elif isinstance(scene.place, Grid):
            draw_panels(plate, scene.place)
        else:
            draw_diagram(plate)
        words = " ".join([*captions.remarks(scene), *captions.caveats(scene), *plate.remarks])
        plate.finish(captions.title(scene), words)
        plate.figure.savefig(path, dpi=130, bbox_inches="tight", pad_inches=0.15)
