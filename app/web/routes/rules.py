"""The gallery of rules, the palettes, the icons of a rule file, and a link's own picture."""

import secrets
from typing import Annotated, TypeAlias

from flask import Blueprint, request
from msgspec import Struct

from app.protocol.errors import Code, RefusalError
from app.protocol.replies import Surprise
from app.web.links.reading import pattern_in, query_in
from app.web.routes.inputs import Job, Watcher
from app.web.routes.typed import Input, Png, typed
from app.web.work import as_job, rule_of
from engine.annotations import OUR_PALETTES, PALETTES
from engine.formats import encode
from engine.library import Exhibits, exhibits, surprise
from engine.pictures import UNFURLED_SIZE, icon_sheet, still
from engine.rules import Rule
from engine.words import t

routes = Blueprint("rules", __name__, url_prefix="/api")


class Palettes(Struct):
    """`colours` has every palette's, for a `dark` page and a `light` one.

    Those that are not `offered` on the page are LifeViewer's themes.
    """

    offered: tuple[str, ...]
    colours: dict[str, dict[str, dict[str, str]]]


@routes.get("/palettes")
@typed
def palettes() -> Palettes:
    """The palettes that `look` takes."""
    return Palettes(OUR_PALETTES, {name: palette.as_dict() for name, palette in PALETTES.items()})


@routes.get("/rules")
@typed
def gallery(_job: Job) -> Exhibits:
    """Some well-known rules. `load` takes the `id` of one as its `library`."""
    return as_job(exhibits)


@routes.get("/rules/surprise")
@typed
def random_rule(_job: Job) -> Surprise:
    """A random lively rule, with a soup to try it on."""

    def find() -> Surprise:
        pattern = surprise(secrets.randbits(53))
        return Surprise(pattern.rule.name, encode(pattern).decode())

    return as_job(find)


@routes.get("/sessions/<identifier>/icons.png")
@typed
def icons(access: Watcher) -> Png:
    """The icons of the board's rule file in a column, from state 1 down."""
    return _icons_of(rule_of(access))


def _icons_of(rule: Rule) -> Png:
    file = rule.file
    if not (file and file.icons):
        raise RefusalError(t("this board's rule has no icons"), Code.NOT_FOUND)
    return Png(icon_sheet(file.icons))


def _text(name: str) -> Input:
    return Input("query", name, {"type": "string"}, lambda: request.args.get(name))


Name: TypeAlias = Annotated[str | None, _text("pattern")]
Rle: TypeAlias = Annotated[str | None, _text("rle")]
RuleText: TypeAlias = Annotated[str | None, _text("rule")]
LookText: TypeAlias = Annotated[str | None, _text("look")]


@routes.get("/link/icons.png")
@typed
def icons_of_link(_pattern: Name, _rle: Rle, _rule: RuleText, _job: Job) -> Png:
    """The icons of the rule file of a link's pattern, in a column from state 1 down."""
    query = query_in(request.query_string)
    return as_job(lambda: _icons_of(pattern_in(query).rule))


@routes.get("/link/pattern.png")
@typed
def picture_of_link(_pattern: Name, _rle: Rle, _rule: RuleText, _look: LookText, _job: Job) -> Png:
    """A link's pattern, in the picture that chat apps show with the link."""
    query = query_in(request.query_string)
    return as_job(lambda: Png(still(pattern_in(query), None, UNFURLED_SIZE)))
