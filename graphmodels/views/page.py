"""Write a scene as one self-contained web page.

The page's markup, style and script are the files in `web/`, and its data comes from `payload`.
All four are written into the one file, so that it works offline.
"""

from __future__ import annotations

import base64
import html
import json
import zlib
from functools import cache
from importlib import resources
from pathlib import Path
from string import Template

from graphmodels.compare.traced_route import TracedRoute
from graphmodels.views import captions
from graphmodels.views.bundle import bundle
from graphmodels.views.payload import payload
from graphmodels.views.payload_maps import Data
from graphmodels.views.scene import Scene

#: On zlib's scale, from 1 (fastest) to 9 (smallest).
_COMPRESSION_LEVEL = 4


def write_page(scene: Scene, path: Path, theirs: TracedRoute | None = None) -> None:
    """Write the page of a scene to a file. It may show another program's route too."""
    data = _packed(payload(scene, theirs))
    page = Template(_read_web_file("page.html")).substitute(
        title=html.escape(captions.title(scene)),
        style=_read_web_file("page.css"),
        script=_script(),
        data=data,
    )
    path.write_text(page, encoding="utf-8", errors="backslashreplace")


def _packed(data: Data) -> str:
    """Return the page's data as compressed JSON in base64, which `web/payload.js` unpacks.

    In base64, no text of the user's can close the element that holds it.
    """
    text = json.dumps(data, separators=(",", ":"), default=lambda array: array.tolist())
    compressed = zlib.compress(text.encode(), level=_COMPRESSION_LEVEL)
    return base64.b64encode(compressed).decode()


@cache
def _script() -> str:
    """Return the page's modules as one script. It is the same for every page."""
    return bundle("main.js", read=_read_web_file)


def _read_web_file(name: str) -> str:
    return resources.files("graphmodels.views").joinpath("web", name).read_text("utf-8")
