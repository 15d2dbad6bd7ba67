"""The pattern library, and previews of patterns about to be pasted."""

import base64
from typing import Annotated, TypeAlias

from flask import Blueprint

from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_CHOICES, MAX_POST_BYTES
from app.protocol.replies import Choice, Choices, Preview
from app.web.routes.inputs import BoardsRule, File, Job, integer, segment
from app.web.routes.typed import Png, typed
from app.web.services import services
from app.web.work import as_job
from engine.cells import to_states
from engine.errors import LifeError, ShortageError
from engine.formats import parse, patterns_in
from engine.library import Index
from engine.pattern import Pattern

routes = Blueprint("library", __name__, url_prefix="/api")

_PREVIEW_SIDE, _CHOICE_SIDE = 512, 128

Entry: TypeAlias = Annotated[str, segment("name", examples=["glider"])]
Marks: TypeAlias = Annotated[int, integer("marks", 0, 0, 1)]


@routes.get("/library")
@typed
def index() -> Index:
    """Every pattern in the library."""
    return services().library.index()


@routes.get("/library/<path:name>/thumbnail.png")
@typed
def thumbnail(name: Entry) -> Png:
    """A library pattern's picture."""
    response = Png(services().library.thumbnail(name))
    response.headers["Cache-Control"] = "public, max-age=3600"
    return response


@routes.get("/library/<path:name>/preview")
@typed
def library_preview(name: Entry, marks: Marks, _job: Job) -> Preview:
    """A library pattern's size and outline."""
    return as_job(lambda: preview_of(services().library.pattern(name), marks))


@routes.post("/previews")
@typed
def preview(content: File, marks: Marks, rule: BoardsRule, _job: Job) -> Preview:
    """The size and outline of the pattern file in the body."""
    return as_job(lambda: preview_of(parse(content), marks), rule)


@routes.post("/choices")
@typed
def choices(content: File, rule: BoardsRule, _job: Job) -> Choices:
    """The patterns in a post that holds several. For any other text there are none."""
    if len(content) > MAX_POST_BYTES:
        raise RefusalError("the post is too large: the limit is 1 MB", Code.TOO_LARGE)

    def list_them() -> Choices:
        texts, rules = patterns_in(content, MAX_CHOICES + 1)
        several = texts[:MAX_CHOICES] if len(texts) > 1 else []
        found = [_choice(text, rules) for text in several]
        return Choices(found, len(texts) <= MAX_CHOICES, rules if found else "")

    return as_job(list_them, rule)


def _choice(text: str, rules: str) -> Choice:
    try:
        return Choice(text, preview_of(parse(text + rules), True, _CHOICE_SIDE))
    except ShortageError:
        raise
    except LifeError as error:
        return Choice(text, error=str(error))


def preview_of(pattern: Pattern, with_marks: int, side: int = _PREVIEW_SIDE) -> Preview:
    rule = pattern.rule
    shown = pattern.counted if rule.marks and not with_marks else pattern.cells
    cells = shown.at(0, 0) if shown.bounds and max(shown.bounds[2:]) < 2**62 else None
    about, full_rule = (
        (pattern.name, str(rule), pattern.notices),
        rule.full_name if rule.marks else None,
    )
    if not (cells and cells.bounds):
        return Preview(*about, width=0, height=0, full_rule=full_rule)
    _, _, width, height = cells.bounds
    zoom = ((max(width, height) - 1) // side).bit_length()
    pixels = to_states(cells.occupied if zoom else cells, cells.bounds.coarsened(zoom), zoom)
    encoded = base64.b64encode(pixels.tobytes()).decode()
    return Preview(*about, width, height, zoom, pixels.shape[1], encoded, full_rule)
