"""The pattern library, and previews of patterns about to be pasted."""

from typing import Annotated, TypeAlias

from flask import Blueprint
from msgspec.structs import replace

from app.languages import Language
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_CHOICES, MAX_POST_BYTES
from app.protocol.replies import Choice, Choices, Preview
from app.web import atlas_words
from app.web.language import visitors_language
from app.web.links.reading import pasted
from app.web.previews import preview_of
from app.web.routes.inputs import BoardsRule, File, Job, segment
from app.web.routes.typed import Png, typed
from app.web.services import services
from app.web.work import as_job
from engine.analysis import LOCAL_NAMES
from engine.errors import LifeError, ShortageError
from engine.formats import parse, patterns_in
from engine.library import CLASSICS, FAMILIES, Index, Listing
from engine.words import message_of, t

routes = Blueprint("library", __name__, url_prefix="/api")

_CHOICE_SIDE = 128

Entry: TypeAlias = Annotated[str, segment("name", examples=["glider"])]


@routes.get("/library")
@typed
def index() -> Index:
    """Every pattern in the library."""
    found, language = services().library.index(), visitors_language()
    patterns = [_described(one, language) if one.id in CLASSICS else one for one in found.patterns]
    credits = dict.fromkeys(FAMILIES, atlas_words.CREDIT) | found.credits
    return Index(found.complete, patterns, credits, atlas_words.FAMILY_TITLES)


def _described(listing: Listing, language: Language) -> Listing:
    """One with a local name is found by that alone, and by its English alone."""
    classic = CLASSICS[listing.id]
    local = language.say(LOCAL_NAMES.get(classic.name, classic.name))
    aliases = [*classic.aliases, classic.name, local] if local != classic.name else classic.aliases
    return replace(listing, about=atlas_words.summary(classic, language), aliases=aliases)


@routes.get("/library/<path:name>/thumbnail.png")
@typed
def thumbnail(name: Entry) -> Png:
    """A library pattern's picture."""
    response = Png(services().library.thumbnail(name))
    response.headers["Cache-Control"] = "public, max-age=3600"
    return response


@routes.get("/library/<path:name>/preview")
@typed
def library_preview(name: Entry, _job: Job) -> Preview:
    """A library pattern's size and outline."""
    return as_job(lambda: preview_of(services().library.pattern(name)))


@routes.post("/previews")
@typed
def preview(content: File, rule: BoardsRule, _job: Job) -> Preview:
    """The size and outline of the pattern file in the body."""
    return as_job(lambda: preview_of(pasted(content)), rule)


@routes.post("/choices")
@typed
def choices(content: File, rule: BoardsRule, _job: Job) -> Choices:
    """The patterns in a post that holds several. For any other text there are none."""
    if len(content) > MAX_POST_BYTES:
        raise RefusalError(t("the post is too large: the limit is 1 MB"), Code.TOO_LARGE)

    def list_them() -> Choices:
        texts, rules = patterns_in(content, MAX_CHOICES + 1)
        several = texts[:MAX_CHOICES] if len(texts) > 1 else []
        found = [_choice(text, rules) for text in several]
        return Choices(found, len(texts) <= MAX_CHOICES, rules if found else "")

    return as_job(list_them, rule)


def _choice(text: str, rules: str) -> Choice:
    try:
        return Choice(text, preview_of(parse(text + rules), _CHOICE_SIDE))
    except ShortageError:
        raise
    except LifeError as error:
        return Choice(text, error=message_of(error))
