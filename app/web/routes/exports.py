"""The board as a file, a picture or a description. The docstrings appear in OpenAPI."""

import io
from contextlib import suppress
from dataclasses import replace
from string import punctuation
from typing import Annotated
from urllib.parse import quote

import segno
from flask import Blueprint, url_for

from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_GIF_SIDE, MAX_PICTURE_SIDE, MAX_WINDOW_TILES, TRIAL_SECONDS
from app.protocol.replies import Extent, PatternLink, Progress
from app.session.drawing import Drawing
from app.stream.film import film_of
from app.stream.frames import Window
from app.web.language import say
from app.web.links.writing import query_for
from app.web.routes.inputs import Area, Job, Watcher, integer, integers, segment, text
from app.web.routes.typed import Gif, Gzip, Media, Png, Svg, Text, typed
from app.web.services import services
from app.web.work import as_job, drawing_of, snapshot_of
from engine import library
from engine.analysis import (
    GENERATIONS,
    Appearance,
    Identity,
    body_of,
    first_appearance,
    name_of,
    shown_name,
    with_shown_names,
)
from engine.cells import MAX_ZOOM
from engine.errors import LimitError
from engine.formats import WRITERS, cautions_about, writer_for
from engine.geometry import PLANE, Rect, Transform
from engine.library import identify_and_name, identify_at
from engine.pattern import Pattern
from engine.pictures import MAX_GIF_FRAMES, UNFURLED_SIZE, animation, loop_length, still
from engine.universes import alone
from engine.words import joined, t, tn

routes = Blueprint("exports", __name__, url_prefix="/api/sessions/<identifier>")

_PLAIN_IN_A_HEADER = " " + punctuation.replace("%", "")  # the rest is percent-encoded

_MAX_PLACES, _MAX_SEARCHED = 500, 1_000_000
_SECONDS_FOR_A_COVER = 2  # a chat app does not wait long
_EXTENSIONS = [name + zipped for name in WRITERS for zipped in ("", ".gz")]


class Film(Media):
    default_mimetype = "application/octet-stream"


class BoardIdentity(Identity, frozen=True, kw_only=True):
    """What a pattern is. `census`, `names` and `places` are keyed by apgcode.

    It holds for as long as frames have this `lineage`.
    """

    generation: int
    lineage: int
    bounds: Rect | None
    names: dict[str, str]
    places: dict[str, list[Rect]]


def _selected(pattern: Pattern, area: Rect | None) -> Pattern:
    """The part within an area, freed from its grid and from its name and comments."""
    if area:
        part, rule = pattern.cropped(area), pattern.rule.on(None)
        return Pattern(part.cells, rule, part.generation, annotations=part.annotations)
    return pattern


def _framed(area: Rect | None) -> Rect | None:
    if area and not (area := area.overlap(PLANE)):
        raise RefusalError(t("the area is beyond the edge of the plane"), Code.OFF_BOARD)
    return area


@routes.get("/pattern.png")
@typed
def picture(
    access: Watcher,
    area: Area,
    width: Annotated[int, integer("width", UNFURLED_SIZE[0], 64, MAX_PICTURE_SIDE)],
    height: Annotated[int, integer("height", UNFURLED_SIZE[1], 64, MAX_PICTURE_SIDE)],
    _job: Job,
) -> Png:
    """A PNG of the whole pattern or of `area`, within `width` by `height` pixels."""
    frame, board = _framed(area), snapshot_of(access)
    return as_job(lambda: Png(still(board.pattern(), frame, (width, height))))


@routes.get("/cover.png")
@typed
def cover(access: Watcher, _job: Job) -> Png:
    """The link's picture: the board at its last edit if it was drawn on or has died, else now."""
    present, drawing = snapshot_of(access), drawing_of(access)

    def paint() -> Png:
        board = present
        if drawing.is_by_hand or not present.view.population:
            with suppress(LimitError):
                board = drawing.snapshot(_SECONDS_FOR_A_COVER)
        return Png(still(board.pattern(), None, UNFURLED_SIZE))

    return as_job(paint)


@routes.get("/pattern.gif")
@typed
def gif(
    access: Watcher,
    area: Area,
    width: Annotated[int, integer("width", 600, 64, MAX_GIF_SIDE)],
    height: Annotated[int, integer("height", 600, 64, MAX_GIF_SIDE)],
    frames: Annotated[int, integer("frames", 0, 0, MAX_GIF_FRAMES)],
    follow: Annotated[int, integer("follow", 0, 0, 1)],
    _job: Job,
) -> Gif:
    """A GIF of the next `frames` generations. With `follow`, `area` widens to hold a ship."""
    frame, board, seconds = _framed(area), snapshot_of(access), services().settings.job_seconds
    options = frame, (width, height), frames, seconds, bool(follow)
    return as_job(lambda: Gif(animation(board.pattern(), *options)))


