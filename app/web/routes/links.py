"""Links that hold their pattern. The docstrings appear in the OpenAPI description."""

from typing import Annotated, TypeAlias

from flask import Blueprint, request, url_for

from app.protocol.links import PatternLink
from app.web.links.reading import pattern_in, query_in
from app.web.links.writing import query_for
from app.web.routes.inputs import Job, Watcher
from app.web.routes.rules import icons_of
from app.web.routes.typed import Input, Png, typed
from app.web.work import as_job, snapshot_of

routes = Blueprint("links", __name__, url_prefix="/api")


def _text(name: str) -> Input:
    return Input("query", name, {"type": "string"}, lambda: request.args.get(name))


Name: TypeAlias = Annotated[str | None, _text("pattern")]
Rle: TypeAlias = Annotated[str | None, _text("rle")]
Rule: TypeAlias = Annotated[str | None, _text("rule")]


@routes.get("/sessions/<identifier>/link")
@typed
def link(access: Watcher, _job: Job) -> PatternLink:
    """A link that holds the board as it is now, and needs no stored session."""
    board = snapshot_of(access)
    query = as_job(lambda: query_for(board))
    page, embed = (url_for(name, _external=True) for name in ("pages.welcome", "pages.embed_link"))
    return PatternLink(f"{page}?{query}", f"{embed}?{query}", query, board.blank.generation)


@routes.get("/link/icons.png")
@typed
def icons(_pattern: Name, _rle: Rle, _rule: Rule, _job: Job) -> Png:
    """The icons of the rule file of a link's pattern, in a column from state 1 down."""
    query = query_in(request.query_string)
    return as_job(lambda: icons_of(pattern_in(query).rule))
