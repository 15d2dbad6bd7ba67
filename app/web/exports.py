"""The board as a file, a picture or a description. The docstrings appear in OpenAPI."""

import io
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from time import monotonic

import segno
from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

import engine
from app.config import MAX_GIF_FRAMES, MAX_GIF_SIDE, MAX_ID, MAX_PICTURE_SIDE
from app.errors import NotFoundError, RefusalError
from app.pictures import animation
from app.web import inputs
from app.web.services import services
from app.web.wire import has_hung_up
from engine import Pattern
from engine.analysis.identify import identify_unless, name_of
from engine.analysis.objects import object_near
from engine.geometry import PLANE, Rect
from engine.pictures import draw, png, thumbnail

routes = Blueprint("exports", __name__, url_prefix="/api/sessions/<identifier>")

_MAX_PLACES = 500


def _board(identifier: str) -> Pattern:
    hub = services().hub
    return hub.open(hub.find(identifier)).pattern()


def _selected(pattern: Pattern) -> Pattern:
    """The part within the query's `area`, freed from its grid and its notes."""
    if area := inputs.area():
        return Pattern(pattern.cells.cropped(area), pattern.rule.on(None), pattern.generation)
    return pattern


def _framed() -> Rect | None:
    area = inputs.area()
    if area and not (area := area.overlap(PLANE)):
        raise RefusalError("the area is beyond the edge of the plane")
    return area


def _size(most: int, width: int, height: int) -> tuple[int, int]:
    return inputs.integer("width", width, 64, most), inputs.integer("height", height, 64, most)


@routes.get("/pattern.png")
def picture(identifier: str) -> Response:
    """A PNG of the whole pattern or of `area`, within `width` by `height` pixels."""
    area, size = _framed(), _size(MAX_PICTURE_SIDE, 1200, 630)
    with services().job():
        cells = _board(identifier).cells
        image = png(draw(cells, area, *size)) if area else thumbnail(cells, *size)
    return Response(image, mimetype="image/png")


@routes.get("/pattern.gif")
def film(identifier: str) -> Response:
    """A GIF of the next `frames` generations. Name it with `job` to follow its progress."""
    shared, area, size = services(), _framed(), _size(MAX_GIF_SIDE, 600, 600)
    frames, job = inputs.integer("frames", 0, 0, MAX_GIF_FRAMES), _job(identifier)
    try:
        with shared.job(slow=True):
            image = animation(
                _board(identifier),
                area,
                size,
                frames,
                shared.settings.job_seconds,
                lambda done: shared.progress.update({job: done}),
            )
    finally:
        shared.progress.pop(job, None)
    return Response(image, mimetype="image/gif")


@routes.get("/progress")
def progress(identifier: str) -> ResponseReturnValue:
    """How far the GIF named `job` has got, from 0 to 1, or null if it is not being drawn."""
    services().hub.find(identifier)
    return {"done": services().progress.get(_job(identifier))}


def _job(identifier: str) -> str:
    return identifier + request.args.get("job", "")[:MAX_ID]


@routes.get("/pattern.<extension>")
def file(identifier: str, extension: str) -> Response:
    """The board, or its `area`, as rle, mc, cells or lif, with .gz after it if wanted."""
    with services().job():
        content = engine.encode(_selected(_board(identifier)), extension)
    zipped = extension.lower().endswith(".gz")
    return Response(content, mimetype="application/gzip" if zipped else "text/plain")


@routes.get("/identity")
def identity(identifier: str) -> ResponseReturnValue:
    """What the board is, or its `area`, or the object `at` x,y. Hang up to cancel."""
    with services().job(slow=True):
        pattern = _selected(_board(identifier))
        if point := inputs.integers("at", 2):
            cells = object_near(pattern.cells, *point)
            if not cells:
                raise NotFoundError("there is nothing alive at that spot")
            pattern = replace(pattern, cells=cells, rule=pattern.rule.on(None))
        found = identify_unless(_cancellation(), pattern, services().settings.job_seconds)
    names = {code: name for code in found.census or () if (name := name_of(code, pattern))}
    places = {code: rects[:_MAX_PLACES] for code, rects in found.places.items()}
    context = {"generation": pattern.generation, "bounds": pattern.bounds}
    return found.as_dict() | context | {"names": names, "places": places}


def _cancellation() -> Callable[[], bool]:
    """Asked at every generation, so it looks at the connection only ten times a second."""
    look = lru_cache(1)(lambda _tenth: has_hung_up(request.environ))
    return lambda: look(int(monotonic() * 10))


@routes.get("/qr.svg")
def qr_code(identifier: str) -> Response:
    """A QR code of this ID's link, carrying `view` if it is given."""
    services().hub.find(identifier)
    view = inputs.integers("view", 4)
    anchor = f"view={','.join(map(str, view))}" if view else None
    link = url_for("pages.session", identifier=identifier, _anchor=anchor, _external=True)
    image = io.BytesIO()
    segno.make(link, error="m").save(image, "svg", light="white", border=3, omitsize=True)
    return Response(image.getvalue(), mimetype="image/svg+xml")