@routes.get("/film")
@typed
def film(
    access: Watcher,
    area: Area,
    zoom: Annotated[int, integer("zoom", 0, 0, MAX_ZOOM)],
    frames: Annotated[int, integer("frames", 60, 1, MAX_GIF_FRAMES)],
    loop: Annotated[int, integer("loop", 0, 0, 1)],
    drawn: Annotated[int, integer("drawn", 0, 0, 1)],
    _job: Job,
) -> Film:
    """The socket's frames for `area`, a generation apart, each after its length in four bytes.

    With `loop`, an area that repeats gets one period in place of `frames`. With `drawn`, it
    starts from the last edit.
    """
    shown = _framed(area)
    if not shown or (tiles := shown.coarsened(zoom + 6)).area > MAX_WINDOW_TILES:
        problem = tn(
            "a film needs an `area` of at most {count} tile at its `zoom`",
            "a film needs an `area` of at most {count} tiles at its `zoom`",
            MAX_WINDOW_TILES,
        )
        raise RefusalError(problem, Code.OVER_LIMIT)
    start = drawing_of(access) if drawn else snapshot_of(access)
    seconds = services().settings.job_seconds

    def shoot() -> Film:
        pattern = (start.snapshot(seconds) if isinstance(start, Drawing) else start).pattern()
        count = (loop and loop_length(pattern, shown)) or frames
        return Film(film_of(pattern, Window(zoom, tiles), count, seconds))

    return as_job(shoot)


@routes.get("/progress")
@typed
def progress(_access: Watcher, job: Job) -> Progress:
    """How far this session's job of that name has got."""
    return Progress(services().jobs.progress(job))


@routes.get("/pattern.<extension>")
@typed
def file(
    access: Watcher,
    extension: Annotated[str, segment("extension", enum=_EXTENSIONS)],
    area: Area,
    turns: Annotated[int, integer("turns", 0, 0, 3)],
    flip: Annotated[int, integer("flip", 0, 0, 1)],
    later: Annotated[int, integer("later", 0, 0, 2**40)],
    _job: Job,
) -> Text | Gzip:
    """The board, or its `area`, as rle, mc, cells, lif or csv, or its `rule`. Add .gz if wanted.

    An `area` is run by itself for `later` generations, then flipped and turned.
    """
    write, board = writer_for(extension), snapshot_of(access)
    media = Gzip if extension.lower().endswith(".gz") else Text

    def export() -> Text | Gzip:
        pattern = _selected(board.pattern(), area)
        if area and later:
            pattern = replace(
                pattern, cells=alone(pattern.cells, pattern.rule, later, TRIAL_SECONDS)
            )
        if area:
            pattern = pattern.transformed(Transform(0, 0, turns, bool(flip)))
        response = media(write(pattern))
        if found := cautions_about(pattern, extension):
            response.headers["Lifecast-Notice"] = quote(say(joined(found)), _PLAIN_IN_A_HEADER)
        return response

    return as_job(export)


@routes.get("/identity")
@typed
def identity(
    access: Watcher,
    area: Area,
    at: Annotated[tuple[int, int] | None, integers("at", "x", "y")],
    _job: Job,
) -> BoardIdentity:
    """What the board is, or its `area`, or the object `at` x,y."""
    board = snapshot_of(access)
    return as_job(lambda: _identify(_selected(board.pattern(), area), at, board.lineage))


def _identify(pattern: Pattern, point: tuple[int, int] | None, lineage: int) -> BoardIdentity:
    seconds = services().settings.job_seconds
    if point is None:
        found = identify_and_name(pattern, seconds)
    elif picked := identify_at(pattern, *point, seconds):
        pattern, found = picked
    else:
        raise RefusalError(t("there is nothing alive at that spot"), Code.NOT_FOUND)
    return BoardIdentity(
        generation=pattern.generation,
        lineage=lineage,
        bounds=pattern.bounds,
        names={
            code: shown_name(name)
            for code in found.census or ()
            if (name := name_of(code, pattern.rule))
        },
        places={code: rects[:_MAX_PLACES] for code, rects in found.places.items()},
        **with_shown_names(found).as_dict(),
    )


@routes.get("/appearance")
@typed
def appearance(
    access: Watcher,
    area: Area,
    name: Annotated[str, text("of", "glider")],
    generations: Annotated[int, integer("generations", GENERATIONS, 0, _MAX_SEARCHED)],
    _job: Job,
) -> Appearance:
    """When the object with the name or apgcode `of` first appears, on the board or its `area`."""
    board, seconds = snapshot_of(access), services().settings.job_seconds

    def look() -> Appearance:
        pattern = _selected(board.pattern(), area)
        return first_appearance(pattern, library.pattern(name), generations, seconds)

    return as_job(look)


@routes.get("/extent")
@typed
def extent(access: Watcher, area: Area) -> Extent:
    """Where the live cells are, on the whole board or in `area`, and how many."""
    board = snapshot_of(access)

    def measure() -> Extent:
        cells = board.view.cells()
        part = Pattern(cells.cropped(area) if area else cells, board.blank.rule)
        return Extent(part.bounds, body_of(part.cells), part.population)

    return as_job(measure)


@routes.get("/link")
@typed
def link(access: Watcher, _job: Job) -> PatternLink:
    """A link that holds the board as it is now, and needs no stored session."""
    board = snapshot_of(access)
    query = as_job(lambda: query_for(board))
    page, embed = (url_for(name, _external=True) for name in ("pages.welcome", "pages.embed_link"))
    return PatternLink(f"{page}?{query}", f"{embed}?{query}", query, board.blank.generation)


@routes.get("/qr.svg")
@typed
def qr_code(
    access: Watcher,
    view: Annotated[tuple[int, ...] | None, integers("view", "x", "y", "width", "height")],
) -> Svg:
    """A QR code of this ID's link, carrying `view` if it is given."""
    anchor = f"view={','.join(map(str, view))}" if view else None
    return qr_code_of(
        url_for("pages.session", identifier=access.id, _anchor=anchor, _external=True)
    )


def qr_code_of(link: str) -> Svg:
    image = io.BytesIO()
    segno.make(link, error="m").save(image, "svg", light="white", border=3, omitsize=True)
    return Svg(image.getvalue())
