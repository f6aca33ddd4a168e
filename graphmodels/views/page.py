"""One self-contained web page. Its markup, style and script are the files in `web/`."""

from __future__ import annotations

import base64
import html
import json
import zlib
from importlib import resources
from pathlib import Path
from string import Template

from graphmodels.views import captions
from graphmodels.views.payload import payload
from graphmodels.views.scene import Scene

#: Joined in this order into one module, so that each may use what those before it declare.
SCRIPTS = (
    "dom graph selection camera pen cells points map steering legend "
    "timeline layers looks state neighbours finder main"
)


def write_page(scene: Scene, path: Path) -> None:
    def source(name: str) -> str:
        return resources.files("graphmodels.views").joinpath("web", name).read_text("utf-8")

    data = json.dumps(payload(scene), separators=(",", ":"), default=lambda array: array.tolist())
    page = Template(source("page.html")).substitute(
        title=html.escape(captions.title(scene)),
        style=source("page.css"),
        script="\n".join(source(f"{name}.js") for name in SCRIPTS.split()),
        # In base64, no text of the user's can close the element that holds it.
        data=base64.b64encode(zlib.compress(data.encode(), 4)).decode(),
    )
    path.write_text(page, "utf-8", "backslashreplace")
