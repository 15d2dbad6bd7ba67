"""The pattern library, and previews of patterns about to be pasted."""

import base64
from typing import Any

from flask import Blueprint, Response
from flask.typing import ResponseReturnValue

from app.web import inputs
from app.web.services import services
from engine import Pattern

routes = Blueprint("library", __name__, url_prefix="/api")

_PREVIEW_SIDE = 512


@routes.get("/library")
def index() -> ResponseReturnValue:
    """Every pattern in the library. `complete` is false while folders are still being read."""
    return services().library.index()


@routes.get("/library/<path:name>/thumbnail.png")
def thumbnail(name: str) -> Response:
    """A library pattern's picture."""
    response = Response(services().library.thumbnail(name), mimetype="image/png")
    response.headers["Cache-Control"] = "public, max-age=3600"
    return response


@routes.get("/library/<path:name>/preview")
def library_preview(name: str) -> ResponseReturnValue:
    """A library pattern's size and outline."""
    with services().job():
        return _preview(services().library.pattern(name))


@routes.post("/previews")
def preview() -> ResponseReturnValue:
    """The size and outline of the pattern file in the body."""
    pattern = inputs.parse(inputs.body())
    with services().job():
        return _preview(pattern)


def _preview(pattern: Pattern) -> dict[str, Any]:
    """`pixels` is rows of `columns` bytes, each 1 if its square of 2**zoom cells has any alive."""
    cells = pattern.cells.at(0, 0) if pattern.bounds and max(pattern.bounds[2:]) < 2**62 else None
    about = {"name": pattern.name, "rule": str(pattern.rule), "notices": pattern.notices}
    if not (cells and cells.bounds):
        return about | {"width": 0, "height": 0}
    _, _, width, height = cells.bounds
    zoom = ((max(width, height) - 1) // _PREVIEW_SIDE).bit_length()
    pixels = cells.to_array(cells.bounds.coarsened(zoom), zoom)
    outline = {
        "zoom": zoom,
        "columns": pixels.shape[1],
        "pixels": base64.b64encode(pixels.tobytes()).decode(),
    }
    return about | outline | {"width": width, "height": height}
